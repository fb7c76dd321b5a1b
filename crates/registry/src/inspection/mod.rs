//! Checking a package that nobody vouches for. Every file of it is either checked as part of an
//! item or screened by itself, and nothing in it can change how.

mod evidence;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skillsift_analyzer as analyzer;
use skillsift_analyzer::Checked;
use skillsift_hosts::{Kind, Severity};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{
    BundleEntry, FoundFile, Item, MAX_FILE_BYTES, Origin, Package, Tree, path, skill_file, words,
};
use skillsift_project::Config;
use skillsift_project::archive::Fault;
use skillsift_rules::{Configuration, Summary, package};

use crate::behaviours::Behaviours;
use crate::digest::{Contents, HashingSource};
use crate::mount::Mount;
use crate::package::{CheckedPackage, Member};
use crate::record::{RecordKind, Tokens, quoted};

/// With fewer files than this, handing them to other threads costs more than it saves.
const PARALLEL_FROM: usize = 64;

pub struct Inspection<'a> {
    config: &'a Config,
    /// The file that `config` is from.
    config_file: Option<&'a str>,
    mount: &'a Mount,
    /// The mount's tree, which hashes what is read through it.
    tree: Tree,
}

/// An item that a host reads.
struct Judged {
    item: Item,
    summary: Summary,
    behaviours: Behaviours,
}

/// The behaviours of what is in no skill or agent, by the root of the plugin around it.
type Surroundings<'a> = BTreeMap<Option<&'a str>, Behaviours>;

pub fn inspect(config: &Config, config_file: Option<&str>, mount: &Mount) -> CheckedPackage {
    let source = Arc::new(HashingSource::new(mount));
    let inspection =
        Inspection { config, config_file, mount, tree: mount.tree.through(source.clone()) };
    let mut around = Surroundings::new();
    let judged = inspection.check_items(&mut around);
    inspection.screen_the_rest(&judged, &mut around);

    let is_empty = judged.is_empty() && mount.plugins.is_empty() && !mount.is_partial();
    let faults = mount.faults.iter().map(|fault| match fault {
        Fault::Unsafe(message) => package::unsafe_archive(&mount.root, message),
        Fault::Unread(message) => package::unreadable(&mount.root, message),
    });
    let findings = faults.chain(is_empty.then(|| package::empty(&mount.root))).collect();
    let mut rest = inspection.behaviours(Checked { findings, ..Checked::default() });

    let mut apps = judged.iter().filter(|it| is_app_manifest(&it.summary));
    let app = apps.next().filter(|_| apps.next().is_none());
    let app_manifest = app.and_then(|app| inspection.read(&app.item));
    let mut members = inspection.members(judged, &mut around);
    rest.absorb(around.remove(&None).unwrap_or_default());
    let mut contents = Contents::read(mount, &source);
    for script in members.iter().map(|it| &it.behaviours).chain([&rest]).flat_map(|it| &it.scripts)
    {
        contents.add_script(mount, &source, script);
    }
    for member in &mut members {
        let own = contents.part(&member.path);
        (member.digest, member.files) = (own.digest(), own.len());
    }
    CheckedPackage { path: mount.shown.clone(), contents, members, rest, app_manifest, is_empty }
}

impl<'a> Inspection<'a> {
    fn check_items(&self, around: &mut Surroundings<'a>) -> Vec<Judged> {
        let Self { config, mount, tree, .. } = self;
        let check = |file: &BundleEntry| {
            let found = FoundFile {
                path: &file.path,
                aliases: &[],
                boundary: &mount.root,
                named: file.path == mount.root,
            };
            let mut item = mount.may_be_item(&file.path).then(|| place(tree, &found))??;
            item.boundary = mount.project_of(&item).into();
            let mut checked = config.check(tree, &item);
            Some((item, checked.summary.take(), self.behaviours(checked)))
        };
        let checked: Vec<_> = match mount.files.len() >= PARALLEL_FROM {
            true => mount.files.par_iter().with_max_len(8).filter_map(check).collect(),
            false => mount.files.iter().filter_map(check).collect(),
        };
        let mut judged = Vec::new();
        for (item, summary, behaviours) in checked {
            match summary {
                Some(summary) => judged.push(Judged { item, summary, behaviours }),
                // It was not judged, so its files are screened with the rest.
                None => {
                    around.entry(mount.plugin_around(&item.path)).or_default().absorb(behaviours)
                }
            }
        }
        judged
    }

