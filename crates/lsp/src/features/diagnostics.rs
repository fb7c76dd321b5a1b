//! Findings as diagnostics, pushed or pulled.
//!
//! A client that pulls gets no push, which it would show twice. Pushes cover the open documents, the other files of
//! their skills and the configuration; the rest of the workspace is there for `workspace/diagnostic`.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};
use skillsift_editor::Place;
use skillsift_hosts::Severity;
use skillsift_report::sanitize;
use skillsift_rules::Finding;
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::text::Text;
use crate::transport;

type ByFile = BTreeMap<Arc<str>, Vec<Finding>>;

/// What the client was last told of each file: the document's version, and a digest of the findings.
#[derive(Default)]
pub struct Published {
    files: FxHashMap<Uri, (Option<i32>, u64)>,
    pub lenses_outdated: bool,
}

impl Published {
    pub fn forget(&mut self, uri: &Uri) {
        self.files.remove(uri);
    }
}

impl Session {
    /// Tells the client of whatever has changed since the last time.
    pub fn publish(&mut self) {
        let pushes = !self.abilities.pulls_diagnostics;
        let mut before = mem::take(&mut self.published.files);
        let mut needs_refresh = false;
        for (file, findings) in self.findings_in_view() {
            let Some(uri) = self.uri(&file) else { continue };
            let now = (self.document(&file).map(|document| document.version), digest(&findings));
            let last = before.remove(&uri);
            // A client pulls by itself for the document that it has opened or edited.
            needs_refresh |= last.is_some_and(|last| last.0 == now.0 && last.1 != now.1);
            if pushes && last != Some(now) {
                push(uri.clone(), self.diagnostics(&file, &findings), now.0);
            }
            self.published.files.insert(uri, now);
        }
        for (uri, _) in before.into_iter().filter(|(_, (_, last))| *last != digest(&[])) {
            needs_refresh = true;
            if pushes {
                push(uri, Vec::new(), None);
            }
        }
        if needs_refresh && !pushes && self.abilities.refreshes_diagnostics {
            transport::ask::<request::WorkspaceDiagnosticRefresh>(());
        }
        if mem::take(&mut self.published.lenses_outdated) && self.abilities.refreshes_lenses {
            transport::ask::<request::CodeLensRefresh>(());
        }
    }

    pub fn pull_document(&mut self, params: &DocumentDiagnosticParams) -> DocumentDiagnosticReport {
        let file = self.path(&params.text_document.uri).unwrap_or_default();
        let findings = self.findings_in(&file);
        match self.report(&file, &findings, params.previous_result_id.as_ref()) {
            DocumentDiagnosticReportKind::Full(full_document_diagnostic_report) => {
                RelatedFullDocumentDiagnosticReport {
                    related_documents: None,
                    full_document_diagnostic_report,
                }
                .into()
            }
            DocumentDiagnosticReportKind::Unchanged(unchanged_document_diagnostic_report) => {
                RelatedUnchangedDocumentDiagnosticReport {
                    related_documents: None,
                    unchanged_document_diagnostic_report,
                }
                .into()
            }
        }
    }

    pub fn pull_workspace(&mut self, previous: Vec<PreviousResultId>) -> WorkspaceDiagnosticReport {
        let mut by_file = ByFile::new();
        let projects = self.workspace.projects().iter_mut();
        for (root, findings) in
            projects.map(|it| (it.root().to_owned(), it.all_findings())).collect::<Vec<_>>()
        {
            let is_own = |it: &Finding| {
                self.workspace.project(&it.location.path).is_none_or(|it| it.root() == root)
            };
            group(&mut by_file, findings.into_iter().filter(is_own));
        }
        let previous: FxHashMap<_, _> =
            previous.into_iter().filter_map(|it| Some((self.path(&it.uri)?, it.value))).collect();
        // A file whose findings have gone must be reported once more, as empty.
        for (file, _) in previous.iter().filter(|(_, id)| **id != result_id(&[])) {
            by_file.entry(file.clone()).or_default();
        }
        let report = |(file, mut findings): (Arc<str>, Vec<Finding>)| {
            Finding::sort(&mut findings);
            let (uri, version) =
                (self.uri(&file)?, self.document(&file).map(|it| i64::from(it.version)));
            Some(match self.report(&file, &findings, previous.get(&file)) {
                DocumentDiagnosticReportKind::Full(full_document_diagnostic_report) => {
                    WorkspaceFullDocumentDiagnosticReport {
                        uri,
                        version,
                        full_document_diagnostic_report,
                    }
                    .into()
                }
                DocumentDiagnosticReportKind::Unchanged(unchanged_document_diagnostic_report) => {
                    WorkspaceUnchangedDocumentDiagnosticReport {
                        uri,
                        version,
                        unchanged_document_diagnostic_report,
                    }
                    .into()
                }
            })
        };
        WorkspaceDiagnosticReport { items: by_file.into_iter().filter_map(report).collect() }
    }

