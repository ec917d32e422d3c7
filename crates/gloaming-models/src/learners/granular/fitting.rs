//! The recipes, in scaled units.

use gloaming_kernel::{Progress, Strip, Tile, Tiles, linear_forms};
use gloaming_solve::{NormalEquations, Ridge, least_squares_of_tiles};
use ndarray::{Array1, Array2, Axis};

use super::contexts::Peaks;
use super::layout::{Layout, Part, Rows};
use super::{Granular, GranularModel, Recipe};
use crate::Error;
use crate::fitting::network::target;
use crate::fitting::shrinkage::deviance;
use crate::fitting::training::{Training, unpack};
use crate::fitting::tuning::Tuning;
use crate::sampling::searched;

/// The rounds of tuning the weights and clustering again, and the iterations of each.
const ROUNDS: usize = 3;
const ITERATIONS: usize = 15;
/// The penalty on the mean square of the log weights.
const TIE: f64 = 0.02;
/// With fewer rows than about this, centres hardly move from where the clustering put them.
const MOVING_ROWS: f64 = 100.0;
/// The penalties tried on the granules' departures from their contexts.
const DEPARTURES: [f64; 7] = [1e4, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01];
const REFINEMENTS: usize = 20;
const LEARNING_RATE: f64 = 0.002;

/// `ŷ = constant + slopes · z + Σ U_i answers_i`.
pub(super) struct Scaled {
    pub layout: Layout,
    pub peaks: Peaks,
    pub constant: f64,
    /// Empty in a linguistic model.
    pub slopes: Vec<f64>,
    pub answers: Vec<f64>,
}

/// The constant and the slopes that the granules add to.
fn line(training: &Training, has_slopes: bool) -> Result<(f64, Vec<f64>), Error> {
    Ok(if has_slopes && !training.has_nothing_to_learn() {
        // Every column is centred, so the line passes through the origin.
        (0.0, least_squares_of_tiles(&training.tiles)?.coefficients.to_vec())
    } else {
        (training.target.apply(training.target_summary.mean), Vec::new())
    })
}

pub(super) fn line_alone(training: &Training) -> Result<GranularModel, Error> {
    let ((constant, slopes), layout) =
        (line(training, true)?, Layout::empty(training.inputs.len()));
    let fit = Scaled { layout, peaks: Peaks(vec![0.0]), constant, slopes, answers: Vec::new() };
    Ok(GranularModel::from_scaled(training, &fit, true))
}

pub(super) fn fit(
    settings: &Granular,
    training: &Training,
    progress: Progress,
) -> Result<GranularModel, Error> {
    let (inputs, weighted) = (training.inputs.len(), settings.chosen_recipe() == Recipe::Weighted);
    let (constant, slopes) = line(training, settings.is_incremental())?;
    let sample = if weighted { &searched(&training.tiles, settings.seed) } else { &training.tiles };
    let table = unpack(sample, &(0..sample.rows()).collect::<Vec<_>>());
    let (z, y) = (table.slice_axis(Axis(1), (..inputs).into()), table.column(inputs));
    let values = &y
        - constant
        - z.slice_axis(Axis(1), (..slopes.len()).into()).dot(&ndarray::aview1(&slopes));
    let peaks = settings.chosen_contexts().peaks(&values, |peak| {
        if settings.is_incremental() {
            peak / training.target.unit
        } else {
            training.target.apply(peak) - constant
        }
    });

    let mut fit =
        Scaled { layout: Layout::empty(inputs), peaks, constant, slopes, answers: Vec::new() };
    if training.has_nothing_to_learn() || fit.peaks.0.len() == 1 {
        return Ok(GranularModel::from_scaled(training, &fit, settings.is_incremental()));
    }
    let per_cluster = if weighted { 4 } else { 1 };
    let rows = Rows {
        z,
        values: &values,
        per_cluster,
        clusters: settings.chosen_clusters(),
        seed: settings.seed,
    };
    progress.report(0.0)?;
    fit.layout = fit.layout.clustered(&rows, &fit.peaks)?;
    match settings.chosen_recipe() {
        Recipe::Weighted => fit.weigh(&training.tiles, sample, &rows, progress)?,
        Recipe::Published => fit.refine(sample, &rows, 0, progress)?,
        Recipe::Refined => fit.refine(sample, &rows, REFINEMENTS, progress)?,
    }
    Ok(GranularModel::from_scaled(training, &fit, settings.is_incremental()))
}

