//! Fuzzy c-means (Bezdek 1981), which minimises `Σ u^m |x - v|²` over centres `v` and memberships `u`
//! that sum to 1 for each row. A context only changes how much the rows count.

use gloaming_kernel::Progress;

use super::{Beginning, Engine, Formula, Recipe, Setup};
use crate::Error;
use crate::cmeans::driver::fcm_update;

pub(crate) const FCM: Recipe = Recipe::new(Engine::CMeans(begin));

fn begin(setup: &Setup, progress: Progress) -> Result<Beginning, Error> {
    let formula: Formula =
        Box::new(|m, rows, before, next| fcm_update(m.middle())(rows, before, next));
    Ok(Beginning { run: setup.round_start(progress)?, formula, typicality: None })
}
