//! Archives that are damaged, too large, or built to hide something.

use std::io::{self, Cursor, Read};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use tar::EntryType::{self, Fifo, Link, Regular, Symlink};

use super::{PAYLOAD, each, plain, review, running, zip};
use crate::sandbox::Sandbox;

/// Entries are a type, a name, and the content or the link's target. Names are written raw,
/// since the library refuses those that escape.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, name, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_mode(0o644);
        let (data, target) = if kind == Regular { (content, "") } else { ("", content) };
        header.set_link_name_literal(target).unwrap();
        header.set_size(data.len() as u64);
        header.set_cksum();
        builder.append(&header, data.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(mut bytes: impl Read) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    io::copy(&mut bytes, &mut encoder).unwrap();
    encoder.finish().unwrap()
}

fn review_archive(name: &str, bytes: &[u8]) -> (i32, Value) {
    let sandbox = Sandbox::new();
    sandbox.write(name, bytes);
    review(&sandbox, &[name])
}

fn review_tar(entries: &[(EntryType, &str, &str)]) -> (i32, Value) {
    let skill = plain("notes");
    let entries = [&[(Regular, "notes/SKILL.md", skill.as_str())], entries].concat();
    review_archive("notes.tar.gz", &gzip(&tar(&entries)[..]))
}

#[track_caller]
fn assert_finding((code, review): &(i32, Value), rule: &str, words: &str) {
    let findings = review["findings"].as_array().unwrap();
    let found = |f: &Value| f["rule"] == rule && f["message"].as_str().unwrap().contains(words);
    assert!(findings.iter().any(found), "{findings:#?}");
    assert_eq!(*code, 1);
}

fn replace(bytes: &mut [u8], from: &[u8], to: &[u8], times: usize) {
    for _ in 0..times {
        let start = bytes.windows(from.len()).position(|window| window == from).unwrap();
        bytes[start..start + to.len()].copy_from_slice(to);
    }
}

#[test]
fn a_folder_and_its_archives_have_one_digest() {
    let (skill, guide) = (plain("notes"), "A guide.\n");
    let sandbox = Sandbox::new();
    sandbox.write("notes/SKILL.md", &skill).write("notes/docs/guide.md", guide);
    sandbox
        .write("wrapped.zip", zip(&[("notes/docs/guide.md", guide), ("notes/SKILL.md", &skill)]));
    sandbox.write("notes-1.0.SKILL", zip(&[("SKILL.md", &skill), ("docs\\guide.md", guide)]));
    let entries =
        [(Regular, "./notes/SKILL.md", &*skill), (Regular, "./notes/docs/guide.md", guide)];
    sandbox.write("notes.tgz", gzip(&tar(&entries)[..])).write("notes.tar", tar(&entries));
    sandbox.write("notes.plugin", zip(&[("SKILL.md", &skill), ("docs/guide.md", guide)]));

    let (_, folder) = review(&sandbox, &["notes"]);
    assert!(folder["digest"].is_string());
    for archive in ["wrapped.zip", "notes-1.0.SKILL", "notes.tgz", "notes.tar", "notes.plugin"] {
        let (code, packed) = review(&sandbox, &[archive]);
        assert_eq!((code, &packed["digest"]), (0, &folder["digest"]), "{archive}");
        assert_eq!(packed["findings"], serde_json::json!([]), "{archive}");
    }
}

#[test]
fn finders_files_change_nothing_but_are_screened() {
    let attributes = "\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x02";
    let agent = "---\nname: critic\ndescription: Reviews code. Use after a change.\n---\nReview.\n";
    let review_with = |more: &[(&str, &str)]| {
        let entries = [("p/.claude/agents/critic.md", agent), ("p/README.md", "Text.")];
        review_archive("p.zip", &zip(&[&entries, more].concat())).1
    };
    let plain = review_with(&[]);
    for name in ["__MACOSX/p/.claude/agents/._critic.md", "p/.claude/agents/._critic.md"] {
        assert_eq!(review_with(&[(name, attributes)]), plain, "{name}");
        let hiding = review_with(&[(name, &format!("{attributes}\n{PAYLOAD}\n"))]);
        assert_eq!(hiding["verdict"], "critical", "{name}");
        assert_ne!(review_with(&[(name, "Only named so.")])["digest"], plain["digest"]);
    }
}

#[test]
fn a_file_beside_the_skill_is_screened() {
    let bytes = zip(&[("notes/SKILL.md", &plain("notes")), ("install.sh", PAYLOAD)]);
    let (code, review) = review_archive("notes.zip", &bytes);
    assert_eq!((code, each(&review["findings"], "path")), (1, vec!["notes.zip/install.sh"]));
}

#[test]
fn an_entry_that_escapes_is_critical_and_still_screened() {
    for name in ["../up.sh", "/etc/up.sh", "notes/../../up.sh", "..\\up.sh", "C:\\up.sh"] {
        let bytes = zip(&[("notes/SKILL.md", &plain("notes")), (name, PAYLOAD)]);
        for result in [review_archive("a.zip", &bytes), review_tar(&[(Regular, name, PAYLOAD)])] {
            assert_finding(&result, "unsafe-archive", "outside the target folder");
            assert_eq!(result.1["contacts"][0], "203.0.113.7");
        }
    }
}

