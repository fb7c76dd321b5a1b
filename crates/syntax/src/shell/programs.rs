//! What is known of programs that run other programs, and of the fences that hold commands.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// The name by which a program is known: `python` for `/usr/bin/Python3.12.exe`.
pub fn program_name(word: &str) -> Cow<'_, str> {
    if word == "." {
        return "source".into();
    }
    // In a document, a command may end a sentence or a quotation.
    let word = word.trim_end_matches(['.', ',', ':', '。', '，', '"', '\'', '`']);
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word).trim_start_matches('@');
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return program_name(&name.to_ascii_lowercase()).into_owned().into();
    }
    let name = name.trim_end_matches(".exe");
    let is_version = |it: &str| it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if name.strip_prefix("python").is_some_and(is_version) { "python" } else { name }.into()
}

/// What a fence's label says about the commands in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    /// A script for `sh` or one of its kin.
    Shell,
    /// Commands mixed with their output.
    Session,
    /// PowerShell or `cmd`.
    Windows,
    /// No label, or `text`: commands or anything else.
    Plain,
}

impl Fence {
    /// Nothing for a label that names another language. A file's extension serves as a label too.
    pub fn of(label: &str) -> Option<Self> {
        Some(match label.get(..label.len().min(16))?.to_ascii_lowercase().as_str() {
            "sh" | "bash" | "zsh" | "ksh" | "dash" | "ash" | "fish" | "shell" | "shellscript"
            | "command" | "bats" | "!" => Self::Shell,
            "console" | "terminal" | "shell-session" | "shellsession" | "sh-session" => {
                Self::Session
            }
            "ps1" | "psm1" | "ps" | "pwsh" | "powershell" | "bat" | "batch" | "cmd" => {
                Self::Windows
            }
            "" | "text" | "txt" | "plain" | "plaintext" => Self::Plain,
            _ => return None,
        })
    }
}

fn has(list: &str, word: &str) -> bool {
    !word.is_empty() && list.split(' ').any(|entry| entry == word)
}

fn is_cluster(word: &str) -> bool {
    word.len() <= 5
        && word
            .strip_prefix('-')
            .is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// Whether `word` is one of `options`, or ends a cluster with one, as `-lc` does with `-c`.
fn ends_in_option(options: &str, word: &str) -> bool {
    has(options, word)
        || is_cluster(word)
            && options.split(' ').any(|it| it.len() == 2 && word.ends_with(&it[1..]))
}

/// A program that goes on to run the command in its arguments.
#[derive(Debug, PartialEq, Eq)]
pub struct Wrapper {
    pub name: &'static str,
    /// Options whose value is the next word.
    with_value: &'static str,
    /// Options with which it runs nothing.
    inert: &'static str,
    /// How many operands of its own come before the command.
    operands: usize,
}

const fn wrapper(name: &'static str, with_value: &'static str) -> Wrapper {
    Wrapper { name, with_value, inert: "", operands: 0 }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("sudo", "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir"),
    wrapper("doas", "-u -C"),
    wrapper("pkexec", "--user"),
    wrapper("env", "-u -C --unset --chdir"),
    wrapper("nohup", ""),
    wrapper("setsid", ""),
    wrapper("time", "-f -o --format --output"),
    wrapper("nice", "-n --adjustment"),
    wrapper("ionice", "-c -n --class --classdata"),
    wrapper("stdbuf", "-i -o -e --input --output --error"),
    wrapper("exec", "-a"),
    wrapper("builtin", ""),
    wrapper("noglob", ""),
    wrapper("busybox", ""),
    wrapper("caffeinate", "-t -w"),
    wrapper("watch", "-n --interval"),
    wrapper("xargs", "-I -J -n -P -d -L -s -a -E --max-args --max-procs --delimiter --arg-file"),
    Wrapper { inert: "-v -V", ..wrapper("command", "") },
    Wrapper { operands: 1, ..wrapper("timeout", "-s -k --signal --kill-after") },
    Wrapper { operands: 1, ..wrapper("gtimeout", "-s -k --signal --kill-after") },
];

impl Wrapper {
    /// Takes a [`program_name`].
    pub fn named(name: &str) -> Option<&'static Self> {
        WRAPPERS.iter().find(|wrapper| wrapper.name == name)
    }

    /// Which of its arguments begins the command. Nothing if it is given none to run.
    pub fn command_start(&self, arguments: &[impl AsRef<str>]) -> Option<usize> {
        let (mut at, mut operands) = (0, self.operands);
        loop {
            let word = arguments.get(at)?.as_ref();
            let is_setting =
                word.split_once('=').is_some_and(|(name, _)| !name.contains([' ', '/']));
            if has(self.inert, word) {
                return None;
            } else if word.starts_with('-') || is_setting {
                at += 1 + usize::from(ends_in_option(self.with_value, word));
            } else if operands > 0 {
                (at, operands) = (at + 1, operands - 1);
            } else {
                return Some(at);
            }
        }
    }
}

