//! The events of hooks, and the shape of what stands under them.

use skillsift_hosts::{Event, HookDefect, Hooks, Kind, Outcome, Severity, TimeUnit};
use skillsift_model::setup::{Setup, hooks};
use skillsift_model::words::{code, number};
use skillsift_model::{Edit, Target, edits, suggest};
use skillsift_syntax::{Entry, Node, Style};

use super::readers::{Readers, is_comment, on};
use super::{guards, matchers};
use crate::frontmatter::{IGNORED_KEY, INVALID_VALUE};
use crate::manifest::keys::check_part;
use crate::{Cause, Context, MAX_FINDINGS, declare_rule};

declare_rule! {
    /// Finds a hook's event that the host does not have, and names the one that was meant.
    ///
    /// ## Why it matters
    /// The hooks under it never run, and no host stops for that. Hosts name one event in different
    /// ways: `PreToolUse` is `preToolUse` in Cursor and `BeforeTool` in Gemini CLI. The wrong case
    /// or another host's name is an error. Any other name is a warning, since hosts add events.
    ///
    /// ## Example
    /// ```json title=".gemini/settings.json"
    /// { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "make lint" }] }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".gemini/settings.json"
    /// { "hooks": { "AfterAgent": [{ "hooks": [{ "type": "command", "command": "make lint" }] }] } }
    /// ```
    UNKNOWN_EVENT, "unknown-event", Frontmatter
}

declare_rule! {
    /// Finds a hook that is not written in the shape that its host reads.
    ///
    /// ## Why it matters
    /// Claude Code, Codex and Gemini CLI want each handler in the `hooks` list of a group, and
    /// Cursor wants it directly under its event. All want the events under a top-level `hooks`.
    /// Some types of handler do not run on some hosts or events, and no shell runs a command with a
    /// quote that never closes.
    ///
    /// Under `PreToolUse` and `PermissionRequest`, a malformed hook costs more in Claude Code: all the
    /// hooks of a settings file, or the whole agent or plugin. So does any list called `hooks` below
    /// a key of your own in an agent or a manifest.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "Stop": [{ "type": "command", "command": "make lint" }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "make lint" }] }] } }
    /// ```
    MISSHAPEN_HOOK, "misshapen-hook", Frontmatter
}

declare_rule! {
    /// Finds a `timeout` in seconds where the host counts milliseconds, or the reverse.
    ///
    /// ## Why it matters
    /// Gemini CLI counts a hook's time in milliseconds, so `10` kills the hook as it starts. The
    /// others count seconds, so `5000` lets a stuck hook hold up a session for over an hour. An
    /// MCP server's `timeout` is in milliseconds. Under 1,000 milliseconds is reported, and so is
    /// a round 5,000 seconds or more, unless it is a whole number of hours under a day.
    ///
    /// ## Example
    /// ```json title=".cursor/hooks.json"
    /// { "version": 1, "hooks": { "stop": [{ "command": "make lint", "timeout": 8000 }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".cursor/hooks.json"
    /// { "version": 1, "hooks": { "stop": [{ "command": "make lint", "timeout": 8 }] } }
    /// ```
    WRONG_TIME_UNIT, "wrong-time-unit", Frontmatter
}

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, setup: &Setup) {
    let Some(first) = readers.targets.first() else { return };
    let data = cx.document.data();
    if cx.item.kind == Kind::Manifest {
        check_inline(cx, readers, first);
    } else {
        check_outside(cx, readers, data);
        if data.get("hooks").is_some_and(Node::is_list) {
            return;
        }
    }
    // Keys that stand among the events, such as Codex's `state`.
    let beside = first.profile.keys.get("hooks").map(|key| &key.keys);
    let is_event = |entry: &&Entry<'_>| beside.is_none_or(|keys| !keys.contains_key(&*entry.key));
    for event in hooks::events(data).filter(|entry| is_event(entry) && !is_comment(entry)) {
        check_name(cx, &readers.only(|it| refusal(it).is_none()), event);
        if readers.targets.iter().all(|target| self::event(target, &event.key).is_none()) {
            continue;
        }
        if !event.value.is_list() && event.value.value != skillsift_syntax::Value::Unknown {
            let what = format!("{} is {}, not a list", code(&event.key), event.value.type_name());
            let as_handler =
                |target| on(target, HookDefect::FlatHandler).filter(|_| !event.value.is_map());
            let outcome =
                |target| on(target, HookDefect::EventNotList).or_else(|| as_handler(target));
            readers
                .report(cx, MISSHAPEN_HOOK, event.key_span, what, outcome)
                .help("write a list of handlers, each with its `type` and its `command`");
        }
        for group in event.value.items().iter().filter(|group| group.is_map()) {
            check_shape(cx, readers, group);
            matchers::check(cx, readers, event, group);
        }
        for handler in hooks::handlers(event) {
            check_handler(cx, readers, &handler);
            guards::check(cx, readers, &handler, setup);
        }
    }
}

