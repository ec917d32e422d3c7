//! Text within a plot: names beside points, placed so that none covers another, and captions.

use maud::{Markup, html};

use super::svg::{DIGIT, Frame, is_drawable, rounded};
use super::{INK, Point};

const HEIGHT: f64 = 11.0;
const GAP: f64 = 5.0;
const MAX_LETTERS: usize = 24;

/// The lower left corner of a name, and its width, in pixels.
#[derive(Clone, Copy)]
struct Place {
    x: f64,
    y: f64,
    width: f64,
}

impl Place {
    fn overlaps(self, other: Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && (self.y - other.y).abs() < HEIGHT
    }

    fn is_inside(self, frame: &Frame) -> bool {
        (frame.left..=frame.right + GAP - self.width).contains(&self.x)
            && (frame.top + GAP..=frame.bottom).contains(&self.y)
    }
}

fn shortened(name: &str) -> String {
    if name.chars().count() <= MAX_LETTERS {
        return name.into();
    }
    name.chars().take(MAX_LETTERS - 1).chain(['…']).collect()
}

pub(super) fn draw(names: &[(Point, String)], frame: &Frame) -> Markup {
    let mut placed = Vec::<(Place, String)>::new();
    for (at, name) in names.iter().filter(|name| is_drawable(&name.0)) {
        let name = shortened(name);
        let width = width_of(&name);
        let [x, y] = [frame.x(at[0]), frame.y(at[1])];
        let mut places = [-3.0, 3.5, 11.0]
            .into_iter()
            .flat_map(|dy| [GAP, -GAP - width].map(|dx| Place { x: x + dx, y: y + dy, width }));
        let free = places.find(|place| {
            place.is_inside(frame) && placed.iter().all(|other| !place.overlaps(other.0))
        });
        placed.extend(free.map(|place| (place, name)));
    }
    write(&placed)
}

/// Lines of text in the corner where they cover the fewest points.
pub(super) fn caption(lines: &[String], points: &[Point], frame: &Frame) -> Markup {
    let spacing = HEIGHT + 2.0;
    let width = lines.iter().map(|line| width_of(line)).fold(0.0, f64::max);
    let height = spacing * lines.len() as f64;
    let [left, right] = [frame.left + 2.0 * GAP, (frame.right - GAP - width).max(frame.left)];
    let [top, bottom] = [frame.top, frame.bottom - GAP - height];
    let covered = |[x, y]: &Point| {
        let is_under = |point: &&Point| {
            (*x..x + width).contains(&frame.x(point[0]))
                && (*y..y + height + GAP).contains(&frame.y(point[1]))
        };
        points.iter().filter(is_under).count()
    };
    let corners = [[left, top], [right, bottom], [right, top], [left, bottom]];
    let [x, y] = corners.into_iter().min_by_key(covered).unwrap_or([left, top]);
    let place = |(line, number): (&String, u32)| {
        (Place { x, y: y + spacing * f64::from(number), width }, line.clone())
    };
    write(&lines.iter().zip(1..).map(place).collect::<Vec<_>>())
}

fn width_of(text: &str) -> f64 {
    0.8 * DIGIT * text.chars().count() as f64
}

fn write(placed: &[(Place, String)]) -> Markup {
    html! {
        g font-size="10" text-anchor="start" fill=(INK) stroke="#fff" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke" {
            @for (place, name) in placed {
                text x=(rounded(place.x)) y=(rounded(place.y)) { (name) }
            }
        }
    }
}
