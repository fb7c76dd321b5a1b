//! A file to check, and the hosts that it is for.

mod bundle;
mod companions;
mod hosts;
mod install;
mod lookalikes;
pub mod manifest;
mod name;
mod neighbours;
mod package;
mod placement;
mod readme_installs;
mod root_match;
mod search_root;
mod targets;
mod unfinished;

use std::sync::Arc;

use skillsift_hosts::{Defect, Format, Host, HostId, HostSet, Kind, Outcome, Profile};
use skillsift_syntax::ProblemKind;
use skillsift_syntax::prose::FolderKind;

pub use bundle::{Bundle, BundleEntry, PASSED_OVER, PassedOver, files_below};
pub use hosts::add_explicit_roots;
pub(crate) use install::Install;
pub use name::place_name;
pub(crate) use neighbours::has_cousin;
pub use package::Package;
pub use placement::{FoundFile, is_language, may_be_item};
pub use readme_installs::readme_installs;
pub use root_match::RootMatch;
pub use search_root::{Scope, SearchRoot, search_roots, search_roots_above, skill_file};
pub use targets::HostChoice;

use crate::path;

/// A file that a host reads, of any [`Kind`].
#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub format: Format,
    /// The main file. Only its last name can be a link.
    pub path: Arc<str>,
    /// The project that holds it. No link is followed out of this folder.
    pub boundary: Arc<str>,
    /// Every root that holds it, also of hosts that are not in use here.
    pub root_matches: Vec<RootMatch>,
    /// For a skill in no root, the hosts that its collection says to install it for.
    pub installed_for: HostSet,
    pub recognition: Recognition,
    pub extent: Extent,
    pub purpose: Purpose,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recognition {
    Certain,
    /// Its place suggests what it is, but it counts only if its content agrees.
    Tentative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    File,
    /// A skill with a folder of its own, which a stray file in a root does not have.
    Folder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Live,
    /// A sample inside a skill, or a test fixture, which no host is meant to load.
    Sample,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Own,
    /// A stranger's package: nothing in its bundle is passed over.
    Stranger,
}

impl Item {
    /// Ends the path of a skill or a prompt that is a string in a manifest. It is never shown.
    pub const EMBEDDED: &str = "#embedded.md";

    pub fn is_embedded(&self) -> bool {
        self.path.ends_with(Self::EMBEDDED)
    }

    /// Files of a stranger's package that no host's root holds, for screening alone.
    pub fn stray(kind: Kind, path: &str, boundary: &str) -> Self {
        Self { origin: Origin::Stranger, ..Self::unplaced(kind, Format::Json, path, boundary) }
    }

    /// A file of the user's own that no root holds yet.
    fn unplaced(kind: Kind, format: Format, path: &str, boundary: &str) -> Self {
        Self {
            kind,
            format,
            path: path.into(),
            boundary: boundary.into(),
            root_matches: Vec::new(),
            installed_for: HostSet::default(),
            recognition: Recognition::Certain,
            extent: Extent::File,
            purpose: Purpose::Live,
            origin: Origin::Own,
        }
    }

    pub fn is_tentative(&self) -> bool {
        self.recognition == Recognition::Tentative
    }

    pub fn has_bundle(&self) -> bool {
        self.extent == Extent::Folder
    }

    pub fn is_sample(&self) -> bool {
        self.purpose == Purpose::Sample
    }

    pub fn is_untrusted(&self) -> bool {
        self.origin == Origin::Stranger
    }

    /// The folder that holds the main file.
    pub fn folder(&self) -> &str {
        path::folder(&self.path)
    }

    /// The name that its place suggests: that of its own folder, or else of its file.
    pub fn own_name(&self) -> &str {
        let stem = path::stem(&self.path).trim_end_matches(".agent").trim_end_matches(".skill");
        match self.kind == Kind::Skill && (self.has_bundle() || stem.eq_ignore_ascii_case("skill"))
        {
            true => path::name(self.folder()),
            false => stem,
        }
    }

    /// The folder that holds the whole item, its bundle included.
    pub fn holder(&self) -> &str {
        if self.has_bundle() { path::folder(self.folder()) } else { self.folder() }
    }

    /// Every root that holds it.
    pub fn roots(&self) -> impl Iterator<Item = &SearchRoot> {
        self.root_matches.iter().map(|root_match| &*root_match.search_root)
    }

    /// Whether it lies in a root of the home directory.
    pub fn is_personal(&self) -> bool {
        self.roots().any(SearchRoot::is_personal)
    }

    /// The first package with a root that holds it.
    pub fn package(&self) -> Option<&Arc<Package>> {
        self.roots().find_map(SearchRoot::package)
    }

    /// Whether `file`, which belongs to the item, may be broken on purpose. That holds even if the
    /// user named it, since a commit hook names every file that has changed.
    pub fn is_test_material(&self, file: &str) -> bool {
        let inside = path::below(path::folder(file), self.folder()).unwrap_or_default();
        self.is_sample() || self.is_fixture(&self.boundary) || FolderKind::Fixture.is_in(inside)
    }
}

/// One host's view of an item.
#[derive(Clone, Debug)]
pub struct Target {
    pub host: &'static Host,
    pub profile: &'static Profile,
    /// `None` where the item is in none of the host's roots.
    pub root_match: Option<RootMatch>,
}

impl Target {
    pub fn id(&self) -> HostId {
        self.host.id
    }

    /// The subject of a message about this target.
    pub fn subject(&self) -> &'static str {
        let portable_agent = self.profile.portable && self.profile.kind == Kind::Agent;
        if portable_agent { "a host" } else { &self.host.name }
    }

    /// The root in which the host finds the item.
    pub fn root(&self) -> Option<&SearchRoot> {
        Some(&self.root_match.as_ref()?.search_root)
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        self.root()?.package()
    }

    /// The folder of the project whose own root holds the item.
    pub fn project(&self) -> Option<&str> {
        self.root().filter(|root| matches!(root.scope, Scope::Project)).map(|root| &*root.base)
    }

    /// The host reads the file from a root that is another host's, or nobody's.
    pub fn is_guest(&self) -> bool {
        let root = self.root().and_then(|root| self.profile.roots.get(root.rank));
        root.is_some_and(|root| root.shared)
    }

    /// What the host does about `defect`, if it minds.
    pub fn on(&self, defect: Defect) -> Option<&'static Outcome> {
        let in_package = self.package().and_then(|_| self.profile.on_in_package.get(&defect));
        in_package.or_else(|| self.profile.on.get(&defect))
    }

    /// Whether the host reads a file with this problem as if there were none.
    pub fn tolerates(&self, problem: &ProblemKind) -> bool {
        match problem {
            ProblemKind::Empty => self.profile.tolerates.contains(&Defect::EmptyBody),
            ProblemKind::Comment => self.profile.tolerates.contains(&Defect::Comment),
            ProblemKind::TrailingComma => self.profile.tolerates.contains(&Defect::TrailingComma),
            _ => false,
        }
    }

    /// The outcome of the first of `defects` that the host minds.
    pub fn on_first(&self, defects: &[Defect]) -> Option<&'static Outcome> {
        defects.iter().find_map(|&defect| self.on(defect))
    }
}
