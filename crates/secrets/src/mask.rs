//! Deciding what output must not show. That is more than screening reports, since a mask too many
//! costs little.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::find::{SHORTEST_TOKEN, ends_with_secret_name, key_lines, run_end, secrets};

/// A piece of a secret that is shorter than this gives nothing away.
const PIECE: usize = 8;
/// A password is looked for this far, which keeps the work linear.
const LONGEST_PASSWORD: usize = 256;
const BASE64_PUNCTUATION: &str = "+/=";

/// Replaces the private part of each key, token and password with `*`, byte for byte, so that
/// offsets into the text stay right. Mask a text before cutting it: half a secret looks like none.
pub fn mask_secrets(text: &str) -> Cow<'_, str> {
    cover(text, private_parts(text))
}

/// The secrets of one text, for masking them in words that quote it without what named them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Secrets(BTreeSet<[u8; PIECE]>);

impl Secrets {
    pub fn of(text: &str) -> Self {
        let parts = private_parts(text).into_iter();
        Self(parts.flat_map(|part| text.as_bytes()[part].array_windows().copied()).collect())
    }

    /// [`mask_secrets`], and every piece of these.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut parts = private_parts(text);
        if !self.0.is_empty() {
            let pieces = text.as_bytes().array_windows().enumerate();
            let known = pieces.filter(|(_, piece)| self.0.contains(*piece));
            parts.extend(known.map(|(at, _)| at..at + PIECE));
        }
        cover(text, parts)
    }
}

/// Line breaks, double quotes and escapes stay, so that JSON is still JSON.
fn cover(text: &str, parts: Vec<Range<usize>>) -> Cow<'_, str> {
    if parts.is_empty() {
        return Cow::Borrowed(text);
    }
    let (original, mut bytes) = (text.as_bytes(), text.as_bytes().to_vec());
    let is_in_escape = |at: usize| {
        original[..at].ends_with(b"\\") && b"nrtbfu/".contains(&original[at])
            || original[at.saturating_sub(5)..at].windows(2).any(|pair| pair == b"\\u")
    };
    for part in parts {
        for at in text.floor_char_boundary(part.start)..text.ceil_char_boundary(part.end) {
            let is_kept = matches!(original[at], b'\n' | b'\r' | b'"' | b'\\')
                || original[at].is_ascii() && is_in_escape(at);
            if !is_kept {
                bytes[at] = b'*';
            }
        }
    }
    Cow::Owned(String::from_utf8(bytes).expect("whole characters were replaced"))
}

fn private_parts(text: &str) -> Vec<Range<usize>> {
    // Every secret lies within such a word, and most texts have none.
    let may_hold = |word: &str| {
        word.len() >= SHORTEST_TOKEN
            || word.len() >= PIECE && word.bytes().any(|byte| byte.is_ascii_digit())
            || word.len() > PIECE && word.trim_end_matches(':').contains(':')
            || word.len() >= 6 && word.bytes().any(|byte| byte == b'@')
            || word.len() > PIECE && (word.starts_with("-p") || word.contains('='))
            || word.ends_with("Basic")
    };
    if !text.split_ascii_whitespace().any(may_hold) {
        return Vec::new();
    }
    let (mut parts, mut issued) = (Vec::new(), Vec::new());
    for secret in secrets(text) {
        let part = secret.private..secret.range.end;
        match secret.has_issuer() {
            true => issued.push(part),
            false if is_path(&text[part.clone()]) => {}
            false => parts.push(part),
        }
    }
    let has_key_id = issued.iter().any(|part| text[..part.start].ends_with("IA"));
    let mut further = Vec::from_iter(runs(text, "").filter_map(|word| {
        password_in_url(text, word.end)
            .or_else(|| named_value(text, word.end))
            .or_else(|| password_of_user(text, &word))
            .or_else(|| password_of_client(text, &word))
            .or_else(|| basic_credentials(text, &word))
    }));
    further.extend(runs(text, "+/_-").filter(|run| {
        // Beside the ID of an AWS key, any 40 characters of Base64 are its secret.
        has_key_id && run.len() == 40 || is_generated(text, run)
    }));
    // These know where the issuer's prefix ends, which stays readable.
    further.retain(|part| {
        let next = issued.partition_point(|token: &Range<usize>| token.start < part.start);
        issued.get(next).is_none_or(|token| token.end != part.end || token.start > part.start + 12)
    });
    parts.extend(further.into_iter().chain(issued).chain(key_rows(text)));
    parts
}