    /// Screens the files that no item has screened, those of each plugin together.
    fn screen_the_rest(&self, judged: &[Judged], around: &mut Surroundings<'a>) {
        let Self { config, mount, tree, .. } = self;
        let settings = config.settings(&mount.root);
        let mut screened: FxHashSet<&str> = judged.iter().map(|it| &*it.item.path).collect();
        for file in mount.files.iter().filter(|file| file.kind == EntryKind::File) {
            if !screened.contains(&*file.path) {
                let plugin = mount.plugin_around(&file.path);
                let root = plugin.unwrap_or(&mount.root);
                if let Some(hooks) = analyzer::screen_hooks(tree, settings, root, &file.path) {
                    around.entry(plugin).or_default().absorb(self.behaviours(hooks));
                    screened.insert(&file.path);
                }
            }
        }
        let with_bundles = judged.iter().filter(|it| it.item.has_bundle());
        let bundles: FxHashSet<&str> = with_bundles.map(|it| it.item.folder()).collect();
        let ends_a_bundle = |folder: &&str| {
            bundles.contains(folder)
                || mount.plugins.contains_key(*folder)
                || skill_file(tree, folder).is_some()
        };
        let mut loose = BTreeMap::<_, Vec<_>>::new();
        for file in mount.files.iter().filter(|file| !screened.contains(&*file.path)) {
            let owner = mount.folders_above(&file.path).find(ends_a_bundle);
            if !owner.is_some_and(|folder| bundles.contains(folder)) {
                let entry = BundleEntry { path: file.path.clone(), kind: file.kind };
                loose.entry(mount.plugin_around(&file.path)).or_default().push(entry);
            }
        }
        for (plugin, files) in loose {
            let root = plugin.unwrap_or(&mount.root);
            let checked = analyzer::screen_loose_files(tree, settings, root, files);
            around.entry(plugin).or_default().absorb(self.behaviours(checked));
        }
    }

    /// A set-up file counts towards the plugin around it, or else towards the whole package. It is
    /// a member only of a package that has no other.
    fn members(&self, judged: Vec<Judged>, around: &mut Surroundings<'a>) -> Vec<Member> {
        let mount = self.mount;
        let mut plugins: BTreeMap<&str, Member> = (mount.plugins.iter())
            .map(|(root, declared)| (&**root, self.plugin(declared)))
            .collect();
        let has_others = !plugins.is_empty() || judged.iter().any(|it| !is_setup(&it.summary));
        let mut members = Vec::new();
        for judged in judged {
            if !is_setup(&judged.summary) || !has_others {
                members.push(self.member(judged));
                continue;
            }
            let root = mount.plugin_around(&judged.item.path);
            if let Some(root) = root {
                let plugin = plugins.get_mut(root).expect("each root has its member");
                describe_plugin(plugin, root, &mount.plugins[root], &judged.summary);
            }
            around.entry(root).or_default().absorb(judged.behaviours);
        }
        for (root, plugin) in plugins {
            let behaviours = around.remove(&Some(root)).unwrap_or_default();
            members.push(Member { behaviours, ..plugin });
        }
        members.sort_by_cached_key(|member| {
            let names = member.path.split('/').filter(|name| *name != ".").map(str::to_owned);
            (names.collect::<Vec<_>>(), member.kind != RecordKind::Plugin)
        });
        members
    }

    fn plugin(&self, declared: &[Arc<Package>]) -> Member {
        let mut hosts: Vec<_> = declared.iter().map(|it| it.host.id.as_str().to_owned()).collect();
        hosts.sort_unstable();
        hosts.dedup();
        Member {
            kind: RecordKind::Plugin,
            noun: declared[0].noun(),
            path: self.mount.show(&declared[0].root),
            name: Some(quoted(&declared[0].name)),
            hosts,
            ..Member::default()
        }
    }

