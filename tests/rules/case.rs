//! The format of `tests/cases/<category>/*.txt`.
//!
//! ```text
//! ##### The name of a case
//! host: wamp, codex        optional, as are `select:`, `check: PATH` and `crlf: differs`
//! === skills/a/SKILL.md    a file; also `=== PATH executable` and `=== PATH -> TARGET`
//! lisence: MIT
//! ^^^^^^^ warning unknown-key: part of the message or the help
//! ^safe license: MIT       the fix is safe (or `^unsafe`), and the file then holds this text
//! ^file note some-rule     a finding about the whole file
//! ```
//!
//! In a file, `\u{feff}` stands for that character; in the text after `^safe`, `\n` is a line break.
//! Every finding of the folder's category, or of a rule that the case marks, must be marked; in
//! the folders `manifest` and `setup`, every finding must. Each fix must clear its finding, and a CRLF copy must give the same findings.

use std::fs;
use std::path::Path;

use skillsift_rules::Finding;

use crate::project::{Content, Project, absolute};

#[derive(Default)]
pub struct Case {
    pub name: String,
    pub project: Project,
    marks: Vec<Mark>,
    crlf_differs: bool,
}

#[derive(Debug)]
struct Mark {
    path: String,
    /// The line, the first column, and the column after the last; none for a whole file.
    place: Option<(u32, u32, u32)>,
    severity: String,
    rule: String,
    words: String,
    fix: Option<(bool, String)>,
}

/// Every case, titled `category/file: name`.
pub fn all() -> Vec<(String, Case)> {
    let (root, mut cases) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"), Vec::new());
    for category in fs::read_dir(&root).unwrap() {
        for file in fs::read_dir(category.unwrap().path()).unwrap() {
            let file = file.unwrap().path();
            let book = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            let parsed = parse(&fs::read_to_string(&file).unwrap()).into_iter();
            cases.extend(parsed.map(|case| (format!("{book}: {}", case.name), case)));
        }
    }
    cases
}

fn parse(book: &str) -> Vec<Case> {
    let (mut cases, mut path) = (Vec::<Case>::new(), None);
    for line in book.lines() {
        if let Some(name) = line.strip_prefix("##### ") {
            cases.push(Case { name: name.to_owned(), ..Case::default() });
            path = None;
            continue;
        }
        let Some(case) = cases.last_mut() else { continue };
        match (line.strip_prefix("=== "), &path) {
            (Some(header), _) => path = Some(case.add_file(header)),
            (None, Some(path)) => case.add_line(path, line),
            (None, None) => case.set(line),
        }
    }
    cases
}

fn unescape(line: &str) -> String {
    let mut parts = line.split("\\u{");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (digits, rest) = part.split_once('}').unwrap();
        format!("{text}{}{rest}", char::from_u32(u32::from_str_radix(digits, 16).unwrap()).unwrap())
    })
}

impl Case {
    fn set(&mut self, line: &str) {
        match line.split_once(": ") {
            Some(("host", names)) => self.project.set_hosts(names),
            Some(("select", names)) => {
                self.project.settings.select =
                    names.split(", ").map(|name| name.parse().unwrap()).collect();
            }
            Some(("check", path)) => self.project.paths.push(path.to_owned()),
            Some(("crlf", "differs")) => self.crlf_differs = true,
            _ => assert!(line.is_empty(), "{}: unknown option {line}", self.name),
        }
    }

    fn add_file(&mut self, header: &str) -> String {
        let (path, content) = match header.split_once(" -> ") {
            Some((path, target)) => (path, Content::Link(target.to_owned())),
            None => {
                let path = header.trim_end_matches(" executable");
                (path, Content::Text { text: String::new(), executable: path != header })
            }
        };
        self.project.files.insert(path.to_owned(), content);
        path.to_owned()
    }

