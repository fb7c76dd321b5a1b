//! Paths that lead to nothing.

use skillsift_hosts::{Severity, VariableMeaning};

use super::nearest::{self, Difference, Lead};
use super::wording::is_made_up;
use super::{Mentions, Page};
use crate::references::{Base, Form, Home, Marker, Mention};
use crate::rule::declare_rule;
use crate::snapshot::EntryKind;
use crate::{Context, path, words};

declare_rule! {
    /// Finds a link, a command or an instruction that names a file which is not there.
    ///
    /// ## Why it matters
    /// No host checks these paths. The read or the command fails in the middle of a task, and the
    /// model goes on without the file or makes up what it might have held.
    ///
    /// The help names the likeliest real file: one with a close name, one in another folder, or a
    /// bundled file of the same kind that nothing mentions. Bundled Markdown that the skill leads
    /// to is checked too, as are hook commands, `@path` and `#file:path`.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/port.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    ///
    /// ## Known limits
    /// Examples, outputs, placeholders and files of the user's project are passed over, by the
    /// words around them. Those are known best in English, and in part in Chinese, Japanese,
    /// Korean and Russian. Where the evidence is weak the finding is a note.
    MISSING_FILE, "missing-file", Paths
}

declare_rule! {
    /// Finds a path that differs from a real file only in letter case or in Unicode normal form.
    ///
    /// ## Why it matters
    /// The path works on the usual macOS disk, where most skills are written, and fails on Linux,
    /// which includes CI and cloud agents.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/Ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/Ports.md` before you answer.
    /// ```
    PATH_CASE, "path-case", Paths
}

/// Folders that skills bundle and projects seldom have.
const SKILL_FOLDERS: [&str; 2] = ["references", "reference"];
/// Folders that both have.
const COMMON_FOLDERS: [&str; 5] = ["scripts", "assets", "templates", "examples", "resources"];

/// Why a path is taken to mean a file that should be here, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tie {
    /// A variable, a link or `../` says where it starts.
    Explicit,
    /// It starts with one of the bundle's or the package's folders.
    Bundle,
    /// It starts with a folder of the project that the item belongs to.
    Project,
    /// It starts with a folder that bundles often have, though this one does not.
    Convention,
    None,
}

pub(super) fn is_usual_folder(name: &str) -> bool {
    SKILL_FOLDERS.contains(&name) || COMMON_FOLDERS.contains(&name)
}

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_>, same: &Mentions<'_>) {
    let first = &same[0];
    let Some((from, tie)) = start(page, same) else { return };
    let is_file = path::extension(first.trimmed()).is_some();
    let wanted = path::resolve(from, &first.path);
    if !path::is_within(&wanted, page.resolver.repository) {
        return;
    }
    let may_be_bundled = || {
        nearest::has_likeness(cx, first.name())
            || first.is_bare()
                && same.iter().any(|m| page.file.text[..m.span.start].ends_with('`'))
                && is_like_bundled(cx, first)
    };
    if tie == Tie::None && !(is_file && may_be_bundled()) {
        return;
    }
    if !is_file && tie != Tie::Explicit && !(tie == Tie::Bundle && !first.path.ends_with('/')) {
        return;
    }
    let lead = nearest::find(cx, page, from, first);
    let evidence = Evidence { page, tie, lead: lead.as_ref(), wanted: &wanted };
    let judged = same.iter().filter_map(|mention| Some((evidence.judge(mention)?, mention)));
    let Some((severity, mention)) = judged.min_by_key(|(severity, _)| std::cmp::Reverse(*severity))
    else {
        return;
    };
    let is_renamed = lead.as_ref().is_some_and(|lead| {
        lead.difference <= Difference::Case
            || lead.is_unclaimed && lead.difference != Difference::Name
    });
    if !is_renamed && (super::excuses::applies(cx, page, same, mention, &wanted)) {
        return;
    }
    report(cx, page, severity, (mention, same), from, lead);
}

/// Whether the bundle has any file with the same ending.
fn is_like_bundled(cx: &Context<'_>, mention: &Mention<'_>) -> bool {
    let ending = path::extension(mention.name());
    cx.bundle.entries.iter().take(100).any(|entry| path::extension(&entry.path) == ending)
}

