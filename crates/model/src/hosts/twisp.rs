//! Finding Twisp's actions in a GraphQL document, or in the same input written as JSON.

use skillsift_hosts::Format;
use skillsift_syntax::{Entry, Node, Span, Value};

use crate::Document;

const CREATE: &str = "actions.createAction";

/// The input of one action.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub input: &'a Node<'a>,
    /// The `id` argument beside the input.
    pub id: Option<&'a Node<'a>>,
}

impl<'a> Action<'a> {
    pub fn kind(self) -> Option<&'a str> {
        self.input.get_string("kind")
    }

    pub fn is_skill(self) -> bool {
        self.kind() == Some("skill")
    }

    /// The map that holds an agent's `skills`. Twisp does not document how deep it lies.
    pub fn agent(self) -> Option<&'a Node<'a>> {
        let below = self.input.entries().iter().map(|entry| &entry.value);
        let mut maps = [self.input].into_iter().chain(below);
        maps.find(|map| map.get("skills").is_some_and(Node::is_list)).filter(|_| !self.is_skill())
    }

    /// Where to report on the action as a whole.
    pub fn anchor(self) -> Span {
        self.input.entry("kind").map_or(Span::at(self.input.span.start, 1), Entry::span)
    }
}

pub(crate) fn fits(document: &Document<'_>) -> bool {
    let broken = document.parsed().is_some_and(|parsed| !parsed.problems.is_empty());
    let text = document.text();
    let tells = |action: &Action<'_>| {
        action.is_skill() || action.agent().is_some() || action.input.get("tool").is_some()
    };
    let is_variable =
        |node: Option<&Node<'_>>| node.is_some_and(|node| node.value == Value::Unknown);
    actions(document).iter().any(tells)
        || calls(document, CREATE)
            .any(|call| is_variable(call.get("input")) || is_variable(call.at(&["input", "kind"])))
        || invocations(document).next().is_some()
        || (broken && text.contains("createAction") && text.contains("kind: \"skill\""))
}

pub fn actions<'a>(document: &'a Document<'a>) -> Vec<Action<'a>> {
    if document.format == Format::Graphql {
        let action = |call: &'a Node<'a>| {
            Some(Action {
                input: call.get("input").filter(|input| input.is_map())?,
                id: call.get("id"),
            })
        };
        return calls(document, CREATE).filter_map(action).collect();
    }
    let mut found = Vec::new();
    find_inputs(document.data(), None, 0, &mut found);
    found
}

/// The arguments of each `invokeAction`.
pub fn invocations<'a>(document: &'a Document<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    calls(document, "actions.invokeAction")
}

fn calls<'a>(document: &'a Document<'a>, field: &'a str) -> impl Iterator<Item = &'a Node<'a>> {
    let all = document.data().entries().iter();
    all.filter(move |call| call.key == field).map(|call| &call.value)
}

/// An input may be the whole file, an item of a list, or a variable of a request.
fn find_inputs<'a>(
    node: &'a Node<'a>,
    id: Option<&'a Node<'a>>,
    depth: usize,
    found: &mut Vec<Action<'a>>,
) {
    const MAX_DEPTH: usize = 3;
    let action = Action { input: node, id };
    if is_input(action) {
        return found.push(action);
    }
    let below = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    let id = node.get("id");
    below.filter(|_| depth < MAX_DEPTH).for_each(|child| find_inputs(child, id, depth + 1, found));
}

/// Many JSON files have a `kind`, so it takes one of the blocks that Twisp gives that kind.
fn is_input(action: Action<'_>) -> bool {
    let has_map = |key| action.input.get(key).is_some_and(Node::is_map);
    let references = action.agent().and_then(|agent| agent.get("skills"));
    let preloads =
        references.is_some_and(|all| all.items().iter().any(|one| one.get("preload").is_some()));
    match action.kind() {
        Some("skill") => {
            let block = action.input.get("skill");
            let has = |key| block.is_some_and(|block| block.get(key).is_some());
            let is_empty = block.is_some_and(|block| block.is_map() && block.entries().is_empty());
            let is_bare =
                has_map("config") && (block.is_some() || action.input.entries().len() <= 4);
            is_empty || is_bare || ["instructions", "examples", "tools"].into_iter().any(has)
        }
        Some(_) => {
            preloads
                || (references.is_some() && has_map("config") && action.input.get("name").is_some())
        }
        None => false,
    }
}
