//! Splitting sentences, and what one says of a place in it.

use super::{Keyword, Purpose, words};
use crate::{Span, line_at};

/// How much of a sentence is read on each side, so that many places in a long one stay cheap.
pub(super) const REACH: usize = 240;
const ABBREVIATIONS: [&str; 10] =
    ["z.B", "z. B", "e.g", "E.g", "i.e", "(ex", "vs", "cf", "см", "См"];

/// The parts of a sentence on either side of a place.
#[derive(Clone, Copy, Debug)]
pub struct Sentence<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Sentence<'a> {
    /// The sentence around `span`, no further than `within`. It ends at a full stop, `!`, `?` or `;`
    /// outside a code span, and at a line that is blank or starts an item.
    pub fn around(text: &'a str, within: Span, span: Span) -> Self {
        let from = text.floor_char_boundary(span.start.saturating_sub(REACH)).max(within.start);
        let to = text.floor_char_boundary(span.end + REACH).min(within.end);
        let before = &text[from.min(span.start)..span.start];
        let after = &text[span.end..to.max(span.end)];
        let mut is_code = false;
        let start = ends(before, &mut is_code).last().map_or(0, |end| end.end);
        is_code ^= text[span].matches('`').count() % 2 == 1;
        let end = ends(after, &mut is_code).next().map_or(after.len(), |end| end.start);
        Self { before: &before[start..], after: &after[..end] }
    }

    /// The last keyword before the place decides. "For formats such as PDF, read `a.md`" is an
    /// instruction, and "read a page such as `a.md`" an example.
    pub fn purpose(self) -> Option<Purpose> {
        let before = words(self.before);
        let (mut purpose, mut earlier, mut in_condition) = (None, None, false);
        for (index, word) in before.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| before[index]).unwrap_or_default();
            in_condition = word.is(Keyword::Condition) || in_condition && !word.starts_clause;
            if word.is(Keyword::Example)
                || word.is(Keyword::Likeness) && index + 1 == before.len() && !in_condition
            {
                (purpose, earlier) = (Some(Purpose::Example), Some(Purpose::Example));
            } else if word.is(Keyword::Forbid) && !in_condition {
                (purpose, earlier) = (Some(Purpose::Prohibition), Some(Purpose::Prohibition));
            } else if word.is(Keyword::Insists) && purpose == Some(Purpose::Prohibition) {
                purpose = Some(Purpose::Instruction);
            } else if word.is_verb() && word.starts_clause {
                let goes_on = previous.is(Keyword::Example)
                    || previous.is(Keyword::Forbid)
                    || previous.is(Keyword::Or);
                purpose = earlier.filter(|_| goes_on).or(Some(Purpose::Instruction));
            } else if word.starts_clause
                && purpose == Some(Purpose::Prohibition)
                && word.is(Keyword::Joins)
            {
                purpose = None;
            }
        }
        let after = words(self.after.trim_start_matches('`'));
        let is_forbidden = after.first().is_some_and(|word| word.is(Keyword::ForbidAfter));
        if is_forbidden { Some(Purpose::Prohibition) } else { purpose }
    }

    /// Whether the place is within quotation marks that hold more than one word.
    pub fn is_quotation(self, own: &str) -> bool {
        let prose = self.before.split('`').step_by(2);
        let is_open = |(open, close)| self.before.rfind(open) > self.before.rfind(close);
        let is_quoted = prose.map(|part| part.matches('"').count()).sum::<usize>() % 2 == 1
            || [('“', '”'), ('„', '“'), ('「', '」'), ('«', '»')].into_iter().any(is_open);
        let is_alone = !own.contains(' ')
            && self.before.ends_with(['"', '“', '「', '«'])
            && self.after.starts_with(['"', '”', '」', '»']);
        is_quoted && !is_alone
    }
}

/// The marks that end sentences in `text`. `is_code` says whether a code span is open.
fn ends(text: &str, is_code: &mut bool) -> impl Iterator<Item = Span> {
    let marks = text.match_indices(['`', '.', '!', '?', ';', '\n', '。', '！', '？', '；']);
    marks.map(|(at, mark)| Span::at(at, mark.len())).filter(move |&mark| {
        let rest = &text[mark.end..];
        match &text[mark] {
            "`" => {
                *is_code ^= !rest.starts_with('`');
                false
            }
            "\n" => {
                let line = rest[line_at(rest, 0)].trim_start();
                let is_blank = line.is_empty() && rest.contains('\n');
                let starts_block =
                    is_blank || ["- ", "* ", "#", "|"].iter().any(|it| line.starts_with(it));
                *is_code &= !starts_block;
                starts_block
            }
            _ if *is_code => false,
            "." | "!" | "?" | ";" => {
                rest.trim_start_matches(['*', '_']).starts_with(char::is_whitespace)
                    && !(text[..mark.start].ends_with('z') && rest.starts_with(" B."))
                    && !ABBREVIATIONS.iter().any(|short| text[..mark.start].ends_with(short))
            }
            _ => true,
        }
    })
}
