//! In running text: bundled paths, headings, variables, and names after `/` or `@`.

use skillsift_hosts::{Capability, Format, Kind, VariableMeaning};
use skillsift_model::path;
use skillsift_model::snapshot::{Entry, EntryKind};
use skillsift_syntax::{Span, line_at};

use super::{Completion, CompletionKind, word_at};
use crate::Page;
use crate::names::{INVOCABLE, is_name_character};
use crate::page::starts_destination;

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || "-_./%".contains(character)
}

/// Whether `typed` starts the offer, or a name in its path. Case and a variable's brace do not matter.
fn continues(offer: &str, typed: &str) -> bool {
    let [offer, typed] = [offer, typed].map(|text| text.replace('{', "").to_lowercase());
    let names = offer.match_indices(['/', ':', '-']).map(|(at, _)| &offer[at + 1..]);
    names.chain([&*offer]).any(|rest| rest.starts_with(&typed))
}

impl Page<'_> {
    /// Running text is mostly no reference, so only what continues the typed text is offered.
    pub(super) fn in_body(&self, offset: usize, trigger: Option<char>) -> Vec<Completion> {
        let text = self.text();
        let typed = text[line_at(text, offset).start..offset].trim_start();
        let is_fence = typed.starts_with("```") || (trigger.is_some() && typed == "`");
        let opens = match trigger {
            Some(' ' | '"') => false,
            Some('{') => typed.ends_with("${"),
            Some('`') => !typed.ends_with("!`"),
            _ => true,
        };
        let mut found =
            if opens && !is_fence { self.references_at(offset, trigger) } else { vec![] };
        found.retain(|it| {
            text.get(it.span.start..offset).is_some_and(|typed| continues(&it.insert, typed))
        });
        found
    }

    fn references_at(&self, offset: usize, trigger: Option<char>) -> Vec<Completion> {
        let text = self.text();
        let name = word_at(text, offset, is_name_character);
        let before = &text[..name.start];
        if let Some(lead) = before.strip_suffix("${").or_else(|| before.strip_suffix('$')) {
            // `5$` is a price and `[a-z]+$` a pattern, and `$1` needs no help.
            let is_other = lead.ends_with(|c: char| c.is_alphanumeric() || "\\*+?)]$".contains(c))
                || text[name].starts_with(|c: char| c.is_ascii_digit());
            let closed = before.ends_with('{') && text[name.end..].starts_with('}');
            let word = Span::new(lead.len(), name.end + usize::from(closed));
            return match (is_other, offset < self.document.body().start) {
                (true, _) => Vec::new(),
                (false, false) if self.document.format == Format::Markdown => self.variables(word),
                (false, _) => self.variables_in_commands(word),
            };
        }
        let word = word_at(text, offset, is_path_character);
        if before.ends_with('/') && word.start + 1 == name.start && self.is_sign(word.start) {
            return self.names(INVOCABLE, name);
        }
        let lead = &text[line_at(text, offset).start.min(word.start)..word.start];
        let typed = &text[word.start..offset];
        if let Some((_, destination)) =
            lead.strip_suffix('#').and_then(|lead| lead.rsplit_once("]("))
        {
            return self.headings(destination, word);
        }
        // Without braces, the variable's name is the start of the word.
        if let Some(slash) = typed.find('/').map(|at| word.start + at)
            && let Some(folder) = self.folder_of_variable(&text[word.start - lead.len()..slash])
        {
            return self.paths(folder, Span::new(slash + 1, word.end));
        }
        let word = Span::new(word.start + if typed.starts_with("./") { 2 } else { 0 }, word.end);
        if starts_destination(lead) {
            // A link is resolved from its own file; a model takes any other path from the skill's folder.
            let mut found = self.paths(path::folder(self.path()), word);
            found.iter_mut().for_each(|it| it.insert = it.insert.replace(' ', "%20"));
            return found;
        }
        let is_marked =
            lead.strip_suffix('@').is_some_and(|lead_in| self.is_sign(Span::of(text, lead_in).end));
        let in_code =
            lead.matches('`').count() % 2 == 1 && (lead.ends_with('`') || !typed.is_empty());
        // A line may well end in `scripts/`, so outside a code span a letter must follow.
        let in_folder = typed.contains('/') && trigger.is_none();
        // Without a bundle, any word in backticks could start the name of some file of the project.
        let in_code = in_code && (self.item().has_bundle() || typed.contains('/'));
        let mut found = if is_marked { self.names(&[Kind::Agent], name) } else { Vec::new() };
        if is_marked || in_code || in_folder {
            // An import starts at its own file, and so does a skill's path; any other starts at the project.
            let is_own =
                self.item().has_bundle() || (is_marked && !self.item().kind.has(Capability::Name));
            found.extend(
                self.paths(if is_own { self.item().folder() } else { self.member.scope() }, word),
            );
        }
        found
    }

    fn paths(&self, from: &str, word: Span) -> Vec<Completion> {
        let item = self.item();
        if !item.has_bundle() || !path::is_within(from, item.folder()) {
            return self.entries(from, word);
        }
        let files = self.editor.bundled(item).into_iter().chain([item.path.to_string()]);
        let complete =
            |file: String| Completion::new(CompletionKind::File, path::relative(&file, from), word);
        files
            .filter(|file| file != self.path() && !path::name(file).starts_with('.'))
            .map(complete)
            .collect()
    }

    /// A whole project has too many files to offer at once, so these are of the folder that has been typed.
    fn entries(&self, from: &str, word: Span) -> Vec<Completion> {
        let written = &self.text()[word];
        let lead = &written[..written.rfind('/').map_or(0, |at| at + 1)];
        let folder =
            Some(path::resolve(from, lead)).filter(|it| path::is_within(it, &self.item().boundary));
        let Some((_, listing)) = folder.as_ref().and_then(|it| self.editor.tree.folder(it)) else {
            return Vec::new();
        };
        let complete = |Entry { name, kind }: &Entry| {
            let slash = if *kind == EntryKind::Folder { "/" } else { "" };
            Completion::new(CompletionKind::File, [lead, name, slash].concat(), word)
        };
        listing.entries.iter().filter(|entry| &*entry.name != ".git").map(complete).collect()
    }

    fn variables_in_commands(&self, word: Span) -> Vec<Completion> {
        let in_package = self.is_in_package();
        let usable =
            self.command_variables().into_iter().filter(|it| in_package || !it.2.package_only);
        let offers = usable.map(|(host, name, variable)| {
            Completion::new(CompletionKind::Variable, format!("${{{name}}}"), word)
                .detail(&host.name)
                .doc(&variable.doc)
        });
        offers.chain(self.variables(word)).collect()
    }

    fn headings(&self, destination: &str, word: Span) -> Vec<Completion> {
        let file = match destination {
            "" => self.path().to_owned(),
            _ => path::resolve(path::folder(self.path()), destination),
        };
        self.anchors(&file)
            .into_iter()
            .map(|(anchor, _)| {
                Completion::new(CompletionKind::Value, anchor, word).detail("heading")
            })
            .collect()
    }

    /// The folder that a variable at the end of `lead` stands for.
    pub(crate) fn folder_of_variable(&self, lead: &str) -> Option<&str> {
        let mut variables =
            self.readers().into_iter().flat_map(|(_, profile)| &profile.body.variables);
        let lead = lead.trim_end_matches(['"', '\\']);
        let in_text = variables.find(|(spelling, _)| lead.ends_with(&***spelling)).map(|it| it.1);
        let name = lead.rsplit_once('$').map(|(_, name)| name.trim_matches(['{', '}']));
        let in_command = || Some(self.command_variables().iter().find(|it| Some(it.1) == name)?.2);
        match in_text.or_else(in_command)?.means? {
            VariableMeaning::SkillFolder => Some(self.item().folder()),
            VariableMeaning::PackageRoot => {
                self.targets.iter().find_map(|target| Some(&*target.package()?.root))
            }
            VariableMeaning::ProjectRoot => Some(self.member.scope()),
        }
    }

    fn variables(&self, word: Span) -> Vec<Completion> {
        let in_package = self.is_in_package();
        let mut found = Vec::new();
        for (host, profile) in self.readers().into_iter().filter(|_| self.is_main()) {
            let variable = |spelling: &str| {
                Completion::new(CompletionKind::Variable, spelling, word).detail(&host.name)
            };
            let usable =
                profile.body.variables.iter().filter(|(_, it)| in_package || !it.package_only);
            found.extend(usable.map(|(spelling, it)| variable(spelling).doc(&it.doc)));
            if let Some((key, value)) =
                profile.keys.get("arguments").zip(self.document.data().get("arguments"))
            {
                let names = self
                    .list_items(value, key)
                    .into_iter()
                    .map(|name| format!("${}", &self.text()[name]));
                found.extend(
                    names.map(|name| variable(&name).doc("An argument that `arguments` names.")),
                );
            }
            let numbers = profile.body.first_argument().into_iter().flat_map(|first| first..);
            let places = numbers.zip(["first", "second", "third"]);
            found.extend(places.map(|(number, place)| {
                variable(&format!("${number}")).doc(format!("The {place} argument."))
            }));
        }
        found
    }
}
