//! The hashes under which literals are filed. The build script shares this.

pub const START_BITS: u32 = 17;
/// How many values the first sieve tells apart in the first and the last of its five bytes.
pub const END_VALUES: u64 = 16;
pub const KEY_BITS: u32 = 18;
/// A literal's key has the first of these lengths that fits.
pub const KEY_LENGTHS: [usize; 4] = [8, 6, 5, 4];
/// How many lists the literals are sorted into, for comparing them with a candidate.
pub const LISTS: usize = 4096;
pub const GRAM_BITS: u32 = 14;

/// Leaves out the bit that tells small from capital letters.
const fn hash(bytes: u64, bits: u32) -> usize {
    ((bytes & 0xDFDF_DFDF_DFDF_DFDF).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

/// Where a literal does not reach to one of the ends, it is filed under each value of that end.
pub const fn start_hash(eight: u64) -> usize {
    hash(eight & ((END_VALUES - 1) << 32 | 0xFFFF_FF00 | (END_VALUES - 1)), START_BITS)
}

pub const fn key_hash(eight: u64, length: usize) -> usize {
    hash(eight & u64::MAX >> (64 - 8 * length), KEY_BITS) ^ length
}

/// The hash of the four bytes that end at each place.
pub fn grams(bytes: impl Iterator<Item = u8>) -> impl Iterator<Item = usize> {
    let mut gram = 0x2020_2020_u32;
    bytes.map(move |byte| {
        gram = gram << 8 | u32::from(byte | 0x20);
        (gram.wrapping_mul(0x9E37_79B1) >> (32 - GRAM_BITS)) as usize
    })
}

/// Of a word's last eight letters, given from the end.
pub fn word_hash(backwards: impl Iterator<Item = u8>) -> u64 {
    backwards.take(8).fold(0, |all, byte| all << 8 | u64::from(byte))
}

pub const fn previous_hash(row: usize, word: u64) -> usize {
    (hash(word, KEY_BITS) + row * 977) % (1 << KEY_BITS)
}

/// An English word ends at anything but an ASCII letter.
pub fn letter_or_space(byte: u8) -> u8 {
    // A table, since a branch here is mispredicted at every word.
    static TABLE: [u8; 256] = {
        let (mut table, mut letter) = ([b' '; 256], 0);
        while letter < 26 {
            table[(b'a' + letter) as usize] = b'a' + letter;
            table[(b'A' + letter) as usize] = b'A' + letter;
            letter += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
