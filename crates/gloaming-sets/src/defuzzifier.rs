/// Degrees this close to the highest, as a share of it, differ by rounding alone.
pub(crate) const TIE: f64 = 1e-12;

/// A way to make a fuzzy answer crisp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Defuzzifier {
    /// The centre of the area.
    Centroid,
    /// The value that halves the area.
    Bisector,
    /// The mean of all values at which the degree is highest.
    MeanOfMaxima,
    /// The smallest of them.
    SmallestOfMaxima,
    /// The largest of them.
    LargestOfMaxima,
    /// The middle of the first stretch on which it is highest: the mean of maxima of fuzzylite 6.
    MeanOfFirstMaxima,
    /// The average of the rules' values, weighted by strength. A set's value is its centroid.
    WeightedAverage,
    /// The same, not divided by the total strength.
    WeightedSum,
}

impl Defuzzifier {
    /// Whether it weighs a value from each rule, and so needs no aggregated set.
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::WeightedAverage | Self::WeightedSum)
    }

    /// The crisp value of a discrete set, given as `[x, degree]` in ascending `x`. There is none if
    /// no degree is above 0, or if any number is not finite or a degree is negative.
    ///
    /// ```
    /// use gloaming_sets::Defuzzifier;
    ///
    /// let points = [[-2.0, 1.0], [-1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [2.0, 0.0]];
    /// assert_eq!(Defuzzifier::SmallestOfMaxima.of_points(points.into_iter()), Some(-2.0));
    /// assert_eq!(Defuzzifier::LargestOfMaxima.of_points(points.into_iter()), Some(1.0));
    /// ```
    pub fn of_points(self, points: impl Iterator<Item = [f64; 2]> + Clone) -> Option<f64> {
        let (mut total, mut moment) = (0.0, 0.0);
        for [x, degree] in points.clone() {
            if degree < 0.0 {
                return None;
            }
            (total, moment) = (total + degree, moment + x * degree);
        }
        if !(total > 0.0 && moment.is_finite()) {
            return None;
        }
        match self {
            Self::Centroid | Self::WeightedAverage => Some(moment / total),
            Self::WeightedSum => Some(moment),
            Self::Bisector => {
                let mut below = 0.0;
                points.into_iter().find_map(|[x, degree]| {
                    below += degree;
                    (below >= total / 2.0).then_some(x)
                })
            }
            Self::MeanOfMaxima => {
                let maxima = Self::maxima(points);
                Some(maxima.clone().sum::<f64>() / maxima.count() as f64)
            }
            Self::MeanOfFirstMaxima => {
                let maxima = Self::maxima(points.clone());
                let first = maxima.clone().next()?;
                let onwards = points.map(|[x, _]| x).skip_while(|&x| x < first);
                let (last, _) = onwards.zip(maxima).take_while(|(x, top)| x == top).last()?;
                Some(first.midpoint(last))
            }
            Self::SmallestOfMaxima => Self::maxima(points).next(),
            Self::LargestOfMaxima => Self::maxima(points).last(),
        }
    }

    /// The `x` of those points `[x, degree]` whose degree is highest, if that is above 0.
    pub fn maxima(
        points: impl Iterator<Item = [f64; 2]> + Clone,
    ) -> impl Iterator<Item = f64> + Clone {
        let top = points.clone().map(|[_, degree]| degree).fold(f64::MIN_POSITIVE, f64::max);
        points.filter(move |&[_, degree]| degree >= top * (1.0 - TIE)).map(|[x, _]| x)
    }
}
