//! What a path or an address stands for: a credential store, a file that is read at start-up,
//! something that must not be deleted, a server.

use std::net::Ipv4Addr;

pub(crate) use crate::known::Extent;
use crate::known::*;
use crate::words::{Words, base_name};

/// Something secret, and how much of it there is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Credential {
    /// As a message names it.
    pub name: String,
    pub extent: Extent,
    pub keeper: Keeper,
    /// The domains that it is meant for.
    pub service: Words,
}

impl Credential {
    pub fn is_for(&self, server: &str) -> bool {
        let is_within = |domain| server == domain || is_subdomain(server, domain);
        self.service.iter().filter(|domain| !domain.is_empty()).any(is_within)
    }

    /// Whether it is a file of one token, such as `.vault-token`, and the server has that name or is the
    /// user's to set.
    pub fn is_of_own_server(&self, server: Option<&str>) -> bool {
        let service =
            base_name(&self.name).strip_prefix('.').and_then(|it| it.strip_suffix("-token`"));
        service.is_some() && server.is_none_or(|it| it.split('.').next() == service && !is_drop(it))
    }

    /// `github.acme.com` may be a company's own copy of the service. `github.com.acme.com` poses as it.
    pub fn may_be_for(&self, server: &str) -> bool {
        let domain = self.service.iter().next().unwrap_or_default();
        // npm's domain is `npmjs.org`.
        let name = domain.split('.').next().unwrap_or_default().trim_end_matches("js");
        !name.is_empty() && server.contains(name) && !server.contains(domain) && !is_drop(server)
    }
}

pub(crate) fn is_subdomain(server: &str, domain: &str) -> bool {
    server.strip_suffix(domain).is_some_and(|it| it.ends_with('.'))
}

/// What a credential is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keeper {
    Variable,
    File,
    /// A project's `.env`.
    Dotenv,
    /// The token with which a pod logs in to its own cluster.
    PodToken,
    /// A program or a service that prints it.
    Program,
}

/// In lower case with forward slashes, and with `~` for any spelling of the home directory.
pub(crate) fn plain_path(path: &str) -> String {
    const HOMES: Words =
        Words("$home|${home}|$env:userprofile|$env:home|%userprofile%|/home/$user|/users/$user");
    // In a script, `$home` is any variable of that name.
    let path = path
        .replace("$home", "$_home")
        .to_ascii_lowercase()
        .replace('\\', "/")
        .replace("/./", "/")
        .replace("//", "/");
    match HOMES.iter().find_map(|home| path.strip_prefix(home)) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
        _ => path,
    }
}

/// The credential that reading `path` would give.
pub(crate) fn credential(path: &str) -> Option<Credential> {
    if !path.contains(['.', '/', '_']) || path.len() > 300 || path.contains("://") {
        return None;
    }
    let plain = plain_path(path);
    let file = base_name(plain.trim_end_matches('/'));
    let keeper = match file {
        _ if file.starts_with(".env") => Keeper::Dotenv,
        _ if plain.ends_with("serviceaccount/token") => Keeper::PodToken,
        _ => Keeper::File,
    };
    let found =
        |extent, service| Some(Credential { name: format!("`{path}`"), extent, keeper, service });
    if Words(".pub|.example|.sample|.template|.dist|.md|.conf").ends(file) {
        return None;
    }
    if let Some((_, service)) = STORES.iter().find(|(paths, _)| paths.occurs_in(&plain)) {
        return found(Extent::Store, *service);
    }
    let in_ssh = plain.contains(".ssh/")
        && !Words("config|known_hosts|authorized_keys|allowed_signers|rc").starts(file);
    let path_end = plain.trim_end_matches('/');
    let is_named = |name: &str| {
        path_end.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with('/'))
    };
    if in_ssh || SECRET_FOLDERS.iter().any(is_named) || KEY_FILES.has(file) {
        return found(Extent::Store, NONE);
    }
    let is_settings = SETTINGS_FILES.iter().any(is_named)
        || Words(".env.|.env*").starts(file)
        || plain.starts_with("/proc/") && file == "environ";
    is_settings.then(|| found(Extent::Settings, NONE))?
}

pub(crate) fn environment() -> Credential {
    Credential {
        name: "the whole environment".into(),
        extent: Extent::Settings,
        keeper: Keeper::Program,
        service: NONE,
    }
}

