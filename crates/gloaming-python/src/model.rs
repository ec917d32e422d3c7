//! A model of any kind: its answers, its report and its file.

use gloaming::cluster::Clusters;
use gloaming::inference::Mode;
use gloaming::{Clustering, Model as Any, Notice, PredictSettings, Predictor};
use gloaming_report::Report;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::{Matrix, MatrixIn, NamedColumns, Vector, indices, table};
use crate::settings::warnings;
use crate::{refusal, texts, work};

#[pyclass(frozen, module = "gloaming._native")]
pub(crate) struct Model {
    pub model: Any,
    /// The fit that it came from, which has more to show than is saved.
    fit: Option<Box<dyn Report + Send + Sync>>,
}

/// Answers, with their notices.
pub(crate) type Noticed<T> = PyResult<(T, Vec<String>)>;

impl From<Any> for Model {
    fn from(model: Any) -> Self {
        Self { model, fit: None }
    }
}

impl Model {
    pub(crate) fn with_report(model: Any, fit: impl Report + Send + Sync + 'static) -> Self {
        Self { model, fit: Some(Box::new(fit)) }
    }

    fn report(&self) -> &(dyn Report + Sync) {
        self.fit.as_ref().map_or(&self.model, |fit| &**fit)
    }

    fn clusters(&self) -> PyResult<&Clusters> {
        let Any::Clusters(named) = &self.model else {
            return Err(refusal("this model has no clusters"));
        };
        Ok(&named.clusters)
    }
}

