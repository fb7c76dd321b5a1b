//! What a collection's README and its own install scripts say of how its skills are installed.

use skillsift_hosts::{Host, HostSet, Kind, Profile, Root};

use crate::snapshot::{EntryKind, Listing};
use crate::{Tree, path};

/// Ways to install a skill that serve any host.
const FOR_ANY_HOST: [&str; 6] =
    ["skills add", "skill install", "skills.sh", ".agents/skills", "agentskills", "openskills"];
/// Other signs that a README tells of an install.
const FOR_SOME_HOST: [&str; 2] = ["plugin install", "/skills"];
const MODEL_WORDS: [&str; 4] = ["API", "Image", "Pro", "Flash"];
const MAX_SCRIPTS: usize = 4;

/// What one folder says.
#[derive(Clone, Copy, Default)]
pub(crate) struct Install {
    /// The hosts into whose own folders skills are installed, if it says where. It is empty if it
    /// also speaks of another host, or of an installer for all.
    hosts: Option<HostSet>,
    /// It has a README that tells of no way to install anything.
    pub(crate) is_untold: bool,
    /// It has a README that tells of no way to install one skill by itself.
    pub(crate) is_taken_whole: bool,
    /// Its skills keep what lies around them: a script of its own installs them, or they are linked.
    pub(crate) keeps_surroundings: bool,
}

impl Install {
    pub(crate) fn of(tree: &Tree, folder: &str, boundary: &str) -> Self {
        *tree.list(folder).cache.get(|| Self::read(tree, folder, boundary))
    }

    /// The hosts of the nearest folder from `folder` up that says where skills go.
    pub(super) fn hosts_above(tree: &Tree, folder: &str, boundary: &str) -> HostSet {
        let mut above = path::ancestors_within(folder, boundary);
        let by_name = |above: &str| host_of_shelf(path::below(above, boundary)?);
        let hosts = above.find_map(|it| by_name(it).or_else(|| Self::of(tree, it, boundary).hosts));
        hosts.unwrap_or_default()
    }

    fn read(tree: &Tree, folder: &str, boundary: &str) -> Self {
        let listing = tree.list(folder);
        let read = |name: &str| tree.read_text(&path::join(folder, name), boundary).ok();
        let readme = listing.kind_of("README.md").and_then(|_| read("README.md"));
        let files = listing.entries.iter().filter(|entry| entry.kind == EntryKind::File);
        let scripts = files.filter(|entry| is_installer(&entry.name)).take(MAX_SCRIPTS);
        let scripts = scripts.filter_map(|entry| read(&entry.name));
        let scripts: String = scripts.filter(|script| script.contains("skills")).collect();
        let mut signs = FOR_ANY_HOST.iter().chain(&FOR_SOME_HOST);
        let mut lone_ways = FOR_ANY_HOST.iter().chain(&["cp -"]);
        let is_taken_whole =
            readme.as_ref().is_some_and(|it| !lone_ways.any(|way| it.contains(way)));
        Self {
            is_untold: readme.as_ref().is_some_and(|it| !signs.any(|sign| it.contains(sign))),
            is_taken_whole,
            keeps_surroundings: !scripts.is_empty()
                || is_taken_whole && readme.as_ref().is_some_and(|it| it.contains("ln -s")),
            hosts: hosts_in(&readme.unwrap_or_default(), &scripts, &listing),
        }
    }
}

/// `codex/skills` is a collection's copy for the host whose root is `.codex/skills`.
fn host_of_shelf(shelf: &str) -> Option<HostSet> {
    let place = format!(".{}/skills", path::name(shelf.strip_suffix("/skills")?));
    let is_own = |root: &Root| !root.shared && root.path.trim_start_matches("~/") == place;
    let owners = skillsift_hosts::profiles().filter(|(_, it)| it.roots.iter().any(is_own));
    Some(owners.map(|(host, _)| host.id).collect()).filter(|it: &HostSet| !it.is_empty())
}

/// `install.sh`, `install-local.ps1`, `setup.sh` or `install.py`.
fn is_installer(name: &str) -> bool {
    (name.starts_with("install") || name.starts_with("setup"))
        && matches!(path::extension(name), Some("sh" | "ps1"))
        || name == "install.py"
}

fn hosts_in(readme: &str, scripts: &str, listing: &Listing) -> Option<HostSet> {
    if readme.is_empty() && scripts.is_empty() {
        return None;
    }
    let says = |words: &str| readme.contains(words) || scripts.contains(words);
    if FOR_ANY_HOST.iter().any(|way| says(way)) {
        return Some(HostSet::default());
    }
    let for_skills = || {
        skillsift_hosts::profiles().filter(|(_, it)| it.kind == Kind::Skill && !it.roots.is_empty())
    };
    let is_named = |profile: &Profile| {
        profile.roots.iter().filter(|root| !root.shared).any(|root| {
            let in_home = root.path.strip_prefix('~');
            // A script keeps the host's folder in a variable, and adds `skills` later.
            says(root.path.trim_start_matches("~/"))
                || in_home.is_some_and(|it| scripts.contains(&[path::folder(it), "\""].concat()))
        })
    };
    let is_packaged_for = |host: &Host| {
        let folder = host.package.as_ref().and_then(|it| path::parent(&it.manifest));
        says("plugin install") && folder.is_some_and(|it| listing.kind_of(it).is_some())
    };
    let named = for_skills().filter(|(host, profile)| is_named(profile) || is_packaged_for(host));
    let hosts: HostSet = named.map(|it| it.0.id).collect();
    // "Gemini API" and "Gemini 2.5" are a skill's subject, and no host.
    let is_model = |after: &str| {
        let next = after.strip_prefix(' ').unwrap_or_default();
        next.starts_with(|c: char| c.is_ascii_digit())
            || MODEL_WORDS.iter().any(|it| next.starts_with(it))
    };
    let names = |name: &str| {
        [readme, scripts].iter().any(|it| it.split(name).skip(1).any(|it| !is_model(it)))
    };
    let names_another = for_skills()
        .any(|(host, _)| !hosts.contains(host.id) && names(host.name.trim_end_matches(" CLI")));
    (!hosts.is_empty()).then(|| if names_another { HostSet::default() } else { hosts })
}
