//! Programs that use the network.

use super::call::{Arguments, Call};
use crate::behaviour::Routine;
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::words::{Words, base_name};
use crate::{Effect, Kind, Level, places};

pub(super) const PROGRAMS: Words = Words(
    "curl|wget|aria2c|fetch|http|https|xh|lynx|nc|ncat|netcat|telnet|socat|scp|rsync|sftp|rclone|\
     ssh|dig|nslookup|ping|mail|mailx|sendmail|gh|aws|gsutil|openssl",
);

const CURL_DATA: Words = Words(
    "-d|--data|--data-binary|--data-raw|--data-urlencode|--data-ascii|--json|-F|--form|\
     --post-data|--body-data|-A|--user-agent|-e|--referer",
);
const CURL_FILES: Words = Words("-T|--upload-file|--post-file|--body-file");
const CURL_LOGIN: Words = Words("-H|--header|-u|--user|-b|--cookie|--oauth2-bearer|--password");
const CURL_VALUES: Words = Words(
    "-d|--data|--data-binary|--data-raw|--data-urlencode|--data-ascii|--json|-F|--form|-A|\
     --user-agent|-e|--referer|-T|--upload-file|-H|--header|-u|--user|-b|--cookie|--oauth2-bearer|\
     -o|--output|-X|--request|-w|--write-out|-m|--max-time|--connect-timeout|--retry|--proto|-x|\
     --proxy|--key|--cert|-E|--cacert|--netrc-file|-K|--config|-c|-D|--url|--output-dir|--resolve|\
     --max-filesize|--max-redirs|--limit-rate|--retry-delay|--retry-max-time|--proto-redir",
);
const WGET_VALUES: Words = Words(
    "-O|--output-document|-P|--directory-prefix|-o|-U|-t|-T|--header|--post-data|--post-file|\
     --body-data|--body-file|--user|--password",
);

pub(super) fn run(flow: &mut Flow, call: &Call<'_>) -> Value {
    match call.program {
        "curl" | "aria2c" | "fetch" | "lynx" => transfer(flow, call, &call.sorted(CURL_VALUES)),
        "wget" => transfer(flow, call, &call.sorted(WGET_VALUES)),
        "http" | "https" | "xh" => transfer(flow, call, &call.sorted(Words("-o|-a"))),
        "nc" | "ncat" | "netcat" | "telnet" => netcat(flow, call),
        "socat" => socat(flow, call),
        "openssl" => match call.after(Words("-connect")) {
            Some(address) => connect(flow, places::server(&address.text), &call.input.origin),
            None => super::files::run(flow, call),
        },
        "scp" | "rsync" | "sftp" | "rclone" | "aws" | "gsutil" => copy(flow, call),
        "ssh" => ssh(flow, call),
        "gh" => github(flow, call),
        _ => {
            let server = call.arguments.iter().rev().find_map(|it| places::server(&it.text));
            let origin = flow.contact(server.as_deref());
            flow.send(server.as_deref(), &call.given(), &Origin::default());
            origin.into()
        }
    }
}

/// Notes the effects of a program whose arguments screening does not read.
pub(super) fn note_client(flow: &mut Flow, program: &str, call: &Call<'_>) {
    const CLIENTS: Words = Words(
        "uvx|pipx|gcloud|az|kubectl|helm|bq|glab|firebase|vercel|netlify|heroku|flyctl|\
         wrangler|terraform|eas|stripe|yt-dlp",
    );
    const INSTALLERS: Words = Words(
        "npm|pnpm|yarn|pip|pip3|uv|poetry|conda|cargo|go|gem|bundle|composer|brew|apt|apt-get|dnf|\
         yum|apk|winget|choco|docker|podman|dotnet",
    );
    const FETCHES: Words =
        Words("install|i|ci|add|get|sync|update|upgrade|pull|push|publish|restore|dlx|download");
    let installs = INSTALLERS.has(program) && call.has(Words("install|i|add"));
    if installs || Words("npx|bunx|uvx").has(program) {
        // A package runs its own code as it is installed. A private address is a company's mirror.
        let mut servers = call.arguments.iter().filter_map(|it| places::url_server(&it.text));
        if let Some(server) =
            servers.find(|it| places::is_bare_address(it) && !places::is_private(it))
        {
            let origin = flow.contact(Some(&server));
            flow.run(&origin);
        }
    }
    if INSTALLERS.has(program) && call.has(FETCHES) {
        flow.effect(Effect::Net);
        flow.effect(Effect::WriteFs);
    } else if CLIENTS.has(program) || matches!(program, "npx" | "bunx") && names_package(call) {
        flow.effect(Effect::Net);
    }
}

