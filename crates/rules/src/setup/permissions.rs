//! The rule for permissions that do nothing. Each host's module judges its own forms.

use crate::declare_rule;

declare_rule! {
    /// Finds a permission rule that the host skips, or that can match no call.
    ///
    /// ## Why it matters
    /// An `allow` rule like this leaves a prompt in place. A `deny` rule guards nothing, while its
    /// author believes that it does.
    ///
    /// | Written | Meant |
    /// |---|---|
    /// | `Write(path)`, `MultiEdit(path)`, `NotebookEdit(path)` | `Edit(path)`, which covers them all |
    /// | `Glob(path)` | `Read(path)` |
    /// | `Read(/etc/**)`, which starts at the project | `Read(//etc/**)` |
    /// | `Read($HOME/.ssh/**)`, `Read(.env:*)`, `.env` | `Read(~/.ssh/**)`, `Read(.env)` |
    /// | `WebFetch(https://example.com)` | `WebFetch(domain:example.com)` |
    /// | `Bash(git:* main)`, `Bash(command:git *)` | `Bash(git * main)`, `Bash(git *)` |
    /// | `Bash("git *")`, `Bash(^git .*)` | `Bash(git *)` |
    /// | `Bash(git:*, npm:*)`, `Read(*.{pem,key})` | A rule for each |
    /// | `Bash()`, `Bash(*:*)`, `Bash:*` | `Bash` |
    /// | `*` or `mcp__*` under `allow` | Each tool or server by name |
    /// | `Bash` in Gemini CLI's `tools.exclude` | `run_shell_command` |
    ///
    /// It is a note where the rule that was meant is there too.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "deny": ["Write(ledger/**)"] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "deny": ["Edit(ledger/**)"] } }
    /// ```
    INEFFECTIVE_PERMISSION, "ineffective-permission", Tools
}
