//! The `---` lines around frontmatter.

use skillsift_hosts::{Defect, Format, Kind, Severity};
use skillsift_model::references::is_read_by_path;
use skillsift_model::{Edit, Target, edits, path};
use skillsift_syntax::prose::FolderKind;
use skillsift_syntax::{Frontmatter, Opening, Span, line_at, lines};

use super::consequence::{Consequences, Irregularity};
use crate::frontmatter::{safety, when_missing};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a skill or an agent with no frontmatter.
    ///
    /// ## Why it matters
    /// A host takes the name and the description from there. Without them it skips the file, or has
    /// nothing to choose it by. A copy in a translated manual, such as `docs/ja`, gets a note.
    /// So does a file that a page beside it says to upload as knowledge for a chat product, and a
    /// plain page among agents, such as `agents/references/terms.md`, `agents/FORMAT.md`, a `.md`
    /// beside `.agent.md` files, or one that a skill or a command reads by its path.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// # Release notes
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// description: Drafts release notes. Use before a release.
    /// ---
    /// # Release notes
    /// ```
    MISSING_FRONTMATTER, "missing-frontmatter", Load
}

declare_rule! {
    /// Finds frontmatter that does not open with `---` on line 1.
    ///
    /// ## Why it matters
    /// A blank line or a comment above the block hides it from every host, and so does an opening
    /// line that is missing or that an editor turned into a long dash.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// <!-- Generated; do not edit. -->
    /// ---
    /// name: release-notes
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// ---
    /// <!-- Generated; do not edit. -->
    /// ```
    MISPLACED_FRONTMATTER, "misplaced-frontmatter", Load
}

declare_rule! {
    /// Finds frontmatter with no closing `---`.
    ///
    /// ## Why it matters
    /// The host skips the file, reads the body as YAML, or hands the keys to the model as text.
    ///
    /// ## Example
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    ///
    /// List the merged pull requests.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// ---
    ///
    /// List the merged pull requests.
    /// ```
    UNCLOSED_FRONTMATTER, "unclosed-frontmatter", Load
}

declare_rule! {
    /// Finds anything after `---` on its line, or a `---` inside a value that ends the block early.
    ///
    /// ## Why it matters
    /// Hosts cut out frontmatter before they parse it, each in its own way. Claude Code ends it at
    /// the first `---` anywhere, even in the middle of a description, so an agent loses its `tools`
    /// and gets every tool. Codex ends it at an indented `---`, and most hosts see no closing line
    /// in `----`.
    ///
    /// ## Example
    /// ```markdown title=".gemini/skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// --- # Release notes
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".gemini/skills/release-notes/SKILL.md"
    /// ---
    /// name: release-notes
    /// ---
    /// # Release notes
    /// ```
    MALFORMED_FENCE, "malformed-fence", Load
}

pub(super) fn check(cx: &mut Context<'_>, consequences: &Consequences<'_>) {
    match &cx.document.frontmatter {
        Some(block) => {
            check_opening(cx, consequences, block);
            check_closing(cx, consequences, block);
            check_inner_dashes(cx, consequences, block);
        }
        None if cx.document.format == Format::Markdown => report_missing(cx),
        None => {}
    }
}

fn report_missing(cx: &mut Context<'_>) {
    // Where every key is optional, a file without any is only as bad as its worst missing key.
    let outcome = |target: &Target| {
        let missing = target.profile.keys.values().filter_map(|key| when_missing(target, key));
        let skips = target.on(Defect::NoFrontmatter).filter(|outcome| outcome.skips);
        skips.or_else(|| missing.max_by_key(|outcome| outcome.severity))
    };
    let text = cx.document.text().trim();
    let is_link = text.ends_with(".md") && text.contains('/') && !text.contains([' ', '\n', '@']);
    let start = "start it with `name` and `description` between two `---` lines";
    let (what, help) = match cx.item.kind {
        _ if is_link => (
            "the file holds only a path, as does a link that was checked out or copied as a file",
            "make it a link again, or copy the file that it names".into(),
        ),
        _ if text.is_empty() => ("the file is empty", start.into()),
        Kind::Skill => ("the file has no frontmatter", start.into()),
        _ => (
            "the file has no frontmatter",
            format!("{start}; if it is documentation, move it out of this folder"),
        ),
    };
    let is_only_read = cx.is_portable() && cx.item.is_translation() || is_page_among_agents(cx);
    let finding = cx.report_outcomes(MISSING_FRONTMATTER, Span::default(), what, outcome);
    finding.help(help);
    if is_only_read {
        finding.severity = Severity::Note;
    }
}

