//! `skillsift report`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use skillsift_model::words;
use skillsift_registry::Verdict;
use skillsift_registry::report::{self, Decisions, Report, Request, Ruling};
use skillsift_registry::scan::{Existing, open_output};
use skillsift_report::{Guarded, Syntax};

use crate::Status;
use crate::output::{refuse_to_replace, tell, to_stdout_as};

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 the report is whole, 1 `--fail-on` found a package that waits, \
    2 some input could not be read."
)]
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
    /// Exit 1 if a package with this verdict or a worse one is undecided
    ///
    /// With `--since` and no `--decisions`, only new, changed and newly flagged packages count.
    #[arg(long, value_enum, value_name = "VERDICT", default_value_t = FailOn::Never)]
    fail_on: FailOn,
    #[command(flatten)]
    deciding: Deciding,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Decisions")]
#[command(group = clap::ArgGroup::new("ruling").multiple(true).requires("decisions"))]
struct Deciding {
    /// What was accepted or rejected before; several files are merged [repeatable]
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    /// Accept the packages at or below this path, and write the first file of decisions [repeatable]
    #[arg(long, value_name = "PATH", group = "ruling")]
    accept: Vec<String>,
    /// Reject them, in the same way [repeatable]
    #[arg(long, value_name = "PATH", group = "ruling")]
    reject: Vec<String>,
    /// Decide only what this screening rule flagged in them [repeatable]
    #[arg(long, value_name = "RULE", requires = "ruling")]
    rule: Vec<String>,
    /// Why, for whoever reads the decision later
    #[arg(long, value_name = "TEXT", requires = "ruling")]
    note: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Critical,
    Review,
    Invalid,
    Incomplete,
    Never,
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
    let deciding = &arguments.deciding;
    check_output(arguments)?;
    let mut report = Report::build(&arguments.files, &arguments.since, deciding.read()?)?;
    if !report.is_empty() {
        deciding.decide(&mut report)?;
        write(arguments, &report)?;
    }
    for problem in &report.problems {
        tell(format_args!("skillsift: {problem}"));
    }
    if report.is_empty() {
        bail!("{}: no records to report on", arguments.files[0].display());
    }
    if !report.problems.is_empty() {
        bail!("the report leaves out what could not be read");
    }
    let mildest = match arguments.fail_on {
        FailOn::Critical => Verdict::Critical,
        FailOn::Review => Verdict::Review,
        FailOn::Invalid => Verdict::Invalid,
        FailOn::Incomplete => Verdict::Incomplete,
        FailOn::Never => return Ok(Status::Clean),
    };
    let waiting = report.count_waiting(mildest);
    if waiting == 0 {
        return Ok(Status::Clean);
    }
    let (waiting, mildest) = (words::count(waiting, "package"), mildest.as_str());
    tell(format_args!("skillsift: {waiting} to decide with the verdict `{mildest}` or worse"));
    Ok(Status::Findings)
}

/// Refuses an output before any decision is written.
fn check_output(arguments: &Arguments) -> Result<()> {
    let is_file_or_new = |path: &&PathBuf| path.is_file() || !path.exists();
    let Some(output) = arguments.output.as_ref().filter(is_file_or_new) else { return Ok(()) };
    let inputs = [&arguments.files, &arguments.since, &arguments.deciding.decisions];
    refuse_to_replace(inputs.into_iter().flatten(), output, "report")?;
    if output.exists() && !arguments.force {
        bail!("{} exists; add `--force` to replace it", output.display());
    }
    Ok(())
}

impl Deciding {
    fn file_to_write(&self) -> Option<&Path> {
        let decides = !self.accept.is_empty() || !self.reject.is_empty();
        self.decisions.first().filter(|_| decides).map(PathBuf::as_path)
    }

    fn read(&self) -> Result<Option<Decisions>> {
        let read = || Decisions::read(&self.decisions, self.file_to_write());
        (!self.decisions.is_empty()).then(read).transpose()
    }

    /// A path that is both accepted and rejected is rejected.
    fn decide(&self, report: &mut Report) -> Result<()> {
        let Some(file) = self.file_to_write() else { return Ok(()) };
        let (rules, note, mut made) = (&self.rule, self.note.as_deref().unwrap_or_default(), 0);
        for (ruling, paths) in [(Ruling::Accepted, &self.accept), (Ruling::Rejected, &self.reject)]
        {
            made += report.decide(&Request { ruling, paths, rules, note })?;
        }
        let written = report.decisions.iter().try_for_each(|decisions| decisions.write(file));
        written.with_context(|| format!("cannot write {}", file.display()))?;
        tell(format_args!("Wrote {} to {}", words::count(made, "decision"), file.display()));
        Ok(())
    }
}

fn write(arguments: &Arguments, report: &Report) -> Result<()> {
    let by_extension = || {
        let extension = arguments.output.as_deref().and_then(Path::extension)?;
        Format::from_str(extension.to_str()?, true).ok()
    };
    let format = arguments.format.or_else(by_extension).unwrap_or(Format::Text);
    let (writer, syntax): (fn(&Report, &mut dyn Write) -> _, _) = match format {
        Format::Text => (report::write_text, Syntax::Text),
        Format::Json => (report::write_json, Syntax::Verbatim),
        Format::Csv => (report::write_csv, Syntax::Text),
        Format::Html => (report::write_html, Syntax::Verbatim),
    };
    let render = |out: &mut dyn Write| writer(report, out);
    let Some(path) = &arguments.output else { return to_stdout_as(syntax, render) };
    let existing = if arguments.force { Existing::Overwrite } else { Existing::Refuse };
    let mut file: Box<dyn Write> = Box::new(BufWriter::new(open_output(path, existing)?));
    if matches!(format, Format::Text) {
        file = Box::new(anstream::StripStream::new(file));
    }
    let mut file = Guarded::new(file, syntax);
    let written = render(&mut file).and_then(|()| file.flush());
    written.with_context(|| format!("cannot write {}", path.display()))
}
