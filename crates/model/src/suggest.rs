//! Finding the name that was meant.

/// Longer names are never compared, since edit distance takes quadratic time.
const MAX_LENGTH: usize = 120;

/// `name` in lower case and without separators, so that `maxTurns` and `max_turns` are alike.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}

/// Whether two names differ at most in letter case and separators.
pub fn same_but_for_spelling(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The candidate that `written` is most likely a slip for. The first wins a tie.
///
/// Case and separators cost nothing. Beyond those, one edit is allowed, or two in a name of nine
/// letters or more, or of seven that starts and ends right. A swap of neighbours is one edit.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if written.len() > MAX_LENGTH {
        return None;
    }
    let (folded, letters) = (fold(written), alphabet(written));
    let ends = |name: &str| (name.chars().next(), name.chars().next_back());
    let scored = candidates.into_iter().filter_map(|candidate| {
        // One edit brings in or takes out at most two letters, which rules out most names cheaply.
        let may_be_near = candidate.len().abs_diff(written.len()) <= 6
            && (alphabet(candidate) ^ letters).count_ones()
                <= if written.len() < 5 { 2 } else { 4 };
        let other = may_be_near.then(|| fold(candidate))?;
        let allowed = match folded.chars().count().max(other.chars().count()) {
            0..=3 => 0,
            7..=8 if ends(&folded) == ends(&other) => 2,
            4..=8 => 1,
            _ => 2,
        };
        let edits = (other.len().abs_diff(folded.len()) <= 2 * allowed + 1)
            .then(|| strsim::osa_distance(&folded, &other))?;
        (edits <= allowed).then(|| ((edits, strsim::osa_distance(written, candidate)), candidate))
    });
    scored.min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// The set of ASCII letters in `name`, whatever their case.
fn alphabet(name: &str) -> u32 {
    let letters = name.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |set, letter| set | 1 << (letter & 31))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allows_more_edits_in_longer_names() {
        let names = ["Grep", "Read", "LSP", "description", "maxTurns"];
        for (written, meant) in [
            ("Grpe", Some("Grep")),
            ("Red", Some("Read")),
            ("max_turns", Some("maxTurns")),
            ("discripton", Some("description")),
            ("LS", None),
            ("Brew", None),
        ] {
            assert_eq!(nearest(written, names), meant, "{written}");
        }
    }
}