    pub fn findings_in(&mut self, file: &str) -> Vec<Finding> {
        let mut findings = Vec::new();
        if let Some(project) = self.workspace.project_mut(file) {
            let is_here = |finding: &&Finding| *finding.location.path == *file;
            findings.extend(project.mistakes().iter().filter(is_here).cloned());
            findings.extend(project.findings_around(file).filter(is_here).cloned());
        }
        Finding::sort(&mut findings);
        findings
    }

    /// Every open document has an entry, so that each edit is answered.
    fn findings_in_view(&mut self) -> ByFile {
        let open: Vec<_> = self.documents().map(|document| document.path.clone()).collect();
        let mut by_file = ByFile::new();
        for project in self.workspace.projects() {
            group(&mut by_file, project.mistakes().iter().cloned());
        }
        for file in open {
            if let Some(project) = self.workspace.project_mut(&file) {
                group(&mut by_file, project.findings_around(&file).cloned());
            }
            by_file.entry(file).or_default();
        }
        by_file.values_mut().for_each(Finding::sort);
        by_file
    }

    fn report(
        &self,
        file: &str,
        findings: &[Finding],
        previous: Option<&String>,
    ) -> DocumentDiagnosticReportKind {
        let result_id = result_id(findings);
        if previous == Some(&result_id) {
            return UnchangedDocumentDiagnosticReport { result_id }.into();
        }
        FullDocumentDiagnosticReport {
            result_id: Some(result_id),
            items: self.diagnostics(file, findings),
        }
        .into()
    }

    fn diagnostics(&self, file: &str, findings: &[Finding]) -> Vec<Diagnostic> {
        if findings.is_empty() {
            return Vec::new();
        }
        let text = self.text(file);
        findings.iter().map(|finding| self.diagnostic(&text, finding)).collect()
    }

    pub fn diagnostic(&self, text: &Text, finding: &Finding) -> Diagnostic {
        let related = finding.related.iter().filter_map(|related| {
            let place = Place { path: related.location.path.clone(), span: related.location.span };
            let location = self.locations(&[place]).pop()?;
            Some(DiagnosticRelatedInformation {
                location,
                message: sanitize(&related.message).into(),
            })
        });
        let lines: Vec<_> =
            [&finding.message].into_iter().chain(&finding.help).map(|it| sanitize(it)).collect();
        Diagnostic {
            range: text.range(finding.location.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.rule.name.into())),
            code_description: self
                .rule_pages
                .link(finding.rule)
                .map(|href| CodeDescription { href }),
            source: Some("skillsift".into()),
            message: lines.join("\n"),
            related_information: (!finding.related.is_empty()).then(|| related.collect()),
            ..Diagnostic::default()
        }
    }
}

fn push(uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
    transport::notify::<notification::PublishDiagnostics>(PublishDiagnosticsParams {
        uri,
        diagnostics,
        version,
    });
}

fn group(by_file: &mut ByFile, findings: impl Iterator<Item = Finding>) {
    findings.for_each(|finding| {
        by_file.entry(finding.location.path.clone()).or_default().push(finding)
    });
}

fn result_id(findings: &[Finding]) -> String {
    format!("{:x}", digest(findings))
}

fn digest(findings: &[Finding]) -> u64 {
    let hasher = &mut FxHasher::default();
    for finding in findings {
        (finding.rule.name, finding.severity, &finding.message, &finding.help).hash(hasher);
        for location in
            finding.related.iter().map(|related| &related.location).chain([&finding.location])
        {
            (&location.path, location.span, location.start, location.end).hash(hasher);
        }
    }
    hasher.finish()
}
