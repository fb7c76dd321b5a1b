//! `$1` and its kin: text that is not meant as an argument, and arguments with the wrong number.

use skillsift_hosts::{ArgumentSyntax, Kind, Outcome, Severity};
use skillsift_model::prompt::{self, SlotKind};
use skillsift_model::{Edit, Target, words};
use skillsift_syntax::Span;

use super::intent::{self, Intent};
use super::{UNFILLED_VARIABLE, fence_language, hint, is_in_other_language, is_shown, subjects};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a `$1` in awk, in sample code or in a price, which the host replaces with an argument.
    ///
    /// ## Why it matters
    /// Claude Code replaces `$0` to `$9` wherever they stand, fences included, if the skill is invoked
    /// with that many words. `awk 'NR>1 {print $1}'` then becomes another command, and `$2/month`
    /// loses its price. One backslash keeps the text. It leaves `$1.50`, `$1,000`, `$1k`, `US$1`,
    /// `$10` and a plain `awk '{print $1}'` alone. OpenCode replaces all of these when the user types
    /// `/name`, deletes the text if there is no such argument, and has no escape.
    ///
    /// There is one finding for each kind of text in a file, and its fix covers them all. It is a note
    /// where the text only illustrates (an example, a quotation, a listing that is not shell), or
    /// where the skill is unlikely to get that many arguments.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// List the ports with `awk 'NR>1 {print $1}' ports.txt`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// List the ports with `awk 'NR>1 {print $(1)}' ports.txt`.
    /// ```
    ACCIDENTAL_ARGUMENT, "accidental-argument", Context
}

declare_rule! {
    /// Finds arguments that are counted from the wrong number.
    ///
    /// ## Why it matters
    /// Claude Code counts from 0, so `$1` is the second argument, and stays as it is when only one
    /// is given. OpenCode counts from 1 and has no `$0`. After a hint such as `add|drop <name>`, or
    /// a line such as `/ports add <name>`,
    /// `$1` is rightly the name.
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

/// The highest number that a few words after a skill's name reach.
const FEW: usize = 3;
/// Only so many numbers of a file are read in their setting.
const MAX_WEIGHED: usize = 200;

struct Numbered<'a> {
    span: Span,
    number: usize,
    intent: Intent,
    /// The hosts that replace it.
    targets: Vec<&'a Target>,
}

/// What a file says about the arguments that it expects.
#[derive(Clone, Copy)]
struct Expects {
    is_command: bool,
    /// It has a hint or names for its arguments.
    is_hinted: bool,
    /// It has `$ARGUMENTS`.
    has_all: bool,
    /// How many words its hint allows, unless that asks for free text.
    most_words: Option<usize>,
}

impl Expects {
    fn numbered(self) -> bool {
        self.is_command || self.is_hinted
    }

    fn is_given_any(self) -> bool {
        self.is_hinted || self.has_all
    }

    /// A file that takes numbered arguments may mean one in its awk program too.
    fn may_mean_one(self) -> bool {
        self.is_hinted || self.is_command && !self.has_all
    }
}

