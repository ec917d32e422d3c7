//! The total of an inventory.

use gloaming::allometry::Total;
use gloaming::inference::readable;
use gloaming::{InventoryTotal, Notice};
use serde_json::{Value, json};

use super::{measurement, span};
use crate::document::{Body, Describe, Document, Grid, Section};

impl Describe for InventoryTotal {
    fn document(&self) -> Document {
        let level = format!("{}% interval", readable(100.0 * self.level, 4));
        let Total { individuals, value, interval, .. } = self.total;
        let both_ways = self.with_all_rows.map(|total| {
            format!(
                " With the rows that the fit set aside, it would be {} ({}).",
                readable(total.value, 5),
                span(total.interval)
            )
        });
        let lead = format!(
            "The total of {} individuals is {} ({level} {}).{}",
            readable(individuals, 9),
            readable(value, 5),
            span(interval),
            both_ways.unwrap_or_default()
        );
        let row = |(name, total): &(String, Total)| {
            vec![
                name.clone(),
                readable(total.individuals, 9),
                readable(total.value, 5),
                span(total.interval),
            ]
        };
        let grid = Grid::plain(
            &["group", "individuals", "total", &level],
            self.groups.iter().map(row).collect(),
        );
        let groups =
            (!self.groups.is_empty()).then(|| Section::new("Groups", "", Body::Table(grid)));
        Document {
            title: format!("Total {}", measurement(&self.y, self.base)),
            lead,
            sections: Vec::from_iter(groups),
        }
    }

    fn fields(&self) -> Value {
        let of = |total: &Total| json!({"individuals": total.individuals, "total": total.value, "interval": total.interval});
        let group = |(name, total): &(String, Total)| {
            let mut fields = of(total);
            fields["group"] = name.as_str().into();
            fields
        };
        let mut fields = of(&self.total);
        fields["level"] = self.level.into();
        fields["with_all_rows"] = self.with_all_rows.as_ref().map(of).into();
        fields["groups"] = self.groups.iter().map(group).collect();
        fields["uncounted_rows"] = self.uncounted_rows.into();
        fields
    }

    fn notices(&self) -> &[Notice] {
        &self.notices
    }
}
