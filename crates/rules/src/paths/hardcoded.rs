//! Home and absolute paths that hold on one machine or for one kind of install.

use rustc_hash::FxHashSet;
use skillsift_hosts::{Severity, VariableMeaning};
use skillsift_model::references::{Base, Home, Mention, PathSyntax, here_document_reader};
use skillsift_model::{Edit, path, words};
use skillsift_syntax::prose::{Keyword, has_keyword};
use skillsift_syntax::{Span, line_before};

use super::placeholder::is_placeholder;
use super::usage::Usage;
use super::{MAX_RELATED, Page};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a path into the author's home directory, or to one place where the skill may be installed.
    ///
    /// ## Why it matters
    /// `/Users/pat/notes.md` is on one machine. `~/.claude/skills/tides/scripts/plot.py` is right
    /// only for a personal install on one host, and fails in a project, a plugin or another host.
    /// So does `.claude/skills/tides/SKILL.md` in a plugin that has that skill.
    /// A collection's users copy a skill to where its text says, so there such a path is a note.
    /// So is a place where a sandbox mounts skills, and a personal folder that is named but not
    /// opened, or that any user could have, such as `~/notes`.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// Run `python ~/.claude/skills/tides/scripts/plot.py`.
    /// ```
    /// ```python title=".claude/skills/tides/scripts/plot.py"
    /// print("high water")
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// Run `python ${CLAUDE_SKILL_DIR}/scripts/plot.py`.
    /// ```
    HARDCODED_PATH, "hardcoded-path", Paths
}

const MADE_UP_USERS: &str =
    "you me example alice bob john jane dev shared public admin site robot deploy service";

/// Where people keep their own checkouts.
fn is_work_folder(name: &str) -> bool {
    let all = "projects code dev developer src repos git github work workspace";
    all.split(' ').any(|it| it.eq_ignore_ascii_case(name))
}

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_, '_>, mut all: Vec<&Mention<'_>>) {
    if page.resolver.home == Home::User || all.is_empty() || page.is_sample() {
        return;
    }
    all.sort_by_key(|mention| mention.span);
    let mut own = Vec::new();
    let mut machines = FxHashSet::default();
    for mention in all {
        if let Some(inside) = bundled_part(page, mention) {
            own.push((mention, inside));
        } else if let Some(account) = account(mention).filter(|account| !machines.contains(account))
            && is_relied_on(page, mention)
        {
            machines.insert(account);
            // Anybody can have a `~/code`, and a folder that is only named says where work was done.
            let is_needed = (mention.has_file_ending() || page.points_at(mention))
                && (mention.base == Base::Absolute
                    || path::is_page(&mention.path) && is_work_folder(account))
                && (page.resolver.home == Home::Distributed || page.is_main);
            let severity = if is_needed { Severity::Warning } else { Severity::Note };
            let place = match mention.base {
                Base::Home => "the home directory, where other users may not have it",
                _ => "one person's home directory, so it is missing on every other machine",
            };
            let message = format!("{} is in {place}", words::code(mention.written));
            cx.report_in(page.file, HARDCODED_PATH, severity, mention.span, message)
                .help("bundle the file, or ask the user where it is");
        }
    }
    // Several places for one file are a list of where to look, which is a way to be portable.
    let is_list =
        own.windows(2).any(|pair| pair[0].1 == pair[1].1 && pair[0].0.path != pair[1].0.path);
    if !is_list {
        report_own(cx, page, &own);
    }
}

fn is_relied_on(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    // A folder alone on a line of a listing is output, and no program.
    let is_shown = page.syntax(mention) == PathSyntax::Program
        && path::extension(mention.name()).is_none()
        && page.file.text[mention.span.end..].starts_with(['\n', '\r']);
    // A skill keeps its users' data in a folder that is named for it.
    let name = page.resolver.skill.map(path::name).filter(|name| name.len() > 3);
    let is_state =
        mention.base == Base::Home && name.is_some_and(|it| mention.first_name().starts_with(it));
    let is_remote =
        has_keyword(line_before(page.file.text, mention.span.start, 200), Keyword::Remote)
            || here_document_reader(page.file, mention.span.start) == Some("ssh");
    if is_shown || is_state || is_remote {
        return false;
    }
    let usage = Usage::of(page, mention);
    usage.is_followed()
        || usage.is_assumed()
            && page.is_main
            && mention.base == Base::Absolute
            && !mention.path.contains("/.")
}

/// The end of a path that goes through a folder of the skill's name.
pub(super) fn own_part<'m>(page: &Page<'_, '_>, mention: &'m Mention<'_>) -> Option<&'m str> {
    let skill = page.resolver.skill?;
    let own = mention.path.split('/').skip(1).find(|name| *name == path::name(skill))?;
    let inside = mention.path[Span::of(&mention.path, own).end..].strip_prefix('/')?;
    let is_installed = mention.base == Base::Home
        || mention.path.contains("skills/") && !mention.path.contains("path/to")
        || account(mention).is_some();
    (is_installed && !inside.is_empty() && inside != "SKILL.md").then_some(inside)
}

/// [`own_part`], if that is one of the skill's files.
fn bundled_part<'m>(page: &Page<'_, '_>, mention: &'m Mention<'_>) -> Option<&'m str> {
    let inside = own_part(page, mention)?;
    let found = page.resolver.at(page.resolver.skill?, inside)?;
    (found.kind == skillsift_model::snapshot::EntryKind::File).then_some(inside)
}

