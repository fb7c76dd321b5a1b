//! Paths by which a plugin names its own files, and which lead to them only before it is installed.

use skillsift_hosts::{Severity, VariableMeaning};
use skillsift_model::references::{Base, Home, Located, Mention};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Edit, path, words};

use super::hardcoded::{HARDCODED_PATH, folder_variable};
use super::scripts::PATH_FROM_WRONG_FOLDER;
use super::usage::{Usage, is_ordered};
use super::{MAX_RELATED, Page};
use crate::{Context, Safety};

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_, '_>) {
    let resolver = page.resolver;
    let Some(package) =
        resolver.package.filter(|_| page.is_main && resolver.home == Home::Distributed)
    else {
        return;
    };
    let Some(variable) = folder_variable(cx, VariableMeaning::PackageRoot) else { return };
    let is_relied_on = |(mention, inside): &(&Mention<'_>, &str)| {
        let is_own_file =
            |found: Located<'_>| found.kind == EntryKind::File && !resolver.is_bundled(&found.path);
        resolver.at(&package.root, inside).is_some_and(is_own_file)
            && !page.is_run_by_host(mention)
            && !page.has_left_folder(mention)
            && is_ordered(page, mention)
            && !page.file.text[..mention.span.start].ends_with("(`")
            // The skill of a command's own name hides that command.
            && **inside != format!("skills/{}/SKILL.md", path::stem(&page.file.path))
            && matches!(Usage::of(page, mention), Usage::Read | Usage::Run)
    };
    let paths = page.mentions.iter().filter_map(|it| Some((it, in_plugin(page, it)?)));
    let paths = Vec::from_iter(paths.filter(is_relied_on));
    // A page that has the variable tells the model where the plugin lies.
    let Some((first, inside)) = paths
        .iter()
        .min_by_key(|it| it.0.span)
        .filter(|_| !page.file.text.contains(variable) && !page.teaches())
    else {
        return;
    };
    let written = words::code(first.written);
    let (rule, message) = match *inside == first.trimmed() {
        true => (
            PATH_FROM_WRONG_FOLDER,
            format!(
                "{written} starts at the plugin's root, and the model looks for it in the user's project"
            ),
        ),
        false => (
            HARDCODED_PATH,
            format!("{written} is this plugin's own file, and a plugin is not installed there"),
        ),
    };
    let finding = cx.report_in(page.file, rule, Severity::Warning, first.span, message);
    let edits =
        paths.iter().map(|(it, inside)| Edit::replace(it.span, format!("{variable}/{inside}")));
    finding.help(format!("write {}", words::code(&format!("{variable}/{inside}")))).fix(
        Safety::Unsafe,
        "Start the paths at the plugin's root",
        edits,
    );
    for (other, _) in paths.iter().filter(|it| it.0.span != first.span).take(MAX_RELATED) {
        finding.related(page.file.locate(other.span), "also here");
    }
}

/// `skills/a/b.md` of `.claude/skills/a/b.md`, or the same without a lead in an agent or a command,
/// which is not told where it lies.
fn in_plugin<'m>(page: &Page<'_, '_>, mention: &'m Mention<'_>) -> Option<&'m str> {
    let written = mention.trimmed();
    let inside = match written.strip_prefix(".claude/") {
        Some(inside) if mention.base == Base::Relative => inside,
        None if mention.base == Base::Relative && page.resolver.skill.is_none() => written,
        _ => return None,
    };
    matches!(path::first_name(inside), "skills" | "agents" | "commands" | "references")
        .then_some(inside)
}
