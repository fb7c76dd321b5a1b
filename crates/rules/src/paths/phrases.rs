//! Turns of phrase that are looked for only once a path is known to lead nowhere.

use skillsift_model::references::{Form, Home, Mention};

use super::Page;
use super::wording::Wording;

/// How much of a line is read after a path.
const REACH: usize = 200;
/// How far back a `cd` still holds.
const COMMAND_REACH: usize = 2000;
/// How far from a link the marks of a template are looked for.
const TEMPLATE_REACH: usize = 400;
/// How much of a page's opening may say that the skill works in another repository.
const OPENING: usize = 4000;

/// The words around a path, given that in "generate it with `plot.py`" the path is no output.
pub(super) fn closer_wording(page: &Page<'_>, mention: &Mention<'_>) -> Wording {
    let wording = page.wording(mention);
    let before = mention.line_before(page.file.text).trim_end_matches([' ', '`', '*']);
    let is_means = [" with", " via", " against", " from"].iter().any(|word| before.ends_with(word));
    Wording { writes: wording.writes && !is_means, ..wording }
}

/// The text has sent the model into another folder or repository before this point.
pub(super) fn has_left(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let before = &page.file.text[..mention.span.start];
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(COMMAND_REACH))..];
    let opening = &before[..before.floor_char_boundary(OPENING)];
    ["\ncd ", "`cd ", " cd ", "git clone"].iter().any(|sign| near.contains(sign))
        || ["clone of ", "checkout of "].iter().any(|sign| opening.contains(sign))
}

/// An earlier command of the same block has changed the folder.
pub(super) fn follows_cd(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let (text, at) = (page.file.text, mention.span.start);
    let block = page.file.markdown.get().block_at(at).map_or(at, |block| block.span.start);
    let start = text.floor_char_boundary(block.max(at.saturating_sub(COMMAND_REACH)));
    text[start..at].split_whitespace().any(|word| word.trim_start_matches(['`', '(']) == "cd")
}

/// The model is told to open or run the file, and not only told what something else does with it.
pub(super) fn is_ordered(page: &Page<'_>, mention: &Mention<'_>, wording: Wording) -> bool {
    const VERBS: [&str; 16] = [
        "read", "reads", "see", "refer", "consult", "load", "open", "follow", "run", "runs",
        "execute", "use", "review", "check", "invoke", "copy",
    ];
    const LINKS: [&str; 9] =
        ["and", "then", "to", "must", "should", "first", "always", "please", "also"];
    let before = mention.line_before(page.file.text).to_lowercase();
    let mut previous = "";
    let starts_a_clause = |word| {
        let previous = std::mem::replace(&mut previous, word);
        let follows_a_subject = previous.trim_end_matches(')').ends_with(char::is_alphabetic)
            && !LINKS.contains(&previous);
        VERBS.contains(&word.trim_matches(|c: char| !c.is_alphabetic()))
            && (!follows_a_subject || word.starts_with('('))
    };
    let is_other_script = before.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    wording.is_told && (is_other_script || before.split_whitespace().any(starts_a_clause))
}

/// Its line says that the file is still to be written, or is a skill that is installed apart.
pub(super) fn is_awaited(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let text = page.file.text;
    let after = &text[mention.span.end..text.floor_char_boundary(mention.span.end + REACH)];
    let after = after.lines().next().unwrap_or_default().to_ascii_lowercase();
    let before = mention.line_before(text).to_ascii_lowercase();
    ["(planned)", "coming soon", "(tbd)", "(future)"].iter().any(|mark| after.contains(mark))
        || mention.name() == "SKILL.md"
            && (before.contains("install the ") || after.contains("if installed"))
}

/// It stands in a comment of a listing, or is a link of a template for a page to be written.
pub(super) fn is_in_sample_text(page: &Page<'_>, mention: &Mention<'_>, form: Form) -> bool {
    let (text, at) = (page.file.text, mention.span.start);
    let near = &text[text.floor_char_boundary(at.saturating_sub(TEMPLATE_REACH))
        ..text.floor_char_boundary(at + TEMPLATE_REACH)];
    match form {
        Form::Link => !page.is_main && near.contains("{{") && !mention.path.starts_with("../"),
        _ => form.runs() && mention.line_before(text).trim_start().starts_with("# "),
    }
}

/// A listing starts a script with `./`, as one does in the project where a shared skill is used.
pub(super) fn is_users_command(page: &Page<'_>, mention: &Mention<'_>, form: Form) -> bool {
    page.resolver.home == Home::Distributed
        && form == Form::Program
        && mention.path.starts_with("./")
        && mention.line_before(page.file.text).trim().is_empty()
}

/// The words right after the path say that it is in this skill.
pub(super) fn says_own(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let after = page.file.text[mention.span.end..].trim_start_matches(['`', ' ', '(']);
    let place = after.strip_prefix("in ").or_else(|| after.strip_prefix("from "));
    page.resolver.skill.is_some() && place.is_some_and(|place| place.starts_with("this skill"))
}
