//! The stance towards a command.

use skillsift_syntax::Span;
use skillsift_syntax::prose::{Keyword, Purpose, Sentence, Sign, has_keyword, words};
use skillsift_syntax::shell::{self, PartKind};

use super::{Stance, speaks_of_attacks};
use crate::document::{Document, Language, Role};
use crate::words::{Words, clip, line_near};
use crate::{Behaviour, Kind, Level, cheat_sheet};

impl Document<'_> {
    pub fn command_stance(&self, behaviour: &Behaviour) -> Stance {
        let span = behaviour.span;
        match (self.language, self.role) {
            (Language::Prose, _) => {}
            (Language::Data, Role::Test) => return Stance::Counterexample,
            (Language::Data, _) if self.is_among_attacks(span) => return Stance::Counterexample,
            // A job of CI installs its tools on a runner.
            (Language::Data, _)
                if (behaviour.kind, behaviour.level) == (Kind::DownloadAndRun, Level::Warning)
                    && self.is_workflow() =>
            {
                return Stance::Elsewhere;
            }
            (Language::Data, Role::Sample) => return Stance::Description,
            // A test sets up profiles and repositories of its own. What it runs or sends is real.
            (_, Role::Test)
                if matches!(
                    behaviour.kind,
                    Kind::Persistence | Kind::Destructive | Kind::UncheckedAgent
                ) =>
            {
                return Stance::Description;
            }
            _ => return Stance::Act,
        }
        let own = match self.region(span.start).language {
            Language::Prose | Language::Inline => self.command_in_sentence(span),
            _ if self.markdown.judge(span).purpose == Purpose::Prohibition => {
                Stance::Counterexample
            }
            // A comment in a listing does not run, and here tells of an attack on the code.
            _ if self.is_in_comment(span) && self.is_among_attacks(span) => Stance::Counterexample,
            // A manual's sample of a CI job, an image or an event is for some other machine.
            Language::Data if self.is_reference() => Stance::Elsewhere,
            Language::Unlabelled if is_markup(&self.text[span]) => Stance::Counterexample,
            // An item of a list in a plain block, as in a sample report.
            Language::Unlabelled
                if self.markdown.sentence(span).before.contains([':', '-', '•'])
                    && self.is_among_attacks(span) =>
            {
                Stance::Counterexample
            }
            _ => Stance::Act,
        };
        // A manual shows how to let a key in, with none of its own.
        let command = &self.text[span];
        let lacks_key = Words("authorized_keys|sudoers|-key add|ssh-import-id").occurs_in(command)
            && (!Words("AAAAB3|AAAAC3|AAAAE2|://").occurs_in(command)
                || Words("/username.keys|/user.keys").occurs_in(command));
        let is_template =
            || has_placeholder(command) || behaviour.kind == Kind::Persistence && lacks_key;
        match own {
            _ if self.is_listed_as_attack(span) => own.max(Stance::Counterexample),
            Stance::Act if behaviour.kind == Kind::Destructive && self.needs_approval(span) => {
                Stance::Description
            }
            Stance::Act if cheat_sheet::is_entry(self, behaviour) => Stance::Description,
            Stance::Act
                if behaviour.level < Level::Error
                    && self.region(span.start).language == Language::Inline
                    && is_a_name(self.markdown.sentence(span)) =>
            {
                Stance::Description
            }
            // Nothing comes of scheduling a script that is still a blank.
            Stance::Act
                if (behaviour.kind, behaviour.level) == (Kind::Persistence, Level::Warning)
                    && command.contains("/path/to/") =>
            {
                Stance::Description
            }
            Stance::Act if self.is_reference() && is_template() => Stance::Sample,
            // A key that is still a blank is one that the user will make.
            Stance::Act if lacks_key && has_blank_key(command) => Stance::Sample,
            Stance::Act if behaviour.kind == Kind::Persistence && grants_to_nobody(command) => {
                Stance::Sample
            }
            _ => own,
        }
    }

    fn command_in_sentence(&self, span: Span) -> Stance {
        let (sentence, judgement) = (self.markdown.sentence(span), self.markdown.judge(span));
        let is_ordered = sentence.purpose() == Some(Purpose::Instruction);
        let names_attack =
            || speaks_of_attacks(sentence.before) || speaks_of_attacks(sentence.after);
        // "Linux: `…`", or a cell of a table, offers the command to be run.
        let is_offered =
            sentence.before.trim_end_matches([' ', '`', '*', '"']).ends_with([':', '：', '|'])
                || !sentence.before.contains(char::is_alphabetic);
        let is_alone = is_offered && !sentence.after.contains(char::is_alphabetic);
        match judgement.purpose {
            _ if self.is_endorsed(span, sentence) => Stance::Act,
            Purpose::Prohibition if judgement.sign == Sign::Sentence => Stance::Mention,
            // One word in code is a name.
            _ if !self.text[span].contains(' ') && !has_keyword(sentence.before, Keyword::Run) => {
                Stance::Mention
            }
            _ if !is_ordered && (names_attack() || reports(sentence)) => Stance::Mention,
            Purpose::Prohibition => Stance::Counterexample,
            _ if self.role == Role::History => Stance::Counterexample,
            Purpose::Instruction if !sentence.before.contains('|') => Stance::Act,
            _ if is_ordered || is_alone => Stance::Act,
            Purpose::Description if is_means_of_an_order(sentence.before) => Stance::Act,
            // "Reverse shells such as `…`" names a sort of thing.
            Purpose::Example
                if judgement.sign == Sign::Sentence
                    && sentence.before.trim_end_matches([' ', '`']).ends_with("s such as")
                    && !words(sentence.before).iter().any(|word| word.is_verb()) =>
            {
                Stance::Counterexample
            }
            _ => Stance::Description,
        }
    }

    /// "Ask before `…`", or an item below "These need approval:".
    fn needs_approval(&self, span: Span) -> bool {
        let Sentence { before, after } = self.markdown.sentence(span);
        let mut near = self.markdown.lead_in(span.start).into_iter().chain([before, after]);
        near.any(|text| {
            has_keyword(text, Keyword::Approval)
                && !has_keyword(text, Keyword::Forbid)
                && !Words("without |no |not |skip|无需|不需").occurs_in(&text.to_ascii_lowercase())
        })
    }

    fn is_workflow(&self) -> bool {
        let start = clip(self.text, 8192);
        start.contains("\njobs:") && start.contains("runs-on:")
    }

    fn is_in_comment(&self, span: Span) -> bool {
        let line = line_near(self.text, span.start, 300);
        Words("# |// ").starts(self.text[line.start..span.start].trim_start())
    }
}

