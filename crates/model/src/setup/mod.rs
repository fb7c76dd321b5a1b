//! What a file sets up: hooks, MCP servers, settings that run commands, permission rules, and
//! switches for skills, agents and plugins.
//!
//! [`Setup::of`] reads one file, of any kind and in any host's spelling. [`files`] gives those of a
//! project, a home directory or a package, each parsed once.

pub mod configured;
mod files;
pub mod guards;
pub mod hooks;
mod scripts;
pub mod servers;
mod settings;

use skillsift_hosts::{Capability, Decision, State, Switched};
use skillsift_syntax::{Node, Span};

pub use files::{SetupFile, files, ignored_at_top, is_ignored, layer, passes_mcp_file};
pub(crate) use files::{manifest, members, place};
pub use scripts::{Anchor, Places, Script, ScriptUse, VariableUse};
pub use settings::{Setting, settings_at};

use crate::{Document, Item, Target, Tree};

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// In the order of the file.
    pub starts: Vec<Start>,
    pub rules: Vec<PermissionRule>,
    pub switches: Vec<Switch>,
}

/// Something that a host does with no prompt.
#[derive(Clone, Debug)]
pub struct Start {
    pub trigger: Trigger,
    pub action: Action,
    /// The value that holds the command, the address or the prompt.
    pub span: Span,
    /// The files that the command names.
    pub scripts: Vec<Script>,
    /// The variables that a shell command needs from its environment.
    pub variables: Vec<VariableUse>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// A `!` line, which runs as its file loads.
    Load,
    Hook {
        event: String,
        matcher: Option<String>,
    },
    /// An MCP server, which starts with the session.
    Server {
        name: String,
        name_span: Span,
    },
    /// Such as `statusLine.command`.
    Setting {
        key: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Shell(String),
    /// A program and its arguments, with no shell.
    Program(Vec<String>),
    /// The address that the host contacts.
    Request(String),
    /// Text for a model to judge the event by.
    Prompt(String),
    /// A tool of an MCP server.
    Tool(String),
}

/// `Bash(git *)` in a list, or one pattern of a tool in a map.
#[derive(Clone, Debug)]
pub struct PermissionRule {
    pub decision: Decision,
    /// Always as `Tool` or `Tool(specifier)`, unless it is malformed.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub of: Switched,
    /// A name, a pattern with `*` or, for Codex, a path. `None` stands for all.
    pub name: Option<String>,
    pub state: State,
    /// The name, or else the value.
    pub span: Span,
}

impl Setup {
    pub fn of(tree: &Tree, item: &Item, document: &Document<'_>, targets: &[Target]) -> Self {
        let mut setup = Self::default();
        if !item.kind.has(Capability::Commands) {
            return setup;
        }
        let mut reader = Reader { tree, item, document, targets, places: None, setup: &mut setup };
        hooks::read(&mut reader);
        servers::read(&mut reader);
        settings::read(&mut reader);
        setup.starts.sort_by_key(|start| start.span);
        setup.starts.dedup_by_key(|start| start.span);
        setup
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.starts.iter().flat_map(|start| &start.scripts)
    }

    /// The name of each MCP server, and where it is written.
    pub fn servers(&self) -> impl Iterator<Item = (&str, Span)> {
        self.starts.iter().filter_map(|start| match &start.trigger {
            Trigger::Server { name, name_span } => Some((name.as_str(), *name_span)),
            _ => None,
        })
    }
}

impl Start {
    /// The scripts that the command runs, without those that it only hands to a program.
    pub fn programs(&self) -> impl Iterator<Item = &Script> {
        self.scripts.iter().filter(|script| script.used != ScriptUse::Argument)
    }
}

impl Trigger {
    /// "hook", for output that programs read.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Hook { .. } => "hook",
            Self::Server { .. } => "server",
            Self::Setting { .. } => "setting",
        }
    }

    /// The event, the server or the key.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Load => None,
            Self::Hook { event: name, .. } | Self::Server { name, .. } => Some(name),
            Self::Setting { key } => Some(key),
        }
    }
}

impl Action {
    /// The command line, the address or the prompt.
    pub fn text(&self) -> String {
        match self {
            Self::Program(words) => {
                words.iter().map(|word| scripts::quote(word)).collect::<Vec<_>>().join(" ")
            }
            Self::Shell(text) | Self::Request(text) | Self::Prompt(text) | Self::Tool(text) => {
                text.clone()
            }
        }
    }
}

impl PermissionRule {
    pub fn tool(&self) -> &str {
        self.text.split('(').next().unwrap_or_default()
    }

    pub fn specifier(&self) -> Option<&str> {
        self.text.split_once('(')?.1.strip_suffix(')')
    }

    /// What its specifier names, as in `Skill(deploy)` and `Agent(Explore)`.
    pub fn names(&self) -> Option<Switched> {
        match self.tool() {
            "Skill" => Some(Switched::Skill),
            "Agent" | "Task" => Some(Switched::Agent),
            _ => None,
        }
    }
}

struct Reader<'a> {
    tree: &'a Tree,
    item: &'a Item,
    document: &'a Document<'a>,
    targets: &'a [Target],
    places: Option<Places>,
    setup: &'a mut Setup,
}

impl<'a> Reader<'a> {
    /// Whether to read every host's keys. A file that may be installed anywhere cannot choose a
    /// host that would run less.
    fn is_for_any_host(&self) -> bool {
        self.item.is_untrusted()
            || self.item.kind.has(Capability::Portable)
            || self.targets.iter().all(|target| target.root_match.is_none())
    }

    /// The top of the file, and the entries of a marketplace, which are manifests in their turn.
    fn holders(&self) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        let data = self.document.data();
        data.get_items("plugins").iter().chain([data])
    }

    fn add(&mut self, trigger: Trigger, action: Action, span: Span) {
        let (scripts, variables) = (Vec::new(), Vec::new());
        self.setup.starts.push(Start { trigger, action, span, scripts, variables });
    }

    /// `command` is text or a list. With `arguments`, its text is one word and not a command line.
    fn add_command(
        &mut self,
        trigger: Trigger,
        command: &Node<'_>,
        arguments: Option<&[Node<'_>]>,
        folder: Option<&Node<'_>>,
    ) {
        let places =
            self.places.get_or_insert_with(|| Places::of(self.tree, self.item, self.targets));
        let mut finder = scripts::Finder::new(self.tree, self.document, places);
        if let Some(folder) = folder.and_then(Node::string) {
            finder.enter(folder);
        }
        let action = match (command.string(), arguments) {
            (Some(text), None) => {
                finder.shell(command);
                Action::Shell(text.to_owned())
            }
            _ => {
                let all = [command].into_iter().chain(command.items());
                let all = all.chain(arguments.unwrap_or_default());
                let words: Vec<_> = all.filter(|word| word.text().is_some()).collect();
                if words.is_empty() {
                    return;
                }
                finder.program(&words);
                Action::Program(words.iter().filter_map(|it| it.text()).map(Into::into).collect())
            }
        };
        let (scripts, variables) = finder.finish();
        self.setup.starts.push(Start { trigger, action, span: command.span, scripts, variables });
    }
}
