//! A document for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::document::{Body, Document, Grid, RuleCard, percent};

const WIDTH: usize = 100;

pub(crate) fn render(document: &Document) -> String {
    let mut parts = vec![format!("{}\n{}", document.title, paragraph(&document.lead))];
    for section in &document.sections {
        match &section.body {
            Body::Table(grid) => parts.push(format!("{}\n{}", section.heading, table(grid))),
            Body::Rules(rules) => parts.extend(rules.iter().zip(1..).map(rule)),
            Body::Paragraph(text) => {
                parts.push(format!("{}\n{}", section.heading, paragraph(text)));
            }
            Body::List(items) => parts.push(format!("{}\n{}", section.heading, list(items))),
            Body::Custom { text, .. } if !text.is_empty() => {
                parts.push(format!("{}\n{text}", section.heading));
            }
            Body::Plots(_) | Body::Custom { .. } => {}
        }
    }
    parts.join("\n\n") + "\n"
}

pub(crate) fn paragraph(text: &str) -> String {
    let words = text.split(' ').map(|word| format!(" {word}"));
    let lines = filled(words, "", "");
    lines.iter().map(|line| line.trim_start()).collect::<Vec<_>>().join("\n")
}

fn list(items: &[String]) -> String {
    let lines = items.iter().zip(1..).flat_map(|(item, number): (_, usize)| {
        let words = item.split(' ').map(|word| format!(" {word}"));
        filled(words, &format!("{number:>3}."), "    ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn table(grid: &Grid) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(&grid.header).add_rows(&grid.rows);
    for column in table.column_iter_mut() {
        column.set_padding((2, 0));
        if column.index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

fn rule((card, number): (&RuleCard, usize)) -> String {
    let mut lines = vec![format!("Rule {number} ({} of rows)", percent(card.share))];
    let conditions = card.wording.conditions.iter().enumerate();
    let conditions =
        conditions.map(|(i, text)| if i == 0 { text.clone() } else { format!(" and {text}") });
    lines.extend(wrapped("if", conditions));
    let lead = if card.wording.conditions.is_empty() { "always" } else { "then" };
    for conclusion in &card.wording.conclusions {
        lines.extend(wrapped(lead, conclusion.iter().cloned()));
    }
    lines.join("\n")
}

/// Fills lines with whole pieces, the first line after `lead`.
fn wrapped(lead: &str, pieces: impl Iterator<Item = String>) -> Vec<String> {
    filled(pieces, &format!("  {lead:<4} "), "      ")
}

fn filled(pieces: impl Iterator<Item = String>, first: &str, indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            None => lines.push(format!("{first}{piece}")),
            Some(line) if line.chars().count() + piece.chars().count() <= WIDTH => *line += &piece,
            Some(_) => lines.push(format!("{indent}{piece}")),
        }
    }
    lines
}
