//! The main loop. One thread handles every message in order, so no edit can overtake another.
//!
//! Analysis runs when the queue is empty or a request needs it, so a burst of edits is checked once and a stale
//! result is never computed. Only indexing runs elsewhere; a request that needs it is set aside meanwhile.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{io, thread};

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Id, Request, Response, Result};

use crate::dispatch::{self, IndexUse};
use crate::session::Session;
use crate::transport::{self, Incoming};
use crate::workspace::Update;

/// How long answers wait for an index that is being built. Most are done well within it, and then no
/// answer is incomplete.
const GRACE: Duration = Duration::from_millis(250);

const NOT_INITIALIZED: ErrorCode = ErrorCode::ServerError(-32002);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

enum Event {
    Message(Incoming),
    Workspace(Update),
    EndOfInput,
}

struct Waiting {
    request: Request,
    /// The index that it waits for.
    generation: u64,
    until: Option<Instant>,
}

struct Scheduler {
    session: Session,
    events: Receiver<Event>,
    queue: VecDeque<Event>,
    waiting: Vec<Waiting>,
    /// Until then, diagnostics are kept back for the first index.
    quiet_until: Option<Instant>,
    phase: Phase,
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
    let session = Session::new(move |update| drop(sender.send(Event::Workspace(update))));
    let (queue, waiting) = Default::default();
    let mut scheduler =
        Scheduler { session, events, queue, waiting, quiet_until: None, phase: Phase::Starting };
    scheduler.run();
    if scheduler.phase == Phase::ShutDown { ExitCode::SUCCESS } else { ExitCode::FAILURE }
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
                Some(Event::Message(Incoming::Reply(id))) => self.session.take_reply(&id),
                Some(Event::Workspace(update)) => {
                    self.with_session(|session| session.take(update));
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
                    // An editor does not ask again for a list that is refused while the user types on.
                    self.answer_waiting(|it| it.request.method() == "textDocument/completion");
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
        let index_use = dispatch::index_use(call.method());
        let waits = self.phase == Phase::Running && index_use != IndexUse::None;
        match self.session.workspace.awaited_index().filter(|_| waits) {
            Some((generation, since)) => {
                self.waiting.push(Waiting {
                    request: call,
                    generation,
                    until: (index_use == IndexUse::Prefers).then(|| since + GRACE),
                });
            }
            None => self.dispatch(call),
        }
    }

    /// Brings the analysis up to date, then answers the requests whose wait is over.
    fn resume(&mut self) {
        self.settle();
        let finished = self.session.workspace.finished_index();
        let is_due = |it: &mut Waiting| {
            it.generation <= finished || it.until.is_some_and(|it| it <= Instant::now())
        };
        self.answer_waiting(is_due);
    }

    fn answer_waiting(&mut self, is_due: impl FnMut(&mut Waiting) -> bool) {
        for due in self.waiting.extract_if(.., is_due).collect::<Vec<_>>() {
            self.dispatch(due.request);
        }
    }

    fn settle(&mut self) {
        if self.phase != Phase::Running {
            return;
        }
        self.with_session(Session::analyze);
        let workspace = &self.session.workspace;
        let first_index = workspace.awaited_index().filter(|_| workspace.finished_index() == 0);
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
        let (method, id, params) = call.into_parts();
        let params = params.unwrap_or_default();
        match id {
            Some(id) => transport::send(&Response::from_parts(id, self.answer(&method, params))),
            None if self.phase == Phase::Running => {
                let handle = || dispatch::notification(&mut self.session, &method, params);
                if let Err(error) = guarded(handle) {
                    eprintln!("skillsift: {method}: {error}");
                }
            }
            None => {}
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value> {
        match (self.phase, method) {
            (Phase::Running, "initialize") | (Phase::ShutDown, _) => Err(Error::invalid_request()),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, _) | (Phase::Starting, "initialize") => {
                let result = guarded(|| dispatch::request(&mut self.session, method, params))?;
                self.phase = Phase::Running;
                Ok(result)
            }
            (Phase::Starting, _) => Err(Error {
                message: "the server is not initialized".into(),
                ..Error::new(NOT_INITIALIZED)
            }),
        }
    }

    fn with_session(&mut self, work: impl FnOnce(&mut Session)) {
        let _ = catch_unwind(AssertUnwindSafe(|| work(&mut self.session)));
    }
}

/// A panic becomes this message's error. It has already been printed to standard error, which editors keep as
/// the server's log.
fn guarded<T>(handler: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(handler)).unwrap_or_else(|_| Err(Error::internal_error()))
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
    fn a_panic_costs_one_request() {
        assert_eq!(guarded::<()>(|| panic!("a bug in a handler")), Err(Error::internal_error()));
    }
}