#[pymethods]
impl Model {
    #[getter]
    fn kind(&self) -> &'static str {
        match self.model {
            Any::Regression(_) => "regression",
            Any::Classifier(_) => "classifier",
            Any::Rules(_) => "rules",
            Any::Clusters(_) => "clusters",
            Any::Allometry(_) => "allometry",
        }
    }

    /// The names of the columns of an array that the model takes.
    #[getter]
    fn inputs(&self) -> Vec<String> {
        texts(&self.model.inputs())
    }

    /// The names of the columns of a table that it takes.
    #[getter]
    fn sources(&self) -> Vec<String> {
        self.model.columns()
    }

    fn text(&self, py: Python) -> PyResult<String> {
        work::run(py, |_| Ok(self.report().text()))
    }

    fn html(&self, py: Python) -> PyResult<String> {
        work::run(py, |_| Ok(self.report().html()))
    }

    fn json(&self, py: Python) -> PyResult<String> {
        work::run(py, |_| Ok(self.report().json().to_string()))
    }

    fn to_json(&self) -> String {
        self.model.to_json()
    }

    /// The array for a table's complete rows, and their positions.
    fn arrange<'py>(
        &self,
        py: Python<'py>,
        columns: NamedColumns,
    ) -> Noticed<(Matrix<'py>, Vector<'py, isize>)> {
        let table = table(columns)?;
        let (rows, notices) = work::run(py, |_| self.model.arrange(&table))?;
        Ok(((rows.x.into_pyarray(py), indices(py, rows.positions)), texts(&notices)))
    }

    /// The columns that `gloaming predict` adds to a table.
    #[allow(clippy::type_complexity, reason = "Python takes it apart at once")]
    fn answer<'py>(
        &self,
        py: Python<'py>,
        columns: NamedColumns,
        interval: Option<f64>,
        explain: bool,
    ) -> Noticed<(Vec<(String, Vector<'py>)>, Vec<(String, Vec<String>)>)> {
        let (table, settings) =
            (table(columns)?, PredictSettings { interval, explain, ..PredictSettings::default() });
        let (answers, notices) = work::run(py, |_| {
            let mut predictor = Predictor::new(&self.model, settings)?;
            Ok((predictor.answer(&table)?, warnings(predictor.notices())))
        })?;
        let numbers = answers
            .numbers
            .into_iter()
            .map(|column| (column.name, PyArray1::from_vec(py, column.values)));
        let texts = answers.texts.into_iter().map(|column| (column.name, column.values));
        Ok(((numbers.collect(), texts.collect()), notices))
    }

    fn predict<'py>(&self, py: Python<'py>, x: MatrixIn, matlab: bool) -> Noticed<Matrix<'py>> {
        let (x, mode) = (x.as_array(), if matlab { Mode::Matlab } else { Mode::Exact });
        let answers = work::run(py, |_| Ok(self.model.rules()?.predict_in(mode, x)?))?;
        let far = (answers.extrapolated > 0).then_some(Notice::Extrapolated(answers.extrapolated));
        let defaulted = (answers.defaulted > 0).then_some(Notice::Defaulted(answers.defaulted));
        let mut notices = warnings(&far.into_iter().chain(defaulted).collect::<Vec<_>>());
        notices.extend((answers.unanswered > 0).then(|| {
            format!(
                "no answer for {} of the rows, where an input is missing or no rule fires",
                answers.unanswered
            )
        }));
        Ok((answers.values.into_pyarray(py), notices))
    }

    fn evaluate(&self, x: Vec<f64>) -> PyResult<Vec<Option<f64>>> {
        let mut evaluator = self.model.rules().map_err(refusal)?.evaluator();
        evaluator.evaluate(&x).map(<[_]>::to_vec).map_err(refusal)
    }

    fn classes(&self) -> Vec<&str> {
        if let Any::Classifier(named) = &self.model { named.classes() } else { Vec::new() }
    }

    /// What the classes' names stand for, if that is known.
    fn label_type(&self) -> Option<String> {
        let Any::Classifier(named) = &self.model else { return None };
        serde_json::json!(named.label_type).as_str().map(String::from)
    }

    fn centers<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        Ok(self.clusters()?.centers().into_pyarray(py))
    }

    fn iterations(&self) -> PyResult<usize> {
        Ok(self.clusters()?.iterations())
    }

    fn labels<'py>(&self, py: Python<'py>, x: MatrixIn) -> PyResult<Vector<'py, isize>> {
        let (clusters, x) = (self.clusters()?, x.as_array());
        Ok(indices(py, work::run(py, |_| Ok(clusters.labels(x)?))?))
    }

    fn memberships<'py>(&self, py: Python<'py>, x: MatrixIn) -> PyResult<Matrix<'py>> {
        let (clusters, x) = (self.clusters()?, x.as_array());
        Ok(work::run(py, |_| Ok(clusters.memberships(x)?))?.into_pyarray(py))
    }

    fn membership_bounds<'py>(&self, py: Python<'py>, x: MatrixIn) -> PyResult<[Matrix<'py>; 2]> {
        let (clusters, x) = (self.clusters()?, x.as_array());
        let bounds = work::run(py, |_| Ok(clusters.membership_bounds(x)?))?;
        let bounds =
            bounds.ok_or_else(|| refusal(format!("{} gives no bounds", clusters.method())))?;
        Ok(bounds.map(|bound| bound.into_pyarray(py)))
    }

    fn typicalities<'py>(&self, py: Python<'py>, x: MatrixIn) -> PyResult<Matrix<'py>> {
        let (clusters, x) = (self.clusters()?, x.as_array());
        let degrees = work::run(py, |_| Ok(clusters.typicalities(x)?))?;
        let none = || refusal(format!("{} gives no typicalities", clusters.method()));
        Ok(degrees.ok_or_else(none)?.into_pyarray(py))
    }

    /// The same clusters, with a report of how they fit these rows.
    fn judged_on(&self, py: Python, x: MatrixIn) -> PyResult<Self> {
        let Any::Clusters(named) = &self.model else {
            return Err(refusal("this model has no clusters"));
        };
        let x = x.as_array();
        let clustering = work::run(py, |_| Clustering::of_rows(named.clone(), x.to_owned()))?;
        Ok(Self::with_report(self.model.clone(), clustering))
    }
}
