//! The cursor in YAML, whose lines are read by their indentation alone.

use skillsift_syntax::yaml::key_of;
use skillsift_syntax::{Frontmatter, Span, line_at, lines};

use super::{Cursor, KeySpot, Spot, Surround};

/// A line of YAML, without its indentation and list markers.
struct Line<'a> {
    content: Span,
    column: usize,
    starts_item: bool,
    key: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn read(text: &'a str, line: Span) -> Self {
        let mut content = text[line].trim_start_matches(' ');
        let mut starts_item = false;
        while let Some(item) = content.strip_prefix("- ") {
            (content, starts_item) = (item.trim_start_matches(' '), true);
        }
        let key = key_of(content).map(|key| key.trim_matches(['"', '\'']));
        let content = Span::of(text, content);
        Self { content, column: content.start - line.start, starts_item, key }
    }

    /// The lines that say something: neither blanks nor comments.
    fn all(text: &'a str, within: Span) -> impl Iterator<Item = Self> {
        let all = lines(text, within).map(|(line, _)| Self::read(text, line));
        all.filter(|line| !line.content.is_empty() && !text[line.content].starts_with('#'))
    }
}

/// The YAML of the frontmatter, if the cursor is in it. An unclosed block takes in the line being typed.
pub fn block_around(text: &str, frontmatter: &Frontmatter<'_>, offset: usize) -> Option<Span> {
    let (yaml, line) = (frontmatter.yaml, line_at(text, offset));
    let inside = match frontmatter.close {
        Some(close) => offset < close.start,
        None => line.start <= yaml.end || text[yaml.end..line.start].trim().is_empty(),
    };
    (inside && line.start >= yaml.start && line.start > frontmatter.open.end)
        .then(|| Span::new(yaml.start, yaml.end.max(line.end)))
}

impl<'a> Cursor<'a> {
    pub fn in_yaml(text: &'a str, yaml: Span, offset: usize) -> Option<Self> {
        let whole_line = line_at(text, offset);
        let line = Line::read(text, whole_line);
        let typed = text.get(line.content.start..offset)?;
        if typed.starts_with('#') || typed.contains(" #") {
            return None;
        }
        let above: Vec<_> = Line::all(text, Span::new(yaml.start, whole_line.start)).collect();
        let mut keys = parents(&above, line.column);
        if let Some((key, colon)) = line.key.zip(typed.find(':')) {
            keys.push(key);
            return Some(Self {
                keys,
                spot: Spot::Value(line.content.start + colon + 1, Surround::Yaml),
            });
        }
        let rest = &text[offset..line.content.end];
        let end = offset + rest.find([':', ' ', '\t']).unwrap_or(rest.len());
        let below = Line::all(text, Span::new(whole_line.end, yaml.end));
        let spot = Spot::Key(KeySpot {
            word: Span::new(line.content.start, end),
            frame: ["", if line.key.is_some() { "" } else { ": " }],
            siblings: siblings(&line, &above, below),
        });
        Some(Self { keys, spot })
    }
}

fn parents<'a>(above: &[Line<'a>], mut column: usize) -> Vec<&'a str> {
    let mut keys = Vec::new();
    for line in above.iter().rev() {
        if let Some(key) = line.key.filter(|_| line.column < column) {
            keys.push(key);
            column = line.column;
        }
    }
    keys.reverse();
    keys
}

/// The other keys of the map that `line` is in.
fn siblings<'a>(
    line: &Line<'a>,
    above: &[Line<'a>],
    below: impl Iterator<Item = Line<'a>>,
) -> Vec<&'a str> {
    let level = |other: &Line<'_>| other.column == line.column;
    let mut keys = Vec::new();
    if !line.starts_item {
        for other in
            above.iter().rev().take_while(|it| it.column >= line.column).filter(|it| level(it))
        {
            keys.extend(other.key);
            if other.starts_item {
                break;
            }
        }
    }
    let same_map = below.take_while(|it| it.column > line.column || (level(it) && !it.starts_item));
    keys.extend(same_map.filter(level).filter_map(|other| other.key));
    keys
}
