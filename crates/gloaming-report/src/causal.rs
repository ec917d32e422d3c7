//! The report of causal combinations.

mod fields;
mod plots;

use gloaming::inference::readable_within;
use gloaming::models::causal::{Combination, Necessity, Path, Solution, Solutions, Support};
use gloaming::{Calibration, Causal, Condition, Notice};
use serde_json::Value;

use crate::document::{Body, Describe, Document, Grid, Key, Section, counted, percent};
use crate::plot::extent;

/// The most combinations, paths or conditions that are shown to a person.
const MAX_SHOWN: usize = 64;
/// The most paths of a chart.
const MAX_CHARTED: usize = 16;
/// The most cases that are named beside a combination.
const MAX_NAMED: usize = 4;

impl Describe for Causal {
    fn document(&self) -> Document {
        let mut sections = vec![conditions(self)];
        sections.extend(necessity(self));
        sections.push(truth_table(self));
        let mut drawn = Vec::new();
        for (kind, solutions) in [
            (COMPLEX, &self.complex),
            (PARSIMONIOUS, &self.parsimonious),
            (INTERMEDIATE, &self.intermediate),
        ] {
            let Some(solutions) = solutions else { continue };
            let Some(best) = solutions.shortest.first() else { continue };
            sections.extend(summary(self, kind, solutions));
            sections.extend(chart(self, best));
            drawn.push((kind.heading, best));
        }
        sections.extend(plots::sufficiency(self, &drawn));
        sections.extend(plots::necessity(self));
        sections.extend(plots::terms(self));
        let title = format!("What is enough for: {}", self.outcome.phrase(true));
        Document { title, lead: lead(self), sections }
    }

