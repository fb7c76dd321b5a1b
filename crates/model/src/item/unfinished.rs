//! Files that are not kept up where they lie: the real one is made from them, or they from it.

use skillsift_hosts::{Defect, Kind};
use skillsift_syntax::Node;

use super::placement::{enclosing_skill, is_language};
use super::{Item, Purpose, RootMatch, Scope};
use crate::{Document, Tree, path, with_manifest};

impl Item {
    /// The same item as a sample, if its content shows that it is a template or a fragment.
    pub fn as_sample(&self, tree: &Tree, document: &Document<'_>) -> Option<Self> {
        let is_sample = !self.is_untrusted()
            && (self.is_scaffold(tree)
                || self.is_in_template()
                || self.is_kept_by_a_host(tree)
                || self.is_stray_marketplace(tree)
                || self.is_undeclared_page(document)
                || match document.frontmatter {
                    Some(_) => {
                        !self.is_in_a_root()
                            && (has_open_name(document)
                                || has_template_tags(document)
                                || path::name(self.folder()).trim_start_matches('_') == "template"
                                || path::name(path::folder(self.folder())) == "templates"
                                    && document
                                        .value("description")
                                        .is_some_and(|it| it.starts_with("A template "))
                                || self.is_copy_to_compare()
                                || self.is_translation() && self.is_overlay(tree)
                                || self.is_marked_as_overlay() && self.is_overlay(tree)
                                || is_language(path::name(self.folder()))
                                    && self.is_inner_page(tree)
                                || self.is_build_source(tree))
                    }
                    None => {
                        self.has_bundle()
                            && (self.is_inner_page(tree)
                                || self.is_overlay(tree)
                                || document.text().starts_with("{{") && !self.is_in_a_root()
                                || self.is_another_tools())
                    }
                });
        is_sample.then(|| Self { purpose: Purpose::Sample, ..self.clone() })
    }

