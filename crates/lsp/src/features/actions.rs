//! Quick fixes, suppression comments, additions to the configuration, and fixing a file or the workspace.

use std::sync::Arc;

use serde_json::{Value, json};
use skillsift_editor::{Change, Changes, ConfigFile};
use skillsift_model::{Edit, path, words};
use skillsift_project::config::FILE_NAME;
use skillsift_report::sanitize;
use skillsift_rules::suppression::Reach;
use skillsift_rules::{Finding, suppression};
use skillsift_syntax::Span;
use tower_lsp_server::ls_types::*;

use crate::capabilities::{APPLY_EDIT, FIX_ALL, FIX_WORKSPACE, PREVIEW, SHOW_PLACE};
use crate::session::Session;

/// A comment is tried out on the whole text before it is offered, so a large selection gets only the first few.
const MOST_SUPPRESSIBLE: usize = 8;

struct Action<'a> {
    title: String,
    kind: CodeActionKind,
    finding: Option<&'a Finding>,
    is_preferred: bool,
    changes: Option<Changes>,
    /// Run after the changes, with its argument.
    command: Option<(&'static str, Value)>,
}

impl<'a> Action<'a> {
    fn new(title: impl Into<String>, kind: CodeActionKind) -> Self {
        let (finding, is_preferred, changes, command) = Default::default();
        Self { title: title.into(), kind, finding, is_preferred, changes, command }
    }

    fn for_finding(finding: &'a Finding, title: impl Into<String>, changes: Changes) -> Self {
        let action = Self::new(title, CodeActionKind::QUICKFIX);
        Self { finding: Some(finding), changes: Some(changes), ..action }
    }
}

