//! Wire's way out for a key that the shared rules found unknown.

use skillsift_syntax::{Entry, Span, Style, json, lines};

use crate::rules::frontmatter;
use crate::{Document, Edit, Finding};

pub(in crate::rules::manifest) fn offer_fixes(document: &Document<'_>, findings: &mut [Finding]) {
    let unknown =
        |finding: &&mut Finding| finding.rule == frontmatter::UNKNOWN_KEY && finding.fix.is_none();
    for finding in findings.iter_mut().filter(unknown) {
        let mut entries = document.data().entries().iter();
        let entry = entries.find(|entry| entry.key_span == finding.location.span);
        if let Some(edits) = entry.and_then(|entry| move_under_metadata(document, entry)) {
            finding.help("move it under `metadata`").fix(false, "Move it under `metadata`", edits);
        }
    }
}

fn move_under_metadata(document: &Document<'_>, entry: &Entry<'_>) -> Option<Vec<Edit>> {
    let (text, newline) = (document.text(), document.file.newline());
    let pair = format!("{}: {}{newline}", entry.key, json::quote(entry.value.text()?.trim_end()));
    let (_, next_line) = lines(text, Span::new(entry.span().end, text.len())).next()?;
    let removal = Edit::delete(Span::new(entry.key_span.start, next_line));
    let insertion = match document.data().get("metadata") {
        None => Edit::insert(
            document.frontmatter.as_ref()?.yaml.end,
            format!("metadata:{newline}  {pair}"),
        ),
        Some(map) if map.style == Style::Flow || map.get(&entry.key).is_some() => return None,
        Some(map) => {
            let first = map.entries().first()?.key_span.start;
            let margin = text[..first].trim_end_matches(' ').len();
            Edit::insert(margin, [&text[margin..first], &pair].concat())
        }
    };
    let mut edits = vec![removal, insertion];
    edits.sort_by_key(|edit| edit.span);
    Some(edits)
}
