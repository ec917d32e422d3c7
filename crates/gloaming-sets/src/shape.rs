use std::f64::consts::{FRAC_PI_2, LOG2_E};

use gloaming_kernel::check;

use crate::error::check_ascending;
use crate::{Error, Real};

/// The formula and parameters of a membership function, with MATLAB's name for it.
///
/// Corners may tie, which makes a vertical edge. The degree on such an edge is that of its top.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "shape", rename_all = "snake_case", deny_unknown_fields))]
#[allow(missing_docs, reason = "each variant explains its fields")]
#[non_exhaustive]
pub enum Shape {
    /// `trimf`: a foot, the peak and the other foot.
    Triangle { corners: [f64; 3] },
    /// `trapmf`: a foot, the two ends of the top, and the other foot.
    Trapezoid { corners: [f64; 4] },
    /// `linsmf`: a straight line from 0 at the first corner to 1 at the second.
    RampUp { corners: [f64; 2] },
    /// `linzmf`: a straight line from 1 at the first corner to 0 at the second.
    RampDown { corners: [f64; 2] },
    /// `smf`: two parabolas from 0 at the first corner to 1 at the second.
    S { corners: [f64; 2] },
    /// `zmf`: two parabolas from 1 at the first corner to 0 at the second.
    Z { corners: [f64; 2] },
    /// `pimf`: an S on the first two corners times a Z on the last two.
    Pi { corners: [f64; 4] },
    /// `gaussmf`: `exp(-((x - center) / width)² / 2)`.
    Gaussian { center: f64, width: f64 },
    /// `gauss2mf`: the left half of the first Gaussian times the right half of the second.
    TwoSidedGaussian { centers: [f64; 2], widths: [f64; 2] },
    /// The smaller of two Gaussians of one width: the lower function of an uncertain mean.
    GaussianOverlap { centers: [f64; 2], width: f64 },
    /// `gbellmf`: `1 / (1 + |(x - center) / width|^(2 slope))`.
    Bell { center: f64, width: f64, slope: f64 },
    /// `sigmf`: `1 / (1 + exp(-slope (x - center)))`.
    Sigmoid { center: f64, slope: f64 },
    /// `dsigmf`: the magnitude of the difference of two sigmoids.
    SigmoidDifference { centers: [f64; 2], slopes: [f64; 2] },
    /// `psigmf`: the product of two sigmoids.
    SigmoidProduct { centers: [f64; 2], slopes: [f64; 2] },
    /// One period of a cosine, `width` from foot to foot.
    Cosine { center: f64, width: f64 },
    /// `exp(-|10 (x - center) / width|)`.
    Spike { center: f64, width: f64 },
    /// A hyperbola that is a half at `inflection`, and 1 from `end` on. It falls if `end` is the smaller.
    Concave { inflection: f64, end: f64 },
    /// 1 at one value, and 0 elsewhere.
    Singleton { at: f64 },
    /// Straight lines between up to 1,000 points `[x, degree]` in order of `x`, and level beyond the outermost.
    PiecewiseLinear { points: Vec<[f64; 2]> },
}

