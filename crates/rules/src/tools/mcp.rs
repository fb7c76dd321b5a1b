//! Entries that name the tools of MCP servers.

use skillsift_hosts::{McpStyle, Outcome, Role, Severity, Tools};
use skillsift_model::setup::configured::Server;
use skillsift_model::similar::is_same_word;
use skillsift_model::tools::{in_tool_name, lookup, mcp_entry};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target, path, suggest};
use skillsift_syntax::Span;

use super::lists::INEFFECTIVE_TOOL;
use super::resolve::{live_names, near_miss, unresolved};
use super::{List, ToolEntry, Verdict};
use crate::{Context, MAX_FINDINGS, Rule, declare_rule};

declare_rule! {
    /// Finds an MCP server's name that is a near miss of one that the project configures.
    ///
    /// ## Why it matters
    /// The entry matches no tool. A server with no close name is not reported, since users configure
    /// servers of their own. In a Claude Code plugin, the tools of a bundled server are named
    /// `mcp__plugin_<plugin>_<server>__<tool>`, in a list and in the body alike.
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
pub(super) struct Servers(Vec<(skillsift_hosts::HostId, Vec<Server>)>);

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

/// The server and the tool, or `*`, of an entry in any host's spelling.
pub(super) fn split_any(name: &str) -> Option<(&str, &str)> {
    let styles = [McpStyle::DoubleUnderscore, McpStyle::Underscore, McpStyle::Slash];
    let (server, tool) = styles.into_iter().find_map(|style| split(style, name))?;
    Some((server, if tool.is_empty() { "*" } else { tool }))
}

pub(super) fn is_entry(tools: &Tools, name: &str) -> bool {
    tools.mcp.is_some_and(|style| split(style, name).is_some())
}

/// A verdict on an entry in another host's spelling.
pub(super) fn respell(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (own, name) = (list.target.host.tools.mcp?, entry.name());
    let what = || format!("{} is not how this host names an MCP tool", code(name));
    let (server, tool) = split_any(name)?;
    // VS Code's `owner/server/tool` starts with where the server is published.
    let server = if own == McpStyle::Slash { server } else { path::name(server) };
    let meant = mcp_entry(own, server, tool);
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
        return Some(near_miss(list, entry, &mcp_entry(style, server, meant)));
    }
    let known = servers.of(cx, target);
    let bundled = target.package().filter(|_| style == McpStyle::DoubleUnderscore);
    let prefix = bundled
        .map(|package| format!("plugin_{}_", in_tool_name(&package.name)))
        .unwrap_or_default();
    let bare = server.strip_prefix(&prefix).unwrap_or(server);
    let is_prefixed = bare != server;
    let suggesting = |what, does, meant: &str| {
        verdict(UNKNOWN_MCP_SERVER, what, does, format!("did you mean {}?", code(meant)))
    };
    // VS Code writes a server's name in lower case, with hyphens for spaces.
    let is_named = |known: &&Server| {
        known.name == bare
            || style == McpStyle::Slash && known.name.to_lowercase().replace(' ', "-") == bare
    };
    if let Some(found) = known.iter().find(is_named) {
        let full = with_server(&format!("{prefix}{server}"));
        if bundled.is_none() || is_prefixed || found.file.is_none() {
            return check_offered(list, found, tool);
        }
        let what = format!("the plugin's own server {} has a longer name here", code(server));
        let verdict = suggesting(what, "matches it only to a server of the user's", &full);
        return list
            .entries
            .iter()
            .all(|other| other.name() != full)
            .then(|| verdict.instead(entry, &full));
    }
    if let Some(near) = suggest::nearest(bare, known.iter().map(|known| &*known.name)) {
        let what = format!("the project configures no MCP server {}", code(server));
        let meant = with_server(&format!("{prefix}{near}"));
        let verdict = suggesting(what, "matches the entry to nothing", &meant);
        return Some(if is_same_word(bare, near) {
            verdict.instead(entry, &meant)
        } else {
            verdict
        });
    }
    if is_prefixed && known.iter().any(|known| known.file.is_some()) {
        let what = format!("the plugin has no MCP server {}", code(bare));
        return Some(verdict(
            UNKNOWN_MCP_SERVER,
            what,
            "matches the entry to nothing",
            "name one of its servers".into(),
        ));
    }
    let sets = live_names(tools).filter(|name| {
        style == McpStyle::Slash && lookup(tools, name).is_some_and(|set| set.is_current())
    });
    suggest::nearest(server, sets).map(|set| near_miss(list, entry, &with_server(set)))
}

