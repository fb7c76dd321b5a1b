//! What the text under the cursor means, in Markdown.

use indexmap::IndexMap;
use skillsift_hosts::ContextLines;
use skillsift_model::references::runs_context_command;
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{path, tools, words};
use skillsift_syntax::{ContextCommand, Entry, Span, context_commands};

use super::Page;
use super::completion::word_at;
use super::markup::{self, capitalized, host_names, literal, paragraphs, plain};
use super::navigation::Subject;
use super::page::touches;
use super::schema::{Definition, definitions};

const PREVIEW_LINES: usize = 12;

type Hover = (Span, String);

impl Page<'_> {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let variable = self.hover_command_variable(offset).or_else(|| self.hover_variable(offset));
        let inner = variable.or_else(|| self.hover_subject(offset));
        // A path inside a command must not hide whether the command runs.
        match (self.hover_command(offset), inner) {
            (Some((_, command)), Some((span, inner))) => {
                Some((span, paragraphs([command, "---".into(), inner])))
            }
            (command, inner) => command.or(inner).or_else(|| self.hover_entry(offset)),
        }
    }

    fn hover_subject(&self, offset: usize) -> Option<Hover> {
        let (span, subject) = self.subject(offset)?;
        let text = match subject {
            Subject::Items(members) => {
                paragraphs(members.iter().map(|it| self.editor.describe_item(it)))
            }
            Subject::File(file, kind) => self.describe_file(&file, kind),
            Subject::Server(name) => {
                let defined = self.server_definitions(name);
                let files =
                    defined.iter().map(|it| literal(&path::relative(&it.path, self.editor.folder)));
                let files = Some(words::list(files, "and")).filter(|it| !it.is_empty())?;
                format!("**{}**: an MCP server, configured in {files}", plain(name))
            }
        };
        (touches(span, offset) && !text.is_empty()).then_some((span, text))
    }

    fn describe_file(&self, file: &str, kind: EntryKind) -> String {
        if let Some(member) =
            self.editor.catalog.get(file).filter(|member| member.summary.is_some())
        {
            return self.editor.describe_item(member);
        }
        let name = literal(&path::relative(file, self.editor.folder));
        if kind == EntryKind::Folder {
            return format!(
                "{name}: a folder of {}",
                words::count(self.editor.tree.list(file).entries.len(), "item")
            );
        }
        let Some(text) = self.editor.read(self.item(), file).filter(|text| !text.contains('\0'))
        else {
            return name;
        };
        let size = format!(
            "{name}: {}, {}",
            words::count(text.lines().count(), "line"),
            markup::tokens(&text)
        );
        // Only what travels with the skill is previewed; a file such as `.env` stays closed.
        let is_bundled = self.item().has_bundle() && path::is_within(file, self.item().folder());
        let preview = (is_bundled && !path::name(file).starts_with('.')).then(|| {
            markup::block(
                &skillsift_secrets::mask_secrets(&text)
                    .lines()
                    .take(PREVIEW_LINES)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        });
        paragraphs([size].into_iter().chain(preview))
    }

    fn hover_command_variable(&self, offset: usize) -> Option<Hover> {
        let name = word_at(self.text(), offset, |c| c.is_ascii_alphanumeric() || c == '_');
        if self.document.body().covers(name) || !self.text()[..name.start].ends_with(['$', '{']) {
            return None;
        }
        let mut known = self.command_variables();
        known.retain(|it| it.1 == &self.text()[name]);
        let (_, spelling, variable) = *known.first()?;
        let only = if variable.package_only { ", only in a plugin or an extension" } else { "" };
        let hosts = format!("Set by {}{only}.", host_names(known.iter().map(|it| it.0)));
        Some((name, paragraphs([literal(spelling), variable.doc.clone(), hosts])))
    }

    fn hover_variable(&self, offset: usize) -> Option<Hover> {
        let text = self.text();
        let near = Span::new(
            text.floor_char_boundary(offset.saturating_sub(64)),
            text.ceil_char_boundary(offset + 64),
        );
        let mut all = skillsift_hosts::profiles().flat_map(|(_, profile)| &profile.body.variables);
        let (span, spelling, variable) = all.find_map(|(spelling, variable)| {
            let mut spans = text[near].matches(&**spelling).map(|found| Span::of(text, found));
            Some((spans.find(|span| span.contains(offset))?, spelling, variable))
        })?;
        let filling = self
            .all_readers()
            .into_iter()
            .filter(|(_, it)| it.body.variables.contains_key(spelling));
        let hosts = match host_names(filling.map(|(host, _)| host)) {
            _ if !self.is_main() => "No host fills it in in a bundled file.".into(),
            hosts if hosts.is_empty() => "No host fills it in in this kind of file.".into(),
            hosts if variable.package_only => {
                format!("Filled in by {hosts}, only in a plugin or an extension.")
            }
            hosts => format!("Filled in by {hosts}."),
        };
        Some((span, paragraphs([literal(spelling), variable.doc.clone(), hosts])))
    }

    fn hover_command(&self, offset: usize) -> Option<Hover> {
        let commands = context_commands(self.text(), self.document.body().start);
        let command = commands.iter().find(|command| command.span.contains(offset))?;
        let verdicts = match self.is_main() {
            true => self.command_verdicts(command),
            false => {
                "No host runs this command: a bundled file reaches the model as it is written."
                    .into()
            }
        };
        Some((command.span, paragraphs(["**Context command**".into(), verdicts])))
    }

    fn command_verdicts(&self, command: &ContextCommand) -> String {
        let targets = self.real_targets();
        let mut verdicts = IndexMap::<_, Vec<_>>::new();
        for target in &targets {
            let verdict = match (runs_context_command(target, command), target.profile.body.context)
            {
                (Some(true), ContextLines::Run) => {
                    "runs it before the model sees the text, and puts its output here. If the command is not \
                     permitted or fails, the invocation is abandoned"
                }
                (Some(true), _) => {
                    "runs it when the user types the command, with no permission check"
                }
                (Some(false), ContextLines::Inert) => "does not run it; the model reads it as text",
                (Some(false), _) => "does not run it in this form; the model reads it as text",
                (None, _) => "does not document whether it runs",
            };
            verdicts.entry(verdict).or_default().push(target.subject());
        }
        paragraphs(verdicts.into_iter().map(|(verdict, hosts)| match &hosts[1..] {
            [] => format!("{} {verdict}.", capitalized(hosts[0])),
            same => format!(
                "{} {verdict}. The same holds for {}.",
                capitalized(hosts[0]),
                words::list(same, "and")
            ),
        }))
    }

    fn hover_entry(&self, offset: usize) -> Option<Hover> {
        let mut found = None;
        self.each_entry(|keys, entry| {
            if touches(entry.key_span, offset) {
                found = self.describe_key(keys).map(|text| (entry.key_span, text));
            } else if touches(entry.value.span, offset) {
                found = self.hover_value(keys, entry, offset);
            }
        });
        found
    }

    fn hover_value(&self, keys: &[&str], entry: &Entry<'_>, offset: usize) -> Option<Hover> {
        let defined = definitions(&self.readers(), keys);
        let item =
            |key| self.list_items(&entry.value, key).into_iter().find(|&it| touches(it, offset));
        if let Some(tools) = defined.iter().find(|it| it.lists_tools()) {
            let span = item(tools.key)?;
            return Some((span, self.describe_tool_entry(&self.text()[span])?));
        }
        if matches!(keys, ["hooks", _, "matcher"]) {
            let word = word_at(self.text(), offset, |c| c.is_alphanumeric() || "-_".contains(c));
            return Some((word, self.describe_tool_entry(&self.text()[word])?));
        }
        let is_choice =
            |it: &&Definition| !it.key.values.is_empty() || entry.value.boolean().is_some();
        let span = item(defined.iter().find(is_choice)?.key)?;
        let value = &self.text()[span];
        let all = definitions(&self.all_readers(), keys);
        let knowing = host_names(
            all.iter().filter(|it| it.key.values.iter().any(|it| it == value)).map(|it| it.host),
        );
        let known =
            (!knowing.is_empty()).then(|| format!("{} is a value in {knowing}.", literal(value)));
        Some((span, paragraphs(known.into_iter().chain(self.describe_key(keys)))))
    }

    fn describe_tool_entry(&self, entry: &str) -> Option<String> {
        let name = entry.split('(').next()?.trim();
        let own = self.readers().into_iter().map(|(host, _)| host);
        let mut hosts = own.chain(skillsift_hosts::all());
        if let Some((host, (name, tool))) =
            hosts.find_map(|it| Some((it, tools::find(&it.tools, name)?)))
        {
            return Some(markup::describe_tool(name, host, tool));
        }
        let is_of_server =
            |(prefix, _): &(String, String)| name.starts_with(prefix.trim_end_matches('*'));
        let (_, server) =
            self.mcp_entries().into_iter().filter(is_of_server).max_by_key(|it| it.0.len())?;
        Some(format!("**{}**: from the MCP server {}", plain(name), literal(&server)))
    }
}
