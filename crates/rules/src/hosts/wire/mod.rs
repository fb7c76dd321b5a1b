//! Wire: the manifest, and the skill that it holds.

mod fixes;
mod guide;
mod reader;

use fixes::offer_fixes;
use guide::{DEAD_SKILL_POINTER, GENERATED_INSTRUCTIONS, INCOMPLETE_GUIDE};
use reader::WIRE_SYNTAX;
use skillsift_hosts::{Format, Kind, Outcome};
use skillsift_model::{Document, Target, words};
use skillsift_syntax::{Entry, Node, Span, Value, json};

use super::interface::HostRules;
use crate::too_large::FILE_TOO_LARGE;
use crate::{Cause, Context, Finding, Part, Rule, frontmatter};

pub(super) struct Wire;

impl HostRules for Wire {
    fn rules(&self) -> &'static [&'static Rule] {
        &[WIRE_SYNTAX, DEAD_SKILL_POINTER, GENERATED_INSTRUCTIONS, INCOMPLETE_GUIDE]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        if cx.item.kind != Kind::Skill {
            return check_manifest(cx, target);
        }
        reader::check(cx, target);
        if !cx.item.is_embedded() {
            guide::check_skill_file(cx, target);
        }
    }

    fn parts<'a>(&self, document: &'a Document<'a>, _: &Target) -> Vec<Part<'a>> {
        let part = |(key, is_skill)| {
            let entry = document.entry(key)?;
            let is_text = !entry.value.string()?.trim().is_empty() && !is_path(&entry.value);
            is_text.then_some(Part { entry, is_skill })
        };
        [("skill", true), ("instructions", false)].into_iter().filter_map(part).collect()
    }

    fn holds(&self, cx: &Context<'_>) -> Vec<(Kind, String)> {
        let manifest = cx.document.data();
        let Some(text) = manifest.get_string("skill") else { return Vec::new() };
        let skill = Document::parse(cx.item.path.clone(), text, Format::Markdown);
        let app = manifest.at(&["app", "id"]).and_then(Node::string);
        vec![(Kind::Skill, skill.value("name").or(app).unwrap_or_default().to_owned())]
    }

    fn refine(&self, cx: &Context<'_>, findings: &mut Vec<Finding>) {
        if cx.item.kind == Kind::Skill {
            offer_fixes(cx.document, findings);
        }
    }
}

fn check_manifest(cx: &mut Context<'_>, target: &Target) {
    check_size(cx, target);
    check_tool_names(cx, target);
    check_identity(cx, target);
    if let Some(skill) = cx.document.data().get("skill").filter(|skill| is_path(skill)) {
        refuse(cx, target, frontmatter::INVALID_VALUE, skill.inner_span(), "`skill` holds a path")
            .help("put the whole text of the file into the string");
    }
    guide::check_manifest(cx, target);
}

fn is_path(node: &Node<'_>) -> bool {
    node.string()
        .is_some_and(|text| !text.contains(char::is_whitespace) && text.contains(['/', '.']))
}

fn refuse<'c>(
    cx: &'c mut Context<'_>,
    target: &Target,
    rule: &'static Rule,
    span: Span,
    what: impl AsRef<str>,
) -> &'c mut Finding {
    cx.report_for(target, rule, span, what, &Outcome::skip("refuses the manifest"))
}

fn check_size(cx: &mut Context<'_>, target: &Target) {
    let manifest = cx.document.data();
    let views = manifest.get_items("ui").iter().filter_map(|view| view.get("html"));
    let html: usize = views.map(|html| compact_size(html) + r#","html":"#.len()).sum();
    let whole = compact_size(manifest);
    let sizes = [
        (whole.saturating_sub(html), "bytes", "without its views' HTML"),
        (whole, "bytes-with-views", "in all"),
    ];
    let figures = &target.profile.figures;
    if let Some((size, figure, scope)) =
        sizes.into_iter().find(|(size, figure, _)| *size > figures[*figure])
    {
        let [size, limit] = [size, figures[figure]].map(words::number);
        let what = format!(
            "as compact JSON the manifest is {size} bytes {scope}, and the limit is {limit}"
        );
        refuse(cx, target, FILE_TOO_LARGE, Span::default(), what);
    }
}

/// The length in bytes of `node` as JSON without white space.
fn compact_size(node: &Node<'_>) -> usize {
    let enclosed = |count: usize, inner: usize| inner + count.max(1) + 1;
    match &node.value {
        Value::String(text) => json::quote(text).len(),
        Value::List(items) => enclosed(items.len(), items.iter().map(compact_size).sum()),
        Value::Map(entries) => {
            let sizes = entries
                .iter()
                .map(|entry| json::quote(&entry.key).len() + 1 + compact_size(&entry.value));
            enclosed(entries.len(), sizes.sum())
        }
        _ => node.span.len(),
    }
}

fn check_tool_names(cx: &mut Context<'_>, target: &Target) {
    let manifest = cx.document.data();
    let id = manifest.at(&["app", "id"]).and_then(Node::string).unwrap_or_default();
    let limit = target.profile.figures["tool-name"];
    for name in manifest.get_items("tools").iter().filter_map(|tool| tool.get("name")) {
        let length = id.len() + 1 + name.string().map_or(0, str::len);
        if length > limit {
            let what = format!(
                "with `app.id` and `_` before it this name is {length} characters, and the limit is {limit}"
            );
            refuse(cx, target, frontmatter::OVER_LIMIT, name.inner_span(), what)
                .unless(Cause::Error, name.span)
                .help("shorten the name");
        }
    }
}

/// An agent that asks who the user is must say what it does with that.
fn check_identity(cx: &mut Context<'_>, target: &Target) {
    let manifest = cx.document.data();
    let asks = |entry: &&Entry<'_>| match &entry.value.value {
        Value::List(fields) => !fields.is_empty(),
        value => *value != Value::Null && entry.value.boolean() != Some(false),
    };
    if let Some(identity) = manifest.get("access").and_then(|it| it.entry("identity")).filter(asks)
        && manifest.at(&["app", "privacy_policy_url"]).is_none()
    {
        let what = "`access.identity` needs `app.privacy_policy_url`, which is missing";
        refuse(cx, target, frontmatter::MISSING_KEY, identity.key_span, what)
            .help("add the HTTPS address of your privacy policy");
    }
    let base_tools = manifest.get_items("base_tools").iter();
    for tool in base_tools.filter(|tool| tool.string() == Some("wire_claim")) {
        let what = "`wire_claim` cannot be a base tool";
        refuse(cx, target, frontmatter::INVALID_VALUE, tool.inner_span(), what)
            .help("remove it from the list");
    }
}
