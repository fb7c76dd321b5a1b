//! Reading what a comment asks for, and reporting one that cannot do it.

use skillsift_hosts::Severity;
use skillsift_model::{Document, suggest, words};
use skillsift_syntax::Span;

use super::comment::{Comment, MARK, comments};
use super::{Suppression, is_protected};
use crate::configuration::INVALID_SUPPRESSION;
use crate::{Category, Context, Finding, Selector};

/// What other linters say for `allow`.
const OTHER_VERBS: [&str; 5] = ["ignore", "disable", "suppress", "skip", "noqa"];

/// Keeps the suppressions of one of the item's files for its summary. A stranger's are not read.
pub(crate) fn read(cx: &mut Context<'_>, path: &str, text: &str) {
    if cx.item.is_untrusted() || memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_none() {
        return;
    }
    // A main file is Markdown unless its name says otherwise.
    let format = Document::format_by_name(path).unwrap_or(cx.document.format);
    let document = Document::parse(path, text, format);
    let Reading { suppressions, mistakes } = Reading::of(&document);
    cx.suppressions.extend(suppressions);
    for mistake in mistakes {
        let Finding { rule, severity, location, message, help, fix, .. } = mistake;
        let reported = cx.report_in(&document.file, rule, severity, location.span, message);
        (reported.help, reported.fix) = (help, fix);
    }
}

#[derive(Default)]
pub(super) struct Reading {
    pub(super) suppressions: Vec<Suppression>,
    mistakes: Vec<Finding>,
}

impl Reading {
    pub(super) fn of(document: &Document<'_>) -> Self {
        let mut reading = Self::default();
        comments(document).for_each(|comment| reading.add(document, &comment));
        reading
    }

    fn add(&mut self, document: &Document<'_>, comment: &Comment) {
        let text = document.text();
        let said = text[comment.words].trim_start_matches([':', '-', ' ']);
        let is_verb = |character: char| character.is_ascii_alphabetic() || "-_".contains(character);
        let (verb, rest) = said.split_at(said.find(|c| !is_verb(c)).unwrap_or(said.len()));
        let listed = rest.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let Some((names, reason)) = listed.filter(|_| matches!(verb, "allow" | "allow-file"))
        else {
            let first = verb.split(['-', '_']).next().unwrap_or_default();
            let verbs = OTHER_VERBS.into_iter().chain(["allow"]);
            if listed.is_some() || suggest::nearest(first, verbs).is_some() {
                let meant = if verb.ends_with("file") { "allow-file" } else { "allow" };
                let names = listed.map_or("rule-name", |(names, _)| names);
                let form = words::code(&format!("skillsift: {meant}[{names}] the reason"));
                let message = "skillsift cannot read this comment, so it suppresses nothing";
                self.mistake(document, comment.span, message).help(format!("write {form}"));
            }
            return;
        };
        let lines = (verb == "allow").then(|| comment.subject(document));
        let removal = (!names.contains(',')).then(|| comment.removal(text));
        let before = self.mistakes.len();
        for name in names.splitn(Selector::all().count(), ',') {
            let span = Span::of(text, name).trimmed(text);
            if let Some(selector) = self.selector(document, span) {
                let location = document.file.locate(span);
                self.suppressions.push(Suppression { selector, location, lines, removal });
            }
        }
        if self.mistakes.len() == before && !reason.contains(char::is_alphanumeric) {
            let mistake = self.mistake(document, comment.span, "this suppression gives no reason");
            mistake.help("say why after the `]`").severity = Severity::Note;
        }
    }

    fn selector(&mut self, document: &Document<'_>, span: Span) -> Option<Selector> {
        let name = &document.text()[span];
        let Some(selector) = Selector::named(name) else {
            let message = match name {
                "" => "a rule's name is missing here".to_owned(),
                _ => format!("there is no rule or category {}", words::code(name)),
            };
            let mistake = self.mistake(document, span, message);
            match suggest::nearest(name, Selector::all().map(|(known, _)| known)) {
                Some(near) => mistake.suggest_instead(span, near),
                None => mistake.help("`skillsift explain` lists them"),
            };
            return None;
        };
        let protected = match selector {
            Selector::Rule(rule) => is_protected(rule),
            other => other == Selector::Category(Category::Screening),
        };
        if protected {
            let message =
                format!("a comment cannot silence `{name}`, since the file is not trusted");
            self.mistake(document, span, message)
                .help("accept the finding in the project's skillsift.toml or baseline");
        }
        (!protected).then_some(selector)
    }

    fn mistake(
        &mut self,
        document: &Document<'_>,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        let location = document.file.locate(span);
        self.mistakes.push_mut(Finding::new(
            INVALID_SUPPRESSION,
            Severity::Warning,
            location,
            message,
        ))
    }
}
