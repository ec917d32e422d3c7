#![doc = include_str!("../README.md")]

mod allometry;
mod causal;
mod clusters;
mod document;

mod html;
mod learned;
mod plot;
mod rules;
mod text;

pub use gloaming;
use gloaming::{Model, Notice};
pub use serde_json::Value;

use crate::document::{Describe, Document};
use crate::learned::{classes, regression};

/// A result that can be shown: a [`Fit`](gloaming::Fit), a [`Classification`](gloaming::Classification),
/// a [`Clustering`](gloaming::Clustering), a [`AllometryFit`](gloaming::AllometryFit), a
/// [`Causal`](gloaming::Causal) or a [`Model`].
pub trait Report {
    /// For a terminal. Notices are left to the caller.
    fn text(&self) -> String;

    /// One self-contained page with plots, whose size does not grow with the rows.
    fn html(&self) -> String;

    /// For a program: one object, with numbers at full precision and in the data's own units.
    fn json(&self) -> Value;
}

impl<T: Describe> Report for T {
    fn text(&self) -> String {
        text::render(&self.document())
    }

    fn html(&self) -> String {
        html::render(&self.document(), self.notices())
    }

    fn json(&self) -> Value {
        let mut fields = self.fields();
        fields["notices"] = self.notices().iter().map(Notice::to_string).collect();
        fields
    }
}

impl Describe for Model {
    fn document(&self) -> Document {
        match self {
            Self::Regression(regression) => regression::document(regression, None),
            Self::Classifier(named) => classes::document(named, None),
            Self::Rules(system) => rules::written::document(system),
            Self::Clusters(clusters) => clusters::document(clusters, None),
            Self::Allometry(model) => allometry::document(model, None),
        }
    }

    fn fields(&self) -> Value {
        match self {
            Self::Regression(regression) => regression::fields(regression),
            Self::Classifier(named) => classes::fields(named),
            Self::Rules(system) => rules::written::fields(system),
            Self::Clusters(clusters) => clusters::fields(clusters),
            Self::Allometry(model) => allometry::fields(model, &[]),
        }
    }

    fn notices(&self) -> &[Notice] {
        &[]
    }
}
