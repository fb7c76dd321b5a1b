//! The places of a text at which a key can start, found 64 bytes at a time.

use skillsift_syntax::{Lanes, passing};

use super::hashes::{OTHER_STARTS, first_eight};

#[derive(Clone, Copy)]
pub(super) enum Start {
    Word,
    /// One of [`OTHER_STARTS`].
    Other,
}

/// Calls `visit` with each place and its first eight bytes, roughly in order.
#[inline(always)]
pub(super) fn each(bytes: &[u8], mut visit: impl FnMut(Start, usize, u64)) {
    let (mut earlier_letters, mut earlier_escapes) = (0_u64, 0_u64);
    for at in (0..bytes.len()).step_by(64) {
        let mut last = [0; 64 + 8];
        let block: &[u8; 64 + 8] = bytes[at..].first_chunk().unwrap_or_else(|| {
            last[..bytes.len() - at].copy_from_slice(&bytes[at..]);
            &last
        });
        let Some(own) = block.first_chunk() else { return };
        let (letters, escapes) = (passing(own, Lanes::is_letter), passing(own, |it| it.is(b'\\')));
        // A letter after a backslash is an escape, such as `\n`, and a word may start after it.
        let after_escape = escapes << 2 | earlier_escapes >> 62;
        let words = letters & (!(letters << 1 | earlier_letters >> 63) | after_escape);
        let others = passing(own, |it| {
            let [a, b, c, d] = OTHER_STARTS.map(|(first, last)| it.is_within(first, last));
            a | b | c | d
        });
        for (start, mut places) in [(Start::Word, words), (Start::Other, others)] {
            while places != 0 {
                let place = places.trailing_zeros() as usize;
                visit(start, at + place, first_eight(&block[place..]));
                places &= places - 1;
            }
        }
        (earlier_letters, earlier_escapes) = (letters, escapes);
    }
}
