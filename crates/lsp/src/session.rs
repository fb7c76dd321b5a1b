//! One client's state: its open documents, and how its URIs and positions map to the analyzer's paths and spans.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use skillsift_editor::{Page, Place};
use skillsift_model::{MAX_FILE_BYTES, Source, decode, path};
use skillsift_project::{Disk, snapshot_path};
use tower_lsp_server::jsonrpc::{Id, Result};
use tower_lsp_server::ls_types::*;

use crate::capabilities::{self, Abilities};
use crate::pages::RulePages;
use crate::published::Published;
use crate::text::Text;
use crate::transport;
use crate::uri::{from_path, to_path as written_path};
use crate::workspace::{Change, Update, Workspace};

pub struct Session {
    pub abilities: Abilities,
    pub workspace: Workspace,
    /// By the path that the client uses, since two may lead to one file and still be edited apart.
    documents: FxHashMap<String, Document>,
    /// Each workspace folder's path without links, and as the client has it.
    folders: Vec<(String, String)>,
    pub published: Published,
    pub rule_pages: RulePages,
    /// What to show once the client has answered this request to apply an edit.
    pub show_after: Option<(Id, ShowDocumentParams)>,
}

pub struct Document {
    pub uri: Uri,
    /// With no link in it, as the analyzer's paths are.
    pub path: Arc<str>,
    pub version: i32,
    pub text: Text,
    state: State,
    /// The version at which it was opened or saved, and the file's last known bytes.
    saved: Option<(i32, Vec<u8>)>,
}

impl Document {
    fn is_unedited(&self) -> bool {
        self.saved.as_ref().is_some_and(|(version, bytes)| {
            *version == self.version || self.text.contents().as_bytes() == bytes
        })
    }
}

/// How a document's text stands with the analyzer.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Edited,
    Current,
    /// Another document, opened through a link to the same file, was edited later and has taken its place.
    Covered,
    /// Its file was deleted, and it holds no edit that saving would bring back.
    Deleted,
}

impl Session {
    pub fn new(tell: impl Fn(Update) + Send + Sync + 'static) -> Self {
        let (abilities, documents, folders, published, rule_pages) = Default::default();
        Self {
            abilities,
            workspace: Workspace::new(tell),
            documents,
            folders,
            published,
            rule_pages,
            show_after: None,
        }
    }

    pub fn initialize(&mut self, params: Value) -> Result<Value> {
        let listed = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut folders: Vec<_> = listed.map(|folder| &folder["uri"]).collect();
        if folders.is_empty() {
            folders.push(&params["rootUri"]);
        }
        let folders: Vec<Option<Uri>> = transport::parse(json!(folders))?;
        folders.iter().flatten().for_each(|folder| self.add_folder(folder));
        self.abilities = Abilities::of(&params);
        Ok(json!({
            "capabilities": capabilities::offered(&params),
            "serverInfo": { "name": "skillsift", "version": env!("CARGO_PKG_VERSION") },
        }))
    }

    pub fn add_folder(&mut self, uri: &Uri) {
        let Some(written) = written_path(uri) else { return };
        let real = real_path(&written);
        self.workspace.add_folder(&real);
        self.folders.push((real, written));
    }

    pub fn remove_folder(&mut self, uri: &Uri) {
        let removed = written_path(uri);
        for (real, _) in
            self.folders.extract_if(.., |(_, written)| Some(&*written) == removed.as_ref())
        {
            self.workspace.remove_folder(&real);
        }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let item = params.text_document;
        let Some(written) = written_path(&item.uri) else { return };
        let path: Arc<str> = real_path(&written).into();
        let mut text = Text::new(&item.text, self.abilities.encoding);
        self.workspace.files.watch(&path);
        let saved = read(&Disk, &path).map(|bytes| (item.version, bytes));
        text.keep_bom_of(saved.as_ref().map_or(&[], |(_, bytes)| bytes));
        self.lay_over(&path, Some(text.contents()));
        self.published.files.remove(&item.uri);
        let (uri, version) = (item.uri, item.version);
        let document = Document { uri, path, version, text, state: State::Current, saved };
        self.documents.insert(written, document);
    }

