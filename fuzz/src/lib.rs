//! What the fuzz targets share: a project in memory, and what must hold for every result.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillsift_model::snapshot::Memory;
use skillsift_model::{HostChoice, Location, Tree, path};
use skillsift_project::{Allowed, Config, FixOptions, Fixer, Search, discover, run};
use skillsift_rules::suppression::Reach;
use skillsift_rules::{Finding, Settings, suppression};
use skillsift_syntax::Span;

const ROOT: &str = "/project";

/// The span runs forwards, within the text, from one character boundary to another.
#[track_caller]
pub fn assert_within(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is no part of {text:?}");
}

#[derive(Default)]
pub struct Project {
    files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
}

impl Project {
    /// `written` starts at the project's root.
    pub fn add_file(&mut self, written: &str, text: &str) {
        self.files.insert(path::resolve(ROOT, written), text.to_owned());
    }

    pub fn add_link(&mut self, written: &str, target: &str) {
        self.links.insert(path::resolve(ROOT, written), target.to_owned());
    }

    /// Checks and fixes the project with every rule on, and panics at a result that cannot be right.
    pub fn exercise(&self, hosts: HostChoice) {
        let select = vec!["all".parse().unwrap()];
        let config = Config::from(Settings { hosts, select, ..Settings::default() });
        let search = Search { paths: &[ROOT.to_owned()], working_directory: ROOT, user: false };
        let source = Arc::new(self.memory());
        let tree = Tree::new(source.clone(), None);
        let Ok(found) = discover(&tree, &config, search) else { return };
        let findings = run(&tree, &config, found).findings;
        findings.iter().for_each(|finding| self.assert_sound(finding));
        if findings.iter().any(|finding| finding.fix.is_some()) {
            let options = FixOptions { allowed: Allowed::All, only: None };
            let fixer = Fixer::plan(source, None, &config, search, options).unwrap();
            let unsettled = fixer.skipped.values().any(|cause| cause.contains("do not settle"));
            assert!(!unsettled, "{:?}", fixer.skipped);
        }
    }

    fn memory(&self) -> Memory {
        let mut memory = Memory::default();
        memory.add_file(&path::resolve(ROOT, ".git/HEAD"), "");
        self.links.iter().for_each(|(path, target)| memory.add_link(path, target));
        self.files.iter().for_each(|(path, text)| memory.add_file(path, &**text));
        memory
    }

    fn assert_sound(&self, finding: &Finding) {
        assert_ne!(finding.rule.name, "internal-error", "{}", finding.message);
        self.assert_located(&finding.location);
        finding.related.iter().for_each(|related| self.assert_located(&related.location));
        let Some(text) = self.files.get(&*finding.location.path) else { return };
        let edits = finding.fix.as_ref().map_or(&[][..], |fix| &fix.edits);
        assert!(edits.is_sorted_by(|a, b| a.span.end <= b.span.start), "{finding:?}");
        let comment = suppression::edit(text, finding, Reach::Line);
        edits.iter().chain(&comment).for_each(|edit| assert_within(text, edit.span));
    }

    fn assert_located(&self, location: &Location) {
        if let Some(text) = self.files.get(&*location.path) {
            assert_within(text, location.span);
        }
        if let Some(excerpt) = &location.excerpt {
            assert_within(&excerpt.text, excerpt.mark);
        }
    }
}
