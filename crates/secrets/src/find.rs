//! Finding the keys and tokens that are written out in a text.
//!
//! Pins that users have stored cover text as [`mask_found`] gives it, so a wider mask belongs in
//! the module `mask`.

use std::borrow::Cow;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};

/// A token that its issuer marks with a prefix.
struct Format {
    prefix: &'static str,
    /// The fewest characters after the prefix.
    length: usize,
    /// What may occur in those characters besides letters and digits.
    punctuation: &'static str,
    name: &'static str,
}

const fn format(
    prefix: &'static str,
    length: usize,
    punctuation: &'static str,
    name: &'static str,
) -> Format {
    Format { prefix, length, punctuation, name }
}

const FORMATS: &[Format] = &[
    format("AKIA", 16, "", "an AWS access key"),
    format("ASIA", 16, "", "an AWS access key"),
    format("ghp_", 36, "", "a GitHub token"),
    format("gho_", 36, "", "a GitHub token"),
    format("ghu_", 36, "", "a GitHub token"),
    format("ghs_", 36, "", "a GitHub token"),
    format("ghr_", 36, "", "a GitHub token"),
    format("github_pat_", 50, "_", "a GitHub token"),
    format("glpat-", 20, "_-", "a GitLab token"),
    format("xoxb-", 24, "-", "a Slack token"),
    format("xoxp-", 24, "-", "a Slack token"),
    format("xoxa-", 24, "-", "a Slack token"),
    format("xapp-", 24, "-", "a Slack token"),
    format("sk-ant-", 32, "_-", "an Anthropic API key"),
    format("sk-proj-", 32, "_-", "an OpenAI API key"),
    format("sk-svcacct-", 32, "_-", "an OpenAI API key"),
    format("sk-or-v1-", 48, "", "an OpenRouter API key"),
    format("sk-", 32, "", "an API key"),
    format("sk_live_", 20, "", "a live Stripe key"),
    format("rk_live_", 20, "", "a live Stripe key"),
    format("AIza", 35, "_-", "a Google API key"),
    format("GOCSPX-", 24, "_-", "a Google client secret"),
    format("ya29.", 50, "_-", "a Google access token"),
    format("npm_", 36, "", "an npm token"),
    format("pypi-AgE", 50, "_-", "a PyPI token"),
    format("hf_", 34, "", "a Hugging Face token"),
    format("gsk_", 48, "", "a Groq API key"),
    format("SG.", 60, "_-.", "a SendGrid key"),
    format("shpat_", 32, "", "a Shopify token"),
    format("dop_v1_", 60, "", "a DigitalOcean token"),
    format("dckr_pat_", 24, "_-", "a Docker Hub token"),
    format("lin_api_", 36, "", "a Linear API key"),
    format("hooks.slack.com/services/", 40, "/", "a Slack webhook"),
    format("discord.com/api/webhooks/", 70, "/_-", "a Discord webhook"),
];

/// How the name of a setting ends when its value is a secret, without case or separators.
const SECRET_NAMES: &[&str] = &[
    "apikey",
    "secret",
    "secretkey",
    "accesskey",
    "accountkey",
    "privatekey",
    "token",
    "password",
    "passwd",
    "bearer",
];

const PLACEHOLDERS: &[&str] = &[
    "example",
    "xxxx",
    "your",
    "placeholder",
    "redacted",
    "dummy",
    "fake",
    "sample",
    "test",
    "changeme",
    "secret",
    "pass",
    "p@ss",
    "secure",
    "123456",
    "abcdef",
    "abc123",
    "a1b2c3",
    "0000",
];

const KEY_HEADER_END: &str = "PRIVATE KEY";
const VALUE_PUNCTUATION: &str = "_-+/=.~!@#%";
const JUDGED_BYTES: usize = 256;
/// No token of [`FORMATS`] is shorter, which masking relies on.
pub(crate) const SHORTEST_TOKEN: usize = 20;

pub struct Secret {
    /// Where the whole token is, with its prefix.
    pub range: Range<usize>,
    /// Where the part that must not be shown begins.
    pub(crate) private: usize,
    pub name: &'static str,
    /// Whether it looks issued, as opposed to made up for an example.
    pub is_real: bool,
}

