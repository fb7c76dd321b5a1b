//! Hooks that have something to tell the model, and print it where the host does not look.

use skillsift_hosts::{HookDefect, Outcome};
use skillsift_model::Target;
use skillsift_model::setup::{Start, Trigger};

use super::events::event;
use super::hook_code::{HookCode, HookText};
use super::readers::{Readers, on};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a hook whose message never reaches the model.
    ///
    /// ## Why it matters
    /// Before or after a tool call, and when the agent stops, Claude Code passes on only two things:
    /// standard error, if the hook exits with code 2, and what it prints as JSON. Plain output, and
    /// any output with another exit code, is lost on the model. On every event,
    /// `additionalContext` counts only under `hookSpecificOutput`, beside `hookEventName`.
    ///
    /// A hook that neither exits with code 2 nor prints JSON is reported if it prints a line with a word
    /// such as "warning" or "reminder". A line about a tool that the hook itself lacks does not count.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PostToolUse": [{ "matcher": "Edit",
    ///   "hooks": [{ "type": "command", "command": "echo 'Reminder: run the tests'" }] }] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "PostToolUse": [{ "matcher": "Edit",
    ///   "hooks": [{ "type": "command", "command": "echo 'Reminder: run the tests' >&2; exit 2" }] }] } }
    /// ```
    ///
    /// ## Known limits
    /// Code that the hook takes in from another file is not read, so such a hook is passed over.
    UNHEARD_HOOK, "unheard-hook", Context
}

const ADVICE: [&str; 6] = ["warning", "reminder", "⚠", "blocked", "violation", "don't forget"];
/// The hook speaks of its own trouble, to whoever keeps it.
const OWN_TROUBLE: [&str; 9] = [
    "not found",
    "not installed",
    "not available",
    "skip",
    "could not",
    "failed to",
    "unable to",
    "cannot",
    "not set",
];
const JSON_KEYS: [&str; 6] =
    ["hookspecificoutput", "systemmessage", "decision", "json.dump", "json.stringify", "jq -n"];

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, start: &Start, code: &HookCode<'_>) {
    let Trigger::Hook { event: name, .. } = &start.trigger else { return };
    let is_known = readers.targets.iter().any(|it| on(it, HookDefect::MessageIsLost).is_some());
    if !is_known || code.includes_more() {
        return;
    }
    let hides_output = |target: &Target| event(target, name).is_some_and(|it| it.hides_output);
    let guards = |target: &Target| event(target, name).is_some_and(|it| it.guards);
    let text = code.text();
    let (what, help, applies): (_, _, &dyn Fn(&Target) -> bool) = match () {
        () if has_stray_context(&text) => (
            "this hook prints `additionalContext` in a shape that is not read",
            format!("put it under `hookSpecificOutput`, beside `\"hookEventName\": \"{name}\"`"),
            &|target| event(target, name).is_some(),
        ),
        () if text.has(&JSON_KEYS) => return,
        () if text.exits('2').next().is_some() && text.prints() && !text.prints_errors() => (
            "this hook exits with code 2, and gives its reason on standard output",
            "print the reason to standard error".to_owned(),
            &hides_output,
        ),
        () if text.exits('2').next().is_none() && gives_advice(&text) => (
            "this hook prints its message as plain text, and never exits with code 2",
            "print JSON with `hookSpecificOutput.additionalContext` for the model, or `systemMessage` for the user".to_owned(),
            // `guard-cannot-block` has more to say of a refusal.
            &|target| hides_output(target) && !(guards(target) && text.refuses_with('1')),
        ),
        () => return,
    };
    let outcome = |target| -> Option<&Outcome> {
        on(target, HookDefect::MessageIsLost).filter(|_| applies(target))
    };
    readers.report(cx, UNHEARD_HOOK, start.span, what, outcome).help(help);
}

fn has_stray_context(text: &HookText) -> bool {
    text.has(&["additionalcontext"])
        && !(text.has(&["hookspecificoutput"]) && text.has(&["hookeventname"]))
}

fn gives_advice(text: &HookText) -> bool {
    let keeps_a_log = text.has(&["exec >", "} >", ") >>", "fi >", "done >"]);
    !keeps_a_log
        && !text.computes_exit()
        && text.printed().any(|printed| {
            (!printed.contains("file=") || printed.contains("file=sys."))
                && ADVICE.iter().any(|it| printed.contains(it))
                && !OWN_TROUBLE.iter().any(|it| printed.contains(it))
        })
}
