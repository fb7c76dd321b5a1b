//! Claude Code: the names that a marketplace may not have, and the name that its README gives it.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::words::code;
use skillsift_model::{Target, manifest, readme_installs};
use skillsift_syntax::Span;

use crate::Context;
use crate::collision::UNRESOLVED_REFERENCE;
use crate::frontmatter::INVALID_VALUE;

/// These are taken only from Anthropic's own repositories.
const OFFICIAL: [&str; 13] = [
    "agent-skills",
    "anthropic-agent-skills",
    "anthropic-marketplace",
    "anthropic-plugins",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-community",
    "claude-plugins-community",
    "claude-plugins-official",
    "first-party-plugins",
    "healthcare",
    "knowledge-work-plugins",
    "life-sciences",
];

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let data = cx.document.data();
    let Some((node, name)) = data.get("name").and_then(|it| Some((it, it.string()?))) else {
        return;
    };
    check_readme(cx, target, name, node.inner_span());
    let lower = name.to_ascii_lowercase();
    let letters = lower.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let passes_for = |maker: &&str| {
        let rest = letters.strip_prefix(maker).unwrap_or_default();
        rest.starts_with("plugins")
            || rest.starts_with("marketplace")
            || letters.contains(&format!("official{maker}"))
            || letters.contains(&format!("{maker}official"))
    };
    let owner = data.at(&["owner", "name"]).and_then(|it| it.string()).unwrap_or_default();
    let why = match &*lower {
        lower if OFFICIAL.contains(&lower) && owner.starts_with("Anthropic") => return,
        lower if OFFICIAL.contains(&lower) => "is reserved for Anthropic",
        "inline" | "builtin" => "is reserved",
        _ if !name.is_ascii() => "is not ASCII",
        _ if ["claude", "anthropic"].iter().any(passes_for) => "passes for one of Anthropic's own",
        _ => return,
    };
    let what = format!("the name {} {why}", code(name));
    let outcome = Outcome::new(Severity::Error, "refuses to add the marketplace");
    cx.report_for(target, INVALID_VALUE, node.inner_span(), what, &outcome)
        .help("put your own name or your team's in front, in ASCII")
        .unless(crate::Cause::Error, node.span);
}

/// A marketplace goes by its `name`, whatever its repository is called.
fn check_readme(cx: &mut Context<'_>, target: &Target, name: &str, span: Span) {
    let plugins = cx.document.data().get_items("plugins");
    let installs = readme_installs(cx.tree, manifest::root(&cx.item.path), &cx.item.boundary);
    let wrong = installs.iter().find(|install| {
        !install.marketplace.eq_ignore_ascii_case(name)
            && install.marketplace.starts_with(char::is_alphanumeric)
            && plugins.iter().any(|it| it.get_string("name") == Some(&install.plugin))
    });
    let Some(wrong) = wrong else { return };
    let written = code(&format!("{}@{}", wrong.plugin, wrong.marketplace));
    let what =
        format!("`README.md` installs {written}, but the marketplace is named {}", code(name));
    let outcome = Outcome::new(Severity::Warning, "does not find the plugin");
    let right = code(&format!("{}@{name}", wrong.plugin));
    cx.report_for(target, UNRESOLVED_REFERENCE, span, what, &outcome)
        .help(format!("write {right} on line {} there", wrong.line));
}
