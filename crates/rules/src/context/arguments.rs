//! `$1` and its kin: text that is not meant as an argument, and arguments with the wrong number.

use memchr::memchr_iter;
use skillsift_hosts::{Kind, Severity};
use skillsift_model::references::is_shell;
use skillsift_model::{Edit, File, Target, words};
use skillsift_syntax::{Span, line_before};

use super::{fence_language, is_shown, subjects};
use crate::paths::wording::Wording;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a `$1` in awk, in sample code or in a price, which the host replaces with an argument.
    ///
    /// ## Why it matters
    /// Claude Code replaces `$0`, `$1` and so on wherever they stand, fences included, if the skill
    /// is invoked with that many words. `awk '{print $1}'` then becomes another command, and `$2.50`
    /// another price. One backslash keeps the text. OpenCode does the same when the user types
    /// `/name`, deletes the text if there is no such argument, and has no escape.
    ///
    /// There is one finding for each kind of text in a file, and its fix mends them all. It is a note
    /// where the text only illustrates (an example, a quotation, a listing that is not shell), or
    /// where the skill is unlikely to get that many arguments.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// List the ports with `awk '{print $1}' ports.txt`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// List the ports with `awk '{print \$1}' ports.txt`.
    /// ```
    ACCIDENTAL_ARGUMENT, "accidental-argument", Context
}

declare_rule! {
    /// Finds arguments that are counted from the wrong number.
    ///
    /// ## Why it matters
    /// Claude Code counts from 0, so `$1` is the second argument, and stays as it is when only one
    /// is given. OpenCode counts from 1 and has no `$0`.
    ///
    /// ## Example
    /// ```markdown title=".claude/commands/tide.md"
    /// ---
    /// argument-hint: "[port]"
    /// ---
    /// Give the next high water at $1.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/commands/tide.md"
    /// ---
    /// argument-hint: "[port]"
    /// ---
    /// Give the next high water at $0.
    /// ```
    MISNUMBERED_ARGUMENT, "misnumbered-argument", Context
}

/// How far from a number the words that explain it are looked for.
const REACH: usize = 200;
/// The highest number that a few words after a skill's name reach.
const FEW: usize = 3;
/// Only so many numbers of one kind are read in their setting.
const MAX_WEIGHED: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Awk,
    Price,
    /// A small number in a sentence about money.
    Sum,
    /// A parameter of a shell function, an SQL query or a regular expression.
    Code,
    /// In a shell command, where the author may well mean the skill's argument.
    Command,
    Argument,
}

#[derive(Clone, Copy)]
struct Numbered {
    span: Span,
    number: usize,
    meant_as: Use,
}

pub(super) fn check(cx: &mut Context<'_>) {
    let targets: Vec<_> =
        cx.targets.iter().filter(|target| target.profile.body.first_argument.is_some()).collect();
    if targets.is_empty() {
        return;
    }
    let (file, start) = (&cx.document.file, cx.document.body().start);
    let deletes = targets.iter().any(|target| !has_escape(target));
    let dollars = memchr_iter(b'$', &file.text.as_bytes()[start..]);
    let mut all: Vec<_> = dollars.filter_map(|at| numbered(file, start + at, deletes)).collect();
    if all.is_empty() {
        return;
    }
    let is_hinted =
        ["argument-hint", "arguments"].iter().any(|key| cx.document.entry(key).is_some());
    let is_invoked = is_hinted || cx.item.kind == Kind::Command;
    let names_them = is_invoked && all.iter().any(|found| found.meant_as == Use::Argument);
    let has_all = file
        .text
        .match_indices("$ARGUMENTS")
        .any(|(at, name)| !is_shown(file, Span::at(at, name.len())));
    for found in &mut all {
        found.meant_as = match found.meant_as {
            Use::Command | Use::Code | Use::Sum if names_them => Use::Argument,
            Use::Command if is_invoked && !has_all => Use::Argument,
            Use::Sum if is_invoked && !has_all && found.number <= 1 => Use::Argument,
            Use::Argument
                if !is_invoked && file.markdown.get().code_span_at(found.span.start).is_some() =>
            {
                Use::Code
            }
            Use::Command => Use::Code,
            Use::Sum => Use::Price,
            certain => certain,
        };
    }
    let of = |kind| all.iter().copied().filter(|found| found.meant_as == kind).collect::<Vec<_>>();
    for kind in [Use::Awk, Use::Price, Use::Code] {
        report_accidents(cx, &targets, &of(kind), is_hinted || has_all);
    }
    report_numbering(cx, &targets, &of(Use::Argument), is_invoked);
}

