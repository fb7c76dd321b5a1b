//! Entries of MCP servers that the host cannot start as they are written.

use skillsift_hosts::{Format, Kind, Severity};
use skillsift_model::setup::servers::{entries, is_server};
use skillsift_model::suggest;
use skillsift_model::words::{code, number};
use skillsift_model::{Edit, Target, edits};
use skillsift_syntax::{Entry, Node, json};

use super::events::WRONG_TIME_UNIT;
use super::readers::{Readers, is_comment};
use super::server_variables::{self, servers};
use crate::manifest::keys::check_part;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds an MCP server that the host skips or cannot start as it is written.
    ///
    /// ## Why it matters
    /// The session starts without the server's tools. Claude Code takes an entry with no `type` for
    /// a local program, even if it has a `url`. No shell reads `command`, so arguments in it become
    /// part of the program's name, except in Cursor. Some names are reserved, and some break a host's
    /// tool names.
    ///
    /// ## Example
    /// ```json title=".mcp.json"
    /// { "mcpServers": { "tides": { "url": "https://mcp.example.com/tides" } } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".mcp.json"
    /// { "mcpServers": { "tides": { "type": "http", "url": "https://mcp.example.com/tides" } } }
    /// ```
    UNSTARTABLE_SERVER, "unstartable-server", Frontmatter
}

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers) {
    let Some(first) = readers.targets.first() else { return };
    let (data, own) = (cx.document.data(), servers(first));
    let table = data.get(&own.key);
    let is_manifest = cx.item.kind == Kind::Manifest;
    if is_manifest && table.is_none() {
        return;
    }
    // The file's own profile describes neither a bare map nor the servers in a manifest.
    let is_bare = table.is_none() && data.entries().iter().any(|entry| is_server(&entry));
    let is_described =
        cx.targets[0].profile.keys.get(&own.key).is_some_and(|it| !it.keys.is_empty());
    if ((is_bare && own.may_be_bare) || !is_described)
        && let Some(key) = first.profile.keys.get(&own.key).filter(|key| !key.keys.is_empty())
        && let Some(target) = cx.targets.iter().find(|target| target.id() == first.id())
    {
        let is_typed = |entry: &&Entry<'_>| table.is_some() || is_server(entry);
        for server in table.unwrap_or(data).entries().iter().filter(is_typed) {
            let each = &key.keys["*"];
            check_part(cx, target, &server.value, server.key_span, &each.keys, Some(each));
        }
    }
    if is_bare && cx.item.kind == Kind::Mcp {
        check_bare(cx, readers, data);
    }
    table.inspect(|table| check_second_table(cx, readers, table));
    for server in entries(data, own).into_iter().filter(|entry| !is_comment(entry)) {
        check_server(cx, readers, server);
        if server.value.get_boolean("enabled") != Some(false) {
            server_variables::check(cx, readers, server);
        }
    }
}

/// Servers under another host's key or under none, beside the host's own table, which lacks them.
fn check_second_table(cx: &mut Context<'_>, readers: &Readers, own: &Node<'_>) {
    let (data, key) = (cx.document.data(), &servers(&readers.targets[0]).key);
    let is_other = |it: &&Entry<'_>| {
        it.key != **key
            && !it.key.starts_with('_')
            && suggest::nearest(&it.key, ["mcpServers", "servers"]).is_some()
    };
    let others = data.entries().iter().filter(is_other);
    let others = others.map(|other| (format!("under {}", code(&other.key)), &other.value));
    let beside = (cx.item.kind == Kind::Mcp).then(|| (format!("outside `{key}`"), data));
    for (place, table) in others.chain(beside) {
        let is_lost = |server: &&Entry<'_>| {
            is_server(server)
                && own.get(&server.key).is_none()
                && server.key != **key
                && !is_comment(server)
        };
        let Some(lost) = table.entries().iter().find(is_lost) else { continue };
        let what = format!("{} stands {place}", code(&lost.key));
        let does = (Severity::Warning, "does not start it");
        readers
            .report_all(cx, UNSTARTABLE_SERVER, lost.key_span, what, does)
            .help(format!("move it under `{key}`"));
    }
}

fn check_bare(cx: &mut Context<'_>, readers: &Readers, data: &Node<'_>) {
    // In a subfolder, a `.mcp.json` may belong to a plugin that has no manifest.
    if cx.item.folder() != &*cx.item.boundary && cx.item.path.ends_with("/.mcp.json") {
        return;
    }
    let (key, document) = (&servers(&readers.targets[0]).key, cx.document);
    let outcome = |target: &Target| {
        target.profile.keys.get(key)?.misspelt.as_ref().filter(|_| !servers(target).may_be_bare)
    };
    let (span, what) = (data.entries()[0].key_span, format!("the servers stand outside `{key}`"));
    readers
        .report(cx, UNSTARTABLE_SERVER, span, what, outcome)
        .help(format!("put them under `{key}`"))
        .unsafe_fix(format!("Wrap them in `{key}`"), edits::wrap_in(document, key));
}

