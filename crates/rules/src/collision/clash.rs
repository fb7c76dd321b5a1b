//! Which files compete for one name on one host, and which of them wins.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use skillsift_hosts::{Defect, HostId, Identity, Kind};
use skillsift_model::{Scope, path};

use crate::{LoadStatus, Summary};

/// One file as one host sees it.
#[derive(Clone, Copy, Debug)]
pub struct Contender<'a> {
    pub summary: &'a Summary,
    pub status: &'a LoadStatus,
}

/// Two files that one host knows by one name.
#[derive(Clone, Debug)]
pub struct Clash<'a> {
    pub name: &'a str,
    pub winner: Contender<'a>,
    pub loser: Contender<'a>,
    /// How the two lie: [`Defect::SameRoot`], [`Defect::OtherRoot`], [`Defect::OtherScope`] or
    /// [`Defect::OtherPackage`].
    pub defect: Defect,
}

impl Clash<'_> {
    /// Whether the host is known to load the winner and not the loser.
    pub fn hides(&self) -> bool {
        let (target, profile) = (&self.loser.status.target, self.loser.status.target.profile);
        match self.defect {
            _ if self.is_skill_over_command() => true,
            _ if profile.keeps_both => false,
            Defect::SameRoot => !profile.unordered,
            Defect::OtherPackage => false,
            // A host that minds a name in two scopes has no order among its roots at all.
            _ => target.on(Defect::OtherScope).is_none(),
        }
    }

    pub fn is_skill_over_command(&self) -> bool {
        self.winner.summary.kind != self.loser.summary.kind
    }
}

/// Where names must be unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'a> {
    User,
    Project(&'a str),
    /// Its root and its name, since a marketplace may make several of one folder.
    Package(&'a str, &'a str),
    /// A collection that is in no root.
    Folder(&'a str),
}

impl<'a> Contender<'a> {
    fn place(&self) -> Place<'a> {
        let Some(root_match) = &self.status.target.root_match else {
            let folder = path::folder(&self.summary.path);
            return Place::Folder(if self.summary.kind == Kind::Skill {
                path::folder(folder)
            } else {
                folder
            });
        };
        match &root_match.search_root.scope {
            Scope::User => Place::User,
            Scope::Project => Place::Project(&root_match.search_root.base),
            Scope::Package(package) => Place::Package(&package.root, &package.name),
        }
    }

    fn rank(&self) -> (bool, usize) {
        let target = &self.status.target;
        (!target.profile.outranks, target.root_match.as_ref().map_or(0, |it| it.search_root.rank))
    }

    /// The stronger comes first: a skill before a command, then by root, depth and path.
    fn strength(&self, other: &Self) -> Ordering {
        let below = |one: &Self| {
            one.status
                .target
                .root_match
                .as_ref()
                .map_or(&*one.summary.path, |root_match| &*root_match.below)
        };
        let key = |one: &Self| (one.summary.kind, one.rank());
        let in_root =
            |one: &Self| (below(one).matches('/').count(), below(one), &*one.summary.path);
        let order = in_root(self).cmp(&in_root(other));
        key(self).cmp(&key(other)).then(if self.status.target.profile.last_wins {
            order.reverse()
        } else {
            order
        })
    }

    /// The names that the host answers to. Where a skill goes by its folder, `name` counts too.
    fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (identity, name) = (&*self.status.identity, &*self.summary.name);
        let both = self.summary.kind == Kind::Skill
            && self.status.target.profile.identity == Identity::Place
            && name != identity;
        [identity].into_iter().chain(both.then_some(name))
    }
}

/// A name as one host compares it, among files of one kind.
type Name<'a> = (HostId, Kind, std::borrow::Cow<'a, str>);

/// Every clash, clean overrides between scopes included. A file that its host skips is in none.
pub fn clashes<'a>(summaries: &[&'a Summary]) -> Vec<Clash<'a>> {
    let mut by_name: FxHashMap<Name<'a>, (&'a str, Vec<Contender<'a>>)> = FxHashMap::default();
    for &summary in summaries
        .iter()
        .filter(|summary| summary.kind.has(skillsift_hosts::Capability::Name) && !summary.sample)
    {
        for status in summary.statuses.iter().filter(|status| status.skipped.is_none()) {
            let (contender, profile) = (Contender { summary, status }, status.target.profile);
            let kind = if profile.yields_to_skills { Kind::Skill } else { summary.kind };
            for name in contender.names() {
                let key =
                    if profile.any_case_names { name.to_lowercase().into() } else { name.into() };
                by_name
                    .entry((status.target.id(), kind, key))
                    .or_insert((name, Vec::new()))
                    .1
                    .push(contender);
            }
        }
    }
    let mut found = Vec::new();
    for (name, mut rivals) in by_name.into_values().filter(|(_, rivals)| rivals.len() > 1) {
        rivals.sort_by(|a, b| a.place().cmp(&b.place()).then_with(|| a.strength(b)));
        settle(name, &rivals, &mut found);
    }
    let key = |clash: &Clash<'a>| {
        (&clash.loser.summary.path, &clash.winner.summary.path, clash.loser.status.target.id())
    };
    found.sort_by_key(|clash| (key(clash), clash.name));
    found.dedup_by_key(|clash| key(clash));
    found
}

/// `rivals` are sorted by place, then by strength.
fn settle<'a>(name: &'a str, rivals: &[Contender<'a>], found: &mut Vec<Clash<'a>>) {
    let (mut in_home, mut in_package) = (None, None);
    for place in rivals.chunk_by(|a, b| a.place() == b.place()) {
        let winner = place[0];
        let mut add = |winner, loser, defect| found.push(Clash { name, winner, loser, defect });
        for &loser in &place[1..] {
            let same_root =
                loser.rank() == winner.rank() || loser.summary.kind != winner.summary.kind;
            add(winner, loser, if same_root { Defect::SameRoot } else { Defect::OtherRoot });
        }
        match (winner.place(), in_home, in_package) {
            (Place::User, ..) => in_home = Some(winner),
            (Place::Project(_), Some(user), _) if winner.strength(&user).is_lt() => {
                add(winner, user, Defect::OtherScope)
            }
            (Place::Project(_), Some(user), _) => add(user, winner, Defect::OtherScope),
            (Place::Package(..), _, None) => in_package = Some(winner),
            (Place::Package(..), _, Some(first))
                if winner.status.target.on(Defect::OtherPackage).is_some() =>
            {
                add(first, winner, Defect::OtherPackage);
            }
            _ => {}
        }
    }
}
