//! What sort of text stands at a place in a file.

use skillsift_syntax::prose::FolderKind;
use skillsift_syntax::shell::{Fence, program_name};
use skillsift_syntax::{BlockKind, LazyMarkdown, Markdown, Span};

use crate::words::{Words, base_name, clip, line_near};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Prose,
    /// A code span.
    Inline,
    Shell,
    Windows,
    Script(Dialect),
    /// JSON, YAML and the like, in which a value may be a command.
    Data,
    /// A code block that does not say what it holds.
    Unlabelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Comments start with `#`. Also Ruby and Perl.
    Python,
    /// Comments are as in C. Also TypeScript, PHP, Go and the like.
    JavaScript,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub span: Span,
    pub language: Language,
}

/// What a file is for, going by its path within the package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// What a host itself reads: `SKILL.md`, a manifest, hooks.
    Main,
    /// Any other page, script or data.
    Bundled,
    Sample,
    Test,
    /// A changelog, which quotes commands without asking for them.
    History,
    /// In some program's own format, which has no reader here.
    Foreign,
}

impl Role {
    fn of(path: &str) -> Self {
        const PAGES: Words = Words("md|mdx|mdc|markdown|txt|text|rst|adoc|org|prompt|tmpl|tpl|j2");
        let name = base_name(path);
        let (folders, lower) = (&path[..path.len() - name.len()], name.to_ascii_lowercase());
        let is_set_up = folders.is_empty() || Words("agents/|commands/|hooks/|.").starts(folders);
        if FolderKind::Fixture.is_in(folders)
            || Words("test_|test-|test.").starts(&lower)
            || Words(".test.|.tests.|_test.|.spec.").occurs_in(&lower)
        {
            Self::Test
        } else if Words("changelog.|changes.|history.|release_notes.|release-notes.").starts(&lower)
            && PAGES.has(extension(&lower))
        {
            Self::History
        } else if FolderKind::Sample.is_in(folders) || Words("sample|example").starts(&lower) {
            Self::Sample
        } else if lower == "skill.md" || is_set_up && Words(".json|.toml|.yaml|.yml").ends(&lower) {
            Self::Main
        } else if name.trim_start_matches('.').contains('.')
            && !PAGES.has(extension(&lower))
            && language_of(extension(name)).is_none()
        {
            Self::Foreign
        } else {
            Self::Bundled
        }
    }
}

pub(crate) struct Document<'a> {
    pub role: Role,
    pub text: &'a str,
    /// `Prose` for Markdown and plain text.
    pub language: Language,
    pub markdown: &'a LazyMarkdown<'a>,
}

/// The language for a file's extension or a fence's label.
fn language_of(label: &str) -> Option<Language> {
    const LANGUAGES: &[(Words, Language)] = &[
        (Words("py|pyw|python|python3|rb|ruby|pl|perl|r"), Language::Script(Dialect::Python)),
        (
            Words(
                "js|mjs|cjs|jsx|ts|mts|cts|tsx|javascript|typescript|node|php|go|rs|rust|java|kt|\
                 kotlin|cs|csharp|swift|c|cpp|h|dart|scala|groovy|vue|svelte",
            ),
            Language::Script(Dialect::JavaScript),
        ),
        (
            Words(
                "json|jsonc|jsonl|json5|yaml|yml|toml|xml|xsd|plist|ini|cfg|conf|csv|tsv|html|htm|\
                 svg|css|scss|sql|hcl|tf|ipynb|lock|env|service|mermaid|dockerfile|makefile",
            ),
            Language::Data,
        ),
    ];
    match Fence::of(label) {
        Some(Fence::Shell) => return Some(Language::Shell),
        Some(Fence::Windows) => return Some(Language::Windows),
        _ => {}
    }
    let label = clip(label, 16).to_ascii_lowercase();
    LANGUAGES.iter().find(|(labels, _)| labels.has(&label)).map(|(_, language)| *language)
}