    fn member(&self, Judged { item, summary, mut behaviours }: Judged) -> Member {
        let loading =
            summary.statuses.iter().filter(|it| it.skipped.is_none() && !item.is_sample());
        let hosts: Vec<_> = loading.map(|status| status.target.id().as_str().to_owned()).collect();
        // An operator who has switched off the finding that says why is not told again.
        behaviours.has_unloaded_item = hosts.is_empty()
            && !item.is_sample()
            && behaviours.findings.iter().any(|finding| finding.severity > Severity::Note)
            && !behaviours.not_screened.iter().any(|it| it.path == self.mount.show(&item.path));
        let targets = summary.statuses.iter().map(|status| &status.target);
        let by_name = targets.filter(|target| target.profile.installs_by_name);
        let installed_by_name = by_name.map(|target| target.subject()).collect();
        let setup_file = is_setup(&summary);
        let name = match &summary.description {
            None if is_app_manifest(&summary) => self.app_id(&item),
            _ if setup_file => Some(path::name(&item.path).to_owned()),
            _ => None,
        };
        let (name, description) = (name.unwrap_or(summary.name), summary.description.as_deref());
        let (kind, noun) = match summary.kind {
            kind if setup_file => (RecordKind::Plugin, kind.noun()),
            Kind::Agent => (RecordKind::Agent, "agent"),
            _ => (RecordKind::Skill, "skill"),
        };
        let listing = [&name, description.unwrap_or_default()].map(words::estimate_tokens);
        Member {
            kind,
            noun,
            setup_file,
            path: self.mount.show(if item.has_bundle() { item.folder() } else { &item.path }),
            name: Some(quoted(&name)),
            description: description.map(quoted),
            source: summary.source.as_deref().map(quoted),
            hosts,
            tokens: Tokens { listing: listing.iter().sum(), body: summary.body_tokens },
            declared_effects: (summary.effects).map(|it| it.into_iter().map(Into::into).collect()),
            behaviours,
            installed_by_name,
            ..Member::default()
        }
    }

    fn read(&self, item: &Item) -> Option<Vec<u8>> {
        self.tree.read(&item.path, &item.boundary, MAX_FILE_BYTES).ok()
    }

    fn app_id(&self, item: &Item) -> Option<String> {
        Some(crate::review::parse_app(&self.read(item)?)?["app"]["id"].as_str()?.to_owned())
    }
}

/// Takes what a plugin's own manifest says of it, if `file` is that.
fn describe_plugin(plugin: &mut Member, root: &str, declared: &[Arc<Package>], file: &Summary) {
    let is_manifest = |package: &Arc<Package>| {
        let layout = package.host.package.as_ref();
        layout.is_some_and(|layout| path::below(&file.path, root) == Some(&layout.manifest))
    };
    if declared.iter().any(is_manifest) {
        plugin.description = plugin.description.take().or(file.description.as_deref().map(quoted));
        for status in file.statuses.iter().filter(|status| status.skipped.is_some()) {
            plugin.hosts.retain(|host| host != status.target.id().as_str());
        }
    }
}

/// What the file is, with nothing in its bundle passed over.
pub fn place(tree: &Tree, file: &FoundFile<'_>) -> Option<Item> {
    Some(Item { origin: Origin::Stranger, ..Item::place(tree, file)? })
}

/// Hooks, servers, settings, instructions and manifests: what neither is nor holds a skill or an agent.
fn is_setup(summary: &Summary) -> bool {
    !matches!(summary.kind, Kind::Skill | Kind::Agent | Kind::Command) && summary.holds.is_empty()
}

/// A manifest with no fixed name describes no folder: its skills are written into it.
fn is_app_manifest(summary: &Summary) -> bool {
    let has_no_name = summary.statuses.iter().all(|it| it.target.profile.suffixes.is_empty());
    summary.kind == Kind::Manifest && has_no_name
}