/// Each run of letters, digits and `punctuation` that starts with a letter or a digit.
fn runs(text: &str, punctuation: &'static str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text.as_bytes()[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = run_end(text, start, punctuation);
        Some(start..end)
    })
}

/// `.claude/skills/v22/SKILL.md`, which a table may put after a name that ends in `token`.
fn is_path(value: &str) -> bool {
    let ending = value.rsplit_once('.').map_or("", |(_, ending)| ending);
    value.contains('/')
        && (2..=5).contains(&ending.len())
        && ending.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// `$TOKEN`, `{{ token }}` and `<token>` stand for a secret, and are none.
fn is_placeholder(value: &str) -> bool {
    value.starts_with(['$', '{', '<', '%', '*', '[', '('])
}

fn ahead(text: &str, start: usize) -> &str {
    &text[start..text.floor_char_boundary(start + LONGEST_PASSWORD)]
}

/// In `mysql://app:a$b@c@host`, all of `a$b@c`.
fn password_in_url(text: &str, scheme_end: usize) -> Option<Range<usize>> {
    text[scheme_end..].strip_prefix("://")?;
    let start = scheme_end + 3;
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '`');
    let (user, _) = ahead(text, start).split(ends).next()?.split("\\n").next()?.rsplit_once('@')?;
    let (name, password) = user.split_once(':').filter(|it| !it.0.contains('/'))?;
    // `host:8080/a@b` has a port and a path, where `app:a/b@host` has a slash in its password.
    let has_port = password.split_once('/').is_some_and(|(port, _)| {
        is_placeholder(port) || port.bytes().all(|byte| byte.is_ascii_digit())
    });
    (!is_placeholder(password) && !has_port).then(|| start + name.len() + 1..start + user.len())
}

/// The `b` of `curl -u a:b`, also in a list of arguments.
fn password_of_user(text: &str, option: &Range<usize>) -> Option<Range<usize>> {
    let is_glued = text[..option.start].ends_with(" -") && text[option.start..].starts_with('u');
    let start = match &text[option.clone()] {
        "u" | "user" if text[..option.start].ends_with('-') => {
            let rest = text[option.end..].bytes().take(8);
            option.end + rest.take_while(|byte| b"\"'\\ ,=".contains(byte)).count()
        }
        _ if is_glued => option.start + 1,
        _ => return None,
    };
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '\\');
    let (name, password) = ahead(text, start).split(ends).next()?.split_once(':')?;
    let is_secret =
        password.len() >= PIECE && !password.starts_with("//") && !is_placeholder(password);
    is_secret.then(|| start + name.len() + 1..start + name.len() + 1 + password.len())
}

