//! The demands in a host's data that look beyond one value: conditions, repeats and paths.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use skillsift_hosts::{Condition, Key, Outcome, Role};
use skillsift_model::{Edit, Target, manifest, suggest, words};
use skillsift_syntax::{Entry, Node, Span, Value};

use super::declared_path;
use crate::{Cause, Context, Safety, declare_rule, frontmatter, tools};

declare_rule! {
    /// Finds a value that stands twice in a list where each must be different.
    ///
    /// ## Why it matters
    /// Wire refuses a manifest that repeats a tool, Codex skips an agent that repeats a nickname,
    /// and a13n fails to load a configuration with a repeat in most of its lists. Where a host takes
    /// the list anyway, the repeat is usually a copy that was meant to be changed.
    ///
    /// ## Example
    /// ```toml title=".codex/agents/auditor.toml"
    /// name = "auditor"
    /// description = "Checks invoices. Use before a payment run."
    /// developer_instructions = "Compare each invoice with its order."
    /// nickname_candidates = ["Ada", "Grace", "Ada"]
    /// ```
    ///
    /// ## Instead
    /// ```toml title=".codex/agents/auditor.toml"
    /// name = "auditor"
    /// description = "Checks invoices. Use before a payment run."
    /// developer_instructions = "Compare each invoice with its order."
    /// nickname_candidates = ["Ada", "Grace"]
    /// ```
    REPEATED_VALUE, "repeated-value", Frontmatter
}

type Keys = IndexMap<String, Key>;

/// Applies all the rules about keys to a map that the file's own profile does not describe.
pub(crate) fn check_part<'a>(
    cx: &mut Context<'a>,
    target: &'a Target,
    map: &Node<'_>,
    anchor: Span,
    keys: &'static Keys,
    parent: Option<&'static Key>,
) {
    if map.is_map() {
        frontmatter::check_map(cx, map, anchor, &[frontmatter::View { target, keys, parent }]);
        check_map(cx, target, map, keys);
    }
}

/// Judges a map, and all below it, that the shared rules have seen already.
pub(crate) fn check_map(cx: &mut Context<'_>, target: &Target, map: &Node<'_>, keys: &Keys) {
    if !map.is_map() {
        return;
    }
    for (name, key) in keys.iter().filter(|(_, key)| !key.conditions.is_empty()) {
        check_conditions(cx, target, map, name, &key.conditions);
    }
    for entry in map.entries() {
        if let Some(key) = keys.get(&*entry.key).or_else(|| keys.get("*")) {
            check_entry(cx, target, entry, key);
        }
    }
}

fn check_entry(cx: &mut Context<'_>, target: &Target, entry: &Entry<'_>, key: &Key) {
    let (value, items) = (&entry.value, entry.value.items());
    if let Some(outcome) = &key.repeated {
        check_repeats(cx, target, items, Some, Case::of(key), outcome);
    }
    for one in [value].into_iter().chain(items) {
        if let Some(demands) = key.path.as_ref().filter(|_| key.role != Some(Role::PluginSource)) {
            declared_path::check(cx, target, one, manifest::root(&cx.item.path), demands);
        }
        if !key.keys.is_empty() {
            check_map(cx, target, one, &key.keys);
        }
    }
    for (name, nested) in &key.keys {
        if let Some(outcome) = &nested.repeated {
            check_repeats(cx, target, items, |item| item.get(name), Case::of(nested), outcome);
        }
    }
}

