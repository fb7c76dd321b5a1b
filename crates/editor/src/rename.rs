//! Renaming an item or a file, and keeping paths right when files move.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use skillsift_hosts::{Identity, Kind};
use skillsift_model::references::FileReference;
use skillsift_model::words::{code, slug};
use skillsift_model::{Edit, Item, path};
use skillsift_syntax::{Span, Style, yaml};

use super::navigation::{Subject, may_mention};
use super::{Editor, Member, Page};

/// Edits, by the paths that the files have now, and then moves of files or folders.
#[derive(Debug, Default)]
pub struct Changes {
    pub edits: BTreeMap<Arc<str>, Vec<Edit>>,
    pub moves: Vec<(String, String)>,
}

impl Page<'_> {
    /// The text that a rename here would replace, and the name to start from.
    pub fn renamable(&self, offset: usize) -> Option<(Span, String)> {
        let (span, subject) =
            self.subject(offset).filter(|(span, _)| super::page::touches(*span, offset))?;
        Some(match subject {
            Subject::Items(_) => (span, self.text()[span].to_owned()),
            Subject::File(file, _) => (span, path::name(&file).to_owned()),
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
            Subject::File(file, _) => {
                self.editor.move_file(&file, path::resolve(path::folder(&file), name))
            }
        })
    }

    fn rename_item(&self, new: &str) -> Result<Changes, String> {
        let (old_entry, old_place, ending) = entry_of(self.item());
        let old = self.member.summary.as_ref().map_or(old_place, |summary| &summary.name);
        self.accept_name(old, new)?;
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
            self.refuse_links(old_entry)?;
            changes = self.editor.move_file(
                old_entry,
                path::join(path::folder(old_entry), &(new_place.clone() + ending)),
            )?;
        }
        let uses = self
            .editor
            .uses_of_name(self.member, |page, span| (page.place(span), page.text()[span] == *old));
        for (place, is_name) in uses.into_iter().filter(|(_, is_name)| *is_name || moves) {
            changes.add(
                &place.path,
                Edit::replace(place.span, if is_name { new } else { &new_place }),
            );
        }
        if let Some(value) = self.own_name().and(self.document.data().get("name")) {
            let span = if value.style == Style::Block {
                value.span.trimmed(self.text())
            } else {
                value.inner_span()
            };
            changes.add(&self.item().path, Edit::replace(span, new));
        }
        Ok(changes)
    }

    fn accept_name(&self, old: &str, new: &str) -> Result<(), String> {
        let is_allowed =
            |c: char| c.is_alphanumeric() || "-_.".contains(c) || (c == ' ' && old.contains(' '));
        if !new.starts_with(char::is_alphanumeric)
            || !new.chars().all(is_allowed)
            || yaml::core_type(new).is_some()
        {
            return Err(
                "use a name of letters, digits and hyphens that is no number and no boolean".into(),
            );
        }
        for target in &self.targets {
            if target.profile.reserved.iter().any(|reserved| reserved.eq_ignore_ascii_case(new)) {
                return Err(format!("{} reserves the name {}", target.subject(), code(new)));
            }
            let Some(key) = target.profile.keys.get("name") else { continue };
            let is_foreign = key.any_script && !new.is_ascii();
            if let Some((pattern, shape)) =
                key.pattern.as_ref().zip(key.shape.as_ref()).filter(|_| !is_foreign)
                && !pattern.matches(new)
            {
                return Err(format!("{} wants a name of {shape}", target.subject()));
            }
            if let Some(max) = key.max.filter(|&max| new.chars().count() as i64 > max) {
                return Err(format!(
                    "{} allows a name of at most {max} characters",
                    target.subject()
                ));
            }
        }
        let others = self.resolve(new, &[self.item().kind]).into_iter();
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
            let is_project = holds(&item.boundary)
                || item.root_matches.iter().any(|root_match| holds(&root_match.search_root.base));
            return item.has_bundle() && !is_project;
        }
        let by_place = self
            .targets
            .iter()
            .any(|it| matches!(it.profile.identity, Identity::Place | Identity::Path));
        by_place || slug(name) == slug(place)
    }

    /// An editor cannot point a link elsewhere, so the move would take the item away from the link's host.
    fn refuse_links(&self, entry: &str) -> Result<(), String> {
        let tree = self.editor.tree;
        let routes = self
            .item()
            .root_matches
            .iter()
            .flat_map(|root_match| path::ancestors(&root_match.path).take(2));
        let mut links = routes.filter(|route| tree.is_link(route));
        match links.find(|link| {
            tree.resolve(link, "").is_ok_and(|target| path::is_within(&target.path, entry))
        }) {
            Some(link) => {
                Err(format!("the link {} would be left leading nowhere", self.editor.shown(link)))
            }
            None => Ok(()),
        }
    }

    /// The edit that keeps a path leading to the same file.
    fn follow(&self, reference: &FileReference<'_>, moves: &[(String, String)]) -> Option<Edit> {
        let FileReference { target, from, span, .. } = reference;
        let new_target = moved(target, moves);
        let has_variable = reference.redirect(target, from).span != *span;
        let new_from = match from == path::folder(self.path()) {
            true if !has_variable => path::folder(&moved(self.path(), moves)).to_owned(),
            // A bare name that is found anywhere in the bundle stays bare.
            _ if !has_variable && !path::is_within(self.path(), from) => {
                path::folder(&new_target).to_owned()
            }
            _ => moved(from, moves),
        };
        let passes_through = |(old, _): &(String, String)| {
            path::is_within(target, old)
                && self.text()[*span].split('/').any(|name| name == path::name(old))
        };
        let is_same = path::relative(target, from) == path::relative(&new_target, &new_from);
        let edit = (!is_same || moves.iter().any(passes_through))
            .then(|| reference.redirect(&new_target, &new_from))?;
        (self.text()[edit.span] != edit.text).then_some(edit)
    }
}