impl Shape {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let all = |check: fn(_, f64) -> Result<f64, _>, name, values: &[f64]| {
            values.iter().try_for_each(|&value| check(name, value).map(drop).map_err(Error::Input))
        };
        let centered = |centers: &[f64]| all(check::finite, "a centre", centers);
        let wide = |widths: &[f64]| all(check::positive, "a width", widths);
        let sloped = |slopes: &[f64]| all(check::finite, "a slope", slopes);
        match self {
            Self::Triangle { corners } => check_ascending("a triangle's corners", corners),
            Self::Trapezoid { corners } => check_ascending("a trapezoid's corners", corners),
            Self::RampUp { corners }
            | Self::RampDown { corners }
            | Self::S { corners }
            | Self::Z { corners } => check_ascending("an edge's corners", corners),
            Self::Pi { corners } => {
                corners.chunks(2).try_for_each(|edge| check_ascending("an edge's corners", edge))
            }
            Self::Gaussian { center, width }
            | Self::Cosine { center, width }
            | Self::Spike { center, width } => centered(&[*center]).and(wide(&[*width])),
            Self::Concave { inflection, end } => {
                centered(&[*inflection, *end]).and(wide(&[(end - inflection).abs()]))
            }
            Self::TwoSidedGaussian { centers, widths } => centered(centers).and(wide(widths)),
            Self::GaussianOverlap { centers, width } => centered(centers).and(wide(&[*width])),
            Self::Bell { center, width, slope } => {
                check::parameter("a bell's slope", *slope, "finite and not 0", *slope != 0.0)?;
                centered(&[*center]).and(wide(&[*width]))
            }
            Self::Sigmoid { center, slope } => centered(&[*center]).and(sloped(&[*slope])),
            Self::SigmoidDifference { centers, slopes }
            | Self::SigmoidProduct { centers, slopes } => centered(centers).and(sloped(slopes)),
            Self::Singleton { at } => centered(&[*at]),
            Self::PiecewiseLinear { points } => check_points(points),
        }
    }

    #[inline(always)]
    pub(crate) fn at<T: Real>(&self, x: T) -> T {
        let zero = x.filled(0.0);
        match *self {
            Self::Triangle { corners: [a, b, c] } => rise(x, a, b).min(fall(x, b, c)),
            Self::Trapezoid { corners: [a, b, c, d] } => rise(x, a, b).min(fall(x, c, d)),
            Self::RampUp { corners: [a, b] } => rise(x, a, b),
            Self::RampDown { corners: [a, b] } => fall(x, a, b),
            Self::S { corners: [a, b] } => ease(rise(x, a, b)),
            Self::Z { corners: [a, b] } => ease(fall(x, a, b)),
            Self::Pi { corners: [a, b, c, d] } => ease(rise(x, a, b)) * ease(fall(x, c, d)),
            Self::Gaussian { center, width } => gaussian(x - center, width),
            Self::TwoSidedGaussian { centers: [a, b], widths: [left, right] } => {
                gaussian((x - a).min(zero), left) * gaussian((x - b).max(zero), right)
            }
            Self::GaussianOverlap { centers: [a, b], width } => {
                gaussian((x - a).abs().max((x - b).abs()), width)
            }
            Self::Bell { center, width, slope } => {
                logistic(((x - center) / width).abs().log2() * slope * 2.0)
            }
            Self::Sigmoid { center, slope } => sigmoid(x - center, slope),
            Self::SigmoidDifference { centers: [a, b], slopes: [s, t] } => {
                // σ(u) - σ(v) = σ(u) σ(-v) - σ(-u) σ(v), which keeps its digits in both tails.
                let (u, v) = (x - a, x - b);
                (sigmoid(u, s) * sigmoid(v, -t) - sigmoid(u, -s) * sigmoid(v, t)).abs()
            }
            Self::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
                sigmoid(x - a, s) * sigmoid(x - b, t)
            }
            Self::Cosine { center, width } => {
                let sine = quarter_sine(((x - center).abs() / width * 2.0).complement());
                sine * sine
            }
            Self::Spike { center, width } => ((x - center).abs() / width * (-10.0 * LOG2_E)).exp2(),
            Self::Concave { inflection, end } => {
                x.filled(1.0) / (((x - end) / (inflection - end)).max(zero) + 1.0)
            }
            Self::Singleton { at } => rise(x, at, at).min(fall(x, at, at)),
            Self::PiecewiseLinear { ref points } => {
                let mut degree = x.filled(points[0][1]);
                for &[[a, from], [b, to]] in points.array_windows() {
                    let t = if a == b && to < from {
                        fall(x, a, b).complement()
                    } else {
                        rise(x, a, b)
                    };
                    degree = t.if_at_most(zero, degree, t.complement() * from + t * to);
                }
                degree.within(0.0, 1.0)
            }
        }
    }

    /// The natural logarithm of the degree, which for tails does not underflow.
    pub(crate) fn ln_at(&self, x: f64) -> f64 {
        let gaussian = |offset: f64, width: f64| -0.5 * (offset / width).powi(2);
        let logistic = |z: f64| z.min(0.0) - (-z.abs()).exp().ln_1p();
        match *self {
            Self::Gaussian { center, width } => gaussian(x - center, width),
            Self::TwoSidedGaussian { centers: [a, b], widths: [left, right] } => {
                gaussian((x - a).min(0.0), left) + gaussian((x - b).max(0.0), right)
            }
            Self::GaussianOverlap { centers: [a, b], width } => {
                gaussian(x - a, width).min(gaussian(x - b, width))
            }
            Self::Bell { center, width, slope } => {
                logistic(-2.0 * slope * ((x - center) / width).abs().ln())
            }
            Self::Sigmoid { center, slope } => logistic(slope * (x - center)),
            Self::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
                logistic(s * (x - a)) + logistic(t * (x - b))
            }
            Self::Spike { center, width } => -10.0 * (x - center).abs() / width,
            _ => self.at(x).ln(),
        }
    }

    /// Whether it is made of straight lines.
    pub fn is_linear(&self) -> bool {
        !self.has_tails()
            && !matches!(
                self,
                Self::S { .. } | Self::Z { .. } | Self::Pi { .. } | Self::Cosine { .. }
            )
    }

    /// Whether it only approaches 0, however small the computed degree.
    pub fn has_tails(&self) -> bool {
        matches!(
            self,
            Self::Gaussian { .. }
                | Self::TwoSidedGaussian { .. }
                | Self::GaussianOverlap { .. }
                | Self::Bell { .. }
                | Self::Spike { .. }
                | Self::Concave { .. }
                | Self::Sigmoid { .. }
                | Self::SigmoidDifference { .. }
                | Self::SigmoidProduct { .. }
        )
    }

    /// Every corner, and enough points around each curved part that sampling between them cannot
    /// miss it. They are in no order, and may be far outside any range.
    pub fn landmarks(&self) -> Vec<f64> {
        let around = |center: f64, scale: f64| {
            [0.0, -4.0, 4.0, -40.0, 40.0].map(|steps| center + steps * scale).to_vec()
        };
        let edge = |a: f64, b: f64| vec![a, a.midpoint(b), b];
        let mut landmarks = match *self {
            Self::Triangle { corners } => corners.to_vec(),
            Self::Trapezoid { corners } => corners.to_vec(),
            Self::RampUp { corners } | Self::RampDown { corners } => corners.to_vec(),
            Self::S { corners: [a, b] } | Self::Z { corners: [a, b] } => edge(a, b),
            Self::Pi { corners: [a, b, c, d] } => [edge(a, b), edge(c, d)].concat(),
            Self::Gaussian { center, width } => around(center, width),
            Self::TwoSidedGaussian { centers: [a, b], widths: [left, right] } => {
                [around(a, left), around(b, right)].concat()
            }
            Self::GaussianOverlap { centers: [a, b], width } => around(a.midpoint(b), width),
            Self::Bell { center, width, slope } => {
                let reaches = around(0.0, 0.5 / slope).into_iter().map(|log| width * log.exp());
                reaches.flat_map(|reach| [center - reach, center + reach]).chain([center]).collect()
            }
            Self::Sigmoid { center, slope } => around(center, slope.recip()),
            Self::SigmoidDifference { centers: [a, b], slopes: [s, t] }
            | Self::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
                let crossing = a + (a - b) * t / (s - t);
                [around(a, s.recip()), around(b, t.recip()), vec![crossing]].concat()
            }
            Self::Cosine { center, width } => {
                vec![center - width / 2.0, center, center + width / 2.0]
            }
            Self::Spike { center, width } => around(center, width / 10.0),
            Self::Concave { inflection, end } => {
                [0.0, 1.0, 4.0, 40.0].map(|steps| end + steps * (inflection - end)).to_vec()
            }
            Self::Singleton { at } => vec![at],
            Self::PiecewiseLinear { ref points } => points.iter().map(|&[x, _]| x).collect(),
        };
        landmarks.retain(|&x| check::is_usable(x));
        landmarks
    }
}

