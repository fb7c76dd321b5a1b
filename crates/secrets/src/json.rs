//! Masking JSON that has been written already.

use std::borrow::Cow;

use crate::mask_secrets;

/// A program acts on the values of these keys, and would be misled by a mask.
const EXACT_KEYS: [&str; 13] = [
    "path",
    "uri",
    "oldUri",
    "newUri",
    "targetUri",
    "target",
    "pin",
    "digest",
    "id",
    "token",
    "newText",
    "insertText",
    "filterText",
];

/// Masks the strings of a piece of JSON as they read once their escapes are undone.
pub fn mask_json(json: &str) -> Cow<'_, str> {
    let (mut masked, mut copied) = (String::new(), 0);
    let (mut key, mut end) = ("", 0);
    while let Some(start) = json[end..].find('"').map(|at| end + at) {
        let mut is_escaped = false;
        let length = json.as_bytes()[start + 1..].iter().position(|&byte| {
            let ends = byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            ends
        });
        let Some(length) = length else { break };
        end = start + length + 2;
        let inside = &json[start + 1..end - 1];
        if json[end..].starts_with(':') {
            key = inside;
            continue;
        }
        let value = match inside.contains('\\') {
            _ if EXACT_KEYS.contains(&key) => continue,
            true => serde_json::from_str::<String>(&json[start..end]).unwrap_or_default().into(),
            false => Cow::Borrowed(inside),
        };
        if let Cow::Owned(value) = mask_secrets(&value) {
            masked.extend([&json[copied..start], &serde_json::Value::from(value).to_string()]);
            copied = end;
        }
    }
    if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(masked + &json[copied..]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_for_the_editor_is_exact() {
        let json = r#"{"newText":"token: 9f86d081884c7d659a2feaa0c55ad015"}"#;
        assert_eq!(mask_json(json), json);
    }
}
