//! What screening could not see.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use skillsift_hosts::Severity;
use skillsift_model::path;
use skillsift_model::snapshot::EntryKind;
use skillsift_syntax::shell::Interpreter;

use super::content::Gap;
use crate::{Context, NotScreened, declare_rule};

declare_rule! {
    /// Finds a compiled program or library in a skill's folder.
    ///
    /// ## Why it matters
    /// Neither a reader nor screening can tell what it does, and it need not match any source that
    /// comes with it. Programs are recognised by their first bytes, whatever their name: ELF,
    /// Mach-O, Windows, WebAssembly, Java and compiled Python. Python's own cache of a source file,
    /// which no checkout would use, gets only a note from `check`.
    ///
    /// Ship the source, or have the user install the program from its makers.
    BUNDLED_EXECUTABLE, "bundled-executable", Screening
}

declare_rule! {
    /// Names what is in a skill's folder but was not screened.
    ///
    /// ## Why it matters
    /// No finding about a file means nothing if the file was not read as what it is. It is a
    /// warning for an archive, for a script that is not UTF-8, cannot be opened, is over 4 MiB or is only a Git LFS pointer,
    /// and for code past the limits on nesting and on the number of commands.
    ///
    /// A notebook, a minified bundle, a submodule that is not checked out, a script for an interpreter that screening does not know, and
    /// data that is too large or not UTF-8 get a note from `check`, and a warning from `review` and `scan`. Whatever
    /// reads as text in them is still screened, and no encoding is guessed. The folders `.git`,
    /// `node_modules` and `.venv`, which `check` passes over and `review` enters, get a note.
    ///
    /// Pictures, fonts and other binary data get no finding, unless the skill hands one to an
    /// interpreter; `review` lists them. It also warns of a script that a skill runs from outside its package.
    NOT_SCREENED, "not-screened", Screening
}

/// Adds what was never opened to `gaps`, reports all that a user should know of, and lists it.
pub(super) fn report(cx: &mut Context<'_>, mut gaps: Vec<(String, Gap)>) -> Vec<NotScreened> {
    let (bundle, is_untrusted) = (cx.bundle, cx.item.is_untrusted());
    gaps.extend(bundle.unreadable.iter().map(|(path, error)| (path.clone(), Gap::Unread(*error))));
    gaps.extend(bundle.entries.iter().filter_map(|entry| match entry.kind {
        EntryKind::Special => Some((entry.path.clone(), Gap::Special)),
        EntryKind::Misnamed => Some((entry.path.clone(), Gap::Misnamed)),
        _ => None,
    }));
    let is_submodule = |it: &&String| cx.tree.is_in_empty_submodule(it, &cx.item.boundary);
    gaps.extend(bundle.empty.iter().filter(is_submodule).map(|it| (it.clone(), Gap::Submodule)));
    // In a stranger's package, such a folder is an `unreadable-package` already.
    let told = bundle.unreadable.iter().filter(|_| is_untrusted).map(|(path, _)| path);
    let told: FxHashSet<_> = told.collect();
    let run = if is_untrusted || !gaps.is_empty() { run_by_body(cx) } else { Vec::new() };
    gaps.extend(outside_package(cx, &run).map(|script| (script, Gap::Outside)));
    let run: FxHashSet<_> = run.into_iter().map(path::name).collect();
    let mut missed = Vec::new();
    for (path, gap) in gaps {
        let (reason, may_run) =
            (gap.reason(), gap.may_run(&path) || run.contains(path::name(&path)));
        let matters = may_run && (is_untrusted || !gap.is_ordinary(&path));
        let severity = if matters { Severity::Warning } else { Severity::Note };
        if matches!(gap, Gap::Program | Gap::Cache) {
            let message = "is a compiled program, so what it does cannot be read or screened";
            cx.report_file(&path, BUNDLED_EXECUTABLE, severity, message)
                .help("ship its source, or have the user install it from its makers");
        } else if (may_run || !matches!(gap, Gap::Data | Gap::Pointer)) && !told.contains(&path) {
            let (extent, help) = match gap {
                Gap::NotUtf8 => (" in full", "save it as UTF-8"),
                Gap::ZeroBytes => (" in full", "write the byte as an escape, such as `\\0`"),
                Gap::Language(_) => (" in full", "read it yourself"),
                Gap::Outside => ("", "read it yourself"),
                Gap::Pointer => ("", "run `git lfs pull` first"),
                Gap::Submodule => ("", "run `git submodule update --init` first"),
                _ => ("", "look into it yourself, or take it out of the skill"),
            };
            let message = format!("was not screened{extent}: it is {reason}");
            cx.report_file(&path, NOT_SCREENED, severity, message).quotes_all().help(help);
        }
        missed.push(NotScreened { path, reason, may_run });
    }
    for folder in &bundle.passed_over {
        cx.report_file(
            folder,
            NOT_SCREENED,
            Severity::Note,
            "was not screened: `check` passes over this folder",
        )
        .help("`skillsift review` screens it too");
        let reason = "passed over by `check`".into();
        missed.push(NotScreened { path: folder.clone(), reason, may_run: true });
    }
    missed.sort_by(|a, b| a.path.cmp(&b.path));
    missed
}

/// The words that follow an interpreter's name, as the `setup` of `sh setup` does.
fn run_by_body<'a>(cx: &Context<'a>) -> Vec<&'a str> {
    let is_interpreter = |word: &str| word.len() < 12 && Interpreter::named(word).is_some();
    let pairs = cx.document.text().split(['`', '\n', '\r']).flat_map(|piece| {
        let words = piece.split([' ', '"']).filter(|it| !it.is_empty());
        words.clone().zip(words.skip(1))
    });
    pairs.filter(|it| is_interpreter(it.0)).map(|it| it.1).collect()
}

/// Those that climb out of a stranger's skill or plugin, for which its verdict does not answer.
fn outside_package(cx: &Context<'_>, run: &[&str]) -> impl Iterator<Item = String> {
    let (item, is_bundle) = (cx.item, cx.item.is_untrusted() && cx.item.has_bundle());
    let root = item.package().map_or(item.folder(), |package| &package.root);
    let climbing = run.iter().filter(|it| is_bundle && it.starts_with("../"));
    let scripts = climbing.map(|it| path::resolve(item.folder(), it));
    BTreeSet::from_iter(scripts.filter(|it| !path::is_within(it, root) && cx.tree.exists(it)))
        .into_iter()
}
