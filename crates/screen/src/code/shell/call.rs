//! One run of a program: its arguments, read by the usual conventions, and its input.

use crate::code::value::{Origin, Value};
use crate::words::Words;

pub(super) struct Call<'a> {
    pub program: &'a str,
    pub arguments: &'a [Value],
    pub input: &'a Value,
}

/// The arguments sorted into options, each with any value, and operands.
#[derive(Default)]
pub(super) struct Arguments {
    pub options: Vec<(String, Value)>,
    pub operands: Vec<Value>,
}

impl Call<'_> {
    /// Sorts the arguments, given the options that take a value. `-abc` stands for `-a -b -c`.
    pub fn sorted(&self, with_value: Words) -> Arguments {
        let mut sorted = Arguments::default();
        let mut arguments = self.arguments.iter();
        while let Some(argument) = arguments.next() {
            let text = argument.text.as_str();
            let attached =
                |text: &str| Value { text: text.into(), origin: argument.origin.clone() };
            if text == "-" || !text.starts_with('-') {
                sorted.operands.push(argument.clone());
            } else if text.starts_with("--") {
                sorted.options.push(match text.split_once('=') {
                    Some((name, value)) => (name.into(), attached(value)),
                    None if with_value.has(text) => {
                        (text.into(), arguments.next().cloned().unwrap_or_default())
                    }
                    None => (text.into(), Value::default()),
                });
            } else {
                for (index, letter) in text.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    if !with_value.has(&name) {
                        sorted.options.push((name, Value::default()));
                        continue;
                    }
                    let value = match &text[index + letter.len_utf8()..] {
                        "" => arguments.next().cloned().unwrap_or_default(),
                        rest => attached(rest),
                    };
                    sorted.options.push((name, value));
                    break;
                }
            }
        }
        sorted
    }

    /// Whether one of `words` is an argument, exactly.
    pub fn has(&self, words: Words) -> bool {
        self.arguments.iter().any(|argument| words.has(&argument.text))
    }

    /// The argument after one of `words`.
    pub fn after(&self, words: Words) -> Option<&Value> {
        self.arguments.iter().skip_while(|argument| !words.has(&argument.text)).nth(1)
    }

    /// The arguments joined by spaces.
    pub fn line(&self) -> Value {
        Value::joined(self.arguments, " ")
    }

    /// The origin of everything that the program is given.
    pub fn given(&self) -> Origin {
        let mut origin = self.line().origin;
        origin.merge(&self.input.origin);
        origin
    }
}

impl Arguments {
    pub fn has(&self, names: Words) -> bool {
        self.value(names).is_some()
    }

    pub fn value(&self, names: Words) -> Option<&Value> {
        self.values(names).next()
    }

    pub fn values(&self, names: Words) -> impl Iterator<Item = &Value> {
        self.options.iter().filter(move |(name, _)| names.has(name)).map(|(_, value)| value)
    }

    pub fn operand(&self, index: usize) -> &str {
        self.operands.get(index).map_or("", |operand| &operand.text)
    }
}
