//! Where the cursor stands among keys and values. Half-typed text has no useful tree, so none is used.

mod brackets;
mod yaml;

use skillsift_syntax::{Span, json};

pub use self::yaml::block_around;

#[derive(Debug, PartialEq)]
pub struct Cursor<'a> {
    /// The keys that lead here, outermost first.
    pub keys: Vec<&'a str>,
    pub spot: Spot<'a>,
}

#[derive(Debug, PartialEq)]
pub enum Spot<'a> {
    /// Where a key goes. In YAML it holds an item instead if the last of `keys` takes no map.
    Key(KeySpot<'a>),
    /// In the name of a TOML table.
    Header(Span),
    /// In the value of the last of `keys`, which starts here.
    Value(usize, Surround),
}

#[derive(Debug, PartialEq)]
pub struct KeySpot<'a> {
    pub word: Span,
    /// What must be written before and after a key's name, such as a quote and a colon.
    pub frame: [&'static str; 2],
    pub siblings: Vec<&'a str>,
}

impl KeySpot<'_> {
    /// A name in a table's header.
    pub fn bare(word: Span) -> Self {
        Self { word, frame: ["", ""], siblings: Vec::new() }
    }
}

/// What stands around a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surround {
    Yaml,
    /// In JSON or TOML, as the rest are.
    Quotes,
    List,
    Nothing,
}

impl Cursor<'_> {
    /// Whether typing `trigger` asks for offers here. A blank does only right after a key: after
    /// `tools: Read, Grep ` the next key may well be Enter, which would accept one.
    pub fn is_opened_by(&self, trigger: char, text: &str, offset: usize) -> bool {
        match (trigger, &self.spot) {
            (' ', Spot::Value(_, Surround::Yaml | Surround::Nothing)) => {
                text[..offset].trim_end_matches(' ').ends_with([':', '='])
            }
            ('"', Spot::Key(_) | Spot::Value(_, Surround::Quotes)) => true,
            ('(', Spot::Value(..)) => true,
            ('$' | '{' | '/', Spot::Value(start, _)) => {
                text[*start..offset].contains('$') || text[*start..offset].contains("./")
            }
            _ => false,
        }
    }
}

impl Surround {
    /// A string as it must be written here.
    pub fn spell(self, value: &str) -> String {
        match self {
            Self::Yaml | Self::Quotes => value.to_owned(),
            Self::List | Self::Nothing => json::quote(value),
        }
    }
}
