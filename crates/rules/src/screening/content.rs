//! What a bundled file's bytes are, and how much of them screening can read.

use std::borrow::Cow;
use std::io::ErrorKind;

use encoding_rs::{Encoding, UTF_8};
use skillsift_model::snapshot::START_BYTES;
use skillsift_model::{MAX_FILE_BYTES, decode, decode_as_shown, path};
use skillsift_syntax::{Lanes, first_place};

/// A file as screening gets it.
pub struct Content<'a> {
    /// What there is to screen. Findings are placed in this text.
    pub text: Option<Cow<'a, str>>,
    pub(super) gap: Option<Gap>,
}

/// Why screening did not read a file as what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    Program,
    /// Compiled Python in `__pycache__` that is bound to the time at which its source was saved.
    Cache,
    Archive,
    /// A picture, a font, a database or the like.
    Data,
    NotUtf8,
    /// UTF-8 with a few zero bytes, which a shell drops and another reader may stop at.
    ZeroBytes,
    /// Code of this kind, which was screened as plain text.
    Language(String),
    Unread(ErrorKind),
    /// What Git LFS leaves in a file's place until its content is fetched.
    Pointer,
    /// The empty folder of a Git submodule.
    Submodule,
    Special,
    Misnamed,
    /// A script that the package runs, and does not hold.
    Outside,
}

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
const POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";
const PROGRAM_ENDINGS: &str = "pyc jar msi dmg pkg deb rpm scpt";
const ARCHIVE_STARTS: [&[u8]; 7] =
    [b"PK\x03\x04", b"\x1F\x8B", b"7z\xBC\xAF", b"Rar!", b"\xFD7zXZ", b"BZh", b"\x28\xB5\x2F\xFD"];
/// Documents and arrays that are zip files inside.
const DOCUMENT_ENDINGS: &str =
    "docx xlsx pptx vsdx dotx xltx potx vstx odt ods odp odg pages numbers key xmind epub npz";
const MEDIA_ENDINGS: &str = "png jpg jpeg gif webp pdf ttf otf woff woff2 mp3 mp4 wav mov";
const TEXT_ENDINGS: &str = "md mdc mdx txt json jsonc yaml yml toml xml ini cfg conf csv tsv html";

impl<'a> Content<'a> {
    /// No encoding is guessed: what is not UTF-8 is screened as far as it reads, and has a gap.
    pub fn of(path: &str, bytes: &'a [u8]) -> Self {
        if is_finder_file(path, bytes) {
            // Extended attributes can hold any text, so the printable part is screened.
            let printable =
                |&byte: &u8| if matches!(byte, b' '..=b'~') { byte.into() } else { '\n' };
            return Self { text: Some(bytes.iter().map(printable).collect()), gap: None };
        }
        if is_utf16(bytes) {
            // Windows PowerShell saves scripts as UTF-16 with this mark, and runs them so.
            let text = decode_as_shown(bytes).text;
            let is_read = has_ending(path, "ps1 psm1 psd1") && !text.contains('\0');
            return Self {
                text: Some(without_zeros(text)),
                gap: (!is_read).then_some(Gap::NotUtf8),
            };
        }
        let start = &bytes[..bytes.len().min(START_BYTES)];
        if starts_opaque(path, start) {
            return Self { text: None, gap: Some(packed(path, bytes).unwrap_or(Gap::Data)) };
        }
        let decoded = decode(bytes);
        let zeros = memchr::memchr_iter(0, bytes).count();
        let gap = if decoded.damaged || zeros > 0 {
            let is_utf8 = !decoded.damaged && zeros <= 1.max(bytes.len() / 100);
            Some(packed(path, bytes).unwrap_or(if is_utf8 { Gap::ZeroBytes } else { Gap::NotUtf8 }))
        } else if bytes.starts_with(POINTER_START) {
            Some(Gap::Pointer)
        } else {
            skillsift_screen::unread_language(path, &decoded.text).map(Gap::Language)
        };
        let is_opaque = gap == Some(Gap::Data)
            || matches!(gap, Some(Gap::Program | Gap::Cache | Gap::Archive)) && is_binary(start);
        let text =
            if gap == Some(Gap::NotUtf8) { without_zeros(decoded.text) } else { decoded.text };
        Self { text: (!is_opaque).then_some(text), gap }
    }
}

/// Whether the first bytes show that there is nothing to screen, as they do in most binary files.
pub fn starts_opaque(path: &str, start: &[u8]) -> bool {
    // Only a `#!` line can say so, and decoding a picture is slow.
    let head = if memchr::memmem::find(&start[..start.len().min(8)], b"#!").is_some() {
        start
    } else {
        &[]
    };
    let claims_text = || has_ending(path, TEXT_ENDINGS) || is_script(path, &decode(head).text);
    // A picture or a PDF may open with pages of text about itself.
    let is_damaged = || str::from_utf8(start).is_err_and(|it| it.error_len().is_some());
    (is_binary(start) && !claims_text() || packed(path, start) == Some(Gap::Data) && is_damaged())
        && !is_finder_file(path, start)
        && !is_utf16(start)
}

