//! One host's view of every item.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::{Checked, check_header, check_header_of};
use skillsift_hosts::{Counted, HostId, Kind, Loses, Severity};
use skillsift_model::setup::guards::file_that_fails;
use skillsift_model::{
    Document, FoundFile, HostChoice, Item, MAX_FILE_BYTES, Package, RootMatch, Scope, Tree, decode,
    path,
};
use skillsift_rules::collision::{Contender, clashes};
use skillsift_rules::load::caps::{Excess, overflows, root_excesses};
use skillsift_rules::{Category, Settings, Summary};

use super::trust::{Approvals, is_unapproved};
use super::{HostInventory, Query, Row, State, Trust, cost, has_folders, scope_of};

/// With fewer files than this for each, a further thread costs more than it saves.
const FILES_A_THREAD: usize = 24;

pub(super) fn survey(
    tree: &Tree,
    id: HostId,
    items: &[Item],
    switches: &super::switches::Settings<'_>,
    query: Query<'_>,
) -> HostInventory {
    let host = id.data();
    // With one host at a time, each finding says what this host does.
    let hosts = HostChoice::Named([id].into_iter().collect());
    let settings = Settings { hosts, ..Settings::default() };
    let approvals = if query.user { Approvals::read(tree, host) } else { Approvals::default() };

    let is_seen = |item: &Item| !has_folders(host) || item.roots().any(|root| root.host.id == id);
    let items: Vec<_> = items.iter().filter(|item| query.unseen || is_seen(item)).collect();
    let mut failures = FxHashMap::default();
    for item in items.iter().filter(|_| has_folders(host)) {
        if let Some(package) = item.target(id).as_ref().and_then(|target| target.package()) {
            let failure = || failure(tree, &settings, item, package);
            failures.entry(package.manifest.clone()).or_insert_with(failure);
        }
    }
    let judge = |item: &Item| {
        let placed = match is_seen(item) && has_folders(host) {
            true => Cow::Borrowed(item),
            // Outside any root, it is judged as if it had been handed to the host.
            false => Cow::Owned(Item { root_matches: Vec::new(), ..item.clone() }),
        };
        let bytes = tree.read(&item.path, &item.boundary, MAX_FILE_BYTES);
        let checked = match &bytes {
            Ok(bytes) => check_header_of(tree, &settings, &placed, bytes.clone()),
            Err(_) => check_header(tree, &settings, &placed),
        };
        let (mut row, summary) = (row(tree, &checked, query.folder)?, checked.summary?);
        let package = summary.statuses[0].target.package();
        if let Some(Some(reason)) = package.and_then(|it| failures.get(&it.manifest)) {
            (row.state, row.reason) = (State::Skipped, Some(reason.clone()));
        } else if row.state.is_loaded() && package.is_some_and(|it| switches.leaves_off(it)) {
            let reason = "its plugin has `defaultEnabled: false`, and no setting switches it on";
            (row.state, row.reason) = (State::Off, Some(reason.to_owned()));
        }
        if let Some(bytes) = bytes.ok().filter(|_| is_seen(item) && row.state != State::Skipped) {
            let text = decode(&bytes).text;
            let document = Document::parse(item.path.clone(), &text, item.format);
            read_entry(tree, item, &document, &summary, &approvals, &mut row);
        }
        Some((is_seen(item), row, summary))
    };
    let judged: Vec<_> = items.into_par_iter().with_min_len(FILES_A_THREAD).map(judge).collect();
    let (mut rows, mut summaries, mut unseen) = (Vec::new(), Vec::new(), Vec::new());
    for (is_seen, row, summary) in judged.into_iter().flatten() {
        if is_seen {
            rows.push(row);
            summaries.push(summary);
        } else {
            unseen.push(Row { state: State::Unseen, if_installed: Some(row.state), ..row });
        }
    }

    let summaries: Vec<_> = summaries.iter().collect();
    let mut problems = approvals.problems;
    switches.apply(&mut rows);
    settle_names(&summaries, &mut rows);
    apply_caps(tree, query, &host.name, &summaries, &mut rows, &mut problems);
    for row in rows.iter_mut().filter(|row| !row.state.is_loaded()) {
        row.cost = None;
    }
    let budgets = cost::budgets(host, &rows, query);
    rows.extend(unseen);
    // Skills that only the user calls are as healthy as the others, and stand among them.
    rows.sort_by(|a, b| {
        let key = |row: &Row| (row.state.min(State::Loads), row.kind);
        (key(a), &a.scope, &a.name, &a.path).cmp(&(key(b), &b.scope, &b.name, &b.path))
    });
    HostInventory { host, rows, budgets, setup: Vec::new(), problems }
}

