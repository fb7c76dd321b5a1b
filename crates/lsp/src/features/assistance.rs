//! Completion, hover, code lenses, the status and the preview.

use serde::Deserialize;
use serde_json::{Value, json};
use skillsift_editor::{Completion, CompletionKind, ConfigFile, Destination, Lens};
use skillsift_model::path;
use skillsift_project::config::{FILE_NAME, json_schema};
use skillsift_report::sanitize;
use skillsift_syntax::Span;
use tower_lsp_server::ls_types::*;

use crate::capabilities::{Markup, PREVIEW, SHOW_PLACE, SHOW_REFERENCES, SUGGEST, sanitized};
use crate::session::Session;
use crate::text::Text;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PreviewParams {
    pub text_document: TextDocumentIdentifier,
    /// What the user would type after the name.
    #[serde(default)]
    pub arguments: String,
}

impl Session {
    pub fn completion(&self, params: &CompletionParams) -> Option<CompletionList> {
        let TextDocumentPositionParams { text_document, position } = &params.text_document_position;
        let context = params.context.as_ref();
        let context =
            context.filter(|it| it.trigger_kind == CompletionTriggerKind::TRIGGER_CHARACTER);
        let trigger = context.and_then(|it| it.trigger_character.as_ref()?.chars().next());
        let list = |text: &Text, offered: Vec<Completion>| {
            let offered = offered.into_iter().enumerate();
            let items = offered.map(|(rank, it)| self.completion_item(text, rank, it)).collect();
            // The editor must ask again as the word grows: a whole word gets no offer, so that Enter ends the
            // line, and a brace that the editor closes changes what is replaced.
            Some(CompletionList { is_incomplete: true, items })
        };
        self.query_config(&text_document.uri, |config, text| {
            list(text, config.completions(text.offset(*position), trigger))
        })
        .or_else(|| {
            self.query(&text_document.uri, |page, text| {
                list(text, page.completions(text.offset(*position), trigger))
            })
        })
    }

    fn completion_item(&self, text: &Text, rank: usize, completion: Completion) -> CompletionItem {
        let Completion { label, kind, detail, doc, span, insert, filter, blanks } = completion;
        let is_snippet = self.abilities.snippets && !blanks.is_empty();
        let insert = if is_snippet { skillsift_editor::snippet(&insert, &blanks) } else { insert };
        let markup = self.abilities.completion;
        CompletionItem {
            kind: Some(match kind {
                CompletionKind::Key | CompletionKind::KeyWithValues => CompletionItemKind::PROPERTY,
                CompletionKind::Value => CompletionItemKind::VALUE,
                CompletionKind::Tool => CompletionItemKind::FUNCTION,
                CompletionKind::Group => CompletionItemKind::MODULE,
                CompletionKind::Name => CompletionItemKind::REFERENCE,
                CompletionKind::File => CompletionItemKind::FILE,
                CompletionKind::Variable => CompletionItemKind::VARIABLE,
                CompletionKind::Skeleton | CompletionKind::List => CompletionItemKind::SNIPPET,
            }),
            detail: (!detail.is_empty()).then(|| sanitize(&detail).into()),
            documentation: (!doc.is_empty()).then(|| match markup {
                Markup::Markdown => Documentation::MarkupContent(markup.content(&doc)),
                Markup::Plain => Documentation::String(markup.content(&doc).value),
            }),
            sort_text: Some(format!("{rank:05}")),
            filter_text: filter,
            insert_text_format: is_snippet.then_some(InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(text.range(span), insert).into()),
            command: (kind == CompletionKind::KeyWithValues && self.abilities.suggests)
                .then(|| Command::new("Offer values".into(), SUGGEST.into(), None)),
            label,
            ..CompletionItem::default()
        }
    }

    pub fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let hover = |text: &Text, (span, markdown): (Span, String)| {
            let contents = HoverContents::Markup(self.abilities.hover.content(&markdown));
            Some(Hover { contents, range: Some(text.range(span)) })
        };
        let uri = &at.text_document.uri;
        self.query_config(uri, |config, text| hover(text, config.hover(text.offset(at.position))?))
            .or_else(|| {
                self.query(uri, |page, text| hover(text, page.hover(text.offset(at.position))?))
            })
    }

    fn query_config<T>(
        &self,
        uri: &Uri,
        query: impl FnOnce(&ConfigFile<'_>, &Text) -> Option<T>,
    ) -> Option<T> {
        let text = self.text(&self.path(uri).filter(|file| path::name(file) == FILE_NAME)?);
        query(&ConfigFile::new(&text.contents(), &json_schema()), &text)
    }

    pub fn lenses(&self, uri: &Uri) -> Option<Vec<CodeLens>> {
        self.query(uri, |page, text| {
            let lens = |Lens { span, title, destination }| {
                let range = text.range(span);
                let (command, arguments) = match destination {
                    Destination::References if self.abilities.shows_references => {
                        (SHOW_REFERENCES, Some(vec![json!(uri), json!(range.start)]))
                    }
                    Destination::References => return None,
                    Destination::Preview if self.abilities.shows_documents => {
                        (PREVIEW, Some(vec![json!({ "textDocument": { "uri": uri } })]))
                    }
                    Destination::Evidence(place) if self.abilities.shows_documents => {
                        (SHOW_PLACE, Some(vec![json!(self.locations(&[place]).pop()?)]))
                    }
                    // A lens with an empty command is shown as plain text.
                    _ => ("", None),
                };
                let command = Some(Command::new(title, command.into(), arguments));
                Some(CodeLens { range, command, data: None })
            };
            Some(page.lenses().into_iter().filter_map(lens).collect())
        })
    }

    /// What the file is, and each host that it is judged for, with the reason if that does not load it.
    pub fn status(&self, uri: &Uri) -> Option<Value> {
        self.query(uri, |page, _| {
            let hosts = page.hosts().into_iter();
            let hosts = hosts
                .map(|(name, skipped)| json!({ "name": name, "skipped": skipped.map(sanitize) }));
            Some(json!({ "kind": page.noun(), "hosts": hosts.collect::<Vec<_>>() }))
        })
    }

    /// In Markdown.
    pub fn preview(&self, params: &PreviewParams) -> Option<String> {
        self.query(&params.text_document.uri, |page, _| page.preview(&params.arguments))
            .map(|markdown| sanitized(&markdown))
    }
}
