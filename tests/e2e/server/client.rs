//! An editor in miniature: it drives the real binary over a temporary project.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only ever reached by a test that fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    folder: TempDir,
    pub process: Child,
    messages: Receiver<Value>,
    last_id: u64,
    utf8: bool,
    buffers: BTreeMap<String, (i64, String)>,
    /// The last `publishDiagnostics` for each file.
    pub published: BTreeMap<String, Value>,
    /// Every other request and notification from the server.
    pub received: Vec<Value>,
}

/// What a capable editor that takes pushed diagnostics announces.
pub fn capabilities() -> Value {
    json!({
        "textDocument": {
            "publishDiagnostics": { "relatedInformation": true, "codeDescriptionSupport": true },
            "completion": { "completionItem": { "snippetSupport": true } },
            "codeAction": { "codeActionLiteralSupport": {}, "isPreferredSupport": true },
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        },
        "workspace": {
            "applyEdit": true,
            "workspaceEdit": {
                "documentChanges": true,
                "resourceOperations": ["create", "rename"],
                "changeAnnotationSupport": {},
            },
            "didChangeWatchedFiles": { "dynamicRegistration": true },
        },
        "window": { "showDocument": { "support": true } },
        "experimental": { "commands": ["editor.action.triggerSuggest", "skillsift.showReferences"] },
    })
}

