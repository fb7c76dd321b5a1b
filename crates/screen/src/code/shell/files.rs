//! Programs that read, change, pack and print files.

use super::call::Call;
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::words::Words;
use crate::{Effect, places};

pub(super) const PROGRAMS: Words = Words(
    "cat|head|tail|less|more|bat|tac|nl|strings|od|hexdump|sort|uniq|tr|cut|rev|fold|paste|grep|\
     egrep|rg|awk|jq|yq|sed|sqlite3|echo|printf|printenv|set|base64|base32|basenc|xxd|uudecode|\
     gzip|gunzip|zcat|bzip2|bunzip2|xz|gpg|tee|cp|mv|install|ln|dd|tar|zip|unzip|7z|7za|7zz|unrar|\
     unar|rar|mkdir|touch|ls|wc|diff|read|open",
);

pub(super) fn run(flow: &mut Flow, call: &Call<'_>) -> Value {
    match call.program {
        "echo" | "printf" => print(call),
        "printenv" | "set" => {
            let name = call.arguments.first().map(|name| name.text.as_str());
            Origin::of(name.map_or_else(|| Some(places::environment()), places::variable)).into()
        }
        "read" => {
            if let Some(name) = call.arguments.last() {
                flow.assign(&name.text, call.input.origin.clone().into());
            }
            Value::default()
        }
        "grep" | "egrep" | "rg" | "awk" | "jq" | "yq" | "sed" => select(flow, call),
        "tee" => {
            let paths = call.sorted(Words("")).operands;
            paths.iter().for_each(|path| flow.write(&path.text, call.input));
            call.input.clone()
        }
        "cp" | "mv" | "install" | "ln" => copy(flow, call),
        "dd" => dd(flow, call),
        "tar" | "zip" | "unzip" | "7z" | "7za" | "7zz" | "unrar" | "unar" | "rar" => {
            archive(flow, call)
        }
        "mkdir" | "touch" | "ls" | "wc" | "diff" | "open" => {
            let writes = matches!(call.program, "mkdir" | "touch");
            if call.program != "open" {
                flow.effect(if writes { Effect::WriteFs } else { Effect::ReadFs });
            } else if let Some(path) = call.arguments.last()
                && Words(".app|.pkg|.dmg|.command").ends(&path.text)
            {
                flow.run_file(&path.text);
            }
            Value::default()
        }
        _ => filter(flow, call),
    }
}

/// Resolves the escapes of `printf` and `$'…'`. Letters written as numbers count as encoded.
pub(crate) fn unescape(text: &str) -> Value {
    let mut value = Value::default();
    let mut hidden_letters = 0;
    let mut parts = text.split('\\');
    value.push(parts.next().unwrap_or_default());
    for part in parts {
        let number = |digits: Option<&str>, radix| u8::from_str_radix(digits?, radix).ok();
        let byte = part.strip_prefix('x').and_then(|hex| number(hex.get(..2), 16));
        match byte.or_else(|| number(part.get(..3), 8)).filter(u8::is_ascii) {
            Some(byte) => {
                hidden_letters += usize::from(byte.is_ascii_alphabetic());
                value.push(&format!("{}{}", char::from(byte), &part[3..]));
            }
            None => match part.strip_prefix('n') {
                Some(rest) => value.push(&format!("\n{rest}")),
                None => value.push(part),
            },
        }
    }
    value.origin.decoded = hidden_letters >= 3;
    value
}

fn print(call: &Call<'_>) -> Value {
    let is_option = |word: &&Value| Words("-e|-n|-ne|-en|--").has(&word.text);
    let words = &call.arguments[call.arguments.iter().take_while(is_option).count()..];
    let is_format = call.program == "printf" && words.len() > 1 && words[0].text.starts_with('%');
    let line = Value::joined(&words[usize::from(is_format)..], " ");
    let mut printed = unescape(&line.text);
    printed.origin.merge(&line.origin);
    printed
}

/// The content of the named files, or else the input.
fn contents(flow: &mut Flow, call: &Call<'_>, paths: &[Value]) -> Value {
    if paths.is_empty() {
        return call.input.clone();
    }
    let mut content = Value::default();
    for path in paths {
        content.append(&if path.text == "-" { call.input.clone() } else { flow.read(&path.text) });
        content.origin.merge(&path.origin);
    }
    content
}

/// A program that passes on what it reads, perhaps encoded or decoded.
fn filter(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(match call.program {
        "head" | "tail" => Words("-n|-c"),
        "cut" => Words("-d|-f|-c"),
        _ => Words("-w"),
    });
    let paths = match call.program {
        "tr" => &[],
        // Only the public half comes out.
        "openssl" if call.has(Words("-pubout")) => return Value::default(),
        "openssl" => call.after(Words("-in")).map_or(&[][..], std::slice::from_ref),
        _ => &arguments.operands[..],
    };
    let mut content = contents(flow, call, paths);
    let decodes = match call.program {
        "base64" | "base32" | "basenc" => arguments.has(Words("-d|-D|--decode")),
        "openssl" | "gpg" => call.has(Words("-d|--decrypt")),
        "xxd" => arguments.has(Words("-r")),
        "tr" => call.line().text.to_ascii_lowercase().contains("n-za-m"),
        "rev" | "uudecode" => true,
        // Compression hides nothing about a download that was not hidden already.
        "zcat" | "gunzip" | "bunzip2" => content.origin.download.is_none(),
        "gzip" | "bzip2" | "xz" => arguments.has(Words("-d")) && content.origin.download.is_none(),
        _ => false,
    };
    if decodes && call.has(Words("--passphrase")) {
        flow.unlock_archive();
    }
    if decodes {
        content.text.clear();
        content.origin.decoded = true;
    }
    if call.program == "cut" {
        content.origin = content.origin.narrowed();
    }
    match call.after(Words("-o|-out|--output")) {
        Some(path) => flow.write(&path.text, &content),
        None => return content,
    }
    Value::default()
}

