//! Straight-sided sets, joined into one exactly.

use crate::numerics::ascending;
use crate::{Membership, Shape};

impl Membership {
    /// The smaller degree of two straight-sided sets, as a set. There is none if either is curved,
    /// or if it would take over 1,000 points.
    ///
    /// ```
    /// use gloaming_sets::Membership;
    ///
    /// let (mild, warm) = (Membership::triangle(10.0, 15.0, 20.0)?, Membership::triangle(15.0, 20.0, 25.0)?);
    /// assert_eq!(mild.intersection(&warm).unwrap().degree(17.5), 0.5);
    /// assert_eq!(mild.union(&warm).unwrap().complement().unwrap().degree(20.0), 0.0);
    /// # Ok::<(), gloaming_sets::Error>(())
    /// ```
    pub fn intersection(&self, other: &Self) -> Option<Self> {
        self.joined(other, f64::min)
    }

    /// The larger degree, on the terms of [`intersection`](Self::intersection).
    pub fn union(&self, other: &Self) -> Option<Self> {
        self.joined(other, f64::max)
    }

    /// One less the degree, on the same terms.
    pub fn complement(&self) -> Option<Self> {
        self.joined(self, |degree, _| 1.0 - degree)
    }

    fn joined(&self, other: &Self, join: fn(f64, f64) -> f64) -> Option<Self> {
        /// A change this large between neighbouring numbers is a vertical edge.
        const EDGE: f64 = 1e-6;
        if !(self.shape().is_linear() && other.shape().is_linear()) {
            return None;
        }
        let degree = |x| join(self.degree(x), other.degree(x));
        let corners = ascending([self.shape().landmarks(), other.shape().landmarks()].concat());
        let crossings = corners.array_windows().filter_map(|&[a, b]| {
            let [p, q] = [a.next_up(), b.next_down()].map(|x| self.degree(x) - other.degree(x));
            (p.min(q) < -EDGE && p.max(q) > EDGE).then(|| a + (b - a) * (p / (p - q)))
        });
        let mut places: Vec<_> = crossings.collect();
        for &x in &corners {
            let is_edge = |&beside: &f64| (degree(beside) - degree(x)).abs() > EDGE;
            places.extend([x.next_down(), x.next_up()].into_iter().filter(is_edge).chain([x]));
        }
        let points = ascending(places).into_iter().map(|x| [x, degree(x)]).collect();
        Shape::PiecewiseLinear { points }.try_into().ok()
    }
}
