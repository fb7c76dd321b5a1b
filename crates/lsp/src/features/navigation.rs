//! Definitions, references, links and symbols.

use skillsift_editor::{Link, References, Symbol};
use skillsift_hosts::{Format, Kind};
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::structure::Structure;

/// Clients ask again as the query grows, so the best matches are enough.
const MOST_SYMBOLS: usize = 256;

impl Session {
    pub fn definition(&self, at: &TextDocumentPositionParams) -> Option<GotoDefinitionResponse> {
        let places = self.query(&at.text_document.uri, |page, text| {
            page.definitions(text.offset(at.position))
        })?;
        Some(self.locations(&places).into())
    }

    pub fn references(&self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let at = &params.text_document_position;
        self.query(&at.text_document.uri, |page, text| {
            let References { definition, mut uses } = page.references(text.offset(at.position))?;
            uses.extend(params.context.include_declaration.then_some(definition));
            uses.sort();
            Some(self.locations(&uses))
        })
    }

    pub fn links(&self, uri: &Uri) -> Option<Vec<DocumentLink>> {
        self.query(uri, |page, text| {
            let link = |Link { span, target }| DocumentLink {
                range: text.range(span),
                target: self.uri(&target),
                tooltip: None,
                data: None,
            };
            Some(page.links().into_iter().map(link).collect())
        })
    }

    pub fn symbols(&mut self, params: &WorkspaceSymbolParams) -> Vec<SymbolInformation> {
        let query = &params.query;
        let projects = self.workspace.projects().iter();
        let mut found: Vec<_> =
            projects.flat_map(|project| project.editor().symbols(query)).collect();
        found.sort_by(|a, b| {
            (a.rank, &a.name, &a.place.path).cmp(&(b.rank, &b.name, &b.place.path))
        });
        found.dedup_by(|a, b| a.place == b.place);
        let describe = |Symbol { name, kind, container, place, .. }| {
            let kind = match kind {
                Some(Kind::Skill) => SymbolKind::MODULE,
                Some(Kind::Agent) => SymbolKind::CLASS,
                Some(Kind::Command) => SymbolKind::FUNCTION,
                Some(Kind::Manifest) => SymbolKind::PACKAGE,
                _ => SymbolKind::FILE,
            };
            Some(symbol(name, kind, self.locations(&[place]).pop()?, Some(container)))
        };
        found.into_iter().take(MOST_SYMBOLS).filter_map(describe).collect()
    }

    pub fn outline(&self, uri: &Uri) -> Option<DocumentSymbolResponse> {
        let nested = self.with_structure(uri, |structure| structure.outline())?;
        if self.abilities.nested_symbols {
            return Some(nested.into());
        }
        let mut flat = Vec::new();
        flatten(uri, nested, None, &mut flat);
        Some(flat.into())
    }

    pub fn folds(&self, uri: &Uri) -> Option<Vec<FoldingRange>> {
        self.with_structure(uri, |structure| structure.folds())
    }

    pub fn selections(&self, params: &SelectionRangeParams) -> Option<Vec<SelectionRange>> {
        self.with_structure(&params.text_document.uri, |structure| {
            params.positions.iter().map(|&position| structure.selection(position)).collect()
        })
    }

    fn with_structure<T>(&self, uri: &Uri, answer: impl FnOnce(&Structure<'_>) -> T) -> Option<T> {
        self.query(uri, |page, text| {
            let document = page.document();
            (document.format == Format::Markdown)
                .then(|| answer(&Structure::new(document.text(), text)))
        })
    }
}

fn flatten(
    uri: &Uri,
    nested: Vec<DocumentSymbol>,
    container: Option<&str>,
    flat: &mut Vec<SymbolInformation>,
) {
    for DocumentSymbol { name, kind, range, children, .. } in nested {
        flat.push(symbol(
            name.clone(),
            kind,
            Location::new(uri.clone(), range),
            container.map(str::to_owned),
        ));
        flatten(uri, children.unwrap_or_default(), Some(&name), flat);
    }
}

#[expect(deprecated, reason = "the field has no default")]
fn symbol(
    name: String,
    kind: SymbolKind,
    location: Location,
    container_name: Option<String>,
) -> SymbolInformation {
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}
