//! Which folder is taken for the project, for each purpose.

use std::sync::Arc;

use skillsift_model::snapshot::Memory;
use skillsift_model::{FoundFile, Item, RootFor, Tree, project_root};

const SKILL: &str = "/work/tools/kits/maps/quote/SKILL.md";

/// For a check from `/elsewhere`, a review, a pin, paths and uses, within the boundary `/work`.
fn roots(others: &[&str]) -> [String; 5] {
    let mut files = Memory::default();
    others.iter().chain([&SKILL]).for_each(|file| files.add_file(file, "{}"));
    let tree = Tree::new(Arc::new(files), None);
    let found = FoundFile { path: SKILL, aliases: &[], boundary: "/work", named: false };
    let item = &Item::place(&tree, &found).unwrap();
    let check = RootFor::Check { working_directory: "/elsewhere" };
    [check, RootFor::Review(item), RootFor::Pin, RootFor::Paths(item), RootFor::Uses(item)]
        .map(|purpose| project_root(&tree, item.folder(), purpose).to_owned())
}

#[test]
fn the_nearest_repository_is_the_root_for_every_purpose() {
    let others = ["/work/.git/HEAD", "/work/tools/kits/.git/HEAD", "/work/tools/LICENSE"];
    assert_eq!(roots(&others), ["/work/tools/kits"; 5]);
}

#[test]
fn without_git_a_licence_widens_no_boundary() {
    let (own, top) = ("/work/tools/kits/maps/quote", "/work/tools");
    assert_eq!(roots(&[]), [own, own, own, "/work", own]);
    assert_eq!(roots(&["/work/tools/LICENSE"]), [own, own, top, top, own]);
}

#[test]
fn without_git_uses_are_looked_for_in_the_whole_marketplace() {
    let [.., uses] = roots(&["/work/tools/.claude-plugin/marketplace.json"]);
    assert_eq!(uses, "/work/tools");
}
