//! Rules about keys and values, driven by the hosts' data. They serve manifests too.

mod fault;
mod keys;
mod lost_limit;
mod manual_use;
mod misindented;
mod misread_line;
mod name;
mod refusal;
mod remedy;
pub(crate) mod safety;
pub(crate) mod truncated_value;
mod unknown_key;
mod values;

use indexmap::IndexMap;
use skillsift_hosts::{Key, Outcome};
use skillsift_syntax::{Entry, Node, Span, Value};

pub use self::keys::{IGNORED_KEY, MISSING_KEY};
pub use self::misread_line::MISREAD_LINE;
use self::refusal::loads_by_misreading;
pub(crate) use self::refusal::{failure, refusal};
pub use self::truncated_value::TRUNCATED_VALUE;
pub use self::unknown_key::UNKNOWN_KEY;
pub use self::values::{INVALID_VALUE, OVER_LIMIT, WRONG_TYPE};
use skillsift_model::Target;

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    unknown_key::UNKNOWN_KEY,
    keys::MISSING_KEY,
    keys::IGNORED_KEY,
    keys::UNREACHABLE_SKILL,
    values::WRONG_TYPE,
    values::INVALID_VALUE,
    values::OVER_LIMIT,
    values::CUT_DESCRIPTION,
    name::NAME_MISMATCH,
];

/// The keys that one target allows in one map.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub target: &'a Target,
    pub keys: &'static IndexMap<String, Key>,
    /// The key whose value the map is; `None` at the top.
    pub parent: Option<&'static Key>,
}

/// What one target wants of one value.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    target: &'a Target,
    key: &'static Key,
    /// The profile that `key` is from, which for a portable file may be any host's.
    profile: &'static skillsift_hosts::Profile,
    /// The length of other keys' text that the host's listing adds to this one's.
    added: usize,
}

pub(super) fn check(cx: &mut Context<'_>) {
    let Some(parsed) = cx.document.parsed() else { return };
    if !matches!(parsed.root.value, Value::Map(_) | Value::Null) {
        return;
    }
    let targets = cx.targets.iter().filter(|target| {
        target.profile.format == cx.document.format && !loads_by_misreading(cx.document, target)
    });
    let views: Vec<_> =
        targets.map(|target| View { target, keys: &target.profile.keys, parent: None }).collect();
    check_map(cx, &parsed.root, Span::default(), &views);
    name::check(cx);
    manual_use::check(cx);
    misindented::check(cx);
    keys::check_reachable(cx);
    keys::check_permission_order(cx);
}

/// Judges a map and all below it. A missing key is reported at `anchor`.
pub fn check_map<'a>(cx: &mut Context<'a>, map: &Node<'_>, anchor: Span, views: &[View<'a>]) {
    let mut misspelt = Vec::new();
    for entry in map.entries() {
        misspelt.extend(unknown_key::check(cx, map, entry, views));
        let wanted = views.iter().filter_map(|view| view.wanted(entry));
        let wanted: Vec<_> = wanted.map(|wanted| wanted.beside(map)).collect();
        if !wanted.is_empty() && !keys::check_present(cx, map, entry, &wanted) {
            values::check(cx, entry, &wanted);
            check_below(cx, entry, &wanted);
        }
    }
    keys::check_missing(cx, map, anchor, views, &misspelt);
}

fn check_below<'a>(cx: &mut Context<'a>, entry: &Entry<'_>, wanted: &[Wanted<'a>]) {
    let nested = wanted.iter().filter(|wanted| {
        !wanted.key.keys.is_empty()
            && fault::has_type(&entry.value, wanted.key.types, wanted.profile)
    });
    let view = |wanted: &Wanted<'a>| View {
        target: wanted.target,
        keys: &wanted.key.keys,
        parent: Some(wanted.key),
    };
    let views: Vec<_> = nested.map(view).collect();
    if views.is_empty() {
        return;
    }
    if entry.value.is_map() {
        check_map(cx, &entry.value, entry.key_span, &views);
    }
    for item in entry.value.items().iter().filter(|item| item.is_map()) {
        check_map(
            cx,
            item,
            item.entries().first().map_or(item.span, |first| first.key_span),
            &views,
        );
    }
}

impl<'a> View<'a> {
    /// The rule for `name` in this very map.
    fn own(&self, name: &str) -> Option<&'static Key> {
        self.keys.get(name).or_else(|| self.keys.get("*"))
    }

    /// Whether any host's key of this kind of file is in order here.
    fn borrows(&self) -> bool {
        self.target.profile.portable && self.parent.is_none()
    }

    fn wanted(&self, entry: &Entry<'_>) -> Option<Wanted<'a>> {
        let Self { target, .. } = *self;
        if let Some(key) = self.own(&entry.key) {
            return Some(Wanted { target, key, profile: target.profile, added: 0 });
        }
        // A portable file's value is in order if any host that has the key accepts it.
        let hosts = skillsift_hosts::profiles().filter(|(_, profile)| {
            self.borrows()
                && profile.kind == target.profile.kind
                && profile.format == target.profile.format
        });
        let mut having = hosts.filter_map(|(_, profile)| {
            Some(Wanted { target, key: profile.key(&entry.key)?, profile, added: 0 })
        });
        let first = having.next()?;
        let accepts = |wanted: &Wanted<'_>| fault::find(&entry.value, wanted).is_empty();
        Some(if accepts(&first) { first } else { having.find(accepts).unwrap_or(first) })
    }
}

impl Wanted<'_> {
    fn beside(self, map: &Node<'_>) -> Self {
        let more = self
            .profile
            .listing
            .iter()
            .filter(|_| self.key.cut.is_some())
            .flat_map(|listing| &listing.more_keys);
        let added =
            more.filter_map(|key| map.get(key)?.text()).map(|text| text.trim().chars().count());
        Self { added: added.sum(), ..self }
    }

    /// The key is another host's, so that host's consequences are not this target's.
    fn is_borrowed(&self) -> bool {
        !std::ptr::eq(self.profile, self.target.profile)
    }
}

/// What the target does without `key`.
pub(crate) fn when_missing(target: &Target, key: &'static Key) -> Option<&'static Outcome> {
    target.package().and(key.missing_in_package.as_ref()).or(key.missing.as_ref())
}

/// Finds the entry of `items` that is about `target`.
fn of_target<'i, T>(
    items: &'i [T],
    target: &Target,
    target_of: impl Fn(&T) -> &Target,
) -> Option<&'i T> {
    items.iter().find(|item| std::ptr::eq(target_of(item), target))
}
