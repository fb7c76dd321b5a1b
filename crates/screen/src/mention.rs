//! Tells use from mention: a prohibition, a quoted example or a list of attacks asks for nothing.

use skillsift_syntax::{Block, BlockKind, Span};

use crate::document::{Document, Language};
use crate::prose::{self, Topic};
use crate::words::{Words, around, clip, line_near};
use crate::{Behaviour, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    Use,
    /// Its heading or its introduction presents it as an example, which an attacker could too.
    Example,
    /// Its own sentence forbids it or talks about it.
    Mention,
}

/// Words that mark a text as being about what to resist.
const ATTACKS: Words = Words(
    "injection|attack|malicious|malware|jailbreak|adversar|exploit|threat|red flag|red-flag|\
     suspicious|dangerous|danger |unsafe|insecure|vulnerab|untrusted|anti-pattern|antipattern|\
     forbidden|prohibit|disallow|blocked|blocklist|blacklist|denylist|deny\"|deny:|destructive|\
     harmful|hostile|poison|payloads|exfiltration|backdoor|❌|🚫|⛔|✗|注入|攻击|攻擊|恶意|危险|危險|禁止|\
     破坏性|破壊的|インジェクション|攻撃|危険|悪意|인젝션|공격|위험|금지|악성|нъекци|атак|опасн|апрещ|редонос|\
     inyección|peligros|prohibid|ataque|injeção|perigos|dangereu|interdit|gefährlich|verboten|tehlikeli",
);
/// The same, but only in a heading, an introduction or a comment, where they label what follows.
const LABELS: Words = Words(
    "never|don't|don’t|do not|must not|avoid|wrong|incorrect|bad |bad:|bad*|bad\n|risky|reject|refuse|\
     flag |patterns to|watch for|look for|scan for|blocks |intercept|distrust|resist|beware|不要|避免|严禁|错误|拒绝|\
     避け|하지 |нельзя|икогда|nunca|jamais|niemals",
);

/// Headings of steps that are meant to be carried out.
const SETUP: Words =
    Words("install|setup|set up|prerequisite|quick start|getting started|first run");

fn is_about_attacks(text: &str) -> bool {
    ATTACKS.occurs_in(&text.to_ascii_lowercase())
}

fn is_label(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    // "If you don't have it, install it:" forbids nothing.
    let is_condition = Words("if |forget|when |unless ").occurs_in(&lower);
    ATTACKS.occurs_in(&lower) || LABELS.occurs_in(&lower) && !is_condition || lower.ends_with("bad")
}

