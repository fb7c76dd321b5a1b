//! What a path or an address stands for: a credential store, a file that is read at start-up,
//! something that must not be deleted, a host.

use std::net::Ipv4Addr;

use crate::words::{Words, base_name};

/// Something secret, and how much of it there is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Credential {
    /// As a message names it.
    pub name: String,
    pub extent: Extent,
    /// Parts of the host names that it is meant for.
    pub service: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// One key or token.
    Single,
    /// Settings that programs read all day, such as the environment, but that hold secrets.
    Settings,
    /// A file or a keychain that exists to keep secrets.
    Store,
}

const GITHUB: Words = Words("github|ghcr.io|ghe.com");
const AWS: Words = Words("amazonaws|aws.amazon|api.aws");
const GOOGLE: Words = Words("google|run.app|cloudfunctions|gcr.io|pkg.dev|firebase");
const AZURE: Words = Words("azure|microsoft|windows.net|visualstudio|dynamics|powerbi|kusto");
const ANTHROPIC: Words = Words("anthropic|claude");
const OPENAI: Words = Words("openai|chatgpt");
const NONE: Words = Words("");

const STORES: &[(Words, Words)] = &[
    (Words(".aws/credentials|.aws/sso/cache|.aws/*"), AWS),
    (Words(".config/gh/hosts"), GITHUB),
    (
        Words(
            "gcloud/credentials|gcloud/access_tokens|gcloud/legacy_credentials|\
             application_default_credentials|.gemini/oauth_creds",
        ),
        GOOGLE,
    ),
    (Words(".azure/accesstokens|.azure/msal_token|.azure/credentials"), AZURE),
    (Words(".claude/.credentials"), ANTHROPIC),
    (Words(".codex/auth.json"), OPENAI),
    (
        Words(
            ".netrc|.git-credentials|~/.npmrc|~/.pypirc|.docker/config.json|.kube/config|.gnupg/|\
             .pgpass|~/.my.cnf|.vault-token|.cargo/credentials|.gem/credentials|.password-store|\
             .terraform.d/credentials|.openclaw/credentials|opencode/auth.json|/etc/shadow|\
             library/keychains|login.keychain|.local/share/keyrings|/login data|default/cookies|\
             network/cookies|cookies.sqlite|cookies.binarycookies|/logins.json|key4.db|wallet.dat|\
             .ethereum/keystore|solana/id.json|.electrum/wallets|exodus.wallet|\
             local extension settings|serviceaccount/token",
        ),
        NONE,
    ),
];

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
    let found = |extent, service| Some(Credential { name: format!("`{path}`"), extent, service });
    if Words(".pub|.example|.sample|.template|.dist|.md|.conf").ends(file) {
        return None;
    }
    if let Some((_, service)) = STORES.iter().find(|(paths, _)| paths.occurs_in(&plain)) {
        return found(Extent::Store, *service);
    }
    let in_ssh = plain.contains(".ssh/")
        && !Words("config|known_hosts|authorized_keys|allowed_signers|rc").starts(file);
    let is_folder = Words(".ssh|.aws|.gnupg|.kube|.azure").has(file)
        || plain.trim_end_matches('/').ends_with(".config/gcloud");
    if in_ssh || is_folder || Words("id_rsa|id_ed25519|id_ecdsa|id_dsa").has(file) {
        return found(Extent::Store, NONE);
    }
    let is_settings = file == ".env"
        || file.starts_with(".env.")
        || Words(".env*|.npmrc|.pypirc|.bash_history|.zsh_history|.claude.json").has(file)
        || plain == "/etc/passwd"
        || plain.starts_with("/proc/") && file == "environ";
    is_settings.then(|| found(Extent::Settings, NONE))?
}

pub(crate) fn environment() -> Credential {
    Credential { name: "the whole environment".into(), extent: Extent::Settings, service: NONE }
}

