//! The function that evaluates a row: inputs, terms, rules, and then outputs.

use std::collections::{BTreeMap, HashSet};

use gloaming_sets::{Aggregation, Defuzzifier, Hedge, Implication, TConorm};

use super::code::{Code, Language};
use super::cuts::cuts;
use super::sets::{self, Degree, unsupported};
use super::{Feed, Link, Program};
use crate::evaluation::plan::{Joined, Output, Weighted};
use crate::{Antecedent, Connective, Error, Linear, RuleSystem, readable};

struct Body<'a> {
    system: &'a RuleSystem,
    code: &'a mut Code,
    /// Whether degrees and strengths are held as logarithms, which tails cannot make underflow.
    in_logs: bool,
    /// The variable of each input that is read.
    inputs: BTreeMap<usize, String>,
    /// The variable of each input's term that is needed.
    terms: BTreeMap<(usize, usize), String>,
}

impl Program<'_> {
    pub(super) fn write_evaluate(&self, code: &mut Code, name: &str) -> Result<(), Error> {
        let system = self.system;
        if system.is_type_2() {
            return Err(Error::Unwritable { format: ".c", what: "a type-2 set".into() });
        }
        system
            .inputs()
            .iter()
            .chain(system.outputs())
            .for_each(|variable| code.check_divisor(variable.span()));
        if code.language == Language::C {
            code.line(format!("void {name}(const float *inputs, float *outputs);\n"));
        }
        code.line(format!("void {name}(const float *inputs, float *outputs) {{"));
        self.write_checks(code);

        let has_logs = matches!(system.operators().or, TConorm::Maximum | TConorm::ProbabilisticOr);
        let in_logs = has_logs && system.plan.upper.has_logs();
        let mut body =
            Body { system, code, in_logs, inputs: BTreeMap::new(), terms: BTreeMap::new() };
        let rules = body.needed_rules();
        body.write_inputs(&self.feeds, &rules);
        body.write_terms(&rules)?;
        body.write_rules(&rules)?;
        (0..system.outputs().len()).try_for_each(|output| body.write_output(output))?;
        match self.link {
            Link::Identity => {}
            Link::Floor => code.statement("if (outputs[0] < 0) outputs[0] = 0;"),
            Link::Logistic => {
                code.comment("The total is the log-odds of the second class");
                code.statement("outputs[1] = outputs[0];");
                code.statement("outputs[0] = 0;");
                code.statement("softmax(outputs, 2);");
            }
            Link::Softmax => code.statement(format!("softmax(outputs, {});", self.answers.len())),
        }
        code.line("}");
        Ok(())
    }

    fn write_checks(&self, code: &mut Code) {
        let each_field = format!("for (int i = 0; i < {}; i++)", self.fields.len());
        code.statement(format!(
            "for (int i = 0; i < {}; i++) outputs[i] = NAN;",
            self.answers.len()
        ));
        if !self.fields.iter().any(|field| field.is_optional) {
            return code.statement(format!("{each_field} if (!isfinite(inputs[i])) return;"));
        }
        code.statement(format!("{each_field} if (isinf(inputs[i])) return;"));
        code.statement("int known = 0;");
        for (index, field) in self.fields.iter().enumerate() {
            code.statement(match field.levels.len() {
                0 => format!("if (!isnan(inputs[{index}])) known++;"),
                levels => {
                    format!("if (inputs[{index}] >= 0 && inputs[{index}] < {levels}) known++;")
                }
            });
        }
        code.statement("if (known == 0) return;");
    }
}

