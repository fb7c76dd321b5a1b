//! The Markdown that hovers and completions show. Text from a checked file goes through [`plain`] or [`literal`].

use skillsift_hosts::{Host, Key, Tool, Types};
use skillsift_model::{path, words};
use skillsift_secrets::mask_secrets;
use skillsift_syntax::Unit;

use super::schema::{Definition, definitions};
use super::{Editor, Member, Page};

const LONGEST_QUOTE: usize = 600;

fn excerpt(text: &str) -> String {
    // Masking comes before the cut, so that half a secret is not left unrecognised.
    let masked = mask_secrets(Unit::CodePoints.prefix(text, 2 * LONGEST_QUOTE));
    let kept = Unit::CodePoints.prefix(&masked, LONGEST_QUOTE);
    [kept, if kept.len() < masked.len() { "…" } else { "" }].concat()
}

/// One line in which nothing is markup.
pub(super) fn plain(text: &str) -> String {
    let mut shown = String::new();
    for character in excerpt(text).split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        if "\\`*_[]()<>#|~&$:@".contains(character) {
            shown.push('\\');
        }
        shown.push(character);
    }
    shown
}

/// A code span that its content cannot end.
pub(super) fn literal(text: &str) -> String {
    format!("`{}`", excerpt(text).replace(['`', '\r', '\n'], " "))
}

/// A code block that its content cannot end.
pub(super) fn block(text: &str) -> String {
    whole_block(&excerpt(text), "text")
}

/// The same, however long the text is.
pub(super) fn whole_block(text: &str, language: &str) -> String {
    let text = mask_secrets(text);
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.lines().collect::<Vec<_>>().join("\n"))
}

pub(super) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

pub(super) fn host_names<'h>(hosts: impl IntoIterator<Item = &'h Host>) -> String {
    let mut names: Vec<_> = hosts.into_iter().map(|host| &*host.name).collect();
    names.dedup();
    words::list(names, "and")
}

pub(super) fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub(super) fn tokens(text: &str) -> String {
    format!("about {}", words::count(words::estimate_tokens(text), "token"))
}

impl Page<'_> {
    /// A key's meaning, its limits on this page's hosts, and which hosts honour it.
    pub(super) fn describe_key(&self, keys: &[&str]) -> Option<String> {
        let (own, all) =
            (definitions(&self.readers(), keys), definitions(&self.all_readers(), keys));
        let first = own.first().or(all.first())?;
        let title = format!("**{}**: {}", plain(keys.last()?), first.key.types.in_words());
        let event =
            self.events(keys).first().filter(|_| keys.len() == 2).map(|it| it.1.when.clone());
        let meaning = event.or_else(|| own.iter().chain(&all).find_map(|it| it.key.doc.clone()));
        let limits = own.iter().filter_map(|it| {
            let limits = limits(it);
            (!limits.is_empty())
                .then(|| format!("- {}: {}", capitalized(&it.host.name), limits.join("; ")))
        });
        let mut limits: Vec<_> = limits.collect();
        limits.dedup_by(|a, b| a.split(':').next() == b.split(':').next());
        let honouring =
            host_names(all.iter().filter(|it| it.key.present.is_none()).map(|it| it.host));
        let lacking = self.targets.iter().filter(|target| {
            !target.profile.portable && !own.iter().any(|it| it.host.id == target.id())
        });
        let lacking = host_names(lacking.map(|target| target.host));
        let sentence = |lead: &str, hosts: String| {
            if hosts.is_empty() { hosts } else { format!("{lead} {hosts}.") }
        };
        let hosts = [sentence("Honoured by", honouring), sentence("Not a key in", lacking)];
        Some(paragraphs(
            [title, meaning.unwrap_or_default(), limits.join("\n")].into_iter().chain(hosts),
        ))
    }
}

fn limits(&Definition { host, key, .. }: &Definition) -> Vec<String> {
    let unit = match key.types {
        types if types.has(Types::INTEGER) || types.has(Types::NUMBER) => "",
        types if types.has(Types::LIST) || types.has(Types::MAP) => " entries",
        _ => words::unit(key.unit.unwrap_or(host.unit)).1,
    };
    let bound = |lead: &str, bound: Option<i64>| {
        bound.map(|it| format!("{lead} {}{unit}", words::number(it)))
    };
    let limits = [
        key.missing.as_ref().filter(|outcome| outcome.skips).map(|_| "required".to_owned()),
        key.present.as_ref().map(|outcome| outcome.does.clone()),
        key.instead.as_ref().map(|other| format!("write `{other}` instead")),
        key.needs.as_ref().map(|other| format!("only with `{other}`")),
        values(key),
        key.shape.clone(),
        bound("at least", key.min),
        bound("at most", key.max),
        bound("shows the model the first", key.cut),
    ];
    limits.into_iter().flatten().collect()
}

fn values(key: &Key) -> Option<String> {
    let quoted = key.values.iter().map(|value| format!("`{value}`"));
    (!key.values.is_empty())
        .then(|| words::list(quoted.chain(key.open.then(|| "another value".into())), "or"))
}

/// What a tool does, which hosts have it, and what the others call it.
pub(super) fn describe_tool(name: &str, host: &Host, tool: &Tool) -> String {
    let title = format!("**{}**: a {} in {}", plain(name), tool_noun(tool), host.name);
    let notes = [
        tool.removed.then(|| format!("{} has removed it.", host.name)),
        tool.instead.as_ref().map(|new| format!("Use `{new}`.")),
        tool.withheld.then(|| "An agent never gets it, even when it is listed.".into()),
        tool.specifier.then(|| format!("It takes a specifier: `{name}(…)`.")),
        tool.specifier_of
            .as_ref()
            .map(|other| format!("A specifier is never consulted; that of `{other}` is.")),
    ];
    let others =
        skillsift_hosts::all().iter().filter(|other| other.id != host.id).filter_map(|other| {
            let action = tool.like.first()?;
            let (name, _) = other.tools.current().find(|(_, it)| it.does(action))?;
            Some(format!("`{name}` in {}", other.name))
        });
    let others: Vec<_> = others.collect();
    let others = if others.is_empty() {
        String::new()
    } else {
        format!("Elsewhere: {}.", others.join(", "))
    };
    let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" ");
    paragraphs([title, tool.doc.clone().unwrap_or_default(), notes, others])
}

pub(super) fn tool_noun(tool: &Tool) -> &'static str {
    if tool.category { "category of tools" } else { "tool" }
}

impl Editor<'_> {
    pub(super) fn describe_item(&self, member: &Member) -> String {
        let Some(summary) = &member.summary else { return String::new() };
        let file = literal(&path::relative(&summary.path, self.folder));
        let title = format!("**{}**: {} in {file}", plain(&summary.name), summary.kind.as_str());
        let skipped = summary.statuses.iter().filter_map(|status| {
            Some(format!(
                "Not loaded by {}: {}.",
                status.target.subject(),
                plain(status.skipped.as_ref()?)
            ))
        });
        let body = format!("Its body is about {}.", words::count(summary.body_tokens, "token"));
        let description = plain(summary.description.as_deref().unwrap_or("It has no description."));
        paragraphs([title, description, body].into_iter().chain(skipped))
    }
}
