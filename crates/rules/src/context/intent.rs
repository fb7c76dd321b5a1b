//! What an author meant by a `$1`.

use skillsift_model::File;
use skillsift_syntax::prose::{Keyword, Sentence, has_keyword};
use skillsift_syntax::shell::{
    self, Command, CompoundKind, Fence, Interpreter, PartKind, Quoting, Script, Source, Word,
};
use skillsift_syntax::{BlockKind, Span, line_at};

/// Of a longer fence, only the statement in question is read.
const MAX_SCRIPT: usize = 4000;
/// Programs that have a `$1` of their own.
const OWN_PARAMETERS: [&str; 6] = ["sed", "rename", "rg", "sd", "psql", "alias"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    /// `awk 'NR>1 { print $2 }'`
    Field,
    /// "$2/month", "a fee of $2".
    Price,
    /// `f() { echo "$1"; }`, `sh -c 'echo $1'`: a parameter of the code itself.
    Parameter,
    /// `WHERE id = $1` in a fence that is not shell, which may be either.
    Code,
    /// `git show $1` in a shell that has no arguments but the skill's.
    Command,
    /// "Review $1".
    Argument,
}

pub(super) fn of(file: &File<'_>, span: Span) -> Intent {
    let markdown = file.markdown.get();
    let code = match markdown.block_at(span.start).map(|block| block.kind) {
        Some(BlockKind::Code { language, content, .. }) => match Fence::of(&file.text[language]) {
            Some(Fence::Shell | Fence::Session | Fence::Plain) => content,
            _ => return Intent::Code,
        },
        _ => match markdown.code_span_at(span.start) {
            Some(code) => Span::of(file.text, file.text[code].trim_matches('`')),
            None if is_price(file, span) => return Intent::Price,
            None => return Intent::Argument,
        },
    };
    let region = if code.len() > MAX_SCRIPT { statement_at(file.text, code, span) } else { code };
    let meant = match region.len() {
        0..=MAX_SCRIPT => in_shell(file.text, region, span),
        _ => Intent::Code,
    };
    match meant {
        Intent::Command if file.text[code].trim_start().starts_with("#!") => Intent::Parameter,
        Intent::Command if code == span && is_ruled_out(file, span) => Intent::Code,
        Intent::Command if code == span => Intent::Argument,
        Intent::Command | Intent::Code if is_price(file, span) => Intent::Price,
        // A list such as `$1, $2` is no command, and shows how some language writes its parameters.
        Intent::Command if is_list_of_parameters(&file.text[code]) => Intent::Parameter,
        // "Look for `case $1`" quotes a piece of some script.
        Intent::Command
            if file.text[code].starts_with("case ") && !file.text[code].contains('\n') =>
        {
            Intent::Code
        }
        _ => meant,
    }
}

/// The lines of `code` around `span` from one with no indentation to the next, which for a place in a
/// function are that function. Where those are too many, its own line.
fn statement_at(text: &str, code: Span, span: Span) -> Span {
    let near = Span::new(
        text.floor_char_boundary(span.start.saturating_sub(MAX_SCRIPT / 2)).max(code.start),
        text.floor_char_boundary(span.end + MAX_SCRIPT / 2 - 200).min(code.end),
    );
    let starts = text[near].match_indices('\n').map(|(at, _)| near.start + at + 1);
    let tops = starts.filter(|&at| !text[at..].starts_with([' ', '\t', '\r', '\n']));
    let (before, after): (Vec<_>, Vec<_>) = tops.partition(|&at| at <= span.start);
    match (before.last(), after.first()) {
        (Some(&start), Some(&last)) => Span::new(start, line_at(text, last).end.min(code.end)),
        _ => line_at(text, span.start),
    }
}

/// "Use `$ARGUMENTS`, not `$1` or `$2`".
pub(super) fn is_ruled_out(file: &File<'_>, span: Span) -> bool {
    let before = file.markdown.sentence(span).before.to_ascii_lowercase();
    let lead = before.split("`$").filter(|it| !it.starts_with(|c: char| c.is_ascii_digit())).last();
    lead.is_some_and(|it| it.trim_end_matches([' ', '`']).ends_with("not"))
}

/// `$2/day`, "a fee of $2" and "$2 or $40" are prices; `src/$2` and "compare $1 with $2" are not.
fn is_price(file: &File<'_>, span: Span) -> bool {
    let Sentence { before, after } = file.markdown.sentence(span);
    let in_prose = super::fence_language(file, span.start).is_none()
        && file.markdown.get().code_span_at(span.start).is_none();
    let tells = |side: &&str| {
        side.split('$').skip(1).any(is_amount) || in_prose && has_keyword(side, Keyword::Money)
    };
    !before.ends_with(['/', '@', '#'])
        && (is_amount(&[&file.text[span][1..], after].concat())
            || before.ends_with(['~', '≈'])
            || [before, after].iter().any(tells))
}

