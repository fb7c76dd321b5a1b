//! Files that are never installed as they lie: a build or an author makes the real one from them.

use skillsift_hosts::Kind;

use super::placement::enclosing_skill;
use super::{Item, Purpose};
use crate::{Document, Tree, path};

impl Item {
    /// The same item as a sample, if its content shows that it is a template or a fragment.
    pub fn as_sample(&self, tree: &Tree, document: &Document<'_>) -> Option<Self> {
        let is_sample = !self.is_untrusted()
            && match document.frontmatter {
                Some(_) => {
                    !self.is_in_a_root() && (has_open_name(document) || self.is_build_source(tree))
                }
                None => self.has_bundle() && (self.is_inner_page(tree) || self.is_overlay(tree)),
            };
        is_sample.then(|| Self { purpose: Purpose::Sample, ..self.clone() })
    }

    fn is_in_a_root(&self) -> bool {
        self.root_matches.iter().any(|found| found.search_root.in_use && found.obstacle.is_none())
    }

    /// `skills/quote/checks/SKILL.md` is a page of `quote`.
    pub fn is_inner_page(&self, tree: &Tree) -> bool {
        enclosing_skill(tree, self.folder(), &self.boundary).is_some_and(|it| *it != *self.boundary)
    }

    /// `src/agents/a.md` beside `src/SKILL.md.tmpl` goes through the same build.
    fn is_build_source(&self, tree: &Tree) -> bool {
        const MARKS: [&str; 7] = ["src", "tmpl", "template", "j2", "jinja", "hbs", "in"];
        let is_source = |name: &str| {
            name.strip_prefix("SKILL.")
                .is_some_and(|rest| rest.split('.').any(|it| MARKS.contains(&it)))
        };
        let above = path::folder(self.folder());
        self.kind == Kind::Agent && path::is_within(above, &self.boundary) && {
            let listing = tree.list(above);
            listing.skill_file().is_none() && listing.entries.iter().any(|it| is_source(&it.name))
        }
    }

    /// `variants/web/quote/SKILL.md` is laid over `skills/quote/SKILL.md`.
    fn is_overlay(&self, tree: &Tree) -> bool {
        let original = format!("skills/{}/SKILL.md", path::name(self.folder()));
        let mut above = path::ancestors_within(self.folder(), &self.boundary);
        !self.is_in_a_root()
            && above.any(|it| path::join(it, &original) != *self.path && tree.has(it, &original))
    }
}

/// `name: {{TOPIC}}-research` is filled in when a skill is made from the file.
fn has_open_name(document: &Document<'_>) -> bool {
    document.entry("name").is_some_and(|name| {
        let line = &document.text()[skillsift_syntax::line_at(document.text(), name.key_span.end)];
        ["{{", "${", "<%", "{%"].iter().any(|opening| line.contains(opening))
    })
}