/// The `a` of `mysql -u root -pa`.
fn password_of_client(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    if !text[word.clone()].starts_with('p') || !text[..word.start].ends_with(" -") {
        return None;
    }
    let line =
        &text[text.floor_char_boundary(word.start.saturating_sub(LONGEST_PASSWORD))..word.start];
    let line = line.rsplit('\n').next()?;
    let start = text.len() - text[word.start + 1..].trim_start_matches(['\'', '"']).len();
    let ends = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`' | '\\');
    let password = ahead(text, start).split(ends).next()?;
    let is_client = ["mysql", "mariadb"].iter().any(|it| line.contains(it));
    (is_client && password.len() >= PIECE && !is_placeholder(password))
        .then(|| start..start + password.len())
}

/// What follows `Authorization: Basic`, which is a name and a password in Base64.
fn basic_credentials(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    text[word.start..].strip_prefix("Basic ")?;
    let value = word.end + 1..run_end(text, word.end + 1, BASE64_PUNCTUATION);
    let decoded = BASE64_STANDARD.decode(&text[value.clone()]).ok()?;
    (value.len() >= PIECE && decoded.contains(&b':') && decoded.is_ascii()).then_some(value)
}

/// Names that are too short or too common to report a value by: `DB_PASS`, `Pwd`, `?key`.
fn ends_with_short_name(text: &str) -> bool {
    let end = text.as_bytes()[text.len().saturating_sub(5)..].to_ascii_lowercase();
    ["_pass", "-pass", "pwd", "?key", "&key", "?sig", "&sig"]
        .iter()
        .any(|it| end.ends_with(it.as_bytes()))
}

/// All of the value in `PASSWORD="a1$b2&c3"`, also where it stands on the line after its key, or
/// after `"--password",` in a list.
fn named_value(text: &str, name_end: usize) -> Option<Range<usize>> {
    if !ends_with_secret_name(&text.as_bytes()[..name_end])
        && !ends_with_short_name(&text[..name_end])
    {
        return None;
    }
    let name = text.as_bytes()[..name_end].iter().rev().take(40);
    let is_option = name.take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'-').last()
        == Some(&b'-');
    let is_between = |byte: &u8| b"\"'`\\ \t:=|>-\r\n".contains(byte) || is_option && *byte == b',';
    let start = name_end + text[name_end..].bytes().take(40).take_while(is_between).count();
    let gap = &text[name_end..start];
    let follows_option = is_option && !gap.is_empty() && !gap.ends_with('-');
    if !gap.contains([':', '=']) && !follows_option {
        return None;
    }
    let rest = ahead(text, start);
    let quote = gap.chars().next_back().filter(|c| matches!(c, '"' | '\'' | '`'));
    let ends = |c: char| {
        c.is_whitespace() || quote.map_or(matches!(c, '"' | '\'' | '`' | ','), |quote| c == quote)
    };
    let value = rest.split(ends).next()?;
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    let is_code = quote.is_none() && value.trim_end_matches(';').ends_with([')', ']', '(']);
    // An option, a query or a variable of the environment takes no name from code, so a word is real.
    let is_word = gap == "="
        && (is_option || is_query_or_variable(&text[..name_end]))
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && value.contains(char::is_lowercase);
    let is_secret =
        value.len() >= PIECE && (digits >= 2 || is_word) && value.contains(char::is_alphabetic);
    (is_secret && !is_code && !is_placeholder(value) && !is_path(value) && !value.contains("://"))
        .then(|| start..start + value.len())
}

fn is_query_or_variable(name: &str) -> bool {
    let lead = name.bytes().rev().take(40).find(|it| !it.is_ascii_alphanumeric() && *it != b'_');
    matches!(lead, Some(b'?' | b'&')) || name.ends_with(char::is_uppercase)
}

/// Whether a run that nothing names changes between digits, small and capital letters as only
/// generated text does. `R8kQz2Lm9XvT4bNw7YcJ1pHs` is; the same in a path or before `.js` is not.
fn is_generated(text: &str, run: &Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text.as_bytes()[run.end..]);
    let is_in_path = before.ends_with(['/', '.'])
        || matches!(after, [b'.', next, ..] if next.is_ascii_alphanumeric());
    if !(24..=128).contains(&run.len()) || is_in_path {
        return false;
    }
    let bytes = text[run.clone()].as_bytes();
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let pairs = bytes.windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    let changes = pairs.filter(|pair| class(pair[0]) != class(pair[1])).count();
    // A reviewer must see an encoded command.
    let is_encoded_text = || {
        let decoded = BASE64_STANDARD.decode(&bytes[..bytes.len() / 4 * 4]);
        decoded.is_ok_and(|it| it.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | 0)))
    };
    changes * 20 >= bytes.len() * 9
        && [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
            .iter()
            .all(|is_of_class| bytes.iter().any(is_of_class))
        && !is_encoded_text()
}

