//! What a project has, and the configuration that follows from it.

use std::collections::{BTreeMap, BTreeSet};

use skillsift_hosts::{Host, HostSet};
use skillsift_model::{Tree, words};
use skillsift_project::config::toml_list;
use skillsift_project::{Run, own_key};

pub(super) struct Survey {
    pub(super) hosts: Vec<&'static Host>,
    pub(super) keys: Vec<String>,
}

impl Survey {
    /// `named` are hosts to count besides those that the project shows.
    pub(super) fn of(tree: &Tree, root: &str, run: &Run, named: HostSet) -> Self {
        let statuses = run.summaries.iter().filter(|it| !it.sample).flat_map(|it| &it.statuses);
        let own = statuses.map(|it| &it.target).filter(|it| !it.profile.portable && !it.is_guest());
        let read: HostSet = own.map(|target| target.id()).collect();
        let is_used = |host: &&Host| {
            named.contains(host.id)
                || read.contains(host.id)
                || host.markers.iter().any(|it| tree.has(root, it))
        };
        let mut files = BTreeMap::<_, BTreeSet<_>>::new();
        for (finding, key) in run.findings.iter().filter_map(|it| Some((it, own_key(it)?))) {
            files.entry(key).or_default().insert(&finding.location.path);
        }
        // Another host's key in a single file is more likely a slip than a custom of the project.
        let is_of_a_host =
            |key: &str| skillsift_hosts::profiles().any(|(_, it)| it.keys.contains_key(key));
        files.retain(|key, files| files.len() > 1 || !is_of_a_host(key));
        let hosts = skillsift_hosts::all().iter().filter(is_used).collect();
        Self { hosts, keys: files.into_keys().map(str::to_owned).collect() }
    }

    pub(super) fn host_names(&self) -> String {
        words::list(self.hosts.iter().map(|host| &host.name), "and")
    }

    /// The text of `skillsift.toml`.
    pub(super) fn configuration(&self, baseline: Option<&str>) -> String {
        let mut text = "version = 1\n".to_owned();
        if !self.hosts.is_empty() {
            // With `hosts` set, a later `.codex` folder would be judged for the wrong host.
            text += &format!(
                "\n# Each file is judged for the hosts that read its folder.\n\
                 # To hold every file to each host in use here, take the `#` off the next line.\n# hosts = {}\n",
                toml_list(self.hosts.iter().map(|host| host.id.as_str())),
            );
        }
        if !self.keys.is_empty() {
            let keys = toml_list(self.keys.iter().map(String::as_str));
            text += &format!(
                "\n# The project's own frontmatter keys, which hosts ignore.\nkeys = {keys}\n"
            );
        }
        if let Some(baseline) = baseline {
            text += &format!(
                "\n# Older findings. `skillsift check --no-baseline` shows them.\nbaseline = \"{baseline}\"\n"
            );
        }
        text
    }
}
