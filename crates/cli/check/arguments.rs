//! The options of `skillsift check`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueEnum};
use skillsift_project::{Choices, FileChoice, NamedBy};
use skillsift_rules::{Selector, Settings};

use crate::options;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)))]
pub struct Arguments {
    /// Folders or files; a file inside a skill stands for that skill
    #[arg(default_value = ".")]
    pub(super) paths: Vec<PathBuf>,
    /// Also check the hosts' folders in your home directory
    #[arg(long)]
    pub(super) user: bool,
    /// The paths are a commit's files: also check each skill that lost a file, and pass if
    /// there is nothing to check
    #[arg(long)]
    pub(super) changed: bool,
    /// Check standard input as if it were saved in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "changed", "write_baseline"])]
    pub(super) stdin_filename: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Rules")]
    hosts: options::Hosts,
    /// Run only these rules or categories; `default` and `all` name several
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    select: Vec<Selector>,
    /// Switch off these rules or categories
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    ignore: Vec<Selector>,
    /// Read this file in place of the nearest skillsift.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no skillsift.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,

    /// Apply the fixes that keep the author's meaning on every host
    #[arg(long, help_heading = "Fixes")]
    pub(super) fix: bool,
    /// Show the fixes as a diff and write nothing; exit with 1 if there are any
    #[arg(long, help_heading = "Fixes", conflicts_with_all = ["write_baseline", "format", "statistics"])]
    pub(super) diff: bool,
    /// With --fix or --diff, also take the fixes that may change what a file does
    #[arg(long, help_heading = "Fixes", requires = "fixing")]
    pub(super) unsafe_fixes: bool,

    /// Hide the findings that this file records
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Show the findings of the configured baseline too
    #[arg(long, help_heading = "Baseline", conflicts_with = "baseline")]
    no_baseline: bool,
    /// Record today's findings in this file, and show those that it cannot take
    #[arg(long, value_name = "FILE", help_heading = "Baseline", conflicts_with = "baseline")]
    pub(super) write_baseline: Option<PathBuf>,
    /// With --write-baseline, also record screening errors and unread files. Read them first
    #[arg(long, help_heading = "Baseline", requires = "write_baseline")]
    pub(super) accept_screening: bool,

    #[command(flatten, next_help_heading = "Output")]
    pub(super) fail_on: options::FailOn,
    #[arg(long, value_enum, default_value_t = Format::Full)]
    pub(super) format: Format,
    /// Count the findings of each rule in place of listing them
    #[arg(long, conflicts_with = "format")]
    pub(super) statistics: bool,
    /// Show every finding in full, where the default tells each cause once
    #[arg(long, conflicts_with = "statistics")]
    pub(super) show_all: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// Source lines, with each cause told once
    Full,
    /// One line for each finding
    Concise,
    /// One object, with fixes as data
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// A GitLab code quality report
    Gitlab,
}

impl Arguments {
    pub(super) fn choices(&self, working_directory: &str) -> Choices {
        let choice = |named: &Option<PathBuf>, otherwise| {
            absolute(named, working_directory).map_or(otherwise, FileChoice::Named)
        };
        let has_no_baseline = self.no_baseline || self.write_baseline.is_some();
        Choices {
            settings: Settings {
                hosts: self.hosts.choice(),
                select: self.select.clone(),
                ignore: self.ignore.clone(),
                ..Settings::default()
            },
            named_by: if self.changed { NamedBy::Change } else { NamedBy::User },
            config: choice(
                &self.config,
                if self.no_config { FileChoice::None } else { FileChoice::Usual },
            ),
            baseline: choice(
                &self.baseline,
                if has_no_baseline { FileChoice::None } else { FileChoice::Usual },
            ),
        }
    }
}

/// pre-commit puts a commit's files after the user's options, with no `--` between. So after
/// `check --changed`, a word such as `--help` or `-notes.md` is a path if a file has that name.
pub fn with_files_marked(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<_> = words.collect();
    let changed = words.iter().position(|word| word == "--changed");
    let Some(changed) = changed.filter(|_| words[1] == "check") else { return words };
    let mut files = Vec::new();
    // A file is named once, so of two such words the first is an option.
    for word in words[changed + 1..].iter_mut().rev() {
        let has_dash = word.as_encoded_bytes().starts_with(b"-");
        if has_dash && !files.contains(word) && Path::new(word).symlink_metadata().is_ok() {
            files.push(word.clone());
            *word = Path::new(".").join(&*word).into();
        }
    }
    words
}

pub(super) fn absolute(named: &Option<PathBuf>, working_directory: &str) -> Option<String> {
    options::absolute(named.as_slice(), working_directory).pop()
}
