//! Follows values through Python, JavaScript and similar code, from where they come from to where
//! they are run, sent or stored.
//!
//! This is no full parser. It reads assignments, calls and member chains in file order, and reads
//! the file again when a function of its own was handed, or returned, something that matters.

mod calls;
mod expression;
mod folding;
mod statement;
mod tokens;

use foldhash::HashMap;
use skillsift_syntax::Span;

use self::folding::{LARGE_SCRIPT, Watch};
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::document::Dialect;
use crate::{Kind, Level};

/// How often a file is read at most, which is how many of its own functions a value may pass.
const MAX_PASSES: usize = 8;
/// In a large script each pass costs more, and unrelated values meet in the same helpers.
const MAX_PASSES_IF_LARGE: usize = 3;
/// A minified bundle has more tokens than this in all, and more on an average line.
const BUNDLE_TOKENS: usize = 20_000;
const BUNDLE_TOKENS_A_LINE: usize = 50;
/// The text of a value that is only known by its origin, as the shell reader will see it.
const PASSED: &str = "${_passed}";

struct Reader<'a> {
    flow: &'a mut Flow,
    text: &'a str,
    dialect: Dialect,
    /// Whether findings point into `text`, as opposed to at a command that holds it.
    has_spans: bool,
    input: Origin,
    variables: HashMap<String, Value>,
    /// The names that the open functions have declared, each with what it meant outside.
    shadowed: Vec<(String, Option<Value>)>,
    /// What a local name stands for, such as `sp` for `subprocess`.
    imports: HashMap<String, String>,
    functions: HashMap<String, Function>,
    /// The function whose definition came last.
    current: String,
    /// What a callback written at this point is called with.
    ambient: Value,
    learned: Learned,
    /// A minifier gives thousands of functions the same few names, so a call cannot be told its own.
    is_bundle: bool,
    /// In a large script, the names for which a folded function is read.
    watched: Option<HashMap<String, Watch>>,
    has_socket: bool,
    /// The last string, if it was `-c`, after which a shell takes a command in any language's library.
    command_flag: Option<Span>,
    printed: Origin,
}

#[derive(Default)]
struct Function {
    arguments: Vec<Value>,
    result: Value,
    /// In this pass.
    was_read: bool,
    was_called: bool,
}

/// What a pass over the file found out about its functions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Learned {
    Nothing,
    /// Only before it was needed. A function may still have used a variable that is set below it.
    InTime,
    TooLate,
}

/// Reads the code in `region` of a file.
pub(crate) fn run(flow: &mut Flow, text: &str, region: Span, dialect: Dialect) {
    Reader::new(flow, text, dialect).read(region);
}

/// Reads code that is given on a command line, and returns what it prints.
pub(crate) fn run_inline(flow: &mut Flow, code: &str, dialect: Dialect, input: &Value) -> Value {
    let mut reader = Reader::new(flow, code, dialect);
    reader.has_spans = false;
    reader.input = input.origin.clone();
    reader.read(Span::at(0, code.len()));
    reader.printed.into()
}

impl<'a> Reader<'a> {
    fn new(flow: &'a mut Flow, text: &'a str, dialect: Dialect) -> Self {
        Self {
            flow,
            text,
            dialect,
            has_spans: true,
            input: Origin::default(),
            variables: HashMap::default(),
            shadowed: Vec::new(),
            imports: HashMap::default(),
            functions: HashMap::default(),
            current: String::new(),
            ambient: Value::default(),
            learned: Learned::Nothing,
            is_bundle: false,
            watched: None,
            has_socket: false,
            command_flag: None,
            printed: Origin::default(),
        }
    }

    fn read(&mut self, region: Span) {
        let tokens = if self.dialect == Dialect::JavaScript && region.len() >= LARGE_SCRIPT {
            self.start_watching();
            let marks = folding::marks(self.text, region);
            tokens::folded_tokens(self.text, region, self.dialect, |body| {
                let next = marks.get(marks.partition_point(|mark| *mark < body.start));
                next.is_none_or(|mark| *mark >= body.end)
            })
        } else {
            tokens::tokens(self.text, region, self.dialect)
        };
        let count = tokens::count(&tokens);
        let lines = || memchr::memchr_iter(b'\n', self.text[region].as_bytes()).count();
        self.is_bundle = count > BUNDLE_TOKENS && count / (lines() + 1) > BUNDLE_TOKENS_A_LINE;
        if self.is_bundle {
            self.flow.span = Span::empty(region.start);
            let message = "is a minified bundle, so values were not followed between its functions";
            self.flow.report(Kind::Unreadable, Level::Note, message.to_owned());
        }
        let known = self.flow.behaviours.len();
        for pass in 0..if self.watched.is_some() { MAX_PASSES_IF_LARGE } else { MAX_PASSES } {
            self.flow.behaviours.truncate(known);
            self.learned = Learned::Nothing;
            self.functions
                .values_mut()
                .for_each(|it| (it.was_read, it.was_called) = (false, false));
            self.block(&tokens, 0);
            if self.learned < if pass == 0 { Learned::InTime } else { Learned::TooLate } {
                return;
            }
        }
        if self.has_spans {
            self.flow.span = Span::empty(region.start);
        }
        let message = "passes a value through more of its functions than are followed";
        self.flow.report(Kind::Unreadable, Level::Note, message.to_owned());
    }
}

/// A value of which only the origin is known.
fn passed(origin: Origin) -> Value {
    Value { text: if origin.is_plain() { String::new() } else { PASSED.into() }, origin }
}
