//! Frontmatter and manifests that do not parse, or that use YAML which a host lacks.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use skillsift_hosts::{Defect, Format, Kind, Outcome, Severity};
use skillsift_model::words::code;
use skillsift_model::{Document, Edit, Target, edits};
use skillsift_syntax::{
    Entry, MAX_DEPTH, Node, Parsed, Problem, ProblemKind, Span, Style, Value, line_at, lines, yaml,
};

use super::consequence::{Consequences, Irregularity};
use crate::frontmatter::safety;
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds frontmatter or a manifest that does not parse.
    ///
    /// ## Why it matters
    /// The usual cause is a colon and a space inside an unquoted description. Each host
    /// repairs other errors, and the Copilot CLI none; it is a note where all of the file's hosts
    /// repair it. Otherwise they skip the file or load it with no keys, which in Claude Code and
    /// OpenCode also drops its tool limits.
    ///
    /// The other keys and the body are still checked.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// description: Drafts notes in three groups: added, changed and fixed.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// description: "Drafts notes in three groups: added, changed and fixed."
    /// ---
    /// ```
    INVALID_SYNTAX, "invalid-syntax", Load
}

declare_rule! {
    /// Finds a key that is written twice.
    ///
    /// ## Why it matters
    /// Claude Code keeps the last value. Codex, OpenClaw and the Copilot CLI skip the file, and
    /// OpenCode loads such an agent with no keys. The same value twice is a note where the file loads.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// name: changelog
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// ---
    /// ```
    DUPLICATE_KEY, "duplicate-key", Load
}

declare_rule! {
    /// Finds valid YAML that a host's reader does not support.
    ///
    /// ## Why it matters
    /// The specification's validator refuses lists and maps in brackets. It and a13n refuse
    /// anchors, aliases and tags. Claude Code and OpenClaw refuse a quoted value whose second line
    /// is not indented, and to OpenCode a value that starts with `!` has an unknown tag.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md" host="agent-skills"
    /// ---
    /// metadata: { team: docs }
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// metadata:
    ///   team: docs
    /// ---
    /// ```
    UNSUPPORTED_YAML, "unsupported-yaml", Load
}

pub(super) fn check(cx: &mut Context<'_>, consequences: &Consequences<'_>) {
    let Some(parsed) = cx.document.parsed() else { return };
    let is_json = cx.document.format == Format::Json;
    let loses_nothing =
        cx.item.kind == Kind::Hooks && parsed.root.is_list() && parsed.root.items().is_empty();
    for problem in &parsed.problems {
        report_problem(cx, consequences, problem);
    }
    if parsed.problems.is_empty()
        && !matches!(parsed.root.value, Value::Map(_) | Value::Null | Value::Unknown)
    {
        let what = format!("this is {}, not keys with values", parsed.root.type_name());
        let is_list_of_maps = parsed.root.items().first().is_some_and(Node::is_map);
        let minds = |target: &Target| !(is_list_of_maps && target.profile.may_be_list);
        let finding = cx.report_outcomes(INVALID_SYNTAX, parsed.root.span, what, |target| {
            let usual = || as_yaml(target, &[Defect::Syntax]).map(Cow::Borrowed);
            match target.profile.reader {
                Some(_) => consequences.unexplained(target),
                None => usual(),
            }
            .filter(|_| minds(target))
        });
        finding.help(match is_json {
            true => "write an object, in `{` and `}`",
            false => "write each line as `key: value`, with a space after the colon",
        });
        if loses_nothing {
            finding.severity = Severity::Note;
        }
        return;
    }
    parsed.root.walk(&mut |node| {
        check_duplicates(cx, consequences, node, &parsed.root);
    });
    check_features(cx, parsed);
    check_parsers(cx, consequences);
}