impl Client {
    /// A server that has the files as its one workspace folder.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let mut client = Self::spawn(files);
        client.initialize(&[""], capabilities());
        client
    }

    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut process = Command::new(env!("CARGO_BIN_EXE_skillsift"))
            .arg("server")
            .envs(
                ["XDG_CACHE_HOME", "HOME", "LOCALAPPDATA"]
                    .map(|name| (name, folder.path().join("cache"))),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let (buffers, published, received) = Default::default();
        let client = Self {
            folder,
            process,
            messages,
            last_id: 0,
            utf8: false,
            buffers,
            published,
            received,
        };
        fs::create_dir(client.path("")).unwrap();
        files.iter().for_each(|(file, text)| client.write(file, text));
        client
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, folders: &[&str], capabilities: Value) -> Value {
        let folders: Vec<_> = folders
            .iter()
            .map(|folder| json!({ "uri": self.uri(folder), "name": folder }))
            .collect();
        let params = json!({ "workspaceFolders": folders, "capabilities": capabilities });
        let offered = self.request("initialize", params)["capabilities"].take();
        self.utf8 = offered["positionEncoding"] == "utf-8";
        self.notify("initialized", json!({}));
        offered
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("my 项目").join(file)
    }

    pub fn uri(&self, file: &str) -> String {
        let encode = |byte: u8| match byte {
            b'/' | b'-' | b'.' | b'_' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path = self.path(file);
        format!(
            "file://{}",
            path.to_str().unwrap().trim_end_matches('/').bytes().map(encode).collect::<String>()
        )
    }

    /// The inverse of `uri`, for names that need no escapes but for blanks.
    pub fn file(&self, uri: &Value) -> String {
        uri.as_str().unwrap().strip_prefix(&(self.uri("") + "/")).unwrap().replace("%20", " ")
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// The buffer's text if the file is open, and otherwise the disk's.
    pub fn text(&self, file: &str) -> String {
        let buffer = self.buffers.get(file).map(|(_, text)| text.clone());
        buffer.unwrap_or_else(|| fs::read_to_string(self.path(file)).unwrap())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_bytes(&frame(json!({ "method": method, "params": params })));
    }

    /// The whole response, which may be an error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send_bytes(&frame(json!({ "id": self.last_id, "method": method, "params": params })));
        let response = self.response();
        assert_eq!(response["id"], self.last_id, "{response}");
        response
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn response(&mut self) -> Value {
        loop {
            if let Some(response) = self.receive() {
                return response;
            }
        }
    }

    /// Takes one message, and returns it if it is a response.
    pub fn receive(&mut self) -> Option<Value> {
        let mut message = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        match message["method"].as_str() {
            None => return Some(message),
            Some("textDocument/publishDiagnostics") => {
                self.published
                    .insert(self.file(&message["params"]["uri"]), message["params"].take());
            }
            Some(_) => {
                if let Some(id) = message.get("id") {
                    let reply = json!({ "jsonrpc": "2.0", "id": id, "result": null }).to_string();
                    self.send_bytes(
                        format!("Content-Length: {}\r\n\r\n{reply}", reply.len()).as_bytes(),
                    );
                }
                self.received.push(message);
            }
        }
        None
    }

    pub fn open(&mut self, file: &str) {
        self.open_with(file, &self.text(file));
    }

    pub fn open_with(&mut self, file: &str, text: &str) {
        self.buffers.insert(file.to_owned(), (1, text.to_owned()));
        let document =
            json!({ "uri": self.uri(file), "languageId": "markdown", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, file: &str) {
        self.buffers.remove(file);
        self.notify("textDocument/didClose", self.about(file));
    }

    pub fn version(&self, file: &str) -> i64 {
        self.buffers[file].0
    }

    /// Replaces bytes of a buffer and sends that as an incremental change.
    pub fn splice(&mut self, file: &str, bytes: std::ops::Range<usize>, new: &str) {
        let range = json!({ "start": self.position(file, bytes.start), "end": self.position(file, bytes.end) });
        let (version, text) = self.buffers.get_mut(file).unwrap();
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({ "version": *version, "uri": self.uri(file) });
        let changes = json!([{ "range": range, "text": new }]);
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn replace(&mut self, file: &str, old: &str, new: &str) {
        let start = self.text(file).find(old).expect(old);
        self.splice(file, start..start + old.len(), new);
    }

    /// Tells the server of a change on disk, as an editor's file watcher does.
    pub fn touched(&mut self, file: &str) {
        let kind = if self.path(file).exists() { 2 } else { 3 };
        let changes = json!([{ "uri": self.uri(file), "type": kind }]);
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }

    /// Returns when the server has dealt with everything sent so far, and has published the results.
    pub fn settle(&mut self) {
        self.request("workspace/symbol", json!({ "query": "no such name" }));
    }

    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        self.settle();
        self.published.get(file).map_or(Vec::new(), |params| list(&params["diagnostics"]).to_vec())
    }

    /// The text under each diagnostic.
    pub fn underlined(&mut self, file: &str) -> Vec<String> {
        self.diagnostics(file).iter().map(|it| self.slice(file, &it["range"])).collect()
    }

    pub fn about(&self, file: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(file) } })
    }

    /// Parameters for the place where `marked`, less its `|`, first occurs.
    pub fn at(&self, file: &str, marked: &str) -> Value {
        let start = self.text(file).find(&marked.replace('|', "")).expect(marked);
        let position = self.position(file, start + marked.find('|').unwrap());
        json!({ "textDocument": { "uri": self.uri(file) }, "position": position })
    }

    pub fn position(&self, file: &str, offset: usize) -> Value {
        let text = self.text(file);
        let line = text[..offset].rsplit('\n').next().unwrap();
        let character = if self.utf8 { line.len() } else { line.encode_utf16().count() };
        json!({ "line": text[..offset].matches('\n').count(), "character": character })
    }

    pub fn offset(&self, file: &str, position: &Value) -> usize {
        let text = self.text(file);
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let units: Vec<u16> = text[start..].encode_utf16().take(column).collect();
        start + if self.utf8 { column } else { String::from_utf16(&units).unwrap().len() }
    }

    pub fn slice(&self, file: &str, range: &Value) -> String {
        self.text(file)[self.offset(file, &range["start"])..self.offset(file, &range["end"])]
            .to_owned()
    }

    pub fn apply_edits(&mut self, file: &str, edits: &[Value]) {
        let bytes =
            |range: &Value| self.offset(file, &range["start"])..self.offset(file, &range["end"]);
        let mut edits: Vec<_> =
            edits.iter().map(|it| (bytes(&it["range"]), &it["newText"])).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);
        if !self.buffers.contains_key(file) {
            self.open(file);
        }
        for (bytes, new) in edits.into_iter().rev() {
            self.splice(file, bytes, new.as_str().unwrap());
        }
    }

    /// Applies a workspace edit in order, saves, and opens again whatever was moved.
    pub fn apply(&mut self, edit: &Value) {
        for change in list(&edit["documentChanges"]) {
            if change["kind"] == "rename" {
                self.rename(&self.file(&change["oldUri"]), &self.file(&change["newUri"]));
            } else if change["kind"] == "create" {
                self.write(&self.file(&change["uri"]), "");
                self.touched(&self.file(&change["uri"]));
            } else {
                let file = self.file(&change["textDocument"]["uri"]);
                self.apply_edits(&file, list(&change["edits"]));
                self.write(&file, &self.text(&file));
            }
        }
    }

    /// The parameters of the server's last request or notification of this method.
    pub fn last(&mut self, method: &str) -> Value {
        self.settle();
        let found = self.received.iter().rfind(|message| message["method"] == method);
        found.map_or(Value::Null, |message| message["params"].clone())
    }

    /// Runs a lens's or an action's command.
    pub fn execute(&mut self, command: &Value) {
        self.request("workspace/executeCommand", command.clone());
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        fs::create_dir_all(self.path(new).parent().unwrap()).unwrap();
        fs::rename(self.path(old), self.path(new)).unwrap();
        let moved: Vec<_> =
            self.buffers.keys().filter(|file| file.starts_with(old)).cloned().collect();
        for file in moved {
            self.close(&file);
            self.open(&file.replacen(old, new, 1));
        }
        let files = json!([{ "oldUri": self.uri(old), "newUri": self.uri(new) }]);
        self.notify("workspace/didRenameFiles", json!({ "files": files }));
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn frame(mut message: Value) -> Vec<u8> {
    message["jsonrpc"] = json!("2.0");
    let body = message.to_string();
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

/// The items of an array; none for `null`.
pub fn list(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { value.as_array().unwrap() }
}

/// One string field of each item.
pub fn each(items: &[Value], key: &str) -> Vec<String> {
    items.iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length: u64 = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    output.read_line(&mut header).ok()?;
    serde_json::from_reader(output.take(length)).ok()
}
