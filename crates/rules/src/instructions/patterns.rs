//! Patterns that match no file.

use skillsift_hosts::{Outcome, RuleScope, Severity};
use skillsift_model::instructions::{Pattern, Patterns, matches_any_file};
use skillsift_model::words::code;
use skillsift_model::{Edit, Scope, Target, Tree, path, suggest};
use skillsift_syntax::Span;

use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a rule file none of whose patterns matches a file of the project.
    ///
    /// ## Why it matters
    /// The rule never attaches. It is a warning where a small change would make a pattern match:
    /// `*.ts` for `**/*.ts`, a leading `./` or `/`, a `;` or a space for a comma, or a folder that was
    /// renamed or moved. Otherwise the files may be still to come, and it is a note.
    ///
    /// A pattern with an unclosed `[` is reported by itself, and so is an entry of OpenCode's
    /// `instructions` that matches nothing.
    ///
    /// ## Example
    /// ```markdown title=".claude/rules/depths.md"
    /// ---
    /// paths: ["chart/**/*.py"]
    /// ---
    /// Give depths in metres.
    /// ```
    /// ```python title="charts/depth.py"
    /// DEPTH = 4.5
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/rules/depths.md"
    /// ---
    /// paths: ["charts/**/*.py"]
    /// ---
    /// Give depths in metres.
    /// ```
    DEAD_PATTERN, "dead-pattern", Paths
}

/// Each pattern may cost a look at every file, so a rule with more is not judged.
const MAX_PATTERNS: usize = 64;
const MAX_EXPANSIONS: usize = 1000;

pub(super) fn check(cx: &mut Context<'_>, target: &Target, scope: &RuleScope, own: &Patterns<'_>) {
    let mut sound = Vec::new();
    for pattern in &own.all {
        match malformation(pattern.text, scope).zip(scope.malformed.as_ref()) {
            Some((fault, outcome)) => {
                let what = format!("{} {fault}", code(pattern.text));
                cx.report_for(target, DEAD_PATTERN, pattern.span, what, outcome);
            }
            None => sound.push(pattern),
        }
    }
    let Some(root) = target.root_match.as_ref().map(|found| &found.search_root) else { return };
    let tree = cx.tree;
    let matches = |pattern: &str| {
        let anywhere = scope.any_depth && !pattern.starts_with(['.', '/']);
        matches_any_file(tree, &root.base, pattern)
            || (anywhere && matches_any_file(tree, &root.base, &format!("**/{pattern}")))
    };
    let is_unjudged = |pattern: &&Pattern<'_>| {
        pattern.text.starts_with('!') || expansions(pattern.text) > MAX_EXPANSIONS
    };
    // The patterns of a user's rule are for whichever project is open.
    if matches!(root.scope, Scope::User)
        || sound.len() > MAX_PATTERNS
        || sound.iter().any(is_unjudged)
        || sound.iter().any(|pattern| matches(pattern.text))
    {
        return;
    }
    let near = sound.iter().find_map(|pattern| {
        let mut candidates = corrections(tree, &root.base, pattern.text).into_iter();
        let right = candidates.find(|candidate| matches(candidate));
        Some((*pattern, right.or_else(|| with_commas(pattern.text, matches))?))
    });
    let Some(first) = near.as_ref().map(|(pattern, _)| *pattern).or(sound.first().copied()) else {
        return;
    };
    let others = if sound.len() > 1 { ", nor does any other pattern" } else { "" };
    let what = format!("{} matches no file{others}", code(first.text));
    let severity = if near.is_some() { Severity::Warning } else { Severity::Note };
    let outcome = Outcome::new(severity, "never attaches the rule");
    let is_quoted = cx.document.text()[..first.span.start].ends_with(['"', '\'']);
    let finding = cx.report_for(target, DEAD_PATTERN, first.span, what, &outcome);
    if let Some((_, right)) = near {
        // Without quotes, a value that starts with `*` is no YAML.
        let edit = (is_quoted || !right.starts_with('*') || scope.not_bare.is_some())
            .then(|| Edit::replace(first.span, &right));
        let right = code(&right);
        finding.help(format!("did you mean {right}?")).fix(
            Safety::Unsafe,
            format!("Write {right}"),
            edit,
        );
    }
}

