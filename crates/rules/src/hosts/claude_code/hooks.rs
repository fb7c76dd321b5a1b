//! Claude Code: the keys of a hook that only it has, and the variables that only its plugins have.

use skillsift_hosts::{Decision, HostId, Kind, Severity, Subject};
use skillsift_model::setup::hooks::{self, Handler};
use skillsift_model::setup::{self, Anchor, PermissionRule, Setup, Trigger};
use skillsift_model::words::code;
use skillsift_model::{Edit, Target, edits, manifest, path};
use skillsift_syntax::shell::{self, Quoting};
use skillsift_syntax::{Node, Span};

use crate::frontmatter::IGNORED_KEY;
use crate::manifest::declared_path::BAD_DECLARED_PATH;
use crate::setup::{
    DEAD_MATCHER, FRAGILE_COMMAND, MISSHAPEN_HOOK, Readers, UNREACHABLE_SCRIPT, UNSET_VARIABLE,
};
use crate::{Context, Finding, Rule};

const OPTION_IN_SHELL: &str = "an option of the plugin stands in a shell command";

/// Reports for Claude Code alone.
struct Check<'c, 'a> {
    cx: &'c mut Context<'a>,
    own: Readers,
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target, setup: &Setup) {
    let data = cx.document.data();
    let mut check = Check { cx, own: Readers { targets: vec![target.clone()] } };
    for event in hooks::events(data) {
        hooks::handlers(event).for_each(|handler| check.handler(&handler));
        event.value.items().iter().for_each(|group| check.group(group));
    }
    check.single_quotes(setup);
    check.usual_file();
    check.guests(setup);
}

/// The host refuses to put an option's value into a shell command.
pub(super) fn check_helpers(cx: &mut Context<'_>, target: &Target, setup: &Setup) {
    let mut check = Check { cx, own: Readers { targets: vec![target.clone()] } };
    for start in setup.starts.iter().filter(|it| matches!(it.trigger, Trigger::Setting { .. })) {
        if start.action.text().contains("${user_config.") {
            let does = (Severity::Error, "refuses to run it");
            check
                .say(UNSET_VARIABLE, start.span, OPTION_IN_SHELL, does)
                .help("put the option in `headers` or `env`");
        }
    }
}

fn needs_bash(text: &str) -> bool {
    let is_test = |it: &&shell::Command| it.words.first().is_some_and(|it| it.value(text) == "[[");
    text.contains("[[ ") && shell::parse(text).commands().iter().any(is_test)
}

impl Check<'_, '_> {
    fn say(
        &mut self,
        rule: &'static Rule,
        span: Span,
        what: &str,
        does: (Severity, &str),
    ) -> &mut Finding {
        self.own.report_all(self.cx, rule, span, what, does)
    }