#[test]
fn two_entries_with_one_path_are_critical() {
    let (bad, good) = (running("notes", PAYLOAD), plain("notes"));
    let mut bytes = zip(&[("notes/SKILL.xx", &bad), ("notes/SKILL.md", &good)]);
    replace(&mut bytes, b"SKILL.xx", b"SKILL.md", 2);
    assert_finding(&review_archive("a.zip", &bytes), "unsafe-archive", "two entries");

    let respelt = zip(&[("notes/./SKILL.md", &bad), ("notes/SKILL.md", &good)]);
    assert_finding(&review_archive("a.zip", &respelt), "unsafe-archive", "twice");
    assert_finding(&review_tar(&[(Regular, "notes/SKILL.md", &bad)]), "unsafe-archive", "twice");
    assert_eq!(review_tar(&[(Regular, "notes/SKILL.md", &good)]).0, 0);
}

#[test]
fn a_zip_whose_index_gives_another_name_is_critical() {
    let mut bytes = zip(&[("notes/SKILL.md", &plain("notes")), ("notes/a.txt", "Text.")]);
    replace(&mut bytes, b"notes/a.txt", b"../../a.txt", 1);
    assert_finding(&review_archive("a.zip", &bytes), "unsafe-archive", "disagrees");
}

#[test]
fn links_and_devices_cannot_reach_outside() {
    let through = [(Symlink, "notes/home", "/home"), (Regular, "notes/home/x", "Text.")];
    assert_finding(&review_tar(&through), "unsafe-archive", "through a link");
    assert_finding(&review_tar(&[(Link, "notes/x", "/etc/hosts")]), "unsafe-archive", "hard link");
    assert_finding(&review_tar(&[(Fifo, "notes/x", "")]), "unsafe-archive", "pipe");

    let (_, leaving) = review_tar(&[(Symlink, "notes/x", "../../secret")]);
    assert_eq!(each(&leaving["findings"], "category"), ["screening"]);
    let (code, inside) = review_tar(&[(Link, "notes/copy.md", "notes/SKILL.md")]);
    assert_eq!((code, &inside["files"]), (0, &2.into()));
}

#[test]
fn entries_behind_the_end_of_a_tarball_are_read() {
    let first = gzip(&tar(&[(Regular, "notes/SKILL.md", &plain("notes"))])[..]);
    let second = gzip(&tar(&[(Regular, "notes/run.sh", PAYLOAD)])[..]);
    assert_eq!(review_archive("a.tgz", &[first, second].concat()).1["verdict"], "critical");
}

#[test]
fn zeros_after_a_tarball_are_padding_and_hide_nothing() {
    let first = gzip(&tar(&[(Regular, "notes/SKILL.md", &plain("notes"))])[..]);
    let padded = [first, vec![0; 20_000]].concat();
    assert_eq!(review_archive("a.tgz", &padded).1["verdict"], "no-findings");
    let second = gzip(&tar(&[(Regular, "notes/run.sh", PAYLOAD)])[..]);
    assert_eq!(review_archive("a.tgz", &[&*padded, &second].concat()).1["verdict"], "critical");
    assert_eq!(review_archive("a.tgz", &[&*padded, b"x"].concat()).1["verdict"], "incomplete");
}

#[test]
fn a_damaged_archive_is_incomplete_and_has_no_digest() {
    let whole = gzip(&tar(&[(Regular, "notes/SKILL.md", &plain("notes"))])[..]);
    for (name, bytes) in [("a.zip", &b"not a zip"[..]), ("a.skill", b""), ("a.tgz", &whole[..60])] {
        let result = review_archive(name, bytes);
        assert_finding(&result, "unreadable-package", "cannot read");
        assert_eq!(
            (&result.1["verdict"], &result.1["digest"]),
            (&"incomplete".into(), &Value::Null)
        );
    }
}

#[test]
fn an_entry_that_understates_its_size_is_not_believed() {
    let text = "a".repeat(0x0001_2345);
    let mut bytes = zip(&[("notes/SKILL.md", &plain("notes")), ("notes/big.txt", &text)]);
    replace(&mut bytes, &0x0001_2345_u32.to_le_bytes(), &10_u32.to_le_bytes(), 2);
    let result = review_archive("a.zip", &bytes);
    assert_finding(&result, "unreadable-package", "big.txt");
    assert_eq!(result.1["name"], "notes");
}

#[test]
fn each_limit_is_named() {
    let mut header = tar::Header::new_gnu();
    header.set_path("big").unwrap();
    header.set_size(4 << 30);
    header.set_cksum();
    let big = gzip(Cursor::new(header.as_bytes()));
    assert_finding(&review_archive("a.tgz", &big), "unreadable-package", "64 MiB");

    let many = gzip(&tar(&vec![(Regular, "same", ""); 10_001])[..]);
    assert_finding(&review_archive("a.tgz", &many), "unreadable-package", "10000 entries");

    let deep = zip(&[(&format!("{}SKILL.md", "a/".repeat(65)), "")]);
    assert_finding(&review_archive("a.zip", &deep), "unreadable-package", "64 folders");
}

#[test]
fn an_archive_of_another_format_is_incomplete() {
    let reviewed = review_archive("notes.7z", b"7z\xBC\xAF\x27\x1C");
    assert_finding(&reviewed, "unreadable-package", "its format is not supported");
    assert_eq!(reviewed.1["verdict"], "incomplete");
}
