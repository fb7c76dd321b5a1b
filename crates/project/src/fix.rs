//! Fixing a project. All of it happens in memory, so a file is written once, or not at all.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rustc_hash::FxHashSet;
use similar::{DiffTag, TextDiff};
use skillsift_analyzer::fixes::{self, Allowed};
use skillsift_hosts::Kind;
use skillsift_model::snapshot::{EntryKind, Resolved};
use skillsift_model::{Edit, Item, MAX_FILE_BYTES, Source, Tree, manifest, path, repository};
use skillsift_rules::Finding;
use skillsift_rules::load::cause;
use skillsift_syntax::Span;

use crate::cores::{PARALLEL_FROM, each};
use crate::run::Checking;
use crate::{Config, Disk, Overlay, Run, Search, discover, write};

/// A file that still changes after this many passes is left as it was.
const MAX_PASSES: usize = 20;
/// After this long on one file, its diff is still right but may be longer than need be.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct FixOptions<'a> {
    pub allowed: Allowed,
    /// Change the text of this file and nothing else.
    pub only: Option<&'a str>,
}

#[derive(Debug)]
pub struct Change {
    pub before: String,
    pub after: String,
    /// How many findings it answers.
    pub findings: usize,
    pub renamed_to: Option<Arc<str>>,
}

impl Change {
    pub fn diff(&self) -> TextDiff<'_, '_, '_, str> {
        TextDiff::configure().timeout(PATIENCE).diff_lines(&self.before, &self.after)
    }

    /// To `before`, in order, and each as short as it can be.
    pub fn edits(&self) -> Vec<Edit> {
        let diff = self.diff();
        let same = |(old, new): (char, char)| (old == new).then_some(old.len_utf8());
        let (mut edits, mut start) = (Vec::new(), 0);
        for operation in diff.ops() {
            let old = diff.old_slices()[operation.old_range()].concat();
            if operation.tag() != DiffTag::Equal {
                let new = diff.new_slices()[operation.new_range()].concat();
                let lead: usize = old.chars().zip(new.chars()).map_while(same).sum();
                let from_end = old[lead..].chars().rev().zip(new[lead..].chars().rev());
                let tail: usize = from_end.map_while(same).sum();
                let span = Span::new(start + lead, start + old.len() - tail);
                edits.push(Edit::replace(span, &new[lead..new.len() - tail]));
            }
            start += old.len();
        }
        edits
    }
}

pub struct Fixer<'a> {
    config: &'a Config,
    search: Search<'a>,
    options: FixOptions<'a>,
    overlay: Arc<Overlay>,
    tree: Tree,
    checking: Checking,
    /// The paths that files have now, and those that they had.
    renamed: BTreeMap<Arc<str>, Arc<str>>,
    /// By the path that the file has on the disk.
    pub changes: BTreeMap<Arc<str>, Change>,
    /// Files with fixes that were left alone, and why.
    pub skipped: BTreeMap<Arc<str>, String>,
}

impl<'a> Fixer<'a> {
    /// Works out every change, and writes nothing.
    pub fn plan(
        source: Arc<dyn Source>,
        home: Option<String>,
        config: &'a Config,
        search: Search<'a>,
        options: FixOptions<'a>,
    ) -> Result<Self> {
        let overlay = Arc::new(Overlay::new(source));
        let tree = Tree::new(overlay.clone(), home);
        let checking = Checking::new(&tree, config, discover(&tree, config, search)?);
        let (renamed, changes, skipped) = Default::default();
        let mut fixer =
            Self { config, search, options, overlay, tree, checking, renamed, changes, skipped };
        let mut changed = Vec::new();
        for _ in 0..MAX_PASSES {
            changed = fixer.pass();
            if changed.is_empty() {
                break;
            }
            fixer.check_again(&changed)?;
        }
        fixer
            .changes
            .retain(|_, change| change.before != change.after || change.renamed_to.is_some());
        let cause = "its fixes do not settle, which is a bug in skillsift";
        fixer.give_up(
            changed.into_iter().map(|file| (fixer.on_disk(&file), cause.to_owned())).collect(),
        )?;
        Ok(fixer)
    }

