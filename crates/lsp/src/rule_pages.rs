//! Rule pages as files in the user's cache folder, so that a diagnostic's link works offline.

use std::cell::RefCell;
use std::path::PathBuf;
use std::{env, fs};

use rustc_hash::FxHashMap;
use skillsift_rules::Rule;
use tower_lsp_server::ls_types::Uri;

#[derive(Default)]
pub struct RulePages(RefCell<FxHashMap<&'static str, Option<Uri>>>);

impl RulePages {
    /// `None` where the cache folder cannot be written; the diagnostic then has no link.
    pub fn link(&self, rule: &Rule) -> Option<Uri> {
        self.0.borrow_mut().entry(rule.name).or_insert_with(|| write(rule)).clone()
    }
}

fn write(rule: &Rule) -> Option<Uri> {
    let folder = cache_folder()?.join("skillsift").join(env!("CARGO_PKG_VERSION"));
    let file = folder.join(format!("{}.md", rule.name));
    let page = format!("# {}\n\n{}", rule.name, rule.page());
    if fs::read_to_string(&file).ok().as_ref() != Some(&page) {
        fs::create_dir_all(&folder).ok()?;
        fs::write(&file, page).ok()?;
    }
    Uri::from_file_path(file)
}

fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    named
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(usual)))
}
