//! Matchers that can match nothing, or that the host does not read.

use skillsift_hosts::{
    Event, HookDefect, Host, MatcherSyntax, McpStyle, Outcome, Severity, Subject,
};
use skillsift_model::words::{code, list};
use skillsift_model::{Target, edits, suggest};
use skillsift_syntax::{Entry, Node};

use super::events::event;
use super::readers::{Readers, on};
use crate::frontmatter::IGNORED_KEY;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a hook's matcher that cannot match what its author meant.
    ///
    /// ## Why it matters
    /// The hook never runs, and nothing says so. A matcher is compared with a tool's name alone, in
    /// the host's own spelling and case, so `Bash(git *)`, `bash` and an expression match nothing in
    /// Claude Code, and `Bash` matches nothing in Gemini CLI.
    ///
    /// | Host | A matcher is |
    /// |---|---|
    /// | Claude Code | Exact names with `\|` or `,` between them, or else a regular expression |
    /// | Codex | The same, but with no commas and no look-around |
    /// | Gemini CLI | A regular expression for tools; one exact value for other events |
    /// | Copilot | A regular expression for the whole name |
    /// | Cursor | A regular expression |
    ///
    /// It is a warning where another part of the matcher still matches. Another host's name beside
    /// the host's own, as in `Edit|apply_patch`, is not reported.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PreToolUse": [
    ///   { "matcher": "Bash(git push *)", "hooks": [{ "type": "command", "command": "make test" }] }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PreToolUse": [
    ///   { "matcher": "Bash", "hooks": [{ "type": "command", "if": "Bash(git push *)", "command": "make test" }] }] } }
    /// ```
    DEAD_MATCHER, "dead-matcher", Tools
}

/// Longer matchers are generated, and are not judged.
const MAX_LENGTH: usize = 4096;

/// What is wrong with a matcher on one host.
struct Fault {
    what: String,
    outcome: Outcome,
    help: String,
    /// The whole matcher as it should be.
    right: Option<String>,
}

/// How much of a tool's name an alternative must match.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    Part,
}

/// What is wrong with one alternative of a matcher.
struct DeadPart {
    why: String,
    right: Option<String>,
    help: Option<&'static str>,
    /// The name may be that of a tool that is not listed.
    is_guess: bool,
}

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, under: &Entry<'_>, group: &Node<'_>) {
    let Some(entry) = group.entry("matcher") else { return };
    let Some(matcher) = entry.value.string().filter(|it| it.len() <= MAX_LENGTH) else { return };
    let (document, span) = (cx.document, entry.value.inner_span());
    let is_unread =
        |target| event(target, &under.key).is_some_and(|it| it.matches == Subject::Nothing);
    let means_all = matches!(matcher.trim(), "" | "*" | ".*" | "**") || matcher == under.key;
    if !means_all && !matcher.contains("==") {
        let outcome = |target| {
            is_unread(target).then(|| Outcome::new(Severity::Warning, "runs the hooks every time"))
        };
        let what = format!("{} takes no matcher", code(&under.key));
        readers
            .report(cx, IGNORED_KEY, entry.key_span, what, outcome)
            .help("remove it, and let the command decide")
            .unsafe_fix("Remove the key", edits::remove_entry(document, entry));
    }
    let fault = |target: &Target| judge(target, event(target, &under.key)?, matcher);
    let Some(first) = readers.targets.iter().find_map(fault) else { return };
    let suits_none = readers.targets.iter().all(|target| fault(target).is_some());
    let outcome = |target| Some(fault(target)?.outcome);
    let finding = readers.report(cx, DEAD_MATCHER, span, &first.what, outcome);
    finding.help(first.help);
    if let Some(right) = first.right.filter(|_| suits_none) {
        finding.unsafe_fix(
            format!("Write {}", code(&right)),
            edits::set_string(document, &entry.value, &right),
        );
    }
}

