//! What a rule is: a name, a category and a page.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Category {
    Load,
    Frontmatter,
    Tools,
    Paths,
    Context,
    Collision,
    Screening,
    Advice,
}

impl Category {
    pub const ALL: [Self; 8] = [
        Self::Load,
        Self::Frontmatter,
        Self::Tools,
        Self::Paths,
        Self::Context,
        Self::Collision,
        Self::Screening,
        Self::Advice,
    ];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Frontmatter => "frontmatter",
            Self::Tools => "tools",
            Self::Paths => "paths",
            Self::Context => "context",
            Self::Collision => "collision",
            Self::Screening => "screening",
            Self::Advice => "advice",
        }
    }
}

pub struct Rule {
    pub name: &'static str,
    pub category: Category,
    /// Runs only when it is selected.
    pub opt_in: bool,
    pub(crate) doc: &'static str,
}

impl Rule {
    /// The rule's page in Markdown, without a title.
    pub fn page(&self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The page's first paragraph, on one line.
    pub fn summary(&self) -> String {
        let lines = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Rule {}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// Declares a rule. Its doc comment is the only copy of its page.
///
/// A test checks the files under `## Example`, where the rule must fire, and those under
/// `## Instead`, where it must not. Each is a fence that names its path after the language, as in
/// `markdown title="skills/a/SKILL.md"`, and may add `host="wire"`. An `Instead` file replaces the
/// `Example` file of the same path; `was="path"` names the one that it replaces under another.
macro_rules! declare_rule {
    ($(#[doc = $doc:literal])+ $id:ident, $name:literal, Advice) => {
        $crate::declare_rule!($(#[doc = $doc])+ $id, $name, Advice, opt_in = true);
    };
    ($(#[doc = $doc:literal])+ $id:ident, $name:literal, $category:ident) => {
        $crate::declare_rule!($(#[doc = $doc])+ $id, $name, $category, opt_in = false);
    };
    ($(#[doc = $doc:literal])+ $id:ident, $name:literal, $category:ident, opt_in = $opt_in:literal) => {
        $(#[doc = $doc])+
        pub const $id: &$crate::Rule = &$crate::Rule {
            name: $name,
            category: $crate::Category::$category,
            opt_in: $opt_in,
            doc: concat!($($doc, "\n"),+),
        };
    };
}

pub(crate) use declare_rule;
