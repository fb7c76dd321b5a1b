//! Screening files that belong to no item: a plugin's hooks, and the rest of a stranger's package.

use std::collections::BTreeSet;

use skillsift_hosts::{Format, HostId, Kind};
use skillsift_model::{Bundle, BundleEntry, Document, Item, MAX_FILE_BYTES, Tree, manifest, path};
use skillsift_rules as rules;
use skillsift_rules::{Category, Context, Finding, Profile, Settings};
use skillsift_syntax::Node;

use crate::Checked;
use crate::check::guarded;

/// Screens `entries`, which are sorted by path and lie within `root`, as the bundle of a skill
/// whose main file is empty.
pub fn screen_loose_files(
    tree: &Tree,
    settings: &Settings,
    root: &str,
    entries: Vec<BundleEntry>,
) -> Checked {
    if entries.is_empty() {
        return Checked::default();
    }
    screen(tree, settings, root, (&path::join(root, "SKILL.md"), "", Format::Markdown), entries)
}

/// Screens a plugin's or a project's file of hooks, whose commands run with no prompt. `None` if
/// the file is something else, or cannot be read.
pub fn screen_hooks(tree: &Tree, settings: &Settings, root: &str, file: &str) -> Option<Checked> {
    let in_host_folder = path::name(path::folder(file)).starts_with('.');
    let has_hooks = match path::name(file) {
        "settings.json" | "settings.local.json" => in_host_folder,
        name => name == "hooks.json",
    };
    has_hooks.then(|| read_hooks(tree, settings, root, file))?
}

/// What screening finds in the files of hooks that a plugin's manifest brings with it. A stranger's
/// package is left out, since every file of that is screened anyway.
pub(crate) fn plugin_hooks(cx: &Context<'_>) -> Vec<Finding> {
    if cx.item.is_untrusted() || !cx.targets.iter().any(|target| target.profile.name == "plugin") {
        return Vec::new();
    }
    let root = manifest::root(&cx.item.path);
    let declared = cx.document.data().get("hooks").into_iter();
    let declared = declared.flat_map(|value| value.items().iter().chain([value]));
    let names = declared.filter_map(Node::string).chain(["hooks/hooks.json"]);
    let files: BTreeSet<_> = names.map(|name| path::resolve(root, name)).collect();
    let inside = files.iter().filter(|file| path::is_within(file, root));
    let screened = inside.filter_map(|file| read_hooks(cx.tree, cx.settings, root, file));
    screened.flat_map(|checked| checked.findings).collect()
}

fn read_hooks(tree: &Tree, settings: &Settings, root: &str, file: &str) -> Option<Checked> {
    let bytes = tree.read(file, root, MAX_FILE_BYTES).ok()?;
    // A program under this name must be left to be reported as one.
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'))?;
    Some(screen(tree, settings, root, (file, text, Format::Json), Vec::new()))
}

fn screen(
    tree: &Tree,
    settings: &Settings,
    root: &str,
    (main_file, text, format): (&str, &str, Format),
    entries: Vec<BundleEntry>,
) -> Checked {
    let item = Item {
        kind: Kind::Skill,
        format: Format::Markdown,
        path: main_file.into(),
        boundary: root.into(),
        root_matches: Vec::new(),
        recognition: skillsift_model::Recognition::Certain,
        extent: skillsift_model::Extent::Folder,
        purpose: skillsift_model::Purpose::Live,
        origin: skillsift_model::Origin::Stranger,
    };
    guarded(&item, || {
        let document = Document::parse(item.path.clone(), text, format);
        let targets = Vec::from_iter(item.target(HostId::ClaudeCode));
        let bundle = Bundle { entries, ..Bundle::default() };
        let mut cx = Context::new(tree, settings, &item, &document, &targets, &bundle);
        cx.profile = Some(Profile::default());
        rules::check_content(&mut cx);
        let mut findings = rules::finish(&mut cx);
        findings.retain(|finding| finding.rule.category == Category::Screening);
        Checked { findings, summary: None, profile: cx.profile }
    })
}
