//! Groups as studies compare them: one exponent? If so, one elevation? And which pairs differ?

use ndarray::{Array1, Array2, Axis, array, concatenate};
use serde::{Deserialize, Serialize};

use super::Group;
use super::homogeneity::{self, Calibration};
use crate::lines::{Moments, centred_design};
use crate::sample::{Sample, mean};
use crate::units::Units;
use crate::{Error, Estimate, Test};

/// Beyond this many pairs, only those that differ are listed, the clearest first.
const LISTED_PAIRS: usize = 66;
const LEVEL: f64 = 0.05;

/// The groups' single power laws, compared by one way of fitting lines. Each test's statistic is a sum
/// of squared normal scores, and a small p-value says that the groups differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Comparison {
    /// The test that the groups share an exponent.
    pub exponents: Test,
    /// That exponent. All that follows assumes it.
    pub common: Estimate,
    /// The test that the groups also share a coefficient.
    pub elevations: Test,
    /// Each group's `ln β` at the common exponent.
    pub log_coefficients: Vec<f64>,
    /// For the major axis, the test that the groups lie at the same place along it.
    pub shift: Option<Test>,
    /// Every pair of up to 12 groups. Of more, at most 66 that differ.
    pub pairs: Vec<Pair>,
    /// How many pairs differ in exponent or in elevation.
    pub differing_pairs: usize,
}

/// How one group differs from an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Pair {
    /// Their positions among the groups.
    pub groups: [usize; 2],
    /// The second's exponent less the first's.
    pub exponent: Difference,
    /// The second's `ln β` less the first's, at the common exponent.
    pub elevation: Difference,
}

/// A difference whose interval and p-value allow for the number of pairs, after Šidák (1967).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Difference {
    /// The difference.
    pub value: f64,
    /// Its standard error.
    pub error: f64,
    /// With 95% confidence, the intervals of all pairs hold at once.
    pub interval: [f64; 2],
    /// The p-value of no difference.
    pub p: f64,
}

impl Difference {
    fn p_value(estimate: Estimate, pairs: f64) -> f64 {
        -(pairs * (-estimate.p_against(0.0)).ln_1p()).exp_m1()
    }

    fn new(estimate: Estimate, pairs: f64) -> Self {
        let Estimate { value, error, .. } = estimate;
        let interval = estimate.interval_at((1.0 - LEVEL).powf(pairs.recip()));
        Self { value, error, interval, p: Self::p_value(estimate, pairs) }
    }
}

/// The slopes that all groups share: of `u`, then of any covariates.
struct Shared {
    slopes: Array1<f64>,
    covariance: Array2<f64>,
    df: f64,
}

/// A group's columns less their means.
struct Centred<'a> {
    units: &'a Units,
    design: Array2<f64>,
    means: Array1<f64>,
    v: Array1<f64>,
    mean_v: f64,
}

impl<'a> Centred<'a> {
    fn new(sample: &'a Sample) -> Self {
        let (design, means) = centred_design(sample);
        let mean_v = mean(&sample.v);
        Self { units: &sample.units, design, means, v: &sample.v - mean_v, mean_v }
    }

    /// Makes up for the variance that the group's own mean has absorbed.
    fn inflation(&self) -> f64 {
        self.units.count() as f64 / (self.units.count() - 1) as f64
    }

    /// The mean of `v - slopes · (u, w)`, with its error from leaving out each unit in turn.
    fn level(&self, slopes: &Array1<f64>) -> Estimate {
        let residuals = &self.v - self.design.dot(slopes);
        let sums = self.units.sums(|row| residuals[row]);
        let shifts = sums
            .iter()
            .zip(self.units.iter())
            .map(|(sum, rows)| sum / (self.v.len() - rows.len()) as f64);
        Estimate {
            value: self.mean_v - slopes.dot(&self.means),
            error: (shifts.map(|shift| shift * shift).sum::<f64>() / self.inflation()).sqrt(),
            df: (self.units.count() - 1) as f64,
        }
    }
}

