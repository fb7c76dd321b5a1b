//! `skillsift scan`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use skillsift_model::path;
use skillsift_registry::PackageReader;
use skillsift_registry::scan::{Existing, Plan, Scan, holds_other_data};
use skillsift_rules::Settings;

use crate::output::{refuse_to_replace, to_stderr};
use crate::{Status, options};

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders to search, or packages: skills, plugins, archives, agent files, Wire manifests
    #[arg(required_unless_present = "files_from")]
    paths: Vec<PathBuf>,
    /// Read more paths from this file, one a line or separated by NUL; `-` is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Write the records here, as JSON Lines
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Complete the output of an interrupted scan
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Replace the output if it exists
    #[arg(long)]
    force: bool,
    /// The first path segment below this folder names a package's publisher
    #[arg(long, value_name = "DIR")]
    publisher_root: Option<PathBuf>,
    #[command(flatten)]
    fail_on: options::FailOn,
    #[command(flatten)]
    operator: Operator,
}

// The only settings that apply to a stranger's package. A doc comment would replace each command's help.
#[derive(clap::Args)]
pub struct Operator {
    /// Your own configuration; no other is read
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    hosts: options::Hosts,
}

impl Operator {
    pub fn reader(&self) -> Result<PackageReader> {
        let settings = Settings { hosts: self.hosts.choice(), ..Settings::default() };
        PackageReader::new(settings, self.config.as_deref())
    }
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let reader = &arguments.operator.reader()?;
    let publisher_root = arguments.publisher_root.as_deref().map(|root| {
        let found = reader.locate(&reader.absolute(root));
        found.with_context(|| format!("{}: no such folder", root.display()))
    });
    let publisher_root = publisher_root.transpose()?.map(|found| found.path);
    let named: Vec<_> = arguments.paths.iter().map(|path| reader.absolute(path)).collect();
    let listed = match &arguments.files_from {
        Some(list) => {
            read_list(reader, list).with_context(|| format!("cannot read {}", list.display()))?
        }
        None => Vec::new(),
    };
    let plan = Plan::new(reader, &named, &listed)?;
    drop(listed);
    if plan.packages.is_empty() {
        let place = arguments.paths.first().or(arguments.files_from.as_ref());
        bail!(
            "{}: no skill, agent, plugin or archive to scan",
            place.map_or(Path::new("."), |p| p).display()
        );
    }
    if let Some((named, root)) = arguments.publisher_root.as_ref().zip(publisher_root.as_ref())
        && !plan.packages.iter().any(|package| path::is_within(package, root))
    {
        bail!("{}: none of the packages lies in this `--publisher-root`", named.display());
    }
    // Earlier records are replaced wherever they lie, but nothing else that the scan reads.
    if arguments.force && holds_other_data(&arguments.output) {
        let others = arguments.files_from.iter().chain(&arguments.operator.config);
        let inputs = plan.packages.iter().map(Path::new).chain(others.map(PathBuf::as_path));
        refuse_to_replace(inputs, &arguments.output, "scan")?;
    }
    let existing = match (arguments.resume, arguments.force) {
        (true, _) => Existing::Resume,
        (_, true) => Existing::Overwrite,
        _ => Existing::Refuse,
    };
    let sources = arguments.paths.iter().chain(&arguments.files_from);
    let sources = sources.map(|path| path.display().to_string()).collect();
    let scan = Scan { reader, plan, sources, output: &arguments.output, existing, publisher_root };
    let outcome = scan.run()?;
    // The records are written, so a closed standard error is no failure of the scan.
    to_stderr(|out| scan.write_summary(&outcome, out));
    Ok(arguments.fail_on.status(outcome.worst))
}

fn read_list(reader: &PackageReader, list: &Path) -> io::Result<Vec<String>> {
    let bytes = if list == Path::new("-") {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        bytes
    } else {
        fs::read(list)?
    };
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    let separators: &[char] = if text.contains('\0') { &['\0'] } else { &['\r', '\n'] };
    let paths = text.split(separators).filter(|path| !path.is_empty());
    Ok(paths.map(|path| reader.absolute(path.as_ref())).collect())
}
