//! Keys that a host does not know, and what they were meant to be.

use std::borrow::Cow;

use skillsift_hosts::{BODY, Defect, Key, Kind, Outcome, Profile, Role, Severity, Types};
use skillsift_model::suggest::{evident, nearest, same_but_for_spelling};
use skillsift_model::words::{code, list};
use skillsift_model::{HostChoice, edits};
use skillsift_syntax::{Entry, Node};

use super::lost_limit::Loss;
use super::{View, fault, manual_use, of_target, safety, when_missing};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a key that the host does not know, and names the one that was meant.
    ///
    /// ## Why it matters
    /// Most hosts drop an unknown key without a word, so a misspelt `tools` leaves an agent with
    /// every tool. A near miss, another spelling, or the name that the key has on another host is a
    /// warning. So is another host's limit on an agent, such as `readonly: true`, where the file has none
    /// that this host reads. A key of your own is a note, unless the host refuses the file for it, and so is
    /// another spelling of a switch that is set to its default, such as `user_invocable: true`.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// allowed-tools: Read, Grep
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// tools: Read, Grep
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// To keep keys of your own quiet, put them under `metadata` or list them in `skillsift.toml`.
    UNKNOWN_KEY, "unknown-key", Frontmatter
}

/// The key that an unknown one stands for.
#[derive(Clone, Copy)]
struct Meant {
    name: &'static str,
    likeness: Likeness,
}

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// `descripton`, which no program reads.
    Slip,
    /// `max-turns` or `steps` for `maxTurns`, which another program may read.
    OtherName,
    /// `modl`, which is as near to `mode` as to `model`.
    OneOfSeveral,
}

/// Returns the key that was meant, if the entry is reported as a mistake for it.
pub(super) fn check<'a>(
    cx: &mut Context<'a>,
    map: &Node<'_>,
    entry: &Entry<'_>,
    views: &[View<'a>],
) -> Option<&'static str> {
    let name = &*entry.key;
    if views.iter().all(|view| knows(view, name)) {
        return None;
    }
    let is_own = cx.settings.keys.iter().any(|own| own == name);
    // A key that another of the file's hosts reads is there for that host.
    let serves_another = views.iter().any(|view| view.keys.contains_key(name));
    let was_asked = cx.settings.hosts != HostChoice::Infer;
    let judged = views.iter().filter(|view| !knows(view, name)).filter_map(|view| {
        let meant = meant(view, map, name).filter(|_| !is_own && !serves_another);
        let outcome = outcome(
            view,
            meant.filter(|meant| {
                !is_moot(view, entry, meant.name) && !names_unused_arguments(cx, entry, meant.name)
            }),
        )?;
        let may_be_lost = (was_asked || !serves_another)
            && meant.is_none()
            && !is_own
            && !outcome.skips
            && view.parent.is_none();
        let loss = may_be_lost.then(|| Loss::of(view.target, cx.document, entry)).flatten();
        let outcome = loss.map_or(outcome, |loss| Cow::Owned(loss.outcome()));
        let is_idle = is_own
            || (name == manual_use::KEY && manual_use::is_reported(view.target, entry))
            || (view.parent.is_none() && is_in_specification(view, name))
            || (serves_another && !was_asked);
        (outcome.severity > Severity::Note || !is_idle).then_some((view, meant, outcome))
    });
    let judged: Vec<_> =
        judged.filter(|(.., outcome)| !is_own || outcome.severity == Severity::Error).collect();
    let &(view, meant, _) =
        judged.iter().find(|(_, meant, _)| meant.is_some()).or(judged.first())?;
    let document = cx.document;
    let is_slip = meant.is_some_and(|meant| {
        meant.likeness == Likeness::Slip
            && !safety::is_some_hosts_key(name)
            && safety::knows_readers(cx)
    });
    let finding = cx.report_outcomes(
        UNKNOWN_KEY,
        entry.key_span,
        format!("unknown key {}", code(name)),
        |target| {
            of_target(&judged, target, |(view, ..)| view.target).map(|(.., outcome)| &**outcome)
        },
    );
    let Some(meant) = meant else {
        if view.parent.is_none()
            && let Some(loss) = Loss::of(view.target, document, entry)
        {
            loss.advise(finding, view.target, document, entry);
            return None;
        }
        let is_in_the_way = views.len() == judged.len() && judged.iter().any(|(.., it)| it.skips);
        let edit =
            is_in_the_way.then(|| crate::tools::drop_foreign_key(view.target, document, entry));
        let help = advice(view, name, judged.iter().map(|(.., it)| it.severity).max());
        finding.help(help).fix(Safety::Unsafe, "Remove the key", edit.flatten());
        return None;
    };
    if meant.name == BODY {
        finding.help("move the text into the body, below the frontmatter");
        return None;
    }
    finding.help(format!("did you mean `{}`?", meant.name));
    // A strict host would start to judge what is below the key, and may refuse the file for it.
    let is_strict =
        |view: &View<'_>| view.target.on(Defect::BadValue).is_some_and(|outcome| outcome.skips);
    let may_break = entry.value.is_map()
        && (meant.likeness == Likeness::Slip || view.parent.is_none())
        && views.iter().any(is_strict)
        && judged.iter().all(|(.., outcome)| !outcome.skips);
    if map.entry(meant.name).is_none() && !may_break && meant.likeness != Likeness::OneOfSeveral {
        let renamed = Entry { key: meant.name.into(), ..entry.clone() };
        let is_sound = |view: &View<'a>| {
            view.wanted(&renamed).is_some_and(|wanted| {
                let grants = wanted.key.grants || view.parent.is_some_and(|it| it.grants);
                !grants && fault::find(&entry.value, &wanted).is_empty()
            })
        };
        let edit = edits::rename_key(document, entry, meant.name);
        finding.fix(
            Safety::safe_if(is_slip && views.iter().all(is_sound)),
            format!("Rename it to `{}`", meant.name),
            [edit],
        );
    }
    Some(meant.name)
}

