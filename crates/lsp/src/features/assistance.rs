//! Completion, hover and code lenses.

use skillsift_editor::{Completion, Offer};
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::text::Text;

impl Session {
    pub fn completion(&self, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        self.query(&at.text_document.uri, |page, text| {
            let offered = page.completions(text.offset(at.position)).into_iter().enumerate();
            let items = offered
                .map(|(rank, completion)| self.completion_item(text, rank, completion))
                .collect();
            Some(CompletionList { is_incomplete: false, items }.into())
        })
    }

    fn completion_item(&self, text: &Text, rank: usize, completion: Completion) -> CompletionItem {
        let Completion { label, offer, detail, doc, span, insert, snippet } = completion;
        let snippet = snippet.filter(|_| self.abilities.snippets);
        CompletionItem {
            kind: Some(match offer {
                Offer::Key => CompletionItemKind::PROPERTY,
                Offer::Value => CompletionItemKind::ENUM_MEMBER,
                Offer::Tool => CompletionItemKind::FUNCTION,
                Offer::Group => CompletionItemKind::MODULE,
                Offer::Name => CompletionItemKind::REFERENCE,
                Offer::File => CompletionItemKind::FILE,
                Offer::Variable => CompletionItemKind::VARIABLE,
                Offer::Skeleton => CompletionItemKind::SNIPPET,
            }),
            detail: (!detail.is_empty()).then_some(detail),
            documentation: (!doc.is_empty())
                .then(|| Documentation::MarkupContent(self.abilities.markup(doc))),
            sort_text: Some(format!("{rank:05}")),
            // What has been typed of a skeleton is its dashes, not its label.
            filter_text: (offer == Offer::Skeleton).then(|| format!("--- {label}")),
            insert_text_format: snippet.as_ref().map(|_| InsertTextFormat::SNIPPET),
            text_edit: Some(TextEdit::new(text.range(span), snippet.unwrap_or(insert)).into()),
            label,
            ..CompletionItem::default()
        }
    }

    pub fn hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        self.query(&at.text_document.uri, |page, text| {
            let (span, markdown) = page.hover(text.offset(at.position))?;
            let contents = HoverContents::Markup(self.abilities.markup(markdown));
            Some(Hover { contents, range: Some(text.range(span)) })
        })
    }

    pub fn lenses(&self, uri: &Uri) -> Option<Vec<CodeLens>> {
        self.query(uri, |page, text| {
            // A lens with an empty command is shown as plain text.
            let lens = |(span, title)| CodeLens {
                range: text.range(span),
                command: Some(Command::new(title, String::new(), None)),
                data: None,
            };
            Some(page.lenses().into_iter().map(lens).collect())
        })
    }
}
