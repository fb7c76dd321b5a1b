//! Wire's own reader of frontmatter, which takes a strict subset of YAML one line at a time.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::{Edit, Target, words};
use skillsift_syntax::{Entry, Span, Style, Unit, Value, json, line_at, lines, yaml};

use super::refuse;
use crate::frontmatter::TRUNCATED_VALUE;
use crate::{Cause, Context, Safety, declare_rule, frontmatter};

declare_rule! {
    /// Finds frontmatter that Wire's reader refuses, though it may be valid YAML.
    ///
    /// ## Why it matters
    /// Wire reads one `key: value` to a line, with one level of indented keys under `metadata`. It
    /// takes no block scalar, wrapped value, list, flow form, anchor, tag or quoted key, no tab or
    /// control character, and only JSON's escapes in double quotes. One such line refuses the
    /// whole manifest at registration.
    ///
    /// ## Example
    /// ```markdown title="skills/refunds/SKILL.md" host="wire"
    /// ---
    /// name: refunds
    /// description: >
    ///   Decides refunds. Use when a customer
    ///   asks for money back.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/refunds/SKILL.md" host="wire"
    /// ---
    /// name: refunds
    /// description: "Decides refunds. Use when a customer asks for money back."
    /// ---
    /// ```
    WIRE_SYNTAX, "wire-syntax", Load
}

const ONE_LINE: &str = "write the value on one line, in double quotes";
const QUOTE: &str = "put the value in double quotes";

/// A line that is neither blank nor a comment, without its indentation.
#[derive(Clone, Copy)]
struct Line {
    indent: usize,
    span: Span,
}

struct Fault {
    span: Span,
    what: Box<str>,
    help: &'static str,
    fix: Option<(Safety, Edit)>,
    /// The field's lines, where a shared rule may report a key that must go or a wrong type.
    field: Span,
}

impl Fault {
    fn new(span: Span, what: impl Into<String>, help: &'static str) -> Self {
        Self { span, what: what.into().into(), help, fix: None, field: Span::default() }
    }

    fn fixed_by(self, edit: Edit) -> Self {
        Self { fix: Some((Safety::Safe, edit)), ..self }
    }

    fn in_field(self, lines: &[Line]) -> Self {
        let field = Span::new(lines[0].span.start, lines[lines.len() - 1].span.end);
        Self { field, ..self }
    }
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let Some(block) = cx.document.frontmatter.as_ref() else { return };
    let text = cx.document.text();
    let (size, limit) = (
        Unit::Utf16.measure(text[block.yaml].trim_end_matches('\n')),
        target.profile.figures["frontmatter"],
    );
    if size > limit {
        let [size, limit] = [size, limit].map(words::number);
        let what = format!("the frontmatter is {size} UTF-16 units, and the limit is {limit}");
        refuse(cx, target, frontmatter::OVER_LIMIT, block.open, what)
            .help("move text into the body");
    }
    let mut faults: Vec<_> =
        lines(text, block.yaml).filter_map(|(line, _)| banned_character(text, line)).collect();
    let lines: Vec<_> =
        lines(text, block.yaml).filter_map(|(line, _)| significant(text, line)).collect();
    let reader =
        Reader { text, newline: cx.document.file.newline(), top: block.data.root.entries() };
    for group in lines.chunk_by(|_, next| next.indent > 0 || text[next.span].starts_with("- ")) {
        reader.field(group, &mut faults);
    }
    for line in lines {
        check_comment(cx, target, reader.split(line).map_or(Span::default(), |(_, value)| value));
    }
    for fault in faults {
        let finding = refuse(cx, target, WIRE_SYNTAX, fault.span, fault.what).help(fault.help);
        finding.unless(Cause::Error, fault.field);
        if let Some((safety, edit)) = fault.fix {
            finding.fix(safety, "Rewrite it for Wire", [edit]);
        }
    }
}

