//! Valid YAML that agentty, which reads one line at a time, takes another way.

use skillsift_hosts::{Kind, Outcome, Severity, Types};
use skillsift_model::hosts::agentty::{Field, Fields};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target};
use skillsift_syntax::{Entry, Node, Span, Style, line_at, yaml};

use crate::frontmatter::MISREAD_LINE;
use crate::{Context, Finding, Safety, tools};

/// Compares the keys that agentty knows, as YAML reads them and as agentty does.
pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let Some(block) = &cx.document.frontmatter else { return };
    let (text, data) = (cx.document.text(), cx.document.data());
    let fields = Fields::read(text, cx.item.kind);
    let is_known = |key: &str| key != "metadata" && target.profile.keys.contains_key(key);
    let mut reporter = Reporter { cx, target };
    for field in &fields.all {
        let key = Span::of(text, field.key);
        let entries = data.entries();
        let entry = entries.binary_search_by_key(&key.start, |entry| entry.key_span.start);
        match entry.map(|index| &entries[index]) {
            Ok(entry) if !is_known(&entry.key) => {}
            Ok(entry) if entry.key != field.key => reporter.quoted_key(entry),
            Ok(entry) => reporter.value(entry, field),
            Err(_) if is_known(field.key) && line_at(text, key.start).start < key.start => {
                let what = format!("{} is nested here", code(field.key));
                reporter
                    .report(Severity::Error, key, &what, "reads it as the file's own")
                    .help("reword it, or move its parent under `metadata`");
            }
            Err(_) => {}
        }
    }
    if let Some(close) = block.close.filter(|close| close.end == text.len()) {
        let edit = Edit::insert(close.end, reporter.cx.document.file.newline());
        let what = "the file ends without a line break";
        reporter
            .report(Severity::Warning, close, what, "takes the keys for the body")
            .help("end the line")
            .safe_fix("End the line", edit);
    }
}

struct Reporter<'r, 'a> {
    cx: &'r mut Context<'a>,
    target: &'r Target,
}

impl Reporter<'_, '_> {
    fn report(&mut self, severity: Severity, span: Span, what: &str, does: &str) -> &mut Finding {
        let outcome = Outcome::new(severity, does);
        self.cx.report_for(self.target, MISREAD_LINE, span, what, &outcome)
    }

    fn quoted_key(&mut self, entry: &Entry<'_>) {
        let does = match &*entry.key {
            "effects" => "sees no effects, and loads the skill with no approval",
            "tools" => "sees no tools, and grants them all",
            _ => "keeps the quotes, and so does not know the key",
        };
        let what = format!("the key {} is in quotes", code(&entry.key));
        self.report(Severity::Error, entry.key_span, &what, does)
            .help("remove the quotes")
            .safe_fix("Remove the quotes", Edit::replace(entry.key_span, &*entry.key));
    }

    fn value(&mut self, entry: &Entry<'_>, field: &Field<'_>) {
        let (text, value) = (self.cx.document.text(), &entry.value);
        let line = line_at(text, entry.key_span.start);
        let rest = Span::new(value.span.end.min(line.end), line.end).trimmed(text);
        let is_quoted = matches!(value.style, Style::SingleQuoted | Style::DoubleQuoted);
        if field.is_block {
            return;
        }
        if value.span.end > line.end {
            self.wrapped(entry, field);
        } else if text[rest].starts_with("# ") {
            // A hash with no space after it is more likely part of the value, which agentty keeps.
            self.comment(entry, rest);
        } else if is_quoted && self.cx.item.kind == Kind::Agent && entry.key != "description" {
            let does = match self.is_switch(entry) {
                true => "keeps them, and so reads it as off",
                false => "keeps them, and so knows neither the first tool nor the last",
            };
            let what = format!("the value of {} is in quotes", code(&entry.key));
            let edit = Edit::replace(value.span, &text[value.inner_span()]);
            self.report(Severity::Error, value.span, &what, does)
                .help("remove the quotes")
                .unsafe_fix("Remove the quotes", edit);
        } else if is_quoted && value.string() != Some(&text[value.inner_span()]) {
            let what = format!("{} holds an escape", code(&entry.key));
            self.report(Severity::Warning, value.span, &what, "does not decode it")
                .help("use the other kind of quotes, or a `>` block");
        }
    }

    fn wrapped(&mut self, entry: &Entry<'_>, field: &Field<'_>) {
        let text = self.cx.document.text();
        let kept = format!("takes {} for the whole value", code(field.written));
        let (severity, does) = match (field.key, field.written) {
            ("effects", _) => {
                (Severity::Error, "reads only the key's own line, so it misses these effects")
            }
            ("tools", "") => (
                Severity::Error,
                "reads only the key's own line, and with no tool there grants them all",
            ),
            ("allowed-tools", _) => (Severity::Note, "reads only the key's own line"),
            _ if entry.value.style == Style::Block || field.key == "tools" => {
                (Severity::Error, &*kept)
            }
            _ => (Severity::Error, "reads only the key's own line"),
        };
        let what = format!("{} goes on below its line", code(field.key));
        let colon = text[entry.key_span.end..].find(':').unwrap_or(0) + entry.key_span.end;
        let after_colon = Span::new(colon + 1, entry.value.span.end).trimmed(text);
        let after_colon = Span::new(colon + 1, after_colon.end);
        let joined = one_line(entry).filter(|_| !text[after_colon].contains('#'));
        // A block's last line break is part of its value, and other hosts split `tools` otherwise.
        let is_safe = entry.key != "tools" && entry.value.style != Style::Block;
        let edit = match entry.value.is_map() {
            true => tools::from_switches(self.target, &entry.value)
                .filter(|_| entry.key == "tools")
                .map(|list| Edit::replace(Span::new(entry.key_span.start, after_colon.end), list)),
            false => joined.map(|joined| Edit::replace(after_colon, format!(" {joined}"))),
        };
        self.report(severity, entry.span(), &what, does).help("write it on one line").fix(
            Safety::safe_if(is_safe),
            "Join the lines",
            edit,
        );
    }

    fn comment(&mut self, entry: &Entry<'_>, comment: Span) {
        let file = &self.cx.document.file;
        let line = line_at(file.text, comment.start);
        let edits = [
            Edit::insert(line.start, [&file.text[comment], file.newline()].concat()),
            Edit::delete(Span::new(entry.value.span.end, line.end)),
        ];
        let (severity, does) = match self.is_switch(entry) && entry.value.boolean() == Some(true) {
            true => (Severity::Error, "keeps it as part of the value, and so reads that as off"),
            false => (Severity::Warning, "keeps it as part of the value"),
        };
        self.report(severity, comment, &format!("a comment follows {}", code(&entry.key)), does)
            .help("move the comment to a line of its own")
            .safe_fix("Move the comment up", edits);
    }

    fn is_switch(&self, entry: &Entry<'_>) -> bool {
        self.target.profile.keys.get(&*entry.key).is_some_and(|key| key.types == Types::BOOL)
    }
}

fn one_line(entry: &Entry<'_>) -> Option<String> {
    if let Some(text) = entry.value.string().map(str::trim_end) {
        return match &*entry.key {
            _ if text.contains(['\n', '"', '\\']) => None,
            "tools" => Some(text.to_owned()),
            _ => Some(yaml::quote(text)),
        };
    }
    let items: Vec<_> = entry.value.items().iter().map(Node::string).collect::<Option<_>>()?;
    match &*entry.key {
        "effects" => Some(format!("[{}]", items.join(", "))),
        "tools" => Some(items.join(" ")),
        _ => None,
    }
}
