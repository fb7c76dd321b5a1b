//! What can be judged of an a13n agent or role from its own file.

use skillsift_hosts::{Defect, Outcome};
use skillsift_model::{Document, Edit, Target, edits, words};
use skillsift_syntax::Node;

use crate::manifest::keys;
use crate::{Category, Cause, Context, Finding, frontmatter, tools};

/// The one capability that an agent may list more than once.
const REPEATABLE: &str = "NativeTool";
const MAX_TOOL_NAME: usize = 128;

pub(super) fn check<'a>(cx: &mut Context<'a>, target: &'a Target) {
    let list = |key| cx.document.data().get_items(key);
    let (capabilities, subagents) = (list("capabilities"), list("subagents"));
    let rejects = Outcome::skip("rejects the agent");
    keys::check_repeats(cx, target, capabilities, unrepeatable, keys::Case::Matters, &rejects);
    let shape = &target.host.files["skills-capability"].keys["configuration"];
    for entry in capabilities
        .iter()
        .filter(|one| is_skills(one))
        .filter_map(|one| one.entry("configuration"))
    {
        keys::check_part(cx, target, &entry.value, entry.key_span, &shape.keys, Some(shape));
        for root in entry.value.get_items("roots") {
            check_root(cx, target, root, &rejects);
        }
    }
    for (key, prefix) in [("markdown", "subagent-"), ("agent", "agent-")] {
        for node in subagents.iter().filter_map(|entry| entry.get(key)) {
            check_prefix(cx, target, node, prefix, &rejects);
        }
    }
}

pub(super) fn is_skills(capability: &Node<'_>) -> bool {
    capability.get_string("capability") == Some("skills")
}

fn unrepeatable<'n>(capability: &'n Node<'n>) -> Option<&'n Node<'n>> {
    capability.get("capability").filter(|name| name.string() != Some(REPEATABLE))
}

fn check_root(cx: &mut Context<'_>, target: &Target, node: &Node<'_>, outcome: &Outcome) {
    let Some(written) = node.string() else { return };
    let slashed = written.replace('\\', "/");
    let lead = match slashed.as_bytes() {
        [b'/', b'/', ..] => 2,
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    };
    let names: Vec<_> =
        slashed[lead..].split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let canonical = [&slashed[..lead], &names.join("/")].concat();
    let (document, span, shown) = (cx.document, node.inner_span(), words::code(written));
    let fault = match lead {
        0 => "is not an absolute path",
        _ if names.contains(&"..") => "holds `..`",
        _ if canonical != written => "is not in its plainest form",
        _ => return,
    };
    let what = format!("the root {shown} {fault}");
    let finding = cx.report_for(target, frontmatter::INVALID_VALUE, span, what, outcome);
    if lead == 0 || names.contains(&"..") {
        finding.help(
            "give the whole path as the agent's Environment sees it, such as `/workspace/team`",
        );
    } else {
        finding
            .help(format!("write {}", words::code(&canonical)))
            .safe_fix("Respell the path", edits::set_string(document, node, &canonical));
    }
}

/// An entry of `subagents` takes an ID, for which people write a name or a file's name.
fn check_prefix(
    cx: &mut Context<'_>,
    target: &Target,
    node: &Node<'_>,
    prefix: &str,
    outcome: &Outcome,
) {
    let Some(written) = node.string().filter(|written| !written.starts_with(prefix)) else {
        return;
    };
    let (document, id) =
        (cx.document, [prefix, &words::slug(skillsift_model::path::stem(written))].concat());
    let what =
        format!("{} is no ID, since it does not start with `{prefix}`", words::code(written));
    cx.report_for(target, frontmatter::INVALID_VALUE, node.inner_span(), what, outcome)
        .help(format!("did you mean `{id}`?"))
        .unsafe_fix(format!("Write `{id}`"), edits::set_string(document, node, &id));
}

/// A name that no tool could have makes the role invalid, where an unknown one only fails its run.
pub(super) fn check_tool_names(cx: &mut Context<'_>, target: &Target) {
    let Some(list) = cx.document.data().get("tools") else { return };
    let Some(outcome) = target.on(Defect::BadValue) else { return };
    let is_name = |name: &str| {
        name.len() <= MAX_TOOL_NAME
            && name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "._:/-".contains(c))
    };
    for entry in tools::entries(cx.document.text(), list, Default::default()) {
        if !is_name(entry.text) {
            let what = format!("{} cannot be the name of a tool", words::code(entry.text));
            cx.report_for(target, frontmatter::INVALID_VALUE, entry.span, what, outcome)
                .unless(Cause::Rule(frontmatter::WRONG_TYPE), entry.span)
                .help("name each tool exactly, with no pattern and no specifier");
        }
    }
}

/// Offers the `id` that a name with `_` needs, and leaves one finding for a malformed tool name.
pub(in crate::hosts) fn refine(document: &Document<'_>, findings: &mut Vec<Finding>) {
    let malformed = findings.iter().filter(|finding| finding.rule == frontmatter::INVALID_VALUE);
    let malformed: Vec<_> = malformed.map(|finding| finding.location.span).collect();
    findings.retain(|finding| {
        finding.rule.category != Category::Tools
            || !malformed.iter().any(|span| span.covers(finding.location.span))
    });
    let Some((entry, name)) = document.entry("name").zip(document.value("name")) else { return };
    let lacks_id = |finding: &&mut Finding| {
        finding.rule == frontmatter::MISSING_KEY && finding.location.span == entry.span()
    };
    if let Some(finding) = findings.iter_mut().find(lacks_id).filter(|_| name.contains('_')) {
        let line = format!("id: subagent-{}{}", words::slug(name), document.file.newline());
        finding.safe_fix("Add `id`", Edit::insert(entry.key_span.start, line));
    }
}