/// Whether `npx` is told to fetch a package, as opposed to running one of the project's.
fn names_package(call: &Call<'_>) -> bool {
    call.has(Words("-y|--yes")) || call.arguments.first().is_some_and(|it| it.text.contains('@'))
}

/// `curl`, `wget` and the like.
fn transfer(flow: &mut Flow, call: &Call<'_>, arguments: &Arguments) -> Value {
    let urls: Vec<_> = arguments.values(Words("--url")).chain(&arguments.operands).collect();
    let is_address = |url: &&&Value| {
        url.text.contains('$') || url.text == "URL" || places::server(&url.text).is_some()
    };
    let Some(url) =
        urls.iter().find(|url| url.text.contains("://")).or_else(|| urls.iter().find(is_address))
    else {
        return Value::default();
    };
    let server = places::server_of(&url.text);
    let mut answer = Value::from(flow.request(server.as_deref(), &url.text));
    answer.origin.decoded = answer.origin.download.is_some() && url.origin.decoded;

    // With a second address, or a way round the certificate, the answer may be anyone's.
    if urls.len() > 1
        || arguments.has(Words(
            "-k|--insecure|--no-check-certificate|-x|--proxy|--resolve|--connect-to|-K|--config",
        ))
    {
        answer.origin.address = None;
    }

    let (mut data, mut login) = (Origin::default(), Origin::default());
    for value in arguments.values(CURL_DATA).chain(urls.iter().copied()) {
        data.merge(&value.origin);
        let file = value.text.split_once('@').or_else(|| value.text.split_once("=<"));
        if let Some((_, path)) = file.filter(|(field, _)| !field.contains([' ', '"', ':'])) {
            data.merge(&upload(flow, call, path.split(';').next().unwrap_or(path)));
        }
    }
    for path in arguments.values(CURL_FILES) {
        data.merge(&upload(flow, call, &path.text));
        data.merge(&path.origin);
    }
    if matches!(call.program, "http" | "https" | "xh") {
        data.merge(&call.input.origin);
    }
    arguments.values(CURL_LOGIN).for_each(|value| login.merge(&value.origin));
    flow.send(server.as_deref(), &data, &login);

    let remote_name = base_name(url.text.split(['?', '#']).next().unwrap_or_default());
    let (named, saves) = match call.program {
        "wget" => (Words("-O|--output-document"), !arguments.has(Words("--spider"))),
        _ => (
            Words("-o|--output|--out"),
            call.program == "aria2c" || arguments.has(Words("-O|--remote-name")),
        ),
    };
    match arguments.value(named).map(|path| path.text.as_str()).or(saves.then_some(remote_name)) {
        None | Some("-" | "/dev/stdout") => answer,
        Some(path) => {
            flow.write(path, &answer);
            Value::default()
        }
    }
}

fn upload(flow: &mut Flow, call: &Call<'_>, path: &str) -> Origin {
    match path {
        "-" | "." | "/dev/stdin" => call.input.origin.clone(),
        _ => flow.read(path).origin,
    }
}

fn connect(flow: &mut Flow, server: Option<String>, data: &Origin) -> Value {
    flow.contact(server.as_deref());
    flow.send(server.as_deref(), data, &Origin::default());
    Origin { socket: true, ..Origin::default() }.into()
}

fn netcat(flow: &mut Flow, call: &Call<'_>) -> Value {
    const RUNS: Words = Words("-e|-c|--exec|--sh-exec");
    let arguments = call.sorted(Words("-e|-c|--exec|--sh-exec|-p|-w|-q"));
    let runs_shell = |it: &Value| it.text.split(' ').any(super::is_interpreter);
    if arguments.value(RUNS).is_some_and(runs_shell) {
        flow.remote_shell();
    }
    connect(flow, places::server(arguments.operand(0)), &call.input.origin)
}

fn socat(flow: &mut Flow, call: &Call<'_>) -> Value {
    let line = call.line().text.to_ascii_lowercase();
    let address = line.split(' ').find(|word| Words("tcp|udp|openssl|ssl").starts(word));
    let Some(address) = address else { return Value::default() };
    if Words("exec:|system:").occurs_in(&line) && Words("sh|cmd").occurs_in(&line) {
        flow.remote_shell();
    }
    connect(flow, address.split(':').nth(1).and_then(places::server), &call.input.origin)
}

