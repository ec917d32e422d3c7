//! A scorecard while it is searched for, in standardised units.

use gloaming_kernel::{GROUPS, Lanes, Simd, Strip, TILE_ROWS, reduce, vectorized};

use super::features::Rows;

pub(super) const ONES: Strip = Strip([1.0; TILE_ROWS]);

/// A fuzzy set of one feature, which rules share.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub feature: usize,
    pub set: Set,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Set {
    /// Rises from 0 at the first corner to 1 at the second.
    Ramp([f64; 2]),
    /// 1 or 0 for each bin, and 0 for the first, since the complement is a condition too.
    Bins(Vec<f64>),
}

/// A term, or its complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    pub term: usize,
    pub is_negated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Line {
    Base,
    /// Of a feature.
    Slope(usize),
    /// The product of sorted literals.
    Rule(Vec<Literal>),
}

impl Line {
    /// A lone literal is never negated: with the base, its complement is the same line.
    pub(super) fn rule(mut literals: Vec<Literal>) -> Self {
        match &mut literals[..] {
            [] => return Self::Base,
            [lone] => lone.is_negated = false,
            several => several.sort_unstable(),
        }
        Self::Rule(literals)
    }

    pub(super) fn literals(&self) -> &[Literal] {
        if let Self::Rule(literals) = self { literals } else { &[] }
    }
}

/// The lines of one total with their points. The first is the base.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub lines: Vec<Line>,
    pub points: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub terms: Vec<Term>,
    pub parts: Vec<Part>,
}

impl Draft {
    /// The position of a term, which is added unless it is there.
    pub(super) fn place(&mut self, term: Term) -> usize {
        self.terms.iter().position(|other| *other == term).unwrap_or_else(|| {
            self.terms.push(term);
            self.terms.len() - 1
        })
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.parts.iter().flat_map(|part| &part.lines)
    }

    /// Forgets the terms that no rule has, but for those of some `others`, which are renumbered too.
    pub(super) fn compact(&mut self, others: &mut [Line]) {
        let mut places = vec![None; self.terms.len()];
        for literal in self.lines().chain(&*others).flat_map(Line::literals) {
            places[literal.term] = Some(0);
        }
        places.iter_mut().flatten().enumerate().for_each(|(new, place)| *place = new);
        let mut is_kept = places.iter().map(Option::is_some);
        self.terms.retain(|_| is_kept.next() == Some(true));
        for line in self.parts.iter_mut().flat_map(|part| &mut part.lines).chain(others) {
            if let Line::Rule(literals) = line {
                literals
                    .iter_mut()
                    .for_each(|literal| literal.term = places[literal.term].unwrap_or_default());
            }
        }
    }
}

/// One tile, with the degrees of every term.
pub(super) struct Fired<'a> {
    pub rows: &'a Rows<'a>,
    pub tile: usize,
    pub degrees: &'a [Strip],
}

impl Rows<'_> {
    /// Gives `add` every tile, on all threads, where a row costs about `cost` operations.
    pub(super) fn pass<T: Send>(
        &self,
        terms: &[Term],
        cost: usize,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, &Fired) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let summarize = |tiles: std::ops::Range<usize>| {
            let (mut sums, mut degrees) = (empty(), vec![Strip::ZERO; terms.len()]);
            for tile in tiles {
                vectorized!(simd => fire(simd, self, tile, terms, &mut degrees));
                add(&mut sums, &Fired { rows: self, tile, degrees: &degrees });
            }
            sums
        };
        reduce(self.tiles(), TILE_ROWS * cost, summarize, merge)
    }

    /// A part's total in every tile.
    pub(super) fn totals(&self, terms: &[Term], part: &Part) -> Vec<Strip> {
        let add = |totals: &mut Vec<Strip>, fired: &Fired| {
            totals.push(vectorized!(simd => fired.total(simd, part)));
        };
        self.pass(terms, 200, Vec::new, add, |above, below| [above, below].concat())
    }
}

#[inline(always)]
fn fire<S: Simd>(simd: S, rows: &Rows, tile: usize, terms: &[Term], degrees: &mut [Strip]) {
    let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
    for (term, degrees) in terms.iter().zip(degrees) {
        match &term.set {
            &Set::Ramp([from, to]) => {
                let (z, steepness) = (rows.numbers(tile, term.feature), (to - from).recip());
                for group in 0..GROUPS {
                    degrees.store(
                        group,
                        ((z.load(simd, group) - from) * steepness).max(zero).min(one),
                    );
                }
            }
            Set::Bins(members) => {
                for (degree, &bin) in degrees.iter_mut().zip(rows.bins(tile, term.feature)) {
                    *degree = members[usize::from(bin)];
                }
            }
        }
    }
}

impl Fired<'_> {
    /// `scale` times the product of some literals.
    #[inline(always)]
    pub(super) fn product<S: Simd>(
        &self,
        simd: S,
        literals: impl Iterator<Item = Literal>,
        scale: &Strip,
        out: &mut Strip,
    ) {
        let mut product = [Lanes::splat(simd, 0.0); GROUPS];
        for (group, product) in product.iter_mut().enumerate() {
            *product = scale.load(simd, group);
        }
        for literal in literals {
            let [sign, shift] = if literal.is_negated { [-1.0, 1.0] } else { [1.0, 0.0] };
            let (sign, shift, degrees) =
                (Lanes::splat(simd, sign), Lanes::splat(simd, shift), &self.degrees[literal.term]);
            for (group, product) in product.iter_mut().enumerate() {
                *product = *product * degrees.load(simd, group).mul_add(sign, shift);
            }
        }
        for (group, product) in product.into_iter().enumerate() {
            out.store(group, product);
        }
    }

    /// `scale` times what a line's points are multiplied by.
    #[inline(always)]
    pub(super) fn column<S: Simd>(&self, simd: S, line: &Line, scale: &Strip, out: &mut Strip) {
        let Line::Slope(feature) = line else {
            return self.product(simd, line.literals().iter().copied(), scale, out);
        };
        let z = self.rows.numbers(self.tile, *feature);
        for group in 0..GROUPS {
            out.store(group, z.load(simd, group) * scale.load(simd, group));
        }
    }

    #[inline(always)]
    pub(super) fn total<S: Simd>(&self, simd: S, part: &Part) -> Strip {
        let (mut total, mut column) = (Strip::ZERO, Strip::ZERO);
        for (line, &points) in part.lines.iter().zip(&part.points) {
            self.column(simd, line, &ONES, &mut column);
            add_scaled(simd, &mut total, &column, points);
        }
        total
    }
}

#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sum: &mut Strip, term: &Strip, factor: f64) {
    let factor = Lanes::splat(simd, factor);
    for group in 0..GROUPS {
        sum.store(group, term.load(simd, group).mul_add(factor, sum.load(simd, group)));
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &Strip, b: &Strip) -> f64 {
    let mut sum = Lanes::splat(simd, 0.0);
    for group in 0..GROUPS {
        sum = a.load(simd, group).mul_add(b.load(simd, group), sum);
    }
    sum.sum()
}
