//! Where a fit begins: the best of several rough runs.

use gloaming_kernel::Progress;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::driver::{Limits, Run, Update, fcm_update};
use super::prototypes::Prototypes;
use super::rows::Rows;
use super::seeding::{move_spare_center, spread_centers};
use crate::Error;

/// A moved centre that has not paid off after this many iterations is put back.
const REPAIR_ITERATIONS: usize = 5;

/// Rival runs, on a sample of the rows if there are many.
pub(crate) struct Contest<'a> {
    rows: &'a Rows,
    sample: Option<Rows>,
    clusters: usize,
    starts: usize,
    limits: Limits,
    rng: ChaCha8Rng,
}

/// A gain within rounding does not count, or a change of units could change the winner.
fn beats(rival: &Run, best: &Run) -> bool {
    rival.last.objective < best.last.objective * (1.0 - 1e-5) - 1e-20
}

impl<'a> Contest<'a> {
    pub(crate) fn new(
        rows: &'a Rows,
        clusters: usize,
        starts: usize,
        limits: Limits,
        seed: u64,
    ) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let size = (500 * clusters).max(20_000);
        let sample = (rows.tiles.rows() > 2 * size).then(|| rows.sample(size, &mut rng));
        Self { rows, sample, clusters, starts, limits: limits.rough(), rng }
    }

    /// Fuzzy c-means, repaired for as long as moving a centre lowers the objective.
    pub(crate) fn round(&mut self, m: f64, progress: Progress) -> Result<Run, Error> {
        let Self { rows, limits: rough, clusters: count, .. } = *self;
        let update = &fcm_update(m);
        let mut best =
            self.best(update, 1.0, progress, |rows, _, rng| Ok(spread(rows, count, rng)))?;

        let brief = Limits { iterations: REPAIR_ITERATIONS.min(rough.iterations), ..rough };
        let progress = progress.between(1.0, 1.0);
        if self.sample.is_some() {
            best = best.advance(rows, update, rough, progress)?;
        }
        // On all the rows, so that it also finds a small, distant group that a sample missed.
        for _ in 1..count {
            if best.movement >= rough.movement() {
                break;
            }
            let moved = move_spare_center(rows, &best.prototypes.centers, &mut self.rng);
            let moved = Prototypes::round(moved, rows.tiles.width());
            let rival = Run::from(moved).advance(rows, update, brief, progress)?;
            if !beats(&rival, &best) {
                break;
            }
            best = rival.advance(rows, update, rough, progress)?;
        }
        Ok(best)
    }

    /// Later starts must come under the share `handicap` of the first one's objective.
    pub(crate) fn best(
        &mut self,
        update: &dyn Update,
        handicap: f64,
        progress: Progress,
        start: impl Fn(&Rows, usize, &mut ChaCha8Rng) -> Result<Prototypes, Error>,
    ) -> Result<Run, Error> {
        let rows = self.sample.as_ref().unwrap_or(self.rows);
        let mut run = |index| {
            let progress = progress.part(index, self.starts);
            Run::from(start(rows, index, &mut self.rng)?).advance(
                rows,
                update,
                self.limits,
                progress,
            )
        };
        let mut best = run(0)?;
        best.last.objective *= handicap;
        for index in 1..self.starts {
            let rival = run(index)?;
            if beats(&rival, &best) {
                best = rival;
            }
        }
        Ok(if self.sample.is_some() { Run::from(best.prototypes) } else { best })
    }
}

pub(crate) fn spread(rows: &Rows, count: usize, rng: &mut ChaCha8Rng) -> Prototypes {
    Prototypes::round(spread_centers(rows, count, rng), rows.tiles.width())
}
