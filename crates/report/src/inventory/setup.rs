//! The table of a host's instruction files, hooks and servers.

use std::io::{self, Write};

use skillsift_inventory::{HostInventory, SetupRow};
use skillsift_model::words;

use super::grid::{self, Cell, Line};
use super::{InventoryReport, scope_in_words, style_of};
use crate::style::{BOLD, DIM};

const HEADINGS: [&str; 6] = ["STATE", "SET-UP", "NAME", "SCOPE", "TOKENS", "FILE"];

impl InventoryReport<'_> {
    pub(super) fn write_setup(&self, out: &mut dyn Write, one: &HostInventory) -> io::Result<()> {
        if one.setup.is_empty() {
            return Ok(());
        }
        if !one.rows.is_empty() {
            writeln!(out)?;
        }
        let line = |row: &SetupRow| Line {
            cells: vec![
                Cell::new(row.state.as_str(), style_of(row.state)),
                Cell::plain(row.kind),
                Cell::new(&row.name, BOLD),
                Cell::plain(scope_in_words(Some(&row.scope))),
                Cell::number(row.tokens.map(words::number).unwrap_or_default()),
                Cell::new(self.shown(&row.path), DIM),
            ],
            remark: row.reason.clone().or(row.action.as_deref().map(words::code)),
        };
        grid::write(out, &HEADINGS, &one.setup.iter().map(line).collect::<Vec<_>>())
    }
}
