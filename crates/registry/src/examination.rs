//! Examining a package that nobody vouches for. Every file of it is either checked as part of an
//! item or screened by itself, and nothing in it can change how.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde_json::Value;
use skillsift_analyzer as analyzer;
use skillsift_analyzer::Checked;
use skillsift_hosts::{Format, HostId};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{
    self as model, Bundle, BundleEntry, Document, FoundFile, Location, MAX_FILE_BYTES, Tree,
    decode, path, words,
};
use skillsift_project::Config;
use skillsift_project::archive::Fault;
use skillsift_report::JsonFinding;
use skillsift_rules::{Configuration, Finding, Summary, package};

use crate::digest::{Contents, Witness};
use crate::mount::Mount;
use crate::package::{Conduct, Item, Package};
use crate::record::{Evidence, Kind, NotScreened, Tokens, is_flag, quoted, single_spaced};

/// With fewer files than this, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 32;

pub struct Examination<'a> {
    pub config: &'a Config,
    /// The operator named a configuration. Without one there is nothing to sift findings by.
    pub has_config_file: bool,
    pub mount: Mount,
    /// The package's path on disk.
    pub place: &'a str,
    /// The package's path in the output.
    pub shown: String,
}

impl Examination<'_> {
    pub fn run(&self) -> Package {
        let Mount { root, files, .. } = &self.mount;
        let witness = Arc::new(Witness::new(self.mount.tree.clone(), root));
        let (tree, config) = (&self.mount.tree.through(witness.clone()), self.config);
        let mut package = Package::new(self.shown.clone());
        package.contents.partial =
            self.mount.faults.iter().any(|it| matches!(it, Fault::Unread(_)));
        let mut items = Vec::new();
        let mut covered = FxHashSet::default();
        let mut wire_manifests = Vec::new();
        let check = |file: &BundleEntry| {
            let mut item = place(tree, &file.path, root, file.path == *root)?;
            item.boundary = self.mount.project_of(&item).into();
            Some((config.check(tree, &item), item))
        };
        // A scan has every core busy with a package already.
        let is_alone = rayon::current_thread_index().is_none();
        let checked: Vec<_> = match is_alone && files.len() >= PARALLEL_FROM {
            true => files.par_iter().with_max_len(8).filter_map(check).collect(),
            false => files.iter().filter_map(check).collect(),
        };
        for (mut checked, item) in checked {
            // Without a summary the item was not judged, so its files are screened with the rest.
            let Some(mut summary) = checked.summary.take() else {
                package.rest.absorb(self.conduct(checked));
                continue;
            };
            covered.insert(item.path.to_string());
            if item.has_bundle() {
                let bundle = Bundle::list(tree, item.folder(), &item.path, true);
                covered.extend(bundle.entries.into_iter().map(|entry| entry.path));
            }
            if is_wire_manifest(&summary)
                && let Some(manifest) = read_json(tree, &item)
            {
                describe_wire_skill(&mut summary, &manifest);
                wire_manifests.push(manifest);
            }
            let conduct = self.conduct(checked);
            match kind_of(&summary) {
                Some(kind) => items.push((kind, item, summary, conduct)),
                None => package.rest.absorb(conduct),
            }
        }
        self.screen_the_rest(tree, &mut package, covered);

        for file in files {
            package.contents.add(&witness, &file.path, file.kind, self.show(&file.path));
        }
        for (kind, item, summary, conduct) in items {
            package.items.push(self.item(kind, &item, summary, conduct, &package.contents));
        }
        package.items.sort_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
        package.wire_manifest = wire_manifests.pop().filter(|_| wire_manifests.is_empty());
        package
    }

    /// Adds the files that no item has `covered`, and what is wrong with the package as a whole.
    fn screen_the_rest(&self, tree: &Tree, package: &mut Package, mut covered: FxHashSet<String>) {
        let Mount { root, files, faults, .. } = &self.mount;
        let settings = self.config.settings(root);
        let holds_items = !covered.is_empty();
        for file in files.iter().filter(|file| file.kind == EntryKind::File) {
            if let Some(hooks) = analyzer::screen_hooks(tree, settings, root, &file.path) {
                package.rest.absorb(self.conduct(hooks));
                covered.insert(file.path.clone());
            }
        }
        let loose = files.iter().filter(|file| !covered.contains(&file.path));
        let loose =
            loose.map(|file| BundleEntry { path: file.path.clone(), kind: file.kind }).collect();
        let mut checked = analyzer::screen_loose_files(tree, settings, root, loose);
        checked.findings.extend(faults.iter().map(|fault| match fault {
            Fault::Unsafe(message) => package::unsafe_archive(root, message),
            Fault::Unread(message) => package::unreadable(root, message),
        }));
        if !holds_items && !package.contents.partial {
            package.is_empty = true;
            checked.findings.push(package::empty(root));
        }
        package.rest.absorb(self.conduct(checked));
    }

    fn item(
        &self,
        kind: Kind,
        item: &model::Item,
        summary: Summary,
        conduct: Conduct,
        contents: &Contents,
    ) -> Item {
        let path = self.show(if item.has_bundle() { item.folder() } else { &item.path });
        let own = contents.part(&path);
        let loading =
            summary.statuses.iter().filter(|status| status.skipped.is_none() && !item.is_sample());
        let description = summary.description.as_deref();
        Item {
            kind,
            path,
            name: Some(quoted(&summary.name)),
            description: description.map(quoted),
            source: summary.source.as_deref().map(quoted),
            hosts: loading.map(|status| status.target.id().as_str().to_owned()).collect(),
            tokens: Tokens {
                listing: [&summary.name, description.unwrap_or_default()]
                    .map(words::estimate_tokens)
                    .iter()
                    .sum(),
                body: summary.body_tokens,
            },
            declared_effects: summary
                .effects
                .map(|list| list.into_iter().map(str::to_owned).collect()),
            digest: own.digest(),
            files: own.len(),
            conduct,
        }
    }

    fn conduct(&self, checked: Checked) -> Conduct {
        let profile = checked.profile.unwrap_or_default();
        let evidence = |location: Location, text: Option<&str>| {
            let excerpt = quoted(text.or(marked(&location)).unwrap_or_default());
            Evidence { path: self.show(&location.path), line: location.start.line + 1, excerpt }
        };
        let (effects, hosts) = (profile.effects.into_iter(), profile.hosts.into_iter());
        let (at_load, not_screened) =
            (profile.at_load.into_iter(), profile.not_screened.into_iter());
        let findings =
            self.sifted(checked.findings).into_iter().map(|finding| self.finding(finding));
        let mut conduct = Conduct {
            effects: effects.map(|(effect, place)| (effect, evidence(place, None))).collect(),
            contacts: hosts.map(|(host, place)| (quoted(&host), evidence(place, None))).collect(),
            load_commands: at_load
                .map(|(command, place)| evidence(place, Some(&command)))
                .collect(),
            not_screened: not_screened
                .map(|it| NotScreened {
                    path: self.show(&it.path),
                    reason: it.reason,
                    may_run: it.may_run,
                })
                .collect(),
            findings: findings.collect(),
            omitted: 0,
        };
        conduct.list_unread_files();
        conduct
    }

    /// What the operator's configuration leaves of the findings.
    fn sifted(&self, findings: Vec<Finding>) -> Vec<Finding> {
        let Self { config, has_config_file, .. } = self;
        if !has_config_file || findings.is_empty() {
            return findings;
        }
        let mut findings = config.sift(&self.mount.confined(), findings, []).findings;
        // The operator knows a file of an archive by the path that is shown for it.
        findings.retain(|finding| {
            let below = path::below(&finding.location.path, &self.mount.root).unwrap_or_default();
            !finding
                .pin
                .as_ref()
                .is_some_and(|pin| config.accepts(&path::join(self.place, below), pin))
        });
        findings
    }

    fn finding(&self, mut finding: Finding) -> JsonFinding {
        // Nobody fixes a stranger's files in place.
        finding.fix = None;
        let mut shown = JsonFinding::new(&finding, &self.mount.root);
        shown.path = self.show(&finding.location.path);
        shown.payload = marked(&finding.location).filter(|_| is_flag(&shown)).map(single_spaced);
        for (shown, related) in shown.related.iter_mut().zip(&finding.related) {
            shown.path = self.show(&related.location.path);
        }
        shown
    }

    /// The path of one of the package's files in the output.
    fn show(&self, path: &str) -> String {
        match path::relative(path, &self.mount.root) {
            relative if relative == "." => self.shown.clone(),
            relative if self.shown == "." => relative,
            relative => path::join(&self.shown, &relative),
        }
    }
}

