//! From verdicts to findings: one for each entry, or one for the entries that share a cause.

use std::cmp::Reverse;

use indexmap::IndexMap;
use skillsift_hosts::{HostId, Role, Severity};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target, words};
use skillsift_syntax::Span;

use super::resolve::UNRESOLVED_TOOL;
use super::{List, ToolEntry, Verdict};
use crate::Context;

/// A shared finding names at most this many of its entries.
const MAX_NAMED: usize = 8;

type Judged<'a> = (&'a List<'a>, &'a ToolEntry<'a>, Verdict);

/// One entry with the verdicts of all targets on it, worst first.
struct Faulty<'a> {
    verdicts: &'a [Judged<'a>],
    entry: &'a ToolEntry<'a>,
    worst: &'a Verdict,
    /// The new text that suits every target, and whether it is safe to write.
    fix: Option<(&'a str, bool)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The host refuses the file until all are mended.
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
        let key = (same[0].0.entry.key_span, faulty.worst.outcome.severity, faulty.cause());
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
        let readers = lists.iter().filter(|other| other.entry.key_span == list.entry.key_span);
        let is_exact = cx.document.text()[entry.span] == *entry.text;
        let agreed = verdicts.len() == readers.count()
            && verdicts.iter().all(|(.., other)| other.replacement == worst.replacement);
        // Mending an entry hands over a tool that was not there before, except in a deny list.
        let fix = worst.replacement.as_ref().filter(|_| is_exact && agreed);
        let fix = fix.map(|(text, certain)| (&**text, *certain && list.role == Role::DenyTools));
        Self { verdicts, entry, worst, fix }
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
    if !others.is_empty() {
        let names = others.iter().map(|other| code(other.entry.text));
        let s = if others.len() == 1 { "s" } else { "" };
        what += &format!(" ({} fail{s} too)", capped(names.collect()));
    }
    let finding = cx.report_outcomes(first.worst.rule, first.entry.span, what, outcome);
    finding.help(help(group));
    let fixes: Vec<_> = group.iter().filter_map(|one| Some((one.entry.span, one.fix?))).collect();
    let title = match fixes[..] {
        [(_, (text, _))] => format!("Write `{text}`"),
        _ => "Mend the tool list".to_owned(),
    };
    let edits = fixes.iter().map(|&(span, (text, _))| Edit::replace(span, text));
    finding.fix(fixes.iter().all(|(_, (_, safe))| *safe), title, edits);
}

/// The remedy that all entries share, or else each one's replacement.
fn help(group: &[Faulty<'_>]) -> String {
    let first = &group[0].worst.help;
    let swap = |one: &Faulty<'_>| {
        let (text, _) = one.worst.replacement.as_ref()?;
        Some(format!("{} for {}", code(text), code(one.entry.text)))
    };
    let swaps: Vec<_> = group.iter().filter_map(swap).collect();
    if swaps.is_empty() || group.iter().all(|one| one.worst.help == *first) {
        return first.clone();
    }
    let rest = if swaps.len() < group.len() { "; replace or remove the rest" } else { "" };
    format!("write {}{rest}", capped(swaps))
}

fn capped(mut items: Vec<String>) -> String {
    if items.len() > MAX_NAMED {
        let more = words::number(items.len() - MAX_NAMED);
        items.truncate(MAX_NAMED);
        items.push(format!("{more} more"));
    }
    words::list(items, "and")
}