/// Judges the names of events for the hosts that refuse a whole file for one that they lack.
pub(crate) fn check_refused_events(cx: &mut Context<'_>) {
    if cx.document.entry("hooks").is_some() {
        let readers = Readers::of_hooks(cx).only(|it| refusal(it).is_some());
        hooks::events(cx.document.data())
            .take(MAX_FINDINGS)
            .for_each(|it| check_name(cx, &readers, it));
    }
}

fn refusal(target: &Target) -> Option<&'static Outcome> {
    target.profile.keys.get("hooks")?.unknown_key.as_ref()
}

pub(super) fn event(target: &Target, name: &str) -> Option<&'static Event> {
    target.host.hooks.events.get(name)
}

/// Hooks that a manifest holds itself.
fn check_inline(cx: &mut Context<'_>, readers: &Readers, reader: &Target) {
    let Some(entry) = cx.document.entry("hooks").filter(|entry| entry.value.is_map()) else {
        return;
    };
    if let Some(inner) = entry.value.entry("hooks").filter(|inner| inner.value.is_map()) {
        let outcome = |target| {
            on(target, HookDefect::EventOutsideHooks).filter(|it| it.severity == Severity::Error)
        };
        let what = "the events stand under `hooks` twice";
        readers
            .report(cx, MISSHAPEN_HOOK, inner.key_span, what, outcome)
            .help("in a manifest, put the events directly under the outer `hooks`");
    } else if let Some(key) = reader.profile.keys.get("hooks") {
        check_part(cx, &cx.targets[0], &entry.value, entry.key_span, &key.keys, Some(key));
    }
}

fn check_outside(cx: &mut Context<'_>, readers: &Readers, data: &Node<'_>) {
    let is_event = |entry: &&Entry<'_>| {
        entry.value.is_list() && readers.targets.iter().any(|it| event(it, &entry.key).is_some())
    };
    let Some(first) = data.entries().iter().find(is_event) else { return };
    let what = format!("{} stands outside `hooks`", code(&first.key));
    let holds_only_events =
        data.style == Style::Flow && data.entries().iter().all(|it| is_event(&it));
    let wrapped = holds_only_events.then(|| edits::wrap_in(cx.document, "hooks"));
    let outcome = |target| on(target, HookDefect::EventOutsideHooks);
    readers
        .report(cx, MISSHAPEN_HOOK, first.key_span, what, outcome)
        .help("put the events under a top-level `hooks`")
        .unsafe_fix("Wrap them in `hooks`", wrapped);
}

