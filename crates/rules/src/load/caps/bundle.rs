//! Caps on one skill's folder.

use skillsift_hosts::{Cap, Counted, Kind, Outcome, Severity};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{BundleEntry, PassedOver, Target, Tree, files_below, path, words};

use super::Excess;
use crate::{Context, Rule, consequences, declare_rule};

declare_rule! {
    /// Finds a skill with more files or bytes than a host takes.
    ///
    /// ## Why it matters
    /// `agentty skill add` refuses a folder with over 128 files, over 8 MiB in all, or a file over
    /// 2 MiB; hidden files and `.git` count. The Claude API refuses an upload over 30 MB, and
    /// ClawHub one over 50 MiB or with a file over 10 MiB. These are notes for a skill that already
    /// lies where the host loads it.
    ///
    /// agentty also names only 32 bundled files to the model, which finds the others only if the
    /// body points to them.
    ///
    /// ## Known limits
    /// For an upload, hidden files and `node_modules` do not count, but files that an ignore file
    /// would keep out of it do.
    OVERSIZED_BUNDLE, "oversized-bundle", Load
}

declare_rule! {
    /// Finds a link in a skill's folder that a host leaves out.
    ///
    /// ## Why it matters
    /// `agentty skill add` and ClawHub copy a skill without its links, so the
    /// skill works for its author and lacks the file everywhere else. Replace the link with a copy.
    BUNDLED_LINK, "bundled-link", Load
}

const RESOURCE_DEPTH: usize = 3;

/// A file or a link below the skill's folder.
struct Held {
    path: String,
    is_link: bool,
    depth: usize,
    hidden: bool,
}

pub(super) fn check(cx: &mut Context<'_>) {
    const KINDS: [Counted; 5] = [
        Counted::Resources,
        Counted::BundleFiles,
        Counted::BundleBytes,
        Counted::FileBytes,
        Counted::BundleLinks,
    ];
    let mut held = None;
    for counted in KINDS {
        let mut breaches = Vec::new();
        for target in cx.targets {
            let Some(cap) = target.profile.caps.get(&counted) else { continue };
            let held = held.get_or_insert_with(|| walk(cx.tree, cx.item.folder()));
            let found = measure(cx, held, counted, cap).into_iter();
            breaches.extend(found.filter_map(|(file, count)| {
                Some((file, target, Excess::of(counted, cap, count)?))
            }));
        }
        breaches.sort_by(|a, b| a.0.cmp(&b.0));
        // One link is one defect whoever minds it, whereas each size has its own cap.
        for alike in breaches.chunk_by(|a, b| counted == Counted::BundleLinks && a.0 == b.0) {
            report(cx, alike);
        }
    }
}

/// Each file that a count belongs to, with the count.
fn measure(cx: &Context<'_>, held: &[Held], counted: Counted, cap: &Cap) -> Vec<(String, usize)> {
    let held = held.iter().filter(|one| !(cap.visible_only && one.hidden));
    let files = held.clone().filter(|one| !one.is_link);
    let size = |file: &Held| cx.tree.size(&file.path);
    let total = match counted {
        Counted::FileBytes => return files.map(|file| (file.path.clone(), size(file))).collect(),
        Counted::BundleLinks => {
            return held.filter(|one| one.is_link).map(|link| (link.path.clone(), 1)).collect();
        }
        Counted::BundleBytes => files.map(size).sum(),
        Counted::Resources => files
            .filter(|file| !file.hidden && file.depth <= RESOURCE_DEPTH)
            .filter(|file| path::name(&file.path) != "SKILL.md")
            .count(),
        _ => files.count(),
    };
    vec![(cx.item.path.to_string(), total)]
}

fn report(cx: &mut Context<'_>, breaches: &[(String, &Target, Excess)]) {
    let (file, _, excess) = &breaches[0];
    let outcomes: Vec<_> = breaches
        .iter()
        .map(|(_, target, Excess { cap, .. })| {
            match cap.on_install && target.root_match.is_some() {
                true => {
                    Outcome::new(Severity::Note, format!("loads it here, but {}", cap.over.does))
                }
                false => cap.over.clone(),
            }
        })
        .collect();
    let targets = breaches.iter().map(|breach| breach.1);
    let Some((severity, hosts, does)) = consequences(targets.zip(&outcomes)) else { return };
    let (rule, what, help): (&Rule, _, _) = match excess.counted {
        Counted::BundleLinks => (
            BUNDLED_LINK,
            format!("{} is a link", words::code(path::name(file))),
            "replace it with a copy",
        ),
        Counted::Resources => (
            OVERSIZED_BUNDLE,
            excess.what(Kind::Skill),
            "name in the body each file that the model needs",
        ),
        _ => (
            OVERSIZED_BUNDLE,
            excess.what(Kind::Skill),
            "move what the skill does not need out of its folder",
        ),
    };
    cx.report_file(file, rule, severity, format!("{what}: {does}")).hosts(hosts).help(help);
}

/// Unlike the bundle, this holds all that a copy of the folder would: nested skills and `.git` too.
fn walk(tree: &Tree, folder: &str) -> Vec<Held> {
    let held = |BundleEntry { path, kind }| {
        let names = path::below(&path, folder).unwrap_or_default().split('/');
        let hidden = names.clone().any(|name| name.starts_with('.') || name == "node_modules");
        Held { depth: names.count(), hidden, is_link: kind == EntryKind::Link, path }
    };
    files_below(tree, folder, PassedOver::Enter).into_iter().map(held).collect()
}