/// A zero between its letters would hide a command from screening, and a secret from its mask.
fn without_zeros(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "").into() } else { text }
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Whether this is a `._name` file, in which macOS keeps the attributes of `name`.
pub fn is_finder_file(path: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0\x05\x16\x07") && path::name(path).starts_with("._")
}

/// Text in any encoding has few control bytes. Zeros count for nothing, since UTF-16 is half zeros.
fn is_binary(start: &[u8]) -> bool {
    let is_control =
        |it: Lanes| it.is_within(1, 8) | it.is_within(14, 26) | it.is_within(28, 31) | it.is(127);
    let next =
        |from: usize| Some(from + first_place(&start[from..], |[byte, ..]| is_control(byte))? + 1);
    let controls = std::iter::successors(next(0), |from| next(*from)).count();
    controls > 0 && controls * 25 > start.len() - memchr::memchr_iter(0, start).count()
}

/// The format of a file that is not plain text, where its first bytes or its name give it.
fn packed(path: &str, bytes: &[u8]) -> Option<Gap> {
    let starts_with = |starts: &[&[u8]]| starts.iter().any(|start| bytes.starts_with(start));
    let is_cached = path::name(path::folder(path)) == "__pycache__" && has_ending(path, "pyc");
    if is_cached && bytes.get(2..8) == Some(b"\r\n\0\0\0\0") {
        Some(Gap::Cache)
    } else if starts_with(&PROGRAM_STARTS) || has_ending(path, PROGRAM_ENDINGS) {
        Some(Gap::Program)
    } else if starts_with(&ARCHIVE_STARTS) || bytes.get(257..262) == Some(b"ustar") {
        Some(if has_ending(path, DOCUMENT_ENDINGS) { Gap::Data } else { Gap::Archive })
    } else {
        // A PDF opens with text, and a small picture or Git object may lack control bytes.
        let starts: [&[u8]; 8] = [
            b"%PDF",
            b"\x89PNG",
            b"\xFF\xD8\xFF",
            b"GIF8",
            b"RIFF",
            b"ID3",
            b"\x93NUMPY",
            b"SQLite",
        ];
        let is_git_object = bytes.starts_with(b"x") && path.contains("/.git/objects/");
        let claims_text = has_ending(path, TEXT_ENDINGS) || is_script(path, "");
        ((starts_with(&starts) || is_git_object) && !claims_text).then_some(Gap::Data)
    }
}

fn is_script(path: &str, start: &str) -> bool {
    skillsift_screen::is_script(path, start)
        || skillsift_screen::unread_language(path, start).is_some()
}

fn has_ending(path: &str, endings: &str) -> bool {
    path::extension(path)
        .is_some_and(|found| endings.split(' ').any(|it| it.eq_ignore_ascii_case(found)))
}

impl Gap {
    /// What follows "it is".
    pub(super) fn reason(&self) -> String {
        match self {
            Self::Program | Self::Cache => "a compiled program".into(),
            Self::Archive => "an archive".into(),
            Self::Data => "binary data".into(),
            Self::NotUtf8 => "not UTF-8 text".into(),
            Self::ZeroBytes => "text with a zero byte in it".into(),
            Self::Language(kind) => format!("{kind}, which screening reads only as plain text"),
            Self::Unread(ErrorKind::FileTooLarge) => {
                format!("over the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Self::Unread(error) => format!("unreadable ({error})"),
            Self::Pointer => "a pointer to content that Git LFS keeps".into(),
            Self::Submodule => "a submodule that is not checked out".into(),
            Self::Outside => "a script outside the package".into(),
            Self::Special => "a pipe, a socket or a device".into(),
            Self::Misnamed => "named with bytes that are not UTF-8".into(),
        }
    }

    /// Whether the file at `path` may hold code or instructions, as a picture does not.
    pub(super) fn may_run(&self, path: &str) -> bool {
        match self {
            Self::Data => false,
            Self::Pointer => {
                !has_ending(path, MEDIA_ENDINGS) && !has_ending(path, DOCUMENT_ENDINGS)
            }
            Self::Unread(_) => !has_ending(path, MEDIA_ENDINGS) && !path.contains("/.git/objects/"),
            _ => true,
        }
    }

    /// Whether the file's own author has nothing to put right: a Lua script, a large table.
    pub(super) fn is_ordinary(&self, path: &str) -> bool {
        match self {
            // A checkout gives the source a new time, so Python compiles it afresh.
            Self::Language(_) | Self::Cache | Self::Submodule => true,
            Self::NotUtf8 | Self::ZeroBytes | Self::Pointer => {
                !is_script(path, "") && !has_ending(path, "md")
            }
            Self::Unread(_) => has_ending(path, "csv json xml"),
            _ => false,
        }
    }
}
