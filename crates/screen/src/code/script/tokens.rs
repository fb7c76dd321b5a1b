//! One rough lexer for Python, JavaScript and their relatives: names, strings and brackets.

use skillsift_syntax::Span;

use super::Dialect;
use crate::words::is_name_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Name,
    /// The span leaves out the quotes.
    Text {
        interpolates: bool,
    },
    /// With the number of tokens between it and its closing bracket.
    Open(u8, usize),
    Close,
    /// The whole inside of a function's braces, which is this many tokens.
    Folded(usize),
    Assign,
    Arrow,
    LineEnd,
    Other(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub sort: Sort,
    pub span: Span,
}

/// A JavaScript template in whose `${…}` the lexer stands. That code is lexed only to find its end,
/// since it may hold further templates.
struct Template {
    start: usize,
    /// How many tokens and open brackets there were before it.
    tokens: usize,
    open: usize,
}

/// The tokens of `region`, without comments. Every opening bracket gets a closing one.
pub(super) fn tokens(text: &str, region: Span, dialect: Dialect) -> Vec<Token> {
    folded_tokens(text, region, dialect, |_| false)
}

/// How many tokens these stand for.
pub(super) fn count(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| if let Sort::Folded(count) = token.sort { count } else { 1 }).sum()
}

/// [`tokens`], with one token for each body of a function of which `may_fold` holds.
pub(super) fn folded_tokens(
    text: &str,
    region: Span,
    dialect: Dialect,
    may_fold: impl Fn(Span) -> bool,
) -> Vec<Token> {
    let bytes = &text.as_bytes()[..region.end];
    let mut tokens: Vec<Token> = Vec::with_capacity(region.len() / 6);
    // Those of `open` that start a function's body.
    let mut bodies = Vec::new();
    let (mut open, mut templates) = (Vec::new(), Vec::<Template>::new());
    // How many tokens there were after the latest `if (…)`, which a statement follows.
    let (mut at, mut after_condition) = (region.start, 0);
    while at < bytes.len() {
        let (byte, rest) = (bytes[at], &bytes[at..]);
        if let Some(length) = skipped(rest, dialect) {
            at += length;
            continue;
        }
        let resumed = templates.pop_if(|it| byte == b'}' && it.open == open.len());
        if resumed.is_some() || byte == b'`' && dialect == Dialect::JavaScript {
            let begun = Template { start: at + 1, tokens: tokens.len(), open: open.len() };
            let template = resumed.unwrap_or(begun);
            tokens.truncate(template.tokens);
            let end = at + 1 + template_text(&rest[1..]);
            if bytes[end..].starts_with(b"${") {
                tokens.push(Token { sort: Sort::Other(b'$'), span: Span::at(end, 2) });
                templates.push(template);
                at = end + 2;
            } else {
                let sort = Sort::Text { interpolates: true };
                tokens.push(Token { sort, span: Span::new(template.start, end) });
                at = end + 1;
            }
            continue;
        }
        if byte == b')'
            && let Some(keyword) =
                open.last().and_then(|open: &usize| tokens.get(open.wrapping_sub(1)))
            && matches!(&text[keyword.span], "if" | "for" | "while")
        {
            after_condition = tokens.len() + 1;
        }
        let may_close = templates.last().is_none_or(|it| it.open < open.len());
        if byte == b'}'
            && may_close
            && let Some(brace) = bodies.pop_if(|brace| open.last() == Some(brace))
            && let span = Span::new(tokens[brace].span.end, at)
            && may_fold(span)
        {
            let sort = Sort::Folded(count(&tokens[brace + 1..]));
            tokens.truncate(brace + 1);
            tokens.push(Token { sort, span });
            after_condition = 0;
        }
        let (sort, length) = match byte {
            b'"' | b'\'' | b'`' => {
                let prefix =
                    tokens.pop_if(|last| last.span.end == at && is_prefix(&text[last.span]));
                let is_format = prefix.is_some_and(|it| text[it.span].contains(['f', 'F']));
                let (inside, length) = string(rest);
                let sort = Sort::Text { interpolates: is_format || byte == b'`' };
                tokens.push(Token { sort, span: inside.shifted(at) });
                at += length;
                continue;
            }
            // A regular expression counts as a name, so that its `exec` is no function of the file.
            b'/' if dialect == Dialect::JavaScript
                && (tokens.len() == after_condition
                    || !tokens.last().is_some_and(|last| is_operand(text, last)))
                && let Some(length) = expression_length(rest) =>
            {
                tokens.push(Token { sort: Sort::Name, span: Span::at(at, 1) });
                at +=
                    length + rest[length..].iter().take_while(|it| it.is_ascii_lowercase()).count();
                continue;
            }
            b'(' | b'[' | b'{' => {
                let is_head = |last: &Token| last.sort == Sort::Arrow || &text[last.span] == ")";
                if byte == b'{'
                    && tokens.len() != after_condition
                    && tokens.last().is_some_and(is_head)
                {
                    bodies.push(tokens.len());
                }
                open.push(tokens.len());
                (Sort::Open(byte, 0), 1)
            }
            b')' | b']' | b'}' if may_close && close(&mut tokens, &mut open) => {
                // Brackets need not match.
                bodies.pop_if(|brace| open.last().is_none_or(|last| last < brace));
                (Sort::Close, 1)
            }
            b'\n' | b'\r' => (Sort::LineEnd, 1),
            b'=' if rest.starts_with(b"=>") => (Sort::Arrow, 2),
            b'=' | b'!' | b'<' | b'>' if rest.get(1) == Some(&b'=') => {
                (Sort::Other(byte), if rest.get(2) == Some(&b'=') { 3 } else { 2 })
            }
            b'=' => (Sort::Assign, 1),
            b'-' if rest.starts_with(b"->") && dialect == Dialect::JavaScript => {
                (Sort::Other(b'.'), 2)
            }
            b':' | b'?' if rest.starts_with(b"::") || rest.starts_with(b"?.") => {
                (Sort::Other(b'.'), 2)
            }
            _ if is_word_byte(byte) => {
                (Sort::Name, rest.iter().take_while(|byte| is_word_byte(**byte)).count())
            }
            _ => (Sort::Other(byte), 1),
        };
        let span = Span::at(at, length);
        // Minified code has nothing between `function a(){}` and the next statement.
        if sort == Sort::Name
            && dialect == Dialect::JavaScript
            && tokens.last().is_some_and(|last| last.sort == Sort::Close && &text[last.span] == "}")
            && !matches!(&text[span], "from" | "as" | "in" | "of" | "instanceof" | "satisfies")
        {
            tokens.push(Token { sort: Sort::Other(b';'), span: Span::empty(at) });
        }
        tokens.push(Token { sort, span });
        at += length;
    }
    while close(&mut tokens, &mut open) {
        tokens.push(Token { sort: Sort::Close, span: Span::empty(region.end) });
    }
    tokens
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    is_name_byte(byte) || byte == b'$' || byte > 127
}