pub(super) fn check(cx: &mut Context<'_>) {
    let (document, file) = (cx.document, &cx.document.file);
    let (mut replaced, mut has_all, mut named) = (Vec::new(), false, None);
    for target in cx.targets.iter().filter(|it| it.profile.body.first_argument().is_some()) {
        for slot in prompt::argument_slots(target, document) {
            match slot.kind {
                SlotKind::Numbered(number) => replaced.push((slot.span, number, target)),
                SlotKind::AllArguments => has_all = true,
                SlotKind::Named(..) => named = named.or(Some(slot.span)),
                _ => {}
            }
        }
    }
    replaced.sort_by_key(|(span, ..)| *span);
    let places = replaced.chunk_by(|a, b| a.0 == b.0).take(MAX_WEIGHED).map(|same| {
        let ((span, number, _), targets) = (same[0], same.iter().map(|it| it.2).collect());
        Numbered { span, number, intent: intent::of(file, span), targets }
    });
    let mut all: Vec<_> = places.collect();
    let is_hinted = ["argument-hint", "arguments"].iter().any(|key| document.entry(key).is_some());
    let expects = Expects {
        is_command: cx.item.kind == Kind::Command,
        is_hinted,
        has_all,
        most_words: hint::most_words(document),
    };
    let names_them = expects.numbered() && all.iter().any(|found| found.intent == Intent::Argument);
    // Nobody takes a third argument and no other.
    let has_early = all.iter().any(|found| found.number <= 2 && found.intent != Intent::Price);
    // A page about commands shows `$1` as code, and uses its own in plain words.
    let is_in_words =
        |at| fence_language(file, at).is_none() && file.markdown.get().code_span_at(at).is_none();
    let has_own = is_hinted
        && all.iter().any(|it| it.intent == Intent::Argument && is_in_words(it.span.start));
    for found in &mut all {
        found.intent = match found.intent {
            Intent::Argument | Intent::Command if !has_own && file.markdown.teaches_authoring() => {
                Intent::Code
            }
            Intent::Code | Intent::Command if names_them => Intent::Argument,
            Intent::Command if (expects.numbered() || has_all) && !is_shown(file, found.span) => {
                Intent::Argument
            }
            Intent::Command => Intent::Code,
            Intent::Argument
                if !expects.numbered()
                    && file.markdown.get().code_span_at(found.span.start).is_some() =>
            {
                Intent::Code
            }
            Intent::Argument if found.number > 2 && !has_early => Intent::Price,
            certain => certain,
        };
    }
    let of = |kinds: &[Intent]| Vec::from_iter(all.iter().filter(|it| kinds.contains(&it.intent)));
    for kinds in [&[Intent::Field][..], &[Intent::Price], &[Intent::Parameter, Intent::Code]] {
        let is_allowed = |it: &&Numbered<'_>| cx.is_allowed(ACCIDENTAL_ARGUMENT, file, it.span);
        let (allowed, others): (Vec<_>, Vec<_>) = of(kinds).into_iter().partition(is_allowed);
        for alike in allowed.chunks(1).chain([&others[..]]) {
            let weighed = alike.iter().map(|found| (weigh(cx, found, expects), found));
            if let Some((severity, first)) = weighed.rev().max_by_key(|(severity, _)| *severity) {
                report_accidents(cx, severity, first, alike, expects);
            }
        }
    }
    report_numbering(cx, &of(&[Intent::Argument]), expects);
    if cx.hosts_are_named() {
        let is_meant = |it: &&Numbered<'_>| {
            it.intent == Intent::Argument && (is_hinted || is_in_words(it.span.start))
        };
        let first = all.iter().find(is_meant).map(|it| it.span);
        report_unfilled(cx, first.into_iter().chain(named).min());
    }
}

/// `$0` or `$port`, for a named host that fills in no single argument.
fn report_unfilled(cx: &mut Context<'_>, first: Option<Span>) {
    let Some(span) = first else { return };
    let what = format!("{} stands for an argument", words::code(&cx.document.text()[span]));
    let outcome = Outcome::new(Severity::Warning, "leaves it as it is written");
    let is_idle = |it: &Target| it.profile.body.first_argument().is_none() && !it.profile.portable;
    cx.report_outcomes(UNFILLED_VARIABLE, span, what, |target| is_idle(target).then_some(&outcome))
        .help("say in words what to take from the user's request");
}

/// A missing argument is deleted, so the text is lost at every invocation.
fn deletes(target: &Target) -> bool {
    target.profile.body.arguments == Some(ArgumentSyntax::Positional)
}

fn weigh(cx: &Context<'_>, found: &Numbered<'_>, expects: Expects) -> Severity {
    let (file, at) = (&cx.document.file, found.span.start);
    let is_illustration = file.markdown.judge(found.span).is_only_shown()
        || is_shown(file, found.span)
        || is_in_other_language(file, at)
        || intent::is_ruled_out(file, found.span)
        || found.intent == Intent::Price && fence_language(file, at).is_some();
    let is_reached = |target: &&Target| {
        let is_found = target.root_match.as_ref().is_none_or(|it| it.obstacle.is_none());
        // A project's own skill is invoked by name, often with a word or two after it.
        let is_near = match found.intent {
            Intent::Field => expects.is_given_any() || found.number < 2,
            Intent::Price if found.number <= 1 && target.package().is_none() => true,
            _ => expects.is_given_any() && found.number <= FEW,
        };
        let fits_hint = expects.most_words.is_none_or(|most| found.number < most);
        is_found && is_near && fits_hint && !deletes(target)
    };
    let is_likely = !is_illustration && found.targets.iter().any(is_reached);
    if is_likely || cx.targets.iter().all(deletes) { Severity::Warning } else { Severity::Note }
}