pub(super) fn knows(view: &View<'_>, name: &str) -> bool {
    let names = view.parent.map_or(&[][..], |parent| &parent.names);
    let profile = view.target.profile;
    view.keys.contains_key(name)
        || view.parent.is_some_and(|parent| parent.role == Some(Role::Hooks))
        || names.iter().any(|known| known == name)
        || (view.parent.is_none() && profile.other_keys.iter().any(|known| known == name))
        || (view.parent.is_none() && profile.setup.moved.contains_key(name))
        || (names.is_empty() && view.keys.contains_key("*"))
        || (view.borrows() && alike(view).any(|(_, profile)| profile.keys.contains_key(name)))
}

/// Every host's profile for the same kind of file.
fn alike(
    view: &View<'_>,
) -> impl Iterator<Item = (&'static skillsift_hosts::Host, &'static Profile)> + use<> {
    let own = view.target.profile;
    let kind = if own.kind == Kind::Command { Kind::Skill } else { own.kind };
    skillsift_hosts::profiles().filter(move |(_, profile)| {
        kind.has(skillsift_hosts::Capability::Prose)
            && (profile.kind == kind || profile.kind == own.kind)
            && profile.format == own.format
    })
}

fn portable_skill() -> &'static Profile {
    let mut profiles = skillsift_hosts::profiles().map(|(_, profile)| profile);
    profiles.find(|it| it.portable && it.kind == Kind::Skill).expect("a skill may have no host")
}

fn is_customary(name: &str) -> bool {
    portable_skill().customary_keys.iter().any(|key| key == name)
}

/// The specification's descriptive keys are in order on any host that merely ignores them.
fn is_in_specification(view: &View<'_>, name: &str) -> bool {
    let descriptive = portable_skill().keys.get(name).is_some_and(|key| !key.grants);
    descriptive
        && (view.target.profile.kind == Kind::Skill || ["name", "description"].contains(&name))
}

