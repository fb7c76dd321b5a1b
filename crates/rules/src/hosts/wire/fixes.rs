//! Wire's ways out for a key that is unknown or has no value.

use skillsift_model::{Document, Edit, edits};
use skillsift_syntax::{Entry, Span, Style, Value, json, lines};

use super::WIRE_SYNTAX;
use crate::{Finding, frontmatter};

pub(in crate::hosts) fn offer_fixes(document: &Document<'_>, findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.fix.is_none()) {
        let mut entries = document.data().entries().iter();
        let Some(entry) = entries.find(|entry| entry.span().covers(finding.location.span)) else {
            continue;
        };
        let value = &entry.value;
        let is_blank = value.value == Value::Null
            || value.string().is_some_and(|text| text.trim().is_empty())
            || (value.is_map() && value.entries().is_empty());
        let is_optional = !["name", "description"].contains(&&*entry.key);
        if is_blank
            && is_optional
            && [frontmatter::MISSING_KEY, WIRE_SYNTAX].contains(&finding.rule)
        {
            finding
                .help("give it a value, or remove the key")
                .safe_fix("Remove the key", edits::remove_entry(document, entry));
        } else if finding.rule == frontmatter::UNKNOWN_KEY
            && let Some(edits) = move_under_metadata(document, entry)
        {
            finding.help("move it under `metadata`").unsafe_fix("Move it under `metadata`", edits);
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
