//! Judging a skill or a prompt that is a string in a manifest or in an agent's data.
//!
//! The string's value is checked as a Markdown file of its own, and the findings and their fixes
//! are then carried back to where the string is written.

use std::cell::LazyCell;
use std::sync::Arc;

use skillsift_hosts::{Format, Kind};
use skillsift_model::{Bundle, Decoded, Document, Edit, File, Item, Location, Target};
use skillsift_rules as rules;
use skillsift_rules::{Category, Context, Finding};
use skillsift_syntax::{Span, StringMap};

use crate::Checked;
use crate::check::Depth;

/// Adds what the rules say of each part to `checked`, which holds what they said of the manifest.
pub(crate) fn check(outer: &Context<'_>, checked: &mut Checked, depth: Depth) {
    let mut parts = rules::hosts::parts(outer);
    if parts.is_empty() {
        return;
    }
    // Screening has seen these strings with their escapes, and will now see them as a model does.
    parts.sort_by_key(|part| part.entry.value.span);
    checked.findings.retain(|finding| {
        let start = finding.location.span.start;
        let next = parts.partition_point(|part| part.entry.value.span.end <= start);
        let inside = parts.get(next).is_some_and(|part| part.entry.value.span.contains(start));
        !(inside && finding.rule.category == Category::Screening)
    });
    let path: Arc<str> = [&outer.item.path, Item::EMBEDDED].concat().into();
    // An agent's or a command's prompt is read as its own, and any text of a manifest as a skill's.
    let host = outer.targets[0].host;
    let (kind, targets) = match outer.item.kind {
        kind @ (Kind::Agent | Kind::Command) => (kind, outer.targets.to_vec()),
        _ => (Kind::Skill, vec![Target { host, profile: &host.files["skill"], root_match: None }]),
    };
    let item = Item { kind, format: Format::Markdown, path, ..outer.item.clone() };
    let bundle = Bundle::default();
    for part in parts {
        let text = part.entry.value.string().unwrap_or_default();
        let document = Document::parse(item.path.clone(), text, Format::Markdown);
        let mut cx = Context::new(outer.tree, outer.settings, &item, &document, &targets, &bundle);
        cx.profile = checked.profile.as_ref().map(|_| Default::default());
        if part.is_skill {
            rules::check_header(
                &mut cx,
                text.as_bytes(),
                &Decoded { text: text.into(), damaged: false },
            );
        }
        if depth >= Depth::Content {
            crate::content::check(&mut cx);
        }
        let file = &outer.document.file;
        let map: &dyn Fn() -> _ = &|| outer.document.string_map(&part.entry.value);
        let map = LazyCell::new(map);
        let source_map = SourceMap { file, map, key: part.entry.key_span };
        let findings = rules::finish(&mut cx);
        checked.findings.extend(findings.into_iter().map(|finding| source_map.finding(finding)));
        if let Some((whole, own)) = checked.profile.as_mut().zip(cx.profile) {
            whole.absorb(own, |location| source_map.location(location));
        }
        if let Some(summary) = checked.summary.as_mut() {
            if part.is_skill {
                summary.take_skill(&document);
            }
            let skipped = &mut summary.statuses[0].skipped;
            *skipped = skipped.take().or(cx.skipped[0].take());
            summary.suppressions.extend(cx.suppressions.into_iter().map(|comment| {
                let location = source_map.location(comment.location.clone());
                comment.carried(location, part.entry.span(), |span| source_map.map.span(span))
            }));
        }
    }
}

struct SourceMap<'a> {
    file: &'a File<'a>,
    /// Most strings have no finding, and need none.
    map: LazyCell<StringMap, &'a dyn Fn() -> StringMap>,
    /// Stands for the whole string.
    key: Span,
}

impl SourceMap<'_> {
    fn finding(&self, mut finding: Finding) -> Finding {
        finding.location = self.location(finding.location);
        for related in &mut finding.related {
            related.location = self.location(related.location.clone());
        }
        finding.fix = finding.fix.and_then(|mut fix| {
            let carry = |edit: &Edit| {
                Some(Edit::replace(self.map.span(edit.span), self.map.spell(&edit.text)?))
            };
            fix.edits = fix.edits.iter().map(carry).collect::<Option<_>>()?;
            Some(fix)
        });
        finding
    }

    /// The excerpt stays the line of the value, which is easier to read than its spelling.
    fn location(&self, inner: Location) -> Location {
        match inner.excerpt {
            _ if !inner.path.ends_with(Item::EMBEDDED) => inner,
            None => self.file.locate(self.key),
            excerpt => Location { excerpt, ..self.file.locate(self.map.span(inner.span)) },
        }
    }
}
