//! From interval weights to an interval of weighted averages.

use gloaming_kernel::{LANES, Lanes, Simd, check, vectorized};

use crate::{Error, Interval};

/// A way to find the weighted averages that interval weights allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum TypeReducer {
    /// Karnik and Mendel's iteration. Exact, and the fastest here, since it needs no sorting.
    KarnikMendel,
    /// Wu and Nie's enhanced iterative algorithm with stop condition. Exact.
    Eiasc,
    /// Nie and Tan's one average, under the middle of each weight.
    NieTan,
}

impl TypeReducer {
    /// The smallest and largest averages of `values`, in any order, under weights from `lower` to
    /// `upper`; nothing if every weight is 0.
    ///
    /// ```
    /// use gloaming_sets::{Interval, TypeReducer};
    ///
    /// let averages = TypeReducer::Eiasc.reduce(&[8.0, 0.0], &[0.25, 0.25], &[0.75, 0.75])?;
    /// assert_eq!(averages, Some(Interval { lower: 2.0, upper: 6.0 }));
    /// # Ok::<(), gloaming_sets::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the lengths agree, the values are finite, and `0 ≤ lower ≤ upper ≤ 1`.
    pub fn reduce(
        self,
        values: &[f64],
        lower: &[f64],
        upper: &[f64],
    ) -> Result<Option<Interval>, Error> {
        check::count("lower weights", values.len(), lower.len())?;
        check::count("upper weights", values.len(), upper.len())?;
        let entries = || values.iter().zip(lower).zip(upper).map(|((&y, &l), &u)| [y, l, u]);
        #[allow(clippy::needless_bitwise_bool, reason = "branches would prevent vectorising")]
        let is_valid =
            |[y, l, u]: [f64; 3]| (y.abs() <= check::LARGEST) & (0.0 <= l) & (l <= u) & (u <= 1.0);
        // Without an early exit, the usual case runs on vector instructions.
        if !entries().fold(true, |all, entry| all & is_valid(entry))
            && let Some((index, [value, lower, upper])) =
                entries().enumerate().find(|&(_, entry)| !is_valid(entry))
        {
            return Err(Error::Weights { index, value, lower, upper });
        }
        Ok(self.reduce_checked([values, lower, upper], &mut Vec::new()))
    }

    fn reduce_checked(self, columns: [&[f64]; 3], sorted: &mut Vec<[f64; 3]>) -> Option<Interval> {
        let [lower, upper] = match self {
            Self::KarnikMendel => vectorized!(simd => karnik_mendel(&Entries::new(simd, columns))),
            Self::NieTan => [vectorized!(simd => Entries::new(simd, columns).nie_tan()); 2],
            Self::Eiasc => {
                let [values, lower, upper] = columns;
                let entries = values.iter().zip(lower).zip(upper).map(|((&y, &l), &u)| [y, l, u]);
                sorted.clear();
                sorted.extend(entries.filter(|&[.., upper]| upper > 0.0));
                sorted.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
                let mirrored = sorted.iter().rev().map(|&[y, l, u]| [-y, l, u]);
                [eiasc(sorted.iter().copied()), -eiasc(mirrored)]
            }
        };
        (lower + upper).is_finite().then(|| Interval { lower: lower.min(upper), upper })
    }
}

/// Room to gather weighted values and reduce them again and again, without allocating.
#[derive(Clone, Debug)]
pub struct Reduction {
    columns: [Vec<f64>; 3],
    sorted: Vec<[f64; 3]>,
}

impl Reduction {
    /// Room for `entries` values.
    pub fn with_capacity(entries: usize) -> Self {
        let columns = std::array::from_fn(|_| Vec::with_capacity(entries));
        Self { columns, sorted: Vec::with_capacity(entries) }
    }