    fn fields(&self) -> Value {
        fields::of(self)
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}

#[derive(Clone, Copy)]
struct Kind {
    heading: &'static str,
    help: &'static str,
    rivals: &'static str,
}

const COMPLEX: Kind = Kind {
    heading: "Complex solution",
    help: "The shortest way to say the sufficient combinations, and no other.",
    rivals: "Complex solutions that are as short",
};
const PARSIMONIOUS: Kind = Kind {
    heading: "Parsimonious solution",
    help: "The shortest way if combinations without cases may be counted either way. It assumes \
           more than the data shows.",
    rivals: "Parsimonious solutions that are as short",
};
const INTERMEDIATE: Kind = Kind {
    heading: "Intermediate solution",
    help: "Between the two above. Of combinations without cases, it assumes only those that the \
           parsimonious solution assumes and that agree with the expectations.",
    rivals: "Intermediate solutions that are as short",
};

fn lead(causal: &Causal) -> String {
    let (found, cases) = (&causal.combinations, causal.y.len());
    let held: usize = found.iter().map(Combination::cases).sum();
    let width = found.conditions();
    let candidates = if width < 20 { (1 << width).to_string() } else { format!("2^{width}") };
    let sufficient = causal.truth_table.as_ref().map(|rows| {
        match rows.iter().filter(|row| row.sufficient).count() {
            0 => " None is consistent enough to be sufficient.".into(),
            1 => " One is sufficient.".into(),
            count => format!(" {count} are sufficient."),
        }
    });
    format!(
        "Of {candidates} candidates, {} with at least {} survived, holding {} of {}.{}",
        counted(found.count(), "combination"),
        counted(found.threshold(), "case"),
        percent(held as f64 / cases as f64),
        counted(cases, "case"),
        sufficient.unwrap_or_default()
    )
}

fn conditions(causal: &Causal) -> Section {
    let row = |label: String, condition: &Condition| {
        let listed = |values: &[f64]| {
            let [low, high] = extent(values.iter().copied());
            let each = values.iter().map(|&value| readable_within(value, high - low, 4));
            each.collect::<Vec<_>>().join(", ")
        };
        let source = match &condition.calibration {
            Calibration::Given => "memberships".into(),
            Calibration::Anchors(anchors) => format!("anchors {}", listed(&anchors.values())),
            Calibration::Term { terms, .. } => format!("centres {}", listed(terms.centers())),
            Calibration::Level { .. } => "levels".into(),
        };
        vec![label, condition.phrase(true), condition.phrase(false), source]
    };
    let shown = causal.conditions.iter().zip(1..).take(MAX_SHOWN);
    let mut rows: Vec<_> = shown.map(|(set, digit)| row(format!("{digit}"), set)).collect();
    rows.extend(more(causal.conditions.len(), 4));
    rows.push(row("outcome".into(), &causal.outcome));
    let header = ["digit", "1 means", "0 means", "from"].map(String::from).into();
    let help = "A combination has one digit for each condition, in this order.";
    Section::new("Conditions", help, Body::Table(Grid { header, rows, key: Key::None }))
}

/// A last row that tells how many are not shown.
fn more(count: usize, width: usize) -> Option<Vec<String>> {
    let mut row = vec![String::new(); width];
    row[0] = format!("and {} more, in the JSON", count.checked_sub(MAX_SHOWN + 1)? + 1);
    Some(row)
}

fn optional(measure: Option<f64>) -> String {
    measure.map_or(String::new(), |measure| format!("{measure:.3}"))
}

fn necessity(causal: &Causal) -> Option<Section> {
    let mut all = causal.necessity.clone()?;
    if all.len() > MAX_SHOWN {
        all.sort_by(|a, b| b.consistency.total_cmp(&a.consistency));
    }
    let row = |necessity: &Necessity| {
        let verdict = match (necessity.is_necessary(), necessity.is_trivial()) {
            (false, _) => "no",
            (true, true) => "trivially",
            (true, false) => "yes",
        };
        vec![
            causal.conditions[necessity.condition].phrase(necessity.present),
            format!("{:.3}", necessity.consistency),
            optional(necessity.coverage),
            optional(necessity.relevance),
            verdict.into(),
        ]
    };
    let header = ["condition", "consistency", "coverage", "relevance", "necessary"];
    let rows = all.iter().take(MAX_SHOWN).map(row).chain(more(all.len(), header.len())).collect();
    let help = format!(
        "Here consistency is how much of the outcome lies within the condition, which is called necessary \
         from {}. With a relevance under {}, that is mostly because it nearly always holds.",
        Necessity::CONSISTENCY,
        Necessity::RELEVANCE
    );
    Some(Section::new("Necessity", help, Body::Table(Grid::plain(&header, rows))))
}

fn measures(support: Support) -> [String; 3] {
    [
        format!("{:.3}", support.consistency),
        optional(support.pri),
        format!("{:.3}", support.coverage),
    ]
}

fn truth_table(causal: &Causal) -> Section {
    let (found, table) = (&causal.combinations, causal.truth_table.as_ref());
    let mut order: Vec<_> = (0..found.count()).collect();
    let is_sufficient = |index: usize| table.is_some_and(|rows| rows[index].sufficient);
    order.sort_by_key(|&index| std::cmp::Reverse((is_sufficient(index), found.get(index).cases())));
    order.truncate(MAX_SHOWN);
    if let Some(rows) = table {
        order.sort_by(|&a, &b| rows[b].support.consistency.total_cmp(&rows[a].support.consistency));
    }

    let mut header = vec!["combination", "cases"];
    header.extend(table.iter().flat_map(|_| ["consistency", "PRI", "coverage", "sufficient"]));
    let names = names_by_combination(causal);
    header.extend(names.as_ref().map(|_| "which"));
    let row = |&index: &usize| {
        let mut cells = vec![found.get(index).to_string(), found.get(index).cases().to_string()];
        if let Some(rows) = table {
            cells.extend(measures(rows[index].support));
            cells.push(if rows[index].sufficient { "yes" } else { "no" }.into());
        }
        cells.extend(names.as_ref().map(|names| match names[index].split_at_checked(MAX_NAMED) {
            Some((first, [_, ..])) => format!("{}, …", first.join(", ")),
            _ => names[index].join(", "),
        }));
        cells
    };
    let rows = order.iter().map(row).chain(more(found.count(), header.len())).collect();
    let (heading, help) = match table {
        None => ("Surviving combinations", ""),
        Some(_) => (
            "Truth table",
            "Consistency is how much of a combination lies within the outcome, and coverage how much \
             of the outcome it accounts for. A low PRI warns that it lies as much within the opposite \
             outcome.",
        ),
    };
    let header = header.into_iter().map(String::from).collect();
    Section::new(heading, help, Body::Table(Grid { header, rows, key: Key::None }))
}

fn names_by_combination(causal: &Causal) -> Option<Vec<Vec<&str>>> {
    let names = causal.names.as_ref()?;
    let mut groups = vec![Vec::new(); causal.combinations.count()];
    for (case, name) in names.iter().enumerate() {
        if let Some(index) = causal.combinations.of_case(case) {
            groups[index].push(name.as_str());
        }
    }
    Some(groups)
}

fn path_text(causal: &Causal, path: &Path) -> String {
    if path.literals.is_empty() {
        return "always".into();
    }
    causal.phrases(&path.literals).join(" and ")
}

fn solution_text(causal: &Causal, solution: &Solution) -> String {
    match &solution.paths[..] {
        [only] => path_text(causal, only),
        paths => {
            let each = paths.iter().map(|path| format!("({})", path_text(causal, path)));
            each.collect::<Vec<_>>().join(" or ")
        }
    }
}

fn summary(causal: &Causal, kind: Kind, solutions: &Solutions) -> Vec<Section> {
    let (best, rivals) = (&solutions.shortest[0], &solutions.shortest[1..]);
    let shown = || best.paths.iter().take(MAX_SHOWN);
    let row = |(path, number): (&Path, usize)| {
        let counts = [number.to_string(), path.cases.to_string()];
        let unique = format!("{:.3}", path.unique_coverage);
        counts.into_iter().chain(measures(path.support)).chain([unique]).collect()
    };
    let mut rows: Vec<Vec<_>> = shown().zip(1..).map(row).collect();
    rows.extend(more(best.paths.len(), 6));
    let [consistency, pri, coverage] = measures(best.support);
    rows.push(vec!["any".into(), String::new(), consistency, pri, coverage, String::new()]);
    let header = ["path", "cases", "consistency", "PRI", "coverage", "unique coverage"];
    let grid = Grid { header: header.map(String::from).into(), rows, key: Key::None };

    let paths = shown().map(|path| path_text(causal, path)).collect();
    let mut sections = vec![
        Section::new(kind.heading, kind.help, Body::List(paths)),
        Section::new("Its paths", "", Body::Table(grid)),
    ];
    let mut others: Vec<_> = rivals.iter().map(|rival| difference(causal, best, rival)).collect();
    others.extend((!solutions.complete).then(|| "there may be others".into()));
    if !others.is_empty() {
        let help = "The truth table does not choose between these and the solution above.";
        sections.push(Section::new(kind.rivals, help, Body::List(others)));
    }
    sections
}

/// A rival solution, by what it changes.
fn difference(causal: &Causal, best: &Solution, rival: &Solution) -> String {
    let is_in = |path: &Path, of: &Solution| of.paths.iter().any(|p| p.literals == path.literals);
    let dropped = best.paths.iter().zip(1..).filter(|(path, _)| !is_in(path, rival));
    let dropped: Vec<_> = dropped.map(|(_, number): (_, usize)| number.to_string()).collect();
    let added = rival.paths.iter().filter(|path| !is_in(path, best));
    let added: Vec<_> = added.map(|path| path_text(causal, path)).collect();
    let s = if dropped.len() == 1 { "" } else { "s" };
    format!("in place of path{s} {}: {}", dropped.join(", "), added.join("; or "))
}

/// The conditions of an intermediate solution's paths, as Fiss (2011) charts them.
fn chart(causal: &Causal, solution: &Solution) -> Vec<Section> {
    if solution.paths.iter().all(|path| path.core.is_none()) {
        return Vec::new();
    }
    let paths = &solution.paths[..solution.paths.len().min(MAX_CHARTED)];
    let mark = |path: &Path, condition: usize| {
        let is_core = path.core.iter().flatten().any(|&core| core == condition);
        match path.literals.iter().find(|literal| literal.0 == condition) {
            None => "",
            Some((_, true)) if is_core => "⬤",
            Some((_, true)) => "•",
            Some((_, false)) if is_core => "⊗",
            Some((_, false)) => "×",
        }
    };
    let row = |label: String, cell: &dyn Fn(&Path) -> String| {
        [label].into_iter().chain(paths.iter().map(cell)).collect::<Vec<_>>()
    };
    let marks = |(j, condition): (usize, &Condition)| {
        row(condition.phrase(true), &|path| mark(path, j).into())
    };
    let mut rows: Vec<_> = causal.conditions.iter().enumerate().map(marks).collect();
    rows.push(row("consistency".into(), &|path| format!("{:.3}", path.support.consistency)));
    rows.push(row("raw coverage".into(), &|path| format!("{:.3}", path.support.coverage)));
    rows.push(row("unique coverage".into(), &|path| format!("{:.3}", path.unique_coverage)));
    let header =
        ["path".into()].into_iter().chain((1..=paths.len()).map(|n| n.to_string())).collect();

    let expected: Vec<_> =
        causal.expected.iter().map(|&(j, present)| causal.conditions[j].phrase(present)).collect();
    let key = format!(
        "⬤ core and • peripheral conditions that are present; ⊗ core and × peripheral ones that are absent. \
         A core condition is in the parsimonious solution too.{} Expected to bring the outcome: {}.",
        if paths.len() < solution.paths.len() {
            format!(" The first {MAX_CHARTED} paths are charted.")
        } else {
            String::new()
        },
        expected.join("; ")
    );
    vec![
        Section::new(
            "Core and peripheral conditions",
            "",
            Body::Table(Grid { header, rows, key: Key::None }),
        ),
        Section::new("Key to the chart", "", Body::Paragraph(key)),
    ]
}