impl Editor<'_> {
    /// The edits that keep every path right when these files or folders move.
    pub fn follow_moves(&self, moves: &[(String, String)]) -> Changes {
        let mut reaches = BTreeSet::new();
        for (old, _) in moves {
            let near: Vec<_> = self.catalog.owners(old).chain(self.catalog.within(old)).collect();
            reaches.extend(near.iter().map(|member: &&Member| member.reach(self.tree)));
            // Any item may point at a file of the project itself.
            reaches.extend(
                (near.is_empty() && path::is_within(old, self.folder)).then_some(self.folder),
            );
        }
        let is_involved = |file: &str, text: &str| {
            moves.iter().any(|(old, _)| path::is_within(file, old) || may_mention(text, old))
        };
        let mut changes = Changes::default();
        for reach in reaches
            .iter()
            .filter(|it| !path::ancestors(it).skip(1).any(|above| reaches.contains(above)))
        {
            self.search(reach, is_involved, |page| {
                for edit in page
                    .file_references()
                    .iter()
                    .filter_map(|reference| page.follow(reference, moves))
                {
                    changes.add(&page.document.file.path, edit);
                }
            });
        }
        changes
    }

    fn move_file(&self, old: &str, new: String) -> Result<Changes, String> {
        if self.tree.has(path::folder(&new), path::name(&new)) {
            return Err(format!("{} already exists", self.shown(&new)));
        }
        let moves = vec![(old.to_owned(), new)];
        Ok(Changes { edits: self.follow_moves(&moves).edits, moves })
    }

    pub(super) fn shown(&self, file: &str) -> String {
        code(&path::relative(file, self.folder))
    }
}

impl Changes {
    /// Keeps a file's edits in order, and the first of two that overlap.
    fn add(&mut self, file: &Arc<str>, edit: Edit) {
        let edits = self.edits.entry(file.clone()).or_default();
        let index = edits.partition_point(|other| other.span.end <= edit.span.start);
        if edits.get(index).is_none_or(|next| !next.span.overlaps(edit.span)) {
            edits.insert(index, edit);
        }
    }
}

/// The folder or file that is named for an item, that name, and the ending after it.
pub(super) fn entry_of(item: &Item) -> (&str, &str, &str) {
    if item.kind == Kind::Skill {
        return (item.folder(), path::name(item.folder()), "");
    }
    let place = path::stem(&item.path).trim_end_matches(".agent");
    (&item.path, place, &path::name(&item.path)[place.len()..])
}

fn moved(file: &str, moves: &[(String, String)]) -> String {
    let new = moves.iter().find_map(|(old, new)| Some(path::join(new, path::below(file, old)?)));
    new.unwrap_or_else(|| file.to_owned())
}