    fn handler(&mut self, handler: &Handler<'_>) {
        let node = handler.node;
        let event = self.own.targets[0].host.hooks.events.get(&*handler.event.key);
        if let Some(entry) =
            node.entry("if").filter(|it| it.value.string().is_some_and(|it| !it.is_empty()))
        {
            let rule = entry.value.string().unwrap_or_default().replace(' ', "");
            let starts_another = |joint: &str| {
                rule.split(joint).skip(1).any(|it| it.starts_with(char::is_uppercase))
            };
            if event.is_some_and(|event| event.matches != Subject::Tool) {
                let what =
                    format!("`if` tests a tool call, and {} has none", code(&handler.event.key));
                let does = (Severity::Error, "never runs the handler");
                self.say(MISSHAPEN_HOOK, entry.key_span, &what, does).help("remove `if`");
            } else if [")|", ")||", ")&&", "),"].into_iter().any(starts_another) {
                let does = (Severity::Warning, "reads it as one rule, which matches neither");
                self.say(DEAD_MATCHER, entry.value.inner_span(), "`if` joins two rules", does)
                    .help("give each rule a handler of its own");
            } else {
                self.condition(handler, &entry.value);
            }
        }
        let command = node.get("command").and_then(|it| Some((it.inner_span(), it.string()?)));
        match (command, node.get("args")) {
            (Some((span, text)), Some(_))
                if text.trim().contains(' ') && !text.contains(['/', '\\']) =>
            {
                let what = format!("beside `args`, {} is taken for one program's name", code(text));
                let does = (Severity::Error, "cannot start the hook");
                self.say(MISSHAPEN_HOOK, span, &what, does).help("move the arguments into `args`");
            }
            (Some((span, text)), None) if text.contains("${user_config.") => {
                let does = (Severity::Error, "refuses to run the hook");
                self.say(UNSET_VARIABLE, span, OPTION_IN_SHELL, does)
                    .help("pass it in `args`, or read `$CLAUDE_PLUGIN_OPTION_<KEY>`");
            }
            (Some((span, text)), None) if node.get("shell").is_none() && needs_bash(text) => {
                let does =
                    (Severity::Warning, "runs it with `sh`, which on Debian and Ubuntu fails");
                self.say(FRAGILE_COMMAND, span, "`[[` is Bash's own", does)
                    .help("use `[` or `case`, or move the command into a script for Bash");
            }
            _ => {}
        }
        if let Some(once) = node.entry("once").filter(|it| it.value.boolean() == Some(true))
            && !matches!(self.cx.item.kind, Kind::Skill | Kind::Command)
        {
            let does = (Severity::Warning, "runs the hook every time");
            self.say(IGNORED_KEY, once.key_span, "`once` is set outside a skill", does)
                .help("remove it, and let the command keep track");
        }
        self.headers(node);
    }

    /// `if` narrows what the matcher lets through.
    fn condition(&mut self, handler: &Handler<'_>, node: &Node<'_>) {
        let (text, span) = (node.string().unwrap_or_default().trim().into(), node.inner_span());
        let rule = PermissionRule { decision: Decision::Deny, text, span };
        let target = &self.own.targets[0];
        if super::permissions::check_condition(self.cx, target, &rule) {
            return;
        }
        let tool = |name: &str| {
            let known = target.host.tools.names.get(name)?;
            Some(known.instead.as_deref().unwrap_or(name).to_owned())
        };
        let matcher = handler.group.get_string("matcher").unwrap_or_default();
        if let Some(wanted) = tool(rule.tool())
            && matcher.split('|').all(|name| tool(name).is_some_and(|it| it != wanted))
        {
            let what = format!("`if` tests {}, which the matcher leaves out", code(rule.tool()));
            self.say(DEAD_MATCHER, span, &what, (Severity::Warning, "never runs the handler"))
                .help("name the same tool in both");
        }
    }

    fn headers(&mut self, handler: &Node<'_>) {
        let allowed = handler.get_items("allowedEnvVars");
        for header in handler.get_entries("headers") {
            let names =
                header.value.string().unwrap_or_default().split('$').skip(1).filter_map(|rest| {
                    rest.trim_start_matches('{')
                        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                        .next()
                });
            let mut names = names.filter(|name| name.starts_with(char::is_uppercase));
            if let Some(name) =
                names.find(|name| !allowed.iter().any(|it| it.string() == Some(name)))
            {
                let what = format!("`allowedEnvVars` does not list {}", code(name));
                let does = (Severity::Error, "sends it empty");
                self.say(UNSET_VARIABLE, header.value.inner_span(), &what, does)
                    .help("add it to that list");
            }
        }
    }

