//! The report as one offline page.
//!
//! The page carries a short row for each record, which is all that it parses at load, and the
//! records themselves in [`Block`]s. Text from packages is only ever data: the script sets it as
//! text, and the page's policy forbids the rest.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skillsift_rules::Rule;
use skillsift_secrets::mask_secrets;

use super::block::Block;
use super::corpus::Corpus;
use super::entry::RecordEntry;
use super::signals::SignalKind;
use super::since::Change;
use super::{Report, write_in_batches};
use crate::record::Verdict;
use crate::tally::Noun;

const PAGE: &str = include_str!("page/report.html");
const STYLE: &str = include_str!("page/report.css");
/// Each comes after the modules that it imports.
const MODULES: [&str; 14] = [
    include_str!("page/dom.js"),
    include_str!("page/records.js"),
    include_str!("page/blocks.js"),
    include_str!("page/search.js"),
    include_str!("page/address.js"),
    include_str!("page/found.js"),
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
/// In bytes of records. Larger blocks repeat fewer words, and take longer to open for one record.
const BLOCK_BYTES: u64 = 4 << 20;
const SIGNALS_AT_ONCE: usize = 1000;

/// `page/data.d.ts` describes what this writes.
pub fn write_html(report: &Report, out: &mut dyn Write) -> io::Result<()> {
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

    out.write_all(before.as_bytes())?;
    write_data("index", &index(report), out)?;
    let decisions = report.decisions.iter().flat_map(|decisions| decisions.all());
    write_data("decisions", &Vec::from_iter(decisions), out)?;
    for signals in report.signals.chunks(SIGNALS_AT_ONCE) {
        let signals = signals.iter();
        let groups =
            signals.map(|it| (it.kind, mask_secrets(&it.label), &it.rule, &it.keys, &it.members));
        write_data("signals", &Vec::from_iter(groups), out)?;
    }
    let entries = Vec::from_iter(&report.corpus.entries);
    write_records("current", &report.corpus, &entries, |place| report.change(place), out)?;
    if let Some(since) = &report.since {
        write_records("removed", &since.earlier, &Vec::from_iter(since.removed()), |_| None, out)?;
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

fn index(report: &Report) -> Value {
    let earlier = report.since.as_ref().map(|since| &since.earlier);
    let used = earlier.into_iter().chain([&report.corpus]).flat_map(|it| it.tables.rules.values());
    let rules = used.filter_map(|used| skillsift_rules::named(&used.rule));
    let tables = |Corpus { scans, tables, .. }: &Corpus| {
        json!({
            "scans": scans,
            "publishers": tables.publishers.values(),
            "hosts": tables.hosts.values(),
            "rules": tables.rules.values(),
            "lists": tables.lists.values(),
        })
    };
    json!({
        "toolVersion": env!("CARGO_PKG_VERSION"),
        "summary": report.headline(),
        "kinds": Noun::ALL.map(Noun::as_str),
        "verdicts": Verdict::ALL.map(|verdict| (verdict, verdict.meaning())),
        "signalKinds": SignalKind::ALL.map(|kind| (kind, kind.title(), kind.meaning())),
        "meanings": BTreeMap::from_iter(rules.map(|rule| (rule.name, meaning(rule)))),
        "unread": report.problems,
        "hasDecisions": report.decisions.is_some(),
        "current": tables(&report.corpus),
        "removed": earlier.map(tables),
    })
}

fn write_records<'a>(
    class: &str,
    corpus: &Corpus,
    entries: &[&RecordEntry],
    change: impl Fn(usize) -> Option<&'a Change> + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    write_in_batches(entries, BLOCK_BYTES, out, |places| {
        let (mut rows, mut block, mut out) = (Vec::new(), Block::default(), Vec::new());
        for (place, &it) in places.clone().zip(&entries[places]) {
            block.add(&corpus.line(it)?, it);
            let change = change(place).filter(|change| change.differs(it.verdict));
            let rare = (it.has_only_flags, &it.flags, corpus.plugin_of(it), change);
            let is_plain = matches!(rare, (true, flags, None, None) if flags.is_empty());
            let places = (it.noun as u8, it.verdict as u8, it.publisher, it.rules, it.hosts);
            rows.push((&it.path, &it.name, &*it.pin, places, (!is_plain).then_some(rare)));
        }
        write_data(class, &rows, &mut out)?;
        block.write(&mut out).map(|()| out)
    })
}

/// Escapes what HTML would act on, which JSON has only in a string. A browser reads a template's
/// text faster than a script's.
fn write_data(class: &str, data: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string(data)?.replace('<', "\\u003c").replace('&', "\\u0026");
    writeln!(out, "<template class=\"{class}\">{json}</template>")
}

/// The page's first paragraph, and the first under its first heading.
fn meaning(rule: &Rule) -> Value {
    let page = rule.page();
    let section = page.lines().skip_while(|line| !line.starts_with("## ")).skip(1);
    let paragraph: Vec<_> = section.take_while(|line| !line.is_empty()).collect();
    json!({ "finds": rule.summary(), "why": paragraph.join(" ") })
}

fn policy_hash(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(source)))
}
