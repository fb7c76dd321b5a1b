//! A table for each host.

use std::io::{self, Write};

use skillsift_hosts::Severity;
use skillsift_inventory::{Budget, HostInventory, Row, State};
use skillsift_model::words;
use skillsift_model::words::number;

use super::grid::{self, Cell, Line};
use super::{InventoryReport, scope_in_words, style_of};
use crate::sanitize;
use crate::style::{BOLD, DIM, of_severity};

const HEADINGS: [&str; 8] =
    ["STATE", "KIND", "NAME", "SCOPE", "TOKENS", "EFFECTS", "TRUST", "FILE"];
const BAR_WIDTH: usize = 20;

/// Whether to list the files that none of the hosts sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strays {
    Show,
    Hide,
}

impl InventoryReport<'_> {
    pub fn write_tables(&self, out: &mut dyn Write, strays: Strays) -> io::Result<()> {
        for (index, host) in self.inventory.hosts.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            self.write_host(out, host)?;
        }
        if strays == Strays::Show && !self.inventory.strays.is_empty() {
            self.write_strays(out)?;
        }
        self.write_unread(out)
    }

    fn write_host(&self, out: &mut dyn Write, one: &HostInventory) -> io::Result<()> {
        writeln!(out, "{BOLD}{}{BOLD:#}  {}", title(one), tally(one))?;
        if !one.rows.is_empty() {
            let lines: Vec<_> = one.rows.iter().map(|row| self.line(row)).collect();
            grid::write(out, &HEADINGS, &lines)?;
        }
        self.write_setup(out, one)?;
        let has_instructions = one.setup.iter().any(|row| row.tokens.is_some());
        if has_instructions || !(one.budgets.is_empty() && one.problems.is_empty()) {
            writeln!(out)?;
        }
        for budget in &one.budgets {
            write_budget(out, &one.host.name, budget)?;
        }
        if has_instructions {
            let tokens = words::count(one.tokens_a_turn(), "token");
            writeln!(out, "  every turn     about {tokens}, instructions included")?;
        }
        let style = of_severity(Severity::Warning);
        let mut problems = one.problems.iter();
        problems.try_for_each(|text| writeln!(out, "  {style}warning{style:#}  {}", sanitize(text)))
    }

    fn line(&self, row: &Row) -> Line {
        let effects = row.effects.as_ref().map(|effects| match effects.is_empty() {
            true => "none".to_owned(),
            false => effects.join(","),
        });
        let cells = vec![
            Cell::new(row.state.as_str(), style_of(row.state)),
            Cell::plain(row.kind.as_str()),
            Cell::new(&row.name, BOLD),
            Cell::plain(scope_in_words(row.scope.as_ref())),
            Cell::number(row.cost.map(|cost| number(cost.tokens)).unwrap_or_default()),
            Cell::plain(effects.unwrap_or_default()),
            Cell::plain(row.trust.as_ref().map_or("", |(trust, _)| trust.as_str())),
            Cell::new(self.shown(&row.path), DIM),
        ];
        Line { cells, remark: self.remark(row) }
    }

    pub(super) fn remark(&self, row: &Row) -> Option<String> {
        let rival = row.rival.as_ref().map(|rival| self.shown(rival));
        match (row.state, rival, &row.reason) {
            (State::Shadowed, Some(rival), _) => Some(format!("by {rival}")),
            (_, Some(rival), Some(reason)) => Some(format!("with {rival}: {reason}")),
            (State::Unseen, _, Some(reason)) => Some(format!("if it were installed: {reason}")),
            (_, _, reason) => reason.clone(),
        }
    }

    pub(super) fn write_strays(&self, out: &mut dyn Write) -> io::Result<()> {
        let gap = if self.inventory.hosts.is_empty() { "" } else { "\n" };
        let count = words::count(self.inventory.strays.len(), "file");
        writeln!(
            out,
            "{gap}{BOLD}Unseen{BOLD:#}  {count} in no folder of a host that is in use here"
        )?;
        let lines = self.inventory.strays.iter().map(|stray| {
            let readers: Vec<_> = stray.readers.iter().map(|id| id.as_str()).collect();
            let cells = vec![
                Cell::plain(stray.kind.as_str()),
                Cell::new(&stray.name, BOLD),
                Cell::new(self.shown(&stray.path), DIM),
                Cell::plain(readers.join(", ")),
            ];
            Line { cells, remark: None }
        });
        grid::write(out, &["KIND", "NAME", "FILE", "WOULD BE FOUND BY"], &lines.collect::<Vec<_>>())
    }

    pub(super) fn write_unread(&self, out: &mut dyn Write) -> io::Result<()> {
        if !self.unread.is_empty() {
            writeln!(out, "\n{BOLD}Not listed{BOLD:#}")?;
        }
        self.unread.iter().try_for_each(|finding| {
            let line = format!("{} {}", self.shown(&finding.location.path), finding.message);
            writeln!(out, "  - {}", sanitize(&line))
        })
    }
}

pub(super) fn title(one: &HostInventory) -> String {
    let name = &one.host.name;
    name.strip_prefix("the ").map_or(name.clone(), |rest| format!("The {rest}"))
}

/// "4 load, 1 skipped, 1 shadowed".
fn tally(one: &HostInventory) -> String {
    let rows = &one.rows;
    let state = |row: &Row| row.state.min(State::Loads);
    let parts = rows.chunk_by(|a, b| state(a) == state(b)).map(|alike| {
        let word = match (state(&alike[0]), alike.len()) {
            (State::Loads, 2..) => "load",
            (State::Clashes, 2..) => "clash",
            (state, _) => state.as_str(),
        };
        format!("{} {word}", number(alike.len()))
    });
    let parts: Vec<_> = parts.collect();
    let none = if one.setup.is_empty() { "nothing found" } else { "no skill or agent" };
    if parts.is_empty() { none.to_owned() } else { parts.join(", ") }
}

pub(super) fn write_budget(out: &mut dyn Write, host: &str, budget: &Budget) -> io::Result<()> {
    let Budget { kind, unit, used, limit, .. } = budget;
    let tokens = format!("about {} a turn", words::count(budget.tokens, "token"));
    let style = style_of(if budget.consequence.is_some() { State::Dropped } else { State::Loads });
    write!(out, "  {} listing  ", kind.as_str())?;
    let mut clauses = Vec::new();
    match *limit {
        _ if *used == 0 => {}
        Some(limit) => {
            let full = (used * BAR_WIDTH).div_ceil(limit.max(1)).min(BAR_WIDTH);
            let (full, empty) = ("█".repeat(full), "░".repeat(BAR_WIDTH - full));
            write!(out, "{style}{full}{style:#}{DIM}{empty}{DIM:#}  ")?;
            let own = (budget.built_in > 0)
                .then(|| format!(" ({} are built in)", number(budget.built_in)));
            clauses.push(format!(
                "{} of {} {unit}{}",
                number(used),
                number(limit),
                own.unwrap_or_default()
            ));
            clauses.extend((*unit != "tokens").then_some(tokens));
        }
        None => clauses.push(format!("{tokens}, with no known limit")),
    }
    if budget.further_tokens > 0 {
        let further = words::count(budget.further_tokens, "token");
        clauses.push(format!("packages and nested projects add up to {further}"));
    }
    writeln!(out, "{}", clauses.join("; "))?;
    match budget.consequence {
        Some(does) => writeln!(out, "  {:13}  {style}over:{style:#} {host} {does}", ""),
        None => Ok(()),
    }
}
