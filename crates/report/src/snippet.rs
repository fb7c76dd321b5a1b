//! One finding with its source line, drawn by codespan-reporting.
//!
//! That library prints whole lines and every character as it is, so it is handed only the cropped
//! and sanitized excerpts, each posing as a file of one line.

use std::io::{self, Write};
use std::ops::Range;

use anstyle::{AnsiColor, Reset, Style};
use codespan_reporting::diagnostic::{self, Diagnostic, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Config, WriteStyle};
use skillsift_hosts::Severity;
use skillsift_model::Location;
use skillsift_rules::Finding;
use skillsift_syntax::Position;

use crate::style::{BOLD, of_severity};
use crate::{Report, sanitize};

/// Related places past this many are counted.
const MAX_RELATED: usize = 4;
const MARGIN: Style = AnsiColor::Blue.on_default();

impl Report<'_> {
    /// `footer` is the last lines under the snippet.
    pub(crate) fn write_snippet(
        &self,
        out: &mut dyn Write,
        finding: &Finding,
        footer: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let (mut lines, mut notes) = (Lines(Vec::new()), Vec::new());
        let mut labels = Vec::new();
        labels
            .extend(lines.add(self, &finding.location).map(|(id, mark)| Label::primary(id, mark)));
        let is_whole_file = labels.is_empty();
        for related in finding.related.iter().take(MAX_RELATED) {
            let message = sanitize(&related.message);
            match lines.add(self, &related.location) {
                Some((id, mark)) => labels.push(Label::secondary(id, mark).with_message(message)),
                None => notes.push(format!("{}: {message}", self.place(&related.location))),
            }
        }
        if finding.related.len() > MAX_RELATED {
            notes.push(format!("and {} more places", finding.related.len() - MAX_RELATED));
        }
        notes.extend(finding.help.iter().map(|help| format!("help: {}", sanitize(help))));
        notes.extend(finding.fix.iter().map(|fix| {
            format!("{}: {}", if fix.safe { "fix" } else { "unsafe fix" }, sanitize(&fix.title))
        }));
        notes.extend(finding.pin.iter().map(|pin| format!("pin: {pin}")));
        notes.extend(footer);
        let severity = match finding.severity {
            Severity::Error => diagnostic::Severity::Error,
            Severity::Warning => diagnostic::Severity::Warning,
            Severity::Note => diagnostic::Severity::Note,
        };
        let diagnostic = Diagnostic::new(severity)
            .with_code(finding.rule.name)
            .with_message(sanitize(&finding.message))
            .with_labels(labels)
            .with_notes(notes);
        let mut drawn = Painter { bytes: Vec::new(), colour: of_severity(finding.severity) };
        term::emit_to_write_style(&mut drawn, &Config::default(), &lines, &diagnostic)
            .map_err(io::Error::other)?;
        let heading = drawn.bytes.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        out.write_all(&drawn.bytes[..heading])?;
        // The library names a file only above a line of it.
        if is_whole_file {
            writeln!(out, " {MARGIN}┌─{MARGIN:#} {}", sanitize(&self.path(&finding.location)))?;
        }
        out.write_all(&drawn.bytes[heading..])
    }
}

struct Line {
    path: String,
    start: Position,
    text: String,
}

struct Lines(Vec<Line>);

impl Lines {
    /// The line's id and the marked part of it; `None` for a whole file.
    fn add(&mut self, report: &Report<'_>, location: &Location) -> Option<(usize, Range<usize>)> {
        let excerpt = location.excerpt.as_ref()?;
        let (whole, mark) = (excerpt.text.as_str(), excerpt.mark);
        let text = sanitize(whole).into_owned();
        let carried = |offset| text.floor_char_boundary(sanitize(&whole[..offset]).len());
        let mark = carried(mark.start)..carried(mark.end).max(carried(mark.start));
        let path = sanitize(&report.path(location)).into_owned();
        self.0.push(Line { path, start: location.start, text });
        Some((self.0.len() - 1, mark))
    }
}

/// Lines keep their index in the real file, since the margin's width is worked out from it.
impl<'a> Files<'a> for Lines {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].path)
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].text)
    }

    fn line_index(&'a self, id: usize, _offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].start.line as usize)
    }

    fn column_number(&'a self, id: usize, _line: usize, _offset: usize) -> Result<usize, Error> {
        Ok(self.0[id].start.column as usize + 1)
    }

    fn line_range(&'a self, id: usize, _line: usize) -> Result<Range<usize>, Error> {
        Ok(0..self.0[id].text.len())
    }
}

struct Painter {
    bytes: Vec<u8>,
    colour: Style,
}

impl Painter {
    fn set(&mut self, style: Style) -> io::Result<()> {
        write!(self.bytes, "{Reset}{style}")
    }
}

impl Write for Painter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteStyle for Painter {
    fn set_header(&mut self, _: diagnostic::Severity) -> io::Result<()> {
        self.set(self.colour)
    }

    fn set_header_message(&mut self) -> io::Result<()> {
        self.set(BOLD)
    }

    fn set_line_number(&mut self) -> io::Result<()> {
        self.set(MARGIN)
    }

    fn set_note_bullet(&mut self) -> io::Result<()> {
        self.set(MARGIN)
    }

    fn set_source_border(&mut self) -> io::Result<()> {
        self.set(MARGIN)
    }

    fn set_label(&mut self, _: diagnostic::Severity, label: LabelStyle) -> io::Result<()> {
        self.set(if label == LabelStyle::Primary { self.colour } else { MARGIN })
    }

    fn reset(&mut self) -> io::Result<()> {
        self.set(Style::new())
    }
}
