//! The verdict of agentty's own screening, which matches plain substrings line by line.

use std::sync::LazyLock;

use skillsift_hosts::{HostId, Kind, Severity};
use skillsift_model::words;
use skillsift_syntax::{Entry, Node, Span, lines, toml};

use super::undeclared_effect::UNDECLARED_EFFECT;
use crate::{Category, Context, Finding, declare_rule};

declare_rule! {
    /// Predicts what agentty's own screening says about a skill.
    ///
    /// ## Why it matters
    /// `agentty skill add --yes` refuses a skill with a critical finding, and without `--yes` it
    /// puts the finding before the user. agentty looks for substrings in the body, with no regard
    /// for word boundaries, negation or code fences, so harmless text such as "fails silently" or
    /// "Operating system:" is critical too. A critical finding is an error here, and a lesser one a
    /// note. agentty shows only the first line for each of its codes, and so does this rule.
    ///
    /// Where skillsift has a finding of its own on that line, the verdict is added to it.
    ///
    /// ## Example
    /// ```markdown title="skills/tidy/SKILL.md" host="agentty"
    /// The formatter fails silently on empty files.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tidy/SKILL.md"
    /// The formatter prints no error for empty files.
    /// ```
    AGENTTY_VERDICT, "agentty-verdict", Screening
}

static CHECKS: LazyLock<Node<'static>> =
    LazyLock::new(|| toml::parse(include_str!("checks.toml")).root);

struct Verdict {
    code: &'static str,
    is_critical: bool,
    line: Span,
    /// The substring that trips it.
    span: Span,
}

fn verdicts(cx: &Context<'_>) -> Vec<Verdict> {
    if cx.item.kind != Kind::Skill || !cx.settings.enables(AGENTTY_VERDICT) {
        return Vec::new();
    }
    let lower = cx.document.text().to_ascii_lowercase();
    // A BOM is a critical finding too, but it has a rule of its own.
    let start = cx.document.body().start.max(if lower.starts_with('\u{feff}') { 3 } else { 0 });
    let body = Span::new(start, lower.len());
    let first_line = |Entry { key: code, value: check, .. }: &'static Entry<'static>| {
        let [any, with] =
            ["any", "with"].map(|key| check.get_items(key).iter().filter_map(Node::string));
        any.clone().find(|part| lower[start..].contains(part))?;
        let is_critical = check.get_boolean("critical") == Some(true);
        lines(&lower, body).find_map(|(line, _)| {
            let text = &lower[line.range()];
            let span = any.clone().find_map(|part| Some(Span::at(text.find(part)?, part.len())))?;
            let is_paired = check.get("with").is_none() || with.clone().any(|it| text.contains(it));
            is_paired.then_some(Verdict { code, is_critical, line, span: span.shifted(line.start) })
        })
    };
    CHECKS.entries().iter().filter_map(first_line).collect()
}

/// Adds each verdict to a finding of screening on its line, or else reports it by itself.
pub(super) fn add(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let mut verdicts = verdicts(cx);
    let is_shown = |finding: &&mut Finding| {
        finding.rule.category == Category::Screening
            && finding.rule != UNDECLARED_EFFECT
            && finding.severity > Severity::Note
            && finding.location.path == cx.item.path
            && cx.settings.enables(finding.rule)
    };
    for finding in findings.iter_mut().filter(is_shown) {
        let span = finding.location.span;
        if let Some(index) = verdicts.iter().position(|verdict| verdict.line.overlaps(span)) {
            verdicts.remove(index).add_to(finding);
        }
    }
    findings.extend(verdicts.iter().map(|verdict| verdict.finding(cx)));
}

impl Verdict {
    fn consequence(&self) -> String {
        let code = self.code;
        match self.is_critical {
            true => format!("critical (`{code}`) and refuses to install the skill unattended"),
            false => format!("a warning (`{code}`) and shows that at install"),
        }
    }

    fn add_to(&self, finding: &mut Finding) {
        finding.message += &format!("; agentty rates the line {}", self.consequence());
        if self.is_critical {
            finding.severity = Severity::Error;
        }
    }

    fn finding(&self, cx: &Context<'_>) -> Finding {
        let found = &cx.document.text()[self.span];
        let found = match found.chars().next().filter(|first| !first.is_ascii()) {
            Some(invisible) => format!("U+{:04X}", u32::from(invisible)),
            None => words::code(found),
        };
        let severity = if self.is_critical { Severity::Error } else { Severity::Note };
        let message = format!("because of {found}, agentty rates this line {}", self.consequence());
        let location = cx.document.file.locate(self.span);
        let mut finding = Finding::new(AGENTTY_VERDICT, severity, location, message);
        finding
            .host(HostId::Agentty)
            .help("if the line is harmless, reword it: agentty matches plain substrings");
        finding
    }
}
