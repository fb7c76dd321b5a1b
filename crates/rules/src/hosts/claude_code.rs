//! Claude Code: a plugin's options, and a marketplace's entries against their plugins.

mod guards;
mod hooks;
mod marketplace_name;
mod permissions;

use indexmap::IndexSet;
use memchr::memmem;
use skillsift_hosts::{Capability, DeclaredPath, Outcome, Severity};
use skillsift_model::setup::Setup;
use skillsift_model::words::code;
use skillsift_model::{Package, Target, suggest};
use skillsift_syntax::{Node, Span};

use super::interface::HostRules;
use crate::collision::UNRESOLVED_REFERENCE;
use crate::context::{UNFILLED_VARIABLE, is_shown};
use crate::frontmatter::{INVALID_VALUE, MISSING_KEY};
use crate::manifest::{CONFLICTING_MANIFESTS, ListedPlugin, declared_path};
use crate::{Context, Finding, MAX_FINDINGS};

pub(super) struct ClaudeCode;

impl HostRules for ClaudeCode {
    fn rules(&self) -> &'static [&'static crate::Rule] {
        &[permissions::OVERRULED_PERMISSION]
    }

    fn check_setup(&self, cx: &mut Context<'_>, target: &Target, setup: &Setup) {
        permissions::check(cx, target, setup);
        hooks::check_helpers(cx, target, setup);
    }

    fn check_hooks(&self, cx: &mut Context<'_>, reader: &Target, setup: &Setup) {
        hooks::check(cx, reader, setup);
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        match target.profile.name.as_str() {
            "plugin" => {
                check_options(cx, target);
                guards::check_stray_lists(cx, target, "fails to load the whole plugin");
            }
            "agent" if target.package().is_none() => guards::check_agent(cx, target),
            "marketplace" => {
                marketplace_name::check(cx, target);
                let entries = cx.document.data().get_items("plugins").iter();
                let names: IndexSet<_> = entries.filter_map(|it| it.get_string("name")).collect();
                for plugin in ListedPlugin::all(cx, target) {
                    check_listed(cx, target, &plugin);
                    check_needs(cx, target, &plugin, &names);
                }
            }
            _ => {}
        }
    }

    fn refine(&self, cx: &Context<'_>, findings: &mut Vec<Finding>) {
        guards::tell_what_else_is_lost(cx, findings);
    }

    fn check_content<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        if let Some(package) = target.package() {
            check_option_uses(cx, target, package);
        }
    }
}

/// Each `${user_config.NAME}` must name an option, and in a body one that is no secret.
fn check_option_uses(cx: &mut Context<'_>, target: &Target, package: &Package) {
    const START: &str = "${user_config.";
    let (file, is_prose) = (&cx.document.file, cx.item.kind.has(Capability::Prose));
    let body = if is_prose { cx.document.body() } else { Span::of(file.text, file.text) };
    for at in memmem::find_iter(file.text[body].as_bytes(), START).map(|at| body.start + at) {
        let rest = &file.text[at + START.len()..];
        let name = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0)];
        let span = Span::at(at, START.len() + name.len() + 1);
        if !rest[name.len()..].starts_with('}')
            || package.options.is_empty()
            || is_prose && is_shown(file, span)
        {
            continue;
        }
        let (what, help) = match package.options.iter().find(|(known, _)| known == name) {
            Some((_, is_secret)) if !is_secret || !is_prose => continue,
            Some(_) => (
                format!("the option {} is sensitive", code(name)),
                "use it in a hook or a server instead".to_owned(),
            ),
            None => {
                let near =
                    suggest::nearest(name, package.options.iter().map(|(known, _)| &**known));
                let help = near.map_or("add it to `userConfig`".to_owned(), |near| {
                    format!("did you mean {}?", code(near))
                });
                (format!("the plugin has no option {}", code(name)), help)
            }
        };
        let outcome = Outcome::new(Severity::Warning, "does not fill it in");
        cx.report_for(target, UNFILLED_VARIABLE, span, what, &outcome).help(help);
    }
}

