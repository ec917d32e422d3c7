//! A Mamdani output as MATLAB's `evalfis` takes it: from 101 points.

use gloaming_kernel::{LANES, Lanes, vectorized};
use gloaming_sets::{Defuzzifier, Hedged};

use crate::Operators;

const POINTS: usize = 101;

/// A value for each point, and then zeros.
type Samples = [[f64; LANES]; POINTS.div_ceil(LANES)];

/// Evenly spaced points of an output's range, and each set's degrees there.
#[derive(Debug)]
pub(crate) struct Grid {
    x: [f64; POINTS],
    sets: Vec<Samples>,
}

impl Grid {
    pub(crate) fn new([low, high]: [f64; 2], sets: &[Hedged]) -> Self {
        let steps = (POINTS - 1) as f64;
        let mut x = std::array::from_fn(|step| low + step as f64 * (high - low) / steps);
        x[POINTS - 1] = high;
        let sample = |set: &Hedged| {
            let mut samples = Samples::default();
            samples.as_flattened_mut()[..POINTS].copy_from_slice(&x.map(|x| set.degree(x)));
            samples
        };
        Self { sets: sets.iter().map(sample).collect(), x }
    }

    /// The crisp value of each rule's `(set, strength)`, unless every point has degree 0.
    pub(crate) fn defuzzify(
        &self,
        conclusions: impl Iterator<Item = (usize, f64)>,
        operators: Operators,
    ) -> Option<f64> {
        let mut joined = Samples::default();
        vectorized!(simd => for (set, strength) in conclusions.filter(|&(_, strength)| strength > 0.0) {
            let strength = Lanes::splat(simd, strength);
            for (joined, &degrees) in joined.iter_mut().zip(&self.sets[set]) {
                let shaped = operators.implication.at(strength, Lanes::new(simd, degrees));
                *joined = operators.aggregation.at(Lanes::new(simd, *joined), shaped).to_array();
            }
        });
        let points = self.x.iter().zip(joined.as_flattened()).map(|(&x, &degree)| [x, degree]);
        // MATLAB goes by magnitude, and takes the first of two that tie.
        let maxima = || Defuzzifier::maxima(points.clone());
        match operators.defuzzifier {
            Defuzzifier::SmallestOfMaxima => maxima().min_by(|a, b| a.abs().total_cmp(&b.abs())),
            Defuzzifier::LargestOfMaxima => maxima().min_by(|a, b| b.abs().total_cmp(&a.abs())),
            method => method.of_points(points),
        }
    }
}
