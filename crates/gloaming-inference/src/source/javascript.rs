//! The generator's own C, respelt. It keeps to what both languages share, but for declarations.

use super::code::without_comments;

const PRELUDE: &str = "const { abs: fabsf, exp: expf, expm1: expm1f, log: logf, log1p: log1pf, sin: sinf, sqrt: sqrtf } = Math;
const { isNaN: isnan, isFinite: isfinite, NaN: NAN } = Number;
const isinf = (x) => fabsf(x) === Infinity;
const seen = { degrees: [], strengths: [], values: [], pieces: [] };
const record = (pieces, ...piece) => pieces.push(piece);
";

pub(super) fn from_c(code: &str) -> String {
    let code = without_comments(code);
    let blocks = code.split("\n\n").filter(|block| !block.trim_start().starts_with("typedef"));
    let lines = blocks
        .flat_map(str::lines)
        .filter(|line| !(line.trim().is_empty() || line.starts_with("#include")));
    lines.fold(PRELUDE.to_owned(), |script, line| script + &without_suffixes(&respelt(line)) + "\n")
}

fn respelt(line: &str) -> String {
    let last_word = |text: &str| text.rsplit([' ', '*']).next().unwrap_or_default().to_owned();
    if let Some((name, value)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' '))
    {
        return format!("const {name} = {value};");
    }
    if let Some((head, items)) =
        line.strip_prefix("static const ").and_then(|rest| rest.split_once(" = {"))
    {
        let items = items.trim_end_matches("};");
        return match head.strip_suffix("[]") {
            Some(head) => format!("const {} = [{items}];", last_word(head)),
            None => format!("const {} = {{{items}", last_word(head)),
        };
    }
    if let Some(field) = line.strip_prefix("    .") {
        return format!("    {}", field.replacen(" =", ":", 1));
    }
    if let Some((head, parameters)) = line.split_once('(').filter(|_| !line.starts_with([' ', '}']))
    {
        let parameters: Vec<_> =
            parameters.trim_end_matches(") {").split(", ").map(last_word).collect();
        return format!("function {}({}) {{", last_word(head), parameters.join(", "));
    }
    let statement = line.trim_start();
    if let Some((name, rest)) = statement
        .strip_prefix("float ")
        .and_then(|rest| rest.split_once('['))
        .filter(|(name, _)| !name.contains(' '))
    {
        return format!(
            "    const {name} = new Float64Array({});",
            rest.split(']').next().unwrap_or_default()
        );
    }
    if let Some(name) = statement.strip_prefix("Union ") {
        return format!("    const {} = {{ set: [], level: [] }};", name.trim_end_matches(';'));
    }
    let changes = [
        ("const float ", "const "),
        ("const int ", "const "),
        ("const Output *", "const "),
        (" float ", " let "),
        (" int ", " let "),
        ("(int ", "(let "),
        ("->", "."),
        ("(&", "("),
        (", &", ", "),
    ];
    changes.into_iter().fold(line.to_owned(), |line, (c, javascript)| line.replace(c, javascript))
}

/// Takes the `f` off each number.
fn without_suffixes(line: &str) -> String {
    let words = line.split_inclusive(|c: char| !(c.is_ascii_alphanumeric() || c == '_'));
    let word = |word: &str| {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            word.replace('f', "")
        } else {
            word.to_owned()
        }
    };
    words.map(word).collect()
}
