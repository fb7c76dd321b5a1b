//! Scripts that a hook, a server or a setting cannot start.

use rustc_hash::FxHashSet;
use skillsift_hosts::{Format, HookDefect, Layer, Outcome, Severity, VariableMeaning};
use skillsift_model::setup::{self, Action, Anchor, Script, ScriptUse, Setup, Start, Trigger};
use skillsift_model::snapshot::{EntryKind, Unresolved};
use skillsift_model::words::code;
use skillsift_model::{Edit, PASSED_OVER, Target, Tree, path, suggest};

use super::events::event;
use super::fragile::{check_fragile, check_quotes};
use super::readers::{Readers, on};
use super::variables::{Site, named};
use crate::paths::SCRIPT_NOT_EXECUTABLE;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds a hook, an MCP server or a status line whose script is not where the host will look.
    ///
    /// ## Why it matters
    /// A guard that cannot start is an open gate in Claude Code and Codex, and refuses every call
    /// in Gemini CLI and Copilot. The script may be gone or renamed. A plugin's command may name it
    /// by a relative path, though it runs in the user's project, or by one that leaves the plugin.
    /// A shared file may name it by a path in its author's home directory. And a script with Windows
    /// line endings cannot be started by its `#!` line.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "statusLine": { "type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/tools/stats.sh" } }
    /// ```
    ///
    /// ```sh title="tools/status.sh"
    /// git branch --show-current
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "statusLine": { "type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/tools/status.sh" } }
    /// ```
    ///
    /// ## Known limits
    /// Nothing is said of a file that Git ignores, that lies in a submodule or among installed
    /// packages, that lies below `~`, or that the command first tests for. One in a build's output,
    /// such as `dist`, is a note. For a hook in frontmatter, the rules about a skill's paths speak
    /// first.
    UNREACHABLE_SCRIPT, "unreachable-script", Paths
}

const BUILT: [&str; 6] = ["dist", "build", "out", "target", "venv", "vendor"];
const SCRIPT_ENDINGS: [&str; 9] = ["sh", "py", "js", "mjs", "cjs", "ts", "rb", "ps1", "bash"];
/// How many folders are searched for a script that has moved.
const MAX_FOLDERS: usize = 300;

pub(super) fn check(cx: &mut Context<'_>, of_hooks: &Readers, of_servers: &Readers, setup: &Setup) {
    let of_settings = Readers { targets: cx.targets.to_vec() };
    let mut unrunnable = FxHashSet::default();
    for start in &setup.starts {
        let readers = match start.trigger {
            Trigger::Hook { .. } => of_hooks,
            Trigger::Server { .. } => of_servers,
            _ => &of_settings,
        };
        if readers.targets.is_empty() {
            continue;
        }
        check_home(cx, readers, start);
        check_quotes(cx, readers, start);
        for script in &start.scripts {
            match (&script.found, &script.beside) {
                (Some(file), _) => {
                    // One `chmod` serves every entry that fails in the same way.
                    let fails = || failure(&readers.targets[0], start).does;
                    if is_unrunnable(cx, start, script, file) && unrunnable.insert((file, fails()))
                    {
                        report_unrunnable(cx, readers, start, script, file);
                    }
                    check_left_behind(cx, readers, start, script);
                    check_line_ending(cx, readers, start, script, file);
                    check_fragile(cx, readers, start, script);
                }
                (None, Some(file)) => check_beside(cx, readers, start, script, file),
                (None, None) => check_missing(cx, readers, start, script),
            }
        }
    }
}

/// What the host does when the command fails to start.
fn failure(target: &Target, start: &Start) -> Outcome {
    let does = match &start.trigger {
        Trigger::Hook { event: name, .. } => {
            let of_guard = on(target, HookDefect::GuardFails);
            match of_guard.filter(|_| event(target, name).is_some_and(|event| event.guards)) {
                Some(outcome) => return outcome.clone(),
                None => "cannot run the hook",
            }
        }
        Trigger::Server { .. } => "cannot start the server",
        _ => "cannot run the command",
    };
    Outcome::new(Severity::Warning, does)
}

fn is_unrunnable(cx: &Context<'_>, start: &Start, script: &Script, file: &str) -> bool {
    script.used == ScriptUse::Executed
        && !matches!(path::extension(file), Some("ps1" | "bat" | "exe"))
        && cx.tree.lacks_execute_bit(file)
        && !start.action.text().contains("chmod")
}

fn report_unrunnable(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    script: &Script,
    file: &str,
) {
    let what = format!("{} is not executable", code(&script.below));
    let shown = path::relative(file, &cx.item.boundary);
    readers
        .report(cx, SCRIPT_NOT_EXECUTABLE, script.span, what, |it| Some(failure(it, start)))
        .unless(Cause::Rule(SCRIPT_NOT_EXECUTABLE), script.span)
        .help(format!("run {}, and commit the change", code(&format!("chmod +x {shown}"))));
}

