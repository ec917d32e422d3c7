//! The rules of the two TSK methods: how strong each is at a size, and where they cross.

use gloaming_kernel::{Strip, TILE_ROWS, gaussian_shares};
use serde::{Deserialize, Serialize};

/// A TSK rule of Echavarría-Heras and others (2020).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    /// The centre θ of its term, in units of `u`.
    pub center: f64,
    /// The width λ of its term.
    pub width: f64,
    /// The constant of its line.
    pub intercept: f64,
    /// The slope of its line.
    pub slope: f64,
}

/// The shape of a term, in the Gaussian `h` of `u`.
#[derive(Clone, Copy)]
pub(crate) enum Term {
    /// `h` itself.
    Gaussian,
    /// `(exp h - 1) / (e - 1)`.
    Composite,
}

impl Rule {
    /// `-2 ln` of the degree of its term.
    pub(crate) fn distance(self, term: Term, u: f64) -> f64 {
        let distance = ((u - self.center) / self.width).powi(2);
        match term {
            Term::Gaussian => distance,
            Term::Composite => {
                let h = (-distance / 2.0).exp().max(f64::MIN_POSITIVE);
                distance - 2.0 * (h.exp_m1() / h / 1f64.exp_m1()).ln()
            }
        }
    }
}

/// Each rule's share of the total strength.
pub(crate) fn strengths(rules: &[Rule], term: Term, u: f64) -> Vec<f64> {
    let distance = |rule: &Rule| Strip([rule.distance(term, u); TILE_ROWS]);
    let mut shares: Vec<_> = rules.iter().map(distance).collect();
    gaussian_shares(&mut shares, 0.5);
    shares.iter().map(|share| share[0]).collect()
}

/// Where, inside the data, two rules are equally strong and no other is stronger; ascending. The shape
/// of the terms makes no difference.
pub(crate) fn crossings(rules: &[Rule], [low, high]: [f64; 2]) -> Vec<f64> {
    let mut crossings = Vec::new();
    for (i, a) in rules.iter().enumerate() {
        for b in &rules[..i] {
            let roots = [1.0, -1.0]
                .map(|s| (a.center * b.width + s * b.center * a.width) / (b.width + s * a.width));
            let on_top = |u: f64| {
                let distance = |rule: &Rule| rule.distance(Term::Gaussian, u);
                rules.iter().all(|other| distance(other) >= distance(a) * (1.0 - 1e-9))
            };
            crossings.extend(roots.into_iter().filter(|&u| low < u && u < high && on_top(u)));
        }
    }
    crossings.sort_by(f64::total_cmp);
    crossings.dedup();
    crossings
}
