//! The report as one offline page.
//!
//! The page carries an index of all records as JSON, and the records themselves in compressed
//! blocks that it opens on demand, so that it loads quickly however large the corpus is. Text from
//! packages is only ever data: the script sets it as text, and the page's policy forbids the rest.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};
use skillsift_rules::Rule;
use skillsift_secrets::{mask_json, mask_secrets};

use super::Report;
use super::corpus::{Corpus, ScanFile};
use super::decisions::Decision;
use super::entry::{Flag, Id, RecordEntry, RuleUse};
use super::signals::SignalKind;
use super::since::{Change, ChangeStatus};
use crate::record::Verdict;
use crate::tally::Noun;

const PAGE: &str = include_str!("page/report.html");
const STYLE: &str = include_str!("page/report.css");
/// Each comes after the modules that it imports.
const MODULES: [&str; 11] = [
    include_str!("page/dom.js"),
    include_str!("page/records.js"),
    include_str!("page/address.js"),
    include_str!("page/decisions.js"),
    include_str!("page/filters.js"),
    include_str!("page/files.js"),
    include_str!("page/deciding.js"),
    include_str!("page/overview.js"),
    include_str!("page/details.js"),
    include_str!("page/table.js"),
    include_str!("page/main.js"),
];
const DATA_MARK: &str = "<!-- data -->";
const RECORDS_PER_BLOCK: usize = 100;
/// How many blocks are in memory while the cores compress them.
const BLOCKS_AT_ONCE: usize = 32;

/// `Index` in `page/data.d.ts` describes this for the script.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Index<'a> {
    tool_version: &'static str,
    summary: String,
    records_per_block: usize,
    verdicts: [(Verdict, &'static str); 5],
    signal_kinds: [(SignalKind, &'static str, &'static str); 5],
    meanings: BTreeMap<&'static str, Meaning>,
    unread: &'a [String],
    signals: Vec<Group<'a>>,
    decisions: Option<Vec<&'a Decision>>,
    current: Rows<'a>,
    /// Of the earlier scan, only the packages that are gone.
    removed: Option<Rows<'a>>,
}

/// What a rule's page tells a reviewer.
#[derive(Serialize)]
struct Meaning {
    finds: String,
    why: String,
}

#[derive(Serialize)]
struct Group<'a> {
    kind: SignalKind,
    label: Cow<'a, str>,
    rule: Option<&'a str>,
    keys: &'a [String],
    members: &'a [usize],
}

#[derive(Serialize)]
struct Rows<'a> {
    scans: &'a [ScanFile],
    publishers: Vec<&'a String>,
    hosts: Vec<&'a String>,
    rules: Vec<&'a RuleUse>,
    rows: Vec<Row<'a>>,
}

/// An array and not an object, since the keys would double the size of the index.
#[derive(Serialize)]
struct Row<'a>(
    &'a str,
    Option<&'a str>,
    Noun,
    Verdict,
    Option<Id>,
    &'a [Id],
    &'a [Id],
    &'a str,
    &'a [Flag],
    bool,
    Option<usize>,
    Option<(ChangeStatus, bool, Option<Verdict>, &'a [usize])>,
);

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // A checkout with CRLF line ends must not change the hashes, and a browser hashes with LF.
    let (style, script) = (STYLE.replace('\r', ""), script().replace('\r', ""));
    let policy = format!(
        "default-src 'none'; style-src '{}'; script-src '{}'; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'",
        policy_hash(&style),
        policy_hash(&script),
    );
    let page = PAGE
        .replace("{policy}", &policy)
        .replace("<!-- style -->", &format!("<style>{style}</style>"))
        .replace("<!-- script -->", &format!("<script type=\"module\">{script}</script>"));
    let (before, after) = page.split_once(DATA_MARK).expect("the page has a place for its data");

    write!(out, "{before}<script type=\"application/json\" id=\"index\">")?;
    serde_json::to_writer(WithoutTags(&mut *out), &index(report))?;
    writeln!(out, "</script>")?;
    let current = report.corpus.entries.iter().map(|entry| (&report.corpus, entry));
    let removed = report.since.iter().flat_map(|it| it.removed().map(|entry| (&it.earlier, entry)));
    write_blocks(&current.chain(removed).collect::<Vec<_>>(), out)?;
    out.write_all(after.as_bytes())
}

/// The modules as one, since a page in a single file has nowhere to import from.
fn script() -> String {
    let without_imports = |module: &'static str| {
        let last_import = module.rfind(".js\";").map_or(0, |start| start + ".js\";".len());
        &module[last_import..]
    };
    MODULES.map(without_imports).concat()
}

