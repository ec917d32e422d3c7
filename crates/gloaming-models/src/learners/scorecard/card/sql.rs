//! A card as one expression of standard SQL.

use super::{Card, Condition, Input, Kind, Test, contains};

impl Card {
    /// One SQL expression over columns that are named as the inputs are. It gives the number; of two classes,
    /// the probability of the second; of more, the class. It is NULL where no input is known.
    pub fn to_sql(&self) -> String {
        let totals: Vec<_> = (0..self.base.len()).map(|total| self.total_sql(total)).collect();
        let (meaning, answer) = match self.classes.as_deref() {
            None if self.has_floor => {
                (self.target.clone(), format!("WHEN {0} < 0 THEN 0.0\nELSE {0}", totals[0]))
            }
            None => (self.target.clone(), format!("ELSE {}", totals[0])),
            Some([_, second]) => (
                format!("The probability that {} is {second}", self.target),
                // Beyond this, EXP overflows, which some databases take for an error.
                format!("WHEN {0} < -700 THEN 0.0\nELSE 1.0 / (1.0 + EXP(-{0}))", totals[0]),
            ),
            Some(classes) => {
                let branch = |(class, name): (usize, &String)| {
                    let beats: Vec<_> = totals[class + 1..]
                        .iter()
                        .map(|later| format!("{} >= {later}", totals[class]))
                        .collect();
                    if beats.is_empty() {
                        format!("ELSE {}", string(name))
                    } else {
                        format!("WHEN {} THEN {}", beats.join(" AND "), string(name))
                    }
                };
                (
                    self.target.clone(),
                    classes.iter().enumerate().map(branch).collect::<Vec<_>>().join("\n"),
                )
            }
        };
        let known: Vec<_> = self.inputs.iter().map(is_known).collect();
        let meaning = meaning.replace(char::is_control, " ");
        format!(
            "-- {meaning}\nCASE WHEN CASE WHEN {}\n  THEN 1 ELSE 0 END = 0 THEN NULL\n{answer}\nEND\n",
            known.join("\n  OR ")
        )
    }

    fn total_sql(&self, total: usize) -> String {
        let slopes = self.slopes.iter().filter(|slope| slope.total == total);
        let slopes = slopes.map(|slope| {
            format!("{} * {}", number(slope.points), value(&self.inputs[slope.input]))
        });
        let rules = self.rules.iter().filter(|rule| rule.total == total).map(|rule| {
            let degrees = rule.conditions.iter().map(|condition| self.degree_sql(condition));
            format!("{} * {}", number(rule.points), degrees.collect::<Vec<_>>().join("\n      * "))
        });
        let parts: Vec<_> =
            [number(self.base[total])].into_iter().chain(slopes).chain(rules).collect();
        format!("({})", parts.join("\n  + "))
    }

    fn degree_sql(&self, condition: &Condition) -> String {
        let input = &self.inputs[condition.input];
        let column = identifier(&input.name);
        match (&condition.test, &input.kind) {
            (&Test::Ramp { from, to, .. }, _) => {
                let (before, beyond) = if from < to { ("<=", ">=") } else { (">=", "<=") };
                let (x, from, to) = (value(input), number(from), number(to));
                format!(
                    "CASE WHEN {x} {before} {from} THEN 0.0 WHEN {x} {beyond} {to} THEN 1.0 ELSE ({x} - {from}) / ({to} - {from}) END"
                )
            }
            (Test::Levels { levels, if_missing: true }, Kind::Text { levels: known, .. }) => {
                let others = known.iter().filter(|level| !contains(levels, level));
                format!("CASE WHEN {} THEN 0.0 ELSE 1.0 END", is_among(&column, others))
            }
            (Test::Levels { levels, .. }, _) => {
                format!("CASE WHEN {} THEN 1.0 ELSE 0.0 END", is_among(&column, levels.iter()))
            }
            (Test::Missing(is_missing), _) => {
                format!(
                    "CASE WHEN {column} IS {}NULL THEN 1.0 ELSE 0.0 END",
                    if *is_missing { "" } else { "NOT " }
                )
            }
        }
    }
}

fn is_known(input: &Input) -> String {
    let column = identifier(&input.name);
    match &input.kind {
        Kind::Number { .. } => format!("{column} IS NOT NULL"),
        Kind::Text { levels, .. } => is_among(&column, levels.iter()),
    }
}

fn is_among<'a>(column: &str, levels: impl Iterator<Item = &'a String>) -> String {
    let levels: Vec<_> = levels.map(|level| string(level)).collect();
    if levels.is_empty() { "0 = 1".into() } else { format!("{column} IN ({})", levels.join(", ")) }
}

fn value(input: &Input) -> String {
    let stand_in = if let Kind::Number { stand_in, .. } = input.kind { stand_in } else { 0.0 };
    format!("COALESCE({}, {})", identifier(&input.name), number(stand_in))
}

/// With a point or an exponent, so that no division is one of whole numbers.
fn number(value: f64) -> String {
    format!("{:?}", value + 0.0)
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
