//! Claude Code: the permission rules and the plugin switches of its settings.

use std::cell::OnceCell;

use skillsift_hosts::Severity::{Error, Warning};
use skillsift_hosts::{Decision, HostId, Layer, Outcome, Severity, Switched, Tool, Tools};
use skillsift_model::setup::{self, PermissionRule, Setup};
use skillsift_model::tools::in_tool_name;
use skillsift_model::words::{code, matches_glob};
use skillsift_model::{Target, suggest};
use skillsift_syntax::shell;

use crate::frontmatter::IGNORED_KEY;
use crate::setup::{DEAD_MATCHER, INEFFECTIVE_PERMISSION, counterpart};
use crate::{Context, Finding, declare_rule};

declare_rule! {
    /// Finds a permission rule that a stricter one covers wholly.
    ///
    /// ## Why it matters
    /// Claude Code tries `deny`, then `ask`, then `allow`, over all of a project's settings files.
    /// A narrower rule does not win, so an `allow` rule makes no exception to a `deny` rule.
    /// It is a note where an `ask` rule of the shared settings overrules `settings.local.json`.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "allow": ["Bash(git push --dry-run)"], "deny": ["Bash(git push *)"] } }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "permissions": { "allow": ["Bash(git status)"], "deny": ["Bash(git push *)"] } }
    /// ```
    OVERRULED_PERMISSION, "overruled-permission", Tools
}

/// Each rule is compared with at most this many others.
const MAX_COMPARED: usize = 2000;
const SYSTEM_FOLDERS: [&str; 12] = [
    "Users", "home", "etc", "tmp", "var", "usr", "opt", "root", "private", "mnt", "Volumes",
    "System",
];

struct Fault {
    why: &'static str,
    severity: Severity,
    remedy: Remedy,
}

/// The whole rule as it should be, or else what to do.
type Remedy = Result<String, &'static str>;

