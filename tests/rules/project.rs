//! A project in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillsift_model::snapshot::Memory;
use skillsift_model::{HostChoice, Tree, path};
use skillsift_project::{Config, Search, discover, run};
use skillsift_rules::{Finding, Settings};

const ROOT: &str = "/project";

#[derive(Clone, Default)]
pub struct Project {
    /// By path from the project's root, or from the home directory after `~/`.
    pub files: BTreeMap<String, Content>,
    pub settings: Settings,
    /// What to check; by default, all of it.
    pub paths: Vec<String>,
}

#[derive(Clone)]
pub enum Content {
    Text { text: String, executable: bool },
    Link(String),
}

pub fn absolute(written: &str) -> String {
    path::resolve(ROOT, &written.replacen("~/", "/home/", 1))
}

impl Project {
    pub fn set_hosts(&mut self, names: &str) {
        let hosts = names.split(',').map(|name| name.trim().parse().unwrap());
        self.settings.hosts = HostChoice::Named(hosts.collect());
    }

    pub fn check(&self) -> Vec<Finding> {
        let mut memory = Memory::default();
        memory.add_file(&absolute(".git/HEAD"), "");
        for (path, content) in &self.files {
            match content {
                Content::Text { text, executable: true } => {
                    memory.add_executable(&absolute(path), &**text)
                }
                Content::Text { text, .. } => memory.add_file(&absolute(path), &**text),
                Content::Link(target) => memory.add_link(&absolute(path), target),
            }
        }
        let tree = Tree::new(Arc::new(memory), Some("/home".into()));
        let mut paths: Vec<_> = self.paths.iter().map(|path| absolute(path)).collect();
        paths.extend(self.paths.is_empty().then(|| ROOT.to_owned()));
        let user = self.files.keys().any(|path| path.starts_with("~/"));
        let search = Search { paths: &paths, working_directory: ROOT, user };
        let config = Config::from(self.settings.clone());
        run(&tree, &config, discover(&tree, &config, search).unwrap()).findings
    }

    /// A copy with the finding's fix applied, and the text of the fixed file.
    pub fn fixed(&self, finding: &Finding) -> Option<(Self, String)> {
        let mut copy = self.clone();
        let mut files = copy.files.iter_mut();
        let (_, Content::Text { text, .. }) =
            files.find(|(path, _)| absolute(path) == *finding.location.path)?
        else {
            return None;
        };
        for edit in finding.fix.as_ref()?.edits.iter().rev() {
            text.replace_range(edit.span.range(), &edit.text);
        }
        let text = text.clone();
        if let Some(new) = &finding.fix.as_ref()?.rename_to {
            let (_, content) = copy
                .files
                .extract_if(.., |path, _| absolute(path) == *finding.location.path)
                .next()?;
            copy.files.insert(path::relative(new, ROOT), content);
        }
        Some((copy, text))
    }

    /// A copy whose text files end their lines in CRLF, but for scripts that start by a `#!` line.
    pub fn with_crlf(&self) -> Self {
        let mut copy = self.clone();
        for content in copy.files.values_mut() {
            if let Content::Text { text, .. } = content
                && !text.starts_with("#!")
            {
                *text = text.replace("\r\n", "\n").replace('\n', "\r\n");
            }
        }
        copy
    }
}
