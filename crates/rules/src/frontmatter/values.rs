//! Values of the wrong type, outside their set, or past a limit.

use std::borrow::Cow;
use std::mem::discriminant;

use skillsift_hosts::{Defect, Outcome, Severity, Types};
use skillsift_model::words::{code, number};
use skillsift_syntax::{Entry, Node, Span};

use super::fault::{self, Fault};
use super::keys::MISSING_KEY;
use super::remedy::Remedy;
use super::{MISREAD_LINE, TRUNCATED_VALUE, Wanted, of_target, remedy, safety, when_missing};
use crate::{Cause, Context, Finding, Safety, declare_rule};

declare_rule! {
    /// Finds a value of a type that the host does not take for its key.
    ///
    /// ## Why it matters
    /// YAML decides the type: `[tag]` is a list and `1.0` a number. Hosts differ in what they want.
    /// Claude Code takes `tools: Read, Grep`; Gemini CLI refuses that agent, and OpenCode stops
    /// loading its whole configuration.
    ///
    /// ## Example
    /// ```markdown title=".gemini/agents/reviewer.md"
    /// ---
    /// tools: read_file, grep_search
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".gemini/agents/reviewer.md"
    /// ---
    /// tools: [read_file, grep_search]
    /// ---
    /// ```
    WRONG_TYPE, "wrong-type", Frontmatter
}

declare_rule! {
    /// Finds a value that is not one of those that the host knows, or a name of the wrong form.
    ///
    /// ## Why it matters
    /// The host drops the value or refuses the file. Where the set is open, as with models, only a
    /// near miss of a known value is reported.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// model: sonet
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// model: sonnet
    /// ---
    /// ```
    INVALID_VALUE, "invalid-value", Frontmatter
}

declare_rule! {
    /// Finds a value that is longer, larger or smaller than the host allows.
    ///
    /// ## Why it matters
    /// Hosts count in different units: code points, UTF-16 units or bytes. A description that fits
    /// in English may not fit in Japanese, so each limit is measured as its host measures it.
    ///
    /// ## Example
    /// ```markdown title=".gemini/agents/reviewer.md"
    /// ---
    /// max_turns: 0
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".gemini/agents/reviewer.md"
    /// ---
    /// max_turns: 10
    /// ---
    /// ```
    OVER_LIMIT, "over-limit", Frontmatter
}

declare_rule! {
    /// Finds a description of which the model is shown only a part.
    ///
    /// ## Why it matters
    /// The skill loads, but the host's listing cuts the description, and the end is usually where
    /// it says when to use the skill. Copilot also deletes anything shaped like `<...>`.
    ///
    /// ## Example
    /// ```markdown title=".github/skills/forms/SKILL.md"
    /// ---
    /// description: Builds forms. Use when the page has a <form> element.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".github/skills/forms/SKILL.md"
    /// ---
    /// description: Builds forms. Use when the page has a form element.
    /// ---
    /// ```
    CUT_DESCRIPTION, "cut-description", Frontmatter
}

/// One target's complaint about one node.
struct Complaint<'a, 'n> {
    wanted: Wanted<'a>,
    node: &'n Node<'n>,
    fault: Fault,
    outcome: Cow<'static, Outcome>,
}

pub(super) fn check<'a>(cx: &mut Context<'a>, entry: &Entry<'_>, wanted: &[Wanted<'a>]) {
    let mut complaints = Vec::new();
    for wanted in wanted {
        complaints.extend(
            fault::find(&entry.value, wanted).into_iter().take(crate::MAX_FINDINGS + 1).filter_map(
                |(node, fault)| {
                    Some(Complaint {
                        wanted: *wanted,
                        node,
                        fault,
                        outcome: outcome(wanted, node, fault)?,
                    })
                },
            ),
        );
    }
    complaints.sort_by_key(|complaint| std::cmp::Reverse(complaint.outcome.severity));
    while let Some(&Complaint { node, fault, .. }) = complaints.first() {
        let is_long = |fault| matches!(fault, Fault::TooLarge { .. } | Fault::Cut { .. });
        let alike = |other: &mut Complaint<'_, '_>| {
            std::ptr::eq(other.node, node)
                && (discriminant(&other.fault) == discriminant(&fault)
                    || (is_long(fault) && is_long(other.fault)))
        };
        let group: Vec<_> = complaints.extract_if(.., alike).collect();
        let line_end = skillsift_syntax::line_at(cx.document.text(), node.span.start).end;
        let finding = report(cx, entry, &group, wanted);
        // A value that is cut at ` #`, or misread otherwise, has that one cause.
        if !is_long(fault) {
            let field = Span::new(entry.key_span.start, line_end);
            finding.unless(Cause::Rule(TRUNCATED_VALUE), field);
            finding.unless(Cause::Rule(MISREAD_LINE), field);
        }
        if fault == Fault::Invalid {
            finding.unless(Cause::Rule(INVALID_VALUE), node.inner_span());
        }
    }
    check_tags(cx, entry, wanted);
}

