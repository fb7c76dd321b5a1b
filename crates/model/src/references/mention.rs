//! One piece of text that looks like a path.

use std::borrow::Cow;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use skillsift_hosts::VariableMeaning;
use skillsift_syntax::Span;
use unicode_normalization::char::is_combining_mark;

use crate::{Edit, path};

/// What would end a link's destination, or be read as something else in it.
const ENCODED_IN_LINK: [char; 5] = [' ', '(', ')', '#', '%'];
const UNSAFE_IN_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'%');

#[derive(Clone, Debug)]
pub struct Mention<'a> {
    /// All of it, without an anchor or a line number.
    pub span: Span,
    pub written: &'a str,
    pub base: Base,
    /// The length of the part of `written` that names the base.
    pub base_length: usize,
    /// The rest, decoded and with `/` between names.
    pub path: Cow<'a, str>,
    pub marker: Marker,
}

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Relative,
    /// A variable that some host fills in.
    Variable(VariableMeaning),
    /// The author's own stand-in for a skill's folder, such as `<skill-dir>` or `$SKILL_DIR`.
    SkillPlaceholder,
    Home,
    Absolute,
    Url,
}

/// The syntax that says that the text is a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    None,
    /// The destination of a link, an image or a definition.
    Link,
    /// The text of a link.
    Label,
    /// `@path`.
    At,
    /// `#file:path`.
    FileTag,
}

/// Each host's variables for a folder, by name.
static FOLDER_VARIABLES: LazyLock<Vec<(&str, VariableMeaning)>> = LazyLock::new(|| {
    let variables = skillsift_hosts::profiles().flat_map(|(_, profile)| &profile.body.variables);
    variables.filter_map(|(spelling, variable)| Some((bare(spelling), variable.means?))).collect()
});

fn bare(variable: &str) -> &str {
    variable.trim_matches(['$', '{', '}', '<', '>', '[', ']', '%', '"', '\\'])
}

impl<'a> Mention<'a> {
    /// `None` for text that stands for many paths or for none, such as a glob or a placeholder.
    pub(super) fn new(text: &'a str, span: Span, marker: Marker) -> Option<Self> {
        let written = &text[span];
        let (base, base_length) = base(written)?;
        let rest = &written[base_length..];
        let is_pattern = |byte| matches!(byte, b'$' | b'{' | b'}' | b'<' | b'>' | b'*' | b'[');
        let is_cut_short = || rest.as_bytes().windows(3).any(|three| three == b"...");
        if base != Base::Url && (rest.bytes().any(is_pattern) || is_cut_short()) {
            return None;
        }
        let mut path = Cow::Borrowed(rest);
        if marker == Marker::Link && rest.contains('%') {
            path = percent_decode_str(rest).decode_utf8().unwrap_or(path);
        }
        if marker == Marker::Link && rest.contains('&') {
            path = path.replace("&amp;", "&").into();
        }
        if path.contains('\\') {
            path = path.replace("\\_", "_").replace("\\\\", "/").replace('\\', "/").into();
        }
        Some(Self { span, written, base, base_length, path, marker })
    }

    /// The path without a leading `./` or a trailing `/`.
    pub fn trimmed(&self) -> &str {
        let path = self.path.strip_prefix("./").unwrap_or(&self.path);
        path.strip_suffix('/').unwrap_or(path)
    }

    pub fn first_name(&self) -> &str {
        path::first_name(self.trimmed())
    }

    pub fn name(&self) -> &str {
        path::name(self.trimmed())
    }

    /// Its name ends as files do, and not as `example.com` does.
    pub fn has_file_ending(&self) -> bool {
        super::endings::has_ending(self.name())
    }

    /// A name with no folder before it.
    pub fn is_bare(&self) -> bool {
        self.base == Base::Relative && path::first_name(&self.path).len() == self.path.len()
    }

    /// Whether `path` would still read as one path in its place.
    pub fn can_hold(&self, path: &str) -> bool {
        let is_plain = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "/._-".contains(c);
        let is_encoded = |c: char| self.marker == Marker::Link && ENCODED_IN_LINK.contains(&c);
        path.trim() == path
            && path.chars().all(|c| is_plain(c) || is_encoded(c) || self.path.contains(c))
    }

    /// The edit that puts `path` after the same base, in the same style.
    pub fn respell(&self, path: &str) -> Edit {
        let rest = &self.written[self.base_length..];
        let lead = if rest.starts_with("./") && !path.starts_with("../") { "./" } else { "" };
        let tail = if rest.ends_with('/') { "/" } else { "" };
        let encodes =
            self.marker == Marker::Link && !rest.contains(' ') && path.contains(ENCODED_IN_LINK);
        let path: Cow<'_, str> = match encodes {
            true => utf8_percent_encode(path, UNSAFE_IN_LINK).into(),
            false => path.into(),
        };
        let span = Span::new(self.span.start + self.base_length, self.span.end);
        Edit::replace(span, [lead, &path, tail].concat())
    }
}

fn base(written: &str) -> Option<(Base, usize)> {
    let Some(end) = written.bytes().position(|byte| byte == b'/' || byte == b'\\') else {
        return Some((Base::Relative, 0));
    };
    // The backslash of `\"$DIR\"/x` escapes a quote.
    let end = if written[end..].starts_with("\\\"/") { end + 2 } else { end };
    let first = &written[..end];
    let base = match first.as_bytes() {
        b"http:" | b"https:" => return Some((Base::Url, 0)),
        b"" if written.starts_with("//") => return None,
        b"" | [b'A'..=b'Z' | b'a'..=b'z', b':'] => return Some((Base::Absolute, 0)),
        [.., b':'] => return None,
        b"~" => Base::Home,
        [b'$' | b'{' | b'<' | b'[', ..] | [b'%', .., b'%'] => variable(bare(first))?,
        _ if first.starts_with("SKILL_") => variable(first)?,
        _ => return Some((Base::Relative, 0)),
    };
    Some((base, end + 1))
}

fn variable(name: &str) -> Option<Base> {
    if let Some((_, meaning)) = FOLDER_VARIABLES.iter().find(|(known, _)| *known == name) {
        return Some(Base::Variable(*meaning));
    }
    if matches!(name, "HOME" | "USERPROFILE") {
        return Some(Base::Home);
    }
    const WORDS: [&str; 14] = [
        "skill",
        "this",
        "the",
        "path",
        "to",
        "of",
        "dir",
        "directory",
        "folder",
        "root",
        "base",
        "absolute",
        "current",
        "home",
    ];
    let words = || name.split(['-', '_', ' ']);
    let names_own_folder = words().any(|word| word.eq_ignore_ascii_case("skill"))
        && words().all(|word| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)));
    names_own_folder.then_some(Base::SkillPlaceholder)
}
