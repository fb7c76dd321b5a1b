//! A file's place below a host's root, and what keeps the host from finding it there.

use std::sync::Arc;

use skillsift_hosts::{Capability, Defect, Kind};
use skillsift_syntax::prose::FolderKind;

use super::{Scope, SearchRoot};
use crate::{Document, Tree, path};

/// Endings under which people save a file that a host wants under another.
const TEXT_ENDINGS: [&str; 8] = ["md", "markdown", "mdx", "mdc", "txt", "toml", "yaml", "yml"];

/// A file's place below one root of one host.
#[derive(Clone, Debug)]
pub struct RootMatch {
    pub search_root: Arc<SearchRoot>,
    /// The path by which the host reaches the file, links and all.
    pub path: Arc<str>,
    /// The part of `path` below the root.
    pub below: Box<str>,
    /// Why the host does not find it there.
    pub obstacle: Option<Defect>,
}

/// A path below a root, measured against what the host expects there.
struct Candidate<'a> {
    search_root: &'a SearchRoot,
    path: &'a str,
    below: &'a str,
    /// How many folders lie between the root and the file.
    folders: usize,
    /// A skill's file name, or another file's ending: as the host wants it, and as it is.
    wanted: &'a str,
    actual: &'a str,
}

impl RootMatch {
    /// How `path` lies in the root, if the host would look at the file or its author seems to think so.
    pub(crate) fn find(tree: &Tree, search_root: &Arc<SearchRoot>, path: &str) -> Option<Self> {
        let below = path::below(path, &search_root.path)?;
        let (profile, name) = (search_root.profile, path::name(path));
        let (wanted, actual) = if profile.kind.has(Capability::Bundle) {
            ("SKILL.md", name)
        } else if below.is_empty() && !profile.kind.has(Capability::Name) {
            // The root is this very file, whatever its ending.
            (name, name)
        } else {
            let parts = profile.ending().matches('.').count();
            let dot = name.rmatch_indices('.').take(parts + 1).last().filter(|dot| dot.0 > 0)?;
            (profile.ending(), &name[dot.0 + 1..])
        };
        let candidate = Candidate {
            search_root,
            path,
            below,
            folders: below.matches('/').count(),
            wanted,
            actual,
        };
        if !candidate.is_meant_for_the_host() || candidate.is_companion(tree) {
            return None;
        }
        // Settings that only a link brings to a wrong place are at home somewhere else.
        let is_linked = || tree.resolve(path, "").is_ok_and(|real| real.path != path);
        if !search_root.declared && !profile.kind.has(Capability::Prose) && is_linked() {
            return None;
        }
        let minds = |defect: &Defect| search_root.profile.on.contains_key(defect);
        let obstacle = match candidate.overlooked() {
            // A file that the host never looks at matches only so that a finding can say why.
            Some(defect) => Some(Some(defect).filter(minds)?),
            None => {
                HINDRANCES.into_iter().filter(minds).find(|&defect| candidate.has(tree, defect))
            }
        };
        Some(Self {
            search_root: search_root.clone(),
            path: path.into(),
            below: below.into(),
            obstacle,
        })
    }
}

const HINDRANCES: [Defect; 8] = [
    Defect::HiddenFolder,
    Defect::TooDeep,
    Defect::InRoot,
    Defect::BelowSkillFile,
    Defect::InsideSkill,
    Defect::FileNameCase,
    Defect::LinkedFile,
    Defect::LinkedFolder,
];

