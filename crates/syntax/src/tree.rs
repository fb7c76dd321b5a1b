//! The one tree that every data format is read into, so that rules are written once.

use std::borrow::Cow;

use crate::Span;

/// Lists and maps nested deeper than this are refused.
pub const MAX_DEPTH: usize = 128;

/// Whatever could be read, and what could not.
#[derive(Clone, Debug)]
pub struct Parsed<'a> {
    pub root: Node<'a>,
    pub problems: Vec<Problem>,
    /// YAML anchors, aliases and tags, which some hosts refuse.
    pub anchors: Vec<Span>,
}

impl<'a> Parsed<'a> {
    pub fn new(root: Node<'a>) -> Self {
        Self { root, problems: Vec::new(), anchors: Vec::new() }
    }

    /// The result for a text of which nothing could be read.
    pub fn failed(kind: ProblemKind, span: Span) -> Self {
        let problems = vec![Problem { kind, span, key: None, value: None }];
        Self { problems, ..Self::new(Node::new(span, Value::Unknown)) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node<'a> {
    /// The value as written, quotes and brackets included.
    pub span: Span,
    pub value: Value<'a>,
    pub style: Style,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool, &'a str),
    Integer(&'a str),
    Float(&'a str),
    String(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// In the order written, repeated keys included.
    Map(Vec<Entry<'a>>),
    /// An alias, a variable or unreadable text: present, but not to be judged.
    Unknown,
}

/// How a value is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// An unquoted scalar, or a list or map laid out by indentation.
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A YAML `|` or `>` scalar.
    Block,
    /// A list or map in brackets.
    Flow,
    /// Invalid YAML, kept as the text that the author probably meant.
    Recovered,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

impl Entry<'_> {
    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        Span::new(self.key_span.start, self.value.span.end.max(self.key_span.end))
    }
}

impl<'a> Node<'a> {
    pub fn new(span: Span, value: Value<'a>) -> Self {
        Self { span, value, style: Style::Plain }
    }

    /// The value if it is a string, and not a number or a boolean.
    pub fn string(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Bool(_, text) | Value::Integer(text) | Value::Float(text) => Some(text),
            _ => self.string(),
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match self.value {
            Value::Bool(value, _) => Some(value),
            _ => None,
        }
    }

    /// The items of a list; none for any other value.
    pub fn items(&self) -> &[Node<'a>] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map; none for any other value.
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The last entry with this key, which is the one that most readers keep.
    pub fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries().iter().rfind(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_string(&self, key: &str) -> Option<&str> {
        self.get(key)?.string()
    }

    pub fn get_boolean(&self, key: &str) -> Option<bool> {
        self.get(key)?.boolean()
    }

    pub fn get_items(&self, key: &str) -> &[Node<'a>] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn get_entries(&self, key: &str) -> &[Entry<'a>] {
        self.get(key).map_or(&[], Self::entries)
    }

    /// For a value that may be one or a list: its items, and then itself.
    pub fn one_or_many(&self) -> impl Iterator<Item = &Node<'a>> + Clone {
        self.items().iter().chain([self])
    }

    /// The value at the end of a chain of keys.
    pub fn at(&self, keys: &[&str]) -> Option<&Node<'a>> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The span inside the quotes, if there are any.
    pub fn inner_span(&self) -> Span {
        match self.style {
            Style::SingleQuoted | Style::DoubleQuoted if self.span.len() >= 2 => {
                Span::new(self.span.start + 1, self.span.end - 1)
            }
            _ => self.span,
        }
    }

    /// Calls `visit` with this node and every node below it.
    pub fn walk<'n>(&'n self, visit: &mut impl FnMut(&'n Node<'a>)) {
        visit(self);
        self.items().iter().for_each(|item| item.walk(visit));
        self.entries().iter().for_each(|entry| entry.value.walk(visit));
    }

    /// "a list", "a number" and so on, for messages.
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(..) => "a boolean",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::String(_) => "text",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
            Value::Unknown => "unknown",
        }
    }
}

/// A syntax error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    /// The key whose value holds the error.
    pub key: Option<Span>,
    /// The whole of that value, where it is plain text that quoting would fix.
    pub value: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// `: ` inside an unquoted value, or `:` at its end.
    UnquotedColon,
    /// An unquoted value starts with a character that YAML reserves.
    ReservedStart,
    TextAfterQuote,
    UnclosedQuote,
    UnclosedBracket,
    BadEscape,
    /// A line at the margin that is no key.
    UnindentedLine,
    /// `key:value`.
    MissingSpace,
    /// A key that ends in `：`.
    WideColon,
    TabIndent,
    /// The first comment in JSON.
    Comment,
    /// The first comma in JSON that nothing follows.
    TrailingComma,
    /// A JSON file with no value in it.
    Empty,
    TooDeep,
    /// In the parser's own words.
    Other(String),
}
