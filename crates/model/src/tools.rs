//! Lists of tools: their entries in any spelling, and what an agent gets by them.

use skillsift_hosts::{Defect, Globs, Key, McpStyle, Role, Split, Tool, Tools, Types};
use skillsift_syntax::{Entry, Node, Span, Style, line_at};

use crate::{Document, Target};

/// No host has a use for more entries than this, so the rest are not judged.
pub const MAX_ENTRIES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolEntry<'a> {
    pub text: &'a str,
    /// Where `text` stands; the whole value where escapes or folding hide it.
    pub span: Span,
}

impl<'a> ToolEntry<'a> {
    /// `Bash` of `Bash(git *)`.
    pub fn name(&self) -> &'a str {
        self.text.split('(').next().unwrap_or(self.text).trim_end()
    }

    /// `git *` of `Bash(git *)`.
    pub fn specifier(&self) -> Option<&'a str> {
        self.text.split_once('(')?.1.strip_suffix(')')
    }
}

/// What an agent can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Granted {
    /// The host's own tools that it gets, by today's names. Those of MCP servers are left out.
    Tools(Vec<&'static str>),
    /// The host does not start it, since no entry of its list gives it a tool.
    Refused,
}

pub fn granted(target: &Target, document: &Document<'_>) -> Granted {
    let tools = &*target.host.tools;
    let keyed = |role| {
        target.profile.keys_for(role).find_map(|(name, key)| Some((key, document.entry(name)?)))
    };
    let listed = |role| keyed(role).map(|(key, entry)| read(target, document, key, entry));
    let is_given = |name: &&str| tools.names[*name].is_current() && !tools.names[*name].withheld;
    let all = || tools.names.keys().map(String::as_str).filter(is_given).filter(|it| *it != "*");
    let has_all = |entry: &ToolEntry<'_>| {
        entry.text == "*" && (tools.globs != Globs::Nowhere || tools.names.contains_key("*"))
    };
    // `*` stands for no list at all, and so undoes a list that denies.
    let denied =
        listed(Role::DenyTools).filter(|list| !list.iter().any(has_all)).unwrap_or_default();
    let resolve = |entry: &ToolEntry<'_>| {
        current_name(tools, entry.name())
            .filter(|_| entry.specifier().is_some() || !entry.text.contains('('))
    };
    let gone: Vec<_> = denied.iter().filter_map(resolve).collect();
    let is_left = |name: &&str| !gone.contains(name);
    let mut names: Vec<_> = match listed(Role::GrantTools) {
        Some(mut list) if !list.iter().any(has_all) => {
            // An entry that is denied by its own name is not missed.
            let denies = |entry: &ToolEntry<'_>, other: &ToolEntry<'_>| {
                let today = resolve(other).filter(|_| other.specifier().is_none());
                [entry.text, entry.name()].contains(&today.unwrap_or(other.text))
            };
            list.retain(|entry| !denied.iter().any(|other| denies(entry, other)));
            let own: Vec<_> =
                list.iter().filter_map(resolve).filter(is_given).filter(is_left).collect();
            let has_hope = list.is_empty() || list.iter().any(|it| it.text.starts_with("mcp__"));
            if own.is_empty() && !has_hope && target.on(Defect::NoToolResolves).is_some() {
                return Granted::Refused;
            }
            all().filter(|name| own.contains(name)).collect()
        }
        // The agent that it inherits from has no tool that yields to another.
        _ => all().filter(is_left).filter(|name| tools.names[*name].yields_to.is_none()).collect(),
    };
    if let Some((_, switches)) = keyed(Role::SwitchTools) {
        names.retain(|name| {
            let matches =
                |it: &&Entry<'_>| it.key == "*" || current_name(tools, &it.key) == Some(name);
            switches
                .value
                .entries()
                .iter()
                .rfind(matches)
                .is_none_or(|it| it.value.boolean() != Some(false))
        });
    }
    for (key_name, key) in target.profile.keys.iter().filter(|(_, key)| key.types.has(Types::MAP)) {
        if let Some(rules) = document.data().get(key_name).filter(|_| !key.limits_with.is_empty()) {
            names.retain(|name| !is_refused(rules, name, &key.limits_with));
        }
    }
    let stands = |name: &&&str| {
        tools.names[**name].yields_to.as_deref().is_none_or(|it| !names.contains(&it))
    };
    Granted::Tools(names.iter().filter(stands).copied().collect())
}