/// `${CLAUDE_PLUGIN_ROOT}/../a.sh`, which is there only in the author's checkout.
fn check_left_behind(cx: &mut Context<'_>, readers: &Readers, start: &Start, script: &Script) {
    if script.anchor == Anchor::Package && script.below.starts_with("../") && !script.is_optional {
        let what = format!(
            "{} is outside the plugin, so an install leaves it behind",
            code(&script.below)
        );
        readers
            .report(cx, UNREACHABLE_SCRIPT, script.span, what, |it| Some(failure(it, start)))
            .help("move the script into the plugin");
    }
}

/// The system takes the carriage return for part of the interpreter's name.
fn check_line_ending(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    script: &Script,
    file: &str,
) {
    let is_executed = script.used == ScriptUse::Executed;
    // On Windows, Git may have added it in this checkout alone.
    if script.used == ScriptUse::Argument
        || cfg!(windows)
        || is_executed && cx.tree.lacks_execute_bit(file)
    {
        return;
    }
    const SAVE_WITH_LF: &str = "save it with LF, and set `eol=lf` for it in `.gitattributes`";
    let text = script.text(cx.tree).unwrap_or_default();
    let first = text.split('\n').next().unwrap_or_default();
    let is_shell = matches!(path::extension(file), Some("sh" | "bash"));
    let (fault, help) = match () {
        () if is_executed && first.starts_with("#!") && first.ends_with('\r') => {
            ("Windows line endings, which break its `#!` line", SAVE_WITH_LF)
        }
        () if is_executed && !is_shell && first.starts_with("\u{feff}#!") => {
            ("a byte order mark, which hides its `#!` line", "save it without the mark")
        }
        () if is_shell && ["then\r\n", " do\r\n", "{\r\n"].iter().any(|it| text.contains(it)) => {
            ("Windows line endings, which a shell takes for part of each line", SAVE_WITH_LF)
        }
        () => return,
    };
    let what = format!("{} has {fault}", code(&script.below));
    readers
        .report(cx, UNREACHABLE_SCRIPT, script.span, what, |it| Some(failure(it, start)))
        .help(help);
}

fn check_beside(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    script: &Script,
    file: &str,
) {
    let outcome = |target: &Target| match start.trigger {
        Trigger::Server { .. } => {
            target.profile.setup.servers.as_ref()?.relative_in_package.as_ref()
        }
        _ => on(target, HookDefect::RelativeInPackage),
    };
    let (text, first) = (cx.document.text(), &readers.targets[0]);
    let is_json = cx.document.format == Format::Json;
    let places = setup::Places::of(cx.tree, cx.item, cx.targets);
    let is = if script.anchor == Anchor::Project {
        "starts at the project"
    } else {
        "is a relative path"
    };
    let what = format!("{} {is}", code(&script.below));
    let finding = readers.report(cx, UNREACHABLE_SCRIPT, script.span, what, outcome);
    finding.unless(Cause::AsGrave, script.span);
    let rooted = |folder: &Option<String>, meaning| {
        let below = path::below(file, folder.as_deref()?)?;
        Some(format!("{}/{below}", variable_for(first, start, meaning)?))
    };
    let right = rooted(&places.package, VariableMeaning::PackageRoot);
    match right.or_else(|| rooted(&places.project, VariableMeaning::ProjectRoot)) {
        Some(right) if text[script.span].trim_start_matches("./") == script.below => {
            let is_in_shell = matches!(start.action, Action::Shell(_));
            match right.split_once('/').filter(|_| is_in_shell && is_json) {
                Some((root, below)) if !below.contains(['"', '\'', '\\']) => {
                    let shown = code(&format!("\"{root}\"/{below}"));
                    let edit = Edit::replace(script.span, format!("\\\"{root}\\\"/{below}"));
                    finding
                        .help(format!("write {shown}"))
                        .unsafe_fix(format!("Write {shown}"), [edit])
                }
                _ => finding.respell(text, script.span, &text[script.span], &right),
            }
        }
        Some(right) => finding.help(format!("write {}", code(&right))),
        None => finding.help("give the path at which the script will be installed"),
    };
}

/// How the host writes the root of the project or of the package.
pub(super) fn variable_for(
    target: &Target,
    start: &Start,
    meaning: VariableMeaning,
) -> Option<String> {
    let variables = match start.trigger {
        Trigger::Server { .. } => &target.profile.setup.servers.as_ref()?.variables,
        _ => &target.host.hooks.variables,
    };
    named(variables, meaning, Site::Package)
}

