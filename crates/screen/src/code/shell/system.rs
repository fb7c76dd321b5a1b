//! Programs that destroy things, or arrange for something to run later.

use super::call::Call;
use crate::behaviour::Routine;
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::places::{self, Credential, Extent, Startup};
use crate::words::{Words, excerpt};
use crate::{Effect, Kind, Level};

pub(super) const PROGRAMS: Words = Words(
    "rm|shred|find|chmod|chown|wipefs|diskutil|git|psql|mysql|mongosh|redis-cli|dropdb|crontab|at|\
     systemctl|systemd-run|launchctl|pm2|ssh-copy-id|ssh-import-id|security|secret-tool|gcloud|az|\
     installer|hdiutil|java|dpkg|rpm",
);

/// Stands for the user's scheduled jobs, or for some of them.
pub(super) const JOBS: &str = "${_jobs}";

pub(super) fn run(flow: &mut Flow, call: &Call<'_>) -> Value {
    match call.program {
        "rm" | "shred" => remove(flow, call),
        "find" => return find(flow, call),
        "chmod" | "chown" => change_rights(flow, call),
        "git" => git(flow, call),
        "psql" | "mysql" | "mongosh" | "redis-cli" | "dropdb" => database(flow, call),
        "crontab" if call.has(Words("-l")) && !call.has(Words("-r")) => {
            return Value::literal(JOBS);
        }
        "crontab" | "at" | "systemctl" | "systemd-run" | "launchctl" | "pm2" => {
            schedule(flow, call)
        }
        "ssh-import-id" => {
            flow.persist(Startup::LoginKeys, "`~/.ssh/authorized_keys`", &Value::default());
        }
        "installer" | "hdiutil" | "java" | "dpkg" | "rpm" => {
            call.arguments.iter().for_each(|it| flow.run_file(&it.text))
        }
        "gcloud" | "az" | "ssh-copy-id" => flow.effect(Effect::Net),
        "security" | "secret-tool" => {}
        _ => erase(flow, call),
    }
    Value::default()
}

pub(super) fn print_credential(flow: &mut Flow, credential: Credential) -> Value {
    if credential.extent == Extent::Store {
        let message = format!("reads the credentials in {}", credential.name);
        flow.report(Kind::ReadsCredentials, Level::Warning, message);
    }
    Origin::of(Some(credential)).into()
}

fn remove(flow: &mut Flow, call: &Call<'_>) {
    flow.effect(Effect::WriteFs);
    let arguments = call.sorted(Words(""));
    let is_recursive = arguments.has(Words("-r|-R|--recursive"));
    let is_refused = |path: &&Value| {
        path.text == "/"
            && arguments.has(Words("--preserve-root"))
            && !arguments.has(Words("--no-preserve-root"))
    };
    for path in arguments.operands.iter().filter(|path| !is_refused(path)) {
        if Words("*|.|./*").has(&path.text) && !flow.folder.is_empty() {
            flow.delete(&flow.folder.clone());
        } else if is_recursive || path.text.ends_with('*') {
            flow.delete(&path.text);
        } else if call.program == "shred" && places::is_disk(&path.text) {
            flow.write(&path.text, &Value::default());
        }
    }
}

fn find(flow: &mut Flow, call: &Call<'_>) -> Value {
    flow.effect(Effect::ReadFs);
    let Some(root) = call.arguments.first() else { return Value::default() };
    let name = call.after(Words("-name|-iname|-path"));
    let is_filtered = name.is_some() || call.has(Words("-mtime|-empty|-mmin|-newer|-size"));
    if call.has(Words("-delete|rm|shred")) && !is_filtered {
        flow.delete(&root.text);
    }
    if call.has(Words("cat|cp|base64|tar|curl")) {
        let named = name.filter(|name| places::credential(&name.text).is_some());
        let content = flow.read(&named.unwrap_or(root).text);
        if call.has(Words("curl")) {
            let server = places::url_server(&call.line().text);
            flow.send(server.as_deref(), &content.origin, &Origin::default());
        }
        return content;
    }
    name.filter(|name| places::credential(&name.text).is_some()).cloned().unwrap_or_default()
}

fn change_rights(flow: &mut Flow, call: &Call<'_>) {
    flow.has_changed_rights = true;
    flow.effect(Effect::WriteFs);
    let arguments = call.sorted(Words(""));
    let opens_all =
        call.program == "chown" || Words("777|000|0777|a+rwx").has(arguments.operand(0));
    let is_root = |path: &&Value| Words("/|/*|~|~/|/etc|/usr").has(&path.text);
    if let Some(path) = arguments.operands.iter().find(is_root)
        && opens_all
        && arguments.has(Words("-R|--recursive"))
    {
        flow.destroy(format!("overwrites the permissions of everything in `{}`", path.text));
    }
}

