//! Values: a key's choices, tools, MCP servers, and the names of skills and agents.

use skillsift_hosts::{Host, Kind, McpStyle, Role, Split, Types};
use skillsift_model::setup::configured::Server;
use skillsift_model::tools::{in_tool_name, mcp_entry};
use skillsift_syntax::{Span, yaml};

use super::{Completion, CompletionKind, word_at};
use crate::Page;
use crate::cursor::Surround;
use crate::markup::{describe_tool, tool_noun};
use crate::names::{is_name_character, kinds_for, kinds_in_specifier};
use crate::page::touches;
use crate::rename::entry_of;
use crate::schema::{Definition, definitions};

impl Page<'_> {
    /// For the value of the last of `keys`. `typed` is its text on this line, up to the cursor.
    pub(super) fn values(&self, keys: &[&str], typed: Span, surround: Surround) -> Vec<Completion> {
        let Span { start, end: offset } = typed;
        let text = self.text();
        let typed = &text[start..offset];
        let defined = definitions(&self.readers(), keys);
        if let Some((call, _)) = typed.rsplit_once('(').filter(|(_, inside)| !inside.contains(')'))
        {
            let kinds =
                call.rsplit(|c: char| !c.is_alphanumeric()).next().and_then(kinds_in_specifier);
            let word = word_at(text, offset, is_name_character);
            return kinds
                .filter(|_| defined.iter().any(Definition::lists_tools))
                .map_or(Vec::new(), |it| self.names(it, word));
        }
        let word = word_at(text, offset, |c| !c.is_whitespace() && !",|[](){}\"'".contains(c));
        let word = Span::new(word.start.max(start), word.end);
        if typed.contains('$') || text[word].starts_with('.') {
            return self.in_body(offset, None);
        }
        let before = text[start..word.start].trim_end_matches(['"', '\'', ' ']);
        let is_list = |it: &Definition| it.key.types.has(Types::LIST) || it.lists_tools();
        let opens_item = |it: &Definition| {
            is_list(it)
                && (before.ends_with([',', '['])
                    || matches!(it.key.split, Split::Space | Split::CommaOrSpace))
        };
        if !before.is_empty() && !before.ends_with('|') && !defined.iter().any(opens_item) {
            return Vec::new();
        }
        let mut found: Vec<_> =
            defined.iter().flat_map(|it| self.choices(keys, it, word, surround)).collect();
        let listed = self.listed(keys, &defined, offset);
        found.retain(|it| {
            !listed.contains(&&*it.label)
                && !before.split([',', '|', ' ', '[', '"', '\'']).any(|word| word == it.label)
        });
        if surround == Surround::Yaml {
            found.iter_mut().for_each(|completion| spell_for_yaml(completion, &text[..word.start]));
            let is_fresh = keys.len() == 1 && word.is_empty() && typed.trim().is_empty();
            let takes_list = defined.iter().any(|it| it.key.types.has(Types::LIST));
            if is_fresh && takes_list && !found.is_empty() && text[..start].ends_with(':') {
                found.insert(0, self.block_list(Span::new(start, offset)));
            }
        }
        found
    }

    /// It comes first, so that Enter after `tools: ` starts a new line and grants nothing.
    fn block_list(&self, blank: Span) -> Completion {
        Completion {
            insert: format!("{}  - ", self.document.file.newline()),
            filter: Some(self.text()[blank].to_owned() + "-"),
            ..Completion::new(CompletionKind::List, "- …", blank).detail("one on each line")
        }
    }

    /// The other items of the list at the cursor.
    fn listed(&self, keys: &[&str], defined: &[Definition], offset: usize) -> Vec<&str> {
        let value = self.document.data().at(keys);
        let items = value
            .zip(defined.first())
            .map_or(Vec::new(), |(value, it)| self.list_items(value, it.key));
        items
            .into_iter()
            .filter(|&item| !touches(item, offset))
            .map(|item| &self.text()[item])
            .collect()
    }

    pub(super) fn choices(
        &self,
        keys: &[&str],
        definition: &Definition,
        word: Span,
        surround: Surround,
    ) -> Vec<Completion> {
        let types = definition.key.types;
        let mut found = self.strings(keys, definition, word);
        for completion in &mut found {
            completion.insert = surround.spell(&completion.insert);
            if surround == Surround::Nothing && !types.has(Types::STRING) {
                completion.insert = format!("[{}]", completion.insert);
            }
        }
        if types.has(Types::BOOL) && types != Types::ANY {
            found.extend(["true", "false"].map(|it| choice(definition, it, word)));
        }
        found
    }

    fn strings(&self, keys: &[&str], definition: &Definition, word: Span) -> Vec<Completion> {
        let Definition { host, key, .. } = *definition;
        let value = |label: &str| Completion::new(CompletionKind::Value, label, word);
        if definition.lists_tools() {
            return self.tools(definition, word);
        }
        if let Some(kinds) = key.role.and_then(kinds_for) {
            let builtins = host
                .markdown(Kind::Agent)
                .filter(|_| kinds == [Kind::Agent])
                .into_iter()
                .flat_map(|it| &it.builtins);
            let builtins = builtins.map(|name| {
                Completion::new(CompletionKind::Name, name, word)
                    .detail(format!("built into {}", host.name))
            });
            return self.names(kinds, word).into_iter().chain(builtins).collect();
        }
        match keys {
            ["hooks", _, "matcher"] => self.matcher_subjects(keys, word),
            ["name"] if self.item().kind.has(skillsift_hosts::Capability::Name) => {
                vec![value(entry_of(self.item()).1)]
            }
            ["mcpServers"] if key.types.has(Types::LIST) => self.servers(host, word),
            _ => {
                let choices = key.values.iter().map(|it| choice(definition, it, word));
                choices.chain(self.switched_names(definition, keys, word)).collect()
            }
        }
    }

    pub(super) fn servers(&self, host: &Host, word: Span) -> Vec<Completion> {
        let offer =
            |server| Completion::new(CompletionKind::Group, server, word).detail("MCP server");
        self.mcp_servers(host).into_iter().map(offer).collect()
    }

    fn tools(&self, definition: &Definition, word: Span) -> Vec<Completion> {
        let host = definition.host;
        let is_grant = definition.key.role == Some(Role::GrantTools);
        let current = host.tools.current().filter(|(_, tool)| !(is_grant && tool.withheld));
        let known = current.map(|(name, tool)| {
            let completion = Completion::new(
                if tool.category { CompletionKind::Group } else { CompletionKind::Tool },
                name,
                word,
            );
            completion
                .detail(format!("{} {}", host.name, tool_noun(tool)))
                .doc(describe_tool(name, host, tool))
        });
        let own = self.settings().tools.iter();
        let own = own.map(|name| {
            Completion::new(CompletionKind::Tool, name, word).detail("the project's own tool")
        });
        let servers = self.mcp_entries_of(host).into_iter().map(|(entry, server)| {
            Completion::new(CompletionKind::Group, entry, word)
                .detail(format!("every tool of the MCP server {server}"))
        });
        known.chain(own).chain(servers).collect()
    }

    pub(super) fn names(&self, kinds: &[Kind], word: Span) -> Vec<Completion> {
        let complete = |member: &crate::Member| {
            let summary = member.summary.as_ref()?;
            let is_own = |id| self.targets.iter().any(|own| own.id() == id);
            let mut own_hosts = summary.statuses.iter().filter(|it| is_own(it.target.id()));
            let name = own_hosts.next().map_or(&summary.name, |status| &status.identity);
            Some(
                Completion::new(CompletionKind::Name, name, word)
                    .detail(summary.kind.as_str())
                    .doc(self.editor.describe_item(member)),
            )
        };
        self.nameable(kinds).into_iter().filter_map(complete).collect()
    }

    /// For each MCP server, the entry that grants all its tools, and its name.
    pub(crate) fn mcp_entries(&self) -> Vec<(String, String)> {
        self.readers().into_iter().flat_map(|(host, _)| self.mcp_entries_of(host)).collect()
    }

    fn mcp_entries_of(&self, host: &Host) -> Vec<(String, String)> {
        let package =
            self.targets.iter().find(|target| target.id() == host.id).and_then(|it| it.package());
        let entry = |server: String| {
            let entry = match host.tools.mcp? {
                McpStyle::DoubleUnderscore => {
                    let is_bundled = |_: &_| !self.settings().mcp_servers.contains(&server);
                    let full = package
                        .filter(is_bundled)
                        .map_or(server.clone(), |it| format!("plugin_{}_{server}", it.name));
                    format!("mcp__{}", in_tool_name(&full))
                }
                style => mcp_entry(style, &server, "*"),
            };
            Some((entry, server))
        };
        self.mcp_servers(host).into_iter().filter_map(entry).collect()
    }

    fn mcp_servers(&self, host: &Host) -> Vec<String> {
        let target = self.item().target(host.id);
        let configured =
            target.iter().flat_map(|it| Server::all(self.editor.tree, self.item(), it));
        configured
            .map(|server| server.name)
            .chain(self.settings().mcp_servers.iter().cloned())
            .collect()
    }
}

fn choice(definition: &Definition, label: &str, word: Span) -> Completion {
    let doc = definition.key.doc.clone().unwrap_or_default();
    Completion::new(CompletionKind::Value, label, word).detail(&definition.host.name).doc(doc)
}

/// Puts a blank after a colon, and quotes around what a plain value in a list cannot hold.
fn spell_for_yaml(completion: &mut Completion, before: &str) {
    if completion.insert.contains(['[', ',', '#']) && !before.ends_with(['"', '\'']) {
        completion.insert = yaml::quote(&completion.insert);
    }
    if before.ends_with(':') {
        completion.insert.insert(0, ' ');
    }
}
