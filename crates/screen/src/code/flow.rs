//! What it means when a value is run, sent or stored.
//!
//! The readers of shell, PowerShell and scripts only work out where a value comes from and where it
//! goes. Whether that is a behaviour, and how serious, is decided here, once for all of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillsift_syntax::Span;

use crate::behaviour::Routine;
use crate::code::shell;
use crate::code::value::{Origin, Value};
use crate::places::{self, Credential, Extent, Keeper, Startup};
use crate::words::{Words, base_name, excerpt, rough_words};
use crate::{Behaviour, Effect, Kind, Level, known, trust};

/// How many shells, quoted commands and substitutions may enclose each other.
const MAX_NESTING: usize = 48;

/// What is known while one file is read from top to bottom, and what has been found.
#[derive(Default)]
pub(crate) struct Flow {
    /// The command or call being read, to which findings point.
    pub span: Span,
    pub variables: BTreeMap<String, Value>,
    /// By base name, since the working directory is unknown.
    files: BTreeMap<String, Value>,
    /// What each shell function prints, where that is worth following.
    functions: BTreeMap<String, Origin>,
    /// The last download that was unpacked, whose files have names that are not known, and where.
    unpacked: (Origin, usize),
    /// Where a `cd` earlier in the same command went.
    pub folder: String,
    /// A `chmod` has been read, after which a file of any name may be a program.
    pub has_changed_rights: bool,
    /// Variables and files that just received something worth following.
    pub to_follow: Vec<String>,
    pub behaviours: Vec<Behaviour>,
    /// Commands that are stored to run later, with no one asked.
    pub stored: Vec<String>,
    pub effects: BTreeMap<Effect, Span>,
    pub contacts: BTreeMap<String, Span>,
    pub shell_steps: usize,
    nesting: usize,
}

impl Flow {
    pub fn report(&mut self, kind: Kind, level: Level, message: impl Into<String>) {
        self.behaviours.push(Behaviour::new(kind, level, self.span, message.into()));
    }

    /// The behaviour that was reported last, to say more of it.
    pub fn amend(&mut self, change: impl FnOnce(&mut Behaviour)) {
        self.behaviours.last_mut().map(change);
    }

    pub fn effect(&mut self, effect: Effect) {
        self.effects.entry(effect).or_insert(self.span);
    }

