use gloaming_kernel::check;

use crate::{Aggregation, Defuzzifier, Error, Implication, Real, Shape, Universe};

/// A type-1 fuzzy set: a [`Shape`] whose parameters have been checked.
///
/// The commonest shapes have constructors, and any shape converts:
///
/// ```
/// use gloaming_sets::{Membership, Shape};
///
/// let tall = Membership::try_from(Shape::S { corners: [160.0, 190.0] })?;
/// assert_eq!(tall.degree(175.0), 0.5);
/// # Ok::<(), gloaming_sets::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "saved::Saved", into = "saved::Saved"))]
pub struct Membership {
    shape: Shape,
    scale: f64,
}

impl Membership {
    /// A [`Shape::Gaussian`].
    ///
    /// # Errors
    /// Unless both are finite and `width` is positive.
    pub fn gaussian(center: f64, width: f64) -> Result<Self, Error> {
        Shape::Gaussian { center, width }.try_into()
    }

    /// A [`Shape::Triangle`].
    ///
    /// # Errors
    /// Unless the corners are finite and in order.
    pub fn triangle(left: f64, peak: f64, right: f64) -> Result<Self, Error> {
        Shape::Triangle { corners: [left, peak, right] }.try_into()
    }

    /// A [`Shape::Trapezoid`].
    ///
    /// # Errors
    /// Unless the corners are finite and in order.
    pub fn trapezoid(left: f64, top_left: f64, top_right: f64, right: f64) -> Result<Self, Error> {
        Shape::Trapezoid { corners: [left, top_left, top_right, right] }.try_into()
    }

    /// The same shape times `scale`, as for the lower function of a type-2 set.
    ///
    /// # Errors
    /// Unless `scale` is above 0 and at most 1.
    pub fn scaled(self, scale: f64) -> Result<Self, Error> {
        check::parameter("a scale", scale, "above 0 and at most 1", 0.0 < scale && scale <= 1.0)?;
        Ok(Self { scale, ..self })
    }

    /// The formula and its parameters.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// What the shape is multiplied by: 1 unless [`scaled`](Self::scaled).
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// The degree, from 0 to 1, to which `x` belongs to the set. NaN gives NaN.
    pub fn degree(&self, x: f64) -> f64 {
        if x.is_nan() { x } else { self.at(x.clamp(-check::LARGEST, check::LARGEST)) }
    }

    #[inline(always)]
    pub(crate) fn at<T: Real>(&self, x: T) -> T {
        self.shape.at(x) * self.scale
    }

    /// The one value that stands for the part of the set within `range`, as in
    /// [`Union::defuzzify`](crate::Union::defuzzify).
    ///
    /// # Errors
    /// Unless the range is finite and in order.
    pub fn defuzzify(&self, method: Defuzzifier, range: [f64; 2]) -> Result<Option<f64>, Error> {
        let universe = self.alone_in(range)?;
        Ok(universe.whole().defuzzify(method))
    }

    pub(crate) fn alone_in(&self, range: [f64; 2]) -> Result<Universe, Error> {
        Universe::new(range, vec![self.clone().into()], Implication::Product, Aggregation::Maximum)
    }
}

impl TryFrom<Shape> for Membership {
    type Error = Error;

    fn try_from(shape: Shape) -> Result<Self, Error> {
        shape.check().map(|()| Self { shape, scale: 1.0 })
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Error, Membership, Shape};

    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) struct Saved {
        #[serde(flatten)]
        shape: Shape,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        scale: Option<f64>,
    }

    impl TryFrom<Saved> for Membership {
        type Error = Error;

        fn try_from(Saved { shape, scale }: Saved) -> Result<Self, Error> {
            Self::try_from(shape)?.scaled(scale.unwrap_or(1.0))
        }
    }

    impl From<Membership> for Saved {
        fn from(Membership { shape, scale }: Membership) -> Self {
            Self { shape, scale: (scale != 1.0).then_some(scale) }
        }
    }
}
