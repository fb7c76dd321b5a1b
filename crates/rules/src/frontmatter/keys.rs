//! Keys that are missing, or there to no effect.

use skillsift_hosts::{Kind, Outcome, Severity};
use skillsift_model::references::is_read_by_path;
use skillsift_model::words::{code, matches_glob};
use skillsift_model::{Edit, Target, edits, path};
use skillsift_syntax::{Entry, Node, Span};

use super::{View, Wanted, fault, of_target, when_missing};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a key that the host needs and that is missing or empty.
    ///
    /// ## Why it matters
    /// Most hosts skip a file without `name` or `description`, and few say so. Where the key is
    /// there but misspelt, `unknown-key` reports that instead. An agent with no description gets a
    /// note if a skill or a command reads it by its path.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// description: Reviews a diff. Use before a commit.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// name: reviewer
    /// description: Reviews a diff. Use before a commit.
    /// ---
    /// ```
    MISSING_KEY, "missing-key", Frontmatter
}

declare_rule! {
    /// Finds a key that the host knows, but ignores or refuses here.
    ///
    /// ## Why it matters
    /// Claude Code ignores `agent` without `context: fork`, and `hooks`, `mcpServers` and
    /// `permissionMode` in a plugin's agent. Wire refuses `allowed-tools`. Other keys are retired.
    /// It is a note where the ignored value is `default`.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/survey/SKILL.md"
    /// ---
    /// agent: Explore
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/survey/SKILL.md"
    /// ---
    /// context: fork
    /// agent: Explore
    /// ---
    /// ```
    IGNORED_KEY, "ignored-key", Frontmatter
}

declare_rule! {
    /// Finds a skill that neither the model nor the user can invoke.
    ///
    /// ## Why it matters
    /// Each of the two keys closes one of the two ways in. It is a note if another skill, a command or
    /// an agent reads the skill by its path.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/deploy/SKILL.md"
    /// ---
    /// disable-model-invocation: true
    /// user-invocable: false
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/deploy/SKILL.md"
    /// ---
    /// disable-model-invocation: true
    /// ---
    /// ```
    UNREACHABLE_SKILL, "unreachable-skill", Frontmatter
}

/// `misspelt` are the keys that an unknown key was meant to be.
pub(super) fn check_missing<'a>(
    cx: &mut Context<'a>,
    map: &Node<'_>,
    anchor: Span,
    views: &[View<'a>],
    misspelt: &[&str],
) {
    // `unclosed-frontmatter` says that no keys follow the opening line.
    if cx.document.frontmatter.as_ref().is_some_and(|it| it.close.is_none() && it.yaml.is_empty()) {
        return;
    }
    let mut reported: Vec<&str> = misspelt.to_vec();
    let absent = |view: &View<'a>, name: &str| {
        let key = view.keys.get(name)?;
        let outcome = when_missing(view.target, key)?;
        (map.entry(name).is_none() && key.unless.iter().all(|other| map.entry(other).is_none()))
            .then_some(outcome)
    };
    for view in views {
        let required = view
            .keys
            .iter()
            .filter(|(_, key)| key.missing.is_some() || key.missing_in_package.is_some());
        for (name, key) in required {
            if absent(view, name).is_none()
                || reported.contains(&name.as_str())
                || is_swallowed(cx, name)
            {
                continue;
            }
            reported.push(name);
            let (document, item) = (cx.document, cx.item);
            let is_placed = is_named_by_folder(cx);
            let is_only_read =
                item.kind == Kind::Agent && name == "description" && is_read_by_path(cx.tree, item);
            let outcome = |target| absent(of_target(views, target, |view| view.target)?, name);
            let finding = cx
                .report_outcomes(MISSING_KEY, anchor, format!("`{name}` is missing"), outcome)
                .about(name);
            let is_readme = item.kind == Kind::Agent && path::stem(&item.path) == "README";
            if is_readme || is_only_read && finding.severity == Severity::Warning {
                finding.severity = Severity::Note;
            }
            if is_readme {
                finding.help("that is right for a README; an agent needs a name of its own");
                continue;
            }
            let own = item.own_name();
            match document
                .frontmatter
                .as_ref()
                .filter(|_| name == "name" && view.parent.is_none() && fault::is_valid(own, key))
            {
                Some(block) => {
                    let line = format!("name: {}", edits::string(document, own));
                    let edit =
                        Edit::insert(block.yaml.start, [&line, document.file.newline()].concat());
                    let safe = is_placed && !edits::grants_anything(document);
                    finding.help(format!("add {}", code(&line))).fix(
                        Safety::safe_if(safe),
                        "Add `name`",
                        [edit],
                    )
                }
                None => finding.help(format!(
                    "add `{name}`{}",
                    key.doc.as_deref().map(gloss).unwrap_or_default()
                )),
            };
        }
    }
}

/// Whether the item is a skill that lies directly among others, so that its folder's name is the
/// one that it goes by. Without a name, a file among agents may be documentation.
fn is_named_by_folder(cx: &Context<'_>) -> bool {
    let folder = cx.item.folder();
    cx.item.kind == Kind::Skill
        && path::name(path::folder(folder)) == "skills"
        && !cx.item.has_neighbour_named(cx.tree, path::name(folder))
}

/// The first sentence of a key's description, as the end of a clause.
fn gloss(doc: &str) -> String {
    let sentence = doc.split(". ").next().unwrap_or(doc).trim_end_matches('.');
    let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
    format!(": {}{rest}", first.to_lowercase())
}