/// A page that others read by its path: `agents/references/a.md`, `agents/FORMAT.md`, one that a
/// skill keeps in its own `agents`, or one that lies where no host looks.
fn is_page_among_agents(cx: &Context<'_>) -> bool {
    let (folder, stem) = (cx.item.folder(), path::stem(&cx.item.path));
    let is_in_skill = || cx.tree.list(path::folder(folder)).skill_file().is_some();
    let is_odd_one_out = || {
        let listing = cx.tree.list(folder);
        let mut others = listing.entries.iter();
        !cx.item.path.ends_with(".agent.md") && others.any(|it| it.name.ends_with(".agent.md"))
    };
    cx.item.kind == Kind::Agent
        && (FolderKind::of(path::name(folder)) == Some(FolderKind::Manual)
            || cx.item.root_matches.is_empty() && cx.item.path.ends_with(".agent.md")
            || stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase)
            || is_odd_one_out()
            || is_in_skill()
            || is_read_by_path(cx.tree, cx.item))
}

fn check_opening(cx: &mut Context<'_>, consequences: &Consequences<'_>, block: &Frontmatter<'_>) {
    if block.opening == Opening::FirstLine && block.open.len() == "---".len() {
        return;
    }
    let (text, newline) = (cx.document.text(), cx.document.file.newline());
    let safe = !edits::grants_anything(cx.document);
    let (span, what, title, safe, edits) = match block.opening {
        Opening::FirstLine => {
            let blanks = Span::new(block.open.start + 3, block.open.end);
            cx.report_outcomes(
                MALFORMED_FENCE,
                blanks,
                "blanks follow the opening `---`",
                |target| {
                    consequences.of(target, Irregularity::Opening, &[Defect::BlankAfterOpening])
                },
            )
            .help("remove them")
            .fix(Safety::safe_if(safe), "Remove the blanks", [Edit::delete(blanks)]);
            return;
        }
        Opening::After(before) if text[before].trim().is_empty() => {
            let span = Span::new(before.start, block.open.end);
            (
                span,
                "a blank line comes before the opening `---`",
                "Remove the blank line",
                safe,
                vec![Edit::delete(before)],
            )
        }
        Opening::After(before) => {
            let closed = block.close.is_some_and(|close| close.end < block.body_start);
            let movable = closed && !text[before].trim_start().starts_with("```");
            let edits = [Edit::delete(before), Edit::insert(block.body_start, &text[before])];
            let edits = if movable { edits.to_vec() } else { Vec::new() };
            (
                before.trimmed(text),
                "text comes before the opening `---`",
                "Move the text below the frontmatter",
                // A generator or a licence check may look for it on line 1.
                false,
                edits,
            )
        }
        Opening::Malformed => {
            let edit = Edit::replace(block.open, "---");
            // Words there, as in `---toml`, mean something to some readers.
            let safe = safe && !text[block.open].contains(char::is_alphanumeric);
            (block.open, "the opening line is not exactly `---`", "Write `---`", safe, vec![edit])
        }
        Opening::Missing => {
            let edit = Edit::insert(block.open.start, format!("---{newline}"));
            let first = Span::new(block.open.start, line_at(text, block.open.start).end);
            let safe = safe && safety::is_read_in_place(cx);
            (first, "the opening `---` is missing", "Add the opening `---`", safe, vec![edit])
        }
    };
    let is_indented = block.opening == Opening::Malformed && text[block.open].trim() == "---";
    let defects = &[Defect::IndentedOpening, Defect::NoFrontmatter][usize::from(!is_indented)..];
    let outcome = |target| consequences.of(target, Irregularity::Opening, defects);
    cx.report_outcomes(MISPLACED_FRONTMATTER, span, what, outcome)
        .help("make `---` the first line of the file")
        .fix(Safety::safe_if(safe), title, edits);
}

