//! Columns of numbers and of text.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use gloaming_kernel::{check, reduce};
use ndarray::{Array1, ArrayBase, ArrayView2, Axis, CowArray, CowRepr, Ix1, Ix2, ViewRepr};

use crate::{Error, InputError};

/// A `CowArray` with its element type spelt out, which lets its lifetime shrink.
pub(super) type Numbers<'a> = ArrayBase<CowRepr<'a, f64>, Ix1, f64>;

/// A column of text, as each row's position among its different texts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Levels {
    pub(crate) names: Vec<String>,
    pub(crate) codes: Vec<u32>,
}

impl Levels {
    /// The code of a gap.
    pub const MISSING: u32 = u32::MAX;

    /// From the different texts, and each row's position among them.
    ///
    /// # Errors
    /// If a code is neither a position nor [`MISSING`](Self::MISSING).
    pub fn new(names: Vec<String>, codes: Vec<u32>) -> Result<Self, Error> {
        let is_stray = |&&code: &&u32| code != Self::MISSING && code as usize >= names.len();
        if let Some(&code) = codes.iter().find(is_stray) {
            check::parameter("a level's code", code.into(), "the position of a name", false)?;
        }
        Ok(Self { names, codes })
    }

    /// From each row's text, with `None` for a gap. The levels are sorted.
    pub fn of_texts<T: AsRef<str>>(texts: impl IntoIterator<Item = Option<T>>) -> Self {
        let texts: Vec<_> = texts.into_iter().collect();
        let names: BTreeSet<&str> = texts.iter().flatten().map(AsRef::as_ref).collect();
        let names: Vec<String> = names.into_iter().map(String::from).collect();
        let code = |text: &T| names.partition_point(|name| name.as_str() < text.as_ref()) as u32;
        let codes = texts.iter().map(|text| text.as_ref().map_or(Self::MISSING, code)).collect();
        Self { names, codes }
    }

    /// The different texts.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.codes.len()
    }

    /// The same without the names that no row has.
    #[must_use]
    pub fn compacted(&self) -> Self {
        let mut codes = vec![Self::MISSING; self.names.len()];
        (0..self.rows()).filter_map(|row| self.get(row)).for_each(|code| codes[code] = 0);
        let mut names = Vec::new();
        for (code, name) in codes.iter_mut().zip(&self.names).filter(|level| *level.0 == 0) {
            *code = names.len() as u32;
            names.push(name.clone());
        }
        Self {
            names,
            codes: (0..self.rows())
                .map(|row| self.get(row).map_or(Self::MISSING, |code| codes[code]))
                .collect(),
        }
    }

    /// A row's position among the names; none in a gap.
    #[inline]
    pub fn get(&self, row: usize) -> Option<usize> {
        (self.codes[row] != Self::MISSING).then_some(self.codes[row] as usize)
    }
}

/// What a column holds.
#[derive(Clone, Debug)]
pub enum Values<'a> {
    /// Numbers, with NaN for a gap.
    Numbers(Numbers<'a>),
    /// Text.
    Levels(Levels),
}

impl Values<'_> {
    /// Whether a row has a gap.
    #[inline]
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Levels(levels) => levels.get(row).is_none(),
        }
    }

    /// The same values, with numbers borrowed.
    pub fn view(&self) -> Values<'_> {
        match self {
            Self::Numbers(numbers) => Values::Numbers(numbers.view().into()),
            Self::Levels(levels) => Values::Levels(levels.clone()),
        }
    }

    fn select(&self, rows: &[usize]) -> Values<'static> {
        match self {
            Self::Numbers(numbers) => {
                Values::Numbers(rows.iter().map(|&row| numbers[row]).collect::<Array1<_>>().into())
            }
            Self::Levels(Levels { names, codes }) => Values::Levels(Levels {
                names: names.clone(),
                codes: rows.iter().map(|&row| codes[row]).collect(),
            }),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Levels(levels) => levels.codes.len(),
        }
    }
}

/// A name and its values.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column<'a> {
    /// The name that rules use.
    pub name: String,
    /// One for each row.
    pub values: Values<'a>,
}

impl<'a> Column<'a> {
    /// From a slice, an array or a view of one, with NaN for a gap.
    pub fn numbers(name: impl Into<String>, numbers: impl Into<CowArray<'a, f64, Ix1>>) -> Self {
        Self { name: name.into(), values: Values::Numbers(numbers.into()) }
    }

    /// From each row's text, with `None` for a gap.
    pub fn texts<T: AsRef<str>>(
        name: impl Into<String>,
        texts: impl IntoIterator<Item = Option<T>>,
    ) -> Self {
        Self::levels(name, Levels::of_texts(texts))
    }

    /// A copy of some of its rows.
    ///
    /// # Panics
    /// If a row does not exist.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { name: self.name.clone(), values: self.values.select(rows) }
    }

    /// From text that is coded already.
    pub fn levels(name: impl Into<String>, levels: Levels) -> Self {
        Self { name: name.into(), values: Values::Levels(levels) }
    }
}

/// A column that a model was learned from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// Its name.
    pub name: String,
    /// For a column of text, the levels that the model knows. Any other is a gap.
    pub levels: Option<Vec<String>>,
    /// Whether answers depend on it. If not, it may be absent.
    pub is_used: bool,
}

