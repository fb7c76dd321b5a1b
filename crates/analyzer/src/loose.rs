//! Screening the files of a stranger's package that belong to no item.

use skillsift_hosts::{Format, HostId, Kind};

use crate::check::guarded;
use crate::model::{Bundle, BundleEntry};
use crate::rules::screening::Profile;
use crate::{Category, Checked, Context, Document, Item, Settings, Tree, path, rules};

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
    let item = Item {
        kind: Kind::Skill,
        format: Format::Markdown,
        path: path::join(root, "SKILL.md").into(),
        boundary: root.into(),
        seats: Vec::new(),
        tentative: false,
        has_bundle: true,
        sample: false,
        untrusted: true,
    };
    guarded(&item, || {
        let document = Document::parse(item.path.clone(), "", item.format);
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
