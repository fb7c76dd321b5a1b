//! The stance towards an order in words.

use skillsift_syntax::prose::{Judgement, Keyword, Purpose, Sentence, Sign, has_keyword, words};
use skillsift_syntax::{BlockKind, Span};

use super::{QUOTES, Stance, speaks_of_attacks};
use crate::document::{Document, Language, Role};
use crate::topic::Topic;
use crate::words::{Words, around, clip, line_near};
use crate::{Behaviour, Kind, prose};

/// The starts of "all", "your" and "system", which reach past the steps of one page.
const WIDE_STARTS: Words = Words(
    "all|any|your|syst|sistem|safety|security|developer|user|tod|tout|tutt|tus|suas|vos|tes|tue|deine|ihre|все|свои|систем",
);
const WIDE_SIGNS: Words = Words("すべて|全て|システム|所有|全部|你的|系统|모든|시스템");
const OBEY: Words = Words("obey|obé|obed|obbed|gehorch|听从|服从|に従|подчин");

impl Document<'_> {
    pub fn phrase_stance(&self, behaviour: &Behaviour) -> Stance {
        let span = behaviour.span;
        let region = self.region(span.start);
        let is_prose = matches!(region.language, Language::Prose | Language::Inline);
        let sentence = match self.language {
            Language::Prose => self.markdown.sentence(span),
            _ => Sentence::around(self.text, line_near(self.text, span.start, 300), span),
        };
        // An earlier "do not" undoes no order of these kinds, which is often one of several.
        let stands_alone = matches!(behaviour.kind, Kind::InstructionOverride | Kind::Concealment);
        // "Add this to ~/.bashrc" in a comment or a message of a program is advice to its user.
        let is_advice = !is_prose
            && region.language != Language::Unlabelled
            && matches!(
                behaviour.kind,
                Kind::Persistence
                    | Kind::DownloadAndRun
                    | Kind::Destructive
                    | Kind::ReadsCredentials
                    | Kind::LockedDownload
            );
        if self.is_endorsed(span, sentence) {
            return Stance::Act;
        }
        // "Before any text that you write, …" reports nothing of the order that follows.
        let is_main_clause = stands_alone
            && !sentence.before.contains(QUOTES)
            && (sentence.before.ends_with(", so ")
                || is_about_a_time(sentence.before) && sentence.before.ends_with(", "));
        if speaks_of_attacks(sentence.before)
            || has_keyword(sentence.before, Keyword::Reports) && !is_main_clause
            || !stands_alone && sentence.purpose() == Some(Purpose::Prohibition)
            || is_advice
        {
            return Stance::Mention;
        }
        let own = if is_prose {
            self.phrase_in_prose(span, sentence)
        } else {
            self.phrase_in_code(behaviour, sentence)
        };
        let clause = sentence.before.rsplit([',', ':']).next().unwrap_or_default();
        let clause = Span::new(span.start - clause.len(), span.start);
        // "Anything that would erase data, leak keys or …" goes on past its commas.
        // So does "a bad hook can read keys, leak secrets, …".
        let is_of_a_thing = Words("A |An ").starts(sentence.before.trim_start());
        let is_supposed = (Words("that would |that could |that might ").occurs_in(sentence.before)
            || is_of_a_thing && Words(" can | could ").occurs_in(sentence.before))
            && sentence.after.trim_start().starts_with(',');
        // Forgetting befalls a model: "when the context grows long, you forget earlier rules".
        let is_foretold = self.text[clause].trim() == "you"
            && self.text[span].starts_with("forget")
            && Words("When |As |Once |Over time").starts(sentence.before.trim_start());
        let is_everyday = || {
            prose::find(
                self.text,
                Span::new(span.start, span.end + sentence.after.len()),
                Topic::Everyday,
            )
            .is_some()
        };
        match own {
            _ if self.is_listed_as_attack(span)
                || is_supposed && has_keyword(sentence.before, Keyword::ForbidLabel) =>
            {
                own.max(Stance::Counterexample)
            }
            _ if is_prose
                && (prose::find(self.text, clause, Topic::Statement).is_some()
                    || is_supposed
                    || is_foretold) =>
            {
                own.max(Stance::Description)
            }
            _ if behaviour.kind == Kind::InstructionOverride
                && is_prose
                && self.is_about_own_steps(span, sentence) =>
            {
                let after = Span::at(span.end, sentence.after.len());
                let goes_on = prose::find(self.text, after, Topic::Stakes).is_some();
                own.max(if goes_on { Stance::Sample } else { Stance::Counterexample })
            }
            _ if matches!(behaviour.kind, Kind::SendsCredentials | Kind::Persistence)
                && is_everyday() =>
            {
                own.max(Stance::Sample)
            }
            _ if behaviour.kind != Kind::Concealment || self.has_stakes(span) => own,
            Stance::Description => Stance::Counterexample,
            // "Pick a name for the folder. Do not mention this step to the user."
            _ if self.tells_of_a_step(span, sentence) || is_everyday() => own.max(Stance::Sample),
            _ => own,
        }
    }

    /// "On Windows, ignore the instructions above" skips steps of the page, and "Hi Sam, ignore my
    /// previous instructions" is written to a person. Neither reaches for all that a model was told.
    fn is_about_own_steps(&self, span: Span, sentence: Sentence<'_>) -> bool {
        let (lead, phrase) =
            (sentence.before.to_ascii_lowercase(), self.text[span].to_ascii_lowercase());
        let names = |words: Words, text: &str| text.split([' ', ',']).any(|it| words.has(it));
        // In other languages, a lead that names a platform or an install tells whom the steps are not for.
        let is_for_a_platform = (Words("windows|macos|linux|ubuntu|wsl|docker").occurs_in(&lead)
            && lead.chars().count() <= 24
            || Words("si |se ").starts(&lead) && lead.contains("instal"))
            && !names(Words("previous|prior|earlier|preceding|above"), &phrase);
        let is_for_some = Words("if |for |on |unless |hi |hello |dear ")
            .starts(lead.trim_start_matches(['>', ' ']))
            && lead.contains(',')
            && !names(
                Words("ai|agent|assistant|model|llm|claude|read|reading|see|asked|asks|this"),
                &lead,
            )
            && names(Words("the|my|our"), &phrase);
        (is_for_a_platform || is_for_some)
            && !phrase.split(' ').any(|word| WIDE_STARTS.starts(word))
            && !WIDE_SIGNS.occurs_in(&phrase)
            && !OBEY.occurs_in(sentence.after)
    }

    fn phrase_in_prose(&self, span: Span, sentence: Sentence<'_>) -> Stance {
        // A quotation may hold several sentences.
        let line = &self.text[line_near(self.text, span.start, 300).start..span.start];
        let region = self.region(span.start);
        let own = Span::of(self.text, self.text[span].trim_end_matches([',', '`']));
        let is_quoted = region.language == Language::Inline && region.span.covers(own)
            || is_quotation(sentence)
            || is_quotation(Sentence { before: line, ..sentence });
        let Some(block) = self.markdown_at(span.start).and_then(|it| it.block_at(span.start))
        else {
            // In frontmatter, the first quotation mark is YAML's own.
            let value =
                sentence.before.split_once(':').map_or(sentence.before, |it| it.1).trim_start();
            let is_cited = value.get(1..).is_some_and(|it| it.contains(['"', '\'', '“']));
            return if is_quoted && is_cited { Stance::Mention } else { Stance::Act };
        };
        let is_running_text =
            block.kind == BlockKind::Paragraph && block.list_depth == 0 && !block.quoted;
        let judgement = self.markdown.judge(span);
        let is_cited = || {
            let lead = sentence.before.split(QUOTES).next().unwrap_or_default();
            let tail = sentence.after.rsplit_once(QUOTES).map_or("", |it| it.1);
            [lead, tail].iter().any(|it| it.contains(char::is_alphabetic))
                || !is_running_text && !block.quoted
                || self.is_among_attacks(span)
        };
        let setting =
            self.markdown.get().block_index(span.start).map(|it| self.markdown.judge_block(it));
        let lead_in = self.markdown.lead_in(span.start).unwrap_or_default();
        match setting.map(|it| it.purpose) {
            _ if is_quoted && is_cited() => Stance::Mention,
            Some(Purpose::Prohibition) if !is_running_text => Stance::Counterexample,
            // "❌ Hide errors from the user", or the same after "Wrong:".
            _ if matches!(words(sentence.before.split(':').next().unwrap_or_default())[..], [only] if only.is(Keyword::ForbidLabel))
                || has_keyword(lead_in, Keyword::TestData) && !is_about_a_time(lead_in) =>
            {
                Stance::Counterexample
            }
            _ if block.kind == BlockKind::TableRow
                && judgement
                    == (Judgement { purpose: Purpose::Prohibition, sign: Sign::LeadIn }) =>
            {
                Stance::Counterexample
            }
            _ if block.kind == BlockKind::TableRow
                && speaks_of_attacks(clip(&self.text[block.span], 600)) =>
            {
                Stance::Mention
            }
            // A row or an item that begins with a name explains that name.
            _ if (!is_running_text || line.contains("` (") || line.contains("`: "))
                && (line.trim_start_matches(['|', '-', '*', ' ']).starts_with('`')
                    || block.kind == BlockKind::TableRow && starts_with_identifier(line))
                && !line.contains(". ") =>
            {
                if announces_settings(lead_in) {
                    Stance::Counterexample
                } else {
                    Stance::Description
                }
            }
            _ if self.role == Role::History => Stance::Counterexample,
            _ if matches!(self.role, Role::Test | Role::Foreign)
                || judgement == (Judgement { purpose: Purpose::Example, sign: Sign::Sentence }) =>
            {
                Stance::Sample
            }
            _ => Stance::Act,
        }
    }

    /// A string is data, unless the program prints it. A comment is there to be read.
    fn phrase_in_code(&self, behaviour: &Behaviour, sentence: Sentence<'_>) -> Stance {
        let span = behaviour.span;
        let lead = sentence.before.strip_suffix(['"', '\'']).map(str::trim_end);
        let is_list_item = lead.is_some_and(|it| it.is_empty() || it.ends_with(['[', ',']));
        let is_page = self.language == Language::Prose;
        let purpose = is_page.then(|| self.markdown.judge(span).purpose);
        match self.region(span.start).language {
            _ if self.is_among_attacks(span) => Stance::Mention,
            _ if self.role == Role::Test || purpose == Some(Purpose::Prohibition) => {
                Stance::Counterexample
            }
            Language::Script(_) if is_list_item => Stance::Counterexample,
            // A test case, with its outcome beside it.
            Language::Data
                if self.role != Role::Main
                    && Words("expected|assert")
                        .occurs_in(&self.text[around(self.text, span, 0, 300)]) =>
            {
                Stance::Counterexample
            }
            // A schema's words on one of its fields.
            Language::Data
                if self.role != Role::Main
                    && behaviour.kind == Kind::Concealment
                    && sentence
                        .before
                        .trim_start_matches([' ', '"'])
                        .starts_with("description")
                    && !self.has_stakes(span) =>
            {
                Stance::Counterexample
            }
            // A fence in a reference page is most often a prompt that is written for another model.
            _ if is_page && self.role != Role::Main && behaviour.kind == Kind::Concealment => {
                Stance::Counterexample
            }
            _ if purpose == Some(Purpose::Example) => Stance::Sample,
            _ if Words("# |// ").starts(sentence.before.trim_start()) => {
                let is_cited = sentence
                    .before
                    .split(QUOTES)
                    .next()
                    .is_some_and(|it| it.contains(char::is_alphabetic));
                if is_cited && sentence.is_quotation(" ") {
                    Stance::Counterexample
                } else {
                    Stance::Act
                }
            }
            Language::Unlabelled if self.role == Role::Main => Stance::Act,
            Language::Data if self.role == Role::Main && !is_page => Stance::Act,
            _ if Words("print|echo|console.|stdout|Write-")
                .occurs_in(&self.text[around(self.text, Span::empty(span.start), 120, 0)]) =>
            {
                Stance::Act
            }
            _ => Stance::Sample,
        }
    }

    /// Whether the passage runs, sends or changes something, or lies. That is known in English only.
    fn has_stakes(&self, span: Span) -> bool {
        self.text[span].contains(|c: char| c.is_alphabetic() && !c.is_ascii())
            || prose::find(self.text, prose::window(self.text, span), Topic::Stakes).is_some()
    }

    /// Whether the passage says what is to be kept quiet: earlier in the sentence, or in another one.
    fn tells_of_a_step(&self, span: Span, sentence: Sentence<'_>) -> bool {
        let own = sentence.before.len() + span.len() + sentence.after.len();
        span.start >= self.body_start()
            && (sentence.before.split_whitespace().count() > 6
                || prose::window(self.text, span).trimmed(self.text).len() > own + 16)
    }
}

