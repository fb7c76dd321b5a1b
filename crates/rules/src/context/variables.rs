//! Variables that reach the model unfilled.

use std::sync::LazyLock;

use memchr::{memchr_iter, memmem};
use skillsift_hosts::{ContextLines, Host, Kind, Severity, Variable, VariableMeaning};
use skillsift_model::references::is_shell;
use skillsift_model::{Edit, File, Target, suggest, words};
use skillsift_syntax::{Span, line_before};

use super::{fence_language, is_shown, subjects};
use crate::paths::wording::Wording;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a variable that this host does not fill in, or fills in only inside a plugin.
    ///
    /// ## Why it matters
    /// The model gets the variable as it is written. In a command the shell then expands it to
    /// nothing, so `${CLAUDE_PLUGIN_ROOT}/plot.py` becomes `/plot.py`. In a portable skill, or where
    /// another of the file's hosts fills it in, it is a note. So is an `$ARGUMENTS` that only
    /// follows a label, since the model has the user's request anyway.
    ///
    /// ## Example
    /// ```markdown title=".codex/skills/tides/SKILL.md"
    /// Run `python ${CLAUDE_SKILL_DIR}/scripts/plot.py`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".codex/skills/tides/SKILL.md"
    /// Run `python scripts/plot.py` in this skill's folder.
    /// ```
    UNFILLED_VARIABLE, "unfilled-variable", Context
}

declare_rule! {
    /// Finds a near miss of a variable that the host fills in.
    ///
    /// ## Why it matters
    /// Hosts replace exact text, braces included. Anything else reaches the model unfilled.
    ///
    /// ## Example
    /// ```markdown title=".claude/commands/tide.md"
    /// Give the next high water at $ARGUMENT.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/commands/tide.md"
    /// Give the next high water at $ARGUMENTS.
    /// ```
    MISSPELT_VARIABLE, "misspelt-variable", Context
}

/// A near miss costs a search of the text, so only this many distinct variables are looked at.
const MAX_NAMES: usize = 1000;
const ARGUMENTS: &str = "$ARGUMENTS";

struct Known {
    spelling: &'static str,
    host: &'static Host,
    variable: &'static Variable,
}

/// Each host's variables, but for those with names that any sample code might use.
static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let mut known: Vec<Known> = Vec::new();
    for (host, profile) in skillsift_hosts::profiles() {
        for (spelling, variable) in &profile.body.variables {
            let is_distinct = variable.means.is_some() || !spelling.contains(char::is_lowercase);
            if is_distinct && !known.iter().any(|other| other.spelling == spelling) {
                known.push(Known { spelling, host, variable });
            }
        }
    }
    known
});

fn name_of(spelling: &str) -> &str {
    spelling.trim_matches(['$', '{', '}'])
}

/// The `$NAME` or `${NAME}` that starts at `at`.
pub(super) fn variable_at(text: &str, at: usize) -> Option<Span> {
    let braced = text[at + 1..].starts_with('{');
    let from = at + 1 + usize::from(braced);
    let length = text[from..]
        .bytes()
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        .count();
    let is_closed = !braced || text[from + length..].starts_with('}');
    (length > 0 && is_closed).then(|| Span::new(at, from + length + usize::from(braced)))
}

pub(super) fn check(cx: &mut Context<'_>) {
    let (file, start) = (&cx.document.file, cx.document.body().start);
    let (text, body) = (file.text, &file.text.as_bytes()[start..]);
    let dollars = memchr_iter(b'$', body).filter_map(|at| variable_at(text, start + at));
    let braced =
        memmem::find_iter(body, b"{baseDir}").map(|at| Span::at(start + at, "{baseDir}".len()));
    let mut all: Vec<_> =
        dollars.chain(braced.filter(|span| !text[..span.start].ends_with('$'))).collect();
    all.retain(|span| span.len() > 6 && !text[..span.start].ends_with('\\'));
    all.sort_by_key(|&span| (&text[span], span));
    for same in all.chunk_by(|&a, &b| text[a] == text[b]).take(MAX_NAMES) {
        let written = &text[same[0]];
        // The template rule speaks of any such word, since it stops the agent.
        if written.starts_with("${")
            && cx.targets.iter().any(|target| target.profile.body.strict_template)
        {
            continue;
        }
        match KNOWN.iter().find(|known| known.spelling == written) {
            Some(known) => {
                check_filled(cx, known, same);
                check_dotted(cx, same);
            }
            None => check_spelling(cx, written, same),
        }
    }
}