    /// Writes the changes to the disk, until `is_interrupted`. One that cannot be written moves to
    /// `skipped`.
    pub fn write(&mut self, is_interrupted: impl Fn() -> bool + Sync) -> Result<()> {
        let folders = self.writable_folders();
        let write = |file: &str, change: &Change| {
            if !folders.iter().any(|folder| path::is_within(file, folder)) {
                return Err(io::Error::other("a link leads to it out of the project"));
            }
            let unchanged = || match Disk.read(file, MAX_FILE_BYTES)? == change.before.as_bytes() {
                true => Ok(()),
                false => Err(io::Error::other("it changed while it was being checked")),
            };
            if change.after != change.before {
                let git =
                    repository(&self.tree, path::folder(file)).map(|it| path::join(it, ".git"));
                write::replace_if(file, change.after.as_bytes(), git.as_deref(), unchanged)?;
            }
            change.renamed_to.as_ref().map_or(Ok(()), |new| write::rename(file, new))
        };
        let failure = |(file, change): &(&Arc<str>, &Change)| {
            let error = (!is_interrupted()).then(|| write(file, change))?.err()?;
            Some(((*file).clone(), cause(&error)))
        };
        let failures = each(&self.changes.iter().collect::<Vec<_>>(), PARALLEL_FROM, failure);
        self.give_up(failures.into_iter().flatten().collect())
    }

    /// The findings that are left.
    pub fn finish(self) -> Run {
        let mut run = self.checking.finish(&self.tree, self.config);
        run.counts.fixed = self.changes.values().map(|change| change.findings).sum();
        run
    }

    /// Applies what can be applied at once, and returns the files that changed.
    fn pass(&mut self) -> Vec<Arc<str>> {
        let findings = self.fixable();
        let files: Vec<_> = findings.chunk_by(|a, b| a.location.path == b.location.path).collect();
        let outcomes = each(&files, PARALLEL_FROM, |findings| {
            let text = self.read(&findings[0].location.path)?;
            Ok(fixes::apply(&text, *findings, self.options.allowed).map(|it| (text, it)))
        });
        let mut changed = Vec::new();
        for (findings, outcome) in files.iter().zip(outcomes) {
            let file = findings[0].location.path.clone();
            match outcome {
                Ok(Some((before, applied))) => {
                    self.overlay.set(&file, Some(applied.text.as_bytes().into()));
                    let change = self.change(&file, before);
                    change.after = applied.text;
                    change.findings += applied.findings;
                    changed.push(file);
                }
                Ok(None) => changed.extend(self.rename(findings).into_iter().flatten()),
                Err(cause) => _ = self.skipped.insert(self.on_disk(&file), cause),
            }
        }
        changed
    }

    /// Renames the file of these findings, if one asks for that and the name is free. Returns both paths.
    fn rename(&mut self, findings: &[Finding]) -> Option<[Arc<str>; 2]> {
        let old = &findings[0].location.path;
        let new = findings.iter().find_map(|finding| finding.fix.as_ref()?.rename_to.clone())?;
        let (folder, new) = (path::folder(&new), Arc::<str>::from(&*new));
        let is_real = |found: Resolved| found.kind == EntryKind::Folder && found.path == folder;
        let has_room =
            !self.tree.exists(folder) || self.tree.resolve(folder, "").is_ok_and(is_real);
        let is_taken = self.tree.has(folder, path::name(&new)) || self.renamed.contains_key(&new);
        if self.options.only.is_some() || !has_room || is_taken {
            return None;
        }
        let text = self.read(old).ok()?;
        self.overlay.remove(old);
        self.overlay.set(&new, Some(text.as_bytes().into()));
        let change = self.change(old, text);
        change.renamed_to = Some(new.clone());
        change.findings += 1;
        self.renamed.insert(new.clone(), self.on_disk(old));
        Some([old.clone(), new])
    }

