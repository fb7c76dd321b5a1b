//! Renaming an item or a file.

mod links;
mod mentions;
mod moves;

use skillsift_hosts::{Identity, Kind, Profile};
use skillsift_model::words::{code, slug};
use skillsift_model::{Edit, Item, path, place_name};
use skillsift_syntax::{Span, Style, yaml};

use super::names::{AGENT, INVOCABLE, NameUse};
use super::navigation::Subject;
use super::{Certainty, Change, Changes, Editor, Page};

impl Page<'_> {
    /// The text that a rename here would replace, and the name to start from.
    pub fn renamable(&self, offset: usize) -> Option<(Span, String)> {
        let (span, subject) =
            self.subject(offset).filter(|(span, _)| super::page::touches(*span, offset))?;
        Some(match subject {
            Subject::Items(_) | Subject::Server(_) => (span, self.text()[span].to_owned()),
            Subject::File(file, _) => {
                let name = path::name(&file);
                let own =
                    self.text()[span].rfind(name).map(|at| Span::at(span.start + at, name.len()));
                (
                    own.filter(|it| super::page::touches(*it, offset)).unwrap_or(span),
                    name.to_owned(),
                )
            }
        })
    }

    /// `None` where there is nothing to rename. The error says why the rename is refused.
    pub fn rename(&self, offset: usize, name: &str) -> Option<Result<Changes, String>> {
        Some(match self.subject(offset)?.1 {
            Subject::Items(members) => match members[..] {
                [member] => {
                    self.editor.with_page(&member.item.path, |page| page.rename_item(name))?
                }
                _ => {
                    Err("several files have this name; rename one of them from its own `name`"
                        .into())
                }
            },
            Subject::Server(old) => self.rename_server(old, name),
            Subject::File(file, _) => match path::resolve(path::folder(&file), name) {
                new if path::is_within(&new, &self.item().boundary) => {
                    self.editor.move_file(&file, new)
                }
                _ => Err("that would move the file out of the project".into()),
            },
        })
    }

    fn rename_item(&self, new: &str) -> Result<Changes, String> {
        let (old_entry, old_place, ending) = entry_of(self.item());
        let old = self.name();
        self.accept_name(new)?;
        let new_place = if new.contains(' ') || (old != old_place && slug(old) == old_place) {
            slug(new)
        } else {
            new.into()
        };
        let moves = self.place_follows_name(old, old_place)
            && !new_place.is_empty()
            && new_place != old_place;
        let mut changes = Changes::default();
        if moves {
            changes = self.editor.move_file(
                old_entry,
                path::join(path::folder(old_entry), &(new_place.clone() + ending)),
            )?;
        }
        self.rename_uses(&mut changes, new, if moves { &new_place } else { old_place });
        Ok(changes)
    }

    fn name(&self) -> &str {
        self.member.summary.as_ref().map_or(entry_of(self.item()).1, |summary| &summary.name)
    }

    /// Gives `name` and every reference the new name, or the new place where a host goes by that.
    fn rename_uses(&self, changes: &mut Changes, new: &str, new_place: &str) {
        let old = self.name();
        if let Some(value) = self.own_name().and(self.document.data().get("name")) {
            let span = if value.style == Style::Block {
                value.span.trimmed(self.text())
            } else {
                value.inner_span()
            };
            changes.add(&self.item().path, Edit::replace(span, new));
        }
        self.editor.search_for_name(self.member, |page, lines| {
            let uses = page.name_uses(lines);
            for found in uses.iter().filter(|it| it.member.item.path == self.item().path) {
                let written = &page.text()[found.span];
                let text = if written == old { new } else { new_place };
                if page.is_in_wider_pattern(found) {
                    changes.left.push(page.place(found.span));
                } else if written != text {
                    let change = Change::new(Edit::replace(found.span, text), found.certainty);
                    changes.add(&page.document.file.path, change);
                }
            }
            // A copy of the skill for another host speaks of itself.
            if page.name() != old || page.item().path == self.item().path {
                for span in page.unexplained_mentions(old, &uses) {
                    let change = Change::new(Edit::replace(span, new), Certainty::Possible);
                    changes.add(&page.document.file.path, change);
                }
            }
        });
        changes.left.extend(self.editor.mentions_outside_pages(self.reach(), old));
    }

    /// `Skill(deploy*)` beside `deploy-prod`, which a new name there would no longer match.
    fn is_in_wider_pattern(&self, found: &NameUse<'_>) -> bool {
        let (written, after) = (&self.text()[found.span], &self.text()[found.span.end..]);
        let is_longer = |name: &str| name != written && name.starts_with(written);
        found.certainty == Certainty::Certain
            && ["*", ".*", ".+", "(", "["].iter().any(|it| after.starts_with(it))
            && self.nameable(&[found.member.item.kind]).iter().any(|it| it.names().any(is_longer))
    }

    fn accept_name(&self, new: &str) -> Result<(), String> {
        let bare = if self.name().contains(' ') { new.replace(' ', "-") } else { new.to_owned() };
        check_spelling(&bare)?;
        self.targets.iter().try_for_each(|it| check_name(it.subject(), it.profile, new))?;
        let others = self
            .resolve(new, if self.item().kind == Kind::Agent { AGENT } else { INVOCABLE })
            .into_iter();
        let mut taken = others
            .filter(|it| it.item.path != self.item().path && it.scope() == self.member.scope());
        taken.next().map_or(Ok(()), |other| {
            Err(format!("{} already has that name", self.editor.shown(&other.item.path)))
        })
    }

    /// A skill's folder is renamed unless it is more than that, and a file if it bears the name or gives it.
    fn place_follows_name(&self, name: &str, place: &str) -> bool {
        let item = self.item();
        if item.kind == Kind::Skill {
            let holds = |folder: &str| path::is_within(folder, item.folder());
            let is_project = holds(&item.boundary) || item.roots().any(|root| holds(&root.base));
            return item.has_bundle() && !is_project;
        }
        let by_place = self
            .targets
            .iter()
            .any(|it| matches!(it.profile.identity, Identity::Place | Identity::Path));
        by_place || slug(name) == slug(place)
    }
}

