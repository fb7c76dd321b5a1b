//! What a skill does, against what it declares.

use skillsift_hosts::{HostId, Kind, Severity};
use skillsift_model::hosts::agentty::effects;
use skillsift_model::{Edit, words};

use crate::{Context, Effect, Profile, declare_rule};

declare_rule! {
    /// Finds an effect that a skill has but leaves out of `effects:`.
    ///
    /// ## Why it matters
    /// agentty asks for consent with the declared effects, checks none of them, and loads a skill
    /// that declares none without asking. skillsift infers `read-fs`, `write-fs`, `net` and `exec`
    /// from the commands, the scripts and the plain orders in the package, and shows the line.
    ///
    /// The rule runs on skills that have the key or are for agentty. A missing `read-fs` alone is a
    /// note where `exec` is declared, since nearly every command reads something.
    ///
    /// ## Example
    /// ```markdown title="skills/spell/SKILL.md"
    /// ---
    /// effects: [exec]
    /// ---
    /// Run `curl -s https://api.example.com/words`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/spell/SKILL.md"
    /// ---
    /// effects: [exec, net]
    /// ---
    /// Run `curl -s https://api.example.com/words`.
    /// ```
    UNDECLARED_EFFECT, "undeclared-effect", Screening
}

pub(super) fn applies(cx: &Context<'_>) -> bool {
    cx.item.kind == Kind::Skill
        && (cx.document.entry("effects").is_some() || cx.hosts().contains(HostId::Agentty))
}

fn doing(effect: Effect) -> &'static str {
    match effect {
        Effect::ReadFs => "reads files",
        Effect::WriteFs => "writes files",
        Effect::Net => "uses the network",
        Effect::Exec => "runs commands",
    }
}

pub(super) fn check(cx: &mut Context<'_>, profile: &Profile) {
    if !applies(cx) {
        return;
    }
    let document = cx.document;
    let (text, entry) = (document.text(), document.entry("effects"));
    // Effects that the host misreads, as in a block list, are another rule's finding.
    let written = entry.into_iter().flat_map(|entry| effects::words(text, entry.value.span));
    let declared: Vec<_> = written.filter_map(|word| effects::canonical(&text[word])).collect();
    let is_declared = |effect: Effect| declared.contains(&effect.name());
    let missing: Vec<_> = profile.effects.iter().filter(|it| !is_declared(it.0)).collect();
    let Some((_, first)) = missing.last() else { return };

    let does = words::list(missing.iter().map(|it| doing(it.0)), "and");
    let names = words::list(missing.iter().map(|it| format!("`{}`", it.0.name())), "or");
    let message = format!("the skill {does}, but does not declare {names}");
    let is_minor = is_declared(Effect::Exec) && missing.iter().all(|it| it.0 == Effect::ReadFs);
    let severity = if is_minor { Severity::Note } else { Severity::Warning };
    let has = |effect: &Effect| is_declared(*effect) || missing.iter().any(|it| it.0 == *effect);
    let all: Vec<_> = Effect::ALL.into_iter().filter(has).map(Effect::name).collect();
    let line = format!("effects: [{}]", all.join(", "));
    let close = document.frontmatter.as_ref().and_then(|block| block.close);
    let edit = match entry {
        Some(entry) => Some(Edit::replace(entry.span().trimmed(text), &line)),
        None => close
            .map(|close| Edit::insert(close.start, format!("{line}{}", document.file.newline()))),
    };

    let span = match entry {
        Some(entry) => entry.span().trimmed(text),
        None if first.path == document.file.path => first.span,
        None => Default::default(),
    };
    let finding = cx.report(UNDECLARED_EFFECT, severity, span, message);
    finding.help(format!("write `{line}`")).unsafe_fix("Declare the effects", edit);
    for (effect, location) in missing {
        finding.related(location.clone(), format!("it {} here", doing(*effect)));
    }
}
