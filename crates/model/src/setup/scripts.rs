//! The files that a command starts, and the variables that it needs.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use skillsift_hosts::{Kind, VariableMeaning};
use skillsift_syntax::shell::{
    self, Command, Interpreter, PartKind, Quoting, Source, Word, program_name,
};
use skillsift_syntax::{Node, Span};

use crate::snapshot::EntryKind;
use crate::{Document, Item, Scope, Target, Tree, decode, manifest, path};

/// How often `sh -c` may stand inside `sh -c`, or one variable's default inside another's.
const MAX_NESTING: usize = 4;
/// A larger script is a bundle, whose text says little about one hook.
const MAX_TEXT_BYTES: usize = 128 << 10;

/// A path in a command.
#[derive(Clone, Debug)]
pub struct Script {
    pub span: Span,
    pub anchor: Anchor,
    /// The path from the anchor.
    pub below: String,
    /// The variable that the word starts with.
    pub variable: Option<VariableUse>,
    /// Where the host looks, if that is among the files at hand.
    pub wanted: Option<String>,
    /// The regular file that is there, with no link in its path.
    pub found: Option<String>,
    /// For a path from the project that leads to nothing, that file of the skill or the package.
    pub beside: Option<String>,
    pub used: ScriptUse,
    /// The command tests for a file, so its author expects one to be absent at times.
    pub is_optional: bool,
    text: OnceLock<Option<String>>,
}

/// Where a path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    WorkingFolder,
    Project,
    Package,
    Skill,
    Home,
    FileSystem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptUse {
    /// It is the program, and needs its execute bit.
    Executed,
    Interpreted,
    Argument,
}

#[derive(Clone, Debug)]
pub struct VariableUse {
    pub name: String,
    /// With its `$` and its braces.
    pub span: Span,
    /// `None` where no shell reads it.
    pub quoting: Option<Quoting>,
}

impl Script {
    /// The file that the author means.
    pub fn file(&self) -> Option<&str> {
        self.found.as_deref().or(self.beside.as_deref())
    }

    pub fn text(&self, tree: &Tree) -> Option<&str> {
        let read = || {
            let bytes = tree.source().read(self.file()?, MAX_TEXT_BYTES).ok()?;
            Some(decode(&bytes).text.into_owned())
        };
        self.text.get_or_init(read).as_deref()
    }

    pub(super) fn run_on_windows(&mut self) {
        if self.used == ScriptUse::Executed {
            self.used = ScriptUse::Interpreted;
        }
    }
}

/// The folders from which the paths of one file start.
#[derive(Clone, Debug)]
pub struct Places {
    /// `None` in a package or the home directory, whose commands run in any project.
    pub project: Option<String>,
    pub package: Option<String>,
    pub skill: Option<String>,
    home: Option<String>,
    boundary: Arc<str>,
}

impl Places {
    pub fn of(tree: &Tree, item: &Item, targets: &[Target]) -> Self {
        let (skill, boundary) = (item.has_bundle().then(|| item.folder().into()), &item.boundary);
        let mut places =
            Self { project: None, package: None, skill, home: None, boundary: boundary.clone() };
        for root in targets.iter().filter_map(Target::root) {
            let base = Some(root.base.to_string());
            match root.scope {
                Scope::Project => places.project = base,
                Scope::Package(_) => places.package = base,
                Scope::User => places.home = tree.home().map(Into::into),
            }
        }
        if item.kind == Kind::Manifest && path::stem(&item.path) != "marketplace" {
            places.package = Some(manifest::root(&item.path).into());
        }
        if targets.is_empty() {
            // A stray `hooks/hooks.json` or `.mcp.json`, in a plugin that has no manifest.
            let (folder, name) = (item.folder(), path::name(item.folder()));
            let is_own = name == "hooks" || name.starts_with('.');
            places.package = Some(if is_own { path::folder(folder) } else { folder }.into());
            places.project.clone_from(&places.package);
        }
        places
    }