pub(super) fn check(cx: &mut Context<'_>, target: &Target, setup: &Setup) {
    let Some(base) = target.root().map(|root| &*root.base) else { return };
    if setup.rules.is_empty() && setup.switches.is_empty() {
        return;
    }
    let (text, files) = (cx.document.text(), setup::files(cx.tree, base, HostId::ClaudeCode));
    let servers: Vec<_> =
        files.iter().flat_map(|file| file.setup.servers()).map(|it| it.0).collect();
    // One person's own file may overrule the shared one on purpose.
    let shared = files.iter().filter(|it| it.path != cx.item.path && it.layer == Layer::Project);
    let elsewhere =
        shared.flat_map(|file| file.setup.rules.iter().map(move |rule| (rule, Some(file))));
    let all = setup.rules.iter().map(|rule| (rule, None)).chain(elsewhere);
    let strict: Vec<_> =
        all.filter(|it| it.0.decision > Decision::Allow).take(MAX_COMPARED).collect();
    let ignored = OnceCell::new();
    for rule in &setup.rules {
        let is_in_project = |folder: &str| {
            cx.tree.has(base, folder)
                || ignored.get_or_init(|| setup::ignored_at_top(cx.tree, base)).contains(folder)
        };
        let fault = judge_name(&target.host.tools, rule, &servers)
            .or_else(|| judge_specifier(&target.host.tools, rule, is_in_project));
        if let Some(fault) = fault {
            let has_twin = fault.remedy.as_ref().is_ok_and(|right| {
                let right = PermissionRule { text: right.clone(), ..rule.clone() };
                let mut others = setup.rules.iter().take(MAX_COMPARED);
                others.any(|it| {
                    it.span != rule.span && it.decision == rule.decision && covers(it, &right)
                })
            });
            let does = match rule.decision {
                _ if has_twin => "applies only the rule beside it that is written correctly",
                Decision::Allow => "allows nothing by it",
                Decision::Ask => "asks nothing by it",
                Decision::Deny => "refuses nothing by it",
            };
            let outcome =
                Outcome::new(if has_twin { Severity::Note } else { fault.severity }, does);
            let what = format!("{} {}", code(&rule.text), fault.why);
            let finding = cx.report_for(target, INEFFECTIVE_PERMISSION, rule.span, what, &outcome);
            // Listing or searching files is less than reading them.
            let allows_more = |right: &str| {
                rule.decision == Decision::Allow
                    && right.starts_with("Read(")
                    && ["Glob", "Grep"].contains(&rule.tool())
            };
            let remedy = match fault.remedy {
                _ if has_twin => Err("remove it"),
                Ok(right) if allows_more(&right) => {
                    Err("remove it, or write `Read(...)` if those files may be read")
                }
                remedy => remedy,
            };
            advise(finding, text, rule, remedy);
        } else if let Some((other, file)) =
            strict.iter().find(|(it, _)| it.decision > rule.decision && covers(it, rule))
        {
            let does = if other.decision == Decision::Deny {
                "refuses such calls anyway"
            } else {
                "asks anyway"
            };
            let what = format!(
                "{} is covered by the stricter rule {}",
                code(&rule.text),
                code(&other.text)
            );
            let place = file
                .map_or_else(|| cx.document.file.locate(other.span), |it| it.locate(other.span));
            // Claude Code adds such a rule to the local file each time that a prompt is answered so.
            let is_left_over = setup::layer(target) == Layer::Local
                && file.is_some()
                && other.decision == Decision::Ask;
            let severity = if is_left_over { Severity::Note } else { Severity::Warning };
            cx.report_for(
                target,
                OVERRULED_PERMISSION,
                rule.span,
                what,
                &Outcome::new(severity, does),
            )
            .help("narrow the stricter rule, or remove this one")
            .related(place, "the stricter rule");
        } else if setup::layer(target) != Layer::Local && is_compound(rule) {
            let what = format!("{} joins several commands", code(&rule.text));
            let outcome =
                Outcome::new(Severity::Note, "matches each part of a command line by itself");
            cx.report_for(target, INEFFECTIVE_PERMISSION, rule.span, what, &outcome)
                .help("give each command a rule of its own");
        }
    }
    check_switches(cx, target, setup, &servers);
}

/// A hook's `if` is one rule too. Returns whether it is at fault.
pub(super) fn check_condition(
    cx: &mut Context<'_>,
    target: &Target,
    rule: &PermissionRule,
) -> bool {
    let Some(fault) = judge_name(&target.host.tools, rule, &[]) else { return false };
    let (text, what) = (cx.document.text(), format!("{} {}", code(&rule.text), fault.why));
    let outcome = Outcome::new(Severity::Warning, "never runs the handler");
    let finding = cx.report_for(target, DEAD_MATCHER, rule.span, what, &outcome);
    advise(finding, text, rule, fault.remedy);
    true
}

fn advise(finding: &mut Finding, text: &str, rule: &PermissionRule, remedy: Remedy) {
    match remedy {
        Ok(right) => finding.respell(text, rule.span, &text[rule.span], &right),
        Err(help) => finding.help(help),
    };
}

fn fault(why: &'static str, severity: Severity, remedy: Remedy) -> Option<Fault> {
    Some(Fault { why, severity, remedy })
}

fn renamed(rule: &PermissionRule, tool: &str) -> Remedy {
    Ok(format!("{tool}{}", &rule.text[rule.tool().len()..]))
}

