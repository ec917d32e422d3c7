//! The tables that compare groups.

use gloaming::NamedAllometry;
use gloaming::allometry::{Comparison, Difference, Group, Pair};
use gloaming::inference::readable;

use super::{p_value, span, with_bounds, with_interval};
use crate::document::{Body, Grid, Section, counted};

fn comparisons(model: &NamedAllometry) -> impl Iterator<Item = (&'static str, &Comparison)> {
    let both =
        [("least squares", &model.study.least_squares), ("major axis", &model.study.major_axis)];
    both.into_iter().filter_map(|(name, comparison)| Some((name, comparison.as_ref()?)))
}

pub(super) fn tests(model: &NamedAllometry) -> Option<Section> {
    let row = |(name, comparison): (&str, &Comparison)| {
        vec![
            name.into(),
            p_value(comparison.exponents.p),
            with_interval(comparison.common),
            p_value(comparison.elevations.p),
            comparison.shift.map_or("-".into(), |test| p_value(test.p)),
        ]
    };
    let header =
        ["lines by", "p of one exponent", "common exponent", "p of one elevation", "p of no shift"];
    let grid = Grid::plain(&header, comparisons(model).map(row).collect());
    let help = "A small p says that the groups differ. Elevations are compared at the common exponent, so they \
                mean little if exponents differ. A shift is a difference in place along the common standardised \
                major axis.";
    (!grid.rows.is_empty()).then(|| Section::new("Groups compared", help, Body::Table(grid)))
}

pub(super) fn pairs(model: &NamedAllometry) -> Option<Section> {
    let name = |index: usize| model.study.groups.get(index).map(Group::name).unwrap_or_default();
    let row = |by: &str, pair: &Pair| {
        let Difference { value, error, interval, p, .. } = pair.exponent;
        let ratio = pair.elevation;
        vec![
            format!("{} against {}", name(pair.groups[1]), name(pair.groups[0])),
            by.into(),
            with_bounds(value, error, interval),
            p_value(p),
            format!("{} ({})", readable(ratio.value.exp(), 4), span(ratio.interval.map(f64::exp))),
            p_value(ratio.p),
        ]
    };
    let rows = comparisons(model)
        .flat_map(|(by, comparison)| comparison.pairs.iter().map(move |pair| row(by, pair)));
    let header = ["pair", "lines by", "difference in exponent", "p", "ratio of coefficients", "p"];
    let grid = Grid::plain(&header, rows.collect());
    let help = format!(
        "The 95% intervals and the p-values allow for the number of pairs. The ratio is that of the traits at \
         one size, given the common exponent. By least squares there is a difference in {}. Among more than 12 \
         groups, only the clearest differences are listed.",
        counted(model.study.least_squares.as_ref()?.differing_pairs, "pair")
    );
    (!grid.rows.is_empty()).then(|| Section::new("Pairs", help, Body::Table(grid)))
}
