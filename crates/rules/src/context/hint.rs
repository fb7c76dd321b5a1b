//! What `argument-hint` says of the words that follow a skill's name.

use skillsift_model::Document;

/// The last words of the slots that take one word each.
const ONE_WORD: &str = "id number num url path file dir name branch version tag ref";

fn read(document: &Document<'_>) -> Option<String> {
    let hint = &document.text()[document.entry("argument-hint")?.value.inner_span()];
    Some(hint.replace(" | ", "|").to_lowercase())
}

/// How many words the hint allows, unless it may ask for free text.
pub(super) fn most_words(document: &Document<'_>) -> Option<usize> {
    let is_one_word = |slot: &str| {
        let name = slot.trim_matches(['[', ']', '<', '>', '#']);
        let last = name.rsplit(['-', '_']).next().unwrap_or(name);
        name.starts_with("--") || ONE_WORD.split(' ').any(|it| it == last)
    };
    let hint = read(document)?;
    hint.split_whitespace().all(is_one_word).then(|| hint.split_whitespace().count())
}

/// Whether the body shows the command with a fixed word before its blanks: `/ports add <name>`.
pub(super) fn shows_subcommand(document: &Document<'_>, name: &str) -> bool {
    let body = &document.text()[document.body()];
    body.match_indices(&format!("{name} ")).take(50).any(|(at, call)| {
        let rest = body[at + call.len()..].trim_start_matches(|c: char| c.is_ascii_lowercase());
        body[..at].ends_with(['/', ':']) && rest.starts_with(" <")
    })
}

/// How many slots follow a first that chooses what to do, as in `add|drop <name>`.
pub(super) fn after_subcommand(document: &Document<'_>) -> Option<usize> {
    let hint = read(document)?;
    let mut slots = hint.split_whitespace();
    let first = slots.next()?;
    ["|", "command", "action", "verb"]
        .iter()
        .any(|sign| first.contains(sign))
        .then(|| slots.count())
}
