//! The lines around a flagged place, with where its data comes from and goes to marked.

use std::net::Ipv4Addr;

use serde::{Deserialize, Serialize};
use skillsift_model::{Location, MAX_FILE_BYTES, Tree};
use skillsift_report::JsonFinding;
use skillsift_rules::screening::Content;
use skillsift_secrets::mask_secrets;
use skillsift_syntax::{LineIndex, Span, Unit};

const LINES_AROUND: usize = 2;
const MOST_FLAGGED_LINES: usize = 12;
/// How far before a command its address or its credential is looked for.
const REACH: usize = 8000;
/// The most bytes that are shown of a line before its first mark, and in all.
const LEAD: usize = 160;
const LONGEST_LINE: usize = 600;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Passage {
    /// These four are those of its finding.
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub rule: String,
    /// In order, but not always consecutive.
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    pub number: usize,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Flagged,
    Source,
    Destination,
}

/// The text that screening read of one file, with its secrets masked.
pub struct MaskedFile {
    text: String,
    lines: LineIndex,
}

/// The two ends of what a flagged command moves.
#[derive(Default)]
pub struct Ends {
    marks: Vec<(Span, Mark)>,
    /// The network host at one of them, and its line.
    pub host: Option<(String, u32)>,
}

impl MaskedFile {
    /// Screening has read `path` already, so any link there is one that may be followed.
    pub fn read(tree: &Tree, path: &str) -> Option<Self> {
        let bytes = tree.read(path, "", MAX_FILE_BYTES).ok()?;
        let text = Content::of(path, &bytes).text?;
        let text = mask_secrets(text.trim_start_matches('\u{feff}')).into_owned();
        Some(Self { lines: LineIndex::new(&text), text })
    }

    pub fn span(&self, location: &Location) -> Span {
        let offset = |position| self.lines.offset(&self.text, position, Unit::CodePoints);
        Span::new(offset(location.start), offset(location.end).max(offset(location.start)))
    }

    /// From a server's `command` to the last word of its `action`, if that follows closely.
    pub fn through_arguments(&self, span: Span, action: &str) -> Span {
        let last =
            action.split([' ', '\'', '"']).rfind(|word| !word.is_empty()).unwrap_or_default();
        let end = self.text.floor_char_boundary(span.end + 2 * action.len() + LEAD);
        let after = &self.text[span.end..end];
        let list = &after[..after.find(']').unwrap_or(0)];
        let is_whole = self.text(span).contains(action);
        let reach = list.rfind(last).filter(|_| !is_whole).map_or(0, |at| at + last.len());
        Span::new(span.start, span.end + reach)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.text.as_str()[span]
    }

    /// In `curl -d @~/.aws/credentials https://a.example`, the path is the source and the address
    /// the destination. Only a value that the finding quotes, or a known credential, can be one.
    pub fn ends(&self, finding: &JsonFinding, span: Span) -> Ends {
        use Mark::{Destination, Source};
        let (remote, local) = match finding.rule.as_str() {
            "download-and-run" | "remote-instructions" => (Some(Source), Destination),
            "sends-credentials" | "remote-shell" => (Some(Destination), Source),
            "reads-credentials" => (None, Source),
            "persistence" | "decode-and-run" => (None, Destination),
            _ => return Ends::default(),
        };
        let (text, message) = (self.text.as_str(), finding.message.as_str());
        let near = Span::new(text.floor_char_boundary(span.start.saturating_sub(REACH)), span.end);
        let nearest = |test: &dyn Fn(&str, Span) -> bool| {
            let words =
                text[near].rsplit(|c: char| c.is_whitespace() || "\"'`()[]<>|;,=@\\".contains(c));
            let mut words = words.filter(|word| word.len() > 1).map(|word| Span::of(text, word));
            words.find(|&at| test(&text[at], at))
        };
        let is_quoted = |word: &str| {
            let name = word.trim_start_matches(['$', '{']).trim_end_matches('}');
            let name = ["HOME}", "HOME", "~"]
                .iter()
                .find_map(|home| name.strip_prefix(home))
                .unwrap_or(name);
            name.len() > 3 && message.split('`').skip(1).step_by(2).any(|it| it.ends_with(name))
        };
        let here = nearest(&|word, at| match local {
            _ if is_quoted(word) && host_of(word).is_none() => true,
            Source => {
                matches!(word, "process.env" | "os.environ" | "printenv")
                    || at.overlaps(span) && (word == "env" || skillsift_screen::is_credential(word))
            }
            _ => {
                let runners =
                    "sh bash zsh iex Invoke-Expression eval exec source python python3 node";
                at.overlaps(span) && runners.split(' ').any(|runner| runner == word)
            }
        });
        let there = remote.and_then(|mark| {
            let is_named =
                |word: &str, _| host_of(word).is_some_and(|host| message.contains(&host));
            Some((nearest(&is_named)?, mark))
        });
        let line = |at: Span| self.lines.line_of(at.start) as u32 + 1;
        Ends {
            host: there.and_then(|(at, _)| Some((host_of(&text[at])?, line(at)))),
            marks: here.map(|at| (at, local)).into_iter().chain(there).collect(),
        }
    }