pub(super) fn outcome(
    wanted: &Wanted<'_>,
    node: &Node<'_>,
    fault: Fault,
) -> Option<Cow<'static, Outcome>> {
    let Wanted { target, key, .. } = *wanted;
    if wanted.is_borrowed() {
        // Another host's key may be the author's own, with values of their own.
        let near_miss = fault == Fault::Invalid
            && node.text().is_some_and(|text| fault::meant(text, key).is_some());
        let is_flag = matches!(fault, Fault::WrongType(Types::BOOL));
        let does = if target.profile.kind == skillsift_hosts::Kind::Skill {
            "leaves the key to hosts, and none takes this value"
        } else {
            "cannot use it"
        };
        return (near_miss || is_flag).then(|| Cow::Owned(Outcome::new(Severity::Warning, does)));
    }
    let own_or = |own: &'static Option<Outcome>, defect| own.as_ref().or_else(|| target.on(defect));
    Some(Cow::Borrowed(match fault {
        Fault::Empty => {
            let null = key.null.as_ref().filter(|_| node.string().is_none());
            null.or(key.empty.as_ref()).or_else(|| when_missing(target, key))?
        }
        Fault::WrongType(_) | Fault::Invalid
            if let Some(outcome) = target.package().and(key.fault_in_package.as_ref()) =>
        {
            outcome
        }
        Fault::WrongType(_) => own_or(&key.wrong_type, Defect::WrongType)?,
        Fault::Invalid | Fault::TooSmall(_) => own_or(&key.bad_value, Defect::BadValue)?,
        Fault::TooLarge { .. } => {
            own_or(&key.too_long, Defect::TooLong).or_else(|| target.on(Defect::BadValue))?
        }
        Fault::Cut { size, limit, .. } => {
            // Where a host shows less than the specification allows, most skills are cut.
            let severity = if limit < 1024 || size - limit < limit / 20 {
                Severity::Note
            } else {
                Severity::Warning
            };
            return Some(Cow::Owned(Outcome::new(
                severity,
                format!("shows the model only the first {}", number(limit)),
            )));
        }
    }))
}