/// Checks the paths and patterns by which a settings file names further instruction files.
pub(crate) fn check_named_files(cx: &mut Context<'_>, target: &Target) {
    let Some(key) = &target.profile.instructions.naming_setting else { return };
    let Some(root) = target.root_match.as_ref().map(|found| &found.search_root) else { return };
    let entries = cx.document.data().get(key).map_or(&[][..], |list| list.items());
    for entry in entries.iter().take(MAX_PATTERNS).filter(|_| matches!(root.scope, Scope::Project))
    {
        let Some(written) = entry.string().map(|it| it.trim_start_matches("./")) else { continue };
        let is_elsewhere = written.contains("://")
            || written.starts_with(['~', '/', '{', '.']) && !written.starts_with(".opencode");
        if is_elsewhere
            || expansions(written) > MAX_EXPANSIONS
            || path::ancestors(cx.item.folder())
                .take_while(|above| path::is_within(above, &cx.item.boundary))
                .any(|above| matches_any_file(cx.tree, above, written))
        {
            continue;
        }
        let outcome = Outcome::new(Severity::Warning, "goes without those instructions");
        let what = format!("{} matches no file", code(written));
        cx.report_for(target, DEAD_PATTERN, entry.inner_span(), what, &outcome)
            .help("correct the path, or remove it");
    }
}

fn malformation(pattern: &str, scope: &RuleScope) -> Option<&'static str> {
    let last_open = pattern.rfind('[').filter(|at| !pattern[..*at].ends_with('\\'));
    if last_open.is_some_and(|at| !pattern[at..].contains(']')) {
        return Some("has an unclosed `[`");
    }
    let is_over = scope.max_expansions.is_some_and(|max| expansions(pattern) > max);
    is_over.then_some("has braces that stand for too many patterns")
}

/// `{a,b}/{c,d,e}` stands for 6 patterns.
fn expansions(pattern: &str) -> usize {
    let groups = pattern.split('{').skip(1);
    let choices = groups.map(|group| group.split('}').next().unwrap_or(group).split(',').count());
    choices.fold(1, usize::saturating_mul)
}

/// `a/**;b/**` or `a/** b/**` as the patterns that it joins, if one of those matches.
fn with_commas(pattern: &str, matches: impl Fn(&str) -> bool) -> Option<String> {
    let parts = Vec::from_iter(pattern.split([';', ' ', '|']).filter(|part| !part.is_empty()));
    let are_patterns = (2..=MAX_PATTERNS).contains(&parts.len())
        && parts.iter().all(|part| part.contains('*') && !part.contains(['(', ')']));
    (are_patterns && parts.iter().any(|part| matches(part))).then(|| parts.join(","))
}

/// What the author may have meant, the smallest change first.
fn corrections(tree: &Tree, base: &str, pattern: &str) -> Vec<String> {
    let plain = pattern.trim_start_matches("./").trim_start_matches('/').replace('\\', "/");
    let mut found = vec![plain.clone()];
    let mut folder = base.to_owned();
    for name in plain.split('/').take_while(|name| !name.contains(['*', '?', '[', '{'])) {
        let Some((_, listing)) = tree.folder(&folder) else { break };
        if listing.kind_of(name).is_none() {
            let near = suggest::nearest(name, listing.entries.iter().map(|entry| &*entry.name));
            let at = Span::of(&plain, name);
            found.extend(near.map(|near| [&plain[..at.start], near, &plain[at.end..]].concat()));
            break;
        }
        folder = path::join(&folder, name);
    }
    if let Some((folder, name)) = plain.rsplit_once("/*.").filter(|it| !it.0.contains('*')) {
        found.push(format!("{folder}/**/*.{name}"));
    }
    // A rule below the project's root starts its patterns at its own folder.
    found.extend(path::below(&plain, path::name(base)).map(str::to_owned));
    if !plain.starts_with("**") {
        found.push(format!("**/{plain}"));
    }
    found.retain(|candidate| candidate != pattern);
    found
}
