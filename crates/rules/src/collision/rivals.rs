//! Telling from a neighbour's bytes that it has no bearing on the files being checked. One skill may
//! have hundreds of neighbours, and parsing them would take longer than all the rest.

use memchr::memmem;
use skillsift_hosts::{Capability, Format, Kind};
use skillsift_model::{Item, decode};

use crate::Summary;

/// With more names than this to look for, parsing is no slower.
const MAX_NAMES: usize = 16;

/// The neighbours that can bear on some files. By default, all.
#[derive(Default)]
pub struct Rivals {
    /// The words of each name that those files go by, in lower case.
    names: Option<Vec<Vec<String>>>,
    has_agent: bool,
    has_other: bool,
}

impl Rivals {
    /// `total` counts the files and their neighbours.
    pub fn of<'a>(summaries: impl Iterator<Item = &'a Summary>, total: usize) -> Self {
        let (mut names, mut has_agent, mut has_other) = (Vec::new(), false, false);
        for summary in summaries {
            has_agent |= summary.kind == Kind::Agent;
            has_other |= summary.kind != Kind::Agent;
            let identities = summary.statuses.iter().map(|status| &status.identity);
            names.extend(identities.chain([&summary.name]).map(|name| words(name)));
            names.sort_unstable();
            names.dedup();
            let needs_all = !summary.references.is_empty() || summary.pools(total).next().is_some();
            if needs_all || names.len() > MAX_NAMES {
                return Self::default();
            }
        }
        Self { names: Some(names), has_agent, has_other }
    }

    /// Whether the item is worth reading. An agent's name clashes only with another agent's.
    pub fn may_include_kind(&self, kind: Kind) -> bool {
        match kind {
            _ if self.names.is_none() => true,
            Kind::Manifest => true,
            Kind::Agent => self.has_agent,
            _ => self.has_other && kind.has(Capability::Name),
        }
    }

    /// An item's names are made of words from its paths and its frontmatter.
    pub fn may_include(&self, item: &Item, bytes: &[u8]) -> bool {
        let is_plain = item.format == Format::Markdown && item.kind != Kind::Manifest;
        let Some(names) = self.names.as_ref().filter(|_| is_plain) else { return true };
        let end = memmem::find(bytes, b"\n---")
            .filter(|_| bytes.starts_with(b"---\n") || bytes.starts_with(b"---\r"));
        let mut text = decode(&bytes[..end.unwrap_or(bytes.len())]).text.into_owned();
        // An escape can stand for any letter, but a description often has these.
        if text.split('\\').skip(1).any(|escape| !escape.starts_with(['"', 'n'])) {
            return true;
        }
        text.extend(
            item.root_matches.iter().map(|root_match| &*root_match.path).chain([&*item.path]),
        );
        text.make_ascii_lowercase();
        // A host may cut a name short, so only the start of each word is sure.
        let starts_word = |at: usize| {
            !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                || text[..at].ends_with("\\n")
        };
        let has = |word: &String| text.match_indices(word).any(|(at, _)| starts_word(at));
        names.iter().any(|words| words.iter().all(has))
    }
}

/// Hosts join these in different ways, and may put `subagent` before them.
fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    words.filter(|word| !matches!(word.as_str(), "" | "subagent")).collect()
}