    fn folder(&self, anchor: Anchor) -> Option<&str> {
        match anchor {
            Anchor::WorkingFolder | Anchor::Project => self.project.as_deref(),
            Anchor::Package => self.package.as_deref(),
            Anchor::Skill => self.skill.as_deref(),
            Anchor::Home => self.home.as_deref(),
            Anchor::FileSystem => None,
        }
    }
}

/// A path, by where it starts.
type Place = (Anchor, String);
/// From a range of a command to where that is written in the file.
type Locate<'l> = &'l dyn Fn(Span) -> Span;

pub(super) struct Finder<'a> {
    tree: &'a Tree,
    document: &'a Document<'a>,
    places: &'a Places,
    /// `None` after a `cd` to an unknown place.
    folder: Option<Place>,
    assigned: FxHashMap<String, Option<Place>>,
    has_shell: bool,
    tests_files: bool,
    scripts: Vec<Script>,
    variables: Vec<VariableUse>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(tree: &'a Tree, document: &'a Document<'a>, places: &'a Places) -> Self {
        Self {
            tree,
            document,
            places,
            folder: Some((Anchor::WorkingFolder, String::new())),
            assigned: FxHashMap::default(),
            has_shell: false,
            tests_files: false,
            scripts: Vec::new(),
            variables: Vec::new(),
        }
    }

    pub(super) fn enter(&mut self, folder: &str) {
        self.folder = self.place(folder, 0);
    }

    pub(super) fn finish(mut self) -> (Vec<Script>, Vec<VariableUse>) {
        self.scripts.iter_mut().for_each(|script| script.is_optional = self.tests_files);
        self.variables.retain(|variable| !self.assigned.contains_key(&variable.name));
        (self.scripts, self.variables)
    }

    pub(super) fn shell(&mut self, node: &Node<'_>) {
        let text = node.string().unwrap_or_default();
        let map = self.document.string_map(node);
        self.has_shell = true;
        self.script(text, Span::of(text, text), &|span| map.span(span), 0);
    }

    pub(super) fn program(&mut self, nodes: &[&Node<'_>]) {
        let words: Vec<_> = nodes.iter().filter_map(|node| node.text()).collect();
        if let Some(index) = inline_shell(&words) {
            return self.shell(nodes[index]);
        }
        let (mut line, mut ends) = (String::new(), Vec::new());
        for word in words {
            line.extend([&*quote(word), " "]);
            ends.push(line.len());
        }
        let node_at = |span: Span| ends.partition_point(|&end| end <= span.start);
        let locate = |span| nodes[node_at(span).min(nodes.len() - 1)].inner_span();
        self.script(&line, Span::of(&line, &line), &locate, 0);
        self.variables.clear();
    }

    fn script(&mut self, text: &str, region: Span, locate: Locate<'_>, nesting: usize) {
        for command in shell::parse_in(text, region).commands() {
            for assignment in &command.assignments {
                let place = self.place(&assignment.value.value(text), 0);
                self.assigned.insert(text[assignment.name].into(), place);
            }
            self.variables.extend(command.all_words().flat_map(|it| needed(text, it, locate)));
            let words = command.unwrapped(text);
            let values: Vec<_> = words.iter().map(|word| word.value(text)).collect();
            match values.first().map(|program| &**program) {
                Some("cd" | "pushd") => self.enter(values.get(1).map_or("~", |to| to)),
                Some("read") => {
                    self.assigned.extend(values.iter().map(|it| (it.to_string(), None)))
                }
                Some("[" | "[[" | "test") => {
                    let is_test = |word: &str| ["-f", "-x", "-e", "-r", "-s", "-d"].contains(&word);
                    self.tests_files |= values.iter().any(|word| is_test(word));
                }
                None | Some("echo" | "printf") => {}
                _ => match inline_shell(&values).map(|index| &words[index].parts[..]) {
                    Some(parts @ [first, ..]) if nesting < MAX_NESTING => {
                        let last = parts[parts.len() - 1].span.end;
                        self.script(text, Span::new(first.span.start, last), locate, nesting + 1);
                    }
                    _ => self.command(text, command, locate),
                },
            }
        }
    }

    fn command(&mut self, text: &str, command: &Command, locate: Locate<'_>) {
        let interpreted = command.script(text).map(|word| word.span);
        let words = command.unwrapped(text);
        // `uv run --directory server main.py` starts somewhere else.
        let moves = |word: &Word| {
            let option = word.value(text);
            ["--directory", "--cwd", "--project", "-C"].iter().any(|it| option.starts_with(it))
        };
        let is_moved = words.iter().any(moves);
        for (index, word) in words.iter().enumerate() {
            let value = as_path(word, text);
            let used = match index {
                _ if interpreted == Some(word.span) && value.contains(['.', '/']) => {
                    ScriptUse::Interpreted
                }
                0 if value
                    .rsplit(')')
                    .next()
                    .is_some_and(|it| it.contains('/') && !it.contains(' ')) =>
                {
                    ScriptUse::Executed
                }
                _ if value.starts_with('$') => ScriptUse::Argument,
                _ => continue,
            };
            let Some((anchor, below)) = self.place(&value, 0) else { continue };
            if below.is_empty() || (is_moved && anchor == Anchor::WorkingFolder) {
                continue;
            }
            let variable = leading_variable(&value).and_then(|(name, ..)| {
                let at = word.span.start + text[word.span].find('$')?;
                let length = leading_variable(&text[at..word.span.end])?.2;
                let quoting = self.has_shell.then(|| word.quoting_at(at));
                Some(VariableUse { name: name.into(), span: locate(Span::at(at, length)), quoting })
            });
            let within = |folder: Option<&str>| {
                let file = path::resolve(folder?, &below);
                path::is_within(&file, &self.places.boundary).then_some(file)
            };
            let existing = |file: &str| {
                let found = self.tree.resolve(file, &self.places.boundary).ok()?;
                (found.kind == EntryKind::File).then_some(found.path)
            };
            let wanted = within(self.places.folder(anchor));
            let found = wanted.as_deref().and_then(existing);
            let others = [Anchor::Skill, Anchor::Package].into_iter();
            // A plugin's hook runs in any project, which has none of the plugin's scripts.
            let may_be_own = anchor == Anchor::WorkingFolder
                || anchor == Anchor::Project && wanted.is_none() && used != ScriptUse::Argument;
            let beside = others
                .filter(|_| may_be_own && found.is_none())
                .find_map(|other| existing(&within(self.places.folder(other))?));
            let (span, is_optional, text) = (locate(word.span), false, OnceLock::new());
            let script = Script {
                span,
                anchor,
                below,
                variable,
                wanted,
                found,
                beside,
                used,
                is_optional,
                text,
            };
            self.scripts.push(script);
        }
    }

    /// `"$CLAUDE_PROJECT_DIR"/a.sh` is `a.sh` from the project. `$X/a.sh` and `*.sh` are nowhere.
    fn place(&self, written: &str, nesting: usize) -> Option<Place> {
        let written = written.replace("${/}", "/").replace("${pathSeparator}", "/");
        let at = |anchor| (anchor, String::new());
        let ((anchor, folder), rest) = if let Some(inner) = written.strip_prefix("$(") {
            match inner.split_once(')')? {
                ("pwd", rest) => (self.folder.clone()?, rest),
                (command, rest) if command.starts_with("git rev-parse --show-toplevel") => {
                    (at(Anchor::Project), rest)
                }
                _ => return None,
            }
        } else if let Some((name, default, length)) = leading_variable(&written) {
            let place = match name {
                _ if let Some(assigned) = self.assigned.get(name) => assigned.clone(),
                "HOME" | "userHome" => Some(at(Anchor::Home)),
                "PWD" => self.folder.clone(),
                _ => anchor_of(name).map(at),
            };
            let by_default = || self.place(default.filter(|_| nesting < MAX_NESTING)?, nesting + 1);
            (place.or_else(by_default)?, &written[length..])
        } else if let Some(rest) = written.strip_prefix('~') {
            (at(Anchor::Home), rest)
        } else if written.starts_with('/') {
            (at(Anchor::FileSystem), &*written)
        } else {
            let (anchor, folder) = self.folder.clone()?;
            return is_plain(&written).then(|| (anchor, joined(&folder, &written)));
        };
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        is_plain(rest).then(|| (anchor, joined(&folder, rest)))
    }
}

