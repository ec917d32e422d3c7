//! Groups of rows, and the valley between two of them.

use std::sync::OnceLock;

use gloaming_kernel::{Scaling, Strip, Tiles, squared_distances};
use gloaming_solve::NormalEquations;
use ndarray::{Array2, ArrayView2};

use super::valley::{Profile, Valley};
use crate::cmeans::prototypes::squared_gap;

/// With more columns, the way between two groups ignores their correlations.
const MAX_CORRELATED: usize = 8;
/// Other groups' rows count if they are as near to the way as this share of the two groups' own.
const TUBE: f64 = 0.75;
/// No other group's rows can be what makes a valley this deep.
const EMPTY: f64 = 0.9;
/// A row is around another if it is within this share of the way. That is counted for at most so many
/// rows at each place, and tells nothing below so many on average.
const AROUND: f64 = 1.0 / 3.0;
const MAX_PROBES: usize = 48;
const MIN_COMPANY: f64 = 2.0;

/// Scaled rows, one after another.
pub(super) struct Points {
    pub values: Vec<f64>,
    pub width: usize,
}

impl Points {
    pub(super) fn new(x: ArrayView2<f64>, scaling: &Scaling) -> Self {
        Self { values: scaling.apply(x), width: scaling.varying().count() }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// A group for each label, which may be empty.
    pub(super) fn groups(&self, labels: &[usize], count: usize) -> Vec<Group> {
        let mut members = vec![Vec::new(); count];
        labels.iter().enumerate().for_each(|(row, &label)| members[label].push(row));
        let group = |rows: Vec<usize>| {
            let mut mean = vec![0.0; self.width];
            for &row in &rows {
                mean.iter_mut()
                    .zip(self.row(row))
                    .for_each(|(mean, x)| *mean += x / rows.len() as f64);
            }
            Group { rows, mean, spread: OnceLock::new() }
        };
        members.into_iter().map(group).collect()
    }
}

#[derive(Clone)]
pub(super) struct Group {
    pub rows: Vec<usize>,
    pub mean: Vec<f64>,
    spread: OnceLock<Spread>,
}

#[derive(Clone)]
struct Spread {
    /// Each column's sum of squared offsets from the mean.
    squares: Vec<f64>,
    /// The sums of their products, below the diagonal, if there are few columns.
    products: Option<Array2<f64>>,
    /// The distance to the furthest row.
    radius: f64,
}

impl Group {
    pub(super) fn size(&self) -> f64 {
        self.rows.len() as f64
    }

    pub(super) fn joined(&self, other: &Self) -> Self {
        let share = other.size() / (self.size() + other.size());
        let mean = self.mean.iter().zip(&other.mean).map(|(a, b)| a + share * (b - a)).collect();
        Self { rows: [&self.rows[..], &other.rows].concat(), mean, spread: OnceLock::new() }
    }

    /// The growth in the sum of squared distances from joining the two (Ward 1963).
    pub(super) fn joining_cost(&self, other: &Self) -> f64 {
        squared_gap(&self.mean, &other.mean) / (self.size().recip() + other.size().recip())
    }

    pub(super) fn squares(&self, points: &Points) -> &[f64] {
        &self.spread(points).squares
    }

