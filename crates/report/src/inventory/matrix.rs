//! Files against hosts.

use std::collections::BTreeMap;
use std::io::{self, Write};

use skillsift_inventory::{Row, State};

use super::grid::{self, Cell, Line};
use super::{InventoryReport, style_of};
use crate::style::{BOLD, DIM};

impl InventoryReport<'_> {
    pub fn write_matrix(&self, out: &mut dyn Write) -> io::Result<()> {
        let hosts = &self.inventory.hosts;
        let mut files: BTreeMap<&str, Vec<Option<&Row>>> = BTreeMap::new();
        for (column, one) in hosts.iter().enumerate() {
            for row in &one.rows {
                files.entry(&row.file).or_insert_with(|| vec![None; hosts.len()])[column] =
                    Some(row);
            }
        }
        let mut files: Vec<_> = files.into_values().map(|rows| (best(&rows), rows)).collect();
        files.sort_by_key(|(named, rows)| {
            let states = rows.iter().flatten().map(|row| row.if_installed.unwrap_or(row.state));
            (states.min().min(Some(State::Loads)), named.kind, &named.name)
        });

        let line = |(named, rows): &(&Row, Vec<Option<&Row>>)| {
            let mut cells = vec![Cell::plain(named.kind.as_str()), Cell::new(&named.name, BOLD)];
            cells.extend(rows.iter().map(|&row| cell(row)));
            cells.push(Cell::new(self.shown(&named.file), DIM));
            Line { cells, remark: None }
        };
        let ids = hosts.iter().map(|one| one.host.id.as_str());
        let headings: Vec<_> = ["KIND", "NAME"].into_iter().chain(ids).chain(["FILE"]).collect();
        grid::write(out, &headings, &files.iter().map(line).collect::<Vec<_>>())?;

        let cells = || files.iter().flat_map(|(_, rows)| rows);
        let legend = [
            (
                cells().flatten().any(|row| row.state == State::Unseen),
                "( )  The file is in none of the host's folders. This is its state if it were.",
            ),
            (cells().any(Option::is_none), " -   The host reads no such file."),
            (true, "`skillsift list --host HOST` gives the reasons."),
        ];
        writeln!(out)?;
        for (_, text) in legend.iter().filter(|(applies, _)| *applies) {
            writeln!(out, "  {DIM}{text}{DIM:#}")?;
        }
        self.write_unread(out)
    }
}

/// The row that names the file: that of a host that sees it, if there is one.
fn best<'a>(rows: &[Option<&'a Row>]) -> &'a Row {
    let row = rows.iter().flatten().min_by_key(|row| row.state == State::Unseen);
    row.expect("each file comes from a row")
}

fn cell(row: Option<&Row>) -> Cell {
    match row.map(|row| (row.state, row.if_installed)) {
        None => Cell::new("-", DIM),
        Some((state, None)) => Cell::new(state.as_str(), style_of(state)),
        Some((_, Some(state))) => {
            let style = if state >= State::Loads { DIM } else { style_of(state) };
            Cell::new(format!("({})", state.as_str()), style)
        }
    }
}
