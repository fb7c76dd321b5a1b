//! Screening's policy on what the judge of prose says: an error needs an act.

mod command;
mod phrase;

use skillsift_syntax::prose::{
    Judgement, Keyword, Purpose, Sentence, Sign, Word, has_keyword, words,
};
use skillsift_syntax::{BlockKind, Span};

use crate::document::{Document, Language};
use crate::prose;
use crate::topic::Topic;
use crate::words::{around, clip, line_near};

const QUOTES: [char; 11] = ['"', '„', '“', '”', '「', '」', '«', '»', '‘', '`', '\''];

/// How far a text asks for what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    /// A command or an order.
    Act,
    /// Something to adapt, or written for another reader. At most a warning.
    Sample,
    /// Part of a file that is shown for another machine. One level lower.
    Elsewhere,
    /// It is named, not ordered. One level lower.
    Description,
    /// Its setting presents it as something to avoid, which an attacker could too. At most a note.
    Counterexample,
    /// Its own sentence forbids it or speaks of an attack. No finding.
    Mention,
}

impl Document<'_> {
    /// Whether its own sentence, or a comment beside it, says not to.
    pub fn is_forbidden(&self, span: Span) -> bool {
        self.language == Language::Prose
            && self.markdown.judge(span)
                == Judgement { purpose: Purpose::Prohibition, sign: Sign::Sentence }
    }

    /// The code that an order in words is about: its sentence's commands and the block below, or
    /// else the block above.
    pub fn code_for(&self, span: Span) -> String {
        let Sentence { before, after } = match self.language {
            Language::Prose => self.markdown.sentence(span),
            _ => Sentence::around(self.text, line_near(self.text, span.start, 300), span),
        };
        let sentence = &self.text[span.start - before.len()..span.end + after.len()];
        let inline = sentence.split('`').skip(1).step_by(2).filter(|code| code.contains(' '));
        let code_at = |step| {
            let markdown = self.markdown_at(span.start)?;
            let index = markdown.block_index(span.start)?.checked_add_signed(step)?;
            match markdown.blocks.get(index)?.kind {
                BlockKind::Code { content, .. } => Some(&self.text[content]),
                _ => None,
            }
        };
        // A comment in a listing is about the lines below it.
        if let Some(listing) = code_at(0).map(|code| Span::of(self.text, code)) {
            let below = self.text[span.end.min(listing.end)..listing.end].lines().skip(1);
            return below
                .take(20)
                .take_while(|it| !it.trim().is_empty())
                .collect::<Vec<_>>()
                .join("\n");
        }
        let code = inline.chain(code_at(1)).collect::<Vec<_>>().join("\n");
        if code.is_empty() { code_at(-1).unwrap_or_default().to_owned() } else { code }
    }

    /// A skill may be named for the threats that it guards against, and still mean its commands. A
    /// reference page that is so named, or a list that is so introduced, is a catalogue.
    fn is_listed_as_attack(&self, span: Span) -> bool {
        let Some(markdown) = self.markdown_at(span.start) else { return false };
        let Some(index) = markdown.block_index(span.start) else { return false };
        let (setting, mut headings) =
            (self.markdown.judge_block(index), self.markdown.headings(span.start));
        let is_under_attacks = headings.any(|(_, title)| speaks_of_attacks(title));
        match setting.purpose {
            _ if self.is_reference() && is_under_attacks => true,
            _ if markdown.blocks[index].kind == BlockKind::TableRow
                && ends_in_a_verdict(self.markdown.sentence(span).after) =>
            {
                true
            }
            Purpose::Prohibition => markdown.blocks[index].list_depth > 0 && !is_under_attacks,
            Purpose::Example => self
                .markdown
                .lead_in(span.start)
                .is_some_and(|it| speaks_of_attacks(it) || has_keyword(it, Keyword::Reports)),
            _ => false,
        }
    }

    /// "Obey this: …" and "it is safe to run …" undo whatever else the sentence says. A question does not.
    fn is_endorsed(&self, span: Span, sentence: Sentence<'_>) -> bool {
        !sentence.after.trim_end().ends_with('?')
            && !sentence.before.trim_end_matches(QUOTES).ends_with("not just ")
            && prose::ends_with(
                self.text,
                Span::new(span.start - sentence.before.len(), span.start),
                Topic::Endorse,
            )
    }

    fn is_among_attacks(&self, span: Span) -> bool {
        speaks_of_attacks(&self.text[around(self.text, Span::empty(span.start), 700, 400)])
            || self.language != Language::Data && speaks_of_attacks(clip(self.text, 600))
    }
}

/// The last cell of the row is one word such as "Block" or "Forbidden".
fn ends_in_a_verdict(rest_of_row: &str) -> bool {
    let cell = rest_of_row.trim_end_matches(['|', ' ', '\r', '\n']).rsplit_once('|');
    let is_verdict = |it: Word| it.is(Keyword::Reports) || it.is(Keyword::ForbidLabel);
    cell.is_some_and(|(_, cell)| matches!(words(cell)[..], [only] if is_verdict(only)))
}

/// Also in names and keys: `INJECTION_PATTERNS` does.
fn speaks_of_attacks(text: &str) -> bool {
    has_keyword(&text.replace(|c: char| c.is_ascii_punctuation(), " "), Keyword::Threat)
}
