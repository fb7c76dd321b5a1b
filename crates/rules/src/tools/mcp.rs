//! Entries that name the tools of MCP servers.

use skillsift_hosts::{Format, McpStyle, Outcome, Role, Severity, Tools};
use skillsift_model::tools::lookup;
use skillsift_model::words::code;
use skillsift_model::{Document, Item, MAX_FILE_BYTES, Target, Tree, decode, path, suggest};
use skillsift_syntax::Node;

use super::resolve::{live_names, near_miss, unresolved};
use super::{List, ToolEntry, Verdict};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds an MCP server's name that is a near miss of one that the project configures.
    ///
    /// ## Why it matters
    /// The entry matches no tool. A server with no close name is not reported, since users configure
    /// servers of their own. In a Claude Code plugin, the tools of a bundled server are named
    /// `mcp__plugin_<plugin>_<server>__<tool>`.
    ///
    /// ## Example
    /// ```json title=".mcp.json"
    /// { "mcpServers": { "tariffs": { "command": "tariffs" } } }
    /// ```
    ///
    /// ```markdown title=".claude/agents/pricer.md"
    /// ---
    /// tools: Read, mcp__tarifs__lookup
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/pricer.md"
    /// ---
    /// tools: Read, mcp__tariffs__lookup
    /// ---
    /// ```
    UNKNOWN_MCP_SERVER, "unknown-mcp-server", Tools
}

/// Each target's configured servers, read when an entry first needs them.
#[derive(Default)]
pub(super) struct Servers(Vec<(skillsift_hosts::HostId, Vec<String>)>);

/// The servers that the item's project or package configures for this target.
pub fn configured_servers(tree: &Tree, item: &Item, target: &Target) -> Vec<String> {
    let base = target
        .root_match
        .as_ref()
        .map_or(&item.boundary, |root_match| &root_match.search_root.base);
    let mut names = Vec::new();
    for file in target.host.tools.mcp_files.iter().map(|file| path::join(base, file)) {
        let Ok(bytes) = tree.read(&file, &item.boundary, MAX_FILE_BYTES) else { continue };
        let text = decode(&bytes).text;
        let document = Document::parse(&*file, &text, Format::Json);
        let data = document.data();
        let bare = file.ends_with("/.mcp.json").then_some(data);
        names.extend(
            data.get("mcpServers").or(data.get("servers")).or(bare).into_iter().flat_map(keys),
        );
    }
    names
}

fn keys<'n>(map: &'n Node<'_>) -> impl Iterator<Item = String> + 'n {
    map.entries().iter().map(|entry| entry.key.to_string())
}

pub(super) fn spell(style: McpStyle, server: &str, tool: &str) -> String {
    match style {
        McpStyle::DoubleUnderscore => format!("mcp__{server}__{tool}"),
        McpStyle::Underscore => format!("mcp_{server}_{tool}"),
        McpStyle::Slash => format!("{server}/{tool}"),
    }
}

/// The server and the tool, which is empty where the entry stands for the whole server.
fn split(style: McpStyle, name: &str) -> Option<(&str, &str)> {
    let (server, tool) = match style {
        McpStyle::DoubleUnderscore => {
            let rest = name.strip_prefix("mcp__")?;
            rest.split_once("__").unwrap_or((rest, ""))
        }
        McpStyle::Underscore if name == "mcp_*" => ("*", ""),
        McpStyle::Underscore => name
            .strip_prefix("mcp_")?
            .split_once('_')
            .filter(|(_, tool)| !tool.trim_matches('_').is_empty())?,
        McpStyle::Slash => name.rsplit_once('/')?,
    };
    let is_name = |part: &str| {
        part.chars().all(|c| c.is_alphanumeric() || "_.:-*".contains(c) || style == McpStyle::Slash)
    };
    (!server.is_empty() && is_name(server) && is_name(tool)).then_some((server, tool))
}

pub(super) fn is_entry(tools: &Tools, name: &str) -> bool {
    tools.mcp.is_some_and(|style| split(style, name).is_some())
}