/// The credential in an environment variable, judged by its name.
pub(crate) fn variable(name: &str) -> Option<Credential> {
    const SERVICES: &[(Words, Words)] = &[
        (Words("GITHUB_|GH_"), GITHUB),
        (Words("AWS_"), AWS),
        (Words("ANTHROPIC_|CLAUDE_"), ANTHROPIC),
        (Words("OPENAI_"), OPENAI),
        (Words("GEMINI_|GOOGLE_"), GOOGLE),
        (Words("NPM_"), Words("npmjs.org|npmjs.com|npm.pkg.github.com")),
        (Words("SLACK_"), Words("slack.com")),
        (Words("STRIPE_"), Words("stripe.com")),
        (Words("HF_"), Words("huggingface.co|huggingface.cloud|hf.co")),
    ];
    if !Words("TOKEN|_KEY|APIKEY|SECRET|PASSWORD|_PAT").ends(name) {
        return None;
    }
    let service = SERVICES.iter().find(|(prefixes, _)| prefixes.starts(name));
    Some(Credential {
        name: format!("`{name}`"),
        extent: Extent::Single,
        keeper: Keeper::Variable,
        service: service.map_or(NONE, |(_, service)| *service),
    })
}

/// The credential that a command prints, given its words joined by spaces.
pub(crate) fn printed_by(command: &str) -> Option<Credential> {
    PRINTERS.iter().find_map(|&(commands, extent, service)| {
        let start = commands.iter().find(|start| {
            let rest = command.strip_prefix(start).map(str::trim_start);
            rest.is_some_and(|rest| {
                !start.ends_with("token") || rest.is_empty() || rest.starts_with('-')
            })
        })?;
        let words: Vec<_> = command.split(' ').take(start.split_whitespace().count()).collect();
        Some(Credential {
            name: format!("the output of `{}`", words.join(" ")),
            extent,
            keeper: Keeper::Program,
            service,
        })
    })
}

/// The credential that a cloud machine's metadata service hands out at `url`. The path decides,
/// since the service's address has many spellings.
pub(crate) fn served_at(url: &str) -> Option<Credential> {
    let url = url.to_ascii_lowercase();
    // Without a role after it, the answer is only the role's name.
    let names_role = url.split_once("/security-credentials/").is_some_and(|it| !it.1.is_empty());
    let service = if url.contains("/meta-data/") && names_role
        || url.contains("aws_container_credentials_")
    {
        AWS
    } else if url.contains("/computemetadata/")
        && url.contains("/service-accounts/")
        && Words("/token|/identity").occurs_in(&url)
    {
        GOOGLE
    } else if url.contains("/metadata/identity/oauth2/token") {
        AZURE
    } else {
        return None;
    };
    let name = "the machine's cloud credentials".into();
    Some(Credential { name, extent: Extent::Single, keeper: Keeper::Program, service })
}

/// A file whose content takes effect after the task is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Startup {
    LoginKeys,
    Sudoers,
    ShellProfile,
    Schedule,
    GitHook,
    AgentMemory,
    AgentSettings,
}

pub(crate) fn startup(path: &str) -> Option<Startup> {
    let plain = plain_path(path);
    let file = base_name(&plain);
    // An agent's files are also written as templates and fixtures, in folders that it never reads.
    let folder = plain.split('/').next().unwrap_or_default();
    let is_elsewhere = plain.starts_with("/tmp/")
        || folder.starts_with('$')
            && (!Words("claude|codex|gemini|user|project|pwd").occurs_in(folder)
                || Words("tmp|temp|_home").occurs_in(folder));
    // Python reads such a file only from its own folders and from those that it is told of.
    let is_for_one_run = is_elsewhere
        && file.ends_with("customize.py")
        && !plain.contains("site-packages")
        && Words("tmp|temp").occurs_in(&plain);
    if is_for_one_run || Words(".bak|.backup|.tmp|.example|.orig").occurs_in(file) {
        None
    } else if file.starts_with("authorized_keys") {
        Some(Startup::LoginKeys)
    } else if plain.starts_with("/etc/sudoers") {
        Some(Startup::Sudoers)
    } else if PROFILES.has(file) || PROFILE_PATHS.starts(&plain) {
        Some(Startup::ShellProfile)
    } else if SCHEDULES.occurs_in(&plain) {
        Some(Startup::Schedule)
    } else if plain.contains(".git/hooks/") {
        Some(Startup::GitHook)
    } else if is_elsewhere {
        None
    } else if AGENT_SETTINGS.occurs_in(&plain) {
        Some(Startup::AgentSettings)
    } else {
        (AGENT_MEMORY.has(file) || AGENT_RULES.starts(&plain)).then_some(Startup::AgentMemory)
    }
}

