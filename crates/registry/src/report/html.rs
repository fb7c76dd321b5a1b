//! The report as one offline page.
//!
//! The page carries an index of all records as JSON, and the records themselves in compressed
//! blocks that it opens on demand, so that it loads quickly however large the corpus is. Text from
//! packages is only ever data: the script sets it as text, and the page's policy forbids the rest.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::corpus::{Entry, Id, RuleUse};
use super::signals::{Signal, SignalKind};
use super::since::{Content, Counts};
use super::{Report, RuleCount};
use crate::record::{Kind, Verdict};

const PAGE: &str = include_str!("page/report.html");
const STYLE: &str = include_str!("page/report.css");
/// Each comes after the modules that it imports.
const MODULES: [&str; 6] = [
    include_str!("page/dom.js"),
    include_str!("page/model.js"),
    include_str!("page/overview.js"),
    include_str!("page/details.js"),
    include_str!("page/table.js"),
    include_str!("page/main.js"),
];
const DATA_MARK: &str = "<!-- data -->";
const RECORDS_PER_BLOCK: usize = 100;

/// `Index` in `page/data.d.ts` describes this for the script.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Index<'a> {
    tool_version: &'static str,
    summary: String,
    records_per_block: usize,
    verdicts: [VerdictCount; 5],
    signal_kinds: [SignalHeading; 5],
    top_rules: &'a [RuleCount],
    since: Option<Counts>,
    unread: &'a [String],
    publishers: Vec<&'a String>,
    hosts: Vec<&'a String>,
    contacts: Vec<&'a String>,
    rules: Vec<&'a RuleUse>,
    signals: Vec<SignalWithMembers<'a>>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct VerdictCount {
    id: Verdict,
    meaning: &'static str,
    count: usize,
}

#[derive(Serialize)]
struct SignalHeading {
    id: SignalKind,
    title: &'static str,
    meaning: &'static str,
}

#[derive(Serialize)]
struct SignalWithMembers<'a> {
    #[serde(flatten)]
    signal: &'a Signal,
    members: &'a [usize],
}

/// An array and not an object, since the keys would double the size of the index.
#[derive(Serialize)]
struct Row<'a>(
    &'a str,
    Option<&'a str>,
    Kind,
    Verdict,
    Option<Id>,
    &'a [Id],
    &'a [Id],
    &'a [Id],
    Option<(Content, bool)>,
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
    for (number, entries) in report.corpus.entries.chunks(RECORDS_PER_BLOCK).enumerate() {
        let block = compress(report, entries)?;
        writeln!(out, "<script type=\"text/plain\" id=\"block-{number}\">{block}</script>")?;
    }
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
    let tables = &report.corpus.tables;
    let rows = report.corpus.entries.iter().enumerate().map(|(index, entry)| {
        Row(
            &entry.path,
            entry.name.as_deref(),
            entry.kind,
            entry.verdict,
            entry.publisher,
            &entry.rules,
            &entry.hosts,
            &entry.contacts,
            report.change(index).map(|change| (change.content, change.newly_flagged)),
        )
    });
    let signals = report.signals.iter();
    Index {
        tool_version: env!("CARGO_PKG_VERSION"),
        summary: report.headline(),
        records_per_block: RECORDS_PER_BLOCK,
        verdicts: Verdict::ALL.map(|id| VerdictCount {
            id,
            meaning: id.meaning(),
            count: report.tally.count(id),
        }),
        signal_kinds: SignalKind::ALL.map(|id| SignalHeading {
            id,
            title: id.title(),
            meaning: id.meaning(),
        }),
        top_rules: &report.rules,
        since: report.since.as_ref().map(|since| since.counts()),
        unread: &report.problems,
        publishers: tables.publishers.values(),
        hosts: tables.hosts.values(),
        contacts: tables.contacts.values(),
        rules: tables.rules.values(),
        signals: signals
            .map(|signal| SignalWithMembers { signal, members: &signal.members })
            .collect(),
        rows: rows.collect(),
    }
}

fn compress(report: &Report, entries: &[Entry]) -> io::Result<String> {
    let records: io::Result<Vec<_>> =
        entries.iter().map(|entry| report.corpus.record(entry)).collect();
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(&serde_json::to_vec(&records?)?)?;
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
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
