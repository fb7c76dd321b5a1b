//! Paths that a manifest declares.

use skillsift_hosts::{DeclaredPath, Outcome, PathForm, Severity};
use skillsift_model::snapshot::{EntryKind, Unresolved};
use skillsift_model::{Edit, Target, Tree, path, suggest, words};
use skillsift_syntax::Node;

use super::report;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds a path in a manifest that is malformed, leads to nothing or leaves its package.
    ///
    /// ## Why it matters
    /// A host installs a plugin by copying its folder, so a path that leaves the folder works only
    /// in the author's checkout. Claude Code wants `./` at the start of each path. a13n also allows
    /// no `..`, no slash at the end and no link on the way. Codex takes a skill's icons only from
    /// `assets/`. Whatever the path should have loaded is then absent.
    ///
    /// ## Example
    /// ```json title=".claude-plugin/plugin.json"
    /// { "name": "billing", "commands": "../shared/commands" }
    /// ```
    ///
    /// ## Instead
    /// Move the files into the plugin. In the usual folder they need no key.
    ///
    /// ```json title=".claude-plugin/plugin.json"
    /// { "name": "billing" }
    /// ```
    ///
    /// ## Known limits
    /// A folder that a build creates, or a submodule that is not checked out, is reported as missing.
    BAD_DECLARED_PATH, "bad-declared-path", Paths
}

/// Judges `node` as a path from `root`, and returns where it leads if all is well.
pub(crate) fn check(
    cx: &mut Context<'_>,
    target: &Target,
    node: &Node<'_>,
    root: &str,
    demands: &DeclaredPath,
) -> Option<String> {
    let written = node.string()?.trim();
    let is_elsewhere = written.contains("://") || written.contains("${");
    if is_elsewhere && matches!(demands.form, PathForm::Dotted | PathForm::Relative) {
        return None;
    }
    let (span, shown) = (node.inner_span(), words::code(written));
    let resolved = path::resolve(root, &written.replace('\\', "/"));
    let respell = |path: &str| {
        let lead = if demands.form == PathForm::Relative && !written.starts_with("./") {
            ""
        } else {
            "./"
        };
        [lead, &path::relative(path, root)].concat()
    };
    if let Some((fault, help)) = misplacement(cx.tree, written, &resolved, root, demands.form) {
        report(cx, target, BAD_DECLARED_PATH, span, format!("{shown} {fault}"), &demands.malformed)
            .unless(Cause::Error, node.span)
            .help(help);
        return None;
    }
    if let Some(fault) = misspelling(written, demands.form) {
        let right = respell(&resolved);
        report(cx, target, BAD_DECLARED_PATH, span, format!("{shown} {fault}"), &demands.malformed)
            .unless(Cause::Error, node.span)
            .help(format!("write {}", words::code(&right)))
            .fix(
                demands.form == PathForm::Strict,
                "Respell the path",
                (!right.contains(['"', '\''])).then(|| Edit::replace(span, right)),
            );
        return None;
    }
    let found = cx.tree.resolve(&resolved, root);
    let linked = found
        .as_ref()
        .map_or_else(|error| *error != Unresolved::Missing, |found| found.path != resolved);
    let fault = match found {
        _ if linked && demands.form == PathForm::Strict => "passes through a link",
        Ok(found) if demands.folder && found.kind != EntryKind::Folder => "is not a folder",
        Ok(found) => {
            if let Some(outcome) =
                demands.not_a_file.as_ref().filter(|_| found.kind == EntryKind::Folder)
            {
                report(
                    cx,
                    target,
                    BAD_DECLARED_PATH,
                    span,
                    format!("{shown} is a folder"),
                    outcome,
                )
                .unless(Cause::Error, node.span)
                .help("list each file, or remove the key and use the usual folder");
            }
            return Some(found.path);
        }
        Err(Unresolved::Outside(_)) => return None,
        Err(_) => "leads to nothing",
    };
    let near = near_path(cx.tree, &resolved, root).map(|near| respell(&near));
    // Generators write the usual folder into every manifest, whether or not the plugin has one.
    let mut usual = target.host.files.values().filter_map(|profile| profile.packaged.as_ref());
    let is_idle = near.is_none()
        && usual.any(|usual| !usual.must_declare && resolved == path::join(root, &usual.folder));
    let severity = if is_idle { Severity::Note } else { demands.missing.severity };
    let outcome = Outcome { severity, ..demands.missing.clone() };
    let finding = report(cx, target, BAD_DECLARED_PATH, span, format!("{shown} {fault}"), &outcome)
        .unless(Cause::Error, node.span);
    match near {
        Some(near) => super::suggest_instead(finding, span, &near),
        None => _ = finding.help("correct the path, or remove it"),
    }
    None
}

/// Where a path leads that it must not, and what to do about that.
fn misplacement(
    tree: &Tree,
    written: &str,
    resolved: &str,
    root: &str,
    form: PathForm,
) -> Option<(&'static str, &'static str)> {
    let has_drive = written.as_bytes().get(1) == Some(&b':');
    if written.starts_with(['/', '\\']) || has_drive || written.split('/').any(|name| name == "~") {
        return Some(("is not a relative path", "give the path from the root of the package"));
    }
    if form == PathForm::Asset {
        let is_plugin = |folder: &&str| {
            let mut packages =
                skillsift_hosts::all().iter().filter_map(|host| host.package.as_ref());
            packages.any(|package| tree.has(folder, &package.manifest))
        };
        let mut owners = [root].into_iter().chain(path::ancestors(root).filter(is_plugin).take(1));
        let in_assets = owners.any(|owner| path::is_within(resolved, &path::join(owner, "assets")));
        return (!in_assets).then_some((
            "is not below `assets/`",
            "move the file into the skill's `assets` folder",
        ));
    }
    if !path::is_within(resolved, root) {
        return Some(("leaves the package", "move what it names into the package"));
    }
    (form == PathForm::Strict && resolved == root)
        .then_some(("is the root itself", "move what it names into a folder of its own"))
}

fn misspelling(written: &str, form: PathForm) -> Option<&'static str> {
    match (form, written.strip_prefix("./")) {
        (PathForm::Relative | PathForm::Asset, _) => None,
        (PathForm::Dotted, _) if written == "." => None,
        (_, None) => Some("does not start with `./`"),
        (PathForm::Dotted, _) => None,
        (_, Some(rest)) if rest.ends_with('/') => Some("ends in a slash"),
        (_, Some(rest)) if rest.contains('\\') => Some("holds a backslash"),
        (_, Some(rest)) => {
            let is_odd = rest.split('/').any(|name| matches!(name, "" | "." | ".."));
            is_odd.then_some("holds `//`, `.` or `..`")
        }
    }
}

/// A path like `missing` whose last name is a near miss of something that is there.
fn near_path(tree: &Tree, missing: &str, root: &str) -> Option<String> {
    let folder = tree.resolve(path::folder(missing), root).ok()?;
    let listing = tree.list(&folder.path);
    let names = listing
        .entries
        .iter()
        .map(|entry| &*entry.name)
        .filter(|name| *name != path::name(missing));
    Some(path::join(path::folder(missing), suggest::nearest(path::name(missing), names)?))
}