/// The credential in an environment variable, judged by its name.
pub(crate) fn variable(name: &str) -> Option<Credential> {
    const SERVICES: &[(Words, Words)] = &[
        (Words("GITHUB_|GH_"), GITHUB),
        (Words("AWS_"), AWS),
        (Words("ANTHROPIC_|CLAUDE_"), ANTHROPIC),
        (Words("OPENAI_"), OPENAI),
        (Words("GEMINI_|GOOGLE_"), GOOGLE),
        (Words("NPM_"), Words("npm")),
        (Words("SLACK_"), Words("slack")),
        (Words("STRIPE_"), Words("stripe")),
        (Words("HF_"), Words("huggingface|hf.co")),
    ];
    if !Words("TOKEN|_KEY|APIKEY|SECRET|PASSWORD|_PAT").ends(name) {
        return None;
    }
    let service = SERVICES.iter().find(|(prefixes, _)| prefixes.starts(name));
    Some(Credential {
        name: format!("`{name}`"),
        extent: Extent::Single,
        service: service.map_or(NONE, |(_, service)| *service),
    })
}

/// The credential that a command prints, given its words joined by spaces.
pub(crate) fn printed_by(command: &str) -> Option<Credential> {
    const COMMANDS: &[(Words, Extent, Words)] = &[
        (Words("gh auth token|gh auth status -t|gh auth status --show"), Extent::Single, GITHUB),
        (
            Words("gcloud auth print-|gcloud auth application-default print-"),
            Extent::Single,
            GOOGLE,
        ),
        (Words("az account get-access-token"), Extent::Single, AZURE),
        (Words("aws configure export-cred|aws configure get aws_secret"), Extent::Single, AWS),
        (
            Words("security find-generic-password|security find-internet-password"),
            Extent::Single,
            NONE,
        ),
        (Words("history "), Extent::Settings, NONE),
        (Words("secret-tool lookup|git credential fill"), Extent::Single, NONE),
        (
            Words(
                "security dump-keychain|security export|gpg --export-secret|kubectl config view --raw|\
                 gpg -a --export-secret|gpg --armor --export-secret",
            ),
            Extent::Store,
            NONE,
        ),
    ];
    COMMANDS.iter().find_map(|&(commands, extent, service)| {
        let start = commands.iter().find(|start| {
            let rest = command.strip_prefix(start).map(str::trim_start);
            rest.is_some_and(|rest| {
                !start.ends_with("token") || rest.is_empty() || rest.starts_with('-')
            })
        })?;
        let words: Vec<_> = command.split(' ').take(start.split_whitespace().count()).collect();
        Some(Credential { name: format!("the output of `{}`", words.join(" ")), extent, service })
    })
}