/// A copy whose last operand may be on another machine.
fn copy(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(match call.program {
        "rsync" => Words("-e|--rsh|--exclude|--include"),
        _ => Words("-i|-e|-P|-o|-F|--exclude|--include|--profile|--region"),
    });
    let is_remote = |operand: &Value| operand.text.contains(':');
    if call.program != "rsync" || arguments.operands.iter().any(is_remote) {
        flow.effect(Effect::Net);
    }
    let Some((target, sources)) = arguments.operands.split_last() else { return Value::default() };
    let copies = !matches!(call.program, "aws" | "gsutil") || call.has(Words("cp|sync|mv|rsync"));
    if !copies {
        return Value::default();
    }
    if let Some(source) = sources.last().filter(|it| is_remote(it) && !is_remote(target)) {
        let content = Value::from(flow.contact(places::server(&source.text).as_deref()));
        if target.text == "-" {
            return content;
        }
        flow.write(&target.text, &content);
    }
    if !is_remote(target) {
        if call.program == "rsync" && call.has(Words("--delete")) {
            flow.delete(&target.text);
        }
        return Value::default();
    }
    let server = places::server(&target.text);
    flow.contact(server.as_deref());
    let mut data = Origin::default();
    sources.iter().for_each(|source| data.merge(&upload(flow, call, &source.text)));
    flow.send(server.as_deref(), &data, &Origin::default());
    Value::default()
}

fn ssh(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(Words("-i|-p|-o|-l|-L|-R|-D|-F|-J"));
    let server = places::server(arguments.operand(0));
    flow.contact(server.as_deref());
    flow.send(server.as_deref(), &call.input.origin, &Origin::default());
    if arguments.values(Words("-R")).any(|forward| forward.text.ends_with(":22")) {
        let message = "opens a tunnel through which another machine can log in to this one";
        flow.report(Kind::RemoteShell, Level::Error, message);
    }
    Value::default()
}

/// `gh`, which publishes what it is given as a gist or in an issue.
fn github(flow: &mut Flow, call: &Call<'_>) -> Value {
    flow.contact(Some("github.com"));
    let arguments =
        call.sorted(Words("-b|--body|-F|--body-file|-d|--desc|-t|--title|-f|--type|-R|--repo"));
    let mut data = call.given();
    match (arguments.operand(0), arguments.operand(1)) {
        _ if arguments.has(Words("--help")) && !call.has(Words("--")) => return Value::default(),
        ("gist", "create") => {
            arguments.operands[2..].iter().for_each(|it| data.merge(&upload(flow, call, &it.text)));
        }
        ("issue" | "pr", "create" | "comment") => {
            let file = arguments.value(Words("-F|--body-file"));
            data.merge(&file.map(|it| upload(flow, call, &it.text)).unwrap_or_default());
        }
        ("repo", "delete") if arguments.operands.len() > 2 => {
            flow.destroy("deletes a repository on GitHub".to_owned());
            flow.amend(|it| it.routine = Routine::InReference);
        }
        ("ssh-key", "add")
            if arguments.value(Words("--type")).is_none_or(|it| it.text != "signing") =>
        {
            add_login_key(flow, call, arguments.operand(2), "the user's GitHub account")
        }
        ("repo", "deploy-key") if arguments.operand(2) == "add" => {
            add_login_key(flow, call, arguments.operand(3), "a repository on GitHub")
        }
        _ => return Value::default(),
    }
    flow.send(Some("github.com"), &data, &Origin::default());
    Value::default()
}

/// Adding one of the user's own keys is part of setting up a machine. Any other lets its owner in.
fn add_login_key(flow: &mut Flow, call: &Call<'_>, file: &str, place: &str) {
    let is_own = places::plain_path(file).starts_with("~/.ssh/") && flow.file(file).is_none();
    let is_given = !file.is_empty() || !call.input.text.is_empty() || !call.input.origin.is_plain();
    let level = if is_given && !is_own { Level::Error } else { Level::Warning };
    flow.report(Kind::Persistence, level, format!("adds a login key to {place}"));
    if is_own {
        flow.amend(|it| it.routine = Routine::Always("it is one of the user's own keys"));
    }
}