fn check_name(cx: &mut Context<'_>, readers: &Readers, entry: &Entry<'_>) {
    let name = &*entry.key;
    let Some(lacking) = readers.targets.iter().find(|it| event(it, name).is_none()) else { return };
    let owner = skillsift_hosts::all().iter().find(|host| host.hooks.events.contains_key(name));
    let mut others = hooks::events(cx.document.data()).map(|other| &*other.key).take(MAX_FINDINGS);
    let beside = others.find(|other| event(lacking, other).is_some());
    let meant = meant_event(&lacking.host.hooks, name, beside);
    let is_certain =
        owner.is_some() || meant.is_some_and(|it| suggest::same_but_for_spelling(it, name));
    let what = match owner {
        Some(owner) => format!("{} is an event of {}", code(name), owner.name),
        None => format!("{} is no known event", code(name)),
    };
    let outcome = |target| {
        let outcome =
            on(target, HookDefect::UnknownEvent).filter(|_| event(target, name).is_none())?;
        let most = if is_certain { Severity::Error } else { Severity::Warning };
        Some(Outcome::new(outcome.severity.min(most), &*outcome.does))
    };
    let document = cx.document;
    let suits_none = readers.targets.iter().all(|target| event(target, name).is_none());
    let finding = match refusal(lacking) {
        Some(refusal) => cx.report_for(lacking, UNKNOWN_EVENT, entry.key_span, what, refusal),
        None => readers.report(cx, UNKNOWN_EVENT, entry.key_span, what, outcome),
    };
    let Some(meant) = meant else {
        finding.help(format!(
            "move the hooks to an event that {} has, or remove them",
            lacking.subject()
        ));
        return;
    };
    let is_free = suits_none && !hooks::events(document.data()).any(|other| other.key == meant);
    let edit = is_free.then(|| edits::rename_key(document, entry, meant));
    finding
        .help(format!("did you mean `{meant}`?"))
        .unsafe_fix(format!("Rename it to `{meant}`"), edit);
}