fn judge(target: &Target, event: &Event, matcher: &str) -> Option<Fault> {
    let syntax = event.matcher.unwrap_or(target.host.hooks.matcher);
    let is_all = matcher.trim().is_empty() || (matcher == "*" && syntax != MatcherSyntax::Anchored);
    if is_all || event.matches == Subject::Nothing {
        return None;
    }
    let is_of =
        |others: &str| matcher.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c));
    let (parts, extent): (Vec<_>, _) = match syntax {
        MatcherSyntax::Exact => (vec![matcher], Extent::Whole),
        MatcherSyntax::NamesOrSearch if is_of("_-, |") => {
            (matcher.split(['|', ',']).map(str::trim).collect(), Extent::Whole)
        }
        MatcherSyntax::NamesOrRust if is_of("_|") => (matcher.split('|').collect(), Extent::Whole),
        _ => alternatives(matcher, syntax),
    };
    if extent == Extent::Part && parts.contains(&"") && matcher.contains("==") {
        return Some(Fault {
            what: format!(
                "{} is read as a regular expression, in which `||` matches anything",
                code(matcher)
            ),
            outcome: Outcome::new(Severity::Warning, "runs the hooks for every tool"),
            help: "write only the tools' names, with `|` between them".into(),
            right: None,
        });
    }
    let is_regex = syntax != MatcherSyntax::Exact && !is_of("_-, |");
    let dead_part = |part: &&str| match event.matches {
        Subject::Tool | Subject::AnyHostsTool => {
            judge_tool(target.host, event.matches, part, &parts, extent)
        }
        _ => judge_value(event, part, syntax),
    };
    let dead: Vec<_> = parts.iter().filter_map(|part| Some((*part, dead_part(part)?))).collect();
    let Some((part, first)) = dead.first() else {
        let cause = invalid_regex(matcher, syntax).filter(|_| is_regex)?;
        let right = matcher
            .strip_prefix('*')
            .map(|rest| format!(".*{rest}"))
            .filter(|it| invalid_regex(it, syntax).is_none());
        return Some(Fault {
            what: format!("{} is no valid regular expression, since {cause}", code(matcher)),
            outcome: on(target, HookDefect::InvalidRegex)?.clone(),
            help: right
                .as_ref()
                .map_or("correct the expression".into(), |it| format!("write {}", code(it))),
            right,
        });
    };
    let whole = on(target, HookDefect::DeadMatcher)?;
    let outcome = match dead.len() == parts.len() {
        true if dead.iter().all(|(_, it)| !it.is_guess) => whole.clone(),
        true => Outcome::new(Severity::Warning, &*whole.does),
        false => Outcome::new(Severity::Warning, "runs the hooks only for the rest of the matcher"),
    };
    // From the end, so that the places of the earlier parts hold.
    let right = dead.iter().rev().try_fold(matcher.to_owned(), |mut text, (part, it)| {
        text.replace_range(skillsift_syntax::Span::of(matcher, part).range(), it.right.as_deref()?);
        Some(text)
    });
    let right = right.map(|text| {
        let mut parts: Vec<_> = text.split('|').collect();
        let mut seen = rustc_hash::FxHashSet::default();
        parts.retain(|part| !is_word(part) || seen.insert(*part));
        parts.join("|")
    });
    let help = match (first.help, right.as_ref().or(first.right.as_ref())) {
        (Some(help), _) => help.to_owned(),
        (None, Some(right)) => format!("write {}", code(right)),
        (None, None) => format!("use {}", list(event.values.iter().map(|it| code(it)), "or")),
    };
    Some(Fault { what: format!("{} {}", code(part), first.why), outcome, help, right })
}

/// The top-level alternatives of a regular expression.
fn alternatives(matcher: &str, syntax: MatcherSyntax) -> (Vec<&str>, Extent) {
    let anchored = matcher.strip_prefix('^').and_then(|rest| rest.strip_suffix('$'));
    let grouped = anchored.and_then(|it| it.strip_prefix('(')?.strip_suffix(')'));
    if let Some(inner) =
        grouped.or(anchored.filter(|it| !it.contains('|'))).filter(|it| !it.contains(['(', ')']))
    {
        return (inner.trim_start_matches("?:").split('|').collect(), Extent::Whole);
    }
    let (mut depth, mut is_escaped) = (0, false);
    let parts = matcher.split(move |c| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        match c {
            _ if was_escaped => {}
            '\\' => is_escaped = true,
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => return c == '|' && depth == 0,
        }
        false
    });
    (parts.collect(), if syntax == MatcherSyntax::Anchored { Extent::Whole } else { Extent::Part })
}

/// Only what no JavaScript engine accepts, and for Codex what Rust's does not.
fn invalid_regex(pattern: &str, syntax: MatcherSyntax) -> Option<&'static str> {
    if syntax == MatcherSyntax::NamesOrRust
        && ["(?!", "(?=", "(?<!", "(?<="].iter().any(|it| pattern.contains(it))
    {
        return Some("look-around is not supported");
    }
    let (mut depth, mut last, mut characters) = (0, '|', pattern.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' if characters.next().is_none() => return Some("it ends in a backslash"),
            '[' if !characters.any(|c| c == ']') => return Some("a `[` is never closed"),
            '(' => depth += 1,
            ')' if depth == 0 => return Some("a `)` closes nothing"),
            ')' => depth -= 1,
            '*' | '+' if "|(".contains(last) => return Some("nothing stands before a `*` or `+`"),
            _ => {}
        }
        last = character;
    }
    (depth > 0).then_some("a `(` is never closed")
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

fn judge_value(event: &Event, part: &str, syntax: MatcherSyntax) -> Option<DeadPart> {
    let values = || event.values.iter().map(String::as_str);
    if event.values.is_empty() || values().any(|value| value == part) {
        return None;
    }
    if !is_word(part) {
        let help = Some("give each value a group of its own, or remove the matcher");
        let why = "is compared as one exact value".into();
        return (syntax == MatcherSyntax::Exact).then_some(DeadPart {
            why,
            right: None,
            help,
            is_guess: false,
        });
    }
    let right = suggest::nearest(part, values()).map(str::to_owned);
    Some(DeadPart { why: "is no value of this event".into(), right, help: None, is_guess: true })
}

