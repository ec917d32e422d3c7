//! Compares the length-weight laws of fish from three lakes, and finds a mistyped row.

use gloaming_allometry::ndarray::Array1;
use gloaming_allometry::{Allometry, Error, Measurements, Progress};

const LAKES: [(&str, f64); 3] = [("Clear", 0.0100), ("Deep", 0.0102), ("Reedy", 0.0115)];

fn main() -> Result<(), Error> {
    let lake = |fish: usize| LAKES[fish % LAKES.len()];
    let length = Array1::from_shape_fn(150, |fish| 10.0 + 0.2 * fish as f64);
    let mut weight = Array1::from_shape_fn(150, |fish| {
        lake(fish).1 * length[fish].powi(3) * (0.1 * (fish as f64).powi(2).sin()).exp()
    });
    weight[40] *= 10.0;

    let catch =
        Measurements::new(length.view(), weight.view()).group((0..150).map(|fish| lake(fish).0));
    let study = Allometry::new().study(&catch, Progress::NONE)?;

    for (number, row) in study.rows.iter().enumerate().filter(|(_, row)| row.excluded.is_some()) {
        println!(
            "Fish {number} was set aside: it has {:.1} times its fitted weight.",
            row.condition()
        );
    }
    let Some(comparison) = &study.least_squares else { return Ok(()) };
    let [low, high] = comparison.common.interval();
    println!("One exponent (p = {:.2}), from {low:.2} to {high:.2}.", comparison.exponents.p);
    for pair in &comparison.pairs {
        let [first, second] = pair.groups.map(|group| study.groups[group].name());
        let [low, high] = pair.elevation.interval.map(f64::exp);
        println!(
            "At one length, fish from {second} weigh {low:.2} to {high:.2} times those from {first}."
        );
    }
    Ok(())
}