/// A word's value, in which `.\tools\lint.ps1` is a path for Windows and holds no escapes.
fn as_path<'t>(word: &Word, text: &'t str) -> Cow<'t, str> {
    let written = &text[word.span];
    match written.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphanumeric)) {
        true => written.replace('\\', "/").replace(['"', '\''], "").into(),
        false => word.value(text),
    }
}

fn is_plain(path: &str) -> bool {
    !path.contains(['$', '`', '*', '{', '%', '\\', ':', '<', '\n'])
}

fn joined(folder: &str, rest: &str) -> String {
    let names = folder.split('/').chain(rest.split('/'));
    names.filter(|name| !matches!(*name, "" | ".")).collect::<Vec<_>>().join("/")
}

/// Which word holds the commands of `sh -c`.
fn inline_shell(words: &[impl AsRef<str>]) -> Option<usize> {
    let interpreter = Interpreter::named(&program_name(words.first()?.as_ref()))?;
    match interpreter.source(&words[1..]) {
        Source::Inline(index) if interpreter.is_shell() && index + 1 < words.len() => {
            Some(index + 1)
        }
        _ => None,
    }
}

/// The variables of a word that have no default.
fn needed(text: &str, word: &Word, locate: Locate<'_>) -> Vec<VariableUse> {
    let variables = word.parts.iter().filter_map(|part| match part.kind {
        PartKind::Variable { name, modifier: None } => Some(VariableUse {
            name: text[name].into(),
            span: locate(part.span),
            quoting: Some(part.quoting),
        }),
        _ => None,
    });
    variables.collect()
}

