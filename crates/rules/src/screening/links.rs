//! Symbolic links in a skill's folder that lead out of it.

use skillsift_hosts::Severity;
use skillsift_model::snapshot::{EntryKind, Unresolved};
use skillsift_model::{path, words};

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a symbolic link in a skill's folder that leads out of the package.
    ///
    /// ## Why it matters
    /// An agent that is told to read `references/key.md` reads whatever the link leads to on the
    /// user's machine, such as a private key. Such a link is a warning, and an error if it names a
    /// credential. It is never followed.
    ///
    /// In your own project, a link to another of its files is a note, and that file is screened
    /// with the skill. Put a copy in its place if the skill is to be installed by itself.
    LINK_LEAVES_PACKAGE, "link-leaves-package", Screening
}

/// Returns the files of the project that the links lead to, which are screened with the skill.
pub(crate) fn check(cx: &mut Context<'_>) -> Vec<String> {
    let (tree, item, mut reached) = (cx.tree, cx.item, Vec::new());
    for link in cx.bundle.entries.iter().filter(|entry| entry.kind == EntryKind::Link) {
        let Err(Unresolved::Outside(target)) = tree.resolve(&link.path, item.folder()) else {
            continue;
        };
        let written = words::code(&tree.link_target(&link.path));
        let within_project = match tree.resolve(&link.path, &item.boundary) {
            Err(Unresolved::Outside(_)) => None,
            _ if item.is_untrusted() => None,
            resolved => Some(resolved.ok()),
        };
        let (severity, place) = if skillsift_screen::is_credential(&target) {
            (Severity::Error, "which holds credentials")
        } else if let Some(resolved) = within_project {
            let file = resolved.filter(|it| it.kind == EntryKind::File).map(|it| it.path);
            reached.extend(file.filter(|file| path::name(file) != "SKILL.md"));
            (Severity::Note, "outside the skill's folder")
        } else {
            (Severity::Warning, "outside the package, so an agent would read the user's own files")
        };
        cx.report_file(
            &link.path,
            LINK_LEAVES_PACKAGE,
            severity,
            format!("is a link to {written}, {place}"),
        )
        .help("replace the link with a copy of what the skill needs");
    }
    reached
}
