//! Where MCP servers are configured and where their names are used.

use skillsift_hosts::{Kind, Switched};
use skillsift_model::Edit;
use skillsift_model::words::code;
use skillsift_syntax::Span;

use crate::page::touches;
use crate::{Certainty, Change, Changes, Page, Place};

fn is_inner(character: char) -> bool {
    character.is_alphanumeric() || character == '-'
}

impl Page<'_> {
    /// The server that is configured or used here, and the span of its name.
    pub(crate) fn server_at(&self, offset: usize) -> Option<Span> {
        let mut names = self.configured_servers().into_iter().chain(self.server_uses());
        names.find(|&name| touches(name, offset))
    }

    /// Each file's entry for the server.
    pub(crate) fn server_definitions(&self, name: &str) -> Vec<Place> {
        self.server_places(name, |page| page.configured_servers())
    }

    pub(crate) fn server_references(&self, name: &str) -> Vec<Place> {
        self.server_places(name, |page| page.server_uses())
    }

    fn server_places(&self, name: &str, spans: impl Fn(&Page<'_>) -> Vec<Span>) -> Vec<Place> {
        let mut found = Vec::new();
        self.search_for_server(name, spans, |page, span| found.push(page.place(span)));
        found
    }

    pub(crate) fn rename_server(&self, old: &str, new: &str) -> Result<Changes, String> {
        if new.is_empty()
            || new.contains("__")
            || !new.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        {
            return Err("use a name of letters, digits, hyphens and single underscores".into());
        }
        if self.server_definitions(old).is_empty() {
            return Err(format!("no file of this project configures {}", code(old)));
        }
        if let Some(other) = self.server_definitions(new).first() {
            return Err(format!(
                "{} already has a server of that name",
                self.editor.shown(&other.path)
            ));
        }
        let mut changes = Changes::default();
        let all = |page: &Page<'_>| [page.configured_servers(), page.server_uses()].concat();
        self.search_for_server(old, all, |page, span| {
            let is_text = page.document.body().covers(span);
            let certainty = if is_text { Certainty::Likely } else { Certainty::Certain };
            changes.add(&page.document.file.path, Change::new(Edit::replace(span, new), certainty));
        });
        // A plugin's prefix, a matcher's pattern or another host's spelling may hold the name too.
        let reach = self.reach();
        let mut left = self.editor.mentions_outside_pages(reach, old);
        self.editor.search(
            reach,
            |_, text| text.contains(old),
            |page| {
                let (text, edited) = (page.text(), all(page));
                let spans = text.match_indices(old).map(|(at, _)| Span::at(at, old.len()));
                let is_tool = |span: &Span| {
                    text[span.end..].starts_with(['_', '/'])
                        && !text[..span.start].ends_with(is_inner)
                };
                left.extend(
                    spans.filter(|it| is_tool(it) && !edited.contains(it)).map(|it| page.place(it)),
                );
            },
        );
        Ok(Changes { left, ..changes })
    }

    fn search_for_server(
        &self,
        name: &str,
        spans: impl Fn(&Page<'_>) -> Vec<Span>,
        mut visit: impl FnMut(&Page<'_>, Span),
    ) {
        let scope =
            Some(self.member.scope()).filter(|it| !it.is_empty()).unwrap_or(self.editor.folder);
        self.editor.search(
            scope,
            |_, text| text.contains(name),
            |page| {
                let own = spans(page).into_iter().filter(|&span| page.text()[span] == *name);
                own.for_each(|span| visit(page, span));
            },
        );
    }

    fn configured_servers(&self) -> Vec<Span> {
        let text = self.text();
        self.setup()
            .servers()
            .map(|(_, key)| Span::of(text, text[key].trim_matches(['"', '\''])))
            .collect()
    }

    /// In `mcp__name__tool`, in a switch, and in an agent's `mcpServers`.
    fn server_uses(&self) -> Vec<Span> {
        let text = self.text();
        let in_tools = text.match_indices("mcp__").map(|(at, prefix)| {
            let word = text[at + prefix.len()..]
                .split(|c| !is_inner(c) && c != '_')
                .next()
                .unwrap_or_default();
            Span::at(at + prefix.len(), word.find("__").unwrap_or(word.len()))
        });
        let switches = self.setup().switches.into_iter().filter(|it| it.of == Switched::Server);
        let switched =
            switches.filter(|it| it.name.as_deref() == Some(&text[it.span])).map(|it| it.span);
        let listed =
            self.document.data().get("mcpServers").filter(|_| self.item().kind == Kind::Agent);
        let listed =
            listed.into_iter().flat_map(|list| list.items()).filter(|it| it.string().is_some());
        in_tools
            .chain(switched)
            .chain(listed.map(|it| it.inner_span()))
            .filter(|it| !it.is_empty())
            .collect()
    }
}
