//! Instruction files past what a host reads of them.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::instructions::{Budget, budget};
use skillsift_model::words::number;
use skillsift_model::{HostChoice, Target};
use skillsift_syntax::line_at;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds the line of an `AGENTS.md` at which Codex stops reading.
    ///
    /// ## Why it matters
    /// Codex reads 32,768 bytes of a project's instructions, counting every file from the root down
    /// to the folder in which it is started. It cuts the file that crosses the limit in mid-sentence
    /// and tells nobody. `project_doc_max_bytes` in `.codex/config.toml` changes the limit.
    ///
    /// This is an error in the root's file, where the project has a `.codex` folder or names the
    /// host, and otherwise a warning. A file in a subfolder is cut only for a session that starts
    /// there, which is a note unless the host is named.
    ///
    /// ## Example
    /// ```toml title=".codex/config.toml"
    /// project_doc_max_bytes = 30
    /// ```
    /// ```markdown title="AGENTS.md"
    /// Give depths in metres.
    /// Never change a survey's date.
    /// ```
    ///
    /// ## Instead
    /// ```toml title=".codex/config.toml"
    /// project_doc_max_bytes = 65536
    /// ```
    CUT_INSTRUCTIONS, "cut-instructions", Load
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let (text, top) = (cx.document.text(), &*cx.item.boundary);
    let Some(Budget { limit, used }) = budget(cx.tree, target, top) else { return };
    // Where the files above have used it all, the one that crossed the limit has the finding.
    if used > limit || used + text.trim_end().len() <= limit {
        return;
    }
    let is_used = cx.settings.hosts != HostChoice::Infer
        || target.host.markers.iter().any(|marker| cx.tree.has(top, marker));
    let is_nested = cx.item.folder() != top;
    let when = if is_nested { " when it is started in this folder" } else { "" };
    let severity = match (is_nested, is_used) {
        (true, _) if !cx.hosts_are_named() => Severity::Note,
        (false, true) => Severity::Error,
        _ => Severity::Warning,
    };
    let outcome = Outcome::new(severity, format!("reads nothing from here on{when}"));
    let with = if used > 0 { ", with those of the folders above," } else { "" };
    let [size, limit_shown] = [used + text.len(), limit].map(number);
    let what = format!("the instructions{with} are {size} bytes, and the limit is {limit_shown}");
    let cut = text.floor_char_boundary(limit - used);
    let cut = text.len() - text[cut..].trim_start().len();
    let setting = target.profile.instructions.budget_setting.as_deref().unwrap_or_default();
    cx.report_for(target, CUT_INSTRUCTIONS, line_at(text, cut), what, &outcome)
        .help(format!("move detail into skills, or raise `{setting}`"));
}
