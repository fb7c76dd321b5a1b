//! What each host does about one irregularity in frontmatter.
//!
//! For a host with a model of its reader, the answer comes from what that reader makes of the
//! whole file. For another, it is the first of the defects that the host's data lists.

use std::borrow::Cow;
use std::cell::Cell;

use skillsift_hosts::{Defect, Duplicates, HostSet, Outcome, Reader, Severity};
use skillsift_model::reading::{self, ParseStatus, Reading};
use skillsift_model::words::code;
use skillsift_model::{Document, Target};
use skillsift_syntax::{Node, Problem, Span, Value, line_at};

use crate::frontmatter::{failure, refusal};

#[derive(Clone, Copy)]
pub(super) enum Irregularity<'a> {
    Bom,
    LoneReturns,
    /// The first line is not exactly `---`.
    Opening,
    /// Nor is this closing line.
    Closing(Span),
    Unclosed,
    /// `---` between the two.
    Dashes,
    Syntax(&'a Problem),
    /// Whether the host reads the key matters to some.
    Repeated {
        is_read: bool,
    },
}

pub(super) struct Consequences<'a> {
    document: &'a Document<'a>,
    /// The hosts for which a finding has said why they misread the file.
    explained: Cell<HostSet>,
}

impl<'a> Consequences<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, explained: Cell::default() }
    }

    /// `defects` are the names for `irregularity` in a host's data, the most exact first.
    pub fn of(
        &self,
        target: &Target,
        irregularity: Irregularity<'_>,
        defects: &[Defect],
    ) -> Option<Cow<'static, Outcome>> {
        let Some(reader) = &target.profile.reader else {
            return target.on_first(defects).map(Cow::Borrowed);
        };
        let is_exact = |defect: &&Defect| {
            !matches!(defect, Defect::NoFrontmatter | Defect::Unclosed | Defect::Syntax)
        };
        let exact = defects.iter().filter(is_exact).find_map(|&defect| target.on(defect));
        let Some(reading) = self.document.reading(target.profile) else {
            return exact.filter(|exact| !exact.skips).map(Cow::Borrowed);
        };
        if self.trips(target, reader, &reading, irregularity)
            && let Some(harm) = self.harm(target, &reading)
        {
            let mut explained = self.explained.get();
            explained.insert(target.id());
            self.explained.set(explained);
            let refusal = exact.filter(|exact| exact.skips && !reading.status.has_keys());
            return Some(refusal.map_or(harm, Cow::Borrowed));
        }
        let exact = exact.filter(|exact| !exact.skips).map(Cow::Borrowed);
        exact.or_else(|| self.tolerance(reader, &reading, irregularity).map(Cow::Owned))
    }

    /// What the host does, if it misreads the file and no finding has said so.
    pub fn unexplained(&self, target: &Target) -> Option<Cow<'static, Outcome>> {
        let reading = self.document.reading(target.profile)?;
        self.harm(target, &reading).filter(|_| !self.explained.get().contains(target.id()))
    }

    /// Whether this irregularity is one that the reader cannot get past.
    fn trips(
        &self,
        target: &Target,
        reader: &Reader,
        reading: &Reading,
        irregularity: Irregularity<'_>,
    ) -> bool {
        let text = self.document.text();
        match irregularity {
            Irregularity::Bom => !reader.takes_bom,
            Irregularity::LoneReturns => !reader.takes_lone_returns,
            Irregularity::Opening => {
                !reading::opens(reader, text[line_at(text, 0)].trim_start_matches('\u{feff}'))
            }
            Irregularity::Closing(line) => reading::closes(reader, &text[line]).is_none(),
            Irregularity::Unclosed => true,
            Irregularity::Dashes => self.is_cut_short(reading),
            Irregularity::Repeated { is_read } => match reader.duplicates {
                Duplicates::LastWins => false,
                Duplicates::Refused => true,
                Duplicates::RefusedIfRead => is_read,
            },
            Irregularity::Syntax(problem) => {
                let problems = self.document.parsed().map_or(&[][..], |it| &it.problems);
                // A repair can also fail on the valid lines around it, so one error is judged with them.
                let lines = match problem.key.filter(|_| problems.len() > 1) {
                    Some(key) => self.entry_around(key),
                    None => self.yaml(),
                };
                let alone = Reading::of_block(reader, &text[lines]);
                !alone.status.has_keys()
                    || self.loss(target, &alone.keys(), lines).is_some()
                    || (lines == self.yaml() && refusal(target, &alone.keys()).is_some())
            }
        }
    }

    /// What the host does about an irregularity that costs the file nothing by itself.
    fn tolerance(
        &self,
        reader: &Reader,
        reading: &Reading,
        irregularity: Irregularity<'_>,
    ) -> Option<Outcome> {
        let (severity, does) = match irregularity {
            Irregularity::Syntax(_) if reader.fallback.is_some() && reader.repair.is_none() => {
                (Severity::Note, "falls back to reading `name` and `description` line by line")
            }
            Irregularity::Syntax(_) if reading.status == ParseStatus::Parsed => {
                (Severity::Note, "accepts it")
            }
            Irregularity::Syntax(_) => (Severity::Note, "repairs it"),
            Irregularity::Unclosed => (Severity::Warning, "takes the text below for more keys"),
            Irregularity::Dashes if self.is_cut_short(reading) => {
                (Severity::Warning, "ends the frontmatter there")
            }
            Irregularity::Repeated { .. } => (Severity::Warning, "keeps the last value"),
            _ => return None,
        };
        Some(Outcome::new(severity, does))
    }

    /// What the file loses with this host, beyond what the rules about keys will report.
    fn harm(&self, target: &Target, reading: &Reading) -> Option<Cow<'static, Outcome>> {
        if !reading.status.has_keys() {
            return failure(target, reading.status).map(Cow::Borrowed);
        }
        let keys = reading.keys();
        let cut =
            if self.is_cut_short(reading) { "ends the frontmatter there, so it " } else { "" };
        let is_as_meant = |key| match (self.document.data().get(key), keys.get(key)) {
            (Some(meant), Some(read)) => meant.value != Value::Unknown && is_same(meant, read),
            (None, None) => !self.document.text()[self.yaml()].contains(&format!("{key}:")),
            _ => false,
        };
        if let Some((key, outcome)) = refusal(target, &keys).filter(|(key, _)| !is_as_meant(key)) {
            let does = format!("{cut}{} and {}", reads(key, keys.get(key)), outcome.does);
            return Some(Cow::Owned(Outcome { does, ..outcome }));
        }
        let (key, read) = self.loss(target, &keys, self.yaml())?;
        let is_grave = read.is_none() || !cut.is_empty();
        let severity = if is_grave { Severity::Error } else { Severity::Warning };
        let others = self.losses(target, &keys, self.yaml()).skip(1);
        let others: Vec<_> =
            others.filter(|(_, read)| read.is_none()).map(|it| code(it.0)).collect();
        let more = match others.is_empty() {
            true => String::new(),
            false => format!(" and loses {}", skillsift_model::words::list(others, "and")),
        };
        Some(Cow::Owned(Outcome::new(severity, format!("{cut}{}{more}", reads(key, read)))))
    }

    fn loss<'k>(&self, target: &Target, keys: &'k Node<'k>, within: Span) -> Option<Loss<'a, 'k>> {
        self.losses(target, keys, within).next()
    }

    /// The host's keys that are written `within`, and that `keys` lacks or has another value for.
    fn losses<'k>(
        &self,
        target: &Target,
        keys: &'k Node<'k>,
        within: Span,
    ) -> impl Iterator<Item = Loss<'a, 'k>> {
        let data = self.document.data();
        let meant = data.entries().iter().filter(move |entry| {
            within.covers(entry.key_span)
                && target.profile.keys.contains_key(&*entry.key)
                && data.entry(&entry.key).is_some_and(|last| std::ptr::eq(last, *entry))
        });
        meant.filter_map(|entry| {
            let read = keys.get(&entry.key);
            // Text for a value of another type is the business of `wrong-type`.
            let is_kept = read
                .is_some_and(|read| entry.value.text().is_none() || is_same(&entry.value, read));
            (!is_kept).then_some((&*entry.key, read))
        })
    }

    fn yaml(&self) -> Span {
        self.document.frontmatter.as_ref().map_or(Span::default(), |block| block.yaml)
    }

    fn is_cut_short(&self, reading: &Reading) -> bool {
        reading.block != Span::default() && reading.block.end < self.yaml().end
    }

    /// The lines of the top-level entry that holds `key`.
    fn entry_around(&self, key: Span) -> Span {
        let mut starts = self.document.data().entries().iter().map(|entry| entry.key_span.start);
        let start = starts.clone().rfind(|&start| start <= key.start);
        let end = starts.find(|&start| start > key.start);
        Span::new(start.unwrap_or(self.yaml().start), end.unwrap_or(self.yaml().end))
    }
}

/// A key, and what the host has for it.
type Loss<'a, 'k> = (&'a str, Option<&'k Node<'k>>);

fn reads(key: &str, value: Option<&Node<'_>>) -> String {
    match value {
        None => format!("finds no {}", code(key)),
        Some(value) => {
            let text = value.text().map(str::trim).filter(|text| !text.is_empty());
            let kind = if value.string().is_some() { "empty" } else { value.type_name() };
            format!("reads {} as {}", code(key), text.map_or(kind.to_owned(), code))
        }
    }
}

fn is_same(a: &Node<'_>, b: &Node<'_>) -> bool {
    match (a.text(), b.text()) {
        (Some(first), Some(second)) => first.split_whitespace().eq(second.split_whitespace()),
        _ => a.type_name() == b.type_name(),
    }
}