/// A tool is not offered if the last rule for it refuses all of it: `edit: deny`, `bash: { "*": deny }`.
fn is_refused(rules: &Node<'_>, tool: &str, refusals: &[String]) -> bool {
    let last = rules
        .entries()
        .iter()
        .rfind(|it| it.key == "*" || it.key == tool)
        .map_or(rules, |it| &it.value);
    let action = match last.entries().last() {
        Some(pattern) => pattern.value.text().filter(|_| pattern.key == "*"),
        None => last.text(),
    };
    action.is_some_and(|action| refusals.iter().any(|it| it == action))
}

/// The tool that a host takes `name` for.
pub fn lookup(tools: &'static Tools, name: &str) -> Option<&'static Tool> {
    find(tools, name).map(|(_, tool)| tool)
}

/// Today's name of the tool that `name` gives: `Agent` for `Task`, and nothing for a removed one.
pub fn current_name(tools: &'static Tools, name: &str) -> Option<&'static str> {
    // `search/codebase` is a member of the set `search`.
    let set = name.split_once('/').filter(|_| tools.mcp == Some(McpStyle::Slash));
    let (known, tool) =
        find(tools, set.map_or(name, |(set, _)| set)).filter(|(_, tool)| !tool.removed)?;
    Some(tool.instead.as_ref().unwrap_or(known))
}

/// [`lookup`], with the name as the host spells it.
pub fn find(tools: &'static Tools, name: &str) -> Option<(&'static String, &'static Tool)> {
    let is_alike = |(known, _): &(&String, _)| tools.any_case && known.eq_ignore_ascii_case(name);
    tools.names.get_key_value(name).or_else(|| tools.names.iter().find(is_alike))
}

/// The entry for one tool of an MCP server.
pub fn mcp_entry(style: McpStyle, server: &str, tool: &str) -> String {
    match style {
        McpStyle::DoubleUnderscore => format!("mcp__{server}__{tool}"),
        McpStyle::Underscore => format!("mcp_{server}_{tool}"),
        McpStyle::Slash => format!("{server}/{tool}"),
    }
}

/// A server's name as it stands in `mcp__server__tool`: `tide.tables` is `tide_tables`.
pub fn in_tool_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// The entries under one key, as the target reads them.
pub fn read<'a>(
    target: &Target,
    document: &Document<'a>,
    key: &Key,
    entry: &'a Entry<'a>,
) -> Vec<ToolEntry<'a>> {
    let is_text = entry.value.string().is_some() || entry.value.is_list();
    match key.role {
        Some(Role::SwitchTools) => {
            let named = |it: &'a Entry<'a>| ToolEntry { text: &it.key, span: it.key_span };
            entry.value.entries().iter().take(MAX_ENTRIES).map(named).collect()
        }
        _ if target.profile.own_reader => on_line(document.text(), entry),
        _ if target.host.tools.blank_grants_none && !is_text => Vec::new(),
        _ => entries(document.text(), &entry.value, key.split),
    }
}

/// The entries of a string or a list. Separators inside parentheses do not count.
pub fn entries<'a>(source: &str, value: &'a Node<'_>, split: Split) -> Vec<ToolEntry<'a>> {
    let mut found = Vec::new();
    for node in value
        .one_or_many()
        .filter(|node| node.style != Style::Recovered || !source[node.span].starts_with('['))
    {
        let Some(text) = node.text() else { continue };
        let mut rest = node.span;
        for text in parts(text, split).take(MAX_ENTRIES.saturating_sub(found.len())) {
            let span = source[rest].find(text).map(|at| Span::at(rest.start + at, text.len()));
            rest.start = span.map_or(rest.start, |span| span.end);
            found.push(ToolEntry { text, span: span.unwrap_or(node.span) });
        }
    }
    found
}

/// The words on the key's own line, punctuation and all, as a line reader sees them.
fn on_line<'a>(source: &'a str, entry: &Entry<'_>) -> Vec<ToolEntry<'a>> {
    let rest = &source[entry.key_span.end..line_at(source, entry.key_span.end).end];
    let words =
        rest.trim_start_matches([' ', ':']).split_whitespace().take_while(|word| *word != "#");
    words.take(MAX_ENTRIES).map(|text| ToolEntry { text, span: Span::of(source, text) }).collect()
}

fn parts(text: &str, split: Split) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let (comma, blank) = (character == ',', character.is_whitespace());
        depth == 0
            && match split {
                Split::Comma | Split::CommaWithQuotes => comma,
                Split::Space => blank,
                Split::CommaOrSpace => comma || character == ' ',
            }
    };
    let quotes: &[char] = if split == Split::CommaWithQuotes { &['\'', '"'] } else { &[] };
    text.split(separates)
        .map(move |part| part.trim().trim_matches(quotes))
        .filter(|part| !part.is_empty())
}