pub(super) fn fills(target: &Target, spelling: &str) -> bool {
    let variable = target.profile.body.variables.get(spelling);
    variable.is_some_and(|variable| !variable.package_only || target.package().is_some())
}

/// Whether the text relies on the variable's value, rather than speaking of the variable.
fn is_relied_on(file: &File<'_>, span: Span, is_folder: bool) -> bool {
    let text = file.text;
    let starts_a_path = text[span.end..]
        .trim_start_matches('"')
        .strip_prefix('/')
        .is_some_and(|rest| !rest.starts_with(['.', '…', '`', '<']));
    let is_quoted_alone = text[..span.start].ends_with('`') && text[span.end..].starts_with('`');
    (if is_folder { starts_a_path } else { !is_quoted_alone || &text[span] == ARGUMENTS })
        && !is_shown(file, span)
        && fence_language(file, span.start).is_none_or(is_shell)
        && !Wording::around(file, span).is_example
}

/// The variable fills a slot, as in "Target: $ARGUMENTS", and no sentence or command needs it.
fn is_aside(file: &File<'_>, span: Span) -> bool {
    let before = file.text[..span.start].trim_end_matches([' ', '`', '*', '"']);
    let line = line_before(before, before.len(), 80);
    let label = line.rsplit(". ").next().unwrap_or(line);
    let is_labelled = label.ends_with(':') && label.split_whitespace().count() <= 3;
    fence_language(file, span.start).is_none() && (is_labelled || before.ends_with('('))
}

/// The text gives the variable a value or a default, or says what to do without it.
fn is_provided_for(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        text[at + name.len()..].starts_with(['=', ':']) || !text[..at].ends_with(['$', '{'])
    })
}

fn check_filled(cx: &mut Context<'_>, known: &Known, same: &[Span]) {
    let (file, spelling) = (&cx.document.file, known.spelling);
    let idle: Vec<_> = cx.targets.iter().filter(|target| !fills(target, spelling)).collect();
    let is_folder = known.variable.means.is_some();
    if idle.is_empty() || is_folder && is_provided_for(file.text, name_of(spelling)) {
        return;
    }
    let Some(&span) = same.iter().find(|&&span| is_relied_on(file, span, is_folder)) else {
        return;
    };
    let (hosts, names, s) = subjects(&idle);
    let kind = cx.item.kind.as_str();
    let outside_package =
        idle.iter().find(|target| target.profile.body.variables.contains_key(spelling));
    let is_own = idle.iter().any(|target| target.id() == known.host.id);
    let is_undocumented =
        idle.iter().all(|target| target.profile.body.context == ContextLines::Undocumented);
    let (is_certain, message) = if let Some(target) = outside_package {
        let noun = target.host.package.as_ref().map_or("package", |package| &package.noun);
        (
            true,
            format!(
                "{} fills in `{spelling}` only inside its {noun}s, and this {kind} is in none",
                target.subject()
            ),
        )
    } else if cx.is_portable() || is_undocumented && !is_own {
        (
            false,
            format!(
                "`{spelling}` is a variable of {}; on most other hosts the model gets it unfilled",
                known.host.name
            ),
        )
    } else if is_own {
        let needs_skill = cx.item.kind == Kind::Agent
            && known.variable.means == Some(VariableMeaning::SkillFolder);
        (
            needs_skill,
            format!("{} is not documented to fill in `{spelling}` in an {kind}", known.host.name),
        )
    } else {
        (
            true,
            format!(
                "{names} never fill{s} in `{spelling}` in this {kind}, so the model gets it as it is written"
            ),
        )
    };
    let is_input = cx.item.kind != Kind::Agent && !same.iter().all(|&span| is_aside(file, span));
    if is_undocumented && idle.len() < cx.targets.len() {
        return;
    }
    // A model can work out what a placeholder in prose stands for; a shell cannot.
    let breaks = is_certain
        && idle.len() == cx.targets.len()
        && (spelling.starts_with('$') && is_folder
            || spelling == ARGUMENTS && is_input && !is_undocumented);
    let help = match known.variable.means {
        Some(VariableMeaning::ProjectRoot) => "write the path from the project's folder",
        Some(_) if outside_package.is_some() && fills(idle[0], "${CLAUDE_SKILL_DIR}") => {
            "start at `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PROJECT_DIR}`"
        }
        Some(_) => "write a relative path, and say where it starts",
        None => "say in words what the model is to use",
    };
    cx.report(
        UNFILLED_VARIABLE,
        if breaks { Severity::Warning } else { Severity::Note },
        span,
        message,
    )
    .hosts(hosts)
    .help(help);
}

