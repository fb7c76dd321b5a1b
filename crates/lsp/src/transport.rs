//! Messages on standard input and output.
//!
//! tower-lsp-server's own transport stops reading at the first malformed message, so framing is done here.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::ls_types::{notification::Notification, request};

const LENGTH_HEADER: &str = "content-length:";
const LONGEST_HEADER: u64 = 8 << 10;
const LONGEST_MESSAGE: u64 = 256 << 20;

pub enum Incoming {
    /// A request or a notification.
    Call(Request),
    /// The answer to one of our requests, none of which needs it.
    Reply,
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
    let message: Value = match serde_json::from_slice(body) {
        Ok(message) => message,
        Err(error) => return malformed(Id::Null, Error::parse_error(), error),
    };
    let has = |key| message.get(key).is_some();
    if !has("method") && (has("result") || has("error")) {
        return Incoming::Reply;
    }
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    match serde_json::from_value(message) {
        Ok(request) => Incoming::Call(request),
        Err(error) => malformed(id.unwrap_or(Id::Null), Error::invalid_request(), error),
    }
}

fn malformed(id: Id, mut error: Error, cause: impl std::fmt::Display) -> Incoming {
    error.message = format!("{}: {cause}", error.message).into();
    Incoming::Malformed(Response::from_error(id, error))
}

pub fn send(message: &impl Serialize) {
    let body = serde_json::to_string(message).expect("protocol types serialize");
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut output = io::stdout().lock();
    // A client that has gone also closes our input, which ends the server.
    let _ = output.write_all(frame.as_bytes()).and_then(|()| output.flush());
}

pub fn notify<N: Notification>(params: N::Params) {
    send(&json!({ "jsonrpc": "2.0", "method": N::METHOD, "params": params }));
}

/// Sends a request without waiting for its answer.
pub fn ask<R: request::Request>(params: R::Params) {
    use std::sync::atomic::{AtomicU32, Ordering};
    static NEXT_ID: AtomicU32 = AtomicU32::new(0);

    let id = i64::from(NEXT_ID.fetch_add(1, Ordering::Relaxed));
    let request = Request::build(R::METHOD).id(id);
    send(&match json!(params) {
        Value::Null => request.finish(),
        params => request.params(params).finish(),
    });
}
