//! Deciding what a file is, and which hosts it is for.

use std::sync::Arc;

use skillsift_hosts::{Defect, Format, HostId, Key, Kind, Profile};
use skillsift_syntax::Node;

use super::{Claim, Document, Item, Scope, Seat, Target, claims_above, manifest};
use crate::snapshot::EntryKind;
use crate::{HostChoice, Tree, path};

/// Folders that hold agents in a collection with no sign of a host.
const AGENT_FOLDERS: [&str; 3] = ["agents", "subagents", "sub-agents"];
/// Below one of these, a skill inside another skill is material for that skill.
const SAMPLE_FOLDERS: [&str; 10] = [
    "assets",
    "references",
    "templates",
    "template",
    "examples",
    "samples",
    "tests",
    "test",
    "fixtures",
    "evals",
];
/// Endings under which people save a file that a host wants under another.
const TEXT_ENDINGS: [&str; 6] = ["md", "markdown", "mdx", "mdc", "txt", "toml"];

/// A file, and the paths by which it was reached.
#[derive(Clone, Debug)]
pub struct Sighting<'a> {
    /// Only its last name can be a link.
    pub path: &'a str,
    /// Other paths that lead to it through links.
    pub aliases: &'a [String],
    /// The project that holds it. No link is followed out of this folder.
    pub boundary: &'a str,
    /// The user named this very file.
    pub named: bool,
}

/// A quick test of a path that is in no host's root: could [`Item::place`] accept it?
pub fn may_be_item(path: &str) -> bool {
    let name = path::name(path);
    if !name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md")) {
        return manifest::may_be(path);
    }
    is_skill_name(name) || by_suffix(path).next().is_some() || in_agent_folder(path)
}

fn is_skill_name(name: &str) -> bool {
    name.eq_ignore_ascii_case("SKILL.md")
}

fn in_agent_folder(path: &str) -> bool {
    path.rsplit('/').skip(1).take(3).any(|name| AGENT_FOLDERS.contains(&name))
}

fn by_suffix(path: &str) -> impl Iterator<Item = Target> {
    let has_suffix = move |profile: &Profile| {
        profile.kind != Kind::Manifest
            && profile.suffixes.iter().any(|suffix| path.ends_with(suffix))
    };
    let profiles = skillsift_hosts::profiles().filter(move |(_, profile)| has_suffix(profile));
    profiles.map(|(host, profile)| Target { host, profile, seat: None })
}

/// The folder of the nearest skill above `path`, within the project.
fn enclosing_skill<'a>(tree: &Tree, path: &'a str, boundary: &str) -> Option<&'a str> {
    let mut above =
        path::ancestors(path).skip(1).take_while(|above| path::is_within(above, boundary));
    above.find(|above| tree.list(above).skill_file().is_some())
}

impl Item {
    /// What the file is, going by its place alone; `None` if it is nothing to check.
    pub fn place(tree: &Tree, sighting: &Sighting<'_>) -> Option<Self> {
        let Sighting { path, boundary, .. } = *sighting;
        let mut item = Self {
            kind: Kind::Skill,
            format: if path.ends_with(".toml") { Format::Toml } else { Format::Markdown },
            path: path.into(),
            boundary: boundary.into(),
            seats: Vec::new(),
            tentative: false,
            has_bundle: false,
            sample: false,
            untrusted: false,
        };
        for route in sighting.aliases.iter().map(String::as_str).chain([path]) {
            claims_above(tree, route, |claim, seen| item.seats.extend(seat(tree, claim, seen)));
        }
        if is_skill_name(path::name(path)) {
            return item.into_skill(tree);
        }
        let skill = enclosing_skill(tree, path, boundary);
        if let Some(placed) = manifest::place(&item) {
            let mut between =
                skill.and_then(|skill| path::below(path, skill)).unwrap_or_default().split('/');
            let is_sample = !sighting.named && between.any(|name| SAMPLE_FOLDERS.contains(&name));
            return (!is_sample).then_some(placed);
        }
        // Inside a skill, only a root that starts there can make a file more than a bundled one.
        item.seats.retain(|seat| {
            *seat.path != *path
                || skill.is_none_or(|skill| path::is_within(&seat.claim.base, skill))
        });
        if item.seats.iter().any(|seat| seat.claim.in_use) {
            return Some(item.into_seated());
        }
        let by_suffix = by_suffix(path).next().is_some();
        let portable = sighting.named || in_agent_folder(path);
        let is_agent = path.ends_with(".md") && skill.is_none() && (by_suffix || portable);
        item.seats.retain(|seat| seat.claim.profile.kind == Kind::Agent);
        is_agent.then_some(Self { kind: Kind::Agent, tentative: !by_suffix, ..item })
    }