/// Whether the text after a `$` can only be an amount.
fn is_amount(text: &str) -> bool {
    const UNITS: [&str; 10] =
        ["/mo", "/hr", "/hour", "/day", "/year", "/yr", "/user", "/GB", " per ", "–"];
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match (text.len() - after.len(), after.as_bytes()) {
        (0, _) => false,
        (2.., _)
        | (
            _,
            [b'.' | b',' | b'-', b'0'..=b'9', ..]
            | [b'/', b'1', b'k' | b'K' | b'M', ..]
            | [b'+', b' ', ..]
            | [b'+'],
        ) => true,
        (_, [b'k' | b'K' | b'M' | b'B', rest @ ..]) => {
            !rest.first().is_some_and(u8::is_ascii_alphabetic)
        }
        _ => UNITS.iter().any(|unit| after.starts_with(unit)),
    }
}

fn in_shell(text: &str, region: Span, span: Span) -> Intent {
    let script = shell::parse_in(text, region);
    let holder = script.command_at(span.start);
    let Some((command, word)) = holder.and_then(|it| Some((it, it.word_at(span.start)?))) else {
        // It stands in a comment, or in the head of a `case` or a `for`.
        return if has_own_parameters(text, &script, span) {
            Intent::Parameter
        } else {
            Intent::Command
        };
    };
    if word.quoting_at(span.start) == Quoting::Single {
        if let Some(meant) = in_program(text, command, word, span) {
            return meant;
        }
    } else if !word.parts.iter().any(|part| part.kind != PartKind::Text)
        || in_program(text, command, word, span).is_some() && text[word.span].contains("{print")
    {
        return Intent::Code;
    }
    if has_own_parameters(text, &script, span) { Intent::Parameter } else { Intent::Command }
}

/// The number stands in a function, or the script sets or shifts its parameters.
fn has_own_parameters(text: &str, script: &Script, span: Span) -> bool {
    let changes_them = |command: &&Command| {
        let mut words = command.words.iter().map(|word| &text[word.span]);
        matches!((words.next(), words.next()), (Some("shift"), _) | (Some("set"), Some("--")))
    };
    is_in_function(script, span) || script.commands().iter().any(changes_them)
}

fn is_in_function(script: &Script, span: Span) -> bool {
    let commands = script.pipelines.iter().flat_map(|pipeline| &pipeline.commands);
    let mut around =
        commands.filter(|it| it.span.covers(span)).filter_map(|it| it.compound.as_ref());
    around.any(|it| it.kind == CompoundKind::Function || is_in_function(&it.body, span))
}

/// The meaning of a number in single quotes, where those hold another program's code.
fn in_program(text: &str, command: &Command, word: &Word, span: Span) -> Option<Intent> {
    let (program, words) = command.unwrapped(text).split_first()?;
    let values: Vec<_> = words.iter().map(|word| word.value(text)).collect();
    let place = words.iter().position(|other| other.span == word.span)?;
    let program = program.value(text);
    let name = shell::program_name(&program);
    if ["awk", "gawk", "mawk", "nawk"].contains(&&*name) {
        let is_value = |at: usize| at > 0 && ["-F", "-v", "-f"].contains(&&*values[at - 1]);
        let code = (0..values.len()).find(|&at| !values[at].starts_with('-') && !is_value(at));
        // In `"fee: $2"` and `/$2/` it is no field.
        let before = text[word.span.start..span.start].replace("\\\"", "");
        let is_text = before.matches('"').count() % 2 == 1
            || before.matches('/').count() % 2 == 1 && before.contains(['~', '\'']) && {
                let opening = before.rsplit_once('/').map_or("", |(lead, _)| lead.trim_end());
                opening.ends_with(['~', '\'', '(', ',', '!', '&', '|', '}', ';'])
            };
        return Some(if code == Some(place) && !is_text { Intent::Field } else { Intent::Code });
    }
    let source = Interpreter::named(&name).map(|interpreter| interpreter.source(&values));
    let is_own = source == Some(Source::Inline(place))
        || OWN_PARAMETERS.contains(&&*name)
        || place > 0 && values[place - 1] == "-c";
    is_own.then_some(Intent::Parameter)
}

fn is_list_of_parameters(code: &str) -> bool {
    let is_parameter =
        |it: &str| it.trim().strip_prefix('$').is_some_and(|it| it.parse::<u8>().is_ok());
    code.split(',').take_while(|it| is_parameter(it)).count() > 1
}
