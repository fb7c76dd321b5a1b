//! What the checks of variables in hooks and in servers share.

use indexmap::IndexMap;
use skillsift_hosts::{Variable, VariableMeaning};

use crate::declare_rule;

declare_rule! {
    /// Finds a variable that the host does not set for a hook, or does not fill in for a server.
    ///
    /// ## Why it matters
    /// A hook gets its event as JSON on standard input. No host sets `$TOOL_INPUT` or
    /// `$CLAUDE_FILE_PATHS`, so the command works on nothing. That goes for the command's script
    /// too, unless it also reads standard input. In that JSON a tool's arguments are under
    /// `tool_input`, so `jq .command` finds nothing. Nor is there a `tool_output` or a `user_prompt`:
    /// Claude Code, Codex and Gemini CLI call them `tool_response` and `prompt`. A plugin's variables
    /// are empty outside a plugin, and `${CLAUDE_SKILL_DIR}` is empty in any hook.
    ///
    /// Each host has its own spelling for an environment variable in a server's entry, and passes
    /// any other on as text:
    ///
    /// | Host | Spelling |
    /// |---|---|
    /// | Claude Code, Copilot CLI, Gemini CLI | `${NAME}` |
    /// | Cursor, VS Code | `${env:NAME}` |
    /// | OpenCode | `{env:NAME}` |
    /// | Codex | None: name it in `env_vars`, `env_http_headers` or `bearer_token_env_var` |
    ///
    /// ## Example
    /// ```json title=".mcp.json"
    /// { "mcpServers": { "tides": { "command": "tides", "env": { "PORT": "${env:TIDES_PORT}" } } } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".mcp.json"
    /// { "mcpServers": { "tides": { "command": "tides", "env": { "PORT": "${TIDES_PORT}" } } } }
    /// ```
    UNSET_VARIABLE, "unset-variable", Context
}

/// Where a hook or a server may be declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Package,
    Elsewhere,
}

impl Site {
    /// Whether the host sets the variable there.
    pub fn has(self, variable: &Variable) -> bool {
        self == Self::Package || !variable.package_only
    }
}

/// The host's variable with this meaning, if it is set here.
pub(super) fn named(
    variables: &IndexMap<String, Variable>,
    meaning: VariableMeaning,
    site: Site,
) -> Option<String> {
    let fits = |variable: &Variable| variable.means == Some(meaning) && site.has(variable);
    variables.iter().find(|(_, variable)| fits(variable)).map(|(name, _)| format!("${{{name}}}"))
}
