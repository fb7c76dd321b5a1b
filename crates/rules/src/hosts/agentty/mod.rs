//! agentty: its line reader, its effects, its installer and its own screening.

mod effects;
mod install;
mod misread;
mod undeclared_effect;
mod verdict;

use skillsift_hosts::Kind;
use skillsift_model::Target;

use super::interface::HostRules;
use crate::{Context, Finding, Profile, Rule};

pub(super) struct Agentty;

impl HostRules for Agentty {
    fn rules(&self) -> &'static [&'static Rule] {
        &[
            effects::UNKNOWN_EFFECT,
            effects::EFFECT_SPELLING,
            undeclared_effect::UNDECLARED_EFFECT,
            verdict::AGENTTY_VERDICT,
        ]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        misread::check(cx, target);
        if cx.item.kind == Kind::Skill {
            install::check(cx, target);
            effects::check(cx);
            effects::check_spelling(cx);
        }
    }

    fn needs_effects(&self, cx: &Context<'_>) -> bool {
        undeclared_effect::applies(cx)
    }

    fn check_effects(&self, cx: &mut Context<'_>, profile: &Profile) {
        undeclared_effect::check(cx, profile);
    }

    fn refine(&self, cx: &Context<'_>, findings: &mut Vec<Finding>) {
        if cx.reads_content {
            verdict::add(cx, findings);
        }
    }
}
