//! The main loop. One thread handles every message in order, so no edit can overtake another.
//!
//! Analysis runs when the queue is empty or a request needs it, so a burst of edits is checked once and a stale
//! result is never computed. Only indexing runs elsewhere; a request that needs it is set aside meanwhile.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use std::{io, thread};

use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_service::Service;

use crate::protocol::Server;
use crate::session::Session;
use crate::transport::{self, Incoming};
use crate::workspace::News;

/// How long answers wait for an index that is being built. Most are done well within it, and then no
/// answer is incomplete.
const GRACE: Duration = Duration::from_millis(250);

/// These wait for the index however long it takes, because a partial answer would be a wrong one.
const NEED_INDEX: [&str; 7] = [
    "textDocument/definition",
    "textDocument/prepareRename",
    "textDocument/references",
    "textDocument/rename",
    "workspace/diagnostic",
    "workspace/symbol",
    "workspace/willRenameFiles",
];
const PREFER_INDEX: [&str; 5] = [
    "textDocument/codeAction",
    "textDocument/completion",
    "textDocument/diagnostic",
    "textDocument/documentLink",
    "textDocument/hover",
];

enum Event {
    Message(Incoming),
    Workspace(News),
    EndOfInput,
}

struct Waiting {
    request: Request,
    /// The index that it waits for.
    generation: u64,
    until: Option<Instant>,
}

struct Scheduler {
    service: LspService<Server>,
    events: Receiver<Event>,
    queue: VecDeque<Event>,
    waiting: Vec<Waiting>,
    /// Until then, diagnostics are kept back for the first index.
    quiet_until: Option<Instant>,
    shut_down: bool,
}

/// Serves one client on standard input and output until it says `exit` or goes away.
pub fn serve() -> ExitCode {
    let (sender, events) = channel();
    let input_sender = sender.clone();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            let _ = input_sender.send(Event::Message(message));
        }
        let _ = input_sender.send(Event::EndOfInput);
    });
    let session = Session::new(move |news| drop(sender.send(Event::Workspace(news))));
    let (service, _) = LspService::new(|_| Server::new(session));
    let (queue, waiting) = Default::default();
    let mut scheduler =
        Scheduler { service, events, queue, waiting, quiet_until: None, shut_down: false };
    scheduler.run();
    if scheduler.shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

impl Scheduler {
    fn run(&mut self) {
        loop {
            self.queue.extend(self.events.try_iter());
            match self.queue.pop_front() {
                Some(Event::EndOfInput) => return,
                Some(Event::Message(Incoming::Call(call))) if call.method() == "exit" => return,
                Some(Event::Message(Incoming::Call(call))) => self.accept(call),
                Some(Event::Message(Incoming::Malformed(response))) => transport::send(&response),
                Some(Event::Message(Incoming::Reply)) => {}
                Some(Event::Workspace(news)) => {
                    self.with_session(|session| session.take(news));
                    self.resume();
                }
                None => {
                    self.resume();
                    self.sleep();
                }
            }
        }
    }

    fn accept(&mut self, call: Request) {
        let Some(id) = call.id() else {
            match call.method() {
                "$/cancelRequest" => {
                    self.refuse(Error::request_cancelled, |it| cancels(&call, it.id()))
                }
                "textDocument/didChange" => {
                    self.refuse(Error::content_modified, |it| points_into(it, &call))
                }
                _ => {}
            }
            return self.dispatch(call);
        };
        let cancelled = self.queue.iter().any(
            |event| matches!(event, Event::Message(Incoming::Call(later)) if cancels(later, Some(id))),
        );
        if cancelled {
            return transport::send(&Response::from_error(id.clone(), Error::request_cancelled()));
        }
        if call.method() == "shutdown" {
            self.refuse(Error::request_cancelled, |_| true);
        }
        self.settle();
        let needs = NEED_INDEX.contains(&call.method());
        let awaited = self.service.inner().session().workspace.awaited_index();
        match awaited
            .filter(|_| !self.shut_down && (needs || PREFER_INDEX.contains(&call.method())))
        {
            Some((generation, since)) => {
                self.waiting.push(Waiting {
                    request: call,
                    generation,
                    until: (!needs).then(|| since + GRACE),
                });
            }
            None => self.dispatch(call),
        }
    }

