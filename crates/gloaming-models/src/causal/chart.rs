//! The prime implicant chart: a row for each combination still to cover, a column for each prime.

use std::cmp::Reverse;

use super::budget::Budget;
use super::primes::Implicant;
use crate::Error;

/// What a row or a column costs to handle, apart from its entries, in steps.
const OVERHEAD: usize = 24;

/// The two things that a cover should have few of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cost {
    Primes,
    Literals,
}

impl Cost {
    pub(super) fn of(self, prime: Implicant) -> usize {
        if self == Self::Primes { 1 } else { prime.named.count_ones() as usize }
    }
}

#[derive(Clone)]
pub(super) struct Column {
    pub prime: Implicant,
    /// In ascending order.
    pub rows: Vec<u32>,
    /// The cost less the prices of the rows: the lower, the likelier to be in the best cover.
    pub surplus: f64,
}

#[derive(Clone)]
pub(super) struct Chart {
    pub columns: Vec<Column>,
    /// Each row's Lagrange multiplier, for each [`Cost`].
    prices: Vec<[f64; 2]>,
    pub taken: Vec<Implicant>,
}

impl Chart {
    /// `wanted` ascends.
    pub(super) fn new(
        primes: Vec<Implicant>,
        wanted: &[u64],
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut prices = vec![[f64::INFINITY; 2]; wanted.len()];
        let mut columns = Vec::new();
        for prime in primes {
            let first = wanted.partition_point(|&word| word < prime.values);
            let highest = prime.values | !prime.named;
            let span = first..wanted.partition_point(|&word| word <= highest);
            budget.spend(OVERHEAD + span.len())?;
            let rows: Vec<_> =
                span.filter(|&row| prime.covers(wanted[row])).map(|row| row as u32).collect();
            budget.spend(8 * rows.len())?;
            if rows.is_empty() {
                continue;
            }
            for cost in [Cost::Primes, Cost::Literals] {
                for &row in &rows {
                    let price = &mut prices[row as usize][cost as usize];
                    *price = price.min(cost.of(prime) as f64 / rows.len() as f64);
                }
            }
            columns.push(Column { prime, rows, surplus: 0.0 });
        }
        Ok(Self { columns, prices, taken: Vec::new() })
    }

    pub(super) fn is_covered(&self) -> bool {
        self.prices.is_empty()
    }

    pub(super) fn spent(&self, cost: Cost) -> usize {
        self.taken.iter().map(|&prime| cost.of(prime)).sum()
    }

    fn size(&self) -> usize {
        self.columns.iter().map(|column| 4 + column.rows.len()).sum::<usize>() + self.prices.len()
    }

    /// The columns that cover each row.
    pub(super) fn by_row(&self) -> Vec<Vec<u32>> {
        let mut by_row = vec![Vec::new(); self.prices.len()];
        for (column, index) in self.columns.iter().zip(0..) {
            for &row in &column.rows {
                by_row[row as usize].push(index);
            }
        }
        by_row
    }

    /// Puts columns in the cover, and drops the rows that they cover.
    pub(super) fn take(&mut self, columns: &[u32]) {
        let mut covered = vec![false; self.prices.len()];
        for column in columns.iter().map(|&index| &self.columns[index as usize]) {
            self.taken.push(column.prime);
            column.rows.iter().for_each(|&row| covered[row as usize] = true);
        }
        self.drop_rows(&covered);
    }

    fn drop_rows(&mut self, dropped: &[bool]) {
        let kept = (0..dropped.len()).filter(|&row| !dropped[row]);
        let mut renumbered = vec![0; dropped.len()];
        kept.clone().zip(0..).for_each(|(old, new)| renumbered[old] = new);
        self.prices = kept.map(|row| self.prices[row]).collect();
        self.columns.retain_mut(|column| {
            column.rows.retain(|&row| !dropped[row as usize]);
            column.rows.iter_mut().for_each(|row| *row = renumbered[*row as usize]);
            !column.rows.is_empty()
        });
    }

    /// Takes essential columns, and drops dominated rows and columns, until none is left. A column
    /// gives way to one with all of its rows if `replaces(their literals, its literals)`. Leaves the
    /// largest column first, and returns whether a cover is still possible.
    pub(super) fn reduce(
        &mut self,
        replaces: fn(usize, usize) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        loop {
            budget.spend(4 * self.size() + OVERHEAD * (self.columns.len() + self.prices.len()))?;
            self.columns.sort_by_key(|column| {
                (Reverse(column.rows.len()), Cost::Literals.of(column.prime))
            });
            let by_row = self.by_row();
            if by_row.iter().any(Vec::is_empty) {
                return Ok(false);
            }
            let mut essential: Vec<_> =
                by_row.iter().filter(|columns| columns.len() == 1).map(|only| only[0]).collect();
            essential.sort_unstable();
            essential.dedup();
            if !essential.is_empty() {
                self.take(&essential);
            } else if !self.drop_dominated_columns(&by_row, replaces, budget)?
                && !self.drop_dominated_rows(&by_row, budget)?
            {
                return Ok(true);
            }
        }
    }

