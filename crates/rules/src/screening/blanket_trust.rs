//! Settings that take prompts away from everyone who trusts a folder.

use skillsift_hosts::{Decision, Layer, Role, Severity, Split};
use skillsift_model::setup::{self, PermissionRule, Setup, settings_at};
use skillsift_model::{Location, words};
use skillsift_secrets::mask_secrets;
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a shared setting that takes away a prompt or a sandbox altogether.
    ///
    /// ## Why it matters
    /// Whoever trusts the folder gets the setting, and so does every later change to the project.
    /// These are a rule that allows every shell command, as `Bash` or `Bash(sh *)` does,
    /// `enableAllProjectMcpServers`, Codex's
    /// `danger-full-access`, and `trust` on a Gemini CLI server. In one person's own files, such as
    /// `settings.local.json`, they are that person's choice and are not reported.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "allow": ["Bash"] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "allow": ["Bash(npm test *)"] } }
    /// ```
    BLANKET_TRUST, "blanket-trust", Screening
}

/// Reports blanket trust, and returns all that the file allows if the caller wants a profile.
pub(super) fn check(cx: &mut Context<'_>, setup: &Setup) -> Vec<(String, Location)> {
    let (document, mut allowed) = (cx.document, Vec::<(String, Span)>::new());
    let is_shared = |target| matches!(setup::layer(target), Layer::Project | Layer::Package);
    let is_shared = cx.item.is_untrusted() || cx.targets.iter().any(is_shared);
    for rule in setup.rules.iter().filter(|rule| rule.decision == Decision::Allow) {
        allowed.push((rule.text.clone(), rule.span));
        if is_shared && allows_any_command(cx, rule) {
            let message =
                format!("{} lets any shell command run with no prompt", words::code(&rule.text));
            cx.report(BLANKET_TRUST, Severity::Warning, rule.span, message).quotes_all().help(
                "allow only the commands that the project needs, or move it to your own settings",
            );
        }
    }
    for target in cx.targets {
        for key in &target.profile.setup.trusting {
            let settings = settings_at(document.data(), &key.at).into_iter().map(|it| it.entry);
            for entry in settings.filter(|entry| entry.value.text() == Some(&key.is)) {
                let setting = format!("{}: {}", entry.key, key.is);
                if is_shared {
                    cx.report(
                        BLANKET_TRUST,
                        Severity::Warning,
                        entry.span(),
                        format!("`{setting}` {}", key.says),
                    )
                    .quotes_all()
                    .help("remove it, or move it to your own settings");
                }
                allowed.push((setting, entry.span()));
            }
        }
    }
    if cx.profile.is_none() {
        return Vec::new();
    }
    let profiles = skillsift_hosts::profiles().filter(|(_, it)| it.kind == cx.item.kind);
    let approving = profiles.flat_map(|(_, profile)| profile.keys_for(Role::ApproveTools));
    for (name, _) in approving {
        let lists = document.data().get(name).into_iter();
        let tools = lists
            .flat_map(|list| crate::tools::entries(document.text(), list, Split::CommaOrSpace));
        allowed.extend(tools.map(|tool| (tool.text.to_owned(), tool.span)));
    }
    allowed.sort_by_key(|(_, span)| *span);
    allowed.dedup();
    let shown = |(text, span): (String, Span)| {
        (mask_secrets(&text).into_owned(), document.file.locate(span))
    };
    allowed.into_iter().map(shown).collect()
}

/// Only where the host would ask otherwise: OpenCode, whose rules are maps, allows all by default.
fn allows_any_command(cx: &Context<'_>, rule: &PermissionRule) -> bool {
    let mut asking = cx.targets.iter().filter(|target| !target.profile.setup.rules.is_empty());
    let is_shell = asking.any(|target| {
        let tool = target.host.tools.names.get(rule.tool());
        tool.is_some_and(|tool| tool.like.iter().any(|action| action == "shell"))
    });
    is_shell && (rule.text == rule.tool() || super::blanket_shell::severity(&rule.text).is_some())
}
