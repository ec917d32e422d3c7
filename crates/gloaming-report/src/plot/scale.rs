use gloaming::inference::{readable, readable_within};

/// An axis: the stretch of values that it shows, and the round numbers along it.
pub(super) struct Scale {
    low: f64,
    high: f64,
    /// If so, the ends are base-10 logarithms.
    logarithmic: bool,
}

impl Scale {
    /// Covers the values with a little room at each end.
    pub(super) fn covering(ends: [f64; 2], logarithmic: bool) -> Self {
        let [low, high] = if logarithmic { ends.map(f64::log10) } else { ends };
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        let has_width = high - low > (1e-14 * high.abs()).max(1e-300);
        let room = match has_width {
            true => 0.04 * (high - low),
            false if high.abs() > 1e-280 => 0.1 * high.abs(),
            false => 1.0,
        };
        Self { low: low - room, high: high + room, logarithmic }
    }

    /// How far along the axis a value lies, from 0 to 1. One beyond an end is put at that end.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = if self.logarithmic { value.max(0.0).log10() } else { value };
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// At most about `most` round values, each with its label.
    pub(super) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if self.logarithmic {
            return self.logarithmic_ticks(most);
        }
        let least = (self.high - self.low) / most as f64;
        let power = 10f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 2.5, 5.0].map(|step| step * power);
        let step = steps.into_iter().find(|&step| step >= least).unwrap_or(10.0 * power);
        let first = (self.low / step).ceil();
        let values = (0..=most).map(|index| (first + index as f64) * step);
        let values: Vec<_> = values.filter(|&value| value <= self.high).collect();
        // One tick gives no scale.
        if values.len() == 1 && most < 5 {
            return self.ticks(most + 1);
        }
        values.into_iter().map(|value| (value, readable_within(value, step, 3))).collect()
    }

    fn logarithmic_ticks(&self, most: usize) -> Vec<(f64, String)> {
        let [low, high] = [self.low, self.high].map(|power| 10f64.powf(power));
        let decades = self.high - self.low;
        if decades < 1.0 {
            return Self { low, high, logarithmic: false }.ticks(most);
        }
        let multiples: &[f64] =
            if 3.0 * decades <= most as f64 + 1.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (self.low.floor() as i32..=self.high as i32)
            .step_by((decades / most as f64).ceil() as usize);
        let values = powers
            .flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)));
        values
            .filter(|value| (low..=high).contains(value))
            .map(|value| (value, readable(value, 3)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> String {
        let ticks = Scale::covering([low, high], false).ticks(5);
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_distinct_at_any_magnitude() {
        assert_eq!(labels(0.0, 1.0), "0 0.25 0.5 0.75 1");
        assert_eq!(labels(-0.3, 0.1), "-0.3 -0.2 -0.1 0 0.1");
        assert_eq!(labels(1e-150, 3e-150), "1e-150 1.5e-150 2e-150 2.5e-150 3e-150");
        assert_eq!(labels(1e9, 1e9 + 0.6), "1000000000 1000000000.2 1000000000.4 1000000000.6");
        assert_eq!(labels(0.0, 0.0), "-1 -0.5 0 0.5 1");
    }
}