/// A `#` with no space after it is text that was meant to stay, under any key.
fn check_comment(cx: &mut Context<'_>, target: &Target, value: Span) {
    let written = &cx.document.text()[value];
    let Some((kept, lost)) = written.split_once(" #").filter(|_| !written.starts_with(['"', '\'']))
    else {
        return;
    };
    if lost.starts_with(|c: char| !c.is_whitespace()) {
        let line = line_at(cx.document.text(), value.start);
        let (span, outcome) = (
            Span::new(value.start + kept.len() + 1, value.end),
            Outcome::new(Severity::Warning, format!("reads only {}", words::code(kept))),
        );
        cx.report_for(
            target,
            TRUNCATED_VALUE,
            span,
            "` #` starts a comment inside the value",
            &outcome,
        )
        .unless(Cause::Any, line)
        .help(QUOTE)
        .safe_fix("Quote the value", Edit::replace(value, json::quote(written)));
    }
}

fn significant(text: &str, line: Span) -> Option<Line> {
    let span = line.trimmed(text);
    (!span.is_empty() && !text[span].starts_with('#'))
        .then(|| Line { indent: span.start - line.start, span })
}

fn is_banned(character: char) -> bool {
    (character.is_control() && character != '\u{85}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

fn banned_character(text: &str, line: Span) -> Option<Fault> {
    let (at, found) = text[line].char_indices().find(|&(_, character)| is_banned(character))?;
    let span = Span::at(line.start + at, found.len_utf8());
    Some(match found {
        '\t' => {
            let spaced = text[line].replace('\t', if at == 0 { "  " } else { " " });
            Fault::new(span, "the frontmatter holds a tab", "use spaces")
                .fixed_by(Edit::replace(line, spaced))
        }
        _ => Fault::new(
            span,
            format!("the frontmatter holds U+{:04X}", found as u32),
            "remove the character",
        ),
    })
}

struct Reader<'a> {
    text: &'a str,
    newline: &'static str,
    /// The fields as YAML reads them, which shows what the author meant.
    top: &'a [Entry<'a>],
}

