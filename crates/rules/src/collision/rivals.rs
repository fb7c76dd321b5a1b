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
    names: Vec<Vec<String>>,
    agents: Wanted,
    others: Wanted,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    None,
    Namesakes,
    #[default]
    All,
}

impl Rivals {
    /// `total` counts the files and their neighbours.
    pub fn of<'a>(summaries: impl Iterator<Item = &'a Summary>, total: usize) -> Self {
        let mut rivals = Self { names: Vec::new(), agents: Wanted::None, others: Wanted::None };
        for summary in summaries {
            rivals.want(summary.kind, Wanted::Namesakes);
            for reference in &summary.references {
                rivals.want(reference.kind(), Wanted::All);
            }
            let identities = summary.statuses.iter().map(|status| &status.identity);
            rivals.names.extend(identities.chain([&summary.name]).map(|name| words(name)));
            rivals.names.sort_unstable();
            rivals.names.dedup();
            if summary.pools(total).next().is_some() || rivals.names.len() > MAX_NAMES {
                return Self::default();
            }
        }
        rivals
    }

    /// An agent's name clashes only with another agent's.
    fn want(&mut self, kind: Kind, wanted: Wanted) {
        let known = if kind == Kind::Agent { &mut self.agents } else { &mut self.others };
        *known = wanted.max(*known);
    }

    fn wanted(&self, kind: Kind) -> Wanted {
        match kind {
            Kind::Manifest => Wanted::All,
            Kind::Agent => self.agents,
            _ if kind.has(Capability::Name) || self.others == Wanted::All => self.others,
            _ => Wanted::None,
        }
    }

    /// Whether the item is worth reading.
    pub fn may_include_kind(&self, kind: Kind) -> bool {
        self.wanted(kind) != Wanted::None
    }

    /// Whether the first bytes of the item show already that it is none of them.
    pub fn rules_out(&self, item: &Item, start: &[u8]) -> bool {
        frontmatter_end(start).is_some() && !self.may_include(item, start)
    }

    /// An item's names are made of words from its paths and its frontmatter.
    pub fn may_include(&self, item: &Item, bytes: &[u8]) -> bool {
        if self.wanted(item.kind) == Wanted::All || item.format != Format::Markdown {
            return true;
        }
        let end = frontmatter_end(bytes).unwrap_or(bytes.len());
        let mut text = decode(&bytes[..end]).text.into_owned();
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
        self.names.iter().any(|words| words.iter().all(has))
    }
}

fn frontmatter_end(bytes: &[u8]) -> Option<usize> {
    let opens = bytes.starts_with(b"---\n") || bytes.starts_with(b"---\r");
    opens.then(|| memmem::find(bytes, b"\n---"))?
}

/// Hosts join these in different ways, and may put `subagent` before them.
fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    words.filter(|word| !matches!(word.as_str(), "" | "subagent")).collect()
}
