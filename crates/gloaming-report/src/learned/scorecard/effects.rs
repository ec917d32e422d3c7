//! Which inputs matter, and what each does.

use gloaming::inference::readable;
use gloaming::models::card::{Card, Cell, Input, Kind, Test};
use maud::{Markup, html};

use crate::document::{Body, Section};
use crate::plot::{Mark, Plot, color, extent};

/// The inputs whose effects are drawn, the totals that are drawn for each, and the levels named in a group.
const MAX_INPUTS: usize = 9;
const MAX_TOTALS: usize = 8;
const NAMED_LEVELS: usize = 4;
const STEPS: u8 = 48;

pub(super) fn sections(card: &Card) -> Vec<Section> {
    let mut used: Vec<_> = (0..card.inputs.len()).filter(|&input| card.uses(input)).collect();
    if used.is_empty() {
        let text = "No input tells enough about the target to earn a line.".into();
        return vec![Section::new("Inputs by importance", "", Body::Paragraph(text))];
    }
    used.sort_by(|&a, &b| card.inputs[b].importance.total_cmp(&card.inputs[a].importance));
    let rows: Vec<_> = used
        .iter()
        .map(|&input| (card.inputs[input].name.clone(), card.inputs[input].importance))
        .collect();
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0);
    let text =
        rows.iter().map(|(name, points)| format!("  {name:<width$}  {:>9}", readable(*points, 2)));
    let body = Body::Custom {
        text: text.collect::<Vec<_>>().join("\n"),
        html: html! { div.bars.prose { (bars(&rows, extent([0.0, rows[0].1]))) } },
    };
    let help = "By how many points each input typically moves a row's total. Inputs that the card does not use are left out.";
    let importance = Section::new("Inputs by importance, in points", help, body);

    used.truncate(MAX_INPUTS);
    let drawn: Vec<_> = used.iter().map(|&input| Effect::new(card, input)).collect();
    let range = extent(drawn.iter().flat_map(Effect::points).chain([0.0]));
    let figures = html! { div.plots { @for (&input, effect) in used.iter().zip(&drawn) { (effect.figure(card, &card.inputs[input], range)) } } };
    let help = "The points that each input adds, on average over the other inputs, counted from its median or its commonest level. \
                All are drawn to one scale. They describe the model, and prove no cause.";
    vec![
        importance,
        Section::new("Effects", help, Body::Custom { text: String::new(), html: figures }),
    ]
}

enum Effect {
    /// For each total.
    Curves(Vec<Vec<[f64; 2]>>),
    /// Groups of levels that have the same points.
    Levels(Vec<(String, f64)>),
}

impl Effect {
    fn new(card: &Card, input: usize) -> Self {
        let totals = 0..card.base.len().min(MAX_TOTALS);
        match &card.inputs[input].kind {
            &Kind::Number { range: [low, high], stand_in } => {
                let even = (0..=STEPS)
                    .map(|step| low + (high - low) * (f64::from(step) / f64::from(STEPS)));
                let corners =
                    card.conditions_on(input).filter_map(|condition| match condition.test {
                        Test::Ramp { from, to, .. } => Some([from, to]),
                        _ => None,
                    });
                let mut xs: Vec<_> =
                    corners.flatten().map(|x| x.clamp(low, high)).chain(even).collect();
                xs.sort_unstable_by(f64::total_cmp);
                let effect = |total, x| card.effect(input, total, Cell::Number(x));
                let curve = |total| {
                    xs.iter().map(|&x| [x, effect(total, x) - effect(total, stand_in)]).collect()
                };
                Self::Curves(totals.map(curve).collect())
            }
            Kind::Text { levels, .. } => {
                let mut groups = Vec::new();
                for total in totals {
                    let effect = |cell| card.effect(input, total, cell);
                    let mut points: Vec<_> = levels
                        .iter()
                        .map(|level| {
                            (level.as_str(), effect(Cell::Level(level)) - effect(Cell::Missing))
                        })
                        .collect();
                    points.sort_by(|a, b| b.1.total_cmp(&a.1));
                    if points.iter().all(|level| level.1 == 0.0) {
                        continue;
                    }
                    let class = card
                        .class_of(total)
                        .filter(|_| card.base.len() > 1)
                        .map_or(String::new(), |class| format!("for {class}: "));
                    groups.extend(points.chunk_by(|a, b| a.1 == b.1).map(|group| {
                        let names: Vec<_> =
                            group.iter().take(NAMED_LEVELS).map(|level| level.0).collect();
                        let more = if group.len() > names.len() {
                            format!(" and {} more", group.len() - names.len())
                        } else {
                            String::new()
                        };
                        (format!("{class}{}{more}", names.join(", ")), group[0].1)
                    }));
                }
                Self::Levels(groups)
            }
        }
    }

    fn points(&self) -> Vec<f64> {
        match self {
            Self::Curves(curves) => curves.iter().flatten().map(|point| point[1]).collect(),
            Self::Levels(groups) => groups.iter().map(|group| group.1).collect(),
        }
    }

    fn figure(&self, card: &Card, input: &Input, [lowest, highest]: [f64; 2]) -> Markup {
        let curves = match self {
            Self::Curves(curves) => curves,
            Self::Levels(groups) => {
                return html! { figure.small.levels { h3 { (input.name) } div.bars { (bars(groups, [lowest, highest])) } } };
            }
        };
        let [low, high] = extent(curves.iter().flatten().map(|point| point[0]));
        let classes = (0..curves.len())
            .filter(|_| curves.len() > 1)
            .filter_map(|total| Some((card.class_of(total)?.to_owned(), color(total))));
        let plot = (Plot::new(&input.name, "points").small().legend(classes.collect()))
            .with([
                Mark::Room([[low, lowest], [high, highest]]),
                Mark::Guide([[low, 0.0], [high, 0.0]]),
            ])
            .with(curves.iter().enumerate().map(|(total, points)| Mark::Curve {
                points: points.clone(),
                color: color(total),
            }));
        html! { figure.small { (plot.svg()) button type="button" { "Save SVG" } } }
    }
}

/// A label, a bar from zero and a number for each row, on a track that spans a range.
fn bars(rows: &[(String, f64)], [low, high]: [f64; 2]) -> Markup {
    let share = |length: f64| 100.0 * length / (high - low).max(f64::MIN_POSITIVE);
    html! { @for (label, points) in rows {
        span { (label) }
        div.track { div.down[*points < 0.0] style=(format!("margin-left:{:.1}%;width:{:.1}%", share(points.min(0.0) - low), share(points.abs()))) {} }
        span.value { (readable(*points, 2)) }
    } }
}
