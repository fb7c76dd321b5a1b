//! What screening could not see.

use std::io::ErrorKind;

use rustc_hash::FxHashSet;
use skillsift_hosts::Severity;
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{MAX_FILE_BYTES, decode, path};

use super::NotScreened;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a compiled program or library in a skill's folder.
    ///
    /// ## Why it matters
    /// Neither a reader nor screening can tell what it does, and it need not match any source that
    /// comes with it. Programs are recognised by their first bytes, whatever their name: ELF,
    /// Mach-O, Windows, WebAssembly, Java and compiled Python.
    ///
    /// Ship the source, or have the user install the program from its makers.
    BUNDLED_EXECUTABLE, "bundled-executable", Screening
}

declare_rule! {
    /// Names what is in a skill's folder but was not screened.
    ///
    /// ## Why it matters
    /// No finding about a file means nothing if the file was not read. It is a warning for what is
    /// or may hold a script: an archive, a script that cannot be opened or is over 4 MiB, or code
    /// past the limits on nesting and on the number of commands. It is a note for the folders
    /// `.git`, `node_modules` and `.venv`, which `check` passes over and `review` enters.
    ///
    /// Pictures, fonts and other binary data get no finding; `review` lists them.
    NOT_SCREENED, "not-screened", Screening
}

const PROGRAM: &str = "a compiled program";
const DATA: &str = "binary data";

const PROGRAM_STARTS: [&[u8]; 8] = [
    b"\x7FELF",
    b"MZ",
    b"\xCF\xFA\xED\xFE",
    b"\xCE\xFA\xED\xFE",
    b"\xFE\xED\xFA",
    b"\xCA\xFE\xBA\xBE",
    b"\0asm",
    b"dex\n",
];
const PROGRAM_ENDINGS: [&str; 7] = ["pyc", "jar", "msi", "dmg", "pkg", "deb", "rpm"];
const ARCHIVE_STARTS: [&[u8]; 7] =
    [b"PK\x03\x04", b"\x1F\x8B", b"7z\xBC\xAF", b"Rar!", b"\xFD7zXZ", b"BZh", b"\x28\xB5\x2F\xFD"];
/// Documents that are zip files inside.
const DOCUMENT_ENDINGS: [&str; 10] =
    ["docx", "xlsx", "pptx", "dotx", "xltx", "potx", "odt", "ods", "odp", "epub"];
const MEDIA_ENDINGS: [&str; 14] = [
    "png", "jpg", "jpeg", "gif", "webp", "pdf", "ttf", "otf", "woff", "woff2", "mp3", "mp4", "wav",
    "mov",
];

fn has_ending(path: &str, endings: &[&str]) -> bool {
    path::extension(path)
        .is_some_and(|found| endings.iter().any(|it| it.eq_ignore_ascii_case(found)))
}

/// Why a file cannot be screened, unless it is text. A few damaged bytes leave it text, and a file
/// that claims to be a script or a page is screened however it looks.
pub(super) fn opaque(path: &str, bytes: &[u8]) -> Option<NotScreened> {
    // A few bytes more, so that no character of the start is cut.
    let start = decode(&bytes[..bytes.len().min(2052)]).text;
    let start = &start[..start.floor_char_boundary(2048)];
    // Text nearly always passes this test, which is much quicker than counting.
    if !start.contains('\0') && !start.contains(char::REPLACEMENT_CHARACTER) {
        return None;
    }
    let is_odd =
        |c: &char| *c == char::REPLACEMENT_CHARACTER || c.is_control() && !c.is_whitespace();
    let is_binary = start.chars().filter(is_odd).count() * 20 > start.len();
    let starts_with = |starts: &[&[u8]]| starts.iter().any(|start| bytes.starts_with(start));
    let is_archive = starts_with(&ARCHIVE_STARTS) || bytes.get(257..262) == Some(b"ustar");
    let reason = if !is_binary {
        return None;
    } else if starts_with(&PROGRAM_STARTS) || has_ending(path, &PROGRAM_ENDINGS) {
        PROGRAM
    } else if is_archive && !has_ending(path, &DOCUMENT_ENDINGS) {
        "an archive"
    } else if skillsift_screen::is_script(path, start) || has_ending(path, &["md", "txt"]) {
        return None;
    } else {
        DATA
    };
    Some(NotScreened { path: path.to_owned(), reason: reason.into(), may_run: reason != DATA })
}

pub(super) fn unread(path: &str, error: ErrorKind) -> NotScreened {
    let reason = match error {
        ErrorKind::FileTooLarge => format!("over the limit of {} MiB", MAX_FILE_BYTES >> 20),
        _ => format!("unreadable ({error})"),
    };
    let is_data = has_ending(path, &MEDIA_ENDINGS) || has_ending(path, &["csv", "json", "xml"]);
    NotScreened { path: path.to_owned(), reason, may_run: !is_data }
}

/// Adds what was never opened to `missed`, and reports all that a user should know of.
pub(super) fn report(cx: &mut Context<'_>, missed: &mut Vec<NotScreened>) {
    let bundle = cx.bundle;
    missed.extend(bundle.unreadable.iter().map(|(path, error)| unread(path, *error)));
    missed.extend(bundle.entries.iter().filter_map(|entry| {
        let reason = match entry.kind {
            EntryKind::Special => "a pipe, a socket or a device",
            EntryKind::Misnamed => "named with bytes that are not UTF-8",
            _ => return None,
        };
        Some(NotScreened { path: entry.path.clone(), reason: reason.into(), may_run: true })
    }));
    // In a stranger's package, such a folder is an `unreadable-package` already.
    let told = bundle.unreadable.iter().filter(|_| cx.item.is_untrusted()).map(|(path, _)| path);
    let told: FxHashSet<_> = told.collect();
    let untold = missed.iter().filter(|it| it.reason != DATA && !told.contains(&it.path));
    for NotScreened { path, reason, may_run } in untold {
        if reason == PROGRAM {
            let message = "is a compiled program, so what it does cannot be read or screened";
            cx.report_file(path, BUNDLED_EXECUTABLE, Severity::Warning, message)
                .help("ship its source, or have the user install it from its makers");
        } else {
            let severity = if *may_run { Severity::Warning } else { Severity::Note };
            cx.report_file(
                path,
                NOT_SCREENED,
                severity,
                format!("was not screened: it is {reason}"),
            )
            .help("look into it yourself, or take it out of the skill");
        }
    }
    for folder in &bundle.passed_over {
        cx.report_file(
            folder,
            NOT_SCREENED,
            Severity::Note,
            "was not screened: `check` passes over this folder",
        )
        .help("`skillsift review` screens it too");
        let reason = "passed over by `check`".into();
        missed.push(NotScreened { path: folder.clone(), reason, may_run: true });
    }
    missed.sort_by(|a, b| a.path.cmp(&b.path));
}