    fn add_line(&mut self, path: &str, line: &str) {
        let content = self.project.files.get_mut(path).unwrap();
        let (head, rest) = line.trim_start().split_once(' ').unwrap_or((line.trim_start(), ""));
        let place = match (head, content) {
            ("^safe" | "^unsafe", _) => {
                self.marks.last_mut().unwrap().fix =
                    Some((head == "^safe", rest.replace("\\n", "\n")));
                return;
            }
            ("^file", _) => None,
            (_, Content::Text { text, .. })
                if !head.is_empty() && head.bytes().all(|byte| byte == b'^') =>
            {
                let column = line.find('^').unwrap() as u32;
                Some((text.lines().count() as u32 - 1, column, column + head.len() as u32))
            }
            (_, Content::Text { text, .. }) => return text.push_str(&(unescape(line) + "\n")),
            (_, Content::Link(_)) => return,
        };
        let (severity, rest) = rest.split_once(' ').unwrap();
        let (rule, words) = rest.split_once(": ").unwrap_or((rest, ""));
        let (severity, rule, words) = (severity.to_owned(), rule.to_owned(), words.to_owned());
        self.marks.push(Mark { path: absolute(path), place, severity, rule, words, fix: None });
    }

    pub fn faults(&self, category: &str) -> Vec<String> {
        let check = |project: &Project| -> Vec<Finding> {
            let counts = |finding: &Finding| {
                finding.rule.category.as_str() == category
                    || ["instructions", "manifest", "setup"].contains(&category)
                    || finding.rule.name == "internal-error"
                    || self.marks.iter().any(|mark| mark.rule == finding.rule.name)
            };
            project.check().into_iter().filter(counts).collect()
        };
        let findings = check(&self.project);
        let mut faults = Vec::new();
        let mut unmet: Vec<_> = self.marks.iter().collect();
        for finding in &findings {
            let Some(index) = unmet.iter().position(|mark| mark.fits(finding)) else {
                faults.push(format!("unexpected {}", describe(finding)));
                continue;
            };
            let fixed = self.project.fixed(finding);
            if let Some((safe, wanted)) = &unmet.remove(index).fix {
                let got = fixed
                    .as_ref()
                    .zip(finding.fix.as_ref())
                    .map(|((_, text), fix)| (fix.safe, text));
                if !got.is_some_and(|(is_safe, text)| is_safe == *safe && text.contains(wanted)) {
                    faults.push(format!("the fix of {} gives {got:?}", finding.rule.name));
                }
            }
            let alike =
                |all: &[Finding]| all.iter().filter(|other| other.rule == finding.rule).count();
            if fixed.is_some_and(|(project, _)| alike(&check(&project)) >= alike(&findings)) {
                faults.push(format!("the fix does not clear {}", describe(finding)));
            }
        }
        faults.extend(unmet.iter().map(|mark| format!("missing {mark:?}")));
        let outline = |all: &[Finding]| {
            all.iter().map(|f| (f.rule, f.severity, f.location.start)).collect::<Vec<_>>()
        };
        let with_crlf = check(&self.project.with_crlf());
        if self.crlf_differs == (outline(&with_crlf) == outline(&findings)) {
            faults.push(format!(
                "with CRLF: {:?}",
                with_crlf.iter().map(describe).collect::<Vec<_>>()
            ));
        }
        faults
    }
}

impl Mark {
    fn fits(&self, finding: &Finding) -> bool {
        let location = &finding.location;
        let in_place = match self.place {
            None => location.excerpt.is_none(),
            // The carets of an empty span, or of one that runs on, mark only where it starts.
            Some((line, start, end)) => {
                let exact = location.end.line == line && location.end != location.start;
                (location.start.line, location.start.column) == (line, start)
                    && (!exact || location.end.column == end)
            }
        };
        in_place
            && *location.path == self.path
            && (finding.severity.as_str(), finding.rule.name) == (&*self.severity, &*self.rule)
            && format!("{} {}", finding.message, finding.help.as_deref().unwrap_or_default())
                .contains(&self.words)
    }
}

fn describe(finding: &Finding) -> String {
    let (location, severity) = (&finding.location, finding.severity.as_str());
    let place = (location.start.line, location.start.column, location.end.column);
    format!(
        "{} {place:?} {severity} {}: {} {:?}",
        location.path, finding.rule.name, finding.message, finding.help
    )
}
