//! Finding the name that was meant.

/// Longer names are never compared, since edit distance takes quadratic time.
const MAX_LENGTH: usize = 120;

/// `name` in lower case and without separators, so that `maxTurns` and `max_turns` are alike.
pub fn fold(name: &str) -> String {
    let mut folded = name.to_lowercase();
    folded.retain(|c| !matches!(c, '-' | '_' | ' '));
    folded
}

/// Whether two names differ at most in letter case and separators.
pub fn same_but_for_spelling(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes()
            .filter(|byte| !matches!(byte, b'-' | b'_' | b' '))
            .map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The candidate that `written` is most likely a slip for. The first wins a tie.
///
/// Case and separators cost nothing. Beyond those, one edit is allowed, or two in words of nine
/// letters or more, or of seven that keep their consonants. A swap of neighbours is one edit.
/// Names that only look alike are no slips: `shopify-api` for `spotify-api`, `ui-kit` for `ux-kit`.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    scored(written, candidates).min_by_key(|(score, _)| *score).map(|(_, candidate)| candidate)
}

/// [`nearest`], unless another candidate is as few edits away. Only such a name belongs in a fix.
pub fn evident<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let near: Vec<_> = scored(written, candidates).collect();
    let &((least, _), best) = near.iter().min()?;
    let is_rival = |&((edits, _), other): &(Score, &str)| {
        edits == least && !same_but_for_spelling(other, best)
    };
    (!near.iter().any(is_rival)).then_some(best)
}

/// The edits between two names without their case and separators, and with them.
type Score = (usize, usize);

fn scored<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = (Score, &'a str)> {
    let (folded, letters) = (fold(written), alphabet(written));
    candidates.into_iter().filter_map(move |candidate| {
        // One edit brings in or takes out at most two letters, which rules out most names cheaply.
        let may_be_near = written.len() <= MAX_LENGTH
            && candidate.len().abs_diff(written.len()) <= 6
            && (alphabet(candidate) ^ letters).count_ones()
                <= if written.len() < 5 { 2 } else { 4 };
        let other = may_be_near.then(|| fold(candidate))?;
        let edits = strsim::osa_distance(&folded, &other);
        let is_slip = edits == 0
            || (edits <= 2
                && folded.chars().count().max(other.chars().count()) > 3
                && is_slip(written, candidate, edits));
        is_slip.then(|| ((edits, strsim::osa_distance(written, candidate)), candidate))
    })
}

/// Judges by the words in which two names differ, so that a long common part excuses nothing.
fn is_slip(a: &str, b: &str, edits: usize) -> bool {
    let own_words = |name: &str, other: &str| -> String {
        let is_separator = |c: char| "-_ ./".contains(c);
        let is_shared =
            |word: &str| other.split(is_separator).any(|it| it.eq_ignore_ascii_case(word));
        name.split(is_separator).filter(|word| !is_shared(word)).map(fold).collect()
    };
    let (a, b) = (own_words(a, b), own_words(b, a));
    let vowels = alphabet("aeiouy");
    match (edits, a.chars().count().max(b.chars().count())) {
        (1, 0..=3) => a.len() != b.len() || (alphabet(&a) == alphabet(&b) && alphabet(&a) != 0),
        (1, _) | (_, 9..) => true,
        (_, 7..=8) => alphabet(&a) | vowels == alphabet(&b) | vowels,
        _ => false,
    }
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

    #[test]
    fn a_common_part_makes_no_look_alike_a_slip() {
        for (written, other, is_slip) in [
            ("shopify", "spotify", false),
            ("shopify-automation", "spotify-automation", false),
            ("ui-designer", "ux-designer", false),
            ("react-review", "redux-review", false),
            ("step-1", "step-2", false),
            ("spotfy-automation", "spotify-automation", true),
            ("when_to_sue", "when_to_use", true),
            ("alowed-tols", "allowed-tools", true),
        ] {
            assert_eq!(nearest(written, [other]).is_some(), is_slip, "{written}");
        }
    }

    #[test]
    fn of_two_candidates_neither_is_evident() {
        assert_eq!(evident("modl", ["mode", "model"]), None);
        assert_eq!(evident("maxTurn", ["max_turns", "maxTurns"]), Some("maxTurns"));
    }
}
