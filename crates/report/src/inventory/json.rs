//! The inventory as one JSON object.

use std::io::{self, Write};

use serde_json::{Value, json};
use skillsift_inventory::{Budget, Row, RowScope, SetupRow, State};
use skillsift_model::path;

use super::InventoryReport;

const VERSION: u32 = 1;

impl InventoryReport<'_> {
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let hosts = self.inventory.hosts.iter().map(|one| {
            json!({
                "host": one.host.id,
                "items": one.rows.iter().map(|row| self.item(row)).collect::<Value>(),
                "listings": one.budgets.iter().map(listing).collect::<Value>(),
                "setup": one.setup.iter().map(|row| self.setup(row)).collect::<Value>(),
                "tokens_a_turn": one.tokens_a_turn(),
                "problems": one.problems,
            })
        });
        let unseen = self.inventory.strays.iter().map(|stray| {
            json!({
                "kind": stray.kind,
                "name": stray.name,
                "path": self.relative(&stray.path),
                "found_by": stray.readers.iter().collect::<Vec<_>>(),
            })
        });
        let unread = self.unread.iter().map(|finding| {
            json!({ "path": self.relative(&finding.location.path), "reason": finding.message })
        });
        let whole = json!({
            "version": VERSION,
            "hosts": hosts.collect::<Value>(),
            "unseen": unseen.collect::<Value>(),
            "unread": unread.collect::<Value>(),
        });
        writeln!(out, "{whole:#}")
    }

    fn item(&self, row: &Row) -> Value {
        json!({
            "kind": row.kind,
            "name": row.name,
            "description": row.description,
            "path": self.relative(&row.path),
            "scope": row.scope.as_ref().map(RowScope::as_str),
            "package": row.scope.as_ref().and_then(package),
            "state": row.state.as_str(),
            "if_installed": row.if_installed.map(State::as_str),
            "reason": row.reason,
            "rival": row.rival.as_ref().map(|rival| self.relative(rival)),
            "effects": row.effects,
            "trust": row.trust.as_ref().map(|(trust, _)| trust.as_str()),
            "hash": row.trust.as_ref().and_then(|(_, hash)| hash.as_ref()),
            "length": row.cost.map(|cost| cost.length),
            "tokens": row.cost.map(|cost| cost.tokens),
        })
    }

    fn setup(&self, row: &SetupRow) -> Value {
        json!({
            "kind": row.kind,
            "name": row.name,
            "action": row.action,
            "path": self.relative(&row.path),
            "scope": row.scope.as_str(),
            "package": package(&row.scope),
            "state": row.state.as_str(),
            "reason": row.reason,
            "tokens": row.tokens,
        })
    }

    fn relative(&self, file: &str) -> String {
        path::relative(file, self.working_directory)
    }
}

fn package(scope: &RowScope) -> Option<&str> {
    match scope {
        RowScope::Package(_, name) | RowScope::Installed(_, name) => Some(name),
        _ => None,
    }
}

fn listing(budget: &Budget) -> Value {
    json!({
        "kind": budget.kind,
        "entries": budget.entries,
        "tokens": budget.tokens,
        "unit": budget.unit,
        "used": budget.used,
        "limit": budget.limit,
        "consequence": budget.consequence,
        "further_tokens": budget.further_tokens,
    })
}
