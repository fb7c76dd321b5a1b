//! Files that lie where their host does not look.

use skillsift_hosts::{Defect, Format, Kind, Outcome, Severity};
use skillsift_model::references::{Base, Mention, is_read_by_path, mentions};
use skillsift_model::words::{code, count};
use skillsift_model::{Scope, SearchRoot, Target, path, setup, words};
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a file that its host never finds, because of its name or its place.
    ///
    /// ## Why it matters
    /// No host says that it passed over a file. The usual causes are `skill.md` in lower case, a
    /// category folder below a root that is read one level deep, a skill with no folder of its own,
    /// a misspelt folder such as `.claude/skils`, a link that the host does not follow, and a folder
    /// that the manifest leaves out.
    ///
    /// It is a note for an empty file, for a skill or a rule that the project's `AGENTS.md` or `CLAUDE.md` names by its
    /// path, and for a copy of a skill that the host does find. So it is for YAML in a plugin's
    /// `agents` with as many keys of its own as the host's, which the plugin's scripts read; for
    /// a loose page that a command reads by its path; for servers in a project that uses `--mcp-config`; and for what only another host's manifest declares.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/writing/release-notes/SKILL.md"
    /// ---
    /// description: Drafts release notes. Use before a release.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/release-notes/SKILL.md" was=".claude/skills/writing/release-notes/SKILL.md"
    /// ---
    /// description: Drafts release notes. Use before a release.
    /// ---
    /// ```
    NEVER_FOUND, "never-found", Load
}

declare_rule! {
    /// Finds a file in a project folder that a host you named does not read.
    ///
    /// ## Why it matters
    /// Hosts share fewer folders than it seems: Claude Code does not read `.agents/skills`, and
    /// Codex does not read `.claude/skills`. This is a warning where none of the named hosts reads
    /// the file, and a note where some do.
    ///
    /// ## Example
    /// ```markdown title=".agents/skills/release-notes/SKILL.md" host="claude-code"
    /// ---
    /// description: Drafts release notes. Use before a release.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// Move it, or link one root to the other.
    ///
    /// ```markdown title=".claude/skills/release-notes/SKILL.md" was=".agents/skills/release-notes/SKILL.md"
    /// ---
    /// description: Drafts release notes. Use before a release.
    /// ---
    /// ```
    UNREAD_ROOT, "unread-root", Load
}

pub(super) fn check(cx: &mut Context<'_>) {
    let name = path::name(&cx.item.path);
    let miscased = name != "SKILL.md" && name.eq_ignore_ascii_case("SKILL.md");
    let obstacle = |target: &Target| match &target.root_match {
        Some(root_match) => root_match.obstacle,
        None => miscased.then_some(Defect::FileNameCase),
    };
    let mut reported = Vec::new();
    for target in cx.targets {
        let Some(defect) = obstacle(target).filter(|defect| !reported.contains(defect)) else {
            continue;
        };
        reported.push(defect);
        let (what, help) = explain(cx, target, defect);
        let outcome = |other: &Target| other.on(defect).filter(|_| obstacle(other) == Some(defect));
        let (tree, proper) = (cx.tree, proper_path(cx, target, defect));
        let is_part = matches!(defect, Defect::TooDeep | Defect::InsideSkill)
            && cx.item.has_bundle()
            && cx.item.is_inner_page(tree);
        let is_harmless = is_part
            || cx.document.text().trim().is_empty()
            || is_spare(cx, target, defect)
            || matches!(cx.item.kind, Kind::Skill | Kind::Rule)
                && target
                    .root()
                    .is_some_and(|root| cx.item.is_named_in_instructions(tree, &root.base));
        let finding = cx.report_outcomes(NEVER_FOUND, Span::default(), what, outcome).help(help);
        if is_harmless {
            finding.severity = Severity::Note;
        } else if let Some(proper) = proper {
            finding.rename_fix(tree, proper);
        }
    }
    check_roots(cx);
    super::misspelt_root::check(cx);
}

/// A stray copy of a skill that the host does find, a plugin's own data beside its agents, a page
/// that is read by its path, servers that a script hands to the host, or what is declared for another host.
fn is_spare(cx: &Context<'_>, target: &Target, defect: Defect) -> bool {
    let (item, Some(root)) = (cx.item, target.root()) else { return false };
    match defect {
        Defect::TooDeep if item.has_bundle() => item.has_copy_in(cx.tree, &root.path, cx.document),
        Defect::TooDeep => item.format == Format::Markdown && cx.document.frontmatter.is_none(),
        Defect::FileName if item.format != target.profile.format && target.package().is_some() => {
            let keys = cx.document.data().entries().iter();
            let known =
                keys.clone().filter(|it| target.profile.keys.contains_key(&*it.key)).count();
            keys.len() > 2 && 2 * known <= keys.len()
        }
        Defect::InRoot | Defect::FileName => is_read_by_path(cx.tree, item),
        Defect::BesideManifest if *root.path == *item.path => {
            let usual =
                target.profile.packaged.as_ref().map(|it| path::join(&root.base, &it.folder));
            usual.is_some_and(|it| cx.tree.exists(&it))
        }
        Defect::Misplaced if item.kind == Kind::Mcp => setup::passes_mcp_file(cx.tree, &root.base),
        Defect::Undeclared => item.found_in().next().is_some(),
        _ => false,
    }
}

