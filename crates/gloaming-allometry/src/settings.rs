use gloaming_kernel::{Progress, SettingError};
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::{Analysis, Consequents, Correction, Error, Measurements, Recipe, Study, study};

/// How the relation between size and trait is modelled. All but the first are from Echavarría-Heras
/// and others (2020), and keep every row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// A power law that changes exponent only where a test finds that it does.
    #[default]
    Auto,
    /// The traditional analysis method of allometry: one power law, by least squares on the
    /// logarithms.
    Tama,
    /// One power law, by nonlinear least squares on the raw scale.
    Huxley,
    /// Polyphasic loglinear allometry: a Takagi-Sugeno-Kang (TSK) model of the logarithms.
    Pla,
    /// Multiple-parameter complex allometry: a TSK model of the raw values.
    Mpca,
}

impl Method {
    /// The name by which settings know it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Tama => "tama",
            Self::Huxley => "huxley",
            Self::Pla => "pla",
            Self::Mpca => "mpca",
        }
    }

    fn has_rules(self) -> bool {
        matches!(self, Self::Pla | Self::Mpca)
    }
}

/// The settings of an allometric analysis. See the [crate's example](crate).
///
/// As data, each setting has the name of the function that sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Allometry {
    pub(crate) method: Method,
    isometry: Option<f64>,
    max_phases: Option<usize>,
    pub(crate) keep_outliers: bool,
    pub(crate) morphs: bool,
    pub(crate) correction: Option<Correction>,
    radius: Option<f64>,
    consequents: Option<Consequents>,
    pub(crate) parameters: Option<usize>,
    pub(crate) sweep: bool,
    pub(crate) seed: u64,
}

impl Allometry {
    /// The default of [`isometry`](Self::isometry).
    pub const DEFAULT_ISOMETRY: f64 = 1.0;
    /// The default of [`max_phases`](Self::max_phases).
    pub const DEFAULT_MAX_PHASES: usize = 3;
    /// The default of [`radius`](Self::radius).
    pub const DEFAULT_RADIUS: f64 = 0.5;
    /// The radii of a [`sweep`](Self::sweep).
    pub const RADII: [f64; 9] = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

    /// Sets gross errors aside, and tests for up to three phases.
    pub fn new() -> Self {
        Self::default()
    }

    /// The method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// The exponent that a [`Study`] tests against, such as 3 for mass on length.
    pub fn isometry(self, exponent: f64) -> Self {
        Self { isometry: Some(exponent), ..self }
    }

    /// The most phases that [`Method::Auto`] may find.
    pub fn max_phases(self, max_phases: usize) -> Self {
        Self { max_phases: Some(max_phases), ..self }
    }

    /// Fits [`Method::Auto`] to every row, and [sets none aside](crate::SetAside).
    pub fn keep_outliers(self) -> Self {
        Self { keep_outliers: true, ..self }
    }

    /// Has a [`Study`] look for two overlapping morphs, and the [size at maturity](crate::Maturity).
    pub fn morphs(self) -> Self {
        Self { morphs: true, ..self }
    }

    /// The correction of predictions from a fit to logarithms. The default is smearing, unless a few
    /// rows inflate its factor to over twice the lognormal one, which is then used.
    pub fn correction(self, correction: Correction) -> Self {
        Self { correction: Some(correction), ..self }
    }

    /// The radius of the subtractive clustering of [`Method::Pla`] and [`Method::Mpca`].
    pub fn radius(self, radius: f64) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// How those methods estimate their rules' lines.
    pub fn consequents(self, consequents: Consequents) -> Self {
        Self { consequents: Some(consequents), ..self }
    }

    /// Overrides the count of parameters in those methods' metrics. Echavarría-Heras and others (2020)
    /// count 8 for any number of rules, where we count 4 for each.
    pub fn parameters(self, parameters: usize) -> Self {
        Self { parameters: Some(parameters), ..self }
    }

