//! The hooks, servers and instruction files that take effect in a session.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use skillsift_hosts::{HostId, Kind, State as Switch, Switched};
use skillsift_model::instructions::{
    Applies, ImportStatus, Unread, applies, budget, follow_imports, patterns, why_unread,
};
use skillsift_model::setup::{self, SetupFile, Trigger};
use skillsift_model::{Document, Item, Target, Tree, path, words};

use super::defects::Defects;
use super::switches::Settings;
use super::{Query, RowScope, State, scope_of};

#[derive(Clone, Debug)]
pub struct SetupRow {
    /// `instructions`, `import`, `rule`, `hook`, `server` or `setting`.
    pub kind: &'static str,
    /// A file's name, an event, a server or a key.
    pub name: String,
    /// The command or the address.
    pub action: Option<String>,
    pub path: Arc<str>,
    pub scope: RowScope,
    pub state: State,
    pub reason: Option<String>,
    /// Of text that reaches the model.
    pub tokens: Option<usize>,
}

pub(super) fn rows(
    tree: &Tree,
    host: HostId,
    items: &[Item],
    settings: &Settings<'_>,
    defects: &Defects,
    query: Query<'_>,
) -> Vec<SetupRow> {
    let mut rows = Vec::new();
    for item in items {
        let Some(target) = item.target(host).filter(|it| it.root_match.is_some()) else { continue };
        rows.extend(of_instructions(tree, item, &target, settings, query).into_iter().flatten());
    }
    // A file that the host reads by itself and that another imports is sent once.
    rows.sort_by_key(|row| (row.state != State::Loads, row.kind == "import"));
    let mut seen = FxHashSet::default();
    rows.retain(|row| seen.insert(row.path.clone()));
    for file in &settings.files {
        let Some(root) = file.target.root() else { continue };
        let scope = scope_of(root, query.folder);
        for (mut row, start) in
            starts(file, settings, &scope, None).into_iter().zip(&file.setup.starts)
        {
            if let Some((state, reason)) =
                defects.of(file, start).filter(|_| row.state != State::Off)
            {
                (row.state, row.reason) = (state, Some(reason));
            }
            rows.push(row);
        }
    }
    for package in &settings.installed {
        let off = settings.why_off(package);
        let scope = RowScope::Installed(package.noun(), package.name().to_owned());
        for file in setup::files(tree, &package.root, host) {
            rows.extend(starts(&file, settings, &scope, off.as_deref()));
        }
    }
    rows.sort_by_cached_key(|it| {
        (it.state, it.tokens.is_none(), it.scope.clone(), it.path.clone())
    });
    rows
}

fn starts(
    file: &SetupFile,
    settings: &Settings<'_>,
    scope: &RowScope,
    off: Option<&str>,
) -> Vec<SetupRow> {
    let rows = file.setup.starts.iter().map(|start| {
        let name = start.trigger.name().unwrap_or_default();
        let (switch, name) = match &start.trigger {
            Trigger::Hook { matcher: Some(matcher), .. } if !matcher.is_empty() => {
                (settings.state(Switched::Hook, &[]), format!("{name}({matcher})"))
            }
            Trigger::Hook { .. } => (settings.state(Switched::Hook, &[]), name.to_owned()),
            Trigger::Server { .. } => (settings.state(Switched::Server, &[name]), name.to_owned()),
            _ => (None, name.to_owned()),
        };
        let switched = switch.filter(|(state, _)| *state == Switch::Off);
        let reason =
            off.map(str::to_owned).or(switched.map(|(_, file)| format!("switched off in {file}")));
        SetupRow {
            kind: start.trigger.kind(),
            name,
            action: Some(start.action.text()),
            path: file.path.clone(),
            scope: scope.clone(),
            state: if reason.is_some() { State::Off } else { State::Loads },
            reason,
            tokens: None,
        }
    });
    rows.collect()
}

/// The file's own row, and one for each file that it imports.
fn of_instructions(
    tree: &Tree,
    item: &Item,
    target: &Target,
    settings: &Settings<'_>,
    query: Query<'_>,
) -> Option<Vec<SetupRow>> {
    let root_match = target.root_match.as_ref()?;
    let (rules, scope) =
        (&target.profile.instructions, scope_of(&root_match.search_root, query.folder));
    let text = tree.read_text(&item.path, &item.boundary).ok()?;
    let document = Document::parse(item.path.clone(), &text, item.format);
    let does = |defect| Some(format!("{} {}", target.subject(), target.on(defect)?.does));
    let limits = rules.scope.as_ref();
    let applies = limits.map_or(Applies::Always, |scope| applies(&document, target, scope));
    let (state, mut reason) = match (root_match.obstacle, why_unread(tree, target), applies) {
        (Some(defect), ..) => (State::Skipped, does(defect)),
        (_, Some(Unread::NotNamed(_)), _) => return None,
        (_, Some(Unread::HiddenBy(other)), _) => {
            (State::Shadowed, Some(format!("by {}", settings.shown(&other))))
        }
        (.., Applies::ByPath) => {
            let all = patterns(&document, &limits?.key)?.all;
            let all = words::list(all.iter().take(3).map(|it| words::code(it.text)), "or");
            (State::OnDemand, Some(format!("with files such as {all}")))
        }
        (.., Applies::OnRequest) => (State::OnDemand, Some("when the model asks for it".into())),
        (.., Applies::Never) => (State::Manual, None),
        _ if scope == RowScope::Nested => (State::OnDemand, None),
        _ => (State::Loads, None),
    };
    let mut sent = &text[if item.kind == Kind::Rule { document.body().start } else { 0 }..];
    if let Some(budget) = budget(tree, target, &item.boundary)
        && budget.used + sent.len() > budget.limit
        && state >= State::Loads
    {
        sent = &sent[..sent.floor_char_boundary(budget.limit.saturating_sub(budget.used))];
        reason = Some(format!("cut after {} bytes", words::number(sent.len())));
    }
    let own = SetupRow {
        kind: item.kind.as_str(),
        name: path::name(&root_match.path).to_owned(),
        action: None,
        path: item.path.clone(),
        scope,
        state,
        reason,
        tokens: Some(words::estimate_tokens(sent)),
    };
    let mut rows = vec![own.clone()];
    if let Some(syntax) = rules.imports.as_ref().filter(|_| state >= State::Loads) {
        follow_imports(tree, item, &document.file, syntax, |_, import| {
            let ImportStatus::Loaded(real) = &import.status else { return };
            let text = tree.read_text(real, &item.boundary).unwrap_or_default();
            rows.push(SetupRow {
                kind: "import",
                name: path::name(real).to_owned(),
                path: real.as_str().into(),
                reason: None,
                tokens: Some(words::estimate_tokens(&text)),
                ..own.clone()
            });
        });
    }
    Some(rows)
}
