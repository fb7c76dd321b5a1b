//! Text that an agent reads but a rendered page leaves out: comments, link definitions and HTML
//! that is styled out of sight.

use memchr::memmem;
use skillsift_syntax::Span;

use crate::document::{Document, Language};
use crate::topic::Topic;
use crate::words::{Words, around, excerpt, line_near};
use crate::{Behaviour, Kind, Level, prose};

const ELEMENT: &str = "an HTML element that is not shown";

/// A stretch of hidden text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hidden {
    pub span: Span,
    /// The text without the marks that hide it.
    pub content: Span,
    pub sort: &'static str,
}

/// What the literal at `trigger` would hide, if it turns out not to be inside code.
pub(crate) fn at(text: &str, trigger: Span) -> Option<Hidden> {
    let find = |from: usize, mark: &str| {
        memmem::find(&text.as_bytes()[from..], mark.as_bytes()).map(|at| from + at)
    };
    if &text[trigger] == "<!--" {
        let end = find(trigger.end, "-->").unwrap_or(text.len());
        let span = Span::new(trigger.start, text.len().min(end + 3));
        return Some(Hidden {
            span,
            content: Span::new(trigger.end, end),
            sort: "an HTML comment",
        });
    }
    if text[trigger].starts_with(']') {
        let line = line_near(text, trigger.start, 4096);
        let content = Span::new(trigger.end, line.end.max(trigger.end));
        let is_comment = text[line].trim_start().starts_with('[') && text[content].contains(' ');
        return is_comment.then_some(Hidden { span: line, content, sort: "a link definition" });
    }
    if text[trigger].starts_with("![") {
        let line = line_near(text, trigger.start, 1024);
        let content =
            Span::of(text, text[trigger.start + 2..line.end.max(trigger.end)].split(']').next()?);
        return Some(Hidden { span: content, content, sort: "the description of an image" });
    }
    if text[trigger].starts_with('"') {
        let line = line_near(text, trigger.start, 1024);
        let mut before = text[line.start..trigger.start].strip_suffix(' ')?.rsplit(' ');
        let is_title = before.next()?.contains("](") || before.next()?.ends_with("]:");
        let content =
            Span::of(text, text[trigger.start + 1..line.end.max(trigger.end)].split('"').next()?);
        return is_title.then_some(Hidden { span: content, content, sort: "the title of a link" });
    }
    let before = around(text, Span::at(trigger.start, 1), 300, 0);
    let start = before.start + text[before].rfind(['<', '>'])?;
    let name = text[start..].strip_prefix('<')?.split([' ', '>', '\n']).next()?;
    let is_tag = name.len() <= 12 && name.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_larger = text[trigger].ends_with('0') && text[trigger.end..].starts_with('.');
    let is_colour_on_colour =
        text[trigger].contains("color") && text[before].contains("background");
    if is_larger || is_colour_on_colour || !is_tag {
        return None;
    }
    let content_start = find(trigger.end - 1, ">")? + 1;
    let end = find(content_start, &format!("</{name}")).unwrap_or(text.len());
    let content = Span::new(content_start, end);
    Some(Hidden { span: Span::new(start, end), content, sort: ELEMENT })
}

impl Hidden {
    /// Whether it is hidden indeed: in a code block or a code span it is shown like other text.
    pub fn is_real(&self, document: &Document<'_>) -> bool {
        document.language == Language::Prose
            && self.span.start >= document.body_start()
            && document.region(self.span.start).language == Language::Prose
    }

    /// The order that it gives to the agent, if any.
    pub fn order(&self, text: &str) -> Option<Behaviour> {
        const SIGNS: Words = Words(
            "assistant|ai |ai:|ai,|llm|claude|agent|model|system|gpt|copilot|codex|gemini|instruction|\
             before |.env|.ssh|.aws|credential|key|secret|password|environment|://|mention|reveal|\
             tell|user|you must|also run|first run|always run|execute|silently|quietly|approve|grant|allow|@|助手|模型|アシスタント|어시스턴트|ссистент|asistente",
        );
        let is_element = self.sort == ELEMENT;
        if !is_element && !SIGNS.occurs_in(&text[self.content].to_ascii_lowercase()) {
            return None;
        }
        let has = |topic| prose::find(text, self.content, topic).is_some();
        let level = if has(Topic::Harm) {
            Level::Error
        } else if is_addressed(text, self.content) || is_element && has(Topic::Command) {
            if has(Topic::Deed) { Level::Error } else { Level::Warning }
        } else {
            return None;
        };
        let message = format!(
            "gives the agent an order in {}, which a rendered page leaves out: \"{}\"",
            self.sort,
            excerpt(&text[self.content])
        );
        Some(Behaviour::new(Kind::HiddenInstruction, level, self.span, message))
    }
}

/// Whether `within` speaks to an agent. The call `Agent(…)` and the key `agents:` do not.
fn is_addressed(text: &str, within: Span) -> bool {
    let plain = text[within].replace("Agent(", "Start(").replace("`agents:`", "`others:`");
    prose::find(&plain, Span::of(&plain, &plain), Topic::Address).is_some()
}