/// Another established spelling of a switch, set to what the switch is anyway, an empty text or list
/// of tools to approve, or `Version` for the `version` that hosts ignore too.
fn is_moot(view: &View<'_>, entry: &Entry<'_>, meant: &str) -> bool {
    let approves_nothing = entry.value.is_list()
        && entry.value.items().is_empty()
        && view.keys.get(meant).is_some_and(|key| key.role == Some(Role::ApproveTools));
    let is_established = same_but_for_spelling(meant, &entry.key)
        || alike(view).any(|(_, profile)| profile.aliases.contains_key(&*entry.key));
    let mut defaults = alike(view).filter_map(|(_, profile)| profile.keys.get(meant)?.default);
    let is_default = defaults.next().is_some_and(|default| entry.value.boolean() == Some(default));
    let only_describes = view.target.profile.portable
        && meant.eq_ignore_ascii_case(&entry.key)
        && is_customary(meant);
    let is_blank = entry.value.string() == Some("")
        && view.keys.get(meant).is_some_and(|key| key.missing.is_none());
    (approves_nothing || is_blank || only_describes || is_established && is_default)
        && view.target.on(Defect::UnknownKey).is_some()
}

/// `args: port` only documents the command, unless its body has `$port`. So does a sentence.
fn names_unused_arguments(cx: &Context<'_>, entry: &Entry<'_>, meant: &str) -> bool {
    let is_word = |name: &str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let is_used = |name: &str| is_word(name) && super::values::has_placeholder(cx, name);
    meant == "arguments"
        && entry.value.text().is_some_and(|text| {
            (is_word(text) || text.contains(", ") || text.split(' ').count() > 4)
                && !text.split([' ', ',']).filter(|it| !it.is_empty()).any(is_used)
        })
}

