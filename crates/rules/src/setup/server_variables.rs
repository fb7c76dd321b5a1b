//! Variables that the host does not fill in for a server.

use skillsift_hosts::{Servers, Variable, VariableMeaning, VariableStyle};
use skillsift_model::Target;
use skillsift_model::words::code;
use skillsift_syntax::shell::{Interpreter, program_name};
use skillsift_syntax::{Entry, Node, Span};

use super::readers::Readers;
use super::variables::{Site, UNSET_VARIABLE, named};
use crate::Context;

/// A variable in a server's entry, in any host's spelling.
struct Written<'a> {
    span: Span,
    style: VariableStyle,
    name: &'a str,
    has_default: bool,
}

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, server: &Entry<'_>) {
    let readers = &readers.only(|target| servers(target).unexpanded.is_some());
    let Some(first) = readers.targets.first() else { return };
    let (text, entry) = (cx.document.text(), &server.value);
    let words = ["command", "args"].into_iter().filter_map(|key| entry.get(key));
    let mut programs = words.flat_map(|it| it.items().iter().chain([it])).filter_map(Node::string);
    // A launcher such as `mise exec` may stand before the shell.
    let has_shell = programs.any(|word| {
        let program = program_name(word);
        program == "cmd" || Interpreter::named(&program).is_some_and(Interpreter::is_shell)
    });
    // `.mcp.json` in a subfolder may belong to a plugin that has no manifest.
    let in_package = first.root().is_none_or(|root| {
        first.package().is_some()
            || (*root.base != *cx.item.boundary && cx.item.folder() == &*root.base)
    });
    let site = if in_package { Site::Package } else { Site::Elsewhere };
    for Entry { key, value, .. } in entry.entries() {
        let is_argument = matches!(&**key, "command" | "args");
        if !is_argument
            && !matches!(
                &**key,
                "env" | "environment" | "url" | "httpUrl" | "headers" | "http_headers" | "cwd"
            )
        {
            continue;
        }
        let mut found = Vec::new();
        value.walk(&mut |node| {
            found.extend(node.string().into_iter().flat_map(|_| variables(text, node.inner_span())))
        });
        for variable in found {
            // A shell, or a program such as `mcp-remote`, fills in what it is given itself.
            let is_forwarded =
                entry.get_items("env_vars").iter().any(|it| it.string() == Some(variable.name));
            let is_passed = || {
                is_forwarded
                    || ["env", "environment"]
                        .iter()
                        .any(|it| entry.at(&[it, variable.name]).is_some())
            };
            let is_shells = matches!(variable.style, VariableStyle::Braces | VariableStyle::Bare);
            if is_argument && is_shells && (has_shell || is_passed()) {
                continue;
            }
            let is_filled = |target| fills(servers(target), &variable, site);
            if readers.targets.iter().all(is_filled) {
                if variable.style == VariableStyle::Input {
                    check_input(cx, readers, &variable);
                }
                continue;
            }
            let outcome =
                |target| servers(target).unexpanded.as_ref().filter(|_| !is_filled(target));
            let written = &text[variable.span];
            let what =
                match servers(first).variables.contains_key(variable.name) && !is_filled(first) {
                    true => format!("{} is filled in only in a plugin", code(written)),
                    false => format!("{} is not how this host writes a variable", code(written)),
                };
            let suits_none = !readers.targets.iter().any(is_filled);
            let finding = readers.report(cx, UNSET_VARIABLE, variable.span, what, outcome);
            match respelt(servers(first), &variable, site) {
                Ok(right) if suits_none => finding.respell(text, variable.span, written, &right),
                Ok(right) => finding.help(format!("{} needs {}", first.subject(), code(&right))),
                Err(_) if is_forwarded && key == "env" => {
                    finding.help("remove this entry, since `env_vars` passes the variable on")
                }
                Err(help) => finding.help(help),
            };
        }
    }
}

fn check_input(cx: &mut Context<'_>, readers: &Readers, variable: &Written<'_>) {
    let (text, inputs) = (cx.document.text(), cx.document.data().get("inputs"));
    let ids =
        || inputs.into_iter().flat_map(Node::items).filter_map(|input| input.get_string("id"));
    if ids().any(|id| id == variable.name) {
        return;
    }
    let what = format!("`inputs` has no entry {}", code(variable.name));
    let does = (skillsift_hosts::Severity::Warning, "cannot ask for the value in VS Code");
    let finding = readers.report_all(cx, UNSET_VARIABLE, variable.span, what, does);
    match skillsift_model::suggest::nearest(variable.name, ids()) {
        Some(id) => {
            finding.respell(text, variable.span, &text[variable.span], &format!("${{input:{id}}}"))
        }
        None => finding.help("add an entry with that `id`"),
    };
}

