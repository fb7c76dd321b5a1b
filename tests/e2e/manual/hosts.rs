//! A page for each host, and their index.

use std::collections::BTreeMap;

use skillsift_hosts::{
    BODY, ContextLines, Defect, Format, Globs, Host, Identity, Kind, Listing, McpStyle, Outcome,
    Profile,
};
use skillsift_model::words;
use skillsift_model::words::number;

use super::{Page, capitalized, codes, defects, evidence, keys};
use crate::generated::in_repository;

pub fn pages() -> Vec<(String, String)> {
    let hosts = skillsift_hosts::all().iter();
    let pages = hosts.map(|host| (format!("docs/hosts/{}.md", host.id), page(host)));
    pages.chain([("docs/hosts/README.md".to_owned(), index())]).collect()
}

fn index() -> String {
    let mut page = Page::new("Hosts", "crates/hosts/data");
    page.block(
        "Each page lists the facts that skillsift judges a host's files by. Six hosts are run by the \
         [conformance suite](../conformance.md);\neach page says what was observed, and what rests on source or \
         documentation alone.\nA defect that a page leaves out is \
         harmless there, or not documented.",
    );
    let hosts = skillsift_hosts::all().iter().map(|host| {
        [
            format!("[{}]({}.md)", title(&host.name), host.id),
            format!("`{}`", host.id),
            host.summary.clone(),
        ]
    });
    page.table("## Supported hosts", ["Host", "`--host`", "What it is"], hosts);
    let mut readers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (host, profile) in skillsift_hosts::profiles() {
        for root in profile.roots.iter().filter(|root| !root.path.starts_with('~')) {
            readers.entry(&root.path).or_default().push(&host.name);
        }
    }
    let rows = readers.into_iter().map(|(root, mut hosts)| {
        hosts.dedup();
        [format!("`{root}`"), words::list(hosts, "and")]
    });
    page.table("## Who reads which folder of a project", ["Folder", "Hosts"], rows);
    page.0
}

fn page(host: &Host) -> String {
    let mut page = Page::new(&title(&host.name), &format!("crates/hosts/data/{}.toml", host.id));
    page.block(&host.summary);
    let mut lead = vec![format!("- Name it with `--host {}`.", host.id)];
    if host.only_when_named {
        lead.push("- Its rules apply only when it is named; `--host all` leaves it out.".into());
    }
    if !host.markers.is_empty() {
        lead.push(format!("- Signs that a project uses it: {}.", codes(&host.markers)));
    }
    if let Some(package) = &host.package {
        lead.push(format!(
            "- A folder with `{}` is one of its {}s.",
            package.manifest, package.noun
        ));
    }
    if let Some(home) = &host.movable_home {
        lead.push(format!("- `{}` moves `~/{}`.", home.variable, home.folder));
    }
    if in_repository(&format!("corpus/{}", host.id)).is_dir() {
        lead.push(format!(
            "- Example: [a project](../../corpus/{0}) and [its findings](../../corpus/{0}.txt).",
            host.id
        ));
    }
    page.block(lead.join("\n"));
    for profile in host.files.values() {
        section(&mut page, host, profile);
    }
    tools(&mut page, host);
    evidence::section(&mut page, host);
    let sources = host.sources.iter().map(|source| [source.title.clone(), source.version.clone()]);
    page.table("## Sources", ["Source", "Version"], sources);
    page.block(format!("Last compared with these on {}.", host.checked));
    page.0
}

