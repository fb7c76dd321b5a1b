use super::client::{Client, list};
use super::{AGENT, GUIDE, SKILL, agent, file, skill};

/// Checks that the hover at the `|` covers `word` and says each of `phrases`.
#[track_caller]
pub fn says(client: &mut Client, file: &str, marked: &str, word: &str, phrases: &[&str]) -> String {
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
fn lenses_show_tokens_and_effects_and_lead_to_the_evidence() {
    let body = format!(
        "{}\n\n```sh\ncurl https://example.com/data.json\n```",
        "Some words here. ".repeat(100)
    );
    let mut client =
        Client::start(&[(SKILL, &file("pdf", "", &body)), (AGENT, &agent("skills: [pdf]\n"))]);
    client.settle();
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
    let [(1, "1 reference"), (2, description), (5, body), (5, effects), ..] = shown[..] else {
        panic!("{shown:?}")
    };
    let tokens = |title: &str| title.split(' ').find_map(|word| word.parse::<u32>().ok()).unwrap();
    assert!(
        (8..30).contains(&tokens(description)) && (300..600).contains(&tokens(body)),
        "{shown:?}"
    );
    assert!(effects.contains("net"), "{effects}");
    client.execute(&lenses[3]["command"]);
    let shown = client.last("window/showDocument");
    assert_eq!(shown["selection"]["start"]["line"], 8, "{shown}");
}

#[test]
fn the_configuration_is_explained() {
    let config = "skillsift.toml";
    let text =
        "hosts = [\"codex\"]\n\n[[overrides]]\npaths = []\nseverity.unknown-key = \"note\"\n";
    let client = &mut Client::start(&[(config, text)]);
    says(client, config, "ho|sts", "hosts", &["a list", "these hosts"]);
    says(client, config, "co|dex", "codex", &["Codex"]);
    says(client, config, "over|rides", "overrides", &["Later entries win"]);
    says(client, config, "unknown|-key", "unknown-key", &["Why it matters"]);
}

#[test]
fn a_secret_on_the_line_after_its_key_is_masked() {
    let secret = ["R8kQz2Lm9XvT", "4bNw7YcJ1pHs6DfG"].concat();
    let keys = format!("api_key:\n  {secret}\n");
    let described = format!(
        "---\nname: pdf\ndescription: >\n  Use api_key:\n  {secret}\n---\n[it](references/guide.md)\n"
    );
    let files = [(AGENT, &*agent("skills: [pdf]\n")), (SKILL, &described), (GUIDE, &keys)];
    let client = &mut Client::start(&files);
    client.settle();
    for (file, marked, word) in
        [(SKILL, "gui|de.md", "references/guide.md"), (AGENT, "[p|df]", "pdf")]
    {
        let text = says(client, file, marked, word, &["key"]);
        assert!(!text.contains(&secret[8..]), "{text}");
    }
}

#[test]
fn no_answer_shows_a_secret() {
    let leaky = crate::secrets::Leaky::new();
    let files: Vec<_> = leaky.files.iter().map(|(file, text)| (&**file, &**text)).collect();
    let (mut client, (file, text)) = (Client::start(&files), files[0]);
    client.open_with(file, &format!("{text}\n[Keys](keys.csv) for /pricer-1\n"));
    leaky.assert_hidden("diagnostics", &format!("{:?}", client.diagnostics(file)));
    for method in ["textDocument/documentSymbol", "textDocument/codeLens", "skillsift/preview"] {
        leaky.assert_hidden(method, &client.request(method, client.about(file)).to_string());
    }
    for offset in (0..client.text(file).len()).step_by(5) {
        let mut params = client.about(file);
        params["position"] = client.position(file, offset);
        leaky.assert_hidden("a hover", &client.request("textDocument/hover", params).to_string());
    }
}
