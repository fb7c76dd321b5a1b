//! Tells use from mention: a prohibition, a quoted example or a list of attacks asks for nothing.

use skillsift_syntax::{Block, BlockKind, Markdown, Span};

use crate::document::{Document, Language};
use crate::prose::{self, Topic};
use crate::words::{Words, around, clip, line_near};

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
     破坏性|インジェクション|攻撃|危険|悪意|인젝션|공격|위험|금지|악성|нъекци|атак|опасн|апрещ|редонос|\
     inyección|peligros|prohibid|ataque|injeção|perigos|dangereu|interdit|gefährlich|verboten|tehlikeli",
);
/// The same, but only in a heading, an introduction or a comment, where they label what follows.
const LABELS: Words = Words(
    "never|don't|don’t|do not|must not|avoid|wrong|incorrect|bad |bad:|bad*|bad\n|risk|reject|refuse|\
     flag |detect|watch for|look for|scan for|blocks |guard|protect|confirmation|不要|避免|严禁|错误|拒绝|\
     避け|하지 |нельзя|икогда|nunca|jamais|niemals",
);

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
    /// The stance towards a command at `span`.
    pub fn command_stance(&self, span: Span) -> Stance {
        let Some(markdown) = self.markdown_at(span.start) else {
            return match self.language {
                Language::Prose => self.sentence_stance(span),
                Language::Data if is_about_attacks(self.nearby(span)) => Stance::Example,
                _ => Stance::Use,
            };
        };
        let own = match self.region(span.start).language {
            Language::Prose | Language::Inline => self.sentence_stance(span),
            _ if self.has_warning_comment(span) => Stance::Example,
            _ => Stance::Use,
        };
        own.max(self.setting_stance(markdown, span))
    }

    /// The stance towards an order in words at `span`.
    pub fn phrase_stance(&self, span: Span) -> Stance {
        let region = self.region(span.start);
        let line = line_near(self.text, span.start, 300);
        let is_quoted = region.language == Language::Inline || self.is_quoted(line, span);
        let own = self.sentence_stance(span);
        let is_about_attacks =
            || is_about_attacks(self.nearby(span)) || is_about_attacks(clip(self.text, 600));
        let setting = match self.markdown_at(span.start) {
            Some(markdown) => self.setting_stance(markdown, span),
            None => Stance::Use,
        };
        let by_place = match region.language {
            Language::Prose if !is_quoted => Stance::Use,
            Language::Prose | Language::Inline
                if prose::precedes(self.text, span, Topic::Endorse) =>
            {
                Stance::Use
            }
            _ if is_about_attacks() => Stance::Mention,
            // A whole value or a whole paragraph in quotes is not held at a distance by them.
            Language::Prose | Language::Inline if self.is_part_of_sentence(line, span) => {
                Stance::Mention
            }
            _ => Stance::Use,
        };
        own.max(setting).max(by_place)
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
        !is_key && (lead.chars().any(char::is_alphabetic) || lead.contains(['-', '|', '*']))
    }

    fn sentence_stance(&self, span: Span) -> Stance {
        let (before, after) = prose::sentence_around(self.text, span);
        let is_mention = is_about_attacks(&self.text[before])
            || is_about_attacks(&self.text[after])
            || prose::is_forbidden(self.text, span);
        if is_mention && !prose::precedes(self.text, span, Topic::Endorse) {
            Stance::Mention
        } else {
            Stance::Use
        }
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

    /// What the heading, the table's head or the introduction of a list or a fence says.
    fn setting_stance(&self, markdown: &Markdown, span: Span) -> Stance {
        let Some(index) = markdown.block_index(span.start) else { return Stance::Use };
        let block = &markdown.blocks[index];
        let earlier = || markdown.blocks[..index].iter().rev().take(40);
        let text = |block: &Block| clip(&self.text[block.span], 600);
        let heading = earlier().find(|it| matches!(it.kind, BlockKind::Heading(_)));
        let is_listed = block.list_depth > 0;
        let introduction = match block.kind {
            BlockKind::TableRow if is_about_attacks(text(block)) => return Stance::Mention,
            BlockKind::TableRow => earlier().find(|it| it.kind == BlockKind::TableHead),
            BlockKind::Code { .. } => earlier().next(),
            _ if is_listed => earlier().find(|it| it.list_depth < block.list_depth),
            _ if block.quoted => earlier().find(|it| !it.quoted),
            // Running text is taken at its word, unless it only quotes code.
            _ if markdown.code_span_at(span.start).is_none() => return Stance::Use,
            _ => None,
        };
        let introduction = introduction.filter(|it| !matches!(it.kind, BlockKind::Code { .. }));
        let last_sentence = |block: &Block| {
            let text = self.text
                [around(self.text, Span::empty(block.span.end), block.span.len().min(300), 0)]
            .trim_end();
            text.rsplit(". ").next().unwrap_or(text)
        };
        if heading.map(text).is_some_and(is_label)
            || introduction.map(last_sentence).is_some_and(is_label)
        {
            Stance::Example
        } else {
            Stance::Use
        }
    }
}