/// The language of a file. Its `#!` line counts for more than its name.
pub(crate) fn file_language(name: &str, text: &str) -> Language {
    let by_name = language_of(extension(name));
    let Some(program) = interpreter(name, text) else { return by_name.unwrap_or(Language::Prose) };
    language_run_by(&program)
        .or(by_name.filter(|it| *it != Language::Data))
        .unwrap_or(Language::Shell)
}

/// What a file is, such as "a notebook", if it is code that no reader here understands.
pub fn unread_language(name: &str, text: &str) -> Option<String> {
    const ENDINGS: Words = Words(
        "lua|tcl|awk|nu|jl|ex|exs|erl|hs|clj|el|lisp|zig|nim|vbs|vbe|wsf|hta|ahk|applescript|csh|\
         tcsh|xsh|gd",
    );
    if let Some(program) = interpreter(name, text) {
        let is_unknown = language_run_by(&program).is_none();
        return is_unknown.then(|| format!("a script for `{}`", clip(&program, 32)));
    }
    let ending = clip(extension(name), 16).to_ascii_lowercase();
    match ending.as_str() {
        "ipynb" => Some("a notebook".into()),
        _ if ENDINGS.has(&ending) && base_name(name).contains('.') => {
            Some(format!("a `.{ending}` script"))
        }
        _ => None,
    }
}

fn extension(name: &str) -> &str {
    base_name(name).rsplit('.').next().unwrap_or_default()
}

/// The program of the `#!` line: `uv` for `#!/usr/bin/env -S uv run --script`.
fn interpreter(name: &str, text: &str) -> Option<String> {
    let line = clip(text.trim_start_matches('\u{feff}').strip_prefix("#!")?, 256).lines().next()?;
    // Rust's `#![allow(..)]` names no program.
    if line.starts_with('[') || extension(name).eq_ignore_ascii_case("md") {
        return None;
    }
    let words =
        line.split_whitespace().filter(|word| !word.starts_with('-') && !word.contains('='));
    let mut programs = words.map(program_name);
    programs.find(|program| !Words("env|npx|bunx|busybox").has(program)).map(String::from)
}

fn language_run_by(program: &str) -> Option<Language> {
    match program {
        "bun" | "deno" | "nodejs" | "ts-node" | "zx" => language_of("js"),
        "uv" | "uvx" | "pipx" | "pypy" | "pypy3" | "rscript" => language_of("py"),
        _ => language_of(program).filter(|it| *it != Language::Data),
    }
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, markdown: &'a LazyMarkdown<'a>) -> Self {
        Self {
            role: Role::of(name),
            text: markdown.text(),
            language: file_language(name, markdown.text()),
            markdown,
        }
    }

    /// The parsed Markdown, if `offset` is in the body of a Markdown file.
    pub fn markdown_at(&self, offset: usize) -> Option<&'a Markdown> {
        (self.language == Language::Prose && offset >= self.markdown.start())
            .then(|| self.markdown.get())
    }

    /// Whether it is a page that a skill refers to, as opposed to the skill itself.
    pub fn is_reference(&self) -> bool {
        self.language == Language::Prose && self.role != Role::Main
    }

    pub fn body_start(&self) -> usize {
        self.markdown.start()
    }

    pub fn region(&self, offset: usize) -> Region {
        if self.language != Language::Prose {
            let span = Span::of(self.text, self.text.trim_start_matches('\u{feff}'));
            return Region { span, language: self.language };
        }
        let line =
            || Region { span: line_near(self.text, offset, 2048), language: Language::Prose };
        let Some(markdown) = self.markdown_at(offset) else { return line() };
        if let Some(span) = markdown.code_span_at(offset) {
            return Region { span, language: Language::Inline };
        }
        match markdown.block_at(offset).map(|block| (block.span, block.kind)) {
            Some((_, BlockKind::Code { language, content, .. })) if content.contains(offset) => {
                let language = language_of(&self.text[language]).unwrap_or(Language::Unlabelled);
                Region { span: content, language }
            }
            Some((span, _)) => Region { span, language: Language::Prose },
            None => line(),
        }
    }
}