/// Reports the first of a key's conditions that holds.
fn check_conditions(
    cx: &mut Context<'_>,
    target: &Target,
    map: &Node<'_>,
    name: &str,
    conditions: &[Condition],
) {
    let present = |key: &str| map.entry(key).filter(|entry| entry.value.value != Value::Null);
    let (own, document, is_alone) = (present(name), cx.document, cx.targets.len() == 1);
    let is_slip = |key: &str| key != name && suggest::nearest(key, [name]).is_some();
    for condition in conditions {
        let cause = condition.when.iter().find_map(|(key, pattern)| {
            present(key)
                .filter(|entry| entry.value.text().is_some_and(|text| pattern.matches(text.trim())))
        });
        let is_waived = condition.unless.iter().any(|key| present(key).is_some())
            || condition.unless_packaged && target.package().is_some();
        if is_waived || (cause.is_none() && !condition.when.is_empty()) {
            continue;
        }
        let judges_value = condition.like.is_some() || condition.unlike.is_some();
        let is_bad = |text: &str| {
            condition.like.as_ref().is_some_and(|like| like.matches(text.trim()))
                || condition.unlike.as_ref().is_some_and(|unlike| !unlike.matches(text.trim()))
        };
        let (rule, span) = match own {
            // A misspelling has been reported as such.
            None if map.entries().iter().any(|entry| is_slip(&entry.key)) => continue,
            None if condition.missing => {
                (frontmatter::MISSING_KEY, cause.map(Entry::span).unwrap_or_default())
            }
            Some(own) if own.value.text().is_some_and(is_bad) => {
                (frontmatter::INVALID_VALUE, own.value.inner_span())
            }
            Some(own)
                if condition.unlike.is_none()
                    && let Some(item) =
                        own.value.items().iter().find(|it| it.text().is_some_and(is_bad)) =>
            {
                (frontmatter::INVALID_VALUE, item.inner_span())
            }
            Some(own) if !condition.missing && !judges_value => {
                (frontmatter::IGNORED_KEY, own.key_span)
            }
            _ => continue,
        };
        let what = format!("`{name}` {}", condition.says);
        let finding = cx.report_for(target, rule, span, what, &condition.outcome);
        finding.help = condition.help.clone();
        let foreign = own.filter(|_| judges_value && is_alone);
        finding.unsafe_fix(
            "Remove the key",
            foreign.and_then(|it| tools::drop_foreign_key(target, document, it)),
        );
        if let Some(entry) = own.or(cause) {
            finding.unless(Cause::Error, entry.span());
        }
        return;
    }
}

/// Whether `Deploy` and `deploy` are two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Matters,
    Ignored,
}

impl Case {
    fn of(key: &Key) -> Self {
        if key.any_case { Self::Ignored } else { Self::Matters }
    }
}

/// Reports each of `items` whose `telling` text an earlier one has too.
pub(crate) fn check_repeats<'n>(
    cx: &mut Context<'_>,
    target: &Target,
    items: &'n [Node<'n>],
    telling: impl Fn(&'n Node<'n>) -> Option<&'n Node<'n>>,
    case: Case,
    outcome: &Outcome,
) {
    let document = cx.document;
    let mut seen = FxHashMap::default();
    for (index, item) in items.iter().enumerate() {
        let Some((node, text)) = telling(item).and_then(|node| Some((node, node.string()?.trim())))
        else {
            continue;
        };
        let folded = if case == Case::Ignored { text.to_lowercase() } else { text.to_owned() };
        let (first_item, first) = *seen.entry(folded).or_insert((item, node));
        if first.span == node.span {
            continue;
        }
        let what = format!("{} is listed twice", words::code(text));
        let finding = cx.report_for(target, REPEATED_VALUE, node.inner_span(), what, outcome);
        finding.related(document.file.locate(first.inner_span()), "first listed here");
        if document.text()[first_item.span] == document.text()[item.span] {
            let gap = Span::new(items[index - 1].span.end, item.span.start);
            let removal = Edit::delete(Span::new(gap.start, item.span.end));
            let keeps_comments = !document.text()[gap].contains('#');
            finding.help("remove the repeat").fix(
                Safety::safe_if(keeps_comments),
                "Remove the repeat",
                [removal],
            );
        } else {
            finding.help("rename one of the two, or remove it");
        }
    }
}
