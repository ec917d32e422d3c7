//! The intermediate solution (Ragin and Sonnett 2005), and its core conditions (Fiss 2011).

use super::primes::{self, Implicant};
use super::{Combination, Solution, Solutions, TruthTable};
use crate::Error;

impl TruthTable<'_> {
    /// The summary that assumes, of the combinations that did not survive, only what both a
    /// `parsimonious` solution and the user's expectations allow.
    ///
    /// Each of `expected` is a condition, and whether its presence should bring the outcome. From each
    /// path of the `complex` solution, the conditions are dropped that go against an expectation and
    /// that a parsimonious path around it does not name. What is left is minimised.
    ///
    /// # Errors
    /// If an expectation is of no condition, or as [`complex`](Self::complex).
    pub fn intermediate(
        &self,
        complex: &Solution,
        parsimonious: &Solution,
        expected: &[(usize, bool)],
    ) -> Result<Solutions, Error> {
        for &(condition, _) in expected {
            let holds = condition < self.x.ncols().min(Self::MAX_MINIMIZED);
            gloaming_kernel::check::parameter(
                "an expectation",
                condition as f64,
                "of a condition",
                holds,
            )?;
        }
        let expected = Implicant::of_literals(expected);
        let cores: Vec<_> =
            parsimonious.paths.iter().map(|path| Implicant::of_literals(&path.literals)).collect();
        let mut allowed = Vec::new();
        for path in complex.paths.iter().map(|path| Implicant::of_literals(&path.literals)) {
            let against = path.named & expected.named & (path.values ^ expected.values);
            let around = cores.iter().filter(|core| core.contains(path));
            allowed.extend(around.map(|core| path.without(against & !core.named)));
            allowed.push(path);
        }

        let mut solutions = self.minimize(|_, budget| primes::of_union(allowed, budget))?;
        let sufficient: Vec<_> = self.judged(true).map(Combination::first_word).collect();
        for path in solutions.shortest.iter_mut().flat_map(|solution| &mut solution.paths) {
            path.core = Some(core(Implicant::of_literals(&path.literals), &cores, &sufficient));
        }
        Ok(solutions)
    }
}

/// The conditions that a path shares with the parsimonious paths around it; or, if it spans several,
/// with those that cover its sufficient combinations.
fn core(path: Implicant, cores: &[Implicant], sufficient: &[u64]) -> Vec<usize> {
    let is_within_one = cores.iter().any(|core| core.contains(path));
    let counts = |core: &&Implicant| {
        if is_within_one {
            return core.contains(path);
        }
        sufficient.iter().any(|&combination| path.covers(combination) && core.covers(combination))
    };
    let named = cores.iter().filter(counts).fold(0, |named, core| named | core.named);
    path.without(!named).literals().into_iter().map(|(condition, _)| condition).collect()
}