/// What makes a path one person's: the `pat` of `/Users/pat/a.md`, or the `code` of `~/code/sea/a.md`.
fn account<'m>(mention: &'m Mention<'_>) -> Option<&'m str> {
    if mention.base == Base::Home {
        let (top, rest) = mention.path.split_once('/')?;
        let is_own_work = is_work_folder(top)
            && rest.contains('/')
            && !rest.ends_with('/')
            && !is_placeholder(rest);
        // A page or a script outside the folders that programs keep for themselves.
        let is_own_page = !top.starts_with('.')
            && !["Library", "AppData", "Downloads"].contains(&top)
            && matches!(path::extension(rest), Some("md" | "sh" | "py"))
            && !is_placeholder(&mention.path);
        return (is_own_work || is_own_page).then_some(top);
    }
    let home = path::personal_home(&mention.path).filter(|_| mention.base == Base::Absolute)?;
    let has_blank = mention.path.split('/').any(|name| is_placeholder(&[name, "/"].concat()));
    let user = path::name(home).to_lowercase();
    let is_made_up = MADE_UP_USERS.split(' ').any(|name| name == user)
        || ["user", "name"].iter().any(|it| user.contains(it));
    (!has_blank && !is_made_up).then(|| path::name(home))
}

fn report_own(cx: &mut Context<'_>, page: &Page<'_, '_>, own: &[(&Mention<'_>, &str)]) {
    let Some(&(mention, inside)) = own.iter().find(|(mention, _)| page.points_at(mention)) else {
        return;
    };
    let lead = if page.is_main { folder_variable(cx, VariableMeaning::SkillFolder) } else { None };
    // With no variable, a command would have to run in the skill's folder, away from its arguments.
    let has_paths_after = |it: &Mention<'_>| {
        let mut rest = page.file.markdown.sentence(it.span).after.split(['`', '\n']);
        page.syntax(it).runs() && rest.next().is_some_and(|rest| rest.contains('/'))
    };
    let would_move = lead.is_none() && own.iter().any(|(it, _)| has_paths_after(it));
    // A shell looks for a program's bare name on its `PATH`.
    let is_program = own
        .iter()
        .any(|(it, inside)| page.syntax(it) == PathSyntax::Program && !inside.contains('/'));
    let lead = lead.or(is_program.then_some(".")).map_or(String::new(), |it| format!("{it}/"));
    let message = format!(
        "{} reaches this skill's own file only where the skill is installed in that one place",
        words::code(mention.written)
    );
    // Users copy a collection's skill to where its text says; a plugin's host picks the place.
    // Outside every home directory, as in `/mnt/skills`, lies the place where a sandbox mounts it.
    let is_usual_place = match mention.base {
        Base::Absolute => !mention.path.contains("/Users/") && account(mention).is_none(),
        _ => page.resolver.is_installed_alone() && account(mention).is_none(),
    };
    // A skill inside a larger one is placed by that one's installer.
    let is_nested =
        page.resolver.folders.iter().skip(1).any(|it| it.listing.skill_file().is_some());
    let is_harmless = is_usual_place || is_nested || !page.is_main;
    let severity = if is_harmless { Severity::Note } else { Severity::Warning };
    let finding = cx.report_in(page.file, HARDCODED_PATH, severity, mention.span, message);
    finding
        .help(format!("start at the skill's folder: {}", words::code(&format!("{lead}{inside}"))));
    // A hook is not given the variable, and a bundled page's paths may start at its own folder.
    let is_fixable = |mention: &Mention<'_>| {
        page.is_main
            && !would_move
            && mention.span.start >= page.file.markdown.start()
            && Usage::of(page, mention) != Usage::Shown
    };
    let edits = own.iter().filter(|(mention, _)| is_fixable(mention));
    let edits =
        edits.map(|(mention, inside)| Edit::replace(mention.span, format!("{lead}{inside}")));
    finding.fix(Safety::Unsafe, "Start the paths at the skill's folder", edits);
    let others =
        own.iter().map(|(other, _)| other.span).filter(|&span: &Span| span != mention.span);
    for span in others.take(MAX_RELATED) {
        finding.related(page.file.locate(span), "also here");
    }
}

/// Whether a relative path goes through a host's root to this skill, as in `.claude/skills/tides/`.
pub(super) fn is_install_path(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (resolver, first) = (page.resolver, mention.first_name());
    // In a project, an ignored root is made on each machine.
    let is_made_later = || resolver.is_left_out(&path::resolve(resolver.project, &mention.path));
    first.starts_with('.')
        && first != ".."
        && bundled_part(page, mention).is_some()
        && (resolver.home == Home::Distributed
            || resolver.home == Home::Project && mention.base == Base::Relative && !is_made_later())
}

/// The variable that every target fills in with this folder.
pub(super) fn folder_variable(cx: &Context<'_>, meaning: VariableMeaning) -> Option<&'static str> {
    let mut spellings = cx.targets.iter().map(|target| {
        let mut variables = target.profile.body.variables.iter();
        let found = variables.find(|(_, variable)| {
            variable.means == Some(meaning)
                && (!variable.package_only || target.package().is_some())
        });
        found.map(|(spelling, _)| spelling.as_str())
    });
    let first = spellings.next()?;
    first.filter(|_| spellings.all(|other| other == first))
}
