//! What fixing would change, as a unified diff.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, DiffableStr};
use skillsift_model::path;
use skillsift_project::Change;
use skillsift_secrets::Secrets;

use crate::sanitize;
use crate::style::BOLD;

/// Secrets are masked and hidden characters spelt out. Without those, `git apply` takes it. Paths
/// are written from `folder`.
pub fn write_diff(
    out: &mut dyn Write,
    changes: &BTreeMap<Arc<str>, Change>,
    folder: &str,
) -> io::Result<()> {
    // Git would take a plain diff that follows a rename for part of it.
    let (renames, others): (Vec<_>, Vec<_>) =
        changes.iter().partition(|(_, it)| it.renamed_to.is_some());
    others
        .into_iter()
        .chain(renames)
        .try_for_each(|(file, change)| write_file(out, file, change, folder))
}

fn write_file(out: &mut dyn Write, file: &str, change: &Change, folder: &str) -> io::Result<()> {
    let name = |file| sanitize(&path::relative(file, folder)).into_owned();
    let (old, new) = (name(file), name(change.renamed_to.as_deref().unwrap_or(file)));
    if old != new {
        writeln!(out, "{BOLD}diff --git a/{old} b/{new}{BOLD:#}")?;
        writeln!(out, "{BOLD}rename from {old}{BOLD:#}\n{BOLD}rename to {new}{BOLD:#}")?;
    }
    if change.before == change.after {
        return Ok(());
    }
    writeln!(out, "{BOLD}--- a/{old}{BOLD:#}\n{BOLD}+++ b/{new}{BOLD:#}")?;
    // Whole texts are masked, since a line of a key is known only by the lines around it.
    let secrets = Secrets::of(&change.before);
    let [before, after] = [&change.before, &change.after].map(|text| secrets.mask(text));
    let [before, after] = [&before, &after].map(|text| text.tokenize_lines());
    let diff = change.diff();
    for hunk in diff.unified_diff().iter_hunks() {
        let style = AnsiColor::Cyan.on_default();
        writeln!(out, "{style}{}{style:#}", hunk.header())?;
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => Style::new(),
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
            };
            let old = change.old_index().map(|index| before[index]);
            let whole = old.or(change.new_index().map(|index| after[index])).unwrap_or_default();
            let line = whole.trim_end_matches(['\r', '\n']);
            let ending = match &whole[line.len()..] {
                "" => "\n\\ No newline at end of file\n",
                "\r" => "<U+000D>\n",
                ending => ending,
            };
            // A byte order mark hides nothing, and a patch needs it.
            let is_first = change.old_index().or(change.new_index()) == Some(0);
            let rest = line.strip_prefix('\u{feff}').filter(|_| is_first).unwrap_or(line);
            let (mark, rest) = (&line[..line.len() - rest.len()], shown(rest));
            write!(out, "{style}{}{mark}{rest}{style:#}{ending}", change.tag())?;
        }
    }
    Ok(())
}

fn shown(line: &str) -> String {
    line.split('\t').map(sanitize).collect::<Vec<_>>().join("\t")
}
