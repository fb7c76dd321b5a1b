//! A key that is indented too far, and so is part of the value above it.

use skillsift_hosts::{Key, Outcome, Severity};
use skillsift_model::Target;
use skillsift_model::words::code;
use skillsift_syntax::{Entry, Span, Style};

use super::{IGNORED_KEY, manual_use};
use crate::Context;

pub(super) fn check(cx: &mut Context<'_>) {
    let document = cx.document;
    for entry in document.data().entries().iter().filter(|_| document.frontmatter.is_some()) {
        let Some((span, value)) = swallowed(document.text(), entry) else { continue };
        let name = &document.text()[span];
        let fits = |key: &Key| {
            key.role.is_some() && !value.ends_with('.')
                || key.values.iter().any(|it| it == value)
                || key.default.is_some() && matches!(value, "true" | "false")
        };
        let is_missed = |target: &Target| {
            document.entry(name).is_none() && target.profile.keys.get(name).is_some_and(fits)
        };
        let outcome = Outcome::new(Severity::Warning, "does not read it as a key of its own");
        let what = format!("{} stands inside {}", code(name), code(&entry.key));
        cx.report_outcomes(IGNORED_KEY, span, what, |it| is_missed(it).then_some(&outcome))
            .help("start its line with no indentation");
    }
}

/// The key and the value on the last line of a block of text, or a ban under `metadata`.
fn swallowed<'t>(text: &'t str, entry: &'t Entry<'_>) -> Option<(Span, &'t str)> {
    if entry.key == "metadata" {
        let ban =
            entry.value.entry(manual_use::KEY).filter(|it| it.value.text() == Some("true"))?;
        return Some((ban.key_span, "true"));
    }
    let written = (entry.value.style == Style::Block).then(|| text[entry.value.span].trim_end())?;
    let (name, value) = written.rsplit_once('\n')?.1.trim_start().split_once(": ")?;
    Some((Span::of(text, name), value.trim()))
}