    fn spread(&self, points: &Points) -> &Spread {
        self.spread.get_or_init(|| {
            let width = points.width;
            let mut squares = vec![0.0; width];
            let mut products = (width <= MAX_CORRELATED).then(|| Array2::zeros((width, width)));
            let mut furthest = 0.0f64;
            for x in self.rows.iter().map(|&row| points.row(row)) {
                furthest = furthest.max(squared_gap(x, &self.mean));
                for ((sum, x), mean) in squares.iter_mut().zip(x).zip(&self.mean) {
                    *sum += (x - mean).powi(2);
                }
                let Some(products) = &mut products else { continue };
                for (j, l) in (0..width).flat_map(|j| (0..j).map(move |l| (j, l))) {
                    products[[j, l]] += (x[j] - self.mean[j]) * (x[l] - self.mean[l]);
                }
            }
            Spread { squares, products, radius: furthest.sqrt() }
        })
    }
}

/// Whether none of the `others` lies between two groups, within the sphere that has them at its poles.
pub(super) fn are_neighbours<'a>(
    pair: [&Group; 2],
    mut others: impl Iterator<Item = &'a Group>,
) -> bool {
    let [a, b] = pair.map(|group| &group.mean);
    let gap = squared_gap(a, b);
    !others.any(|other| {
        !other.rows.is_empty() && squared_gap(&other.mean, a) + squared_gap(&other.mean, b) < gap
    })
}

/// The way from one group to another.
struct Way<'a> {
    start: &'a [f64],
    step: Vec<f64>,
    /// Each column's variance within the groups.
    variances: Vec<f64>,
    /// Fisher's discriminant, which takes the first mean to 0 and the second to 1.
    slopes: Vec<f64>,
    /// The squared length of the step, in deviations within the groups.
    length: f64,
}

