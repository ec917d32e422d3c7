//! The rows on which numbers of clusters are compared.

use std::collections::HashSet;

use gloaming_kernel::{Scale, Scaling, summarize};
use ndarray::{Array2, ArrayView2, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::Data;
use crate::{ClusterSettings, Error};

/// Numbers of clusters are compared on this many rows.
const MAX_ROWS: usize = 10_000;
/// So many rows of far groups are always among them, lest a rare group be missed.
const FAR_ROWS: usize = 50;

pub(super) struct Sample {
    pub x: Array2<f64>,
    /// The same, with tied values spread out, since the gaps between whole numbers are no valleys.
    pub smooth: Array2<f64>,
    /// That of the rows that are not far.
    pub scaling: Scaling,
    pub rng: ChaCha8Rng,
}

impl Sample {
    /// Of the rows of `data`, of which some, ascending, are `far`.
    pub(super) fn new(
        settings: &ClusterSettings,
        data: &Data,
        far: &[usize],
    ) -> Result<Self, Error> {
        let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
        let mut rows = drawn(data, &mut rng);
        rows.retain(|row| far.binary_search(row).is_err());
        let near = rows.len();
        let far_rows = (far.len() * MAX_ROWS / data.x.nrows()).max(FAR_ROWS).min(far.len());
        rows.extend(
            rand::seq::index::sample(&mut rng, far.len(), far_rows).iter().map(|index| far[index]),
        );
        let mut x = data.x.select(Axis(0), &rows);
        let mut summaries = summarize(x.view().split_at(Axis(0), near.max(1)).0)?;
        if summaries.iter().all(gloaming_kernel::Summary::is_constant) {
            // The few rows that differ were not drawn.
            let differs = |row: &usize| data.x.row(*row) != x.row(0);
            rows.extend((0..data.x.nrows()).filter(differs).take(MAX_ROWS));
            x = data.x.select(Axis(0), &rows);
            summaries = summarize(x.view())?;
        }
        let scaling = Scaling::new(&summaries, settings.scale.unwrap_or(Scale::Standard));
        if scaling.varying().next().is_none() {
            return Err(Error::AllRowsEqual);
        }
        Ok(Self { smooth: smoothed(x.view(), &mut rng), x, scaling, rng })
    }
}

/// Light rows are drawn less often. None is drawn twice, since copies would pass for clusters.
fn drawn(data: &Data, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let all = data.x.nrows();
    let Some(weights) = data.weights_at(1.0) else {
        if all <= MAX_ROWS {
            return (0..all).collect();
        }
        return rand::seq::index::sample(rng, all, MAX_ROWS).into_vec();
    };
    let typical = weights.pow2().sum() / weights.sum() * (1.0 - 1e-9);
    let kept: Vec<_> =
        (0..all).filter(|&row| rng.random::<f64>() * typical < weights[row]).collect();
    let size = kept.len().min(MAX_ROWS);
    rand::seq::index::sample(rng, kept.len(), size).iter().map(|index| kept[index]).collect()
}

/// Spreads each tied value evenly, as far as halfway to the nearest other value of its column.
/// Two distinct rows are left as they are: they are no scale.
fn smoothed(x: ArrayView2<f64>, rng: &mut ChaCha8Rng) -> Array2<f64> {
    let mut smooth = x.to_owned();
    let mut distinct = HashSet::new();
    let has_three = x
        .rows()
        .into_iter()
        .any(|row| distinct.insert(row.mapv(f64::to_bits)) && distinct.len() > 2);
    if !has_three {
        return smooth;
    }
    for mut column in smooth.columns_mut() {
        let mut sorted: Vec<_> = column.iter().copied().zip(0..).collect();
        sorted.sort_unstable_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let ties: Vec<_> = sorted.chunk_by(|a, b| a.0 == b.0).collect();
        for (index, tie) in ties.iter().enumerate().filter(|(_, tie)| tie.len() > 1) {
            let beside =
                [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| ties.get(other));
            let step =
                beside.map(|other| (other[0].0 - tie[0].0).abs()).reduce(f64::min).unwrap_or(0.0);
            tie.iter().for_each(|&(_, row)| column[row] += step * (rng.random::<f64>() - 0.5));
        }
    }
    smooth
}