fn judge_tool(
    host: &'static Host,
    subject: Subject,
    part: &str,
    all: &[&str],
    extent: Extent,
) -> Option<DeadPart> {
    let dead =
        |why: &str, right, help| Some(DeadPart { why: why.into(), right, help, is_guess: false });
    let (head, rest) = part.split_once('(').unwrap_or((part, ""));
    let is_any_hosts =
        |name| skillsift_hosts::all().iter().any(|it| names(it).any(|(own, _)| own == name));
    // `Task(Create|Update)` and `Bash(.*)` are regular expressions that match.
    let starts_as_name = rest.starts_with(|c: char| c.is_ascii_uppercase() || "?_|".contains(c));
    let continues_name = rest == ".*)" || (starts_as_name && !rest.contains([' ', '/']));
    if rest.ends_with(')') && is_any_hosts(head) && !continues_name {
        let help = "match the tool's name alone, and test the arguments in the command or, in Claude Code, with `if`";
        return dead(
            "is a permission rule, and a matcher sees only the tool's name",
            None,
            Some(help),
        );
    }
    if head.contains(',') && !head.contains('{') && part.split(',').all(|name| is_word(name.trim()))
    {
        let right = part.split(',').map(str::trim).collect::<Vec<_>>().join("|");
        return dead("is read as one name", Some(right), None);
    }
    if is_word(part.trim()) && part.trim() != part {
        return dead("has a space in it, as no tool's name has", Some(part.trim().into()), None);
    }
    if head.contains([' ', '"', '/']) && !head.contains('[')
        || head.contains(r"\.") && !head.contains("mcp")
        || part.starts_with("*.")
        || part.split_once(':').is_some_and(|(tool, rest)| is_any_hosts(tool) && rest.len() > 1)
    {
        let help = "write only the tool's name, and test its input in the command";
        return dead(
            "can match no tool's name, which is all that a matcher sees",
            None,
            Some(help),
        );
    }
    let is_covered = || all.iter().any(|it| it.starts_with("mcp_") && !it.starts_with("mcp__"));
    if part.starts_with("mcp__") && host.tools.mcp == Some(McpStyle::Underscore) && !is_covered() {
        return dead(
            "is not how this host names an MCP tool",
            Some(part.replacen("__", "_", 2)),
            None,
        );
    }
    if !is_word(part) {
        return None;
    }
    if let Some(server) = part.strip_prefix("mcp__") {
        let is_whole_server =
            extent == Extent::Whole && (server.ends_with("__") || !server.contains("__"));
        let gap = if part.ends_with("__") { "" } else { "__" };
        return dead(
            "is compared with each tool's whole name",
            Some(format!("{part}{gap}.*")),
            None,
        )
        .filter(|_| is_whole_server);
    }
    let matches = |name: &str| name == part || (extent == Extent::Part && name.contains(part));
    if names(host).any(|(name, _)| matches(name)) || subject == Subject::AnyHostsTool {
        return None;
    }
    let own = || names(host).map(|(name, _)| name);
    let (right, why, is_guess) = match own().find(|name| suggest::same_but_for_spelling(name, part))
    {
        Some(name) => (name, "is not how the tool's name is written", false),
        None if let Some(name) = host.hooks.unseen_tools.get(part) => {
            (&**name, "is not the name that a hook sees", false)
        }
        None if is_any_hosts(part) => {
            (counterpart_in(names(host), part)?, "is another host's name for the tool", false)
        }
        None => (suggest::nearest(part, own())?, "is no known tool", true),
    };
    let actions = |name: &str| names(host).find(|(own, _)| *own == name).map_or(&[][..], |it| it.1);
    let is_live = |name: &&&str| host.tools.names.get(**name).is_none_or(|tool| !tool.removed);
    let is_covered = all.iter().filter(is_live).any(|other| {
        *other == right || actions(other).iter().any(|action| actions(right).contains(action))
    });
    (!is_covered).then(|| DeadPart {
        why: why.into(),
        right: Some(right.into()),
        help: None,
        is_guess,
    })
}

type Named = (&'static str, &'static [String]);

/// The tools' names as a matcher sees them, each with its actions.
fn names(host: &'static Host) -> impl Iterator<Item = Named> {
    let for_hooks = host.hooks.tools.iter().map(|(name, actions)| (&**name, &actions[..]));
    let has_hooks = !host.hooks.events.is_empty();
    for_hooks.chain(listed(host).filter(move |_| has_hooks && host.hooks.tools.is_empty()))
}

fn listed(host: &'static Host) -> impl Iterator<Item = Named> {
    host.tools.names.iter().map(|(name, tool)| (&**name, &tool.like[..]))
}

/// The host's tool that does what `written` does on another host.
pub(crate) fn counterpart(host: &'static Host, written: &str) -> Option<&'static str> {
    counterpart_in(listed(host), written)
}

fn counterpart_in(mut own: impl Iterator<Item = Named>, written: &str) -> Option<&'static str> {
    let mut all = skillsift_hosts::all().iter().flat_map(names);
    let action = all.find(|(name, _)| *name == written)?.1.first()?;
    Some(own.find(|(_, actions)| actions.contains(action))?.0)
}
