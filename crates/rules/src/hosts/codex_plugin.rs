//! Codex: a plugin's prompts, and a marketplace's entries against their plugins.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::Target;
use skillsift_model::words::code;

use crate::Context;
use crate::frontmatter::OVER_LIMIT;
use crate::manifest::{CONFLICTING_MANIFESTS, ListedPlugin};

const MAX_PROMPTS: usize = 3;
const MAX_PROMPT_LENGTH: usize = 128;

pub(super) fn check_prompts(cx: &mut Context<'_>, target: &Target) {
    let Some(value) = cx.document.data().at(&["interface", "defaultPrompt"]) else { return };
    let prompts = value.one_or_many().filter_map(|it| Some((it, it.string()?)));
    let (fitting, long): (Vec<_>, Vec<_>) =
        prompts.partition(|(_, text)| text.trim().chars().count() <= MAX_PROMPT_LENGTH);
    let drops = Outcome::new(Severity::Warning, "drops it");
    for (node, _) in long {
        let what = format!("this prompt has more than {MAX_PROMPT_LENGTH} characters");
        cx.report_for(target, OVER_LIMIT, node.span, what, &drops).help("shorten it");
    }
    if let Some((node, _)) = fitting.get(MAX_PROMPTS) {
        let what = format!("`defaultPrompt` has {} prompts", fitting.len());
        let outcome =
            Outcome::new(Severity::Warning, format!("shows only the first {MAX_PROMPTS}"));
        cx.report_for(target, OVER_LIMIT, node.span, what, &outcome).help("remove the rest");
    }
}

pub(super) fn check_names(cx: &mut Context<'_>, target: &Target) {
    for ListedPlugin { entry, package, .. } in ListedPlugin::all(cx, target) {
        let named = package.filter(|package| package.keys.iter().any(|key| key == "name"));
        let Some((node, package)) = entry.get("name").zip(named) else { continue };
        if node.string().is_some_and(|name| name != package.name) && !package.name.is_empty() {
            let what = format!("the plugin's own manifest names it {}", code(&package.name));
            let outcome = Outcome::new(Severity::Error, "refuses to install it");
            cx.report_for(target, CONFLICTING_MANIFESTS, node.inner_span(), what, &outcome)
                .help("give both the same name");
        }
    }
}
