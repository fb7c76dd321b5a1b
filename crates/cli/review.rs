//! `skillsift review`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use skillsift_model::snapshot::EntryKind;
use skillsift_registry::{CheckedPackage, PackageReader, Review};
use skillsift_report::Syntax;

use crate::Status;
use crate::output::to_stdout_as;
use crate::scan::Operator;

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 1 for a critical finding, for code that could not be screened, \
    or for a Wire update under the same version; 2 for nothing to review; otherwise 0."
)]
pub struct Arguments {
    /// The folder of a skill or a plugin, a zip or tar archive, an agent file or a Wire manifest
    path: PathBuf,
    /// An earlier version of the package; shows what the update newly does
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    operator: Operator,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let reader = arguments.operator.reader()?;
    let package = read(&reader, &arguments.path)?;
    let earlier = arguments.against.as_deref().map(|old| read(&reader, old)).transpose()?;
    let is_empty = package.is_empty;
    let review = Review::new(package, earlier);
    if is_empty && !review.is_flagged() {
        bail!("{}: no skill, agent or manifest to review", arguments.path.display());
    }
    let syntax = if matches!(arguments.format, Format::Json) { Syntax::Json } else { Syntax::Text };
    to_stdout_as(syntax, |out| match arguments.format {
        Format::Text => review.write_text(out),
        Format::Json => review.write_json(out),
    })?;
    Ok(if review.blocks() { Status::Findings } else { Status::Clean })
}

fn read(reader: &PackageReader, named: &Path) -> Result<CheckedPackage> {
    let found = reader.locate(&reader.absolute(named));
    let found = found.with_context(|| format!("{}: no such file or folder", named.display()))?;
    if found.kind == EntryKind::Special {
        bail!("{}: it is a pipe or a device; save the package to a file first", named.display());
    }
    Ok(reader.check(&found.path))
}
