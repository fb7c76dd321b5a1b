use serde_json::json;

use super::client::{Client, capabilities, frame};
use super::{AGENT, SKILL, agent, skill};

#[test]
fn exit_is_clean_only_after_shutdown() {
    let mut client = Client::start(&[]);
    assert_eq!(client.request("shutdown", json!({})), json!(null));
    assert_eq!(client.call("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32600);
    client.notify("exit", json!(null));
    assert_eq!(client.process.wait().unwrap().code(), Some(0));

    let mut client = Client::start(&[]);
    client.notify("exit", json!(null));
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn ends_when_the_client_goes_away() {
    let mut client = Client::start(&[]);
    drop(client.process.stdin.take());
    assert_eq!(client.process.wait().unwrap().code(), Some(1));
}

#[test]
fn refuses_requests_before_initialize() {
    let mut client = Client::spawn(&[]);
    assert_eq!(client.call("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32002);
    assert_eq!(client.initialize(&[""], capabilities())["textDocumentSync"]["change"], 2);
}

#[test]
fn a_malformed_message_costs_only_itself() {
    let mut client = Client::start(&[(AGENT, &agent("tools: Read, Grpe\n"))]);
    client.open(AGENT);
    let cases: [(&[u8], i64); 6] = [
        (b"Content-Length: 5\r\n\r\n{\"a\":", -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: 2\r\n\r\n{ too long }", -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
    ];
    for (bytes, code) in cases {
        client.send_bytes(bytes);
        assert_eq!(client.response()["error"]["code"], code);
        assert_eq!(client.underlined(AGENT), ["Grpe"]);
    }
    assert_eq!(
        client.call("textDocument/hover", json!({ "position": 3 }))["error"]["code"],
        -32602
    );
    for method in ["no/such", "$/unknown"] {
        assert_eq!(client.call(method, json!({}))["error"]["code"], -32601);
    }
    client.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(client.underlined(AGENT), ["Grpe"]);
}

#[test]
fn a_request_cancelled_in_the_queue_gets_one_answer() {
    let mut client = Client::start(&[]);
    let request = json!({ "id": "first", "method": "workspace/symbol", "params": { "query": "" } });
    let cancel = json!({ "method": "$/cancelRequest", "params": { "id": "first" } });
    client.send_bytes(&[frame(request), frame(cancel)].concat());
    assert_eq!(client.response()["id"], "first");
    client.settle();
}

#[test]
fn places_outside_the_text_and_documents_that_are_no_files_are_harmless() {
    let mut client = Client::start(&[(SKILL, &skill("Text."))]);
    client.open(SKILL);
    let far = json!({ "line": 9999, "character": 9999 });
    for uri in [client.uri(SKILL), client.uri("absent/SKILL.md"), "untitled:SKILL.md".into()] {
        let params = json!({ "textDocument": { "uri": uri }, "position": far });
        assert_eq!(client.request("textDocument/hover", params.clone()), json!(null));
        assert_eq!(client.request("textDocument/definition", params), json!(null));
    }
}

#[test]
fn a_uri_with_raw_characters_is_understood_and_answered_in_its_spelling() {
    let text = agent("tools: Read, Grpe\n");
    let mut client = Client::spawn(&[(&format!("café [1]/{AGENT}"), &text)]);
    let root = format!("{}/café [1]", client.uri(""));
    client.request("initialize", json!({ "rootUri": root, "capabilities": {} }));
    assert_eq!(client.request("workspace/symbol", json!({ "query": "" }))[0]["name"], "reviewer");
    let uri = format!("{root}/{AGENT}");
    let document = json!({ "uri": uri, "languageId": "markdown", "version": 1, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(client.diagnostics(&format!("café [1]/{AGENT}")).len(), 1);
}

#[test]
fn half_a_surrogate_pair_keeps_the_buffer_in_step() {
    let mut client = Client::start(&[(SKILL, &skill("😀 [it](gone.md)"))]);
    client.open(SKILL);
    let start =
        |client: &mut Client| client.diagnostics(SKILL)[0]["range"]["start"]["character"].take();
    assert_eq!(start(&mut client), 8);
    // One half is inserted, and then one half of the emoji is deleted.
    for (from, to, text, column) in [(0, 0, "\\ud83d", 9), (2, 3, "", 8)] {
        let range = json!({ "start": { "line": 5, "character": from }, "end": { "line": 5, "character": to } });
        let params = json!({
            "textDocument": { "uri": client.uri(SKILL), "version": 2 + from },
            "contentChanges": [{ "range": range, "text": "HALF" }],
        });
        let message =
            json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
        let body = message.to_string().replace("HALF", text);
        client.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        assert_eq!(start(&mut client), column);
    }
}

#[test]
fn nothing_is_offered_that_the_client_did_not_declare() {
    let mut client = Client::spawn(&[(AGENT, &agent("tools: Read, Grpe\n"))]);
    let offered = client.initialize(&[""], json!({}));
    assert_eq!([&offered["renameProvider"], &offered["codeActionProvider"]], [true, true]);
    assert!(
        offered["diagnosticProvider"].is_null() && offered["workspace"]["fileOperations"].is_null()
    );
    client.open(AGENT);
    assert!(client.diagnostics(AGENT)[0]["codeDescription"].is_null());
    let hover = client.request("textDocument/hover", client.at(AGENT, "Re|ad,"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(
        hover["contents"]["kind"] == "plaintext" && !text.contains(['*', '`', '\\']),
        "{hover}"
    );
    let items = client.request("textDocument/completion", client.at(AGENT, "Gr|pe"));
    assert!(items["items"][0]["documentation"].is_string());
}