/// A plugin's body that calls a tool of the plugin's own server by its short name.
pub(super) fn check_body(cx: &mut Context<'_>) {
    let (text, body) = (cx.document.text(), cx.document.body());
    let is_prefixing = |it: &&Target| {
        it.host.tools.mcp == Some(McpStyle::DoubleUnderscore) && it.package().is_some()
    };
    let Some(target) = cx.targets.iter().find(is_prefixing) else { return };
    // A list in the frontmatter has a finding of its own.
    if !text[body].contains("mcp__")
        || text.contains("mcp__plugin_")
        || text[..body.start].contains("mcp__")
    {
        return;
    }
    let plugin = target.package().map(|it| in_tool_name(&it.name)).unwrap_or_default();
    for server in Servers::default().of(cx, target).iter().filter(|it| it.file.is_some()) {
        let (short, full) =
            (format!("mcp__{}__", server.name), format!("mcp__plugin_{plugin}_{}__", server.name));
        let places =
            text[body].match_indices(&short).map(|(at, _)| Span::at(body.start + at, short.len()));
        let Some(first) = places
            .clone()
            .take(MAX_FINDINGS)
            .find(|it| !cx.document.file.markdown.judge(*it).is_only_shown())
        else {
            continue;
        };
        let what = format!("the plugin's own server {} has a longer name here", code(&server.name));
        let outcome = Outcome::new(
            Severity::Warning,
            "has no tool of this name once the plugin is installed",
        );
        cx.report_for(target, UNKNOWN_MCP_SERVER, first, what, &outcome)
            .help(format!("write {}", code(&full)))
            .unsafe_fix(
                "Write the tools' full names",
                places.map(|span| Edit::replace(span, &full)),
            );
    }
}

fn verdict(rule: &'static Rule, what: String, does: &str, help: String) -> Verdict {
    Verdict::new(rule, what, Outcome::new(Severity::Warning, does), help)
}

/// The project may switch its own server off, or take only some of its tools.
fn check_offered(list: &List<'_>, server: &Server, tool: &str) -> Option<Verdict> {
    let name = code(&server.name);
    let (what, file) = match &server.switched_off_in {
        _ if list.role == Role::DenyTools => return None,
        Some(file) => (format!("the server {name} is switched off"), file),
        None if tool.is_empty() || tool.contains('*') || server.offers(tool) => return None,
        None => {
            (format!("the server {name} is set up without {}", code(tool)), server.file.as_ref()?)
        }
    };
    let help = format!("remove the entry, or change {}", code(path::name(file)));
    Some(verdict(INEFFECTIVE_TOOL, what, "has no such tool to give", help))
}

impl Servers {
    fn of(&mut self, cx: &Context<'_>, target: &Target) -> &[Server] {
        let index = self.0.iter().position(|(host, _)| *host == target.id()).unwrap_or_else(|| {
            let mut all: Vec<_> =
                cx.settings.mcp_servers.iter().map(|name| Server::named(name)).collect();
            all.extend(Server::inline(cx.document));
            all.extend(Server::all(cx.tree, cx.item, target));
            if target.host.tools.mcp == Some(McpStyle::DoubleUnderscore) {
                all.iter_mut().for_each(|server| server.name = in_tool_name(&server.name));
            }
            self.0.push((target.id(), all));
            self.0.len() - 1
        });
        &self.0[index].1
    }
}
