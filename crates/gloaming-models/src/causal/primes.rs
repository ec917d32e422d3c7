//! Prime implicants: the conjunctions from which no condition can be dropped.
//!
//! A combination is a word, with the first condition in its highest bit.

use std::collections::HashSet;

use super::budget::Budget;
use crate::Error;

/// What it costs to keep one implicant, in steps. This bounds memory as well.
const KEEPING: usize = 200;

/// A conjunction: the combinations that have `values` in the bits of `named`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Implicant {
    pub named: u64,
    pub values: u64,
}

impl Implicant {
    pub(super) fn covers(self, combination: u64) -> bool {
        combination & self.named == self.values
    }

    pub(super) fn of_literals(literals: &[(usize, bool)]) -> Self {
        let add = |so_far: Self, &(condition, present): &(usize, bool)| {
            let bit = 1 << (u64::BITS as usize - 1 - condition);
            Self {
                named: so_far.named | bit,
                values: so_far.values | if present { bit } else { 0 },
            }
        };
        literals.iter().fold(Self { named: 0, values: 0 }, add)
    }

    /// Whether it covers all that the other does.
    pub(super) fn contains(self, other: Self) -> bool {
        self.named & !other.named == 0 && self.covers(other.values)
    }

    pub(super) fn without(self, conditions: u64) -> Self {
        Self { named: self.named & !conditions, values: self.values & !conditions }
    }

    /// Each condition that it names, and whether it is present.
    pub(super) fn literals(self) -> Vec<(usize, bool)> {
        let literal = |bit: u64| (bit.leading_zeros() as usize, self.values & bit != 0);
        bits(self.named).map(literal).collect()
    }
}

/// The set bits, highest first.
fn bits(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = 1 << word.checked_ilog2()?;
        word ^= bit;
        Some(bit)
    })
}

/// The prime implicants that cover nothing but `wanted`, in ascending order. `wanted` ascends, and
/// has bits only among `conditions`.
///
/// A prime either leaves out the first condition, and is then a prime of what both halves of
/// `wanted` share; or it is a prime of one half that is not also one of those.
pub(super) fn within(
    wanted: &[u64],
    conditions: u64,
    budget: &mut Budget,
) -> Result<Vec<Implicant>, Error> {
    match *wanted {
        [] => return Ok(Vec::new()),
        [values] => return Ok(vec![Implicant { named: conditions, values }]),
        _ if Some(wanted.len()) == 1usize.checked_shl(conditions.count_ones()) => {
            return Ok(vec![Implicant { named: 0, values: 0 }]);
        }
        _ => budget.spend(KEEPING + 8 * wanted.len())?,
    }
    let first = 1 << conditions.ilog2();
    let (absent, present) = wanted.split_at(wanted.partition_point(|word| word & first == 0));
    let present: Vec<_> = present.iter().map(|word| word ^ first).collect();
    let shared = absent.iter().copied().filter(|word| present.binary_search(word).is_ok());
    let shared = within(&shared.collect::<Vec<_>>(), conditions ^ first, budget)?;

    let mut primes = shared.clone();
    for (half, value) in [(absent, 0), (&present, first)] {
        let of_half = within(half, conditions ^ first, budget)?;
        budget.spend(16 * of_half.len())?;
        let only_there = of_half.into_iter().filter(|prime| shared.binary_search(prime).is_err());
        primes.extend(
            only_there.map(|prime| Implicant {
                named: prime.named | first,
                values: prime.values | value,
            }),
        );
    }
    primes.sort();
    Ok(primes)
}

/// The prime implicants that cover some of `wanted` and none of `unwanted`, in ascending order.
///
/// Those that cover one combination are the minimal sets of conditions that tell it from every
/// unwanted one. So the combinations without cases, which may be 2^60, are never listed.
pub(super) fn avoiding(
    wanted: &[u64],
    unwanted: &[u64],
    budget: &mut Budget,
) -> Result<Vec<Implicant>, Error> {
    let mut primes = HashSet::new();
    for &combination in wanted {
        let differences = minimal(unwanted.iter().map(|other| other ^ combination), budget)?;
        hitting_sets(&differences, 0, u64::MAX, budget, &mut |named| {
            primes.insert(Implicant { named, values: combination & named });
        })?;
    }
    let mut primes: Vec<_> = primes.into_iter().collect();
    primes.sort_unstable();
    Ok(primes)
}

/// The prime implicants of a union of conjunctions, in ascending order, by iterated consensus.
pub(super) fn of_union(
    mut waiting: Vec<Implicant>,
    budget: &mut Budget,
) -> Result<Vec<Implicant>, Error> {
    let mut primes: Vec<Implicant> = Vec::new();
    while let Some(next) = waiting.pop() {
        budget.spend(8 + primes.len())?;
        if primes.iter().any(|prime| prime.contains(next)) {
            continue;
        }
        primes.retain(|&prime| !next.contains(prime));
        for prime in &primes {
            let opposed = prime.named & next.named & (prime.values ^ next.values);
            if opposed.is_power_of_two() {
                let both = Implicant {
                    named: prime.named | next.named,
                    values: prime.values | next.values,
                };
                waiting.push(both.without(opposed));
                budget.spend(KEEPING)?;
            }
        }
        primes.push(next);
    }
    primes.sort_unstable();
    Ok(primes)
}

/// The sets that contain none of the others.
fn minimal(sets: impl Iterator<Item = u64>, budget: &mut Budget) -> Result<Vec<u64>, Error> {
    let (mut sets, mut kept): (Vec<_>, Vec<u64>) = (sets.collect(), Vec::new());
    sets.sort_by_key(|set| set.count_ones());
    for set in sets {
        let inner = kept.iter().position(|inner| inner & !set == 0);
        budget.spend(16 + inner.unwrap_or(kept.len()))?;
        kept.extend(inner.is_none().then_some(set));
    }
    Ok(kept)
}

/// Visits each minimal set that meets all of `sets`, holds `chosen`, and otherwise holds only
/// `candidates`.
fn hitting_sets(
    sets: &[u64],
    chosen: u64,
    mut candidates: u64,
    budget: &mut Budget,
    visit: &mut impl FnMut(u64),
) -> Result<(), Error> {
    budget.spend(8 + 2 * sets.len())?;
    let alone = |met: u64| if met & met.wrapping_sub(1) == 0 { met } else { 0 };
    if sets.iter().fold(0, |needed, set| needed | alone(set & chosen)) != chosen {
        return Ok(());
    }
    let unmet = sets.iter().filter(|&set| set & chosen == 0).map(|set| set & candidates);
    let Some(choices) = unmet.min_by_key(|choices| choices.count_ones()) else {
        visit(chosen);
        return budget.spend(KEEPING);
    };
    for choice in bits(choices) {
        candidates ^= choice;
        hitting_sets(sets, chosen | choice, candidates, budget, visit)?;
    }
    Ok(())
}
