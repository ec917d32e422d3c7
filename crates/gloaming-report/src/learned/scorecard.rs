//! The parts of a report that are particular to a scorecard.

mod effects;
mod fields;

use std::fmt::Write;

use gloaming::models::card::Card;
use maud::{Markup, PreEscaped, html};

pub(super) use self::fields::add_fields;
use crate::document::{Body, Section, counted};

pub(super) fn sections(card: &Card) -> Vec<Section> {
    let mut sections =
        vec![Section::new("Card", "", Body::Custom { text: text(card), html: page(card) })];
    let gaps: Vec<_> = (0..card.inputs.len()).filter_map(|input| card.gap_text(input)).collect();
    let gaps = (!gaps.is_empty()).then(|| {
        let text = gaps.iter().map(|gap| format!("  {gap}")).collect::<Vec<_>>().join("\n");
        Section::new(
            "Gaps",
            "",
            Body::Custom {
                text,
                html: html! { ul.prose.gaps { @for gap in &gaps { li { (gap) } } } },
            },
        )
    });
    sections.extend(effects::sections(card));
    sections.extend(gaps);
    sections
}

/// How the lines become an answer.
fn instructions(card: &Card) -> Vec<String> {
    let mut sentences = vec![match (card.classes.as_deref(), card.class_of(0)) {
        (Some([_, _]), Some(class)) => {
            let threshold = Card::digits(card.threshold.unwrap_or(0.5));
            format!(
                "The points add up to the log-odds that {} is {class}. Its probability is 1 / (1 + exp(-total)), and it is the answer from {threshold} on.",
                card.target
            )
        }
        (Some(_), _) => "Each class's points add up to its total. Its probability is exp(total) over the sum of those of all classes.".into(),
        (None, _) => format!("The points add up to {}.", card.target),
    }];
    sentences.extend(
        card.has_floor.then(|| {
            "A total below 0 gives the answer 0, since the target is never negative.".into()
        }),
    );
    let has_ramps = card
        .rules
        .iter()
        .flat_map(|rule| &rule.conditions)
        .any(|condition| matches!(condition.test, gloaming::models::card::Test::Ramp { .. }));
    sentences.extend(has_ramps.then(|| {
        "A condition \"from a up to b\" is met by a degree of 0 at a that rises evenly to 1 at b, and \"down to\" likewise. \
         A rule gives its points times its conditions' degrees.".into()
    }));
    sentences
}

/// One line of a card.
struct Line {
    /// A rule's number, and the training rows that meet it at all.
    rule: Option<(usize, usize)>,
    points: f64,
    /// What stands before any conditions.
    lead: String,
    conditions: Vec<String>,
}

fn lines(card: &Card, total: usize) -> Vec<Line> {
    let plain = |points, lead| Line { rule: None, points, lead, conditions: Vec::new() };
    let slopes = card.slopes.iter().filter(|slope| slope.total == total);
    let slopes =
        slopes.map(|slope| plain(slope.points, format!("per {}", card.inputs[slope.input].name)));
    let rules =
        card.rules.iter().zip(1..).filter(|(rule, _)| rule.total == total).map(|(rule, number)| {
            Line {
                rule: Some((number, rule.rows)),
                points: rule.points,
                lead: "if ".into(),
                conditions: card.condition_texts(rule),
            }
        });
    [plain(card.base[total], "base".into())].into_iter().chain(slopes).chain(rules).collect()
}

/// The class of a total, unless the card has only one.
fn heading(card: &Card, total: usize) -> Option<String> {
    card.class_of(total).filter(|_| card.base.len() > 1).map(|class| format!("for {class}:"))
}

fn text(card: &Card) -> String {
    let totals: Vec<_> = (0..card.base.len()).map(|total| lines(card, total)).collect();
    let width = totals
        .iter()
        .flatten()
        .map(|line| Card::signed_digits(line.points).len())
        .max()
        .unwrap_or(0)
        .max(6);
    let digits = card.rows.to_string().len().max(4);
    let mut text = format!("  rule  {:>digits$}  {:>width$}", "rows", "points");
    for (total, lines) in totals.iter().enumerate() {
        text.extend(heading(card, total).map(|heading| format!("\n  {heading}")));
        for Line { rule, points, lead, conditions } in lines {
            let (number, rows) = rule
                .map(|(number, rows)| (number.to_string(), rows.to_string()))
                .unwrap_or_default();
            let points = Card::signed_digits(*points);
            let _ = write!(
                text,
                "\n  {number:>4}  {rows:>digits$}  {points:>width$} {lead}{}",
                conditions.join(" and ")
            );
        }
    }
    format!("{text}\n\n{}", crate::text::paragraph(&instructions(card).join(" ")))
}

fn page(card: &Card) -> Markup {
    html! {
        style { (PreEscaped(include_str!("scorecard/card.css"))) }
        p.help { (instructions(card).join(" ")) }
        @for total in 0..card.base.len() {
            @if let Some(heading) = heading(card, total) { h3 { (heading) } }
            div.scroll { table.card {
                thead { tr { th { "rule" } th { "points" } th {} th { "touches" } } }
                tbody { @for Line { rule, points, lead, conditions } in lines(card, total) { tr {
                    td.quiet { @if let Some((number, _)) = rule { (number) } }
                    td.points.up[points > 0.0 && lead != "base"].down[points < 0.0 && lead != "base"] { (Card::signed_digits(points)) }
                    td.words { (lead) @for (index, condition) in conditions.iter().enumerate() {
                        @if index > 0 { " " i { "and" } " " }
                        b { (condition) }
                    } }
                    td.quiet { @if let Some((_, rows)) = rule { (counted(rows, "row")) } }
                } } }
            } }
        }
    }
}