impl Secret {
    /// Whether its own form says who issued it, as opposed to only the name beside it.
    pub fn has_issuer(&self) -> bool {
        self.private > self.range.start
    }
}

/// Masks only the secrets that screening can find, for a text that is stored as a digest.
pub fn mask_found(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    let hidden = secrets(text).map(|secret| secret.private..secret.range.end);
    for range in hidden.chain(key_lines(text)) {
        masked.to_mut().replace_range(range.clone(), &"*".repeat(range.len()));
    }
    masked
}

/// Every secret in `text`, in order.
pub(crate) fn secrets(text: &str) -> impl Iterator<Item = Secret> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += text.as_bytes()[at..].iter().position(u8::is_ascii_alphanumeric)?;
            let word_end = run_end(text, at, "");
            let secret = secret_from(text, at, word_end);
            at = secret.as_ref().map_or(word_end, |secret| secret.range.end);
            if secret.is_some() {
                return secret;
            }
        }
    })
}

/// The secret that a word in the first `length` bytes of `text` begins or names.
pub fn secret_at(text: &str, length: usize) -> Option<Secret> {
    let mut at = 0;
    loop {
        at += text.as_bytes().get(at..length)?.iter().position(u8::is_ascii_alphanumeric)?;
        let word_end = run_end(text, at, "");
        if let Some(secret) = secret_from(text, at, word_end) {
            return Some(secret);
        }
        at = word_end;
    }
}

fn secret_from(text: &str, start: usize, word_end: usize) -> Option<Secret> {
    prefixed(text, start)
        .or_else(|| private_key(text, start))
        .or_else(|| url_password(text, word_end))
        .or_else(|| named(text, word_end))
}

/// The end of the run of letters, digits and `punctuation` that begins at `start`.
pub(crate) fn run_end(text: &str, start: usize, punctuation: &str) -> usize {
    let inside = |byte: &u8| byte.is_ascii_alphanumeric() || punctuation.as_bytes().contains(byte);
    start + text.as_bytes()[start..].iter().take_while(|byte| inside(byte)).count()
}

fn prefixed(text: &str, start: usize) -> Option<Secret> {
    // For each first byte of a prefix, the low bits of the second. Few words begin like one.
    const SECONDS: [u64; 256] = {
        let (mut seconds, mut index) = ([0; 256], 0);
        while index < FORMATS.len() {
            let prefix = FORMATS[index].prefix.as_bytes();
            assert!(prefix.len() + FORMATS[index].length >= SHORTEST_TOKEN);
            seconds[prefix[0] as usize] |= 1 << (prefix[1] % 64);
            index += 1;
        }
        seconds
    };
    let [first, second] = *text.as_bytes()[start..].first_chunk()?;
    if SECONDS[usize::from(first)] >> (second % 64) & 1 == 0 {
        return None;
    }
    FORMATS.iter().find_map(|format| {
        if !text[start..].starts_with(format.prefix) {
            return None;
        }
        let private = start + format.prefix.len();
        let end = run_end(text, private, format.punctuation);
        let body = &text[private..end];
        let is_aws = format.prefix.bytes().all(|byte| byte.is_ascii_uppercase());
        let fits = if is_aws { body.len() == format.length } else { body.len() >= format.length };
        fits.then(|| Secret {
            range: start..end,
            private,
            name: format.name,
            is_real: looks_issued(body),
        })
    })
}

/// A PEM block, whose line breaks may be escaped as in JSON.
fn private_key(text: &str, start: usize) -> Option<Secret> {
    let rest = text[start..].strip_prefix(KEY_HEADER_END)?;
    let rest = rest.trim_start_matches(" BLOCK").strip_prefix("-----")?;
    let private = text.len() - rest.trim_start().len();
    let mut end = private;
    loop {
        let line_end = run_end(text, end, "+/=\\");
        let next = text.len() - text[line_end..].trim_start().len();
        if line_end - end < 40 {
            break;
        }
        end = next;
    }
    let body = text[private..end].trim_end();
    let first_line = body.lines().next()?;
    Some(Secret {
        range: start..private + first_line.len(),
        private,
        name: "a private key",
        is_real: body.len() >= 60 && looks_issued(&first_line[..40]),
    })
}