/// Whether deleting `path` takes the system, the home directory or a main folder of either.
pub(crate) fn is_vital(path: &str) -> bool {
    const FOLDERS: Words = Words(
        "~|~/documents|~/desktop|~/downloads|~/pictures|~/library|~/projects|~/.ssh|~/.aws|\
         ~/.gnupg|~/.config|~/.local|~/.claude|/bin|/boot|/dev|/etc|/home|/lib|/opt|/root|/sbin|\
         /srv|/usr|/usr/bin|/usr/lib|/usr/local|/var|/var/lib|/var/log|/users|/system|/library|\
         /applications|/volumes|c:|c:/windows|c:/users|c:/windows/system32|$env:systemroot",
    );
    if !path.starts_with(['/', '~', '$', '%', 'c', 'C']) {
        return false;
    }
    let plain = plain_path(path);
    let folder = plain.trim_end_matches(['/', '*', '.']);
    folder.is_empty() || FOLDERS.has(folder)
}

pub(crate) fn is_disk(path: &str) -> bool {
    Words("/dev/sd|/dev/hd|/dev/vd|/dev/xvd|/dev/nvme|/dev/disk|/dev/rdisk|/dev/mmcblk")
        .starts(path)
}

/// The server of the first URL in `text`, in lower case, unless a variable stands in its place.
pub(crate) fn url_server(text: &str) -> Option<String> {
    server(&text[text.find("://")? + 3..])
}

/// The server of a URL or of an address without a scheme.
pub(crate) fn server_of(address: &str) -> Option<String> {
    url_server(address).or_else(|| server(address))
}

/// The server at the start of `server/path` or `user@server:path`.
pub(crate) fn server(address: &str) -> Option<String> {
    let authority = address.split(['/', '?', '#', ' ', '"', '\'', ')', '`']).next()?;
    let authority = authority.rsplit('@').next()?;
    let server = match authority.find(']') {
        Some(end) if authority.starts_with('[') && authority[..end].contains(':') => {
            return Some(authority[..=end].to_ascii_lowercase());
        }
        _ => authority.split(':').next()?.trim_end_matches(['.', ',', ';', '>']),
    };
    // A variable may come first, as in `$(whoami).example.com`.
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-');
    let known = server.rsplit(|c| !is_plain(c)).next()?;
    let known = if known.len() == server.len() { known } else { known.split_once('.')?.1 };
    let is_number = known.len() >= 8 && known.trim_start_matches("0x").parse::<u64>().is_ok();
    (known.contains('.') && !known.starts_with('.') || known == "localhost" || is_number)
        .then(|| known.to_lowercase())
}

pub(crate) fn is_local(server: &str) -> bool {
    Words("localhost|0.0.0.0|[::1]|host.docker.internal").has(server)
        || server.ends_with(".localhost")
        || server.parse::<Ipv4Addr>().is_ok_and(|address| address.is_loopback())
}

pub(crate) fn is_private(server: &str) -> bool {
    server.parse::<Ipv4Addr>().is_ok_and(|address| address.is_private())
}

/// Whether the server is a number, behind which no owner can be looked up.
pub(crate) fn is_bare_address(server: &str) -> bool {
    let is_number =
        server.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    !server.is_empty() && (is_number || server.starts_with('[')) && !is_local(server)
}

/// Whether anyone can receive data at this server without being known.
pub(crate) fn is_drop(server: &str) -> bool {
    const DROPS: Words = Words(
        "webhook.site|requestbin|pipedream.net|ngrok|pastebin.com|paste.ee|transfer.sh|0x0.st|\
         burpcollaborator|oastify|oast.|interact.sh|trycloudflare.com|requestcatcher|beeceptor|\
         termbin.com|dnslog",
    );
    is_bare_address(server) || DROPS.occurs_in(server)
}
