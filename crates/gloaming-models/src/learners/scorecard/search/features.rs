//! The inputs as the search sees them: standardised numbers, and a bin for every value.

use std::cmp::Reverse;

use gloaming_kernel::{Axis, Strip, TILE_ROWS, Tiles};
use ndarray::Array1;
use rayon::prelude::*;

use crate::data::encoding::level_counts;
use crate::fitting::training::weighted_summary;
use crate::{Dataset, Error, Inputs, Values};

/// Where a column of many values is cut into bins. They are narrow in the tails, where effects bend most.
const QUANTILES: [f64; 14] =
    [0.015, 0.04, 0.09, 0.16, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.84, 0.91, 0.96, 0.985];
/// The corners of a column with no more values than this stay on those values.
const FEW_VALUES: usize = 6;
/// Rarer levels than the commonest this many are gaps.
const MAX_LEVELS: usize = 1000;
/// Among more than [`MANY_LEVELS`], those with fewer rows than this share a bin. Fewer gaps tell nothing either.
const MIN_ROWS: usize = 3;
const MANY_LEVELS: usize = 12;

/// Something that a condition can ask about.
#[derive(Clone, Debug)]
pub(super) struct Feature {
    /// The position of its column in the data set.
    pub input: usize,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Number(Number),
    /// The bin of each code, and last of a gap.
    Text {
        bins: Vec<u16>,
        count: usize,
    },
    /// Bin 1 if a number is missing, and otherwise bin 0.
    Gap,
}

#[derive(Clone, Debug)]
pub(super) struct Number {
    pub axis: Axis,
    pub stand_in: f64,
    /// The standardised ends of the range.
    pub range: [f64; 2],
    /// The largest standardised value of each bin but the last.
    edges: Vec<f64>,
    /// The mean standardised value of each bin.
    pub centers: Vec<f64>,
}

impl Number {
    pub(super) fn has_few_values(&self) -> bool {
        self.centers.len() <= FEW_VALUES
            && self.centers[0] == self.range[0]
            && self.centers.last() == Some(&self.range[1])
    }

    #[inline]
    fn standardized(&self, x: f64) -> f64 {
        self.axis.apply(if x.is_nan() { self.stand_in } else { x })
    }
}

impl Feature {
    pub(super) fn bins(&self) -> usize {
        match &self.form {
            Form::Number(number) => number.centers.len(),
            Form::Text { count, .. } => *count,
            Form::Gap => 2,
        }
    }

    pub(super) fn number(&self) -> Option<&Number> {
        if let Form::Number(number) = &self.form { Some(number) } else { None }
    }
}

/// What is known of a column, whether or not it varies.
pub(super) enum Description {
    Number {
        stand_in: f64,
    },
    /// The codes of the known levels, and of the one that a gap counts as, if any.
    Text {
        known: Vec<usize>,
        stand_in: Option<usize>,
    },
}

/// Every column's description, and the features of those that vary.
pub(super) fn describe(data: &Dataset) -> Result<(Vec<Description>, Vec<Feature>), Error> {
    let describe = |input| {
        let (description, forms) = match &*data.inputs().values(input) {
            Values::Numbers(numbers) => describe_numbers(numbers.to_vec(), data.weights())?,
            Values::Levels(_) => describe_text(&level_counts(data.inputs(), input), data.rows()),
        };
        Ok((description, forms.into_iter().map(|form| Feature { input, form }).collect::<Vec<_>>()))
    };
    let columns = (0..data.inputs().width()).into_par_iter().with_min_len(1 + 4000 / data.rows());
    let columns: Vec<_> = columns.map(describe).collect::<Result<_, Error>>()?;
    let (descriptions, features): (_, Vec<_>) = columns.into_iter().unzip();
    Ok((descriptions, features.concat()))
}

fn describe_numbers(
    values: Vec<f64>,
    weights: Option<&[f64]>,
) -> Result<(Description, Vec<Form>), Error> {
    let mut sorted: Vec<_> = values.iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let stand_in = sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
    let gaps = values.len() - sorted.len();
    let mut forms: Vec<_> =
        (gaps.min(sorted.len()) >= MIN_ROWS).then_some(Form::Gap).into_iter().collect();

    let filled = Array1::from(values).mapv_into(|x| if x.is_nan() { stand_in } else { x });
    let summary = weighted_summary(filled.view(), weights)?;
    if !summary.is_constant() {
        let axis = Axis { offset: summary.mean, unit: summary.deviation };
        sorted.iter_mut().for_each(|x| *x = axis.apply(*x));
        let bins = cut(&sorted);
        forms.push(Form::Number(Number {
            axis,
            stand_in,
            range: [sorted[0], sorted[sorted.len() - 1]],
            edges: bins[..bins.len() - 1].iter().map(|bin| bin[bin.len() - 1]).collect(),
            centers: bins
                .iter()
                .map(|bin| bin[0] + bin.iter().map(|z| z - bin[0]).sum::<f64>() / bin.len() as f64)
                .collect(),
        }));
    }
    Ok((Description::Number { stand_in }, forms))
}

