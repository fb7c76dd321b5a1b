//! Rule pages and previews as read-only files in the user's cache folder, for editors that can only open a file.

use std::cell::RefCell;
use std::path::PathBuf;
use std::{env, fs};

use rustc_hash::FxHashMap;
use skillsift_project::snapshot_path;
use skillsift_rules::Rule;
use tower_lsp_server::ls_types::Uri;

#[derive(Default)]
pub struct RulePages(RefCell<FxHashMap<&'static str, Option<Uri>>>);

impl RulePages {
    /// `None` where the cache folder cannot be written; the diagnostic then has no link.
    pub fn link(&self, rule: &Rule) -> Option<Uri> {
        let mut links = self.0.borrow_mut();
        links.entry(rule.name).or_insert_with(|| write(rule.name, &of_rule(rule.name)?)).clone()
    }
}

pub fn of_rule(name: &str) -> Option<String> {
    Some(format!("# {name}\n\n{}", skillsift_rules::named(name)?.page()))
}

pub fn write(name: &str, markdown: &str) -> Option<Uri> {
    let folder = cache_folder()?.join("skillsift").join(env!("CARGO_PKG_VERSION"));
    let file = folder.join(format!("{name}.md"));
    if fs::read_to_string(&file).ok().as_deref() != Some(markdown) {
        fs::create_dir_all(&folder).ok()?;
        let _ = fs::remove_file(&file);
        fs::write(&file, markdown).ok()?;
    }
    let mut permissions = fs::metadata(&file).ok()?.permissions();
    permissions.set_readonly(true);
    let _ = fs::set_permissions(&file, permissions);
    crate::uri::from_path(&snapshot_path(&file))
}

fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
    let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    named
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(usual)))
}