    fn on_disk(&self, file: &Arc<str>) -> Arc<str> {
        self.renamed.get(file).unwrap_or(file).clone()
    }

    /// `text` is the file's, in case this is its first change.
    fn change(&mut self, file: &Arc<str>, text: String) -> &mut Change {
        let first = || Change { before: text.clone(), after: text, findings: 0, renamed_to: None };
        self.changes.entry(self.on_disk(file)).or_insert_with(first)
    }

    /// The findings that would be shown and have a fix that may be applied, sorted.
    fn fixable(&self) -> Vec<Finding> {
        let FixOptions { allowed, only } = self.options;
        let is_fixable = |finding: &Finding| {
            finding.fix.as_ref().is_some_and(|fix| allowed.admits(fix))
                && only.is_none_or(|only| *only == *finding.location.path)
                && !self.skipped.contains_key(&self.on_disk(&finding.location.path))
        };
        let across = self.checking.across(self.config);
        let all = self.checking.checked.iter().flat_map(|checked| &checked.findings).chain(&across);
        // A file is sifted whole, since a comment is unused only if none of its findings needs it.
        let comments = self.checking.summaries().flat_map(|summary| &summary.suppressions);
        let places = all.clone().filter(|finding| is_fixable(finding)).map(|it| &it.location);
        let files: FxHashSet<_> =
            places.chain(comments.map(|it| &it.location)).map(|place| &place.path).collect();
        let raw = all.filter(|finding| files.contains(&finding.location.path)).cloned().collect();
        let mut findings = self.config.sift(&self.tree, raw, self.checking.summaries()).findings;
        findings.retain(|finding| finding.fix.is_some());
        for finding in &mut findings {
            if let Some(target) = self.link_target(&finding.location.path) {
                finding.location.path = target.into();
                // The link would be left dangling.
                finding.fix.take_if(|fix| fix.rename_to.is_some());
            }
        }
        findings.retain(is_fixable);
        findings.sort_by(|a, b| a.location.path.cmp(&b.location.path));
        findings
    }

    fn link_target(&self, file: &str) -> Option<String> {
        Some(self.tree.resolve(file, "").ok()?.path).filter(|target| target != file)
    }

    fn read(&self, file: &str) -> Result<String, String> {
        let bytes = self.overlay.read(file, MAX_FILE_BYTES).map_err(|error| cause(&error))?;
        String::from_utf8(bytes).map_err(|_| "it is not UTF-8".into())
    }

    /// Checks only the items that hold these files.
    fn check_again(&mut self, changed: &[Arc<str>]) -> Result<()> {
        let around: FxHashSet<_> = changed.iter().flat_map(|file| path::ancestors(file)).collect();
        let holds = |item: &Item| {
            around.contains(&*item.path)
                || (item.has_bundle() && around.contains(item.folder()))
                || self.link_target(&item.path).is_some_and(|target| around.contains(&*target))
        };
        // A file that an item imports lies outside it.
        let has_finding = |index: usize| {
            self.checking.checked[index]
                .findings
                .iter()
                .any(|it| around.contains(&*it.location.path))
        };
        let items = self.checking.items.iter().enumerate();
        let stale: Vec<_> = items.filter(|(index, it)| holds(it) || has_finding(*index)).collect();
        let manifests = stale.iter().filter(|(_, item)| item.kind == Kind::Manifest);
        let renamed = changed.iter().filter(|file| self.renamed.contains_key(*file));
        let roots = manifests
            .map(|(_, it)| manifest::root(&it.path))
            .chain(renamed.map(|it| path::folder(it)));
        let roots: FxHashSet<_> = roots.map(str::to_owned).collect();
        if !roots.is_empty() {
            let stale = stale.iter().map(|(_, item)| item.path.clone()).collect();
            return self.discover_again(&roots, &stale);
        }
        let fresh = each(&stale, PARALLEL_FROM, |(_, item)| self.config.check(&self.tree, item));
        for ((index, _), checked) in stale.iter().zip(fresh) {
            self.checking.checked[*index] = checked;
        }
        Ok(())
    }