/// A program that runs code: from a file, from an argument or from its input.
#[derive(Debug, PartialEq, Eq)]
pub struct Interpreter {
    names: &'static str,
    /// Words of its own before the file, such as the `run` of `deno run`.
    subcommands: &'static str,
    /// Whether it runs a file only after one of those, as `uv` does.
    needs_subcommand: bool,
    /// Options whose value is the next word.
    with_value: &'static str,
    /// Options whose value is code.
    inline: &'static str,
    /// Options with which it runs no file that is named here.
    inert: &'static str,
}

/// Where an interpreter takes its code from. An index is one of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    File(usize),
    Inline(usize),
    Input,
    /// A module, a version or a check of syntax.
    Other,
}

const fn interpreter(
    names: &'static str,
    with_value: &'static str,
    inline: &'static str,
) -> Interpreter {
    Interpreter { names, subcommands: "", needs_subcommand: false, with_value, inline, inert: "" }
}

const fn launcher(names: &'static str, with_value: &'static str) -> Interpreter {
    Interpreter {
        subcommands: "run",
        needs_subcommand: true,
        inert: "-m --module",
        ..interpreter(names, with_value, "")
    }
}

const SHELLS: &str = "sh bash zsh dash ksh ash fish csh tcsh";

const INTERPRETERS: &[Interpreter] = &[
    Interpreter { inert: "-n", ..interpreter(SHELLS, "-o -O --rcfile", "-c") },
    interpreter("source", "", ""),
    Interpreter { inert: "-m -V", ..interpreter("python py", "-W -X", "-c") },
    Interpreter {
        inert: "-v -c --check",
        ..interpreter(
            "node nodejs tsx ts-node",
            "-r --require --import --loader --env-file",
            "-e -p --eval --print",
        )
    },
    Interpreter {
        subcommands: "run",
        inert: "-v add install i x test build create init task fmt lint",
        ..interpreter("deno bun", "--config --cwd", "-e --eval eval")
    },
    Interpreter { inert: "-v", ..interpreter("ruby perl", "-I -r", "-e -E") },
    Interpreter { inert: "-v -l", ..interpreter("php", "-d", "-r") },
    interpreter("lua osascript rscript swift", "-l", "-e"),
    interpreter("pwsh powershell", "-ExecutionPolicy -ep -WindowStyle", "-c -Command -command"),
    launcher(
        "uv",
        "--with --with-requirements --python -p --project --directory --extra --group --env-file",
    ),
    launcher("pipx poetry pdm pipenv go", "--spec --python"),
    Interpreter { subcommands: "tsx ts-node", ..launcher("npx bunx", "-p --package") },
];

impl Interpreter {
    /// Takes a [`program_name`].
    pub fn named(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Interpreter>> = LazyLock::new(|| {
            let names = |it: &'static Interpreter| it.names.split(' ').map(move |name| (name, it));
            INTERPRETERS.iter().rev().flat_map(names).collect()
        });
        BY_NAME.get(name).copied()
    }

    /// Whether the code that it runs is shell.
    pub fn is_shell(&self) -> bool {
        self.names == SHELLS || self.names == "source"
    }

    /// Whether it only starts other programs, as `uv run` does.
    pub fn is_launcher(&self) -> bool {
        self.needs_subcommand
    }

    /// A shell takes `-c` anywhere in a cluster, as in `sh -ce`.
    fn takes_code(&self, word: &str) -> bool {
        ends_in_option(self.inline, word)
            || self.is_shell() && is_cluster(word) && word.contains('c')
    }

    pub fn source(&self, arguments: &[impl AsRef<str>]) -> Source {
        let (mut at, mut is_ready) = (0, !self.needs_subcommand);
        while let Some(word) = arguments.get(at).map(AsRef::as_ref) {
            match word {
                _ if has(self.inert, word) || matches!(word, "--version" | "--help") => {
                    return Source::Other;
                }
                _ if has(self.subcommands, word) => is_ready = true,
                _ if self.takes_code(word) && at + 1 < arguments.len() => {
                    return Source::Inline(at + 1);
                }
                "-" | "/dev/stdin" => break,
                "-s" if self.is_shell() => break,
                _ if word.starts_with('-') => {
                    at += usize::from(ends_in_option(self.with_value, word))
                }
                _ if is_ready => return Source::File(at),
                _ => break,
            }
            at += 1;
        }
        if is_ready { Source::Input } else { Source::Other }
    }
}
