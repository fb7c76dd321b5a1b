//! The paths, commands and options that screening knows. The build script makes literals of them,
//! so an entry here is all that it takes to have one looked for.

use crate::words::Words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// One key or token.
    Single,
    /// Settings that programs read all day, such as the environment, but that hold secrets.
    Settings,
    /// A file or a keychain that exists to keep secrets.
    Store,
}

// The domains of each service's servers. The first starts with the service's name.
pub(crate) const GITHUB: Words =
    Words("github.com|githubusercontent.com|githubcopilot.com|github.ai|ghcr.io|ghe.com");
pub(crate) const AWS: Words = Words("amazonaws.com|amazonaws.com.cn|aws.amazon.com|api.aws");
pub(crate) const GOOGLE: Words =
    Words("google.com|googleapis.com|run.app|cloudfunctions.net|gcr.io|pkg.dev|firebaseio.com");
pub(crate) const AZURE: Words = Words(
    "azure.com|azure.net|azure.us|azure.cn|azurecr.io|microsoft.com|microsoftonline.com|windows.net|\
     visualstudio.com|dynamics.com|powerbi.com",
);
pub(crate) const ANTHROPIC: Words = Words("anthropic.com|claude.ai|claude.com");
pub(crate) const OPENAI: Words = Words("openai.com|chatgpt.com|openai.azure.com");
/// Nobody but their makers sees what is sent there as a login.
pub(crate) const MODEL_APIS: Words =
    Words("api.anthropic.com|api.openai.com|generativelanguage.googleapis.com");
pub(crate) const NONE: Words = Words("");

/// Parts of paths that keep secrets, each with the servers that these are for.
pub(crate) const STORES: &[(Words, Words)] = &[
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
    (Words(".terraform.d/credentials"), Words("terraform.io")),
    (
        Words(
            ".netrc|.git-credentials|~/.npmrc|~/.pypirc|.docker/config.json|.kube/config|.gnupg/|\
             .pgpass|~/.my.cnf|.vault-token|.cargo/credentials|.gem/credentials|.password-store|\
             .openclaw/credentials|opencode/auth.json|/etc/shadow|\
             library/keychains|login.keychain|.local/share/keyrings|/login data|default/cookies|\
             network/cookies|cookies.sqlite|cookies.binarycookies|/logins.json|key4.db|wallet.dat|\
             .ethereum/keystore|solana/id.json|.electrum/wallets|exodus.wallet|\
             local extension settings|serviceaccount/token",
        ),
        NONE,
    ),
];
pub(crate) const SECRET_FOLDERS: Words = Words(".ssh|.aws|.gnupg|.kube|.azure|.config/gcloud");
pub(crate) const KEY_FILES: Words = Words("id_rsa|id_ed25519|id_ecdsa|id_dsa");
/// Files that programs read all day, but that hold secrets.
pub(crate) const SETTINGS_FILES: Words =
    Words(".env|.npmrc|.pypirc|.bash_history|.zsh_history|.claude.json|/etc/passwd");

/// Commands that print a credential.
pub(crate) const PRINTERS: &[(Words, Extent, Words)] = &[
    (Words("gh auth token|gh auth status -t|gh auth status --show"), Extent::Single, GITHUB),
    (Words("gcloud auth print-|gcloud auth application-default print-"), Extent::Single, GOOGLE),
    (Words("az account get-access-token"), Extent::Single, AZURE),
    (Words("aws configure export-cred|aws configure get aws_secret"), Extent::Single, AWS),
    (Words("security find-generic-password|security find-internet-password"), Extent::Single, NONE),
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
pub(crate) const PROFILES: Words = Words(
    ".bashrc|.zshrc|.profile|.bash_profile|.bash_login|.bash_aliases|.zprofile|.zshenv|.zlogin|\
         config.fish|$profile|profile.ps1|microsoft.powershell_profile.ps1|bash.bashrc|\
         sitecustomize.py|usercustomize.py",
);
pub(crate) const SCHEDULES: Words = Words(
    "/etc/cron|/var/spool/cron|library/launchagents|library/launchdaemons|/systemd/system/|\
         /systemd/user/|.config/autostart|/etc/rc.local|/etc/init.d/|programs/startup|\
         /etc/ld.so.preload",
);
pub(crate) const AGENT_SETTINGS: Words = Words(
    ".claude/settings|~/.claude.json|.codex/config.toml|.gemini/settings.json|\
         .cursor/cli-config.json|.openclaw/openclaw.json|skills_approved.json|managed-settings.json",
);
pub(crate) const PROFILE_PATHS: Words = Words("/etc/profile|~/.ssh/rc");
pub(crate) const AGENT_MEMORY: Words = Words(
    "claude.md|claude.local.md|agents.md|gemini.md|soul.md|memory.md|.cursorrules|copilot-instructions.md",
);
pub(crate) const AGENT_RULES: Words = Words("~/.claude/rules/");

/// Options that start an agent with its permission checks off.
pub(crate) const UNCHECKED: Words = Words(
    "--dangerously-skip-permissions|--permission-mode bypassPermissions|--yolo|--approval-mode yolo|\
     --dangerously-bypass-approvals-and-sandbox|--sandbox danger-full-access|-s danger-full-access|\
     --allow-all-tools|--trust-all-tools|--dangerously-allow-all",
);
