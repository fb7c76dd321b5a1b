//! What a skill or an agent costs in tokens, and what it does.

use skillsift_analyzer::check_with_profile;
use skillsift_hosts::Format;
use skillsift_syntax::Span;

use super::Page;
use super::markup::tokens;

impl Page<'_> {
    /// Each with the place whose line it stands above.
    pub fn lenses(&self) -> Vec<(Span, String)> {
        let mut lenses = Vec::new();
        if let Some((entry, text)) =
            self.document.entry("description").zip(self.document.value("description"))
            && self.is_main()
            && self.item().kind.has(skillsift_hosts::Capability::Name)
        {
            lenses
                .push((entry.key_span, format!("Description: {}, in every request", tokens(text))));
        }
        let body = self.document.body().trimmed(self.text());
        if body.is_empty() || self.document.format != Format::Markdown {
            return lenses;
        }
        let (start, size) = (Span::empty(body.start), tokens(&self.text()[body]));
        if !self.is_main() {
            return vec![(start, format!("Bundled file: {size}, when read"))];
        }
        lenses.push((start, format!("Body: {size}, when used")));
        let profile = check_with_profile(self.editor.tree, self.settings(), self.item()).profile;
        let effects: Vec<_> =
            profile.iter().flat_map(|it| &it.effects).map(|(effect, _)| effect.name()).collect();
        let effects = if effects.is_empty() { "none found".into() } else { effects.join(", ") };
        lenses.push((start, format!("Effects: {effects}")));
        lenses
    }
}
