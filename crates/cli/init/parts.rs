//! What `init` offers, and the files of each part.

use clap::ValueEnum;
use skillsift_hosts::Host;

pub(super) const BASELINE: &str = "skillsift-baseline.json";

/// By host: where its hooks go, the file, and what the user must still do.
const AGENT_HOOKS: [(&str, &str, &str, Option<&str>); 5] = [
    ("claude-code", ".claude/settings.json", include_str!("files/claude-code.json"), None),
    (
        "codex",
        ".codex/hooks.json",
        include_str!("files/codex.json"),
        Some("In Codex, open `/hooks` and trust the new hook."),
    ),
    ("gemini", ".gemini/settings.json", include_str!("files/gemini.json"), None),
    ("cursor", ".cursor/hooks.json", include_str!("files/cursor.json"), None),
    ("copilot", ".github/hooks/skillsift.json", include_str!("files/copilot.json"), None),
];

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Part {
    /// Record today's findings, so that only new ones fail
    Baseline,
    /// Check each commit with pre-commit
    PreCommit,
    /// Check each push and pull request in GitHub Actions
    Workflow,
    /// Tell coding agents at once what an edit broke
    AgentHook,
}

pub(super) struct NewFile {
    /// From the project's root.
    pub(super) path: &'static str,
    pub(super) text: String,
    pub(super) next_step: Option<&'static str>,
}

impl Part {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(super) fn question(self) -> String {
        let help = self.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
        format!("{}?", help.unwrap_or_default())
    }

    /// None for the baseline, which depends on the other files. `action` is for the workflow.
    pub(super) fn files(self, hosts: &[&Host], action: Option<&str>) -> Vec<NewFile> {
        let file = |path, text: &str, next_step| NewFile { path, text: text.to_owned(), next_step };
        match self {
            Self::Baseline => Vec::new(),
            Self::PreCommit => {
                let step = "Run `pre-commit install` in each clone.";
                vec![file(
                    ".pre-commit-config.yaml",
                    include_str!("files/pre-commit.yaml"),
                    Some(step),
                )]
            }
            Self::Workflow => {
                let build = include_str!("files/workflow-build.yml").to_owned();
                let steps = action.map_or(build, |action| format!("      - uses: {action}\n"));
                let step =
                    "On GitHub, set the repository variable SKILLSIFT_URL to skillsift's Git URL.";
                let text = [include_str!("files/workflow.yml"), &steps].concat();
                vec![file(
                    ".github/workflows/skillsift.yml",
                    &text,
                    action.is_none().then_some(step),
                )]
            }
            Self::AgentHook => {
                let is_used = |id: &str| hosts.iter().any(|host| host.id.as_str() == id);
                // Copilot runs the hooks of Claude Code too, and would say everything twice.
                let is_served = |id: &str| id == "copilot" && is_used("claude-code");
                let used = AGENT_HOOKS.iter().filter(|(id, ..)| is_used(id) && !is_served(id));
                used.map(|&(_, path, text, step)| file(path, text, step)).collect()
            }
        }
    }
}
