//! A document as one self-contained page. Maud escapes every text that is not marked otherwise.

use gloaming::Notice;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::document::{Body, Document, Grid, Key, RuleCard, percent};
use crate::plot::color;

pub(crate) fn render(document: &Document, notices: &[Notice]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (document.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    p.brand { "gloaming" }
                    h1 { (document.title) }
                    p { (document.lead) }
                }
                main {
                    @if !notices.is_empty() {
                        ul.notices { @for notice in notices { li { (with_code(&notice.to_string())) } } }
                    }
                    @for part in &document.sections {
                        section {
                            h2 { (part.heading) }
                            @if !part.help.is_empty() { p.help { (part.help) } }
                            (body(&part.body))
                        }
                    }
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

/// Sets what stands between backticks as code.
fn with_code(text: &str) -> Markup {
    if text.matches('`').count() % 2 == 1 {
        return html! { (text) };
    }
    html! { @for (index, part) in text.split('`').enumerate() {
        @if index % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

fn body(body: &Body) -> Markup {
    match body {
        Body::Table(grid) => table(grid),
        Body::Custom { html, .. } => html.clone(),
        Body::Rules(rules) => {
            html! { @for (index, card) in rules.iter().enumerate() { (rule(index, card)) } }
        }
        Body::Paragraph(text) => html! { p.prose { (text) } },
        Body::List(items) => html! { ol.prose { @for item in items { li { (with_code(item)) } } } },
        Body::Plots(plots) => html! {
            div.plots { @for plot in plots {
                figure.small[plot.is_small()] { (plot.svg()) button type="button" { "Save SVG" } }
            } }
        },
    }
}

fn table(grid: &Grid) -> Markup {
    html! {
        div.scroll { table {
            thead { tr { @for (index, cell) in grid.header.iter().enumerate() {
                th { @if grid.key == Key::Columns && index > 0 { (swatch(index - 1)) } (cell) }
            } } }
            tbody { @for (index, row) in grid.rows.iter().enumerate() { tr {
                th {
                    @if grid.key == Key::Rows { (swatch(index)) }
                    (row[0])
                }
                @for cell in &row[1..] { td { (cell) } }
            } } }
        } }
    }
}

fn swatch(index: usize) -> Markup {
    html! { span.swatch style={ "background:" (color(index)) } {} }
}

fn rule(index: usize, card: &RuleCard) -> Markup {
    let (conditions, conclusions) = (&card.wording.conditions, &card.wording.conclusions);
    html! {
        article.rule style={ "--color:" (color(index)) } {
            div.about {
                h3 { "Rule " (index + 1) }
                div.share { div style={ "width:" (format!("{:.1}%", 100.0 * card.share)) } {} }
                p { (percent(card.share)) " of rows" }
            }
            dl {
                @if !conditions.is_empty() {
                    dt { "if" }
                    dd { @for (index, condition) in conditions.iter().enumerate() {
                        @if index > 0 { " " i { "and" } " " }
                        b { (condition) }
                    } }
                }
                @for conclusion in conclusions {
                    dt { @if conditions.is_empty() { "always" } @else { "then" } }
                    dd { @for piece in conclusion { span { (piece.trim_start()) } " " } }
                }
            }
        }
    }
}
