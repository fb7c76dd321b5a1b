//! Valid YAML that agentty, which reads one line at a time, takes another way.

use skillsift_hosts::{HostId, Kind, Outcome, Severity};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target};
use skillsift_syntax::{Entry, Node, Span, Style, line_at, yaml};

use crate::load::MISREAD_LINE;
use crate::{Context, Finding};

/// The keys of a skill that may be `|` or `>` blocks.
const BLOCK_KEYS: [&str; 5] =
    ["description", "compatibility", "allowed-tools", "license", "source"];

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let Some(block) = &cx.document.frontmatter else { return };
    for entry in cx.document.data().entries().iter().filter(|entry| entry.key != "metadata") {
        if target.profile.keys.contains_key(&*entry.key) {
            check_value(cx, entry);
        }
        entry.value.walk(&mut |node| check_nested(cx, target, node));
    }
    if let Some(close) = block.close.filter(|close| close.end == cx.document.text().len()) {
        let edit = Edit::insert(close.end, cx.document.file.newline());
        report(
            cx,
            Severity::Warning,
            close,
            "the file ends without a line break",
            "takes the keys for the body",
        )
        .help("end the line")
        .safe_fix("End the line", edit);
    }
}

fn report<'c>(
    cx: &'c mut Context<'_>,
    severity: Severity,
    span: Span,
    what: &str,
    does: &str,
) -> &'c mut Finding {
    let outcome = Outcome::new(severity, does);
    cx.report_outcomes(MISREAD_LINE, span, what, |target| {
        (target.id() == HostId::Agentty).then_some(&outcome)
    })
}

fn check_value(cx: &mut Context<'_>, entry: &Entry<'_>) {
    let (text, value, key) = (cx.document.text(), &entry.value, code(&entry.key));
    let line = line_at(text, entry.key_span.start);
    let after_colon = Span::new(
        text[entry.key_span.end..].find(':').map_or(line.end, |at| entry.key_span.end + at + 1),
        value.span.end.max(line.end),
    );
    let is_block = value.style == Style::Block
        && cx.item.kind == Kind::Skill
        && BLOCK_KEYS.contains(&&*entry.key);
    let rest = Span::new(value.span.end.min(line.end), line.end).trimmed(text);
    if value.span.end > line.end && !is_block {
        let (severity, does) = match &*entry.key {
            "effects" => {
                (Severity::Error, "reads only the key's own line, so it misses these effects")
            }
            "tools" => (
                Severity::Error,
                "reads only the key's own line, and with no tool there grants them all",
            ),
            "allowed-tools" => (Severity::Note, "reads only the key's own line"),
            _ => (Severity::Error, "reads only the key's own line"),
        };
        let finding =
            report(cx, severity, entry.span(), &format!("{key} goes on below its line"), does);
        finding.help("write it on one line");
        if let Some(joined) = one_line(entry).filter(|_| !text[after_colon].contains('#')) {
            finding.fix(
                entry.key != "tools",
                "Join the lines",
                [Edit::replace(after_colon, format!(" {joined}"))],
            );
        }
    } else if text[rest].starts_with('#') {
        let moved = format!("{}{}", &text[rest], cx.document.file.newline());
        let edits =
            [Edit::insert(line.start, moved), Edit::delete(Span::new(value.span.end, line.end))];
        // A hash with no space after it is more likely part of the value, which agentty keeps.
        if text[rest].starts_with("# ") {
            report(
                cx,
                Severity::Warning,
                rest,
                &format!("a comment follows {key}"),
                "keeps it as part of the value",
            )
            .help("move the comment to a line of its own")
            .fix(true, "Move the comment up", edits);
        }
    } else if value.string().is_some_and(|read| {
        !is_block && value.style != Style::Recovered && *read != text[value.inner_span()]
    }) {
        report(
            cx,
            Severity::Warning,
            value.span,
            &format!("{key} holds an escape"),
            "does not decode it",
        )
        .help("use the other kind of quotes, or a `>` block");
    }
}

fn one_line(entry: &Entry<'_>) -> Option<String> {
    if let Some(text) = entry.value.string() {
        return (!text.trim_end().contains(['\n', '"', '\\']))
            .then(|| yaml::quote(text.trim_end()));
    }
    let items: Vec<_> = entry.value.items().iter().map(Node::string).collect::<Option<_>>()?;
    match &*entry.key {
        "effects" => Some(format!("[{}]", items.join(", "))),
        "tools" => Some(items.join(" ")),
        _ => None,
    }
}

fn check_nested(cx: &mut Context<'_>, target: &Target, node: &Node<'_>) {
    let text = cx.document.text();
    let starts_line = |entry: &&Entry<'_>| {
        line_at(text, entry.key_span.start).trimmed(text).start == entry.key_span.start
    };
    let known = node.entries().iter().filter(|entry| target.profile.keys.contains_key(&*entry.key));
    for entry in known.filter(starts_line) {
        let what = format!("{} is nested here", code(&entry.key));
        report(cx, Severity::Error, entry.key_span, &what, "reads it as the file's own")
            .help("rename it, or move its parent under `metadata`");
    }
}