/// The rows of a PEM block, with the shorter one that ends it.
fn key_rows(text: &str) -> impl Iterator<Item = Range<usize>> {
    key_lines(text).flat_map(|row| {
        let next = text.len() - text[row.end..].trim_start().len();
        let end = run_end(text, next, BASE64_PUNCTUATION);
        let fills_line = text[end..].is_empty() || text[end..].starts_with(['\r', '\n', '"']);
        [row, next..if fills_line { end } else { next }]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "R8kQz2Lm9XvT4bNw7YcJ1pHs6DfG3aUe5KoZ";

    #[test]
    fn masks_the_private_part_and_keeps_the_rest() {
        for (before, after) in [
            ("é token ghp_", " é"),
            ("\"apiKey\": \"", "\","),
            ("Authorization: Bearer ", ""),
            ("postgres://app:", "@db.example.com"),
        ] {
            let text = format!("{before}{RANDOM}{after}");
            assert_eq!(mask_secrets(&text), format!("{before}{}{after}", "*".repeat(RANDOM.len())));
        }
    }

    #[test]
    fn masks_a_private_key_on_one_line_and_a_row_from_its_middle() {
        let row = &RANDOM.repeat(2)[..64];
        for text in [format!("-----BEGIN PRIVATE KEY-----\\n{row}\\n{row}\\n-----END"), row.into()]
        {
            assert!(!mask_secrets(&text).contains("R8kQ"), "{text}");
        }
    }

    #[test]
    fn leaves_other_text_alone() {
        let text = "token = read_token_v2(path), sk-learn, ASIA and https://example.com:8080/a@b";
        assert!(matches!(mask_secrets(text), Cow::Borrowed(_)));
    }

    #[test]
    fn a_long_value_is_masked_whole_and_a_chain_of_names_is_none() {
        let masked = format!("token={}", "*".repeat(3000));
        assert_eq!(mask_secrets(&format!("token={}", "a1b".repeat(1000))), masked);
        let chain = "token=".repeat(20_000);
        assert_eq!(mask_secrets(&chain), chain);
    }

    #[test]
    fn masks_what_screening_does_not_report() {
        let hex = "9f86d081884c7d659a2feaa0c55ad015";
        for (before, secret, after) in [
            ("PASSWORD=\"", "R8kQz2Lm9XvT4bNw7Y$Wq7&Zp3", "\" make"),
            ("password: '", "R8k$é(Qz2", "'"),
            ("mysql://app:", "R8k$Qz2@Lm", "@db.example.com/a"),
            ("api_key: >-\r\n  ", hex, "\r\n"),
            ("| staging | ", RANDOM, " |"),
            ("[\"--db-password\", \"", "Hh7tYq2Vb9Kd3s", "\"]"),
            ("args:\n  - --token\n  - ", "Hh7tYq2Vb9Kd3s", "\n"),
            ("curl -u ada:", "seaHorse!tide", " https://example.com"),
            ("postgres://ada:", "Xk9/vT2mQ8zLp4", "@db.example.com/a"),
            ("postgres://ada:", "p@ss/w0rd99", "@db.example.com/a"),
            ("mysql -u root -p", "seaHorse!tide", " tides"),
            ("curl -uada:", "seaHorse!tide", " https://example.com"),
            ("tide --password=", "seahorses", " -v"),
            ("PGPASSWORD=", "seahorses", " psql"),
            ("https://example.com/a?api_key=", "seahorses", ""),
            ("Authorization: Basic ", "YWRhOnNlYUhvcnNl", ""),
            ("\"DB_PASS\":\"", "Winter2026!x", "\""),
            ("Uid=ada;Pwd=", "Zq8xTidew9;", ""),
            ("https://example.com/a?key=", "ab12cd34ef56", ""),
            ("[\"--user\",\"ada:", "Tt5rEe8Ww2Qq", "\"]"),
        ] {
            let masked = format!("{before}{}{after}", "*".repeat(secret.len()));
            assert_eq!(mask_secrets(&format!("{before}{secret}{after}")), masked);
        }
    }

    #[test]
    fn keeps_names_paths_digests_and_encoded_commands() {
        for text in [
            "Qwen3-235B-A22B-Instruct and getAWSS3BucketV2ListObjects",
            "assets/R8kQz2Lm9XvT4bNw7YcJ1pHs6DfG.js https://example.com/R8kQz2Lm9XvT4bNw7YcJ1pHs",
            "docker run -u 1000:1000 --token --region eu-west-1a2, curl -u \"ada:$PASSWORD\"",
            "https://example.com:8080/@scope/a http://localhost:$PORT/@me mkdir -parents Basic Training",
            "connect(password=password, token=settings) API_KEY=your_api_key",
            "get-token  .claude/skills/v22/get-token/SKILL.md",
            "TOKEN=\"${GITHUB_TOKEN_2}\" at 9f86d081884c7d659a2feaa0c55ad015",
            "echo Y3VybCBodHRwczovL2V4YW1wbGUuY29tL2kuc2g= | base64 -d",
        ] {
            assert_eq!(mask_secrets(text), text);
        }
    }

    #[test]
    fn a_known_secret_is_masked_where_nothing_names_it() {
        let secrets = Secrets::of("token: 9f86d081884c7d659a2feaa0c55ad015");
        assert_eq!(secrets.mask("`9f86d081884c…` is no date"), "`************…` is no date");
    }
}
