//! The total of a trait over a table of individuals.

use gloaming_allometry::{self as allometry, Analysis, Law, Tally, Total};
use gloaming_table::Table;
use ndarray::Array1;

use super::{AllometryNotice, NamedAllometry};
use crate::{Error, Model, Notice, Places, SettingError};

/// Adds up an allometric model's predictions over a table, or over one batch after another.
///
/// ```
/// use gloaming::{AllometryFit, AllometrySettings, Inventory, Model, Progress, Table};
///
/// let felled = Table::from_bytes(b"diameter,mass\n10,31\n20,158\n30,455\n40,880\n")?;
/// let fit = AllometryFit::new(&felled, "diameter", "mass", &AllometrySettings::default(), Progress::NONE)?;
/// let model = Model::Allometry(fit.named);
///
/// let mut stand = Inventory::new(&model, Some("trees"))?;
/// stand.add(&Table::from_bytes(b"diameter,trees\n15,200\n25,50\n")?)?;
/// assert_eq!(stand.total(None)?.total.individuals, 250.0);
/// # Ok::<(), gloaming::Error>(())
/// ```
#[derive(Debug)]
pub struct Inventory<'a> {
    named: &'a NamedAllometry,
    counts: Option<String>,
    /// For each analysis that predicts: by its law, and by its law with the rows that were set aside.
    tallies: [Vec<Tally<'a>>; 2],
    uncounted: usize,
    notices: Vec<Notice>,
}

/// The total of an [`Inventory`], in the units in which the trait was measured.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InventoryTotal {
    /// The column of the trait.
    pub y: String,
    /// How that column was recorded. The total is of the measurements behind it.
    pub base: allometry::Logarithm,
    /// The level of the intervals.
    pub level: f64,
    /// The total.
    pub total: Total,
    /// The total if the fit had kept the rows that it set aside, which may be real individuals.
    pub with_all_rows: Option<Total>,
    /// Each group that has individuals.
    pub groups: Vec<(String, Total)>,
    /// The rows that are not in the total, since they lack a value or a known group.
    pub uncounted_rows: usize,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl<'a> Inventory<'a> {
    /// The level of a total's interval, unless another is asked for.
    pub const DEFAULT_LEVEL: f64 = 0.95;

    /// A row is one individual, or as many as the column `counts` says.
    ///
    /// # Errors
    /// If the model is not of allometry.
    pub fn new(model: &'a Model, counts: Option<&str>) -> Result<Self, Error> {
        fn with_all_rows(analysis: &Analysis) -> &Law {
            analysis.set_aside.as_ref().map_or(&analysis.law, |set_aside| &set_aside.law)
        }
        let Model::Allometry(named) = model else {
            let method = "a model that is not of allometry".into();
            return Err(SettingError::Inapplicable { setting: "total".into(), method }.into());
        };
        let analyses = || named.predictors().into_iter().map(|(_, analysis)| analysis);
        let tallies = [
            analyses().map(|analysis| Tally::new(&analysis.law)).collect(),
            analyses().map(with_all_rows).map(Tally::new).collect(),
        ];
        Ok(Self {
            named,
            counts: counts.map(String::from),
            tallies,
            uncounted: 0,
            notices: Vec::new(),
        })
    }

    /// Adds the next rows.
    ///
    /// # Errors
    /// If a column is missing, a size is not positive, or a count is negative.
    pub fn add(&mut self, table: &Table) -> Result<(), Error> {
        let mut notices = Notice::of_table(table);
        let counts =
            self.counts.as_ref().map(|name| table.numbers(table.find(name)?)).transpose()?;
        let count = |row: usize| counts.map_or(1.0, |counts| counts[row]);
        if let Some(row) = (0..table.rows()).find(|&row| count(row) < 0.0) {
            let reason = format!("must be 0 or more, but {} has {}", table.place(row), count(row));
            return Err(SettingError::Invalid { setting: "counts".into(), reason }.into());
        }
        let mut is_counted = vec![false; table.rows()];
        for (part, batch) in self.named.batches(table, &mut notices)?.into_iter().enumerate() {
            batch.rows.iter().for_each(|&row| is_counted[row] = !count(row).is_nan());
            let counts: Array1<f64> = batch
                .rows
                .iter()
                .map(|&row| if is_counted[row] { count(row) } else { 0.0 })
                .collect();
            for tallies in &mut self.tallies {
                tallies[part].add(batch.x.view(), batch.covariates.view(), counts.view())?;
            }
        }
        let uncounted: Vec<_> = (0..table.rows()).filter(|&row| !is_counted[row]).collect();
        if self.uncounted == 0 {
            let first = Places::of(table, &uncounted).map(AllometryNotice::Uncounted);
            notices.extend(first.map(Notice::Allometry));
        }
        self.uncounted += uncounted.len();
        notices.into_iter().for_each(|notice| notice.add_to(&mut self.notices));
        Ok(())
    }

    /// The total so far, with intervals at a `level`.
    ///
    /// # Errors
    /// If the level is not between 0 and 1.
    pub fn total(&self, level: Option<f64>) -> Result<InventoryTotal, Error> {
        let level = level.unwrap_or(Self::DEFAULT_LEVEL);
        let [tallies, with_all_rows] = &self.tallies;
        let predictors = self.named.predictors();
        let has_set_aside = predictors.iter().any(|(_, analysis)| analysis.set_aside.is_some());
        let mut groups = Vec::new();
        for ((name, _), tally) in predictors.into_iter().zip(tallies.chunks(1)) {
            let total = Total::new(tally, level)?;
            groups.extend(name.filter(|_| total.individuals > 0.0).map(|name| (name, total)));
        }
        let mut notices = self.notices.clone();
        for notice in &mut notices {
            if let Notice::Allometry(AllometryNotice::Uncounted(places)) = notice {
                places.count = self.uncounted;
            }
        }
        Ok(InventoryTotal {
            y: self.named.y.clone(),
            base: self.named.base(&self.named.y),
            level,
            total: Total::new(tallies, level)?,
            with_all_rows: has_set_aside.then(|| Total::new(with_all_rows, level)).transpose()?,
            groups,
            uncounted_rows: self.uncounted,
            notices,
        })
    }
}
