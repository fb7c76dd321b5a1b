//! Keeping paths and names right when files move.

use std::collections::BTreeSet;

use skillsift_model::references::FileReference;
use skillsift_model::setup::Script;
use skillsift_model::setup::hooks::COMMAND_KEYS;
use skillsift_model::{Edit, path};
use skillsift_syntax::shell::{self, Quoting};
use skillsift_syntax::{BlockKind, Span, Style, line_at};

use super::entry_of;
use crate::navigation::may_mention;
use crate::page::starts_destination;
use crate::{Changes, Editor, Page};

pub(super) type Moves = [(String, String)];

impl Editor<'_> {
    /// For moves that the user makes in the editor. An item that bore its folder's or its file's name gets the new one.
    pub fn follow_moves(&self, moves: &Moves) -> Changes {
        let mut changes = self.follow_paths(moves);
        for (old, new) in moves {
            let near = self.catalog.get(old).into_iter().chain(self.catalog.within(old));
            for member in near.filter(|it| it.item.kind.has(skillsift_hosts::Capability::Name)) {
                let (entry, place, ending) = entry_of(&member.item);
                let name = path::name(new).strip_suffix(ending);
                let Some(name) = name.filter(|&name| entry == old && name != place) else {
                    continue;
                };
                self.with_page(&member.item.path, |page| {
                    if page.name() == place && page.accept_name(name).is_ok() {
                        page.rename_uses(&mut changes, name, name);
                    }
                });
            }
        }
        changes
    }

    /// The folders whose items might point at what moves.
    pub(super) fn reaches(&self, moves: &Moves) -> Vec<&str> {
        let mut reaches = BTreeSet::new();
        for (old, _) in moves {
            let near: Vec<_> = self.catalog.owners(old).chain(self.catalog.within(old)).collect();
            reaches.extend(near.iter().map(|member| member.reach(self.tree)));
            // Any item may point at a file of the project itself.
            reaches.extend(
                (near.is_empty() && path::is_within(old, self.folder)).then_some(self.folder),
            );
        }
        let is_outermost =
            |it: &&str| !path::ancestors(it).skip(1).any(|above| reaches.contains(above));
        reaches.iter().copied().filter(is_outermost).collect()
    }

    pub(super) fn follow_paths(&self, moves: &Moves) -> Changes {
        let is_involved = |file: &str, text: &str| {
            moves.iter().any(|(old, _)| path::is_within(file, old) || may_mention(text, old))
        };
        let mut changes = Changes::default();
        for reach in self.reaches(moves) {
            self.search(reach, is_involved, |page| {
                let (references, setup) = (page.file_references(), page.setup());
                let in_text = references
                    .iter()
                    .filter_map(|it| Some((it.span, Some(page.follow(it, moves)?))));
                let scripts = setup
                    .scripts()
                    .filter(|it| !references.iter().any(|known| known.span.overlaps(it.span)));
                for (span, edit) in page.follow_patterns(&references, moves) {
                    match edit.text.contains([' ', '"', '\'', '`', '$', '\\']) {
                        false => changes.add(&page.document.file.path, edit),
                        true => changes.left.push(page.place(span)),
                    }
                }
                for (span, edit) in
                    in_text.chain(scripts.filter_map(|it| page.follow_script(it, moves)))
                {
                    match edit.and_then(|edit| page.quoted(span, edit)) {
                        Some(edit) => changes.add(&page.document.file.path, edit),
                        None => changes.left.push(page.place(span)),
                    }
                }
            });
        }
        changes
    }
}

