//! The keys under which literals and the words of a passage are filed. The build script shares this.

pub const KEY_BITS: u32 = 18;
/// How many lists the literals are sorted into, for comparing them with a candidate.
pub const LISTS: usize = 4096;
pub const MARK_BITS: u32 = 14;
/// How many bytes stand for a word that may go on.
pub const STEM_LENGTH: usize = 4;
/// How many stand for a literal from one of its words on, signs and spaces included.
pub const STRETCH_LENGTH: usize = 6;
/// The lengths of the keys at a sign or at a character beyond ASCII.
pub const OTHER_LENGTHS: [usize; 2] = [6, 4];
/// The ranges of bytes at which a literal with no English word in it is looked for.
pub const OTHER_STARTS: [(u8, u8); 4] = [(b'&', b'&'), (b':', b'<'), (b'\\', b']'), (0xC0, 0xFF)];
const EACH_BYTE: u64 = u64::MAX / 255;

/// Leaves out the bit that tells small from capital letters.
pub const fn hash(key: u64, bits: u32) -> usize {
    ((key & (0xDF * EACH_BYTE)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

/// The first eight bytes, with zeros for those that are lacking.
#[inline(always)]
pub fn first_eight(bytes: &[u8]) -> u64 {
    let short = || bytes.iter().rev().fold(0, |all, byte| all << 8 | u64::from(*byte));
    bytes.first_chunk().map_or_else(short, |eight| u64::from_le_bytes(*eight))
}

/// The top bit of each byte that is no ASCII letter.
pub const fn non_letters(eight: u64) -> u64 {
    let small = (eight | (0x20 * EACH_BYTE)) & (0x7F * EACH_BYTE);
    (!(small + 0x1F * EACH_BYTE) | (small + 0x05 * EACH_BYTE) | eight) & (0x80 * EACH_BYTE)
}

/// Of the English word that starts these bytes: up to eight of its letters, and its stem.
pub const fn word_keys(eight: u64) -> [u64; 2] {
    let ends = non_letters(eight);
    [eight & ((ends & ends.wrapping_neg()) >> 7).wrapping_sub(1), start_key(eight, STEM_LENGTH)]
}

/// The first `length` bytes. They move to the other end, so that they differ from a whole word.
pub const fn start_key(eight: u64, length: usize) -> u64 {
    eight << (64 - 8 * length)
}

/// Of the character beyond ASCII that starts these bytes: itself, and four bytes.
pub const fn character_keys(eight: u64) -> [u64; 2] {
    [start_key(eight, if (eight as u8) < 0xE0 { 2 } else { 3 }), start_key(eight, 4)]
}

/// Of a word's last eight letters, given from the end.
pub fn word_hash(backwards: impl Iterator<Item = u8>) -> u64 {
    backwards.take(8).fold(0, |all, byte| all << 8 | u64::from(byte))
}

pub const fn previous_hash(row: usize, word: u64) -> usize {
    (hash(word, KEY_BITS) + row * 977) % (1 << KEY_BITS)
}
