//! The experiments, cut down, against snapshots. Those with a published answer also check it.

use insta::{Comparator, Snapshot};
use xtask::Values;
use xtask::experiments::{self, Effort, Run};

/// Rounding alone would not do: some number always lies near the edge between two digits.
struct WithinTolerance;

impl Comparator for WithinTolerance {
    fn matches(&self, old: &Snapshot, new: &Snapshot) -> bool {
        let [old, new] = [old, new].map(|snapshot| snapshot.as_text().unwrap().to_string());
        Values::agree(&old, &new)
    }

    fn dyn_clone(&self) -> Box<dyn Comparator> {
        Box::new(Self)
    }
}

/// Compares the experiments of one field, so that each field can be run alone.
fn compare(is_chosen: fn(&str) -> bool) {
    for experiment in experiments::all().into_iter().filter(|experiment| is_chosen(experiment.name))
    {
        if let Run::Shipped(run) = experiment.run {
            let mut values = Values::default();
            run(Effort::Quick, &mut values).unwrap();
            insta::with_settings!({ comparator => Box::new(WithinTolerance) }, {
                insta::assert_snapshot!(experiment.name, values.to_string());
            });
        }
    }
}

#[test]
fn allometry_is_unchanged() {
    compare(|name| name.starts_with("allometry"));
}

#[test]
fn clustering_is_unchanged() {
    compare(|name| name.starts_with("cluster"));
}

#[test]
fn learning_is_unchanged() {
    compare(|name| !name.starts_with("allometry") && !name.starts_with("cluster"));
}

#[test]
fn data_sets_are_unchanged() {
    xtask::data::regenerate(true).unwrap();
}
