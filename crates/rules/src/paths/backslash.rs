//! Paths written for Windows alone.

use skillsift_hosts::Severity;
use skillsift_model::references::{Base, PathSyntax};
use skillsift_model::{Edit, path, words};
use skillsift_syntax::shell::Fence;
use skillsift_syntax::{BlockKind, line_before};

use super::usage::Usage;
use super::{Mentions, Page};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a path to a real file that has backslashes between its names.
    ///
    /// ## Why it matters
    /// On macOS and Linux a backslash is part of a name, and a shell drops it. Forward slashes
    /// work on Windows too. A command that is plainly for Windows is passed over, and a path that a
    /// sentence only names is a note.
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

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_, '_>, same: &Mentions<'_>) {
    // `a\_b.md` is an escape of Markdown, and `a\/b` one of a pattern. A path that is also written
    // with slashes is the Windows half of a pair.
    let separates =
        |written: &str| written.split('\\').skip(1).any(|name| !name.starts_with(['_', '"', '/']));
    let is_for_windows =
        matches!(path::extension(&same[0].path), Some("ps1" | "psm1" | "bat" | "cmd" | "exe"));
    if is_for_windows
        || !same.iter().all(|mention| mention.written.contains('\\') && separates(mention.written))
    {
        return;
    }
    for mention in same {
        let block = page.file.markdown.get().block_at(mention.span.start).map(|block| block.kind);
        let in_windows_shell = matches!(block, Some(BlockKind::Code { language, .. }) if Fence::of(&page.file.text[language]) == Some(Fence::Windows));
        let names_windows =
            line_before(page.file.text, mention.span.start, 200).contains("Windows");
        if in_windows_shell || names_windows || Usage::of(page, mention) == Usage::Shown {
            continue;
        }
        let message = format!(
            "{} has backslashes, so it leads to the file only on Windows",
            words::code(mention.written)
        );
        let fixed = mention.written[..mention.base_length].replace('\\', "/") + &mention.path;
        // A command may be one for `cmd`, which reads `/` as the start of an option.
        let is_safe = mention.base == Base::Relative
            && matches!(page.syntax(mention), PathSyntax::Link | PathSyntax::Text);
        let edit =
            (!mention.written.contains('%')).then(|| Edit::replace(mention.span, fixed.clone()));
        let is_only_named = page.syntax(mention) == PathSyntax::Text && !page.points_at(mention);
        let severity = if is_only_named { Severity::Note } else { Severity::Warning };
        cx.report_in(page.file, BACKSLASH_PATH, severity, mention.span, message)
            .help(format!("write {}", words::code(&fixed)))
            .fix(Safety::safe_if(is_safe), "Use forward slashes", edit);
    }
}
