//! What each agent host accepts, drops, refuses or shadows.
//!
//! The facts are in `data/`, in `HOST.toml` and any `HOST/*.toml`; the types here say what each field
//! means.

mod schema;

use std::sync::LazyLock;

pub use schema::*;

static DATA: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hosts.bin"));
static HOSTS: LazyLock<Vec<Host>> =
    LazyLock::new(|| postcard::from_bytes(DATA).expect("the build script packed these types"));

/// Every host, in the order of [`HostId::ALL`].
pub fn all() -> &'static [Host] {
    &HOSTS
}

/// Every profile of every host.
pub fn profiles() -> impl Iterator<Item = (&'static Host, &'static Profile)> {
    all().iter().flat_map(|host| host.files.values().map(move |profile| (host, profile)))
}

impl HostId {
    pub fn data(self) -> &'static Host {
        &all()[self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_holds_the_host_that_it_is_named_for() {
        assert_eq!(all().iter().map(|host| host.id).collect::<Vec<_>>(), HostId::ALL);
    }

    #[test]
    fn replacements_exist() {
        for (host, profile) in profiles() {
            let instead = profile.keys.values().filter_map(|key| key.instead.as_ref());
            for key in profile.aliases.values().chain(instead) {
                assert!(key == BODY || profile.keys.contains_key(key), "{}: {key}", host.name);
            }
            for tool in host.tools.names.values().filter_map(|tool| tool.instead.as_ref()) {
                assert!(host.tools.names.contains_key(tool), "{}: {tool}", host.name);
            }
        }
    }
}