fn check_points(points: &[[f64; 2]]) -> Result<(), Error> {
    let count = points.len() as f64;
    check::parameter(
        "the number of points",
        count,
        "from 1 to 1,000",
        (1.0..=1000.0).contains(&count),
    )?;
    for &[x, degree] in points {
        check::parameter("a point's place", x, "within ±1e300", check::is_usable(x))?;
        check::parameter("a degree", degree, "from 0 to 1", (0.0..=1.0).contains(&degree))?;
    }
    match points.array_windows().find(|[[a, _], [b, _]]| a > b) {
        Some(&[[a, _], [b, _]]) => Err(Error::Order { what: "the points", found: vec![a, b] }),
        None => Ok(()),
    }
}

/// From 0 at `a` to 1 at `b`.
#[inline(always)]
fn rise<T: Real>(x: T, a: f64, b: f64) -> T {
    if a < b {
        ((x - a) / (b - a)).within(0.0, 1.0)
    } else {
        x.filled(b).if_at_most(x, x.filled(1.0), x.filled(0.0))
    }
}

/// From 1 at `a` to 0 at `b`.
#[inline(always)]
fn fall<T: Real>(x: T, a: f64, b: f64) -> T {
    rise(-x, -b, -a)
}

#[inline(always)]
pub(crate) fn ease<T: Real>(t: T) -> T {
    let rest = t.complement();
    t.if_at_most(rest, t * t * 2.0, (rest * rest * 2.0).complement())
}

/// `sin(t π/2)` by its series, held at 0 below 0, for `t` up to 1.
#[inline(always)]
fn quarter_sine<T: Real>(t: T) -> T {
    let one = t.filled(1.0);
    let angle = t.within(0.0, 1.0) * FRAC_PI_2;
    let mut series = one;
    for k in (1..=10_u8).rev() {
        let k = f64::from(k);
        series = (series * angle * angle * (2.0 * k * (2.0 * k + 1.0)).recip()).complement();
    }
    one.if_at_most(t, one, (series * angle).min(one))
}

#[inline(always)]
fn gaussian<T: Real>(offset: T, width: f64) -> T {
    let z = offset / width;
    (z * z * (-0.5 * LOG2_E)).exp2()
}

#[inline(always)]
fn sigmoid<T: Real>(offset: T, slope: f64) -> T {
    logistic(offset * slope * -LOG2_E)
}

/// `1 / (1 + 2^power)`.
#[inline(always)]
fn logistic<T: Real>(power: T) -> T {
    let (one, small) = (power.filled(1.0), (-power.abs()).exp2());
    power.if_at_most(power.filled(0.0), one, small) / (one + small)
}