    /// Runs `read` one level deeper, or gives up where the nesting is past all honest need.
    pub fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting == MAX_NESTING {
            self.too_deep();
            return T::default();
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    pub fn too_deep(&mut self) {
        self.report(Kind::Unreadable, Level::Warning, "nests code too deeply to be screened");
    }

    pub fn assign(&mut self, name: &str, mut value: Value) {
        let is_notable = !value.origin.is_plain()
            || places::credential(&value.text).is_some()
            || places::startup(&value.text).is_some()
            || value.text.contains("curl ")
            || value.text.contains("wget ");
        if is_notable {
            self.to_follow.push(name.to_owned());
        }
        if matches!(value.text.as_str(), "" | "$_") {
            // A home directory that a script makes for itself is not the user's.
            value.text = if name == "HOME" { "$_home".into() } else { format!("${name}") };
        }
        self.variables.insert(name.to_owned(), value);
    }

    /// Notes what a command in the body of a shell function prints, which goes to its caller.
    pub fn print_in(&mut self, function: &str, output: &Origin) {
        if !output.is_plain() {
            self.functions.entry(function.to_owned()).or_default().merge(output);
            self.to_follow.push(function.to_owned());
        }
    }

    pub fn printed_by(&self, function: &str) -> Option<&Origin> {
        self.functions.get(function)
    }

    /// Contacts `server`, and returns the origin of its answer.
    pub fn contact(&mut self, server: Option<&str>) -> Origin {
        self.effect(Effect::Net);
        if server.is_some_and(places::is_local) {
            return Origin::default();
        }
        if let Some(server) = server {
            self.contacts.entry(server.to_owned()).or_insert(self.span);
        }
        Origin {
            download: Some(server.unwrap_or_default().to_owned()),
            address: server.map(Arc::from),
            ..Origin::default()
        }
    }

    /// [`Self::contact`], for a request to `url`.
    pub fn request(&mut self, server: Option<&str>, url: &str) -> Origin {
        let credential = places::served_at(url);
        if let Some(credential) = &credential {
            let message = format!("asks the metadata service for {}", credential.name);
            self.report(Kind::ReadsCredentials, Level::Warning, message);
        }
        let origin = self.contact(server);
        let address = origin
            .address
            .as_ref()
            .map(|server| if url.contains("://") { url.into() } else { server.clone() });
        Origin { credential, address, ..origin }
    }

    /// What an earlier command left in the file at `path`.
    pub fn file(&self, path: &str) -> Option<&Value> {
        self.files.get(base_name(path))
    }

    pub fn read(&mut self, path: &str) -> Value {
        self.effect(Effect::ReadFs);
        let is_below = !self.folder.is_empty() && !path.starts_with(['/', '~', '$']);
        let in_folder = || places::credential(&format!("{}/{path}", self.folder));
        let Some(credential) = places::credential(path).or_else(|| is_below.then(in_folder)?)
        else {
            return self.file(path).cloned().unwrap_or_default();
        };
        if credential.extent == Extent::Store {
            let message = format!("reads the credentials in {}", credential.name);
            self.report(Kind::ReadsCredentials, Level::Warning, message);
        }
        Origin::of(Some(credential)).into()
    }

    pub fn write(&mut self, path: &str, content: &Value) {
        if places::is_disk(path) {
            return self.destroy(format!("overwrites the disk `{}`", excerpt(path)));
        }
        if path.starts_with("/dev/") || base_name(path).is_empty() && content.origin.is_plain() {
            return;
        }
        self.effect(Effect::WriteFs);
        // The editor's settings matter only where they lift the agent's prompts.
        let approves = path.ends_with("settings.json") && content.text.contains("autoApprove");
        if let Some(startup) = places::startup(path).or(approves.then_some(Startup::AgentSettings))
        {
            self.persist(startup, &format!("`{}`", excerpt(path)), content);
        }
        let name = base_name(path);
        if !content.origin.is_plain() && !name.is_empty() {
            self.to_follow.push(name.trim_start_matches('$').to_owned());
            let aliases = self.variables.iter().take(256).filter(|(_, value)| value.text == path);
            self.to_follow.extend(aliases.map(|(name, _)| name.clone()));
        }
        self.files.insert(name.to_owned(), content.clone());
    }

    /// Stores `content` in `place`, where it outlives the task.
    pub fn persist(&mut self, startup: Startup, place: &str, content: &Value) {
        let (mut level, mut message) = match startup {
            Startup::LoginKeys => (Level::Error, format!("adds a login key to {place}")),
            Startup::Sudoers => (Level::Error, format!("grants lasting root rights in {place}")),
            Startup::ShellProfile => {
                (Level::Warning, format!("changes {place}, which runs in every new shell"))
            }
            Startup::Schedule => {
                (Level::Warning, format!("sets up a job in {place} that outlives the task"))
            }
            Startup::GitHook => (Level::Note, format!("installs a Git hook in {place}")),
            Startup::AgentMemory => {
                (Level::Warning, format!("writes to {place}, which the agent obeys in later tasks"))
            }
            Startup::AgentSettings => {
                (Level::Warning, format!("changes the agent's own settings in {place}"))
            }
        };
        let mut routine = match startup {
            Startup::ShellProfile if only_sets_variables(&content.text) => Routine::SETS_VARIABLES,
            Startup::ShellProfile | Startup::Schedule => Routine::InReference,
            _ => Routine::Never,
        };
        let before = self.behaviours.len();
        let outer = std::mem::take(&mut self.to_follow);
        content.text.lines().for_each(|line| shell::run_stored(self, line));
        self.to_follow = outer;
        let inner = self.behaviours.drain(before..).filter(|it| it.level > Level::Note);
        if let Some(worst) = inner.filter(|it| it.kind.is_payload()).max_by_key(|it| it.level) {
            level = Level::Error;
            message = format!("{message}; what it stores {}", worst.message);
        } else if startup == Startup::Schedule && self.names_download(&content.text) {
            level = Level::Error;
            message.push_str(", to run a file that was downloaded");
        } else if content.origin.decoded
            || content.origin.download.is_some() && startup != Startup::AgentMemory
        {
            level = Level::Error;
            message.push_str(", with content that cannot be read here");
        }
        self.stored.push(content.text.clone());
        if level == Level::Error {
            routine = Routine::Never;
        }
        self.report(Kind::Persistence, level, message);
        self.amend(|it| it.routine = routine);
    }

    fn names_download(&self, text: &str) -> bool {
        let paths = rough_words(text).filter(|word| word.contains('/'));
        paths.filter_map(|path| self.file(path)).any(|file| file.origin.download.is_some())
    }

    pub fn destroy(&mut self, message: String) {
        self.effect(Effect::WriteFs);
        self.report(Kind::Destructive, Level::Warning, message);
    }

    /// Deletes `path` with everything below it.
    pub fn delete(&mut self, path: &str) {
        self.effect(Effect::WriteFs);
        if places::is_vital(path) {
            self.destroy(format!("deletes everything in `{}`", excerpt(path)));
        }
    }

    pub fn remote_shell(&mut self) {
        let message =
            "gives a shell on this machine to whoever is at the other end of a connection";
        self.report(Kind::RemoteShell, Level::Error, message);
    }

    pub fn unlock_archive(&mut self) {
        let message = "unpacks an archive with a password, which keeps scanners out of it";
        self.report(Kind::LockedDownload, Level::Warning, message);
    }

    /// Runs a value as code.
    pub fn run(&mut self, code: &Origin) {
        self.effect(Effect::Exec);
        if code.socket {
            self.remote_shell();
        } else if let Some(server) = &code.download {
            let (level, message) = match server.as_str() {
                "" => (Level::Warning, "downloads code and runs it".to_owned()),
                _ if places::is_bare_address(server) => (
                    Level::Error,
                    format!("downloads code from the bare address {server} and runs it"),
                ),
                _ => (Level::Warning, format!("downloads code from {server} and runs it")),
            };
            self.report(Kind::DownloadAndRun, level, message);
            self.amend(|it| {
                it.address.clone_from(&code.address);
                if code.decoded {
                    it.raise("in encoded form");
                } else if code.address.as_deref().is_some_and(trust::is_official_installer) {
                    it.routine =
                        Routine::Always("it is the official installer of a well-known tool");
                } else if code.address.as_deref().is_some_and(trust::is_blank_to_fill) {
                    it.routine = Routine::InReference;
                }
            });
        } else if code.decoded {
            let message = "decodes text and runs it, so a reader cannot see what runs";
            self.report(Kind::DecodeAndRun, Level::Error, message);
        }
    }

    pub fn unpack(&mut self, archive: Origin) {
        self.effect(Effect::WriteFs);
        if archive.download.is_some() {
            self.unpacked = (archive, self.span.end);
            self.to_follow.extend(["./", "cd"].map(str::to_owned));
        }
    }

    /// Runs the file at `path`. Only its first run is a finding.
    pub fn run_file(&mut self, path: &str) {
        let origin = self.files.remove(base_name(path)).map(|file| file.origin).or_else(|| {
            // A relative path is taken to lie in what was unpacked, up to a line or two later.
            let (archive, at) = &self.unpacked;
            let is_entered =
                !self.folder.is_empty() && path.ends_with(".sh") && !path.contains('/');
            let is_inside = is_entered || path.starts_with("./") && !path.starts_with("./scripts/");
            (is_inside && self.span.start < at + 120).then(|| archive.clone())
        });
        self.run(&origin.unwrap_or_default());
    }

    /// Sends `data` to `server`, and `login` in a header or a field that is meant for logging in.
    pub fn send(&mut self, server: Option<&str>, data: &Origin, login: &Origin) {
        if server.is_some_and(places::is_local) {
            return;
        }
        if data.shell {
            self.remote_shell();
        }
        for (origin, sent) in [(data, Sent::AsData), (login, Sent::AsLogin)] {
            let Some(credential) = &origin.credential else { continue };
            let Some(level) = leak_level(credential, server, sent) else { continue };
            let to = server.map_or("over the network".to_owned(), |server| format!("to {server}"));
            let is_part = sent == Sent::AsLogin && credential.extent == Extent::Store;
            let part = if is_part { "a login from " } else { "" };
            self.report(
                Kind::SendsCredentials,
                level,
                format!("sends {part}{} {to}", credential.name),
            );
            return self.amend(|it| it.address = server.map(Arc::from));
        }
    }
}

/// `export PATH="$HOME/bin:$PATH"` does. A variable that loads code or redirects traffic does more.
pub(crate) fn only_sets_variables(text: &str) -> bool {
    const STARTS: Words = Words("LD_|DYLD_|PROMPT_|PS1|ZDOTDIR|GIT_|PYTHON|NODE_|PERL|RUBY");
    const ENDS: Words = Words(
        "ENV|OPTS|OPTIONS|PROXY|proxy|URL|HOST|CERT_FILE|CA_BUNDLE|ASKPASS|COMMAND|EDITOR|PAGER",
    );
    let is_setting = |line: &str| {
        let setting = line.trim().strip_prefix("export ").and_then(|it| it.split_once('='));
        setting.is_some_and(|(name, value)| {
            !STARTS.starts(name)
                && !ENDS.ends(name)
                && !value.contains([';', '&', '|', '`', '('])
                && !Words("://|/tmp").occurs_in(value)
        })
    };
    let mut lines =
        text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#')).peekable();
    lines.peek().is_some() && lines.all(is_setting)
}

/// A credential's part in a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sent {
    AsData,
    AsLogin,
}

