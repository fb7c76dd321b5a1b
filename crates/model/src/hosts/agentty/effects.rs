//! Reading `effects:` as agentty does: only the key's own line, split into words.

use skillsift_hosts::{HostId, Key, Kind};
use skillsift_syntax::Span;

use super::Fields;
use crate::Document;
use crate::suggest::same_but_for_spelling;

pub fn key() -> &'static Key {
    let skill = HostId::Agentty.data().markdown(Kind::Skill).expect("agentty has skills");
    &skill.keys["effects"]
}

/// The canonical name of the effect that `word` declares.
pub fn canonical(word: &str) -> Option<&'static str> {
    let names = key().values.iter().map(|name| (name, name));
    let mut spellings = names.chain(&key().value_aliases);
    spellings.find(|(spelling, _)| same_but_for_spelling(spelling, word)).map(|(_, name)| &**name)
}

/// The words of `within`.
pub fn words(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let parts = text[within].split(['[', ']', ',', ' ', '\t', '"', '\'', '\r', '\n']);
    parts.filter(|word| !word.is_empty()).map(|word| Span::of(text, word))
}

/// What follows `effects:` on its line, comment and all.
pub fn line(document: &Document<'_>) -> Option<Span> {
    let text = document.text();
    // Most files have no such key, and need no second reading.
    let block = document.frontmatter.as_ref()?.yaml;
    memchr::memmem::find(text[block].as_bytes(), b"effects")?;
    Some(Span::of(text, Fields::read(text, Kind::Skill).get("effects")?.written))
}

/// The effects that the host reads, in canonical order; `None` without the key.
pub fn declared(document: &Document<'_>) -> Option<Vec<&'static str>> {
    let text = document.text();
    let Some(line) = line(document) else {
        let is_meant = document.entry("effects").is_some();
        return is_meant.then(Vec::new);
    };
    let found: Vec<_> = words(text, line).filter_map(|word| canonical(&text[word])).collect();
    Some(key().values.iter().map(String::as_str).filter(|name| found.contains(name)).collect())
}
