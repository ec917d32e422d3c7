//! The results as columns, for a spreadsheet or a data frame.

use gloaming_allometry::{Analysis, Exclusion, Phase, Row};
use gloaming_table::{Cells, NewColumn};

use super::{AllometryFit, NamedAllometry};

/// Columns to add to a table. A row that lacked a value has NaN, or no text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ResultColumns {
    /// `fitted_<y>`, `residual`, `condition` and `phase`; with groups or morphs, `condition_overall`;
    /// with morphs, `membership_smaller` and `membership_larger`.
    pub numbers: Vec<NewColumn>,
    /// With morphs, `morph`; and `set_aside`, which is `outlier`, `rounding` or empty.
    pub texts: Vec<NewColumn<String>>,
}

impl AllometryFit {
    /// What the study says of each row of its table.
    pub fn row_results(&self) -> ResultColumns {
        let NamedAllometry { y, study, .. } = &self.named;
        let mut columns = ResultColumns::default();
        let mut add = |name: &str, value: &dyn Fn(&Row) -> f64| {
            columns.numbers.push(self.column(name, f64::NAN, value));
        };
        let base = self.named.base(y);
        add(&format!("fitted_{y}"), &|row| base.record(row.fitted));
        add("residual", &Row::residual);
        add("condition", &Row::condition);
        if !study.groups.is_empty() {
            add("condition_overall", &|row| row.y / row.fitted_overall);
        }
        add("phase", &|row| (row.phase + 1) as f64);
        if study.maturity.is_some() {
            let larger = |row: &Row| row.membership.unwrap_or(f64::NAN);
            add("membership_smaller", &|row| 1.0 - larger(row));
            add("membership_larger", &larger);
            let morph =
                |row: &Row| row.group.map(|morph| study.groups[morph].name()).unwrap_or_default();
            columns.texts.push(self.column("morph", String::new(), &morph));
        }
        let why = |row: &Row| match row.excluded {
            None => String::new(),
            Some(Exclusion::Rounding) => "rounding".into(),
            Some(_) => "outlier".into(),
        };
        columns.texts.push(self.column("set_aside", String::new(), &why));
        columns
    }

    fn column<T: Clone>(&self, name: &str, missing: T, value: &dyn Fn(&Row) -> T) -> NewColumn<T> {
        let mut values = vec![missing; self.positions.len() + self.named.skipped_rows];
        self.positions
            .iter()
            .zip(&self.rows)
            .for_each(|(&position, row)| values[position] = value(row));
        NewColumn { name: name.into(), values }
    }
}

/// A value, and its interval if it has one.
type Bounded = (f64, Option<[f64; 2]>);

/// One phase of one group.
struct Entry<'a> {
    levels: &'a [String],
    analysis: &'a Analysis,
    index: usize,
    phase: &'a Phase,
}

impl NamedAllometry {
    /// Named columns with a row for each group and phase. Bounds are those of 95% intervals.
    pub fn phase_table(&self) -> Vec<(String, Cells)> {
        let mut parts: Vec<_> =
            self.study.groups.iter().map(|group| (&group.levels[..], &group.analysis)).collect();
        let mut keys =
            if self.study.maturity.is_some() { vec!["morph".into()] } else { self.group.clone() };
        if parts.is_empty() {
            parts.push((&[], &self.study.whole));
            keys.clear();
        }
        let entries = parts.into_iter().flat_map(|(levels, analysis)| {
            analysis.phases.iter().enumerate().map(move |(index, phase)| Entry {
                levels,
                analysis,
                index,
                phase,
            })
        });
        let entries: Vec<_> = entries.collect();
        let mut columns = self.measures(&entries);
        let verdicts = entries.iter().map(|entry| Some(entry.analysis.verdict.name().into()));
        columns.push(("verdict".into(), Cells::Texts(verdicts.collect())));
        for (index, key) in keys.into_iter().enumerate() {
            let is_taken = columns.iter().any(|column| column.0.eq_ignore_ascii_case(&key));
            let levels = entries.iter().map(|entry| entry.levels.get(index).cloned()).collect();
            columns.insert(
                index,
                (if is_taken { format!("{key}_group") } else { key }, Cells::Texts(levels)),
            );
        }
        columns
    }

    fn measures(&self, entries: &[Entry]) -> Vec<(String, Cells)> {
        let mut columns = Vec::new();
        let mut add = |name: &str, value: &dyn Fn(&Entry) -> Option<f64>| {
            let values = entries
                .iter()
                .map(|entry| value(entry).filter(|value| value.is_finite()).unwrap_or(f64::NAN));
            columns.push((name.to_owned(), Cells::Numbers(values.collect())));
        };
        add("phase", &|entry| Some((entry.index + 1) as f64));
        add("rows", &|entry| Some(entry.phase.rows as f64));
        add("size_from", &|entry| Some(entry.phase.sizes[0]));
        add("size_to", &|entry| Some(entry.phase.sizes[1]));
        let mut add_bounded = |name: &str, value: &dyn Fn(&Entry) -> Option<Bounded>| {
            add(name, &|entry| Some(value(entry)?.0));
            add(&format!("{name}_lower"), &|entry| Some(value(entry)?.1?[0]));
            add(&format!("{name}_upper"), &|entry| Some(value(entry)?.1?[1]));
        };
        add_bounded("exponent", &|entry| {
            Some((entry.phase.exponent.value, Some(entry.phase.exponent.interval())))
        });
        add_bounded("coefficient", &|entry| {
            Some((entry.phase.coefficient()?, entry.phase.coefficient_interval()))
        });
        add_bounded("ln_coefficient", &|entry| {
            Some((entry.phase.log_coefficient, entry.phase.log_coefficient_interval()))
        });
        for (index, name) in self.covariates.iter().enumerate() {
            add_bounded(&format!("exponent_of_{name}"), &|entry| {
                let exponent = *entry.analysis.law.covariate_exponents().get(index)?;
                Some((exponent.value, Some(exponent.interval())))
            });
        }
        add_bounded("break", &|entry| {
            entry.analysis.breaks.get(entry.index).map(|at| (at.x, at.interval))
        });
        add_bounded("major_axis", &|entry| {
            let slope =
                entry.analysis.line.major_axis.filter(|_| entry.analysis.breaks.is_empty())?;
            Some((slope.value, Some(slope.interval())))
        });
        add("isometry_p", &|entry| Some(entry.phase.exponent.p_against(self.study.isometry)));
        add("r2", &|entry| entry.analysis.metrics.r2);
        add("see", &|entry| entry.analysis.metrics.see);
        add("correction", &|entry| Some(entry.analysis.law.correction()));
        add("rows_set_aside", &|entry| Some(entry.analysis.rows_set_aside() as f64));
        columns
    }
}
