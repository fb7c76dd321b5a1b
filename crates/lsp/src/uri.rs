//! `file:` URIs and the analyzer's paths.
//!
//! The protocol crate's own conversion reads `file://server/share` as a drive called `server`.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use skillsift_project::snapshot_path;
use tower_lsp_server::ls_types::Uri;

const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

#[derive(Clone, Copy, PartialEq)]
enum System {
    Unix,
    Windows,
}

const SYSTEM: System = if cfg!(windows) { System::Windows } else { System::Unix };

/// `None` for another scheme.
pub fn to_path(uri: &Uri) -> Option<String> {
    let path = snapshot_path(path_on(SYSTEM, uri.as_str())?.as_ref());
    Some(skillsift_model::path::resolve("", &path))
}

pub fn from_path(path: &str) -> Option<Uri> {
    uri_on(SYSTEM, path).parse().ok()
}

/// A valid spelling of a URI in which a client left characters as they are, such as `[`, `é` or a
/// lone `%`. `None` if it needs no repair.
pub fn repaired(written: &str) -> Option<String> {
    if written.parse::<Uri>().is_ok() {
        return None;
    }
    let (scheme, rest) = written.split_once(':')?;
    let path = percent_decode_str(rest).decode_utf8_lossy().replace('\\', "/");
    Some(format!("{scheme}:{}", utf8_percent_encode(&path, ENCODED)))
}

fn path_on(system: System, uri: &str) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|it| it.0.eq_ignore_ascii_case("file"))?;
    let decoded = percent_decode_str(rest).decode_utf8_lossy();
    let (server, path) = match decoded.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", &*decoded),
    };
    if system == System::Unix {
        return Some(path.to_owned());
    }
    let is_local = server.is_empty() || server.eq_ignore_ascii_case("localhost");
    let whole = if is_local { path.replace('\\', "/") } else { format!("//{server}{path}") };
    // Editors write the drive in either case, and some after only two slashes.
    let bare = whole.trim_start_matches('/');
    Some(match bare.as_bytes() {
        [drive, b':', ..] => format!("{}{}", char::from(drive.to_ascii_uppercase()), &bare[1..]),
        _ => whole,
    })
}

fn uri_on(system: System, path: &str) -> String {
    let encoded = |path: &str| utf8_percent_encode(path, ENCODED).to_string();
    match (system, path.split_once(':')) {
        (System::Windows, _) if path.starts_with(['/', '\\']) => {
            format!("file:{}", encoded(&path.replace('\\', "/")))
        }
        (System::Windows, Some((drive, rest))) => format!("file:///{drive}:{}", encoded(rest)),
        _ => format!("file://{}", encoded(path)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_drive_is_one_path() {
        for uri in [
            "file:///c%3A/my%20work/a.md",
            "file:///C:/my%20work/a.md",
            "file://localhost/c:/my%20work/a.md",
            "file://c:/my%20work/a.md",
            "file:/C:/my%20work%5Ca.md",
        ] {
            assert_eq!(path_on(System::Windows, uri).unwrap(), "C:/my work/a.md", "{uri}");
        }
        assert_eq!(uri_on(System::Windows, "C:/my work/a.md"), "file:///C:/my%20work/a.md");
    }

    #[test]
    fn a_share_keeps_its_server() {
        for uri in ["file://files/team/a.md", "file:////files/team/a.md"] {
            assert_eq!(path_on(System::Windows, uri).unwrap(), "//files/team/a.md", "{uri}");
        }
        let wsl = path_on(System::Windows, "file://wsl%24/Debian/a.md").unwrap();
        assert_eq!(wsl, "//wsl$/Debian/a.md");
        assert_eq!(uri_on(System::Windows, r"\\wsl$\Debian/a.md"), "file://wsl%24/Debian/a.md");
    }

    #[test]
    fn raw_characters_are_encoded_once() {
        let uri = repaired("file:///é [1]/50%/a%20b").unwrap();
        assert!(uri.parse::<Uri>().is_ok());
        assert_eq!(path_on(System::Unix, &uri).unwrap(), "/é [1]/50%/a b");
        assert_eq!(path_on(System::Unix, "untitled:a"), None);
    }
}
