//! Paths that a manifest declares.

use skillsift_hosts::{DeclaredPath, Outcome, PathForm, Severity};
use skillsift_model::similar::{SimilarNames, is_same_word};
use skillsift_model::snapshot::{EntryKind, Unresolved};
use skillsift_model::{Edit, Target, Tree, path, suggest, words};
use skillsift_syntax::{Node, json};

use crate::{Cause, Context, Safety, declare_rule};

declare_rule! {
    /// Finds a path in a manifest that is malformed, leads to nothing or leaves its package.
    ///
    /// ## Why it matters
    /// A host installs a plugin by copying its folder, so a path that leaves the folder works only
    /// in the author's checkout. Claude Code wants `./` at the start of each path and `.md` files
    /// under `agents`, or the whole plugin fails. Codex ignores a path without `./`. a13n also allows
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
    /// A folder that a build creates is reported as missing. Nothing is said of a submodule that is
    /// not checked out.
    BAD_DECLARED_PATH, "bad-declared-path", Paths
}

/// Judges `node` as a path from `root`, and returns where it leads if all is well.
pub(crate) fn check<'c, 'a>(
    cx: &'c mut Context<'a>,
    target: &Target,
    node: &Node<'_>,
    root: &str,
    demands: &DeclaredPath,
) -> Option<String> {
    let (written, form) = (node.string()?.trim(), demands.form);
    let is_pattern = form == PathForm::Relative && written.contains(['*', '$']);
    if is_pattern || demands.urls && written.contains("://") {
        return None;
    }
    // `${CLAUDE_PLUGIN_ROOT}/skills` is meant as `./skills`.
    let meant =
        written.strip_prefix("${").and_then(|it| it.split_once("}/")).map_or(written, |it| it.1);
    let resolved = path::resolve(root, &meant.replace('\\', "/"));
    let respell = |path: &str| {
        let lead = if form == PathForm::Relative && !written.starts_with("./") { "" } else { "./" };
        [lead, path::below(path, root).unwrap_or_default()].concat()
    };
    let (tree, span) = (cx.tree, node.inner_span());
    let usual_folders = || {
        let all = target.host.files.values().filter_map(|profile| profile.packaged.as_ref());
        all.filter(|it| !it.must_declare).map(|it| (it, path::join(root, &it.folder)))
    };
    let is_usual = usual_folders().any(|(_, folder)| resolved == folder);
    let report = |cx: &'c mut Context<'a>, fault: &str, outcome: &Outcome| {
        let what = format!("{} {fault}", words::code(written));
        cx.report_for(target, BAD_DECLARED_PATH, span, what, outcome)
            .unless(Cause::Error, node.span)
    };
    if !demands.endings.is_empty() && !demands.endings.iter().any(|it| written.ends_with(it)) {
        let ending = &demands.endings[0];
        let listing = tree.resolve(&resolved, root).map(|folder| tree.list(&folder.path));
        let inside = listing.iter().flat_map(|listing| &listing.entries);
        let files = inside.filter(|it| it.name.ends_with(ending) && !it.name.starts_with("README"));
        let files: Vec<_> =
            files.map(|it| json::quote(&respell(&path::join(&resolved, &it.name)))).collect();
        let is_item = !cx.document.text()[..node.span.start].trim_end().ends_with(':');
        let list = if is_item { files.join(", ") } else { format!("[{}]", files.join(", ")) };
        report(cx, &format!("is no `{ending}` file"), &demands.malformed)
            .help("list each file, or remove the key and use the usual place")
            .unsafe_fix(
                "List the files",
                (!files.is_empty()).then(|| Edit::replace(node.span, list)),
            );
        return None;
    }
    if let Some((fault, help)) = misplacement(tree, written, &resolved, root, form) {
        // A path of the right form costs only what it names.
        let is_well_formed =
            form != PathForm::Strict && written.starts_with("./") && demands.malformed.skips;
        let milder = Outcome::new(demands.malformed.severity, &demands.missing.does);
        let finding = report(cx, fault, if is_well_formed { &milder } else { &demands.malformed });
        // `../skills` is meant from the manifest's own folder.
        let from_manifest = written.strip_prefix("../").or((written == "..").then_some(""));
        let own = from_manifest.map(|rest| path::resolve(root, rest));
        match own.filter(|own| tree.resolve(own, root).is_ok()) {
            Some(own) => finding.suggest_instead(span, &respell(&own)),
            None => finding.help(help),
        };
        return None;
    }
    if let Some(fault) = form.fault(written) {
        let right = respell(&resolved);
        let is_harmless = form == PathForm::Below && is_usual;
        let severity = if is_harmless { Severity::Note } else { demands.malformed.severity };
        let finding = report(cx, fault, &Outcome { severity, ..demands.malformed.clone() });
        if form.fault(&right).is_some() {
            finding.help("move what it names into a folder of its own");
        } else {
            // Past a link, `..` may lead elsewhere than it reads.
            let is_safe = form == PathForm::Strict && !written.contains("..") && meant == written;
            let edit = (!right.contains(['"', '\''])).then(|| Edit::replace(span, &right));
            finding.help(format!("write {}", words::code(&right))).fix(
                Safety::safe_if(is_safe),
                "Respell the path",
                edit,
            );
        }
        return None;
    }
    let found = tree.resolve(&resolved, root);
    let linked = found
        .as_ref()
        .map_or_else(|error| *error != Unresolved::Missing, |found| found.path != resolved);
    let fault = match found {
        _ if linked && demands.form == PathForm::Strict => "passes through a link",
        Ok(found) if demands.folder && found.kind != EntryKind::Folder => {
            let fault = "is not a folder";
            if path::name(&resolved) == "SKILL.md" {
                let (skill, mut usual) = (path::folder(&resolved), usual_folders());
                let is_found = usual.any(|(it, folder)| it.adds && folder == path::folder(skill));
                let severity = if is_found { Severity::Note } else { demands.missing.severity };
                report(cx, fault, &Outcome { severity, ..demands.missing.clone() })
                    .suggest_instead(span, &respell(skill));
                return None;
            }
            fault
        }
        Ok(found) => return Some(found.path),
        Err(Unresolved::Outside(_)) => return None,
        Err(_) if tree.is_in_empty_submodule(&resolved, &cx.item.boundary) => return None,
        Err(_) => "leads to nothing",
    };
    let near = near_path(tree, &resolved, root);
    // Generators write the usual folder into every manifest, whether or not the plugin has one.
    let severity =
        if is_usual && near.is_none() { Severity::Note } else { demands.missing.severity };
    let finding = report(cx, fault, &Outcome { severity, ..demands.missing.clone() });
    match near {
        Some(near) if is_same_word(path::name(&near), path::name(&resolved)) => {
            finding.suggest_instead(span, &respell(&near))
        }
        Some(near) => finding.help(format!("did you mean {}?", words::code(&respell(&near)))),
        None => finding.help("correct the path, or remove it"),
    };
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
    if written.contains("://") {
        return Some(("is a URL", "give a path from the root of the package"));
    }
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

/// A path like `missing` whose last name is a near miss of something that is there.
fn near_path(tree: &Tree, missing: &str, root: &str) -> Option<String> {
    let folder = tree.resolve(path::folder(missing), root).ok()?;
    let listing = tree.list(&folder.path);
    let all = SimilarNames::of(&listing);
    let names =
        all.find(path::name(missing)).into_iter().map(|index| &*listing.entries[index].name);
    let names = names.filter(|name| *name != path::name(missing));
    Some(path::join(path::folder(missing), suggest::nearest(path::name(missing), names)?))
}
