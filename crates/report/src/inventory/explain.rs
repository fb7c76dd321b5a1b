//! `skillsift list NAME`: what becomes of one skill or agent on each host.

use std::io::{self, Write};

use skillsift_hosts::Host;
use skillsift_inventory::{Row, State};
use skillsift_model::words;

use super::tables::{title, write_budget};
use super::{InventoryReport, scope_in_words, style_of};
use crate::sanitize;
use crate::style::{BOLD, DIM};

impl InventoryReport<'_> {
    pub fn write_explanation(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, one) in self.inventory.hosts.iter().enumerate() {
            writeln!(out, "{}{BOLD}{}{BOLD:#}", if index > 0 { "\n" } else { "" }, title(one))?;
            for row in &one.rows {
                self.explain(out, one.host, row)?;
            }
            let mut exceeded = one.budgets.iter().filter(|budget| budget.consequence.is_some());
            exceeded.try_for_each(|budget| write_budget(out, &one.host.name, budget))?;
        }
        if self.inventory.hosts.is_empty() {
            self.write_strays(out)?;
        }
        Ok(())
    }

    fn explain(&self, out: &mut dyn Write, host: &Host, row: &Row) -> io::Result<()> {
        let (style, name) = (style_of(row.state), sanitize(&row.name));
        let state = row.state.as_str();
        writeln!(out, "  {} {BOLD}{name}{BOLD:#}  {style}{state}{style:#}", row.kind.as_str())?;
        let mut line =
            |label: &str, text: &str| writeln!(out, "    {DIM}{label:12}{DIM:#}{}", sanitize(text));
        let place = row.scope.as_ref().map(|scope| format!(" ({})", scope_in_words(Some(scope))));
        line("file", &(self.shown(&row.path) + &place.unwrap_or_default()))?;
        if row.state == State::Unseen {
            let profiles = host.files.values().filter(|profile| profile.kind == row.kind);
            let roots = profiles.flat_map(|profile| &profile.roots).map(|it| words::code(&it.path));
            line("why", &format!("{} looks only in {}", host.name, words::list(roots, "and")))?;
        }
        match self.remark(row) {
            Some(remark) if row.state == State::Shadowed => line("hidden", &remark)?,
            Some(remark) => line("why", &remark)?,
            None if row.state == State::Manual => {
                line("why", "`disable-model-invocation` is on, so the model cannot call it")?;
            }
            None => {}
        }
        if let Some(cost) = row.cost.filter(|_| row.state != State::Unseen) {
            let description = row.description.as_deref().unwrap_or_default().trim();
            line("chosen by", if description.is_empty() { "its name alone" } else { description })?;
            line("cost", &format!("about {} a turn", words::count(cost.tokens, "token")))?;
        }
        Ok(())
    }
}