/// The password in `scheme://user:password@host`, where the scheme ends at `scheme_end`.
fn url_password(text: &str, scheme_end: usize) -> Option<Secret> {
    text[scheme_end..].strip_prefix("://")?;
    let user_end = run_end(text, scheme_end + 3, "._-%");
    text[user_end..].strip_prefix(':')?;
    let private = user_end + 1;
    let end = run_end(text, private, "._-%!*+=~^&#");
    let host = text[end..].strip_prefix('@')?;
    let value = &text[private..end];
    (!value.is_empty()).then(|| Secret {
        range: private..end,
        private,
        name: "a password in a URL",
        is_real: value.len() >= 10 && is_random(value) && !host.starts_with("localhost"),
    })
}

/// The value in `api_key = "…"` or `Bearer …`, where the name ends at `name_end`.
fn named(text: &str, name_end: usize) -> Option<Secret> {
    let before = &text.as_bytes()[..name_end];
    let gap = text[name_end..].bytes().take(8).take_while(|byte| b"\"'` :=*".contains(byte));
    let private = name_end + gap.count();
    if private == name_end || !ends_with_secret_name(before) {
        return None;
    }
    // A value is judged by its start, or `token=token=…` would be read to its end at each name.
    let end = run_end(
        &text[..text.floor_char_boundary(private + JUDGED_BYTES)],
        private,
        VALUE_PUNCTUATION,
    );
    let value = &text[private..end];
    let has_digits = value.bytes().filter(u8::is_ascii_digit).count() >= 2;
    let is_code = text[end..].starts_with(['(', '[']);
    if value.len() < 12 || !has_digits || is_code {
        return None;
    }
    let is_password = before.ends_with(b"word") || before.ends_with(b"WORD");
    let shortest = if is_password && text[..private].ends_with(['"', '\'']) { 14 } else { 20 };
    prefixed(text, private).or(Some(Secret {
        range: private..run_end(text, end, VALUE_PUNCTUATION),
        private,
        name: "a key or password",
        is_real: value.len() >= shortest
            && is_random(value)
            && !value.starts_with("eyJ")
            && !encodes_words(value),
    }))
}

/// As `DB_PASSWORD` and `apiKey` do.
pub(crate) fn ends_with_secret_name(text: &[u8]) -> bool {
    let last = text.last().map(u8::to_ascii_lowercase);
    SECRET_NAMES.iter().any(|name| {
        let letters = text.iter().rev().take(16).filter(|byte| !b"_- ".contains(byte));
        name.bytes().next_back() == last
            && letters.map(u8::to_ascii_lowercase).take(name.len()).eq(name.bytes().rev())
    })
}

/// Lines that hold nothing but a row of a PEM block, as an excerpt from the middle of a key does.
pub(crate) fn key_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = next + line.len() - line.trim_start().len();
        next += line.len();
        let row = line.trim();
        let is_row = matches!(row.len(), 64 | 70) && run_end(row, 0, "+/=") == row.len();
        (is_row && row.bytes().any(|byte| byte.is_ascii_uppercase()))
            .then(|| start..start + row.len())
    })
}

/// Whether a value is a made-up one in Base64, as in an example of a Kubernetes secret.
fn encodes_words(value: &str) -> bool {
    let decoded = BASE64_STANDARD.decode(value).ok().and_then(|it| String::from_utf8(it).ok());
    decoded.is_some_and(|text| {
        text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !is_random(&text)
    })
}

fn looks_issued(body: &str) -> bool {
    let lower = body.to_ascii_lowercase();
    let distinct = body.bytes().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones();
    let counting = lower.as_bytes().windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
    distinct >= 9
        && counting * 3 < body.len()
        && !PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

/// Whether a value with no known prefix changes between digits, small and capital letters as
/// often as generated text does. Identifiers, paths and UUIDs do not count.
fn is_random(value: &str) -> bool {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1]));
    let separators = value.bytes().filter(|byte| b"-_.".contains(byte)).count();
    changes.count() * 3 >= value.len()
        && separators <= 3
        && !value.starts_with("0x")
        && looks_issued(value)
}
