//! Paths written for Windows alone.

use skillsift_hosts::Severity;
use skillsift_model::references::Form;
use skillsift_model::{Edit, words};

use super::{Mentions, Page};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a path to a real file that has backslashes between its names.
    ///
    /// ## Why it matters
    /// On macOS and Linux a backslash is part of a name, and a shell drops it. Forward slashes
    /// work on Windows too. A command that is plainly for Windows is passed over.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references\ports.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    BACKSLASH_PATH, "backslash-path", Paths
}

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_>, same: &Mentions<'_>) {
    let text = page.file.text;
    for mention in same.iter().filter(|mention| mention.written.contains('\\')) {
        let separates = mention.written.replace("\\_", "").replace("\\\"", "").contains('\\');
        let for_windows = [".ps1", ".psm1", ".bat", ".cmd", ".exe"]
            .iter()
            .any(|ending| mention.written.ends_with(ending));
        // A path that is also written with slashes is the Windows half of a pair.
        if !separates
            || for_windows
            || same.iter().take(20).any(|other| !other.written.contains('\\'))
        {
            continue;
        }
        let block = page.file.markdown.get().block_at(mention.span.start).map(|block| block.kind);
        let in_windows_shell = matches!(block, Some(skillsift_syntax::BlockKind::Code { language, .. }) if matches!(&text[language], "powershell" | "pwsh" | "cmd"));
        if in_windows_shell || page.form(mention) == Form::Sample {
            continue;
        }
        let message = format!(
            "{} has backslashes, so it leads to the file only on Windows",
            words::code(mention.written)
        );
        let mended = mention.written.replace("\\\\", "/").replace('\\', "/");
        cx.report_in(page.file, BACKSLASH_PATH, Severity::Warning, mention.span, message)
            .help(format!("write {}", words::code(&mended)))
            .fix(
                !page.form(mention).runs(),
                "Use forward slashes",
                [Edit::replace(mention.span, mended)],
            );
    }
}