/// By least squares, and by the standardised major axis.
pub(super) fn compare(
    samples: &[&Sample],
    groups: &[Group],
    seed: u64,
) -> Result<[Option<Comparison>; 2], Error> {
    if groups.len() < 2 {
        return Ok([None, None]);
    }
    let centred: Vec<_> = samples.iter().map(|sample| Centred::new(sample)).collect();
    let exponents: Vec<_> = groups.iter().map(|group| group.analysis.line.exponent).collect();
    let calibration = homogeneity::calibrate(samples, &exponents, seed)?;
    let shared = by_least_squares(&centred)?;
    let least_squares = Comparison::new(&centred, &exponents, &shared, calibration)?;

    let axes: Option<Vec<_>> = groups.iter().map(|group| group.analysis.line.major_axis).collect();
    let Some(axes) = axes.filter(|axes| axes.iter().all(|axis| axis.value != 0.0)) else {
        return Ok([Some(least_squares), None]);
    };
    let shared = by_major_axis(&centred, &axes, shared.slopes[0].signum(), shared.df);
    let mut major_axis = Comparison::new(&centred, &axes, &shared, calibration)?;
    let along = Shared { slopes: -&shared.slopes, ..shared };
    major_axis.shift = Some(Levels::new(&centred, &along).test()?);
    Ok([Some(least_squares), Some(major_axis)])
}

/// The slopes of an analysis of covariance.
fn by_least_squares(groups: &[Centred]) -> Result<Shared, Error> {
    let designs: Vec<_> = groups.iter().map(|group| group.design.view()).collect();
    let design = concatenate(Axis(0), &designs).expect("all groups have the same columns");
    let v = Array1::from_iter(groups.iter().flat_map(|group| group.v.iter().copied()));
    let slopes =
        gloaming_solve::pseudo_inverse(design.t().dot(&design).view())?.dot(&design.t().dot(&v));

    let (mut labels, mut errors) = (Vec::new(), Vec::new());
    for group in groups {
        let first = labels.len();
        labels.extend(group.units.of_row.iter().map(|unit| first + unit));
        errors.extend((&group.v - group.design.dot(&slopes)) * group.inflation().sqrt());
    }
    let units = Units::new(&labels);
    let covariance = units.jackknife(slopes.len(), |row, g| {
        g.clear();
        g.extend(design.row(row));
        errors[row]
    })?;
    Ok(Shared { df: (units.count() - groups.len() - slopes.len()) as f64, slopes, covariance })
}

/// The common slope b of Warton and Weber (2002), which minimises `-Σ n ln(1 - r²)`, where r is the
/// correlation of `v - b u` with `v + b u`. Its error is a sandwich over each group's units.
fn by_major_axis(groups: &[Centred], axes: &[Estimate], sign: f64, df: f64) -> Shared {
    let scatter = |group: &Centred| {
        Moments::new(group.design.iter().zip(&group.v).map(|(&u, &v)| [u, v])).scatter()
    };
    let scatters: Vec<_> = groups.iter().map(scatter).collect();
    // The derivative of a group's term by ln b is its weight times Σ (b u² - v² / b).
    let weight = |index: usize, b: f64| {
        let [uu, uv, vv] = scatters[index];
        let sum = b * uu + vv / b;
        groups[index].v.len() as f64 * sum / (sum * sum - 4.0 * uv * uv).max(1e-14 * sum * sum)
    };
    let derivative = |b: f64| -> f64 {
        scatters
            .iter()
            .enumerate()
            .map(|(index, [uu, _, vv])| weight(index, b) * (b * uu - vv / b))
            .sum()
    };
    let slopes = axes.iter().map(|axis| axis.value.abs());
    let mut ends = [slopes.clone().fold(f64::MAX, f64::min), slopes.fold(0.0, f64::max)];
    for _ in 0..64 {
        let middle = ends[0].sqrt() * ends[1].sqrt();
        ends[usize::from(derivative(middle) > 0.0)] = middle;
    }
    let b = ends[0];
    let curvature = (derivative(b * (1.0 + 1e-9)) - derivative(b * (1.0 - 1e-9))) / 2e-9;
    let squares = groups.iter().enumerate().map(|(index, group)| {
        let terms =
            group.units.sums(|row| b * group.design[[row, 0]].powi(2) - group.v[row].powi(2) / b);
        weight(index, b).powi(2)
            * group.inflation().powi(2)
            * terms.iter().map(|term| term * term).sum::<f64>()
    });
    let variance = (b / curvature).powi(2) * squares.sum::<f64>();
    Shared { slopes: array![sign * b], covariance: array![[variance]], df }
}