/// The folder where the path most likely starts.
fn start<'p>(page: &Page<'p>, same: &Mentions<'_>) -> Option<(&'p str, Tie)> {
    let (resolver, mention) = (page.resolver, &same[0]);
    match mention.base {
        Base::Relative => {}
        Base::Variable(VariableMeaning::ProjectRoot) if !page.is_run_by_host(mention) => {
            return Some((resolver.folder_for(mention.base)?, Tie::Project));
        }
        Base::SkillPlaceholder => return Some((resolver.skill?, Tie::Bundle)),
        base => return Some((resolver.folder_for(base)?, Tie::Explicit)),
    }
    let first = mention.first_name();
    let has_folder = |folder: &&crate::references::Folder<'_>| {
        first != mention.trimmed()
            && matches!(folder.listing.kind_of(first), Some(EntryKind::Folder | EntryKind::Link))
    };
    let holder = [&page.folder]
        .into_iter()
        .chain(&resolver.folders)
        .find(has_folder)
        .map(|folder| folder.path);
    let is_link =
        same.iter().any(|mention| matches!(mention.marker, Marker::Link | Marker::FileTag));
    let own = resolver.skill.unwrap_or(page.folder.path);
    let in_package =
        |folder: &str| resolver.package.is_some_and(|package| *package.root == *folder);
    Some(match holder {
        _ if resolver.home == Home::Project
            && same.iter().any(|mention| page.is_run_by_host(mention))
            && !mention.is_bare() =>
        {
            (resolver.project, Tie::Project)
        }
        _ if is_link => {
            (holder.filter(|&folder| folder == own).unwrap_or(page.folder.path), Tie::Explicit)
        }
        _ if first == ".." => (page.folder.path, Tie::Convention),
        Some(folder) if resolver.is_bundled(folder) => (folder, Tie::Bundle),
        Some(folder)
            if resolver.home == Home::Project && path::is_within(resolver.project, folder) =>
        {
            (folder, Tie::Project)
        }
        Some(folder) if resolver.is_bundled(&path::resolve(folder, &mention.path)) => {
            (folder, Tie::Bundle)
        }
        Some(folder)
            if in_package(folder) && resolver.skill.is_none() && is_usual_folder(first) =>
        {
            (folder, Tie::Convention)
        }
        _ if is_usual_folder(first) && resolver.skill.is_some() => (own, Tie::Convention),
        _ if mention.is_bare() || mention.path.starts_with("./") => (page.folder.path, Tie::None),
        _ => (own, Tie::None),
    })
}

struct Evidence<'e> {
    page: &'e Page<'e>,
    tie: Tie,
    lead: Option<&'e Lead>,
    /// Where the file would be.
    wanted: &'e str,
}