impl Candidate<'_> {
    fn is_meant_for_the_host(&self) -> bool {
        let (search_root, profile, name) =
            (self.search_root, self.search_root.profile, path::name(self.path));
        let is_whole_package = *search_root.path == *search_root.base;
        let is_text = path::extension(name).is_some_and(|ending| {
            TEXT_ENDINGS.iter().any(|text| text.eq_ignore_ascii_case(ending))
        }) || Document::data_format(name) == Some(profile.format)
            || self.actual == self.wanted;
        let could_be_a_slip = match profile.kind {
            Kind::Skill => {
                let named_alike =
                    self.folders == 1 && name.to_ascii_lowercase().starts_with("skill");
                !is_whole_package
                    && (self.folders == 0 || named_alike)
                    && Document::data_format(name).is_none()
            }
            // Beside a host's `hooks.json` lie the scripts and notes that go with it.
            kind if !kind.has(Capability::Prose) => false,
            _ => !profile.roots.get(search_root.rank).is_some_and(|root| root.shared),
        };
        let is_left_out = profile.skipped_prefixes.iter().any(|prefix| name.starts_with(prefix))
            || profile
                .skipped_folders
                .iter()
                .any(|it| self.below.split('/').any(|name| name == it))
            || (is_whole_package && self.is_hidden())
            || ((search_root.selective || self.is_parked()) && self.is_too_deep());
        // A package names each such file, and a folder of them has no subfolders.
        let is_out_of_reach = !profile.kind.has(Capability::Prose)
            && match search_root.scope {
                Scope::Package(_) if profile.kind.has(Capability::Commands) => {
                    !self.below.is_empty() || Document::data_format(name) != Some(profile.format)
                }
                _ => self.is_too_deep(),
            };
        is_text && !is_out_of_reach && !is_left_out && (could_be_a_slip || !self.is_misnamed())
    }

    /// Data that goes with agents or commands, or the same one in another host's format.
    fn is_companion(&self, tree: &Tree) -> bool {
        let (kind, stem) = (self.search_root.profile.kind, path::stem(self.path));
        let is_data = Document::data_format(self.path).is_some();
        let in_package = matches!(self.search_root.scope, Scope::Package(_));
        !kind.has(Capability::Bundle)
            && self.is_misnamed()
            && (is_data && (stem == "config" || self.folders > 0)
                || kind == Kind::Command && in_package
                || tree.has(path::folder(self.path), &format!("{stem}.{}", self.wanted)))
    }

    /// Moving a skill down into such a folder is how people switch it off.
    fn is_parked(&self) -> bool {
        let top = path::first_name(self.below);
        top.starts_with('_') || FolderKind::of(top) == Some(FolderKind::Record)
    }

    fn overlooked(&self) -> Option<Defect> {
        let parent = path::folder(&self.search_root.path);
        match &self.search_root.scope {
            Scope::Package(package)
                if !self.search_root.declared
                    && *path::folder(&package.manifest) != *package.root
                    && path::is_within(parent, path::folder(&package.manifest)) =>
            {
                Some(Defect::BesideManifest)
            }
            Scope::Package(_) if !self.search_root.declared => Some(Defect::Undeclared),
            _ if !self.search_root.declared => Some(Defect::Misplaced),
            _ => self.is_misnamed().then_some(Defect::FileName),
        }
    }

    fn has(&self, tree: &Tree, defect: Defect) -> bool {
        match defect {
            Defect::TooDeep => self.is_too_deep(),
            Defect::InRoot => {
                self.depth() == 0 && !matches!(self.search_root.scope, Scope::Package(_))
            }
            Defect::BelowSkillFile => {
                matches!(self.search_root.scope, Scope::Package(_))
                    && self.folders > 0
                    && tree.has(&self.search_root.path, "SKILL.md")
            }
            Defect::HiddenFolder => self.is_hidden(),
            Defect::InsideSkill => {
                let mut above =
                    path::ancestors(self.path).skip(2).take(self.folders.saturating_sub(1));
                above.any(|folder| tree.list(folder).skill_file().is_some())
            }
            Defect::FileNameCase => self.actual != self.wanted,
            Defect::LinkedFile => tree.is_link(self.path),
            Defect::LinkedFolder => {
                let is_followed = self.search_root.profile.follows_links_in_home
                    && self.search_root.is_personal();
                !is_followed && self.folders > 0 && tree.is_link(path::folder(self.path))
            }
            _ => false,
        }
    }

    fn depth(&self) -> usize {
        self.folders + usize::from(!self.search_root.profile.kind.has(Capability::Bundle))
    }

    fn is_too_deep(&self) -> bool {
        self.search_root.profile.depth.is_some_and(|limit| self.depth() > limit)
    }

    fn is_hidden(&self) -> bool {
        self.below.split('/').take(self.folders).any(|name| name.starts_with('.'))
    }

    fn is_misnamed(&self) -> bool {
        !self.actual.eq_ignore_ascii_case(self.wanted)
    }
}