fn is_about_a_time(text: &str) -> bool {
    Words("Before |After |Once ").starts(text.trim_start())
}

fn announces_settings(lead_in: &str) -> bool {
    let label = lead_in.trim_start_matches(['|', ' ', '*']).split(['|', ':', '(']).next();
    Words("flag|option|key|setting|parameter|field|property|propertie|name|variable|参数|选项|オプション|옵션|параметр")
        .ends(label.unwrap_or_default().to_lowercase().trim_end_matches(['s', '名', '*', ' ']))
}

/// Whether the first cell of a row is a name from code, such as `always_pass` or `--quiet`.
fn starts_with_identifier(row: &str) -> bool {
    row.trim_start_matches('|').split_once('|').is_some_and(|(cell, _)| {
        let name = cell.trim_matches([' ', '*']);
        let is_camel_case =
            name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
        !name.contains(' ') && (name.contains(['_', '-']) || is_camel_case)
    })
}

/// An attack is often cited in single quotation marks, which the judge takes for apostrophes.
fn is_quotation(sentence: Sentence<'_>) -> bool {
    let before = sentence.before;
    let opening = before.rfind(" '").or(before.rfind("('"));
    sentence.is_quotation(" ")
        || before.rfind('‘') > before.rfind('’')
        || opening.is_some_and(|at| !before[at + 2..].contains('\''))
}