/// The name, the default and the length of the `$NAME` or `${NAME:-default}` that `text` starts with.
fn leading_variable(text: &str) -> Option<(&str, Option<&str>, usize)> {
    let rest = text.strip_prefix('$')?;
    let Some(inner) = rest.strip_prefix('{') else {
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = &rest[..length.unwrap_or(rest.len())];
        return (!name.is_empty()).then_some((name, None, name.len() + 1));
    };
    let mut depth = 1;
    let end = inner.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    let (name, default) = inner[..end].split_once(":-").unzip();
    Some((name.unwrap_or(&inner[..end]), default, end + 3))
}

/// What any host means by a variable.
fn anchor_of(name: &str) -> Option<Anchor> {
    let for_hooks = skillsift_hosts::all().iter().map(|host| &host.hooks.variables);
    let for_servers = skillsift_hosts::profiles()
        .filter_map(|(_, profile)| Some(&profile.setup.servers.as_ref()?.variables));
    let known = for_hooks.chain(for_servers).find_map(|variables| variables.get(name));
    let in_body = || {
        let spelt = format!("${{{name}}}");
        skillsift_hosts::profiles().find_map(|(_, profile)| profile.body.variables.get(&spelt))
    };
    Some(match known.or_else(in_body)?.means? {
        VariableMeaning::SkillFolder => Anchor::Skill,
        VariableMeaning::PackageRoot => Anchor::Package,
        VariableMeaning::ProjectRoot => Anchor::Project,
    })
}

/// `word` as a shell must be given it. A `${NAME}` stays a variable, as the host fills it in.
pub(super) fn quote(word: &str) -> Cow<'_, str> {
    let is_bare = |c: char| c.is_alphanumeric() || "-_./:=@,+%${}".contains(c);
    match !word.is_empty() && word.chars().all(is_bare) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")).into(),
    }
}