impl Reader<'_> {
    /// A line at the margin with the indented lines below it.
    fn field(&self, group: &[Line], faults: &mut Vec<Fault>) {
        let (head, below) = (group[0], &group[1..]);
        if head.indent > 0 {
            let fault = Fault::new(
                head.span,
                "this line is indented below no key",
                "start it at the margin",
            );
            return faults.push(
                fault.fixed_by(Edit::delete(Span::at(head.span.start - head.indent, head.indent))),
            );
        }
        let meant = entry_at(self.top, head);
        let opens_map = self
            .split(head)
            .is_ok_and(|(key, value)| &self.text[key] == "metadata" && value.is_empty());
        if !opens_map {
            return faults.extend(self.pair(group, meant).err().map(|fault| fault.in_field(group)));
        }
        let children = meant.map_or(&[][..], |entry| entry.value.entries());
        let indent = below.first().map_or(0, |line| line.indent);
        // In a block that is valid YAML, whatever is indented further belongs to the key above.
        let is_continuation = |line: &Line| {
            let is_item = self.text[line.span].starts_with("- ");
            is_item
                || (line.indent > indent && (!children.is_empty() || self.split(*line).is_err()))
        };
        for child in below.chunk_by(|_, next| is_continuation(next)) {
            let first = child[0];
            if first.indent == indent {
                faults.extend(
                    self.pair(child, entry_at(children, first))
                        .err()
                        .map(|fault| fault.in_field(child)),
                );
            } else {
                let margin = Span::at(first.span.start - first.indent, first.indent);
                let fault = Fault::new(
                    first.span,
                    "this key is indented unlike the first",
                    "indent every key of `metadata` alike",
                );
                faults.push(
                    fault.in_field(child).fixed_by(Edit::replace(margin, " ".repeat(indent))),
                );
            }
        }
    }

    /// One key and its value, with any lines that the value runs on to.
    fn pair(&self, lines: &[Line], meant: Option<&Entry<'_>>) -> Result<(), Fault> {
        let (key, value) = self.split(lines[0])?;
        let written = &self.text[value];
        let mut fault = match lines.get(1) {
            _ if written.starts_with(['|', '>']) => {
                Fault::new(value, "this is a block scalar", ONE_LINE)
            }
            Some(next) => Fault::new(next.span, "the value runs on to this line", ONE_LINE),
            None => match self.scalar(value) {
                Ok(()) => return Ok(()),
                Err(fault) => fault,
            },
        };
        let rest = Span::new(key.end + 1, lines[lines.len() - 1].span.end);
        fault.fix = match meant.map(|entry| &entry.value) {
            Some(node) if node.is_map() && written.starts_with('{') => {
                fault.what = "this map is in braces".into();
                fault.help = "write each key on an indented line of its own";
                as_block(node.entries(), self.newline)
                    .map(|block| (Safety::Safe, Edit::replace(rest, block)))
            }
            _ if written.starts_with(['&', '*', '!']) && !written.contains(' ') => None,
            Some(node)
                if node.style != Style::Recovered
                    && node.span.start
                        <= value.start.max(lines.get(1).map_or(0, |next| next.span.start)) =>
            {
                let value = node
                    .string()
                    .filter(|value| !value.contains(|c| is_banned(c) && !c.is_whitespace()));
                value.map(|value| {
                    (Safety::Safe, quoted(Span::new(rest.start, node.span.end), value.trim_end()))
                })
            }
            _ if lines.len() > 1 => None,
            _ => Some((
                Safety::safe_if(!written.starts_with(['"', '\'', '&', '!'])),
                quoted(rest, &unquoted(written)),
            )),
        };
        Err(fault)
    }

    /// The key and the value of a line. A value that is only a comment is empty.
    fn split(&self, line: Line) -> Result<(Span, Span), Fault> {
        let written = &self.text[line.span];
        if written == "-" || written.starts_with("- ") {
            return Err(Fault::new(
                line.span,
                "this is a list item",
                "write the list as one quoted string",
            ));
        }
        let is_key = |key: &str| {
            key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && key.chars().all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c))
        };
        let Some((key, value)) = written.split_once(':') else {
            return Err(Fault::new(
                line.span,
                "this line is not `key: value`",
                "join it to the line above, or remove it",
            ));
        };
        let key_span = Span::of(self.text, key);
        let bare = key.trim_end().trim_matches(['"', '\'']);
        if !is_key(bare) {
            let help = "start a key with an ASCII letter or `_`, and go on with those, digits, `.`, `/` and `-`";
            return Err(Fault::new(key_span, format!("{} is no key", words::code(key)), help));
        }
        if bare != key {
            let fault = Fault::new(
                key_span,
                "this key is quoted, or has a space before its colon",
                "write the bare key",
            );
            return Err(fault.fixed_by(Edit::replace(key_span, bare)));
        }
        if !value.is_empty() && !value.starts_with([' ', '\t']) {
            let fault =
                Fault::new(Span::at(key_span.end, 1), "no space follows this colon", "add one");
            return Err(fault.fixed_by(Edit::insert(key_span.end + 1, " ")));
        }
        let value = value.trim_start();
        Ok((
            key_span,
            Span::of(self.text, if value.starts_with('#') { &value[..0] } else { value }),
        ))
    }

    fn scalar(&self, value: Span) -> Result<(), Fault> {
        let written = &self.text[value];
        if written.starts_with(['"', '\'']) {
            let length = self.quoted_length(value)?;
            let after = written[length..].trim_start();
            let is_comment = after.starts_with('#') && after.len() < written.len() - length;
            return match after.is_empty() || is_comment {
                true => Ok(()),
                false => Err(Fault::new(
                    Span::of(self.text, after),
                    "text follows the closing quote",
                    "quote the whole value",
                )),
            };
        }
        let plain = written.split(" #").next().unwrap_or_default().trim_end();
        let alone =
            plain.starts_with(['-', '?', ':']) && (plain.len() == 1 || plain[1..].starts_with(' '));
        if alone || plain.starts_with(|c| "[]{},&*!%@`".contains(c)) {
            let what = format!(
                "an unquoted value starts with {}",
                if plain.starts_with('`') { "a backtick".into() } else { words::code(&plain[..1]) }
            );
            return Err(Fault::new(Span::at(value.start, 1), what, QUOTE));
        }
        if let Some(at) = plain.find(": ").or(plain.strip_suffix(':').map(str::len)) {
            return Err(Fault::new(
                Span::at(value.start + at, 1),
                "an unquoted value holds this colon",
                QUOTE,
            ));
        }
        match yaml::core_type(plain).filter(|_| !plain.is_empty()) {
            Some(_) => Err(Fault::new(
                value,
                format!("unquoted, {} is not text", words::code(plain)),
                QUOTE,
            )),
            None => Ok(()),
        }
    }

    /// The length of the quoted string at the start of `value`, quotes included.
    fn quoted_length(&self, value: Span) -> Result<usize, Fault> {
        let written = &self.text[value];
        let is_double = written.starts_with('"');
        let mut at = 1;
        while let Some(found) =
            written[at..].find(|c| if is_double { c == '"' || c == '\\' } else { c == '\'' })
        {
            at += found;
            match &written.as_bytes()[at..] {
                [b'\'', b'\'', ..] => at += 2,
                [b'\\', ..] => at += self.escape_length(Span::new(value.start + at, value.end))?,
                _ => return Ok(at + 1),
            }
        }
        Err(Fault::new(
            Span::at(value.start, 1),
            "this quote is not closed on its line",
            "close it",
        ))
    }

    fn escape_length(&self, rest: Span) -> Result<usize, Fault> {
        let written = &self.text[rest];
        let lengths: &[usize] = if written.starts_with("\\u") { &[6, 12] } else { &[2] };
        let decoded = lengths.iter().find_map(|&length| {
            let quoted = format!("\"{}\"", written.get(..length)?);
            let parsed = json::parse(&quoted);
            let character =
                parsed.root.string()?.chars().next().filter(|_| parsed.problems.is_empty());
            Some((length, character?))
        });
        let span = Span::at(rest.start, written.ceil_char_boundary(2));
        match decoded {
            Some((length, character)) if !is_banned(character) || "\t\n\r".contains(character) => {
                Ok(length)
            }
            Some(_) => {
                Err(Fault::new(span, "this escape stands for a control character", "remove it"))
            }
            None => Err(Fault::new(
                span,
                format!("{} is no JSON escape", words::code(&self.text[span])),
                "write the character itself, or `\\\\` for a backslash",
            )),
        }
    }
}

