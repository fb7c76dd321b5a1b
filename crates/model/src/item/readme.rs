//! The hosts that a collection's README says it is for.

use skillsift_hosts::{HostSet, Kind};

use crate::{Tree, path};

/// Ways to install a skill that serve any host.
const FOR_ANY_HOST: [&str; 6] =
    ["skills add", "skill install", "skills.sh", ".agents/skills", "agentskills", "openskills"];

/// `None` for a README that tells of no install.
struct Told(Option<HostSet>);

/// The hosts into whose own folders the nearest README from `folder` up has skills installed. It is
/// empty if that README speaks of any other host, or of an installer for all.
pub(super) fn hosts_in_readme(tree: &Tree, folder: &str, boundary: &str) -> HostSet {
    let mut told = path::ancestors_within(folder, boundary).filter_map(|above| {
        let listing = tree.list(above);
        listing.kind_of("README.md")?;
        let read = || tree.read_text(&path::join(above, "README.md"), boundary).unwrap_or_default();
        listing.cache.get(|| Told(told_in(&read()))).0
    });
    told.next().unwrap_or_default()
}

fn told_in(readme: &str) -> Option<HostSet> {
    if FOR_ANY_HOST.iter().any(|way| readme.contains(way)) {
        return Some(HostSet::default());
    }
    let for_skills = || {
        skillsift_hosts::profiles().filter(|(_, it)| it.kind == Kind::Skill && !it.roots.is_empty())
    };
    let with_folder = for_skills().filter(|(_, profile)| {
        let mut own = profile.roots.iter().filter(|root| !root.shared);
        own.any(|root| readme.contains(root.path.trim_start_matches("~/")))
    });
    let hosts: HostSet = with_folder.map(|(host, _)| host.id).collect();
    let names_another = for_skills().any(|(host, _)| {
        !hosts.contains(host.id) && readme.contains(host.name.trim_end_matches(" CLI"))
    });
    (!hosts.is_empty()).then(|| if names_another { HostSet::default() } else { hosts })
}
