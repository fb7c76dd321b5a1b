//! Rules about hooks, MCP servers and settings. The shape of each key is judged by `frontmatter`.

mod event_input;
mod events;
mod fragile;
mod guards;
mod hook_code;
mod hook_variables;
mod matchers;
mod permissions;
mod readers;
mod scripts;
mod server_variables;
mod servers;
mod settings;
mod unheard;
mod variables;

use skillsift_hosts::{Capability, Kind, Severity};
use skillsift_model::setup::Setup;
use skillsift_model::words;

use crate::too_large::FILE_TOO_LARGE;

pub(crate) use events::{MISSHAPEN_HOOK, check_refused_events};
pub(crate) use fragile::FRAGILE_COMMAND;
pub(crate) use matchers::{DEAD_MATCHER, counterpart};
pub(crate) use permissions::INEFFECTIVE_PERMISSION;
pub(crate) use readers::Readers;
pub(crate) use scripts::UNREACHABLE_SCRIPT;
pub(crate) use variables::UNSET_VARIABLE;

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    events::UNKNOWN_EVENT,
    MISSHAPEN_HOOK,
    events::WRONG_TIME_UNIT,
    DEAD_MATCHER,
    guards::GUARD_CANNOT_BLOCK,
    unheard::UNHEARD_HOOK,
    UNREACHABLE_SCRIPT,
    FRAGILE_COMMAND,
    UNSET_VARIABLE,
    servers::UNSTARTABLE_SERVER,
    INEFFECTIVE_PERMISSION,
];

/// Entries are compared with each other, so their number has a bound. Real files have hundreds.
const MAX_VALUES: usize = 20_000;

/// Returns the hosts that read the hooks, unless the set-up cannot be judged.
pub(super) fn check(cx: &mut Context<'_>, setup: &Setup) -> Option<Readers> {
    if !cx.item.kind.has(Capability::Commands) || is_misplaced(cx) {
        return None;
    }
    if is_too_large(cx) {
        let message = format!(
            "the set-up has over {} values, so it was only screened",
            words::number(MAX_VALUES)
        );
        cx.report(FILE_TOO_LARGE, Severity::Error, Default::default(), message)
            .help("split it, or shorten it");
        return None;
    }
    let (of_hooks, of_servers) = (Readers::of_hooks(cx), Readers::of_servers(cx));
    events::check(cx, &of_hooks, setup);
    servers::check(cx, &of_servers);
    scripts::check(cx, &of_hooks, &of_servers, setup);
    hook_variables::check(cx, &of_hooks, setup);
    settings::check(cx, setup);
    Some(of_hooks)
}

fn is_too_large(cx: &Context<'_>) -> bool {
    let (data, mut values) = (cx.document.data(), 0);
    let parts = match cx.item.kind {
        Kind::Settings | Kind::Hooks | Kind::Mcp => [Some(data), None],
        _ => [data.get("hooks"), data.get("mcpServers")],
    };
    parts.into_iter().flatten().for_each(|part| part.walk(&mut |_| values += 1));
    values > MAX_VALUES
}

/// Nothing in a settings file that no host finds has any effect, so that is its one defect.
pub(super) fn is_misplaced(cx: &Context<'_>) -> bool {
    let mut places = cx.targets.iter().map(|target| target.root_match.as_ref());
    !cx.item.kind.has(Capability::Prose)
        && places.all(|it| it.is_some_and(|it| it.obstacle.is_some()))
}
