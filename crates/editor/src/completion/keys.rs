//! Keys of the frontmatter or of a manifest.

use skillsift_hosts::{Key, Types};
use skillsift_syntax::Span;

use super::{Completion, Offer};
use crate::Page;
use crate::markup::host_names;
use crate::schema::definitions;

impl Page<'_> {
    pub(super) fn takes_keys(&self, parents: &[&str]) -> bool {
        parents.is_empty()
            || definitions(&self.readers(), parents).iter().any(|it| !it.key.keys.is_empty())
    }

    pub(super) fn keys(
        &self,
        parents: &[&str],
        word: Span,
        has_colon: bool,
        present: &[&str],
    ) -> Vec<Completion> {
        let readers = self.readers();
        let mut offered: Vec<(&str, &Key)> = Vec::new();
        if parents.is_empty() {
            offered.extend(
                readers
                    .iter()
                    .flat_map(|(_, profile)| &profile.keys)
                    .map(|(name, key)| (&**name, key)),
            );
        }
        for parent in definitions(&readers, parents).iter().map(|it| it.key) {
            offered.extend(parent.keys.iter().map(|(name, key)| (&**name, key)));
            offered.extend(
                parent.names.iter().filter_map(|name| Some((&**name, parent.keys.get("*")?))),
            );
        }
        let in_package = self.targets.iter().any(|target| target.package().is_some());
        let mut seen = present.to_vec();
        offered.retain(|&(name, key)| {
            let is_dropped =
                key.present.is_some() || (in_package && key.present_in_package.is_some());
            let is_new =
                name != "*" && !is_dropped && key.instead.is_none() && !seen.contains(&name);
            seen.extend(is_new.then_some(name));
            is_new
        });
        let complete = |name: &str, takes_block: bool| {
            let colon = if has_colon {
                ""
            } else if takes_block {
                ":"
            } else {
                ": "
            };
            Completion { insert: [name, colon].concat(), ..Completion::new(Offer::Key, name, word) }
        };
        let known = offered.into_iter().map(|(name, key)| {
            let keys = [parents, &[name]].concat();
            let hosts = host_names(
                definitions(&readers, &keys)
                    .iter()
                    .filter(|it| !it.is_portable())
                    .map(|it| it.host),
            );
            let takes_block = key.types == Types::MAP || !key.keys.is_empty();
            complete(name, takes_block)
                .detail(hosts)
                .doc(self.describe_key(&keys).unwrap_or_default())
        });
        let own = self
            .settings()
            .keys
            .iter()
            .filter(|key| parents.is_empty() && !seen.contains(&key.as_str()));
        known.chain(own.map(|key| complete(key, false).detail("the project's own key"))).collect()
    }
}
