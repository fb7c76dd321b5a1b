//! OpenClaw: `metadata` written as JSON5 text.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::Target;
use skillsift_syntax::{Node, Span, Style, json, line_at};

use super::interface::HostRules;
use crate::manifest::keys;
use crate::{Cause, Context, frontmatter};

pub(super) struct OpenClaw;

impl HostRules for OpenClaw {
    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        let text = cx.document.text();
        let Some(entry) = cx.document.entry("metadata") else {
            return;
        };
        let Some(value) = entry.value.string().filter(|value| !value.trim().is_empty()) else {
            return;
        };
        let cause = match json::parse_json5(value, Span::of(value, value)) {
            Ok(map) if map.is_map() => {
                let shape = &target.profile.keys["metadata"];
                // Where YAML's escapes are in the way, there is no place to point at inside the text.
                if let Ok(map) = json::parse_json5(text, content(text, &entry.value)) {
                    keys::check_part(cx, target, &map, entry.key_span, &shape.keys, Some(shape));
                }
                return;
            }
            Ok(other) => format!("it is {}", other.type_name()),
            Err(cause) => cause,
        };
        let outcome = match value.contains("claw") {
            true => Outcome::new(Severity::Error, "loses all its gating without a word"),
            false => Outcome::new(Severity::Note, "ignores it"),
        };
        let what = format!("`metadata` is text, and no JSON5 object ({cause})");
        cx.report_for(target, frontmatter::INVALID_VALUE, entry.value.span, what, &outcome)
            .unless(Cause::Error, entry.span())
            .help("correct it, or write it as a YAML map");
    }
}

/// A scalar without its quotes, or without the line of its `|` or `>`.
fn content(text: &str, node: &Node<'_>) -> Span {
    match node.style {
        Style::Block => {
            Span::new(line_at(text, node.span.start).end.min(node.span.end), node.span.end)
        }
        _ => node.inner_span(),
    }
}