fn check_options(cx: &mut Context<'_>, target: &Target) {
    let fails = Outcome::skip("fails to load the whole plugin");
    for option in cx.document.data().get_entries("userConfig") {
        let name = &*option.key;
        if name.starts_with(|c: char| c.is_ascii_digit())
            || name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        {
            let what = format!("{} is no name for an option", code(name));
            cx.report_for(target, INVALID_VALUE, option.key_span, what, &fails)
                .help("use letters, digits and `_`, with no digit first");
        }
        let Some(choices) = option.value.entry("options").filter(|it| it.value.is_list()) else {
            continue;
        };
        match option.value.get("default") {
            Some(default) if choices.value.items().iter().all(|it| it.value != default.value) => {
                let what = "the default is none of the `options`";
                cx.report_for(target, INVALID_VALUE, default.span, what, &fails)
                    .help("choose one of them");
            }
            None if option.value.get_boolean("required") != Some(true) => {
                let what = "`default` is missing, which `options` needs";
                cx.report_for(target, MISSING_KEY, choices.key_span, what, &fails)
                    .help("add `default`, or set `required` to `true`");
            }
            _ => {}
        }
    }
}

fn check_listed(cx: &mut Context<'_>, target: &Target, plugin: &ListedPlugin<'_>) {
    let keys = target.host.files["plugin"].keys.iter();
    let components = keys.filter_map(|(name, key)| Some((name, key.path.as_ref()?)));
    let mut listed =
        components.clone().filter_map(|(name, it)| Some((plugin.entry.get(name)?, it))).peekable();
    let declares = listed.peek().is_some();
    for (value, demands) in listed {
        let malformed = Outcome::new(Severity::Error, "refuses to install the plugin");
        let demands = DeclaredPath { malformed, ..demands.clone() };
        for node in value.one_or_many() {
            declared_path::check(cx, target, node, &plugin.root, &demands);
        }
    }
    let Some(package) = &plugin.package else { return };
    check_version(cx, target, plugin.entry, package);
    if let Some(strict) =
        plugin.entry.entry("strict").filter(|it| it.value.boolean() == Some(false))
        && declares
        && let Some(own) = components.map(|(name, _)| name).find(|name| package.keys.contains(name))
    {
        let what = format!("`strict` is off, and the plugin's own manifest declares {}", code(own));
        let outcome = Outcome::new(Severity::Error, "fails to load the plugin");
        cx.report_for(target, CONFLICTING_MANIFESTS, strict.span(), what, &outcome)
            .help("remove `strict`, or declare the components in the entry alone");
    }
}

/// A dependency that names no marketplace is looked for in the plugin's own.
fn check_needs(
    cx: &mut Context<'_>,
    target: &Target,
    plugin: &ListedPlugin<'_>,
    names: &IndexSet<&str>,
) {
    let mut needs = plugin.package.iter().flat_map(|it| &it.needs).take(MAX_FINDINGS);
    let Some((need, name)) =
        needs.find(|need| !names.contains(&***need)).zip(plugin.entry.get("name"))
    else {
        return;
    };
    let what =
        format!("the plugin depends on {}, which this marketplace does not list", code(need));
    let outcome = Outcome::new(Severity::Warning, "loads none of it without that plugin");
    let help = match suggest::nearest(need, names.iter().copied()) {
        Some(near) => format!("in `plugin.json`, did you mean {}?", code(near)),
        None => "list that plugin, or give the dependency its `marketplace`".to_owned(),
    };
    cx.report_for(target, UNRESOLVED_REFERENCE, name.inner_span(), what, &outcome).help(help);
}

fn check_version(cx: &mut Context<'_>, target: &Target, entry: &Node<'_>, package: &Package) {
    let Some((node, own)) = entry.get("version").zip(package.version.as_deref()) else { return };
    if let Some(listed) = node.string().filter(|listed| *listed != own) {
        let what =
            format!("the entry has version {}, but `plugin.json` has {}", code(listed), code(own));
        // An entry that only lags behind holds no update back.
        let numbers = |version: &str| {
            Vec::from_iter(version.split('.').map_while(|it| it.parse::<u64>().ok()))
        };
        let severity =
            if numbers(listed) < numbers(own) { Severity::Note } else { Severity::Warning };
        let outcome = Outcome::new(severity, "installs and updates by `plugin.json` alone");
        cx.report_for(target, CONFLICTING_MANIFESTS, node.inner_span(), what, &outcome)
            .help("keep the version in `plugin.json`, and remove it here");
    }
}