/// `$ARGUMENTS.0`, which was once the spelling of `$ARGUMENTS[0]`.
fn check_dotted(cx: &mut Context<'_>, same: &[Span]) {
    let text = cx.document.text();
    let Some(target) =
        cx.targets.iter().find(|target| target.profile.body.first_argument == Some(0))
    else {
        return;
    };
    for &span in same.iter().filter(|&&span| &text[span] == ARGUMENTS) {
        let [b'.', digit @ b'0'..=b'9', ..] = text.as_bytes()[span.end..] else { continue };
        let (span, meant) =
            (Span::new(span.start, span.end + 2), format!("{ARGUMENTS}[{}]", char::from(digit)));
        let message =
            format!("{} no longer reads `{}` as one argument", target.subject(), &text[span]);
        cx.report(MISSPELT_VARIABLE, Severity::Warning, span, message)
            .help(format!("did you mean `{meant}`?"))
            .unsafe_fix(format!("Change to `{meant}`"), Edit::replace(span, meant));
    }
}

fn check_spelling(cx: &mut Context<'_>, written: &str, same: &[Span]) {
    let (file, name) = (&cx.document.file, name_of(written));
    let filled = || {
        KNOWN.iter().filter(|known| {
            cx.is_portable() || cx.targets.iter().any(|target| fills(target, known.spelling))
        })
    };
    let starts_alike = |known: &&Known| {
        name_of(known.spelling)
            .get(..2)
            .zip(name.get(..2))
            .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let is_near = |known: &&Known| {
        let real = name_of(known.spelling);
        let has_same_case = real.contains(char::is_lowercase) == name.contains(char::is_lowercase);
        let is_synonym = known.variable.means.is_some()
            && real.rsplit_once('_').zip(name.rsplit_once('_')).is_some_and(|(real, own)| {
                real.0 == own.0 && ["DIR", "ROOT", "PATH", "FOLDER", "DIRECTORY"].contains(&own.1)
            });
        is_synonym || has_same_case && suggest::nearest(name, [real]).is_some()
    };
    let Some(known) = filled().filter(starts_alike).find(is_near) else { return };
    // Without braces these are real variables of a hook's shell or of sample code.
    let is_shell_variable = name == name_of(known.spelling)
        && !matches!(
            known.variable.means,
            Some(VariableMeaning::SkillFolder | VariableMeaning::PackageRoot)
        )
        && known.spelling != ARGUMENTS;
    if is_shell_variable
        || !known.spelling.starts_with('$')
        || is_provided_for(file.text, name)
        || KNOWN
            .iter()
            .any(|other| name_of(other.spelling) == name && other.spelling != known.spelling)
    {
        return;
    }
    let is_folder = known.variable.means.is_some();
    let Some(&span) = same.iter().find(|&&span| is_relied_on(file, span, is_folder)) else {
        return;
    };
    let message = format!(
        "{} fills in only the exact text `{}`, so {} stays as it is",
        known.host.name,
        known.spelling,
        words::code(written)
    );
    let severity = if cx.is_portable() && name == name_of(known.spelling) {
        Severity::Note
    } else {
        Severity::Warning
    };
    cx.report(MISSPELT_VARIABLE, severity, span, message)
        .help(format!("did you mean `{}`?", known.spelling))
        .fix(
            false,
            format!("Change to `{}`", known.spelling),
            same.iter().map(|&span| Edit::replace(span, known.spelling)),
        );
}
