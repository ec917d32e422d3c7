use crate::linear_centroid::LinearCentroid;
use crate::moments::Moments;
use crate::{Aggregation, Defuzzifier, Implication, Real, Shape, TypeReducer, Universe};

/// The crisp value of a union as a formula with no branch on the data, so that vector lanes can run
/// across rows.
///
/// Every defuzzifier has one for straight-sided sets that are clipped and joined by the maximum. The
/// centroid also has one for any sets that are scaled and summed, and for singletons alone.
#[derive(Clone, Debug)]
pub struct ClosedForm {
    range: [f64; 2],
    formula: Formula,
}

#[derive(Clone, Debug)]
enum Formula {
    Centroid(Weighing),
    Bisector(LinearCentroid),
    Maxima(LinearCentroid, Defuzzifier),
    /// Of the lower and the upper union.
    NieTan([Weighing; 2]),
    KarnikMendel([LinearCentroid; 2]),
}

#[derive(Clone, Debug)]
enum Weighing {
    Clipped(LinearCentroid),
    /// Of each set at full strength.
    Summed(Vec<Moments>),
}

impl ClosedForm {
    /// The formula for a universe, if it has one.
    pub fn new(universe: &Universe, method: Defuzzifier) -> Option<Self> {
        let formula = match method {
            _ if universe.sets.is_empty() => return None,
            Defuzzifier::Centroid if !universe.spikes.is_empty() => {
                Formula::Centroid(Weighing::Summed(singletons(universe)?))
            }
            Defuzzifier::Centroid => Formula::Centroid(Weighing::new(universe)?),
            Defuzzifier::Bisector => {
                Formula::Bisector(clipped(universe).filter(LinearCentroid::is_shallow)?)
            }
            _ => Formula::Maxima(clipped(universe)?, method),
        };
        Some(Self { range: universe.range, formula })
    }

    /// The formula for the centroids between a lower and an upper universe, if they have one.
    pub fn of_type_2([lower, upper]: [&Universe; 2], reducer: TypeReducer) -> Option<Self> {
        let shallow = |universe| clipped(universe).filter(LinearCentroid::is_shallow);
        let formula = match reducer {
            _ if upper.sets.is_empty() => return None,
            TypeReducer::NieTan => Formula::NieTan([Weighing::new(lower)?, Weighing::new(upper)?]),
            _ => Formula::KarnikMendel([shallow(lower)?, shallow(upper)?]),
        };
        Some(Self { range: upper.range, formula })
    }

    /// How many numbers [`ends`](Self::ends) works in.
    pub fn scratch(&self) -> usize {
        match &self.formula {
            Formula::Bisector(layout) => layout.scratch(),
            Formula::KarnikMendel([lower, upper]) => lower.scratch() + upper.scratch(),
            _ => 0,
        }
    }

    /// The two ends of the answer, which for type 1 are the same. They are NaN if the union is
    /// empty, and in the rare cases that only a [`Union`](crate::Union) can settle.
    ///
    /// Each set has a lower and an upper strength: the aggregation of those of the rules that
    /// conclude it. Type 1 uses the upper alone.
    ///
    /// # Panics
    /// Unless there is a strength for each set, and enough scratch.
    #[inline(always)]
    pub fn ends<T: Real>(&self, [lower, upper]: [&[T]; 2], scratch: &mut [T]) -> [T; 2] {
        let [left, right] = match &self.formula {
            Formula::Centroid(weighing) => {
                let [area, moment] = weighing.moments(upper);
                [moment / area; 2]
            }
            Formula::Bisector(layout) => [layout.bisector(upper, scratch); 2],
            Formula::Maxima(layout, method) => [layout.maxima(*method, upper); 2],
            Formula::NieTan(weighings) => {
                let (least, most) = (weighings[0].moments(lower), weighings[1].moments(upper));
                [(least[1] + most[1]) / (least[0] + most[0]); 2]
            }
            Formula::KarnikMendel([least, most]) => {
                least.centroids_up_to(most, [lower, upper], scratch)
            }
        };
        let [low, high] = self.range;
        [left * (high - low) + low, right * (high - low) + low]
    }
}

impl Weighing {
    fn new(universe: &Universe) -> Option<Self> {
        match (universe.implication, universe.aggregation) {
            (Implication::Product, Aggregation::Sum) if universe.spikes.is_empty() => {
                Some(Self::Summed(universe.moments_of_sets()))
            }
            _ => clipped(universe).map(Self::Clipped),
        }
    }

    #[inline(always)]
    fn moments<T: Real>(&self, strengths: &[T]) -> [T; 2] {
        match self {
            Self::Clipped(layout) => layout.moments(strengths),
            Self::Summed(sets) => {
                let [mut area, mut moment] = [strengths[0].filled(0.0); 2];
                for (&strength, set) in strengths[..sets.len()].iter().zip(sets) {
                    (area, moment) = (area + strength * set.area, moment + strength * set.moment);
                }
                [area, moment]
            }
        }
    }
}

fn clipped(universe: &Universe) -> Option<LinearCentroid> {
    let is_classic = universe.implication == Implication::Minimum
        && universe.aggregation == Aggregation::Maximum;
    if !(is_classic && universe.is_linear && universe.spikes.is_empty()) {
        return None;
    }
    LinearCentroid::new(universe)
}

/// Nothing unless every set is a plain singleton with a place of its own in the range.
fn singletons(universe: &Universe) -> Option<Vec<Moments>> {
    if universe.spikes.len() != universe.sets.len() || universe.span() == 0.0 {
        return None;
    }
    let moments = universe.sets.iter().map(|hedged| match *hedged.set.shape() {
        Shape::Singleton { at } if hedged.hedges.is_empty() && hedged.set.scale() == 1.0 => {
            Some(Moments { area: 1.0, moment: universe.place(at) })
        }
        _ => None,
    });
    moments.collect()
}
