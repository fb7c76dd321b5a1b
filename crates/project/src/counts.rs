//! How much a run checked, and how much it kept quiet about.

use skillsift_rules::{Category, Finding};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub skills: usize,
    pub agents: usize,
    pub commands: usize,
    pub manifests: usize,
    pub settings_files: usize,
    pub hooks_files: usize,
    pub mcp_files: usize,
    /// With rule and prompt files.
    pub instruction_files: usize,
    /// Findings that were suppressed or switched off, and how many of those are about screening.
    pub suppressed: usize,
    pub suppressed_screening: usize,
    /// How many of the suppressed ones are in the baseline.
    pub baselined: usize,
    /// Screening findings that a skill tried to silence from inside.
    pub overruled: usize,
    pub fixed: usize,
}

impl Counts {
    pub(crate) fn add_hidden(&mut self, finding: &Finding) {
        self.suppressed += 1;
        self.suppressed_screening += usize::from(finding.rule.category == Category::Screening);
    }

    pub(crate) fn add_baselined(&mut self, finding: &Finding) {
        self.baselined += 1;
        self.add_hidden(finding);
    }
}
