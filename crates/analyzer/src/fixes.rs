//! Applying fixes to a text, and reading the result back before anyone relies on it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::Format;
use skillsift_model::{Document, Edit};
use skillsift_rules::{Finding, Fix};
use skillsift_syntax::{Entry, Node, ProblemKind, Span, Value};

/// When fixes fail together, at most this many are tried one by one in a pass.
const MAX_TRIED_SINGLY: usize = 64;

/// Which fixes may be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowed {
    Safe,
    All,
}

impl Allowed {
    pub fn admits(self, fix: &Fix) -> bool {
        fix.safe || self == Self::All
    }
}

/// One pass of fixes over one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    pub text: String,
    /// To the old text, in order.
    pub edits: Vec<Edit>,
    /// How many findings they answer.
    pub findings: usize,
}

/// Applies those of the findings' fixes that do not touch each other and that leave the file's
/// other values as they were. `text` is the findings' file. `None` if nothing changes.
///
/// What is left may be fixable after checking the new text.
pub fn apply<'f>(
    text: &str,
    findings: impl IntoIterator<Item = &'f Finding>,
    allowed: Allowed,
) -> Option<Applied> {
    let mut findings = findings.into_iter().peekable();
    let path = findings.peek()?.location.path.clone();
    let fixes = findings.filter_map(|finding| finding.fix.as_ref());
    let mut fixes: Vec<_> = fixes.filter(|fix| allowed.admits(fix) && fits(text, fix)).collect();
    fixes.sort_by_key(|fix| !fix.safe);

    let format = Document::format_by_name(&path);
    let before = format.map(|format| Document::parse(path, text, format));
    let attempt = |fixes: &[&Fix]| {
        let applied = combine(text, fixes);
        before.as_ref().is_none_or(|before| reads_back(before, &applied)).then_some(applied)
    };
    let applied = attempt(&fixes).or_else(|| {
        let (mut kept, mut best) = (Vec::new(), None);
        for fix in fixes.iter().take(MAX_TRIED_SINGLY) {
            kept.push(*fix);
            match attempt(&kept) {
                Some(applied) => best = Some(applied),
                None => _ = kept.pop(),
            }
        }
        best
    });
    applied.filter(|applied| applied.text != text)
}

fn fits(text: &str, fix: &Fix) -> bool {
    fix.rename_to.is_none()
        && fix.edits.iter().all(|edit| text.get(edit.span.range()).is_some())
        && fix.edits.is_sorted_by(|a, b| a.span.end <= b.span.start)
}

/// An earlier fix wins over one that overlaps or adjoins it.
fn combine(text: &str, fixes: &[&Fix]) -> Applied {
    let (mut taken, mut findings) = (BTreeMap::<Span, &Edit>::new(), 0);
    for fix in fixes {
        let is_free = |edit: &Edit| {
            let nearest = taken.range(..Span::empty(edit.span.end + 1)).next_back();
            nearest.is_none_or(|(span, _)| span.end < edit.span.start)
        };
        let is_taken = |edit: &Edit| taken.get(&edit.span) == Some(&edit);
        if fix.edits.iter().all(is_free) || fix.edits.iter().all(is_taken) {
            taken.extend(fix.edits.iter().map(|edit| (edit.span, edit)));
            findings += 1;
        }
    }
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in taken.values() {
        edited.extend([&text[done..edit.span.start], &edit.text]);
        done = edit.span.end;
    }
    Applied {
        text: edited + &text[done..],
        edits: taken.into_values().cloned().collect(),
        findings,
    }
}

