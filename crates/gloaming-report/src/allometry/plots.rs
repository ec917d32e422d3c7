use gloaming::allometry::{Analysis, Law, normal_scores};
use gloaming::ndarray::Array1;
use gloaming::{Measurements, NamedAllometry};

use crate::document::{Body, Section};
use crate::plot::{
    Dot, INK, MAX_POINTS, Mark, Plot, Point, Shape, color, drawn_rows, extent, sampling_note,
};

/// As many groups as there are colours.
const DRAWN_GROUPS: usize = 12;
const STEPS: usize = 160;

/// One group, as it is drawn.
struct Part<'a> {
    level: Option<&'a str>,
    analysis: &'a Analysis,
    rows: Option<&'a Measurements>,
    color: &'static str,
    shape: Shape,
    /// Its share of the points that a plot may draw.
    points: usize,
}

fn parts<'a>(model: &'a NamedAllometry, measurements: &'a [Measurements]) -> Vec<Part<'a>> {
    let parts = model.parts();
    let points = MAX_POINTS / parts.len().min(DRAWN_GROUPS);
    let part = |(index, (level, analysis))| Part {
        level,
        analysis,
        rows: measurements.get(index),
        color: color(index),
        shape: Shape::nth(index),
        points,
    };
    parts.into_iter().take(DRAWN_GROUPS).enumerate().map(part).collect()
}

fn legend(parts: &[Part]) -> Vec<(String, &'static str, Shape)> {
    parts.iter().filter_map(|part| Some((part.level?.to_owned(), part.color, part.shape))).collect()
}

impl Part<'_> {
    fn law(&self) -> &Law {
        &self.analysis.law
    }

    /// Sizes evenly spaced in their logarithms.
    fn sizes(&self) -> Array1<f64> {
        let [low, high] = self.law().spread().ends;
        Array1::linspace(low, high, STEPS).exp()
    }

    fn graph(&self, color: &'static str, of_log_size: impl Fn(f64) -> f64) -> Mark {
        Mark::Curve {
            points: self.sizes().iter().map(|&x| [x, of_log_size(x.ln())]).collect(),
            color,
        }
    }

    /// The drawn rows, chosen in order of size so that the file's order changes nothing.
    fn cloud(&self, point: impl Fn(f64, f64) -> Point) -> Option<Mark> {
        let rows = self.rows?;
        let mut pairs: Vec<_> = rows.x.iter().copied().zip(rows.y.iter().copied()).collect();
        pairs.sort_unstable_by_key(|(x, y)| (x.to_bits(), y.to_bits()));
        let points =
            drawn_rows(pairs.len(), self.points).map(|row| point(pairs[row].0, pairs[row].1));
        Some(Mark::cloud(points.collect(), self.color).shaped(self.shape))
    }

    fn residual(&self, x: f64, y: f64) -> f64 {
        let curve = self.law().curve();
        (if curve.is_logarithmic() { y.ln() } else { y }) - curve.value(x.ln())
    }

    fn breaks(&self) -> impl Iterator<Item = Mark> {
        self.analysis.breaks.iter().map(|at| Mark::Divide {
            at: at.x,
            interval: at.interval,
            color: self.color,
        })
    }

    /// The bands, breaks, rows and curve, with the curve multiplied by `factor`.
    fn fit(&self, factor: f64, alone: bool) -> Vec<Mark> {
        let sizes = self.sizes();
        let band = |bounds: Vec<[f64; 2]>, factor: f64, opacity| {
            let edges =
                sizes.iter().zip(bounds).map(|(&x, [low, high])| [x, low * factor, high * factor]);
            Mark::Band { edges: edges.collect(), color: self.color, opacity }
        };
        let individuals =
            self.law().prediction_intervals(sizes.view(), 0.95).ok().filter(|_| alone);
        let curve = self.law().confidence_intervals(sizes.view(), 0.95).ok();
        let fitted = self.law().predict(sizes.view()).unwrap_or_default()
            * (factor / self.law().correction());
        let points: Vec<_> = sizes.iter().zip(fitted).map(|(&x, y)| [x, y]).collect();
        let name = points.last().zip(self.level);
        let name = name.map(|(&end, level)| Mark::Names(vec![(end, level.into())]));
        (individuals.map(|bounds| band(bounds, 1.0, 0.1)).into_iter())
            .chain(curve.map(|bounds| band(bounds, factor, 0.22)))
            .chain(self.breaks())
            .chain(self.cloud(|x, y| [x, y]))
            .chain([Mark::Curve { points, color: if alone { INK } else { self.color } }])
            .chain(name)
            .collect()
    }
}

