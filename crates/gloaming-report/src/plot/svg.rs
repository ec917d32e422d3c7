use maud::{Markup, html};

use super::scale::Scale;
use super::{Dot, FAINT, INK, Mark, Plot, Point, Shape, color, extent, map, names};

/// About the width of a digit, in pixels.
pub(super) const DIGIT: f64 = 7.0;

/// Where the data goes in the picture.
pub(super) struct Frame {
    scales: [Scale; 2],
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

impl Frame {
    pub(super) fn x(&self, value: f64) -> f64 {
        rounded(self.left + self.scales[0].share(value) * (self.right - self.left))
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        rounded(self.bottom + self.scales[1].share(value) * (self.top - self.bottom))
    }

    fn path(&self, points: &[Point]) -> String {
        let points = points.iter().filter(|point| is_drawable(point));
        points.map(|&[x, y]| format!("{},{}", self.x(x), self.y(y))).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn rounded(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

pub(super) fn is_drawable(point: &Point) -> bool {
    point.iter().all(|value| value.is_finite())
}

fn longest(ticks: &[(f64, String)]) -> f64 {
    DIGIT * ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0) as f64
}

impl Plot {
    /// The legend above the plot, and its height.
    fn legend_rows(&self, width: f64) -> (Markup, f64) {
        const ROW: f64 = 16.0;
        let (mut x, mut y) = (width, 0.0);
        let entries = self.legend.iter().map(|(label, color, shape)| {
            let length = 26.0 + 0.9 * DIGIT * label.chars().count() as f64;
            (x, y) = if x + length > width { (50.0 + length, y + ROW) } else { (x + length, y) };
            html! {
                (shape.draw([rounded(x - length), y - 4.0], 4.0, color, 1.0))
                text x=(rounded(x - length + 9.0)) y=(y) text-anchor="start" fill=(INK) { (label) }
            }
        });
        let legend = html! { @for entry in entries { (entry) } };
        (legend, y)
    }

    pub(crate) fn svg(&self) -> Markup {
        let (width, height) = if self.small { (330.0, 200.0) } else { (500.0, 370.0) };
        let points: Vec<_> = self.marks.iter().flat_map(Mark::points).filter(is_drawable).collect();
        let scales = [0, 1].map(|axis| {
            let logarithmic = self.logarithmic[axis];
            let values =
                points.iter().map(|point| point[axis]).filter(|&value| value > 0.0 || !logarithmic);
            Scale::covering(extent(values), logarithmic)
        });
        let (legend, legend_height) = self.legend_rows(width);
        // A small plot has no height to spare for its legend.
        let height = height + if self.small { legend_height } else { 0.0 };
        let has_key = self.marks.iter().any(|mark| matches!(mark, Mark::Map { .. }));
        let y_ticks = scales[1].ticks(if self.small { 3 } else { 7 });
        let frame = Frame {
            scales,
            left: 34.0 + longest(&y_ticks),
            right: width - 14.0 - if has_key { map::KEY_WIDTH } else { 0.0 },
            top: 10.0 + legend_height,
            bottom: height - 44.0,
        };
        let room = (longest(&frame.scales[0].ticks(8)) + 14.0).max(44.0);
        let x_ticks =
            frame.scales[0].ticks((((frame.right - frame.left) / room) as usize).clamp(2, 8));
        let (left, right, top, bottom) = (frame.left, frame.right, frame.top, frame.bottom);
        let [x_label, y_label] = &self.labels;

        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } role="img"
                aria-label={ (y_label) " against " (x_label) } font-size="11" fill="#5a5f73"
                font-family="Inter, Helvetica, Arial, sans-serif" text-anchor="middle" {
                rect width=(width) height=(height) fill="#fff" {}
                @for (value, label) in &x_ticks {
                    @let x = frame.x(*value);
                    line x1=(x) x2=(x) y1=(top) y2=(bottom) stroke="#eeedf1" {}
                    text x=(x) y=(bottom + 16.0) { (label) }
                }
                @for (value, label) in &y_ticks {
                    @let y = frame.y(*value);
                    line x1=(left) x2=(right) y1=(y) y2=(y) stroke="#eeedf1" {}
                    text x=(left - 7.0) y=(y) dy="4" text-anchor="end" { (label) }
                }
                path d={ "M" (left) " " (top) "V" (bottom) "H" (right) } fill="none" stroke="#b9bbc7" {}
                g font-size="12.5" fill=(INK) {
                    text x=(left.midpoint(right)) y=(height - 9.0) { (x_label) }
                    text transform="rotate(-90)" x=(-top.midpoint(bottom)) y="16" { (y_label) }
                }
                (legend)
                @for mark in &self.marks { (draw(mark, &frame, &points)) }
            }
        }
    }
}

fn draw_dots(dots: &[Dot], shape: Shape, frame: &Frame) -> Markup {
    let radius = if dots.len() > 1000 { 2.2 } else { 3.2 };
    html! { @for dot in dots.iter().filter(|dot| is_drawable(&dot.at)) {
        (shape.draw([frame.x(dot.at[0]), frame.y(dot.at[1])], radius, dot.color, dot.opacity))
    } }
}

fn draw(mark: &Mark, frame: &Frame, all_points: &[Point]) -> Markup {
    match mark {
        Mark::Dots(dots) => draw_dots(dots, Shape::DISC, frame),
        Mark::Markers { dots, shape } => draw_dots(dots, *shape, frame),
        Mark::Caption(lines) => names::caption(lines, all_points, frame),
        Mark::Names(names) => names::draw(names, frame),
        Mark::Curve { points, color } => html! {
            polyline points=(frame.path(points)) fill="none" stroke=(color) stroke-width="2" stroke-linejoin="round" {}
        },
        Mark::Guide(ends) => html! {
            polyline points=(frame.path(ends)) stroke=(FAINT) stroke-width="1.3" stroke-dasharray="5 4" {}
        },
        Mark::Band { edges, color, opacity } => {
            let lower = edges.iter().map(|&[x, low, _]| [x, low]);
            let outline: Vec<_> =
                lower.chain(edges.iter().rev().map(|&[x, _, high]| [x, high])).collect();
            html! { polygon points=(frame.path(&outline)) fill=(color) opacity=(opacity) {} }
        }
        Mark::Divide { at, interval, color } => html! {
            @if let Some([low, high]) = interval.map(|ends| ends.map(|end| frame.x(end))) {
                rect x=(low) y=(frame.top) width=(rounded(high - low)) height=(frame.bottom - frame.top)
                    fill=(color) opacity="0.09" {}
            }
            line x1=(frame.x(*at)) x2=(frame.x(*at)) y1=(frame.top) y2=(frame.bottom) stroke=(color)
                stroke-width="1.3" stroke-dasharray="5 4" {}
        },
        Mark::Map { label, ranges, side, values } => {
            map::draw(label, *ranges, *side, values, frame)
        }
        Mark::Room(_) => html! {},
        Mark::Badge { at: [x, y], index } => html! {
            circle cx=(frame.x(*x)) cy=(frame.y(*y)) r="9" fill="#fff" stroke=(color(*index)) stroke-width="2.5" {}
            text x=(frame.x(*x)) y=(frame.y(*y)) dy="4" fill=(INK) font-weight="700" { (index + 1) }
        },
    }
}