impl Scaled {
    fn peak_of_each_granule(&self) -> Vec<f64> {
        self.layout.contexts.iter().map(|&context| self.peaks.0[context]).collect()
    }

    /// The default: tunes the weights and clusters again in turn, moves the centres a little, and
    /// solves on all rows.
    fn weigh(
        &mut self,
        all: &Tiles,
        sample: &Tiles,
        rows: &Rows,
        progress: Progress,
    ) -> Result<(), Error> {
        let (n, equal) = (sample.rows(), vec![0.0; rows.z.ncols()]);
        let tuning = Tuning {
            start: &equal,
            tie: TIE / equal.len() as f64,
            rows: n,
            iterations: ITERATIONS,
        };
        for round in 0..if equal.len() > 1 { ROUNDS } else { 0 } {
            let tuned =
                self.tuned(Part::Weights, &tuning, sample, progress.part(round, ROUNDS + 1))?;
            self.layout = tuned.clustered(rows, &self.peaks)?;
        }
        let (start, tie) = (self.layout.get(Part::Centers), (MOVING_ROWS / n as f64).powi(2));
        let tuning = Tuning { start: &start, tie, ..tuning };
        self.layout =
            self.tuned(Part::Centers, &tuning, sample, progress.part(ROUNDS, ROUNDS + 1))?;
        (self.constant, self.slopes, self.answers) = self.read(&self.most_likely(all)?.1);
        Ok(())
    }

    fn tuned(
        &self,
        part: Part,
        tuning: &Tuning,
        tiles: &Tiles,
        progress: Progress,
    ) -> Result<Layout, Error> {
        let penalty = self.most_likely(tiles)?.0;
        let loss = |point: &[f64]| self.loss(&self.layout.with(part, point), part, tiles, penalty);
        Ok(self.layout.with(part, &tuning.run(self.layout.get(part), progress, &loss)?))
    }

    /// The penalised squared error of a layout, and its derivatives by one part.
    fn loss(
        &self,
        layout: &Layout,
        part: Part,
        tiles: &Tiles,
        penalty: f64,
    ) -> Result<(f64, Vec<f64>), Error> {
        let ridge = self.solve(&self.equations(layout, tiles), penalty)?;
        let (constant, slopes, answers) = self.read(&ridge);
        Ok((ridge.minimum, layout.gradient(tiles, constant, &slopes, &answers).get(part)))
    }

    /// The least-squares problem whose columns are each `U_i`, `Σ U_i peak_i`, 1 and the sloped inputs.
    fn equations(&self, layout: &Layout, tiles: &Tiles) -> NormalEquations {
        let (peaks, granules) = (self.peak_of_each_granule(), layout.count());
        let unknowns = granules + 2 + self.slopes.len();
        let weights = [peaks, vec![1.0; granules]].concat();
        let empty = || (NormalEquations::new(unknowns), vec![Strip::ZERO; unknowns + 1]);
        let add = |(equations, design): &mut (NormalEquations, Vec<Strip>),
                   tile: Tile,
                   memberships: &mut [Strip],
                   _: &Strip| {
            design[..granules].copy_from_slice(memberships);
            linear_forms(memberships, &[0.0; 2], &weights, &mut design[granules..granules + 2]);
            design[granules + 2..unknowns].copy_from_slice(&tile.columns[..self.slopes.len()]);
            design[unknowns] = *target(tile);
            equations.add(design);
        };
        layout.pass(tiles, empty, add, |a, b| (a.0.merge(&b.0), a.1)).0
    }

    fn solve(&self, equations: &NormalEquations, penalty: f64) -> Result<Ridge, Error> {
        Ok(equations.solve(|matrix| {
            for (column, entry) in matrix.diag_mut().into_iter().enumerate() {
                // The rest are as good as free, but may repeat each other.
                *entry +=
                    if column < self.layout.count() { penalty } else { 1e-9 * (1.0 + *entry) };
            }
        })?)
    }

