//! `list` has the files that the host loaded, with its names and descriptions, and `check` agrees
//! with `list`.

use serde_json::Value;
use skillsift_hosts::Kind;

use super::{Agreement, Case, Project, compare, lay_out, records, same};

/// A host may cut a line that it takes from the body, but shows at least this much.
const BODY_LINE: usize = 50;

#[test]
fn list_agrees_with_the_hosts_and_check_with_list() {
    compare("loading", |project| {
        let list = project.list();
        let check = project.sandbox.check(&["--user", "--host", project.host]);
        let findings =
            if check.stdout.is_empty() { Value::Null } else { check.json()["findings"].take() };
        let judge = |case: &Case| {
            agrees_with_host(case, &list["items"])?;
            case.own(&list["items"]).try_for_each(|row| agrees_with_check(row, case, &findings))
        };
        project.cases.iter().map(judge).collect()
    });
}

/// The hosts that are not run get the skills that were generated for one that is.
#[test]
fn check_and_list_agree_for_every_host() {
    for host in skillsift_hosts::all() {
        let Some(profile) = host.markdown(Kind::Skill).filter(|it| it.reader.is_none()) else {
            continue;
        };
        let Some(root) = profile.roots.iter().find(|root| root.path.starts_with('.')) else {
            continue;
        };
        let generated =
            records().into_iter().filter(|(book, id, _)| book == "generated" && id == "codex");
        let mut cases: Vec<_> = generated.flat_map(|(.., cases)| cases).collect();
        for case in &mut cases {
            let files = std::mem::take(&mut case.files).into_values();
            case.files =
                files.map(|file| (format!("{}/{}/SKILL.md", root.path, case.name), file)).collect();
        }
        for cases in cases.chunks(50) {
            let project = Project { host: host.id.as_str(), cases, sandbox: lay_out(cases) };
            let (list, check) =
                (project.list(), project.sandbox.check(&["--host", project.host]).json());
            for case in cases {
                let row = case.own(&list["items"]).next().expect("each file has a row");
                assert_eq!(
                    agrees_with_check(row, case, &check["findings"]),
                    Ok(()),
                    "{} {}",
                    host.id,
                    case.name
                );
            }
        }
    }
}

fn agrees_with_host(case: &Case, items: &Value) -> Agreement {
    let mut rows: Vec<_> =
        case.own(items).filter(|row| loads_in_the_harness(row, case, items)).collect();
    for entry in case.seen["loaded"].as_array().unwrap() {
        let named: Vec<_> = (0..rows.len()).filter(|&at| has_name(rows[at], entry)).collect();
        let described = named.iter().find(|&&at| has_description(rows[at], entry, case).is_ok());
        let Some(&at) = described.or(named.first()) else {
            let rows: Vec<_> = case.own(items).map(|row| [&row["name"], &row["reason"]]).collect();
            return Err(format!(
                "the host loads {}, skillsift has {}",
                entry["name"],
                serde_json::json!(rows)
            ));
        };
        let row = rows.remove(at);
        has_description(row, entry, case)?;
        if let (Some(manual), Some("loads" | "manual")) =
            (entry["manual"].as_bool(), row["state"].as_str())
        {
            same(manual, row["state"] == "manual")?;
        }
    }
    if let Some(row) = rows.first() {
        return Err(format!("the host does not load {}: {}", row["name"], row["reason"]));
    }
    // The record cannot hold the host's words, so this one fact is looked for in ours.
    let says_so = |row: &Value| text(&row["reason"]).contains("whole configuration");
    match case.seen["stops_host"] == true && !case.own(items).any(says_so) {
        true => Err("the host does not start, and skillsift does not say so".to_owned()),
        false => Ok(()),
    }
}

/// A file is skipped in `list` exactly where `check` has a finding in the same words.
fn agrees_with_check(row: &Value, case: &Case, findings: &Value) -> Agreement {
    let mut own = case.own(findings);
    match text(&row["state"]) {
        "skipped" | "misread" if !own.any(|finding| finding["message"] == row["reason"]) => {
            Err(format!("`check` does not say {}", row["reason"]))
        }
        "loads" | "manual" => {
            let is_of_row =
                |it: &&Value| it["path"] == row["path"] && it["category"] != "collision";
            match own.filter(is_of_row).find(|finding| finding["severity"] == "error") {
                Some(error) => {
                    Err(format!("it loads in `list`, and `check` says {}", error["message"]))
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

pub fn is_loaded(row: &Value) -> bool {
    matches!(text(&row["state"]), "loads" | "manual" | "misread" | "clashes")
}

fn loads_in_the_harness(row: &Value, case: &Case, items: &Value) -> bool {
    match text(&row["state"]) {
        // The host ran without a case that hides this one, as two with an empty name do.
        "shadowed" => !case.own(items).any(|other| other["path"] == row["rival"]),
        // The harness approves every agent, unless the case has a record of approvals.
        "pending" => !case.files.keys().any(|file| file.contains("acknowledgments")),
        _ => is_loaded(row),
    }
}

/// Claude Code answers to a skill's `name` and to its folder, and puts a plugin's name before both.
fn has_name(row: &Value, entry: &Value) -> bool {
    let in_package = format!("{}:{}", text(&row["package"]), text(&row["name"]));
    [&entry["name"], &entry["alias"]]
        .iter()
        .any(|name| **name == row["name"] || **name == *in_package)
}

fn has_description(row: &Value, entry: &Value, case: &Case) -> Agreement {
    let Some(seen) = entry["description"].as_str() else { return Ok(()) };
    let mut predicted = text(&row["description"]);
    if entry["first_line"] == true {
        predicted = predicted.lines().next().unwrap_or_default();
    }
    let (seen, predicted) = (words(seen), words(predicted));
    let is_cut = seen
        .strip_suffix("...")
        .is_some_and(|start| start.chars().count() >= BODY_LINE && predicted.starts_with(start));
    // Without a description, a host may show a text of its own or one from the body.
    let is_stand_in =
        row["description"].is_null() && !seen.contains(&format!("Prices{}", case.name));
    if is_cut || is_stand_in { Ok(()) } else { same(seen, predicted) }
}

/// Hosts show white space, escape sequences and angle brackets each in their own way.
fn words(description: &str) -> String {
    let shown = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&amp;", "&"),
        ("\\n", ""),
        ("\u{1b}[1m", ""),
        ("\u{fffd}[1m", ""),
    ];
    let text = shown.iter().fold(description.to_owned(), |text, (from, to)| text.replace(from, to));
    text.split_whitespace().collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
