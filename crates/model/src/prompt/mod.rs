//! What the model receives: a body with its arguments, variables and `!` commands filled in.
//!
//! Hosts work on the raw text, so a fence shelters nothing. Nothing is run here.

mod arguments;
mod permission;

use memchr::memmem;
use rustc_hash::FxHashMap;
use skillsift_hosts::{ArgumentSyntax, ContextLines, Variable, VariableMeaning};
use skillsift_syntax::{ContextCommand, ContextForm, Span, context_commands};

pub use arguments::argument_slots;
pub use permission::{Cause, Permissions, ProjectRules, Refusal};

use crate::references::runs_context_command;
use crate::{Document, Item, Target};

/// Text of a body that a host replaces.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub span: Span,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug)]
pub enum SlotKind {
    AllArguments,
    /// `$1`, with the number as it is written.
    Numbered(usize),
    /// `$ARGUMENTS[1]`.
    Indexed(usize),
    /// `$name`, with the name's place in `arguments`.
    Named(usize),
    /// A backslash that keeps the placeholder after it, and is itself dropped.
    Escape,
    Variable(&'static Variable),
}

/// A piece of what the model receives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What it stands for in the file.
    pub source: Span,
    pub text: String,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Text,
    Argument,
    /// The text is the value, or the spelling where only a session knows the value.
    Variable,
    /// The text is the command, filled in. The model gets its output.
    Command,
    /// Arguments that no placeholder took.
    Appended,
}

/// The body as the target hands it to the model, when the user types `typed` after its name.
pub fn render(item: &Item, target: &Target, document: &Document<'_>, typed: &str) -> Vec<Part> {
    let (text, body, slots) = (document.text(), document.body(), slots(target, document));
    let given = arguments::Given::new(target, typed.trim(), &slots);
    let fill = |region: Span| {
        let (mut parts, mut at) = (Vec::new(), region.start);
        let part = |source: Span, text: &str, kind| Part { source, text: text.to_owned(), kind };
        let first = slots.partition_point(|slot| slot.span.start < region.start);
        for slot in slots[first..].iter().take_while(|slot| slot.span.end <= region.end) {
            let filled = match slot.kind {
                SlotKind::Escape => part(slot.span, "", PartKind::Text),
                SlotKind::Variable(variable) => {
                    let value = value(item, target, variable).unwrap_or(&text[slot.span]);
                    part(slot.span, value, PartKind::Variable)
                }
                kind => match given.value(kind) {
                    Some(value) => part(slot.span, &value, PartKind::Argument),
                    None => continue,
                },
            };
            let before = Span::new(at, slot.span.start);
            parts.extend([part(before, &text[before], PartKind::Text), filled]);
            at = slot.span.end;
        }
        let rest = Span::new(at, region.end);
        parts.push(part(rest, &text[rest], PartKind::Text));
        parts.retain(|part| !part.source.is_empty());
        parts
    };
    let (mut parts, mut at) = (Vec::new(), body.start);
    for command in commands(target, document) {
        parts.extend(fill(Span::new(at, command.span.start)));
        let text = fill(command.command).into_iter().map(|part| part.text).collect();
        parts.push(Part { source: command.span, text, kind: PartKind::Command });
        at = command.span.end;
    }
    parts.extend(fill(Span::new(at, body.end)));
    if !given.typed.is_empty() && !slots.iter().any(|slot| given.value(slot.kind).is_some()) {
        let lead = match target.profile.body.arguments {
            Some(ArgumentSyntax::Indexed) => "ARGUMENTS: ".to_owned(),
            Some(ArgumentSyntax::Positional) => String::new(),
            Some(ArgumentSyntax::Whole) => format!("/{} ", crate::path::stem(&item.path)),
            None => return parts,
        };
        let text = format!("\n\n{lead}{}", given.typed);
        parts.push(Part { source: Span::empty(body.end), text, kind: PartKind::Appended });
    }
    parts
}

/// All that the target replaces in the body, in order, `!` commands aside.
pub fn slots(target: &Target, document: &Document<'_>) -> Vec<Slot> {
    let (text, body) = (document.text(), document.body());
    let mut slots = argument_slots(target, document);
    let all = target.profile.body.arguments.map(ArgumentSyntax::all);
    for (spelling, variable) in &target.profile.body.variables {
        if Some(spelling.as_str()) != all && fills(target, spelling) {
            let found = memmem::find_iter(text[body].as_bytes(), spelling);
            let spans = found.map(|at| Span::at(body.start + at, spelling.len()));
            slots.extend(spans.map(|span| Slot { span, kind: SlotKind::Variable(variable) }));
        }
    }
    slots.sort_by_key(|slot| slot.span);
    slots
}

/// Whether the target fills in the variable, here.
pub fn fills(target: &Target, spelling: &str) -> bool {
    let variable = target.profile.body.variables.get(spelling);
    variable.is_some_and(|variable| !variable.package_only || target.package().is_some())
}

/// The commands that the target replaces with their output, in order.
pub fn commands(target: &Target, document: &Document<'_>) -> Vec<ContextCommand> {
    let (text, mut resume) = (document.text(), document.body().start);
    if target.profile.body.context == ContextLines::RunBraced {
        return braced_commands(text, resume).0;
    }
    let mut found = context_commands(text, resume);
    let is_run = |command: &ContextCommand| runs_context_command(target, command) == Some(true);
    // The output takes the place of the first text like the command's, even one that did not run.
    let mut outputs = FxHashMap::<_, usize>::default();
    for command in found.iter().filter(|command| is_run(command)) {
        *outputs.entry(&text[command.span]).or_default() += 1;
    }
    found.retain(|command| {
        let left = outputs.get_mut(&text[command.span]).filter(|left| **left > 0);
        let Some(left) = left.filter(|_| command.span.start >= resume) else { return false };
        (*left, resume) = (*left - 1, command.span.end);
        true
    });
    found
}

/// Each `!{command}` from `from` on, and the `!{` or `@{` whose braces never balance, if any.
pub fn braced_commands(text: &str, mut from: usize) -> (Vec<ContextCommand>, Option<Span>) {
    let mut found = Vec::new();
    while let Some(open) = text[from..].find('{').map(|at| from + at) {
        from = open + 1;
        if !text[..open].ends_with(['!', '@']) {
            continue;
        }
        let mut depth = 0_isize;
        let closes = |byte: u8| {
            depth += isize::from(byte == b'{') - isize::from(byte == b'}');
            depth == 0
        };
        let Some(length) = text[open..].bytes().position(closes) else {
            return (found, Some(Span::at(open - 1, 2)));
        };
        from = open + length + 1;
        if text[..open].ends_with('!') {
            let (span, command) = (Span::new(open - 1, from), Span::new(open + 1, from - 1));
            found.push(ContextCommand { span, command, form: ContextForm::Inline });
        }
    }
    (found, None)
}

fn value<'a>(item: &'a Item, target: &'a Target, variable: &Variable) -> Option<&'a str> {
    Some(match variable.means? {
        VariableMeaning::SkillFolder => item.folder(),
        VariableMeaning::PackageRoot => &target.package()?.root,
        VariableMeaning::ProjectRoot => target.project()?,
    })
}