fn section(page: &mut Page, host: &Host, profile: &Profile) {
    let name = capitalized(&profile.name.replace('-', " "));
    let format = match profile.format {
        Format::Markdown => "Markdown".to_owned(),
        Format::Graphql => "GraphQL".to_owned(),
        other => other.extension().to_uppercase(),
    };
    page.block(format!("## {name} ({format})"));
    let reading = profile.reader.as_ref().map(evidence::reading).unwrap_or_default();
    let facts = [places(profile), reading, limits(host, profile), body(profile)].concat();
    let facts = facts.into_iter().map(|(topic, fact)| [topic.to_owned(), fact]);
    page.table("### Loading", ["Topic", "Fact"], facts);
    page.table("### Keys", keys::COLUMNS, keys::rows(host, "", &profile.keys));
    let aliases = profile.aliases.iter().map(|(wrong, right)| {
        [format!("`{wrong}`"), if right == BODY { "the body".into() } else { format!("`{right}`") }]
    });
    page.table("### Keys that it does not know", ["Written", "Use"], aliases);
    let variables = profile.body.variables.iter().map(|(spelling, variable)| {
        let place = if variable.package_only { "in a package" } else { "" };
        [format!("`{spelling}`"), variable.doc.clone(), place.to_owned()]
    });
    page.table("### Variables in the body", ["Variable", "Meaning", "Only"], variables);

    let row = |what: String, outcome: &Outcome| {
        let loads = if outcome.skips { "no" } else { "" };
        [what, outcome.does.clone(), outcome.severity.as_str().to_owned(), loads.to_owned()]
    };
    let usual = profile.on.iter().map(|(&defect, on)| row(defects::describe(defect).into(), on));
    let packaged = profile.on_in_package.iter();
    let packaged = packaged
        .map(|(&defect, on)| row(format!("{}, in a package", defects::describe(defect)), on));
    let caps = profile.caps.iter().map(|(counted, cap)| {
        let counted = counted.in_words(&format!("{}s", profile.kind.as_str()));
        let over = if cap.max == 0 { "Any".into() } else { format!("Over {}", number(cap.max)) };
        let setting = cap.setting.as_ref().map(|setting| format!(" (set by `{setting}`)"));
        row(format!("{over} {counted}{}", setting.unwrap_or_default()), &cap.over)
    });
    let subject =
        if profile.portable && profile.kind == Kind::Agent { "a host" } else { &host.name };
    let columns = ["Defect", &format!("{} …", title(subject)), "Severity", "Loads"];
    page.table("### Defects", columns, usual.chain(packaged).chain(caps));
}

fn places(profile: &Profile) -> Vec<(&'static str, String)> {
    let roots = profile.roots.iter().map(|root| &root.path);
    let shared: Vec<_> = profile.roots.iter().filter(|root| root.shared).collect();
    let packaged = profile.packaged.as_ref().map(|packaged| {
        let folder = &packaged.folder;
        match packaged.key.as_ref().map(|key| key.replace('/', ".")) {
            None => format!("`{folder}/`"),
            Some(key) if packaged.must_declare => {
                format!("Only what the manifest's `{key}` declares")
            }
            Some(key) if packaged.adds => {
                format!("`{folder}/`, and what the manifest's `{key}` adds")
            }
            Some(key) => format!("`{folder}/`, unless the manifest's `{key}` names other paths"),
        }
    });
    let is_ordered = !profile.on.contains_key(&Defect::OtherScope);
    let is_found = !profile.roots.is_empty() || packaged.is_some();
    let depth = match profile.depth {
        Some(1) if profile.kind == Kind::Skill => "One folder below a root".to_owned(),
        Some(1) => "Directly in a root".to_owned(),
        Some(depth) if depth < 64 => format!("Up to {depth} folders below a root"),
        _ => "Any".to_owned(),
    };
    let place = if profile.kind == Kind::Skill { "folder's name" } else { "file's name" };
    let identity = match profile.identity {
        Identity::Name => format!("`name`, or else the {place}"),
        Identity::Id => "`id`".to_owned(),
        Identity::Place => format!("The {place}"),
        Identity::Path => "The path below the root".to_owned(),
        Identity::NameOrPath => "`name`, or else the path below the root".to_owned(),
        Identity::NameOrSlug => "`name`, or else the path below the root, hyphenated".to_owned(),
    };
    stated([
        (if is_ordered { "Roots, strongest first" } else { "Roots" }, Some(codes(roots))),
        (
            "Judged only beside a sign of the host",
            Some(codes(shared.iter().map(|root| &root.path))),
        ),
        ("In a package", packaged),
        ("Anywhere, by its ending", Some(codes(&profile.suffixes))),
        ("Depth", is_found.then_some(depth)),
        ("Passes over names that start with", Some(codes(&profile.skipped_prefixes))),
        ("Known by", (is_found && profile.kind != Kind::Manifest).then_some(identity)),
        ("Built-in names", Some(codes(&profile.builtins))),
        ("Reserved names", Some(codes(&profile.reserved))),
        ("Booleans", Some(codes(&profile.booleans))),
    ])
}

