//! Claude Code: the names that a marketplace may not have.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::Target;
use skillsift_model::words::code;

use crate::Context;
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