/// The data has no new syntax error or repeated key, and each key that no edit touches keeps its value, also in
/// the eyes of a second YAML parser.
fn reads_back(before: &Document<'_>, applied: &Applied) -> bool {
    let after = Document::parse(before.file.path.clone(), &applied.text, before.format);
    if data_text(before) == data_text(&after) {
        return true;
    }
    let problems = |document: &Document<'_>| document.parsed().map_or(0, |it| it.problems.len());
    let strict = read_strictly(&after);
    if problems(&after) > problems(before)
        || repeated_keys(&after) > repeated_keys(before)
        || (strict.is_none() && read_strictly(before).is_some())
    {
        return false;
    }
    let (old, new) = (last_entries(before), last_entries(&after));
    let is_touched = |entry: &Entry<'_>| {
        // An empty value ends at the colon, before the blanks at which an edit to it starts.
        let rest = before.text().get(entry.span().end..).unwrap_or_default();
        let end = before.text().len() - rest.trim_start_matches([':', ' ', '\t']).len();
        let next = applied.edits.partition_point(|edit| edit.span.end < entry.span().start);
        applied.edits.get(next).is_some_and(|edit| edit.span.start <= end)
    };
    let is_kept = |entry: &Entry<'_>| {
        new.get(&*entry.key).is_some_and(|new| same_value(&entry.value, &new.value))
    };
    let agrees = |entry: &&Entry<'_>| {
        let second = strict.as_ref().and_then(|strict| strict.get(&*entry.key)?.as_str());
        second.zip(entry.value.string()).is_none_or(|(second, ours)| second == ours)
    };
    old.values().all(|entry| is_touched(entry) || is_kept(entry)) && new.values().all(agrees)
}

fn repeated_keys(document: &Document<'_>) -> usize {
    let mut count = 0;
    document.data().walk(&mut |node| {
        let distinct: FxHashSet<_> = node.entries().iter().map(|entry| &entry.key).collect();
        count += node.entries().len() - distinct.len();
    });
    count
}

fn data_text<'a>(document: &Document<'a>) -> Option<&'a str> {
    match document.format {
        Format::Markdown => Some(&document.text()[document.frontmatter.as_ref()?.yaml]),
        _ => Some(document.text()),
    }
}

/// `None` unless the data is YAML that serde_yaml accepts.
fn read_strictly(document: &Document<'_>) -> Option<serde_yaml::Value> {
    // That parser takes quadratic time on deep nesting.
    let too_deep = document.parsed()?.problems.iter().any(|it| it.kind == ProblemKind::TooDeep);
    let is_yaml = matches!(document.format, Format::Markdown | Format::Yaml);
    serde_yaml::from_str(data_text(document).filter(|_| is_yaml && !too_deep)?).ok()
}

/// Of repeated keys, the one that counts.
fn last_entries<'d>(document: &'d Document<'_>) -> FxHashMap<&'d str, &'d Entry<'d>> {
    document.data().entries().iter().map(|entry| (&*entry.key, entry)).collect()
}

fn same_value(a: &Node<'_>, b: &Node<'_>) -> bool {
    match (&a.value, &b.value) {
        (Value::Unknown, _) => true,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| a.key == b.key && same_value(&a.value, &b.value))
        }
        (a, b) => a == b,
    }
}

#[cfg(test)]
mod tests {
    use skillsift_hosts::Severity;

    use super::*;
    use skillsift_model::Location;
    use skillsift_rules::configuration::UNUSED_SUPPRESSION;

    const TEXT: &str = "---\r\nname: a\r\ndescription: one two\r\nlicense: MIT\r\n---\r\nBody\r\n";

    fn fixed(changes: &[(&str, &str)]) -> Option<String> {
        let finding = |&(old, new): &(&str, &str)| {
            let location = Location::whole_file("/a/SKILL.md");
            let mut finding = Finding::new(UNUSED_SUPPRESSION, Severity::Note, location, "");
            finding.safe_fix("", Edit::replace(Span::at(TEXT.find(old).unwrap(), old.len()), new));
            finding
        };
        apply(TEXT, &changes.iter().map(finding).collect::<Vec<_>>(), Allowed::Safe)
            .map(|it| it.text)
    }

    #[test]
    fn the_first_of_two_overlapping_fixes_wins() {
        let expected = TEXT.replace("one two", "1").replace("Body", "B");
        assert_eq!(fixed(&[("Body", "B"), ("one two", "1"), ("two", "2")]), Some(expected));
    }

    #[test]
    fn a_fix_that_spoils_the_data_is_dropped_and_the_others_are_kept() {
        for spoiling in [("two", "two: three"), ("name", "license"), ("two", "two\r\n---")] {
            assert_eq!(fixed(&[spoiling]), None, "{spoiling:?}");
            assert_eq!(fixed(&[spoiling, ("Body", "B")]), Some(TEXT.replace("Body", "B")));
        }
    }
}