impl Body<'_> {
    /// A page shows every rule and term, but a compiler warns of those that play no part.
    fn shows_all(&self) -> bool {
        self.code.language == Language::JavaScript
    }

    fn needed_rules(&self) -> Vec<usize> {
        let concluding: HashSet<_> =
            self.system.plan.outputs.iter().flat_map(Output::rules).collect();
        (0..self.system.rules().len())
            .filter(|rule| self.shows_all() || concluding.contains(rule))
            .collect()
    }

    fn write_inputs(&mut self, feeds: &[Feed], rules: &[usize]) {
        let mut is_read = vec![self.shows_all(); self.system.inputs().len()];
        for rule in rules.iter().map(|&rule| &self.system.rules()[rule]) {
            rule.when.iter().for_each(|when| is_read[when.input] = true);
            for linear in rule.then.iter().filter_map(crate::Conclusion::linear) {
                is_read
                    .iter_mut()
                    .zip(&linear.slopes)
                    .for_each(|(is_read, &slope)| *is_read |= slope != 0.0);
            }
        }
        let code = &mut *self.code;
        code.line("");
        for (index, (feed, input)) in
            feeds.iter().zip(self.system.inputs()).enumerate().filter(|(index, _)| is_read[*index])
        {
            let words = ["in", &input.name.to_string()];
            let name = code.name(&words);
            let mut value = match *feed {
                Feed::Number { field, stand_in: None } => format!("inputs[{field}]"),
                Feed::Number { field, stand_in: Some(stand_in) } => {
                    format!("or_else(inputs[{field}], {})", code.number(stand_in))
                }
                Feed::Missing { field, is_missing } => {
                    format!(
                        "isnan(inputs[{field}]) ? {} : {}",
                        u8::from(is_missing),
                        u8::from(!is_missing)
                    )
                }
                Feed::Levels { field, ref values, stand_in } => {
                    let items: Vec<_> = values.iter().map(|&value| code.number(value)).collect();
                    let table = code.table("float", &[words[0], words[1], "by level"], &items);
                    format!(
                        "level_value(inputs[{field}], {table}, {}, {})",
                        values.len(),
                        code.number(stand_in.unwrap_or(f64::NAN))
                    )
                }
            };
            if input.clamp {
                value = format!(
                    "within({value}, {}, {})",
                    code.place(input.range[0]),
                    code.place(input.range[1])
                );
            }
            code.statement(format!("const float {name} = {value};"));
            if matches!(feed, Feed::Levels { stand_in: None, .. }) {
                code.statement(format!("if (isnan({name})) return;"));
            }
            self.inputs.insert(index, name);
        }
    }

    fn write_terms(&mut self, rules: &[usize]) -> Result<(), Error> {
        let conditions = rules.iter().flat_map(|&rule| &self.system.rules()[rule].when);
        let used: HashSet<_> = conditions.map(|when| (when.input, when.term)).collect();
        self.code.line("");
        if self.in_logs {
            self.code.comment(
                "Degrees and strengths are logarithms, so that the faintest can still be compared",
            );
        }
        for (&index, x) in &self.inputs {
            let input = &self.system.inputs()[index];
            let column = input.name.to_string();
            let mut shown = Vec::new();
            for (place, term) in input.terms.iter().enumerate() {
                if self.shows_all() || used.contains(&(index, place)) {
                    let words = [column.as_str(), "is", &term.name];
                    let name = self.code.name(&words);
                    let degree = self.code.degree(&term.set, x, &words)?.written(self.in_logs);
                    self.code.statement(format!("const float {name} = {degree};"));
                    shown.push(self.held(name.clone()).written(false));
                    self.terms.insert((index, place), name);
                }
            }
            self.code.show(format!("seen.degrees[{index}] = [{}];", shown.join(", ")));
        }
        Ok(())
    }

    /// An expression in the form in which degrees are held.
    fn held(&self, expression: String) -> Degree {
        if self.in_logs { Degree::Log(expression) } else { Degree::Plain(expression) }
    }

    fn write_rules(&mut self, rules: &[usize]) -> Result<(), Error> {
        if rules.is_empty() {
            return Ok(());
        }
        self.code.line("");
        self.code.statement(format!("float strength[{}];", self.system.rules().len()));
        let wording = self.system.rounded_wording();
        for &index in rules {
            let rule = &self.system.rules()[index];
            let degree = self.held(self.antecedent(&rule.when)?);
            let strength = self.code.scaled(degree, rule.weight).written(self.in_logs);
            self.code.comment(&format!("{}. {}", index + 1, wording[index]));
            self.code.statement(format!("strength[{index}] = {strength};"));
        }
        self.code.show(format!(
            "seen.strengths = strength.map((held) => {});",
            self.held("held".into()).written(false)
        ));
        Ok(())
    }

    fn antecedent(&self, when: &Antecedent) -> Result<String, Error> {
        let (degree, hedges) = match when {
            Antecedent::Is(condition) => {
                (self.terms[&(condition.input, condition.term)].clone(), &condition.hedges[..])
            }
            Antecedent::Not(inner) => (self.antecedent(inner)?, &[Hedge::Not][..]),
            list => (self.list(list)?, &[][..]),
        };
        Ok(self.held(degree).hedged(hedges)?.written(self.in_logs))
    }

    fn list(&self, list: &Antecedent) -> Result<String, Error> {
        let operators = self.system.operators();
        let join = match list.connective() {
            Connective::And => sets::and(operators.and, self.in_logs)?,
            Connective::Or => sets::or(operators.or, self.in_logs)?,
        };
        let parts: Vec<_> =
            list.parts().iter().map(|part| self.antecedent(part)).collect::<Result<_, _>>()?;
        Ok(match join {
            _ if parts.is_empty() => if self.in_logs { "0" } else { "1" }.into(),
            "+" | "*" => parts.join(&format!(" {join} ")),
            function => nested_calls(function, &parts),
        })
    }

    fn write_output(&mut self, index: usize) -> Result<(), Error> {
        let variable = &self.system.outputs()[index];
        let name = variable.name.to_string();
        let plan = &self.system.plan.outputs[index];
        let rules = plan.rules();
        self.code.line("");
        self.code.statement(format!("{{{}", self.code.remark(&name)));
        if self.in_logs && !rules.is_empty() {
            self.code.max_index = self.code.max_index.max(self.system.rules().len());
            let items: Vec<_> = rules.iter().map(usize::to_string).collect();
            let table = self.code.table("Index", &["out", &name, "rules"], &items);
            let top = format!("strongest(strength, {table}, {})", rules.len());
            let shift = if self.system.plan.rescales[index] { top } else { format!("lift({top})") };
            self.code.statement(format!("    const float shift = {shift};"));
        }
        let mut answer = match plan {
            _ if rules.is_empty() => "NAN".into(),
            Output::Weighted(weighted) => self.weighted(index, weighted),
            Output::Joined(joined) => self.joined(index, &name, joined)?,
        };
        if let Some(default) = variable.default {
            answer = format!("or_else({answer}, {})", self.code.number(default));
        }
        if variable.clamp {
            answer = format!(
                "within({answer}, {}, {})",
                self.code.place(variable.range[0]),
                self.code.place(variable.range[1])
            );
        }
        self.code.statement(format!("    outputs[{index}] = {answer};"));
        self.code.statement("}");
        Ok(())
    }

    fn strength(&self, rule: usize) -> String {
        if self.in_logs {
            format!("expf(strength[{rule}] - shift)")
        } else {
            format!("strength[{rule}]")
        }
    }

    fn weighted(&mut self, index: usize, weighted: &Weighted) -> String {
        self.code.statement("    float sums[2] = {0};");
        self.code.show(format!("    seen.values[{index}] = [];"));
        for (rule, function) in &weighted.rules {
            let mut value = self.function(function);
            if self.shows_all() {
                value = format!("seen.values[{index}][{rule}] = {value}");
            }
            self.code.statement(format!("    add(sums, {}, {value});", self.strength(*rule)));
        }
        if weighted.averaged { "weighted_average(sums)" } else { "weighted_sum(sums)" }.into()
    }

    /// An input far from zero, such as a year, is measured from within its range, or a float would
    /// lose the answer to cancellation.
    fn function(&mut self, linear: &Linear) -> String {
        let mut constant = linear.constant;
        let mut terms = Vec::new();
        for (index, &slope) in linear.slopes.iter().enumerate().filter(|(_, slope)| **slope != 0.0)
        {
            let input = &self.system.inputs()[index];
            let middle = input.range[0].midpoint(input.range[1]);
            let mut x = self.inputs[&index].clone();
            if middle.abs() > 2.0 * input.span() {
                let origin = f64::from(readable(middle, 4).parse().unwrap_or(middle as f32));
                constant += slope * origin;
                x = format!("({x} - {})", self.code.number(origin));
            }
            terms.push(format!(
                " {} {} * {x}",
                if slope < 0.0 { '-' } else { '+' },
                self.code.number(slope.abs())
            ));
        }
        self.code.number(constant) + &terms.concat()
    }

    fn joined(&mut self, index: usize, name: &str, joined: &Joined) -> Result<String, Error> {
        let (answer, seeks_maxima) = match joined.operators.defuzzifier {
            Defuzzifier::Centroid => ("centroid(&all)", false),
            Defuzzifier::Bisector => ("bisector(&all)", false),
            Defuzzifier::SmallestOfMaxima => ("maxima(&all, -1)", true),
            Defuzzifier::MeanOfMaxima => ("maxima(&all, 0)", true),
            Defuzzifier::MeanOfFirstMaxima => ("maxima(&all, -2)", true),
            Defuzzifier::LargestOfMaxima => ("maxima(&all, 1)", true),
            other => return Err(unsupported(other)),
        };
        let output = self.describe(index, name, joined, seeks_maxima)?;
        self.code.statement("    Union all;");
        self.code.statement(format!("    begin(&all, &{output});"));
        for &(rule, set) in &joined.rules {
            self.code.statement(format!("    conclude(&all, {set}, {});", self.strength(rule)));
        }
        self.code.show(format!("    seen.pieces[{index}] = [];"));
        for sweep in ["sweep", "sweep_spikes"] {
            self.code.show(format!("    {sweep}(&all, record, seen.pieces[{index}]);"));
        }
        Ok(answer.into())
    }

    /// Defines an output's sets and operators for the runtime, and returns their name.
    fn describe(
        &mut self,
        index: usize,
        name: &str,
        joined: &Joined,
        seeks_maxima: bool,
    ) -> Result<String, Error> {
        let code = &mut *self.code;
        let variable = &self.system.outputs()[index];
        let sets = joined.upper.sets();
        let function = code.name(&["out", name, "degree"]);
        let mut lines = vec![
            format!("static float {function}(int set, float y) {{"),
            "    switch (set) {".into(),
        ];
        for (place, hedged) in sets.iter().enumerate() {
            let term = variable
                .terms
                .iter()
                .find(|term| term.set == hedged.set)
                .map_or("", |term| &term.name);
            let degree = code
                .degree(&hedged.set, "y", &["out", name, "is", term])?
                .hedged(&hedged.hedges)?;
            let label =
                if place + 1 < sets.len() { format!("case {place}") } else { "default".into() };
            lines.push(format!(
                "    {label}: return {};{}",
                degree.written(false),
                code.remark(term)
            ));
        }
        code.define(lines.join("\n") + "\n    }\n}");

        let cuts = cuts(sets, variable.range, seeks_maxima, code.language);
        let mut table = |what: &str, values: &[f64]| {
            let mut items: Vec<_> = values.iter().map(|&value| code.number(value)).collect();
            items.dedup();
            if items.is_empty() {
                ("0".into(), 0)
            } else {
                (code.table("float", &["out", name, what], &items), items.len())
            }
        };
        let (cuts, cut_count) = table("cuts", &cuts);
        let (spikes, spike_count) = table("spikes", joined.upper.spikes());

        let clips = joined.operators.implication == Implication::Minimum;
        let (join, pools, steps) = match joined.operators.aggregation {
            Aggregation::Maximum => ("greater", true, 1),
            Aggregation::Sum => ("sum", !clips, 1),
            Aggregation::ProbabilisticOr => {
                ("probabilistic_or", false, if seeks_maxima { 256 } else { 8 })
            }
            other => return Err(unsupported(other)),
        };
        code.max_sets = code.max_sets.max(sets.len());
        code.max_index = code.max_index.max(sets.len());
        code.max_parts = code.max_parts.max(if pools { sets.len() } else { joined.rules.len() });
        let fields = [
            ("degree", function),
            ("imply", if clips { "lesser" } else { "product" }.into()),
            ("join", join.into()),
            ("cuts", cuts),
            ("cut_count", cut_count.to_string()),
            ("spikes", spikes),
            ("spike_count", spike_count.to_string()),
            ("clips", u8::from(clips).to_string()),
            ("covers", u8::from(join == "greater").to_string()),
            ("pools", u8::from(pools).to_string()),
            ("steps", steps.to_string()),
        ];
        let output = code.name(&["out", name]);
        let fields = fields.map(|(field, value)| format!("    .{field} = {value},\n"));
        code.define(format!("static const Output {output} = {{\n{}}};", fields.concat()));
        Ok(output)
    }
}

/// In a balanced tree, since compilers limit how deeply calls may nest.
fn nested_calls(function: &str, parts: &[String]) -> String {
    if let [only] = parts {
        return only.clone();
    }
    let (left, right) = parts.split_at(parts.len().div_ceil(2));
    format!("{function}({}, {})", nested_calls(function, left), nested_calls(function, right))
}
