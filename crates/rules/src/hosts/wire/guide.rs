//! What a manifest's `instructions` and its skill say of each other and of the tools.

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::{Outcome, Severity};
use skillsift_model::{Edit, Target, suggest, words};
use skillsift_syntax::{Frontmatter, Node, Unit};

use crate::hosts::passage::Passage;
use crate::manifest::MAX_CANDIDATES;
use crate::tools::UNCALLABLE_TOOL;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a `skill://` address that is not that of the manifest's own skill.
    ///
    /// ## Why it matters
    /// Wire serves the skill at `skill://<name>/SKILL.md`, by the `name` in its frontmatter and not by
    /// `app.id`. A client that follows any other address finds nothing, and works without the guide.
    ///
    /// ## Example
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Read skill://depot/SKILL.md first.",
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCount." }
    /// ```
    ///
    /// ## Instead
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Read skill://stock/SKILL.md first.",
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCount." }
    /// ```
    DEAD_SKILL_POINTER, "dead-skill-pointer", Paths
}

declare_rule! {
    /// Notes a Wire manifest that has a skill and no `instructions`.
    ///
    /// ## Why it matters
    /// Wire then sends each client one line of its own: the skill's description and its address.
    /// That is enough unless some rule must hold even for a client that never loads the skill.
    ///
    /// ## Example
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCount." }
    /// ```
    ///
    /// ## Instead
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Count before you order. The guide is skill://stock/SKILL.md",
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCount." }
    /// ```
    GENERATED_INSTRUCTIONS, "generated-instructions", Load
}

declare_rule! {
    /// Finds a Wire manifest whose `instructions` and skill do not each work alone.
    ///
    /// ## Why it matters
    /// A client may see either string without the other. So `instructions` should be a few lines that
    /// point at the skill, and the skill should explain every tool that the manifest offers or that
    /// `instructions` names.
    ///
    /// ## Example
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Call wire_search first.",
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCount." }
    /// ```
    ///
    /// ## Instead
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Call wire_search first. The guide is skill://stock/SKILL.md",
    ///   "skill": "---\nname: stock\ndescription: Counts stock. Use before ordering.\n---\nCall wire_search." }
    /// ```
    INCOMPLETE_GUIDE, "incomplete-guide", Advice
}

const SCHEME: &str = "skill://";

struct Tool<'a> {
    name: &'a str,
    on_mcp: bool,
    /// The `name` of a tool that the manifest defines.
    declared: Option<&'a Node<'a>>,
}

/// The built-in tools and the manifest's own.
struct Tools<'a> {
    all: Vec<Tool<'a>>,
    /// `app.id` and `_`, which may come before the name of one of its own.
    prefix: String,
}

impl<'a> Tools<'a> {
    fn of(target: &Target, manifest: &'a Node<'a>) -> Self {
        let is_on = |settings: &Node<'_>| {
            let switches = [settings.get("enabled"), settings.at(&["transports", "mcp"])];
            switches.into_iter().flatten().all(|switch| switch.boolean() != Some(false))
        };
        let list = |key| manifest.get_items(key).iter();
        let built_in = target.host.tools.names.iter().map(|(name, tool)| {
            let settings = manifest.at(&["builtin_tools", name]);
            Tool { name, on_mcp: settings.map_or(!tool.withheld, is_on), declared: None }
        });
        let base = list("base_tools").filter_map(Node::string);
        let own = list("tools").filter_map(|tool| {
            Some(Tool {
                name: tool.get_string("name")?,
                on_mcp: is_on(tool),
                declared: tool.get("name"),
            })
        });
        let further = base.map(|name| Tool { name, on_mcp: true, declared: None });
        // A longer list is refused anyway, and each name is compared with every word.
        let most = 2 * target.host.files["manifest"].keys["tools"].max.unwrap_or_default() as usize;
        let id = manifest.at(&["app", "id"]).and_then(Node::string).unwrap_or_default();
        Self {
            all: built_in.chain(own).chain(further).take(most).collect(),
            prefix: format!("{id}_"),
        }
    }

    fn named(&self, word: &str) -> Option<&Tool<'a>> {
        let bare = word.strip_prefix(&self.prefix);
        self.all.iter().find(|tool| tool.name == word || Some(tool.name) == bare)
    }
}

/// A `SKILL.md` on its own, of which the manifest is not known.
pub(super) fn check_skill_file(cx: &mut Context<'_>, target: &Target) {
    let (passage, no_manifest) = (
        Passage::whole(cx.document.text()),
        Node::new(Default::default(), skillsift_syntax::Value::Null),
    );
    if let Some(name) = cx.document.value("name") {
        check_pointers(cx, target, &passage, Some(name));
    }
    let mut tools = Tools::of(target, &no_manifest);
    tools.all.iter_mut().for_each(|tool| tool.on_mcp = true);
    check_tools(cx, target, &passage, &tools);
}

pub(super) fn check_manifest(cx: &mut Context<'_>, target: &Target) {
    let (text, manifest) = (cx.document.text(), cx.document.data());
    let [instructions, skill] =
        ["instructions", "skill"].map(|key| Passage::of(text, manifest, key));
    let block = skill.as_ref().and_then(|skill| Frontmatter::parse(skill.text));
    let name = block.as_ref().and_then(|block| block.data.root.get("name")?.text());
    let tools = Tools::of(target, manifest);
    for passage in instructions.iter().chain(&skill) {
        if name.is_some() || manifest.get("skill").is_none() {
            check_pointers(cx, target, passage, name);
        }
        check_tools(cx, target, passage, &tools);
    }
    let Some((skill, name)) = skill.zip(name) else { return };
    if let Some(entry) = manifest.entry("skill").filter(|_| manifest.get("instructions").is_none())
    {
        let outcome = Outcome::new(
            Severity::Note,
            "sends the skill's description and address in their place",
        );
        cx.report_for(
            target,
            GENERATED_INSTRUCTIONS,
            entry.key_span,
            "there are no `instructions`",
            &outcome,
        );
    }
    if let Some(instructions) = &instructions {
        advise_on_instructions(cx, target, instructions, name);
    }
    advise_on_tools(cx, instructions.as_ref(), &skill, &tools);
}

