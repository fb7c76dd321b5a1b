//! Hooks that are meant to stop a tool, and cannot.

use skillsift_hosts::{HookDefect, Outcome, Severity};
use skillsift_model::setup::Setup;
use skillsift_model::setup::hooks::{COMMAND_KEYS, Handler};

use super::events::event;
use super::hook_code::{HookCode, HookText};
use super::readers::{Readers, on};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a hook that is written to refuse a tool call, and lets it through.
    ///
    /// ## Why it matters
    /// Exit code 2 blocks a call. Exit code 1 only shows an error, on every host but Copilot, and
    /// the tool runs. A hook with `async` is not waited for, so it blocks nothing either.
    ///
    /// Codex blocks only with a reason on standard error, and Gemini CLI only with some output.
    /// Claude Code reads `permissionDecision` only under `hookSpecificOutput`, beside
    /// `hookEventName`. That key's word for a refusal is `deny`, and that of `decision` is `block`.
    /// A decision counts only on standard output.
    ///
    /// A command or its script is taken to refuse where a word such as "blocked", "denied" or "not
    /// allowed" stands in the lines just before an exit with code 1. It is not reported if it also
    /// exits with code 2, or prints a decision as JSON.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PreToolUse": [{ "matcher": "WebFetch",
    ///   "hooks": [{ "type": "command", "command": "echo Blocked >&2; exit 1" }] }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PreToolUse": [{ "matcher": "WebFetch",
    ///   "hooks": [{ "type": "command", "command": "echo Blocked >&2; exit 2" }] }] } }
    /// ```
    GUARD_CANNOT_BLOCK, "guard-cannot-block", Context
}

const DECISIONS: [&str; 6] =
    ["permissiondecision", "\"decision", "'decision'", "decision:", "deny\"", "'deny'"];

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, handler: &Handler<'_>, setup: &Setup) {
    let guards = |target| event(target, &handler.event.key).is_some_and(|event| event.guards);
    let node = handler.node;
    let fails_closed = node.get_string("onFailure") == Some("block")
        || node.get_boolean("failClosed") == Some(true);
    let Some(command) = COMMAND_KEYS.iter().find_map(|key| node.get(key)) else { return };
    let Ok(index) = setup.starts.binary_search_by_key(&command.span, |start| start.span) else {
        return;
    };
    if !readers.targets.iter().any(guards) {
        return;
    }
    let code = HookCode::of(cx.tree, &setup.starts[index]);
    let text = code.text();
    if let Some(entry) = node.entry("async").filter(|it| it.value.boolean() == Some(true)) {
        let denies = text.refuses_with('2') || text.has(&["deny\""]);
        let outcome = |target| {
            (denies && guards(target))
                .then(|| Outcome::new(Severity::Warning, "runs the tool without waiting for it"))
        };
        readers
            .report(
                cx,
                GUARD_CANNOT_BLOCK,
                entry.span(),
                "this hook refuses calls, and is `async`",
                outcome,
            )
            .help("remove `async`");
    } else if let Some((defect, what, help)) = fault(&code, &text).filter(|_| !fails_closed) {
        let outcome = |target| on(target, defect).filter(|_| guards(target));
        readers.report(cx, GUARD_CANNOT_BLOCK, command.inner_span(), what, outcome).help(help);
    }
}

/// What is wrong with the way in which `code` refuses a call, and what to do.
fn fault(code: &HookCode<'_>, text: &HookText) -> Option<(HookDefect, &'static str, &'static str)> {
    const GIVE_REASON: &str = "print the reason to standard error";
    let has = |words: &[&str]| text.has(words);
    let (decides, exits_with_two) = (has(&DECISIONS), text.exits('2').next().is_some());
    if exits_with_two {
        let is_quiet = !decides && !text.prints_errors() && !code.includes_more();
        let (defect, what) = match text.prints() {
            true => {
                (HookDefect::GuardPrintsToOutput, "this hook gives its reason on standard output")
            }
            false => (HookDefect::GuardIsSilent, "this hook refuses a call and gives no reason"),
        };
        return is_quiet.then_some((defect, what, GIVE_REASON));
    }
    if !decides {
        let what = "this hook refuses a call by exiting with code 1";
        let help = "exit with code 2, and print the reason to standard error";
        return text.refuses_with('1').then_some((HookDefect::GuardExitsWithOne, what, help));
    }
    let is_to_error = |line: &str| {
        line.trim_end().ends_with(">&2")
            || line.contains("console.error(")
            || line.contains("file=sys.stderr")
    };
    let is_decision = |line: &&str| DECISIONS.iter().any(|it| line.contains(it));
    if text.0.lines().filter(is_decision).all(is_to_error) {
        let what = "this hook prints its decision to standard error";
        return Some((HookDefect::GuardDecisionMisshapen, what, "print it to standard output"));
    }
    // The first key is the current form, and the second the earlier one.
    let [new, old] =
        ["permissiondecision", "decision"].map(|key| move |value| sets(&text.0, key, value));
    let is_nested = has(&["hookspecificoutput"]) && has(&["hookeventname"]);
    let may_work = old("block") || is_nested && !new("block") || code.includes_more();
    let what = "this hook prints its refusal in a shape that is not read";
    let help = "give `hookSpecificOutput` both `\"hookEventName\": \"PreToolUse\"` and `\"permissionDecision\": \"deny\"`";
    ((new("deny") || new("block") || old("deny")) && !may_work).then_some((
        HookDefect::GuardDecisionMisshapen,
        what,
        help,
    ))
}

/// Whether `text` has `"key": "value"`, in the quotes of any language.
fn sets(text: &str, key: &str, value: &str) -> bool {
    const AROUND: [char; 4] = ['"', '\'', '\\', ' '];
    text.match_indices(key).any(|(at, _)| {
        let rest = text[at + key.len()..].trim_start_matches(AROUND).strip_prefix(':');
        !text[..at].ends_with(char::is_alphabetic)
            && rest.is_some_and(|it| it.trim_start_matches(AROUND).starts_with(value))
    })
}
