//! The names that are in use around an item.

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::{Format, Kind};

use super::{Item, skill_file};
use crate::snapshot::EntryKind;
use crate::{Document, Tree, path};

/// A longer command has steps of its own, whatever it says of a skill.
const MAX_HANDOVER: usize = 2000;
/// Two texts on one subject share this many words by chance.
const FEW_WORDS: usize = 10;

/// The values of `name` in the files and skills directly in one folder.
struct Names(FxHashSet<String>);

/// For each name, the subfolders of one folder that hold a folder of that name.
struct Categories(FxHashMap<Box<str>, Vec<String>>);

impl Item {
    /// Whether another item beside this one goes by `name`, in its frontmatter or by its place.
    /// For `cloud/setup`, the skill `local/setup` counts too, since both are installed side by side.
    pub fn has_neighbour_named(&self, tree: &Tree, name: &str) -> bool {
        let own = if self.has_bundle() { self.folder() } else { &self.path };
        let holder = path::folder(own);
        if !path::is_within(holder, &self.boundary) {
            return false;
        }
        let is_other = |place: String| place != own && tree.exists(&place);
        let file = path::extension(&self.path).filter(|_| !self.has_bundle());
        let place = file.map_or(name.to_owned(), |ending| format!("{name}.{ending}"));
        is_other(path::join(holder, &place))
            || self.has_bundle() && has_cousin(tree, own, &self.boundary, name)
            || tree.list(holder).cache.get(|| names(tree, holder)).0.contains(name)
    }

    /// Whether `root` directly holds a skill with this one's folder name and description.
    pub fn has_copy_in(&self, tree: &Tree, root: &str, document: &Document<'_>) -> bool {
        let other = format!("{root}/{}/SKILL.md", path::name(self.folder()));
        tree.read_text(&other, &self.boundary).is_ok_and(|text| {
            Document::parse(other, &text, Format::Markdown).value("description")
                == document.value("description")
        })
    }

    /// Whether the instructions of the project at `base` send the model to this file by its path.
    pub fn is_named_in_instructions(&self, tree: &Tree, base: &str) -> bool {
        struct Instructions(String);
        let read =
            |name| tree.read_text(&path::join(base, name), &self.boundary).unwrap_or_default();
        let listing = tree.list(base);
        let all =
            listing.cache.get(|| Instructions(["AGENTS.md", "CLAUDE.md"].map(read).join("\n")));
        path::below(&self.path, base)
            .is_some_and(|inside| inside.contains('/') && all.0.contains(inside))
    }

    /// Whether it is a command with this `body` that adds little to the skill of its name beside it:
    /// it hands over to the skill, or two of its words in three are the skill's too.
    pub fn repeats_its_skill(&self, tree: &Tree, body: &str) -> bool {
        if self.kind != Kind::Command {
            return false;
        }
        let name = path::stem(&self.path).trim_end_matches(".prompt");
        let skill = format!("{}/skills/{name}/SKILL.md", path::folder(self.folder()));
        let Ok(skill) = tree.read_text(&skill, &self.boundary) else { return false };
        let (own, skill) = (body.to_lowercase(), skill.to_lowercase());
        let (own_words, skill_words) = (long_words(&own), long_words(&skill));
        let shared = own_words.intersection(&skill_words).count();
        let names_a_skill =
            ["skill", "скилл", "技能", "スキル", "스킬"].iter().any(|it| own.contains(it));
        own.len() < MAX_HANDOVER && names_a_skill && own.contains(name)
            || skill.trim_end().ends_with(own.trim())
            || 3 * shared > 2 * own_words.len() && shared >= FEW_WORDS
    }
}

/// Whether a folder beside the one that holds `skill` has a skill called `name`.
pub(crate) fn has_cousin(tree: &Tree, skill: &str, boundary: &str, name: &str) -> bool {
    let holder = path::folder(skill);
    let above = path::folder(holder);
    path::is_within(above, boundary) && {
        let listing = tree.list(above);
        let mut places =
            listing.cache.get(|| categories(tree, above)).0.get(name).into_iter().flatten();
        places.any(|it| it != holder && skill_file(tree, &path::join(it, name)).is_some())
    }
}

fn long_words(text: &str) -> FxHashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).collect()
}

fn categories(tree: &Tree, folder: &str) -> Categories {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for entry in tree.list(folder).entries.iter().filter(|it| it.kind != EntryKind::File) {
        let category = path::join(folder, &entry.name);
        let Some((_, listing)) = tree.folder(&category) else { continue };
        for inner in listing.entries.iter().filter(|it| it.kind != EntryKind::File) {
            found.entry(inner.name.clone()).or_default().push(category.clone());
        }
    }
    Categories(found)
}

fn names(tree: &Tree, folder: &str) -> Names {
    let listing = tree.list(folder);
    let files = listing.entries.iter().filter_map(|entry| {
        let place = path::join(folder, &entry.name);
        match entry.kind {
            EntryKind::Folder => skill_file(tree, &place),
            _ => place.ends_with(".md").then_some(place),
        }
    });
    let name = |file: String| {
        let text = tree.read_text(&file, folder).ok()?;
        Document::parse(file, &text, Format::Markdown).value("name").map(Into::into)
    };
    Names(files.filter_map(name).collect())
}