impl Evidence<'_> {
    fn judge(&self, mention: &Mention<'_>) -> Option<Severity> {
        use Severity::{Note, Warning};
        let (page, tie) = (self.page, self.tie);
        if mention.marker == Marker::Label {
            return None;
        }
        let (form, wording) = (page.form(mention), page.wording(mention));
        let is_tied = matches!(tie, Tie::Explicit | Tie::Bundle | Tie::Convention);
        let is_shown = form == Form::Sample || form == Form::Argument;
        let points = page.points_at(mention);
        let difference = self.lead.map(|lead| lead.difference);
        let is_unclaimed = self.lead.is_some_and(|lead| lead.is_unclaimed);
        let is_close = difference.is_some_and(|difference| difference != Difference::Name);
        let is_case = difference.is_some_and(|difference| difference <= Difference::Case);
        let is_file = path::extension(self.wanted).is_some();
        if is_close && is_unclaimed {
            let is_firm = is_tied
                || points
                || !is_shown
                    && !wording.is_hedged()
                    && (difference != Some(Difference::Ending) || wording.is_bundled);
            if is_firm && (is_tied || mention.is_bare() || points) {
                return Some(Warning);
            }
        }
        if is_case && (is_tied && !is_shown && !wording.is_example || tie == Tie::Project && points)
        {
            return Some(Warning);
        }
        if page.is_run_by_host(mention) && form.runs() && !wording.is_example && tie != Tie::None {
            return Some(Warning);
        }
        if is_unclaimed
            && matches!(tie, Tie::Bundle | Tie::Explicit)
            && !mention.is_bare()
            && (form.runs() || !wording.writes && form != Form::Sample)
            && !is_made_up(mention.trimmed())
            && page.is_main
        {
            return Some(Warning);
        }
        let is_hedged = match form {
            Form::Link => wording.is_example && !wording.reads,
            _ if form.runs() && tie == Tie::Bundle => {
                wording.is_elsewhere || wording.is_example && !is_close && !is_unclaimed
            }
            _ => wording.is_hedged(),
        };
        if is_hedged || form == Form::Sample || is_made_up(mention.trimmed()) || page.is_template()
        {
            return None;
        }
        let has_folder = || page.resolver.at(path::folder(self.wanted), "").is_some();
        match tie {
            Tie::Explicit if mention.base != Base::Relative => {
                (form != Form::Argument || is_close).then_some(Warning)
            }
            Tie::Explicit
                if form == Form::Link
                    || mention.marker == Marker::FileTag && form == Form::Prose =>
            {
                Some(if is_file || is_close { Warning } else { Note }).filter(|_| {
                    is_file || mention.path.starts_with('.') || mention.path.ends_with('/')
                })
            }
            _ if !is_file => (is_close && form.runs()).then_some(Warning),
            _ if form == Form::Argument => None,
            Tie::Bundle | Tie::Explicit if SKILL_FOLDERS.contains(&mention.first_name()) => {
                Some(Warning)
            }
            Tie::Bundle if points && has_folder() || wording.is_bundled => Some(Warning),
            Tie::Bundle => has_folder().then_some(Note),
            Tie::Convention if SKILL_FOLDERS.contains(&mention.first_name()) => Some(Warning),
            Tie::Convention if mention.first_name() == ".." => {
                (points && path::extension(self.wanted) == Some("md")).then_some(Warning)
            }
            Tie::Convention
                if page.is_main
                    && (wording.is_bundled
                        || points && !form.runs() && mention.first_name() != "scripts") =>
            {
                Some(Warning)
            }
            Tie::Convention => (points && page.is_main).then_some(Note),
            Tie::Project if points && (is_close || form.runs() || mention.marker == Marker::At) => {
                Some(Warning)
            }
            Tie::Project => (points && has_folder()).then_some(Note),
            Tie::None
                if is_unclaimed
                    && points
                    && self.lead.is_some_and(|lead| {
                        path::folder(&lead.path) == page.folder.path || form.runs()
                    }) =>
            {
                Some(Warning)
            }
            Tie::None | Tie::Explicit => None,
        }
    }
}

fn report(
    cx: &mut Context<'_>,
    page: &Page<'_>,
    severity: Severity,
    at: (&Mention<'_>, &Mentions<'_>),
    from: &str,
    lead: Option<Lead>,
) {
    let (mention, same) = at;
    let written = words::code(mention.written);
    let place = match page.resolver.package {
        _ if page.resolver.is_bundled(&path::resolve(from, &mention.path)) => "skill",
        Some(package)
            if page.resolver.home != Home::Project
                && path::is_within(&path::resolve(from, &mention.path), &package.root) =>
        {
            package.noun()
        }
        _ => "repository",
    };
    let fails = if page.is_run_by_host(mention) || page.form(mention).runs() {
        "the command fails"
    } else {
        "the model cannot read it"
    };
    let missing = format!("there is no {written} in this {place}, so {fails}");
    let Some(lead) = lead else {
        page.report(cx, MISSING_FILE, severity, at, missing)
            .help("add the file, or correct or remove the reference");
        return;
    };
    if path::extension(&lead.path) == Some("md") && lead.difference != Difference::Name {
        cx.linked.push(lead.path.clone());
    }
    let real = path::relative(&lead.path, from);
    let shown = words::code(&real);
    let (rule, message, help) = match lead.difference {
        Difference::Encoding => (
            PATH_CASE,
            format!(
                "{written} encodes its accents otherwise than the file's name, so on Linux {fails}"
            ),
            format!("write {shown}, or rename the file to the composed form (NFC)"),
        ),
        Difference::Case => (
            PATH_CASE,
            format!("{written} differs from the real path in letter case, so on Linux {fails}"),
            format!("did you mean {shown}?"),
        ),
        Difference::Name => (
            MISSING_FILE,
            missing,
            format!("did you mean {shown}? Nothing else mentions that file"),
        ),
        _ => (MISSING_FILE, missing, format!("did you mean {shown}?")),
    };
    // Where case is ignored the path already leads to that file, so the fix changes no meaning.
    let is_safe = rule == PATH_CASE && !mention.is_bare();
    let edits = same.iter().map(|mention| mention.respell(&real));
    page.report(cx, rule, severity, at, message).help(help).fix(
        is_safe,
        format!("Change to {shown}"),
        edits,
    );
}
