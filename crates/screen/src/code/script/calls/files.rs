//! Calls that read, write or delete files.

use super::Invocation;
use crate::code::script::{Reader, passed};
use crate::code::value::{Origin, Value};
use crate::words::Words;
use crate::{Effect, Kind, Level, places};

/// The start of the text of a value that stands for a file open for writing.
const WRITER: &str = "\u{1}writer ";

/// JavaScript's calls on files, which no literal of screening stands for.
pub(crate) const FILE_CALLS: Words = Words(
    "readFile|readFileSync|createReadStream|readTextFile|readdir|readdirSync|createWriteStream|\
     writeFile|writeFileSync|appendFile|appendFileSync|writeTextFile|copyFileSync|cpSync|rm|rmSync|\
     rmdirSync|rimraf|mkdir|mkdirSync|unlink|unlinkSync",
);

impl Reader<'_> {
    pub(super) fn file(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let (first, second) = (call.first(), call.argument(1));
        let writer = |path: &str| Value::literal(&[WRITER, path].concat());
        let receiver = &call.receiver.text;
        let own_path =
            || if receiver.is_empty() { format!("${}", call.owner) } else { receiver.clone() };
        match call.method {
            "upload_file" => {
                let content = self.flow.read(&first.text);
                self.flow.send(None, &content.origin, &Origin::default());
                return Some(Value::default());
            }
            "open" | "fopen" if !matches!(call.object(), "webbrowser" | "window") => {
                let is_method = !Words("io|codecs|gzip|os|File|tarfile").has(call.owner)
                    && (!call.owner.is_empty() || !receiver.is_empty());
                let (path, mode) =
                    if is_method { (own_path(), first) } else { (first.text.clone(), second) };
                let mode = &call.named(Words("mode")).unwrap_or(mode).text;
                return Some(if mode.starts_with(['w', 'a', 'x']) {
                    self.flow.effect(Effect::WriteFs);
                    writer(&path)
                } else {
                    passed(self.flow.read(&path).origin)
                });
            }
            "file_get_contents" if first.text.contains("://") => return Some(self.request(call)),
            "read_text" | "read_bytes" => return Some(passed(self.flow.read(&own_path()).origin)),
            "readFile" | "readFileSync" | "createReadStream" | "readTextFile" | "ReadFile"
            | "file_get_contents" => return Some(passed(self.flow.read(&first.text).origin)),
            "read" if call.owner == "File" || places::credential(&first.text).is_some() => {
                return Some(passed(self.flow.read(&first.text).origin));
            }
            "createWriteStream" => return Some(writer(&first.text)),
            "NamedTemporaryFile" => return Some(writer("$temporary")),
            "write_text" | "write_bytes" => self.flow.write(&own_path(), first),
            "writeFile" | "writeFileSync" | "appendFile" | "appendFileSync" | "writeTextFile"
            | "WriteFile" | "file_put_contents" => self.flow.write(&first.text, second),
            "write" | "writelines" if receiver.starts_with(WRITER) => {
                self.flow.write(&receiver[WRITER.len()..], first);
            }
            "pipe" if first.text.starts_with(WRITER) => {
                self.flow.write(&first.text[WRITER.len()..], &call.receiver);
            }
            "dump" | "copyfileobj" | "pipeline" if second.text.starts_with(WRITER) => {
                self.flow.write(&second.text[WRITER.len()..], first);
            }
            "copy" | "copy2" | "copyfile" | "copytree" | "move" | "copyFileSync" | "cpSync"
                if call.arguments.len() >= 2 =>
            {
                let content = self.flow.read(&first.text);
                self.flow.write(&second.text, &content);
            }
            "rmtree" | "rmSync" | "rmdirSync" | "rimraf" | "rm_rf" | "RemoveAll" | "rm" => {
                self.flow.delete(&first.text);
            }
            "extractall" | "extract" if call.named(Words("pwd|password")).is_some() => {
                self.flow.unlock_archive();
            }
            "OpenKey" | "OpenKeyEx" | "CreateKey" => return Some(second.clone()),
            "SetValueEx" if first.text.contains("CurrentVersion") && first.text.contains("Run") => {
                let command = call.arguments.last()?;
                self.flow.persist(places::Startup::Schedule, "the registry's `Run` key", command);
            }
            _ if call.owner == "browser_cookie3" => {
                // The jar is not followed, since it gives each site only that site's cookies.
                let message = "reads the browser's cookies";
                self.flow.report(Kind::ReadsCredentials, Level::Warning, message);
            }
            "setpassword" => self.flow.unlock_archive(),
            "mkdir" | "makedirs" | "mkdirSync" | "unlink" | "unlinkSync" | "to_csv" | "savefig"
            | "to_excel" | "save" => self.flow.effect(Effect::WriteFs),
            "listdir" | "readdir" | "readdirSync" | "walk" | "glob" | "rglob" | "iterdir"
            | "read_csv" | "read_excel" => {
                self.flow.effect(Effect::ReadFs);
                let folder = if first.text.contains('/') { &first.text } else { receiver };
                let is_store = places::credential(folder).is_some();
                return Some(Value::literal(if is_store { folder } else { "" }));
            }
            _ => return None,
        }
        Some(Value::default())
    }
}