/// Why the host loads nothing of a package, if its manifest or its hooks are at fault.
fn failure(tree: &Tree, settings: &Settings, member: &Item, package: &Package) -> Option<String> {
    if let Some(file) = file_that_fails(tree, package) {
        return Some(format!(
            "in `{file}`, a hook that guards tools is malformed, so none of the plugin loads"
        ));
    }
    let (path, boundary) = (&*package.manifest, &*member.boundary);
    let manifest = Item::place(tree, &FoundFile { path, aliases: &[], boundary, named: false })?;
    let own = row(tree, &check_header(tree, settings, &manifest), &package.root)?;
    let reason = own.reason.filter(|_| own.state == State::Skipped)?;
    Some(format!("in `{}`, {reason}", path::relative(path, &package.root)))
}

/// How a file stands by itself.
pub(super) fn row(tree: &Tree, checked: &Checked, folder: &str) -> Option<Row> {
    let summary = checked.summary.as_ref()?;
    let status = summary.statuses.first()?;
    let root_match = status.target.root_match.as_ref();
    let misreading = checked.findings.iter().find(|finding| {
        finding.severity == Severity::Error
            && matches!(
                finding.rule.category,
                Category::Load | Category::Frontmatter | Category::Tools
            )
    });
    let (state, reason) = match (&status.skipped, misreading) {
        (Some(cause), _) => {
            // The finding also says what the host does, which may cost more than this file.
            let mut findings = checked.findings.iter();
            let finding = findings.find(|it| it.skipped_by.contains(status.target.id()));
            (State::Skipped, Some(finding.map_or(cause, |finding| &finding.message).clone()))
        }
        (None, Some(finding)) => (State::Misread, Some(finding.message.clone())),
        (None, None) if status.manual_only => (State::Manual, None),
        (None, None) => (State::Loads, None),
    };
    Some(Row {
        kind: summary.kind,
        name: status.identity.clone(),
        description: None,
        path: root_match.map_or(summary.path.clone(), |root_match| route(tree, root_match)),
        file: summary.path.clone(),
        scope: status.target.root().map(|root| scope_of(root, folder)),
        state,
        if_installed: None,
        reason,
        rival: None,
        effects: summary.effects.clone(),
        trust: None,
        cost: None,
    })
}

/// A root that a variable may have moved is shown where it really is.
fn route(tree: &Tree, root_match: &RootMatch) -> Arc<str> {
    let search_root = &root_match.search_root;
    let is_movable =
        matches!(search_root.scope, Scope::User) && search_root.host.movable_home.is_some();
    match tree.resolve(&search_root.path, "") {
        Ok(root) if is_movable => path::join(&root.path, &root_match.below).into(),
        _ => root_match.path.clone(),
    }
}

