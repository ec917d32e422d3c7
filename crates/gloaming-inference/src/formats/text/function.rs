//! Linear functions of the inputs, written as arithmetic.

use super::{Cursor, Names};
use crate::validity::check_linear;
use crate::{Error, Linear, MAX_NESTING};

/// A constant, and some inputs with their slopes.
struct Sum {
    constant: f64,
    slopes: Vec<(usize, f64)>,
}

impl Sum {
    fn map(mut self, change: impl Fn(f64) -> f64) -> Self {
        self.constant = change(self.constant);
        self.slopes.iter_mut().for_each(|(_, slope)| *slope = change(*slope));
        self
    }
}

impl Cursor<'_> {
    /// Numbers and inputs with `+`, `-`, `*`, `/` and brackets, as long as the result is linear.
    pub(crate) fn function(&mut self, inputs: &Names) -> Result<Linear, Error> {
        let start = *self;
        let sum = self.sum(inputs, 0)?;
        let mut linear =
            Linear { constant: sum.constant + 0.0, slopes: vec![0.0; inputs.all.len()] };
        sum.slopes.into_iter().for_each(|(input, slope)| linear.slopes[input] += slope);
        check_linear(&linear, inputs.all.len()).map_err(|cause| start.error(cause))?;
        Ok(linear)
    }

    fn sum(&mut self, inputs: &Names, depth: usize) -> Result<Sum, Error> {
        let mut sum = self.product(inputs, depth)?;
        while let Some(sign) = self.sign() {
            let next = self.product(inputs, depth)?.map(|value| sign * value);
            sum.constant += next.constant;
            sum.slopes.extend(next.slopes);
        }
        Ok(sum)
    }

    fn product(&mut self, inputs: &Names, depth: usize) -> Result<Sum, Error> {
        let mut product = self.factor(inputs, depth)?;
        // The numbers are multiplied first, so that a long product costs no more than its length.
        let mut scale = 1.0;
        loop {
            let place = *self;
            let Some(operator) = ["*", "·", "/", "^", "%"].into_iter().find(|sign| self.take(sign))
            else {
                return Ok(product.map(|value| value * scale));
            };
            let next = self.factor(inputs, depth)?;
            match (operator, product.slopes.is_empty(), next.slopes.is_empty()) {
                ("*" | "·", _, true) => scale *= next.constant,
                ("*" | "·", true, _) => scale *= std::mem::replace(&mut product, next).constant,
                ("/", _, true) => scale /= next.constant,
                _ => return Err(place.error(not_linear(operator))),
            }
        }
    }

    fn factor(&mut self, inputs: &Names, depth: usize) -> Result<Sum, Error> {
        if depth > MAX_NESTING {
            return Err(self.error(format!(
                "brackets may nest at most {MAX_NESTING} deep; multiply them out"
            )));
        }
        if let Some(input) = self.try_name(inputs)? {
            return Ok(Sum { constant: 0.0, slopes: vec![(input, 1.0)] });
        }
        if let Some(constant) = self.number() {
            return Ok(Sum { constant, slopes: Vec::new() });
        }
        if let Some(sign) = self.sign() {
            return Ok(self.factor(inputs, depth + 1)?.map(|value| sign * value));
        }
        if self.take("(") {
            let sum = self.sum(inputs, depth + 1)?;
            self.keyword(&[")"])?;
            return Ok(sum);
        }
        let mut ahead = *self;
        Err(match ahead.identifier("") {
            Ok(name) if ahead.take("(") => self.error(not_linear(name)),
            _ => self.unknown("a number or an input", inputs.iter()),
        })
    }
}

fn not_linear(word: &str) -> String {
    format!("a function must be linear in the inputs, so `{word}` is not supported here")
}