impl<'a> Way<'a> {
    fn new(points: &Points, [a, b]: [&'a Group; 2]) -> Option<Self> {
        let width = points.width;
        let rows = a.size() + b.size();
        let step: Vec<_> = a.mean.iter().zip(&b.mean).map(|(a, b)| b - a).collect();
        let [first, second] = [a, b].map(|group| group.spread(points));
        let pooled: Vec<_> =
            (0..width).map(|j| (first.squares[j] + second.squares[j]) / rows).collect();
        // Few rows would find a gap along some direction in any cloud, so their shape is trusted less.
        let trust = 1.0 / (1.0 + (8.0 * width as f64 / rows).powi(2));
        let even = pooled.iter().sum::<f64>() / width as f64;
        let floor = 1e-12 * dot(&step, &step);
        let variances: Vec<_> =
            pooled.iter().map(|v| trust * v + (1.0 - trust) * even + floor).collect();

        let mut slopes: Vec<_> = step.iter().zip(&variances).map(|(step, v)| step / v).collect();
        if let (Some(first), Some(second), 2..) = (&first.products, &second.products, width) {
            let product = |j: usize, l: usize| match j.max(l) {
                last if last == width => step.get(j.min(l)).copied().unwrap_or_default(),
                _ if j == l => variances[j],
                last => trust * (first[[last, j.min(l)]] + second[[last, j.min(l)]]) / rows,
            };
            slopes = NormalEquations::from_products(width, product)
                .solve(|_| ())
                .ok()?
                .coefficients
                .to_vec();
        }
        let length = dot(&slopes, &step);
        slopes.iter_mut().for_each(|slope| *slope /= length);
        length.is_normal().then_some(Self { start: &a.mean, step, variances, slopes, length })
    }

    fn position(&self, x: &[f64]) -> f64 {
        x.iter()
            .zip(self.start)
            .zip(&self.slopes)
            .map(|((x, start), slope)| (x - start) * slope)
            .sum()
    }

    /// How far a group's rows seem to lie from the other group through their own pull on its mean. With
    /// many columns and few rows, that alone would open a gap.
    fn own_pull(&self, points: &Points, group: &Group) -> f64 {
        let squares: f64 =
            group.squares(points).iter().zip(&self.variances).map(|(sum, v)| sum / v).sum();
        squares / (group.size() * (group.size() - 1.0) * self.length)
    }

    /// The squared distance of a row from the way, in deviations within the groups.
    fn aside(&self, x: &[f64], position: f64) -> f64 {
        let offset = |j: usize| x[j] - self.start[j] - position * self.step[j];
        (0..x.len()).map(|j| offset(j).powi(2) / self.variances[j]).sum()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The valley between two groups.
///
/// Two cells of an even cloud narrow towards their border, so their own rows show a dip there. The
/// rows of the `others` that lie along the way fill it.
pub(super) fn valley<'a>(
    points: &Points,
    pair: [&Group; 2],
    others: impl Iterator<Item = &'a Group>,
) -> Valley {
    if pair.iter().any(|group| group.rows.len() < 2) {
        return Valley::NONE;
    }
    let Some(way) = Way::new(points, pair) else { return Valley::NONE };
    let positions = |group: &Group, towards: f64| {
        let shift = towards * way.own_pull(points, group);
        group.rows.iter().map(|&row| way.position(points.row(row)) + shift).collect()
    };
    let Some(mut profile) = Profile::new([positions(pair[0], 1.0), positions(pair[1], -1.0)])
    else {
        return Valley::NONE;
    };
    let alone = profile.valley();
    if !alone.reaches(0.0) || alone.depth >= EMPTY {
        return alone;
    }

    let own = pair.iter().flat_map(|group| &group.rows).map(|&row| points.row(row));
    let mut asides: Vec<_> = own.map(|x| way.aside(x, way.position(x))).collect();
    let rank = (TUBE * asides.len() as f64) as usize;
    let tube = *asides.select_nth_unstable_by(rank, f64::total_cmp).1;
    let widest = way.variances.iter().copied().fold(0.0, f64::max);
    let reach = (tube * widest).sqrt() + dot(&way.step, &way.step).sqrt() / 2.0;
    let is_near = |other: &&Group| {
        let gap = pair.map(|group| squared_gap(&group.mean, &other.mean));
        gap[0].min(gap[1]).sqrt() < reach + other.spread(points).radius
    };
    let strangers: Vec<_> = others.filter(is_near).flat_map(|other| &other.rows).copied().collect();
    for x in strangers.iter().map(|&row| points.row(row)) {
        let position = way.position(x);
        if way.aside(x, position) <= tube {
            profile.add(position);
        }
    }
    let valley = profile.valley().weaker(alone);
    if !valley.reaches(0.0) {
        return valley;
    }
    thinning(points, pair, &strangers, &way, profile.places())
        .map_or(valley, |share| valley.within(share))
}

/// The share by which rows at the second of three `places` along the way have fewer rows around them
/// than those at the others. There is no telling if rows have hardly any around them, as in many columns.
///
/// An even surface that bends shows a dip along any straight way, but its rows never thin out.
fn thinning(
    points: &Points,
    pair: [&Group; 2],
    strangers: &[usize],
    way: &Way,
    places: [f64; 3],
) -> Option<f64> {
    let members = || pair.iter().flat_map(|group| &group.rows).map(|&row| points.row(row));
    let all = members().chain(strangers.iter().map(|&row| points.row(row)));
    let tiles = {
        let rows: Vec<_> = all.collect();
        Tiles::from_fn(rows.len(), points.width, |row, j| rows[row][j])
    };
    let radius = AROUND * (places[2] - places[0]);
    let reach = radius * radius * dot(&way.step, &way.step);
    let company = |place: f64| {
        let is_there = |x: &&[f64]| (way.position(x) - place).abs() < radius / 3.0;
        let there: Vec<_> = members().filter(is_there).collect();
        let probes: Vec<_> =
            there.iter().step_by(there.len().div_ceil(MAX_PROBES).max(1)).copied().collect();
        let centers = probes.concat();
        let mut distances = vec![Strip::ZERO; probes.len()];
        let mut around = 0;
        for tile in tiles.range(0..tiles.count()) {
            squared_distances(tile.columns, &centers, &mut distances);
            around += distances
                .iter()
                .map(|strip| strip[..tile.rows].iter().filter(|&&d| d <= reach).count())
                .sum::<usize>();
        }
        (around - probes.len()) as f64 / probes.len().max(1) as f64
    };
    let [first, between, second] = places.map(company);
    let at_ends = first.midpoint(second);
    (at_ends >= MIN_COMPANY).then(|| 1.0 - between / at_ends)
}