/// Adds what only the file's text tells: its cost and its trust.
fn read_entry(
    tree: &Tree,
    item: &Item,
    document: &Document<'_>,
    summary: &Summary,
    approvals: &Approvals,
    row: &mut Row,
) {
    let status = &summary.statuses[0];
    row.name = status.target.listed_name(tree, item, document, &status.identity);
    row.description = status.target.description(document);
    let is_listed = row.kind != Kind::Command || status.target.profile.listing.is_some();
    row.cost =
        (is_listed && row.state != State::Manual).then(|| cost::of_entry(status, row, document));
    if approvals.were_read
        && row.state == State::Loads
        && is_unapproved(tree, &status.target, &row.name, document.text())
    {
        row.state = State::Pending;
        row.reason =
            Some("not registered until you approve this text in an interactive session".into());
    }
    if row.kind == Kind::Skill && !status.target.host.approvals.is_empty() {
        let judged = approvals.judge(document, row.scope.as_ref());
        if judged.0 == Trust::Pending {
            row.state = State::Pending;
            row.reason = Some(format!("hidden until you run `agentty skill approve {}`", row.name));
        }
        row.trust = Some(judged);
    }
}

/// Marks the files that share a name. `rows` and `summaries` are in the same order.
fn settle_names(summaries: &[&Summary], rows: &mut [Row]) {
    let places = summaries.iter().enumerate().map(|(index, summary)| (&summary.path, index));
    let places: FxHashMap<_, _> = places.collect();
    let mut mark = |this: Contender<'_>, other: Contender<'_>, state, reason| {
        let is_off =
            [this, other].iter().any(|it| rows[places[&it.summary.path]].state == State::Off);
        let rival = rows[places[&other.summary.path]].path.clone();
        let row = &mut rows[places[&this.summary.path]];
        if !is_off && (state == State::Shadowed || state < row.state) {
            (row.state, row.rival, row.reason) = (state, Some(rival), reason);
        }
    };
    for clash in clashes(summaries) {
        let (winner, loser) = (clash.winner, clash.loser);
        // A skill that loses only its second name can still be called by its first.
        if clash.hides() && clash.name.eq_ignore_ascii_case(&loser.status.identity) {
            mark(loser, winner, State::Shadowed, None);
        } else if let Some(outcome) = loser.status.target.on(clash.defect) {
            let reason = format!("{} {}", loser.status.target.subject(), outcome.does);
            mark(loser, winner, State::Clashes, Some(reason.clone()));
            mark(winner, loser, State::Clashes, Some(reason));
        }
    }
}

fn apply_caps(
    tree: &Tree,
    query: Query<'_>,
    host: &str,
    summaries: &[&Summary],
    rows: &mut [Row],
    problems: &mut Vec<String>,
) {
    let mut dropped = FxHashMap::default();
    let mut note = |excess: Excess, kind, place: &str, members: Vec<&Summary>| {
        let what = format!("{place}{}", excess.what(kind));
        let lost = match excess.cap.loses {
            Loses::Rest => &members[excess.max..],
            Loses::All => &members,
            Loses::Some => &[],
        };
        dropped.extend(lost.iter().map(|summary| (summary.path.clone(), what.clone())));
        // That cap has a budget of its own, which says so.
        if excess.counted != Counted::Loaded {
            problems.push(format!("{what}: {host} {}", excess.cap.over.does));
        }
    };
    for overflow in overflows(summaries, &|cap| query.max(cap)) {
        let members: Vec<_> = overflow.members.iter().map(|member| member.summary).collect();
        note(overflow.excess, members[0].kind, "", members);
    }
    let mut roots = FxHashSet::default();
    for root in summaries.iter().filter_map(|summary| summary.statuses[0].target.root()) {
        if !root.profile.caps.is_empty() && roots.insert(&root.path) {
            for excess in root_excesses(tree, root) {
                let place = format!("`{}` has ", root.place());
                let members = summaries.iter().filter(|summary| summary.kind == Kind::Skill);
                note(excess, Kind::Skill, &place, members.copied().collect());
            }
        }
    }
    for row in rows.iter_mut().filter(|row| row.state != State::Skipped) {
        if let Some(reason) = dropped.remove(&row.file) {
            (row.state, row.reason) = (State::Dropped, Some(reason));
        }
    }
}