fn read_json(tree: &Tree, item: &model::Item) -> Option<Value> {
    let bytes = tree.read(&item.path, &item.boundary, MAX_FILE_BYTES).ok()?;
    serde_json::from_str(decode(&bytes).text.trim_start_matches('\u{feff}')).ok()
}

/// A Wire manifest goes by the skill inside it, or else by its app.
fn describe_wire_skill(summary: &mut Summary, manifest: &Value) {
    if let Some(app) = manifest["app"]["id"].as_str() {
        app.clone_into(&mut summary.name);
    }
    let text = manifest["skill"].as_str().unwrap_or_default();
    summary.take_skill(&Document::parse(summary.path.clone(), text, Format::Markdown));
}

/// The text of a location, as far as its excerpt goes.
fn marked(location: &Location) -> Option<&str> {
    let excerpt = location.excerpt.as_ref()?;
    excerpt.text.get(excerpt.mark.start..excerpt.mark.end).filter(|text| !text.is_empty())
}

/// What the file is, with nothing in its bundle passed over.
pub fn place(tree: &Tree, path: &str, boundary: &str, named: bool) -> Option<model::Item> {
    let item = model::Item::place(tree, &FoundFile { path, aliases: &[], boundary, named })?;
    Some(model::Item { origin: model::Origin::Stranger, ..item })
}

/// A manifest is no item of its own, except Wire's, which carries the skill inside it.
pub fn kind_of(summary: &Summary) -> Option<Kind> {
    match summary.kind {
        skillsift_hosts::Kind::Agent => Some(Kind::Agent),
        skillsift_hosts::Kind::Manifest if !is_wire_manifest(summary) => None,
        _ => Some(Kind::Skill),
    }
}

fn is_wire_manifest(summary: &Summary) -> bool {
    let is_for_wire = summary.statuses.iter().any(|status| status.target.id() == HostId::Wire);
    is_for_wire && summary.kind == skillsift_hosts::Kind::Manifest
}
