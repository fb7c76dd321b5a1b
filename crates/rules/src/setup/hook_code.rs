//! The code that a hook runs: its command, and the scripts that this starts.

use std::borrow::Cow;

use skillsift_model::Tree;
use skillsift_model::setup::Start;
use skillsift_model::words::code;
use skillsift_syntax::{Span, line_at, shell};

const IMPORTS: [&str; 5] = ["require('.", "require(\".", "from '.", "from \".", "sys.path"];
const REFUSALS: [&str; 9] = [
    "blocked",
    "blocking",
    "block:",
    "denied",
    "forbidden",
    "not allowed",
    "refus",
    "rejected",
    "prohibited",
];
/// These say that an error stops nothing, or are errors of the hook itself.
const NOT_REFUSALS: [&str; 5] =
    ["non-blocking", "not block", "without block", "permission denied", "connection refused"];
const TO_ERROR: [&str; 6] = [">&2", "stderr", "console.error", "console.warn", "logg", "::error"];
/// How much text before an exit may give its reason.
const LINES_BEFORE: usize = 5;
const PRINT_CALLS: [&str; 3] = ["print(", "console.log(", "console.error("];
/// So many places where a hook prints are read, and so many bytes of each.
const MAX_PRINTS: usize = 256;
const MAX_PRINTED: usize = 400;

pub(super) struct HookCode<'s>(pub Vec<Piece<'s>>);

pub(super) struct Piece<'s> {
    /// What a message calls it.
    pub subject: String,
    /// Where the hook names it.
    pub span: Span,
    pub text: Cow<'s, str>,
}

impl<'s> HookCode<'s> {
    pub fn of(tree: &Tree, start: &'s Start) -> Self {
        let command = Piece {
            subject: "the command".into(),
            span: start.span,
            text: start.action.text().into(),
        };
        let scripts = start.programs().filter_map(|script| {
            Some(Piece {
                subject: code(&script.below),
                span: script.span,
                text: script.text(tree)?.into(),
            })
        });
        Self([command].into_iter().chain(scripts).collect())
    }

    pub fn text(&self) -> HookText {
        let lines = self.0.iter().rev().flat_map(|it| it.text.lines()).map(without_comment);
        HookText(Vec::from_iter(lines).join("\n").to_ascii_lowercase())
    }

    pub fn has_any(&self, signs: &[&str]) -> bool {
        self.0.iter().any(|piece| signs.iter().any(|sign| piece.text.contains(sign)))
    }

    /// Whether it takes in code from another file, which may do what it seems to lack.
    pub fn includes_more(&self) -> bool {
        self.sources_more() || self.has_any(&IMPORTS)
    }

    /// Whether a shell does so, which lets that file set its variables too.
    pub fn sources_more(&self) -> bool {
        const LEADS: [&str; 7] = ["", "if", "elif", "then", "else", "do", "!"];
        let mut commands =
            self.0.iter().flat_map(|it| it.text.split(['\n', ';', '&', '|', '{', '(', ')']));
        commands.any(|it| {
            let mut words = it.split([' ', '\t']).filter(|word| !LEADS.contains(word));
            matches!(words.next(), Some("source" | "."))
                && words.next().is_some_and(|file| file.contains(['/', '$', '.', '"']))
        })
    }
}

/// The command that opens `line`, unless a pipe or a file takes its output.
fn echoed(line: &str) -> Option<&str> {
    let script = shell::parse(line);
    let [only] = &script.pipelines.first()?.commands[..] else { return None };
    let keeps_to_a_stream =
        |it: &shell::Redirect| line[it.span].contains(">&") || line[it.span].contains("/dev/std");
    only.redirects.iter().all(keeps_to_a_stream).then(|| &line[only.span])
}

/// Only a comment that holds no quote is told from text, so `echo "a # b"` keeps its end.
fn without_comment(line: &str) -> &str {
    let start = line.trim_start();
    if ["#", "//", "* ", "/*"].iter().any(|it| start.starts_with(it))
        && !["/*)", "* )"].iter().any(|arm| start.starts_with(arm))
        || start.starts_with("\"\"\"") && start.len() > 6
    {
        return "";
    }
    let comment = [" # ", " // "].iter().filter_map(|it| line.split_once(it)).next();
    comment.filter(|it| !it.1.contains(['"', '\''])).map_or(line, |it| it.0)
}

/// All of a hook's code, in lower case and without its comments.
pub(super) struct HookText(pub String);

impl HookText {
    pub fn has(&self, words: &[&str]) -> bool {
        words.iter().any(|it| self.0.contains(it))
    }

    /// What it prints on standard output or standard error, each from the word that prints it on.
    pub fn printed(&self) -> impl Iterator<Item = &str> {
        let rest = |(at, _): (usize, &str)| {
            self.0[at..self.0.floor_char_boundary(at + MAX_PRINTED)].lines().next()
        };
        let starting = move |word| self.0.match_indices(word).take(MAX_PRINTS).filter_map(rest);
        let calls = PRINT_CALLS.into_iter().flat_map(starting);
        ["echo", "printf"].into_iter().flat_map(starting).filter_map(echoed).chain(calls)
    }

    pub fn prints(&self) -> bool {
        self.printed().next().is_some()
            || self.has(&["print ", "println", "log(", "log \"", "cat <<"])
    }

    pub fn prints_errors(&self) -> bool {
        self.has(&TO_ERROR)
    }

    /// Where `exit 1`, `sys.exit(1)`, `process.exitCode = 1` or `return 1` stands, for `digit` 1.
    pub fn exits(&self, digit: char) -> impl Iterator<Item = usize> {
        let text = &self.0;
        let returns_code = digit == '2' || text.contains("exit(main(");
        let returns = text.match_indices("return").filter(move |_| returns_code);
        text.match_indices("exit").chain(returns).filter_map(move |(at, word)| {
            let rest =
                text[at + word.len()..].trim_start_matches("code").trim_start_matches("_code");
            let rest = rest.trim_start_matches([' ', '(', '=']).strip_prefix(digit)?;
            (!rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '>')).then_some(at)
        })
    }

    /// Whether an exit takes its code from a variable or an expression, which may well be 2.
    pub fn computes_exit(&self) -> bool {
        let is_computed = |(at, word): (usize, &str)| {
            let code = self.0[at + word.len()..].trim_start_matches([' ', '"']);
            code.starts_with(|c: char| c == '$' || c == '_' || c.is_ascii_lowercase())
                && !code.starts_with("main(")
                && (word != "exit " || code.starts_with('$'))
                && !self.0[at..].starts_with("exit(\"")
        };
        ["exit ", "exit(", "exitcode ="].iter().any(|it| self.0.match_indices(it).any(is_computed))
    }

    /// Whether the lines before an exit with this code speak of a refusal.
    pub fn refuses_with(&self, digit: char) -> bool {
        // Python's `sys.exit("why")` exits with code 1.
        let with_reason = self.0.match_indices("sys.exit(").filter(|(at, it)| {
            digit == '1' && self.0[at + it.len()..].trim_start_matches('f').starts_with(['"', '\''])
        });
        let with_reason = with_reason.map(|(at, _)| line_at(&self.0, at).end);
        self.exits(digit).chain(with_reason).any(|at| {
            let before = &self.0[self.0.ceil_char_boundary(at.saturating_sub(600))..at];
            let near =
                &before[before.rmatch_indices('\n').nth(LINES_BEFORE).map_or(0, |it| it.0)..];
            REFUSALS.iter().any(|it| near.contains(it))
                && !NOT_REFUSALS.iter().any(|it| near.contains(it))
        })
    }
}
