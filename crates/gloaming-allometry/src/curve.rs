use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::Rule;
use crate::recipe::{Term, strengths};

/// A change of exponent, which adds `change (u - at) S` to `v`. The gate `S` is
/// `logistic((u - at) / width)`, or a step if the width is 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Hinge {
    /// The `u` at which the two phases' lines meet.
    pub at: f64,
    /// How gradual the change is, in units of `u`.
    pub width: f64,
    /// The change in slope between the two lines.
    pub change: f64,
}

impl Hinge {
    fn gate(self, u: f64) -> f64 {
        if self.width > 0.0 {
            1.0 / (1.0 + ((self.at - u) / self.width).exp())
        } else {
            f64::from(u > self.at)
        }
    }

    /// The derivative of `(u - at) S` by `u`.
    pub(crate) fn rise(self, u: f64) -> f64 {
        let gate = self.gate(u);
        if self.width > 0.0 {
            gate + (u - self.at) / self.width * gate * (1.0 - gate)
        } else {
            gate
        }
    }
}

/// A fitted relation between size and trait. Every method takes `u = ln x`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "form", rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs, reason = "each variant's formula explains its fields")]
#[non_exhaustive]
pub enum Curve {
    /// `v = level + slope (u - origin) + Σ hinges`: a power law if there are no hinges.
    Phases { origin: f64, level: f64, slope: f64, hinges: Vec<Hinge> },
    /// Huxley's law on the raw scale, `y = level exp(exponent (u - origin))`.
    Power { origin: f64, level: f64, exponent: f64 },
    /// TSK-PLA: `v` is a blend of lines in `u`, under Gaussian terms.
    Pla { rules: Vec<Rule> },
    /// TSK-MPCA: `y` is a blend of lines in `x`, under composite log-normal terms.
    Mpca { rules: Vec<Rule> },
}

impl Curve {
    /// Whether the curve was fitted to `v`, and not to `y`.
    pub fn is_logarithmic(&self) -> bool {
        matches!(self, Self::Phases { .. } | Self::Pla { .. })
    }

    /// The value in the scale of the fit.
    pub fn value(&self, u: f64) -> f64 {
        match self {
            Self::Phases { origin, level, slope, hinges } => {
                let bends =
                    hinges.iter().map(|hinge| hinge.change * (u - hinge.at) * hinge.gate(u));
                level + slope * (u - origin) + bends.sum::<f64>()
            }
            Self::Power { origin, level, exponent } => level * (exponent * (u - origin)).exp(),
            Self::Pla { .. } | Self::Mpca { .. } => self.blend(u, |rule| self.consequent(rule, u)),
        }
    }

    /// The logarithm of the fitted trait; NaN where a raw-scale curve is negative.
    pub(crate) fn log_value(&self, u: f64) -> f64 {
        if self.is_logarithmic() { self.value(u) } else { self.value(u).ln() }
    }

    /// The firing strength of each phase or rule, in order of size. They sum to 1.
    pub fn strengths(&self, u: f64) -> Vec<f64> {
        if let Self::Phases { hinges, .. } = self {
            let gates: Vec<_> = [1.0]
                .into_iter()
                .chain(hinges.iter().map(|hinge| hinge.gate(u)))
                .chain([0.0])
                .collect();
            return gates.windows(2).map(|pair| pair[0] - pair[1]).collect();
        }
        if self.rules().is_empty() { vec![1.0] } else { strengths(self.rules(), self.term(), u) }
    }

    /// The degree of a rule's term.
    pub fn degree(&self, rule: &Rule, u: f64) -> f64 {
        (-rule.distance(self.term(), u) / 2.0).exp()
    }

    /// The value of a rule's line, in the scale of the fit.
    pub fn consequent(&self, rule: &Rule, u: f64) -> f64 {
        rule.intercept + rule.slope * self.input(u)
    }

    fn term(&self) -> Term {
        if self.is_logarithmic() { Term::Gaussian } else { Term::Composite }
    }

