//! Mistakes in `skillsift.toml`, each with its place and what was probably meant.

use ignore::gitignore::GitignoreBuilder;
use skillsift_hosts::Severity;
use skillsift_model::{Document, Edit, suggest, words};
use skillsift_rules::configuration::INVALID_CONFIGURATION;
use skillsift_rules::{Finding, MAX_FINDINGS};
use skillsift_syntax::{Entry, Node, ProblemKind, Span, Value};

use super::shape::{FILE, Key, Names, Shape, VERSION};

pub(super) struct Mistakes<'a> {
    document: &'a Document<'a>,
    pub(super) found: Vec<Finding>,
    /// The file is in a later format, so none of it can be relied on.
    pub(super) too_new: bool,
}

impl<'a> Mistakes<'a> {
    pub(super) fn of(document: &'a Document<'a>) -> Self {
        let mut mistakes = Self { document, found: Vec::new(), too_new: false };
        let version = document.data().get("version");
        if let Some(Node { value: Value::Integer(number), span, .. }) = version
            && number.parse::<u64>().is_ok_and(|number| number > VERSION.into())
        {
            let message =
                format!("this file has format {number}, and this skillsift reads {VERSION}");
            mistakes.add(*span, message).help("upgrade skillsift");
            mistakes.too_new = true;
        } else if let Some(problem) = document.parsed().and_then(|parsed| parsed.problems.first()) {
            let cause = match &problem.kind {
                ProblemKind::Other(cause) => cause,
                _ => "it cannot be read",
            };
            mistakes.add(problem.span, format!("this is not valid TOML: {cause}"));
        } else {
            mistakes.value(document.data(), FILE, "");
        }
        mistakes
    }

    pub(super) fn add(&mut self, span: Span, message: String) -> &mut Finding {
        self.found.truncate(MAX_FINDINGS - 1);
        let location = self.document.file.locate(span);
        self.found.push_mut(Finding::new(INVALID_CONFIGURATION, Severity::Error, location, message))
    }

    fn value(&mut self, node: &Node<'_>, shape: Shape, key: &str) {
        match (shape, &node.value) {
            (Shape::Version, Value::Integer("1")) => {}
            (Shape::Text | Shape::Pattern, Value::String(text)) if text.trim().is_empty() => {
                self.add(node.span, format!("`{key}` cannot hold empty text"));
            }
            (Shape::Text, Value::String(_)) => {}
            (Shape::Address, Value::String(address)) => {
                let rest = address.strip_prefix("*.").unwrap_or(address);
                if rest.is_empty() || rest.contains([' ', '*', ',']) {
                    self.add(
                        node.inner_span(),
                        format!("{} names no server", words::code(address)),
                    )
                    .help("write a server's name, `*.` before a name, or the start of a URL");
                }
            }
            (Shape::Pattern, Value::String(pattern)) => {
                if let Err(error) = GitignoreBuilder::new(".").add_line(None, pattern) {
                    self.add(node.inner_span(), error.to_string());
                }
            }
            (Shape::Pin, Value::String(pin))
                if pin.len() == 64
                    && pin.bytes().all(|c| matches!(c, b'0'..=b'9' | b'a'..=b'f')) => {}
            (Shape::Name(names), Value::String(name)) => self.name(name, node.inner_span(), names),
            (Shape::List(item), Value::List(items)) => {
                items.iter().for_each(|one| self.value(one, *item, key));
            }
            (Shape::Severities, Value::Map(entries)) => {
                for entry in entries {
                    self.name(&entry.key, entry.key_span, Names::Rule);
                    self.value(&entry.value, Shape::Name(Names::Severity), &entry.key);
                }
            }
            (Shape::Table(groups), Value::Map(_)) => self.table(node, groups, key),
            _ => self.wrong_type(node, shape, key),
        }
    }

    fn wrong_type(&mut self, node: &Node<'_>, shape: Shape, key: &str) {
        let wanted = match shape {
            Shape::Version => "the number 1".to_owned(),
            Shape::Pin => "the 64 digits that `check` prints with the finding".to_owned(),
            Shape::List(Shape::Table(_)) => format!("tables, each under a line `[[{key}]]`"),
            Shape::List(_) => "a list".to_owned(),
            Shape::Severities | Shape::Table(_) => "a table here".to_owned(),
            Shape::Text | Shape::Pattern | Shape::Address | Shape::Name(_) => {
                "text in quotes here".to_owned()
            }
        };
        let in_brackets = format!("[{}]", &self.document.text()[node.span]);
        let mistake = self.add(node.span, format!("{} takes {wanted}", words::code(key)));
        if matches!(
            shape,
            Shape::List(Shape::Text | Shape::Pattern | Shape::Address | Shape::Name(_))
        ) && node.string().is_some()
        {
            mistake.help(format!("write {}", words::code(&in_brackets)));
            mistake.safe_fix("Put it in brackets", Edit::replace(node.span, in_brackets));
        }
    }

    fn name(&mut self, name: &str, span: Span, names: Names) {
        let known = names.all();
        if known.contains(&name) {
            return;
        }
        let mistake = self.add(span, format!("there is no {} {}", names.noun(), words::code(name)));
        let mut longer =
            known.iter().copied().filter(|one| name.len() > 3 && one.starts_with(name));
        match (suggest::nearest(name, known.iter().copied()).or_else(|| longer.next()), names) {
            (Some(meant), _) => mistake.suggest_instead(span, meant),
            (None, Names::Rule) => mistake.help("`skillsift explain` lists them"),
            (None, Names::Severity) if matches!(name, "off" | "ignore" | "none" | "allow") => {
                mistake.help("to switch a rule off, list it under `ignore`")
            }
            (None, _) => mistake.help(choices(known)),
        };
    }

    fn table(&mut self, node: &Node<'_>, groups: &[&[Key]], table: &str) {
        let keys: Vec<_> = groups.iter().copied().flatten().collect();
        let mut present = Vec::new();
        for entry in node.entries() {
            match keys.iter().find(|key| key.name == entry.key) {
                Some(key) => {
                    self.value(&entry.value, key.shape, key.name);
                    present.push(key.name);
                }
                None => present.extend(self.unknown_key(entry, &keys, table)),
            }
        }
        for key in keys.iter().filter(|key| key.required && !present.contains(&key.name)) {
            self.add(node.span, format!("this `[[{table}]]` has no `{}`", key.name));
        }
    }

    /// Returns the key that was meant.
    fn unknown_key(
        &mut self,
        entry: &Entry<'_>,
        keys: &[&Key],
        table: &str,
    ) -> Option<&'static str> {
        let written = &*entry.key;
        let by_alias = keys.iter().find(|key| {
            key.aliases.iter().any(|alias| suggest::same_but_for_spelling(alias, written))
        });
        let names = keys.iter().map(|key| key.name);
        let meant = suggest::nearest(written, names.clone()).or(by_alias.map(|key| key.name));
        let owner =
            if table.is_empty() { super::FILE_NAME.into() } else { format!("`[[{table}]]`") };
        let mistake =
            self.add(entry.key_span, format!("{owner} has no key {}", words::code(written)));
        match meant {
            Some(meant) => mistake.suggest_instead(entry.key_span, meant),
            None => mistake.help(choices(names)),
        };
        meant
    }
}

fn choices<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    format!("use {}", words::list(names.into_iter().map(words::code), "or"))
}
