//! A system as source code.
//!
//! There is one generator, and it writes C. A page's script is that same C in double precision,
//! with its declarations respelt as JavaScript.

mod body;
mod code;
mod cuts;
mod javascript;
mod self_test;
mod sets;

use self::code::{Code, Language};
use crate::{Error, RuleSystem};

/// A system, with what is done to a row before it and to its answers after it.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    /// The rules.
    pub system: &'a RuleSystem,
    /// What a row holds.
    pub fields: Vec<Field>,
    /// Where each of the system's inputs comes from.
    pub feeds: Vec<Feed>,
    /// What becomes of the system's outputs.
    pub link: Link,
    /// The names of the answers.
    pub answers: Vec<String>,
}

/// One value of a row.
#[derive(Clone, Debug)]
pub struct Field {
    /// The column's name.
    pub name: String,
    /// Where the answer changes.
    pub range: [f64; 2],
    /// Of a column of text, which is given as a position in this list.
    pub levels: Vec<String>,
    /// Whether a row is answered where this is NaN.
    pub is_optional: bool,
}

/// One input of a system, from the field in a position.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Feed {
    /// The number, or what stands in for NaN.
    Number { field: usize, stand_in: Option<f64> },
    /// A value for each level, and one for any other code.
    Levels { field: usize, values: Vec<f64>, stand_in: Option<f64> },
    /// 1 if the number's being NaN is as `is_missing` says, and otherwise 0.
    Missing { field: usize, is_missing: bool },
}

impl Feed {
    /// The position of the field that it reads.
    pub fn field(&self) -> usize {
        let (Self::Number { field, .. } | Self::Levels { field, .. } | Self::Missing { field, .. }) =
            self;
        *field
    }
}

/// From a system's outputs to a model's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// They are the answers.
    Identity,
    /// None is below 0.
    Floor,
    /// The one output is the log-odds of the second of two classes.
    Logistic,
    /// Each is the logarithm of a class's probability, but for a constant.
    Softmax,
}

/// A model's own answers for a row, with NaN where there is none.
pub type Oracle<'a> = &'a mut dyn FnMut(&[f64]) -> Vec<f64>;

impl RuleSystem {
    /// One C99 file that defines `void NAME_evaluate(const float *inputs, float *outputs)`, and
    /// `int NAME_self_test(void)`, which counts the answers that differ from this system's. It uses no
    /// heap and no library but libm. An output with no answer is NaN.
    ///
    /// Characters of `name` that C does not allow become `_`.
    ///
    /// # Errors
    /// If the system is of type 2, or has a number that a `float` cannot hold.
    pub fn to_c(&self, name: &str) -> Result<String, Error> {
        let mut evaluator = self.evaluator();
        let mut oracle = |row: &[f64]| match evaluator.evaluate(row) {
            Ok(answers) => answers.iter().map(|answer| answer.unwrap_or(f64::NAN)).collect(),
            Err(_) => vec![f64::NAN; self.outputs().len()],
        };
        Program::from(self).to_c(name, &mut oracle)
    }
}

impl<'a> From<&'a RuleSystem> for Program<'a> {
    fn from(system: &'a RuleSystem) -> Self {
        let fields = system.inputs().iter().map(|input| Field {
            name: input.name.to_string(),
            range: input.active_range(),
            levels: Vec::new(),
            is_optional: false,
        });
        let feeds = (0..system.inputs().len()).map(|field| Feed::Number { field, stand_in: None });
        Self {
            system,
            fields: fields.collect(),
            feeds: feeds.collect(),
            link: Link::Identity,
            answers: system.outputs().iter().map(|output| output.name.to_string()).collect(),
        }
    }
}

impl Program<'_> {
    /// As [`RuleSystem::to_c`], with a self-test against `oracle`.
    ///
    /// # Errors
    /// As there.
    pub fn to_c(&self, name: &str, oracle: Oracle) -> Result<String, Error> {
        let name = code::identifier(name, "model");
        let mut code = Code::new(Language::C);
        code.reserve(&name);
        self.write_evaluate(&mut code, &format!("{name}_evaluate"))?;
        self.write_self_test(&mut code, &name, oracle);
        Ok(format!("{}\n{}", self.header(&name), code.finish()?))
    }

    /// A script that defines `evaluate(inputs, outputs)`, which also fills `seen`: the `degrees` of each
    /// input's terms, each rule's `strengths`, and for each output the `values` of its rules or the
    /// `pieces` of its set. It holds none of the user's text.
    ///
    /// # Errors
    /// If the system is of type 2.
    pub fn to_javascript(&self) -> Result<String, Error> {
        let mut code = Code::new(Language::JavaScript);
        self.write_evaluate(&mut code, "evaluate")?;
        Ok(javascript::from_c(&code.finish()?))
    }

    fn header(&self, name: &str) -> String {
        let mut lines = vec![
            format!(
                "{name}: fuzzy rules in C99, written by gloaming. They need libm, and no heap."
            ),
            String::new(),
            format!("    void {name}_evaluate(const float *inputs, float *outputs);"),
            format!("    int {name}_self_test(void);"),
            String::new(),
        ];
        for (index, field) in self.fields.iter().enumerate() {
            let missing = if field.is_optional { ", or NAN if it is missing" } else { "" };
            lines.push(format!("inputs[{index}]   {}{missing}", field.name));
            lines.extend(
                field
                    .levels
                    .iter()
                    .enumerate()
                    .map(|(code, level)| format!("              {code} for {level}")),
            );
        }
        lines.extend(
            self.answers
                .iter()
                .enumerate()
                .map(|(index, answer)| format!("outputs[{index}]  {answer}")),
        );
        lines.extend([
            String::new(),
            "An output with no answer is NAN, so do not compile with -ffast-math. The self-test returns".into(),
            "how many of its answers differ from gloaming's. With -DGLOAMING_MAIN it is the whole program.".into(),
        ]);
        let lines =
            lines.iter().map(|line| format!(" * {}", code::as_comment(line)).trim_end().to_owned());
        format!("/*\n{}\n */\n", lines.collect::<Vec<_>>().join("\n"))
    }
}
