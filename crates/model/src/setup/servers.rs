//! MCP servers, under any host's key.

use skillsift_hosts::{Kind, Servers, State, Switched};
use skillsift_syntax::{Entry, Node};

use super::{Action, Reader, Switch, Trigger};

/// Where frontmatter and manifests keep servers. Language servers start in the same way.
pub(super) const KEYS: [&str; 4] = ["mcpServers", "mcp_servers", "mcp-servers", "lspServers"];
const ADDRESS_KEYS: [&str; 3] = ["url", "httpUrl", "http_url"];

/// The servers that a host finds in a file, each under its name.
pub fn entries<'a>(data: &'a Node<'a>, servers: &Servers) -> Vec<&'a Entry<'a>> {
    match data.get(&servers.key) {
        Some(table) => in_table(table).collect(),
        None if servers.may_be_bare => data.entries().iter().filter(is_server).collect(),
        None => Vec::new(),
    }
}

/// An agent's are a list of names and maps, and OpenCode also takes `mcp.servers`.
pub(super) fn in_table<'a>(table: &'a Node<'a>) -> impl Iterator<Item = &'a Entry<'a>> {
    let all = table.one_or_many().flat_map(Node::entries);
    all.flat_map(|entry| match entry.key == "servers" && !is_server(&entry) {
        true => entry.value.entries(),
        false => std::slice::from_ref(entry),
    })
}

pub fn is_server(entry: &&Entry<'_>) -> bool {
    let has = |key: &&str| entry.value.get(key).is_some_and(|value| !value.is_map());
    has(&"command") || ADDRESS_KEYS.iter().any(has)
}

pub(super) fn read(reader: &mut Reader<'_>) {
    let data = reader.document.data();
    let own = reader.targets.iter().filter_map(|target| target.profile.setup.servers.as_ref());
    let mut found: Vec<_> = own.flat_map(|servers| entries(data, servers)).collect();
    if reader.is_for_any_host() {
        let tables = reader.holders().flat_map(|holder| KEYS.map(|key| holder.get(key))).flatten();
        found.extend(tables.flat_map(in_table));
        if reader.item.kind == Kind::Mcp {
            found.extend(data.get("servers").into_iter().chain([data]).flat_map(in_table));
        }
    }
    found.sort_by_key(|entry| entry.key_span);
    found.dedup_by_key(|entry| entry.key_span);
    for Entry { key, key_span, value } in found {
        let trigger = || Trigger::Server { name: key.to_string(), name_span: *key_span };
        if let Some(command) = value.get("command") {
            let arguments = value.get_items("args");
            reader.add_command(trigger(), command, Some(arguments), value.get("cwd"));
        }
        for address in ADDRESS_KEYS.iter().filter_map(|key| value.get(key)) {
            if let Some(text) = address.string() {
                reader.add(trigger(), Action::Request(text.to_owned()), address.span);
            }
        }
        if let Some(helper) = value.get("headersHelper").or(value.get("http_headers_helper")) {
            let trigger = Trigger::Setting { key: format!("{key}.headersHelper") };
            reader.add_command(trigger, helper, None, None);
        }
        if let Some(flag) = value.get("enabled").filter(|flag| flag.boolean() == Some(false)) {
            let (of, name) = (Switched::Server, Some(key.to_string()));
            reader.setup.switches.push(Switch { of, name, state: State::Off, span: flag.span });
        }
    }
}