/// The groups' levels along some shared slopes.
struct Levels<'a> {
    /// With the errors that they would have if the slopes were known.
    estimates: Vec<Estimate>,
    means: Array2<f64>,
    shared: &'a Shared,
}

impl<'a> Levels<'a> {
    fn new(groups: &[Centred], shared: &'a Shared) -> Self {
        let means = Array2::from_shape_fn((groups.len(), shared.slopes.len()), |(group, j)| {
            groups[group].means[j]
        });
        Self {
            estimates: groups.iter().map(|group| group.level(&shared.slopes)).collect(),
            means,
            shared,
        }
    }

    fn difference(&self, [first, second]: [usize; 2]) -> Estimate {
        let apart = &self.means.row(second) - &self.means.row(first);
        let error = apart.dot(&self.shared.covariance.dot(&apart)).max(0.0).sqrt();
        let by_slopes = Estimate { value: 0.0, error, df: self.shared.df };
        Estimate::sum(&[self.estimates[second], self.estimates[first].negated(), by_slopes])
    }

    fn test(&self) -> Result<Test, Error> {
        homogeneity::of_levels(
            &self.estimates,
            self.means.view(),
            &self.shared.covariance,
            self.difference([0, 1]),
        )
    }
}

impl Comparison {
    fn new(
        groups: &[Centred],
        exponents: &[Estimate],
        shared: &Shared,
        calibration: Option<Calibration>,
    ) -> Result<Self, Error> {
        let levels = Levels::new(groups, shared);
        let count = groups.len() * (groups.len() - 1) / 2;
        let differences = |pair @ [first, second]: [usize; 2]| {
            [
                Estimate::sum(&[exponents[second], exponents[first].negated()]),
                levels.difference(pair),
            ]
        };
        let least_p = |pair| {
            // Most pairs are nowhere near significant, and need no distribution function.
            let p = |gap: Estimate| {
                if gap.value.abs() < 1.9 * gap.error {
                    1.0
                } else {
                    Difference::p_value(gap, count as f64)
                }
            };
            differences(pair).map(p).into_iter().fold(1.0, f64::min)
        };
        let all = (0..groups.len())
            .flat_map(|first| (first + 1..groups.len()).map(move |second| [first, second]));
        let mut listed: Vec<_> = all.map(|pair| (least_p(pair), pair)).collect();
        let differing_pairs = listed.iter().filter(|pair| pair.0 <= LEVEL).count();
        if count > LISTED_PAIRS {
            listed.retain(|pair| pair.0 <= LEVEL);
            listed.sort_by(|a, b| a.0.total_cmp(&b.0));
            listed.truncate(LISTED_PAIRS);
        }
        let pair = |(_, groups)| {
            let [exponent, elevation] =
                differences(groups).map(|gap| Difference::new(gap, count as f64));
            Pair { groups, exponent, elevation }
        };
        Ok(Self {
            exponents: homogeneity::of_slopes(exponents, calibration),
            common: Estimate {
                value: shared.slopes[0],
                error: shared.covariance[[0, 0]].sqrt(),
                df: shared.df,
            },
            elevations: levels.test()?,
            log_coefficients: levels.estimates.iter().map(|level| level.value).collect(),
            shift: None,
            pairs: listed.into_iter().map(pair).collect(),
            differing_pairs,
        })
    }
}