impl Page<'_> {
    /// The edit that keeps a path leading to the same file.
    fn follow(&self, reference: &FileReference<'_>, moves: &Moves) -> Option<Edit> {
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

    /// The edits for the folders of patterns, such as `Edit(./docs/**)` and `references/<topic>.md`.
    fn follow_patterns(&self, known: &[FileReference<'_>], moves: &Moves) -> Vec<(Span, Edit)> {
        let (text, editor) = (self.text(), self.editor);
        let words = text.split(|c: char| c.is_whitespace() || "()[]`'\",".contains(c));
        let follow = |word: &str| {
            let (fixed, _) = word.trim_start_matches('*').split_once(['*', '<'])?;
            let folder = fixed.rsplit_once('/')?.0.trim_start_matches("./");
            let folder = folder.strip_prefix('/').unwrap_or(folder);
            let span = Span::of(text, folder);
            let mut starts = [path::folder(self.path()), editor.folder].into_iter();
            let from = starts.find(|from| editor.tree.exists(&path::resolve(from, folder)))?;
            let target = path::resolve(from, folder);
            let new = path::relative(&moved(&target, moves), &moved(from, moves));
            let is_new = !folder.is_empty() && new != path::relative(&target, from);
            (is_new && !known.iter().any(|it| it.span.overlaps(span)))
                .then(|| (span, Edit::replace(span, new)))
        };
        words.filter_map(follow).collect()
    }

    /// For a script behind a variable that only commands have. Gives the path after the variable, and its
    /// edit. There is none if a `cd` holds part of the path.
    fn follow_script(&self, script: &Script, moves: &Moves) -> Option<(Span, Option<Edit>)> {
        let (old, below) = (script.found.as_ref()?, script.below.trim_start_matches("./"));
        let base = script.wanted.as_ref()?.strip_suffix(below)?.trim_end_matches('/');
        let new = Some(moved(old, moves)).filter(|new| new != old)?;
        let Some(at) = self.text()[script.span].rfind(below) else {
            return Some((script.span, None));
        };
        let span = Span::at(script.span.start + at, below.len());
        Some((span, Some(Edit::replace(span, path::relative(&new, &moved(base, moves))))))
    }

    /// Keeps the path at `whole` one word: `cat docs/a.md` becomes `cat "my docs/a.md"`. `None` where no quotes can.
    fn quoted(&self, whole: Span, edit: Edit) -> Option<Edit> {
        let text = self.text();
        let before = &text[..whole.start];
        let is_plain = |c: char| !c.is_ascii() || c.is_alphanumeric() || "/._-+,@%".contains(c);
        if starts_destination(before)
            || edit.text.chars().all(|c| is_plain(c) || text[whole].contains(c))
        {
            return Some(edit);
        }
        if edit.text.contains(['"', '\'', '`', '$', '\\'])
            || before.ends_with('@')
            || before.ends_with("#file:")
        {
            return None;
        }
        let (command, quote) = match self.setting_of(whole)? {
            Setting::Alone => return Some(edit),
            Setting::Prose => (None, "`"),
            Setting::Command(command, quote) => (Some(command), quote),
        };
        if let Some(command) = command {
            let unescaped = |span: Span| text[span].replace(quote, "\"");
            let at = unescaped(Span::new(command.start, edit.span.start)).len();
            let line = unescaped(command);
            let script = shell::parse(&line);
            let word = script.command_at(at).and_then(|command| command.word_at(at));
            if let Some(word) = word.filter(|word| word.quoting_at(at) != Quoting::Bare) {
                // What follows `sh -c` is split into words again.
                return (!line[..word.span.start].trim_end().ends_with(" -c")).then_some(edit);
            }
        }
        // The variable goes inside the quotes, unless it has its own: `"$ROOT"/a.sh`.
        let base = &text[whole.start..edit.span.start];
        let (span, base) = if base.contains('"') { (edit.span, "") } else { (whole, base) };
        Some(Edit::replace(span, [quote, base, &edit.text, quote].concat()))
    }

    fn setting_of(&self, path: Span) -> Option<Setting> {
        let text = self.text();
        if !self.document.body().covers(path) {
            return self.setting_in_data(path);
        }
        let markdown = self.document.file.markdown.get();
        let is_fenced = matches!(markdown.block_at(path.start)?.kind, BlockKind::Code { .. });
        Some(match markdown.code_span_at(path.start) {
            Some(code) if code == path && !text[..code.start].ends_with("!`") => Setting::Alone,
            Some(code) => Setting::Command(code, "\""),
            None if is_fenced => Setting::Command(line_at(text, path.start), "\""),
            None if text[..path.start].ends_with('[') => Setting::Alone,
            None => Setting::Prose,
        })
    }

    fn setting_in_data(&self, path: Span) -> Option<Setting> {
        let mut setting = None;
        self.each_entry(|_, entry| {
            let values = entry.value.one_or_many();
            for value in values.filter(|it| it.text().is_some() && it.span.covers(path)) {
                let is_run = COMMAND_KEYS.contains(&&*entry.key) && !entry.value.is_list();
                setting = match value.style {
                    _ if value.inner_span() == path && !is_run => Some(Setting::Alone),
                    Style::DoubleQuoted => Some(Setting::Command(value.inner_span(), "\\\"")),
                    // A quote at the start of a plain value would be YAML's own.
                    _ if value.span.start == path.start => None,
                    _ => Some(Setting::Command(value.inner_span(), "\"")),
                };
            }
        });
        setting
    }
}

/// What a path is part of.
enum Setting {
    /// It is all of a value, a code span or a link's label.
    Alone,
    Prose,
    /// A command, and how a double quote is written in it.
    Command(Span, &'static str),
}

pub(super) fn moved(file: &str, moves: &Moves) -> String {
    let new = moves.iter().find_map(|(old, new)| Some(path::join(new, path::below(file, old)?)));
    new.unwrap_or_else(|| file.to_owned())
}
