//! Clustering a table's rows.

mod named;
mod roles;

use gloaming_cluster::{Agreement, Clusters, Validity};
pub use gloaming_cluster::{ClusterCount, ClusterSettings, FuzzifierChoice};
use gloaming_kernel::{Progress, summarize};
use gloaming_table::{Place, Table};
use ndarray::{Array2, ArrayView2, Axis};

pub use self::named::NamedClusters;
use self::named::largest;
pub use self::roles::ClusterRoles;
use crate::dataset::Selection;
use crate::{Columns, Error, Notice, Remedy};

/// The least typical rows that are listed.
const LISTED_OUTLIERS: usize = 10;
/// Degrees that are held at a time.
const BATCH_CELLS: usize = 1 << 20;

/// The outcome of clustering a table's rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clustering {
    /// The clusters.
    pub named: NamedClusters,
    /// The complete rows.
    pub x: Array2<f64>,
    /// Each complete row's nearest cluster, counted from 0, and its membership there.
    pub nearest: Vec<(usize, f64)>,
    /// The columns that vary, those along which the centres lie furthest apart first.
    pub telling_columns: Vec<usize>,
    /// The complete rows that lay too far out to take part in the fit, each with its place.
    pub far_rows: Vec<(usize, Place)>,
    /// How well the clusters fit the other rows.
    pub validity: Validity,
    /// How far they agree with the labels, over the rows that have one.
    pub agreement: Option<Agreement<String>>,
    /// For a possibilistic method, the place and largest typicality of the ten least typical rows.
    pub least_typical: Vec<(Place, f64)>,
    /// What the user should know.
    pub notices: Vec<Notice>,
}

impl Clustering {
    /// Clusters the complete rows.
    ///
    /// # Errors
    /// If a column is unknown or unusable, a role or setting does not apply, or the method fails.
    pub fn new(
        table: &Table,
        columns: &Columns,
        roles: &ClusterRoles,
        settings: &ClusterSettings,
        progress: Progress,
    ) -> Result<Self, Error> {
        roles.check(settings.method)?;
        let last = roles.context.as_deref().or(roles.target.as_deref());
        last.map(|name| table.numbers(table.find(name)?)).transpose()?;
        let mut selection = Selection::new(table, &roles.inputs(table, columns)?, last)?;
        let weights = roles.row_weights(table, &mut selection)?;
        let clustered = selection.columns.len() - usize::from(roles.context.is_some());
        let (names, x) = selection.array(&selection.columns[..clustered])?;
        let Selection { rows, notices, .. } = selection;
        let context = roles.degrees(table, &rows)?;

        let [context, weights] = [&context, &weights].map(|by| by.as_ref().map(Into::into));
        let clusters = settings.fit_and_judge(x.view(), context, weights, progress)?;
        let labels = clusters.labels(x.view())?;
        let far_rows = clusters.far_rows().to_vec();
        let named = NamedClusters::new(clusters, names, &labels)?;
        let named = NamedClusters { skipped_rows: table.rows() - rows.len(), ..named };
        let mut clustering =
            Self::judging(named, x, &labels, &far_rows, |row| table.place(rows[row]))?;
        if let Some(name) = &roles.labels {
            clustering.agreement = Some(agreement(table, name, &rows, &labels)?);
        }
        clustering.notices.splice(..0, notices);
        Ok(clustering)
    }

    /// How well clusters that are known already fit the rows of an array.
    ///
    /// # Errors
    /// If `x` is empty, has the wrong number of columns, or has a value that is not finite.
    pub fn of_rows(named: NamedClusters, x: Array2<f64>) -> Result<Self, Error> {
        let labels = named.clusters.labels(x.view())?;
        Self::judging(named, x, &labels, &[], Place::Row)
    }

    fn judging(
        named: NamedClusters,
        x: Array2<f64>,
        labels: &[usize],
        far_rows: &[usize],
        place: impl Fn(usize) -> Place,
    ) -> Result<Self, Error> {
        let clusters = &named.clusters;
        let mut nearest = Vec::new();
        let mut typicalities = Vec::new();
        for batch in x.axis_chunks_iter(Axis(0), BATCH_CELLS.div_ceil(clusters.count())) {
            let (memberships, labels) = (clusters.memberships(batch)?, &labels[nearest.len()..]);
            nearest.extend(
                memberships.rows().into_iter().zip(labels).map(|(u, &label)| (label, u[label])),
            );
            typicalities.extend(
                clusters.typicalities(batch)?.iter().flat_map(|all| all.rows()).map(largest),
            );
        }
        let near = (!far_rows.is_empty()).then(|| {
            let rows: Vec<_> =
                (0..x.nrows()).filter(|row| far_rows.binary_search(row).is_err()).collect();
            x.select(Axis(0), &rows)
        });
        let near = near.as_ref().unwrap_or(&x).view();
        Ok(Self {
            far_rows: far_rows.iter().map(|&row| (row, place(row))).collect(),
            nearest,
            telling_columns: telling_columns(near, clusters)?,
            validity: clusters.validity(near)?,
            agreement: None,
            least_typical: smallest(typicalities)
                .map(|(row, degree)| (place(row), degree))
                .collect(),
            notices: named.notices(),
            named,
            x,
        })
    }
}

/// The settings that would overrule a notice.
pub(crate) fn remedies(notice: &gloaming_cluster::Notice) -> Vec<Remedy> {
    match notice {
        gloaming_cluster::Notice::FarRows { .. } => {
            vec![Remedy::new("to let every row count", "keep_outliers")]
        }
        _ => Vec::new(),
    }
}

fn agreement(
    table: &Table,
    name: &str,
    rows: &[usize],
    clusters: &[usize],
) -> Result<Agreement<String>, Error> {
    let mut texts = table.texts(table.find(name)?)?;
    let labelled = rows
        .iter()
        .zip(clusters)
        .filter_map(|(&row, &cluster)| Some((cluster, texts[row].take()?)));
    let (clusters, labels): (Vec<_>, Vec<_>) = labelled.unzip();
    Ok(Agreement::new(&clusters, &labels)?)
}

/// The positions and values of the few smallest, ascending.
fn smallest(values: Vec<f64>) -> impl Iterator<Item = (usize, f64)> {
    let ascending = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0));
    let mut values: Vec<_> = values.into_iter().enumerate().collect();
    if values.len() > LISTED_OUTLIERS {
        values.select_nth_unstable_by(LISTED_OUTLIERS, ascending);
        values.truncate(LISTED_OUTLIERS);
    }
    values.sort_by(ascending);
    values.into_iter()
}

fn telling_columns(
    x: ArrayView2<f64>,
    clusters: &Clusters,
) -> Result<Vec<usize>, gloaming_kernel::Error> {
    let (rows, centers) = (summarize(x)?, summarize(clusters.centers().view())?);
    let slopes = clusters.lines().map(|(_, slopes)| summarize(slopes.view()).unwrap_or_default());
    let separation = |column: usize| match &slopes {
        // Places are told apart by the inputs along which their slopes differ.
        Some(slopes) => slopes
            .get(column)
            .map_or(f64::INFINITY, |slope| slope.deviation * rows[column].deviation),
        None => centers[column].deviation / rows[column].deviation,
    };
    let mut columns: Vec<_> =
        (0..x.ncols()).filter(|&column| !rows[column].is_constant()).collect();
    columns.sort_by(|&a, &b| separation(b).total_cmp(&separation(a)));
    Ok(columns)
}
