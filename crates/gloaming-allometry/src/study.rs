//! A whole study: all rows together, its groups or morphs, and how those compare.

mod comparison;
mod homogeneity;
mod maturity;
mod related;
mod rows;

use std::collections::BTreeMap;

use gloaming_kernel::Progress;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::comparison::{Comparison, Difference, Pair};
pub use self::maturity::Maturity;
pub use self::related::SharedResiduals;
pub use self::rows::Row;
use crate::analysis::Plan;
use crate::phases::{MIN_UNITS, is_testable};
use crate::sample::Sample;
use crate::screening::{self, Exclusion, Screened, Steps};
use crate::{Allometry, Analysis, Error, Measurements, Method};

/// The most groups of a study.
pub const MAX_GROUPS: usize = 1000;

/// One group's own analysis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Group {
    /// Its level in each column of groups. A morph is `smaller` or `larger`.
    pub levels: Vec<String>,
    /// The analysis.
    pub analysis: Analysis,
}

impl Group {
    /// Its levels, with commas between them.
    pub fn name(&self) -> String {
        self.levels.join(", ")
    }
}

/// All that was found in some [`Measurements`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Study {
    /// The exponent to test against.
    pub isometry: f64,
    /// The analysis of all rows together, without those that their group or morph has set aside.
    pub whole: Analysis,
    /// The groups in order, or the two morphs.
    pub groups: Vec<Group>,
    /// How their single power laws compare by least squares, if there are two or more.
    #[serde(default)]
    pub least_squares: Option<Comparison>,
    /// The same by the standardised major axis, unless there are covariates.
    #[serde(default)]
    pub major_axis: Option<Comparison>,
    /// Where one morph gives way to the other, if [morphs](Allometry::morphs) were asked for.
    #[serde(default)]
    pub maturity: Option<Maturity>,
    /// A [label](Measurements::label) whose rows plainly share their residuals.
    #[serde(default)]
    pub shared_residuals: Option<SharedResiduals>,
    /// The names of the groups that have too little data for a power law. They are not saved.
    #[serde(skip)]
    pub small_groups: Vec<String>,
    /// The analyses of all rows at other radii, if they were asked for. They are not saved.
    #[serde(skip)]
    pub sweep: Vec<Analysis>,
    /// Each of the measurements, in their order. They are not saved.
    #[serde(skip)]
    pub rows: Vec<Row>,
}

/// The rows of a group or morph.
struct Part {
    levels: Vec<String>,
    screened: Screened,
}

pub(crate) fn analyse_alone(settings: &Allometry, data: &Measurements) -> Result<Analysis, Error> {
    let screened = Screened::new(settings, data, Sample::new(data)?)?;
    Analysis::new(Plan { settings, tested: 1, related: None }, &screened, Progress::NONE)
}

impl Study {
    pub(crate) fn new(
        settings: &Allometry,
        data: &Measurements,
        progress: Progress,
    ) -> Result<Self, Error> {
        let all = Sample::new(data)?;
        let mut small_groups = Vec::new();
        let mut morphs = None;
        let parts = if settings.morphs {
            let found = morphs.insert(maturity::Morphs::find(settings, data, &all)?);
            found.parts(settings, data, &all)?
        } else {
            groups(settings, data, &all, &mut small_groups)?
        };
        let whole = if parts.is_empty() {
            Screened::new(settings, data, all)?
        } else {
            together(data, all, &parts)
        };

        let stages = 2 + usize::from(settings.sweep);
        let mut study = Self::analyse(settings, &whole, &parts, None, progress.part(0, stages))?;
        study.rows = rows::describe(&study, &whole, &parts);
        let related = related::find(data, &study.rows).filter(|_| data.subjects.is_none());
        if let Some((shared, labels)) = related {
            let has_breaks = study.parts().any(|(_, analysis)| !analysis.breaks.is_empty());
            if has_breaks && settings.method == Method::Auto && shared.levels >= MIN_UNITS {
                study = Self::analyse(
                    settings,
                    &whole,
                    &parts,
                    Some(labels),
                    progress.part(1, stages),
                )?;
                study.rows = rows::describe(&study, &whole, &parts);
            }
            study.shared_residuals = Some(shared);
        }

        let samples: Vec<_> = parts.iter().map(|part| part.screened.kept()).collect();
        [study.least_squares, study.major_axis] =
            comparison::compare(&samples, &study.groups, settings.seed)?;
        if let Some(morphs) = morphs {
            study.maturity = Some(morphs.maturity(
                &mut study,
                whole.kept(),
                settings.seed,
                progress.part(1, stages),
            )?);
        }
        for (index, radius) in Allometry::RADII.into_iter().enumerate().filter(|_| settings.sweep) {
            let plan = Plan { settings: &settings.radius(radius), tested: 1, related: None };
            let progress = progress.part(2, stages).part(index, Allometry::RADII.len());
            study.sweep.push(Analysis::new(plan, &whole, progress)?);
        }
        study.small_groups = small_groups;
        Ok(study)
    }