fn check_closing<'a>(
    cx: &mut Context<'a>,
    consequences: &Consequences<'_>,
    block: &Frontmatter<'_>,
) {
    let (text, newline) = (cx.document.text(), cx.document.file.newline());
    let Some(close) = block.close else {
        let lead = if text[..block.yaml.end].ends_with('\n') { "" } else { newline };
        let edit = Edit::insert(block.yaml.end, format!("{lead}---{newline}"));
        let (what, help, edit) = match block.yaml.is_empty() {
            true => (
                "text follows the opening `---`, in place of keys",
                "put the keys and a closing `---` here, above all text",
                None,
            ),
            false => (
                "the frontmatter is never closed",
                "add a `---` line after the last key",
                Some(edit),
            ),
        };
        let outcome = |target| consequences.of(target, Irregularity::Unclosed, &[Defect::Unclosed]);
        cx.report_outcomes(UNCLOSED_FRONTMATTER, block.open, what, outcome)
            .help(help)
            .unsafe_fix("Close the frontmatter", edit);
        return;
    };
    let outcome = |target, defects| consequences.of(target, Irregularity::Closing(close), defects);
    let indent = Span::new(close.start, close.trimmed(text).start);
    if !indent.is_empty() {
        // A host that ends the block at an indented line has no other complaint about this one.
        let outcome = |target: &'a Target| {
            outcome(target, &[Defect::Unclosed])
                .filter(|_| target.on(Defect::IndentedFence).is_none())
        };
        cx.report_outcomes(MALFORMED_FENCE, close, "the closing `---` is indented", outcome)
            .help("remove the indent")
            .unsafe_fix("Remove the indent", Edit::delete(indent));
        return;
    }
    let rest = Span::new(close.start + 3, close.end);
    if rest.is_empty() {
        return;
    }
    let (what, defects, edit) = match text[rest].trim_matches(['-', ' ', '\t']) {
        "" if text[rest].trim().is_empty() => (
            "blanks follow the closing `---`",
            &[Defect::BlankAfterClosing][..],
            Edit::delete(rest),
        ),
        "" => ("the closing line is not exactly `---`", &AFTER_CLOSING[..], Edit::delete(rest)),
        _ => {
            let gap = Span::new(rest.start, rest.trimmed(text).start);
            ("text follows the closing `---`", &AFTER_CLOSING[..], Edit::replace(gap, newline))
        }
    };
    // Words there may be a comment, a divider's title or the start of the body.
    let safe = edit.text.is_empty() && !edits::grants_anything(cx.document);
    cx.report_outcomes(MALFORMED_FENCE, rest, what, |target| outcome(target, defects))
        .help("leave `---` alone on its line")
        .fix(Safety::safe_if(safe), "Leave `---` alone on its line", [edit]);
}

const AFTER_CLOSING: [Defect; 2] = [Defect::TextAfterClosing, Defect::BlankAfterClosing];

fn check_inner_dashes(
    cx: &mut Context<'_>,
    consequences: &Consequences<'_>,
    block: &Frontmatter<'_>,
) {
    let text = cx.document.text();
    let Some(first) = text[block.yaml].find("---") else { return };
    let alone = lines(text, block.yaml)
        .map(|(line, _)| line.trimmed(text))
        .find(|&line| &text[line] == "---");
    let (span, defects) = match alone {
        Some(line) => (line, &[Defect::IndentedFence, Defect::DashesInValue][..]),
        None => (Span::at(block.yaml.start + first, 3), &[Defect::DashesInValue][..]),
    };
    cx.report_outcomes(MALFORMED_FENCE, span, "`---` stands inside the frontmatter", |target| {
        consequences.of(target, Irregularity::Dashes, defects)
    })
    .help("write it another way, such as `***` or a dash");
}
