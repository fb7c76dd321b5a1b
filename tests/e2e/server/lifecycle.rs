use serde_json::json;

use super::client::{Client, capabilities, frame};
use super::{AGENT, SKILL, agent, skill};

#[test]
fn exit_is_clean_only_after_shutdown() {
    let mut client = Client::start(&[]);
    assert_eq!(client.request("shutdown", json!(null)), json!(null));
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
    assert_eq!(client.call("no/such", json!({}))["error"]["code"], -32601);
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
