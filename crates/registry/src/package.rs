//! What checking a package yields, and how that becomes scan records.

use serde::Serialize;
use skillsift_model::path;

use crate::behaviours::Behaviours;
use crate::digest::Contents;
use crate::record::{self, EvidenceLines, Record, RecordKind, Tokens};

/// The longest that a list in a record gets, so that no package can swell the output.
const MOST_IN_A_RECORD: usize = 100;

/// A folder, an archive or a single file from a stranger.
pub struct CheckedPackage {
    pub(crate) path: String,
    pub(crate) contents: Contents,
    /// In order of path, each before those inside it.
    pub(crate) members: Vec<Member>,
    /// What belongs to no one member: the files beside them, and the faults of an archive.
    pub(crate) rest: Behaviours,
    /// Its bytes, when the package holds exactly one manifest that has skills written into it.
    pub(crate) app_manifest: Option<Vec<u8>>,
    /// It was read whole, and holds nothing that a host reads.
    pub is_empty: bool,
}

/// What gets a record: a skill, an agent, a plugin, or a set-up file that is in none of those.
#[derive(Default, Serialize)]
pub struct Member {
    pub kind: RecordKind,
    /// Its own word for itself, such as "extension" or "hooks file".
    #[serde(skip)]
    pub noun: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub setup_file: bool,
    pub path: String,
    pub name: Option<String>,
    pub description: Option<String>,
    /// Where its author says that it comes from.
    pub source: Option<String>,
    pub hosts: Vec<String>,
    pub tokens: Tokens,
    pub declared_effects: Option<Vec<String>>,
    pub digest: Option<String>,
    pub files: usize,
    #[serde(skip)]
    pub behaviours: Behaviours,
    /// The hosts that will not install it over another of its name.
    #[serde(skip)]
    pub installed_by_name: Vec<&'static str>,
}

impl CheckedPackage {
    /// Those of all its files together.
    pub(crate) fn behaviours(&self) -> Behaviours {
        let mut whole = Behaviours::default();
        self.members.iter().for_each(|member| whole.absorb(member.behaviours.clone()));
        whole.absorb(self.rest.clone());
        whole.put_worst_first();
        whole
    }

    /// One record for each member, or one for the package if it has none. Installing a member
    /// unpacks the rest of the package too, so its record answers for that, unless a plugin around
    /// it does. The first record always has the pin of the whole package.
    pub(crate) fn into_records(mut self) -> Vec<Record> {
        if self.members.is_empty() {
            let (digest, files) = (self.contents.digest(), self.contents.len());
            self.members.push(Member {
                path: self.path.clone(),
                digest,
                files,
                ..Member::default()
            });
        }
        let plugins = self.answer_for_inner_members();
        // With thousands of members, each can carry only the worst of the rest.
        self.rest.keep_worst(MOST_IN_A_RECORD.div_ceil(self.members.len()));
        let whole = self.contents.pin();
        let to_record = |(mut member, plugin): (Member, Option<String>)| {
            let pin = if plugin.is_some() {
                self.contents.part(&member.path).pin()
            } else {
                member.behaviours.absorb(self.rest.clone());
                whole.clone()
            };
            member.into_record(&self.path, plugin, pin)
        };
        self.members.into_iter().zip(plugins).map(to_record).collect()
    }

    /// A plugin answers for all that it holds, and a skill for the risks of what is in its folder.
    /// Returns the plugin around each member.
    fn answer_for_inner_members(&mut self) -> Vec<Option<String>> {
        let members = &mut self.members;
        let mut parents: Vec<Option<usize>> = Vec::new();
        for (place, member) in members.iter().enumerate() {
            let mut above = std::iter::successors(place.checked_sub(1), |&it| parents[it]);
            let parent = above.find(|&outer| members[outer].holds(member));
            parents.push(parent);
        }
        let mut plugins = vec![None; members.len()];
        for inner in (1..members.len()).rev() {
            members[inner].behaviours.keep_worst(MOST_IN_A_RECORD);
            let mut above = std::iter::successors(parents[inner], |&it| parents[it]);
            let plugin = above.find(|&outer| members[outer].kind == RecordKind::Plugin);
            if let Some(plugin) = plugin {
                let all = members[inner].behaviours.clone();
                members[plugin].behaviours.absorb(all);
                plugins[inner] = Some(members[plugin].path.clone());
            }
            if let Some(skill) = parents[inner].filter(|&parent| Some(parent) != plugin) {
                let risks = members[inner].behaviours.risks();
                members[skill].behaviours.absorb(risks);
            }
        }
        plugins
    }
}

impl Member {
    pub fn holds(&self, other: &Self) -> bool {
        self.path == "." || path::is_within(&other.path, &self.path)
    }

    fn into_record(self, package: &str, plugin: Option<String>, pin: String) -> Record {
        let mut behaviours = self.behaviours;
        behaviours.keep_worst(MOST_IN_A_RECORD);
        Record {
            version: record::VERSION,
            kind: self.kind,
            setup_file: self.setup_file,
            path: self.path,
            name: self.name,
            digest: self.digest,
            pin: Some(pin),
            verdict: behaviours.verdict(),
            effects: behaviours.effect_names(),
            declared_effects: self.declared_effects,
            package: package.to_owned(),
            plugin,
            publisher: None,
            description: self.description,
            hosts: self.hosts,
            contacts: behaviours.contacts.keys().cloned().collect(),
            evidence: EvidenceLines { contacts: behaviours.contacts },
            load_commands: behaviours.load_commands,
            starts: behaviours.starts,
            permissions: behaviours.permissions,
            tokens: self.tokens,
            files: self.files,
            not_screened: behaviours.not_screened,
            findings: behaviours.findings,
            passages: behaviours.passages,
            omitted: behaviours.omitted,
            scan: None,
        }
    }
}
