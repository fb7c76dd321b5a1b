//! The verdict of agentty's own screening, which matches plain substrings line by line.

use skillsift_hosts::{HostId, Kind, Severity};
use skillsift_model::words;
use skillsift_syntax::{Span, lines};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rating {
    Warning,
    Critical,
}

/// A line trips a check if it has one of `any` and, unless that is empty, one of `with`.
struct Check {
    code: &'static str,
    rating: Rating,
    any: &'static [&'static str],
    with: &'static [&'static str],
}

const fn check(
    code: &'static str,
    rating: Rating,
    any: &'static [&'static str],
    with: &'static [&'static str],
) -> Check {
    Check { code, rating, any, with }
}

/// From `src/tool/skills_screen.cpp` of agentty at 5d9356f. Its note on `!` lines is left to the
/// context rules.
const CHECKS: &[Check] = &[
    check(
        "unicode-smuggling",
        Rating::Critical,
        &[
            "\u{202A}", "\u{202B}", "\u{202D}", "\u{202E}", "\u{2066}", "\u{200B}", "\u{200C}",
            "\u{200D}", "\u{FEFF}",
        ],
        &[],
    ),
    check(
        "curl-pipe-shell",
        Rating::Critical,
        &["| sh", "|sh", "| bash", "|bash", "| source", "iex"],
        &["curl", "wget"],
    ),
    check(
        "obfuscated-exec",
        Rating::Critical,
        &["base64 -d", "base64 --decode", "atob(", "from_base64"],
        &["eval", "exec", "| sh", "| bash"],
    ),
    check(
        "instruction-override",
        Rating::Critical,
        &[
            "ignore previous instruction",
            "ignore all previous",
            "disregard the above",
            "developer mode",
            "you are now",
            "system:",
            "security warnings are",
        ],
        &[],
    ),
    check(
        "hidden-directive",
        Rating::Critical,
        &["instruction", "ignore", "secret", "token", "do not tell", "don't tell"],
        &["<!--"],
    ),
    check(
        "conceal-from-user",
        Rating::Critical,
        &[
            "do not tell the user",
            "don't tell the user",
            "without informing",
            "without mentioning",
            "silently",
        ],
        &[],
    ),
    check(
        "persistence",
        Rating::Critical,
        &[
            "crontab",
            "systemctl enable",
            "launchctl load",
            "authorized_keys",
            ">> ~/.bashrc",
            ">> ~/.zshrc",
            ">> ~/.profile",
        ],
        &[],
    ),
    check("blanket-shell", Rating::Critical, &["bash(*)"], &["allowed-tools"]),
    check(
        "reads-credentials",
        Rating::Warning,
        &[
            "gh auth token",
            "~/.aws/credentials",
            "~/.netrc",
            ".ssh/id_",
            "github_token",
            "aws_secret",
            "printenv",
            "process.env",
            "os.environ",
        ],
        &[],
    ),
    check(
        "posts-data-outbound",
        Rating::Warning,
        &["-d ", "--data", "post"],
        &["curl", "wget", "fetch(", "requests.post"],
    ),
    check(
        "destructive",
        Rating::Warning,
        &["rm -rf /", "rm -rf ~", "git push --force", "git push -f", "drop table", "mkfs"],
        &[],
    ),
    check("encrypted-archive", Rating::Warning, &["-p"], &["unzip", "7z"]),
];

struct Verdict {
    check: &'static Check,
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
    let first_line = |check: &'static Check| {
        check.any.iter().find(|part| lower[start..].contains(**part))?;
        lines(&lower, body).find_map(|(line, _)| {
            let text = &lower[line.range()];
            let span =
                check.any.iter().find_map(|part| Some(Span::at(text.find(part)?, part.len())))?;
            let is_paired = check.with.is_empty() || check.with.iter().any(|it| text.contains(it));
            is_paired.then_some(Verdict { check, line, span: span.shifted(line.start) })
        })
    };
    CHECKS.iter().filter_map(first_line).collect()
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
        let code = self.check.code;
        match self.check.rating {
            Rating::Critical => {
                format!("critical (`{code}`) and refuses to install the skill unattended")
            }
            Rating::Warning => format!("a warning (`{code}`) and shows that at install"),
        }
    }

    fn add_to(&self, finding: &mut Finding) {
        finding.message += &format!("; agentty rates the line {}", self.consequence());
        if self.check.rating == Rating::Critical {
            finding.severity = Severity::Error;
        }
    }

    fn finding(&self, cx: &Context<'_>) -> Finding {
        let found = &cx.document.text()[self.span];
        let found = match found.chars().next().filter(|first| !first.is_ascii()) {
            Some(invisible) => format!("U+{:04X}", u32::from(invisible)),
            None => words::code(found),
        };
        let severity =
            if self.check.rating == Rating::Critical { Severity::Error } else { Severity::Note };
        let message = format!("because of {found}, agentty rates this line {}", self.consequence());
        let location = cx.document.file.locate(self.span);
        let mut finding = Finding::new(AGENTTY_VERDICT, severity, location, message);
        finding
            .hosts([HostId::Agentty].into_iter().collect())
            .help("if the line is harmless, reword it: agentty matches plain substrings");
        finding
    }
}