fn limits(host: &Host, profile: &Profile) -> Vec<(&'static str, String)> {
    let budget = |listing: &Listing| {
        let unit = if listing.in_tokens { "tokens" } else { keys::unit_name(host.unit) };
        let fixed = format!("{} {unit}", number(listing.budget?));
        let size = match listing.window_percent {
            Some(percent) if listing.is_ceiling => {
                format!("{percent}% of the context window, up to {fixed}")
            }
            Some(percent) => format!("{percent}% of the context window, or else {fixed}"),
            None => fixed,
        };
        let own = match listing.built_in {
            0 => String::new(),
            taken => format!(", of which its own skills take about {}", number(taken)),
        };
        Some(format!("{size}{own}. Past that, it {}", listing.over))
    };
    let figures = profile
        .figures
        .iter()
        .map(|(name, figure)| format!("{}: {}", name.replace('-', " "), number(figure)));
    stated([
        ("Other limits", Some(figures.collect::<Vec<_>>().join("; "))),
        ("Largest file", profile.max_bytes.map(|bytes| format!("{} bytes", number(bytes)))),
        (
            "Longest body",
            profile.body.max_length.map(|most| format!("{} characters", number(most))),
        ),
        ("Listing budget", profile.listing.as_ref().and_then(budget)),
    ])
}

fn body(profile: &Profile) -> Vec<(&'static str, String)> {
    let context = match profile.body.context {
        ContextLines::Undocumented => "",
        ContextLines::Inert => "Stays text",
        ContextLines::RunBraced => "Stays text; `!{command}` runs once the user agrees",
        ContextLines::Run => "Runs, also in a fence, if the command is allowed",
        ContextLines::RunAnywhere => "Runs with no permission check when the user types `/name`",
    };
    stated([
        ("`` !`command` ``", Some(context.to_owned())),
        ("First argument", profile.body.first_argument().map(|first| format!("`${first}`"))),
        ("Bundled folders that it scans", Some(codes(&profile.body.resource_folders))),
    ])
}

fn stated<const N: usize>(
    facts: [(&'static str, Option<String>); N],
) -> Vec<(&'static str, String)> {
    let facts = facts.into_iter();
    facts.filter_map(|(topic, fact)| Some((topic, fact.filter(|fact| !fact.is_empty())?))).collect()
}

fn tools(page: &mut Page, host: &Host) {
    let tools = &host.tools;
    if tools.names.is_empty() {
        return;
    }
    let mcp = tools.mcp.map(|style| match style {
        McpStyle::DoubleUnderscore => "An MCP tool is written `mcp__server__tool`.",
        McpStyle::Underscore => "An MCP tool is written `mcp_server_tool`.",
        McpStyle::Slash => "An MCP tool is written `server/tool`.",
    });
    let grammar = [
        Some(if tools.closed {
            "The list is complete."
        } else {
            "There may be more tools than these."
        }),
        tools.any_case.then_some("Letter case does not matter."),
        match tools.globs {
            Globs::Nowhere => None,
            Globs::Anywhere => Some("An entry may hold `*`."),
            Globs::DenyRules => {
                Some("A rule that denies may hold `*`, and `*` alone grants an agent every tool.")
            }
        },
        mcp,
    ];
    let rows = tools.names.iter().map(|(name, tool)| {
        let notes = [
            tool.category.then(|| "A category.".to_owned()),
            tool.removed.then(|| "Removed.".to_owned()),
            tool.instead.as_ref().map(|other| format!("Write `{other}` instead.")),
            tool.specifier.then(|| format!("Takes `{name}(specifier)`.")),
            tool.specifier_of
                .as_ref()
                .map(|other| format!("Only `{other}(specifier)` narrows it.")),
            tool.withheld.then(|| "Withheld from agents.".to_owned()),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" ");
        [format!("`{name}`"), tool.doc.clone().unwrap_or_default(), notes]
    });
    let grammar = grammar.into_iter().flatten().collect::<Vec<_>>().join(" ");
    page.table(&format!("## Tools\n\n{grammar}"), ["Tool", "Does", "Notes"], rows);
}

/// A name that starts with an article gets a capital; one such as "agentty" stays as it is.
fn title(name: &str) -> String {
    if name.contains(' ') { capitalized(name) } else { name.to_owned() }
}
