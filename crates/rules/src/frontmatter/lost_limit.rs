//! Another host's key that limits an agent, on a host that ignores it.

use skillsift_hosts::{Format, Kind, Outcome, Role, Severity};
use skillsift_model::words::code;
use skillsift_model::{Document, Edit, Target};
use skillsift_syntax::Entry;

use crate::{Finding, tools};

const TOOL_ROLES: [Role; 3] = [Role::DenyTools, Role::GrantTools, Role::SwitchTools];

/// What an agent has, since its host ignores a key that would take it away on another.
#[derive(Clone, Copy)]
pub(super) enum Loss {
    /// With the host's own key for a limit.
    EveryTool(&'static str),
    Tool(&'static str),
}

impl Loss {
    pub(super) fn of(target: &Target, document: &Document<'_>, entry: &Entry<'_>) -> Option<Self> {
        let profile = target.profile;
        if profile.kind != Kind::Agent
            || profile.portable
            || target.is_guest()
            || !limits_elsewhere(entry)
        {
            return None;
        }
        let limits =
            profile.keys.iter().filter(|it| !it.1.limits_with.is_empty()).map(|it| &**it.0);
        let lists = TOOL_ROLES.into_iter().flat_map(|role| profile.keys_for(role)).map(|it| it.0);
        let own = Vec::from_iter(limits.chain(lists));
        match own.iter().all(|key| document.entry(key).is_none()) {
            true => own.first().copied().map(Self::EveryTool),
            false => is_deny_list(entry)
                .then(|| tools::granted_though_denied(target, document))?
                .map(Self::Tool),
        }
    }

    pub(super) fn outcome(self) -> Outcome {
        let has = match self {
            Self::EveryTool(_) => "every tool".to_owned(),
            Self::Tool(name) => code(name),
        };
        Outcome::new(Severity::Warning, format!("ignores it, so the agent has {has}"))
    }

    /// Says what to write for `entry`, and offers that where it is a deny list.
    pub(super) fn advise(
        self,
        finding: &mut Finding,
        target: &Target,
        document: &Document<'_>,
        entry: &Entry<'_>,
    ) {
        let is_rewritten = is_deny_list(entry) && document.format == Format::Markdown;
        match (self, tools::from_deny_list(target, document).filter(|_| is_rewritten)) {
            (Self::Tool(name), _) => {
                finding.help(format!("take {} out of the list of tools instead", code(name)))
            }
            (_, Some(right)) => {
                let edit = Edit::replace(entry.span().trimmed(document.text()), &right);
                finding
                    .help(format!("write {}", code(&right)))
                    .unsafe_fix("Limit the tools in this host's way", [edit])
            }
            (Self::EveryTool(key), None) => {
                finding.help(format!("limit the agent with {} instead", code(key)))
            }
        };
    }
}

fn is_deny_list(entry: &Entry<'_>) -> bool {
    let mut keys = skillsift_hosts::profiles().filter_map(|(_, it)| it.key(&entry.key));
    keys.any(|key| key.role == Some(Role::DenyTools))
}

fn limits_elsewhere(entry: &Entry<'_>) -> bool {
    let mut agents = skillsift_hosts::profiles().filter(|(_, it)| it.kind == Kind::Agent);
    agents.any(|(_, profile)| {
        let name = profile.aliases.get(&*entry.key).map_or(&*entry.key, |right| right);
        let Some(key) = profile.key(name) else { return false };
        let is_list = key.role.is_some_and(|role| TOOL_ROLES.contains(&role));
        let mut limits = false;
        entry.value.walk(&mut |node| {
            let Some(text) = node.text().filter(|it| !matches!(*it, "" | "*")) else { return };
            limits |= is_list || key.limits_with.iter().any(|it| it == text);
        });
        limits
    })
}