/// What the host would have the file called, from the folder that it is in.
fn proper_name(cx: &Context<'_>, target: &Target) -> String {
    let stem = path::stem(&cx.item.path);
    match cx.item.kind {
        Kind::Skill if target.root_match.as_ref().is_none_or(|it| it.below.contains('/')) => {
            "SKILL.md".to_owned()
        }
        Kind::Skill => {
            format!("{}/SKILL.md", cx.document.value("name").unwrap_or(cx.item.own_name()))
        }
        _ => {
            // `a.prompts.md` and `a-prompt.md` already try to end in `.prompt.md`.
            let ending = target.profile.ending();
            let word = ending.split_once('.').map(|it| it.0.trim_end_matches('s'));
            let tried = stem.rsplit_once(['.', '-', '_']);
            let tried = tried.filter(|it| Some(it.1.trim_end_matches('s')) == word);
            format!("{}.{ending}", tried.map_or(stem, |it| it.0))
        }
    }
}

/// Where the file belongs, if moving it alone is all that it needs.
fn proper_path(cx: &Context<'_>, target: &Target, defect: Defect) -> Option<String> {
    let (item, root_match) = (cx.item, target.root_match.as_ref());
    let pages =
        || cx.tree.list(item.folder()).entries.iter().filter(|it| it.name.ends_with(".md")).count();
    let proper = proper_name(cx, target);
    let is_plain = path::parent(&proper)
        .is_none_or(|folder| !folder.is_empty() && folder == words::slug(folder));
    let proper = match defect {
        _ if item.format != target.profile.format => return None,
        // A link to the file would be left dangling.
        _ if item.root_matches.iter().any(|it| cx.tree.is_link(&it.path)) => return None,
        // Any of several pages may be the one that was meant for the skill's main file.
        Defect::FileName if proper == "SKILL.md" && pages() > 1 => return None,
        _ if item.kind == Kind::Skill
            && proper.contains('/')
            && !can_move_down(cx, target, &proper) =>
        {
            return None;
        }
        Defect::FileName | Defect::FileNameCase | Defect::InRoot if is_plain => {
            path::join(item.folder(), &proper)
        }
        Defect::TooDeep if !item.has_bundle() => {
            path::join(&root_match?.search_root.path, path::name(&item.path))
        }
        Defect::Misplaced if !item.has_bundle() && item.kind != Kind::Skill => {
            let root = target.root()?;
            let right = target.profile.misplaced.get(&root.place())?;
            path::resolve(&root.base, &path::join(right, &root_match?.below))
        }
        _ => return None,
    };
    Some(proper.trim_end_matches('/').to_owned())
}

/// In a folder of its own, a loose skill would lose the files beside it, and hide a command of its name.
fn can_move_down(cx: &Context<'_>, target: &Target, proper: &str) -> bool {
    let (folder, file) = (cx.item.folder(), &cx.document.file);
    let is_beside = |it: Mention<'_>| {
        it.base == Base::Relative && cx.tree.exists(&path::resolve(folder, &it.path))
    };
    let command = format!("commands/{}.md", path::folder(proper));
    !mentions(&file.markdown, cx.document.body()).any(is_beside)
        && target.root().is_none_or(|root| !cx.tree.has(path::folder(&root.path), &command))
}

