//! What fixing would change, as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};
use skillsift_secrets::mask_secrets;

use crate::sanitize;
use crate::style::BOLD;

/// After this long on one file, the diff is still right but may be longer than need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// Secrets are masked and hidden characters spelt out. Without those, `git apply` takes it.
pub fn write_diff(out: &mut dyn Write, path: &str, before: &str, after: &str) -> io::Result<()> {
    let path = sanitize(path);
    writeln!(out, "{BOLD}--- a/{path}{BOLD:#}\n{BOLD}+++ b/{path}{BOLD:#}")?;
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(before, after);
    for hunk in diff.unified_diff().iter_hunks() {
        let style = AnsiColor::Cyan.on_default();
        writeln!(out, "{style}{}{style:#}", hunk.header())?;
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => Style::new(),
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
            };
            let line = change.value().trim_end_matches(['\r', '\n']);
            let ending = match &change.value()[line.len()..] {
                "" => "\n\\ No newline at end of file\n",
                "\r" => "<U+000D>\n",
                ending => ending,
            };
            write!(out, "{style}{}{}{style:#}{ending}", change.tag(), shown(line))?;
        }
    }
    Ok(())
}

fn shown(line: &str) -> String {
    let shown = mask_secrets(line).split('\t').map(sanitize).collect::<Vec<_>>().join("\t");
    // A runner skips the blanks before a workflow command.
    if shown.trim_start().starts_with("::") { shown.replacen(':', "<U+003A>", 1) } else { shown }
}