/// YAML on which parsers differ, such as a tag or a quoted value whose second line is not indented.
fn check_parsers(cx: &mut Context<'_>, consequences: &Consequences<'_>) {
    let (document, text) = (cx.document, cx.document.text());
    let mut misreading = cx.targets.iter().filter(|it| consequences.unexplained(it).is_some());
    let Some(reading) = misreading.next().and_then(|it| document.reading(it.profile)) else {
        return;
    };
    let line = reading.error_line.and_then(|line| lines(text, reading.block).nth(line));
    let span = line.map_or(Span::default(), |(line, _)| line.trimmed(text));
    let what = match line {
        Some(_) => "YAML parsers differ on this line",
        None => "hosts differ on how to read this frontmatter",
    };
    cx.report_outcomes(UNSUPPORTED_YAML, span, what, |target| consequences.unexplained(target))
        .help("write each value on the line of its key, in quotes unless it is plain words");
}

/// What a host that parses the text does.
fn as_yaml(target: &Target, defects: &[Defect]) -> Option<&'static Outcome> {
    target.on_first(defects).filter(|_| !target.profile.own_reader)
}

fn report_problem(cx: &mut Context<'_>, consequences: &Consequences<'_>, problem: &Problem) {
    let (document, text) = (cx.document, cx.document.text());
    let key = problem.key.map_or("", |key| &text[key]);
    let (what, help) = explain(document, problem, &code(key));
    if problem.kind == ProblemKind::TooDeep {
        cx.report(INVALID_SYNTAX, Severity::Error, problem.span, what).help(help);
        return;
    }
    // Hosts that repair a value do so line by line.
    let one_line = problem.value.is_some_and(|value| !text[value].contains('\n'));
    let colon = one_line && problem.kind == ProblemKind::UnquotedColon;
    let applying = [
        (colon, Defect::Colon),
        (one_line && problem.kind == ProblemKind::ReservedStart, Defect::ReservedStart),
        (problem.kind == ProblemKind::Comment, Defect::Comment),
        (problem.kind == ProblemKind::TrailingComma, Defect::TrailingComma),
        (true, Defect::Syntax),
    ];
    let defects: Vec<_> =
        applying.iter().filter(|(applies, _)| *applies).map(|(_, defect)| *defect).collect();
    let outcome = |target: &Target| {
        let outcome = consequences.of(target, Irregularity::Syntax(problem), &defects);
        outcome.filter(|_| !target.profile.own_reader && !target.tolerates(&problem.kind))
    };
    let loads_already =
        cx.targets.iter().filter_map(outcome).all(|outcome| outcome.severity == Severity::Note);
    let finding = cx.report_outcomes(INVALID_SYNTAX, problem.span, what, outcome);
    if is_fallen_line(document, problem) {
        finding.help(
            "if this line continues the value above it, indent it; otherwise quote its value",
        );
        return;
    }
    if let Some(key) = swallowed_key(document.text(), problem) {
        finding
            .help(format!("remove the indent before {}, and quote the value above it", code(key)));
        return;
    }
    finding.help(help);
    if let Some((title, certain, edit)) = correction(document, problem) {
        let certain = certain && safety::is_some_hosts_key(key);
        finding.fix(
            Safety::safe_if(certain && (loads_already || !edits::grants_anything(document))),
            title,
            [edit],
        );
    }
}

/// ` tools: Read` on a later line of a value, where a block would turn it into text.
fn swallowed_key<'t>(text: &'t str, problem: &Problem) -> Option<&'t str> {
    let later = text[problem.value?].lines().skip(1).map(str::trim_start);
    let is_sentence =
        |line: &&str| line.trim_end().ends_with('.') || line.split(' ').nth(8).is_some();
    later
        .filter(|it| !is_sentence(it))
        .filter_map(yaml::key_of)
        .find(|key| safety::is_some_hosts_key(key))
}

/// `Phrases: "quote", "price".` below a description is more of that text, and no key.
fn is_fallen_line(document: &Document<'_>, problem: &Problem) -> bool {
    let entries = document.data().entries();
    entries.windows(2).any(|pair| {
        Some(pair[1].key_span) == problem.key
            && pair[0].key == "description"
            && pair[1].key.starts_with(char::is_uppercase)
    })
}