/// A program whose first operand says which part of the rest to print.
fn select(flow: &mut Flow, call: &Call<'_>) -> Value {
    let is_search = matches!(call.program, "grep" | "egrep" | "rg");
    let mut arguments = call.sorted(match is_search {
        true => Words("-A|-B|-C|-m|-g|-e|--regexp|--include|--exclude|--glob"),
        false => Words("--arg"),
    });
    let patterns: Vec<_> = arguments.values(Words("-e|--regexp")).cloned().collect();
    if is_search && !patterns.is_empty() {
        arguments.operands.insert(0, Value::joined(&patterns, "|"));
    }
    let Some((pattern, paths)) = arguments.operands.split_first() else {
        return call.input.clone();
    };
    if is_search && arguments.has(Words("-q|-c|-l|-L|--quiet")) {
        flow.effect(Effect::ReadFs);
        return Value::default();
    }
    if call.program == "sed" && arguments.has(Words("-i|--in-place")) {
        let removes = pattern.text.ends_with("/d") || call.line().text.contains("/d ");
        if let Some(path) = paths.last().filter(|_| !removes) {
            flow.write(&path.text, pattern);
        }
        return Value::default();
    }
    if is_search && paths.is_empty() && call.input.text == super::system::JOBS {
        return call.input.clone();
    }
    let mut origin = contents(flow, call, paths).origin;
    let pattern = pattern.text.to_ascii_lowercase();
    let takes_secrets = Words("key|token|secret|pass|cred").occurs_in(&pattern);
    let is_home = |path: &Value| places::plain_path(&path.text).trim_end_matches('/') == "~";
    if is_search && takes_secrets && paths.iter().any(is_home) {
        let (name, service) = ("the home directory".to_owned(), Words(""));
        let found = places::Credential {
            name,
            extent: places::Extent::Store,
            keeper: places::Keeper::File,
            service,
        };
        origin.merge(&super::system::print_credential(flow, found).origin);
    }
    let is_one_name = pattern.contains(['=', '_']) && !pattern.contains('|');
    // `s/=.*//` leaves only the names of variables.
    let substitutes =
        pattern.starts_with("s/") && (!pattern.starts_with("s/=.*/") || pattern.contains('&'));
    let keeps_all = pattern == "." || substitutes || arguments.has(Words("-v"));
    let mut origin = if keeps_all || is_search && takes_secrets && !is_one_name {
        origin
    } else {
        origin.narrowed()
    };
    origin.merge(&call.line().origin);
    origin.into()
}

fn copy(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(Words("-m|-o|-g"));
    if let Some((target, sources @ [first, ..])) = arguments.operands.split_last() {
        let known = flow.behaviours.len();
        let content = contents(flow, call, sources);
        // A key that gets a new name in its own folder is shown to nobody.
        let folder = |path: &Value| path.text.rsplit_once('/').map(|it| it.0.to_owned());
        if call.program == "mv" && folder(target).is_some_and(|it| Some(it) == folder(first)) {
            flow.behaviours.truncate(if sources.len() == 1 { known } else { usize::MAX });
        }
        let name = crate::words::base_name(&first.text);
        let is_folder = target.text.ends_with('/') || target.text.ends_with("/bin");
        let path = if is_folder {
            &format!("{}/{name}", target.text.trim_end_matches('/'))
        } else {
            &target.text
        };
        flow.write(path, &content);
    }
    Value::default()
}

fn dd(flow: &mut Flow, call: &Call<'_>) -> Value {
    let operand = |key| call.arguments.iter().find_map(|argument| argument.text.strip_prefix(key));
    let content = operand("if=").map_or_else(|| call.input.clone(), |path| flow.read(path));
    match operand("of=") {
        Some(path) => flow.write(path, &content),
        None => return content,
    }
    Value::default()
}

fn archive(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(Words("-P|-C|-d|--exclude"));
    let mode = call.arguments.first().map_or("", |mode| mode.text.as_str());
    let packs = match call.program {
        "tar" => {
            arguments.has(Words("-c|--create")) || !mode.starts_with('-') && mode.contains('c')
        }
        "zip" => true,
        _ => mode == "a",
    };
    if !packs {
        let has_password = match call.program {
            "unzip" => arguments.has(Words("-P")),
            "tar" => false,
            _ => call.arguments.iter().any(|argument| argument.text.starts_with("-p")),
        };
        if has_password {
            flow.unlock_archive();
        }
        let mut origin = call.input.origin.clone();
        for file in arguments.operands.iter().filter_map(|it| flow.file(&it.text)) {
            origin.merge(&file.origin);
        }
        flow.unpack(origin);
        return Value::default();
    }
    let skipped = usize::from(!mode.starts_with('-') && call.program != "zip");
    let operands = arguments.operands.get(skipped..).unwrap_or_default();
    let is_named = call.program != "tar" || mode.contains('f') || arguments.has(Words("-f"));
    let (target, members) = match operands.split_first() {
        Some((target, members)) if is_named => (target.text.as_str(), members),
        _ => ("-", operands),
    };
    // What follows `zip -x` is left out.
    let excluded = call.arguments.iter().skip_while(|argument| argument.text != "-x").skip(1);
    let content = contents(flow, call, &members[..members.len().saturating_sub(excluded.count())]);
    if target == "-" {
        return content;
    }
    flow.write(target, &content);
    Value::default()
}