    fn into_skill(mut self, tree: &Tree) -> Option<Self> {
        if *tree.list(self.folder()).skill_file()?.name != *path::name(&self.path) {
            return None;
        }
        self.seats.retain(|seat| seat.claim.profile.kind == Kind::Skill);
        self.has_bundle = true;
        if let Some(outer) = enclosing_skill(tree, self.folder(), &self.boundary) {
            let mut between = path::below(self.folder(), outer).unwrap_or_default().split('/');
            let seated = self.seats.iter().filter(|seat| seat.claim.in_use);
            let (found, missed): (Vec<_>, Vec<_>) =
                seated.partition(|seat| seat.obstacle.is_none());
            let in_a_root = missed.iter().any(|seat| !path::is_within(&seat.claim.root, outer));
            self.sample = (found.is_empty() && in_a_root)
                || between.any(|name| SAMPLE_FOLDERS.contains(&name));
        }
        Some(self)
    }

    /// An agent, a command or a misnamed skill, by the nearest root that holds it.
    fn into_seated(mut self) -> Self {
        let in_use = self.seats.iter().filter(|seat| seat.claim.in_use);
        let nearest = in_use.min_by_key(|seat| (seat.obstacle.is_some(), seat.below.len()));
        self.kind = nearest.map_or(Kind::Agent, |seat| seat.claim.profile.kind);
        self.seats.retain(|seat| seat.claim.profile.kind == self.kind);
        let stem = path::stem(&self.path);
        let is_prose =
            stem.to_ascii_uppercase().starts_with("README") || !stem.contains(char::is_lowercase);
        let expected = |seat: &Seat| {
            let nested = seat.below.contains('/')
                && self.kind == Kind::Agent
                && !self.path.ends_with(".agent.md");
            seat.claim.in_use
                && seat.obstacle.is_none()
                && (seat.claim.profile.loads_readme || !(is_prose || nested))
        };
        self.tentative = !self.seats.iter().any(expected);
        self.has_bundle =
            self.kind == Kind::Skill && self.seats.iter().any(|seat| seat.below.contains('/'));
        self
    }

    /// The hosts to judge the item for; none if its content shows that it is nothing to check.
    pub fn targets(&self, choice: HostChoice, document: &Document<'_>) -> Vec<Target> {
        if manifest::is_recognised(self) {
            let chosen = |id| !matches!(choice, HostChoice::Named(hosts) if !hosts.contains(id));
            return manifest::targets(self, document)
                .filter(|target| chosen(target.id()))
                .collect();
        }
        let has = |key| document.entry(key).is_some();
        let seated = self.seats.iter().any(|seat| seat.claim.in_use);
        let convincing = if seated {
            has("name") || has("description")
        } else {
            self.looks_like_agent(document)
        };
        if self.tentative && !convincing {
            return Vec::new();
        }
        match choice {
            HostChoice::Named(hosts) => hosts.iter().filter_map(|id| self.target(id)).collect(),
            HostChoice::Infer if self.sample => vec![self.portable()],
            HostChoice::Infer => self.inferred(document),
        }
    }

    /// Documentation pages have `title` and `description`; agents have a name, tools or a mode.
    fn looks_like_agent(&self, document: &Document<'_>) -> bool {
        let count = |keys: &[&str]| keys.iter().filter(|key| document.entry(key).is_some()).count();
        let needed = if in_agent_folder(&self.path) { 2 } else { 3 };
        count(&["name", "description", "tools", "model", "mode"]) >= needed
    }

    fn inferred(&self, document: &Document<'_>) -> Vec<Target> {
        let in_use =
            |id| self.seats.iter().any(|seat| seat.claim.in_use && seat.claim.host.id == id);
        let named_for =
            |id| self.kind == Kind::Agent && by_suffix(&self.path).any(|target| target.id() == id);
        let mut hosts: Vec<_> =
            HostId::ALL.iter().copied().filter(|&id| in_use(id) || named_for(id)).collect();
        if hosts.is_empty() {
            let marked = skillsift_hosts::profiles().filter(|(_, profile)| {
                profile.kind == self.kind && has_marker(document.data(), profile.keys.iter())
            });
            hosts.extend(marked.map(|(host, _)| host.id));
        }
        if hosts.is_empty() {
            return vec![self.portable()];
        }
        hosts.into_iter().filter_map(|id| self.target(id)).collect()
    }