    fn group(&mut self, group: &Node<'_>) {
        for key in
            ["if", "timeout", "async", "once"].into_iter().filter(|_| group.get("hooks").is_some())
        {
            if let Some(entry) = group.entry(key) {
                let (what, does) =
                    (format!("`{key}` stands in a group"), (Severity::Warning, "ignores it there"));
                self.say(IGNORED_KEY, entry.key_span, &what, does)
                    .help("move it into each handler");
            }
        }
        let Some(matcher) =
            group.get("matcher").filter(|it| it.string().is_some_and(|it| it.contains("mcp__")))
        else {
            return;
        };
        let Some(package) = self.own.targets[0].package().cloned() else { return };
        let (text, files) = (
            self.cx.document.text(),
            setup::files(self.cx.tree, &package.root, HostId::ClaudeCode),
        );
        let written = &text[matcher.inner_span()];
        for (server, _) in files.iter().flat_map(|file| file.setup.servers()) {
            let (bare, full) =
                (format!("mcp__{server}__"), format!("mcp__plugin_{}_{server}__", package.name));
            if written.contains(&bare) && !written.contains(&full) {
                let what =
                    format!("{} lacks the prefix that a plugin's own server gets", code(&bare));
                let does = (Severity::Warning, "never runs the hooks for that server");
                let span = matcher.inner_span();
                self.say(DEAD_MATCHER, span, &what, does).respell(text, span, &bare, &full);
            }
        }
    }

    /// The host leaves its variables to the shell, which fills in none between single quotes.
    fn single_quotes(&mut self, setup: &Setup) {
        let of_hooks = setup.starts.iter().filter(|it| matches!(it.trigger, Trigger::Hook { .. }));
        for script in of_hooks.flat_map(|start| &start.scripts) {
            if matches!(script.anchor, Anchor::Package | Anchor::Project)
                && let Some(variable) =
                    script.variable.as_ref().filter(|it| it.quoting == Some(Quoting::Single))
            {
                let what = format!("{} stands in single quotes", code(&variable.name));
                let does = (Severity::Warning, "leaves it as text, and cannot run the hook");
                self.say(UNREACHABLE_SCRIPT, variable.span, &what, does).help("use double quotes");
            }
        }
    }

    fn usual_file(&mut self) {
        let (document, item) = (self.cx.document, self.cx.item);
        let Some(entry) = document.entry("hooks").filter(|_| item.kind == Kind::Manifest) else {
            return;
        };
        let root = manifest::root(&item.path);
        let usual = path::join(root, "hooks/hooks.json");
        let is_usual =
            |node: &&Node<'_>| node.string().is_some_and(|it| path::resolve(root, it) == usual);
        let Some(node) = entry.value.one_or_many().find(is_usual) else {
            return;
        };
        let what = "`hooks/hooks.json` is loaded without being named";
        let does =
            (Severity::Warning, "refuses it as a duplicate in versions up to 2.1.247 at least");
        if self.cx.tree.has(root, "hooks/hooks.json") {
            let previous =
                document.data().entries().iter().rfind(|it| it.key_span < entry.key_span);
            let after_previous =
                previous.map(|it| Edit::delete(Span::new(it.span().end, entry.span().end)));
            let edit = edits::remove_entry(document, entry)
                .or(after_previous)
                .filter(|_| !entry.value.is_list());
            self.say(BAD_DECLARED_PATH, node.inner_span(), what, does)
                .help("remove it, and name only further files here")
                .unsafe_fix("Remove the key", edit);
        }
    }

    /// Copilot reads a project's Claude Code settings too.
    fn guests(&mut self, setup: &Setup) {
        let Some(root) = self.own.targets[0].root().map(|root| root.base.clone()) else {
            return;
        };
        let has_matcher = |trigger: &Trigger| matches!(trigger, Trigger::Hook { event, matcher: Some(matcher) } if event == "PreToolUse" && matcher.len() > 2);
        let guest = HostId::Copilot.data();
        if self.cx.item.kind == Kind::Settings
            && let Some(start) = setup.starts.iter().find(|start| has_matcher(&start.trigger))
            && guest.markers.iter().any(|marker| self.cx.tree.has(&root, marker))
        {
            let message = "this project also uses Copilot, which runs these hooks too: VS Code ignores the matcher, and the CLI refuses a call on any exit code but 0";
            self.cx
                .report(IGNORED_KEY, Severity::Note, start.span, message)
                .host(guest.id)
                .help("let the command test the tool's name itself");
        }
    }
}
