//! The methods whose weights are `a u^m + b t^η`, with or without kernels and bounds.
//!
//! Each begins with fuzzy c-means, and measures its clusters' sizes there.

use gloaming_kernel::{Progress, Strip};

use super::interval::{fuzzy_weights, update_centers};
use super::typicality::Typicality;
use super::{Beginning, Engine, Formula, Geometry, Recipe, Setup, TypicalityUse, kernels, metric};
use crate::cmeans::driver::{Run, fcm_update, update_means};
use crate::cmeans::pass::{Euclidean, Metric, Pass, Powers, Weights, mean_distances};
use crate::{Error, Fuzzifier, defaults};

pub(crate) const PFCM: Recipe =
    Recipe { typicality: Some(TypicalityUse::Blended), ..Recipe::new(Engine::CMeans(begin)) };
pub(crate) const PCM: Recipe = Recipe { typicality: Some(TypicalityUse::Alone), ..PFCM };
pub(crate) const KERNEL_PFCM: Recipe = Recipe { geometry: Geometry::Kernel, ..PFCM };
pub(crate) const MULTI_KERNEL_PFCM: Recipe = Recipe { geometry: Geometry::MultipleKernels, ..PFCM };
pub(crate) const IT2_PFCM: Recipe = Recipe { exponent_values: 2, ..PFCM };
pub(crate) const IT2_KERNEL_PFCM: Recipe = Recipe { exponent_values: 2, ..KERNEL_PFCM };
pub(crate) const IT2_MULTI_KERNEL_PFCM: Recipe = Recipe { exponent_values: 2, ..MULTI_KERNEL_PFCM };
pub(crate) const IT2_KERNEL_PCM: Recipe =
    Recipe { exponent_values: 2, geometry: Geometry::Kernel, ..PCM };
pub(crate) const FPCM: Recipe =
    Recipe { typicality: Some(TypicalityUse::Shared), ..Recipe::new(Engine::CMeans(begin_shared)) };

fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let &Setup { settings, rows, limits, .. } = setup;
    let rough = setup.round_start(progress.between(0.0, 0.5))?;
    let converged =
        rough.advance(rows, &fcm_update(setup.m()), limits, progress.between(0.5, 1.0))?;
    let mut prototypes = converged.prototypes;
    if settings.method.has_kernels() {
        prototypes.shape = kernels::shape(setup, &prototypes);
    }
    prototypes.open_intervals(setup.fuzzifier.planes().len());

    let typicality = typicality(setup, &*metric(&prototypes)?)?;
    let a = if settings.method.seeks_modes() { 0.0 } else { settings.blend_weights()[0] };
    let learns_kernels = settings.learn_kernel_weights;
    let fixed = typicality.clone();
    let formula: Formula = Box::new(move |m, rows, before, next| {
        let weights = &Blend { a, memberships: &*fuzzy_weights(m), typicality: &fixed };
        let pass = Pass { rows, metric: &*metric(before)?, weights };
        let findings = update_centers(&pass, m, next);
        if learns_kernels {
            kernels::update_weights(&pass, &before.centers, &mut next.shape);
        }
        Ok(findings)
    });
    Ok(Beginning { run: Run::from(prototypes), formula, typicality: Some(typicality) })
}

fn typicality(setup: &Setup, metric: &dyn Metric) -> Result<Typicality, Error> {
    let &Setup { settings, rows, .. } = setup;
    let method = settings.method;
    let usual_exponent = if method.seeks_modes() && method.has_bounds() {
        Fuzzifier::Interval(defaults::INTERVAL)
    } else {
        defaults::TYPICALITY_EXPONENT.into()
    };
    let usual_scale = if method.seeks_modes() {
        defaults::MODE_TYPICALITY_SCALE
    } else {
        defaults::TYPICALITY_SCALE
    };
    let exponent = settings.typicality_exponent.unwrap_or(usual_exponent);
    let k = settings.typicality_scale.unwrap_or(usual_scale);
    Ok(Typicality {
        exponent: exponent.suited_to(method, "typicality_exponent")?,
        weight: settings.blend_weights()[1],
        scales: mean_distances(rows, metric, setup.m()).into_iter().map(|mean| k * mean).collect(),
        shared: false,
    })
}

/// FPCM's typicalities depend on all the rows, so each iteration measures them again.
fn begin_shared(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let given = setup.settings.typicality_exponent;
    let eta = given.map_or(defaults::TYPICALITY_EXPONENT, Fuzzifier::middle);
    let run = Run::from(setup.round_start(progress)?.prototypes);
    let typicality = Typicality::shared(setup.rows, &Euclidean::new(&run.prototypes), eta);
    let formula: Formula = Box::new(move |m, rows, before, next| {
        let metric = &Euclidean::new(before);
        let typicality = &Typicality::shared(rows, metric, eta);
        let weights = &Blend { a: 1.0, memberships: &Powers(m.middle()), typicality };
        Ok(update_means(&Pass { rows, metric, weights }, next))
    });
    Ok(Beginning { run, formula, typicality: Some(typicality) })
}

struct Blend<'a> {
    a: f64,
    memberships: &'a dyn Weights,
    typicality: &'a Typicality,
}

impl Weights for Blend<'_> {
    fn bands(&self) -> usize {
        self.memberships.bands()
    }

    fn scratch(&self) -> usize {
        1 + self.memberships.scratch()
    }

    fn weigh(&self, strips: &mut [Strip], scratch: &mut [Strip]) -> Strip {
        let (distances, scratch) = scratch.split_at_mut(strips.len() / self.bands());
        distances.copy_from_slice(&strips[..distances.len()]);
        if self.a > 0.0 {
            self.memberships.weigh(strips, scratch);
        } else {
            strips.fill(Strip::ZERO);
        }
        self.typicality.mix(self.a, distances, strips);
        Strip::ZERO
    }
}
