//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! Each literal is filed under its key, a stretch of up to eight rare bytes, in tables that are built
//! at compile time. An automaton over as many literals would take longer to build than a skill takes
//! to check. One sieve tests five bytes at every other place, and a second the keys that these may
//! begin or precede.

mod index;
mod table;

use skillsift_syntax::Span;

use index::{INDEX, KEY_LENGTHS, LISTS, Literal, is_key, key_hash, start_hash};
pub(crate) use table::{CUES, Cue, Look, Mark};

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub span: Span,
    /// The place of its cue in [`CUES`].
    pub index: usize,
}

impl Hit {
    pub fn cue(self) -> &'static Cue {
        &CUES[self.index]
    }
}

/// Every occurrence of a literal that begins a word, in any ASCII case, in order.
pub(crate) fn scan(text: &str) -> Vec<Hit> {
    const STRIDE: usize = 64;
    let bytes = text.as_bytes();
    let mut hits = Vec::new();
    for at in (0..bytes.len()).step_by(STRIDE) {
        let mut last = [0; STRIDE + 8];
        let block = bytes[at..].first_chunk().unwrap_or_else(|| {
            last[..bytes.len() - at].copy_from_slice(&bytes[at..]);
            &last
        });
        // Taken as a slice, the eight bytes are one load and not eight.
        let eight =
            |place: usize| block[place..].first_chunk().copied().map_or(0, u64::from_le_bytes);
        let starts = |pair| u64::from(INDEX.starts[start_hash(eight(2 * pair))]);
        // One bit for each place, so that the loop over all bytes has no branch to mispredict.
        let mut places = (0..STRIDE / 2).rev().fold(0, |places, pair| 4 * places + starts(pair));
        while places != 0 {
            let place = places.trailing_zeros() as usize;
            places &= places - 1;
            let has_key = |any, length| any | is_key(key_hash(eight(place), length));
            if KEY_LENGTHS.into_iter().fold(false, has_key) {
                confirm(bytes, at + place, eight(place), &mut hits);
            }
        }
    }
    hits.sort_by_key(|hit| (hit.span.start, hit.index));
    hits
}

fn confirm(bytes: &[u8], at: usize, eight: u64, hits: &mut Vec<Hit>) {
    for length in KEY_LENGTHS {
        let key = key_hash(eight, length);
        let mut next = if is_key(key) { INDEX.first[key % LISTS] } else { 0 };
        while next != 0 {
            let literal = &INDEX.literals[usize::from(next) - 1];
            next = literal.next;
            if literal.key as usize == key
                && let Some(start) = at.checked_sub(literal.lead.into())
            {
                hits.extend(literal.hit_at(bytes, start));
            }
        }
    }
}

impl Literal {
    fn hit_at(&self, bytes: &[u8], start: usize) -> Option<Hit> {
        let index = usize::from(self.cue);
        let wanted = &CUES[index].literals.as_bytes()[self.start.into()..][..self.length.into()];
        let span = Span::at(start, wanted.len());
        let is_word = wanted[0].is_ascii_alphabetic() || wanted[0] == b'.';
        // A letter after a backslash is an escape, such as `\n`.
        let goes_on = matches!(bytes[..start], [.., last] if last.is_ascii_alphabetic())
            && !matches!(bytes[..start], [.., b'\\', _]);
        (bytes.get(span.range())?.eq_ignore_ascii_case(wanted) && !(is_word && goes_on))
            .then_some(Hit { span, index })
    }
}

/// Where `text` first names something that a risky command needs.
pub(crate) fn first_command(text: &str) -> Option<usize> {
    let is_command = |hit: &Hit| hit.cue().look.is_command();
    scan(text).into_iter().find(is_command).map(|hit| hit.span.start)
}

pub(crate) fn has_command(text: &str) -> bool {
    first_command(text).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_literal_at_every_alignment_and_in_capitals() {
        for (index, cue) in CUES.iter().enumerate() {
            let literals = cue.literals.split(',').flat_map(|literal| [literal; 2]);
            for (padding, literal) in (0..280).cycle().zip(literals) {
                let span = Span::at(padding, literal.len());
                let text =
                    " ".repeat(padding) + &literal.to_ascii_uppercase() + &"?".repeat(padding);
                let is_whole = |hit: &Hit| hit.index == index && hit.span == span;
                assert!(scan(&text).iter().any(is_whole), "{literal}");
            }
        }
    }
}