fn judge_name(tools: &Tools, rule: &PermissionRule, servers: &[&str]) -> Option<Fault> {
    let (text, name) = (&*rule.text, rule.tool());
    if text.contains('(') != text.ends_with(')') {
        let closed = (!text.contains(')')).then(|| format!("{text})"));
        return fault(
            "has unbalanced parentheses",
            Error,
            closed.ok_or("write it as `Tool(specifier)`"),
        );
    }
    let is_rule =
        |it: &str| it.split_once('(').is_some_and(|it| tools.names.contains_key(it.0.trim()));
    if text.split("),").skip(1).any(is_rule) {
        return fault(
            "is several rules in one string",
            Warning,
            Err("give each a string of its own"),
        );
    }
    if let Some((server, tool)) = servers
        .iter()
        .find_map(|it| Some((it, name.strip_prefix("mcp_")?.strip_prefix(it)?.strip_prefix('_')?)))
    {
        return fault("has single underscores", Warning, Ok(format!("mcp__{server}__{tool}")));
    }
    let server = name.strip_prefix("mcp__").map(|rest| rest.split("__").next().unwrap_or(rest));
    if name.contains('*')
        && !name.contains([' ', ':', '/', '.'])
        && server.is_none_or(|it| it.contains('*'))
    {
        let is_skipped = rule.decision == Decision::Allow;
        return fault(
            "is a wildcard over tools, which `allow` does not take",
            Error,
            Err("name each tool or server"),
        )
        .filter(|_| is_skipped);
    }
    if let Some(server) = server {
        if let Some(specifier) = rule.specifier() {
            let is_name = specifier.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
            let remedy = match specifier {
                "" | "*" | "*:*" | ":*" => Ok(name.into()),
                _ if is_name && name.ends_with(server) => Ok(format!("{name}__{specifier}")),
                _ => Err("write the name alone, if the rule may hold for every call"),
            };
            return fault(
                "has parentheses, which a rule for an MCP tool does not take",
                Warning,
                remedy,
            );
        }
        let near = suggest::nearest(server, servers.iter().copied())
            .filter(|_| !servers.contains(&server))?;
        let is_same = in_tool_name(near) == server;
        return fault(
            "names no server of this project",
            Warning,
            Ok(text.replacen(server, near, 1)),
        )
        .filter(|_| !is_same);
    }
    if tools.names.contains_key(name) {
        return None;
    }
    let current = tools.current().map(|(name, _)| &**name);
    let right =
        suggest::nearest(name, current).or_else(|| counterpart(HostId::ClaudeCode.data(), name));
    let remedy = match right {
        Some(right) => renamed(rule, right),
        None if name.split([',', '|']).all(|it| tools.names.contains_key(it.trim())) => {
            Err("give each tool a rule of its own")
        }
        None if let Some(tool) =
            text.strip_suffix(":*").filter(|it| tools.names.contains_key(*it)) =>
        {
            Ok(tool.into())
        }
        None if text != name => return None,
        None if name.contains([' ', ':']) && name.starts_with(char::is_lowercase) => {
            Ok(format!("Bash({text})"))
        }
        None if name.starts_with(['.', '~', '/']) && !name.contains(' ') => {
            Err("put the path in `Read(...)` or `Edit(...)`")
        }
        None => return None,
    };
    fault("names no tool", Warning, remedy)
}

