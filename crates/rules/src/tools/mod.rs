//! Rules about tool lists.

mod foreign;
mod lists;
mod mcp;
mod ordered;
mod report;
mod resolve;
mod rewrite;
mod specifier;

pub(crate) use lists::{CANNOT_LOAD_SKILLS, INEFFECTIVE_TOOL};
pub(crate) use ordered::UNCALLABLE_TOOL;
pub(crate) use rewrite::{
    as_switches, drop_foreign_key, from_deny_list, from_switches, granted_though_denied,
};
use skillsift_hosts::{Defect, HostId, Key, Outcome, Role, Severity};
use skillsift_model::Target;
use skillsift_model::tools::{self, MAX_ENTRIES};
pub(crate) use specifier::dead_prefix;

use crate::too_large::FILE_TOO_LARGE;
pub(crate) use skillsift_model::tools::{ToolEntry, entries};
use skillsift_syntax::Entry;

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    resolve::UNRESOLVED_TOOL,
    mcp::UNKNOWN_MCP_SERVER,
    specifier::MALFORMED_SPECIFIER,
    lists::INEFFECTIVE_TOOL,
    lists::EMPTY_TOOLS,
    lists::CANNOT_LOAD_SKILLS,
    UNCALLABLE_TOOL,
];

/// One tool list, as one target reads it.
struct List<'a> {
    target: &'a Target,
    role: Role,
    entry: &'a Entry<'a>,
    entries: Vec<ToolEntry<'a>>,
    is_for_other_client: bool,
}

/// What one target makes of one entry.
struct Verdict {
    rule: &'static Rule,
    what: String,
    outcome: Outcome,
    help: String,
    replacement: Option<Replacement>,
    /// The other host whose tool the entry names.
    owner: Option<HostId>,
}

/// What is to stand in an entry's place.
#[derive(PartialEq, Eq)]
enum Replacement {
    /// The same names in the host's spelling.
    Respelt(String),
    /// What was probably meant: one entry, several or none.
    Meant(Vec<String>),
}

impl Verdict {
    fn new(rule: &'static Rule, what: String, outcome: Outcome, help: impl Into<String>) -> Self {
        Self { rule, what, outcome, help: help.into(), replacement: None, owner: None }
    }
}

impl Replacement {
    fn entries(&self) -> &[String] {
        match self {
            Self::Respelt(entry) => std::slice::from_ref(entry),
            Self::Meant(entries) => entries,
        }
    }
}

pub(super) fn check(cx: &mut Context<'_>) {
    let lists = read_lists(cx);
    if let Some(full) = lists.iter().find(|list| list.entries.len() == MAX_ENTRIES) {
        let most = skillsift_model::words::number(MAX_ENTRIES);
        let message = format!("only the first {most} entries of this list were checked");
        cx.report(FILE_TOO_LARGE, Severity::Error, full.entry.key_span, message)
            .help("list fewer tools");
    }
    let mut servers = mcp::Servers::default();
    let mut verdicts = Vec::new();
    for list in &lists {
        let mut found: Vec<_> = list
            .entries
            .iter()
            .map(|entry| resolve::judge(cx, list, entry, &mut servers))
            .collect();
        lists::check(cx, list, &lists, &mut found);
        verdicts.extend(
            list.entries
                .iter()
                .zip(found)
                .filter_map(|(entry, verdict)| Some((list, entry, verdict?))),
        );
    }
    // A host that only visits another's folder does not set the standard for what is in it.
    let has_owner = !cx.hosts_are_named() && lists.iter().any(|list| !list.target.is_guest());
    for (list, _, verdict) in &mut verdicts {
        if has_owner && list.target.is_guest() && !verdict.outcome.skips {
            verdict.outcome.severity = Severity::Note;
        }
    }
    report::all(cx, &lists, verdicts);
}

pub(super) fn check_body(cx: &mut Context<'_>) {
    ordered::check(cx);
    mcp::check_body(cx);
}

fn read_lists<'a>(cx: &Context<'a>) -> Vec<List<'a>> {
    let document = cx.document;
    // What one host's manifest leaves out and another host finds has that other's tools.
    let is_for_another = |target: &Target| {
        target.root_match.as_ref().is_some_and(|it| it.obstacle == Some(Defect::Undeclared))
            && cx.item.found_in().next().is_some()
    };
    let mut lists = Vec::new();
    for entry in document.data().entries() {
        for target in cx.targets.iter().filter(|it| !is_for_another(it)) {
            let Some((key, role)) = tool_key(target, &entry.key) else { continue };
            let entries = tools::read(target, document, key, entry);
            let signs = &target.host.tools.other_client.signs;
            let is_for_other_client =
                entries.iter().any(|it| signs.iter().any(|sign| sign == it.text));
            lists.push(List { target, role, entry, entries, is_for_other_client });
        }
    }
    lists
}

/// The key, if it holds tools. A portable file may use any host's.
fn tool_key(target: &Target, name: &str) -> Option<(&'static Key, Role)> {
    let own = target.profile;
    let others =
        skillsift_hosts::profiles().filter(|(_, other)| own.portable && other.kind == own.kind);
    let key = own
        .keys
        .get(name)
        .or_else(|| others.into_iter().find_map(|(_, other)| other.keys.get(name)))?;
    let role = key.role.filter(|role| match role {
        Role::SwitchTools => !own.portable,
        _ => matches!(role, Role::GrantTools | Role::DenyTools | Role::ApproveTools),
    })?;
    Some((key, role))
}