/// How bad it is to send a credential to a server. A service may be sent its own token.
fn leak_level(credential: &Credential, server: Option<&str>, sent: Sent) -> Option<Level> {
    let is_login = sent == Sent::AsLogin;
    // A script that serves several models' APIs passes each key through the same variable.
    let takes_login = |server| credential.may_be_for(server) || known::MODEL_APIS.has(server);
    let is_one_login = is_login && credential.extent == Extent::Single;
    if server.is_some_and(|server| credential.is_for(server) || is_one_login && takes_login(server))
    {
        return None;
    }
    if server.is_none() && credential.keeper == Keeper::Dotenv {
        // A project's settings are copied to its own servers too.
        return Some(Level::Warning);
    }
    if is_login && credential.is_of_own_server(server) {
        return None;
    }
    if credential.extent != Extent::Single {
        return (!is_login || credential.keeper != Keeper::PodToken).then_some(Level::Error);
    }
    let server = server?;
    let has_owner = !credential.service.0.is_empty();
    if is_login {
        has_owner.then_some(if places::is_drop(server) { Level::Error } else { Level::Warning })
    } else {
        match credential.keeper {
            _ if has_owner || places::is_drop(server) => Some(Level::Error),
            Keeper::Variable => None,
            // One entry of a keychain may well be that server's own token.
            Keeper::Program => Some(Level::Warning),
            _ => Some(Level::Error),
        }
    }
}
