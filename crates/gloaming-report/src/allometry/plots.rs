//! The rows, their curves and their residuals.

use gloaming::NamedAllometry;
use gloaming::allometry::{Analysis, Exclusion, Law, Row, normal_scores};
use gloaming::ndarray::{Array1, Array2};

use super::{MAX_SHOWN_GROUPS, equation_in, names, place_of_outlier};
use crate::document::{Body, Section};
use crate::plot::{
    Dot, FAINT, INK, MAX_POINTS, Mark, Plot, Point, Shape, color, drawn_rows, extent, sampling_note,
};

const STEPS: usize = 160;
const SET_ASIDE: &str = "#4a4e5e";
/// The most equations that a plot holds, and the most outliers that it names.
const MAX_EQUATIONS: usize = 4;
const MAX_NAMES: usize = 12;

/// One group, as it is drawn.
pub(super) struct Part<'a> {
    pub name: Option<String>,
    pub analysis: &'a Analysis,
    pub color: &'static str,
    shape: Shape,
    /// Those that were fitted, in order of size, so that the file's order changes nothing.
    rows: Vec<&'a Row>,
    /// Its share of the points that a plot may draw.
    points: usize,
}

pub(super) fn parts<'a>(model: &'a NamedAllometry, rows: &'a [Row]) -> Vec<Part<'a>> {
    let count = model.study.groups.len().clamp(1, MAX_SHOWN_GROUPS);
    let part = |(index, (name, analysis)): (usize, (Option<String>, _))| {
        let group = name.as_ref().map(|_| index);
        let mut rows: Vec<_> =
            rows.iter().filter(|row| row.group == group && row.excluded.is_none()).collect();
        rows.sort_unstable_by_key(|row| (row.x.to_bits(), row.y.to_bits(), row.fitted.to_bits()));
        Part {
            name,
            analysis,
            color: color(index),
            shape: Shape::nth(index),
            rows,
            points: MAX_POINTS / count,
        }
    };
    model.study.parts().take(count).enumerate().map(part).collect()
}

/// Of the axes of size and of the trait.
pub(super) fn titles(model: &NamedAllometry) -> [String; 2] {
    let [x, mut y] = names(model);
    if !model.covariates.is_empty() {
        y = format!("{y} at typical {}", model.covariates.join(" and "));
    }
    [model.labels[0].clone().unwrap_or(x), model.labels[1].clone().unwrap_or(y)]
}

pub(super) fn legend(parts: &[Part]) -> Vec<(String, &'static str, Shape)> {
    parts.iter().filter_map(|part| Some((part.name.clone()?, part.color, part.shape))).collect()
}

/// Where a row would lie with typical covariates.
pub(super) fn adjusted(row: &Row) -> Point {
    [row.x, row.y / row.adjustment]
}

