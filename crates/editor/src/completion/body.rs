//! In running text: bundled paths, headings, variables, and names after `/` or `@`.

use skillsift_hosts::{Kind, VariableMeaning};
use skillsift_model::path;
use skillsift_syntax::{Span, line_at};

use super::{Completion, Offer, word_at};
use crate::Page;
use crate::names::{INVOCABLE, is_name_character};

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || "-_./%".contains(character)
}

impl Page<'_> {
    pub(super) fn in_body(&self, offset: usize) -> Vec<Completion> {
        let text = self.text();
        let name = word_at(text, offset, is_name_character);
        let before = &text[..name.start];
        if let Some(lead) = before.strip_suffix("${").or_else(|| before.strip_suffix('$')) {
            let closed = before.ends_with('{') && text[name.end..].starts_with('}');
            return self.variables(Span::new(lead.len(), name.end + usize::from(closed)));
        }
        let word = word_at(text, offset, is_path_character);
        if before.ends_with('/') && word.start + 1 == name.start && self.is_sign(word.start) {
            return self.names(INVOCABLE, name);
        }
        let lead = &text[line_at(text, offset).start.min(word.start)..word.start];
        if let Some((_, destination)) =
            lead.strip_suffix('#').and_then(|lead| lead.rsplit_once("]("))
        {
            return self.headings(destination, word);
        }
        if let Some(folder) =
            self.folder_of_variable(lead).filter(|_| text[word.start..offset].starts_with('/'))
        {
            return self.paths(folder, Span::new(word.start + 1, word.end), false);
        }
        let is_link = lead.ends_with("](") || lead.ends_with("](<") || lead.ends_with("]: ");
        let is_marked = lead.ends_with('@') && self.is_sign(word.start - 1);
        let opens_code =
            lead.matches('`').count() % 2 == 1 && (lead.ends_with('`') || word.start < offset);
        let mut found = if is_marked { self.names(&[Kind::Agent], name) } else { Vec::new() };
        if is_link || is_marked || opens_code || text[word.start..offset].contains('/') {
            // A link is resolved from its own file; a model takes any other path from the skill's folder.
            let from = if is_link { path::folder(self.path()) } else { self.item().folder() };
            let is_here = text[word.start..offset].starts_with("./");
            found.extend(self.paths(
                from,
                Span::new(word.start + 2 * usize::from(is_here), word.end),
                is_link,
            ));
        }
        found
    }

    fn paths(&self, from: &str, word: Span, is_link: bool) -> Vec<Completion> {
        let item = self.item();
        let files = self.editor.bundled(item).into_iter().chain([item.path.to_string()]);
        let complete = |file: String| {
            let completion = Completion::new(Offer::File, path::relative(&file, from), word);
            let insert = if is_link {
                completion.insert.replace(' ', "%20")
            } else {
                completion.insert.clone()
            };
            Completion { insert, ..completion }
        };
        files
            .filter(|file| file != self.path() && !path::name(file).starts_with('.'))
            .map(complete)
            .collect()
    }

    fn headings(&self, destination: &str, word: Span) -> Vec<Completion> {
        let file = match destination {
            "" => self.path().to_owned(),
            _ => path::resolve(path::folder(self.path()), destination),
        };
        self.anchors(&file)
            .into_iter()
            .map(|(anchor, _)| Completion::new(Offer::Value, anchor, word).detail("heading"))
            .collect()
    }

    /// The folder that a variable at the end of `lead` stands for.
    fn folder_of_variable(&self, lead: &str) -> Option<&str> {
        let mut variables =
            self.readers().into_iter().flat_map(|(_, profile)| &profile.body.variables);
        match variables.find(|(spelling, _)| lead.ends_with(&***spelling))?.1.means? {
            VariableMeaning::SkillFolder => Some(self.item().folder()),
            VariableMeaning::PackageRoot => {
                self.targets.iter().find_map(|target| Some(&*target.package()?.root))
            }
            VariableMeaning::ProjectRoot => Some(self.member.scope()),
        }
    }

    fn variables(&self, word: Span) -> Vec<Completion> {
        let in_package = self.targets.iter().any(|target| target.package().is_some());
        let mut found = Vec::new();
        for (host, profile) in self.readers().into_iter().filter(|_| self.is_main()) {
            let variable = |spelling: &str| {
                Completion::new(Offer::Variable, spelling, word).detail(&host.name)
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
