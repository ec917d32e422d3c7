//! The learners, their data sets and their validation.

mod blended;
mod conformance;
mod data;
mod scorecard;
mod validation;
mod wang_mendel;

use gloaming_models::ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use gloaming_models::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

type Learner = fn(&Dataset, Progress) -> Result<Learned, Error>;

macro_rules! learners {
    ($($settings:expr),* $(,)?) => { [$(|data, progress| $settings.learn(data, progress).map(Into::into)),*] };
}

#[allow(clippy::useless_conversion, reason = "one learner's model is a `Learned` already")]
const LEARNERS: [Learner; 13] = learners![
    LinearRegression,
    Scorecard::new(),
    Tsk::new().max_rules(3),
    Anfis::new().epochs(10),
    Anfis::new().start(Start::Grid(vec![2])).order(Order::Zero).epochs(10),
    Anfis::new().start(Start::Fcm { rules: 2 }).epochs(10),
    Granular::incremental(),
    Granular::linguistic(),
    Granular::incremental().recipe(Recipe::Published),
    Granular::incremental().recipe(Recipe::Refined).contexts(Contexts::Even(3)),
    WangMendel::new(),
    Vsr::new(),
    Vsr::new().published(),
];
const LINEAR: Learner = LEARNERS[0];

fn learned(learn: Learner, x: ArrayView2<f64>, y: ArrayView1<f64>) -> Result<Learned, Error> {
    learn(&Dataset::of_arrays(x.view(), y.view())?, Progress::NONE)
}

/// Says which learner it is at, for when a test fails.
fn each_learner() -> impl Iterator<Item = Learner> {
    LEARNERS.into_iter().zip(0..).map(|(learner, index)| {
        println!("learner {index}");
        learner
    })
}

fn normal(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_fn((rows, columns), |_| rng.sample(StandardNormal))
}

fn bent(rows: usize, seed: u64) -> (Array2<f64>, Array1<f64>) {
    let x = normal(rows, 2, seed);
    let y = x.column(0).abs() + x.column(1) + &normal(rows, 1, !seed).column(0) * 0.1;
    (x, y)
}

fn fitted(learn: Learner, x: &Array2<f64>, y: &Array1<f64>) -> Array1<f64> {
    learned(learn, x.view(), y.view()).unwrap().predict(x.view()).unwrap().values
}

fn rmse(a: &Array1<f64>, b: &Array1<f64>) -> f64 {
    Metrics::new(a.view(), b.view()).unwrap().rmse
}