    fn analyse(
        settings: &Allometry,
        whole: &Screened,
        parts: &[Part],
        related: Option<&[usize]>,
        progress: Progress,
    ) -> Result<Self, Error> {
        let stages = if parts.is_empty() { 1 } else { 2 };
        let plan = Plan { settings, tested: 1, related };
        let whole = Analysis::new(plan, whole, progress.part(0, stages))?;
        let testable = parts.iter().filter(|part| is_testable(part.screened.kept())).count();
        let plan = Plan { tested: if settings.morphs { 0 } else { testable.max(1) }, ..plan };
        let group = |(index, part): (usize, &Part)| {
            let progress = progress.part(1, 2).part(index, parts.len());
            progress.report(0.0)?;
            Ok(Group {
                levels: part.levels.clone(),
                analysis: Analysis::new(plan, &part.screened, progress)?,
            })
        };
        Ok(Self {
            isometry: settings.tested_exponent(),
            whole,
            groups: parts.par_iter().enumerate().map(group).collect::<Result<_, Error>>()?,
            least_squares: None,
            major_axis: None,
            maturity: None,
            shared_residuals: None,
            small_groups: Vec::new(),
            sweep: Vec::new(),
            rows: Vec::new(),
        })
    }

    /// Each group's or morph's name and analysis or, if there are none, the whole.
    pub fn parts(&self) -> impl Iterator<Item = (Option<String>, &Analysis)> {
        let groups = self.groups.iter().map(|group| (Some(group.name()), &group.analysis));
        groups.chain(self.groups.is_empty().then_some((None, &self.whole)))
    }

    /// The p-value of the test that the groups share a least-squares exponent.
    pub fn shared_exponent_p(&self) -> Option<f64> {
        if let Some(comparison) = &self.least_squares {
            return Some(comparison.exponents.p);
        }
        // Models saved in format 1 hold only the groups' own exponents.
        let exponents: Vec<_> =
            self.groups.iter().map(|group| group.analysis.line.exponent).collect();
        (exponents.len() > 1).then(|| homogeneity::of_slopes(&exponents, None).p)
    }
}

/// The groups that have enough data, each screened by itself.
fn groups(
    settings: &Allometry,
    data: &Measurements,
    all: &Sample,
    too_small: &mut Vec<String>,
) -> Result<Vec<Part>, Error> {
    if data.groups.is_empty() {
        return Ok(Vec::new());
    }
    let mut members = BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for &row in &all.positions {
        members
            .entry(data.groups.iter().map(|column| column.of_row[row]).collect())
            .or_default()
            .push(row);
    }
    if members.len() > MAX_GROUPS {
        return Err(Error::TooManyGroups(members.len()));
    }
    // A small group cannot show its own scatter, so its gross errors are those of all rows.
    let is_small = |rows: &Vec<usize>| rows.len() < screening::MIN_ROWS;
    let mut is_far = vec![false; all.rows()];
    if members.values().any(is_small) {
        let outliers = Screened::without_outliers(settings, data, all.clone()).outliers();
        outliers.iter().for_each(|outlier| is_far[outlier.row] = true);
    }

    let mut parts = Vec::new();
    for (key, rows) in members {
        let levels: Vec<_> = data
            .groups
            .iter()
            .zip(key)
            .map(|(column, level)| column.names[level].clone())
            .collect();
        let far: Vec<_> = (0..rows.len()).filter(|&row| is_far[rows[row]]).collect();
        let lone_error = (is_small(&rows) && far.len() == 1).then(|| (far[0], Exclusion::Outlier));
        let screened = match (Sample::of_rows(data, rows), lone_error) {
            (Err(error), _) if error.is_too_little() => {
                too_small.push(levels.join(", "));
                continue;
            }
            (sample, Some(error)) => {
                Screened::without(data, sample?, Steps::default(), vec![error])
            }
            (sample, None) => Screened::new(settings, data, sample?)?,
        };
        parts.push(Part { levels, screened });
    }
    Ok(parts)
}

/// All rows, less those that the parts have set aside.
fn together(data: &Measurements, all: Sample, parts: &[Part]) -> Screened {
    let mut why = vec![None; all.rows()];
    let mut steps = Steps::of(&all);
    for Part { screened, .. } in parts {
        for &(row, exclusion) in &screened.excluded {
            why[screened.all.positions[row]] = Some(exclusion);
            steps.y = steps.y.or(screened.steps.y);
        }
    }
    let excluded =
        all.positions.iter().enumerate().filter_map(|(row, &position)| Some((row, why[position]?)));
    let excluded = excluded.collect();
    Screened::without(data, all, steps, excluded)
}
