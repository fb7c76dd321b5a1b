//! Variables that reach the model unfilled.

use std::sync::LazyLock;

use memchr::{memchr_iter, memmem};
use skillsift_hosts::{
    ArgumentSyntax, ContextLines, Host, Kind, Severity, Variable, VariableMeaning,
};
use skillsift_model::prompt::fills;
use skillsift_model::{Edit, File, Target};
use skillsift_syntax::{Span, line_before};

use super::{
    fence_language, is_in_other_language, is_shown, severity_where_idle, spelling, subjects,
};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a variable that this host does not fill in, or fills in only inside a plugin.
    ///
    /// ## Why it matters
    /// The model gets the variable as it is written. In a command the shell then expands it to
    /// nothing, so `${CLAUDE_PLUGIN_ROOT}/plot.py` becomes `/plot.py`. In a portable skill, or where
    /// another of the file's hosts fills it in and you did not name them, it is a note. So is an
    /// `$ARGUMENTS` outside a command, since the model has the user's request anyway, unless the
    /// host has its own word for it, or you named the host and a sentence depends on it.
    ///
    /// A bundled page has no variable filled in. A listing there that needs one is reported, unless the main file
    /// uses that variable too.
    ///
    /// In a Claude Code plugin with options, `${user_config.NAME}` must name one that is not sensitive.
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

/// A near miss costs a search of the text, so only this many distinct variables are looked at.
const MAX_NAMES: usize = 1000;
pub(super) const ARGUMENTS: &str = ArgumentSyntax::Indexed.all();

pub(super) struct Known {
    pub spelling: &'static str,
    pub host: &'static Host,
    pub variable: &'static Variable,
}

/// Each host's variables, but for those with names that any sample code might use.
pub(super) static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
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

pub(super) fn name_of(spelling: &str) -> &str {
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
            Some(known) => check_filled(cx, known, same),
            None => spelling::check_unknown(cx, written, same),
        }
    }
}

/// A model opens a bundled page with a tool, so it gets that as written, and its shell lacks the variable.
pub(super) fn check_linked(cx: &mut Context<'_>, file: &File<'_>) {
    let main = &cx.document.file;
    let places = memmem::find_iter(file.text.as_bytes(), "${").take(MAX_NAMES);
    let found = places.filter_map(|at| variable_at(file.text, at)).find_map(|span| {
        let known = KNOWN.iter().find(|known| known.spelling == &file.text[span])?;
        let target = cx.targets.iter().find(|target| fills(target, known.spelling))?;
        let is_run = matches!(
            known.variable.means,
            Some(VariableMeaning::SkillFolder | VariableMeaning::PackageRoot)
        ) && is_relied_on(file, span, known.variable)
            && fence_language(file, span.start).is_some();
        is_run.then_some((span, known, target))
    });
    let Some((span, known, target)) = found else { return };
    let name = name_of(known.spelling);
    // Where the main file has the variable too, the model has seen the real path.
    if !main.markdown.teaches_authoring()
        && !main.text[cx.document.body()].contains(name)
        && !is_provided_for(file.text, name)
    {
        let message = format!(
            "{} fills in `{}` only in the main file, and in this command a shell finds it empty",
            target.subject(),
            known.spelling
        );
        cx.report_in(file, UNFILLED_VARIABLE, Severity::Warning, span, message)
            .host(target.id())
            .help("give the path in the main file, and refer to that here");
    }
}

/// Whether the text relies on the variable's value, rather than speaking of the variable.
pub(super) fn is_relied_on(file: &File<'_>, span: Span, variable: &Variable) -> bool {
    let (text, is_folder) = (file.text, variable.means.is_some());
    let starts_a_path =
        text[span.end..].trim_start_matches('"').strip_prefix('/').is_some_and(|rest| {
            let path = rest.split([' ', '`', '\n']).next().unwrap_or_default();
            !path.is_empty() && !path.starts_with(['.', '…']) && !path.contains('<')
        });
    let is_quoted_alone = text[..span.start].ends_with('`') && text[span.end..].starts_with('`');
    (if is_folder { starts_a_path } else { !is_quoted_alone || &text[span] == ARGUMENTS })
        && !is_in_other_language(file, span.start)
        && !is_shown(file, span)
}

/// The variable fills a slot, as in "Target: $ARGUMENTS" or on a line of its own, and no sentence
/// or command needs it.
fn is_aside(file: &File<'_>, span: Span) -> bool {
    let before = file.text[..span.start].trim_end_matches([' ', '`', '*', '"']);
    let line = line_before(before, before.len(), 80);
    let label = line.rsplit(". ").next().unwrap_or(line);
    let is_labelled = label.ends_with(':') && label.split_whitespace().count() <= 3;
    let is_alone = file.text[..span.start].trim_end_matches(' ').ends_with('\n')
        && file.text[span.end..].trim_start_matches(' ').starts_with(['\r', '\n']);
    is_alone || fence_language(file, span.start).is_none() && (is_labelled || before.ends_with('('))
}

