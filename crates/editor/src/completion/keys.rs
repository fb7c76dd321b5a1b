//! Keys of the frontmatter or of a manifest.

use skillsift_hosts::{Key, Role, Types};
use skillsift_syntax::Span;

use super::{Completion, CompletionKind};
use crate::Page;
use crate::cursor::{KeySpot, Surround};
use crate::markup::host_names;
use crate::schema::definitions;

impl Page<'_> {
    pub(super) fn takes_keys(&self, parents: &[&str]) -> bool {
        parents.is_empty()
            || definitions(&self.readers(), parents).iter().any(|it| !it.key.keys.is_empty())
    }

    /// In a TOML header: the keys that hold keys.
    pub(super) fn tables(&self, parents: &[&str], word: Span) -> Vec<Completion> {
        let mut found = self.keys(parents, &KeySpot::bare(word));
        found.retain(|it| self.takes_keys(&[parents, &[&it.label]].concat()));
        found
    }

    pub(super) fn keys(&self, parents: &[&str], spot: &KeySpot<'_>) -> Vec<Completion> {
        let KeySpot { word, frame: [before, after], .. } = *spot;
        let readers = self.readers();
        let mut offered: Vec<(&str, &Key)> = Vec::new();
        if parents.is_empty() {
            let keys = readers.iter().flat_map(|(_, profile)| &profile.keys);
            offered.extend(keys.map(|(name, key)| (&**name, key)));
        }
        let mut named = Vec::new();
        for definition in definitions(&readers, parents) {
            let parent = definition.key;
            offered.extend(parent.keys.iter().map(|(name, key)| (&**name, key)));
            let events =
                definition.host.hooks.events.keys().filter(|_| parent.role == Some(Role::Hooks));
            let names = events.chain(&parent.names);
            offered.extend(names.filter_map(|name| Some((&**name, parent.keys.get("*")?))));
            named.extend(self.switched_names(&definition, &[parents, &["*"]].concat(), word));
        }
        let in_package = self.is_in_package();
        let mut seen = spot.siblings.clone();
        offered.retain(|&(name, key)| {
            let is_dropped =
                key.present.is_some() || (in_package && key.present_in_package.is_some());
            let is_new =
                name != "*" && !is_dropped && key.instead.is_none() && !seen.contains(&name);
            seen.extend(is_new.then_some(name));
            is_new
        });
        let complete = |offer, name: &str, after: &str| Completion {
            insert: [before, name, after].concat(),
            ..Completion::new(offer, name, word)
        };
        let known = offered.into_iter().map(|(name, key)| {
            let keys = [parents, &[name]].concat();
            let defined = definitions(&readers, &keys);
            let hosts = host_names(defined.iter().filter(|it| !it.is_portable()).map(|it| it.host));
            let has_values = |it| !self.choices(&keys, it, word, Surround::Quotes).is_empty();
            let (offer, after) = match key.types == Types::MAP || !key.keys.is_empty() {
                true if after == ": " => (CompletionKind::Key, ":"),
                false if !after.is_empty() && defined.iter().any(has_values) => {
                    (CompletionKind::KeyWithValues, after)
                }
                _ => (CompletionKind::Key, after),
            };
            complete(offer, name, after)
                .detail(hosts)
                .doc(self.describe_key(&keys).unwrap_or_default())
        });
        let own = self
            .settings()
            .keys
            .iter()
            .filter(|key| parents.is_empty() && !seen.contains(&key.as_str()));
        let own = own
            .map(|key| complete(CompletionKind::Key, key, after).detail("the project's own key"));
        let named = named.into_iter().filter(|it| !seen.contains(&&*it.label));
        let named =
            named.map(|it| Completion { insert: [before, &it.label, after].concat(), ..it });
        known.chain(own).chain(named).collect()
    }
}