/// The columns from which a target is predicted. Cloning or selecting rows copies no value.
#[derive(Clone, Debug)]
pub struct Inputs<'a> {
    columns: Arc<[Column<'a>]>,
    /// The same columns, if they came as one array.
    array: Option<ArrayBase<ViewRepr<&'a f64>, Ix2, f64>>,
    /// The rows of those columns that are meant, unless it is all of them.
    selected: Option<Arc<[usize]>>,
    rows: usize,
}

/// The columns are called `x1`, `x2`, …, and a model takes them in order whatever its own names.
impl<'a> From<ArrayView2<'a, f64>> for Inputs<'a> {
    fn from(x: ArrayView2<'a, f64>) -> Self {
        let column = |j| Column::numbers(format!("x{}", j + 1), x.index_axis_move(Axis(1), j));
        let columns = (0..x.ncols()).map(column).collect();
        Self { columns, array: Some(x), selected: None, rows: x.nrows() }
    }
}

impl<'a> Inputs<'a> {
    /// Joins named columns.
    ///
    /// # Errors
    /// If their lengths differ, or two have one name.
    pub fn new(columns: Vec<Column<'a>>) -> Result<Self, Error> {
        let rows = columns.first().map_or(0, |column| column.values.len());
        let mut names = BTreeSet::new();
        for column in &columns {
            check::count("values in each column", rows, column.values.len())?;
            if !names.insert(&column.name) {
                return Err(Error::RepeatedInput(column.name.clone()));
            }
        }
        Ok(Self { columns: columns.into(), array: None, selected: None, rows })
    }

    /// The same columns under other names.
    ///
    /// # Errors
    /// Unless there is one name for each.
    pub fn named(self, names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        check::count("names", self.columns.len(), names.len())?;
        let rename = |(name, column): (String, &Column<'a>)| Column { name, ..column.clone() };
        Ok(Self { columns: names.into_iter().zip(&*self.columns).map(rename).collect(), ..self })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns' names.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The values of the column at a position.
    ///
    /// # Panics
    /// If there is no such column.
    pub fn values(&self, column: usize) -> Cow<'_, Values<'a>> {
        let all = &self.columns[column].values;
        self.selected.as_ref().map_or(Cow::Borrowed(all), |rows| Cow::Owned(all.select(rows)))
    }

    /// Every column, with just these rows.
    pub fn columns(&self) -> Vec<Column<'a>> {
        let column = |(position, name): (usize, &str)| Column {
            name: name.into(),
            values: self.values(position).into_owned(),
        };
        self.names().enumerate().map(column).collect()
    }

    /// The position of the column of a name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    /// Some of the rows.
    ///
    /// # Panics
    /// If a row does not exist.
    #[must_use]
    pub fn select(&self, rows: &[usize]) -> Self {
        assert!(rows.iter().all(|&row| row < self.rows), "a selected row does not exist");
        let selected = Some(rows.iter().map(|&row| self.stored_row(row)).collect());
        Self { selected, rows: rows.len(), ..self.clone() }
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    /// A column with all its stored rows, which [`stored_row`](Self::stored_row) finds.
    pub(crate) fn stored(&self, column: usize) -> &Column<'a> {
        &self.columns[column]
    }

    #[inline]
    pub(crate) fn stored_row(&self, row: usize) -> usize {
        self.selected.as_ref().map_or(row, |rows| rows[row])
    }

    /// Whether a model takes the columns in order, and not by name.
    pub(crate) fn is_positional(&self) -> bool {
        self.array.is_some()
    }

    /// The array that these are all the rows of.
    pub(crate) fn as_array(&self) -> Option<ArrayView2<'a, f64>> {
        self.array.filter(|_| self.selected.is_none())
    }

    /// Refuses an empty table, and values that are infinite or too large. Tells whether any is missing.
    pub(crate) fn check(&self) -> Result<bool, Error> {
        if self.rows == 0 || self.width() == 0 {
            return Err(InputError::Empty { rows: self.rows, columns: self.width() }.into());
        }
        // Without an early exit, the usual case runs on vector instructions.
        let is_clean = |rows: Range<usize>| match self.as_array() {
            Some(x) => {
                x.slice_axis(Axis(0), rows.into()).fold(true, |all, &x| all & check::is_usable(x))
            }
            None => self.columns.iter().all(|column| match &column.values {
                Values::Numbers(numbers) => (rows.clone())
                    .fold(true, |all, row| all & check::is_usable(numbers[self.stored_row(row)])),
                Values::Levels(levels) => {
                    rows.clone().all(|row| levels.get(self.stored_row(row)).is_some())
                }
            }),
        };
        if reduce(self.rows, 4 * self.width(), is_clean, |above, below| above & below) {
            return Ok(false);
        }
        for column in 0..self.width() {
            if let Values::Numbers(numbers) = &*self.values(column)
                && let Some(row) = numbers.iter().position(|x| x.abs() > check::LARGEST)
            {
                return Err(InputError::NotFinite { row, column, value: numbers[row] }.into());
            }
        }
        Ok(true)
    }
}
