//! A case's file as the model crate sees it, for predictions that no command prints.

use std::sync::Arc;

use skillsift_hosts::HostId;
use skillsift_model::snapshot::Memory;
use skillsift_model::{Document, FoundFile, Item, Target, Tree};

use super::{Case, File};

/// Calls `read` with the only file of `case`, placed in `/project`.
pub fn with_file<T>(
    host: &str,
    case: &Case,
    read: impl FnOnce(&Item, &Target, &Document<'_>) -> T,
) -> T {
    let Some((path, File::Text(text))) = case.files.first_key_value() else {
        panic!("{} has no text", case.name)
    };
    let (path, mut memory) = (&*format!("/project/{path}"), Memory::default());
    memory.add_file(path, text.as_str());
    let tree = Tree::new(Arc::new(memory), None);
    let found = FoundFile { path, aliases: &[], boundary: "/project", named: false };
    let item = Item::place(&tree, &found).unwrap();
    let id = HostId::ALL.iter().find(|id| id.as_str() == host).unwrap();
    read(&item, &item.target(*id).unwrap(), &Document::parse(path, text, item.format))
}