impl Part<'_> {
    pub(super) fn law(&self) -> &Law {
        &self.analysis.law
    }

    /// Sizes evenly spaced in their logarithms.
    fn sizes(&self) -> Array1<f64> {
        let [low, high] = self.law().spread().ends;
        Array1::linspace(low, high, STEPS).exp()
    }

    pub(super) fn graph(&self, color: &'static str, of_log_size: impl Fn(f64) -> f64) -> Mark {
        Mark::Curve {
            points: self.sizes().iter().map(|&x| [x, of_log_size(x.ln())]).collect(),
            color,
        }
    }

    /// A law's mean trait, or else its uncorrected one.
    pub(super) fn curve(&self, law: &Law, corrected: bool) -> Vec<Point> {
        let (sizes, typical) = (self.sizes(), law.typical_covariates());
        let covariates = Array2::from_shape_fn((STEPS, typical.len()), |(_, j)| typical[j]);
        let values = if corrected {
            law.predict(sizes.view())
        } else {
            law.fitted(sizes.view(), covariates.view())
        };
        sizes.into_iter().zip(values.unwrap_or_default()).map(Point::from).collect()
    }

    pub(super) fn cloud(&self, point: impl Fn(&Row) -> Point) -> Mark {
        let points = drawn_rows(self.rows.len(), self.points).map(|row| point(self.rows[row]));
        Mark::cloud(points.collect(), self.color).shaped(self.shape)
    }

    fn residual(&self, row: &Row) -> f64 {
        if self.law().curve().is_logarithmic() { row.residual() } else { row.y - row.fitted }
    }

    pub(super) fn breaks(&self) -> impl Iterator<Item = Mark> {
        self.analysis.breaks.iter().map(|at| Mark::Divide {
            at: at.x,
            interval: at.interval,
            color: self.color,
        })
    }

    /// The bands, breaks, rows and curve.
    fn fit(&self, corrected: bool, alone: bool) -> Vec<Mark> {
        let sizes = self.sizes();
        let points = self.curve(self.law(), corrected);
        let plain = self.curve(self.law(), false);
        let factors: Vec<_> =
            points.iter().zip(plain).map(|(point, plain)| point[1] / plain[1]).collect();
        let band = |bounds: Vec<[f64; 2]>, factors: &[f64], opacity| {
            let edges = sizes.iter().zip(bounds).zip(factors);
            let edges = edges.map(|((&x, [low, high]), factor)| [x, low * factor, high * factor]);
            Mark::Band { edges: edges.collect(), color: self.color, opacity }
        };
        let individuals =
            self.law().prediction_intervals(sizes.view(), 0.95).ok().filter(|_| alone);
        let curve = self.law().confidence_intervals(sizes.view(), 0.95).ok();
        (individuals.map(|bounds| band(bounds, &[1.0; STEPS], 0.1)).into_iter())
            .chain(curve.map(|bounds| band(bounds, &factors, 0.22)))
            .chain(self.breaks())
            .chain([
                self.cloud(adjusted),
                Mark::Curve { points, color: if alone { INK } else { self.color } },
            ])
            .collect()
    }
}

/// Each phase's equation and count of rows, if they are few enough to read.
fn caption(model: &NamedAllometry, parts: &[Part]) -> Mark {
    let lines = parts.iter().flat_map(|part| {
        let name = part.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        part.analysis.phases.iter().enumerate().map(move |(index, phase)| {
            let equation = equation_in(["x", "y"].map(String::from), model, part.analysis, index);
            format!("{name}{equation}, n = {}", phase.rows)
        })
    });
    let lines: Vec<_> = lines.collect();
    let is_readable = lines.len() <= MAX_EQUATIONS && model.study.whole.recipe.is_none();
    let rows: usize = parts.iter().map(|part| part.analysis.rows).fold(0, usize::saturating_add);
    Mark::Caption(if is_readable { lines } else { vec![format!("n = {rows}")] })
}

/// Crosses for the rows that were set aside, and the outliers' lines.
fn set_aside(model: &NamedAllometry, rows: &[Row]) -> [Mark; 2] {
    let is_drawn = |row: &Row| {
        row.excluded.is_some() && row.group.is_none_or(|group| group < MAX_SHOWN_GROUPS)
    };
    let (mut outliers, mut coarse): (Vec<_>, Vec<_>) = (rows.iter().enumerate())
        .filter(|(_, row)| is_drawn(row))
        .partition(|(_, row)| row.excluded == Some(Exclusion::Outlier));
    outliers.sort_by(|a, b| b.1.residual().abs().total_cmp(&a.1.residual().abs()));
    coarse.sort_unstable_by_key(|(_, row)| (row.x.to_bits(), row.y.to_bits()));
    let most = MAX_POINTS / 10;
    let drawn =
        outliers.iter().take(most).chain(drawn_rows(coarse.len(), most).map(|row| &coarse[row]));
    let dots =
        drawn.map(|(_, row)| Dot { at: adjusted(row), color: SET_ASIDE, opacity: 0.9 }).collect();
    let names = outliers
        .iter()
        .take(MAX_NAMES)
        .map(|&(index, row)| (adjusted(row), place_of_outlier(model, index)));
    [Mark::Markers { dots, shape: Shape::CROSS }, Mark::Names(names.collect())]
}

