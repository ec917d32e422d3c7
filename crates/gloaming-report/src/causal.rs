//! The report of causal combinations.

mod fields;

use gloaming::inference::readable_within;
use gloaming::models::causal::{Combination, Path, Solution, Solutions, Support};
use gloaming::{Calibration, Causal, Condition, Notice};
use serde_json::Value;

use crate::document::{Body, Describe, Document, Grid, Key, Section, counted, percent};
use crate::plot::{MAX_POINTS, Mark, Plot, color, drawn_rows, extent, sampling_note};

/// The most combinations, paths or conditions that are shown to a person.
const MAX_SHOWN: usize = 64;
/// The most columns whose terms are drawn.
const MAX_DRAWN: usize = 12;
/// The most cases that are named beside a combination.
const MAX_NAMED: usize = 4;

impl Describe for Causal {
    fn document(&self) -> Document {
        let mut sections = vec![conditions(self), truth_table(self)];
        let mut plots = Vec::new();
        for (kind, solutions) in [(COMPLEX, &self.complex), (PARSIMONIOUS, &self.parsimonious)] {
            let Some(solutions) = solutions else { continue };
            let Some(best) = solutions.shortest.first() else { continue };
            sections.extend(summary(self, kind, solutions));
            plots.push(scatter(self, kind.heading, best));
        }
        if !plots.is_empty() {
            let help = format!(
                "A solution is sufficient where its cases lie on or above the diagonal.{}",
                sampling_note(self.y.len())
            );
            sections.push(Section::new("Cases", help, Body::Plots(plots)));
        }
        sections.extend(terms(self));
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

fn measures(support: Support) -> [String; 3] {
    let pri = support.pri.map_or(String::new(), |pri| format!("{pri:.3}"));
    [format!("{:.3}", support.consistency), pri, format!("{:.3}", support.coverage)]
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

fn scatter(causal: &Causal, label: &str, solution: &Solution) -> Plot {
    let points = drawn_rows(causal.y.len(), MAX_POINTS)
        .map(|case| [solution.membership(causal.x.row(case)), causal.y[case]]);
    Plot::new(label.to_lowercase(), causal.outcome.phrase(true))
        .with([Mark::Guide([[0.0; 2], [1.0; 2]]), Mark::cloud(points.collect(), color(0))])
}

fn terms(causal: &Causal) -> Option<Section> {
    let plot = |sets: &[Condition]| {
        let [low, high] = match &sets[0].calibration {
            Calibration::Anchors(anchors) => extent(anchors.values()),
            Calibration::Term { terms, .. } => extent(terms.centers().iter().copied()),
            Calibration::Given | Calibration::Level { .. } => return None,
        };
        let range = [low - 0.4 * (high - low), high + 0.4 * (high - low)];
        let curve = |(index, set): (usize, &Condition)| {
            Mark::graph(range, color(index), |x| set.membership(x))
        };
        let label = if let [only] = sets { only.phrase(true) } else { "membership".into() };
        Some(Plot::new(&sets[0].column, label).small().with(sets.iter().enumerate().map(curve)))
    };
    let columns = causal.conditions.chunk_by(|a, b| a.column == b.column);
    let plots = columns.filter_map(plot).take(MAX_DRAWN - 1);
    let plots: Vec<_> = plots.chain(plot(std::slice::from_ref(&causal.outcome))).collect();
    let help = "How each column's values became memberships.";
    (!plots.is_empty()).then(|| Section::new("Terms", help, Body::Plots(plots)))
}
