//! Names that may hold any character, found at the start of a text.

use std::collections::HashMap;

/// Finding one costs the same however many there are.
pub(crate) struct Names {
    pub all: Vec<String>,
    /// Nothing for a name that two things have.
    places: HashMap<String, Option<usize>>,
    /// The same in lower case, if letter case may differ.
    folded: HashMap<String, Option<usize>>,
    /// In bytes, the longest first.
    lengths: Vec<usize>,
}

impl Names {
    pub(crate) fn new(names: impl Iterator<Item = String>, ignores_case: bool) -> Self {
        let all: Vec<_> = names.collect();
        let index = |spell: fn(&str) -> String| {
            let mut places = HashMap::new();
            for (place, name) in all.iter().enumerate() {
                places.entry(spell(name)).and_modify(|twin| *twin = None).or_insert(Some(place));
            }
            places
        };
        let mut lengths: Vec<_> = all.iter().map(String::len).collect();
        lengths.sort_unstable_by(|a, b| b.cmp(a));
        lengths.dedup();
        let folded = if ignores_case { index(str::to_lowercase) } else { HashMap::new() };
        Self { places: index(str::to_owned), folded, lengths, all }
    }

    /// The longest name among the `head`s of each length, and its position unless two things have it.
    pub(super) fn longest<'t>(
        &self,
        head: impl Fn(usize) -> Option<&'t str>,
    ) -> Option<(&'t str, Option<usize>)> {
        self.lengths.iter().filter_map(|&length| head(length)).find_map(|head| {
            let place = self.places.get(head).or_else(|| self.folded.get(&head.to_lowercase()))?;
            Some((head, *place))
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.all.iter().map(String::as_str)
    }
}
