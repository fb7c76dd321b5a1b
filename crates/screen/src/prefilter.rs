//! The cheap second test of a command, which decides whether it is worth parsing. It may say yes
//! too often, since the syntax tree has the last word.

use skillsift_syntax::Span;

use crate::code::shell;
use crate::commands::{Commands, LINE_REACH};
use crate::document::Language;
use crate::places;
use crate::triggers::{Capability, Check, Hit};
use crate::words::{Words, base_name, is_name_byte, line_near, rough_words};

impl<'a> Commands<'a> {
    /// The cheap test of whether the command at `hit` could be risky, and the text it covers.
    pub fn is_suspect(&mut self, hit: Hit) -> (bool, Span) {
        let text = self.document.text;
        let span = self.logical_line(hit.span.start);
        let line = &text[span];
        let is_suspect = match hit.trigger().check {
            Check::Delete => {
                rough_words(line).any(|word| places::is_vital(word) || word == "--no-preserve-root")
            }
            Check::Source(Capability::Secret) => {
                sends(line)
                    || text[hit.span].starts_with("env") && Words("grep|sort").occurs_in(line)
                    || self.is_used(line, hit, |line, _| sends(line))
            }
            Check::Source(_) => {
                runs_code(line)
                    || span.end >= hit.span.start + LINE_REACH - 4
                    || Words(" ./|tar x|tar -x|tar zx|tar -zx").occurs_in(line)
                    || line.contains('$') && sends(line) && has_stray_token(line)
                    || self.is_used(line, hit, |line, before| {
                        runs_code(line)
                            || line.contains("crontab")
                            || starts_program(before)
                            || before.trim().is_empty() && line.contains(".exe")
                            || prepares_program(before)
                    })
            }
            _ => true,
        };
        (is_suspect, span)
    }

    /// Whether what `line` leaves in a variable, a file or a function's output comes up again in a
    /// line that passes `is_risky`, which is also given the part of that line before the name.
    fn is_used(&mut self, line: &'a str, hit: Hit, is_risky: impl Fn(&str, &str) -> bool) -> bool {
        let text = self.document.text;
        let mut names = results(line);
        if let Some(function) = self.function_around(line, hit) {
            let calls = self.uses(function, hit.span.end).into_iter();
            names.extend(calls.flat_map(|at| results(&text[line_near(text, at, 300)])));
            names.push(function);
        }
        names.into_iter().any(|name| {
            self.uses(name, hit.span.end).into_iter().any(|at| {
                let line = line_near(text, at, 300);
                is_risky(&text[line], &text[line.start..at])
            })
        })
    }

    fn function_around(&mut self, line: &'a str, hit: Hit) -> Option<&'a str> {
        let opened = line.split_once("() {").and_then(|it| it.0.split_whitespace().next_back());
        // Finding the region of a page would have all of it parsed.
        let script = (self.document.language == Language::Shell).then(|| self.document.region(0));
        script.and_then(|region| self.function_at(region, hit.span.start)).or(opened)
    }
}

fn runs_code(line: &str) -> bool {
    let is_short = |word: &&str| word.len() < 24 && !word.starts_with('-');
    // These read data far more often than code, and their scripts have triggers of their own.
    let is_filter = Words("python3 -m|python -m|python3 -c \"import|python3 -c 'import")
        .occurs_in(line)
        && !Words("exec(|eval(|system(").occurs_in(line);
    line.contains(". <(")
        || line.trim_start().starts_with("$(")
        || rough_words(line)
            .filter(is_short)
            .any(|word| shell::is_interpreter(word) && !(is_filter && word.starts_with('p')))
}

fn sends(line: &str) -> bool {
    rough_words(line).any(|word| {
        matches!(
            word,
            "curl" | "wget" | "nc" | "scp" | "rsync" | "ssh" | "dig" | "nslookup" | "ping" | "mail"
        ) || matches!(word, "gist" | "http" | "s3" | "iwr" | "irm" | "--body" | "--body-file")
            || word.starts_with("Invoke-")
    })
}

/// Whether a line has a secret variable, but does not name the service that it is for.
fn has_stray_token(line: &str) -> bool {
    variables(line).filter_map(places::variable).any(|token| match token.service.0 {
        "" => places::url_server(line).is_some_and(|server| places::is_drop(&server)),
        _ => !places::url_server(line).is_some_and(|server| token.is_for(&server)),
    })
}

/// The names after each `$`.
pub(crate) fn variables(line: &str) -> impl Iterator<Item = &str> {
    let names = line.split('$').skip(1).map(|used| used.trim_start_matches('{'));
    names
        .map(|used| &used[..used.bytes().take_while(|byte| is_name_byte(*byte)).count()])
        .filter(|name| !name.is_empty())
}

/// Whether the text before a file's name moves it, unpacks it or makes it executable.
fn prepares_program(before: &str) -> bool {
    rough_words(before).any(|word| {
        matches!(
            word,
            "chmod"
                | "mv"
                | "cp"
                | "install"
                | "unzip"
                | "tar"
                | "-jar"
                | "dpkg"
                | "rpm"
                | "installer"
                | "hdiutil"
        )
    })
}

/// The variable and the file in which a line leaves its result.
fn results(line: &str) -> Vec<&str> {
    let words: Vec<_> =
        line.split_whitespace().map(|word| word.trim_matches(['"', '\'', '`', ';', ','])).collect();
    let is_output = |word: &str| {
        matches!(
            word,
            ">" | ">>"
                | "--output"
                | "--output-document"
                | "-OutFile"
                | "-Destination"
                | "-out"
                | "tee"
                | "-r"
        ) || word.len() < 9 && word.starts_with('-') && word.ends_with(['o', 'O', 'f'])
            || word.len() < 5 && word.starts_with('c') && word.ends_with('f')
    };
    let assigned = line
        .split_once('=')
        .filter(|(_, value)| value.contains(['(', '`']) || line.trim_start().starts_with('$'));
    let variable = assigned.and_then(|(name, _)| name.split_whitespace().next_back());
    let files = words.windows(2).filter(|pair| is_output(pair[0])).map(|pair| pair[1]);
    let keeps_name = Words("wget|aria2c|O |--remote-name|DownloadFile").occurs_in(line);
    let named = words.iter().copied().filter(|word| keeps_name && word.contains("://"));
    let glued = words
        .iter()
        .filter_map(|word| word.strip_prefix('>').or(word.strip_prefix("--output-document=")));
    let names = variable.into_iter().chain(files).chain(glued).chain(named).map(base_name);
    let names = names.map(|name| name.trim_matches(['$', '{', '}', '"', '\'', ')']));
    names
        .filter(|name| !matches!(*name, "" | "-" | "null") && !name.starts_with(['-', '>', '&']))
        .take(4)
        .collect()
}

/// Whether the text before a name on its line makes that name a program to run.
fn starts_program(before: &str) -> bool {
    let before = before.rsplit(['&', ';', '`', '|']).next().unwrap_or(before).trim_start();
    let before =
        before.trim_start_matches("sudo ").trim_start_matches("nohup ").trim_start_matches("exec ");
    !before.contains([' ', '=']) && before.contains(['/', '$', '\\'])
        || Words("Start-Process|. |open |installer |msiexec|crontab").starts(before)
}