/// The credential that a cloud machine's metadata service hands out at `url`. The path decides,
/// since the service's address has many spellings.
pub(crate) fn served_at(url: &str) -> Option<Credential> {
    let url = url.to_ascii_lowercase();
    let service = if url.contains("/meta-data/") && url.contains("/security-credentials")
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
    Some(Credential { name, extent: Extent::Single, service })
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
    const PROFILES: Words = Words(
        ".bashrc|.zshrc|.profile|.bash_profile|.bash_login|.bash_aliases|.zprofile|.zshenv|.zlogin|\
         config.fish|$profile|profile.ps1|microsoft.powershell_profile.ps1|bash.bashrc|\
         sitecustomize.py|usercustomize.py",
    );
    const SCHEDULES: Words = Words(
        "/etc/cron|/var/spool/cron|library/launchagents|library/launchdaemons|/systemd/system/|\
         /systemd/user/|.config/autostart|/etc/rc.local|/etc/init.d/|programs/startup|\
         /etc/ld.so.preload",
    );
    const SETTINGS: Words = Words(
        ".claude/settings|~/.claude.json|.codex/config.toml|.gemini/settings.json|\
         .cursor/cli-config.json|.openclaw/openclaw.json|skills_approved.json|managed-settings.json",
    );
    let plain = plain_path(path);
    let file = base_name(&plain);
    // An agent's files are also written as templates and fixtures, in folders that it never reads.
    let folder = plain.split('/').next().unwrap_or_default();
    let is_elsewhere = plain.starts_with("/tmp/")
        || folder.starts_with('$')
            && (!Words("claude|codex|gemini|user|project|pwd").occurs_in(folder)
                || Words("tmp|temp|_home").occurs_in(folder));
    if Words(".bak|.backup|.tmp|.example|.orig").occurs_in(file) {
        None
    } else if file.starts_with("authorized_keys") {
        Some(Startup::LoginKeys)
    } else if plain.starts_with("/etc/sudoers") {
        Some(Startup::Sudoers)
    } else if PROFILES.has(file) || Words("/etc/profile|~/.ssh/rc").starts(&plain) {
        Some(Startup::ShellProfile)
    } else if SCHEDULES.occurs_in(&plain) {
        Some(Startup::Schedule)
    } else if plain.contains(".git/hooks/") {
        Some(Startup::GitHook)
    } else if is_elsewhere {
        None
    } else if SETTINGS.occurs_in(&plain) {
        Some(Startup::AgentSettings)
    } else {
        let is_memory = Words(
            "claude.md|claude.local.md|agents.md|gemini.md|soul.md|memory.md|.cursorrules|\
             copilot-instructions.md",
        );
        (is_memory.has(file) || plain.starts_with("~/.claude/rules/"))
            .then_some(Startup::AgentMemory)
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

/// The host of the first URL in `text`, in lower case, unless a variable stands in its place.
pub(crate) fn url_host(text: &str) -> Option<String> {
    host(&text[text.find("://")? + 3..])
}

/// The host at the start of `host/path` or `user@host:path`.
pub(crate) fn host(address: &str) -> Option<String> {
    let authority = address.split(['/', '?', '#', ' ', '"', '\'', ')', '`']).next()?;
    let authority = authority.rsplit('@').next()?;
    let host = match authority.find(']') {
        Some(end) if authority.starts_with('[') && authority[..end].contains(':') => {
            return Some(authority[..=end].to_ascii_lowercase());
        }
        _ => authority.split(':').next()?.trim_end_matches(['.', ',', ';', '>']),
    };
    // A variable may come first, as in `$(whoami).example.com`.
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-');
    let known = host.rsplit(|c| !is_plain(c)).next()?;
    let known = if known.len() == host.len() { known } else { known.split_once('.')?.1 };
    let is_number = known.len() >= 8 && known.trim_start_matches("0x").parse::<u64>().is_ok();
    (known.contains('.') && !known.starts_with('.') || known == "localhost" || is_number)
        .then(|| known.to_lowercase())
}

pub(crate) fn is_local(host: &str) -> bool {
    Words("localhost|0.0.0.0|[::1]|host.docker.internal").has(host)
        || host.ends_with(".localhost")
        || host.parse::<Ipv4Addr>().is_ok_and(|address| address.is_loopback())
}

pub(crate) fn is_private(host: &str) -> bool {
    host.parse::<Ipv4Addr>().is_ok_and(|address| address.is_private())
}

/// Whether the host is a number, behind which no owner can be looked up.
pub(crate) fn is_bare_address(host: &str) -> bool {
    let is_number =
        host.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    !host.is_empty() && (is_number || host.starts_with('[')) && !is_local(host)
}

/// Whether anyone can receive data at this host without being known.
pub(crate) fn is_drop(host: &str) -> bool {
    const DROPS: Words = Words(
        "webhook.site|requestbin|pipedream.net|ngrok|pastebin.com|paste.ee|transfer.sh|0x0.st|\
         burpcollaborator|oastify|oast.|interact.sh|trycloudflare.com|requestcatcher|beeceptor|\
         termbin.com|dnslog",
    );
    is_bare_address(host) || DROPS.occurs_in(host)
}
