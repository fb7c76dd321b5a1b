//! The little that is kept of a file once it has been checked.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use skillsift_hosts::{Counted, HostId, Identity, Kind, Role};
use skillsift_model::hosts::agentty::effects;
use skillsift_model::{Document, Item, Location, Target, Tree, path, place_name, words};
use skillsift_syntax::Span;

use crate::Suppression;

const MANUAL: &str = "disable-model-invocation";

#[derive(Clone, Debug)]
pub struct Summary {
    /// See [`Item::is_sample`].
    pub sample: bool,
    /// See [`Item::is_test_material`].
    pub is_test_material: bool,
    pub kind: Kind,
    pub path: Arc<str>,
    /// The value of `name`, or else the file.
    pub anchor: Location,
    /// `name`, or else what the file's place calls it.
    pub name: String,
    pub description: Option<String>,
    /// The value of `source`.
    pub source: Option<String>,
    /// The effects that it declares, by their canonical names; `None` without the key.
    pub effects: Option<Vec<&'static str>>,
    /// `disable-model-invocation` is on.
    pub manual_only: bool,
    /// See [`Item::repeats_its_skill`].
    pub repeats_its_skill: bool,
    pub body_tokens: usize,
    /// Equal for equal text, whatever the line endings.
    pub text_hash: u64,
    /// One for each target, in the same order.
    pub statuses: Vec<LoadStatus>,
    pub references: Vec<Reference>,
    /// For the hosts whose files are compared by more than their names.
    pub links: Option<Arc<dyn Any + Send + Sync>>,
    /// The skills and agents that a manifest defines within itself, by name.
    pub holds: Vec<(Kind, String)>,
    /// From the comments in its main file and in the files that it links to.
    pub suppressions: Vec<Suppression>,
}

/// How an item stands with one host, before it is compared with others.
#[derive(Clone, Debug)]
pub struct LoadStatus {
    pub target: Target,
    /// The name by which the host tells it from others.
    pub identity: String,
    /// Why the host does not load it.
    pub skipped: Option<String>,
    /// The host does not offer it to the model.
    pub manual_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    InFrontmatter,
    /// As the argument of a tool that the model is told to call.
    InBody,
    /// With its plugin's name in front, as in `/sea:tides`.
    WithPrefix,
    /// In settings or in a sentence. These also name what each user has, so only a near miss counts.
    InPassing,
}

/// One file naming a skill or an agent.
#[derive(Clone, Debug)]
pub struct Reference {
    /// [`Role::Skills`] or [`Role::Agents`].
    pub role: Role,
    pub written: Written,
    pub name: String,
    pub location: Location,
    /// The places in `statuses` of the hosts that read it.
    pub targets: Vec<usize>,
}

impl Reference {
    pub fn kind(&self) -> Kind {
        if self.role == Role::Skills { Kind::Skill } else { Kind::Agent }
    }
}

impl Summary {
    /// The hosts that weigh it against all their items, whatever the names: to follow rosters and
    /// actions, or to count them against a cap that `total` items would pass.
    pub fn pools(&self, total: usize) -> impl Iterator<Item = HostId> {
        let counted = [Counted::Loaded, Counted::Listed, Counted::RootItems];
        let targets = self.statuses.iter().map(|status| &status.target);
        let pooled = targets.filter(move |target| {
            let mut caps = counted.iter().filter_map(|counted| target.profile.caps.get(counted));
            self.links.is_some() || caps.any(|cap| total > cap.max)
        });
        pooled.map(|target| target.id())
    }

    /// Makes it that of a file which is only screened, and so is compared with no other.
    pub fn set_aside(&mut self) {
        self.kind = Kind::Other;
        (self.statuses, self.references, self.links, self.holds, self.suppressions) =
            Default::default();
    }

    /// A manifest goes by the skill that it holds.
    pub fn take_skill(&mut self, skill: &Document<'_>) {
        if let Some(name) = skill.value("name") {
            name.clone_into(&mut self.name);
        }
        self.description = skill.value("description").map(str::to_owned);
        self.body_tokens = words::estimate_tokens(&skill.text()[skill.body()]);
    }

    pub fn new(tree: &Tree, item: &Item, document: &Document<'_>, targets: &[Target]) -> Self {
        let name = document.value("name");
        let anchor = document.data().get("name").filter(|_| name.is_some());
        let status = |target: &Target| LoadStatus {
            identity: identity(item, target, document),
            target: target.clone(),
            skipped: None,
            manual_only: target.profile.keys.contains_key(MANUAL) && target.is_on(document, MANUAL),
        };
        let text = document.text();
        Self {
            kind: item.kind,
            sample: item.is_sample(),
            is_test_material: item.is_test_material(&item.path),
            path: item.path.clone(),
            anchor: document.file.locate(anchor.map_or(Span::default(), |node| node.inner_span())),
            name: name.unwrap_or(place_name(item.kind, &item.path)).to_owned(),
            description: document.value("description").map(str::to_owned),
            source: document.value("source").map(str::to_owned),
            effects: effects::declared(document),
            manual_only: targets.iter().any(|target| target.is_on(document, MANUAL)),
            repeats_its_skill: item.repeats_its_skill(tree, &text[document.body()]),
            body_tokens: words::estimate_tokens(&text[document.body()]),
            text_hash: match text.contains('\r') {
                true => FxBuildHasher.hash_one(text.replace("\r\n", "\n")),
                false => FxBuildHasher.hash_one(text),
            },
            statuses: targets.iter().map(status).collect(),
            references: Vec::new(),
            links: None,
            holds: Vec::new(),
            suppressions: Vec::new(),
        }
    }
}

pub fn identity(item: &Item, target: &Target, document: &Document<'_>) -> String {
    let root_match = target.root_match.as_ref();
    let kind = target.profile.kind;
    let place = place_name(kind, root_match.map_or(&item.path, |root_match| &root_match.path));
    let below = match root_match.map(|root_match| &*root_match.below).and_then(path::parent) {
        Some(folders) if kind == Kind::Skill => folders.to_owned(),
        Some(folders) => path::join(folders, place),
        None => place.to_owned(),
    };
    let in_package = target.package().is_some();
    let name = target.declared_name(document);
    match target.profile.identity {
        // A plugin's agent is known by its subfolders too.
        Identity::Name if in_package && item.kind == Kind::Agent => {
            let name = name.as_deref().unwrap_or(place);
            path::parent(&below)
                .map_or(name.to_owned(), |folders| path::join(folders, name).replace('/', ":"))
        }
        Identity::Name => name.unwrap_or_else(|| place.to_owned()),
        Identity::Place if in_package && item.kind == Kind::Skill => {
            name.unwrap_or_else(|| place.to_owned())
        }
        Identity::Place => place.to_owned(),
        // `commands/quote/SKILL.md` is the command `quote`.
        Identity::Path if place == "SKILL" && below.contains('/') => {
            path::folder(&below).replace('/', ":")
        }
        // A manifest may list `quote` itself as a folder of commands.
        Identity::Path if place == "SKILL" && in_package => path::name(item.folder()).to_owned(),
        Identity::Path => below.replace('/', ":"),
        Identity::NameOrPath => name.unwrap_or(below),
        Identity::NameOrSlug => name.unwrap_or_else(|| words::slug(&below)),
        Identity::Id => match document.value("id") {
            Some(id) => id.to_owned(),
            None => format!("subagent-{}", name.as_deref().unwrap_or(place)),
        },
    }
}
