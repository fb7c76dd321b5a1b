//! What is kept of a Twisp document for comparing it with others.

use std::sync::Arc;

use skillsift_model::hosts::twisp::{Action, actions, invocations};
use skillsift_model::{Document, Item, Location};
use skillsift_syntax::{Node, Value};

use super::{list, name_of};
use crate::hosts::passage::Passage;

/// So many names of one list or one text are compared with what other actions define.
const MAX_NAMES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Definitions {
    /// Documents are compared only within one project.
    pub(super) project: Arc<str>,
    pub(super) actions: Vec<Definition>,
    /// Calls of `invokeAction` with an input that is not empty, each placed at that input.
    pub(super) invocations: Vec<Named>,
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) role: Role,
    pub(super) name: Option<String>,
    pub(super) id: Option<String>,
    /// Sorted by name.
    pub(super) tools: Vec<Named>,
    /// A variable stands for some of its tools.
    pub(super) has_unknown_tools: bool,
    pub(super) skills: Vec<Named>,
    /// The words of its instructions or its prompt that may be names.
    pub(super) mentions: Vec<Named>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Skill,
    Agent,
    McpServer,
    Tool,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Named {
    pub(super) name: String,
    pub(super) location: Location,
    /// As written, which may be a variable.
    pub(super) version: Option<String>,
    /// `preload` is on, or may be.
    pub(super) preload: bool,
}

impl Named {
    fn new(name: &str, location: Location) -> Self {
        Self { name: name.to_owned(), location, version: None, preload: false }
    }
}

impl Definitions {
    pub(in crate::hosts) fn of(item: &Item, document: &Document<'_>) -> Self {
        let invoked = invocations(document).filter_map(|call| invocation(document, call));
        Self {
            project: item.boundary.clone(),
            actions: actions(document)
                .into_iter()
                .map(|action| definition(document, action))
                .collect(),
            invocations: invoked.collect(),
        }
    }
}

fn definition(document: &Document<'_>, action: Action<'_>) -> Definition {
    let kind = action.kind().unwrap_or_default().to_ascii_lowercase();
    let (role, block) = match action.agent() {
        _ if action.is_skill() => (Role::Skill, action.input.get("skill")),
        Some(server) if kind.contains("mcp") => (Role::McpServer, Some(server)),
        Some(agent) => (Role::Agent, Some(agent)),
        None if action.input.get("tool").is_some() || kind == "tool" => (Role::Tool, None),
        None => (Role::Other, None),
    };
    let block = block.unwrap_or(action.input);
    let entries = |key| {
        list(block, key)
            .iter()
            .take(MAX_NAMES)
            .filter_map(|item| entry(document, item))
            .collect::<Vec<_>>()
    };
    let text_key = if role == Role::Skill { "instructions" } else { "prompt" };
    let passage = Passage::of(document.text(), block, text_key);
    let mentions = passage.iter().flat_map(|passage| {
        passage
            .names()
            .take(MAX_NAMES)
            .map(|word| Named::new(word, document.file.locate(passage.span(word))))
    });
    let mut tools = entries("tools");
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    Definition {
        role,
        name: action.input.get_string("name").map(str::to_owned),
        id: action.id.and_then(Node::string).map(str::to_owned),
        has_unknown_tools: tools.len() < list(block, "tools").len(),
        tools,
        skills: entries("skills"),
        mentions: mentions.collect(),
    }
}

fn entry(document: &Document<'_>, item: &Node<'_>) -> Option<Named> {
    let name = name_of(item)?;
    let version = item.get("version").filter(|version| version.value != Value::Null);
    Some(Named {
        version: version.map(|version| document.text()[version.inner_span()].to_owned()),
        preload: item.get("preload").is_some_and(|preload| preload.boolean() != Some(false)),
        ..Named::new(name.string()?, document.file.locate(name.inner_span()))
    })
}

/// Twisp does not document the arguments, so the action may be named among them or in their `input`.
fn invocation(document: &Document<'_>, call: &Node<'_>) -> Option<Named> {
    let (name, map) = [call].into_iter().chain(call.get("input")).find_map(|map| {
        let mut keys = ["name", "id", "actionId", "action"].into_iter();
        Some((keys.find_map(|key| map.get(key))?, map))
    })?;
    let input = map.get("input").filter(|input| !input.entries().is_empty())?;
    Some(Named::new(name.string()?, document.file.locate(input.span)))
}
