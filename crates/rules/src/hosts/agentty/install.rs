//! What `agentty skill add` refuses, and what fails `agentty skills`.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::words::{code, number, slug};
use skillsift_model::{Target, edits, path};
use skillsift_syntax::Span;

use crate::Context;
use crate::frontmatter::INVALID_VALUE;
use crate::load::EMPTY_BODY;
use crate::too_large::FILE_TOO_LARGE;

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let document = cx.document;
    let body = document.text()[document.body()].trim();
    if body.is_empty() && document.value("description").is_none() {
        let outcome =
            Outcome::new(Severity::Error, "refuses to install a skill with no description either");
        cx.report_for(target, EMPTY_BODY, Span::default(), "the body is empty", &outcome)
            .help("write the instructions below the frontmatter");
    }
    let (lines, limit) = (body.lines().count(), target.profile.figures["body-lines"]);
    if lines > limit {
        let what = format!("the body has {} lines, and the limit is {limit}", number(lines));
        let outcome =
            Outcome::new(Severity::Warning, "loads the skill, but `agentty skills` fails");
        cx.report_for(target, FILE_TOO_LARGE, Span::default(), what, &outcome)
            .help("move detail into bundled files that it links to");
    }
    if let Some((name, node)) = document.value("name").zip(document.data().get("name"))
        && !is_installable(name)
    {
        let safe_name = slug(path::name(cx.item.folder()));
        let edit = (!safe_name.is_empty()).then(|| edits::set_string(document, node, &safe_name));
        let what = format!("{} is not safe as a folder's name", code(name));
        let outcome = Outcome::new(Severity::Error, "refuses to install the skill");
        cx.report_for(target, INVALID_VALUE, node.inner_span(), what, &outcome)
            .help("use lower-case ASCII letters and digits, joined by hyphens")
            .unsafe_fix(format!("Write `{safe_name}`"), edit);
    }
}

fn is_installable(name: &str) -> bool {
    !name.starts_with(['.', '-'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
