//! Options that several commands share.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::PossibleValuesParser;
use skillsift_hosts::{HostId, Severity};
use skillsift_model::{HostChoice, Tree, path};
use skillsift_project::{as_listed, snapshot_path};

use crate::Status;

#[derive(clap::Args)]
pub struct Hosts {
    /// Judge every file for this host, wherever it lies [repeatable]
    ///
    /// `all` is every host but the upload rules of `claude-api` and `clawhub`.
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',', value_parser = host_names())]
    names: Vec<String>,
}

fn host_names() -> PossibleValuesParser {
    PossibleValuesParser::new(HostId::ALL.iter().map(|id| id.as_str()).chain([HostChoice::ALL]))
}

impl Hosts {
    pub fn choice(&self) -> HostChoice {
        HostChoice::of_names(self.names.iter().map(String::as_str))
    }
}

#[derive(clap::Args)]
pub struct FailOn {
    /// The lowest severity that gives exit code 1
    #[arg(long = "fail-on", value_enum, default_value_t = Level::Warning)]
    level: Level,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Note,
    Warning,
    Error,
    Never,
}

impl FailOn {
    /// How a run ends, given the severity of its worst finding.
    pub fn status(&self, worst: Option<Severity>) -> Status {
        let threshold = match self.level {
            Level::Note => Severity::Note,
            Level::Warning => Severity::Warning,
            Level::Error => Severity::Error,
            Level::Never => return Status::Clean,
        };
        if worst >= Some(threshold) { Status::Findings } else { Status::Clean }
    }
}

/// The named paths as the analyzer writes them.
pub fn absolute(paths: &[PathBuf], working_directory: &str) -> Vec<String> {
    paths.iter().map(|named| absolute_path(named, working_directory)).collect()
}

pub fn absolute_path(named: &Path, working_directory: &str) -> String {
    let written = snapshot_path(named);
    // A share on the network is a root only here, and never where a checked file names one.
    match written.split_once('/').filter(|_| cfg!(windows) && written.starts_with(r"\\")) {
        Some((share, rest)) => path::resolve(share, rest),
        None => path::resolve(working_directory, &written),
    }
}

/// [`absolute`], and spelt as their folders list them.
pub fn named(tree: &Tree, paths: &[PathBuf], working_directory: &str) -> Vec<String> {
    absolute(paths, working_directory).into_iter().map(|path| as_listed(tree, path)).collect()
}

/// Where a file, which need not exist, lies once links are followed.
pub fn real_path(tree: &Tree, file: &str) -> String {
    let mut above = path::ancestors(file);
    let real =
        above.find_map(|above| Some(tree.resolve(above, "").ok()?.path + &file[above.len()..]));
    real.unwrap_or_else(|| file.to_owned())
}
