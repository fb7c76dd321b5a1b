//! Rules about how skillsift itself is configured: by its file, and by comments.

use crate::{Rule, declare_rule};

pub(crate) const RULES: &[&Rule] =
    &[INVALID_CONFIGURATION, INVALID_SUPPRESSION, UNUSED_SUPPRESSION];

declare_rule! {
    /// Finds a mistake in `skillsift.toml` or in the baseline.
    ///
    /// ## Why it matters
    /// A misspelt key, rule or host would leave a check running that was meant to be off, or off
    /// that was meant to run. The files are still checked with the settings that could be read,
    /// but nothing is written and the exit code is 2. This rule cannot be switched off.
    INVALID_CONFIGURATION, "invalid-configuration", Load
}

declare_rule! {
    /// Finds a `skillsift:` comment that cannot do what it says.
    ///
    /// ## Why it matters
    /// A comment that is malformed, names no known rule or names a screening rule suppresses
    /// nothing. One that gives no reason does work, and is a note.
    ///
    /// ## Example
    /// ```markdown title="skills/quote/SKILL.md"
    /// ---
    /// name: quote
    /// description: Prices freight. Use when drafting a quote.
    /// # skillsift: allow[frontmater] read by the billing script
    /// cost-centre: 41
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/quote/SKILL.md"
    /// ---
    /// name: quote
    /// description: Prices freight. Use when drafting a quote.
    /// # skillsift: allow[frontmatter] read by the billing script
    /// cost-centre: 41
    /// ---
    /// ```
    INVALID_SUPPRESSION, "invalid-suppression", Load
}

declare_rule! {
    /// Finds a `skillsift:` comment or an `[[accept]]` entry with nothing left to suppress.
    ///
    /// ## Why it matters
    /// It tells readers of a problem that is gone, and would hide the next one in that place.
    ///
    /// ## Example
    /// ```markdown title="skills/quote/SKILL.md"
    /// ---
    /// name: quote
    /// description: Prices freight. Use when drafting a quote.
    /// ---
    /// <!-- skillsift: allow[paths] the build writes this file -->
    /// Add the fuel charge last.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/quote/SKILL.md"
    /// ---
    /// name: quote
    /// description: Prices freight. Use when drafting a quote.
    /// ---
    /// Add the fuel charge last.
    /// ```
    ///
    /// ## Known limits
    /// A comment that only one host needs is unused in a run for another host. An `[[accept]]`
    /// entry is judged by `check`, where its file is gone or was screened with every rule on.
    UNUSED_SUPPRESSION, "unused-suppression", Load
}
