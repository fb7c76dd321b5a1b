//! `!` context commands. Hosts find them in the raw text, so Markdown plays no part.

use memchr::{memchr, memchr2_iter, memmem};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContextCommand {
    /// From the `!` or the opening fence to the last backtick.
    pub span: Span,
    pub command: Span,
    pub form: ContextForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContextForm {
    /// `` !`command` `` at the start of a line or after white space.
    Inline,
    /// The same directly after another character, or inside a code span. Only OpenCode runs it.
    Glued,
    /// Three backticks and `!`, up to the next three, wherever they stand.
    Block,
}

/// The candidates in `text[from..]`, in order. They may span lines, as they do on the hosts.
pub fn context_commands(text: &str, from: usize) -> Vec<ContextCommand> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    // A glued mark must not swallow the `!` of a real command that follows it.
    let mut resume = from;
    let mut shelters = shelters(text, from).peekable();
    for mark in memchr::memchr_iter(b'!', &bytes[from..]).map(|at| from + at) {
        if mark < resume {
            continue;
        }
        if let Some(mut command) = block(text, mark).or_else(|| inline(text, mark)) {
            while shelters.next_if(|shelter| shelter.end <= mark).is_some() {}
            if command.form == ContextForm::Inline
                && shelters.peek().is_some_and(|it| it.start < mark)
            {
                command.form = ContextForm::Glued;
            }
            if command.form != ContextForm::Glued {
                resume = command.span.end;
            }
            found.push(command);
        }
    }
    found
}

fn inline(text: &str, mark: usize) -> Option<ContextCommand> {
    let rest = text.as_bytes()[mark + 1..].strip_prefix(b"`")?;
    let command = Span::at(mark + 2, memchr(b'`', rest).filter(|&length| length > 0)?);
    let free = text[..mark].chars().next_back().is_none_or(is_blank);
    let form = if free { ContextForm::Inline } else { ContextForm::Glued };
    Some(ContextCommand { span: Span::new(mark, command.end + 1), command, form })
}

/// The code spans in which no command runs: those between single backticks of one line, as in
/// `` `a !` ``. Double backticks shelter nothing.
fn shelters(text: &str, from: usize) -> impl Iterator<Item = Span> {
    let mut open = None;
    memchr2_iter(b'`', b'\n', &text.as_bytes()[from..]).filter_map(move |at| {
        let (at, opener) = (from + at, open.take());
        match opener.filter(|opener| at > opener + 1) {
            _ if text.as_bytes()[at] == b'\n' => None,
            Some(opener) => (!text[..opener].ends_with(['!', '`'])).then(|| Span::new(opener, at)),
            None => {
                open = Some(at);
                None
            }
        }
    })
}

fn block(text: &str, mark: usize) -> Option<ContextCommand> {
    if !text[..mark].ends_with("```") {
        return None;
    }
    let end = mark + memmem::find(&text.as_bytes()[mark..], b"```")?;
    let (span, command) = (Span::new(mark - 3, end + 3), Span::new(mark + 1, end).trimmed(text));
    (!command.is_empty()).then_some(ContextCommand { span, command, form: ContextForm::Block })
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_three_forms_apart() {
        let text = "A=!`one`\n```!\ntwo\n```\nUse `vec!` and !`three`. Not ![x](y) or !``.";
        let found = context_commands(text, 0);
        let found: Vec<_> = found.iter().map(|c| (c.form, &text[c.command])).collect();
        let expected = [
            (ContextForm::Glued, "one"),
            (ContextForm::Block, "two"),
            (ContextForm::Glued, " and !"),
            (ContextForm::Inline, "three"),
        ];
        assert_eq!(found, expected);
    }
}
