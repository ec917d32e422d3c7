//! Degrees as expressions, either plain or in logarithms.

use gloaming_sets::{Hedge, Membership, Shape, TConorm, TNorm};

use super::code::Code;
use crate::Error;

/// A degree, or its natural logarithm.
pub(super) enum Degree {
    Plain(String),
    Log(String),
}

impl Degree {
    /// The expression, in logarithms or not.
    pub(super) fn written(self, in_logs: bool) -> String {
        match (self, in_logs) {
            (Self::Plain(degree), true) => format!("logf({degree})"),
            (Self::Log(log), false) => format!("expf({log})"),
            (Self::Plain(text) | Self::Log(text), _) => text,
        }
    }

    /// Under hedges, of which the last applies first.
    pub(super) fn hedged(self, hedges: &[Hedge]) -> Result<Self, Error> {
        hedges.iter().rev().try_fold(self, |degree, hedge| {
            Ok(match (degree, hedge) {
                (Self::Log(log), Hedge::Not) => Self::Log(format!("ln_complement({log})")),
                (Self::Log(log), Hedge::Somewhat) => Self::Log(format!("({log}) / 2")),
                (Self::Log(log), Hedge::Very) => Self::Log(format!("2 * ({log})")),
                (Self::Log(log), Hedge::Extremely) => Self::Log(format!("3 * ({log})")),
                (degree, hedge) => {
                    let function = match hedge {
                        Hedge::Not => "complement",
                        Hedge::Somewhat => "sqrtf",
                        Hedge::Very => "very",
                        Hedge::Extremely => "extremely",
                        Hedge::Indeed => "ease",
                        Hedge::Seldom => "seldom",
                        other => return Err(unsupported(other)),
                    };
                    Self::Plain(format!("{function}({})", degree.written(false)))
                }
            })
        })
    }
}

pub(super) fn unsupported(what: impl std::fmt::Debug) -> Error {
    Error::Unwritable { format: ".c", what: format!("{what:?}") }
}

impl Code {
    /// The degree of `x` in a set. A table of its points is named after `words`.
    pub(super) fn degree(
        &mut self,
        set: &Membership,
        x: &str,
        words: &[&str],
    ) -> Result<Degree, Error> {
        use Degree::{Log, Plain};
        let mut call = |function: &str, parameters: &[f64]| {
            let parameters: Vec<_> = parameters.iter().map(|&value| self.place(value)).collect();
            format!("{function}({x}, {})", parameters.join(", "))
        };
        let degree = match *set.shape() {
            Shape::Triangle { corners } => Plain(call("triangle", &corners)),
            Shape::Singleton { at } => Plain(call("triangle", &[at; 3])),
            Shape::Trapezoid { corners } => Plain(call("trapezoid", &corners)),
            Shape::RampUp { corners } => Plain(call("rise", &corners)),
            Shape::RampDown { corners } => Plain(call("fall", &corners)),
            Shape::S { corners } => Plain(format!("ease({})", call("rise", &corners))),
            Shape::Z { corners } => Plain(format!("ease({})", call("fall", &corners))),
            Shape::Pi { corners: [a, b, c, d] } => {
                Plain(format!("ease({}) * ease({})", call("rise", &[a, b]), call("fall", &[c, d])))
            }
            Shape::Cosine { center, width } => Plain(call("cosine", &[center, width])),
            Shape::Concave { inflection, end } => Plain(call("concave", &[inflection, end])),
            Shape::SigmoidDifference { centers: [a, b], slopes: [s, t] } => {
                Plain(call("sigmoid_difference", &[a, s, b, t]))
            }
            Shape::Gaussian { center, width } => Log(call("ln_gaussian", &[center, width])),
            Shape::TwoSidedGaussian { centers: [a, b], widths: [s, t] } => {
                Log(call("ln_two_sided_gaussian", &[a, s, b, t]))
            }
            Shape::GaussianOverlap { centers: [a, b], width } => Log(format!(
                "lesser({}, {})",
                call("ln_gaussian", &[a, width]),
                call("ln_gaussian", &[b, width])
            )),
            Shape::Bell { center, width, slope } => Log(call("ln_bell", &[center, width, slope])),
            Shape::Spike { center, width } => Log(call("ln_spike", &[center, width])),
            Shape::Sigmoid { center, slope } => Log(call("ln_sigmoid", &[center, slope])),
            Shape::SigmoidProduct { centers: [a, b], slopes: [s, t] } => {
                Log(format!("{} + {}", call("ln_sigmoid", &[a, s]), call("ln_sigmoid", &[b, t])))
            }
            Shape::PiecewiseLinear { ref points } => {
                let items: Vec<_> =
                    points.as_flattened().iter().map(|&value| self.place(value)).collect();
                let table = self.table("float", &[words, &["points"]].concat(), &items);
                Plain(format!("polyline({x}, {table}, {})", points.len()))
            }
            ref other => return Err(unsupported(other)),
        };
        Ok(self.scaled(degree, set.scale()))
    }

    pub(super) fn scaled(&mut self, degree: Degree, scale: f64) -> Degree {
        match degree {
            _ if scale == 1.0 => degree,
            Degree::Plain(degree) => Degree::Plain(format!("{} * {degree}", self.number(scale))),
            Degree::Log(log) => Degree::Log(format!("logf({}) + {log}", self.number(scale))),
        }
    }
}

/// The function or the sign that joins two degrees with "and".
pub(super) fn and(norm: TNorm, in_logs: bool) -> Result<&'static str, Error> {
    Ok(match norm {
        TNorm::Minimum => "lesser",
        TNorm::Product if in_logs => "+",
        TNorm::Product => "*",
        TNorm::Lukasiewicz => "lukasiewicz_and",
        TNorm::Drastic => "drastic_and",
        TNorm::Einstein => "einstein_and",
        TNorm::Hamacher => "hamacher_and",
        TNorm::Nilpotent => "nilpotent_and",
        other => return Err(unsupported(other)),
    })
}

pub(super) fn or(norm: TConorm, in_logs: bool) -> Result<&'static str, Error> {
    Ok(match norm {
        TConorm::Maximum => "greater",
        TConorm::ProbabilisticOr if in_logs => "ln_probabilistic_or",
        TConorm::ProbabilisticOr => "probabilistic_or",
        TConorm::Lukasiewicz => "lukasiewicz_or",
        TConorm::Drastic => "drastic_or",
        TConorm::Einstein => "einstein_or",
        TConorm::Hamacher => "hamacher_or",
        TConorm::Nilpotent => "nilpotent_or",
        other => return Err(unsupported(other)),
    })
}
