//! What `workspace/executeCommand` runs, for code actions, lenses and an editor's own commands.

use serde::Deserialize;
use serde_json::{Value, json};
use skillsift_editor::Changes;
use skillsift_model::{path, words};
use tower_lsp_server::jsonrpc::{Error, Id, Result};
use tower_lsp_server::ls_types::*;

use super::edits::{refusal, tell};
use crate::capabilities::{APPLY_EDIT, FIX_WORKSPACE, NEW_SKILL, PREVIEW, SHOW_PLACE};
use crate::session::{Session, entry_path};
use crate::text::Text;
use crate::transport::parse;
use crate::{pages, transport};

#[derive(Deserialize)]
struct NewSkill {
    name: String,
    /// By default, the first of [`Session::skill_roots`].
    root: Option<Uri>,
}

impl Session {
    /// Each command takes at most one argument.
    pub fn execute(&mut self, params: ExecuteCommandParams) -> Result<Value> {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        match &*params.command {
            APPLY_EDIT => _ = self.apply("Apply the fix", Some(argument))?,
            FIX_WORKSPACE => self.fix_workspace()?,
            NEW_SKILL => self.new_skill(parse(argument)?)?,
            PREVIEW => {
                let preview = self.preview(&parse(argument)?);
                let preview =
                    preview.ok_or_else(|| refusal("this is no skill, agent or command"))?;
                let uri = pages::write("preview", &preview);
                self.show(uri.ok_or_else(|| refusal("the cache folder cannot be written"))?, None)?;
            }
            SHOW_PLACE => {
                let Location { uri, range } = parse(argument)?;
                self.show(uri, Some(range))?;
            }
            other => return Err(Error::invalid_params(format!("there is no command {other}"))),
        }
        Ok(Value::Null)
    }

    pub fn take_reply(&mut self, id: &Id) {
        if let Some((_, params)) = self.show_after.take_if(|(awaited, _)| awaited == id) {
            let _ = self.show(params.uri, params.selection);
        }
    }

    /// The folders in which a new skill could go, the likeliest first.
    pub fn skill_roots(&mut self) -> Vec<Value> {
        let projects = self.workspace.projects().iter().filter(|project| !project.is_lone());
        let roots = projects.flat_map(|project| {
            let editor = project.editor();
            editor
                .skill_roots()
                .into_iter()
                .map(move |root| (path::relative(&root.path, editor.folder), root))
        });
        let roots = roots.collect::<Vec<_>>().into_iter();
        roots
            .map(|(shown, root)| json!({ "uri": self.folder_uri(&root.path), "path": shown, "hosts": root.hosts }))
            .collect()
    }

    fn new_skill(&mut self, NewSkill { name, root }: NewSkill) -> Result<()> {
        let root = match root {
            Some(root) => Some(root),
            None => parse(self.skill_roots().first().map_or(Value::Null, |it| it["uri"].clone()))?,
        };
        let root = root.as_ref().and_then(entry_path);
        let (project, root) = root
            .and_then(|root| Some((self.workspace.project(&root)?, root)))
            .ok_or_else(|| refusal("open a folder first"))?;
        let (file, skeleton) = project.editor().new_skill(&root, &name).map_err(refusal)?;
        let text = Text::new(&skeleton.text, self.abilities.encoding);
        let selection = Some(text.range(skeleton.description));
        let edit = self.workspace_edit(Changes::new_file(&file, skeleton.text));
        let id = self.apply("New skill", edit)?;
        self.show_after = self.uri(&file).map(|uri| (id, shown(uri, selection)));
        Ok(())
    }

    fn fix_workspace(&mut self) -> Result<()> {
        let fixes = self.workspace.projects().iter().flat_map(|it| it.safe_fixes(None)).collect();
        let Some(changes) = self.reachable(fixes) else {
            tell(MessageType::INFO, "No finding in the workspace has a safe fix.");
            return Ok(());
        };
        let label =
            format!("Apply the safe fixes to {}", words::count(changes.edits.len(), "file"));
        self.apply(&label, self.workspace_edit(changes)).map(drop)
    }

    fn apply(&self, label: &str, edit: Option<Value>) -> Result<Id> {
        let edit = edit.filter(|_| self.abilities.applies_edits);
        let edit = edit.ok_or_else(|| refusal("this editor cannot make the change"))?;
        let params = json!({ "label": label, "edit": edit, "metadata": { "isRefactoring": true } });
        Ok(transport::ask::<request::ApplyWorkspaceEdit>(params))
    }

    fn show(&self, uri: Uri, selection: Option<Range>) -> Result<()> {
        if !self.abilities.shows_documents {
            return Err(refusal(format!("this editor cannot be asked to open {}", uri.as_str())));
        }
        transport::ask::<request::ShowDocument>(shown(uri, selection));
        Ok(())
    }
}

fn shown(uri: Uri, selection: Option<Range>) -> ShowDocumentParams {
    ShowDocumentParams { uri, selection, take_focus: Some(true), external: None }
}
