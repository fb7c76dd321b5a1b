//! Searching for a pattern of up to four bytes, at sixteen places at once.

use std::ops::{BitAnd, BitOr, Not};

use wide::u8x16;

const WIDTH: usize = 16;

/// A byte from each of sixteen places, or the outcome of a test at each.
#[derive(Clone, Copy)]
pub struct Lanes(u8x16);

impl Lanes {
    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        Self(self.0.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    pub fn is_within(self, first: u8, last: u8) -> Self {
        let above = self.0 - u8x16::splat(first);
        Self(above.min(u8x16::splat(last - first)).simd_eq(above))
    }

    /// Whether it is an ASCII letter.
    #[inline(always)]
    pub fn is_letter(self) -> Self {
        Self(self.0 | u8x16::splat(0x20)).is_within(b'a', b'z')
    }

    #[inline(always)]
    pub fn is_all_ascii(self) -> bool {
        self.0.to_bitmask() == 0
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// The first place where `test` holds for the four bytes from there on. Past the end they are 0.
#[inline(always)]
pub fn first_place(bytes: &[u8], test: impl Fn([Lanes; 4]) -> Lanes) -> Option<usize> {
    for start in (0..bytes.len()).step_by(WIDTH) {
        let mut last = [0; WIDTH + 3];
        let block = bytes[start..].first_chunk().unwrap_or_else(|| {
            last[..bytes.len() - start].copy_from_slice(&bytes[start..]);
            &last
        });
        let from = |at: usize| {
            Lanes(u8x16::from_array(block[at..].first_chunk().copied().unwrap_or_default()))
        };
        let places = test([from(0), from(1), from(2), from(3)]).0.to_bitmask();
        if places != 0 {
            return Some(start + places.trailing_zeros() as usize).filter(|&at| at < bytes.len());
        }
    }
    None
}

/// A bit for each of 64 bytes that passes `test`.
#[inline(always)]
pub fn passing(bytes: &[u8; 4 * WIDTH], test: impl Fn(Lanes) -> Lanes) -> u64 {
    let blocks = bytes.as_chunks().0.iter().rev();
    let bits = blocks.map(|block| test(Lanes(u8x16::from_array(*block))).0.to_bitmask());
    bits.fold(0, |all, bits| all << WIDTH | u64::from(bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_pattern_at_every_place_and_not_past_the_end() {
        for (before, after) in (0..40).flat_map(|before| (0..24).map(move |after| (before, after)))
        {
            let text = "-".repeat(before) + "Z1é" + &"-".repeat(after);
            let test = |[a, b, c, d]: [Lanes; 4]| {
                a.is_letter() & b.is_within(b'0', b'9') & c.is(0xC3) & !d.is_within(0, 127)
            };
            assert_eq!(first_place(text.as_bytes(), test), Some(before));
            assert_eq!(first_place(text.as_bytes(), |[a, ..]| a.is(0)), None);
        }
    }
}