pub(super) fn servers(target: &Target) -> &'static Servers {
    target.profile.setup.servers.as_ref().expect("a reader of servers has such a profile")
}

/// The meaning of a name that some host fills in with a value of its own.
fn hosts_own(name: &str) -> Option<&'static Variable> {
    skillsift_hosts::profiles()
        .find_map(|(_, profile)| profile.setup.servers.as_ref()?.variables.get(name))
}

fn fills(own: &Servers, variable: &Written<'_>, site: Site) -> bool {
    let has_style = own.expands.contains(&variable.style);
    if variable.style != VariableStyle::Braces {
        return has_style;
    }
    match own.variables.get(variable.name) {
        Some(known) => site.has(known) || (has_style && variable.has_default),
        // An editor has many variables of its own, all in camel case.
        None if own.expands.contains(&VariableStyle::Input) => {
            variable.name.starts_with(char::is_lowercase)
        }
        None => has_style && (variable.has_default || hosts_own(variable.name).is_none()),
    }
}

/// The host's spelling, or else what to do.
fn respelt(own: &Servers, variable: &Written<'_>, site: Site) -> Result<String, &'static str> {
    let name = variable.name;
    match (hosts_own(name), own.expands.first()) {
        (Some(_), Some(VariableStyle::Braces)) if name == "userHome" => Ok("${HOME}".into()),
        (Some(theirs), _) => {
            let same = theirs.means.and_then(|meaning| named(&own.variables, meaning, site));
            let is_project = theirs.means == Some(VariableMeaning::ProjectRoot);
            same.or(is_project.then(|| ".".into())).ok_or("write the path from the project's root")
        }
        (_, None) => {
            Err("name the variable in `env_vars`, `env_http_headers` or `bearer_token_env_var`")
        }
        _ if variable.style == VariableStyle::Input => {
            Err("take the value from an environment variable")
        }
        _ if variable.has_default => Err("use this host's spelling, which has no default"),
        (_, Some(VariableStyle::Env)) => Ok(format!("${{env:{name}}}")),
        (_, Some(VariableStyle::EnvWithoutDollar)) => Ok(format!("{{env:{name}}}")),
        _ => Ok(format!("${{{name}}}")),
    }
}

/// `${A}`, `${A:-b}`, `${env:A}`, `${input:a}`, `{env:A}`, and `$A` at the start of a word.
fn variables(text: &str, within: Span) -> Vec<Written<'_>> {
    let value = &text[within];
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let read = |(at, _): (usize, &str)| {
        let (before, rest) = value.split_at(at);
        let forms = [
            ("${env:", VariableStyle::Env),
            ("${input:", VariableStyle::Input),
            ("${", VariableStyle::Braces),
            ("{env:", VariableStyle::EnvWithoutDollar),
            ("$", VariableStyle::Bare),
        ];
        let (lead, style) = forms.into_iter().find(|(lead, _)| rest.starts_with(lead))?;
        let after = &rest[lead.len()..];
        let length = after.find(|c| !is_name(c) && (c != '-' || style != VariableStyle::Input));
        let (name, tail) = after.split_at(length.unwrap_or(after.len()));
        let has_default = tail.starts_with(":-");
        let end = match style {
            VariableStyle::Bare => {
                let is_word = before.is_empty() || before.ends_with([' ', '=', '-', '/']);
                let is_loud = name.len() > 2
                    && name.starts_with(char::is_uppercase)
                    && !name.contains(char::is_lowercase);
                (is_word && is_loud).then_some(0)?
            }
            _ if has_default => tail.bytes().take(256).position(|byte| byte == b'}')? + 1,
            _ => tail.starts_with('}').then_some(1)?,
        };
        let span = Span::at(within.start + at, lead.len() + name.len() + end);
        (!name.is_empty() && !before.ends_with('$')).then_some(Written {
            span,
            style,
            name,
            has_default,
        })
    };
    value.match_indices(['$', '{']).filter_map(read).collect()
}
