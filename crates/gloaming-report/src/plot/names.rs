//! Names beside points, placed so that none covers another.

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
        let width = 0.85 * DIGIT * name.chars().count() as f64;
        let [x, y] = [frame.x(at[0]), frame.y(at[1])];
        let mut places = [-3.0, 3.5, 11.0]
            .into_iter()
            .flat_map(|dy| [GAP, -GAP - width].map(|dx| Place { x: x + dx, y: y + dy, width }));
        let free = places.find(|place| {
            place.is_inside(frame) && placed.iter().all(|other| !place.overlaps(other.0))
        });
        placed.extend(free.map(|place| (place, name)));
    }
    html! {
        g font-size="10" fill=(INK) stroke="#fff" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke" {
            @for (place, name) in &placed {
                text x=(rounded(place.x + place.width / 2.0)) y=(rounded(place.y)) { (name) }
            }
        }
    }
}
