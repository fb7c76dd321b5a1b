//! Skills and agents that have no file of their own, but are defined within a manifest.

use skillsift_analyzer::check_header;
use skillsift_hosts::HostSet;
use skillsift_model::{Item, Tree};
use skillsift_rules::Settings;

use super::{HostInventory, Row, RowScope, survey};

/// Adds a row for each, to its host. With `chosen`, other hosts are left out.
pub(super) fn add(
    tree: &Tree,
    manifests: &[Item],
    chosen: Option<HostSet>,
    hosts: &mut Vec<HostInventory>,
) {
    // A manifest with a fixed name only points at files, which have their own rows.
    for manifest in manifests.iter().filter(|item| item.is_tentative()) {
        let checked = check_header(tree, &Settings::default(), manifest);
        let Some(summary) = checked.summary.as_ref().filter(|it| !it.holds.is_empty()) else {
            continue;
        };
        let host = summary.statuses[0].target.host;
        let Some(whole) = survey::row(tree, &checked, "") else { continue };
        if chosen.is_some_and(|chosen| !chosen.contains(host.id)) {
            continue;
        }
        let index = hosts.iter().position(|one| one.host.id == host.id).unwrap_or_else(|| {
            let (rows, budgets, setup, problems) = Default::default();
            hosts.push(HostInventory { host, rows, budgets, setup, problems });
            hosts.len() - 1
        });
        let row = |(kind, name): (_, String)| Row {
            kind,
            name,
            scope: Some(RowScope::Project),
            ..whole.clone()
        };
        hosts[index].rows.extend(summary.holds.iter().cloned().map(row));
    }
}