fn index(report: &Report) -> Index<'_> {
    let entries = report.corpus.entries.iter().enumerate();
    let current = rows(&report.corpus, entries.map(|(index, entry)| (entry, report.change(index))));
    let removed = (report.since.as_ref())
        .map(|since| rows(&since.earlier, since.removed().map(|entry| (entry, None))));
    let used = current.rules.iter().chain(removed.iter().flat_map(|removed| &removed.rules));
    let rules = used.filter_map(|used| skillsift_rules::named(&used.rule));
    let signals = report.signals.iter().map(|signal| Group {
        kind: signal.kind,
        label: mask_secrets(&signal.label),
        rule: signal.rule.as_deref(),
        keys: &signal.keys,
        members: &signal.members,
    });
    Index {
        tool_version: env!("CARGO_PKG_VERSION"),
        summary: report.headline(),
        records_per_block: RECORDS_PER_BLOCK,
        verdicts: Verdict::ALL.map(|verdict| (verdict, verdict.meaning())),
        signal_kinds: SignalKind::ALL.map(|kind| (kind, kind.title(), kind.meaning())),
        meanings: rules.map(|rule| (rule.name, meaning(rule))).collect(),
        unread: &report.problems,
        signals: signals.collect(),
        decisions: report.decisions.as_ref().map(|decisions| decisions.all().collect()),
        current,
        removed,
    }
}

fn rows<'a>(
    corpus: &'a Corpus,
    entries: impl Iterator<Item = (&'a RecordEntry, Option<&'a Change>)>,
) -> Rows<'a> {
    let rows = entries.map(|(entry, change)| {
        Row(
            &entry.path,
            entry.name.as_deref(),
            entry.noun,
            entry.verdict,
            entry.publisher,
            &entry.rules,
            &entry.hosts,
            &entry.pin,
            &entry.flags,
            entry.has_only_flags,
            corpus.plugin_of(entry),
            change
                .map(|it| (it.status, it.newly_flagged, it.earlier_verdict, &it.new_findings[..])),
        )
    });
    Rows {
        scans: &corpus.scans,
        publishers: corpus.tables.publishers.values(),
        hosts: corpus.tables.hosts.values(),
        rules: corpus.tables.rules.values(),
        rows: rows.collect(),
    }
}

/// The page's first paragraph, and the first under its first heading.
fn meaning(rule: &Rule) -> Meaning {
    let page = rule.page();
    let section = page.lines().skip_while(|line| !line.starts_with("## ")).skip(1);
    let paragraph: Vec<_> = section.take_while(|line| !line.is_empty()).collect();
    Meaning { finds: rule.summary(), why: paragraph.join(" ") }
}

/// A block is some records as they were written, one a line.
fn write_blocks(entries: &[(&Corpus, &RecordEntry)], out: &mut dyn Write) -> io::Result<()> {
    let read = |block: &[(&Corpus, &RecordEntry)]| {
        let mut lines = Vec::new();
        for (corpus, entry) in block {
            let start = lines.len();
            corpus.read_line(entry, &mut lines)?;
            // Release 0.1.0 masked less, and the writer that guards other output cannot see in here.
            if !entry.has_own_pin {
                let line = lines.split_off(start);
                lines.extend(mask_json(&String::from_utf8_lossy(&line)).as_bytes());
            }
            lines.push(b'\n');
        }
        Ok(lines)
    };
    let compress = |lines: Vec<u8>| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(&lines)?;
        Ok(BASE64_STANDARD.encode(encoder.finish()?))
    };
    for some in entries.chunks(BLOCKS_AT_ONCE * RECORDS_PER_BLOCK) {
        let blocks: io::Result<Vec<_>> = some.chunks(RECORDS_PER_BLOCK).map(read).collect();
        let blocks: io::Result<Vec<String>> = blocks?.into_par_iter().map(compress).collect();
        for block in blocks? {
            writeln!(out, "<script type=\"text/plain\" class=\"block\">{block}</script>")?;
        }
    }
    Ok(())
}

fn policy_hash(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(source)))
}

/// Escapes each `<` of JSON, where it can only stand in a string, so that no text can close the
/// element around it.
struct WithoutTags<'a>(&'a mut dyn Write);

impl Write for WithoutTags<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        for (index, part) in json.split(|&byte| byte == b'<').enumerate() {
            if index > 0 {
                self.0.write_all(b"\\u003c")?;
            }
            self.0.write_all(part)?;
        }
        Ok(json.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
