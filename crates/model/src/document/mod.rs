//! An item's main file, parsed once.

pub mod edits;
mod file;
mod location;
pub mod reading;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use skillsift_hosts::{Format, Reader};
use skillsift_syntax::{
    Entry, Frontmatter, Node, Parsed, Span, StringMap, Value, WrittenIn, graphql, json, toml, yaml,
};

pub use edits::Edit;
pub use file::{Decoded, File, decode, decode_as_shown};
pub use location::{Excerpt, Location};

static NOTHING: Node<'static> =
    Node { span: Span::empty(0), value: Value::Null, style: skillsift_syntax::Style::Plain };

pub struct Document<'a> {
    pub file: File<'a>,
    pub format: Format,
    /// Of a Markdown file, where it has one.
    pub frontmatter: Option<Frontmatter<'a>>,
    /// The whole of any other file.
    whole: Option<Parsed<'a>>,
    /// Whether all hosts read the frontmatter alike, and what each makes of it if not.
    is_ordinary: OnceCell<bool>,
    readings: RefCell<Vec<(&'static Reader, Rc<reading::Reading>)>>,
}

impl<'a> Document<'a> {
    pub fn parse(path: impl Into<Arc<str>>, text: &'a str, format: Format) -> Self {
        let frontmatter = (format == Format::Markdown).then(|| Frontmatter::parse(text)).flatten();
        let whole = match format {
            Format::Markdown => None,
            Format::Graphql => Some(graphql::parse(text)),
            Format::Json => Some(json::parse(text)),
            Format::Toml => Some(toml::parse(text)),
            Format::Yaml => {
                Some(yaml::parse(text, Span::of(text, text.trim_start_matches('\u{feff}'))))
            }
        };
        let body_start = frontmatter.as_ref().map_or(0, |block| block.body_start);
        let (is_ordinary, readings) = Default::default();
        let file = File::new(path, text, body_start);
        Self { file, format, frontmatter, whole, is_ordinary, readings }
    }

    /// The format that a file's ending stands for.
    pub fn format_by_name(path: &str) -> Option<Format> {
        match crate::path::extension(path)? {
            "md" | "MD" | "Md" | "mD" | "markdown" | "mdx" | "mdc" => Some(Format::Markdown),
            "json" | "jsonc" => Some(Format::Json),
            "toml" => Some(Format::Toml),
            "yaml" | "yml" => Some(Format::Yaml),
            "graphql" | "gql" => Some(Format::Graphql),
            _ => None,
        }
    }

    /// The same, unless that is Markdown.
    pub fn data_format(path: &str) -> Option<Format> {
        Self::format_by_name(path).filter(|format| *format != Format::Markdown)
    }

    pub fn text(&self) -> &'a str {
        self.file.text
    }

    /// The frontmatter or the manifest, with its syntax errors.
    pub fn parsed(&self) -> Option<&Parsed<'a>> {
        self.frontmatter.as_ref().map(|block| &block.data).or(self.whole.as_ref())
    }

    /// The frontmatter or the manifest; null where there is none.
    pub fn data(&self) -> &Node<'a> {
        self.parsed().map_or(&NOTHING, |parsed| &parsed.root)
    }

    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.data().entry(key)
    }

    /// A top-level scalar, trimmed, unless it is blank.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.data().get(key)?.text().map(str::trim).filter(|text| !text.is_empty())
    }

    /// The Markdown after the frontmatter; empty in other formats.
    pub fn body(&self) -> Span {
        let end = self.text().len();
        Span::new(
            if self.format == Format::Markdown { self.file.markdown.start() } else { end },
            end,
        )
    }

    /// Where the parts of a string among the data are written.
    pub fn string_map(&self, string: &Node<'_>) -> StringMap {
        let language = if self.format == Format::Toml { WrittenIn::Toml } else { WrittenIn::Other };
        StringMap::new(self.text(), string, language)
    }
}
