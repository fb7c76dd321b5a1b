//! Values that YAML cuts at ` #`.

use skillsift_hosts::{Format, Outcome, Severity};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target};
use skillsift_syntax::{Entry, Span, Style, Value, line_at, yaml};

use super::refusal::{loads_by_misreading, refusal_of_entry};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds an unquoted value that a ` #` cuts short.
    ///
    /// ## Why it matters
    /// The YAML is valid, so nothing complains, but all from the hash on is a comment. The model
    /// sees half a description, and `color: #FF0000` has no value at all.
    ///
    /// ## Example
    /// ```markdown title="skills/announce/SKILL.md"
    /// ---
    /// description: Drafts posts for the #announcements channel. Use after a release.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/announce/SKILL.md"
    /// ---
    /// description: "Drafts posts for the #announcements channel. Use after a release."
    /// ---
    /// ```
    TRUNCATED_VALUE, "truncated-value", Load
}

/// Keys whose values are sentences.
const PROSE: [&str; 7] = [
    "description",
    "short_description",
    "default_prompt",
    "when_to_use",
    "argument-hint",
    "compatibility",
    "instruction",
];

pub(crate) fn check(cx: &mut Context<'_>) {
    let mut entries = Vec::new();
    match cx.document.format {
        Format::Markdown => entries.extend(cx.document.data().entries()),
        Format::Yaml => cx.document.data().walk(&mut |node| entries.extend(node.entries())),
        _ => return,
    }
    let (document, text) = (cx.document, cx.document.text());
    for entry in entries {
        let Some(comment) = lost_text(text, entry) else { continue };
        let kept = if entry.value.value == Value::Null {
            "nothing".into()
        } else {
            format!("only {}", code(&text[entry.value.span]))
        };
        let outcome = |target: &Target| {
            // A host that repairs the block may keep the comment.
            let is_cut = document.with_keys(target.profile, |keys| {
                keys.get(&entry.key).is_none_or(|read| read.text() == entry.value.text())
            });
            let is_top = document.entry(&entry.key).is_some_and(|top| std::ptr::eq(top, entry));
            let refusal = refusal_of_entry(target, entry).filter(|_| {
                is_top && entry.value.value == Value::Null && !loads_by_misreading(document, target)
            });
            (is_cut && !target.profile.keeps_comments).then(|| match refusal {
                Some(it) => Outcome { does: format!("reads {kept} and {}", it.does), ..it },
                None => Outcome::new(Severity::Warning, format!("reads {kept}")),
            })
        };
        let what = format!("` #` starts a comment inside {}", code(&entry.key));
        let whole = Span::new(entry.value.span.start, comment.end).trimmed(text);
        let finding = cx.report_outcomes(TRUNCATED_VALUE, comment, what, outcome);
        finding.help("put the whole value in quotes");
        if !text[whole].contains('\n') {
            // Words may have been meant as a comment after all, but `color: #FF0000` was not.
            let is_colour = text[whole].len() == "#RRGGBB".len()
                && text[whole].bytes().skip(1).all(|byte| byte.is_ascii_hexdigit());
            finding.fix(
                Safety::safe_if(is_colour && whole == comment),
                "Quote the value",
                [Edit::replace(whole, yaml::quote(&text[whole]))],
            );
        }
    }
}

/// The comment after a value, if it reads as part of that value.
fn lost_text(text: &str, entry: &Entry<'_>) -> Option<Span> {
    let value = &entry.value;
    if value.style != Style::Plain || value.is_list() || value.is_map() {
        return None;
    }
    let comment = Span::new(value.span.end, line_at(text, value.span.end).end).trimmed(text);
    let words = text[comment]
        .strip_prefix('#')
        .filter(|words| !words.trim_start().starts_with("skillsift"))?;
    let glued = words.starts_with(|c: char| !c.is_whitespace());
    let finished = text[value.span].ends_with(['.', '!', '?', '。']);
    let is_prose = PROSE.contains(&&*entry.key);
    // A comment that is meant has a space after its hash; in prose it also follows a full stop.
    let runs_on = !finished
        && (words.ends_with('.') || words.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    ((glued && (is_prose || value.value == Value::Null)) || (is_prose && runs_on))
        .then_some(comment)
}
