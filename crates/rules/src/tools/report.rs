//! From verdicts to findings: one for each entry, or one for the entries that share a cause.

use std::cmp::Reverse;

use indexmap::IndexMap;
use skillsift_hosts::{HostId, Role, Severity};
use skillsift_model::words::{capped_list, code};
use skillsift_model::{Edit, Target};
use skillsift_syntax::Span;

use super::resolve::UNRESOLVED_TOOL;
use super::{List, Replacement, ToolEntry, Verdict};
use crate::{Context, Safety};

/// A shared finding names at most this many of its entries.
const MAX_NAMED: usize = 8;

type Judged<'a> = (&'a List<'a>, &'a ToolEntry<'a>, Verdict);

/// One entry with the verdicts of all targets on it, worst first.
struct Faulty<'a> {
    verdicts: &'a [Judged<'a>],
    entry: &'a ToolEntry<'a>,
    worst: &'a Verdict,
    /// The change that suits every target.
    edit: Option<Edit>,
    is_safe: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The host refuses the file until all are fixed.
    Refused,
    Foreign(HostId),
    Remedy(&'a str),
    Own(Span),
}

pub(super) fn all(cx: &mut Context<'_>, lists: &[List<'_>], mut verdicts: Vec<Judged<'_>>) {
    verdicts.sort_by_key(|(_, entry, verdict)| (entry.span, Reverse(verdict.outcome.severity)));
    let mut by_cause: IndexMap<_, Vec<_>> = IndexMap::new();
    for same in verdicts.chunk_by(|a, b| a.1.span == b.1.span && a.1.text == b.1.text) {
        let faulty = Faulty::new(cx, lists, same);
        let is_allowed = cx.is_allowed(faulty.worst.rule, &cx.document.file, faulty.entry.span);
        let cause = if is_allowed { Cause::Own(faulty.entry.span) } else { faulty.cause() };
        let key = (same[0].0.entry.key_span, faulty.worst.outcome.severity, cause);
        by_cause.entry(key).or_default().push(faulty);
    }
    for ((.., cause), alike) in &by_cause {
        // Two entries with a remedy each are easier to read apart.
        let is_shared = alike.len() > 2 || matches!(cause, Cause::Remedy(_));
        for group in alike.chunks(if is_shared { alike.len() } else { 1 }) {
            report(cx, group);
        }
    }
}

impl<'a> Faulty<'a> {
    fn new(cx: &Context<'_>, lists: &[List<'_>], verdicts: &'a [Judged<'a>]) -> Self {
        let (list, entry, worst) = &verdicts[0];
        // The folder's owner decides what its files say, and a guest has to make do with that.
        let counts = |other: &List<'_>| list.target.is_guest() || !other.target.is_guest();
        let readers = lists.iter().filter(|other| other.entry.key_span == list.entry.key_span);
        let alike = verdicts
            .iter()
            .filter(|(other, _, it)| counts(other) && it.replacement == worst.replacement);
        let agreed = alike.count() == readers.filter(|other| counts(other)).count();
        let is_exact = cx.document.text()[entry.span] == *entry.text;
        let replacement = worst.replacement.as_ref().filter(|_| is_exact && agreed);
        let edit = replacement.and_then(|it| edit(cx.document.text(), list, entry, it.entries()));
        // A corrected entry hands over a tool that was not there before, except in a deny list.
        let is_safe =
            list.role == Role::DenyTools && matches!(replacement, Some(Replacement::Respelt(_)));
        Self { verdicts, entry, worst, edit, is_safe }
    }

    fn cause(&self) -> Cause<'a> {
        match (self.worst.outcome.severity, self.worst.owner) {
            _ if self.worst.rule != UNRESOLVED_TOOL => Cause::Own(self.entry.span),
            (Severity::Error, _) => Cause::Refused,
            (_, Some(owner)) => Cause::Foreign(owner),
            _ => Cause::Remedy(&self.worst.help),
        }
    }
}

fn report(cx: &mut Context<'_>, group: &[Faulty<'_>]) {
    let (first, others) = (&group[0], &group[1..]);
    let outcome = |target: &Target| {
        let mut verdicts = first.verdicts.iter();
        let own = verdicts.find(|(list, ..)| std::ptr::eq(list.target, target));
        own.map(|(.., verdict)| &verdict.outcome)
    };
    let mut what = first.worst.what.clone();
    let names = others.iter().map(|other| other.entry.text).filter(|it| *it != first.entry.text);
    let names: Vec<_> = names.map(code).collect();
    if !names.is_empty() {
        let s = if names.len() == 1 { "s" } else { "" };
        what += &format!(" ({} fail{s} too)", capped_list(names, MAX_NAMED));
    }
    let finding = cx.report_outcomes(first.worst.rule, first.entry.span, what, outcome);
    finding.help(help(group)).repeats(others.iter().map(|other| other.entry.text));
    let mut edits: Vec<_> = group.iter().filter_map(|one| one.edit.clone()).collect();
    // Two removals may claim one separator. The later one waits for the next pass.
    edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    let title = match &edits[..] {
        [edit] if !edit.text.is_empty() && !edit.text.contains(['"', '\'', '\n']) => {
            format!("Write {}", code(&edit.text))
        }
        _ => "Correct the tool list".to_owned(),
    };
    finding.fix(
        Safety::safe_if(group.iter().all(|one| one.is_safe || one.edit.is_none())),
        title,
        edits,
    );
}

/// Puts `meant` in the entry's place, with the separator that the list has between its entries.
fn edit(text: &str, list: &List<'_>, entry: &ToolEntry<'_>, meant: &[String]) -> Option<Edit> {
    let place = list.entries.iter().position(|other| other == entry)?;
    let pair = list.entries.get(place.saturating_sub(1)..).and_then(|rest| rest.get(..2));
    let gap = pair.filter(|pair| pair[0].span.end < pair[1].span.start);
    let gap = gap.map(|pair| Span::new(pair[0].span.end, pair[1].span.start));
    let gap = gap.filter(|&gap| {
        !text[gap].contains('#') && text[gap].matches(['"', '\'']).count().is_multiple_of(2)
    });
    Some(match meant {
        [one] => Edit::replace(entry.span, one),
        [] => {
            Edit::delete(Span::new(gap?.start.min(entry.span.start), gap?.end.max(entry.span.end)))
        }
        _ => Edit::replace(entry.span, meant.join(gap.map_or(", ", |gap| &text[gap]))),
    })
}

/// The remedy that all entries share, or else each one's replacement.
fn help(group: &[Faulty<'_>]) -> String {
    let first = &group[0].worst.help;
    let swap = |one: &Faulty<'_>| {
        let meant = one.worst.replacement.as_ref()?.entries();
        (!meant.is_empty())
            .then(|| format!("{} for {}", code(&meant.join(", ")), code(one.entry.text)))
    };
    let swaps: Vec<_> = group.iter().filter_map(swap).collect();
    if swaps.is_empty() || group.iter().all(|one| one.worst.help == *first) {
        return first.clone();
    }
    let rest = if swaps.len() < group.len() { "; replace or remove the rest" } else { "" };
    format!("write {}{rest}", capped_list(swaps, MAX_NAMED))
}
