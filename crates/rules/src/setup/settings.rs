//! Settings that stand where the host does not read them, and the skills and agents that they name.

use skillsift_hosts::{Outcome, Role, Severity, Switched};
use skillsift_model::setup::{self, Setup, settings_at};
use skillsift_model::words::code;
use skillsift_syntax::{Node, Span};

use crate::frontmatter::IGNORED_KEY;
use crate::{Context, MAX_FINDINGS, Reference};

pub(super) fn check(cx: &mut Context<'_>, setup: &Setup) {
    let data = cx.document.data();
    for target in cx.targets {
        let keys = &target.profile.setup;
        for (entry, place) in
            data.entries().iter().filter_map(|it| Some((it, keys.moved.get(&*it.key)?)))
        {
            let what = format!("{} stands at the top of the file", code(&entry.key));
            let outcome = Outcome::new(Severity::Warning, "ignores it there");
            cx.report_for(target, IGNORED_KEY, entry.key_span, what, &outcome)
                .help(format!("move it to `{place}`"));
        }
        let layer = setup::layer(target);
        for restricted in keys.restricted.iter().filter(|it| !it.read_in.contains(&layer)) {
            for path in &restricted.at {
                let is_meant = |value: &Node<'_>| match &restricted.is {
                    Some(is) => value.text() == Some(is),
                    None => {
                        value.text().is_some()
                            || !value.entries().is_empty()
                            || !value.items().is_empty()
                    }
                };
                for setting in settings_at(data, path).iter().filter(|it| is_meant(&it.entry.value))
                {
                    let is = restricted.is.as_deref().map_or("set".into(), code);
                    let what = format!("`{}` is {is}", path.replace('/', "."));
                    cx.report_for(
                        target,
                        IGNORED_KEY,
                        setting.entry.key_span,
                        what,
                        &restricted.outcome,
                    )
                    .help(&*restricted.help);
                }
            }
        }
    }
    collect_references(cx, setup);
}

/// `Skill(deploy)`, `Agent(Explore)`, and the names in switches.
fn collect_references(cx: &mut Context<'_>, setup: &Setup) {
    let in_rules = setup.rules.iter().filter_map(|rule| {
        // `Skill(tides:*)` may stand for all the skills of a plugin, so it keeps its star.
        Some((rule.names()?, rule.specifier()?.split(' ').next()?, rule.span))
    });
    let in_switches =
        setup.switches.iter().filter_map(|it| Some((it.of, it.name.as_deref()?, it.span)));
    let named = in_rules.chain(in_switches).filter_map(|(of, name, span)| match of {
        Switched::Skill => Some((Role::Skills, name, span)),
        Switched::Agent => Some((Role::Agents, name, span)),
        _ => None,
    });
    let mut named: Vec<_> = named.collect();
    named.sort_by_key(|(.., span)| *span);
    named.dedup_by_key(|(.., span)| *span);
    named.retain(|(_, name, _)| !name.contains(['*', '/']));
    let document = cx.document;
    for (role, name, within) in named.into_iter().take(MAX_FINDINGS) {
        let Some(at) = document.text()[within].rfind(name) else { continue };
        let location = document.file.locate(Span::at(within.start + at, name.len()));
        cx.references.push(Reference {
            written: crate::Written::InPassing,
            role,
            name: name.into(),
            location,
            targets: vec![0],
        });
    }
}
