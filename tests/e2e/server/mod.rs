//! The language server, driven through the real binary.

mod actions;
mod client;
mod commands;
mod completion;
mod configuration;
mod diagnostics;
mod hover;
mod lifecycle;
mod navigation;
mod property;
mod rename;
mod setup;
mod structure;
mod typing;

const AGENT: &str = ".claude/agents/reviewer.md";
const SKILL: &str = ".claude/skills/pdf/SKILL.md";
const GUIDE: &str = ".claude/skills/pdf/references/guide.md";

/// A valid file with these further keys and this body. Its description holds emoji and CJK, and its lines end in CRLF.
fn file(name: &str, keys: &str, body: &str) -> String {
    let description = "Reads 📄 文档 aloud. Use when the user shares a document.";
    format!("---\nname: {name}\ndescription: {description}\n{keys}---\n\n{body}\n")
        .replace('\n', "\r\n")
}

fn agent(keys: &str) -> String {
    file("reviewer", keys, "Review the change.")
}

fn skill(body: &str) -> String {
    file("pdf", "", body)
}