    /// As [`TypeReducer::reduce`], for weights that are known to be valid. There is no result if a
    /// value with any weight is not finite.
    pub fn reduce(
        &mut self,
        reducer: TypeReducer,
        entries: impl Iterator<Item = (f64, Interval)>,
    ) -> Option<Interval> {
        self.columns.iter_mut().for_each(Vec::clear);
        for (value, weight) in entries.filter(|(_, weight)| weight.upper > 0.0) {
            let entry = [value.is_finite().then_some(value)?, weight.lower, weight.upper];
            self.columns.iter_mut().zip(entry).for_each(|(column, cell)| column.push(cell));
        }
        reducer.reduce_checked(self.columns.each_ref().map(Vec::as_slice), &mut self.sorted)
    }
}

/// The smallest average of ascending entries: raises weights from the left while that lowers it.
fn eiasc(entries: impl Iterator<Item = [f64; 3]> + Clone) -> f64 {
    let Some([origin, ..]) = entries.clone().next() else { return f64::NAN };
    let (mut moment, mut total) = (0.0, 0.0);
    for [value, lower, _] in entries.clone() {
        (moment, total) = (moment + (value - origin) * lower, total + lower);
    }
    for [value, lower, upper] in entries {
        if total > 0.0 && moment <= (value - origin) * total {
            break;
        }
        (moment, total) = (moment + (value - origin) * (upper - lower), total + (upper - lower));
    }
    origin + moment / total
}

/// Values, lower weights and upper weights in vectors, the last of which is padded with zeros.
struct Entries<'a, S: Simd> {
    simd: S,
    whole: [&'a [[f64; LANES]]; 3],
    last: [[f64; LANES]; 3],
}

impl<'a, S: Simd> Entries<'a, S> {
    #[inline(always)]
    fn new(simd: S, columns: [&'a [f64]; 3]) -> Self {
        let mut entries = Self { simd, whole: [&[]; 3], last: [[0.0; LANES]; 3] };
        for (index, column) in columns.into_iter().enumerate() {
            let (whole, rest) = column.as_chunks();
            entries.whole[index] = whole;
            entries.last[index][..rest.len()].copy_from_slice(rest);
        }
        entries
    }

    /// The average under `weight(value - origin, lower, upper)`.
    #[inline(always)]
    fn average(
        &self,
        origin: f64,
        weight: impl Fn(Lanes<S>, Lanes<S>, Lanes<S>) -> Lanes<S>,
    ) -> f64 {
        let simd = self.simd;
        let [y, l, u] = self.last;
        let offset = Lanes::new(simd, y) - origin;
        let mut total = weight(offset, Lanes::new(simd, l), Lanes::new(simd, u));
        let mut moment = offset * total;
        for ((&y, &l), &u) in self.whole[0].iter().zip(self.whole[1]).zip(self.whole[2]) {
            let offset = Lanes::new(simd, y) - origin;
            let weight = weight(offset, Lanes::new(simd, l), Lanes::new(simd, u));
            (moment, total) = (offset.mul_add(weight, moment), total + weight);
        }
        origin + moment.sum() / total.sum()
    }

    #[inline(always)]
    fn nie_tan(&self) -> f64 {
        self.average(
            0.0,
            #[inline(always)]
            |_, lower, upper| lower + upper,
        )
    }
}

/// Each end moves outwards, giving upper weights to the values beyond it, until it stays put.
///
/// A value on an end gets its lower weight, so that rounding cannot hold the end on a value whose
/// weight dwarfs the others.
#[inline(always)]
fn karnik_mendel<S: Simd>(entries: &Entries<S>) -> [f64; 2] {
    let zero = Lanes::splat(entries.simd, 0.0);
    let [mut left, mut right] = [entries.nie_tan(); 2];
    loop {
        let next_left = entries.average(
            left,
            #[inline(always)]
            |offset, l, u| zero.at_most(offset).select(l, u),
        );
        let next_right = entries.average(
            right,
            #[inline(always)]
            |offset, l, u| offset.at_most(zero).select(l, u),
        );
        if !(next_left < left || next_right > right) {
            return [left, right];
        }
        (left, right) = (left.min(next_left), right.max(next_right));
    }
}
