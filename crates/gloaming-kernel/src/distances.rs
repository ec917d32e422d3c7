//! Sums over the columns of a tile, one for each of a few centres or rules.
//!
//! Parameters are laid out one centre after another, and each centre fills one strip of `out`.

use crate::{GROUPS, Lanes, Simd, Strip, vectorized};

/// Squared Euclidean distances, `Σ_j (x_j - v_ij)²`.
pub fn squared_distances(columns: &[Strip], centers: &[f64], out: &mut [Strip]) {
    vectorized!(simd => sum_over_columns(simd, columns, centers, None, out,
        #[inline(always)]
        |sum, x, center| {
            let difference = x - center;
            difference.mul_add(difference, sum)
        }
    ));
}

/// Squared distances in each centre's own widths, `Σ_j ((x_j - v_ij) / w_ij)²`, from pairs
/// `[v_ij, 1 / w_ij]`.
pub fn scaled_distances(columns: &[Strip], terms: &[[f64; 2]], out: &mut [Strip]) {
    vectorized!(simd => sum_over_columns(simd, columns, terms, None, out,
        #[inline(always)]
        |sum, x, [center, inverse_width]| {
            let widths = (x - center) * inverse_width;
            widths.mul_add(widths, sum)
        }
    ));
}

/// Linear functions, `b_i + Σ_j a_ij x_j`.
pub fn linear_forms(columns: &[Strip], constants: &[f64], slopes: &[f64], out: &mut [Strip]) {
    vectorized!(simd => sum_over_columns(simd, columns, slopes, Some(constants), out,
        #[inline(always)]
        |sum, x, slope| x.mul_add(Lanes::splat(simd, slope), sum)
    ));
}

/// Centres prepared for the distances of a whole pass.
///
/// Wide data takes the matrix product `|x|² - 2x·v + |v|²`, at half the operations. A tile in which
/// that would lose more than six digits is done by differences instead, so a row on a centre is
/// always at distance 0.
#[derive(Clone, Debug)]
pub struct Centers<'a> {
    coordinates: &'a [f64],
    expansion: Option<Expansion>,
}

#[derive(Clone, Debug)]
struct Expansion {
    norms: Vec<f64>,
    slopes: Vec<f64>,
}

impl<'a> Centers<'a> {
    const WIDE: usize = 16;
    const MANY: usize = 4;

    /// Prepares centres of `width` coordinates each.
    pub fn new(coordinates: &'a [f64], width: usize) -> Self {
        let pays = width >= Self::WIDE && coordinates.len() >= Self::MANY * width;
        let expansion = pays.then(|| Expansion {
            norms: coordinates.chunks(width).map(|v| v.iter().map(|v| v * v).sum()).collect(),
            slopes: coordinates.iter().map(|v| -2.0 * v).collect(),
        });
        Self { coordinates, expansion }
    }

    /// Squared Euclidean distances from each row to each centre.
    pub fn distances(&self, columns: &[Strip], out: &mut [Strip]) {
        if let Some(Expansion { norms, slopes }) = &self.expansion {
            linear_forms(columns, norms, slopes, out);
            if vectorized!(simd => add_row_norms(simd, columns, out)) {
                return;
            }
        }
        squared_distances(columns, self.coordinates, out);
    }
}

/// Completes the matrix product, and says whether it can be trusted.
#[inline(always)]
fn add_row_norms<S: Simd>(simd: S, columns: &[Strip], out: &mut [Strip]) -> bool {
    let mut norms = [Lanes::splat(simd, 0.0); GROUPS];
    for column in columns {
        for (group, norm) in norms.iter_mut().enumerate() {
            let x = column.load(simd, group);
            *norm = x.mul_add(x, *norm);
        }
    }
    let mut margin = Lanes::splat(simd, f64::INFINITY);
    for (group, norm) in norms.into_iter().enumerate() {
        let mut nearest = Lanes::splat(simd, f64::INFINITY);
        for strip in &mut *out {
            let distance = strip.load(simd, group) + norm;
            strip.store(group, distance);
            nearest = nearest.min(distance);
        }
        margin = margin.min(nearest - norm * 1e-6);
    }
    margin.smallest() > 0.0
}

#[inline(always)]
fn sum_over_columns<S: Simd, P: Copy>(
    simd: S,
    columns: &[Strip],
    parameters: &[P],
    starts: Option<&[f64]>,
    out: &mut [Strip],
    add_term: impl Fn(Lanes<S>, Lanes<S>, P) -> Lanes<S> + Copy,
) {
    let forms = Forms { simd, columns, parameters, starts, add_term };
    // As many sums at once as the registers hold, so that each value loaded is used several times.
    if Lanes::<S>::ROOMY {
        let done = forms.blocks::<4, 4>(0, out);
        forms.blocks::<1, 8>(done, out);
    } else {
        let done = forms.blocks::<2, 2>(0, out);
        forms.blocks::<1, 4>(done, out);
    }
}

struct Forms<'a, S, P, F> {
    simd: S,
    columns: &'a [Strip],
    parameters: &'a [P],
    starts: Option<&'a [f64]>,
    add_term: F,
}

impl<S: Simd, P: Copy, F: Fn(Lanes<S>, Lanes<S>, P) -> Lanes<S>> Forms<'_, S, P, F> {
    /// Fills whole blocks of `C` strips from `first` on, `G` groups at a time, and returns where it
    /// stopped.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "fixed index loops unroll into registers")]
    fn blocks<const C: usize, const G: usize>(&self, mut first: usize, out: &mut [Strip]) -> usize {
        let (simd, width) = (self.simd, self.columns.len());
        for block in out[first..].as_chunks_mut::<C>().0 {
            let parameters: [&[P]; C] =
                std::array::from_fn(|i| &self.parameters[(first + i) * width..][..width]);
            for part in 0..GROUPS / G {
                let mut sums = [[Lanes::splat(simd, 0.0); G]; C];
                if let Some(starts) = self.starts {
                    for i in 0..C {
                        sums[i] = [Lanes::splat(simd, starts[first + i]); G];
                    }
                }
                for j in 0..width {
                    for i in 0..C {
                        let parameter = parameters[i][j];
                        for g in 0..G {
                            let x = self.columns[j].load(simd, part * G + g);
                            sums[i][g] = (self.add_term)(sums[i][g], x, parameter);
                        }
                    }
                }
                for i in 0..C {
                    for g in 0..G {
                        block[i].store(part * G + g, sums[i][g]);
                    }
                }
            }
            first += C;
        }
        first
    }
}