    fn input(&self, u: f64) -> f64 {
        if self.is_logarithmic() { u } else { u.exp() }
    }

    /// The local exponent: the slope of the curve itself on log-log axes.
    pub fn local_exponent(&self, u: f64) -> f64 {
        match self {
            Self::Phases { slope, hinges, .. } => {
                slope + hinges.iter().map(|hinge| hinge.change * hinge.rise(u)).sum::<f64>()
            }
            Self::Power { exponent, .. } => *exponent,
            Self::Pla { rules } | Self::Mpca { rules } => {
                let step = 1e-4 * rules.iter().map(|rule| rule.width).fold(1.0, f64::min);
                (self.log_value(u + step) - self.log_value(u - step)) / (2.0 * step)
            }
        }
    }

    /// For TSK-PLA, the `β(x)` and `α(x)` of `y = β(x) x^α(x)`: the rules' own, blended.
    ///
    /// This exponent is not the slope of the curve, because the blend itself changes with size.
    pub fn varying_law(&self, u: f64) -> Option<(f64, f64)> {
        let law = || (self.blend(u, |rule| rule.intercept).exp(), self.blend(u, |rule| rule.slope));
        matches!(self, Self::Pla { .. }).then(law)
    }

    /// The rules of the TSK methods, in order of their centres.
    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Pla { rules } | Self::Mpca { rules } => rules,
            Self::Phases { .. } | Self::Power { .. } => &[],
        }
    }

    fn blend(&self, u: f64, value: impl Fn(&Rule) -> f64) -> f64 {
        self.rules()
            .iter()
            .zip(self.strengths(u))
            .map(|(rule, strength)| strength * value(rule))
            .sum()
    }

    /// Spans the changes of [`value`](Self::value) with the parameters whose errors are estimated:
    /// all but the widths of hinges and the terms of rules.
    pub(crate) fn gradient(&self, u: f64, gradient: &mut Vec<f64>) {
        gradient.clear();
        match self {
            Self::Phases { origin, hinges, .. } => {
                gradient.extend([1.0, u - origin]);
                gradient.extend(
                    hinges.iter().flat_map(|hinge| [(u - hinge.at) * hinge.gate(u), hinge.rise(u)]),
                );
            }
            Self::Power { origin, .. } => {
                gradient.extend([self.value(u), self.value(u) * (u - origin)]);
            }
            Self::Pla { .. } | Self::Mpca { .. } => {
                let input = self.input(u);
                gradient.extend(self.strengths(u).into_iter().flat_map(|s| [s, s * input]));
            }
        }
    }
}

/// Adds `exponent (w - origin)` to `v`, where `w` is the logarithm of a covariate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Covariate {
    pub origin: f64,
    pub exponent: f64,
}

/// A curve with its covariates.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub curve: &'a Curve,
    pub covariates: &'a [Covariate],
}

impl Form<'_> {
    /// What the covariates add to `v`.
    pub(crate) fn adjustment(self, w: ArrayView1<f64>) -> f64 {
        let term = |(covariate, w): (&Covariate, _)| covariate.exponent * (w - covariate.origin);
        self.covariates.iter().zip(w).map(term).sum()
    }

    pub(crate) fn value(self, u: f64, w: ArrayView1<f64>) -> f64 {
        self.curve.value(u) + self.adjustment(w)
    }

    /// The curve's gradient, then the covariates'.
    pub(crate) fn gradient(self, u: f64, w: ArrayView1<f64>, gradient: &mut Vec<f64>) {
        self.curve.gradient(u, gradient);
        gradient.extend(self.covariates.iter().zip(w).map(|(covariate, w)| w - covariate.origin));
    }

    /// The length of the gradient.
    pub(crate) fn width(self) -> usize {
        let mut gradient = Vec::new();
        self.curve.gradient(0.0, &mut gradient);
        gradient.len() + self.covariates.len()
    }
}