    pub fn passage(&self, finding: &JsonFinding, span: Span, ends: Ends) -> Passage {
        let line_of = |offset| self.lines.line_of(offset);
        let first = line_of(span.start);
        let last = line_of(span.end.saturating_sub(1)).clamp(first, first + MOST_FLAGGED_LINES);
        let end = (last + LINES_AROUND).min(line_of(self.text.trim_end().len()).max(last));
        let mut shown: Vec<_> = (first.saturating_sub(LINES_AROUND)..=end).collect();
        shown.extend(ends.marks.iter().map(|(at, _)| line_of(at.start)));
        shown.sort_unstable();
        shown.dedup();
        let mut marks = ends.marks;
        marks.push((span, Mark::Flagged));
        Passage {
            path: finding.path.clone(),
            line: finding.line,
            column: finding.column,
            rule: finding.rule.clone(),
            lines: shown.into_iter().map(|line| self.line(line, &marks)).collect(),
        }
    }

    /// Where marks overlap, the earlier in the list counts.
    fn line(&self, index: usize, marks: &[(Span, Mark)]) -> Line {
        let text = self.text.as_str();
        let whole = self.lines.line(text, index);
        let own = || marks.iter().filter(|(at, _)| at.overlaps(whole));
        let first = own().map(|(at, _)| at.start).min().unwrap_or(whole.start);
        let start = text.ceil_char_boundary(first.saturating_sub(LEAD).max(whole.start));
        let end = text.floor_char_boundary(whole.end.min(start + LONGEST_LINE));
        let cuts = own().flat_map(|(at, _)| [at.start, at.end]).chain([start, end]);
        let mut cuts: Vec<_> = cuts.map(|cut| cut.clamp(start, end)).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let parts = cuts.windows(2).map(|cut| Part {
            text: text[cut[0]..cut[1]].to_owned(),
            mark: own().find(|(at, _)| at.contains(cut[0])).map(|&(_, mark)| mark),
        });
        let ellipsis = || Part { text: "…".into(), mark: None };
        let (lead, tail) = ((start > whole.start).then(ellipsis), (end < whole.end).then(ellipsis));
        Line { number: index + 1, parts: lead.into_iter().chain(parts).chain(tail).collect() }
    }
}

/// The host of a URL or of a bare IPv4 address, in lower case.
fn host_of(word: &str) -> Option<String> {
    let address = word.split_once("://").map(|(_, rest)| rest);
    let rest = address.or_else(|| word.strip_prefix("/dev/tcp/")).unwrap_or(word);
    let host = rest.split(['/', ':', '?', '#']).next()?.trim_end_matches('.');
    let is_name =
        host.contains('.') && host.chars().all(|c| c.is_alphanumeric() || "-.".contains(c));
    (rest != word && is_name || host.parse::<Ipv4Addr>().is_ok()).then(|| host.to_lowercase())
}
