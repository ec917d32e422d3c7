//! What a study says of each row.

use super::{Part, Study};
use crate::Analysis;
use crate::screening::{Exclusion, Screened};

/// One of the measurements, beside its group's curve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Its size.
    pub x: f64,
    /// Its trait.
    pub y: f64,
    /// The position of its group or morph. Without one, the curve is that of all rows.
    pub group: Option<usize>,
    /// Its phase, counted from 0.
    pub phase: usize,
    /// The curve's trait at its size and covariates, with no correction for bias.
    pub fitted: f64,
    /// The same by the curve of all rows together, which puts all groups on one scale.
    pub fitted_overall: f64,
    /// The factor by which its covariates raise the trait, beside typical ones.
    pub adjustment: f64,
    /// Why it was set aside, if it was.
    pub excluded: Option<Exclusion>,
    /// Its membership of the larger morph, if morphs were asked for.
    pub membership: Option<f64>,
}

impl Row {
    /// The relative condition of Le Cren (1951): the trait as a share of the fitted one.
    pub fn condition(&self) -> f64 {
        self.y / self.fitted
    }

    /// The natural logarithm of the condition.
    pub fn residual(&self) -> f64 {
        self.condition().ln()
    }
}

pub(super) fn describe(study: &Study, whole: &Screened, parts: &[Part]) -> Vec<Row> {
    let mut rows = vec![Row::default(); whole.all.rows()];
    let mut fill = |group: Option<usize>, analysis: &Analysis, screened: &Screened| {
        let (sample, law) = (&screened.all, &analysis.law);
        for (index, &position) in sample.positions.iter().enumerate() {
            let (x, w) = (sample.x[index], sample.w.row(index));
            let fitted = law.fitted_at(sample.u[index], w);
            rows[position] = Row {
                x,
                y: sample.y[index],
                group,
                phase: analysis.breaks.partition_point(|at| at.x * (1.0 + 1e-12) < x),
                fitted,
                fitted_overall: if group.is_some() {
                    rows[position].fitted_overall
                } else {
                    fitted
                },
                adjustment: law.0.form().adjustment(w).exp(),
                excluded: None,
                membership: None,
            };
        }
        for &(index, why) in &screened.excluded {
            rows[sample.positions[index]].excluded = Some(why);
        }
    };
    fill(None, &study.whole, whole);
    for (index, (group, part)) in study.groups.iter().zip(parts).enumerate() {
        fill(Some(index), &group.analysis, &part.screened);
    }
    rows
}