/// Sorted values in bins: one for each value if they are few, and otherwise by the quantiles.
fn cut(sorted: &[f64]) -> Vec<&[f64]> {
    let runs: Vec<_> = sorted.chunk_by(f64::eq).take(QUANTILES.len() + 2).collect();
    if runs.len() <= QUANTILES.len() + 1 {
        return runs;
    }
    let mut ends = vec![0, sorted.len()];
    for share in QUANTILES {
        let value = sorted[(share * sorted.len() as f64) as usize];
        let [first, end] =
            [sorted.partition_point(|&z| z < value), sorted.partition_point(|&z| z <= value)];
        ends.push(end);
        // A pile of equal values, such as zeros, gets a bin of its own.
        if 10 * (end - first) > sorted.len() {
            ends.push(first);
        }
    }
    ends.sort_unstable();
    ends.dedup();
    ends.windows(2).map(|ends| &sorted[ends[0]..ends[1]]).collect()
}

/// Bin 0 is that of the commonest level.
fn describe_text(counts: &[usize], rows: usize) -> (Description, Vec<Form>) {
    let mut known: Vec<_> = (0..counts.len()).filter(|&code| counts[code] > 0).collect();
    known.sort_by_key(|&code| Reverse(counts[code]));
    known.truncate(MAX_LEVELS);
    let common = known
        .iter()
        .filter(|&&code| known.len() <= MANY_LEVELS || counts[code] >= MIN_ROWS)
        .count();
    let mut count = common + usize::from(common < known.len());

    let gaps = rows - known.iter().map(|&code| counts[code]).sum::<usize>();
    let stand_in = known.first().copied().filter(|_| gaps < MIN_ROWS);
    let mut bins = vec![if stand_in.is_some() { 0 } else { count as u16 }; counts.len() + 1];
    count += usize::from(stand_in.is_none());
    for (rank, &code) in known.iter().enumerate() {
        bins[code] = rank.min(common) as u16;
    }
    let forms = (count > 1).then_some(Form::Text { bins, count }).into_iter().collect();
    (Description::Text { known, stand_in }, forms)
}

/// Some features of some rows, tile by tile.
pub(super) struct Rows<'a> {
    pub features: &'a [Feature],
    /// Each feature's place among the numbers, and among the bins, if it is there.
    places: Vec<[usize; 2]>,
    numbers: Tiles,
    /// Those of one tile after another.
    bins: Vec<[u16; TILE_ROWS]>,
    binned: usize,
    count: usize,
}

impl<'a> Rows<'a> {
    /// With no list of `used` features, all are packed and binned, so that they can be searched.
    pub(super) fn pack(features: &'a [Feature], inputs: &Inputs, used: Option<&[usize]>) -> Self {
        let mut places = vec![[usize::MAX; 2]; features.len()];
        let (mut numbers, mut binned) = (Vec::new(), Vec::new());
        for (index, feature) in features.iter().enumerate() {
            let values = &inputs.stored(feature.input).values;
            if used.is_some_and(|used| !used.contains(&index)) {
                continue;
            }
            if let (Form::Number(number), Values::Numbers(values)) = (&feature.form, values) {
                places[index][0] = numbers.len();
                numbers.push((number, values.view()));
            }
            if used.is_none() || feature.number().is_none() {
                places[index][1] = binned.len();
                binned.push((index, values));
            }
        }
        let value = |row, column: usize| {
            numbers[column].0.standardized(numbers[column].1[inputs.stored_row(row)])
        };
        let numbers = Tiles::from_fn(inputs.rows(), numbers.len(), value);

        let bin_tile = |place: usize| {
            let (tile, (index, values)) = (place / binned.len(), binned[place % binned.len()]);
            let rows = (tile * TILE_ROWS..inputs.rows()).map(|row| inputs.stored_row(row));
            let mut bins = [0; TILE_ROWS];
            match (&features[index].form, values) {
                (Form::Number(number), _) => {
                    let z = &numbers.tile(tile).columns[places[index][0]];
                    for edge in &number.edges {
                        bins.iter_mut()
                            .zip(z.iter())
                            .for_each(|(bin, z)| *bin += u16::from(z > edge));
                    }
                }
                (Form::Text { bins: of_code, .. }, Values::Levels(levels)) => {
                    let bin = |row| of_code[levels.get(row).unwrap_or(of_code.len() - 1)];
                    bins.iter_mut().zip(rows).for_each(|(place, row)| *place = bin(row));
                }
                (_, values) => bins
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(bin, row)| *bin = values.is_missing(row).into()),
            }
            bins
        };
        let bins = (0..numbers.count() * binned.len())
            .into_par_iter()
            .with_min_len(512)
            .map(bin_tile)
            .collect();
        Self { features, places, numbers, bins, binned: binned.len(), count: inputs.rows() }
    }

    pub(super) fn rows(&self) -> usize {
        self.count
    }

    pub(super) fn tiles(&self) -> usize {
        self.numbers.count()
    }

    #[inline(always)]
    pub(super) fn numbers(&self, tile: usize, feature: usize) -> &Strip {
        &self.numbers.tile(tile).columns[self.places[feature][0]]
    }

    #[inline(always)]
    pub(super) fn bins(&self, tile: usize, feature: usize) -> &[u16; TILE_ROWS] {
        &self.bins[tile * self.binned + self.places[feature][1]]
    }
}
