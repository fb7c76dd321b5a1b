//! The rule for a file that is over a limit. Each rule that has a limit applies it.

use crate::declare_rule;

declare_rule! {
    /// Finds a file that is larger than its host allows.
    ///
    /// ## Why it matters
    /// agentty does not load a `SKILL.md` over 65,536 bytes or an agent over 32,768, and OpenClaw
    /// skips a skill over 256,000. `agentty skills` also fails on a body of over 500 lines.
    ///
    /// skillsift's own limit on keys is reported here too: a map of over 1,000 is not judged.
    FILE_TOO_LARGE, "file-too-large", Load
}
