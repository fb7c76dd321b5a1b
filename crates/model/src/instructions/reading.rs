//! Whether a host reads an instruction file that lies where it looks, and how much of it.

use rustc_hash::FxHashSet;
use skillsift_syntax::Node;

use crate::setup::{self, settings_at};
use crate::{Item, Scope, Target, Tree, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unread {
    /// The host reads this other file in its place.
    HiddenBy(String),
    /// This setting does not name it.
    NotNamed(&'static str),
}

/// How much of a host's budget is used up before a file.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limit: usize,
    pub used: usize,
}

pub fn why_unread(tree: &Tree, target: &Target) -> Option<Unread> {
    let root = target.root()?;
    // The file's path as the host's data writes it.
    let home = if root.is_personal() { "~/" } else { "" };
    let place = [home, path::below(&root.path, &root.base).unwrap_or_default()].concat();
    unread_at(tree, target, &root.base, &place)
}

/// The files that the host would read, were it not for the target's file.
pub fn hidden_files(tree: &Tree, target: &Target) -> Vec<String> {
    let Some(root) = target.root() else { return Vec::new() };
    let (base, own) = (&root.base, &root.path);
    let instructions = &target.profile.instructions;
    let losers = instructions.yields_to.keys().filter(|loser| {
        loser.starts_with('~') == root.is_personal()
            && tree.has(base, relative(loser))
            && unread_at(tree, target, base, loser) == Some(Unread::HiddenBy(own.clone()))
    });
    losers.map(|loser| path::join(base, relative(loser))).collect()
}

/// Whether `other` is the item's file, says what its `text` does, or only points back at it.
pub fn is_copy(tree: &Tree, item: &Item, other: &str, text: &str) -> bool {
    let Ok(other) = tree.read_text(other, &item.boundary) else { return true };
    // Copies often differ in their title, and in a line that names the host.
    let own: FxHashSet<_> = text.lines().map(str::trim).collect();
    let mut further = other.lines().map(str::trim).filter(|line| !own.contains(line));
    let points_back = other.len() < text.len() / 4 && other.contains(path::name(&item.path));
    points_back
        || (further.nth(2).is_none() && text.len() >= other.len() / 2 && own.len() > 4)
        || other.trim().lines().eq(text.trim().lines())
}

/// The files of the folders from `top` down to the target's come first.
pub fn budget(tree: &Tree, target: &Target, top: &str) -> Option<Budget> {
    let (instructions, root) = (&target.profile.instructions, target.root()?);
    let usual = instructions.budget.filter(|_| matches!(root.scope, Scope::Project))?;
    let set = settings(tree, target, top, instructions.budget_setting.as_deref());
    let limit =
        set.first().and_then(|figure| figure.replace('_', "").parse().ok()).unwrap_or(usual);
    let size_in = |folder: &str| {
        let places = target.profile.roots.iter().map(|root| &*root.path);
        let mut read = places.filter(|place| {
            tree.has(folder, place) && unread_at(tree, target, folder, place).is_none()
        });
        let file = tree.resolve(&path::join(folder, read.next()?), top).ok()?;
        Some(tree.size(&file.path))
    };
    let above = path::ancestors(&root.base).skip(1).take_while(|it| path::is_within(it, top));
    Some(Budget { limit, used: above.filter_map(size_in).sum() })
}

fn relative(place: &str) -> &str {
    place.trim_start_matches("~/")
}

fn unread_at(tree: &Tree, target: &Target, base: &str, place: &str) -> Option<Unread> {
    let instructions = &target.profile.instructions;
    let setting = instructions.naming_setting.as_deref();
    if instructions.opt_in.iter().any(|file| file == place)
        && !settings(tree, target, base, setting).iter().any(|name| name == place)
    {
        return setting.map(Unread::NotNamed);
    }
    let mut winners = instructions.yields_to.get(place)?.iter().map(|winner| relative(winner));
    let winner = winners.find(|winner| tree.has(base, winner))?;
    Some(Unread::HiddenBy(path::join(base, winner)))
}

/// The values of a key in the host's settings in `base`.
fn settings(tree: &Tree, target: &Target, base: &str, key: Option<&str>) -> Vec<String> {
    let mut values = Vec::new();
    for file in setup::files(tree, base, target.id()) {
        let document = file.document();
        for setting in key.map_or_else(Vec::new, |key| settings_at(document.data(), key)) {
            let value = &setting.entry.value;
            values.extend(value.one_or_many().filter_map(Node::text).map(Into::into));
        }
    }
    values
}