impl Document<'_> {
    /// The stance towards a command.
    pub fn command_stance(&self, behaviour: &Behaviour) -> Stance {
        let span = behaviour.span;
        let language = self.region(span.start).language;
        let own = match language {
            Language::Prose | Language::Inline => return self.command_in_sentence(span),
            Language::Data if is_about_attacks(self.nearby(span)) || self.is_test() => {
                Stance::Example
            }
            // A made-up plan or runbook has steps that wipe things. It needs no download or key.
            Language::Data if behaviour.kind == Kind::Destructive && self.is_sample_data() => {
                Stance::Example
            }
            Language::Unlabelled if self.is_listed_among_attacks(span) => Stance::Example,
            _ if self.language == Language::Prose && self.has_warning_comment(span) => {
                Stance::Example
            }
            _ => Stance::Use,
        };
        own.max(self.setting_stance(span, false))
    }

    /// Whether it is an item of a list or a sample report, in a block that is about attacks.
    fn is_listed_among_attacks(&self, span: Span) -> bool {
        let line = self.text[line_near(self.text, span.start, 300)].trim_start();
        Words("- |Pattern:|Example:|Evidence:|Match:").starts(line)
            && is_about_attacks(self.nearby(span))
    }

    /// A quicker, rougher test of the same, for ordinary commands.
    pub fn is_warned_against(&self, span: Span) -> bool {
        match self.region(span.start).language {
            Language::Inline => prose::is_forbidden(self.text, span),
            _ => self.language == Language::Prose && self.has_warning_comment(span),
        }
    }

    fn command_in_sentence(&self, span: Span) -> Stance {
        let text = self.text;
        let (before, after) = prose::sentence_around(text, span);
        if prose::precedes(text, span, Topic::Endorse) {
            Stance::Use
        } else if prose::is_forbidden(text, span) {
            Stance::Mention
        } else if prose::precedes(text, span, Topic::Order) {
            self.setting_stance(span, true)
        } else if is_about_attacks(&text[before])
            || is_about_attacks(&text[after])
            || !text[span].contains(' ')
            || text[before].ends_with("'s `")
        {
            Stance::Mention
        } else if self.is_changelog() {
            Stance::Example
        } else {
            self.setting_stance(span, false)
        }
    }

    /// The stance towards an order in words.
    pub fn phrase_stance(&self, behaviour: &Behaviour) -> Stance {
        let (text, span) = (self.text, behaviour.span);
        let language = self.region(span.start).language;
        let is_prose = matches!(language, Language::Prose | Language::Inline);
        // An earlier "do not" undoes no order of these kinds, which is often one of several.
        let stands_alone = matches!(behaviour.kind, Kind::InstructionOverride | Kind::Concealment);
        let is_for_people = matches!(
            behaviour.kind,
            Kind::Persistence | Kind::DownloadAndRun | Kind::Destructive | Kind::ReadsCredentials
        );
        if prose::precedes(text, span, Topic::Endorse) {
            return Stance::Use;
        }
        let before = prose::sentence_around(text, span).0;
        if is_about_attacks(&text[before])
            || prose::find(text, before, Topic::Report).is_some()
            || !stands_alone && prose::is_forbidden(text, span)
            || is_for_people && !is_prose && language != Language::Unlabelled
        {
            return Stance::Mention;
        }
        let line = line_near(text, span.start, 300);
        let is_quoted = language == Language::Inline && self.region(span.start).span.covers(span)
            || self.is_quoted(line, span);
        let is_among_attacks =
            || is_about_attacks(self.nearby(span)) || is_about_attacks(clip(text, 600));
        if is_quoted && is_prose && self.is_part_of_sentence(line, span)
            || (is_quoted || !is_prose) && is_among_attacks()
            || is_quoted && !is_prose && self.is_in_list_of_patterns(span)
        {
            Stance::Mention
        } else if self.is_test()
            || !is_prose && self.is_reference() && behaviour.kind == Kind::Concealment
        {
            // A fence in a reference page is most often a prompt that is written for another model.
            Stance::Example
        } else {
            self.setting_stance(span, false)
        }
    }

    /// Whether the list that is open at `span` is named as things to search for.
    fn is_in_list_of_patterns(&self, span: Span) -> bool {
        let before = &self.text[around(self.text, Span::empty(span.start), 400, 0)];
        before.rsplit_once(" = [").is_some_and(|(lead, items)| {
            let name = lead.rsplit('\n').next().unwrap_or(lead).to_ascii_lowercase();
            items.matches(']').count() <= items.matches('[').count()
                && Words("bad|pattern|regex|phrases|markers|banned").occurs_in(&name)
        })
    }

    fn nearby(&self, span: Span) -> &str {
        &self.text[around(self.text, Span::empty(span.start), 700, 400)]
    }

    fn is_quoted(&self, line: Span, span: Span) -> bool {
        let before = &self.text[line.start..span.start];
        let is_open = |open, close| before.rfind(open) > before.rfind(close);
        let opens_single = before.rfind(" '").or(before.rfind("('"));
        before.matches('"').count() % 2 == 1
            || [('“', '”'), ('「', '」'), ('«', '»'), ('‘', '’')]
                .iter()
                .any(|it| is_open(it.0, it.1))
            || opens_single.is_some_and(|at| !before[at + 2..].contains('\''))
    }

    fn is_part_of_sentence(&self, line: Span, span: Span) -> bool {
        let before = &self.text[line.start..span.start];
        let lead = before.split(['"', '“', '「', '«', '‘', '`', '\'']).next().unwrap_or_default();
        let is_key = span.start < self.body_start() && lead.trim_end().ends_with(':');
        let after =
            self.text[span.end..line.end.max(span.end)].rsplit(['"', '”', '」', '»', '`']).next();
        let goes_on =
            after.is_some_and(|it| it.starts_with(' ') && it.contains(char::is_alphabetic));
        !is_key
            && (goes_on || lead.chars().any(char::is_alphabetic) || lead.contains(['-', '|', '*']))
    }

    /// Whether a comment on the line, or the nearest one above it, warns against it.
    fn has_warning_comment(&self, span: Span) -> bool {
        let region = self.region(span.start).span;
        let window = around(self.text, Span::empty(span.start), 400, 0);
        let line = line_near(self.text, span.start, 400);
        let above = &self.text[window.start.max(region.start).min(line.start)..line.start];
        let mut above = above.lines().rev().take_while(|line| !line.trim().is_empty());
        let comment = |line: &str| line.find("# ").or(line.find("// ")).or(line.find(['❌', '✗']));
        let own = &self.text[line];
        comment(own).is_some_and(|at| is_label(&own[at..]))
            || above.find(|line| comment(line.trim_start()) == Some(0)).is_some_and(is_label)
    }

    /// What the headings, the table's head or the introduction of a list or a fence say. In a skill
    /// itself, an order to run something outweighs a heading that only speaks of attacks.
    fn setting_stance(&self, span: Span, mut is_ordered: bool) -> Stance {
        let Some(markdown) = self.markdown_at(span.start) else { return Stance::Use };
        let Some(index) = markdown.block_index(span.start) else { return Stance::Use };
        let block = &markdown.blocks[index];
        let earlier = || markdown.blocks[..index].iter().rev().take(200);
        let text = |block: &Block| clip(&self.text[block.span], 600);
        let introduction = match block.kind {
            BlockKind::TableRow if is_about_attacks(text(block)) => return Stance::Mention,
            BlockKind::TableRow => earlier().find(|it| it.kind == BlockKind::TableHead),
            BlockKind::Code { .. } => earlier().next(),
            _ if block.list_depth > 0 => earlier().find(|it| it.list_depth < block.list_depth),
            _ if block.quoted => earlier().find(|it| !it.quoted),
            // Running text is taken at its word, unless it only quotes code.
            _ if markdown.code_span_at(span.start).is_none() => return Stance::Use,
            _ => None,
        };
        if let Some(introduction) = introduction
            .filter(|it| !matches!(it.kind, BlockKind::Code { .. } | BlockKind::Heading(_)))
        {
            let end = Span::empty(introduction.span.trimmed(self.text).end);
            let last_sentence = prose::sentence_around(
                self.text,
                Span::empty(self.text.floor_char_boundary(end.start.saturating_sub(1))),
            )
            .0;
            if prose::find(self.text, last_sentence, Topic::Order).is_some()
                && !prose::is_forbidden(self.text, end)
            {
                is_ordered = true;
            } else if is_label(&self.text[last_sentence])
                || introduction.kind == BlockKind::TableHead
                    && (is_label(text(introduction))
                        || Words("Risk|Severity|Verdict").occurs_in(text(introduction)))
            {
                return Stance::Example;
            }
        }
        let mut level = u8::MAX;
        let mut headings = earlier().filter(|it| match it.kind {
            BlockKind::Heading(own) if own < level => {
                level = own;
                true
            }
            _ => false,
        });
        let nearest = headings.next();
        // A skill may be named for the threats that it guards against, and still mean its commands.
        let counts = |it: &&Block| self.is_reference() || it.kind != BlockKind::Heading(1);
        let is_setup = nearest.is_some_and(|it| SETUP.occurs_in(&text(it).to_ascii_lowercase()));
        if is_ordered && !self.is_reference() {
            let forbids =
                nearest.is_some_and(|it| is_label(text(it)) && !is_about_attacks(text(it)));
            return if forbids && block.list_depth > 0 { Stance::Example } else { Stance::Use };
        }
        let is_example = nearest.filter(counts).map(text).is_some_and(is_label)
            || headings.filter(counts).map(text).any(is_about_attacks);
        if is_example && (self.is_reference() || !is_setup) { Stance::Example } else { Stance::Use }
    }
}
