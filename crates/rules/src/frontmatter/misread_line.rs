//! The rule for hosts that read frontmatter line by line. Their own modules apply it.

use crate::declare_rule;

declare_rule! {
    /// Finds YAML that agentty reads otherwise than a YAML parser does.
    ///
    /// ## Why it matters
    /// agentty splits each line at its first colon. It keeps comments and escapes as text, sees
    /// only the first line of a wrapped value, reads nothing of a list on the lines below, and takes
    /// an indented key for a top-level one. So `effects` as a block list declares nothing and the
    /// skill loads without approval, and `tools` as a block list grants every tool.
    ///
    /// It also keeps the quotes on a key, and in an agent those on a value: `"effects": [exec]`
    /// declares nothing, and an agent with `read-only: "true"` can write. Only `|` and `>`, alone or
    /// with `-` or `+`, open a block, so `>2` is taken for the whole description.
    ///
    /// ## Example
    /// ```markdown title=".agentty/skills/deploy/SKILL.md"
    /// ---
    /// effects:
    ///   - exec
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".agentty/skills/deploy/SKILL.md"
    /// ---
    /// effects: [exec]
    /// ---
    /// ```
    MISREAD_LINE, "misread-line", Load
}
