//! Codex: the agents and the servers that `config.toml` declares.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::hosts::codex::{METADATA, is_agent_described, is_for_other_products};
use skillsift_model::snapshot::Unresolved;
use skillsift_model::{Document, Target, path, words};
use skillsift_syntax::Span;

use super::codex_plugin;
use super::interface::HostRules;
use crate::manifest::declared_path;
use crate::{Context, Part, frontmatter, load};

pub(super) struct Codex;

impl HostRules for Codex {
    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        match target.profile.name.as_str() {
            "config" => {
                check(cx, target);
                check_server_tables(cx, target);
                check_below_tables(cx, target);
            }
            "plugin" => codex_plugin::check_prompts(cx, target),
            "marketplace" => codex_plugin::check_names(cx, target),
            _ => {}
        }
        if cx.item.has_bundle() {
            check_products(cx, target);
        }
    }

    fn parts<'a>(&self, document: &'a Document<'a>, _: &Target) -> Vec<Part<'a>> {
        Part::prompt(document, "developer_instructions")
    }
}

/// A skill may be on offer in other products alone.
fn check_products(cx: &mut Context<'_>, target: &Target) {
    if is_for_other_products(cx.tree, cx.item.folder()) {
        let outcome =
            Outcome { severity: Severity::Warning, ..Outcome::skip("does not load the skill") };
        let what = format!("`policy.products` in `{METADATA}` leaves out `codex`");
        cx.report_for(target, load::NEVER_FOUND, Span::default(), what, &outcome)
            .help("add `codex` there");
    }
}

fn check(cx: &mut Context<'_>, target: &Target) {
    let (item, outcome) = (cx.item, Outcome::new(Severity::Error, "skips the agent"));
    let root = path::folder(item.folder());
    let agents = cx.document.data().get_entries("agents").iter();
    for agent in agents.filter(|agent| agent.value.is_map()) {
        let mut is_described = agent.value.get("description").is_some();
        if let Some((node, written)) =
            agent.value.get("config_file").and_then(|node| Some((node, node.string()?)))
        {
            let file = path::resolve(item.folder(), written);
            // A file outside the project is on some machine, and nothing is known of it.
            if written.starts_with('~')
                || written.contains([':', '\\'])
                || !path::is_within(&file, root)
            {
                continue;
            }
            if cx.tree.resolve(&file, root) == Err(Unresolved::Missing) {
                let what = format!("{} leads to nothing", words::code(written));
                cx.report_for(
                    target,
                    declared_path::BAD_DECLARED_PATH,
                    node.inner_span(),
                    what,
                    &outcome,
                )
                .help("give the path from the folder of `config.toml`");
                continue;
            }
            is_described |= is_agent_described(cx.tree, &file, root);
        }
        if !is_described {
            let what = format!(
                "the agent {} has no `description`, here or in its file",
                words::code(&agent.key)
            );
            cx.report_for(target, frontmatter::MISSING_KEY, agent.key_span, what, &outcome)
                .help("say when to hand work to it");
        }
    }
}

/// In TOML a line belongs to the table whose header is above it, whatever blank lines lie between.
fn check_below_tables(cx: &mut Context<'_>, target: &Target) {
    const TOP: [&str; 4] = ["model", "model_reasoning_effort", "approval_policy", "sandbox_mode"];
    const TABLES: [&str; 3] = ["features", "sandbox_workspace_write", "shell_environment_policy"];
    let data = cx.document.data();
    let tables = TABLES.iter().filter_map(|name| data.entry(name));
    for table in tables.chain(data.get_entries("mcp_servers")) {
        for entry in TOP.iter().filter_map(|name| table.value.entry(name)) {
            let what = format!("`{}` stands in the table {}", entry.key, words::code(&table.key));
            let outcome = Outcome::new(Severity::Warning, "does not apply it");
            cx.report_for(target, frontmatter::IGNORED_KEY, entry.key_span, what, &outcome)
                .help("move it above the file's first table");
        }
    }
}

/// `[mcp.servers.NAME]`, which is OpenCode's spelling.
fn check_server_tables(cx: &mut Context<'_>, target: &Target) {
    let (text, wrong) = (cx.document.text(), "[mcp.servers");
    let Some(entry) = cx.document.entry("mcp").filter(|entry| entry.value.is_map()) else { return };
    let outcome = Outcome::new(Severity::Error, "starts no server from it");
    let headers =
        text.match_indices(wrong).map(|(at, _)| skillsift_syntax::Span::at(at, wrong.len()));
    cx.report_for(
        target,
        frontmatter::UNKNOWN_KEY,
        entry.key_span,
        "unknown table `mcp`",
        &outcome,
    )
    .help("write `[mcp_servers.NAME]`")
    .unsafe_fix(
        "Rename it to `mcp_servers`",
        headers.map(|it| skillsift_model::Edit::replace(it, "[mcp_servers")),
    );
}
