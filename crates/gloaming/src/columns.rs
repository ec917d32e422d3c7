//! Which of a table's columns a model uses.

mod excluded;
mod suspects;
mod texts;
mod values;

use gloaming_table::{Content, Table};

pub use self::excluded::Exclusion;
pub(crate) use self::excluded::{counts_rows, words};
pub(crate) use self::suspects::{twin_levels, wild_value};
pub(crate) use self::texts::text_exclusion;
pub(crate) use self::values::{Values, as_number, levels, numbers, numbers_or_truths};
use crate::{Error, Notice};

/// Which of a table's columns are inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    /// The inputs, in order. If this is empty, every column is an input unless it has another role or an
    /// [`Exclusion`]; columns of text only for a learner.
    pub inputs: Vec<String>,
    /// Columns that are not inputs.
    pub ignore: Vec<String>,
    /// Columns to read as text even if they look like numbers, as codes such as `1a` and `2` do.
    pub levels: Vec<String>,
}

impl Columns {
    /// The inputs' positions for a method that needs complete rows, of which there is at least one.
    pub(crate) fn positions(
        &self,
        table: &Table,
        target: Option<usize>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<usize>, Error> {
        let roles: Vec<_> = target.map(|column| (column, "the target")).into_iter().collect();
        let mut inputs = self.candidates(table, &roles, false, notices)?;
        if self.inputs.is_empty() {
            let as_text = find_all(table, &self.levels)?;
            let texts = inputs.extract_if(.., |column| {
                table.content(*column) == Content::Text && !as_text.contains(column)
            });
            let texts: Vec<_> = texts.map(|column| table.name(column).to_owned()).collect();
            notices.extend(
                (!texts.is_empty())
                    .then_some(Notice::Excluded { columns: texts, reason: Exclusion::Text }),
            );
            exclude_sparse(table, target, &mut inputs, notices);
        }
        if inputs.is_empty() { Err(Error::NoInputs) } else { Ok(inputs) }
    }

    /// The named inputs, or else all columns that have none of the other `roles`, and that neither their name
    /// nor their numbers exclude. With `keep_numbers`, no column of numbers is excluded.
    pub(crate) fn candidates(
        &self,
        table: &Table,
        roles: &[(usize, &'static str)],
        keep_numbers: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<usize>, Error> {
        let mut inputs = find_all(table, &self.inputs)?;
        let (ignored, as_text) = (find_all(table, &self.ignore)?, find_all(table, &self.levels)?);
        let role = |column: usize| {
            let ignored = ignored.contains(&column).then_some("ignored");
            roles.iter().find(|role| role.0 == column).map(|role| role.1).or(ignored)
        };
        for (place, &column) in inputs.iter().enumerate() {
            if let Some(second) =
                role(column).or(inputs[..place].contains(&column).then_some("another input"))
            {
                return Err(Error::TwoRoles {
                    column: table.name(column).into(),
                    first: "an input",
                    second,
                });
            }
        }
        if !inputs.is_empty() {
            return Ok(inputs);
        }

        for (column, name) in
            table.names().enumerate().filter(|&(column, _)| role(column).is_none())
        {
            let content = table.content(column);
            let is_wanted =
                as_text.contains(&column) || (keep_numbers && content == Content::Numbers);
            match excluded::exclusion(table, column).filter(|_| !is_wanted) {
                _ if content == Content::Nothing && table.is_unnamed(column) => {}
                Some(reason) => Notice::exclude(name, reason, notices),
                // Found by name, so that a repeated name is refused now and not by `predict`.
                None => inputs.push(table.find(name)?),
            }
        }
        let numbers = inputs
            .iter()
            .filter(|&&j| table.content(j) == Content::Numbers && !as_text.contains(&j));
        let (unreadable, causes): (Vec<_>, Vec<_>) =
            numbers.filter_map(|&j| Some((table.name(j), table.numbers(j).err()?))).unzip();
        match causes.into_iter().next() {
            Some(cause) => Err(Error::UnnamedColumn { columns: unreadable.join(","), cause }),
            None => Ok(inputs),
        }
    }

    /// Whether a column is read as text, by its content or by [`levels`](Self::levels).
    pub(crate) fn is_text(&self, table: &Table, column: usize) -> Result<bool, Error> {
        Ok(table.content(column) == Content::Text || self.names_as_text(table, column)?)
    }

    pub(crate) fn names_as_text(&self, table: &Table, column: usize) -> Result<bool, Error> {
        Ok(find_all(table, &self.levels)?.contains(&column))
    }

    pub(crate) fn values<'a>(&self, table: &'a Table, column: usize) -> Result<Values<'a>, Error> {
        if self.is_text(table, column)? {
            return Ok(Values::Levels(table.texts(column)?));
        }
        Ok(Values::Numbers(numbers(table, column)?.into()))
    }
}

pub(crate) fn find_all(table: &Table, names: &[String]) -> Result<Vec<usize>, Error> {
    Ok(names.iter().map(|name| table.find(name)).collect::<Result<_, _>>()?)
}

/// Leaves out the inputs that would cost a fit of complete rows most of them, unless all would.
fn exclude_sparse(
    table: &Table,
    target: Option<usize>,
    inputs: &mut Vec<usize>,
    notices: &mut Vec<Notice>,
) {
    let gaps = |column| {
        table.numbers(column).map_or(0, |values| values.iter().filter(|x| x.is_nan()).count())
    };
    let allowed = table.rows().midpoint(target.map_or(0, gaps));
    if inputs.iter().any(|&column| gaps(column) <= allowed) {
        for column in inputs.extract_if(.., |column| gaps(*column) > allowed) {
            Notice::exclude(
                table.name(column),
                Exclusion::Sparse { missing: gaps(column), rows: table.rows() },
                notices,
            );
        }
    }
}