    /// One host's view: from its best seat if it has one, else as if the file were handed to it.
    pub fn target(&self, id: HostId) -> Option<Target> {
        let host = id.data();
        let seats = self.seats.iter().filter(|seat| seat.claim.host.id == id);
        let best = seats.min_by_key(|seat| {
            (seat.obstacle.is_some(), !seat.claim.declared, seat.claim.rank, seat.below.len())
        });
        let reads = |profile: &&Profile| {
            profile.kind == self.kind && profile.format == self.format && !profile.portable
        };
        let profile =
            best.map(|seat| seat.claim.profile).or_else(|| host.files.values().find(reads))?;
        Some(Target { host, profile, seat: best.cloned() })
    }

    fn portable(&self) -> Target {
        let mut profiles = skillsift_hosts::profiles();
        let found = profiles.find(|(_, profile)| profile.portable && profile.kind == self.kind);
        let (host, profile) = found.expect("only skills and agents can lack a host");
        Target { host, profile, seat: None }
    }
}

/// OpenClaw takes `metadata` as JSON5 text too.
fn has_marker_in_text(value: &Node<'_>, key: &Key) -> bool {
    let Some(text) = value.string().filter(|text| text.trim_start().starts_with('{')) else {
        return false;
    };
    key.keys.iter().any(|(name, nested)| nested.marker && text.contains(name.as_str()))
}

fn has_marker<'k>(data: &Node<'_>, mut keys: impl Iterator<Item = (&'k String, &'k Key)>) -> bool {
    keys.any(|(name, key)| {
        (key.marker || !key.keys.is_empty())
            && data.get(name).is_some_and(|value| {
                key.marker || has_marker(value, key.keys.iter()) || has_marker_in_text(value, key)
            })
    })
}

/// The file's place below a claim's root, if the host would look at it or the author thinks so.
fn seat(tree: &Tree, claim: &Arc<Claim>, seen: &str) -> Option<Seat> {
    let below = path::below(seen, &claim.root)?;
    let (profile, name) = (claim.profile, path::name(seen));
    let is_package_root = *claim.root == *claim.base;
    let in_package = matches!(claim.scope, Scope::Package(_));
    let folders = below.matches('/').count();
    let hidden = below.split('/').take(folders).any(|name| name.starts_with('.'));
    let ending = path::extension(name)?;
    let passed_over = profile.skipped_prefixes.iter().any(|prefix| name.starts_with(prefix));
    let is_text = TEXT_ENDINGS.contains(&&*ending.to_ascii_lowercase())
        || manifest::format(name) == Some(profile.format);
    if passed_over || (is_package_root && hidden) || !is_text {
        return None;
    }
    let (expected, actual, depth) = match profile.kind {
        Kind::Skill => ("SKILL.md", name, folders),
        _ => (profile.format.extension(), ending, folders + 1),
    };
    let misnamed = !actual.eq_ignore_ascii_case(expected);
    let too_deep = profile.depth.is_some_and(|limit| depth > limit);
    let stray_skill =
        folders == 0 || (folders == 1 && name.to_ascii_lowercase().starts_with("skill"));
    let unrelated = match profile.kind {
        Kind::Skill => misnamed && (!stray_skill || is_package_root),
        _ => misnamed && profile.roots.get(claim.rank).is_some_and(|root| root.shared),
    };
    if unrelated || (too_deep && claim.selective) {
        return None;
    }
    let is_link = |path: &str| {
        tree.resolve(path::folder(path), "").is_ok_and(|parent| {
            tree.list(&parent.path).kind_of(path::name(path)) == Some(EntryKind::Link)
        })
    };
    // Without these two the host does not look at the file at all, so it is no seat unless it says why.
    let absent = [(!claim.declared, Defect::Undeclared), (misnamed, Defect::FileName)];
    let minds = |defect: Defect| profile.on.contains_key(&defect);
    let obstacle = match absent.into_iter().find(|(applies, _)| *applies) {
        Some((_, defect)) => Some(minds(defect).then_some(defect)?),
        None => [
            Defect::TooDeep,
            Defect::InRoot,
            Defect::HiddenFolder,
            Defect::FileNameCase,
            Defect::LinkedFile,
            Defect::LinkedFolder,
        ]
        .into_iter()
        .filter(|&defect| minds(defect))
        .find(|defect| match defect {
            Defect::TooDeep => too_deep,
            Defect::InRoot => depth == 0 && !in_package,
            Defect::HiddenFolder => hidden,
            Defect::FileNameCase => actual != expected,
            Defect::LinkedFile => is_link(seen),
            _ => folders > 0 && is_link(path::folder(seen)),
        }),
    };
    Some(Seat { claim: claim.clone(), path: seen.into(), below: below.into(), obstacle })
}
