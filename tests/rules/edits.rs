//! What holds for every fix and every suppression comment, on seeded variations of all the cases.

use fastrand::Rng;
use serde_yaml::{Mapping, Value};
use skillsift_analyzer::fixes;
use skillsift_hosts::{Format, Severity};
use skillsift_model::Document;
use skillsift_rules::suppression::Reach;
use skillsift_rules::{Finding, suppression};
use skillsift_syntax::line_at;

use crate::case;
use crate::project::{Content, Project, absolute};

const SEED: u64 = 0x5eed;
const VARIATIONS: usize = 3;

/// Entries in spellings that a careless edit beside them would damage.
const BYSTANDERS: [&str; 7] = [
    "x-plain: café 😀 # a comment\n",
    "x-quoted: \"a: \\\"b\\\" # c\"\n",
    "x-single: 'it''s'\n",
    "x-block: |\n  name: inner\n\n  # text\n",
    "x-folded: one\n  two\n",
    "x-list:\n- a\n- { b: 1 }\n",
    "# only a comment\n",
];
const AWKWARD_WORDS: [&str; 10] =
    ["when:", "#1", "\"so\"", "it's", "C:\\temp", "[a]", "é😀", "{x}", "`y`", "50%"];

#[test]
fn a_fix_parses_clears_its_finding_and_keeps_the_other_values() {
    let (mut tried, mut faults) = (0, Vec::new());
    for (title, project) in projects() {
        let findings = project.check();
        for finding in findings.iter().filter(|finding| finding.fix.is_some()) {
            tried += 1;
            let before = text_of(&project, finding);
            let (fixed, after) = project.fixed(finding).unwrap();
            let fault = if !clears(finding, &findings, &fixed.check()) {
                "does not clear its finding"
            } else if finding.fix.as_ref().unwrap().rename_to.is_some() {
                continue;
            } else if fixes::apply(before, [finding], fixes::Allowed::All)
                .is_none_or(|it| it.text != after)
            {
                "fails the read-back"
            } else if !keeps_other_values(finding, before, &after) {
                "changes another value"
            } else if !has_bare_lf(before) && has_bare_lf(&after) && !is_about_line_ends(finding) {
                "mixes line endings"
            } else {
                continue;
            };
            faults
                .push(format!("{title}: {} {fault}\n  {before:?}\n  {after:?}", finding.rule.name));
        }
    }
    assert!(tried > 200, "only {tried} fixes were tried");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn an_added_comment_hides_its_finding_and_raises_no_warning() {
    let (mut tried, mut faults) = (0, Vec::new());
    for (title, case) in case::all() {
        let findings = case.project.check();
        for (finding, reach) in
            findings.iter().take(3).flat_map(|it| [(it, Reach::Line), (it, Reach::File)])
        {
            // A comment on one line leaves the other places of a folded finding.
            if reach == Reach::Line && !finding.repeats.is_empty() {
                continue;
            }
            let Some(edit) = suppression::edit(text_of(&case.project, finding), finding, reach)
            else {
                continue;
            };
            let mut as_fix = finding.clone();
            as_fix.safe_fix("", edit);
            // A link or a folder has no text to hold a comment.
            let Some((commented, after)) = case.project.fixed(&as_fix) else { continue };
            tried += 1;
            let left = commented.check();
            let loud =
                |all: &[Finding]| all.iter().filter(|it| it.severity > Severity::Note).count();
            let was_loud = usize::from(finding.severity > Severity::Note);
            if !clears(finding, &findings, &left) || loud(&left) + was_loud > loud(&findings) {
                faults.push(format!("{title}: {} {reach:?}\n  {after:?}", finding.rule.name));
            }
        }
    }
    assert!(tried > 100, "only {tried} comments were tried");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Each case that has a fix, as it is and varied.
fn projects() -> Vec<(String, Project)> {
    let mut projects = Vec::new();
    for (title, case) in case::all() {
        // Seeded by case, so that a new case does not change how the others are varied.
        let mut random =
            Rng::with_seed(title.bytes().fold(SEED, |all, it| all.rotate_left(5) ^ u64::from(it)));
        if case.project.check().iter().any(|finding| finding.fix.is_some()) {
            projects.extend(
                (0..VARIATIONS).map(|_| (title.clone(), varied(&case.project, &mut random))),
            );
            projects.push((title, case.project));
        }
    }
    projects
}

fn varied(project: &Project, random: &mut Rng) -> Project {
    let mut project = project.clone();
    for content in project.files.values_mut() {
        let Content::Text { text, .. } = content else { continue };
        let Some(end) = text.strip_prefix("---\n").and_then(|rest| rest.find("\n---\n")) else {
            continue;
        };
        let mut bystanders = BYSTANDERS;
        random.shuffle(&mut bystanders);
        text.insert_str("---\n".len() + end + 1, bystanders[0]);
        text.insert_str("---\n".len(), bystanders[1]);
        if let Some(at) = text
            .find("\ndescription: ")
            .and_then(|key| Some(key + 14 + text[key + 14..].find([' ', '\n'])?))
            && text[at..].starts_with(' ')
            && text[..at].ends_with(char::is_alphabetic)
            && !text[text[..at].rfind('\n').unwrap()..at].contains(['"', '\''])
        {
            let words = [(); 2].map(|()| random.choice(AWKWARD_WORDS).unwrap());
            text.insert_str(at, &format!(" {}", words.join(" ")));
        }
    }
    if random.bool() { project.with_crlf() } else { project }
}

fn text_of<'a>(project: &'a Project, finding: &Finding) -> &'a str {
    let file = project.files.iter().find(|(path, _)| absolute(path) == *finding.location.path);
    match file {
        Some((_, Content::Text { text, .. })) => text,
        _ => "",
    }
}

/// A fix may uncover another finding of its rule, but not leave the same one.
fn clears(finding: &Finding, before: &[Finding], after: &[Finding]) -> bool {
    let is_same = |other: &&Finding| other.rule == finding.rule && other.message == finding.message;
    after.iter().filter(is_same).count() < before.iter().filter(is_same).count()
}

/// As serde_yaml reads them. An edit may change the keys whose lines it touches, and add some.
fn keeps_other_values(finding: &Finding, before: &str, after: &str) -> bool {
    let path = &*finding.location.path;
    if Document::format_by_name(path) != Some(Format::Markdown) {
        return true;
    }
    let read = |text: &str| {
        let yaml = Document::parse(path, text, Format::Markdown).frontmatter?.yaml;
        serde_yaml::from_str::<Mapping>(&text[yaml]).ok()
    };
    let Some(old) = read(before) else { return true };
    let Some(new) = read(after) else { return false };
    let document = Document::parse(path, before, Format::Markdown);
    let edits = &finding.fix.as_ref().unwrap().edits;
    let is_touched = |key: &Value| {
        let span = key.as_str().and_then(|key| document.entry(key)).map(|entry| entry.span());
        span.is_some_and(|span| {
            edits.iter().any(|it| {
                it.span.start <= line_at(before, span.end).end && span.start <= it.span.end
            })
        })
    };
    old.iter().all(|(key, value)| new.get(key) == Some(value) || is_touched(key))
}

fn has_bare_lf(text: &str) -> bool {
    text.replace("\r\n", "").contains('\n') || !text.contains('\r')
}

fn is_about_line_ends(finding: &Finding) -> bool {
    finding.fix.as_ref().is_some_and(|fix| fix.title.ends_with("in LF"))
}