fn is_in_command(file: &File<'_>, span: Span) -> bool {
    let code = file.markdown.get().code_span_at(span.start);
    let is_in_code = fence_language(file, span.start).is_some()
        || code.is_some_and(|it| it.len() > span.len() + 2);
    is_in_code && !is_aside(file, span)
}

/// The text gives the variable a value or a default, or says what to do without it.
pub(super) fn is_provided_for(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        // `environ["NAME"]` only reads it.
        let is_read = ["$", "{", "[\"", "['", "env."].iter().any(|it| text[..at].ends_with(it));
        text[at + name.len()..].starts_with(['=', ':']) || !is_read
    })
}

fn check_filled(cx: &mut Context<'_>, known: &Known, same: &[Span]) {
    let (file, spelling) = (&cx.document.file, known.spelling);
    // A manifest may declare the project's own folder, whose files are then the plugin's too.
    let is_also_packaged = |target: &Target| {
        target.profile.body.variables.contains_key(spelling)
            && cx.item.roots().any(|root| {
                root.host.id == target.id() && root.package().is_some() && root.declared
            })
    };
    let is_idle = |target: &&Target| !fills(target, spelling) && !is_also_packaged(target);
    let idle: Vec<_> = cx.targets.iter().filter(is_idle).collect();
    let is_folder = known.variable.means.is_some();
    if idle.is_empty() || is_folder && is_provided_for(file.text, name_of(spelling)) {
        return;
    }
    let mut relied_on =
        same.iter().filter(|&&span| is_relied_on(file, span, known.variable)).peekable();
    let Some(&&span) = relied_on.peek() else { return };
    let (hosts, names, s) = subjects(&idle);
    let kind = cx.item.kind.as_str();
    let outside_package =
        idle.iter().find(|target| target.profile.body.variables.contains_key(spelling));
    let is_own = idle.iter().any(|target| target.id() == known.host.id);
    let is_undocumented =
        idle.iter().all(|target| target.profile.body.context == ContextLines::Undocumented);
    let is_named = cx.hosts_are_named() && !cx.is_portable();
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
            is_named,
            format!(
                "`{spelling}` is a variable of {}; on most other hosts the model gets it unfilled",
                known.host.name
            ),
        )
    } else if is_own {
        // A model knows the project's folder, but not that of a skill.
        (
            known.variable.means == Some(VariableMeaning::SkillFolder),
            format!("{} does not fill in `{spelling}` in this {kind}", known.host.name),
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
    if is_undocumented && idle.len() < cx.targets.len() && !is_named {
        return;
    }
    let own = counterpart(cx, known);
    // A model can work out what a placeholder in prose stands for; a shell cannot.
    let is_run = || !is_undocumented && same.iter().any(|&span| is_in_command(file, span));
    // The arguments arrive anyway: by the host's own word, or at the end, near enough to a slot in a fence.
    let is_spare = |own: &str| {
        file.text[cx.document.body()].contains(own)
            || !is_input && same.iter().all(|span| fence_language(file, span.start).is_some())
    };
    let breaks = is_certain
        && (spelling.starts_with('$') && is_folder
            || spelling != ARGUMENTS && is_named && !is_own
            || spelling == ARGUMENTS
                && (is_input && (is_named || is_run()) || own.is_some_and(|own| !is_spare(own))));
    let severity = if breaks { severity_where_idle(cx, idle.len()) } else { Severity::Note };
    let folders = idle[0].profile.body.variables.iter();
    let folders = folders.filter(|(_, it)| it.means.is_some() && !it.package_only);
    let folders: Vec<_> = folders.map(|(spelling, _)| format!("`{spelling}`")).collect();
    let help = match (own, known.variable.means) {
        (Some(own), _) => format!("write `{own}`"),
        (_, Some(VariableMeaning::ProjectRoot)) => {
            "write the path from the project's folder".into()
        }
        (_, Some(_)) if outside_package.is_some() && !folders.is_empty() => {
            format!("start at {}", folders.join(" or "))
        }
        (_, Some(_)) => "write a relative path, and say where it starts".into(),
        (_, None) if spelling == ARGUMENTS => {
            "write \"the user's request\", which works on every host".into()
        }
        (_, None) => "say in words what the model is to use".into(),
    };
    let edits = relied_on.filter(|span| !file.text[span.end..].starts_with('['));
    let edits = edits.filter_map(|&span| Some(Edit::replace(span, own?)));
    cx.report(UNFILLED_VARIABLE, severity, span, message)
        .hosts(hosts)
        .help(help)
        .unsafe_fix("Use this host's variable", edits);
}

/// What all the file's hosts write for the same thing: `{{args}}` for `$ARGUMENTS`.
fn counterpart(cx: &Context<'_>, known: &Known) -> Option<&'static str> {
    let of = |target: &Target| match known.variable.means {
        None => target
            .profile
            .body
            .arguments
            .filter(|_| known.spelling == ARGUMENTS)
            .map(ArgumentSyntax::all),
        means => {
            let mut own = target.profile.body.variables.iter();
            own.find(|(spelling, it)| it.means == means && fills(target, spelling))
                .map(|it| it.0.as_str())
        }
    };
    of(&cx.targets[0]).filter(|first| cx.targets.iter().all(|target| of(target) == Some(first)))
}