fn explain(document: &Document<'_>, problem: &Problem, key: &str) -> (String, String) {
    let quote = &match problem.value.is_some_and(|value| document.text()[value].contains('\n')) {
        true => format!("start the value of {key} with `>-`, and indent its lines"),
        false => format!("put the value of {key} in quotes"),
    };
    let written = &document.text()[problem.span];
    let (what, help): (&str, &str) = match &problem.kind {
        ProblemKind::UnquotedColon if problem.value.is_none() => (
            &format!("this key is indented, so YAML takes it for more of {key}"),
            "remove the indent",
        ),
        ProblemKind::UnquotedColon => ("an unquoted `: ` inside a value is invalid YAML", quote),
        ProblemKind::ReservedStart => {
            (&format!("a value that starts with {} this way is invalid YAML", code(written)), quote)
        }
        ProblemKind::TextAfterQuote => (
            "text follows the closing quote, which is invalid YAML",
            &format!("put the whole value of {key} in quotes, and escape the quotes inside it"),
        ),
        ProblemKind::UnclosedQuote => ("this quote is never closed", "close it"),
        ProblemKind::UnclosedBracket => {
            ("this bracket is never closed", "close it, or quote the value")
        }
        ProblemKind::BadEscape => (
            "a backslash inside double quotes starts an escape, and this value has an unknown one",
            "double the backslash, or use single quotes",
        ),
        ProblemKind::UnindentedLine => (
            "this line is neither a key nor indented, which is invalid YAML",
            "to continue a value, start it with `|` and indent its lines",
        ),
        ProblemKind::MissingSpace if written != ":" => (
            &format!("a no-break or wide space follows the colon, so {key} is no key"),
            "write a plain space",
        ),
        ProblemKind::MissingSpace => {
            (&format!("no space follows the colon, so {key} is no key"), "add one")
        }
        ProblemKind::WideColon => {
            (&format!("a full-width colon follows {key}, so it is no key"), "write `: `")
        }
        ProblemKind::TabIndent => ("a tab indents this line, which is invalid YAML", "use spaces"),
        ProblemKind::Empty => ("the file holds no value, which is invalid JSON", "write `{}`"),
        ProblemKind::Comment => ("a comment is invalid JSON", "remove the comments"),
        ProblemKind::TrailingComma => ("a comma after the last entry is invalid JSON", "remove it"),
        ProblemKind::TooDeep => (
            &format!(
                "lists and maps nest more than {MAX_DEPTH} deep here, so they were not checked"
            ),
            "flatten them",
        ),
        ProblemKind::Other(cause) => {
            let format =
                if document.format == Format::Markdown { Format::Yaml } else { document.format };
            (
                &format!("invalid {} ({cause})", format.extension().to_uppercase()),
                "correct the syntax here",
            )
        }
    };
    (what.to_owned(), help.to_owned())
}

/// A title, whether the author's meaning is certain, and the edit.
fn correction(document: &Document<'_>, problem: &Problem) -> Option<(&'static str, bool, Edit)> {
    let text = document.text();
    match problem.kind {
        ProblemKind::MissingSpace | ProblemKind::WideColon => {
            let spaced = text[problem.span.end..].starts_with([' ', '\r', '\n']);
            return Some((
                "Write `: `",
                true,
                Edit::replace(problem.span, if spaced { ":" } else { ": " }),
            ));
        }
        // The host then reads hooks and servers that it did not read before.
        ProblemKind::TrailingComma => {
            return Some(("Remove the comma", false, Edit::delete(problem.span)));
        }
        ProblemKind::TabIndent => {
            let line = &text[line_at(text, problem.span.start)];
            let tabs = line.len() - line.trim_start_matches('\t').len();
            return Some((
                "Indent with spaces",
                false,
                Edit::replace(Span::at(problem.span.start, tabs), "  ".repeat(tabs)),
            ));
        }
        _ => {}
    }
    let value = problem.value?;
    let written = &text[value];
    if !written.contains('\n') {
        return Some(in_quotes(text, problem, value));
    }
    let newline = document.file.newline();
    let keeps_lines = problem.kind == ProblemKind::UnindentedLine;
    let mut block = String::from(if keeps_lines { "|-" } else { ">-" });
    for (line, _) in lines(text, value) {
        let line = if keeps_lines { text[line].trim_end() } else { text[line].trim() };
        block.extend([newline, if line.is_empty() { "" } else { "  " }, line]);
    }
    let at_top = problem.key.is_some_and(|key| line_at(text, key.start).start == key.start);
    let is_safe = !keeps_lines && !written.contains(" # ");
    at_top.then(|| ("Make the value a block scalar", is_safe, Edit::replace(value, block)))
}

