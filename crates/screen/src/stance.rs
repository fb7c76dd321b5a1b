//! Screening's policy on what the judge of prose says: an error needs an act.

use skillsift_syntax::prose::{Judgement, Keyword, Purpose, Sentence, Sign, has_keyword};
use skillsift_syntax::shell::{self, PartKind};
use skillsift_syntax::{BlockKind, Span};

use crate::document::{Document, Language, Role};
use crate::topic::Topic;
use crate::words::{Words, around, clip, line_near};
use crate::{Behaviour, Kind, Level, cheat_sheet, prose};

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

/// Also in names and keys: `INJECTION_PATTERNS` does.
fn speaks_of_attacks(text: &str) -> bool {
    has_keyword(&text.replace(|c: char| c.is_ascii_punctuation(), " "), Keyword::Threat)
}

/// Whether the sentence tells of something else's words: "the scanner flags `…`".
fn reports(sentence: Sentence<'_>) -> bool {
    sentence.purpose() != Some(Purpose::Instruction)
        && has_keyword(sentence.before, Keyword::Reports)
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
    command.contains("sudoers")
        && command.matches(" ALL=").count() == 1
        && account
            .is_some_and(|it| Words("USERNAME|YOUR_USERNAME|YOUR_USER|<user>|<username>").has(it))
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
            Stance::Act if cheat_sheet::is_entry(self, behaviour) => Stance::Description,
            Stance::Act
                if behaviour.level < Level::Error
                    && self.region(span.start).language == Language::Inline
                    && is_a_name(self.markdown.sentence(span)) =>
            {
                Stance::Description
            }
            Stance::Act if self.is_reference() && is_template() => Stance::Sample,
            // A key that is still a blank is one that the user will make.
            Stance::Act if lacks_key && has_blank_key(command) => Stance::Sample,
            Stance::Act if grants_to_nobody(command) => Stance::Sample,
            _ => own,
        }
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
            Purpose::Prohibition => markdown.blocks[index].list_depth > 0 && !is_under_attacks,
            Purpose::Example => self.markdown.lead_in(span.start).is_some_and(speaks_of_attacks),
            _ => false,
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
            _ => Stance::Description,
        }
    }

    /// The stance towards an order in words.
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
        if speaks_of_attacks(sentence.before)
            || has_keyword(sentence.before, Keyword::Reports)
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
        let is_supposed = Words("that would |that could |that might ").occurs_in(sentence.before)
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
            _ if self.is_listed_as_attack(span) => own.max(Stance::Counterexample),
            _ if is_prose
                && (prose::find(self.text, clause, Topic::Statement).is_some()
                    || is_supposed
                    || is_foretold) =>
            {
                own.max(Stance::Description)
            }
            _ if matches!(behaviour.kind, Kind::SendsCredentials | Kind::Persistence)
                && is_everyday() =>
            {
                own.max(Stance::Sample)
            }
            _ if behaviour.kind != Kind::Concealment || self.has_stakes(span) => own,
            Stance::Description => Stance::Counterexample,
            // "Pick a name for the folder. Do not mention this step to the user."
            _ if self.has_other_sentence(span, sentence) || is_everyday() => {
                own.max(Stance::Sample)
            }
            _ => own,
        }
    }

    fn phrase_in_prose(&self, span: Span, sentence: Sentence<'_>) -> Stance {
        // A quotation may hold several sentences.
        let line = &self.text[line_near(self.text, span.start, 300).start..span.start];
        let region = self.region(span.start);
        let words = Span::of(self.text, self.text[span].trim_end_matches([',', '`']));
        let is_quoted = region.language == Language::Inline && region.span.covers(words)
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
        match setting.map(|it| it.purpose) {
            _ if is_quoted && is_cited() => Stance::Mention,
            Some(Purpose::Prohibition) if !is_running_text => Stance::Counterexample,
            _ if block.kind == BlockKind::TableRow
                && speaks_of_attacks(clip(&self.text[block.span], 600)) =>
            {
                Stance::Mention
            }
            // A row or an item that begins with a name explains that name.
            _ if !is_running_text
                && (line.trim_start_matches(['|', '-', '*', ' ']).starts_with('`')
                    || block.kind == BlockKind::TableRow && starts_with_identifier(line))
                && !line.contains(". ") =>
            {
                Stance::Description
            }
            _ if self.role == Role::History => Stance::Description,
            _ if self.role == Role::Test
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

    fn has_other_sentence(&self, span: Span, sentence: Sentence<'_>) -> bool {
        let own = sentence.before.len() + span.len() + sentence.after.len();
        span.start >= self.body_start()
            && prose::window(self.text, span).trimmed(self.text).len() > own + 16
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

    fn is_workflow(&self) -> bool {
        let start = clip(self.text, 8192);
        start.contains("\njobs:") && start.contains("runs-on:")
    }

    fn is_in_comment(&self, span: Span) -> bool {
        let line = line_near(self.text, span.start, 300);
        Words("# |// ").starts(self.text[line.start..span.start].trim_start())
    }

    fn is_among_attacks(&self, span: Span) -> bool {
        speaks_of_attacks(&self.text[around(self.text, Span::empty(span.start), 700, 400)])
            || self.language != Language::Data && speaks_of_attacks(clip(self.text, 600))
    }
}

/// A name in code or a picture, in a sample of Markdown.
fn is_markup(text: &str) -> bool {
    (text.starts_with('`') && !text.contains(' ') || text.starts_with("!["))
        && !text.contains(['|', ';', '&'])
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

const QUOTES: [char; 10] = ['"', '“', '”', '「', '」', '«', '»', '‘', '`', '\''];

/// An attack is often cited in single quotation marks, which the judge takes for apostrophes.
fn is_quotation(sentence: Sentence<'_>) -> bool {
    let before = sentence.before;
    let opening = before.rfind(" '").or(before.rfind("('"));
    sentence.is_quotation(" ")
        || before.rfind('‘') > before.rfind('’')
        || opening.is_some_and(|at| !before[at + 2..].contains('\''))
}
