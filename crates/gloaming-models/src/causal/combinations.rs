//! The combinations of conditions that the cases show, by the min-max theorem.

use std::fmt;

use ndarray::{Array1, ArrayView2, Axis};
use rayon::prelude::*;

use super::Frequency;
use crate::Error;

const WORD: usize = u64::BITS as usize;
/// Fewer words than this are packed sooner than another thread wakes.
const WORDS_PER_TASK: usize = 1 << 12;

/// The surviving causal combinations, in the order of their strings of 0 and 1.
///
/// Of the 2^p ways to join p conditions or their complements by the minimum, a case belongs by more
/// than 0.5 to one alone: that which takes each condition that is above 0.5, and the complement of
/// every other (the min-max theorem). So none of the others is ever listed. A case with a condition at
/// exactly 0.5 belongs to none.
///
/// ```
/// use gloaming_models::causal::{Combinations, Frequency};
/// use gloaming_models::ndarray::array;
///
/// let memberships = array![[0.9, 0.2], [0.1, 0.6], [0.7, 0.4]];
/// let found = Combinations::surviving(memberships.view(), Frequency::Cases(2))?;
/// assert_eq!(found.count(), 1);
/// assert_eq!((found.get(0).to_string(), found.get(0).cases()), ("10".into(), 2));
/// assert_eq!(found.of_case(1), None);
/// # Ok::<(), gloaming_models::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Combinations {
    conditions: usize,
    /// One combination after another, the first condition in the highest bit.
    words: Vec<u64>,
    cases: Vec<usize>,
    /// Out of range for a case whose combination did not survive.
    of_case: Vec<usize>,
    threshold: usize,
}

/// One of the [`Combinations`]. It displays as a 1 for each condition that is present and a 0 for
/// each that is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combination<'a> {
    words: &'a [u64],
    conditions: usize,
    cases: usize,
}

impl Combinations {
    /// From the membership of each case (row) in each condition (column). If no combination is
    /// frequent enough, the most frequent survive.
    ///
    /// # Errors
    /// If the array is empty, a membership is not from 0 to 1, every case has one of exactly 0.5, or
    /// the frequency is out of range.
    pub fn surviving(memberships: ArrayView2<f64>, frequency: Frequency) -> Result<Self, Error> {
        check_memberships(memberships, 0)?;
        let (cases, conditions) = memberships.dim();
        let words = pack(cases, conditions, |case, j| memberships[[case, j]] > 0.5)?;
        let tied = Self::tied_cases(memberships);
        let name = "the number of cases with no condition at exactly 0.5";
        gloaming_kernel::check::at_least_one(name, cases - tied.len())?;
        Self::group(&words, conditions, &tied, frequency)
    }

    /// The cases that have a condition at exactly 0.5, ascending.
    pub fn tied_cases(memberships: ArrayView2<f64>) -> Vec<usize> {
        // Without an early exit, the usual case runs on vector instructions.
        if memberships.fold(0, |ties, &membership| ties + usize::from(membership == 0.5)) == 0 {
            return Vec::new();
        }
        let is_tied: Array1<bool> =
            memberships.fold_axis(Axis(1), false, |&any, &x| any || x == 0.5);
        (0..is_tied.len()).filter(|&case| is_tied[case]).collect()
    }

    /// As [`surviving`](Self::surviving), given whether a condition `is_present(case, condition)`.
    /// Every case then belongs to a combination.
    ///
    /// # Errors
    /// If there are no cases or no conditions, or the frequency is out of range.
    pub fn from_fn(
        cases: usize,
        conditions: usize,
        frequency: Frequency,
        is_present: impl Fn(usize, usize) -> bool + Sync,
    ) -> Result<Self, Error> {
        Self::group(&pack(cases, conditions, is_present)?, conditions, &[], frequency)
    }