    /// Has a [`Study`] fit those methods at each of the [`RADII`](Self::RADII) too.
    pub fn sweep(self) -> Self {
        Self { sweep: true, ..self }
    }

    /// The seed of the bootstrap; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings, for measurements with or without groups and covariates.
    ///
    /// # Errors
    /// If one is out of range, does not apply to the method, or conflicts with another.
    pub fn check(&self, has_groups: bool, has_covariates: bool) -> Result<(), SettingError> {
        let is_auto = self.method == Method::Auto;
        let has_rules = self.method.has_rules();
        let is_raw = matches!(self.method, Method::Huxley | Method::Mpca);
        let settings = [
            ("max_phases", self.max_phases.is_some(), is_auto),
            ("keep_outliers", self.keep_outliers, is_auto),
            ("morphs", self.morphs, is_auto),
            ("covariates", has_covariates, is_auto || self.method == Method::Tama),
            ("correction", self.correction.is_some(), !is_raw),
            ("radius", self.radius.is_some(), has_rules),
            ("consequents", self.consequents.is_some(), has_rules),
            ("parameters", self.parameters.is_some(), has_rules),
            ("sweep", self.sweep, has_rules),
        ];
        if let Some((setting, ..)) = settings.iter().find(|(_, given, applies)| *given && !applies)
        {
            let method = format!("the method {}", self.method.name());
            return Err(SettingError::Inapplicable { setting: (*setting).into(), method });
        }
        let max_phases = ("max_phases", self.max_phases.is_some());
        for other in [("group", has_groups), ("covariates", has_covariates), max_phases] {
            SettingError::at_most_one(&[("morphs", self.morphs), other])?;
        }
        SettingError::at_least("max_phases", self.max_phases, 1)?;
        SettingError::at_least("parameters", self.parameters, 1)?;
        let radius = self.radius.unwrap_or(Self::DEFAULT_RADIUS);
        SettingError::unless(radius > 0.0 && radius.is_finite(), "radius", "above 0", radius)?;
        let isometry = self.tested_exponent();
        SettingError::unless(isometry.is_finite(), "isometry", "a finite number", isometry)
    }

    pub(crate) fn tested_exponent(&self) -> f64 {
        self.isometry.unwrap_or(Self::DEFAULT_ISOMETRY)
    }

    pub(crate) fn phase_limit(&self) -> usize {
        self.max_phases.unwrap_or(Self::DEFAULT_MAX_PHASES)
    }

    pub(crate) fn sets_rows_aside(&self) -> bool {
        self.method == Method::Auto && !self.keep_outliers
    }

    pub(crate) fn recipe(&self) -> Option<Recipe> {
        self.method.has_rules().then(|| Recipe {
            radius: self.radius.unwrap_or(Self::DEFAULT_RADIUS),
            consequents: self.consequents.unwrap_or_default(),
        })
    }

    /// Analyses the trait `y` against the size `x`: the [`whole`](Study::whole) of a study that has
    /// nothing else. The order of the rows changes nothing.
    ///
    /// # Errors
    /// If a setting is refused, a value is not positive, there are fewer than 3 rows, or all sizes
    /// are equal.
    pub fn fit(&self, x: ArrayView1<f64>, y: ArrayView1<f64>) -> Result<Analysis, Error> {
        self.check(false, false)?;
        study::analyse_alone(self, &Measurements::new(x.view(), y.view()))
    }

    /// Analyses measurements with their groups, subjects and covariates, and each row.
    ///
    /// # Errors
    /// As [`fit`](Self::fit); if the columns differ in length, a covariate adds nothing, subjects are
    /// too few or groups too many; or if cancelled.
    pub fn study(&self, data: &Measurements, progress: Progress) -> Result<Study, Error> {
        self.check(!data.groups.is_empty(), !data.covariates.is_empty())?;
        Study::new(self, data, progress)
    }
}
