//! Commands that name a real script and still cannot start it.

use skillsift_hosts::{Severity, VariableMeaning};
use skillsift_model::references::{Base, Home, Located, Mention, PathSyntax};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Edit, path, words};
use skillsift_syntax::line_before;
use skillsift_syntax::prose::{Keyword, Purpose, words as words_of};

use super::hardcoded::folder_variable;
use super::usage::Usage;
use super::{Mentions, Page};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a command that starts a script directly, though the script is not executable.
    ///
    /// ## Why it matters
    /// The shell answers "Permission denied". That is a warning for a hook, a `!` command and a
    /// shell script in a listing of the main file, which is typed as it stands. Elsewhere it is
    /// a note, since a model often adds an interpreter. Some installers drop the executable bit, which makes naming the
    /// interpreter the surer remedy.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Run `./scripts/plot.sh dover`.
    /// ```
    /// ```sh title="skills/tides/scripts/plot.sh"
    /// echo "high water"
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Run `bash ./scripts/plot.sh dover`.
    /// ```
    SCRIPT_NOT_EXECUTABLE, "script-not-executable", Paths
}

declare_rule! {
    /// Finds a hook or a `!` command whose path starts at the skill's or the plugin's folder.
    ///
    /// ## Why it matters
    /// A model knows that a skill's paths start at the skill's folder. A shell does not: the host
    /// runs these commands in the project's folder, where the path leads to nothing.
    ///
    /// A plugin's agent or command is not told where it lies. So it is reported too where it orders
    /// a file in the plugin's `skills/`, `agents/`, `commands/` or `references/` to be read or run,
    /// and never gives the variable for the plugin's root.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// Ports: !`cat references/ports.txt`
    /// ```
    /// ```text title=".claude/skills/tides/references/ports.txt"
    /// Dover
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// Ports: !`cat ${CLAUDE_SKILL_DIR}/references/ports.txt`
    /// ```
    PATH_FROM_WRONG_FOLDER, "path-from-wrong-folder", Paths
}

/// The program to put before the script: the one on its `#!` line, or else the usual one for its
/// ending. There is none for Python where `uv` or Poetry provides the packages.
fn interpreter(page: &Page<'_, '_>, script: &str) -> Option<&'static str> {
    const KNOWN: [(&str, &[&str]); 7] = [
        ("bash", &["sh", "bash"]),
        ("sh", &[]),
        ("zsh", &["zsh"]),
        ("python3", &["py"]),
        ("node", &["js", "mjs", "cjs"]),
        ("ruby", &["rb"]),
        ("perl", &["pl"]),
    ];
    let head = page.resolver.head(script);
    let first_line = head.strip_prefix("#!").and_then(|rest| rest.lines().next());
    let is_it = |(name, endings): &(&str, &[&str])| match first_line {
        Some(line) => line.trim_end().rsplit(['/', ' ']).next() == Some(name),
        None => path::extension(script).is_some_and(|ending| endings.contains(&ending)),
    };
    let is_managed = || {
        let has_lock =
            |name| page.resolver.folders.iter().any(|it| it.listing.kind_of(name).is_some());
        head.contains("# /// script")
            || ["uv", "poetry"].iter().any(|it| page.has_word(it))
            || has_lock("uv.lock")
            || has_lock("poetry.lock")
    };
    KNOWN
        .into_iter()
        .find(is_it)
        .map(|(name, _)| name)
        .filter(|name| *name != "python3" || !is_managed())
}