    /// Whether it is a skill that `npx skills` installed, and will overwrite at its next update.
    pub fn is_installed_copy(&self, tree: &Tree) -> bool {
        struct Locked(Vec<String>);
        const LOCK: &str = "skills-lock.json";
        let names = |lock: &Node<'_>| {
            let skills = lock.get("skills").map_or(&[][..], Node::entries).iter();
            let is_local =
                |it: &Node<'_>| it.get("sourceType").and_then(Node::text) == Some("local");
            Locked(skills.filter(|it| !is_local(&it.value)).map(|it| it.key.to_string()).collect())
        };
        let roots = self.root_matches.iter().map(|found| &found.search_root);
        self.has_bundle()
            && roots.filter(|root| root.path[root.base.len()..].starts_with("/.")).any(|root| {
                let (listing, base) = (tree.list(&root.base), &root.base);
                let read = || with_manifest(tree, &path::join(base, LOCK), base, names);
                listing.kind_of(LOCK).is_some()
                    && listing.cache.get(read).0.iter().any(|it| it == path::name(self.folder()))
            })
    }

    fn is_in_a_root(&self) -> bool {
        self.found_in().next().is_some()
    }

    /// `skills/setup/starter/.github/agents/a.md` is copied into the projects that `setup` makes.
    fn is_scaffold(&self, tree: &Tree) -> bool {
        self.found_in().filter(|root| matches!(root.scope, Scope::Project)).any(|root| {
            let skill = enclosing_skill(tree, &root.base, &self.boundary);
            skill.is_some_and(|skill| *skill != *self.boundary)
        })
    }

    /// `templates/{{name}}/SKILL.md`, which a generator fills in, or a plugin in `_template`.
    fn is_in_template(&self) -> bool {
        let inside = path::below(&self.path, &self.boundary).unwrap_or_default();
        inside.contains("{{") || inside.starts_with("_template/")
    }

    /// It lies in a committed copy of a folder that a host fills for itself, as dotfiles often have.
    /// In the home directory, that folder is what is installed.
    fn is_kept_by_a_host(&self, tree: &Tree) -> bool {
        let inside = self.path.get(self.boundary.len()..).unwrap_or_default();
        let mut folders = skillsift_hosts::all().iter().flat_map(|host| &host.managed_folders);
        folders.any(|folder| {
            let above = inside.find(&**folder).map(|at| &self.path[..self.boundary.len() + at]);
            above.is_some_and(|above| {
                above.strip_suffix('/').is_some_and(|it| Some(it) != tree.home())
            })
        })
    }

    /// Users add a repository by the marketplace at its top, so one further down is a leftover.
    fn is_stray_marketplace(&self, tree: &Tree) -> bool {
        let root = crate::manifest::root(&self.path);
        self.kind == Kind::Manifest
            && path::stem(&self.path) == "marketplace"
            && *root != *self.boundary
            && path::below(&self.path, root).is_some_and(|place| tree.has(&self.boundary, place))
    }

    /// It lies in a hidden folder that no host reads, where a generator keeps sources of its own form.
    fn is_another_tools(&self) -> bool {
        path::below(&self.path, &self.boundary).is_some_and(|inside| inside.starts_with('.'))
            && self.root_matches.is_empty()
    }

    /// A page with no description, in a subfolder of `agents` that the manifest leaves out.
    fn is_undeclared_page(&self, document: &Document<'_>) -> bool {
        let is_left_out = |found: &RootMatch| {
            found.obstacle == Some(Defect::Undeclared) && *self.folder() != *found.search_root.path
        };
        self.kind == Kind::Agent
            && !self.is_in_a_root()
            && self.root_matches.iter().any(is_left_out)
            && document.entry("description").is_none()
    }

    /// A trial of the skill `quote` keeps its earlier text in `quote-workspace/skill-snapshot`.
    fn is_copy_to_compare(&self) -> bool {
        path::folder(self.folder()).ends_with("-workspace")
            && path::name(self.folder()).contains("snapshot")
    }

    /// `skills/quote/checks/SKILL.md` is a page of `quote`.
    pub fn is_inner_page(&self, tree: &Tree) -> bool {
        enclosing_skill(tree, self.folder(), &self.boundary).is_some_and(|it| *it != *self.boundary)
    }

    /// `db/SKILL.md` below a `SKILL.md` of the whole repository. An installer takes the outer skill,
    /// which leads to this one by its path.
    pub fn is_module(&self, tree: &Tree) -> bool {
        let outer = enclosing_skill(tree, self.folder(), &self.boundary);
        let between = outer.and_then(|outer| path::below(self.folder(), outer));
        self.has_bundle()
            && !self.is_in_a_root()
            && between.is_some_and(|it| it.split('/').all(|name| name != "skills"))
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

    fn is_marked_as_overlay(&self) -> bool {
        let inside = path::below(self.folder(), &self.boundary).unwrap_or_default();
        inside.split('/').any(|name| matches!(name, "overlay" | "overlays" | "overrides"))
    }

    /// `variants/web/quote/SKILL.md` is laid over `skills/quote/SKILL.md`.
    fn is_overlay(&self, tree: &Tree) -> bool {
        let original = format!("skills/{}/SKILL.md", path::name(self.folder()));
        let mut above = path::ancestors_within(self.folder(), &self.boundary);
        !self.is_in_a_root()
            && above.any(|it| path::join(it, &original) != *self.path && tree.has(it, &original))
    }
}

/// `name: {{TOPIC}}-research` and `name: your-skill-name` are filled in when a skill is made from
/// the file.
fn has_open_name(document: &Document<'_>) -> bool {
    document.entry("name").is_some_and(|name| {
        let line = &document.text()[skillsift_syntax::line_at(document.text(), name.key_span.end)];
        let value = name.value.text().unwrap_or(line).trim_end();
        line.contains(['{', '<', '['])
            || ["@", "__", "%"]
                .iter()
                .any(|it| value.ends_with(it) && value.matches(it).count() == 2)
            || ["skill-name", "agent-name", "your-", "my-skill", "SKILL_NAME"]
                .iter()
                .any(|it| line.contains(it))
    })
}

/// `{% if claude %}` on a line of the frontmatter, or `description: {{summary}}`.
fn has_template_tags(document: &Document<'_>) -> bool {
    let yaml = document.frontmatter.as_ref().map_or("", |block| &document.text()[block.yaml]);
    yaml.lines().any(|line| {
        let value = line.strip_prefix("description:").map(|it| it.trim().trim_matches('"'));
        ["{%", "{{", "<%"].iter().any(|tag| line.starts_with(tag))
            || value.is_some_and(|it| it.starts_with("{{") && it.ends_with("}}"))
    })
}
