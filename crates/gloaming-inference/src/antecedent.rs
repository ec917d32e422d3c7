//! The "if" part of a rule.

use gloaming_sets::Hedge;

/// How deeply brackets and `not` may nest in one rule.
pub const MAX_NESTING: usize = 32;

/// "This input is that term."
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Condition {
    /// The position of the input in the system.
    pub input: usize,
    /// The position of the term in the input.
    pub term: usize,
    /// The words before the term, such as "not very", in that order.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Vec::is_empty"))]
    pub hedges: Vec<Hedge>,
}

/// Conditions joined by "and", "or" and "not".
///
/// ```
/// use gloaming_inference::Antecedent;
///
/// // Each pair is the position of an input and that of one of its terms.
/// let either = Antecedent::any([(1, 0), (2, 0)]);
/// let when = Antecedent::all([(0, 1).into(), !either]);
/// assert_eq!(when.iter().map(|condition| condition.input).collect::<Vec<_>>(), [0, 1, 2]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Antecedent {
    /// All must hold. With none, the rule always fires.
    And(Vec<Self>),
    /// Any may hold.
    Or(Vec<Self>),
    /// The complement.
    Not(Box<Self>),
    /// One condition.
    #[cfg_attr(feature = "serde", serde(untagged))]
    Is(Condition),
}

/// What joins conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Connective {
    /// All must hold.
    #[default]
    And,
    /// Any may hold.
    Or,
}

impl Condition {
    /// An input and one of its terms, by position.
    pub fn new(input: usize, term: usize) -> Self {
        Self { input, term, hedges: Vec::new() }
    }

    /// The same under one more hedge, which is spoken first.
    #[must_use]
    pub fn hedged(mut self, hedge: Hedge) -> Self {
        self.hedges.insert(0, hedge);
        self
    }
}

impl Connective {
    /// The word, as rules spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::And => "and",
            Self::Or => "or",
        }
    }

    pub(crate) fn join(self, parts: Vec<Antecedent>) -> Antecedent {
        match self {
            Self::And => Antecedent::And(parts),
            Self::Or => Antecedent::Or(parts),
        }
    }
}

impl Antecedent {
    /// What always holds.
    pub const ALWAYS: Self = Self::And(Vec::new());

    /// Parts joined by "and": conditions, pairs of an input and a term, or other antecedents.
    pub fn all(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::joined(Connective::And, parts.into_iter().map(Into::into))
    }

    /// Parts joined by "or".
    pub fn any(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::joined(Connective::Or, parts.into_iter().map(Into::into))
    }

    /// Leaves out the brackets that change nothing.
    pub(crate) fn joined(connective: Connective, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match (part.bare(), connective) {
                (Self::And(inner), Connective::And) | (Self::Or(inner), Connective::Or) => {
                    flat.extend(inner);
                }
                (part, _) => flat.push(part),
            }
        }
        if flat.contains(&Self::ALWAYS) { Self::ALWAYS } else { connective.join(flat).outermost() }
    }

    /// Without a connective that has one part.
    fn bare(self) -> Self {
        match self {
            Self::And(mut parts) | Self::Or(mut parts) if parts.len() == 1 => {
                parts.remove(0).bare()
            }
            other => other,
        }
    }

    /// The one form that a rule holds: a list, which is joined by "and" unless it has two parts.
    pub(crate) fn outermost(self) -> Self {
        match self.bare() {
            Self::Or(parts) if parts.len() > 1 => Self::Or(parts),
            Self::And(parts) | Self::Or(parts) => Self::And(parts),
            single => Self::And(vec![single]),
        }
    }

    /// What joins its outermost [`parts`](Self::parts).
    pub fn connective(&self) -> Connective {
        if matches!(self, Self::Or(_)) { Connective::Or } else { Connective::And }
    }

    /// What "and" or "or" joins, or else itself alone.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::And(parts) | Self::Or(parts) => parts,
            single => std::slice::from_ref(single),
        }
    }

    /// Every condition at any depth, in the order of writing.
    pub fn iter(&self) -> std::vec::IntoIter<&Condition> {
        let mut conditions = Vec::new();
        let mut open = vec![self];
        while let Some(part) = open.pop() {
            match part {
                Self::And(parts) | Self::Or(parts) => open.extend(parts.iter().rev()),
                Self::Not(inner) => open.push(inner),
                Self::Is(condition) => conditions.push(condition),
            }
        }
        conditions.into_iter()
    }

    /// The first condition.
    pub fn first(&self) -> Option<&Condition> {
        self.iter().next()
    }

    /// Whether it has no condition, and so always holds.
    pub fn is_empty(&self) -> bool {
        self.parts().is_empty()
    }

    /// Whether it is a plain list of conditions, with no brackets.
    pub fn is_flat(&self) -> bool {
        self.parts().iter().all(|part| matches!(part, Self::Is(_)))
    }

    /// Whether "not" stands before brackets anywhere in it.
    pub(crate) fn negates_brackets(&self) -> bool {
        match self {
            Self::Is(_) => false,
            Self::Not(_) => true,
            Self::And(parts) | Self::Or(parts) => parts.iter().any(Self::negates_brackets),
        }
    }

    /// Whether it has at most so many levels, and no empty brackets.
    pub(crate) fn nests_within(&self, levels: usize) -> bool {
        let inner = match self {
            Self::Is(_) => return true,
            Self::Not(inner) => std::slice::from_ref(&**inner),
            Self::And(parts) | Self::Or(parts) => parts,
        };
        levels > 0 && inner.iter().all(|part| !part.is_empty() && part.nests_within(levels - 1))
    }

    /// With every "not" moved onto the conditions, by De Morgan's laws.
    pub(crate) fn with_negation_inside(&self, is_negated: bool) -> Self {
        match self {
            Self::Is(condition) if is_negated => condition.clone().hedged(Hedge::Not).into(),
            Self::Is(_) => self.clone(),
            Self::Not(inner) => inner.with_negation_inside(!is_negated),
            Self::And(parts) | Self::Or(parts) => {
                let parts = parts.iter().map(|part| part.with_negation_inside(is_negated));
                let is_or = matches!(self, Self::Or(_)) != is_negated;
                if is_or { Self::any(parts) } else { Self::all(parts) }
            }
        }
    }
}

impl std::ops::Not for Antecedent {
    type Output = Self;

    fn not(self) -> Self {
        match self.bare() {
            Self::Is(condition) => condition.hedged(Hedge::Not).into(),
            other => Self::Not(Box::new(other)),
        }
    }
}

impl From<Condition> for Antecedent {
    fn from(condition: Condition) -> Self {
        Self::Is(condition)
    }
}

impl From<(usize, usize)> for Antecedent {
    fn from((input, term): (usize, usize)) -> Self {
        Condition::new(input, term).into()
    }
}

impl<'a> IntoIterator for &'a Antecedent {
    type Item = &'a Condition;
    type IntoIter = std::vec::IntoIter<&'a Condition>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
