//! Rules that apply a host's data to manifests and to other nested values.

pub(crate) mod declared_path;
pub(crate) mod keys;
mod marketplace;

use skillsift_hosts::{HostId, Severity};
use skillsift_model::{Edit, Location, words};
use skillsift_syntax::Span;

use crate::Safety;

pub(crate) use self::marketplace::{CONFLICTING_MANIFESTS, Offer};
use crate::{Context, Finding, Rule};

pub(super) const RULES: &[&Rule] =
    &[keys::REPEATED_VALUE, declared_path::BAD_DECLARED_PATH, CONFLICTING_MANIFESTS];

/// A name is compared with at most this many others in search of a near miss.
pub(crate) const MAX_CANDIDATES: usize = 1000;

pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets.iter().filter(|target| target.profile.format == cx.document.format) {
        keys::check_map(cx, target, cx.document.data(), &target.profile.keys);
        marketplace::check(cx, target);
    }
}

/// Offers `near` in place of the text at `span`.
pub(crate) fn suggest_instead(finding: &mut Finding, span: Span, near: &str) {
    let needs_no_escape = !near.contains(['"', '\'', '\\', '\n']);
    let edit = needs_no_escape.then(|| Edit::replace(span, near));
    let near = words::code(near);
    finding.help(format!("did you mean {near}?")).fix(
        Safety::Unsafe,
        format!("Change it to {near}"),
        edit,
    );
}

/// A finding of a cross-file rule.
pub(crate) fn finding_for(
    host: HostId,
    rule: &'static Rule,
    severity: Severity,
    at: &Location,
    message: String,
) -> Finding {
    let hosts = [host].into_iter().collect();
    Finding { hosts, ..Finding::new(rule, severity, at.clone(), message) }
}