fn judge_specifier(
    tools: &Tools,
    rule: &PermissionRule,
    is_in_project: impl Fn(&str) -> bool,
) -> Option<Fault> {
    let (name, tool) = (rule.tool(), tools.names.get(rule.tool())?);
    let specifier = rule.specifier().filter(|it| *it != "*")?;
    let with = |specifier: &str| Ok(format!("{name}({specifier})"));
    let does = |action| tool.does(action);
    let of_other = tool
        .specifier_of
        .as_deref()
        .or(tool.instead.as_deref().filter(|_| tool.removed && does("edit")));
    let field = ["command:", "file_path:", "path:", "url:"]
        .iter()
        .find_map(|it| specifier.strip_prefix(it));
    if let Some(other) = of_other {
        // No file is checked against it, but the tool is still refused by its bare name.
        return fault(
            "has a path, and only `Edit` and `Read` rules are checked against files",
            Error,
            renamed(rule, other),
        );
    }
    match specifier {
        _ if let Some(rest) = field.filter(|rest| *rest != "*") => fault(
            "names the tool's main field, which a rule may not",
            Error,
            with(rest.trim_start()),
        ),
        "" | "*:*" | ":*" => fault("does not stand for every call", Warning, Ok(name.into())),
        _ if joins_patterns(tool, specifier) => {
            fault("joins several patterns", Warning, Err("give each a rule of its own"))
        }
        _ if does("fetch") => {
            let address = specifier.strip_prefix("domain:").unwrap_or(specifier);
            let address = address.rsplit("://").next()?;
            let (host, below) = address.split_once('/').unwrap_or((address, ""));
            let is_right = specifier.strip_prefix("domain:") == Some(host);
            let remedy = match below.trim_matches(['*', '/']) {
                "" => with(&format!("domain:{host}")),
                _ => Err(
                    "write `domain:` and the host alone, if the rule may hold for all its pages",
                ),
            };
            fault("is not `domain:` and a host's name", Warning, remedy).filter(|_| !is_right)
        }
        // `"/opt/my tool"` is how that command is typed.
        _ if let Some(inside) =
            in_quotes(specifier).filter(|it| !does("shell") || it.ends_with('*')) =>
        {
            fault("has quotes, which are matched as they stand", Warning, with(inside))
        }
        _ if does("shell") && specifier.starts_with('^') => {
            let remedy = Err("write the command with `*` for what varies");
            fault("is a regular expression, and is matched as plain text", Warning, remedy)
        }
        _ if does("shell")
            && let Some((what, meant)) = crate::tools::dead_prefix(specifier) =>
        {
            fault(what, Warning, with(&meant))
        }
        _ if does("shell") && !specifier.contains(['\'', '"']) && !has_own_colons(specifier) => {
            // Later in a command, a colon may be meant: `npm run test:*-unit`.
            let glued = specifier.split_once(":*").filter(|(program, rest)| {
                !program.contains(' ') && rest.starts_with(char::is_alphanumeric)
            });
            let spaced =
                glued.map_or(specifier.into(), |(program, rest)| format!("{program} *{rest}"));
            let spaced = spaced.replace(" :* ", " * ").replace(":* ", " * ");
            let spaced = spaced.replace(":*--", " *--");
            fault("has `:*` before its end, where the colon is literal", Warning, with(&spaced))
                .filter(|_| spaced != specifier)
        }
        _ if !does("read") && !does("edit") => None,
        _ if let Some(file) = specifier.strip_suffix(":*").filter(|it| it.contains(['.', '/'])) => {
            fault("ends in `:*`, which in a path is literal", Warning, with(file))
        }
        _ if let Some((variable, rest)) =
            specifier.split_once('/').filter(|it| it.0.contains('$')) =>
        {
            let remedy = match variable.trim_matches(['$', '{', '}']) {
                "HOME" => with(&format!("~/{rest}")),
                "CLAUDE_PROJECT_DIR" => with(&format!("/{rest}")),
                _ => Err("write the path out"),
            };
            fault("starts with a variable, which is not filled in", Warning, remedy)
        }
        _ => {
            let top = specifier.strip_prefix('/')?.split('/').next()?;
            let is_absolute = SYSTEM_FOLDERS.contains(&top) && !is_in_project(top);
            fault(
                "starts at the project, since it has one slash",
                Warning,
                with(&format!("/{specifier}")),
            )
            .filter(|_| is_absolute)
        }
    }
}

/// A script such as `npm run test:*`, a remote path or a refspec.
fn has_own_colons(command: &str) -> bool {
    let script = command.split_once(" run ").and_then(|it| it.1.split(' ').next());
    script.is_some_and(|it| it.contains(":*"))
        || ["scp ", "rsync ", "git push * :"].iter().any(|it| command.starts_with(it))
}

fn in_quotes(specifier: &str) -> Option<&str> {
    let inside = specifier.strip_prefix('"')?.strip_suffix('"')?;
    (!inside.contains('"')).then_some(inside)
}