fn check_missing(cx: &mut Context<'_>, readers: &Readers, start: &Start, script: &Script) {
    let (tree, boundary, text) = (cx.tree, &*cx.item.boundary, cx.document.text());
    let Some(wanted) = script.wanted.as_deref().filter(|_| !script.is_optional) else { return };
    let is_script = path::extension(wanted).is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending));
    let exists = |file: &str| tree.resolve(file, boundary) != Err(Unresolved::Missing);
    // `node tools/check` finds `check.js`.
    let has_ending = || {
        script.used == ScriptUse::Interpreted
            && ["js", "ts"].iter().any(|it| exists(&format!("{wanted}.{it}")))
    };
    let has_folder = |names: &[&str]| script.below.split('/').any(|name| names.contains(&name));
    if (script.used == ScriptUse::Argument && !is_script)
        || script.anchor == Anchor::Skill
        || has_folder(&PASSED_OVER)
        || exists(wanted)
        || has_ending()
        || tree.is_in_empty_submodule(wanted, boundary)
        || (script.anchor != Anchor::Package
            && setup::is_ignored(tree, wanted, boundary)
            && (has_folder(&BUILT) || !setup::is_ignored(tree, &cx.item.path, boundary)))
    {
        return;
    }
    let base = wanted.strip_suffix(&*script.below).map(|base| base.trim_end_matches('/'));
    let severity = if has_folder(&BUILT) { Severity::Note } else { Severity::Warning };
    let outcome = |target| Some(Outcome { severity, ..failure(target, start) });
    let what = format!("{} does not exist", code(&script.below));
    let finding = readers.report(cx, UNREACHABLE_SCRIPT, script.span, what, outcome);
    finding.unless(Cause::AsGrave, script.span);
    let base = base.filter(|_| finding.is_kept());
    let meant = base.and_then(|base| Some(path::relative(&meant_file(tree, wanted, base)?, base)));
    match meant.filter(|it| !it.contains(' ')) {
        _ if severity == Severity::Note => finding.help("it must be built before the host starts"),
        Some(meant) if text[script.span].trim_start_matches("./") == meant => {
            finding.help("the path starts at the entry's `cwd`; remove that, or shorten the path")
        }
        Some(meant) => finding.respell(text, script.span, &script.below, &meant),
        None => finding.help("add the script, or remove the entry"),
    };
}

/// A near miss in the same folder, or else the only file of that name below `base`.
fn meant_file(tree: &Tree, wanted: &str, base: &str) -> Option<String> {
    let name = path::name(wanted);
    if let Some((_, listing)) = tree.folder(path::folder(wanted)) {
        let names =
            || listing.entries.iter().filter(|it| it.kind != EntryKind::Folder).map(|it| &*it.name);
        let near = suggest::nearest(
            name,
            names().filter(|it| path::extension(it) == path::extension(name)),
        );
        let near = near.or_else(|| names().find(|it| it.eq_ignore_ascii_case(name)));
        if let Some(near) = near {
            return Some(path::join(path::folder(wanted), near));
        }
    }
    let (mut folders, mut found, mut next) = (vec![base.to_owned()], Vec::new(), 0);
    while next < folders.len().min(MAX_FOLDERS) {
        let folder = folders[next].clone();
        for entry in &tree.list(&folder).entries {
            match entry.kind {
                EntryKind::Folder if !PASSED_OVER.contains(&&*entry.name) => {
                    folders.push(path::join(&folder, &entry.name))
                }
                EntryKind::File if *entry.name == *name => found.push(path::join(&folder, name)),
                _ => {}
            }
        }
        next += 1;
    }
    let is_telling = !["index", "main", "server", "run", "cli"].contains(&path::stem(name));
    found.pop().filter(|_| found.is_empty() && is_telling)
}

/// `/Users/ada/bin/check.sh` in a file that others use too.
fn check_home(cx: &mut Context<'_>, readers: &Readers, start: &Start) {
    let is_shared = |target| matches!(setup::layer(target), Layer::Project | Layer::Package);
    let command = start.action.text().replace('\\', "/");
    if command.starts_with("docker") || command.starts_with("ssh") {
        return;
    }
    // One more folder to search for programs does no harm where it is missing.
    let words = command.split([' ', '"', '\'', '=']).filter(|word| !word.contains("$PATH"));
    let home = { words }.find_map(path::personal_home);
    // A person's own file may name their own home directory.
    let is_foreign =
        |home: &&str| cx.tree.home().is_some_and(|own| path::name(own) != path::name(home));
    let Some(home) = home.filter(|it| cx.targets.iter().any(is_shared) || is_foreign(it)) else {
        return;
    };
    let what = format!("this names a path in {}", code(home));
    let outcome = |target| {
        let Outcome { does, .. } = failure(target, start);
        Some(Outcome::new(Severity::Warning, format!("{does} on any other machine")))
    };
    readers
        .report(cx, UNREACHABLE_SCRIPT, start.span, what, outcome)
        .unless(Cause::AsGrave, start.span)
        .help(
            "start the path at the project or the plugin, or move the entry to your own settings",
        );
}
