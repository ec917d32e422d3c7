//! The cases of a causal analysis: their names, their memberships, and which of them tell most.

use gloaming_table::{Cells, Content, Table};
use ndarray::ArrayView1;

use super::Causal;
use crate::Error;
use crate::dataset::Selection;

/// The most cases of each kind that are picked out.
const MAX_TELLING: usize = 4;

/// Where a case lies in the plot of a set X against a set Y that should contain it (Schneider and
/// Rohlfing 2013).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CaseKind {
    /// In X and not in Y, so it speaks against the claim.
    Contradicting,
    /// In X, and in Y at least as much.
    Typical,
    /// In Y and not in X, so the claim does not account for it.
    Unexplained,
}

impl CaseKind {
    /// Every kind, the most important first.
    pub const ALL: [Self; 3] = [Self::Contradicting, Self::Typical, Self::Unexplained];

    /// The few cases that show this kind best, the best first.
    pub fn telling(self, x: ArrayView1<f64>, y: ArrayView1<f64>) -> Vec<usize> {
        let strength = |case: usize| {
            let [x, y] = [x[case], y[case]];
            match self {
                Self::Contradicting => (x > 0.5 && y < 0.5).then_some(x - y),
                Self::Typical => (x > 0.5 && y >= x).then_some(x),
                Self::Unexplained => (x < 0.5 && y > 0.5).then_some(y - x),
            }
        };
        let mut cases: Vec<_> =
            (0..x.len()).filter_map(|case| Some((strength(case)?, case))).collect();
        cases.sort_by(|a, b| b.0.total_cmp(&a.0));
        cases.into_iter().take(MAX_TELLING).map(|(_, case)| case).collect()
    }
}

impl Causal {
    /// A complete row's name, or else its place.
    pub fn case_name(&self, case: usize) -> String {
        match &self.names {
            Some(names) => names[case].clone(),
            None => self.places[case].to_string(),
        }
    }

    /// The complete rows' memberships in each condition and lastly in the outcome, by
    /// [name](Self::name). The outcome is as it was calibrated, before any negation.
    pub fn memberships(&self) -> Vec<(String, Vec<f64>)> {
        let conditions = self.x.columns().into_iter().enumerate();
        let mut all: Vec<_> =
            conditions.map(|(j, column)| (self.name(j), column.to_vec())).collect();
        let outcome = self.y.iter().map(|&y| if self.outcome.negated { 1.0 - y } else { y });
        all.push((self.outcome.column.clone(), outcome.collect()));
        all
    }

    /// The [`memberships`](Self::memberships) of every row of the `table` that was analysed, after any
    /// names. A row that was left out has none.
    ///
    /// # Errors
    /// If it is another table.
    pub fn membership_table(&self, table: &Table) -> Result<Table, Error> {
        gloaming_kernel::check::count("rows", self.rows.len() + self.skipped_rows, table.rows())?;
        let mut columns = Vec::new();
        if self.names.is_some() {
            columns.push((table.name(0).into(), Cells::Texts(table.texts(0)?)));
        }
        for (name, memberships) in self.memberships() {
            let mut cells = vec![f64::NAN; table.rows()];
            self.rows
                .iter()
                .zip(memberships)
                .for_each(|(&row, membership)| cells[row] = membership);
            columns.push((name, Cells::Numbers(cells)));
        }
        Ok(Table::from_columns(columns)?)
    }
}

pub(super) fn names(table: &Table, selection: &Selection) -> Result<Option<Vec<String>>, Error> {
    let is_used = selection.columns.iter().any(|column| column.position == 0);
    if is_used || table.content(0) != Content::Text {
        return Ok(None);
    }
    let mut texts = table.texts(0)?;
    let name = |&row: &usize| texts[row].take().unwrap_or_else(|| table.place(row).to_string());
    Ok(Some(selection.rows.iter().map(name).collect()))
}
