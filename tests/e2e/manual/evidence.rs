//! What a host's page says of how its facts are known, and of how it reads frontmatter.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;
use skillsift_hosts::{ClosingFence, Duplicates, Fallback, Host, OpeningFence, Reader, Repair};
use skillsift_model::words::number;

use super::Page;
use crate::generated::in_repository;

pub fn section(page: &mut Page, host: &Host) {
    let (mut version, mut counts) = (None, BTreeMap::<String, usize>::new());
    for book in fs::read_dir(in_repository("conformance/records")).unwrap() {
        let file = book.unwrap().path().join(format!("{}.jsonl", host.id));
        for line in fs::read_to_string(file).unwrap_or_default().lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            match line["observe"].as_str() {
                Some(observation) => *counts.entry(observation.to_owned()).or_default() += 1,
                None => version = line["host_version"].as_str().map(str::to_owned),
            }
        }
    }
    page.block("## Evidence");
    let Some(version) = version else {
        page.block("This host was not run. Every fact on this page rests on the sources below.");
        return;
    };
    let rows =
        counts.into_iter().map(|(observation, count)| [purpose(&observation), number(count)]);
    let lead = format!(
        "Version {version} was run on Linux by the [conformance suite](../conformance.md), and \
         skillsift agrees with every\nrecorded case."
    );
    page.table(&lead, ["Observed", "Cases"], rows);
    let unobserved = host.unobserved.as_deref().expect("a host that is run says what was not");
    page.block(format!(
        "Every other fact rests on the sources below alone. {unobserved} were not observed."
    ));
}

/// The first sentence of the observation's module.
fn purpose(observation: &str) -> String {
    let module = in_repository(&format!("conformance/observations/{observation}.py"));
    let text = fs::read_to_string(module).unwrap();
    let line = text.lines().next().unwrap().trim_matches('"');
    line.split(". ").next().unwrap().trim_end_matches('.').to_owned()
}

pub fn reading(reader: &Reader) -> Vec<(&'static str, String)> {
    let opening = match reader.opening {
        OpeningFence::Dashes => "`---` on line 1",
        OpeningFence::Indented => "`---` on line 1, indented or not",
        OpeningFence::WithLanguage => "`---` or `---yaml` on line 1",
    };
    let bom = if reader.takes_bom { ", also after a byte order mark" } else { "" };
    let closing = match reader.closing {
        ClosingFence::Line => "A line of `---`",
        ClosingFence::IndentedLine => "A line of `---`, indented or not",
        ClosingFence::LineStart => "A line that starts with `---`",
        ClosingFence::Anywhere => "The first `---`, even inside a value",
    };
    let end = if reader.reads_unclosed { ", or else the end of the file" } else { "" };
    let duplicates = match reader.duplicates {
        Duplicates::LastWins => "The last wins",
        Duplicates::Refused => "A syntax error",
        Duplicates::RefusedIfRead => "A syntax error, if it reads that key",
    };
    let repair = match (reader.repair, reader.fallback) {
        (Some(Repair::QuoteSigns), _) => {
            "Quotes each top-level value with a sign of YAML's in it, which breaks `|` and `>` \
             blocks, and turns indenting tabs into spaces"
        }
        (Some(Repair::QuoteColons), _) => {
            "Quotes each value that holds `: `, or that starts with `[`, `{`, `@` or a backtick"
        }
        (Some(Repair::BlockColons), _) => {
            "Takes each top-level value with a colon as text, unless its key has a hyphen"
        }
        (Some(Repair::QuoteProse), _) => {
            "Quotes a one-line `description`, and a `summary` or `read_when` that holds `: `"
        }
        (None, Some(Fallback::Lines)) => "Reads `name` and `description` line by line",
        (None, _) => "Repairs nothing",
    };
    vec![
        ("Frontmatter opens with", format!("{opening}{bom}")),
        ("Frontmatter ends at", format!("{closing}{end}")),
        ("A key twice", duplicates.to_owned()),
        ("After a syntax error", repair.to_owned()),
    ]
}