impl Editor<'_> {
    fn move_file(&self, old: &str, new: String) -> Result<Changes, String> {
        if self.tree.exists(&new) {
            return Err(format!("{} already exists", self.shown(&new)));
        }
        let moves = vec![(old.to_owned(), new)];
        self.keep_links(&moves)?;
        let mut changes = self.follow_paths(&moves);
        changes.moves = moves;
        Ok(changes)
    }

    pub(super) fn shown(&self, file: &str) -> String {
        code(&path::relative(file, self.folder))
    }
}

pub(super) fn check_spelling(name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        && yaml::core_type(name).is_none();
    let advice = "use a name of letters, digits and hyphens, with no hyphen first, that is no number and no boolean";
    is_plain.then_some(()).ok_or_else(|| advice.into())
}

pub(super) fn check_name(host: &str, profile: &Profile, name: &str) -> Result<(), String> {
    if profile.reserved.iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        return Err(format!("{host} reserves the name {}", code(name)));
    }
    let Some(key) = profile.keys.get("name") else { return Ok(()) };
    let is_foreign = key.any_script && !name.is_ascii();
    if let Some((pattern, shape)) = key.pattern.as_ref().zip(key.shape.as_ref())
        && !is_foreign
        && !pattern.matches(name)
    {
        return Err(format!("{host} wants a name of {shape}"));
    }
    match key.max.filter(|&max| name.chars().count() as i64 > max) {
        Some(max) => Err(format!("{host} allows a name of at most {max} characters")),
        None => Ok(()),
    }
}

/// The folder or file that is named for an item, that name, and the ending after it.
pub(super) fn entry_of(item: &Item) -> (&str, &str, &str) {
    let place = place_name(item.kind, &item.path);
    if item.kind == Kind::Skill {
        return (item.folder(), place, "");
    }
    (&item.path, place, &path::name(&item.path)[place.len()..])
}
