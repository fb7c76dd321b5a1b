//! Instruction files that another one keeps from being read.

use skillsift_hosts::{Kind, Outcome, Severity};
use skillsift_model::instructions::{hidden_files, is_copy};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target, path, search_roots};
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds an instruction file that stands in the way of another, or that never reaches the model.
    ///
    /// ## Why it matters
    /// Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, and Codex only where there
    /// is no `AGENTS.override.md`, even an empty one. That may be meant, so it is a note. It is a
    /// warning where the file is empty, or does little but point at the other in words, since a link
    /// or a sentence loads nothing.
    ///
    /// A file that holds nothing but another's name is a symbolic link that was saved as text. And
    /// a `CLAUDE.md` at the root of a plugin is not given to those who install the plugin.
    ///
    /// ## Example
    /// ```markdown title="CLAUDE.md"
    /// Read AGENTS.md before you start.
    /// ```
    /// ```markdown title="AGENTS.md"
    /// Give depths in metres.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="CLAUDE.md"
    /// @AGENTS.md
    /// ```
    UNREAD_INSTRUCTIONS, "unread-instructions", Load
}

/// A file of at most this size that names the other one is a pointer to it, with little of its own.
const POINTER_BYTES: usize = 1000;

pub(super) fn check(cx: &mut Context<'_>, target: &Target, imported: &[String]) {
    let instructions = &target.profile.instructions;
    let Some(outcome) = instructions.hidden.as_ref().filter(|_| !cx.item.is_sample()) else {
        return;
    };
    let text = cx.document.text();
    for other in hidden_files(cx.tree, target) {
        let real = cx.tree.resolve(&other, &cx.item.boundary).map_or(other.clone(), |it| it.path);
        if imported.contains(&real)
            || lone_name(cx).is_some()
            || is_copy(cx.tree, cx.item, &real, text)
        {
            continue;
        }
        let name = path::relative(&other, cx.item.folder());
        let named = text.find(path::name(&other)).map(|at| Span::at(at, path::name(&other).len()));
        let pointer = named.filter(|_| text.len() <= POINTER_BYTES);
        let is_mistake = pointer.is_some() || text.trim().is_empty();
        let severity = if is_mistake { Severity::Warning } else { outcome.severity };
        let help = match instructions.imports {
            Some(_) => format!("import it with {} on a line of its own", code(&format!("@{name}"))),
            None => "delete this file, or keep it out of the repository".to_owned(),
        };
        let what = format!("this file is read in place of {}", code(&name));
        let outcome = Outcome { severity, ..outcome.clone() };
        let finding =
            cx.report_for(target, UNREAD_INSTRUCTIONS, pointer.unwrap_or_default(), what, &outcome);
        // An import with a slip in it has a finding of its own.
        finding
            .help(help)
            .unless(crate::Cause::Rule(super::imports::DEAD_IMPORT), pointer.unwrap_or_default());
    }
    check_package(cx, target);
}

/// A file that a package's host reads only in the package's own repository.
fn check_package(cx: &mut Context<'_>, target: &Target) {
    let folder = cx.item.folder();
    let listing = cx.tree.list(folder);
    let mut roots = search_roots(cx.tree, folder, &listing).iter();
    let is_package = roots.any(|root| {
        root.host.id == target.id() && matches!(root.scope, skillsift_model::Scope::Package(_))
    });
    if is_package && *folder != *cx.item.boundary && !target.is_guest() {
        let outcome =
            Outcome::new(Severity::Note, "does not load it where the plugin is installed");
        let what = "this file lies at the root of a plugin";
        cx.report_for(target, UNREAD_INSTRUCTIONS, Span::default(), what, &outcome)
            .help("put what the plugin's users need into a skill");
    }
}

pub(super) fn check_lone_name(cx: &mut Context<'_>) {
    let Some(span) = lone_name(cx) else { return };
    let name = &cx.document.text()[span];
    let imports = cx.targets.iter().any(|target| target.profile.instructions.imports.is_some());
    let message =
        format!("the file holds only the name {}, so the model gets no instructions", code(name));
    let finding = cx.report(UNREAD_INSTRUCTIONS, Severity::Warning, span, message);
    match imports {
        true => finding
            .help(format!("write {}, or make the file a symbolic link", code(&format!("@{name}"))))
            .unsafe_fix("Import the file", Edit::insert(span.start, "@")),
        false => finding.help("make the file a symbolic link"),
    };
}

fn lone_name(cx: &Context<'_>) -> Option<Span> {
    let text = cx.document.text();
    let name = text.trim_start_matches('\u{feff}').trim();
    let is_name = cx.item.kind == Kind::Instructions
        && name.ends_with(".md")
        && !name.contains(char::is_whitespace)
        && cx.tree.resolve(&path::resolve(cx.item.folder(), name), &cx.item.boundary).is_ok();
    is_name.then(|| Span::of(text, name))
}
