//! How common words are, from `common.txt`.

use std::collections::HashMap;

/// For a word or a pair of words, about how often a million bytes of ordinary skills have it.
pub struct Counts(HashMap<&'static str, f64>);

impl Counts {
    pub fn read() -> Self {
        let lines = include_str!("common.txt").lines().filter_map(|line| line.split_once(": "));
        let counts = lines.flat_map(|(count, list)| {
            list.split(", ").filter_map(|it| Some((it, count.parse().ok()?)))
        });
        Self(counts.collect())
    }

    pub fn of(&self, word: &str) -> f64 {
        self.0.get(word).copied().unwrap_or(1.0)
    }

    pub fn of_pair(&self, first: &str, second: &str) -> f64 {
        self.0.get(&*format!("{first} {second}")).copied().unwrap_or(0.0)
    }
}
