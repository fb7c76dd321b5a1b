//! The second test of a phrase: whether the text around its literal has its other words too.

use super::hashes::{MARK_BITS, character_keys, hash, word_keys};
use super::starts::{self, Start};

/// The words of one passage after another. A mark counts if it bears the number of the latest.
pub(crate) struct Passage {
    marks: Box<[u8; 1 << MARK_BITS]>,
    number: u8,
}

impl Default for Passage {
    fn default() -> Self {
        Self { marks: Box::new([0; _]), number: 0 }
    }
}

impl Passage {
    /// Forgets the passage before, and notes the words of `text`.
    pub fn read(&mut self, text: &str) {
        if self.number == u8::MAX {
            *self = Self::default();
        }
        self.number += 1;
        starts::each(
            text.as_bytes(),
            #[inline(always)]
            |start, _, eight| {
                let keys = match start {
                    Start::Word => word_keys(eight),
                    Start::Other => character_keys(eight),
                };
                keys.into_iter().for_each(|key| self.marks[hash(key, MARK_BITS)] = self.number);
            },
        );
    }

    pub(super) fn has(&self, mark: u16) -> bool {
        self.marks[usize::from(mark) % (1 << MARK_BITS)] == self.number
    }
}
