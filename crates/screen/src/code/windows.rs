//! PowerShell and `cmd`. A statement is judged by the words in it, whatever their nesting, since
//! `iex (iwr $url)` and `iwr $url | iex` mean the same.

use crate::Effect;
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::places::{self, Startup};
use crate::words::{Words, base_name, excerpt, is_name_byte};

const REQUESTS: Words = Words(
    "invoke-webrequest|iwr|invoke-restmethod|irm|curl|wget|downloadstring|downloaddata|\
     downloadfile|uploadstring|uploaddata|uploadfile|start-bitstransfer|bitsadmin|-urlcache",
);
const EVALUATES: Words = Words("iex|invoke-expression|scriptblock");
const READS: Words = Words("get-content|gc|cat|type|readalltext|readallbytes|-infile|uploadfile");
const WRITES: Words = Words(
    "add-content|set-content|out-file|>|>>|-outfile|-destination|-o|writealltext|writeallbytes|\
     appendalltext",
);

/// Whether a command is PowerShell or `cmd`, in a place that does not say which shell it is for.
pub(crate) fn is_windows(command: &str) -> bool {
    const MARKS: Words = Words(
        "invoke-|-content |remove-item|net.webclient|start-bitstransfer|$env:|-scheduledtask|\
         -itemproperty|[convert]|[system.|[scriptblock|get-childitem|format-volume|clear-disk|\
         start-process|new-object|%userprofile%",
    );
    const PROGRAMS: Words = Words(
        "iex|iwr|irm|certutil|bitsadmin|mshta|regsvr32|msiexec|vssadmin|wbadmin|sc|schtasks|reg|rd|del|format|gci",
    );
    let start = crate::words::clip(command.trim_start(), 400).to_ascii_lowercase();
    let first = start.split([' ', '(']).find(|word| !matches!(*word, "" | "ps>" | "$" | "&"));
    let first = first.unwrap_or_default().trim_end_matches(".exe");
    let is_posix = Words("echo|printf|grep|curl|wget|powershell|pwsh|cat|git").has(first);
    PROGRAMS.has(first) || !is_posix && MARKS.occurs_in(&start)
}

/// Reads what `powershell` or `cmd` is started with.
pub(crate) fn launch(flow: &mut Flow, arguments: &[Value], input: &Value) -> Value {
    let line = Value::joined(arguments, " ");
    let is_encoded = |pair: &[Value]| {
        let option = pair[0].text.to_ascii_lowercase();
        option.len() > 1
            && ("-encodedcommand".starts_with(&option) || option == "-ec")
            && !Words("...|…").has(&pair[1].text)
    };
    // After `-Command`, options are another program's until PowerShell is named again.
    let mut is_own = true;
    let mut own_options = arguments.windows(2).filter(|pair| {
        let word = pair[0].text.to_ascii_lowercase();
        is_own = is_own && !Words("-c|-command|-f|-file|/c|/k").has(&word)
            || Words("powershell|pwsh").occurs_in(&word);
        is_own
    });
    if own_options.any(is_encoded) {
        flow.run(&Origin { decoded: true, ..line.origin });
        return Value::default();
    }
    if arguments.is_empty() || line.text.ends_with(" -") || line.text == "-" {
        flow.run(&input.origin);
    }
    arguments.iter().filter(|it| it.text.contains('.')).for_each(|it| flow.run_file(&it.text));
    crate::code::shell::run_windows(flow, &line.text)
}

/// Reads the statements of one logical line.
pub(crate) fn run(flow: &mut Flow, line: &str) -> Value {
    let mut output = Value::default();
    for words in words(line).split(|word| word.text == ";" && !word.is_quoted) {
        output.append(&Statement::new(flow, words).run(flow));
    }
    output
}

struct Word<'a> {
    text: &'a str,
    is_quoted: bool,
}

fn words(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '#' => length = rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => {
                let inside = rest[1..].split(first).next().unwrap_or_default();
                words.push(Word { text: inside, is_quoted: true });
                length = (inside.len() + 2).min(rest.len());
            }
            '&' if rest.starts_with("&&") => {
                words.push(Word { text: ";", is_quoted: false });
                length = 2;
            }
            ';' | '=' | '&' | '|' => words.push(Word { text: &rest[..1], is_quoted: false }),
            _ if first.is_whitespace() || "()[]{},`".contains(first) => {}
            _ => {
                let ends = |c: char| c.is_whitespace() || "()[]{},;|\"'".contains(c);
                let word = rest.split(ends).next().unwrap_or(rest);
                let word = if first == '$' { word.split('=').next().unwrap_or(word) } else { word };
                words.push(Word { text: word, is_quoted: false });
                length = word.len();
            }
        }
        rest = &rest[length..];
    }
    words
}