    fn most_likely(&self, tiles: &Tiles) -> Result<(f64, Ridge), Error> {
        let (equations, granules) =
            (self.equations(&self.layout, tiles), self.layout.count() as f64);
        let judge = |penalty: f64| {
            let ridge = self.solve(&equations, penalty)?;
            Ok::<_, Error>((
                deviance(&ridge, granules * penalty.ln(), tiles.rows()),
                penalty,
                ridge,
            ))
        };
        let mut best = judge(DEPARTURES[0])?;
        for &penalty in &DEPARTURES[1..] {
            best = std::cmp::min_by(best, judge(penalty)?, |a, b| a.0.total_cmp(&b.0));
        }
        Ok((best.1, best.2))
    }

    /// The constant, slopes and answers in a solution of the equations.
    fn read(&self, ridge: &Ridge) -> (f64, Vec<f64>, Vec<f64>) {
        let coefficients = ridge.coefficients.to_vec();
        let (departures, rest) = coefficients.split_at(self.layout.count());
        let answers = departures.iter().zip(self.peak_of_each_granule());
        (
            rest[1],
            rest[2..].to_vec(),
            answers.map(|(departure, peak)| rest[0] * peak + departure).collect(),
        )
    }

    /// The published recipe: each granule answers its context's peak, and a constant removes the bias.
    /// A refinement moves the peaks by a gradient step for each row, and clusters again.
    fn refine(
        &mut self,
        tiles: &Tiles,
        rows: &Rows,
        refinements: usize,
        progress: Progress,
    ) -> Result<(), Error> {
        for round in 0..=refinements {
            progress.report(round as f64 / (refinements + 1) as f64)?;
            let activations = self.activations(tiles);
            let mut peaks = Array1::from(self.peaks.0.clone());
            let bias = (rows.values - activations.dot(&peaks)).sum() / tiles.rows() as f64;
            if round == refinements {
                self.constant += bias;
                break;
            }
            for (activation, value) in activations.rows().into_iter().zip(rows.values) {
                let error = bias + activation.dot(&peaks) - value;
                peaks.scaled_add(-LEARNING_RATE * error, &activation);
            }
            self.peaks.0 = peaks.to_vec();
            self.peaks.0.sort_unstable_by(f64::total_cmp);
            self.layout = self.layout.clustered(rows, &self.peaks)?;
        }
        self.answers = self.peak_of_each_granule();
        Ok(())
    }

    /// Each row's total membership in the granules of each context.
    fn activations(&self, tiles: &Tiles) -> Array2<f64> {
        let contexts = self.peaks.0.len();
        let add = |rows: &mut Vec<f64>, tile: Tile, memberships: &mut [Strip], _: &Strip| {
            let mut sums = vec![Strip::ZERO; contexts];
            for (membership, &context) in memberships.iter().zip(&self.layout.contexts) {
                sums[context] += membership;
            }
            rows.extend((0..tile.rows).flat_map(|row| sums.iter().map(move |sum| sum[row])));
        };
        let rows = self.layout.pass(tiles, Vec::new, add, |a, b| [a, b].concat());
        Array2::from_shape_vec((tiles.rows(), contexts), rows)
            .expect("there is a sum for each context")
    }
}

#[test]
fn the_gradient_equals_finite_differences() {
    let wave = |i: usize| (i as f64 * 1.7).sin();
    let tiles = Tiles::from_fn(150, 3, |row, column| wave(row * (column + 2)));
    let layout = Layout {
        centers: Array2::from_shape_fn((3, 2), |(i, j)| wave(1000 + 2 * i + j)),
        contexts: vec![0, 0, 1],
        log_weights: ndarray::array![0.3, -0.5],
    };
    let fit = Scaled {
        layout,
        peaks: Peaks(vec![-1.0, 0.5]),
        constant: 0.0,
        slopes: vec![0.0; 2],
        answers: vec![],
    };
    for part in [Part::Weights, Part::Centers] {
        let loss =
            |point: &[f64]| fit.loss(&fit.layout.with(part, point), part, &tiles, 0.5).unwrap();
        for (index, found) in loss(&fit.layout.get(part)).1.into_iter().enumerate() {
            let loss_after = |step: f64| {
                let mut point = fit.layout.get(part);
                point[index] += step;
                loss(&point).0
            };
            assert!((found - (loss_after(1e-6) - loss_after(-1e-6)) / 2e-6).abs() < 1e-5);
        }
    }
}
