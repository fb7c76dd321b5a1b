//! Lists of commands to choose from, which order none of them.

use skillsift_syntax::{BlockKind, Span};

use crate::behaviour::Routine;
use crate::document::{Document, Language};
use crate::words::{around, line_near};
use crate::{Behaviour, Kind, Level};

/// So many bullets make a list, and one more line of a block does.
const ENTRIES: usize = 3;
/// How far to either side they are looked for.
const REACH: usize = 600;

/// Whether it is one entry of such a list, and mild enough to be taken for that.
pub(crate) fn is_entry(document: &Document<'_>, behaviour: &Behaviour) -> bool {
    let (text, span) = (document.text, behaviour.span);
    let is_mild = behaviour.level == Level::Warning
        && matches!(behaviour.kind, Kind::ReadsCredentials | Kind::Destructive | Kind::Persistence)
        && !matches!(behaviour.routine, Routine::Always(_));
    let region = document.region(span.start);
    match region.language {
        // A manual's table of options shows each one in use.
        Language::Inline if behaviour.kind == Kind::UncheckedAgent => {
            let block = document.markdown_at(span.start).and_then(|it| it.block_at(span.start));
            document.is_reference() && block.is_some_and(|it| it.kind == BlockKind::TableRow)
        }
        Language::Inline => is_mild && is_among_bullets(text, span),
        Language::Shell => is_mild && is_among_uses(text, span, region.span),
        _ => false,
    }
}

/// Each item is a command in code, with nothing before it.
fn is_among_bullets(text: &str, span: Span) -> bool {
    let (near, line) = (around(text, span, REACH, REACH), line_near(text, span.start, 300));
    let is_item = |line: &&str| line.trim_start().starts_with("- `");
    let above = text[near.start.min(line.start)..line.start].lines().rev().take_while(is_item);
    let below = text[line.start..near.end].lines().skip(1).take_while(is_item);
    text[line.start..span.start].trim_start() == "- `"
        && above.count() + below.count() + 1 >= ENTRIES
}

/// The block has several uses of the same program, each with a comment, and no numbered step.
fn is_among_uses(text: &str, span: Span, block: Span) -> bool {
    let near = around(text, span, REACH, REACH);
    let near = text.get(near.start.max(block.start)..near.end.min(block.end)).unwrap_or_default();
    let (lines, program) = (near.lines().map(str::trim), text[span].split(' ').next());
    let is_use = |(line, above): &(&str, &str)| {
        line.split(' ').next() == program && (line.contains(" # ") || above.starts_with("# "))
    };
    let is_step =
        |line: &str| line.trim_start_matches(['#', ' ']).starts_with(|c: char| c.is_ascii_digit());
    let above = [""].into_iter().chain(lines.clone());
    !lines.clone().any(is_step) && lines.zip(above).filter(is_use).count() > ENTRIES
}