pub(super) fn check_executable(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) {
    let (text, ending) = (page.file.text, path::extension(&found.path));
    // Nearly every script has its interpreter before it, which shows without a parse.
    let may_start = |mention: &&Mention<'_>| {
        let before = line_before(text, mention.span.start, 16).trim_end_matches(['"', ' ']);
        !mention.is_bare()
            && !["python", "python3", "bash", "node", "uv run"]
                .iter()
                .any(|it| before.ends_with(it))
    };
    if found.kind != EntryKind::File
        || !same[0].may_be_script()
        || matches!(ending, Some("ps1" | "ts"))
        || !same.iter().any(|mention| may_start(&mention))
        || page.resolver.is_executable(&found.path)
    {
        return;
    }
    // "Run `a.py`" leaves the interpreter to the model; a shell script or `./a.py` is typed as it is.
    let is_started = |mention: &&Mention<'_>| {
        let is_typed = matches!(ending, None | Some("sh" | "bash" | "zsh"))
            || mention.written.starts_with("./");
        let syntax = page.syntax(mention);
        (syntax == PathSyntax::Program || syntax == PathSyntax::Text && is_typed)
            && Usage::of(page, mention) == Usage::Run
    };
    let starts: Vec<_> = same.iter().filter(may_start).filter(is_started).cloned().collect();
    let by_host = starts.iter().find(|mention| page.is_run_by_host(mention));
    let Some(mention) = by_host.or(starts.first().filter(|_| !page.has_word("chmod"))) else {
        return;
    };
    // A template is copied and filled in first.
    let is_typed_out = page.is_main
        && !mention.path.contains("templates/")
        && matches!(ending, None | Some("sh" | "bash" | "zsh"))
        && page.syntax(mention) == PathSyntax::Program
        && page.file.markdown.get().code_span_at(mention.span.start).is_none();
    let severity =
        if by_host.is_some() || is_typed_out { Severity::Warning } else { Severity::Note };
    let message = format!(
        "{} is not executable, so this command fails with \"Permission denied\"",
        words::code(mention.written)
    );
    let finding = page.report(cx, SCRIPT_NOT_EXECUTABLE, severity, (mention, &starts), message);
    let Some(interpreter) = interpreter(page, &found.path) else {
        finding.help("name its interpreter, or commit it after `chmod +x`");
        return;
    };
    finding.help(format!("run it with `{interpreter}`, or commit it after `chmod +x`"));
    // A path in prose is no command, and a rule in `allowed-tools` would no longer match.
    let is_in_frontmatter = text[..page.file.markdown.start()].contains(mention.name());
    let is_command = |mention: &&Mention<'_>| {
        let is_ordered = || page.file.markdown.judge(mention.span).purpose == Purpose::Instruction;
        let follows_a_verb = || {
            let before = words_of(page.file.markdown.sentence(mention.span).before);
            before.last().is_none_or(|word| word.is(Keyword::Run))
        };
        let is_inline = page.file.markdown.get().code_span_at(mention.span.start).is_some();
        page.syntax(mention) == PathSyntax::Program
            && (!is_inline || page.is_run_by_host(mention) || is_ordered() && follows_a_verb())
    };
    let commands = starts.iter().filter(|_| !is_in_frontmatter).filter(is_command);
    let edits = commands.map(|mention| {
        let quotes = usize::from(text[..mention.span.start].ends_with(['"', '\'']));
        Edit::insert(mention.span.start - quotes, format!("{interpreter} "))
    });
    finding.fix(Safety::Unsafe, format!("Run it with `{interpreter}`"), edits);
}

/// `echo "see a.md"` opens nothing.
fn is_in_message(text: &str, mention: &Mention<'_>) -> bool {
    let before = line_before(text, mention.span.start, 200);
    before.matches('"').count() % 2 == 1
        && before.ends_with(' ')
        && ["echo ", "print"].iter().any(|it| before.contains(it))
}

/// Returns whether the path was reported.
pub(super) fn check_start(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) -> bool {
    let (resolver, text) = (page.resolver, page.file.text);
    let changes_folder =
        |mention: &Mention<'_>| line_before(text, mention.span.start, 200).contains("cd ");
    let mut by_host = same.iter().filter(|mention| {
        mention.base == Base::Relative
            && page.is_run_by_host(mention)
            && !changes_folder(mention)
            && !is_in_message(text, mention)
    });
    let Some(mention) = by_host.next().filter(|_| found.kind == EntryKind::File) else {
        return false;
    };
    let in_place =
        resolver.home == Home::Project && resolver.at(resolver.project, &mention.path).is_some();
    let package = resolver.package.filter(|package| path::is_within(&found.path, &package.root));
    let is_bundled = resolver.is_bundled(&found.path);
    if in_place
        || !(is_bundled || package.is_some() && page.syntax(mention).runs())
        || mention.is_bare() && !page.syntax(mention).runs()
    {
        return false;
    }
    // Hooks get the plugin's and the project's variables, but not the skill's.
    let is_hook = mention.span.start < page.file.markdown.start();
    let starts = [
        (VariableMeaning::SkillFolder, resolver.skill.filter(|_| is_bundled && !is_hook)),
        (VariableMeaning::PackageRoot, package.map(|package| &*package.root)),
        (
            VariableMeaning::ProjectRoot,
            resolver.folder_for(Base::Variable(VariableMeaning::ProjectRoot)),
        ),
    ];
    let fixed = starts.into_iter().find_map(|(meaning, folder)| {
        Some(format!("{}/{}", folder_variable(cx, meaning)?, path::relative(&found.path, folder?)))
    });
    let message = format!(
        "the host runs this command in the project's folder, where {} leads to nothing",
        words::code(mention.written)
    );
    let finding =
        cx.report_in(page.file, PATH_FROM_WRONG_FOLDER, Severity::Warning, mention.span, message);
    match fixed {
        Some(fixed) => finding
            .help(format!("write {}", words::code(&fixed)))
            .unsafe_fix("Start the path with a variable", Edit::replace(mention.span, fixed)),
        None => finding
            .help("start the path at the project's folder, or tell the model to run the command"),
    };
    true
}
