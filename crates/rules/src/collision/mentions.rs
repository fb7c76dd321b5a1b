//! Collecting the skills and agents that a file names.

use skillsift_hosts::{Key, Profile, Role};
use skillsift_model::Target;
use skillsift_syntax::prose::Sign;
use skillsift_syntax::{Node, Span, line_before};

use crate::tools::entries;
use crate::{Context, MAX_FINDINGS, Reference, Written};

/// A portable file is read as the first host with such files would read it.
fn reading_profile(target: &Target) -> &'static Profile {
    let mut hosts = skillsift_hosts::all().iter().filter(|_| target.profile.portable);
    let lender = hosts.find_map(|host| {
        host.markdown(target.profile.kind).filter(|profile| profile.body.agent_parameter.is_some())
    });
    lender.unwrap_or(target.profile)
}

pub(super) fn in_frontmatter(cx: &mut Context<'_>) {
    for (index, target) in cx.targets.iter().enumerate() {
        in_map(cx, index, cx.document.data(), &reading_profile(target).keys);
    }
}

fn in_map(
    cx: &mut Context<'_>,
    target: usize,
    map: &Node<'_>,
    keys: &indexmap::IndexMap<String, Key>,
) {
    let known = map.entries().iter().filter_map(|entry| Some((entry, keys.get(&*entry.key)?)));
    for (entry, key) in known {
        entry.value.items().iter().for_each(|item| in_map(cx, target, item, &key.keys));
        let is_inert = key.needs.as_ref().is_some_and(|needed| map.entry(needed).is_none());
        let Some(role @ (Role::Skills | Role::Agents)) = key.role.filter(|_| !is_inert) else {
            continue;
        };
        let names = entries(cx.document.text(), &entry.value, key.split).into_iter();
        for name in names.filter(|name| name.text != "*").take(MAX_FINDINGS) {
            add(cx, target, (role, Written::InFrontmatter), name.text, name.span);
        }
    }
}

/// `subagent_type="reviewer"`, `"subagent_type": "reviewer"` and the like.
pub(super) fn in_body(cx: &mut Context<'_>) {
    let (text, markdown) = (cx.document.text(), &cx.document.file.markdown);
    for (index, target) in cx.targets.iter().enumerate() {
        let Some(parameter) = &reading_profile(target).body.agent_parameter else { continue };
        let body = &text[cx.document.body()];
        for at in memchr::memmem::find_iter(body.as_bytes(), parameter).take(MAX_FINDINGS) {
            let Some(name) = value_after(&body[at + parameter.len()..]) else { continue };
            let span = Span::of(text, name);
            let line = line_before(text, span.start, 200).trim_start();
            let is_comment = line.starts_with("# ") || line.starts_with("// ");
            let judgement = markdown.judge(span);
            let written = match judgement.sign {
                _ if is_comment || markdown.teaches_authoring() => continue,
                // The arguments of a call, as JSON or YAML.
                Sign::Fence => Written::InPassing,
                _ if judgement.is_only_shown() => continue,
                _ => Written::InBody,
            };
            add(cx, index, (Role::Agents, written), name, span);
        }
    }
}

fn value_after(rest: &str) -> Option<&str> {
    const AROUND: [char; 5] = ['"', '\'', '`', '*', ' '];
    let value = rest.trim_start_matches(AROUND).strip_prefix([':', '='])?;
    let name = value.trim_start_matches(AROUND);
    let is_quoted = value[..value.len() - name.len()].contains(['"', '\'', '`']);
    let end = name.find(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c));
    let (name, after) = name.split_at(end.unwrap_or(name.len()));
    // `"reviewer-{n}"` is a template, and `subagent_type: the best one` is a sentence.
    let is_whole = match is_quoted {
        true => after.starts_with(['"', '\'', '`']),
        false => after.is_empty() || after.starts_with([',', ')', '`', '\r', '\n']),
    };
    let is_blank = [":", "-name", "_name", "_type"].iter().any(|it| name.ends_with(it));
    (is_whole && name.starts_with(char::is_alphabetic) && !is_blank).then_some(name)
}

pub(super) fn add(
    cx: &mut Context<'_>,
    target: usize,
    (role, written): (Role, Written),
    name: &str,
    span: Span,
) {
    let mut known = cx.references.iter_mut();
    match known.find(|known| known.location.span == span && known.name == name) {
        Some(known) => known.targets.push(target),
        None => {
            let (name, location) = (name.to_owned(), cx.document.file.locate(span));
            cx.references.push(Reference { role, written, name, location, targets: vec![target] });
        }
    }
}