    fn group(
        words: &[u64],
        conditions: usize,
        tied: &[usize],
        frequency: Frequency,
    ) -> Result<Self, Error> {
        let width = conditions.div_ceil(WORD);
        let of = |case: usize| &words[case * width..][..width];
        // The first word sits beside each case, and nearly always settles a comparison.
        let mut order: Vec<_> = words.iter().copied().step_by(width).zip(0..).collect();
        let of_case = vec![usize::MAX; order.len()];
        order.retain(|(_, case)| tied.binary_search(case).is_err());
        let compare = |a: &(u64, usize), b: &(u64, usize)| {
            a.0.cmp(&b.0).then_with(|| of(a.1)[1..].cmp(&of(b.1)[1..]))
        };
        order.par_sort_unstable_by(compare);
        let groups = || order.chunk_by(|a, b| compare(a, b).is_eq());

        let threshold = frequency.threshold(groups().map(<[_]>::len).collect())?;
        let mut found = Self { conditions, words: vec![], cases: vec![], of_case, threshold };
        for (index, group) in groups().filter(|group| group.len() >= threshold).enumerate() {
            found.words.extend(of(group[0].1));
            found.cases.push(group.len());
            for &(_, case) in group {
                found.of_case[case] = index;
            }
        }
        Ok(found)
    }

    /// How many survive: at least one.
    pub fn count(&self) -> usize {
        self.cases.len()
    }

    /// The number of conditions.
    pub fn conditions(&self) -> usize {
        self.conditions
    }

    /// The number of cases that a combination needed.
    pub fn threshold(&self) -> usize {
        self.threshold
    }

    /// One combination.
    pub fn get(&self, index: usize) -> Combination<'_> {
        let width = self.conditions.div_ceil(WORD);
        let words = &self.words[index * width..][..width];
        Combination { words, conditions: self.conditions, cases: self.cases[index] }
    }

    /// Every combination.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Combination<'_>> {
        (0..self.count()).map(|index| self.get(index))
    }

    /// The index of a case's combination, if that survived.
    pub fn of_case(&self, case: usize) -> Option<usize> {
        Some(self.of_case[case]).filter(|&index| index < self.count())
    }
}

impl Combination<'_> {
    /// Whether it takes a condition, and not its complement.
    #[inline]
    pub fn has(self, condition: usize) -> bool {
        self.words[condition / WORD] >> (WORD - 1 - condition % WORD) & 1 == 1
    }

    /// [`has`](Self::has) for every condition.
    pub fn bits(self) -> impl ExactSizeIterator<Item = bool> {
        (0..self.conditions).map(move |condition| self.has(condition))
    }

    /// The number of cases that belong to it.
    pub fn cases(self) -> usize {
        self.cases
    }

    /// The first 64 conditions, the first in the highest bit.
    pub(super) fn first_word(self) -> u64 {
        self.words[0]
    }
}

impl fmt::Display for Combination<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.bits().map(|has| if has { '1' } else { '0' }).collect::<String>())
    }
}

/// Each case's combination, one after another.
fn pack(
    cases: usize,
    conditions: usize,
    is_present: impl Fn(usize, usize) -> bool + Sync,
) -> Result<Vec<u64>, Error> {
    if cases == 0 || conditions == 0 {
        return Err(gloaming_kernel::Error::Empty { rows: cases, columns: conditions }.into());
    }
    let width = conditions.div_ceil(WORD);
    let word = |index: usize| {
        let (case, first) = (index / width, index % width * WORD);
        (first..conditions.min(first + WORD))
            .fold(0, |word, j| word | u64::from(is_present(case, j)) << (WORD - 1 - j % WORD))
    };
    Ok((0..cases * width).into_par_iter().with_min_len(WORDS_PER_TASK).map(word).collect())
}

/// The error counts columns from `first`.
pub(super) fn check_memberships(memberships: ArrayView2<f64>, first: usize) -> Result<(), Error> {
    let is_valid = |value: f64| (0.0..=1.0).contains(&value);
    // Without an early exit, the usual case runs on vector instructions.
    if memberships.fold(true, |all, &value| all & is_valid(value)) {
        return Ok(());
    }
    match memberships.indexed_iter().find(|&(_, &value)| !is_valid(value)) {
        Some(((row, column), &value)) => {
            Err(Error::Membership { row, column: first + column, value })
        }
        None => Ok(()),
    }
}