impl Session {
    pub fn code_actions(&mut self, params: &CodeActionParams) -> Option<Vec<Value>> {
        let uri = &params.text_document.uri;
        let file = self.path(uri)?;
        let findings = self.findings_in(&file);
        let text = self.text(&file);
        let source = text.contents();
        let is_wanted = |kind: &CodeActionKind| {
            let covers = |only: &CodeActionKind| {
                format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()))
            };
            params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
        };
        let (start, end) = (text.offset(params.range.start), text.offset(params.range.end));
        let is_here = |finding: &&Finding| {
            finding.location.span.start <= end
                && start <= finding.location.span.end.max(text.offset(Position::default()))
        };
        let here = findings.iter().filter(is_here).filter(|_| is_wanted(&CodeActionKind::QUICKFIX));
        let mut actions: Vec<_> = here.clone().filter_map(fix).collect();
        for finding in here.take(MOST_SUPPRESSIBLE) {
            actions.extend(self.create_file(uri, finding));
            actions.extend(self.add_to_configuration(&source, finding));
            for allow in allow(&source, finding) {
                if actions.iter().all(|known| known.title != allow.title) {
                    actions.push(allow);
                }
            }
        }
        if is_wanted(&FIX_ALL)
            && findings.iter().any(|it| it.fix.as_ref().is_some_and(|fix| fix.safe))
            && let changes @ Some(_) =
                self.reachable(self.workspace.project(&file)?.safe_fixes(Some(&file)))
        {
            actions.push(Action { changes, ..Action::new("Apply all safe fixes", FIX_ALL) });
        }
        if is_wanted(&CodeActionKind::SOURCE) {
            actions.extend(self.source_actions(uri));
        }
        Some(actions.into_iter().filter_map(|action| self.written(action)).collect())
    }

    /// The fixes that an editor can make, if any: it cannot remove a BOM that it hides.
    pub fn reachable(&self, fixes: Vec<(Arc<str>, Vec<Edit>)>) -> Option<Changes> {
        let mut changes = Changes::default();
        for (file, edits) in fixes {
            let text = self.text(&file);
            edits
                .into_iter()
                .filter(|it| text.reaches(it.span))
                .for_each(|it| changes.add(&file, it));
        }
        (!changes.edits.is_empty()).then_some(changes)
    }

    fn create_file<'a>(&self, uri: &Uri, finding: &'a Finding) -> Option<Action<'a>> {
        let file = self.query(uri, |page, _| page.missing_file(finding))?;
        let folder = self.workspace.project(&finding.location.path)?.editor().folder;
        let title = format!("Create {}", words::code(&path::relative(&file, folder)));
        let place = json!(Location::new(self.uri(&file)?, Range::default()));
        let command = self.abilities.shows_documents.then_some((SHOW_PLACE, place));
        let changes = Changes { new_files: vec![file], ..Changes::default() };
        Some(Action { command, ..Action::for_finding(finding, title, changes) })
    }

    fn add_to_configuration<'a>(&self, source: &str, finding: &'a Finding) -> Option<Action<'a>> {
        let uri = self.uri(&finding.location.path)?;
        let list = self.query(&uri, |page, _| page.list_that_allows(finding))?;
        let name = source.get(finding.location.span.range())?.trim_matches(['"', '\'']);
        let editor = self.workspace.project(&finding.location.path)?.editor();
        let title = format!("Add {} to `{list}` in {FILE_NAME}", words::code(name));
        let nearest = path::ancestors(editor.folder).find(|it| editor.tree.has(it, FILE_NAME));
        let file = path::join(nearest.unwrap_or(editor.folder), FILE_NAME);
        let edit = ConfigFile::add_to_list(&self.text(&file).contents(), list, name)?;
        let changes = match nearest {
            Some(_) => Changes::of(&file, [edit]),
            None => Changes::new_file(&file, edit.text),
        };
        Some(Action::for_finding(finding, title, changes))
    }

    fn source_actions(&self, uri: &Uri) -> Vec<Action<'static>> {
        let Some(has_preview) = self.query(uri, |page, _| Some(page.has_preview())) else {
            return Vec::new();
        };
        let action = |title, command, argument| Action {
            command: Some((command, argument)),
            ..Action::new(title, CodeActionKind::SOURCE)
        };
        let fix = self
            .abilities
            .applies_edits
            .then(|| action("Apply all safe fixes in the workspace", FIX_WORKSPACE, Value::Null));
        let preview = (has_preview && self.abilities.shows_documents).then(|| {
            action(
                "Preview what the model receives",
                PREVIEW,
                json!({ "textDocument": { "uri": uri } }),
            )
        });
        fix.into_iter().chain(preview).collect()
    }

    fn written(&self, action: Action<'_>) -> Option<Value> {
        let title = sanitize(&action.title);
        let command = |(command, argument): (&str, Value)| json!({ "title": title, "command": command, "arguments": [argument] });
        let edit = match action.changes {
            Some(changes) => Some(self.workspace_edit(changes)?),
            None => None,
        };
        if !self.abilities.action_literals {
            return edit.map(|edit| (APPLY_EDIT, edit)).or(action.command).map(command);
        }
        let diagnostic = |it: &Finding| json!([self.diagnostic(&self.text(&it.location.path), it)]);
        let fields = [
            ("title", Some(json!(title))),
            ("kind", Some(json!(action.kind))),
            ("diagnostics", action.finding.map(diagnostic)),
            (
                "isPreferred",
                (action.is_preferred && self.abilities.preferred_actions).then_some(true.into()),
            ),
            ("edit", edit),
            ("command", action.command.map(command)),
        ];
        Some(fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }
}

fn fix(finding: &Finding) -> Option<Action<'_>> {
    let fix = finding.fix.as_ref()?;
    let mut changes = Changes::of(&finding.location.path, fix.edits.iter().cloned());
    changes.moves.extend(
        fix.rename_to.iter().map(|new| (finding.location.path.to_string(), new.to_string())),
    );
    Some(Action { is_preferred: true, ..Action::for_finding(finding, &fix.title, changes) })
}

/// The comment's reason is selected, for the author to type over.
fn allow<'a>(source: &str, finding: &'a Finding) -> impl Iterator<Item = Action<'a>> {
    let reaches = [(Reach::Line, "on this line"), (Reach::File, "in this file")];
    reaches.into_iter().filter_map(move |(reach, words)| {
        let edit = suppression::edit(source, finding, reach)?;
        let reason = Span::at(edit.text.rfind(suppression::REASON)?, suppression::REASON.len());
        let mut changes = Changes::default();
        changes.add(&finding.location.path, Change { selection: Some(reason), ..edit.into() });
        Some(Action::for_finding(finding, format!("Allow {} {words}", finding.rule.name), changes))
    })
}