    pub fn change(&mut self, params: &DidChangeTextDocumentParams) {
        let (id, changes) = (&params.text_document, &params.content_changes);
        let Some(document) = written_path(&id.uri).and_then(|it| self.documents.get_mut(&it))
        else {
            return;
        };
        changes.iter().for_each(|change| document.text.apply(change));
        (document.version, document.state) = (id.version, State::Edited);
    }

    pub fn save(&mut self, uri: &Uri) {
        if let Some(document) = written_path(uri).and_then(|it| self.documents.get_mut(&it)) {
            document.saved = Some((document.version, document.text.contents().into_bytes()));
        }
        self.changed_on_disk([uri.clone()]);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.published.resend(uri);
        let Some(closed) = written_path(uri).and_then(|it| self.documents.remove(&it)) else {
            return;
        };
        self.lay_over(&closed.path, None);
        for twin in self.documents.values_mut().filter(|other| other.path == closed.path) {
            twin.state = State::Edited;
        }
    }

    /// Puts a buffer over a file or takes it away, which is no change if the two are equal.
    fn lay_over(&mut self, file: &Arc<str>, buffer: Option<String>) {
        let before = read(&self.workspace.files.buffers, file);
        self.set_buffer(file, buffer);
        let after = read(&self.workspace.files.buffers, file);
        if before.is_some() != after.is_some() {
            let changes: Vec<_> = self.workspace.files.look_at(file).collect();
            changes.iter().for_each(|change| self.workspace.note(change));
        }
        if before != after {
            self.workspace.note(&Change::Text(file.clone()));
        }
    }

    fn set_buffer(&mut self, file: &Arc<str>, buffer: Option<String>) {
        self.workspace.files.buffers.set(file, buffer.map(|text| text.into_bytes().into()));
        for document in
            self.documents.values_mut().filter(|it| it.path == *file && it.state == State::Current)
        {
            document.state = State::Covered;
        }
    }

    pub fn changed_on_disk(&mut self, uris: impl IntoIterator<Item = Uri>) {
        let mut changes = Vec::new();
        for touched in uris.into_iter().filter_map(|uri| entry_path(&uri)) {
            changes.extend(self.workspace.files.look_at(&touched));
        }
        self.take(Update::Changed(changes));
    }

    pub fn take(&mut self, update: Update) {
        self.published.lenses_outdated |= match &update {
            Update::Changed(changes) => changes.iter().any(|it| matches!(it, Change::Text(_))),
            Update::Indexed { generation, .. } => *generation > 1,
        };
        if let Update::Changed(changes) = &update {
            self.compare_with_disk(changes);
        }
        self.workspace.take(update);
    }

    /// A buffer hides its file from the watcher's listings, so each is looked for by itself.
    fn compare_with_disk(&mut self, changes: &[Change]) {
        let mut deleted = Vec::new();
        for document in self.documents.values_mut() {
            let is_its = |it: &Change| matches!(it, Change::Text(it) if *it == document.path);
            if !Path::new(&*document.path).exists() {
                if document.state != State::Deleted && document.is_unedited() {
                    document.state = State::Deleted;
                    deleted.push(document.path.clone());
                }
            } else if document.state == State::Deleted || changes.iter().any(is_its) {
                let bytes = read(&Disk, &document.path).unwrap_or_default();
                document.text.keep_bom_of(&bytes);
                document.saved = Some((document.saved.as_ref().map_or(-1, |it| it.0), bytes));
                document.state = State::Edited;
            }
        }
        deleted.iter().for_each(|file| self.lay_over(file, None));
    }

