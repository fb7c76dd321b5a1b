//! Screening the files of a stranger's package that belong to no item.

use skillsift_hosts::{Format, HostId, Kind};

use crate::check::guarded;
use crate::model::{Bundle, BundleEntry};
use crate::rules::screening::Profile;
use crate::{
    Category, Checked, Context, Document, Item, MAX_FILE_BYTES, Settings, Tree, path, rules,
};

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
    let bytes = has_hooks.then(|| tree.read(file, root, MAX_FILE_BYTES).ok())??;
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
        seats: Vec::new(),
        tentative: false,
        has_bundle: true,
        sample: false,
        untrusted: true,
    };
    guarded(&item, || {
        let document = Document::parse(item.path.clone(), text, format);
        let targets = Vec::from_iter(item.target(HostId::ClaudeCode));
        let bundle = Bundle { entries, ..Bundle::default() };
        let mut cx = Context::new(tree, settings, &item, &document, &targets, &bundle);
        cx.profile = Some(Profile::default());
        rules::check_content(&mut cx);
        let mut findings = cx.take_findings();
        findings.retain(|finding| finding.rule.category == Category::Screening);
        Checked { findings, summary: None, profile: cx.profile }
    })
}