/// The host that counts from 0 also has the backslash, and leaves a missing argument as it is.
fn has_escape(target: &Target) -> bool {
    target.profile.body.first_argument == Some(0)
}

fn numbered(file: &File<'_>, at: usize, deletes: bool) -> Option<Numbered> {
    let text = file.text;
    let digits = text[at + 1..].bytes().take(12).take_while(u8::is_ascii_digit).count();
    let span = Span::at(at, digits + 1);
    let number: usize = text[at + 1..span.end].parse().ok()?;
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    // Nobody gives eleven arguments, so a larger number matters only where it is deleted.
    let is_safe = text[..at].ends_with('\\')
        || number > 9
        || after.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_safe && !deletes {
        return None;
    }
    let line = line_before(text, at, REACH);
    let language = fence_language(file, at);
    let in_code = language.is_some() || file.markdown.get().code_span_at(at).is_some();
    let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
    let program = before.rsplit_once("awk ").map(|(_, program)| program);
    let meant_as =
        if in_code && program.is_some_and(|program| program.matches('\'').count() % 2 == 1) {
            Use::Awk
        } else if number > 9 || goes_on_as_amount(after) {
            Use::Price
        } else if !in_code && (number > 5 || speaks_of_money(line, after)) {
            Use::Sum
        } else {
            match language {
                Some(language)
                    if !is_shell(language) || is_shown(file, span) || is_script(file, at) =>
                {
                    Use::Code
                }
                Some(_) => Use::Command,
                None if in_code && line.trim_end().ends_with(['=', '(', ',']) => Use::Code,
                None => Use::Argument,
            }
        };
    Some(Numbered { span, number, meant_as })
}

fn goes_on_as_amount(after: &str) -> bool {
    match after.as_bytes() {
        [b'.' | b',' | b'-', b'0'..=b'9', ..]
        | [b'-', b'$', ..]
        | [b'k' | b'K' | b'M' | b'B' | b'+', ..] => true,
        _ => {
            after.starts_with('–')
                || ["/mo", "/month", "/hr", "/hour", "/day", "/year", "/user", "/GB"]
                    .iter()
                    .any(|unit| after.starts_with(unit))
        }
    }
}

fn speaks_of_money(line: &str, after: &str) -> bool {
    let around =
        [line, after.split(['\n', '\r']).next().unwrap_or_default()].concat().to_ascii_lowercase();
    let signs = [
        "cost", "price", "pricing", " pay", "spend", "donat", "free", "budget", "revenue",
        "million", "billion", " per ", "fee", "charge", "dollar", "amount",
    ];
    let has_amount = around.split('$').skip(1).any(|rest| {
        rest.bytes()
            .take_while(|byte| byte.is_ascii_digit() || b".,".contains(byte))
            .filter(u8::is_ascii_digit)
            .count()
            > 1
    });
    has_amount || line.ends_with(['~', '≈']) || signs.iter().any(|sign| around.contains(sign))
}

/// The fence holds a script or a function, which has parameters of its own.
fn is_script(file: &File<'_>, at: usize) -> bool {
    let start = file.markdown.get().block_at(at).map_or(at, |block| block.span.start);
    let before =
        &file.text[file.text.floor_char_boundary(start.max(at.saturating_sub(10 * REACH)))..at];
    ["#!/", "() {", "(){", "function ", "sh -c", "perl ", "sed "]
        .iter()
        .any(|sign| before.contains(sign))
}

/// The text only shows what something looks like, so that a changed digit misleads nobody.
fn is_illustration(file: &File<'_>, found: &Numbered) -> bool {
    let (text, at) = (file.text, found.span.start);
    match fence_language(file, at) {
        Some(language) => {
            found.meant_as == Use::Price || !is_shell(language) || is_shown(file, found.span)
        }
        None => {
            let line = line_before(text, at, REACH);
            let is_quoted = found.meant_as == Use::Price && line.matches('"').count() % 2 == 1;
            is_quoted || Wording::around(file, found.span).is_example
        }
    }
}