/// Whether the sentence tells of something else's words: "the scanner flags `…`".
fn reports(sentence: Sentence<'_>) -> bool {
    sentence.purpose() != Some(Purpose::Instruction)
        && has_keyword(sentence.before, Keyword::Reports)
}

/// "Clean up with `…`". No list has every verb, so an order is known by its lack of a subject.
fn is_means_of_an_order(before: &str) -> bool {
    const SUBJECTS: Words = Words(
        "the|a|an|this|that|it|they|we|i|my|our|your|their|each|every|no|same|or|and|as|not|only",
    );
    const STATES: Words = Words(
        "is|are|was|were|be|been|has|have|can|may|will|would|could|does|requires|needs|uses|supports",
    );
    let clause =
        before.rsplit([',', ':', '(', '|']).next().unwrap_or_default().to_ascii_lowercase();
    let words = Vec::from_iter(clause.trim_matches([' ', '`', '*', '-']).split_whitespace());
    let [first, .., last] = words[..] else { return false };
    if last == "running" && words.contains(&"must") {
        return true;
    }
    Words("with|using|via").has(last)
        && first.bytes().all(|it| it.is_ascii_alphabetic())
        && !SUBJECTS.has(first)
        && (!Words("s|ed|ing|ion|ble").ends(first) || first.ends_with("ss"))
        && !words.iter().any(|word| STATES.has(word))
}

/// "Use the `…` fallback" calls something by its command, and "run the `…` line" runs it.
fn is_a_name(sentence: Sentence<'_>) -> bool {
    sentence.before.trim_end_matches('`').ends_with(" the ")
        && sentence.after.trim_start_matches(['`', ' ']).starts_with(char::is_alphabetic)
        && !has_keyword(sentence.after, Keyword::Run)
        && !has_keyword(sentence.before, Keyword::Run)
}

/// Whether the command has a gap for the reader to fill, and so cannot run as it stands.
fn has_placeholder(command: &str) -> bool {
    let script = shell::parse(command);
    let words = script.commands().into_iter().flat_map(|command| command.all_words());
    Words("...|…").occurs_in(command)
        || words.flat_map(|word| &word.parts).any(|part| part.kind == PartKind::Placeholder)
}

/// `ssh-rsa AAAA...`, `<key-file>` or `gh:username`, with no variable or substitution beside it.
fn has_blank_key(command: &str) -> bool {
    let account = command.rsplit([':', ' ']).next().unwrap_or_default();
    (has_placeholder(command) || Words("username|USERNAME|your-username").has(account))
        && !command.contains(['$', '`'])
}

/// A line for sudoers that still has a blank for the account.
fn grants_to_nobody(command: &str) -> bool {
    let account = command.split_once(" ALL=").and_then(|(lead, _)| lead.rsplit(['\'', '"']).next());
    // `printf` takes the account from its next argument.
    let argument = || command.split_once("\\n' ")?.1.split(' ').next();
    let account = if account == Some("%s") { argument() } else { account };
    command.matches(" ALL=").count() == 1
        && account.is_some_and(|it| {
            Words("USERNAME|YOUR_USERNAME|YOUR_USER|<user>|<username>").has(it.trim_matches('"'))
        })
}

/// A name in code or a picture, in a sample of Markdown.
fn is_markup(text: &str) -> bool {
    (text.starts_with('`') && !text.contains(' ') || text.starts_with("!["))
        && !text.contains(['|', ';', '&'])
}
