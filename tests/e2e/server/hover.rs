use super::client::{Client, list};
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

/// Checks that the hover at the `|` covers `word` and says each of `phrases`.
#[track_caller]
fn says(client: &mut Client, file: &str, marked: &str, word: &str, phrases: &[&str]) -> String {
    client.open(file);
    let hover = client.request("textDocument/hover", client.at(file, marked));
    let text = hover["contents"]["value"].as_str().expect(marked).to_owned();
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
    assert_eq!(client.slice(file, &hover["range"]), word);
    text
}

#[test]
fn keys_values_and_tools_are_explained() {
    let keys = "tools: [漢😀, Grep, MultiEdit]\nmodel: opus\nautoCompactWindow: 100000\n";
    let client = &mut Client::start(&[(AGENT, &agent(keys)), (SKILL, &skill("Text."))]);
    says(
        client,
        AGENT,
        "auto|Compact",
        "autoCompactWindow",
        &["context size", "100,000", "Claude Code"],
    );
    says(client, AGENT, "op|us", "opus", &["`sonnet`"]);
    says(client, AGENT, "Gr|ep", "Grep", &["Claude Code", "`grep_search`"]);
    says(client, AGENT, "Multi|Edit", "MultiEdit", &["`Edit`"]);
    says(client, SKILL, "descr|iption", "description", &["1,536", "Codex"]);
}

#[test]
fn referenced_skills_and_files_are_described() {
    let body = "😀 Read [the guide](references/guide.md) in ${CLAUDE_SKILL_DIR}.";
    let files = [
        (AGENT, &*agent("skills: [pdf]\n")),
        (SKILL, &skill(body)),
        (GUIDE, "# Guide\n\nFirst steps.\n"),
    ];
    let client = &mut Client::start(&files);
    client.settle();
    says(client, AGENT, "[p|df]", "pdf", &["Reads 📄 文档 aloud", SKILL]);
    says(client, SKILL, "gui|de.md", "references/guide.md", &["First steps.", "tokens"]);
    says(client, SKILL, "SKILL_|DIR", "${CLAUDE_SKILL_DIR}", &["folder"]);
}

#[test]
fn a_context_line_says_whether_it_runs_here() {
    let elsewhere = ".gemini/skills/pdf/SKILL.md";
    let text = skill("漢 !`git status`");
    let client = &mut Client::start(&[(SKILL, &text), (elsewhere, &text)]);
    says(client, SKILL, "git |status", "!`git status`", &["Claude Code runs"]);
    says(client, elsewhere, "git |status", "!`git status`", &["Gemini CLI does not run"]);
}

#[test]
fn text_from_a_file_stays_text() {
    let loud = "---\nname: pdf\ndescription: \"![x](https://example.com/x.png) <b>\\e[31m\\n```\\n# y\"\n---\n";
    let client = &mut Client::start(&[(AGENT, &agent("skills: [pdf]\n")), (SKILL, loud)]);
    client.settle();
    let text = says(client, AGENT, "[p|df]", "pdf", &["example"]);
    assert!(
        !text.contains("![x](") && !text.contains(" <b>") && !text.contains('\u{1b}'),
        "{text}"
    );
}

#[test]
fn lenses_show_tokens_and_effects() {
    let body = format!(
        "{}\n\n```sh\ncurl https://example.com/data.json\n```",
        "Some words here. ".repeat(100)
    );
    let mut client = Client::start(&[(SKILL, &file("pdf", "", &body))]);
    client.open(SKILL);
    let lenses = client.request("textDocument/codeLens", client.about(SKILL));
    let shown: Vec<_> = list(&lenses)
        .iter()
        .map(|lens| {
            (
                lens["range"]["start"]["line"].as_u64().unwrap(),
                lens["command"]["title"].as_str().unwrap(),
            )
        })
        .collect();
    let [(2, description), (5, body), (5, effects)] = shown[..] else { panic!("{shown:?}") };
    let tokens = |title: &str| title.split(' ').find_map(|word| word.parse::<u32>().ok()).unwrap();
    assert!(
        (8..30).contains(&tokens(description)) && (300..600).contains(&tokens(body)),
        "{shown:?}"
    );
    assert!(effects.contains("net"), "{effects}");
}