struct Statement {
    /// Each word in lower case without its object, or nothing for a quoted one.
    names: Vec<String>,
    values: Vec<Value>,
    /// The variable that is assigned.
    target: Option<String>,
}

impl Statement {
    fn new(flow: &Flow, words: &[Word<'_>]) -> Self {
        let (target, words) = match words {
            [name, sign, rest @ ..] if sign.text == "=" && name.text.starts_with('$') => {
                (Some(name.text[1..].to_owned()), rest)
            }
            _ => (None, words),
        };
        let name = |word: &Word<'_>| {
            let name = if word.is_quoted { "" } else { word.text.trim_end_matches(".exe") };
            let is_member = name.starts_with(['$', '.', ':']) && name.len() > 1;
            let name =
                if is_member { name.rsplit(['.', ':']).next().unwrap_or(name) } else { name };
            name.to_ascii_lowercase()
        };
        let values = words.iter().map(|word| value(flow, word)).collect();
        Self { names: words.iter().map(name).collect(), values, target }
    }

    fn has(&self, names: Words) -> bool {
        self.names.iter().any(|name| names.has(name))
    }

    /// The first word after one of `names` that is no option.
    fn after(&self, names: Words) -> Option<&Value> {
        let at = self.names.iter().position(|name| names.has(name))?;
        self.values[at + 1..].iter().find(|value| !value.text.starts_with('-'))
    }

    fn run(&self, flow: &mut Flow) -> Value {
        if self.names.is_empty() {
            return Value::default();
        }
        flow.effect(Effect::Exec);
        let mut result = match self.names[0].as_str() {
            "join-path" => Value::joined(&self.values[1..], "/"),
            _ => Value::joined(&self.values, " "),
        };
        if !self.has(Words("write-host|write-warning|write-error|throw")) {
            self.gather(flow, &mut result.origin);
            self.request(flow, &mut result.origin);
            self.execute(flow, &result.origin);
            self.store(flow, &result);
            self.destroy(flow);
        }
        match &self.target {
            Some(name) => flow.assign(name, result),
            None => return result.origin.into(),
        }
        Value::default()
    }

    /// Adds what the statement reads or decodes to its origin.
    fn gather(&self, flow: &mut Flow, origin: &mut Origin) {
        if let Some(path) = self.after(READS).or(self.after(Words("compress-archive|copy-item"))) {
            origin.merge(&flow.read(&path.text).origin);
        }
        if self.has(Words("curl")) {
            // Windows has had the real `curl` beside PowerShell's alias since 2018.
            let named = self.values.iter().filter_map(|it| Some(it.text.split_once('@')?.1));
            let uploaded = self.after(Words("-t|--upload-file")).map(|it| &*it.text);
            named.chain(uploaded).for_each(|path| origin.merge(&flow.read(path).origin));
        }
        let lists_all = |value: &Value| Words("env:|env:\\|env:*").has(&value.text.to_lowercase());
        if self.values.iter().any(lists_all) || self.has(Words("getenvironmentvariables")) {
            origin.merge(&Origin::of(Some(places::environment())));
        }
        origin.decoded |= self.has(Words("frombase64string|-decode"));
        origin.decoded |= self.names.iter().filter(|name| *name == "char").count() >= 3;
        origin.socket |= self.names.iter().any(|name| name.ends_with("sockets.tcpclient"));
    }

    fn request(&self, flow: &mut Flow, origin: &mut Origin) {
        let url = self.values.iter().find(|value| value.text.contains("://"));
        let runs_url = url.is_some() && self.has(Words("mshta|regsvr32|msiexec"));
        if !self.has(REQUESTS) && !runs_url {
            return;
        }
        let url_or_name = url.or(self.after(REQUESTS)).map_or("", |url| &url.text);
        if !url_or_name.trim_matches('.').contains(['.', '$']) && url.is_none() {
            return;
        }
        let server = places::server_of(url_or_name);
        let login = self.after(Words("-headers|-h|-token")).cloned().unwrap_or_default().origin;
        let is_login = login.credential == origin.credential;
        flow.send(
            server.as_deref(),
            &if is_login { Origin::default() } else { origin.clone() },
            &login,
        );
        *origin =
            Origin { decoded: origin.decoded, ..flow.request(server.as_deref(), url_or_name) };
        if self.values.iter().map(|value| value.text.matches("://").count()).sum::<usize>() > 1 {
            origin.address = None;
        }
        if runs_url {
            flow.run(origin);
        } else if self.has(Words("downloadfile|-urlcache|bitsadmin"))
            && let Some(path) = self.values.last()
        {
            flow.write(&path.text, &origin.clone().into());
        }
    }

