//! agentty's reader of frontmatter, which is no YAML parser.

use std::borrow::Cow;

use skillsift_hosts::Kind;
use skillsift_syntax::{Span, lines};

use crate::words::unquoted;

/// The keys of a skill that may be `|` or `>` blocks.
pub const BLOCK_KEYS: [&str; 5] =
    ["description", "compatibility", "allowed-tools", "license", "source"];

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// One line, split at its first colon.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// With any quotes around it.
    pub key: &'a str,
    /// The rest of the line, with any comment.
    pub written: &'a str,
    pub value: Cow<'a, str>,
    /// The value comes from the indented lines below.
    pub is_block: bool,
}

/// A file as agentty reads it. Every `&str` is a part of the file's text.
#[derive(Clone, Debug)]
pub struct Fields<'a> {
    /// In order. Indented lines count too, except under `metadata` and in a block.
    pub all: Vec<Field<'a>>,
    /// The whole file, where the frontmatter has no first or no last line.
    pub body: &'a str,
}

impl<'a> Fields<'a> {
    pub fn read(text: &'a str, kind: Kind) -> Self {
        let mut fields = Self { all: Vec::new(), body: text };
        let mut rest = lines(text, Span::of(text, text)).peekable();
        let trimmed = |line: Span| text[line].trim_matches(BLANKS);
        if rest.next().is_none_or(|(first, _)| trimmed(first) != "---") {
            return fields;
        }
        let mut in_metadata = false;
        while let Some((line, next)) = rest.next() {
            if trimmed(line) == "---" {
                if next > line.end {
                    fields.body = &text[next..];
                }
                break;
            }
            let Some((key, written)) = text[line].split_once(':') else { continue };
            if in_metadata && key.starts_with(' ') {
                continue;
            }
            let (key, written) = (key.trim_matches(BLANKS), written.trim_matches(BLANKS));
            let is_skill = kind == Kind::Skill;
            in_metadata = is_skill && key == "metadata" && written.is_empty();
            let is_block = is_skill && BLOCK_KEYS.contains(&key) && opens_block(written);
            let value = if is_block {
                let belongs = |&(line, _): &(Span, usize)| {
                    let words = trimmed(line);
                    words != "---" && (words.is_empty() || text[line].starts_with(BLANKS))
                };
                let below = std::iter::from_fn(|| rest.next_if(belongs));
                let below = below.map(|(line, _)| trimmed(line)).filter(|line| !line.is_empty());
                let separator = if written.starts_with('|') { "\n" } else { " " };
                below.collect::<Vec<_>>().join(separator).into()
            } else if is_skill {
                unquoted(written).into()
            } else {
                written.into()
            };
            fields.all.push(Field { key, written, value, is_block });
        }
        fields
    }

    /// The last line with this key. An empty `name` does not count.
    pub fn get(&self, key: &str) -> Option<&Field<'a>> {
        let mut named = self.all.iter().filter(|field| field.key == key);
        named.rfind(|field| key != "name" || !field.value.is_empty())
    }

    pub fn value(&self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key).map(|field| field.value.clone()).filter(|value| !value.is_empty())
    }

    /// A switch is on for exactly these words: `True` and `true # why` are off.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|field| matches!(&*field.value, "true" | "1" | "yes"))
    }
}

/// `>-` opens a block; `>2` and `> # note` are plain values.
fn opens_block(written: &str) -> bool {
    matches!(written.strip_prefix(['|', '>']), Some("" | "-" | "+"))
}