fn entry_at<'a>(entries: &'a [Entry<'a>], line: Line) -> Option<&'a Entry<'a>> {
    let index =
        entries.binary_search_by_key(&line.span.start, |entry| entry.key_span.start).ok()?;
    entries.get(index)
}

/// The edit that puts `value` at `span`, which starts after a colon.
fn quoted(span: Span, value: &str) -> Edit {
    Edit::replace(span, format!(" {}", json::quote(value)))
}

/// What a value with faulty quotes was probably meant to say.
fn unquoted(written: &str) -> String {
    let Some(quote) = written.chars().next().filter(|first| "\"'".contains(*first)) else {
        return written.to_owned();
    };
    let inner = &written[1..];
    let whole = inner.strip_suffix(quote).or((!inner.contains(quote)).then_some(inner));
    whole.unwrap_or(written).replace("\\'", "'").replace("\\\"", "\"")
}

/// The entries of a flow map as indented lines, if each is a scalar.
fn as_block(entries: &[Entry<'_>], newline: &str) -> Option<String> {
    let line = |entry: &Entry<'_>| {
        let value = entry.value.text().or((entry.value.value == Value::Null).then_some(""))?;
        Some(format!("{newline}  {}: {}", entry.key, json::quote(value)))
    };
    entries.iter().map(line).collect::<Option<String>>().filter(|block| !block.is_empty())
}
