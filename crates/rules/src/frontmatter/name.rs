//! A skill's name against its folder.

use skillsift_hosts::{Defect, Identity, Kind, Severity};
use skillsift_model::words::{code, slug};
use skillsift_model::{Target, edits, path};
use unicode_normalization::UnicodeNormalization;

use super::fault;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds a skill whose `name` differs from its folder.
    ///
    /// ## Why it matters
    /// The specification requires them to match. WAMP excludes such a skill, and the other hosts
    /// disagree on which of the two is its name. Claude Code accepts both, so it gets no finding.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: changelog
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// A portable skill at the root of a repository is exempt, since a clone can have any name.
    /// Where every host loads the skill and the two share a word, as `acme-quote` and `quote` do,
    /// it is a note, unless the hosts are named. So it is for a portable skill that is not loaded from
    /// where it lies: one inside another skill or a translated manual, one in a folder such as `skill`
    /// or `template`, and `cloud/setup` named `cloud-setup`.
    NAME_MISMATCH, "name-mismatch", Frontmatter
}

pub(super) fn check(cx: &mut Context<'_>) {
    let (document, item) = (cx.document, cx.item);
    let (Some(name), Some(node)) = (document.value("name"), document.data().get("name")) else {
        return;
    };
    if item.kind != Kind::Skill
        || !item.has_bundle()
        || item.format != skillsift_hosts::Format::Markdown
    {
        return;
    }
    let expected = |target: &Target| match (&target.root_match, target.profile.identity) {
        (Some(root_match), Identity::NameOrSlug) => slug(path::folder(&root_match.below)),
        (Some(root_match), _) => path::name(path::folder(&root_match.path)).to_owned(),
        (None, _) => path::name(item.folder()).to_owned(),
    };
    let is_clone = || {
        let has = |mark: &str| cx.tree.list(item.folder()).kind_of(mark).is_some();
        has(".git") || has(".github") || *item.boundary == *item.folder() && has(".gitignore")
    };
    let minds = |target: &Target| {
        let outcome = target.on(Defect::NameMismatch)?;
        let differs = expected(target) != name && !expected(target).nfkc().eq(name.nfkc());
        let is_package = target.package().is_some_and(|package| *package.root == *item.folder());
        let has_folder =
            target.root_match.as_ref().map_or(!target.profile.installs_by_name, |root_match| {
                root_match.below.contains('/') || target.package().is_some()
            });
        (differs && has_folder && !((target.profile.portable || is_package) && is_clone()))
            .then_some(outcome)
    };
    let minding: Vec<_> =
        cx.targets.iter().filter_map(|target| Some((target, minds(target)?))).collect();
    let Some(&(first, _)) = minding.first() else { return };
    let span = node.inner_span();
    let folder = expected(first);
    let is_nested = first.profile.identity == Identity::NameOrSlug
        && first.root_match.as_ref().is_some_and(|it| it.below.matches('/').count() > 1);
    let place = if is_nested { "what its folders make," } else { "the folder" };
    let what = format!("the name {} differs from {place} {}", code(name), code(&folder));
    // A name that another host would have changed back is no fix.
    let suits = |target: &Target| {
        (target.on(Defect::NameMismatch).is_none() || expected(target) == folder)
            && target.profile.keys.get("name").is_none_or(|key| fault::is_valid(&folder, key))
    };
    let suits_all = cx.targets.iter().all(suits) && !folder.contains(char::is_control);
    let is_copied = cx.is_portable() && (item.is_translation() || is_named_on_install(cx, name));
    let is_only_untidy = !cx.hosts_are_named()
        && minding.iter().all(|(_, outcome)| outcome.severity < Severity::Error)
        && shares_a_word(name, &folder)
        && !cx.tree.has(path::folder(item.folder()), name);
    // `acme-quote` in `quote` was chosen to be told from others, and is how users know the skill.
    let is_fuller = name.starts_with(&format!("{folder}-"))
        || format!("{name}-").contains(&format!("-{folder}-"));
    let is_free = !is_copied && !is_fuller && !item.has_neighbour_named(cx.tree, &folder);
    let finding = cx.report_outcomes(NAME_MISMATCH, span, what, |target| {
        super::of_target(&minding, target, |(target, _)| target).map(|(_, outcome)| *outcome)
    });
    // A name of the wrong form has its own finding, with the folder's name as its fix.
    finding.unless(Cause::AsGrave, span);
    if is_copied || is_only_untidy {
        finding.severity = Severity::Note;
    }
    match suits_all && is_free {
        true => finding.help("rename one of them").unsafe_fix(
            format!("Write {}", code(&folder)),
            edits::set_string(document, node, &folder),
        ),
        false => finding.help("rename the folder"),
    };
}

/// `acme-quote` in `01-quotes` is one skill under either name. `invoice` there was copied from another.
fn shares_a_word(name: &str, folder: &str) -> bool {
    let (name, folder) = (name.to_lowercase(), folder.to_lowercase());
    let has = |text: &str, other: &str| {
        other.split(|c: char| !c.is_alphanumeric()).any(|it| it.len() > 2 && text.contains(it))
    };
    has(&name, &folder) || has(&folder, &name)
}

/// Folders that say what they hold, and not which skill it is.
const PLAIN_FOLDERS: [&str; 11] = [
    "skill",
    "skills",
    "src",
    "data",
    "assets",
    "resources",
    "public",
    "static",
    "template",
    "project",
    "reference",
];

/// No host loads the skill from this folder: it is a part of a larger skill, or is copied to a
/// folder of its full name, which may start with its category.
fn is_named_on_install(cx: &Context<'_>, name: &str) -> bool {
    let (folder, boundary) = (cx.item.folder(), &*cx.item.boundary);
    let (own, category) = (path::name(folder), path::name(path::folder(folder)));
    let mut above = path::ancestors(folder)
        .skip(1)
        .take_while(|above| path::is_within(above, boundary) && *above != boundary);
    PLAIN_FOLDERS.contains(&own.trim_start_matches('_'))
        || name == category
        || name == format!("{category}-{own}")
        || above.any(|above| cx.tree.list(above).skill_file().is_some())
}
