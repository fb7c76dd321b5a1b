//! Settings by path: the file's own, then each override that matches, then the command line's.

use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use skillsift_hosts::Severity;
use skillsift_model::HostChoice;
use skillsift_model::snapshot::EntryKind;
use skillsift_rules as rules;
use skillsift_rules::{Selector, Settings};
use skillsift_syntax::{Entry, Node};

/// Patterns in the syntax of `.gitignore`. One that matches a folder matches all below it.
pub(super) struct Patterns(Gitignore);

impl Patterns {
    pub(super) fn read(list: Option<&Node<'_>>) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        // A malformed pattern has been reported. To Git, a leading `./` would match nothing.
        for pattern in texts(list) {
            let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            _ = builder.add_line(None, anchored.unwrap_or(pattern));
            // Git takes back only the folder, whose files `a/**` would still match.
            if let Some(taken) = pattern.strip_prefix('!').map(|it| it.trim_end_matches('/')) {
                let depth = if taken.contains('/') { "" } else { "**/" };
                _ = builder.add_line(None, &format!("!{depth}{taken}/**"));
            }
        }
        Self(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    pub(super) fn matches(&self, below: &str, kind: EntryKind) -> bool {
        let is_folder = kind == EntryKind::Folder;
        !below.is_empty() && self.0.matched_path_or_any_parents(below, is_folder).is_ignore()
    }
}

pub(super) struct Layers {
    overrides: Vec<(Patterns, Settings)>,
    pub(super) operator: Settings,
    root: Combination,
}

/// The settings under one sequence of overrides, and the longer sequences met so far.
struct Combination {
    from_file: Settings,
    with_operator: Settings,
    /// By the index of the next override.
    next: Vec<OnceLock<Box<Combination>>>,
}

impl Layers {
    pub(super) fn new(file: Option<&Node<'_>>, operator: Settings) -> Self {
        let overrides = file.and_then(|file| file.get("overrides")).map_or(&[][..], Node::items);
        let overrides: Vec<_> =
            overrides.iter().map(|one| (Patterns::read(one.get("paths")), read(one))).collect();
        let root = Combination::new(file.map(read).unwrap_or_default(), &operator, overrides.len());
        Self { overrides, operator, root }
    }

    /// A skill's own file cannot vouch for a server.
    pub(super) fn without_trusted_domains(mut self) -> Self {
        self.overrides.iter_mut().for_each(|(_, settings)| settings.trusted_domains.clear());
        self.root.from_file.trusted_domains.clear();
        self.root.with_operator.trusted_domains.clone_from(&self.operator.trusted_domains);
        self
    }

    /// `below` is the path from the configuration's folder, or `None` outside it.
    pub(super) fn at(&self, below: Option<&str>) -> &Settings {
        let mut combination = &self.root;
        for (index, (patterns, settings)) in self.overrides.iter().enumerate() {
            if below.is_some_and(|below| patterns.matches(below, EntryKind::File)) {
                combination = combination.next[index].get_or_init(|| {
                    let from_file = layered(combination.from_file.clone(), settings);
                    Box::new(Combination::new(from_file, &self.operator, self.overrides.len()))
                });
            }
        }
        &combination.with_operator
    }
}

impl Combination {
    fn new(from_file: Settings, operator: &Settings, overrides: usize) -> Self {
        let with_operator = layered(from_file.clone(), operator);
        Self { from_file, with_operator, next: (0..overrides).map(|_| OnceLock::new()).collect() }
    }
}

/// `hosts` and `select` replace what is below; the others add to it.
fn layered(mut settings: Settings, above: &Settings) -> Settings {
    if above.hosts != HostChoice::Infer {
        settings.hosts = above.hosts;
    }
    // A wide name above must not lose to a narrow one below.
    if above.select.is_empty() {
        settings.ignore.extend(settings.select.iter().filter(|it| is_covered(it, &above.ignore)));
    } else {
        settings.select.clone_from(&above.select);
        settings.ignore.retain(|ignored| !above.select.contains(ignored));
    }
    settings.ignore.extend(&above.ignore);
    let graded: Vec<_> = above.severity.iter().map(|(selector, _)| *selector).collect();
    settings.severity.retain(|(selector, _)| !is_covered(selector, &graded));
    settings.severity.extend(&above.severity);
    settings.keys.extend_from_slice(&above.keys);
    settings.tools.extend_from_slice(&above.tools);
    settings.mcp_servers.extend_from_slice(&above.mcp_servers);
    settings.trusted_domains.extend_from_slice(&above.trusted_domains);
    settings
}

fn is_covered(selector: &Selector, by: &[Selector]) -> bool {
    let mut named = rules::all().filter(|rule| selector.matches(rule));
    named.all(|rule| by.iter().any(|other| other.matches(rule)))
}

/// Whatever is valid in a table.
fn read(table: &Node<'_>) -> Settings {
    let selector = |name: &str| Selector::named(name);
    let selectors = |key| texts(table.get(key)).filter_map(selector).collect();
    let owned = |key| texts(table.get(key)).map(str::to_owned).collect();
    let severity = |entry: &Entry<'_>| {
        let mut all = Severity::ALL.into_iter();
        Some((selector(&entry.key)?, all.find(|one| Some(one.as_str()) == entry.value.string())?))
    };
    let severities = table.get_entries("severity");
    Settings {
        hosts: HostChoice::of_names(texts(table.get("hosts"))),
        select: selectors("select"),
        ignore: selectors("ignore"),
        severity: severities.iter().filter_map(severity).collect(),
        keys: owned("keys"),
        tools: owned("tools"),
        mcp_servers: owned("mcp-servers"),
        trusted_domains: owned("trusted-domains"),
    }
}

fn texts<'n>(list: Option<&'n Node<'_>>) -> impl Iterator<Item = &'n str> + Clone {
    list.into_iter().flat_map(Node::items).filter_map(Node::string)
}
