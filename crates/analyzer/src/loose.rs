//! Screening the files of a stranger's package that belong to no item.

use skillsift_hosts::Kind;
use skillsift_model::{Bundle, BundleEntry, Document, Item, MAX_FILE_BYTES, Tree, path};
use skillsift_rules as rules;
use skillsift_rules::{Context, Profile, Settings};

use crate::Checked;
use crate::check::guarded;

/// Screens `entries` together. They are sorted by path and lie within `root`.
pub fn screen_loose_files(
    tree: &Tree,
    settings: &Settings,
    root: &str,
    entries: Vec<BundleEntry>,
) -> Checked {
    if entries.is_empty() {
        return Checked::default();
    }
    let item = Item::stray(Kind::Other, &format!("{root}/"), root);
    screen(tree, settings, &item, "", &Bundle { entries, ..Bundle::default() })
}

/// Screens a file that is named like one of hooks or servers, though no host's root holds it: a
/// plugin needs no manifest. `None` if the file is something else, or cannot be read.
pub fn screen_hooks(tree: &Tree, settings: &Settings, root: &str, file: &str) -> Option<Checked> {
    let in_host_folder = path::name(path::folder(file)).starts_with('.');
    let kind = match path::name(file) {
        "settings.json" | "settings.local.json" if in_host_folder => Kind::Settings,
        "hooks.json" => Kind::Hooks,
        ".mcp.json" | "mcp.json" => Kind::Mcp,
        _ => return None,
    };
    let bytes = tree.read(file, root, MAX_FILE_BYTES).ok()?;
    // A program under this name must be left to be reported as one.
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'))?;
    Some(screen(tree, settings, &Item::stray(kind, file, root), text, &Bundle::default()))
}

fn screen(tree: &Tree, settings: &Settings, item: &Item, text: &str, bundle: &Bundle) -> Checked {
    guarded(item, || {
        let document = Document::parse(item.path.clone(), text, item.format);
        let mut cx = Context::new(tree, settings, item, &document, &[], bundle);
        cx.profile = Some(Profile::default());
        crate::content::check(&mut cx);
        Checked { findings: rules::finish(&mut cx), summary: None, profile: cx.profile }
    })
}
