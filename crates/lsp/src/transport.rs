//! Messages on standard input and output.
//!
//! tower-lsp-server's own transport stops reading at the first malformed message, so framing is done here.

use std::io::{self, BufRead, Read, Write};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::request;

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 8 << 10;
const LONGEST_MESSAGE: u64 = 256 << 20;

/// The URIs of open documents that had to be repaired, each with the client's own spelling, both as JSON.
static SPELLINGS: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

pub enum Incoming {
    /// A request or a notification.
    Call(Request),
    /// The answer to one of our requests.
    Reply(Id),
    /// Something unreadable, with the error to send back.
    Malformed(Response),
}

/// Reads the next message, or `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Incoming> {
    let Some(length) = read_headers(input)? else {
        return Some(malformed(Id::Null, Error::parse_error(), "no valid Content-Length header"));
    };
    let mut body = Vec::new();
    let received = input.take(length).read_to_end(&mut body).ok()?;
    (received as u64 == length).then(|| decode(&body))
}

/// Reads up to a blank line and returns the announced length, if there was one.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut started) = (None, false);
    loop {
        let mut line = Vec::new();
        input.take(LONGEST_HEADER).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && started {
            return Some(length);
        }
        started |= !line.is_empty();
        // After a message with a wrong length, its tail comes first on the line of the next header.
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok().filter(|&length| length <= LONGEST_MESSAGE);
        }
    }
}

fn decode(body: &[u8]) -> Incoming {
    let parsed = serde_json::from_slice(body).or_else(|_| {
        serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(body)))
    });
    let mut message: Value = match parsed {
        Ok(message) => message,
        Err(error) => return malformed(Id::Null, Error::parse_error(), error),
    };
    let has = |key| message.get(key).is_some();
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    if !has("method") && (has("result") || has("error")) {
        return Incoming::Reply(id.unwrap_or(Id::Null));
    }
    if message["method"] == "textDocument/didOpen" {
        keep_spelling(&message["params"]["textDocument"]["uri"]);
    }
    repair_uris(&mut message);
    match serde_json::from_value(message) {
        Ok(request) => Incoming::Call(request),
        Err(error) => malformed(id.unwrap_or(Id::Null), Error::invalid_request(), error),
    }
}

/// An editor's buffer may hold half a surrogate pair, which no Rust string can. U+FFFD is as long in every
/// encoding, so later positions stay right.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut whole, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        whole.push_str(&rest[..at]);
        let escape = &rest[at..];
        let (kept, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (&escape[..12], 12),
            (Some(0xD800..0xE000), _) => ("\u{fffd}", 6),
            _ if escape.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        whole.push_str(kept);
        rest = &escape[length..];
    }
    whole + rest
}

fn repair_uris(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(repair_uris),
        Value::Object(entries) => {
            for (key, value) in entries {
                let uri = value.as_str().filter(|_| key == "uri" || key.ends_with("Uri"));
                match uri.and_then(crate::uri::repaired) {
                    Some(repaired) => *value = repaired.into(),
                    None => repair_uris(value),
                }
            }
        }
        _ => {}
    }
}

/// A client may compare URIs as text, so it gets its own spelling back.
fn keep_spelling(uri: &Value) {
    if let Some(repaired) = uri.as_str().and_then(crate::uri::repaired) {
        let repaired = json!(repaired).to_string();
        let mut spellings = SPELLINGS.lock().unwrap_or_else(PoisonError::into_inner);
        spellings.retain(|(known, _)| *known != repaired);
        spellings.push((repaired, uri.to_string()));
    }
}

fn malformed(id: Id, mut error: Error, cause: impl std::fmt::Display) -> Incoming {
    error.message = format!("{}: {cause}", error.message).into();
    Incoming::Malformed(Response::from_error(id, error))
}

pub fn send(message: &impl Serialize) {
    let body = serde_json::to_string(message).expect("protocol types serialize");
    let mut body = skillsift_secrets::mask_json(&body).into_owned();
    for (repaired, written) in &*SPELLINGS.lock().unwrap_or_else(PoisonError::into_inner) {
        body = body.replace(repaired, written);
    }
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut output = io::stdout().lock();
    // A client that has gone also closes our input, which ends the server.
    let _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
}

pub fn notify<N: Notification>(params: N::Params) {
    send(&json!({ "jsonrpc": "2.0", "method": N::METHOD, "params": params }));
}

/// Sends a request without waiting for its answer.
pub fn ask<R: request::Request>(params: impl Serialize) -> Id {
    use std::sync::atomic::{AtomicU32, Ordering};
    static NEXT_ID: AtomicU32 = AtomicU32::new(0);

    let id = i64::from(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    let request = Request::build(R::METHOD).id(id);
    send(&match json!(params) {
        Value::Null => request.finish(),
        params => request.params(params).finish(),
    });
    Id::Number(id)
}

/// Reads the parameters of a request or a notification.
pub fn parse<P: DeserializeOwned>(sent: Value) -> Result<P, Error> {
    serde_json::from_value(sent).map_err(|error| Error::invalid_params(error.to_string()))
}