fn is_prefix(name: &str) -> bool {
    matches!(name, "f" | "F" | "r" | "R" | "b" | "u" | "rb" | "br" | "rf" | "fr")
}

fn close(tokens: &mut [Token], open: &mut Vec<usize>) -> bool {
    let Some(index) = open.pop() else { return false };
    let count = tokens.len() - index - 1;
    if let Sort::Open(_, inside) = &mut tokens[index].sort {
        *inside = count;
    }
    true
}

/// Whether a `/` after this token divides, or closes a tag.
fn is_operand(text: &str, token: &Token) -> bool {
    matches!(token.sort, Sort::Name | Sort::Close | Sort::Text { .. } | Sort::Other(b'<'))
        && &text[token.span] != "return"
}

/// The length of the space or comment at the start of `rest`.
fn skipped(rest: &[u8], dialect: Dialect) -> Option<usize> {
    let line = || memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    let is_python = dialect == Dialect::Python;
    match rest {
        [b' ' | b'\t', ..] => Some(1),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        [b'\\', b'\n', ..] => Some(2),
        [b'#', ..] if is_python => Some(line()),
        [b'/', b'/', ..] | [b'#', b'!', ..] if !is_python => Some(line()),
        [b'/', b'*', ..] if !is_python => {
            Some(memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2))
        }
        _ => None,
    }
}

fn expression_length(rest: &[u8]) -> Option<usize> {
    let mut in_class = false;
    let mut at = 1;
    while at < 400 {
        match rest.get(at)? {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return Some(at + 1),
            b'\n' => break,
            _ => {}
        }
        at += 1;
    }
    None
}

/// How far a template's text goes, up to its end or its next `${`.
fn template_text(rest: &[u8]) -> usize {
    let mut at = 0;
    while let Some(found) = rest.get(at..).and_then(|it| memchr::memchr3(b'`', b'\\', b'$', it)) {
        at += found;
        match rest[at..] {
            [b'\\', ..] => at += 2,
            [b'`', ..] | [b'$', b'{', ..] => return at,
            _ => at += 1,
        }
    }
    rest.len()
}

/// The inside of the string at the start of `rest`, and its whole length.
fn string(rest: &[u8]) -> (Span, usize) {
    let quote = rest[0];
    let width = if quote != b'`' && rest.starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = width;
    while let Some(found) = rest.get(at..).and_then(|it| memchr::memchr3(quote, b'\\', b'\n', it)) {
        at += found;
        match rest[at] {
            b'\\' => at += 1,
            b'\n' if width == 1 && quote != b'`' => return (Span::new(1, at), at),
            _ if rest[at..].starts_with(&rest[..width]) => {
                return (Span::new(width, at), at + width);
            }
            _ => {}
        }
        at += 1;
    }
    (Span::new(width, rest.len()), rest.len())
}