fn report_accidents(
    cx: &mut Context<'_>,
    targets: &[&Target],
    all: &[Numbered],
    takes_arguments: bool,
) {
    let file = &cx.document.file;
    let weighed = all.iter().take(MAX_WEIGHED).map(|found| (is_illustration(file, found), found));
    let Some((is_idle, first)) = weighed.min_by_key(|(idle, found)| (*idle, found.number.max(2)))
    else {
        return;
    };
    let text = cx.document.text();
    let is_escaped = text[..first.span.start].ends_with('\\');
    let targets: Vec<_> = targets
        .iter()
        .copied()
        .filter(|target| !has_escape(target) || first.number <= 9 && !is_escaped)
        .collect();
    let (hosts, names, s) = subjects(&targets);
    let only_escaping = cx.targets.iter().all(has_escape);
    let is_deleted = cx.targets.iter().all(|target| target.profile.body.first_argument == Some(1));
    // A project's own skill is invoked by name, often with a word or two after it.
    let is_first_price = first.meant_as == Use::Price
        && first.number <= 1
        && targets.iter().all(|target| target.package().is_none());
    let is_reached = match first.meant_as {
        Use::Awk => takes_arguments || first.number <= FEW,
        _ => is_first_price || takes_arguments && first.number <= FEW,
    };
    let is_found =
        |target: &Target| target.root_match.as_ref().is_none_or(|it| it.obstacle.is_none());
    let is_likely =
        is_reached && !is_idle && targets.iter().any(|it| has_escape(it) && is_found(it));
    let severity = if is_likely || is_deleted { Severity::Warning } else { Severity::Note };
    let what = match first.meant_as {
        Use::Awk => "awk program",
        Use::Price => "amount",
        _ => "code",
    };
    let written = &text[first.span];
    let when = match targets.iter().all(|target| has_escape(target)) {
        true => format!(
            "when the {} is given {} or more",
            cx.item.kind.as_str(),
            words::count(first.number + 1, "word")
        ),
        false => "when the user invokes it by name".to_owned(),
    };
    let more = if all.len() > 1 {
        format!(" (and {} more like it)", words::number(all.len() - 1))
    } else {
        String::new()
    };
    let message =
        format!("{names} replace{s} `{written}` in this {what} with an argument {when}{more}");
    let finding = cx.report(ACCIDENTAL_ARGUMENT, severity, first.span, message).hosts(hosts);
    if only_escaping {
        let edits = all.iter().map(|found| Edit::insert(found.span.start, "\\"));
        let other = if first.meant_as == Use::Awk {
            format!(", or `$({})`, which awk reads alike on every host", first.number)
        } else {
            String::new()
        };
        finding.help(format!("write `\\{written}`{other}")).fix(
            first.meant_as == Use::Awk,
            "Escape with a backslash",
            edits,
        );
    } else if first.meant_as == Use::Awk {
        let edits =
            all.iter().map(|found| Edit::replace(found.span, format!("$({})", found.number)));
        finding
            .help(format!(
                "write `$({})`, which awk reads alike and no host replaces",
                first.number
            ))
            .fix(!is_escaped, "Put the field numbers in parentheses", edits);
    } else if first.meant_as == Use::Price {
        finding.help("write the amount without `$`, as in `USD 5`");
    } else {
        finding.help("move the code to a bundled file, where nothing is replaced");
    }
}

fn report_numbering(cx: &mut Context<'_>, targets: &[&Target], all: &[Numbered], is_invoked: bool) {
    let Some(lowest) = all.iter().min_by_key(|found| found.number) else { return };
    let has_first = cx.document.text().contains("$ARGUMENTS[0]");
    for target in targets {
        let (message, mended) = match (has_escape(target), lowest.number) {
            (true, 1) if !has_first => (
                "counts arguments from 0, so `$1` is the second and nothing here takes the first",
                0,
            ),
            (false, 0) => ("counts arguments from 1, so `$0` is none of them", 1),
            _ => continue,
        };

        let severity = if is_invoked { Severity::Warning } else { Severity::Note };
        let finding = cx.report(
            MISNUMBERED_ARGUMENT,
            severity,
            lowest.span,
            format!("{} {message}", target.subject()),
        );
        finding
            .hosts([target.id()].into_iter().collect())
            .help(format!("start at `${mended}`, or write `$ARGUMENTS` for all of them"));
        let edits = all.iter().map(|found| {
            Edit::replace(found.span, format!("${}", found.number + mended - lowest.number))
        });
        finding.fix(false, format!("Count from `${mended}`"), edits.filter(|_| targets.len() == 1));
    }
}
