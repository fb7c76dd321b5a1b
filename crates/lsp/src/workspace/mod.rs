//! The analyzer's results for every project, kept current as buffers and the disk change.
//!
//! A change of text re-checks the items that own the file. Anything that can change which items there are, such
//! as a new file or a new configuration, has the project indexed again on another thread.

mod files;
mod project;
mod view;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use skillsift_model::path;

pub use self::files::{Change, Files};
pub use self::project::Project;
use self::view::Index;

/// What other threads have to tell the workspace.
pub enum Update {
    Indexed { generation: u64, indexes: Vec<Index> },
    Changed(Vec<Change>),
}

pub struct Workspace {
    pub files: Arc<Files>,
    projects: Vec<Project>,
    tell: Arc<dyn Fn(Update) + Send + Sync>,
    /// Indexing runs are numbered. These are the last one started and the last one finished.
    started: u64,
    finished: u64,
    /// Since when the index has been out of date.
    outdated_since: Option<Instant>,
}

impl Workspace {
    pub fn new(tell: impl Fn(Update) + Send + Sync + 'static) -> Self {
        let (files, tell) = (Arc::new(Files::default()), Arc::new(tell));
        let (watched, watcher_tell) = (files.clone(), tell.clone());
        thread::spawn(move || watched.poll(|changes| watcher_tell(Update::Changed(changes))));
        Self { files, projects: Vec::new(), tell, started: 0, finished: 0, outdated_since: None }
    }

    pub fn add_folder(&mut self, folder: &str) {
        if self.projects.iter().all(|project| project.root() != folder) {
            self.projects.push(Project::of_folder(&self.files, folder));
        }
    }

    pub fn remove_folder(&mut self, folder: &str) {
        self.projects.retain(|project| project.root() != folder);
    }

    pub fn projects(&mut self) -> &mut [Project] {
        &mut self.projects
    }

    /// The innermost workspace folder around a file, or else the file's own project.
    pub fn project(&self, file: &str) -> Option<&Project> {
        self.project_index(file).map(|index| &self.projects[index])
    }

    pub fn project_mut(&mut self, file: &str) -> Option<&mut Project> {
        self.project_index(file).map(|index| &mut self.projects[index])
    }

    fn project_index(&self, file: &str) -> Option<usize> {
        let around =
            self.projects.iter().enumerate().filter(|(_, it)| path::is_within(file, it.root()));
        around.max_by_key(|(_, project)| project.root().len()).map(|(index, _)| index)
    }

    pub fn take(&mut self, update: Update) {
        match update {
            Update::Changed(changes) => changes.iter().for_each(|change| self.note(change)),
            Update::Indexed { generation, indexes } => {
                self.finished = generation;
                for index in indexes {
                    if let Some(project) =
                        self.projects.iter_mut().find(|it| it.root() == index.root)
                    {
                        project.take_index(index);
                    }
                }
            }
        }
    }

    pub fn note(&mut self, change: &Change) {
        self.projects.iter_mut().for_each(|project| project.note(change));
    }

    /// Re-checks what has changed, and starts indexing if that is due.
    pub fn analyze(&mut self, open: &[&Arc<str>]) {
        self.projects.retain(|it| !it.is_lone() || open.iter().any(|file| ***file == *it.root()));
        for &file in open {
            if self.project(file).is_none() {
                self.projects.push(Project::of_lone_file(&self.files, file));
            }
        }
        let homes: Vec<_> = open.iter().map(|file| self.project_index(file)).collect();
        for (index, project) in self.projects.iter_mut().enumerate() {
            let own = open.iter().zip(&homes).filter(|(_, home)| **home == Some(index));
            project.analyze(&own.map(|(file, _)| *file).collect::<Vec<_>>());
        }
        if self.started == self.finished {
            self.start_indexing();
        }
    }

    /// The indexing run that will reflect all that has happened, if it has not finished, and since when it is due.
    pub fn awaited_index(&self) -> Option<(u64, Instant)> {
        let another = self.projects.iter().any(Project::needs_index);
        Some((self.started + u64::from(another), self.outdated_since?))
    }

    pub fn finished_index(&self) -> u64 {
        self.finished
    }

    fn start_indexing(&mut self) {
        let jobs: Vec<_> = self.projects.iter_mut().filter_map(Project::index_job).collect();
        if jobs.is_empty() {
            self.outdated_since = None;
            return;
        }
        self.outdated_since.get_or_insert_with(Instant::now);
        self.started += 1;
        let (generation, tell) = (self.started, self.tell.clone());
        thread::spawn(move || {
            // In the shared pool, the scheduler's own small jobs would queue behind these.
            let pool = rayon::ThreadPoolBuilder::new().build();
            // A job that panics is left out, so that waiting requests are still answered.
            let run = |job| {
                catch_unwind(AssertUnwindSafe(|| Some(pool.as_ref().ok()?.install(job)))).ok()?
            };
            let indexes = jobs.into_iter().filter_map(run).collect();
            tell(Update::Indexed { generation, indexes });
        });
    }
}
