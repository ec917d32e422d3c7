//! The columns' names, and finding a column by one.

use std::collections::HashMap;

use crate::Error;
use crate::error::{excerpt, listed};

#[derive(Debug)]
pub(crate) struct Names {
    /// As in the file: empty where it gives none.
    pub given: Vec<String>,
    /// `column_1`, `column_2`, … where the file gives none.
    pub all: Vec<String>,
    by_folded: HashMap<String, Vec<usize>>,
}

/// In lower case, with one space for each run of spaces or line breaks.
pub(crate) fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Names {
    pub(crate) fn new(given: Vec<String>) -> Self {
        let name = |(name, number): (&String, usize)| {
            if name.is_empty() { format!("column_{number}") } else { name.clone() }
        };
        let all: Vec<_> = given.iter().zip(1..).map(name).collect();
        let mut by_folded = HashMap::<_, Vec<_>>::new();
        for (column, name) in all.iter().enumerate() {
            by_folded.entry(folded(name)).or_default().push(column);
        }
        Self { given, all, by_folded }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.by_folded.contains_key(&folded(name))
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize, Error> {
        let (name, key) = (name.trim(), folded(name));
        let Some(alike) = self.by_folded.get(&key) else {
            return Err(Error::UnknownColumn { name: excerpt(name), hint: self.hint(&key) });
        };
        let exact: Vec<_> = alike.iter().copied().filter(|&j| self.all[j] == name).collect();
        match if exact.is_empty() { &alike[..] } else { &exact[..] } {
            [first, second, ..] => {
                let first = first + 1;
                let second = second + 1;
                Err(Error::RepeatedColumn { name: excerpt(name), first, second })
            }
            only => Ok(only[0]),
        }
    }

    fn hint(&self, key: &str) -> String {
        let names = || self.all.iter().map(String::as_str);
        if self.given.iter().all(String::is_empty) {
            return format!("no header was found, so the columns are {}", listed(names()));
        }
        let key = excerpt(key);
        let likeness = |name| (strsim::jaro_winkler(&key, &folded(&excerpt(name))), name);
        match names().rev().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((0.8.., nearest)) => format!("did you mean `{}`?", excerpt(nearest)),
            _ => format!("the columns are {}", listed(names())),
        }
    }
}
