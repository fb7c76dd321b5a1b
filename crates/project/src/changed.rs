//! From the files that a commit changes to the paths to check.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Tree, path};

/// Those of `named` that still exist, and the main file of each skill that has lost a file, and
/// each file whose hooks or servers have lost a script.
pub fn changed_paths(
    tree: &Tree,
    mut named: Vec<String>,
    working_directory: &str,
) -> Result<Vec<String>> {
    let repository =
        crate::repository(tree, working_directory).context("`--changed` needs a Git repository")?;
    named.extend(deleted()?.iter().map(|file| path::join(repository, file)));
    let gone = named.iter().filter(|file| !tree.has(path::folder(file), path::name(file)));
    let gone: Vec<_> = gone.map(String::as_str).collect();
    let starters = skillsift_model::setup::starters(tree, &gone, repository);
    named.extend(starters);
    let stands_for = |file: String| {
        if tree.has(path::folder(&file), path::name(&file)) {
            // A folder in a commit is a submodule or a link, whose files the commit does not hold.
            let is_folder = tree.resolve(&file, "").is_ok_and(|to| to.kind == EntryKind::Folder);
            return (!is_folder).then_some(file);
        }
        path::ancestors(path::folder(&file))
            .take_while(|above| path::is_within(above, repository))
            .find_map(|above| skillsift_model::skill_file(tree, above))
    };
    let mut paths: Vec<_> = named.into_iter().filter_map(stands_for).collect();
    paths.sort_unstable();
    paths.dedup();
    Ok(paths)
}

/// From the repository's root: what the index deletes, or the range that pre-commit is checking.
fn deleted() -> Result<Vec<String>> {
    let diff = |revisions: &[&str]| {
        let mut git = Command::new("git");
        git.args(["diff", "--name-only", "-z", "--no-renames", "--no-relative", "--diff-filter=D"]);
        git.args(revisions).output().context("cannot run `git` to find the deleted files")
    };
    let output = match (env::var("PRE_COMMIT_FROM_REF"), env::var("PRE_COMMIT_TO_REF")) {
        (Ok(from), Ok(to)) => match diff(&["--end-of-options", &format!("{from}...{to}")])? {
            output if output.status.success() => output,
            // Histories with no merge base are compared directly, as pre-commit compares them.
            _ => diff(&["--end-of-options", &format!("{from}..{to}")])?,
        },
        _ => diff(&["--cached"])?,
    };
    let complaint = String::from_utf8_lossy(&output.stderr);
    let cause = complaint.lines().next().unwrap_or_default();
    ensure!(output.status.success(), "`git diff` cannot list the deleted files: {cause}");
    Ok(String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(str::to_owned).collect())
}