    /// A manifest says where the files below its root are, and a file's name what it is.
    fn discover_again(
        &mut self,
        roots: &FxHashSet<String>,
        stale: &FxHashSet<Arc<str>>,
    ) -> Result<()> {
        self.tree = Tree::new(self.overlay.clone(), self.tree.home().map(str::to_owned));
        let now = |named: &String| match self.changes.get(&**named) {
            Some(Change { renamed_to: Some(new), .. }) => new.to_string(),
            _ => named.clone(),
        };
        let paths: Vec<_> = self.search.paths.iter().map(now).collect();
        let found = discover(&self.tree, self.config, Search { paths: &paths, ..self.search })?;
        let paths = self.checking.items.drain(..).map(|item| item.path);
        let still_good = paths.zip(self.checking.checked.drain(..)).filter(|(file, _)| {
            !stale.contains(file) && !path::ancestors(file).any(|above| roots.contains(above))
        });
        let known = still_good.collect();
        self.checking = Checking::reusing(&self.tree, self.config, found, known);
        Ok(())
    }

    fn give_up(&mut self, files: BTreeMap<Arc<str>, String>) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut touched: Vec<_> = files.keys().cloned().collect();
        touched.extend(files.keys().filter_map(|file| self.changes.remove(file)?.renamed_to));
        touched.iter().for_each(|file| self.overlay.set(file, None));
        self.check_again(&touched)?;
        self.skipped.extend(files);
        Ok(())
    }

    /// The working directory's project, the projects of the paths named outside it, and the home
    /// directory if that was asked for.
    fn writable_folders(&self) -> Vec<String> {
        let Search { paths, working_directory, user } = self.search;
        let project = repository(&self.tree, working_directory).unwrap_or(working_directory);
        let outside = paths.iter().filter(|named| !path::is_within(named, project));
        let outside = outside.filter_map(|named| Some(self.tree.resolve(named, "").ok()?.path));
        let outside: Vec<_> = outside.collect();
        let around: FxHashSet<_> = outside.iter().flat_map(|real| path::ancestors(real)).collect();
        let theirs = self.checking.items.iter().map(|item| &*item.boundary);
        let theirs = theirs.filter(|boundary| !boundary.is_empty() && around.contains(boundary));
        let folders = theirs.chain([project]).chain(self.tree.home().filter(|_| user));
        let folders: FxHashSet<_> = folders.chain(outside.iter().map(String::as_str)).collect();
        folders.into_iter().map(str::to_owned).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use skillsift_rules::Settings;

    use super::*;
    use crate::snapshot_path;

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let scratch = tempfile::tempdir().unwrap();
        let root = snapshot_path(&dunce::canonicalize(scratch.path()).unwrap());
        let file = path::join(&root, "quote/SKILL.md");
        fs::create_dir(path::folder(&file)).unwrap();
        fs::write(&file, "---\nname: quote\ndescription: Use when: drafting\n---\nBody\n").unwrap();
        let config = Config::from(Settings::default());
        let search =
            Search { paths: std::slice::from_ref(&root), working_directory: &root, user: false };
        let options = FixOptions { allowed: Allowed::Safe, only: None };
        let mut fixer = Fixer::plan(Arc::new(Disk), None, &config, search, options).unwrap();
        assert_eq!(fixer.changes.len(), 1);

        fs::write(&file, "newer").unwrap();
        fixer.write(|| false).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "newer");
        assert!(fixer.skipped[&*file].contains("changed while"));
        assert_eq!(fs::read_dir(path::folder(&file)).unwrap().count(), 1);
    }
}