/// Whether the key is written, but inside text that did not parse.
fn is_swallowed(cx: &Context<'_>, name: &str) -> bool {
    let broken = cx.document.parsed().filter(|parsed| !parsed.problems.is_empty());
    broken.is_some_and(|parsed| cx.document.text()[parsed.root.span].contains(&format!("{name}:")))
}

/// Returns whether every target refuses the key, so that its value is beside the point.
pub(super) fn check_present<'a>(
    cx: &mut Context<'a>,
    map: &Node<'_>,
    entry: &Entry<'_>,
    wanted: &[Wanted<'a>],
) -> bool {
    let own = |target: &Target| {
        of_target(wanted, target, |wanted| wanted.target).filter(|wanted| !wanted.is_borrowed())
    };
    let present = |target: &Target| {
        let key = own(target)?.key;
        target.package().and(key.present_in_package.as_ref()).or(key.present.as_ref())
    };
    let (document, name) = (cx.document, || code(&entry.key));
    if let Some(first) = wanted.iter().find(|wanted| present(wanted.target).is_some()) {
        let finding =
            cx.report_outcomes(IGNORED_KEY, entry.key_span, format!("{} is set", name()), present);
        if entry.value.text() == Some("default") && finding.severity == Severity::Warning {
            finding.severity = Severity::Note;
        }
        match first.key.instead.as_ref().filter(|instead| map.entry(instead).is_none()) {
            Some(instead) => {
                let edit = edits::rename_key(document, entry, instead);
                // An older release, or a registry, may know only the old name.
                finding
                    .help(format!("use `{instead}`"))
                    .unsafe_fix(format!("Rename it to `{instead}`"), edit)
            }
            None if let Some(instead) = &first.key.instead
                && let Some(other) = map.get(instead)
                && let Some(lost) =
                    entry.value.entries().iter().find(|it| other.get(&it.key).is_none()) =>
            {
                finding.severity = finding.severity.max(Severity::Warning);
                finding.help(format!(
                    "move {} to `{instead}`, which is read in its place",
                    code(&lost.key)
                ))
            }
            None if entry.key == "prompt" => finding.help("move its text into the body"),
            None => finding.help("remove it").fix(
                Safety::Unsafe,
                "Remove the key",
                edits::remove_entry(document, entry),
            ),
        };
        return wanted
            .iter()
            .all(|wanted| present(wanted.target).is_some_and(|outcome| outcome.skips));
    }
    let lacks = |target: &Target| {
        let needed = own(target)?.key.needs.as_ref()?;
        let is_there = |other: &Entry<'_>| {
            skillsift_model::suggest::nearest(&other.key, [needed.as_str()]).is_some()
        };
        (!map.entries().iter().any(is_there)).then_some(needed)
    };
    if let Some(needed) = wanted.iter().find_map(|wanted| lacks(wanted.target)) {
        let outcome = Outcome::new(Severity::Warning, "ignores it");
        let value = wanted[0].profile.keys.get(needed).and_then(|key| key.values.first());
        let line = value.map_or(needed.clone(), |value| format!("{needed}: {value}"));
        cx.report_outcomes(
            IGNORED_KEY,
            entry.key_span,
            format!("{} is set without `{needed}`", name()),
            |t| lacks(t).map(|_| &outcome),
        )
        .help(format!("add `{line}`, or remove {}", name()));
    }
    false
}

pub(super) fn check_reachable(cx: &mut Context<'_>) {
    const KEYS: [&str; 2] = ["disable-model-invocation", "user-invocable"];
    let [Some(for_model), Some(for_user)] = KEYS.map(|key| cx.document.entry(key)) else { return };
    if cx.item.kind == Kind::Skill
        && for_model.value.boolean() == Some(true)
        && for_user.value.boolean() == Some(false)
    {
        let is_only_read = is_read_by_path(cx.tree, cx.item);
        let severity = if is_only_read { Severity::Note } else { Severity::Warning };
        let outcome = Outcome::new(severity, "leaves no way to invoke it");
        let obeys = |target: &Target| KEYS.iter().all(|key| target.profile.keys.contains_key(*key));
        let what = "the skill is closed to both the model and the user";
        cx.report_outcomes(UNREACHABLE_SKILL, for_user.span(), what, |target| {
            obeys(target).then_some(&outcome)
        })
        .help("remove `user-invocable` or `disable-model-invocation`");
    }
}

/// In OpenCode the last rule that matches wins, so a pattern undoes the narrower rules above it.
pub(super) fn check_permission_order(cx: &mut Context<'_>) {
    /// Each pattern is compared with at most this many rules above it.
    const MAX_COMPARED: usize = 500;
    let Some(permission) = cx.document.data().get("permission") else { return };
    let outcome = Outcome::new(Severity::Warning, "lets the last match win, and so ignores that");
    permission.walk(&mut |map| {
        for (at, wide) in map.entries().iter().enumerate().filter(|it| it.1.key.contains('*')) {
            let is_overruled = |above: &&Entry<'_>| {
                above.key != wide.key
                    && above.value.text() != wide.value.text()
                    && matches_glob(&wide.key, &above.key)
            };
            let mut above = map.entries()[..at].iter().rev().take(MAX_COMPARED);
            let Some(narrow) = above.rfind(is_overruled) else { continue };
            let what =
                format!("{} covers the rule {} above it", code(&wide.key), code(&narrow.key));
            let has_key = |target: &Target| target.profile.keys.contains_key("permission");
            cx.report_outcomes(IGNORED_KEY, wide.key_span, what, |target| {
                has_key(target).then_some(&outcome)
            })
            .help("put the wider rule first");
        }
    });
}
