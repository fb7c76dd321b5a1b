//! Completion and hover in `skillsift.toml`, from its JSON Schema.

use skillsift_model::{Edit, words};
use skillsift_rules::Selector;
use skillsift_syntax::{Node, Span, json, line_at, toml};

use crate::completion::{tidy, word_at};
use crate::cursor::{Cursor, KeySpot, Spot, Surround};
use crate::markup::{paragraphs, plain};
use crate::{Completion, CompletionKind};

pub struct ConfigFile<'a> {
    text: &'a str,
    schema: Node<'a>,
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_')
}

impl<'a> ConfigFile<'a> {
    pub fn new(text: &'a str, schema: &'a str) -> Self {
        Self { text, schema: json::parse(schema).root }
    }

    pub fn completions(&self, offset: usize, trigger: Option<char>) -> Vec<Completion> {
        let cursor = self.cursor(offset);
        let cursor =
            cursor.filter(|it| trigger.is_none_or(|c| it.is_opened_by(c, self.text, offset)));
        tidy(cursor.and_then(|it| self.offers(it, offset)).unwrap_or_default(), self.text, offset)
    }

    pub fn hover(&self, offset: usize) -> Option<(Span, String)> {
        let word = word_at(self.text, offset, is_word_character);
        let mut offers = self.offers(self.cursor(offset)?, offset)?.into_iter();
        let offer = offers.find(|it| it.label == self.text[word] && !it.doc.is_empty())?;
        Some((
            word,
            paragraphs([format!("**{}**: {}", plain(&offer.label), offer.detail), offer.doc]),
        ))
    }

    /// The edit that adds `item` to a list at the top of the file. `None` if the file is broken.
    pub fn add_to_list(text: &str, key: &str, item: &str) -> Option<Edit> {
        let parsed = Some(toml::parse(text)).filter(|it| it.problems.is_empty())?;
        let item = json::quote(item);
        if let Some(list) = parsed.root.get(key) {
            return list.is_list().then(|| match list.items().last() {
                Some(last) => Edit::insert(last.span.end, format!(", {item}")),
                None => Edit::insert(list.span.start + 1, item),
            });
        }
        // Below the first header it would belong to a table.
        let is_plain = |start: usize| line_at(text, start).start == start;
        let plain = parsed.root.entries().iter().filter(|entry| is_plain(entry.key_span.start));
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Some(match plain.map(|entry| line_at(text, entry.span().end).end).max() {
            Some(end) => Edit::insert(end, format!("{newline}{key} = [{item}]")),
            None => {
                let start = text.len() - text.trim_start_matches('\u{feff}').len();
                Edit::insert(start, format!("{key} = [{item}]{newline}"))
            }
        })
    }

    fn cursor(&self, offset: usize) -> Option<Cursor<'a>> {
        Cursor::in_brackets(self.text, skillsift_hosts::Format::Toml, offset)
    }

    fn offers(&self, Cursor { keys, spot }: Cursor<'_>, offset: usize) -> Option<Vec<Completion>> {
        let child = |schema, key: &&str| {
            let table = self.item_of(schema);
            table.at(&["properties", key]).or_else(|| table.get("additionalProperties"))
        };
        let schema = keys.iter().try_fold(&self.schema, child)?;
        Some(match spot {
            Spot::Key(spot) => self.keys(schema, &spot),
            Spot::Header(word) => {
                let mut found = self.keys(schema, &KeySpot::bare(word));
                let is_table = |it| type_of(self.item_of(it)) == "object";
                found.retain(|it| child(schema, &&*it.label).is_some_and(is_table));
                found
            }
            Spot::Value(_, surround) => {
                let word = word_at(self.text, offset, is_word_character);
                let needs_list = surround == Surround::Nothing && type_of(schema) == "array";
                let spell = |it: Completion| {
                    let value = surround.spell(&it.label);
                    Completion {
                        insert: if needs_list { format!("[{value}]") } else { value },
                        ..it
                    }
                };
                self.choices(schema)
                    .map(|name| spell(describe(CompletionKind::Value, name, word)))
                    .collect()
            }
        })
    }

    fn keys(&self, schema: &Node<'a>, spot: &KeySpot<'_>) -> Vec<Completion> {
        let table = self.item_of(schema);
        let offer = |value: Option<&Node<'a>>| match value.and_then(|it| self.choices(it).next()) {
            Some(_) if !spot.frame[1].is_empty() => CompletionKind::KeyWithValues,
            _ => CompletionKind::Key,
        };
        let fixed = table.get_entries("properties").iter().map(|entry| {
            let doc = entry.value.get_string("description").unwrap_or_default();
            let noun = match type_of(&entry.value) {
                "array" => "a list",
                "object" => "a table",
                "integer" => "a number",
                _ => "text",
            };
            Completion::new(offer(Some(&entry.value)), &*entry.key, spot.word).detail(noun).doc(doc)
        });
        let named = table.get("propertyNames").into_iter().flat_map(|names| self.choices(names));
        let named =
            named.map(|name| describe(offer(table.get("additionalProperties")), name, spot.word));
        let [before, after] = spot.frame;
        fixed
            .chain(named)
            .filter(|it| !spot.siblings.contains(&&*it.label))
            .map(|it| Completion { insert: [before, &it.label, after].concat(), ..it })
            .collect()
    }

    /// The schema of a list's items, or of any other value itself.
    fn item_of<'s>(&'s self, schema: &'s Node<'a>) -> &'s Node<'a> {
        let item = schema.get("items").unwrap_or(schema);
        let name = item.get("$ref").and_then(|it| it.string()?.rsplit('/').next());
        name.and_then(|name| self.schema.at(&["definitions", name])).unwrap_or(item)
    }

    fn choices<'s>(&'s self, schema: &'s Node<'a>) -> impl Iterator<Item = &'s str> {
        self.item_of(schema).get_items("enum").iter().filter_map(Node::string)
    }
}

fn type_of<'s>(schema: &'s Node<'_>) -> &'s str {
    schema.get_string("type").unwrap_or_default()
}

/// A rule, a category or a host, with what it is.
fn describe(offer: CompletionKind, name: &str, word: Span) -> Completion {
    let completion = Completion::new(offer, name, word);
    let host = skillsift_hosts::all().iter().find(|host| host.id.as_str() == name);
    match (host, name.parse()) {
        (Some(host), _) => completion.detail(&host.name).doc(&host.summary),
        (_, Ok(Selector::Rule(rule))) => {
            completion.detail(format!("a rule in {}", rule.category.as_str())).doc(rule.page())
        }
        (_, Ok(selector @ Selector::Category(_))) => {
            let rules = skillsift_rules::all().filter(|rule| selector.matches(rule));
            completion
                .detail("a category")
                .doc(words::list(rules.map(|it| words::code(it.name)), "and"))
        }
        _ => completion,
    }
}
