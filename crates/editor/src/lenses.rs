//! What a skill or an agent costs in tokens, what it does, and what uses it.

use skillsift_analyzer::check_with_profile;
use skillsift_hosts::{Capability, Format};
use skillsift_model::words;
use skillsift_syntax::Span;

use super::markup::tokens;
use super::{Page, Place};

/// Lenses are asked for after each edit, so references are counted only among so few items.
const MOST_SEARCHED: usize = 100;

pub struct Lens {
    /// It stands above this place's line.
    pub span: Span,
    pub title: String,
    pub destination: Destination,
}

/// Where a click leads.
pub enum Destination {
    Nowhere,
    Preview,
    Evidence(Place),
    /// Those to what is at the lens's own place.
    References,
}

impl Page<'_> {
    pub fn lenses(&self) -> Vec<Lens> {
        let mut lenses = Vec::new();
        let mut add = |span, title, destination| lenses.push(Lens { span, title, destination });
        let preview =
            || if self.has_preview() { Destination::Preview } else { Destination::Nowhere };
        let is_named = self.item().kind.has(Capability::Name);
        if is_named {
            let span = self.own_name().unwrap_or_default();
            add(span, self.count_references(span), Destination::References);
        }
        if let Some((entry, text)) =
            self.document.entry("description").zip(self.document.value("description"))
            && self.is_main()
            && is_named
        {
            add(
                entry.key_span,
                format!("Description: {}, in every request", tokens(text)),
                preview(),
            );
        }
        let body = self.document.body().trimmed(self.text());
        if body.is_empty() || self.document.format != Format::Markdown {
            return lenses;
        }
        let (start, size) = (Span::empty(body.start), tokens(&self.text()[body]));
        if !self.is_main() {
            add(start, format!("Bundled file: {size}, when read"), Destination::Nowhere);
            return lenses;
        }
        add(start, format!("Body: {size}{}", if is_named { ", when used" } else { "" }), preview());
        let profile = check_with_profile(self.editor.tree, self.settings(), self.item()).profile;
        let effects = profile.map(|it| it.effects).unwrap_or_default();
        if effects.is_empty() {
            add(start, "Effects: none found".into(), Destination::Nowhere);
        }
        for (index, (effect, at)) in effects.into_iter().enumerate() {
            let title = format!("{}{}", if index == 0 { "Effects: " } else { "" }, effect.name());
            add(start, title, Destination::Evidence(Place { path: at.path, span: at.span }));
        }
        lenses
    }

    fn count_references(&self, at: Span) -> String {
        let mut near = self.editor.catalog.within(self.reach());
        let found = near.nth(MOST_SEARCHED).is_none().then(|| self.references(at.start)).flatten();
        found.map_or("References".into(), |it| words::count(it.uses.len(), "reference"))
    }
}
