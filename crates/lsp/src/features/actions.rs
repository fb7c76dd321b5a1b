//! Quick fixes, suppression comments and fix-all.

use skillsift_editor::Changes;
use skillsift_model::Edit;
use skillsift_report::sanitize;
use skillsift_rules::suppression::Reach;
use skillsift_rules::{Finding, suppression};
use tower_lsp_server::ls_types::*;

use crate::capabilities::FIX_ALL;
use crate::session::Session;

/// A comment is tried out on the whole text before it is offered, so a large selection gets only the first few.
const MOST_SUPPRESSIBLE: usize = 8;

impl Session {
    pub fn code_actions(&mut self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let file = self.path(&params.text_document.uri)?;
        let findings = self.findings_in(&file);
        let text = self.text(&file);
        let source = text.contents();
        let is_wanted = |kind: &CodeActionKind| {
            let covers = |only: &CodeActionKind| {
                format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()))
            };
            params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
        };
        let action = |title: &str, kind, edits: Vec<Edit>, finding: Option<&Finding>| {
            let changes = Changes { edits: [(file.clone(), edits)].into(), moves: Vec::new() };
            Some(CodeAction {
                title: sanitize(title).into(),
                kind: Some(kind),
                diagnostics: finding.map(|finding| vec![self.diagnostic(&text, finding)]),
                edit: Some(self.workspace_edit(changes)?),
                ..CodeAction::default()
            })
        };

        let (start, end) = (text.offset(params.range.start), text.offset(params.range.end));
        let is_here = |finding: &&Finding| {
            finding.location.span.start <= end
                && start <= finding.location.span.end.max(text.offset(Position::default()))
        };
        let here = findings.iter().filter(is_here).filter(|_| is_wanted(&CodeActionKind::QUICKFIX));
        let mut actions = Vec::new();
        for (finding, fix) in
            here.clone().filter_map(|finding| Some((finding, finding.fix.as_ref()?)))
        {
            let fix =
                action(&fix.title, CodeActionKind::QUICKFIX, fix.edits.clone(), Some(finding));
            actions.extend(fix.map(|fix| CodeAction { is_preferred: Some(true), ..fix }));
        }
        for finding in here.take(MOST_SUPPRESSIBLE) {
            for (reach, words) in [(Reach::Line, "on this line"), (Reach::File, "in this file")] {
                let title = format!("Allow {} {words}", finding.rule.name);
                if actions.iter().all(|known| known.title != title) {
                    let edit = suppression::edit(&source, finding, reach);
                    actions.extend(edit.and_then(|it| {
                        action(&title, CodeActionKind::QUICKFIX, vec![it], Some(finding))
                    }));
                }
            }
        }
        if is_wanted(&FIX_ALL) {
            let mut reachable = findings.clone();
            reachable.retain(|it| {
                it.fix
                    .as_ref()
                    .is_some_and(|fix| fix.edits.iter().all(|edit| text.reaches(edit.span)))
            });
            let edits = self.workspace.project(&file)?.safe_fixes(&file, &source, &reachable);
            if !edits.is_empty() {
                actions.extend(action("Apply all safe fixes", FIX_ALL, edits, None));
            }
        }
        Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
    }
}