    /// Hands edited buffers to the analyzer.
    pub fn analyze(&mut self) {
        let edited = self.documents.extract_if(|_, document| document.state == State::Edited);
        for (written, document) in edited.collect::<Vec<_>>() {
            let buffer = Some(document.text.contents());
            match self.workspace.files.buffers.metadata(&document.path) {
                Ok(_) => self.set_buffer(&document.path, buffer),
                Err(_) => self.lay_over(&document.path, buffer),
            }
            self.workspace.note(&Change::Text(document.path.clone()));
            self.documents.insert(written, Document { state: State::Current, ..document });
        }
        let present = self.documents.values().filter(|it| it.state != State::Deleted);
        self.workspace.analyze(&present.map(|document| &document.path).collect::<Vec<_>>());
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    /// The open document whose text the analyzer has for this file.
    pub fn document(&self, file: &str) -> Option<&Document> {
        self.documents()
            .find(|it| *it.path == *file && matches!(it.state, State::Current | State::Deleted))
    }

    /// The analyzer's path for a document, unless it is no file or the analyzer has another buffer's text for it.
    pub fn path(&self, uri: &Uri) -> Option<Arc<str>> {
        let written = written_path(uri)?;
        let Some(document) = self.documents.get(&written) else {
            return Some(real_path(&written).into());
        };
        (document.state != State::Covered).then(|| document.path.clone())
    }

    /// A path in the client's spelling.
    pub fn uri(&self, file: &str) -> Option<Uri> {
        self.document(file).map(|document| document.uri.clone()).or_else(|| self.folder_uri(file))
    }

    /// A path as it reads from its workspace folder, whatever link a document was opened through.
    pub fn folder_uri(&self, file: &str) -> Option<Uri> {
        let mut spellings = self
            .folders
            .iter()
            .filter_map(|(real, written)| Some((written, path::below(file, real)?)));
        from_path(
            &spellings.next().map_or(file.to_owned(), |(folder, rest)| path::join(folder, rest)),
        )
    }

    pub fn text(&self, file: &str) -> Cow<'_, Text> {
        self.document(file).map(|document| Cow::Borrowed(&document.text)).unwrap_or_else(|| {
            let bytes = read(&Disk, file).unwrap_or_default();
            Cow::Owned(Text::of_file(&decode(&bytes).text, self.abilities.encoding))
        })
    }

    /// Each file is read once if its places come together.
    pub fn locations(&self, places: &[Place]) -> Vec<Location> {
        let mut locations = Vec::new();
        for in_file in places.chunk_by(|a, b| a.path == b.path) {
            let (Some(uri), text) = (self.uri(&in_file[0].path), self.text(&in_file[0].path))
            else {
                continue;
            };
            locations.extend(
                in_file.iter().map(|place| Location::new(uri.clone(), text.range(place.span))),
            );
        }
        locations
    }

    /// Runs a query on a file that is a skill, an agent or a manifest, or is bundled with a skill.
    pub fn query<T>(
        &self,
        uri: &Uri,
        query: impl FnOnce(&Page<'_>, &Text) -> Option<T>,
    ) -> Option<T> {
        let file = self.path(uri)?;
        self.workspace
            .project(&file)?
            .editor()
            .with_page(&file, |page| query(page, &self.text(&file)))?
    }
}

/// The analyzer's path for an entry of a folder. If that is a link, it stands for itself.
pub fn entry_path(uri: &Uri) -> Option<String> {
    let written = written_path(uri)?;
    Some(path::join(&real_path(path::folder(&written)), path::name(&written)))
}

/// Opening a pipe would block the server, so only regular files are read.
fn read(source: &dyn Source, file: &str) -> Option<Vec<u8>> {
    let is_special = Path::new(file).metadata().is_ok_and(|metadata| !metadata.is_file());
    (!is_special).then(|| source.read(file, MAX_FILE_BYTES).ok())?
}

/// With the links resolved in as much of the path as exists.
fn real_path(written: &str) -> String {
    let real = path::ancestors(written).find_map(|above| {
        let real = snapshot_path(&dunce::canonicalize(above).ok()?);
        Some([real.trim_end_matches('/'), &written[above.len()..]].concat())
    });
    real.unwrap_or_else(|| written.to_owned())
}
