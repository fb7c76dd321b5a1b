//! Groups names that a reader could take for one another, in time linear in their number.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// Shorter names are one letter from many honest words: `docx`, `docs`, `dock`.
const SHORTEST_MISTYPED: usize = 7;
/// No host accepts a longer name.
const LONGEST_MISTYPED: usize = 64;

/// Groups the indices of distinct `names` that look the same or are one slip of the keyboard
/// apart. Two names are never joined directly when `related` says that they belong together.
pub fn groups(names: &[&str], related: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut sets = DisjointSets((0..names.len()).collect());
    let mut join = |left: usize, right: usize| {
        if left != right && !related(left, right) {
            sets.join(left, right);
        }
    };
    join_same_shape(names, &mut join);
    let plain: Vec<String> = names.iter().map(|name| plain(name)).collect();
    let mut typable: Vec<(usize, &[u8])> = (plain.iter().map(String::as_bytes).enumerate())
        .filter(|(_, name)| name.is_ascii())
        .filter(|(_, name)| (SHORTEST_MISTYPED..=LONGEST_MISTYPED).contains(&name.len()))
        .collect();
    typable.sort_by_key(|(_, name)| name.len());
    let of_each_length = typable.chunk_by(|a, b| a.1.len() == b.1.len());
    of_each_length.for_each(|names| join_one_letter_replaced(names, &mut join));
    join_one_letter_added_or_swapped(&typable, &mut join);
    sets.into_groups()
}

/// Lower case, without separators or invisible characters.
fn plain(name: &str) -> String {
    let separates = |c: char| matches!(c, '-' | '_' | '.' | ':') || c.is_whitespace();
    name.replace(separates, "").to_lowercase()
}

/// The skeleton of Unicode's UTS 39, which is the same for texts that look alike.
fn skeleton(text: &str) -> String {
    static LOOKS: LazyLock<FxHashMap<char, &str>> = LazyLock::new(|| {
        let rows = include_str!(concat!(env!("OUT_DIR"), "/confusables")).split('\0');
        rows.map(str::chars).filter_map(|mut row| Some((row.next()?, row.as_str()))).collect()
    });
    let looks = |character| match LOOKS.get(&character) {
        Some(look) => look.chars().chain(None),
        None => "".chars().chain(Some(character)),
    };
    text.nfd().flat_map(looks).nfd().collect()
}

fn join_same_shape(names: &[&str], join: &mut impl FnMut(usize, usize)) {
    let shape = |spelling: &str| plain(&skeleton(spelling));
    // No ASCII character depends on its neighbours, and `skeleton` is slow.
    let ascii = Vec::from_iter(('\0'..='\x7f').map(|c| shape(&c.to_string())));
    let mut first_with_shape = FxHashMap::<Box<str>, _>::default();
    for (index, &name) in names.iter().enumerate() {
        // A capital can resemble another letter than its lower case does, as `I` resembles `l`.
        let lower = Some(name.to_lowercase()).filter(|lower| lower != name);
        for spelling in lower.as_deref().into_iter().chain([name]) {
            let shape = match spelling.is_ascii() {
                true => spelling.bytes().map(|byte| &*ascii[usize::from(byte)]).collect(),
                false => shape(spelling).into(),
            };
            join(*first_with_shape.entry(shape).or_insert(index), index);
        }
    }
}

/// Among names of one length. Digits are left alone here and below, since `python-2` and
/// `python-3` are a series.
fn join_one_letter_replaced(names: &[(usize, &[u8])], join: &mut impl FnMut(usize, usize)) {
    let mut first_with_rest = FxHashMap::default();
    for position in 0..names[0].1.len() {
        first_with_rest.clear();
        for &(index, name) in names {
            if name[position].is_ascii_alphabetic() {
                let rest = (&name[..position], &name[position + 1..]);
                join(*first_with_rest.entry(rest).or_insert(index), index);
            }
        }
    }
}

fn join_one_letter_added_or_swapped(names: &[(usize, &[u8])], join: &mut impl FnMut(usize, usize)) {
    let by_spelling = FxHashMap::from_iter(names.iter().map(|&(index, name)| (name, index)));
    let mut variant = Vec::new();
    for &(index, name) in names {
        let mut join_if_taken = |spelling: &[u8]| {
            if let Some(&other) = by_spelling.get(spelling) {
                join(other, index);
            }
        };
        for position in (0..name.len()).filter(|&position| name[position].is_ascii_alphabetic()) {
            name.clone_into(&mut variant);
            if name.get(position + 1).is_some_and(u8::is_ascii_alphabetic) {
                variant.swap(position, position + 1);
                join_if_taken(&variant);
                variant.swap(position, position + 1);
            }
            variant.remove(position);
            join_if_taken(&variant);
        }
    }
}

/// Each index points at another of its set, and the set's first index at itself.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn first_of(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, left: usize, right: usize) {
        let (left, right) = (self.first_of(left), self.first_of(right));
        self.0[left.max(right)] = left.min(right);
    }

    fn into_groups(mut self) -> Vec<Vec<usize>> {
        let firsts = Vec::from_iter((0..self.0.len()).map(|index| self.first_of(index)));
        let mut indices = Vec::from_iter(0..firsts.len());
        indices.sort_by_key(|&index| firsts[index]);
        let groups = indices.chunk_by(|&a, &b| firsts[a] == firsts[b]);
        groups.filter(|group| group.len() > 1).map(Vec::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::groups;

    fn alike(left: &str, right: &str) -> bool {
        !groups(&[left, right], |_, _| false).is_empty()
    }

    #[test]
    fn joins_names_that_look_the_same() {
        for other in ["sl\u{0430}ck", "s1ack", "sIack", "Slack", "sla\u{200b}ck", "sl-ack"] {
            assert!(alike("slack", other), "{other}");
        }
        assert!(alike("modem", "modern"));
    }

    #[test]
    fn the_skeleton_is_the_librarys() {
        let letters = Vec::from_iter(('\0'..'\u{3000}').chain('\u{1D400}'..'\u{1D800}'));
        for text in letters.chunks(5).map(String::from_iter) {
            let expected = String::from_iter(unicode_security::skeleton(&text));
            assert_eq!(super::skeleton(&text), expected, "{text:?}");
        }
    }

    #[test]
    fn joins_slips_of_the_keyboard() {
        for other in ["playwrigth", "playwrigt", "playwwright", "playwrighd", "xplaywright"] {
            assert!(alike("playwright", other), "{other}");
        }
    }

    #[test]
    fn leaves_short_words_series_and_other_scripts_apart() {
        assert!(!alike("docx", "docs"));
        assert!(!alike("python-2", "python-3"));
        assert!(!alike("angular", "angular2"));
        assert!(!alike("playwright", "playground"));
        assert!(!alike("代码审查助手工具", "代码审计助手工具"));
    }

    #[test]
    fn leaves_related_names_apart() {
        assert!(groups(&["review-pr", "review-prs"], |_, _| true).is_empty());
    }
}