fn report_accidents(
    cx: &mut Context<'_>,
    severity: Severity,
    first: &Numbered<'_>,
    all: &[&Numbered<'_>],
    expects: Expects,
) {
    let (file, text, may_be_meant) =
        (&cx.document.file, cx.document.text(), expects.may_mean_one());
    let (hosts, names, s) = subjects(&first.targets);
    let what = match first.intent {
        Intent::Field => "awk program",
        Intent::Price => "amount",
        _ => "code",
    };
    let when = match first.targets.iter().any(|target| deletes(target)) {
        true => "the user invokes it by name".to_owned(),
        false => {
            let enough = words::count(first.number + 1, "word");
            format!("the {} is given {enough} or more", cx.item.kind.as_str())
        }
    };
    let more = match all.len() - 1 {
        0 => String::new(),
        more => format!(" (and {} more like it)", words::number(more)),
    };
    let written = &text[first.span];
    let message =
        format!("{names} replace{s} `{written}` in this {what} with an argument when {when}{more}");
    let drops_backslash = |it: &Target| it.profile.body.arguments == Some(ArgumentSyntax::Indexed);
    let has_escape = cx.targets.iter().all(drops_backslash);
    let finding = cx.report(ACCIDENTAL_ARGUMENT, severity, first.span, message).hosts(hosts);
    finding.repeats(all.iter().filter(|it| it.span != first.span).map(|it| &text[it.span]));
    if first.intent == Intent::Field {
        let is_plain = |found: &&&Numbered<'_>| {
            !text[..found.span.start].ends_with(['\\', '$'])
                && !text[found.span.end..].starts_with(|c: char| c.is_alphanumeric() || c == '.')
        };
        let fields = all.iter().filter(is_plain);
        let edits = fields.map(|found| Edit::replace(found.span, format!("$({})", found.number)));
        finding
            .help(format!(
                "write `$({})`, which awk reads alike and no host replaces",
                first.number
            ))
            .fix(Safety::safe_if(!may_be_meant), "Put the field numbers in parentheses", edits);
    } else if has_escape {
        // Any other program that reads the file keeps the backslash, so this is never safe.
        // Once escaped, the `$1` of a lone command in a sentence would always be empty.
        let is_lone = |span: Span| {
            file.markdown.get().code_span_at(span.start).is_some()
                && intent::of(file, span) == Intent::Command
        };
        let certain =
            all.iter().filter(|it| it.intent != Intent::Code || !may_be_meant && !is_lone(it.span));
        let edits = certain.map(|found| Edit::insert(found.span.start, "\\"));
        finding.help(format!("write `\\{written}`")).unsafe_fix("Escape with a backslash", edits);
    } else if first.intent == Intent::Price {
        finding.help("write the amount without `$`, as in `USD 5`");
    } else {
        finding.help("move the code to a bundled file, where nothing is replaced");
    }
}

fn report_numbering(cx: &mut Context<'_>, all: &[&Numbered<'_>], expects: Expects) {
    let Some(lowest) = all.iter().min_by_key(|found| found.number) else { return };
    let highest = all.iter().map(|found| found.number).max().unwrap_or_default();
    let has_first = cx.document.text().contains("$ARGUMENTS[0]")
        || cx.document.entry("arguments").is_some()
        || fence_language(&cx.document.file, lowest.span.start).is_some()
            && hint::shows_subcommand(cx.document, cx.item.own_name())
        || hint::after_subcommand(cx.document).is_some_and(|count| highest <= count);
    for target in &lowest.targets {
        let (message, first) = match (target.profile.body.first_argument(), lowest.number) {
            (Some(0), 1) if !has_first && expects.has_all => {
                ("counts arguments from 0, so `$1` is the second", 0)
            }
            (Some(0), 1) if !has_first => (
                "counts arguments from 0, so `$1` is the second and nothing here takes the first",
                0,
            ),
            (Some(1), 0) => ("counts arguments from 1, so `$0` is none of them", 1),
            _ => continue,
        };
        let is_meant = expects.numbered();
        let severity = if is_meant { Severity::Warning } else { Severity::Note };
        let edits = all.iter().map(|found| {
            Edit::replace(found.span, format!("${}", found.number + first - lowest.number))
        });
        let message = format!("{} {message}", target.subject());
        let help = match lowest
            .targets
            .iter()
            .all(|it| it.profile.body.first_argument() == target.profile.body.first_argument())
        {
            true => format!("start at `${first}`, or write `$ARGUMENTS` for all of them"),
            false => "no number suits all these hosts, so write `$ARGUMENTS`".to_owned(),
        };
        cx.report(MISNUMBERED_ARGUMENT, severity, lowest.span, message)
            .host(target.id())
            .help(help)
            .unsafe_fix(
                format!("Count from `${first}`"),
                edits.filter(|_| is_meant && lowest.targets.len() == 1),
            );
    }
}