fn check_server(cx: &mut Context<'_>, readers: &Readers, server: &Entry<'_>) {
    let (document, entry) = (cx.document, &server.value);
    if entry.string().is_some() {
        let (what, does) = (
            format!("{} is text, not a map", code(&server.key)),
            (Severity::Warning, "skips the server"),
        );
        readers
            .report_all(cx, UNSTARTABLE_SERVER, entry.span, what, does)
            .help("write a map with `command` or `url`")
            .unless(Cause::Error, entry.span);
    }
    if entry.get("type").is_none() && entry.get("enabled").is_some() && is_server(&server) {
        let what = format!("{} has no `type`", code(&server.key));
        readers
            .report(cx, UNSTARTABLE_SERVER, server.key_span, what, |it| {
                servers(it).untyped.as_ref()
            })
            .help("add `\"type\": \"local\"` for a program, or `\"remote\"` for an address");
    }
    let bad_name =
        |target| servers(target).bad_names.iter().find(|it| it.like.matches(&server.key));
    if let Some(first) = readers.targets.iter().find_map(bad_name) {
        let what = format!("the name {} {}", code(&server.key), first.says);
        let outcome = |target| Some(&bad_name(target)?.outcome);
        readers
            .report(cx, UNSTARTABLE_SERVER, server.key_span, what, outcome)
            .help("choose a name of letters, digits and hyphens");
    }
    if let Some(url) =
        entry.entry("url").filter(|_| entry.get("type").is_none() && entry.get("command").is_none())
    {
        // Every other host that reads such a file accepts a `type`.
        let minding = readers.only(|target| servers(target).untyped_url.is_some());
        let what = format!("{} has a `url` and no `type`", code(&server.key));
        let finding = minding.report(cx, UNSTARTABLE_SERVER, url.key_span, what, |it| {
            servers(it).untyped_url.as_ref()
        });
        let kind = match url.value.string().unwrap_or_default() {
            address if address.starts_with("ws") => "ws",
            address
                if address.ends_with("/sse") || entry.get_string("transport") == Some("sse") =>
            {
                "sse"
            }
            _ => "http",
        };
        let line = format!("\"type\": \"{kind}\"");
        let edit = Edit::insert(
            url.key_span.start,
            format!("{line},{}", gap_before(document.text(), url)),
        );
        finding
            .help(format!("add `{line}`"))
            .unsafe_fix("Add `type`", edit)
            .unless(Cause::Error, entry.span);
    }
    if let Some(command) = entry.entry("command") {
        check_command(cx, &readers.only(|it| !servers(it).splits_command), entry, command);
    }
    let timeout =
        entry.get("timeout").and_then(|node| Some((node, node.text()?.parse::<u64>().ok()?)));
    if let Some((node, amount @ 1..1000)) = timeout {
        let what = format!("the timeout is {}", number(amount));
        let finding = readers
            .report(cx, WRONG_TIME_UNIT, node.span, what, |it| servers(it).short_timeout.as_ref());
        let right = (amount * 1000).to_string();
        finding
            .help(format!("write `{right}`"))
            .unsafe_fix(format!("Write `{right}`"), Edit::replace(node.span, &*right));
    }
    let direct = ["command", "url"].iter().filter_map(|key| entry.get(key));
    let nested = ["env", "headers"].iter().filter_map(|key| entry.get(key)).flat_map(Node::entries);
    for node in direct.chain(nested.map(|it| &it.value)) {
        let Some(value) = node.string().filter(|it| it.trim() != *it && !it.trim().is_empty())
        else {
            continue;
        };
        let does = (Severity::Warning, "uses it as it is written");
        readers
            .report_all(
                cx,
                UNSTARTABLE_SERVER,
                node.span,
                "this value starts or ends in blank space",
                does,
            )
            .help("remove it")
            .unsafe_fix("Remove the blank space", edits::set_string(document, node, value.trim()));
    }
}

/// `"npx -y tides"`, but not `"/Applications/Tide Tables/serve"`.
fn check_command(cx: &mut Context<'_>, readers: &Readers, entry: &Node<'_>, command: &Entry<'_>) {
    let node = command.value.items().first().unwrap_or(&command.value);
    let Some((program, rest)) = node.string().and_then(|text| text.trim().split_once(' ')) else {
        return;
    };
    if program.contains(['/', '\\', '$', '"']) && !rest.starts_with('-') {
        return;
    }
    let document = cx.document;
    let what = format!("{} has arguments in it", code(node.string().unwrap_or_default()));
    let does = (Severity::Warning, "looks for a program of that whole name");
    let finding = readers.report_all(cx, UNSTARTABLE_SERVER, node.inner_span(), what, does);
    let words: Vec<_> = rest.split_whitespace().map(json::quote).collect();
    let (program, words) = (json::quote(program), words.join(", "));
    let gap = gap_before(document.text(), command);
    let split = match document.format {
        _ if rest.contains(['"', '\'', '&', '|', ';']) || program.contains('=') => None,
        _ if command.value.is_list() => Some(format!("{program}, {words}")),
        Format::Json if entry.get("args").is_none() => {
            Some(format!("{program},{gap}\"args\": [{words}]"))
        }
        _ => None,
    };
    finding
        .help("name only the program here, and give each argument as an item of its own")
        .unsafe_fix("Split the command", split.map(|text| Edit::replace(node.span, text)))
        .unless(Cause::Error, node.span);
}

/// The blank space that sets an entry off from the one before it.
fn gap_before<'t>(text: &'t str, entry: &Entry<'_>) -> &'t str {
    let before = &text[..entry.key_span.start];
    &before[before.trim_end().len()..]
}
