//! Columns that line up, whatever the script of their text.

use std::io::{self, Write};

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::sanitize;
use crate::style::DIM;

/// A longer cell pushes the rest of its own row aside, not the whole column.
const MAX_WIDTH: usize = 40;

#[derive(Default)]
pub struct Cell {
    text: String,
    style: Style,
    to_the_right: bool,
}

impl Cell {
    pub fn new(text: impl AsRef<str>, style: Style) -> Self {
        Self { text: sanitize(text.as_ref()).into_owned(), style, to_the_right: false }
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::new(text, Style::new())
    }

    pub fn number(text: impl AsRef<str>) -> Self {
        Self { to_the_right: true, ..Self::plain(text) }
    }
}

/// A row, and a remark that goes below it.
pub struct Line {
    pub cells: Vec<Cell>,
    pub remark: Option<String>,
}

/// A column in which every cell is empty is left out.
pub fn write(out: &mut dyn Write, headings: &[&str], lines: &[Line]) -> io::Result<()> {
    let column = |at: usize| lines.iter().map(move |line| &line.cells[at]);
    let widest = |at: usize| column(at).map(|cell| cell.text.width().min(MAX_WIDTH)).max();
    let widths: Vec<_> = (0..headings.len())
        .filter_map(|at| Some((at, widest(at).filter(|&width| width > 0)?)))
        .map(|(at, width)| (at, width.max(headings[at].width())))
        .collect();
    let heading = |(at, text): (usize, &&str)| Cell {
        to_the_right: column(at).any(|cell| cell.to_the_right),
        ..Cell::new(text, DIM)
    };
    write_row(out, &widths, &headings.iter().enumerate().map(heading).collect::<Vec<_>>())?;
    for line in lines {
        write_row(out, &widths, &line.cells)?;
        if let Some(remark) = &line.remark {
            let indent = widths.first().map_or(0, |(_, width)| width + 4);
            writeln!(out, "{:indent$}{DIM}└{DIM:#} {}", "", sanitize(remark))?;
        }
    }
    Ok(())
}

fn write_row(out: &mut dyn Write, widths: &[(usize, usize)], cells: &[Cell]) -> io::Result<()> {
    // Blanks are written only before text, so that no line ends in them.
    let mut blanks = 0;
    for &(at, width) in widths {
        let Cell { text, style, to_the_right } = &cells[at];
        let spare = width.saturating_sub(text.width());
        let (before, after) = if *to_the_right { (spare, 0) } else { (0, spare) };
        blanks += 2 + before;
        if !text.is_empty() {
            write!(out, "{:blanks$}{style}{text}{style:#}", "")?;
            blanks = 0;
        }
        blanks += after;
    }
    writeln!(out)
}
