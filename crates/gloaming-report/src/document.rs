//! What a report says, apart from how it is laid out. Text and pages are both made from this.
#![allow(
    unreachable_pub,
    reason = "these appear in a sealed trait, which must be nominally public"
)]

use gloaming::Notice;
use gloaming::inference::Wording;
use serde_json::Value;

use crate::plot::Plot;

/// What each kind of result supplies.
pub trait Describe {
    fn document(&self) -> Document;
    fn fields(&self) -> Value;
    fn notices(&self) -> &[Notice];
}

pub struct Document {
    pub(crate) title: String,
    pub(crate) lead: String,
    pub(crate) sections: Vec<Section>,
}

pub(crate) struct Section {
    pub heading: &'static str,
    /// How to read the section. Pages only.
    pub help: String,
    pub body: Body,
}

pub(crate) enum Body {
    Table(Grid),
    Rules(Vec<RuleCard>),
    Paragraph(String),
    /// Numbered from 1.
    List(Vec<String>),
    /// Pages only.
    Plots(Vec<Plot>),
    /// Laid out by its maker. With no text, it is for pages only.
    Custom {
        text: String,
        html: maud::Markup,
    },
}

/// A table whose first column labels the rows.
pub(crate) struct Grid {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub key: Key,
}

/// Which labels of a table take the colours of their positions, as in the plots.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    None,
    Rows,
    Columns,
}

impl Grid {
    pub(crate) fn plain(header: &[&str], rows: Vec<Vec<String>>) -> Self {
        Self { header: header.iter().map(|&cell| cell.into()).collect(), rows, key: Key::None }
    }

    /// Turns a table on its side if that makes a wide one narrower.
    pub(crate) fn upright(self) -> Self {
        if self.header.len() <= (1 + self.rows.len()).max(8) {
            return self;
        }
        let line = |j: usize| {
            [&self.header].into_iter().chain(&self.rows).map(|row| row[j].clone()).collect()
        };
        Self {
            header: line(0),
            rows: (1..self.header.len()).map(line).collect(),
            key: if self.key == Key::Rows { Key::Columns } else { Key::None },
        }
    }
}

pub(crate) struct RuleCard {
    pub wording: Wording,
    pub share: f64,
}

impl Section {
    pub(crate) fn new(heading: &'static str, help: impl Into<String>, body: Body) -> Self {
        Self { heading, help: help.into(), body }
    }
}

/// "1 rule", "1,200 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{} {noun}{}", groups.collect::<Vec<_>>().join(","), if count == 1 { "" } else { "s" })
}

pub(crate) fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".into() } else { format!("{:.0}%", 100.0 * share) }
}
