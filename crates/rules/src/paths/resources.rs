//! Bundled files that exist, but that a host does not hand to the model.

use skillsift_hosts::{HostSet, Severity};
use skillsift_model::references::{Base, Located, Marker, Mention, PathSyntax};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Target, path, words};

use super::start::is_usual_folder;
use super::usage::Usage;
use super::{Mentions, Page};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a path to a bundled file outside the folders that the host scans for resources.
    ///
    /// ## Why it matters
    /// WAMP takes a skill's resources from `references/`, `scripts/` and `assets/` only. A file
    /// anywhere else in the skill's folder is not one of them.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md" host="wamp"
    /// Read [the ports](docs/ports.md).
    /// ```
    /// ```markdown title="skills/tides/docs/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md" host="wamp"
    /// Read [the ports](references/ports.md).
    /// ```
    /// ```markdown title="skills/tides/references/ports.md" was="skills/tides/docs/ports.md"
    /// # Ports
    /// ```
    UNSCANNED_RESOURCE, "unscanned-resource", Paths
}

declare_rule! {
    /// Finds a symbolic link among the resources of a skill for WAMP.
    ///
    /// ## Why it matters
    /// WAMP rejects links in `references/`, `scripts/` and `assets/`. Put a copy of the file there.
    LINKED_RESOURCE, "linked-resource", Paths
}

declare_rule! {
    /// Finds a skill that relies on a bundled file, for a host that keeps only the skill's text.
    ///
    /// ## Why it matters
    /// Wire and Twisp store one text for each skill. The model is told to read or run a file that
    /// it can never get.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md" host="twisp"
    /// Read `references/ports.md` before you answer.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md" host="twisp"
    /// The ports are Dover and Calais.
    /// ```
    UNSERVED_FILE, "unserved-file", Paths
}

fn scanning_target<'a>(cx: &Context<'a>) -> Option<&'a Target> {
    cx.targets.iter().find(|target| !target.profile.body.resource_folders.is_empty())
}

fn is_scanned(cx: &Context<'_>, target: &Target, file: &str) -> bool {
    let below = path::below(file, cx.item.folder()).unwrap_or_default();
    target.profile.body.resource_folders.iter().any(|folder| path::is_within(below, folder))
}

pub(super) fn check_bundle(cx: &mut Context<'_>) {
    let Some(target) = scanning_target(cx) else { return };
    for entry in &cx.bundle.entries {
        if entry.kind == EntryKind::Link && is_scanned(cx, target, &entry.path) {
            let message =
                format!("this resource is a symbolic link, which {} rejects", target.subject());
            cx.report_file(&entry.path, LINKED_RESOURCE, Severity::Error, message)
                .hosts(HostSet::from_iter([target.id()]))
                .help("replace the link with a copy");
        }
    }
}

pub(super) fn check_scanned(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) {
    let Some(target) = scanning_target(cx) else { return };
    let written = path::resolve(found.from, &same[0].path);
    if cx.bundle.index_of(&written).is_none() || is_scanned(cx, target, &written) {
        return;
    }
    let is_used = |mention: &&Mention<'_>| {
        page.points_at(mention) || !mention.is_bare() && Usage::of(page, mention).is_assumed()
    };
    let Some(mention) = same.iter().find(is_used) else { return };
    let folders = words::list(
        target.profile.body.resource_folders.iter().map(|folder| format!("`{folder}/`")),
        "and",
    );
    let message = format!(
        "{} scans only {folders}, so {} is no resource of the skill",
        target.subject(),
        words::code(mention.written)
    );
    page.report(cx, UNSCANNED_RESOURCE, Severity::Warning, (mention, same), message)
        .hosts(HostSet::from_iter([target.id()]))
        .help("move the file into one of those folders");
}

/// Returns whether the path was reported.
pub(super) fn check_served(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: Option<&Located<'_>>,
) -> bool {
    let mut keeping_text = cx.targets.iter().filter(|target| target.profile.body.text_only);
    let Some(target) = keeping_text.next().filter(|_| page.is_main) else { return false };
    let is_bundled = found.is_some_and(|found| cx.bundle.index_of(&found.path).is_some());
    let is_used = |mention: &&Mention<'_>| {
        is_bundled && page.syntax(mention) != PathSyntax::Sample || expects_bundle(page, mention)
    };
    let Some(mention) = same.iter().find(is_used) else { return false };
    let message = format!(
        "{} keeps only the skill's text, so the model cannot get {}",
        target.subject(),
        words::code(mention.written)
    );
    page.report(cx, UNSERVED_FILE, Severity::Warning, (mention, same), message)
        .hosts([target].into_iter().chain(keeping_text).map(Target::id).collect())
        .help("put the file's content in the text");
    true
}

fn expects_bundle(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let starts_there = match mention.base {
        Base::Relative => mention.marker == Marker::Link || is_usual_folder(mention.first_name()),
        base => matches!(
            base,
            Base::SkillPlaceholder | Base::Variable(skillsift_hosts::VariableMeaning::SkillFolder)
        ),
    };
    starts_there
        && path::extension(mention.trimmed()).is_some()
        && matches!(
            Usage::of(page, mention),
            Usage::Link | Usage::Run | Usage::Read | Usage::Listed | Usage::Named | Usage::Argument
        )
}
