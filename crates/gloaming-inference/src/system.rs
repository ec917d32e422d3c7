use std::sync::Arc;

use crate::evaluation::plan::Plan;
use crate::{Antecedent, Error, Operators, Rule, Variable, validity};

/// A checked rule system.
///
/// It is a TSK system if its rules conclude functions, and a Mamdani system if they conclude terms.
/// It is of type 2 if any term has a lower function.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Parts", into = "Parts"))]
pub struct RuleSystem {
    pub(crate) parts: Arc<Parts>,
    pub(crate) plan: Arc<Plan>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub(crate) struct Parts {
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "String::is_empty"))]
    pub name: String,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Variable>,
    pub rules: Vec<Rule>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub operators: Option<Operators>,
}

impl Parts {
    pub(crate) fn operators(&self) -> Operators {
        self.operators.unwrap_or_else(|| self.usual_operators())
    }

    fn usual_operators(&self) -> Operators {
        if self.has_functions() { Operators::TSK } else { Operators::MAMDANI }
    }

    pub(crate) fn has_functions(&self) -> bool {
        self.rules.iter().flat_map(|rule| &rule.then).any(|then| then.linear().is_some())
    }

    pub(crate) fn is_type_2(&self) -> bool {
        let mut terms =
            self.inputs.iter().chain(&self.outputs).flat_map(|variable| &variable.terms);
        terms.any(|term| term.lower.is_some())
    }
}

impl RuleSystem {
    /// Checks the parts and joins them, under [`Operators::TSK`] if a rule concludes a function and
    /// otherwise under [`Operators::MAMDANI`].
    ///
    /// # Errors
    /// If a range is backwards, a rule refers to something that does not exist, a weight is not
    /// from 0 to 1, a function lacks one finite slope for each input, or rules conclude more
    /// sets of one output than a [`Universe`](gloaming_sets::Universe) holds.
    pub fn new(
        inputs: Vec<Variable>,
        outputs: Vec<Variable>,
        rules: Vec<Rule>,
    ) -> Result<Self, Error> {
        Parts { name: String::new(), inputs, outputs, rules, operators: None }.try_into()
    }

    /// [`new`](Self::new) and [`using`](Self::using) in one, which lays the system out only once.
    ///
    /// # Errors
    /// Those of both.
    pub fn with_operators(
        inputs: Vec<Variable>,
        outputs: Vec<Variable>,
        rules: Vec<Rule>,
        operators: Operators,
    ) -> Result<Self, Error> {
        Parts { name: String::new(), inputs, outputs, rules, operators: Some(operators) }.try_into()
    }

    /// The same rules under other operators.
    ///
    /// # Errors
    /// If the defuzzifier does not suit the rules.
    pub fn using(self, operators: Operators) -> Result<Self, Error> {
        Parts { operators: Some(operators), ..self.into() }.try_into()
    }

    /// The same system with a name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.parts).name = name.into();
        self
    }

    /// The name, which may be empty.
    pub fn name(&self) -> &str {
        &self.parts.name
    }

    /// The inputs, in the order of the columns that [`predict`](Self::predict) takes.
    pub fn inputs(&self) -> &[Variable] {
        &self.parts.inputs
    }

    /// The outputs.
    pub fn outputs(&self) -> &[Variable] {
        &self.parts.outputs
    }

    /// The rules.
    pub fn rules(&self) -> &[Rule] {
        &self.parts.rules
    }

    /// The operators.
    pub fn operators(&self) -> Operators {
        self.plan.operators
    }

    /// The operators of one output, which may be made crisp in its own way.
    ///
    /// # Panics
    /// If there is no such output.
    pub fn operators_of(&self, output: usize) -> Operators {
        self.outputs()[output].operators(self.operators())
    }

    /// Whether any rule concludes a function.
    pub fn is_tsk(&self) -> bool {
        self.parts.has_functions()
    }

    /// Whether any term has a lower function.
    pub fn is_type_2(&self) -> bool {
        self.plan.lower.is_some()
    }
}

impl PartialEq for RuleSystem {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl TryFrom<Parts> for RuleSystem {
    type Error = Error;

    fn try_from(mut parts: Parts) -> Result<Self, Error> {
        // One system has one saved form.
        parts.operators = parts.operators.filter(|&given| given != parts.usual_operators());
        for rule in &mut parts.rules {
            rule.when = std::mem::replace(&mut rule.when, Antecedent::ALWAYS).outermost();
        }
        validity::check(&parts)?;
        Ok(Self { plan: Arc::new(Plan::new(&parts)?), parts: Arc::new(parts) })
    }
}

impl From<RuleSystem> for Parts {
    fn from(system: RuleSystem) -> Self {
        Arc::unwrap_or_clone(system.parts)
    }
}
