//! Whether `allowed-tools` lets a `!` command run.

use skillsift_hosts::{ContextLines, Format, HostSet, Role, Severity, Split};
use skillsift_model::{Document, MAX_FILE_BYTES, Scope, Target, decode, path, words};
use skillsift_syntax::{ContextCommand, Node, Span};

use crate::tools::entries;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a `!` command that no rule in `allowed-tools` permits.
    ///
    /// ## Why it matters
    /// Claude Code never asks about a `!` command. If any part of it is not allowed, the whole
    /// invocation is aborted. The skill may still work for you, because your own settings allow the
    /// command. Commands that only read need no rule, and a project's `.claude/settings.json` counts.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/triage/SKILL.md"
    /// ---
    /// allowed-tools: Read
    /// ---
    /// Open issues: !`gh issue list`
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/triage/SKILL.md"
    /// ---
    /// allowed-tools: Read Bash(gh issue list *)
    /// ---
    /// Open issues: !`gh issue list`
    /// ```
    UNPERMITTED_COMMAND, "unpermitted-command", Context
}

/// Words that run the command after them, or are the shell's own syntax.
const WRAPPERS: [&str; 19] = [
    "timeout", "time", "nice", "nohup", "stdbuf", "command", "builtin", "noglob", "xargs", "if",
    "then", "else", "elif", "fi", "do", "done", "while", "{", "}",
];

pub(super) fn check(cx: &mut Context<'_>, commands: &[ContextCommand]) {
    let checks = |target: &&Target| target.profile.body.context == ContextLines::Run;
    let Some(target) = cx.targets.iter().find(checks).filter(|_| !commands.is_empty()) else {
        return;
    };
    // PowerShell has another grammar and other commands that only read.
    if cx.document.value("shell") == Some("powershell") {
        return;
    }
    let (text, rules) = (cx.document.text(), rules(cx, target));
    let free = &target.profile.body.free_commands;
    for command in commands {
        let is_permitted = |part: &&str| {
            let plain = part.replace(['"', '\''], "");
            free.iter().any(|free| starts_with_words(part, free))
                || rules.iter().any(|rule| permits(rule, &plain))
        };
        let Some(part) = parts(&text[command.command]).into_iter().find(|part| !is_permitted(part))
        else {
            continue;
        };
        let is_word = |word: &&str| {
            word.starts_with(|c: char| c.is_ascii_lowercase())
                && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        };
        let mut names = part.split_whitespace();
        let lead: Vec<_> =
            names.next().into_iter().chain(names.take(2).take_while(is_word)).collect();
        let message = format!(
            "no rule allows {}, so {} aborts the {} unless the user's own settings do",
            words::code(part),
            target.subject(),
            cx.item.kind.as_str()
        );
        cx.report(UNPERMITTED_COMMAND, Severity::Warning, Span::of(text, part), message)
            .hosts(HostSet::from_iter([target.id()]))
            .help(format!(
                "add {} to `allowed-tools`",
                words::code(&format!("Bash({} *)", lead.join(" ")))
            ));
    }
}

/// The command patterns that the file and its project allow.
fn rules(cx: &Context<'_>, target: &Target) -> Vec<String> {
    let mut rules = Vec::new();
    let mut add = |source: &str, list: &Node<'_>| {
        let shell = entries(source, list, Split::CommaOrSpace)
            .into_iter()
            .filter(|entry| entry.name() == "Bash");
        rules.extend(shell.map(|entry| entry.specifier().unwrap_or("*").replace(['"', '\''], "")));
    };
    for (name, _) in target.profile.keys_for(Role::ApproveTools) {
        cx.document.data().get(name).into_iter().for_each(|list| add(cx.document.text(), list));
    }
    let search_root = target
        .root_match
        .as_ref()
        .map(|root_match| &root_match.search_root)
        .filter(|search_root| !matches!(search_root.scope, Scope::Package(_)));
    for file in search_root.into_iter().flat_map(|search_root| {
        target.profile.body.permission_files.iter().map(|file| path::join(&search_root.base, file))
    }) {
        let bytes = cx.tree.read(&file, &cx.item.boundary, MAX_FILE_BYTES).unwrap_or_default();
        let decoded = decode(&bytes);
        let settings = Document::parse(file, &decoded.text, Format::Json);
        if let Some(list) = settings.data().at(&["permissions", "allow"]) {
            add(&decoded.text, list);
        }
    }
    rules
}

fn starts_with_words(command: &str, words: &str) -> bool {
    command
        .strip_prefix(words)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
}

fn permits(rule: &str, command: &str) -> bool {
    match rule.strip_suffix(":*").or_else(|| rule.strip_suffix(" *")) {
        Some(head) => matches_glob(head, command) || matches_glob(&format!("{head} *"), command),
        None => matches_glob(rule, command),
    }
}

/// `*` stands for any text, slashes and spaces included.
fn matches_glob(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between
        .and_then(|text| {
            middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
        })
        .is_some()
}

/// The simple commands of a command line, as the host splits it, without their wrappers.
fn parts(command: &str) -> Vec<&str> {
    let bytes = command.as_bytes();
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, &byte) in bytes.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| bytes[before]);
        let is_escaped = previous == Some(b'\\') || bytes[..at].ends_with(b"\\\r");
        match (quote, byte) {
            _ if is_escaped && quote != Some(b'\'') => {}
            (Some(open), _) => quote = quote.filter(|_| open != byte),
            (None, b'"' | b'\'') => quote = Some(byte),
            (None, b'&') if previous == Some(b'>') || bytes.get(at + 1) == Some(&b'>') => {}
            (None, b'&' | b'|' | b';' | b'\n' | b'(' | b')') => {
                // What follows `$(...)` goes on with the command around it.
                let goes_on = bytes[..start].ends_with(b")");
                parts.extend((!goes_on).then(|| &command[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend((!bytes[..start].ends_with(b")")).then(|| &command[start..]));
    parts.into_iter().filter_map(without_wrappers).collect()
}

fn without_wrappers(part: &str) -> Option<&str> {
    let is_wrapping = |word: &&str| {
        WRAPPERS.contains(word)
            || word.contains('=')
            || word.starts_with(|c: char| c == '-' || c == '!' || c.is_ascii_digit())
    };
    let first = part.split_whitespace().find(|word| !is_wrapping(word))?;
    let rest = part[Span::of(part, first).start..].trim_end();
    let is_no_command =
        first.starts_with('#') || first == "for" || part.trim_start().starts_with("command -v");
    (!is_no_command)
        .then(|| rest.trim_end_matches("2>&1").trim_end_matches("2>/dev/null").trim_end())
}