/// `BeforeTool`, `pre_tool_use`, `PreTooluse` and `PreToolCall` all stand for `PreToolUse`.
fn meant_event(own: &'static Hooks, written: &str, beside: Option<&str>) -> Option<&'static str> {
    let names = || own.events.keys().map(String::as_str);
    let translated = || {
        let mut all = skillsift_hosts::all().iter().flat_map(|host| &host.hooks.events);
        let (_, theirs) = all.find(|(name, _)| suggest::same_but_for_spelling(name, written))?;
        // Copilot has each event in two spellings, and the file's other events show which to take.
        let alike = own.events.iter().filter(|(_, ours)| ours.when == theirs.when);
        let is_upper = |name: &str| name.starts_with(char::is_uppercase);
        let differs = |name: &&str| beside.is_some_and(|other| is_upper(other) != is_upper(name));
        Some(alike.map(|(name, _)| &**name).min_by_key(differs))
    };
    let by_start = || {
        let folded = suggest::fold(written);
        let shared = |name: &str| {
            suggest::fold(name).bytes().zip(folded.bytes()).take_while(|(a, b)| a == b).count()
        };
        let alike = names().filter(|name| shared(name) >= 7 && shared(name) + 4 >= name.len());
        alike.min_by_key(|name| name.len())
    };
    match names().find(|name| suggest::same_but_for_spelling(name, written)) {
        Some(name) => Some(name),
        None => {
            translated().unwrap_or_else(|| suggest::nearest(written, names()).or_else(by_start))
        }
    }
}

fn check_shape(cx: &mut Context<'_>, readers: &Readers, group: &Node<'_>) {
    let is_handler = |node: &Node<'_>| {
        hooks::COMMAND_KEYS
            .iter()
            .chain(&["type", "prompt", "url"])
            .any(|key| node.get(key).is_some())
    };
    let span = group.entries().first().map_or(group.span, |first| first.key_span);
    let text = cx.document.text();
    if let Some(list) = group.entry("hooks") {
        let outcome = |target| on(target, HookDefect::NestedHandler);
        readers
            .report(cx, MISSHAPEN_HOOK, list.key_span, "these handlers stand in a group", outcome)
            .help("put each directly under the event, with its own `matcher`");
        for entry in list.value.items().iter().filter_map(|handler| handler.entry("matcher")) {
            let is_grouped = |target| on(target, HookDefect::FlatHandler).is_some();
            let outcome = |target| {
                is_grouped(target).then(|| Outcome::new(Severity::Warning, "ignores it there"))
            };
            readers
                .report(cx, IGNORED_KEY, entry.key_span, "`matcher` stands in a handler", outcome)
                .help("move it up, beside `hooks`");
        }
        return;
    }
    let what = match is_handler(group) {
        true => "this handler stands directly under its event",
        false => "this group has no `hooks`",
    };
    let outcome = |target| on(target, HookDefect::FlatHandler);
    let finding = readers.report(cx, MISSHAPEN_HOOK, span, what, outcome);
    let written = |entry: &Entry<'_>| text[entry.span()].to_owned();
    let (outer, inner): (Vec<_>, Vec<_>) =
        group.entries().iter().partition(|it| it.key == "matcher");
    let is_json = group.style == Style::Flow && text[span].starts_with('"');
    let wrapped = (is_json && group.get("command").is_some()).then(|| {
        let kind = group.get("type").is_none().then(|| r#""type": "command""#.to_owned());
        let inner: Vec<_> = kind.into_iter().chain(inner.into_iter().map(written)).collect();
        let outer: String = outer.into_iter().map(|it| written(it) + ", ").collect();
        Edit::replace(group.span, format!(r#"{{ {outer}"hooks": [{{ {} }}] }}"#, inner.join(", ")))
    });
    finding
        .help("put the handler in a list under `hooks`, beside any `matcher`")
        .unsafe_fix("Wrap the handler in `hooks`", wrapped)
        .unless(Cause::Rule(crate::frontmatter::UNKNOWN_KEY), group.span);
}

fn check_handler(cx: &mut Context<'_>, readers: &Readers, handler: &hooks::Handler<'_>) {
    let (name, node) = (&*handler.event.key, handler.node);
    if let Some(kind) = node.get("type") {
        let refuses = |target| {
            event(target, name).is_some_and(|it| it.refuses.iter().any(|one| one == handler.kind()))
        };
        let outcome =
            |target| refuses(target).then(|| Outcome::new(Severity::Error, "does not run it"));
        let what = format!("this handler of {} has the type {}", code(name), code(handler.kind()));
        readers
            .report(cx, MISSHAPEN_HOOK, kind.inner_span(), what, outcome)
            .help("use a `command` handler");
    }
    if let Some(url) =
        node.get("url").filter(|url| url.string().is_some_and(|it| it.starts_with("http://")))
    {
        let is_refused = |target| event(target, name).is_some_and(|it| it.https_only);
        let outcome = |target| {
            is_refused(target).then(|| Outcome::new(Severity::Error, "refuses it on this event"))
        };
        readers
            .report(
                cx,
                INVALID_VALUE,
                url.inner_span(),
                "the address starts with `http://`",
                outcome,
            )
            .help("use `https://`");
    }
    if let Some(timeout) = node.get("timeout").or(node.get("timeoutSec")) {
        check_timeout(cx, readers, timeout);
    }
}

fn check_timeout(cx: &mut Context<'_>, readers: &Readers, node: &Node<'_>) {
    let Some(amount) =
        node.text().filter(|_| node.string().is_none()).and_then(|it| it.parse::<u64>().ok())
    else {
        return;
    };
    let is_hours = amount % 3600 == 0 && amount <= 86_400;
    let (unit, meant, does) = match amount {
        1..1000 => (
            TimeUnit::Milliseconds,
            amount * 1000,
            "counts milliseconds, and kills the hook as it starts".into(),
        ),
        5000.. if amount % 500 == 0 && !is_hours => {
            let does = format!(
                "counts seconds, and waits {} minutes for a stuck hook",
                number(amount / 60)
            );
            (TimeUnit::Seconds, amount.div_ceil(1000), does)
        }
        _ => return,
    };
    let outcome = |target: &Target| {
        (target.host.hooks.timeout == unit).then(|| Outcome::new(Severity::Warning, &does))
    };
    let what = format!("the timeout is {}", number(amount));
    let is_for_all = readers.targets.iter().all(|target| outcome(target).is_some());
    let finding = readers.report(cx, WRONG_TIME_UNIT, node.span, what, outcome);
    let edit = is_for_all.then(|| Edit::replace(node.span, meant.to_string()));
    finding.help(format!("write `{meant}`")).unsafe_fix(format!("Write `{meant}`"), edit);
}