pub(super) fn fits(model: &NamedAllometry, measurements: &[Measurements]) -> Section {
    let parts = parts(model, measurements);
    let alone = parts.len() == 1;
    let plot = || Plot::new(&model.x, &model.y).shaped_legend(legend(&parts));
    let logs =
        plot().logarithmic([true, true]).with(parts.iter().flat_map(|part| part.fit(1.0, alone)));
    let raw = plot().with(parts.iter().flat_map(|part| part.fit(part.law().correction(), alone)));
    let help = format!(
        "On logarithmic axes, and on the raw scale with the correction for bias. {}{}{}{}",
        if alone {
            "The dark band is the curve's 95% interval, and the pale one should hold 95% of individuals."
        } else {
            "Bands are the curves' 95% intervals."
        },
        if parts.iter().any(|part| !part.analysis.breaks.is_empty()) {
            " Dashed lines mark breaks, and the shading around them their 95% intervals."
        } else {
            ""
        },
        if measurements.is_empty() { String::new() } else { sampling_note(model.whole.rows) },
        if model.groups.len() > DRAWN_GROUPS {
            format!(" The first {DRAWN_GROUPS} groups are drawn.")
        } else {
            String::new()
        }
    );
    Section::new("Fit", help, Body::Plots(vec![logs, raw]))
}

/// Firing strengths and the local exponent, unless every curve is one power law.
pub(super) fn phases(model: &NamedAllometry) -> Option<Section> {
    let parts = parts(model, &[]);
    let count = |part: &Part| part.law().curve().strengths(0.0).len();
    let plot = |label| {
        let plot =
            Plot::new(&model.x, label).logarithmic([true, false]).shaped_legend(legend(&parts));
        plot.with(parts.iter().flat_map(Part::breaks))
    };
    let strengths = parts.iter().flat_map(|part| {
        (0..count(part).min(24)).map(move |index| {
            let color = if part.level.is_some() { part.color } else { color(index) };
            part.graph(color, |u| part.law().curve().strengths(u)[index])
        })
    });
    let exponents =
        parts.iter().map(|part| part.graph(part.color, |u| part.law().curve().local_exponent(u)));
    let mut firing = plot("firing strength");
    if let [whole @ Part { level: None, .. }] = &parts[..] {
        let noun = if whole.analysis.method.radius().is_some() { "rule" } else { "phase" };
        let entry = |index| (format!("{noun} {}", index + 1), color(index));
        firing = firing.legend((0..count(whole).min(24)).map(entry).collect());
    }
    let mut plots = vec![firing.with(strengths), plot("local exponent").with(exponents)];
    if parts.iter().all(|part| part.law().curve().varying_law(0.0).is_some()) {
        let varying = |pick: fn((f64, f64)) -> f64| {
            parts.iter().map(move |part| {
                part.graph(part.color, |u| part.law().curve().varying_law(u).map_or(f64::NAN, pick))
            })
        };
        plots.push(plot("varying exponent α(x)").with(varying(|law| law.1)));
        plots.push(
            plot("varying coefficient β(x)").logarithmic([true, true]).with(varying(|law| law.0)),
        );
    }
    let help = "How much each phase or rule governs at each size, and the slope of the curve on logarithmic axes.";
    parts
        .iter()
        .any(|part| count(part) > 1)
        .then(|| Section::new("Change with size", help, Body::Plots(plots)))
}

pub(super) fn residuals(model: &NamedAllometry, measurements: &[Measurements]) -> Option<Section> {
    let parts = parts(model, measurements);
    let label = if model.whole.law.curve().is_logarithmic() {
        format!("residual of ln {}", model.y)
    } else {
        format!("residual of {}", model.y)
    };
    let [low, high] = extent(parts.iter().flat_map(|part| part.law().sizes()));
    let by_size =
        Plot::new(&model.x, label).logarithmic([true, false]).shaped_legend(legend(&parts));
    let clouds = parts.iter().filter_map(|part| part.cloud(|x, y| [x, part.residual(x, y)]));

    let mut dots = Vec::new();
    for part in &parts {
        let rows = part.rows?;
        let scores = rows
            .x
            .iter()
            .zip(&rows.y)
            .map(|(&x, &y)| part.residual(x, y) / part.law().spread().at(x.ln()));
        let mut scores: Vec<_> = scores.collect();
        scores.sort_unstable_by(f64::total_cmp);
        let (expected, last) = (normal_scores(scores.len()), scores.len() - 1);
        let ranks = drawn_rows(scores.len(), part.points).chain([0, last]);
        dots.extend(ranks.map(|rank| Dot {
            at: [expected(rank), scores[rank]],
            color: part.color,
            opacity: 0.7,
        }));
    }
    let reach = extent(dots.iter().map(|dot| dot.at[0]));
    let quantiles =
        Plot::new("normal quantile", "standardised residual").shaped_legend(legend(&parts));
    let plots = vec![
        by_size.with([Mark::Guide([[low, 0.0], [high, 0.0]])]).with(clouds),
        quantiles.with([Mark::Guide(reach.map(|z| [z, z])), Mark::Dots(dots)]),
    ];
    let help = "Residuals should show no pattern with size. If they are normal, their quantiles follow the dashed line.";
    Some(Section::new("Residuals", help, Body::Plots(plots)))
}