    /// Brings the analysis up to date, then answers the requests whose wait is over.
    fn resume(&mut self) {
        self.settle();
        let finished = self.service.inner().session().workspace.finished_index();
        let is_due = |it: &mut Waiting| {
            it.generation <= finished || it.until.is_some_and(|it| it <= Instant::now())
        };
        for due in self.waiting.extract_if(.., is_due).collect::<Vec<_>>() {
            self.dispatch(due.request);
        }
    }

    fn settle(&mut self) {
        if self.shut_down {
            return;
        }
        self.with_session(Session::analyze);
        let first_index = {
            let workspace = &self.service.inner().session().workspace;
            workspace.awaited_index().filter(|_| workspace.finished_index() == 0)
        };
        self.quiet_until =
            first_index.map(|(_, since)| since + GRACE).filter(|&it| Instant::now() < it);
        if self.quiet_until.is_none() {
            self.with_session(Session::publish);
        }
    }

    fn sleep(&mut self) {
        let deadline = self.waiting.iter().filter_map(|it| it.until).chain(self.quiet_until).min();
        self.queue.extend(match deadline {
            Some(deadline) => {
                self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => Some(self.events.recv().unwrap_or(Event::EndOfInput)),
        });
    }

    fn refuse(&mut self, error: fn() -> Error, which: impl Fn(&Request) -> bool) {
        for refused in self.waiting.extract_if(.., |it| which(&it.request)) {
            let id = refused.request.id().cloned().unwrap_or(Id::Null);
            transport::send(&Response::from_error(id, error()));
        }
    }

    fn dispatch(&mut self, call: Request) {
        let is_shutdown = call.method() == "shutdown";
        let id = call.id().cloned();
        let response = answer(id, || self.service.call(call));
        if let Some(response) = response {
            self.shut_down |= is_shutdown && response.is_ok();
            transport::send(&response);
        }
    }

    /// A panic has already been printed to standard error, which editors keep as the server's log.
    fn with_session(&self, work: impl FnOnce(&mut Session)) {
        let _ = catch_unwind(AssertUnwindSafe(|| work(&mut self.service.inner().session())));
    }
}

/// No handler awaits anything, so one poll completes it. A panic becomes this request's error.
fn answer<F, E>(id: Option<Id>, handler: impl FnOnce() -> F) -> Option<Response>
where
    F: Future<Output = Result<Option<Response>, E>>,
{
    let poll = || pin!(handler()).poll(&mut Context::from_waker(Waker::noop()));
    match catch_unwind(AssertUnwindSafe(poll)) {
        Ok(Poll::Ready(Ok(response))) => response,
        _ => id.map(|id| Response::from_error(id, Error::internal_error())),
    }
}

fn cancels(notification: &Request, id: Option<&Id>) -> bool {
    notification.method() == "$/cancelRequest"
        && notification.params().is_some_and(|params| params["id"] == serde_json::json!(id))
}

/// Whether the request names a place in the document that the notification changes.
fn points_into(request: &Request, change: &Request) -> bool {
    request.params().zip(change.params()).is_some_and(|(request, change)| {
        request["textDocument"]["uri"] == change["textDocument"]["uri"]
            && (request["position"].is_object() || request["range"].is_object())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_one_request_and_leaves_the_session_usable() {
        async fn failing(server: &Server) -> Result<Option<Response>, ()> {
            let _session = server.session();
            panic!("a bug in a handler")
        }
        let server = Server::new(Session::new(drop));
        let response = answer(Some(Id::Number(7)), || failing(&server));
        assert_eq!(response, Some(Response::from_error(Id::Number(7), Error::internal_error())));
        assert!(server.session().symbols("").is_empty());
    }
}