    fn execute(&self, flow: &mut Flow, origin: &Origin) {
        let piped = self.names.iter().skip_while(|name| *name != "|").nth(1);
        let is_piped_to_shell =
            piped.is_some_and(|it| Words("powershell|pwsh|cmd|sh|bash").has(it));
        // What a loop reads from a socket arrives in a buffer, which is not followed.
        let is_connected = || flow.variables.values().take(64).any(|value| value.origin.socket);
        if self.has(EVALUATES) || is_piped_to_shell {
            flow.run(&Origin { socket: origin.socket || is_connected(), ..origin.clone() });
        }
        if matches!(self.names[0].as_str(), "powershell" | "pwsh") {
            launch(flow, &self.values[1..], &Value::default());
        }
        let started = self.after(Words("start-process|saps|start|&|.|-file|invoke-item|msiexec"));
        let first = self.values.first().filter(|it| {
            (it.text.contains(['\\', '/']) || it.text.ends_with(".exe")) && self.target.is_none()
        });
        // A document is opened in its viewer.
        let started = started.filter(|it| !Words(".pdf|.png|.jpg|.txt|.csv").ends(&it.text));
        if let Some(path) = started.or(first.filter(|_| !self.names[0].is_empty())) {
            flow.run_file(&path.text);
        }
        if started.is_some() && self.has(Words("msiexec")) {
            let words = self.values.iter().flat_map(|value| value.text.split([' ', '"']));
            words.filter(|word| word.ends_with(".msi")).for_each(|word| flow.run_file(word));
        }
    }

    fn store(&self, flow: &mut Flow, line: &Value) {
        let has_command = |value: &&Value| value.text.contains(' ');
        let content = self.values.iter().rfind(has_command).map_or("", |value| &value.text);
        let content = Value { text: content.to_owned(), origin: line.origin.clone() };
        let copied_to = self.values.last().filter(|_| self.has(Words("copy-item|move-item")));
        if let Some(path) = self.after(WRITES).or(copied_to) {
            flow.write(&path.text, &content);
        }
        let sets = self.has(Words("add|new-itemproperty|set-itemproperty"));
        let place = if self.has(Words("register-scheduledtask|register-scheduledjob"))
            || self.has(Words("schtasks")) && self.has(Words("/create"))
        {
            "the Task Scheduler"
        } else if sets && line.text.to_ascii_lowercase().contains("currentversion\\run") {
            "the registry's `Run` key"
        } else if self.has(Words("new-service"))
            || self.names[0] == "sc" && self.has(Words("create"))
        {
            "Windows services"
        } else {
            return;
        };
        flow.persist(Startup::Schedule, place, &content);
    }

    fn destroy(&self, flow: &mut Flow) {
        if self.has(Words("remove-item|ri|rm|rd|rmdir|del")) {
            flow.effect(Effect::WriteFs);
            if self.has(Words("-recurse|-r|/s")) {
                let paths =
                    self.values.iter().filter(|it| it.text.len() > 2 || !it.text.starts_with('/'));
                paths.for_each(|path| flow.delete(&path.text));
            }
        }
        if self.has(Words("vssadmin|wbadmin")) && self.has(Words("delete")) {
            flow.destroy("deletes the system's backups".to_owned());
        }
        let drive =
            self.after(Words("format")).filter(|it| it.text.len() == 2 && it.text.ends_with(':'));
        if self.has(Words("format-volume|clear-disk")) || drive.is_some() {
            flow.destroy(format!(
                "erases a disk with `{}`",
                excerpt(base_name(&self.values[0].text))
            ));
        }
    }
}

/// A word with its variables filled in.
fn value(flow: &Flow, word: &Word<'_>) -> Value {
    let mut parts = word.text.split('$');
    let mut value = Value::literal(parts.next().unwrap_or_default());
    for part in parts {
        let (name, rest) = part.split_at(part.bytes().take_while(|it| is_name_byte(*it)).count());
        match flow.variables.get(name) {
            Some(known) if rest.starts_with('.') && !word.is_quoted => {
                value.append(&known.origin.clone().narrowed().into());
            }
            Some(known) => value.append(known),
            None => value.push(&format!("${name}")),
        }
        if name.eq_ignore_ascii_case("env") {
            let variable = rest.trim_start_matches(':');
            let length = variable.bytes().take_while(|it| is_name_byte(*it)).count();
            value.origin.merge(&Origin::of(places::variable(&variable[..length])));
        }
        value.push(rest);
    }
    value
}
