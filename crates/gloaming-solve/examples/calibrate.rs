//! Calibrates a sensor from readings that arrive one at a time, and then from all at once.

use gloaming_solve::ndarray::{Array1, Array2};
use gloaming_solve::{Error, RecursiveLeastSquares, least_squares};

fn main() -> Result<(), Error> {
    let powers =
        Array2::from_shape_fn((50, 3), |(row, power)| (row as f64 / 10.0).powf(power as f64));
    let noise = Array1::from_shape_fn(50, |row| 0.05 * (7.0 * row as f64).sin());
    let degrees = powers.dot(&Array1::from(vec![-20.0, 24.0, 0.8])) + noise;

    let mut online = RecursiveLeastSquares::new(3, 1e-6)?;
    for (row, (x, &y)) in (1..).zip(powers.rows().into_iter().zip(&degrees)) {
        online.update(x, y)?;
        if row % 10 == 0 {
            println!("after {row} readings: {:.3}", online.coefficients());
        }
    }
    println!(
        "all at once:       {:.3}",
        least_squares(powers.view(), degrees.view())?.coefficients
    );
    Ok(())
}
