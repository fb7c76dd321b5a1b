//! Commands that name a real script and still cannot start it.

use skillsift_hosts::{Severity, VariableMeaning};
use skillsift_model::references::{Base, Form, Located, Mention};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Edit, path, words};

use super::hardcoded::folder_variable;
use super::{Mentions, Page};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a command that starts a script directly, though the script is not executable.
    ///
    /// ## Why it matters
    /// The shell answers "Permission denied". A model usually tries again with an interpreter, at
    /// the cost of a turn, so that is a note. A hook or a `!` command gets no second try, so there
    /// it is a warning. Some installers drop the executable bit, which makes naming the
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

fn interpreter(script: &str) -> Option<&'static str> {
    Some(match path::extension(script)? {
        "sh" | "bash" => "bash",
        "zsh" => "zsh",
        "py" => "python3",
        "js" | "mjs" | "cjs" => "node",
        "rb" => "ruby",
        "pl" => "perl",
        _ => return None,
    })
}

pub(super) fn check_executable(
    cx: &mut Context<'_>,
    page: &Page<'_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) {
    let interpreter = interpreter(&found.path);
    if found.kind != EntryKind::File || !same[0].may_be_script() || found.path.ends_with(".ps1") {
        return;
    }
    let text = page.file.text;
    let may_start = |mention: &&Mention<'_>| {
        !mention.is_bare() && Form::in_command(mention.line_before(text)) == Form::Program
    };
    let mut starts = same.iter().filter(may_start).peekable();
    if starts.peek().is_none()
        || cx.tree.source().metadata(&found.path).is_ok_and(|file| file.executable != Some(false))
    {
        return;
    }
    // "Run `a.py`" leaves the interpreter to the model; a shell script or `./a.py` is typed as it is.
    let is_ordered = |mention: &Mention<'_>| {
        let before = mention.line_before(text).trim_end_matches([' ', '`']).to_ascii_lowercase();
        ["run", "execute"].iter().any(|verb| before.ends_with(verb))
            && (interpreter != Some("python3") && interpreter != Some("node")
                || mention.written.starts_with("./"))
    };
    let is_run = |mention: &&Mention<'_>| match page.form(mention) {
        Form::Code => is_ordered(mention),
        form => form == Form::Program,
    };
    let starts: Vec<_> = starts.filter(is_run).cloned().collect();
    let by_host = starts.iter().find(|mention| page.is_run_by_host(mention));
    let Some(mention) =
        by_host.or(starts.first()).filter(|_| by_host.is_some() || !text.contains("chmod "))
    else {
        return;
    };
    let severity = if by_host.is_some() { Severity::Warning } else { Severity::Note };
    let message = format!(
        "{} is not executable, so this command fails with \"Permission denied\"",
        words::code(mention.written)
    );
    let finding = page.report(cx, SCRIPT_NOT_EXECUTABLE, severity, (mention, &starts), message);
    let Some(interpreter) = interpreter else {
        finding.help("name its interpreter, or commit it after `chmod +x`");
        return;
    };
    finding.help(format!("run it with `{interpreter}`, or commit it after `chmod +x`"));
    let edits = starts
        .iter()
        .filter(|mention| mention.span.start >= page.file.markdown.start())
        .map(|mention| {
            let quotes = usize::from(text[..mention.span.start].ends_with(['"', '\'']));
            Edit::insert(mention.span.start - quotes, format!("{interpreter} "))
        });
    finding.fix(false, format!("Run it with `{interpreter}`"), edits);
}

/// Returns whether the path was reported.
pub(super) fn check_start(
    cx: &mut Context<'_>,
    page: &Page<'_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) -> bool {
    let (resolver, text) = (page.resolver, page.file.text);
    let changes_folder = |mention: &Mention<'_>| mention.line_before(text).contains("cd ");
    let mut by_host = same.iter().filter(|mention| {
        mention.base == Base::Relative && page.is_run_by_host(mention) && !changes_folder(mention)
    });
    let Some(mention) = by_host.next().filter(|_| found.kind == EntryKind::File) else {
        return false;
    };
    let in_place = resolver.home == skillsift_model::references::Home::Project
        && resolver.at(resolver.project, &mention.path).is_some();
    let package = resolver.package.filter(|package| path::is_within(&found.path, &package.root));
    let is_bundled = resolver.is_bundled(&found.path);
    if in_place
        || !(is_bundled || package.is_some() && page.form(mention).runs())
        || mention.is_bare() && !page.form(mention).runs()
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
    let mended = starts.into_iter().find_map(|(meaning, folder)| {
        Some(format!("{}/{}", folder_variable(cx, meaning)?, path::relative(&found.path, folder?)))
    });
    let message = format!(
        "the host runs this command in the project's folder, where {} leads to nothing",
        words::code(mention.written)
    );
    let finding =
        cx.report_in(page.file, PATH_FROM_WRONG_FOLDER, Severity::Warning, mention.span, message);
    match mended {
        Some(mended) => finding
            .help(format!("write {}", words::code(&mended)))
            .unsafe_fix("Start the path with a variable", Edit::replace(mention.span, mended)),
        None => finding
            .help("start the path at the project's folder, or tell the model to run the command"),
    };
    true
}