/// `git:*, npm:*`, `git *|npm *` or `*.{pem,key}`.
fn joins_patterns(tool: &Tool, specifier: &str) -> bool {
    let in_braces = specifier.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    specifier.contains(":*,")
        || tool.does("shell") && specifier.contains(" *|") && specifier.ends_with(" *")
        || (tool.does("read") || tool.does("edit"))
            && (in_braces.is_some_and(|it| it.0.contains(',')) || specifier.contains(", ."))
}

/// Whether every call that `narrow` matches is matched by `wide`.
fn covers(wide: &PermissionRule, narrow: &PermissionRule) -> bool {
    let (name, other) = (wide.tool(), narrow.tool());
    let is_server = || {
        name.starts_with("mcp__") && other.strip_prefix(name).is_some_and(|it| it.starts_with("__"))
    };
    let is_malformed = wide.text != name && wide.specifier().is_none();
    if is_malformed || (!matches_glob(name, other) && !is_server()) {
        return false;
    }
    let (Some(wide), narrow) = (wide.specifier().filter(|it| *it != "*"), narrow.specifier())
    else {
        return true;
    };
    let Some(narrow) = narrow else { return false };
    if name == "Bash" {
        let spaced =
            |it: &str| it.strip_suffix(":*").map_or(it.to_owned(), |head| format!("{head} *"));
        let (wide, narrow) = (spaced(wide), spaced(narrow));
        return matches_glob(&wide, &narrow) || wide.strip_suffix(" *") == Some(&narrow);
    }
    let (wide, narrow) = (wide.trim_start_matches("./"), narrow.trim_start_matches("./"));
    let is_outside = narrow.starts_with(['/', '~']) && wide == "**";
    let is_one_name = !wide.contains('/') && !narrow.contains('/') && !narrow.contains("**");
    wide == narrow
        || is_one_name && matches_glob(wide, narrow)
        || wide.strip_suffix("**").is_some_and(|folder| narrow.starts_with(folder) && !is_outside)
}

fn is_compound(rule: &PermissionRule) -> bool {
    let command =
        rule.specifier().filter(|it| rule.tool() == "Bash" && it.contains(['&', '|', ';']));
    rule.decision == Decision::Allow
        && command.is_some_and(|it| {
            shell::parse(it).pipelines.iter().map(|it| it.commands.len()).sum::<usize>() > 1
        })
}

fn check_switches(cx: &mut Context<'_>, target: &Target, setup: &Setup, servers: &[&str]) {
    let (text, outcome) =
        (cx.document.text(), Outcome::new(Severity::Warning, "applies it to nothing"));
    let overrides = cx.document.data().get("skillOverrides").map(|node| node.span);
    for switch in &setup.switches {
        let Some(name) = switch.name.as_deref() else { continue };
        let is_plugins = || {
            let base = target.root().map_or("", |root| &root.base);
            let prefix =
                name.split_once(':').filter(|_| overrides.is_some_and(|it| it.covers(switch.span)));
            prefix.is_some_and(|(prefix, _)| {
                !cx.tree.has(base, &format!(".claude/commands/{prefix}"))
            })
        };
        let (what, help) = match switch.of {
            Switched::Plugin if !name.contains('@') => {
                ("names no marketplace", "write it as `name@marketplace`".to_owned())
            }
            Switched::Skill if is_plugins() => {
                let rule = code(&format!("Skill({name})"));
                ("is a plugin's skill", format!("deny {rule}, or switch the plugin off"))
            }
            Switched::Server if !servers.contains(&name) => {
                if let Some(near) = suggest::nearest(name, servers.iter().copied()) {
                    let what = format!("`.mcp.json` has no server {}", code(name));
                    cx.report_for(target, IGNORED_KEY, switch.span, what, &outcome).respell(
                        text,
                        switch.span,
                        name,
                        near,
                    );
                }
                continue;
            }
            _ => continue,
        };
        let what = format!("{} {what}", code(name));
        cx.report_for(target, IGNORED_KEY, switch.span, what, &outcome).help(help);
    }
}
