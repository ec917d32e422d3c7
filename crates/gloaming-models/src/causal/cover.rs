//! The shortest covers of a chart, by branch and bound: fewest primes, then fewest literals.

use super::budget::Budget;
use super::chart::{Chart, Cost};
use super::primes::Implicant;
use crate::Error;

/// The most covers of equal length that are listed.
const MAX_TIES: usize = 8;

/// The stages of the search. Each fixes a length for the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Fewer(Cost),
    Ties,
}

impl Goal {
    /// Whether a prime with so many literals can stand in for one with so many.
    fn replaces(self) -> fn(usize, usize) -> bool {
        match self {
            Self::Fewer(Cost::Primes) => |_, _| true,
            Self::Fewer(Cost::Literals) => |new, old| new <= old,
            Self::Ties => |new, old| new < old,
        }
    }
}

struct Search<'a> {
    goal: Goal,
    /// None of them longer than any found before.
    best: Vec<Vec<Implicant>>,
    budget: &'a mut Budget,
}

/// Some shortest covers, at least one, and whether they are all that there are.
pub(super) fn shortest(
    mut chart: Chart,
    budget: &mut Budget,
) -> Result<(Vec<Vec<Implicant>>, bool), Error> {
    chart.reduce(Goal::Ties.replaces(), budget)?;
    let mut greedy = chart.clone();
    while !greedy.is_covered() {
        greedy.take(&[0]);
        greedy.reduce(Goal::Fewer(Cost::Primes).replaces(), budget)?;
    }
    greedy.taken.sort_unstable();

    let mut search = Search { goal: Goal::Ties, best: vec![greedy.taken], budget };
    for cost in [Cost::Primes, Cost::Literals] {
        search.goal = Goal::Fewer(cost);
        search.visit(chart.clone())?;
    }
    search.goal = Goal::Ties;
    // Running out of steps here loses only the rivals of a cover that is known to be shortest.
    let complete = search.visit(chart).is_ok() && search.best.len() <= MAX_TIES;
    search.best.truncate(MAX_TIES);
    Ok((search.best, complete))
}

impl Search<'_> {
    /// The most that a cover may cost and still be of interest, if any can be.
    fn most(&self, cost: Cost) -> Option<usize> {
        let best: usize = self.best[0].iter().map(|&prime| cost.of(prime)).sum();
        best.checked_sub(usize::from(self.goal == Goal::Fewer(cost)))
    }

    fn visit(&mut self, mut chart: Chart) -> Result<(), Error> {
        let bounded: &[Cost] = match self.goal {
            Goal::Fewer(Cost::Primes) => &[Cost::Primes],
            _ => &[Cost::Primes, Cost::Literals],
        };
        while self.best.len() <= MAX_TIES && chart.reduce(self.goal.replaces(), self.budget)? {
            let columns = chart.columns.len();
            for &cost in bounded {
                let Some(most) = self.most(cost) else { return Ok(()) };
                if !chart.narrow(cost, most, self.budget)? {
                    return Ok(());
                }
            }
            if chart.is_covered() {
                self.record(chart.taken);
                break;
            }
            if chart.columns.len() < columns {
                continue;
            }
            // The likeliest column of the row with the fewest is in the cover, or else it is not.
            let choices = chart.by_row().into_iter().min_by_key(Vec::len).unwrap_or_default();
            let surplus = |&index: &u32| chart.columns[index as usize].surplus;
            let choice = choices.into_iter().min_by(|a, b| surplus(a).total_cmp(&surplus(b)));
            let Some(choice) = choice else { break };
            let mut with = chart.clone();
            with.take(&[choice]);
            self.visit(with)?;
            chart.columns.remove(choice as usize);
        }
        Ok(())
    }

    fn record(&mut self, mut cover: Vec<Implicant>) {
        cover.sort_unstable();
        if self.goal != Goal::Ties {
            self.best.clear();
        }
        if !self.best.contains(&cover) {
            self.best.push(cover);
        }
    }
}
