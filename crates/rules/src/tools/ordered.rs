//! Tools that a body tells the model to use, and that it will not have.

use memchr::memmem::find_iter;
use skillsift_hosts::{Kind, Outcome, Role, Severity, Split, Tool};
use skillsift_model::Target;
use skillsift_model::tools::{Granted, entries, granted};
use skillsift_syntax::prose::{Keyword, Purpose, words};
use skillsift_syntax::{Span, line_before};

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a text that tells the model to use a tool that it will not have.
    ///
    /// ## Why it matters
    /// The model follows the text, finds no such tool and improvises. An agent has only the tools in its
    /// list. A subagent, or a skill with `context: fork`, cannot ask the user a question. And a host may
    /// have dropped the tool, as Claude Code did `TeamCreate`.
    ///
    /// Wire offers over MCP only the tools that the manifest declares and the built-in ones that are
    /// switched on. Twisp offers an agent's own tools, and those of a skill once it has been loaded;
    /// an agent that gets the skill from an MCP server has only that server's tools.
    ///
    /// ## Example
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Call wire_serach before you answer." }
    /// ```
    ///
    /// ## Instead
    /// ```json title="manifest.json"
    /// { "manifest": 1, "app": { "id": "depot", "name": "Depot", "version": "1" },
    ///   "instructions": "Call wire_search before you answer." }
    /// ```
    ///
    /// ## Known limits
    /// In Wire and Twisp, a word counts as a tool's name only in backticks, or with `_`, `-` or a capital
    /// inside it. Elsewhere it must follow an English verb such as "use" or "call".
    UNCALLABLE_TOOL, "uncallable-tool", Tools
}

/// How many places of one name are read in their sentences.
const MAX_PLACES: usize = 20;

pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets.iter().filter(|it| !it.profile.portable && !it.is_guest()) {
        let is_agent = target.profile.kind == Kind::Agent;
        let is_forked = target.profile.keys.contains_key("context")
            && cx.document.value("context") == Some("fork");
        let list = target.profile.keys_for(Role::GrantTools).find_map(|it| cx.document.entry(it.0));
        let listed = list.map_or("", |entry| &cx.document.text()[entry.value.span]);
        let given = list.filter(|_| is_agent).map(|_| granted(target, cx.document));
        let denial =
            target.profile.keys_for(Role::DenyTools).find_map(|it| cx.document.entry(it.0));
        let denied = denial
            .map_or(Vec::new(), |it| entries(cx.document.text(), &it.value, Split::CommaOrSpace));
        for (name, tool) in &target.host.tools.names {
            let (does, help) = match tool {
                // The list's own findings speak of what it names.
                _ if listed.contains(&**name) => continue,
                Tool { removed: true, instead: None, .. } => {
                    ("no longer has it", "rewrite the step")
                }
                Tool { withheld: true, .. } if !tool.like.is_empty() && (is_agent || is_forked) => {
                    (
                        "never gives it to a subagent",
                        "have the subagent hand this back to its caller",
                    )
                }
                _ if denied.iter().any(|it| it.text == name) => (
                    "takes it away, as the frontmatter asks",
                    "rewrite the step, or allow the tool",
                ),
                _ if tool.is_current() && lacks(given.as_ref(), name, tool) => {
                    ("gives the agent only the tools in its list", "add it to the list")
                }
                _ => continue,
            };
            if let Some(span) = first_order(cx, name) {
                report(cx, target, span, Outcome::new(Severity::Warning, does), help);
            }
        }
    }
}

fn lacks(given: Option<&Granted>, name: &str, tool: &Tool) -> bool {
    let Some(Granted::Tools(names)) = given else { return false };
    // A tool that yields to another is not missed.
    !names.is_empty() && !names.contains(&name) && tool.yields_to.is_none() && !tool.like.is_empty()
}

fn report(cx: &mut Context<'_>, target: &Target, span: Span, outcome: Outcome, help: &str) {
    let what = format!("this calls for the tool `{}`", &cx.document.text()[span]);
    cx.report_for(target, UNCALLABLE_TOOL, span, what, &outcome).help(help);
}

/// "Use `WebFetch`" or "with the Write tool", in the body's own voice.
fn first_order(cx: &Context<'_>, name: &str) -> Option<Span> {
    let (text, body, markdown) =
        (cx.document.text(), cx.document.body(), &cx.document.file.markdown);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    // An acronym such as LSP is an ordinary word too.
    let is_coined = name[1..].contains(|c: char| c.is_uppercase() || c == '_')
        && name.contains(char::is_lowercase);
    let places =
        find_iter(text[body].as_bytes(), name).map(|at| Span::at(body.start + at, name.len()));
    let is_name = |span: &Span| {
        let after = text[span.end..].trim_start_matches(['`', '*']);
        !text[..span.start].ends_with(is_in_word)
            && !text[span.end..].starts_with(is_in_word)
            && (is_coined || after.starts_with(" tool"))
    };
    let is_used = |span: &Span| {
        let lead = line_before(text, span.start, 40).trim_end_matches(['`', '*', ' ']);
        let lead = lead.strip_suffix(" the").unwrap_or(lead).to_ascii_lowercase();
        let mut back = lead.rsplit([' ', '*', '(']).filter(|word| !word.is_empty());
        let before = || words(markdown.sentence(*span).before);
        match (back.next(), back.next(), back.next()) {
            // "The caller should use" and "the caller will use" are about somebody else.
            (_, Some("should" | "must"), Some(subject)) if subject != "you" => false,
            (Some("use" | "call" | "invoke"), previous, _) => {
                previous.is_none()
                    || before().iter().rfind(|it| it.is_verb()).is_some_and(|it| it.starts_clause)
            }
            (Some("using" | "via" | "with"), ..) => {
                markdown.judge(*span).purpose == Purpose::Instruction
                    && (is_coined
                        || before()
                            .iter()
                            .any(|it| it.is(Keyword::Write) || it.is(Keyword::Change)))
            }
            _ => false,
        }
    };
    let orders = Vec::from_iter(places.filter(is_name).take(MAX_PLACES).filter(is_used));
    // One "never use it" or "if it is available" shows that the author knows.
    let is_doubted = |span: &Span| {
        let sentence = markdown.sentence(*span);
        let mut all = [sentence.before, sentence.after].into_iter().flat_map(words);
        markdown.judge(*span).is_only_shown()
            || all.any(|word| word.is(Keyword::Optional))
            || sentence.purpose() == Some(Purpose::Prohibition)
            || sentence.before.contains("cannot")
            || sentence.after.contains(" available")
    };
    orders
        .first()
        .copied()
        .filter(|_| !markdown.teaches_authoring() && !orders.iter().any(is_doubted))
}
