//! The maxima of clipped straight-sided sets, with no branch on the data.

use super::LinearCentroid;
use crate::defuzzifier::TIE;
use crate::union::SAME_PEAK;
use crate::{Defuzzifier, Real};

impl LinearCentroid {
    /// The smallest, largest or mean of the maxima. NaN if the union is empty, or if the answer
    /// depends on which peaks are separate.
    #[inline(always)]
    pub(crate) fn maxima<T: Real>(&self, method: Defuzzifier, strengths: &[T]) -> T {
        let zero = strengths[0].filled(0.0);
        let nan = zero.filled(f64::NAN);
        let mut top = zero;
        for (&strength, &peak) in strengths.iter().zip(&self.peaks) {
            top = top.max(strength.min(zero.filled(peak)));
        }
        let floor = top * (1.0 - TIE);
        let mut smallest = zero.filled(1.0);
        let mut largest = zero;
        let (mut length, mut moment) = (zero, zero);
        for cell in &self.cells {
            // Within a cell, the plateau of the highest set holds those of the others.
            let (mut longest, mut middle) = (zero, zero);
            for slope in &cell.slopes {
                let high = zero.filled(slope.foot + slope.rise);
                let height = strengths[slope.set].min(high);
                let share = ((high - top) * slope.inverse_rise).within(0.0, 1.0);
                let share = floor.if_at_most(zero.filled(slope.foot), zero.filled(1.0), share);
                let ends = [zero.filled(slope.high_end), share * slope.run + slope.high_end];
                smallest = floor.if_at_most(height, smallest.min(ends[0].min(ends[1])), smallest);
                largest = floor.if_at_most(height, largest.max(ends[0].max(ends[1])), largest);
                let width = floor.if_at_most(height, share * slope.width, zero);
                middle = width.if_at_most(longest, middle, (ends[0] + ends[1]) * 0.5);
                longest = longest.max(width);
            }
            length = length + longest;
            moment = moment + longest * middle;
        }
        let place = match method {
            Defuzzifier::SmallestOfMaxima => smallest,
            Defuzzifier::LargestOfMaxima => largest,
            Defuzzifier::MeanOfFirstMaxima => {
                let one_stretch = zero.filled(SAME_PEAK) + length;
                (largest - smallest).if_at_most(one_stretch, (smallest + largest) * 0.5, nan)
            }
            _ => {
                let point = zero.filled(SAME_PEAK);
                let peak = (largest - smallest).if_at_most(point, (smallest + largest) * 0.5, nan);
                length.if_at_most(point, peak, moment / length)
            }
        };
        top.if_at_most(zero, nan, place)
    }
}
