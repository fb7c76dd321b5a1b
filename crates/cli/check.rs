//! `skillsift check`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use skillsift_analyzer::{Selector, Settings, Tree};
use skillsift_project::{
    Choices, Config, Disk, Search, discover, home_directory, working_directory,
};
use skillsift_report::Report;

use crate::output::to_stdout;
use crate::{Status, options};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders or files; a file inside a skill stands for that skill
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    hosts: options::Hosts,
    /// Run only these rules or categories; `default` and `all` name several
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    select: Vec<Selector>,
    /// Switch off these rules or categories
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<Selector>,
    #[command(flatten)]
    fail_on: options::FailOn,
    /// Also check the hosts' folders in your home directory
    #[arg(long)]
    user: bool,
    /// The paths are a commit's files: also check each skill that lost a file, and pass if
    /// there is nothing to check
    #[arg(long)]
    changed: bool,
    #[arg(long, value_enum, default_value_t = Format::Full)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Full,
    Concise,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let working_directory = &working_directory().context("cannot find the working directory")?;
    let tree = Tree::new(Arc::new(Disk), home_directory());
    let settings = Settings {
        hosts: arguments.hosts.choice(),
        select: arguments.select.clone(),
        ignore: arguments.ignore.clone(),
        ..Settings::default()
    };
    let settings =
        Config::load(&tree, working_directory, Choices { settings, ..Choices::default() });
    let mut paths = options::absolute(&arguments.paths, working_directory);
    if arguments.changed {
        paths = skillsift_project::changed_paths(&tree, paths, working_directory)?;
    }
    let paths = &paths;
    let found =
        discover(&tree, &settings, Search { paths, working_directory, user: arguments.user })?;
    let run = skillsift_project::run(&tree, &settings, found);
    if run.summaries.is_empty()
        && run.findings.is_empty()
        && !arguments.changed
        && let Some(folder) = arguments.paths.iter().find(|named| named.is_dir())
    {
        bail!("{}: no skill, agent or manifest to check", folder.display());
    }
    let report = Report { findings: &run.findings, counts: run.counts, working_directory };
    to_stdout(|out| match arguments.format {
        Format::Full => report.write_full(out).and_then(|()| report.write_summary(out)),
        Format::Concise => report.write_concise(out).and_then(|()| report.write_summary(out)),
        Format::Json => report.write_json(out),
    })?;
    Ok(arguments.fail_on.status(run.findings.iter().map(|finding| finding.severity).max()))
}
