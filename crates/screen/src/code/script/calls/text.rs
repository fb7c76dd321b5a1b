//! Calls that only make one string from another.

use super::Invocation;
use crate::code::script::expression::{field, variable};
use crate::code::script::passed;
use crate::code::value::{Origin, Value};
use crate::places;
use crate::words::{Words, base_name};

/// Stands for text that the script has itself just encoded.
pub(super) const ENCODED: &str = "$base64";

/// Calls that build a path or a string, whose text is worth keeping.
pub(super) fn building(call: &Invocation<'_>) -> Option<Value> {
    let receiver = &call.receiver;
    Some(match call.method {
        "home" | "homedir" | "UserHomeDir" => Value::literal("~"),
        "cwd" | "getcwd" => Value::literal("."),
        "getenv" | "Getenv" => variable(&call.first().text),
        "Environ" => passed(Origin::of(Some(places::environment()))),
        "get" if !receiver.origin.is_plain() => field(receiver, &call.first().text),
        "join" if !matches!(call.object(), "path" | "File") && call.arguments.len() < 2 => {
            Value { text: call.first().text.replace('"', ""), origin: call.given() }
        }
        "join" | "Join" | "joinpath" | "resolve" | "Path" | "expanduser" | "expandvars"
        | "abspath" | "realpath" | "expand_path" | "URL" => {
            let mut parts = call.arguments.clone();
            if !receiver.text.is_empty() && receiver.text != "$path" {
                parts.insert(0, receiver.clone());
            }
            Value::joined(&parts, "/")
        }
        "basename" => Value::literal(base_name(&call.first().text)),
        "sprintf" => call.first().clone(),
        "toString" if call.first().text == "base64" => {
            Value { text: ENCODED.into(), origin: call.given() }
        }
        "str" | "String" | "encode" | "strip" | "trim" | "split" | "dedent" | "toString"
            if call.given().is_plain() =>
        {
            if receiver.text.is_empty() {
                call.first().clone()
            } else {
                receiver.clone()
            }
        }
        "format" => {
            let text = receiver.text.replacen("{}", &call.first().text, 1);
            Value { text, origin: call.given() }
        }
        _ => return None,
    })
}

pub(super) fn decoding(call: &Invocation<'_>) -> Option<Value> {
    const DECODERS: Words = Words(
        "b64decode|urlsafe_b64decode|standard_b64decode|b32decode|b16decode|b85decode|a85decode|\
         decodebytes|fromhex|unhexlify|a2b_base64|atob|fromCharCode|base64_decode|decode64|decode_base64|\
         DecodeString|from_base64|str_rot13|decrypt|chr",
    );
    let names_encoding =
        || call.arguments.get(1).is_some_and(|it| Words("base64|hex|rot13|rot_13").has(&it.text));
    let decodes = DECODERS.has(call.method)
        || matches!(call.method, "from" | "Buffer" | "decode") && names_encoding()
        || call.method == "unescape" && call.first().text.starts_with('%')
        || call.method == "loads" && call.owner == "marshal"
        || matches!(call.method, "decompress" | "inflateSync" | "gunzipSync")
            && call.given().download.is_none();
    decodes.then(|| passed(Origin { decoded: true, ..call.given() }))
}
