//! `skillsift report`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use skillsift_registry::report::Report;
use skillsift_registry::scan::{Existing, open_output};

use crate::Status;
use crate::output::to_stdout;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 the report is whole, 2 some input could not be read.")]
pub struct Arguments {
    /// The output of one or more scans
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The output of an earlier scan; shows what is new, changed or newly flagged [repeatable]
    #[arg(long, value_name = "OLD")]
    since: Vec<PathBuf>,
    /// [default: the extension of the output, or else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the report here and not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    #[value(alias = "htm")]
    Html,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let report = Report::build(&arguments.files, &arguments.since)?;
    if !report.is_empty() {
        write(arguments, &report)?;
    }
    for problem in &report.problems {
        anstream::eprintln!("skillsift: {}", skillsift_report::sanitize(problem));
    }
    if report.is_empty() {
        bail!("{}: no records to report on", arguments.files[0].display());
    }
    if !report.problems.is_empty() {
        bail!("the report leaves out what could not be read");
    }
    Ok(Status::Clean)
}

fn write(arguments: &Arguments, report: &Report) -> Result<()> {
    let by_extension = || {
        let extension = arguments.output.as_deref().and_then(Path::extension)?;
        Format::from_str(extension.to_str()?, true).ok()
    };
    let format = arguments.format.or_else(by_extension).unwrap_or(Format::Text);
    let render = |out: &mut dyn Write| match format {
        Format::Text => report.write_text(out),
        Format::Json => report.write_json(out),
        Format::Csv => report.write_csv(out),
        Format::Html => report.write_html(out),
    };
    let Some(path) = &arguments.output else { return to_stdout(render) };
    let existing = if arguments.force { Existing::Overwrite } else { Existing::Refuse };
    let mut file: Box<dyn Write> = Box::new(BufWriter::new(open_output(path, existing)?));
    if matches!(format, Format::Text) {
        file = Box::new(anstream::StripStream::new(file));
    }
    let written = render(&mut file).and_then(|()| file.flush());
    written.with_context(|| format!("cannot write {}", path.display()))
}
