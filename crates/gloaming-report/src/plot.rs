//! Small statistical plots as stand-alone SVG.

mod map;
mod names;
mod scale;
mod shape;
mod svg;

pub(crate) use self::shape::Shape;

/// The most points that a plot draws. More would only be ink on ink, and would swell the page.
pub(crate) const MAX_POINTS: usize = 2500;

pub(crate) const INK: &str = "#22263a";
pub(crate) const FAINT: &str = "#8d91a3";

/// The colour of the rule, cluster or group at this position.
pub(crate) fn color(index: usize) -> &'static str {
    const PALETTE: [&str; 12] = [
        "#3d5ac6", "#e6862b", "#1f9e89", "#cf3f6a", "#8459c2", "#4fb0e5", "#a3a324", "#8c5a3c",
        "#e889c0", "#1d5f6b", "#e3b505", "#6f7787",
    ];
    PALETTE[index % PALETTE.len()]
}

/// All of `0..rows`, or `most` of them spread over the table.
pub(crate) fn drawn_rows(rows: usize, most: usize) -> impl Iterator<Item = usize> {
    // An uneven step within each stretch, so that rows which repeat in cycles are all seen.
    let count = rows.min(most);
    let jitter = |i: usize| (i as f64 * 0.618_033_988_749_895).fract();
    (0..count).map(move |i| ((i as f64 + jitter(i)) * (rows as f64 / count as f64)) as usize)
}

/// What to tell the reader when not every row is drawn.
pub(crate) fn sampling_note(rows: usize) -> String {
    if rows <= MAX_POINTS {
        return String::new();
    }
    format!(" A sample of {} is drawn.", crate::document::counted(MAX_POINTS, "row"))
}

pub(crate) type Point = [f64; 2];

pub(crate) struct Dot {
    pub at: Point,
    pub color: &'static str,
    /// From 0 to 1.
    pub opacity: f64,
}

pub(crate) enum Mark {
    Dots(Vec<Dot>),
    /// Dots of another shape, so that groups can be told apart without colour.
    Markers {
        dots: Vec<Dot>,
        shape: Shape,
    },
    /// A name beside each of some points, which other marks draw. A name that finds no room beside
    /// the earlier ones is left out, so the most important come first.
    Names(Vec<(Point, String)>),
    /// A few lines of text, in the corner that has the fewest points.
    Caption(Vec<String>),
    Curve {
        points: Vec<Point>,
        color: &'static str,
    },
    /// The area between two curves, each edge being `[x, low, high]`. It may run off the plot.
    Band {
        edges: Vec<[f64; 3]>,
        color: &'static str,
        opacity: f64,
    },
    /// A vertical line, and a stretch around it.
    Divide {
        at: f64,
        interval: Option<[f64; 2]>,
        color: &'static str,
    },
    /// Colours for a square grid of values, row by row from the lowest corner. NaN is left blank.
    Map {
        label: String,
        ranges: [[f64; 2]; 2],
        side: usize,
        values: Vec<f64>,
    },
    /// A dashed line to compare with.
    Guide([Point; 2]),
    /// Two corners that the axes must cover. Nothing is drawn.
    Room([Point; 2]),
    /// A numbered disc.
    Badge {
        at: Point,
        index: usize,
    },
}

pub(crate) struct Plot {
    labels: [String; 2],
    small: bool,
    logarithmic: [bool; 2],
    legend: Vec<(String, &'static str, Shape)>,
    marks: Vec<Mark>,
}

impl Plot {
    pub(crate) fn new(x: impl ToString, y: impl ToString) -> Self {
        Self {
            labels: [x.to_string(), y.to_string()],
            small: false,
            logarithmic: [false; 2],
            legend: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// A third of the page wide, and not a half.
    pub(crate) fn small(self) -> Self {
        Self { small: true, ..self }
    }

    /// Which of the two axes are logarithmic.
    pub(crate) fn logarithmic(self, logarithmic: [bool; 2]) -> Self {
        Self { logarithmic, ..self }
    }

    pub(crate) fn legend(self, legend: Vec<(String, &'static str)>) -> Self {
        self.shaped_legend(
            legend.into_iter().map(|(label, color)| (label, color, Shape::DISC)).collect(),
        )
    }

    pub(crate) fn shaped_legend(self, legend: Vec<(String, &'static str, Shape)>) -> Self {
        Self { legend, ..self }
    }

    pub(crate) fn is_small(&self) -> bool {
        self.small
    }

    /// Adds marks on top of those so far. The axes cover all but bands and divides.
    pub(crate) fn with(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        self.marks.extend(marks);
        self
    }
}

impl Mark {
    /// Points of one colour, fainter the more there are.
    pub(crate) fn cloud(points: Vec<Point>, color: &'static str) -> Self {
        let opacity = (11.0 / (points.len() as f64).sqrt()).clamp(0.25, 0.85);
        Self::Dots(points.into_iter().map(|at| Dot { at, color, opacity }).collect())
    }

    /// The same dots in another shape.
    pub(crate) fn shaped(self, shape: Shape) -> Self {
        match self {
            Self::Dots(dots) => Self::Markers { dots, shape },
            other => other,
        }
    }

    /// A function over a range.
    pub(crate) fn graph(
        [low, high]: [f64; 2],
        color: &'static str,
        f: impl Fn(f64) -> f64,
    ) -> Self {
        const STEPS: u8 = 100;
        let xs = (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS));
        Self::Curve { points: xs.map(|x| [x, f(x)]).collect(), color }
    }

    fn points(&self) -> Vec<Point> {
        match self {
            Self::Dots(dots) | Self::Markers { dots, .. } => {
                dots.iter().map(|dot| dot.at).collect()
            }
            Self::Names(names) => names.iter().map(|name| name.0).collect(),
            Self::Curve { points, .. } => points.clone(),
            Self::Guide(ends) | Self::Room(ends) => ends.to_vec(),
            Self::Map { ranges: [x, y], .. } => vec![[x[0], y[0]], [x[1], y[1]]],
            Self::Badge { at, .. } => vec![*at],
            Self::Band { .. } | Self::Divide { .. } | Self::Caption(_) => Vec::new(),
        }
    }
}

/// The smallest and largest of some values.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}
