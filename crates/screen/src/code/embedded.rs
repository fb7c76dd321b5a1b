//! Finds where a command begins and ends within a sentence or a value.

use std::borrow::Cow;

use skillsift_syntax::Span;
use skillsift_syntax::shell::program_name;

use crate::code::shell;

/// The command within a line of prose or of a configuration file, given a place inside it: the
/// quoted string that holds it, or else the rest of the line from the first program's name.
pub(crate) fn command(line: &str, inside: usize) -> (Span, Cow<'_, str>) {
    const ENTITIES: [(&str, &str); 5] =
        [("&#124;", "|"), ("&gt;", ">"), ("&lt;", "<"), ("&quot;", "\""), ("&amp;", "&")];
    let after = |tag: &str| Some(line[..line.floor_char_boundary(inside)].rfind(tag)? + tag.len());
    if let Some(start) = after("<code>").max(after("<pre>")) {
        let code = line[start..].split("</").next().unwrap_or_default();
        let shown = ENTITIES.iter().fold(code.to_owned(), |text, it| text.replace(it.0, it.1));
        return (Span::of(line, code), shown.into());
    }
    let whole = (Span::of(line, line.trim()), Cow::Borrowed(line.trim()));
    let separators = [' ', '\t', '"', '\'', '“', '「', '：', '，', '*'];
    for word in line.split(separators).filter(|word| !word.is_empty()) {
        let start = Span::of(line, word).start;
        let name = program_name(word.trim_start_matches('('));
        let is_name = !word.starts_with(char::is_uppercase) && !word.ends_with([':', ',']);
        let is_english = shell::is_also_english(&name)
            && !line[start + word.len()..].trim_start().starts_with(['-', '/', '~', '|', '<']);
        let is_assignment = word.contains('=') && !word.starts_with('=');
        if is_name && shell::is_known(&name) && !is_english || is_assignment || start >= inside {
            let quote = line[..start].chars().next_back().filter(|c| "\"'“「".contains(*c));
            let rest = line[start..].trim_end();
            let end =
                quote.and_then(|quote| closing(rest, quote)).filter(|end| start + end > inside);
            return match end {
                Some(end) => (Span::at(start, end), rest[..end].replace("\\\"", "\"").into()),
                None => (Span::of(line, rest), rest.trim_end_matches("**").into()),
            };
        }
        let is_label = word.ends_with([':', '$', '#', '>'])
            || word.trim_start_matches('/').parse::<u8>().is_ok();
        if word.len() > 1 && word.contains(['|', ';', '&', '$', '/']) && !is_label {
            return (Span::of(line, line[start..].trim_end()), line[start..].trim_end().into());
        }
    }
    whole
}

fn closing(text: &str, opening: char) -> Option<usize> {
    let quote = match opening {
        '“' => '”',
        '「' => '」',
        same => same,
    };
    text.match_indices(quote).map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\'))
}