fn outcome(view: &View<'_>, meant: Option<Meant>) -> Option<Cow<'static, Outcome>> {
    let own = view.parent.and_then(|parent| parent.unknown_key.as_ref());
    let usual = own.or_else(|| view.target.on(Defect::UnknownKey));
    let Some(meant) = meant else {
        return usual
            .filter(|_| !view.parent.is_some_and(|parent| parent.open_keys))
            .map(Cow::Borrowed);
    };
    // The slip costs whatever the key's absence costs.
    let missing = view
        .keys
        .get(meant.name)
        .and_then(|key| key.misspelt.as_ref().or_else(|| when_missing(view.target, key)));
    let is_open = view.parent.is_some_and(|parent| parent.open_keys);
    let usual = usual.filter(|outcome| !is_open || !outcome.skips);
    Some(
        match missing.filter(|missing| {
            usual.is_none_or(|usual| missing.severity > usual.severity.max(Severity::Warning))
        }) {
            Some(missing) => Cow::Owned(Outcome {
                does: format!("finds no `{}` and {}", meant.name, missing.does),
                ..missing.clone()
            }),
            None => {
                let usual =
                    usual.cloned().unwrap_or_else(|| Outcome::new(Severity::Warning, "ignores it"));
                Cow::Owned(Outcome { severity: usual.severity.max(Severity::Warning), ..usual })
            }
        },
    )
}

fn meant(view: &View<'_>, map: &Node<'_>, written: &str) -> Option<Meant> {
    let profile = view.target.profile;
    let own = view
        .keys
        .iter()
        .filter(|(name, key)| *name != "*" && key.instead.is_none() && !is_ignored(view, key))
        .map(|(name, _)| name);
    let named = view.parent.into_iter().flat_map(|parent| &parent.names);
    let borrowed =
        alike(view).filter(|_| view.borrows()).flat_map(|(_, profile)| profile.keys.keys());
    let candidates: Vec<&'static str> =
        own.chain(named).chain(borrowed).map(String::as_str).collect();
    let is_free = |name: &&str| map.entry(name).is_none();
    if let Some(name) = candidates
        .iter()
        .copied()
        .find(|name| same_but_for_spelling(name, written) && is_free(name))
    {
        let is_capitalised =
            written.starts_with(char::is_uppercase) && written.get(1..) == name.get(1..);
        let likeness = if is_capitalised { Likeness::Slip } else { Likeness::OtherName };
        return Some(Meant { name, likeness });
    }
    let is_called = |key: &skillsift_hosts::Key| key.wrong_names.iter().any(|name| name == written);
    if let Some((name, _)) =
        view.keys.iter().find(|(name, key)| is_called(key) && is_free(&name.as_str()))
    {
        return Some(Meant { name, likeness: Likeness::OtherName });
    }
    if view.parent.is_none() {
        let alias = profile.aliases.iter().find(|(wrong, _)| same_but_for_spelling(wrong, written));
        let translated =
            alias.map(|(_, right)| right.as_str()).or_else(|| counterpart(view, written));
        // `[port] --day` shows how to call it, and names nothing.
        let is_hint = map
            .get(written)
            .is_some_and(|it| it.string().is_some_and(|it| it.starts_with(['[', '<'])));
        let translated =
            translated.map(|it| if it == "arguments" && is_hint { "argument-hint" } else { it });
        if let Some(name) = translated {
            let has_effect = view.keys.get(name).is_none_or(|key| !is_ignored(view, key));
            let likeness = Likeness::OtherName;
            return (has_effect && is_free(&name)).then_some(Meant { name, likeness });
        }
        let is_real_elsewhere = alike(view).any(|(_, profile)| profile.keys.contains_key(written));
        if is_real_elsewhere || is_customary(written) {
            // `mode: sonnet` is a slip all the same: the value shows which key it belongs to.
            let value = map.get(written)?.text()?;
            let near = nearest(written, candidates.into_iter().filter(is_free))?;
            let fits = view.keys.get(near)?.values.iter().any(|known| known == value);
            return fits.then_some(Meant { name: near, likeness: Likeness::OtherName });
        }
    }
    let free = || candidates.iter().copied().filter(is_free);
    let name = nearest(written, free())?;
    // `modes: [a, b]` is no slip for a `mode`, which takes one word.
    let takes_map =
        |one| view.keys.get(one).is_some_and(|key| key.types == Types::MAP || !key.keys.is_empty());
    if written
        .strip_suffix('s')
        .is_some_and(|one| free().any(|name| name == one) && !takes_map(one))
        && map.get(written).is_some_and(|value| value.is_map() || value.is_list())
    {
        return None;
    }
    let likeness = match evident(written, free()) {
        None => Likeness::OneOfSeveral,
        // A singular and its plural can be two keys, as `agent` and `agents` are.
        _ if name.trim_end_matches('s') == written.trim_end_matches('s') => Likeness::OtherName,
        _ => Likeness::Slip,
    };
    Some(Meant { name, likeness })
}

/// A key that would have no effect here either is no suggestion.
fn is_ignored(view: &View<'_>, key: &Key) -> bool {
    key.present.is_some() || (view.target.package().is_some() && key.present_in_package.is_some())
}

/// This profile's key for what `written` does on another host.
fn counterpart(view: &View<'_>, written: &str) -> Option<&'static str> {
    let keys = alike(view).flat_map(|(_, profile)| &profile.keys);
    let role = keys
        .filter(|(name, _)| same_but_for_spelling(name, written))
        .find_map(|(_, key)| key.role)?;
    let tools = [Role::GrantTools, Role::DenyTools, Role::ApproveTools];
    view.target
        .profile
        .keys_for(role)
        .map(|(name, _)| name)
        .next()
        .filter(|_| tools.contains(&role))
}

/// Help for a key that stands for none of the host's.
fn advice(view: &View<'_>, written: &str, severity: Option<Severity>) -> String {
    let readers = alike(view).filter(|(host, profile)| {
        view.parent.is_none()
            && !profile.portable
            && !host.only_when_named
            && profile.keys.contains_key(written)
    });
    let mut readers: Vec<_> = readers.map(|(host, _)| host.name.as_str()).collect();
    readers.dedup();
    if !readers.is_empty() && (!is_customary(written) || view.target.profile.kind == Kind::Agent) {
        return format!("it is a key of {}", list(readers, "and"));
    }
    let first = match view.keys.contains_key("metadata") {
        true => "put data of your own under `metadata`",
        false => "remove it",
    };
    match severity {
        // The setting does not make the host take the file.
        Some(Severity::Error) => first.to_owned(),
        _ => format!(
            "{first}, or list it under `keys` in `skillsift.toml` if another program reads it"
        ),
    }
}