/// A verdict on an entry in another host's spelling.
pub(super) fn respell(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (own, name) = (list.target.host.tools.mcp?, entry.name());
    let what = || format!("{} is not how this host names an MCP tool", code(name));
    let styles = [McpStyle::DoubleUnderscore, McpStyle::Underscore, McpStyle::Slash];
    let (server, tool) = styles.into_iter().find_map(|style| split(style, name))?;
    let meant = spell(own, server, if tool.is_empty() { "*" } else { tool });
    Some(unresolved(list, what(), format!("write {}", code(&meant))).instead(entry, &meant))
}

pub(super) fn judge(
    cx: &Context<'_>,
    list: &List<'_>,
    entry: &ToolEntry<'_>,
    servers: &mut Servers,
) -> Option<Verdict> {
    let (target, name) = (list.target, entry.name());
    let tools = &target.host.tools;
    let style = tools.mcp?;
    let (server, tool) = split(style, name)?;
    let with_server = |other: &str| name.replacen(server, other, 1);
    if server.contains('*') {
        let what = format!("{} has a glob for its server, which may only deny tools", code(name));
        return (list.role == Role::ApproveTools)
            .then(|| unresolved(list, what, "name the server"));
    }
    if style == McpStyle::Slash && lookup(tools, server).is_some() {
        let is_member = live_names(tools).any(|known| known == tool);
        let meant = suggest::nearest(tool, live_names(tools)).filter(|_| !is_member)?;
        return Some(near_miss(list, entry, &spell(style, server, meant)));
    }
    let known = servers.of(cx, target);
    let bundled = target.package().filter(|_| style == McpStyle::DoubleUnderscore);
    let prefix = bundled.map(|package| format!("plugin_{}_", package.name)).unwrap_or_default();
    let is_known = |server: &str| known.iter().any(|known| known == server);
    let (what, meant, does) = if bundled.is_some()
        && is_known(server)
        && !cx.settings.mcp_servers.iter().any(|own| own == server)
    {
        let full = with_server(&format!("{prefix}{server}"));
        if list.entries.iter().any(|other| other.name() == full) {
            return None;
        }
        (
            format!("the plugin's own server {} has a longer name here", code(server)),
            full,
            "matches it only to a server of the user's",
        )
    } else if is_known(server) || server.strip_prefix(&prefix).is_some_and(is_known) {
        return None;
    } else if let Some(near) = suggest::nearest(
        server.strip_prefix(&prefix).unwrap_or(server),
        known.iter().map(String::as_str),
    ) {
        (
            format!("the project configures no MCP server {}", code(server)),
            with_server(&format!("{prefix}{near}")),
            "matches the entry to nothing",
        )
    } else {
        let sets = live_names(tools).filter(|name| {
            style == McpStyle::Slash && lookup(tools, name).is_some_and(|set| set.is_current())
        });
        return suggest::nearest(server, sets).map(|set| near_miss(list, entry, &with_server(set)));
    };
    let outcome = Outcome::new(Severity::Warning, does);
    let verdict = Verdict {
        rule: UNKNOWN_MCP_SERVER,
        what,
        outcome,
        help: format!("did you mean {}?", code(&meant)),
        replacement: None,
        owner: None,
    };
    Some(verdict.instead(entry, &meant))
}

impl Servers {
    fn of(&mut self, cx: &Context<'_>, target: &Target) -> &[String] {
        let index = self.0.iter().position(|(host, _)| *host == target.id()).unwrap_or_else(|| {
            let mut names = configured_servers(cx.tree, cx.item, target);
            names.extend(cx.settings.mcp_servers.iter().cloned());
            for inline in ["mcpServers", "mcp_servers", "mcp-servers"]
                .iter()
                .filter_map(|key| cx.document.data().get(key))
            {
                names.extend(inline.items().iter().chain([inline]).flat_map(keys));
            }
            // In a tool's name, Claude Code turns every other character into `_`.
            if target.host.tools.mcp == Some(McpStyle::DoubleUnderscore) {
                for name in &mut names {
                    *name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
                }
            }
            self.0.push((target.id(), names));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}
