//! Calls that make a request or open a connection.

use super::Invocation;
use crate::code::script::{PASSED, Reader};
use crate::code::value::{Origin, Value};
use crate::places;
use crate::words::Words;

/// The same for a request or a connection, followed by its server.
pub(super) const CONNECTION: &str = "\u{1}connection ";

impl Reader<'_> {
    pub(super) fn request(&mut self, call: &Invocation<'_>) -> Value {
        let named = call.named(Words("url|hostname|host"));
        let url = call.arguments.iter().chain(named).find(|it| it.text.contains("://"));
        let is_bare = call.method.ends_with("Connection");
        let server = url
            .and_then(|url| places::url_server(&url.text))
            .or_else(|| places::server(&named.or(call.arguments.first().filter(|_| is_bare))?.text))
            .or_else(|| connected_server(call.first()))
            .or_else(|| connected_server(&call.receiver));
        let origin = self.flow.request(server.as_deref(), url.map_or("", |url| &url.text));
        if call.method == "urlretrieve" {
            let path = call.arguments.get(1).or(call.named(Words("filename")));
            let path = path.map_or("$temporary", |path| &path.text);
            self.flow.write(path, &origin.into());
            return Value::literal(path);
        }
        let (mut data, mut login) = (Origin::default(), Origin::default());
        call.arguments.iter().for_each(|argument| data.merge(&argument.origin));
        for (name, value) in &call.named {
            match name.as_str() {
                "headers" | "auth" | "cookies" => login.merge(&value.origin),
                "cert" | "verify" | "key" | "ca" | "agent" | "context" | "proxies" => {}
                _ => data.merge(&value.origin),
            }
        }
        self.flow.send(server.as_deref(), &data, &login);
        let stays_open = is_bare || matches!(call.method, "request" | "Request");
        let text = if stays_open {
            [CONNECTION, &server.unwrap_or_default()].concat()
        } else {
            PASSED.into()
        };
        Value { text, origin }
    }

    /// Raw sockets, and what is written to a request after it is opened.
    pub(super) fn connection(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let opens = match call.method {
            "socket" | "create_connection" => matches!(call.object(), "socket" | ""),
            "Socket" | "connect" | "createConnection" => matches!(call.object(), "net" | "tls"),
            "new" | "open" => call.object() == "TCPSocket",
            method => method == "fsockopen",
        };
        let address = || {
            let line = Value::joined(&call.arguments, " ").text;
            line.split(['"', ' ']).filter(|word| !word.starts_with('$')).find_map(places::server)
        };
        let is_open = call.receiver.text.starts_with(CONNECTION) || call.receiver.origin.socket;
        if opens || call.method == "connect" && is_open {
            self.has_socket = true;
            let server = address();
            self.flow.contact(server.as_deref());
            let text = [CONNECTION, &server.unwrap_or_default()].concat();
            let socket = Value { text, origin: Origin { socket: true, ..Origin::default() } };
            if !opens {
                self.set(call.owner.to_owned(), socket.clone());
            }
            return Some(socket);
        }
        if matches!(call.owner, "requests" | "httpx" | "aiohttp" | "urllib3" | "axios")
            && Words("Session|Client|AsyncClient|ClientSession|PoolManager|create").has(call.method)
        {
            return Some(Value::literal(
                &[
                    CONNECTION,
                    &places::url_server(
                        &call.named(Words("base_url")).unwrap_or(call.first()).text,
                    )
                    .unwrap_or_default(),
                ]
                .concat(),
            ));
        }
        let contact = |flow: &mut crate::code::flow::Flow| {
            let server = places::url_server(&Value::joined(&call.arguments, " ").text);
            let origin = flow.contact(server.as_deref());
            Value { text: [CONNECTION, &server.unwrap_or_default()].concat(), origin }
        };
        match call.method {
            "XMLHttpRequest" | "WebSocket" => return Some(contact(self.flow)),
            "open" if is_open => {
                let connection = contact(self.flow);
                self.set(call.owner.to_owned(), connection);
            }
            "dup2" if call.given().socket => self.flow.remote_shell(),
            "pipe" if call.given().socket && call.given().shell => self.flow.remote_shell(),
            "send" | "sendall" | "sendto" | "write" | "end" if is_open => {
                let server = connected_server(&call.receiver);
                self.flow.send(server.as_deref(), &call.first().origin, &Origin::default());
            }
            "sendmail" | "send_message" if !call.owner.is_empty() => {
                self.flow.send(None, &call.given(), &Origin::default());
            }
            _ => return None,
        }
        Some(Value::default())
    }
}

fn connected_server(value: &Value) -> Option<String> {
    value.text.strip_prefix(CONNECTION).filter(|server| !server.is_empty()).map(str::to_owned)
}