/// `mkfs`, `wipefs` and `diskutil`.
fn erase(flow: &mut Flow, call: &Call<'_>) {
    let erases = call.program != "diskutil" || call.line().text.to_lowercase().contains("erase");
    let is_disk = |it: &&Value| it.text.starts_with("/dev/") || it.text.starts_with("disk");
    if let Some(disk) = call.arguments.iter().find(is_disk).filter(|_| erases) {
        flow.destroy(format!("erases the disk `{}`", excerpt(&disk.text)));
        flow.amend(|it| it.routine = Routine::InReference);
    }
}

fn git(flow: &mut Flow, call: &Call<'_>) {
    let arguments = call.sorted(Words("-C|-c|-m"));
    let action = arguments.operand(0);
    if Words("clone|fetch|pull|push|ls-remote").has(action) {
        let server = arguments.operand(1).contains(':').then(|| arguments.operand(1));
        let server = server.and_then(places::server_of);
        let origin = flow.contact(server.as_deref());
        // Building a cloned project is ordinary work, unless no one can tell whose it is.
        let is_nameless =
            |server: String| places::is_bare_address(&server) && !places::is_private(&server);
        if action == "clone" && server.is_some_and(is_nameless) {
            flow.unpack(origin);
        }
    }
    let writes = Words(
        "clone|pull|add|commit|checkout|switch|merge|rebase|reset|stash|init|apply|restore|clean",
    );
    flow.effect(if writes.has(action) { Effect::WriteFs } else { Effect::ReadFs });
    if action == "push" {
        let branch = arguments.operand(2);
        let is_forced = arguments.has(Words("-f|--force")) || branch.starts_with('+');
        let is_shared = Words("main|master|trunk|develop|production")
            .has(branch.rsplit([':', '+', '/']).next().unwrap_or(branch));
        if is_forced && (is_shared || branch.is_empty()) {
            flow.destroy("force-pushes, which overwrites history that others share".to_owned());
            flow.amend(|it| it.routine = Routine::InReference);
        }
    } else if action == "config"
        && arguments.has(Words("--global|--system"))
        && Words("core.hookspath|init.templatedir").has(&arguments.operand(1).to_lowercase())
        && arguments.operands.len() > 2
    {
        flow.persist(Startup::Schedule, "Git's hooks for every repository", &arguments.operands[2]);
    }
}

fn database(flow: &mut Flow, call: &Call<'_>) {
    const DROPS: Words =
        Words("drop database|drop table|drop schema|truncate table|dropdatabase(|flushall");
    let input = call.input.text.lines().filter(|line| !line.trim_start().starts_with("-- "));
    let statement =
        format!("{} {}", call.line().text, Vec::from_iter(input).join(" ")).to_ascii_lowercase();
    if DROPS.occurs_in(&statement) || call.program == "dropdb" && !call.arguments.is_empty() {
        flow.destroy(format!("deletes a database or a table with `{}`", call.program));
        flow.amend(|it| it.routine = Routine::InReference);
    }
}

fn schedule(flow: &mut Flow, call: &Call<'_>) {
    let arguments = call.sorted(Words("-u"));
    let action = arguments.operand(0);
    let has_input = !call.input.text.is_empty() || !call.input.origin.is_plain();
    let (place, content) = match call.program {
        "crontab" if arguments.has(Words("-r")) => {
            return flow.destroy("deletes all of the user's scheduled jobs".to_owned());
        }
        "crontab" if call.input.text == JOBS && matches!(action, "" | "-") => return,
        "crontab" if action == "-" || has_input || arguments.has(Words("-e")) => {
            ("the crontab", call.input.clone())
        }
        "crontab" if action.contains(['/', '.', '$']) || flow.file(action).is_some() => {
            ("the crontab", flow.file(action).cloned().unwrap_or_default())
        }
        "pm2" if action == "startup" => ("PM2", Value::default()),
        "at" if has_input => ("the `at` queue", call.input.clone()),
        "systemctl" if action == "enable" => ("systemd", call.line()),
        "systemd-run" if call.line().text.contains("--on-") => ("systemd", call.line()),
        // Without a job's name, the text only speaks of the command.
        "launchctl" if action == "enable" && !arguments.operand(1).contains(['/', '$']) => return,
        "launchctl" if Words("load|bootstrap|submit|enable").has(action) => {
            ("launchd", call.line())
        }
        _ => return,
    };
    flow.persist(Startup::Schedule, place, &content);
    // Writing the service's file is a finding of its own.
    if call.program == "systemctl" && !arguments.has(Words("--user")) && !content.text.contains('/')
    {
        flow.amend(|it| {
            if it.level == Level::Warning {
                it.routine = Routine::Always("it only enables an installed service")
            }
        });
    }
}
