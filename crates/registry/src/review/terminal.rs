//! A review as text. The first line and every label are ours; the author's text is sanitised,
//! shortened, and always follows a label of ours on its line.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anstyle::Style;
use skillsift_hosts::Severity;
use skillsift_model::{path, words};
use skillsift_report::{JsonFinding, sanitize};
use skillsift_screen::Effect;

use super::Review;
use super::changes::Changes;
use crate::package::Member;
use crate::record::{Evidence, NotScreened, RecordKind, StartLine, Verdict, is_flag};
use crate::style::{self, BOLD, DIM, shorten};

const LABEL_WIDTH: usize = 13;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 160;
const LONGEST_EVIDENCE: usize = 60;
const MOST_LINES: usize = 12;
const MOST_FINDINGS: usize = 50;

pub fn write(review: &Review, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { review, out };
    page.headline()?;
    page.facts()?;
    page.findings(&review.behaviours.findings)?;
    if let Some(changes) = &review.changes {
        page.changes(changes)?;
    }
    page.closing()
}

struct Page<'a> {
    review: &'a Review,
    out: &'a mut dyn Write,
}

impl Page<'_> {
    fn headline(&mut self) -> io::Result<()> {
        let path = sanitize(&self.review.package.path);
        match self.review.behaviours.verdict() {
            Verdict::NoFindings => writeln!(self.out, "{BOLD}Review of {path}{BOLD:#}"),
            verdict => {
                let (banner, name) = (style::of_verdict(verdict).invert(), verdict.as_str());
                let name = name.to_uppercase();
                writeln!(self.out, "{banner} !! {name} !! {banner:#} {BOLD}{path}{BOLD:#}")
            }
        }
    }

    fn facts(&mut self) -> io::Result<()> {
        let Review { package, behaviours, .. } = self.review;
        let main = self.review.main_member();
        main.into_iter().try_for_each(|main| self.member(main))?;
        let others = package.members.iter().skip(usize::from(main.is_some()));
        self.field("holds", others.map(|member| self.listed(member)).collect())?;
        self.effects()?;
        self.field("contacts", self.sightings(&behaviours.contacts))?;
        self.field("starts", self.starts(&behaviours.starts))?;
        self.field("runs at load", self.commands(&behaviours.load_commands))?;
        self.field("is allowed", self.permissions(&behaviours.permissions))?;
        self.field("not screened", self.unscreened(&behaviours.not_screened))?;
        let digest = package.contents.digest();
        let digest = digest.as_deref().unwrap_or("none, as not all of it could be read");
        let files = words::count(package.contents.len(), "file");
        self.field("digest", vec![format!("{digest} {DIM}({files}){DIM:#}")])
    }

    fn member(&mut self, item: &Member) -> io::Result<()> {
        let quoted = |text: &String| format!("\"{}\"", shorten(text, LONGEST_DESCRIPTION));
        let name = item.name.as_deref().map_or("(no name)".into(), |n| shorten(n, LONGEST_NAME));
        let hosts =
            if item.hosts.is_empty() { "no host".to_owned() } else { item.hosts.join(", ") };
        let size = match item.kind {
            RecordKind::Plugin => String::new(),
            _ => {
                format!("; about {}", words::count(item.tokens.listing + item.tokens.body, "token"))
            }
        };
        self.field(item.noun, vec![format!("{name} {DIM}(loaded by {hosts}{size}){DIM:#}")])?;
        let refusal = |host| format!("{host} refuses it if a skill of this name is installed");
        self.field("installing", item.installed_by_name.iter().map(refusal).collect())?;
        self.field("author says", item.description.iter().map(quoted).collect())?;
        self.field("claims source", item.source.iter().map(quoted).collect())
    }

    fn listed(&self, item: &Member) -> String {
        let name = shorten(item.name.as_deref().unwrap_or("(no name)"), LONGEST_NAME);
        format!("{} {name}  {DIM}{}{DIM:#}", item.noun, self.path(&item.path))
    }

    fn effects(&mut self) -> io::Result<()> {
        let declared = self.review.declared_effects();
        let seen = &self.review.behaviours.effects;
        let line = |effect: &Effect| {
            let name = effect.name();
            let is_declared = declared.as_ref().map(|list| list.iter().any(|word| word == name));
            let warning = style::of_verdict(Verdict::Review);
            let remark = match is_declared {
                Some(true) => "declared      ".to_owned(),
                Some(false) => format!("{warning}NOT DECLARED{warning:#}  "),
                None => String::new(),
            };
            match seen.get(effect) {
                Some(seen) => Some(format!("{name:<9} {remark}{}", self.evidence(seen))),
                None => is_declared?.then(|| format!("{name:<9} declared, but not seen")),
            }
        };
        let mut lines: Vec<String> = Effect::ALL.iter().filter_map(line).collect();
        if lines.is_empty() {
            lines.push("none seen".to_owned());
        }
        self.field("effects", lines)
    }

    fn changes(&mut self, changes: &Changes) -> io::Result<()> {
        writeln!(self.out, "\n{BOLD}Compared with {}{BOLD:#}", sanitize(&changes.against))?;
        self.field("wire", changes.wire.iter().flat_map(|w| w.describe()).map(clean).collect())?;
        if changes.identical {
            return self.field("files", vec!["identical".to_owned()]);
        }
        let names = |names: &[String]| names.iter().map(clean).collect();
        self.field("added", names(&changes.files.added))?;
        self.field("changed", names(&changes.files.changed))?;
        self.field("removed", names(&changes.files.removed))?;
        let news = [
            ("new name", names(&changes.names)),
            ("new effects", self.sightings(&changes.effects)),
            ("now declares", names(&changes.declared_effects)),
            ("new contacts", self.sightings(&changes.contacts)),
            ("now starts", self.starts(&changes.starts)),
            ("new at load", self.commands(&changes.load_commands)),
            ("now allowed", self.permissions(&changes.permissions)),
            ("not screened", self.unscreened(&changes.not_screened)),
            ("new findings", changes.findings.iter().filter_map(|f| self.brief(f)).collect()),
        ];
        if news.iter().all(|(_, lines)| lines.is_empty()) {
            self.field("newly does", vec!["nothing that screening sees".to_owned()])?;
        }
        news.into_iter().try_for_each(|(label, lines)| self.field(label, lines))?;
        let gone = Some(changes.no_longer_flagged).filter(|&count| count > 0);
        self.field(
            "now without",
            gone.map(|n| words::count(n, "flagged line")).into_iter().collect(),
        )
    }

    fn brief(&self, finding: &JsonFinding) -> Option<String> {
        let (tone, severity) = (tone(finding), finding.severity.as_str());
        let place = self.place(&finding.path, finding.line);
        (finding.severity != Severity::Note)
            .then(|| format!("{tone}{severity}{tone:#} {}  {DIM}{place}{DIM:#}", finding.rule))
    }

    /// Screening findings and errors come with their evidence; lesser defects get a line each.
    fn findings(&mut self, findings: &[JsonFinding]) -> io::Result<()> {
        let loud = findings.iter().filter(|finding| finding.severity != Severity::Note);
        let (serious, lesser): (Vec<_>, Vec<_>) =
            loud.partition(|finding| Verdict::of_finding(finding) != Verdict::NoFindings);
        let lines = lesser.iter().map(|finding| {
            let place = self.place(&finding.path, finding.line);
            format!("{}  {DIM}{place} {}{DIM:#}", sanitize(&finding.message), finding.rule)
        });
        self.field("defects", lines.collect())?;
        for finding in serious.iter().take(MOST_FINDINGS) {
            let (tone, severity) = (tone(finding), finding.severity.as_str());
            let message = sanitize(&finding.message);
            writeln!(self.out, "\n{tone}{severity}[{}]{tone:#}: {message}", finding.rule)?;
            writeln!(self.out, "  {DIM}{}{DIM:#}", self.place(&finding.path, finding.line))?;
            if let Some(excerpt) = finding.excerpt.as_deref().filter(|text| !text.is_empty()) {
                writeln!(self.out, "  {tone}│{tone:#} {}", sanitize(excerpt.trim()))?;
            }
        }
        if serious.len() > MOST_FINDINGS {
            writeln!(self.out, "\n{}", more(serious.len() - MOST_FINDINGS))?;
        }
        Ok(())
    }

    fn closing(&mut self) -> io::Result<()> {
        let behaviours = &self.review.behaviours;
        let verdict = behaviours.verdict();
        let flags = behaviours.findings.iter().filter(|finding| is_flag(finding)).count();
        let flags = words::count(flags, "place");
        let sentence = match verdict {
            Verdict::Critical => {
                format!("{flags} flagged. Do not install this unless you can explain why.")
            }
            Verdict::Review => format!("{flags} flagged. Read before you install."),
            Verdict::Invalid => {
                "Nothing was flagged, but a host refuses, misses or misreads it.".to_owned()
            }
            Verdict::Incomplete => "Nothing was flagged in the part that could be read.".to_owned(),
            Verdict::NoFindings if self.review.is_refused_by_wire() => {
                "Nothing was flagged, but Wire refuses this update.".to_owned()
            }
            Verdict::NoFindings => {
                "Nothing was flagged. Screening matches patterns, so it can miss harm.".to_owned()
            }
        };
        let tone = if verdict == Verdict::NoFindings { DIM } else { style::of_verdict(verdict) };
        write!(self.out, "\n{tone}{sentence}")?;
        if behaviours.has_unscreened_code() {
            write!(self.out, " What was not screened may hold code.")?;
        }
        writeln!(self.out, "{tone:#}")
    }

    /// Lines under one label, or nothing if there are none.
    fn field(&mut self, mut label: &str, mut lines: Vec<String>) -> io::Result<()> {
        if lines.len() > MOST_LINES {
            let dropped = lines.split_off(MOST_LINES - 1).len();
            lines.push(more(dropped));
        }
        for line in lines {
            writeln!(self.out, "  {DIM}{label:<LABEL_WIDTH$}{DIM:#} {line}")?;
            label = "";
        }
        Ok(())
    }

    fn sightings(&self, sightings: &BTreeMap<impl AsRef<str>, Evidence>) -> Vec<String> {
        let line = |(name, seen): (&_, &Evidence)| {
            let place = self.place(&seen.path, seen.line);
            format!("{}  {DIM}{place}{DIM:#}", sanitize(AsRef::<str>::as_ref(name)))
        };
        sightings.iter().map(line).collect()
    }

    fn starts(&self, starts: &[StartLine]) -> Vec<String> {
        let line = |StartLine { path, line, kind, name, action }: &StartLine| {
            let (name, place) = (shorten(name, LONGEST_NAME), self.place(path, *line));
            format!("{kind} {name}: {}  {DIM}{place}{DIM:#}", shorten(action, LONGEST_DESCRIPTION))
        };
        starts.iter().map(line).collect()
    }

    /// Those of one line of a file stay together.
    fn permissions(&self, permissions: &[Evidence]) -> Vec<String> {
        let line = |together: &[Evidence]| {
            let rules: Vec<_> = together.iter().map(|it| clean(&it.excerpt)).collect();
            let place = self.place(&together[0].path, together[0].line);
            format!("{}  {DIM}{place}{DIM:#}", rules.join(", "))
        };
        permissions.chunk_by(|a, b| (&a.path, a.line) == (&b.path, b.line)).map(line).collect()
    }

    /// Without those that are listed as hooks, servers or settings.
    fn commands(&self, commands: &[Evidence]) -> Vec<String> {
        let starts = self.review.behaviours.starts.iter();
        let listed: BTreeSet<_> = starts.map(|start| (&start.path, start.line)).collect();
        let line = |command: &Evidence| {
            let place = self.place(&command.path, command.line);
            format!("{}  {DIM}{place}{DIM:#}", sanitize(&command.excerpt))
        };
        commands.iter().filter(|it| !listed.contains(&(&it.path, it.line))).map(line).collect()
    }

    /// What may hold code gets a line each; pictures, fonts and the like get one between them.
    fn unscreened(&self, files: &[NotScreened]) -> Vec<String> {
        let line = |file: &NotScreened| {
            let tone = if file.may_run { style::of_verdict(Verdict::Incomplete) } else { DIM };
            format!("{}  {tone}{}{tone:#}", self.path(&file.path), sanitize(&file.reason))
        };
        let (code, data): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.may_run);
        if data.len() < 2 {
            return files.iter().map(line).collect();
        }
        let endings: BTreeSet<_> =
            data.iter().filter_map(|file| path::extension(&file.path)).collect();
        let endings = shorten(&Vec::from_iter(endings).join(", "), LONGEST_EVIDENCE);
        let data = format!("{}  {DIM}{endings}{DIM:#}", words::count(data.len(), "data file"));
        code.into_iter().map(line).chain([data]).collect()
    }

    fn evidence(&self, seen: &Evidence) -> String {
        let excerpt = shorten(seen.excerpt.trim(), LONGEST_EVIDENCE);
        format!("{DIM}{}  {excerpt}{DIM:#}", self.place(&seen.path, seen.line))
    }

    fn place(&self, path: &str, line: u32) -> String {
        format!("{}:{line}", self.path(path))
    }

    /// A path as seen from the package, or from the one folder that an archive wraps it in.
    fn path(&self, path: &str) -> String {
        let package = &self.review.package;
        let name = package.contents.name_of(path);
        let name = if name.is_empty() || path == package.path { path::name(path) } else { name };
        clean(name)
    }
}

fn clean(text: impl AsRef<str>) -> String {
    sanitize(text.as_ref()).into_owned()
}

fn more(count: usize) -> String {
    format!("{DIM}and {} more, which `--format json` lists{DIM:#}", words::number(count))
}

fn tone(finding: &JsonFinding) -> Style {
    style::of_verdict(Verdict::of_finding(finding))
}
