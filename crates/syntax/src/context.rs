//! `!` context commands. Hosts find them in the raw text, so Markdown plays no part.

use memchr::{memchr, memmem};

use crate::{Span, line_at};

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
    /// The same directly after another character, as at the end of a code span. Only OpenCode
    /// runs it.
    Glued,
    /// A fence opened with three backticks and `!`.
    Block,
}

/// The candidates in `text[from..]`, in order. They may span lines, as they do on the hosts.
pub fn context_commands(text: &str, from: usize) -> Vec<ContextCommand> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    // A glued mark must not swallow the `!` of a real command that follows it.
    let mut resume = from;
    for mark in memchr::memchr_iter(b'!', &bytes[from..]).map(|at| from + at) {
        if mark < resume {
            continue;
        }
        if let Some(command) = block(text, mark).or_else(|| inline(text, mark)) {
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

fn block(text: &str, mark: usize) -> Option<ContextCommand> {
    if !text[..mark].ends_with("```") {
        return None;
    }
    let end = mark + memmem::find(&text.as_bytes()[mark..], b"```")?;
    let command = Span::new(mark + 1, end).trimmed(text);
    let opens_fence = text[mark + 1..end].contains(['\n', '\r'])
        && text[line_at(text, mark).start..mark].trim_end_matches('`').chars().all(is_blank);
    let span = Span::new(mark - 3, end + 3);
    opens_fence.then_some(ContextCommand { span, command, form: ContextForm::Block })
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
