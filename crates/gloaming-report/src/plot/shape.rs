//! The shapes of points, which tell groups apart in print and for the colour-blind.

use maud::{Markup, html};

use super::Point;
use super::svg::rounded;

/// The corners of each outline, for a radius of 1. The disc has none.
const OUTLINES: [&[Point]; 6] = [
    &[],
    &[[0.0, -1.35], [1.2, 0.85], [-1.2, 0.85]],
    &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
    &[[0.0, -1.35], [1.1, 0.0], [0.0, 1.35], [-1.1, 0.0]],
    &[[0.0, 1.35], [1.2, -0.85], [-1.2, -0.85]],
    &[[-1.1, -1.1], [1.1, -1.1], [-1.1, 1.1], [1.1, 1.1]],
];

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    corners: &'static [Point],
    hollow: bool,
}

impl Shape {
    pub(crate) const DISC: Self = Self::nth(0);
    /// No group has this one.
    pub(crate) const CROSS: Self = Self {
        corners: &[[-1.1, -1.1], [1.1, 1.1], [0.0, 0.0], [1.1, -1.1], [-1.1, 1.1], [0.0, 0.0]],
        hollow: true,
    };

    /// The shape of the group at this position. Neighbours differ in outline and in fill.
    pub(crate) const fn nth(index: usize) -> Self {
        let round = index / OUTLINES.len();
        Self { corners: OUTLINES[index % OUTLINES.len()], hollow: (index + round) % 2 == 1 }
    }

    /// At a place in pixels.
    pub(super) fn draw(self, [x, y]: Point, radius: f64, color: &str, opacity: f64) -> Markup {
        let fill = if self.hollow { "none" } else { color };
        let stroke = self.hollow.then_some(color);
        let opacity = format!("{:.2}", if self.hollow { opacity.sqrt() } else { opacity });
        if self.corners.is_empty() {
            return html! { circle cx=(x) cy=(y) r=(radius) fill=(fill) stroke=[stroke] opacity=(opacity) {} };
        }
        let corner =
            |[dx, dy]: &Point| format!("{},{}", rounded(x + radius * dx), rounded(y + radius * dy));
        let corners = self.corners.iter().map(corner).collect::<Vec<_>>().join(" ");
        html! { polygon points=(corners) fill=(fill) stroke=[stroke] opacity=(opacity) {} }
    }
}
