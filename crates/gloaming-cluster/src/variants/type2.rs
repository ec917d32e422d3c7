//! Type-2 fuzzy c-means (Rhee and Hwang 2001), whose weights are `max(0, u - (1 - u) / 2)^m`.
//! Without the clip, distant rows push and the centres can merge.

use gloaming_kernel::{GROUPS, Lanes, Progress, Strip, vectorized};

use super::{Beginning, Engine, Formula, Recipe, Setup};
use crate::Error;
use crate::cmeans::driver::{Run, update_means};
use crate::cmeans::membership::{memberships, power};
use crate::cmeans::pass::{Euclidean, Pass, Weights};

pub(crate) const T2_FCM: Recipe = Recipe::new(Engine::CMeans(begin));

fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let formula: Formula = Box::new(|m, rows, before, next| {
        let pass = Pass { rows, metric: &Euclidean::new(before), weights: &Sharpened(m.middle()) };
        Ok(update_means(&pass, next))
    });
    let run = Run::from(setup.round_start(progress)?.prototypes);
    Ok(Beginning { run, formula, typicality: None })
}

struct Sharpened(f64);

impl Weights for Sharpened {
    fn weigh(&self, strips: &mut [Strip], _: &mut [Strip]) -> Strip {
        let Self(m) = *self;
        memberships(strips, m);
        vectorized!(simd => for strip in strips {
            for group in 0..GROUPS {
                let sharpened = (strip.load(simd, group) * 1.5 - 0.5).max(Lanes::splat(simd, 0.0));
                strip.store(group, power(sharpened, m));
            }
        });
        Strip::ZERO
    }
}
