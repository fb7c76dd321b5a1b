//! From the files that a commit changes to the paths to check, and what Git knows of them.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{FoundFile, Item, Tree, path, skill_file};

use crate::as_listed;
use crate::config::FILE_NAME;
use crate::enclosing::skill_around;

/// Those of `named` that still exist, and the main file of each skill that has lost a file, and
/// each file that starts, imports or declares one that is gone.
pub fn changed_paths(
    tree: &Tree,
    mut named: Vec<String>,
    working_directory: &str,
) -> Result<Vec<String>> {
    let repository = skillsift_model::repository(tree, working_directory)
        .context("`--changed` needs a Git repository")?;
    named.extend(deleted()?.iter().map(|file| as_listed(tree, path::join(repository, file))));
    let gone = named.iter().filter(|file| !tree.exists(file));
    let gone: Vec<_> = gone.map(String::as_str).collect();
    let dependents = skillsift_model::dependents(tree, &gone, repository);
    named.extend(dependents);
    let mut paths: Vec<_> = named.iter().filter_map(|file| skill_or_file(tree, file)).collect();
    paths.sort_unstable();
    paths.dedup();
    Ok(paths)
}

/// What to check for a changed file: itself, or if it is gone, the main file of its skill.
pub fn skill_or_file(tree: &Tree, file: &str) -> Option<String> {
    if !tree.exists(file) {
        return skill_file(tree, skill_around(tree, path::folder(file))?);
    }
    // A folder in a commit is a submodule or a link, whose files the commit does not hold.
    let is_folder = tree.resolve(file, "").is_ok_and(|to| to.kind == EntryKind::Folder);
    (!is_folder).then(|| file.to_owned())
}

/// Whether a change to `file` can matter, found out without a walk of the project.
pub fn may_be_checked(tree: &Tree, file: &str) -> bool {
    let boundary = skillsift_model::repository(tree, path::folder(file)).unwrap_or_default();
    path::name(file) == FILE_NAME
        || skill_around(tree, path::folder(file)).is_some()
        || Item::place(tree, &FoundFile { path: file, aliases: &[], boundary, named: false })
            .is_some()
        || !skillsift_model::dependents(tree, &[file], boundary).is_empty()
}

/// The file as Git's index has it.
pub fn staged_text(file: &str) -> Option<Vec<u8>> {
    // Its folder may be gone too.
    let folder =
        path::ancestors(file).skip(1).find(|above| std::path::Path::new(above).is_dir())?;
    let mut git = Command::new("git");
    git.current_dir(folder).args(["-c", "core.fsmonitor=false", "cat-file", "blob"]);
    let output = git.arg(format!(":./{}", path::relative(file, folder))).output().ok()?;
    output.status.success().then_some(output.stdout)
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
