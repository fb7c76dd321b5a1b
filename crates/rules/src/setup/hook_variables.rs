//! Variables that the host does not set for a hook.

use skillsift_hosts::{HookDefect, Layer, VariableMeaning};
use skillsift_model::setup::{self, Anchor, Places, Setup, Trigger};
use skillsift_model::words::code;
use skillsift_model::{Target, path};

use super::event_input::{self, event_field, read_from_input};
use super::hook_code::HookCode;
use super::readers::{Readers, on};
use super::unheard;
use super::variables::{Site, UNSET_VARIABLE, named};
use crate::Context;

/// Names that no host sets, each with the one that was meant.
const WRONG_ROOTS: [(&str, &str); 4] = [
    ("CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_DIR"),
    ("CLAUDE_PROJECT_PATH", "CLAUDE_PROJECT_DIR"),
    ("CLAUDE_PLUGIN_DIR", "CLAUDE_PLUGIN_ROOT"),
    ("CLAUDE_PLUGIN_PATH", "CLAUDE_PLUGIN_ROOT"),
];

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, setup: &Setup) {
    let Some(first) = readers.targets.first() else { return };
    let (text, places) = (cx.document.text(), Places::of(cx.tree, cx.item, cx.targets));
    let site = match places.project.is_none() && setup::layer(first) != Layer::User {
        true => Site::Package,
        false => Site::Elsewhere,
    };
    let mut defined = Vec::new();
    cx.document.data().walk(&mut |node| defined.extend(node.get_entries("env").iter()));
    let is_defined = |name: &str| defined.iter().any(|entry| entry.key == name);
    for start in setup.starts.iter().filter(|it| matches!(it.trigger, Trigger::Hook { .. })) {
        let (command, mut reported) = (start.action.text(), Vec::new());
        for variable in &start.variables {
            let name = &*variable.name;
            let field = event_field(name);
            let meant = WRONG_ROOTS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
            let elsewhere =
                skillsift_hosts::all().iter().find_map(|it| it.hooks.variables.get(meant));
            let in_skill = start
                .scripts
                .iter()
                .find(|it| it.anchor == Anchor::Skill && it.span.covers(variable.span));
            if (field.is_none() && elsewhere.is_none() && in_skill.is_none())
                || reported.contains(&name)
                || is_defined(name)
                || [
                    "for NAME ",
                    "read NAME",
                    "-n \"$NAME",
                    "-z \"$NAME",
                    "-n \"${NAME",
                    "-z \"${NAME",
                ]
                .iter()
                .any(|it| {
                    (field.is_none() || !it.starts_with('-'))
                        && command.contains(&it.replace("NAME", name))
                })
            {
                continue;
            }
            reported.push(name);
            let is_set = |target: &Target| {
                target.host.hooks.variables.get(name).is_some_and(|it| site.has(it))
            };
            let outcome =
                |target| on(target, HookDefect::UnsetVariable).filter(|_| !is_set(target));
            let what = match first.host.hooks.variables.contains_key(name) && !is_set(first) {
                true => format!("{} is set only in a plugin", code(&text[variable.span])),
                false => format!("{} is not set for a hook", code(&text[variable.span])),
            };
            let suits_none = !readers.targets.iter().any(is_set);
            let finding = readers.report(cx, UNSET_VARIABLE, variable.span, what, outcome);
            let own = |meaning| named(&first.host.hooks.variables, meaning, site);
            let from_root = |meaning, root: &Option<String>| {
                let below = path::below(places.skill.as_deref()?, root.as_deref()?)?;
                Some(path::join(&own(meaning)?, below))
            };
            let right = match in_skill {
                Some(_) => from_root(VariableMeaning::PackageRoot, &places.package)
                    .or_else(|| from_root(VariableMeaning::ProjectRoot, &places.project)),
                None => elsewhere.and_then(|it| own(it.means?)).filter(|_| suits_none),
            };
            match (right, field) {
                (Some(right), _) => {
                    finding.respell(text, variable.span, &text[variable.span], &right)
                }
                (_, Some(field)) => finding.help(read_from_input(field)),
                _ => {
                    let root = own(VariableMeaning::ProjectRoot);
                    let root = root.as_deref().unwrap_or("$(git rev-parse --show-toplevel)");
                    finding.help(format!("start the path at `{root}`"))
                }
            };
        }
        let code = HookCode::of(cx.tree, start);
        if reported.iter().all(|name| event_field(name).is_none()) {
            event_input::check(cx, readers, start, &code, is_defined);
        }
        unheard::check(cx, readers, start, &code);
    }
}
