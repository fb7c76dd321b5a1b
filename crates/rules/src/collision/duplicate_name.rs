//! Two files with one name.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use skillsift_hosts::{Defect, Outcome, Severity};
use skillsift_model::path;
use skillsift_model::words::{code, list};

use super::{Clash, clashes};
use crate::{Finding, Summary, consequences, declare_rule};

declare_rule! {
    /// Finds two files that one host knows by the same name.
    ///
    /// ## Why it matters
    /// One of them is hidden, or the name stops working, and edits to the hidden one change nothing.
    /// Each host has its own idea of a name and of which copy wins; the finding says both.
    ///
    /// A clean override between a project and the home directory is not reported, nor are copies
    /// that no host loads together: translations, separate plugins, and identical mirrors in
    /// several hosts' folders. `skillsift list` shows overrides. It is a note where the hidden command
    /// hands over to the skill or mostly repeats it, and where two hosts' folders each hold a variant
    /// with the same description.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/deploy/SKILL.md"
    /// ---
    /// description: Deploys the site. Use after a merge.
    /// ---
    /// ```
    ///
    /// ```markdown title=".claude/commands/deploy.md"
    /// Deploy the site to staging.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/commands/deploy-staging.md" was=".claude/commands/deploy.md"
    /// Deploy the site to staging.
    /// ```
    DUPLICATE_NAME, "duplicate-name", Collision
}

/// A file that wins against many points at no more than this many of them.
const MAX_RELATED: usize = 8;

pub(super) fn check(summaries: &[&Summary]) -> Vec<Finding> {
    let judged: Vec<_> = clashes(summaries)
        .into_iter()
        .filter_map(|clash| Some((outcome(&clash)?, clash)))
        .collect();
    let mut findings: Vec<Finding> = Vec::new();
    let mut of_winner: FxHashMap<&str, usize> = FxHashMap::default();
    let same_pair = |a: &Clash<'_>, b: &Clash<'_>| {
        a.loser.summary.path == b.loser.summary.path
            && a.winner.summary.path == b.winner.summary.path
    };
    for pair in judged.chunk_by(|a, b| same_pair(&a.1, &b.1)) {
        let (winner, loser) = (pair[0].1.winner.summary, pair[0].1.loser.summary);
        findings.extend(finding(pair, loser, winner));
        match of_winner.get(&*winner.path).map(|&index| &mut findings[index]) {
            Some(earlier) if earlier.related.len() < MAX_RELATED => {
                _ = earlier.related(loser.anchor.clone(), "also has this name")
            }
            Some(_) => {}
            None => {
                of_winner.insert(&winner.path, findings.len());
                findings.extend(finding(pair, winner, loser));
            }
        }
    }
    findings
}

fn outcome(clash: &Clash<'_>) -> Option<Cow<'static, Outcome>> {
    let target = &clash.loser.status.target;
    if clash.is_skill_over_command() && clash.defect == Defect::SameRoot {
        let severity =
            if clash.loser.summary.repeats_its_skill { Severity::Note } else { Severity::Warning };
        return Some(Cow::Owned(Outcome::new(severity, "runs the skill, and never the command")));
    }
    let is_mirror = clash.winner.summary.text_hash == clash.loser.summary.text_hash
        && matches!(clash.defect, Defect::OtherRoot | Defect::OtherScope)
        && !target.profile.keeps_both;
    let outcome = target.on(clash.defect).filter(|_| !is_mirror)?;
    let is_variant = clash.defect == Defect::OtherRoot
        && outcome.severity == Severity::Warning
        && !target.profile.keeps_both
        && clash.winner.status.target.is_guest() | target.is_guest()
        && clash.winner.summary.description == clash.loser.summary.description;
    Some(match is_variant {
        true => Cow::Owned(Outcome { severity: Severity::Note, ..outcome.clone() }),
        false => Cow::Borrowed(outcome),
    })
}

/// The finding on `this`, for all the hosts on which it clashes with `other`.
fn finding(
    pair: &[(Cow<'static, Outcome>, Clash<'_>)],
    this: &Summary,
    other: &Summary,
) -> Option<Finding> {
    let outcomes = pair.iter().map(|(outcome, clash)| (&clash.loser.status.target, &**outcome));
    let (severity, hosts, does) = consequences(outcomes)?;
    let clash = &pair[0].1;
    let shared = path::ancestors(&this.path)
        .find(|above| path::is_within(&other.path, above))
        .unwrap_or_default();
    let other_path = code(path::below(&other.path, shared).unwrap_or(&other.path));
    let mut message = format!("{other_path} is named {} too: {does}", code(clash.name));
    if pair.iter().all(|(_, clash)| clash.hides()) {
        let hidden = clash.loser.summary;
        message += if std::ptr::eq(hidden, this) {
            "; this one is hidden"
        } else {
            "; the other one is hidden"
        };
        if let Some(effects) = hidden.effects.as_ref().filter(|effects| !effects.is_empty()) {
            message += &format!(
                ", and it declares {}",
                list(effects.iter().map(|effect| format!("`{effect}`")), "and")
            );
        }
    }
    let mut finding = Finding::new(DUPLICATE_NAME, severity, this.anchor.clone(), message);
    finding
        .hosts(hosts)
        .help("rename or remove one of them")
        .related(other.anchor.clone(), "also has this name");
    Some(finding)
}
