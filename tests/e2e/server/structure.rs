use serde_json::{Value, json};

use super::client::{Client, each, list};
use super::{SKILL, skill};

const BODY: &str = "# 标题 😀\n\n## One\n\n- a 😀 **bold text** b\n  more\n\n```sh\n# no heading\n```\n\nTwo\n---\n\nEnd.";

fn ask(client: &mut Client, method: &str) -> Vec<Value> {
    list(&client.request(method, client.about(SKILL))).to_vec()
}

fn opened(body: &str) -> Client {
    let mut client = Client::start(&[(SKILL, &skill(body))]);
    client.open(SKILL);
    client
}

#[test]
fn the_outline_has_keys_and_nested_headings() {
    let mut client = opened(BODY);
    let outline = ask(&mut client, "textDocument/documentSymbol");
    assert_eq!(each(&outline, "name"), ["name", "description", "标题 😀"]);
    let sections = list(&outline[2]["children"]);
    assert_eq!(each(sections, "name"), ["One", "Two"]);
    assert_eq!(client.slice(SKILL, &sections[1]["range"]), "Two\r\n---\r\n\r\nEnd.");
}

#[test]
fn a_client_without_nested_symbols_gets_a_flat_outline() {
    let mut client = Client::spawn(&[(SKILL, &skill(BODY))]);
    client.initialize(&[""], json!({}));
    client.open(SKILL);
    let outline = ask(&mut client, "textDocument/documentSymbol");
    assert_eq!(each(&outline[3..], "containerName"), ["标题 😀", "标题 😀"]);
    assert_eq!(client.slice(SKILL, &outline[0]["location"]["range"]), "name: pdf");
}

#[test]
fn frontmatter_sections_items_and_fences_fold() {
    let folds = ask(&mut opened(BODY), "textDocument/foldingRange");
    let lines: Vec<_> =
        folds.iter().map(|fold| json!([fold["startLine"], fold["endLine"]])).collect();
    assert_eq!(json!(lines), json!([[0, 3], [5, 19], [7, 14], [9, 10], [12, 14], [16, 19]]));
}

#[test]
fn a_selection_grows_from_inline_markup_to_the_file() {
    let mut client = opened(BODY);
    let mut params = client.about(SKILL);
    params["positions"] =
        json!(["bo|ld", "name: p|df"].map(|mark| client.at(SKILL, mark)["position"].take()));
    let answer = client.request("textDocument/selectionRange", params);
    let chain = |first| {
        let links = std::iter::successors(Some(first), |link: &&Value| link.get("parent"));
        links.map(|link| client.slice(SKILL, &link["range"])).collect::<Vec<_>>()
    };
    let body = chain(&answer[0]);
    assert_eq!(body[0], "**bold text**");
    assert!(body.contains(&"- a 😀 **bold text** b\r\n  more".to_owned()), "{body:?}");
    assert!(
        body.is_sorted_by(|inner, outer| outer.contains(inner))
            && body.last() == Some(&skill(BODY))
    );
    assert_eq!(chain(&answer[1])[..2], ["pdf", "name: pdf"]);
}

#[test]
fn deep_nesting_and_high_code_points_are_survived() {
    let mut client =
        opened(&format!("# Top\n\n1\u{10ffff}. <\u{10fffd}>\n\n{}x", "> - ".repeat(2000)));
    assert_eq!(
        each(&ask(&mut client, "textDocument/documentSymbol"), "name")[..2],
        ["name", "description"]
    );
}