pub(super) fn fits(model: &NamedAllometry, rows: &[Row]) -> Section {
    let parts = parts(model, rows);
    let alone = parts.len() == 1;
    let has_set_aside = rows.iter().any(|row| row.excluded.is_some());
    let plot = |corrected: bool| {
        let [x, y] = titles(model);
        let mut legend = legend(&parts);
        legend.extend(has_set_aside.then(|| ("set aside".into(), SET_ASIDE, Shape::CROSS)));
        let ends = parts.iter().filter_map(|part| {
            Some((*part.curve(part.law(), corrected).last()?, part.name.clone()?))
        });
        Plot::new(x, y)
            .shaped_legend(legend)
            .with(parts.iter().flat_map(|part| part.fit(corrected, alone)))
            .with(set_aside(model, rows))
            .with([Mark::Names(ends.collect()), caption(model, &parts)])
    };
    let mut help =
        vec!["On logarithmic axes, and on the raw scale with the correction for bias.".to_owned()];
    help.push(if alone {
        "The dark band is the curve's 95% interval, and the pale one should hold 95% of individuals.".into()
    } else {
        "Bands are the curves' 95% intervals.".into()
    });
    if parts.iter().any(|part| !part.analysis.breaks.is_empty()) {
        help.push(
            "Dashed lines mark breaks, and the shading around them their 95% intervals.".into(),
        );
    }
    if model.study.groups.len() > MAX_SHOWN_GROUPS {
        help.push(format!("The first {MAX_SHOWN_GROUPS} groups are drawn."));
    }
    let plots = vec![plot(false).logarithmic([true, true]), plot(true)];
    Section::new("Fit", help.join(" ") + &sampling_note(rows.len()), Body::Plots(plots))
}

pub(super) fn maturity(model: &NamedAllometry, rows: &[Row]) -> Option<Section> {
    let maturity = model.study.maturity?;
    let parts = parts(model, rows);
    let sizes = model.study.whole.law.sizes();
    let [x, _] = titles(model);
    let plot = Plot::new(x, "share of the larger morph")
        .shaped_legend(legend(&parts))
        .with([
            Mark::Divide { at: maturity.size, interval: Some(maturity.interval), color: FAINT },
            Mark::Guide(sizes.map(|x| [x, 0.5])),
        ])
        .with(
            parts.iter().map(|part| part.cloud(|row| [row.x, row.membership.unwrap_or(f64::NAN)])),
        )
        .with([Mark::graph(sizes, INK, |x| maturity.share(x))]);
    let help = "Points are the rows' memberships of the larger morph, and the curve is its share at each size. \
                The dashed upright marks the size at which that is half, with its 95% interval.";
    Some(Section::new("Size at maturity", help, Body::Plots(vec![plot])))
}

pub(super) fn residuals(model: &NamedAllometry, rows: &[Row]) -> Option<Section> {
    let parts = parts(model, rows);
    let ([x, _], [_, y]) = (titles(model), names(model));
    let scale = if model.study.whole.law.curve().is_logarithmic() { "ln " } else { "" };
    let sizes = extent(parts.iter().flat_map(|part| part.law().sizes()));
    let by_size = Plot::new(x, format!("residual of {scale}{y}"))
        .logarithmic([true, false])
        .shaped_legend(legend(&parts))
        .with([Mark::Guide(sizes.map(|x| [x, 0.0]))])
        .with(parts.iter().map(|part| part.cloud(|row| [row.x, part.residual(row)])));

    let mut clouds = Vec::new();
    let mut reach = 0.0;
    for part in &parts {
        let scores =
            part.rows.iter().map(|row| part.residual(row) / part.law().spread().at(row.x.ln()));
        let mut scores: Vec<_> = scores.collect();
        scores.sort_unstable_by(f64::total_cmp);
        let last = scores.len().checked_sub(1)?;
        let expected = normal_scores(scores.len());
        let ranks = drawn_rows(scores.len(), part.points).chain([0, last]);
        let dots = ranks.map(|rank| Dot {
            at: [expected(rank), scores[rank]],
            color: part.color,
            opacity: 0.7,
        });
        clouds.push(Mark::Markers { dots: dots.collect(), shape: part.shape });
        reach = expected(last).max(reach);
    }
    let quantiles = Plot::new("normal quantile", "standardised residual")
        .shaped_legend(legend(&parts))
        .with([Mark::Guide([[-reach; 2], [reach; 2]])])
        .with(clouds);
    let help = "Residuals should show no pattern with size. If they are normal, their quantiles follow the dashed line.";
    Some(Section::new("Residuals", help, Body::Plots(vec![by_size, quantiles])))
}