/// `name` is that of the skill, if there is one.
fn check_pointers(
    cx: &mut Context<'_>,
    target: &Target,
    passage: &Passage<'_>,
    name: Option<&str>,
) {
    let is_in_address = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    // Such a name has its own finding, and no address until that is fixed.
    if name.is_some_and(|name| !name.chars().all(is_in_address)) {
        return;
    }
    let outcome = Outcome::new(Severity::Warning, "serves nothing there");
    for rest in passage.text.split(SCHEME).skip(1) {
        let address =
            rest.split(|c| !is_in_address(c)).next().unwrap_or_default().trim_end_matches('.');
        let right = name.map(|name| format!("{name}/SKILL.md"));
        if address.is_empty() || Some(address) == right.as_deref() {
            continue;
        }
        let (span, shown) = (passage.span(address), words::code(&[SCHEME, address].concat()));
        let cause = if name.is_some() {
            "is not the skill's address"
        } else {
            "names a skill, and the manifest has none"
        };
        let finding =
            cx.report_for(target, DEAD_SKILL_POINTER, span, format!("{shown} {cause}"), &outcome);
        match right {
            Some(right) => finding.suggest_instead(span, &right),
            None => finding.help("add `skill`, or remove the pointer"),
        };
    }
}

fn check_tools(cx: &mut Context<'_>, target: &Target, passage: &Passage<'_>, tools: &Tools<'_>) {
    let mut near_misses = FxHashMap::default();
    for word in passage.names().filter(|word| word.contains('_') || tools.named(word).is_some()) {
        if tools.named(word).is_some_and(|tool| tool.on_mcp) {
            continue;
        }
        if near_misses.len() < MAX_CANDIDATES {
            let names = tools.all.iter().map(|tool| tool.name).take(MAX_CANDIDATES);
            near_misses.entry(word).or_insert_with(|| suggest::nearest(word, names));
        }
        let near = near_misses.get(word).copied().flatten();
        let (span, shown) = (passage.span(word), words::code(word));
        let (what, severity, does) = match tools.named(word) {
            Some(_) => ("is not on MCP", Severity::Note, "does not offer it to the model"),
            None if near.is_some() => {
                ("is no tool of this agent", Severity::Warning, "cannot call it")
            }
            None if word.starts_with("wire_") => {
                ("is no built-in tool", Severity::Note, "has it only if the deployment adds it")
            }
            None => continue,
        };
        let (what, outcome) = (format!("{shown} {what}"), Outcome::new(severity, does));
        let finding = cx.report_for(target, UNCALLABLE_TOOL, span, what, &outcome);
        if let Some(near) = near.filter(|near| *near != word) {
            finding.suggest_instead(span, near);
        } else if tools.named(word).is_some() {
            finding.help("switch the tool on for MCP, or leave it out of the text");
        }
    }
}

fn advise_on_instructions(
    cx: &mut Context<'_>,
    target: &Target,
    instructions: &Passage<'_>,
    name: &str,
) {
    let Some(entry) = cx.document.entry("instructions") else { return };
    if !instructions.text.contains(SCHEME) {
        let pointer = format!("The full guide is {SCHEME}{}/SKILL.md", words::slug(name));
        cx.report(
            INCOMPLETE_GUIDE,
            Severity::Note,
            entry.key_span,
            "`instructions` never points at the skill, so a client may not read it",
        )
        .help(format!("end it with {}", words::code(&pointer)))
        .unsafe_fix(
            "Point at the skill",
            Edit::insert(entry.value.inner_span().end, format!("\\n{pointer}")),
        );
    }
    let length = Unit::Utf16.measure(instructions.text);
    if length > target.profile.figures["brief-instructions"] {
        let message =
            format!("Wire sends these {} characters on every connection", words::number(length));
        cx.report(INCOMPLETE_GUIDE, Severity::Note, entry.key_span, message)
            .help("keep the rules that must never be skipped, and move the rest into the skill");
    }
}

fn advise_on_tools(
    cx: &mut Context<'_>,
    instructions: Option<&Passage<'_>>,
    skill: &Passage<'_>,
    tools: &Tools<'_>,
) {
    if !cx.settings.enables(INCOMPLETE_GUIDE) {
        return;
    }
    let mut explained: FxHashSet<_> =
        skill.words().filter_map(|word| Some(tools.named(word)?.name)).collect();
    let named = instructions.into_iter().flat_map(|passage| {
        passage.names().filter_map(|word| Some((tools.named(word)?, passage.span(word))))
    });
    let declared = tools.all.iter().filter_map(|tool| Some((tool, tool.declared?.inner_span())));
    for (tool, span) in
        named.chain(declared).filter(|(tool, _)| tool.on_mcp && explained.insert(tool.name))
    {
        let message = format!(
            "the skill never mentions {}, so it does not stand alone",
            words::code(tool.name)
        );
        cx.report(INCOMPLETE_GUIDE, Severity::Note, span, message)
            .help("say in the skill what the tool is for and when to call it");
    }
}
