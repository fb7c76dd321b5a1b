//! `skillsift check`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use skillsift_analyzer::{Selector, Settings, Tree, path};
use skillsift_hosts::Severity;
use skillsift_project::{Disk, Search, discover, home_directory, working_directory};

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
    /// The lowest severity that gives exit code 1
    #[arg(long, value_enum, default_value_t = FailOn::Warning)]
    fail_on: FailOn,
    /// Also check the hosts' folders in your home directory
    #[arg(long)]
    user: bool,
    #[arg(long, value_enum, default_value_t = Format::Concise)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Note,
    Warning,
    Error,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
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
    let paths = &options::absolute(&arguments.paths, working_directory);
    let found =
        discover(&tree, &settings, Search { paths, working_directory, user: arguments.user })?;
    let run = skillsift_project::run(&tree, &settings, found);
    if run.summaries.is_empty()
        && run.findings.is_empty()
        && let Some(folder) = arguments.paths.iter().find(|named| named.is_dir())
    {
        bail!("{}: no skill, agent or manifest to check", folder.display());
    }
    to_stdout(|out| {
        let relative = |finding: &skillsift_analyzer::Finding| {
            path::relative(&finding.location.path, working_directory)
        };
        match arguments.format {
            Format::Concise => run.findings.iter().try_for_each(|f| {
                let help = f.help.as_deref().unwrap_or_default();
                writeln!(
                    out,
                    "{}:{}:{}: {}[{}] {:?} {help:?}",
                    relative(f),
                    f.location.start.line + 1,
                    f.location.start.column + 1,
                    f.severity.as_str(),
                    f.rule.name,
                    f.message
                )
            }),
            Format::Json => {
                let findings: Vec<_> = run.findings.iter().map(|f| serde_json::json!({
                    "path": relative(f), "line": f.location.start.line + 1, "column": f.location.start.column + 1,
                    "end_line": f.location.end.line + 1, "end_column": f.location.end.column + 1,
                    "rule": f.rule.name, "category": f.rule.category.as_str(), "severity": f.severity,
                    "hosts": f.hosts.iter().collect::<Vec<_>>(), "message": f.message, "help": f.help,
                })).collect();
                let summary = serde_json::json!({ "skills": run.counts.skills, "agents": run.counts.agents, "commands": run.counts.commands });
                writeln!(
                    out,
                    "{}",
                    serde_json::json!({ "version": 1, "findings": findings, "summary": summary })
                )
            }
        }
    })?;
    let threshold = match arguments.fail_on {
        FailOn::Note => Severity::Note,
        FailOn::Warning => Severity::Warning,
        FailOn::Error => Severity::Error,
        FailOn::Never => return Ok(Status::Clean),
    };
    let fails = run.findings.iter().any(|finding| finding.severity >= threshold);
    Ok(if fails { Status::Findings } else { Status::Clean })
}
