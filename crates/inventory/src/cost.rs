//! What the listing of names and descriptions costs on every turn.

use skillsift_hosts::{Counted, Host, Kind, Listing};
use skillsift_model::{Document, words};
use skillsift_rules::LoadStatus;

use super::{Query, Row, RowScope};

/// What hosts reckon with when they turn a share of the window into a length.
const CHARACTERS_IN_A_TOKEN: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// In the host's unit.
    pub length: usize,
    pub tokens: usize,
}

/// One listing: of agents, or of skills together with the commands that share it.
#[derive(Debug)]
pub struct Budget {
    pub kind: Kind,
    pub entries: usize,
    pub tokens: usize,
    /// What `used` and `limit` count, in the plural.
    pub unit: &'static str,
    pub used: usize,
    /// The part of `used` that the host's own skills take.
    pub built_in: usize,
    pub limit: Option<usize>,
    /// What the host does, if `used` is over `limit`.
    pub consequence: Option<&'static str>,
    /// What packages and nested projects would add, in tokens. They are in no other figure.
    pub further_tokens: usize,
}

pub(super) fn of_entry(status: &LoadStatus, row: &Row, document: &Document<'_>) -> Cost {
    let (host, profile) = (status.target.host, status.target.profile);
    let usual = Listing::default();
    let listing = profile.listing.as_ref().unwrap_or(&usual);
    let description = row.description.as_deref().map(str::trim);
    let more = listing.more_keys.iter().filter_map(|key| document.value(key));
    let text = description.into_iter().chain(more).collect::<Vec<_>>().join(" ");

    let (unit, _) = words::unit(host.unit);
    let cut = profile.keys.get("description").and_then(|key| key.cut);
    let text = cut.map_or(&*text, |cut| unit.prefix(&text, cut as usize));
    // Without a description, an entry has the name once more, in its path.
    let entry = [&*row.name, if listing.omits_descriptions { &row.name } else { text }].concat();
    Cost {
        length: unit.measure(&entry) + listing.overhead,
        tokens: words::estimate_tokens(&entry) + listing.overhead / CHARACTERS_IN_A_TOKEN,
    }
}

pub(super) fn budgets(host: &'static Host, rows: &[Row], query: Query<'_>) -> Vec<Budget> {
    let window = query.context_window;
    let shares_with_skills = host.markdown(Kind::Command).is_some_and(|one| one.listing.is_some());
    let budget = |kind: Kind| {
        let profile = host.files.values().find(|profile| profile.kind == kind)?;
        let listed = rows.iter().filter(|row| {
            row.kind == kind
                || (row.kind, kind, shares_with_skills) == (Kind::Command, Kind::Skill, true)
        });
        let (further, here): (Vec<_>, Vec<_>) =
            listed.filter_map(|row| Some((&row.scope, row.cost?))).partition(|(scope, _)| {
                matches!(scope, Some(RowScope::Nested | RowScope::Package(..)))
            });
        // A package that is all there is stands for a project in which only it is installed.
        let is_one_package = further.iter().all(|(scope, _)| {
            *scope == further[0].0 && matches!(scope, Some(RowScope::Package(..)))
        });
        let (further, here) = match is_one_package {
            true => (Vec::new(), [here, further].concat()),
            false => (further, here),
        };
        let tokens = here.iter().map(|(_, cost)| cost.tokens).sum();
        let length: usize = here.iter().map(|(_, cost)| cost.length).sum();
        let listing = profile.listing.as_ref().filter(|listing| listing.budget.is_some());
        let built_in = listing.filter(|_| !here.is_empty()).map_or(0, |listing| listing.built_in);
        let (unit, used, limit, over) = match (listing, profile.caps.get(&Counted::Loaded)) {
            (Some(listing), _) if listing.in_tokens => {
                ("tokens", tokens, listing.budget, &*listing.over)
            }
            (Some(listing), _) => {
                ("characters", length + built_in, limit(listing, window), &*listing.over)
            }
            (None, Some(cap)) => {
                let taking_a_place =
                    rows.iter().filter(|row| row.kind == kind && row.takes_a_place());
                ("places", taking_a_place.count(), Some(query.max(cap)), &*cap.over.does)
            }
            (None, None) => ("tokens", tokens, None, ""),
        };
        (used > 0 || !further.is_empty()).then(|| Budget {
            kind,
            entries: here.len(),
            tokens,
            unit,
            used,
            built_in,
            limit,
            consequence: limit.is_some_and(|limit| used > limit).then_some(over),
            further_tokens: further.iter().map(|(_, cost)| cost.tokens).sum(),
        })
    };
    [Kind::Skill, Kind::Agent].into_iter().filter_map(budget).collect()
}

fn limit(listing: &Listing, window: Option<usize>) -> Option<usize> {
    let share = |(window, percent)| window * percent / 100 * CHARACTERS_IN_A_TOKEN;
    let ceiling = listing.budget.filter(|_| listing.is_ceiling).unwrap_or(usize::MAX);
    window.zip(listing.window_percent).map(share).map(|it| it.min(ceiling)).or(listing.budget)
}

impl Row {
    /// Whether it counts toward a cap on how many the host loads.
    fn takes_a_place(&self) -> bool {
        use super::State::{Shadowed, Skipped, Unseen};
        !matches!(self.state, Skipped | Shadowed | Unseen) && self.scope != Some(RowScope::Nested)
    }
}

pub(super) fn of_name(name: &str) -> Cost {
    Cost { length: name.chars().count(), tokens: words::estimate_tokens(name) }
}

impl Budget {
    pub fn counts(&self, row: &Row) -> bool {
        row.cost.is_some() && (row.kind == Kind::Agent) == (self.kind == Kind::Agent)
    }
}