    fn drop_dominated_columns(
        &mut self,
        by_row: &[Vec<u32>],
        replaces: fn(usize, usize) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        let sets: Vec<_> = self.columns.iter().map(|column| Set::new(&column.rows)).collect();
        let literals = |index: usize| Cost::Literals.of(self.columns[index].prime);
        // The columns kept so far that cover each row. None that comes later is larger.
        let mut rivals = vec![Vec::<usize>::new(); by_row.len()];
        let mut kept = Vec::new();
        for (index, set) in sets.iter().enumerate() {
            let fewest = set.members.iter().map(|&row| &rivals[row as usize]);
            let fewest = fewest.min_by_key(|rivals| rivals.len()).map_or(&[][..], |rivals| rivals);
            let better = fewest.iter().position(|&rival| {
                set.is_within(&sets[rival]) && replaces(literals(rival), literals(index))
            });
            budget.spend(better.unwrap_or(fewest.len()))?;
            if better.is_none() {
                set.members.iter().for_each(|&row| rivals[row as usize].push(index));
            }
            kept.push(better.is_none());
        }
        let mut keeps = kept.iter();
        self.columns.retain(|_| keeps.next() == Some(&true));
        Ok(kept.contains(&false))
    }

    /// Drops each row that is sure to be covered along with another.
    fn drop_dominated_rows(
        &mut self,
        by_row: &[Vec<u32>],
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        let sets: Vec<_> = by_row.iter().map(|columns| Set::new(columns)).collect();
        let mut dropped = vec![false; sets.len()];
        for (row, set) in sets.iter().enumerate() {
            let Some(&smallest) = set.members.last().filter(|_| !dropped[row]) else { continue };
            let others = &self.columns[smallest as usize].rows;
            budget.spend(2 * others.len())?;
            for other in others.iter().map(|&other| other as usize) {
                dropped[other] |= other != row && set.is_within(&sets[other]);
            }
        }
        let any = dropped.contains(&true);
        if any {
            self.drop_rows(&dropped);
        }
        Ok(any)
    }

    /// Drops the columns that are in no cover of at most this cost, and returns whether there may be
    /// such a cover.
    ///
    /// For any prices u ≥ 0 of the rows, a cover costs at least Σu + Σ min(0, surplus). Subgradient
    /// steps raise that bound.
    pub(super) fn narrow(
        &mut self,
        cost: Cost,
        max_cost: usize,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        const STEPS: usize = 30;
        const ROUNDING: f64 = 1e-6;
        let room = max_cost as f64 - self.spent(cost) as f64 + ROUNDING;
        let mut prices: Vec<_> = self.prices.iter().map(|prices| prices[cost as usize]).collect();
        let (mut best, mut pace, mut slopes) = (f64::NEG_INFINITY, 1.0, vec![0.0; prices.len()]);
        for _ in 0..STEPS {
            budget.spend(self.size())?;
            slopes.fill(1.0);
            let mut bound: f64 = prices.iter().sum();
            for column in &mut self.columns {
                let worth: f64 = column.rows.iter().map(|&row| prices[row as usize]).sum();
                column.surplus = cost.of(column.prime) as f64 - worth;
                if column.surplus < 0.0 {
                    bound += column.surplus;
                    column.rows.iter().for_each(|&row| slopes[row as usize] -= 1.0);
                }
            }
            if bound > room {
                return Ok(false);
            }
            self.columns.retain(|column| bound + column.surplus <= room);
            if bound > best {
                best = bound;
                self.prices.iter_mut().zip(&prices).for_each(|(kept, &u)| kept[cost as usize] = u);
            } else {
                pace *= 0.85;
            }
            let free = slopes.iter().zip(&prices).filter(|&(&slope, &u)| slope > 0.0 || u > 0.0);
            let norm: f64 = free.map(|(slope, _)| slope * slope).sum();
            let step = pace * (room + 0.5 - bound) / norm.max(1.0);
            prices.iter_mut().zip(&slopes).for_each(|(u, slope)| *u = (*u + step * slope).max(0.0));
        }
        Ok(true)
    }
}

/// Ascending numbers, with a digest that rules out most inclusions in one step.
struct Set<'a> {
    members: &'a [u32],
    digest: u64,
}

impl<'a> Set<'a> {
    fn new(members: &'a [u32]) -> Self {
        Self { members, digest: members.iter().fold(0, |digest, m| digest | 1 << (m % 64)) }
    }

    fn is_within(&self, other: &Self) -> bool {
        let mut others = other.members.iter();
        self.digest & !other.digest == 0
            && self.members.iter().all(|member| others.find(|&m| m >= member) == Some(member))
    }
}