fn explain(cx: &Context<'_>, target: &Target, defect: Defect) -> (String, String) {
    let (kind, name) = (cx.item.kind, path::name(&cx.item.path));
    let root_match = target.root_match.as_ref();
    let root = target.root().map(SearchRoot::place).unwrap_or_default();
    let below = root_match.map_or(name, |root_match| &root_match.below);
    let proper = proper_name(cx, target);
    let noun = kind.noun();
    match defect {
        Defect::TooDeep => {
            let own = match kind {
                Kind::Skill => path::name(cx.item.folder()),
                _ => name,
            };
            let depth = count(below.matches('/').count(), "folder");
            let listed =
                target.package().and(target.profile.packaged.as_ref()).and_then(|p| p.key.as_ref());
            let or = listed.map(|key| {
                format!(", or list its folder under `{}` in the manifest", key.replace('/', "."))
            });
            let is_taken = target.root().is_some_and(|it| cx.tree.has(&it.path, own));
            let help = match is_taken {
                true => format!("move it to {}, under a name that is free", code(&root)),
                false => format!("move it to {}", code(&path::join(&root, own))),
            } + &or.unwrap_or_default();
            (format!("the {noun} lies {depth} below {}", code(&root)), help)
        }
        Defect::InRoot => (
            format!("the file lies directly in {}", code(&root)),
            format!("move it to {}", code(&proper)),
        ),
        Defect::HiddenFolder => (
            format!("the {noun} lies in a hidden folder"),
            "take the dot off the folder's name".into(),
        ),
        Defect::InsideSkill => (
            format!("the {noun} lies inside another skill"),
            format!("move it to {}", code(&path::join(&root, path::name(cx.item.folder())))),
        ),
        Defect::LinkedFile | Defect::LinkedFolder => {
            let link = if defect == Defect::LinkedFile { below } else { path::folder(below) };
            (
                format!("{} is a link", code(&path::join(&root, link))),
                "replace the link with a copy".into(),
            )
        }
        Defect::BelowSkillFile => (
            format!(
                "{} has a `SKILL.md` of its own",
                code(if root.is_empty() { "." } else { &root })
            ),
            "move that file into a folder beside this one".into(),
        ),
        Defect::BesideManifest
            if below.is_empty()
                && let Some(packaged) = &target.profile.packaged =>
        {
            (
                format!("the {noun} lies at {}", code(&root)),
                format!("move it to {} in the plugin's root", code(&packaged.folder)),
            )
        }
        Defect::BesideManifest => (
            format!("the {noun} lies in {}", code(&root)),
            format!("move {} up, beside {}", code(path::name(&root)), code(path::folder(&root))),
        ),
        Defect::Misplaced => {
            let misplaced = &target.profile.misplaced;
            let of_any_folder = || {
                let right = misplaced.get(&path::join(path::folder(&root), "*"));
                path::join(right.map_or("", String::as_str), path::name(&root))
            };
            let right = &misplaced.get(&root).cloned().unwrap_or_else(of_any_folder);
            let is_free = target.root().is_some_and(|it| !cx.tree.has(&it.base, right));
            let help = match kind {
                Kind::Skill if is_free && below.contains('/') => {
                    format!("rename {} to {}", code(&root), code(right))
                }
                _ => format!("move it to {}", code(&path::join(right, below))),
            };
            (format!("the {noun} lies at {}", code(&path::join(&root, below))), help)
        }
        Defect::Undeclared => {
            let manifest = target.package().map_or("", |package| path::name(&package.manifest));
            let key = target.profile.packaged.as_ref().and_then(|packaged| packaged.key.as_deref());
            let key = key.unwrap_or_default().replace('/', ".");
            (
                format!("`{manifest}` does not declare this {noun}"),
                format!("add its place to `{key}` there"),
            )
        }
        _ if cx.item.format != target.profile.format && cx.item.format == Format::Markdown => {
            let keys = target.profile.keys.iter().filter(|(_, key)| key.missing.is_some());
            let keys = words::list(keys.map(|(name, _)| code(name)), "and");
            let format = target.profile.format.extension().to_uppercase();
            let with = if keys.is_empty() { keys } else { format!(", with {keys}") };
            (
                format!("the file is named {}", code(name)),
                format!("rewrite it in {format} as {}{with}", code(&proper)),
            )
        }
        _ => {
            (format!("the file is named {}", code(name)), format!("rename it to {}", code(&proper)))
        }
    }
}

fn check_roots(cx: &mut Context<'_>) {
    let in_project = |root_match: &&skillsift_model::RootMatch| {
        matches!(root_match.search_root.scope, Scope::Project) && root_match.search_root.is_hidden()
    };
    let Some(root_match) = cx.item.root_matches.iter().find(in_project) else { return };
    let own_roots = |target: &Target| {
        target.profile.roots.iter().map(|root| &*root.path).filter(|root| !root.starts_with('~'))
    };
    let misses = |target: &Target| {
        let has_copy =
            |root| cx.tree.has(&root_match.search_root.base, &path::join(root, &root_match.below));
        target.root_match.is_none()
            && own_roots(target).next().is_some()
            && !own_roots(target).any(has_copy)
    };
    let missing: Vec<_> =
        cx.targets.iter().filter(|target| misses(target)).map(Target::id).collect();
    let Some(first) = cx.targets.iter().find(|target| missing.contains(&target.id())) else {
        return;
    };
    let severity =
        if missing.len() == cx.targets.len() { Severity::Warning } else { Severity::Note };
    let outcome = Outcome { severity, skips: true, does: "does not read that folder".into() };
    let root = root_match.search_root.place();
    let what = format!("the {} lies in {}", cx.item.kind.as_str(), code(&root));
    let wanted = own_roots(first).next().unwrap_or_default();
    cx.report_outcomes(UNREAD_ROOT, Span::default(), what, |target| {
        missing.contains(&target.id()).then_some(&outcome)
    })
    .help(format!("{} reads `{wanted}`; move, copy or link it there", first.subject()));
}