fn report<'a, 'c>(
    cx: &'c mut Context<'a>,
    entry: &Entry<'_>,
    group: &[Complaint<'a, '_>],
    all: &[Wanted<'a>],
) -> &'c mut Finding {
    let Complaint { wanted, node, fault, .. } = group[0];
    let key = code(&entry.key);
    let subject =
        if std::ptr::eq(node, &entry.value) { key.clone() } else { format!("an item of {key}") };
    let (rule, span, what) = match fault {
        Fault::Empty => (MISSING_KEY, entry.key_span, format!("{key} is empty")),
        Fault::WrongType(types) => {
            let found = if node.string().is_some() && types.has(Types::STRING) {
                if node.text().is_some_and(|it| it.contains('-')) {
                    "a date"
                } else {
                    "a boolean in YAML 1.1"
                }
            } else {
                node.type_name()
            };
            let span = if node.span.is_empty() { entry.key_span } else { node.span };
            let found = match node.text().filter(|_| types == Types::BOOL) {
                Some("true" | "false") => "text in quotes".to_owned(),
                Some(text) => code(text),
                None => found.to_owned(),
            };
            (WRONG_TYPE, span, format!("{subject} is {found}, not {}", types.in_words()))
        }
        Fault::Invalid => {
            let value = code(node.text().unwrap_or_default());
            let what = match &wanted.key.shape {
                Some(shape) if !wanted.key.open => {
                    format!("{key} must be {shape}, and {value} is not")
                }
                _ => format!("{value} is no known value of {key}"),
            };
            (INVALID_VALUE, node.inner_span(), what)
        }
        Fault::TooSmall(1) if node.is_list() => {
            (INVALID_VALUE, node.span, format!("{key} is empty"))
        }
        Fault::TooSmall(least) => {
            (OVER_LIMIT, node.span, format!("{key} is below its minimum of {}", number(least)))
        }
        Fault::TooLarge { size, limit, unit } => (
            OVER_LIMIT,
            node.span,
            format!("{key} is {}{unit}, and the limit is {}", number(size), number(limit)),
        ),
        Fault::Cut { size, unit, .. } => {
            let with =
                if wanted.added > 0 { ", with the text that is listed beside it," } else { "" };
            (CUT_DESCRIPTION, node.span, format!("{key}{with} is {}{unit}", number(size)))
        }
    };
    let remedy = match fault {
        Fault::Empty => Remedy::help("give it a value"),
        Fault::WrongType(types) => match remedy::for_switches(cx, wanted, entry, node) {
            Some(remedy) if group.len() == all.len() => remedy,
            // A host that takes the list would not take the map.
            Some(remedy) => Remedy::help(remedy.help),
            None => remedy::for_type(cx, entry, wanted.key, node, types),
        },
        Fault::Invalid => remedy::for_value(cx, entry, wanted.key, node),
        Fault::TooSmall(1) if node.is_list() => Remedy::help("add an entry, or remove the key"),
        Fault::TooSmall(_) => Remedy::help("raise it"),
        Fault::TooLarge { limit, unit, .. } | Fault::Cut { limit, unit, .. } => {
            Remedy::help(format!("bring it down to {}{unit}", number(limit)))
        }
    };
    // A host that is content with the value as it is may not be with the new one.
    let suits_all = group.len() == all.len() && !wanted.key.grants && safety::knows_readers(cx);
    let is_idle = is_unused_argument(cx, entry, node);
    let finding = cx.report_outcomes(rule, span, what, |target| {
        of_target(group, target, |complaint| complaint.wanted.target)
            .map(|complaint| &*complaint.outcome)
    });
    if is_idle && finding.severity == Severity::Warning {
        finding.severity = Severity::Note;
    }
    finding.help(remedy.help);
    if let Some(fix) = remedy.fix {
        finding.fix(Safety::safe_if(fix.safe && suits_all), fix.title, fix.edits);
    }
    finding
}

/// `arguments: [{name: port}]` only documents the command, unless its body has `$port`.
fn is_unused_argument(cx: &Context<'_>, entry: &Entry<'_>, item: &Node<'_>) -> bool {
    let is_used = |name: &str| has_placeholder(cx, name);
    entry.key == "arguments"
        && item.is_map()
        && !item.entries().iter().any(|it| is_used(&it.key))
        && !item.get("name").and_then(Node::text).is_some_and(is_used)
}

pub(super) fn has_placeholder(cx: &Context<'_>, name: &str) -> bool {
    cx.document.text()[cx.document.body()].contains(&format!("${name}"))
}

fn check_tags<'a>(cx: &mut Context<'a>, entry: &Entry<'_>, wanted: &[Wanted<'a>]) {
    let having = |has: fn(&Wanted<'_>) -> bool| {
        move |target: &'a skillsift_model::Target| {
            of_target(wanted, target, |wanted| wanted.target)
                .filter(|wanted| !wanted.is_borrowed() && has(wanted))
        }
    };
    if !entry.value.items().is_empty() && wanted.iter().any(|wanted| wanted.key.as_list.is_some()) {
        let outcome = |target| having(|_| true)(target)?.key.as_list.as_ref();
        cx.report_outcomes(
            WRONG_TYPE,
            entry.value.span,
            format!("{} is a list", code(&entry.key)),
            outcome,
        )
        .help("name one");
    }
    if !wanted.iter().any(|wanted| wanted.key.deletes_tags) {
        return;
    }
    let (text, inside) = (cx.document.text(), entry.value.inner_span());
    let Some(open) = text[inside].find('<').map(|at| inside.start + at) else { return };
    let Some(length) = text[open..inside.end].find('>') else { return };
    let tag = Span::at(open, length + 1);
    // A placeholder is a small loss; a `<` and a `>` far apart take whole sentences with them.
    let outcome = Outcome::new(
        if length > 40 { Severity::Warning } else { Severity::Note },
        "deletes it from the listing in VS Code",
    );
    let what = format!("{} holds {}", code(&entry.key), code(&text[tag]));
    cx.report_outcomes(CUT_DESCRIPTION, tag, what, |target| {
        having(|wanted| wanted.key.deletes_tags)(target).map(|_| &outcome)
    })
    .help("write it without angle brackets");
}
