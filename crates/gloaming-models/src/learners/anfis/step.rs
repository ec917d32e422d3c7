/// Jang's rule for the step length: longer after four falls of the error, shorter after it has
/// twice risen and fallen.
pub(super) struct StepSize {
    length: f64,
    /// The errors since the length last changed, that epoch's included.
    errors: Vec<f64>,
}

impl StepSize {
    pub(super) fn new(length: f64) -> Self {
        Self { length, errors: Vec::new() }
    }

    pub(super) fn length(&self) -> f64 {
        self.length
    }

    pub(super) fn adapt(&mut self, error: f64) {
        self.errors.push(error);
        self.length *= match self.errors[..] {
            [.., a, b, c, d, e] if a > b && b > c && c > d && d > e => 1.1,
            [.., a, b, c, d, e] if a < b && b > c && c < d && d > e => 0.9,
            _ => return,
        };
        self.errors = vec![error];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn length_after(errors: &[f64]) -> f64 {
        let mut step = StepSize::new(1.0);
        for &error in errors {
            step.adapt(error);
        }
        step.length()
    }

    #[test]
    fn the_length_changes_at_most_every_four_epochs() {
        assert_eq!(length_after(&[9.0, 8.0, 7.0, 6.0]), 1.0);
        assert_eq!(length_after(&[9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0]), 1.1);
        assert_eq!(length_after(&[9.0, 8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0]), 1.1 * 1.1);
        assert_eq!(length_after(&[5.0, 6.0, 5.0, 6.0, 5.0]), 0.9);
    }
}
