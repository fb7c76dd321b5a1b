//! Collecting the skills and agents that a body names in its sentences.
//!
//! A name that a file of the project has is dropped at once, so that a check of one sound skill need
//! not read its neighbours.

use memchr::memmem::find_iter;
use skillsift_hosts::Role;
use skillsift_model::similar::SimilarNames;
use skillsift_model::{SearchRoot, path};
use skillsift_syntax::Span;
use skillsift_syntax::prose::{Keyword, has_keyword};

use super::mentions::add;
use crate::{Context, MAX_FINDINGS, Written};

pub(super) fn collect(cx: &mut Context<'_>) {
    let text = cx.document.text();
    let body = &text[cx.document.body()];
    for (index, target) in cx.targets.iter().enumerate() {
        let Some(root) = target.root().filter(|_| target.profile.body.agent_parameter.is_some())
        else {
            continue;
        };
        let commands = target.package().into_iter().flat_map(|it| commands(body, &it.name));
        let commands = commands.map(|name| ((Role::Skills, Written::WithPrefix), name));
        let agents = agents(body).map(|name| ((Role::Agents, Written::InPassing), name));
        let skills = skills(body).take(MAX_FINDINGS).filter(|name| is_near_a_file(cx, root, name));
        let skills = Vec::from_iter(skills.map(|name| ((Role::Skills, Written::InPassing), name)));
        for (how, name) in commands.chain(agents).chain(skills).take(MAX_FINDINGS) {
            let span = Span::of(text, name);
            if !has_file(cx, root, name) && is_meant(cx, span) {
                add(cx, index, how, name, span);
            }
        }
    }
}

/// `sea:tides` of `/sea:tides`, in the plugin `sea`.
fn commands<'t>(body: &'t str, plugin: &str) -> Vec<&'t str> {
    let start = format!("/{plugin}:");
    let found = find_iter(body.as_bytes(), &start).filter_map(|at| {
        let own = leading_name(&body[at + start.len()..])?;
        let is_alone = body[..at].ends_with([' ', '`', '\n', '(', '"', '*']);
        is_alone.then(|| &body[at + 1..at + start.len() + own.len()])
    });
    found.take(MAX_FINDINGS).collect()
}

/// The name in "`reviewer` agent" or `@agent-reviewer`.
fn agents(body: &str) -> impl Iterator<Item = &str> {
    let nouns = ["` agent", "` subagent", "** agent", "** subagent"];
    let before = nouns.into_iter().flat_map(|noun| names_before(body, noun));
    let handles = find_iter(body.as_bytes(), "@agent-");
    before.chain(handles.filter_map(|at| leading_name(&body[at + "@agent-".len()..])))
}

/// The name in "`tide-tables` skill", `Skill("tide-tables")` or "`/tide-tables`". One word alone is too often the host's own.
fn skills(body: &str) -> impl Iterator<Item = &str> {
    let typed = find_iter(body.as_bytes(), "`/").filter_map(|at| leading_name(&body[at + 2..]));
    let called = find_iter(body.as_bytes(), "Skill(").filter_map(|at| {
        let argument = body[at + "Skill(".len()..].trim_start_matches("skill");
        leading_name(argument.trim_start_matches([':', '=', ' ']).strip_prefix(['"', '\''])?)
    });
    names_before(body, "` skill")
        .chain(names_before(body, "** skill"))
        .chain(called)
        .chain(typed.filter(|it| !it.contains(':')))
        .filter(|it| it.contains(['-', '_']))
}

fn names_before<'t>(body: &'t str, noun: &'static str) -> impl Iterator<Item = &'t str> {
    find_iter(body.as_bytes(), noun).filter_map(|at| {
        let lead = body[..at].trim_end_matches(is_in_name);
        lead.ends_with(&noun[..1]).then(|| leading_name(&body[lead.len()..at]))?
    })
}

/// Whether a skill or a command beside the root is spelt nearly so.
fn is_near_a_file(cx: &Context<'_>, root: &SearchRoot, name: &str) -> bool {
    let own = name.rsplit(':').next().unwrap_or(name);
    let has_near = |folder: &str, name: &str| {
        let folder = path::join(path::folder(&root.path), folder);
        let found = cx.tree.folder(&folder);
        found.is_some_and(|(_, listing)| !SimilarNames::of(&listing).find(name).is_empty())
    };
    !has_file(cx, root, name)
        && (has_near("skills", own) || has_near("commands", &format!("{own}.md")))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | ':')
}

/// `None` for a pattern or a blank, such as `plan-*` or `plan-<n>`.
fn leading_name(text: &str) -> Option<&str> {
    let after = text.trim_start_matches(is_in_name);
    let name = text[..text.len() - after.len()].trim_end_matches(':');
    let is_blank = name.ends_with("-name")
        || ["name", "command", "skill", "foo", "xxx", "x"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name));
    let is_whole = !name.ends_with(['-', '_'])
        && !after.starts_with(['<', '{', '[', '$', '/'])
        && !text[name.len()..].starts_with(":*");
    (name.starts_with(char::is_alphabetic) && is_whole && !is_blank).then_some(name)
}

/// Whether a skill, a command or an agent beside the root has a file of that name.
fn has_file(cx: &Context<'_>, root: &SearchRoot, name: &str) -> bool {
    let (home, own) = (path::folder(&root.path), name.split_once(':').map_or(name, |it| it.1));
    let file = format!("{}.md", own.replace(':', "/"));
    [("skills", own), ("commands", &file), ("agents", &file)]
        .iter()
        .any(|(folder, name)| cx.tree.has(&path::join(home, folder), name))
}

/// It is no example or comment, and is not said to be planned, gone or perhaps absent.
fn is_meant(cx: &Context<'_>, span: Span) -> bool {
    let markdown = &cx.document.file.markdown;
    let sentence = markdown.sentence(span);
    let headings = markdown.headings(span.start).take(2).map(|(_, title)| title);
    let mut near = headings.chain([sentence.before, sentence.after]);
    let is_of_another_time = |text: &str| {
        let text = text.replace(['(', ')'], " ");
        [Keyword::Pending, Keyword::History, Keyword::Gone].iter().any(|it| has_keyword(&text, *it))
    };
    let aside = sentence.after.split_once('(').and_then(|it| it.1.split_once(')'));
    !markdown.teaches_authoring()
        && !aside.is_some_and(|(inside, _)| has_keyword(inside, Keyword::Optional))
        && !markdown.is_in_comment(span.start)
        && !markdown.judge(span).is_only_shown()
        && !near.any(is_of_another_time)
}