/// For a value on one line. A comment, a list that lacks a comma or a template's placeholder may be
/// meant as such.
fn in_quotes(text: &str, problem: &Problem, value: Span) -> (&'static str, bool, Edit) {
    let written = &text[value];
    let is_hint = problem.key.is_some_and(|key| text[key].ends_with("hint"));
    let items = written.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    if let Some(items) =
        items.filter(|it| !is_hint && it.contains('*') && !it.contains(['[', '{', '"', '\'']))
        && items.split(',').all(|item| item.matches('(').count() == item.matches(')').count())
    {
        let items = Vec::from_iter(items.split(',').map(|item| yaml::quote(item.trim())));
        return ("Quote each item", false, Edit::replace(value, format!("[{}]", items.join(", "))));
    }
    let is_text = (is_hint || !written.starts_with(['[', '{', '|', '>', '&', '!', '-']))
        && !written.contains(" # ")
        && !written.contains("{{");
    let own =
        if is_hint { written.split(" # ").next().unwrap_or(written).trim_end() } else { written };
    let meant = own.strip_prefix("> ").or(own.strip_prefix("| ")).unwrap_or(own);
    (
        "Quote the value",
        is_text && meant == own,
        Edit::replace(Span::of(text, own), yaml::quote(meant)),
    )
}

fn check_duplicates(
    cx: &mut Context<'_>,
    consequences: &Consequences<'_>,
    node: &Node<'_>,
    root: &Node<'_>,
) {
    let at_top = std::ptr::eq(node, root);
    let entries = node.entries();
    if entries.len() < 2 {
        return;
    }
    let mut seen: FxHashMap<&str, &Entry<'_>> = FxHashMap::default();
    for entry in entries {
        let first = *seen.entry(&entry.key).or_insert(entry);
        if std::ptr::eq(first, entry) {
            continue;
        }
        let outcome = |target: &Target| {
            let is_read = at_top && target.profile.keys.contains_key(&*entry.key);
            let defects =
                &[Defect::DuplicateUnknownKey, Defect::DuplicateKey][usize::from(is_read)..];
            consequences.of(target, Irregularity::Repeated { is_read }, defects)
        };
        let (document, text) = (cx.document, cx.document.text());
        let has_host = cx.targets.iter().all(|it| !it.profile.portable);
        let finding = cx.report_outcomes(
            DUPLICATE_KEY,
            entry.key_span,
            format!("{} is written twice", code(&entry.key)),
            outcome,
        );
        if !finding.is_kept() {
            continue;
        }
        finding
            .help("keep one")
            .related(document.file.locate(first.key_span), "first written here");
        if text[first.value.span] == text[entry.value.span] {
            // Either value will do for a host that loads the file.
            if finding.severity == Severity::Warning && has_host {
                finding.severity = Severity::Note;
            }
            finding.fix(
                Safety::safe_if(!edits::grants_anything(document)),
                "Remove the repeat",
                edits::remove_entry(document, entry),
            );
        }
    }
}

fn check_features(cx: &mut Context<'_>, parsed: &Parsed<'_>) {
    if let Some(&first) = parsed.anchors.first() {
        cx.report_outcomes(
            UNSUPPORTED_YAML,
            first,
            "this value has an anchor, an alias or a tag",
            |t| as_yaml(t, &[Defect::Anchors]),
        )
        .help("write the value out");
    }
    if cx.targets.iter().all(|target| as_yaml(target, &[Defect::FlowStyle]).is_none()) {
        return;
    }
    let mut reported = Span::default();
    parsed.root.walk(&mut |node| {
        if node.style == Style::Flow && !reported.covers(node.span) {
            reported = node.span;
            let what = format!("this is {} in brackets", node.type_name());
            cx.report_outcomes(UNSUPPORTED_YAML, node.span, what, |target| {
                as_yaml(target, &[Defect::FlowStyle])
            })
            .help("write one item on each indented line, or quote the value if it is text");
        }
    });
}
