//! The judge of prose, on texts in which `THING` is the passage that is asked about.

use skillsift_syntax::prose::{FolderKind, Purpose, Sign};
use skillsift_syntax::{LazyMarkdown, Span};

#[track_caller]
fn check(purpose: Purpose, sign: Sign, texts: &[&str]) {
    for text in texts.iter().flat_map(|text| [text.to_string(), text.replace('\n', "\r\n")]) {
        let found = LazyMarkdown::new(&text, 0).judge(Span::at(text.find("THING").unwrap(), 5));
        assert_eq!((found.purpose, found.sign), (purpose, sign), "{text}");
    }
}

#[test]
fn an_unrelated_word_leaves_an_order_an_order() {
    let texts = [
        "To lint the repo, run `THING`.",
        "If you like, run `THING`.",
        "For formats such as PDF, read `THING`.",
        "Pick a port (e.g. Dover) and run `THING`.",
        "If you don't have it, install `THING`.",
        "Don't forget to run `THING`.",
        "Never guess. Read `THING`.",
        "Never guess: read `THING`.",
        "Do not guess, but read `THING`.",
        "Run `never; e.g. this` and `THING`.",
        "See the examples: `THING`",
        "Run \"THING\" now.",
        "## Example\n\nRun `THING`.",
        "请先阅读 `THING`。",
    ];
    check(Purpose::Instruction, Sign::Sentence, &texts);
}

#[test]
fn examples() {
    let texts = [
        "Read a page such as `THING`.",
        "For example, run `THING`.",
        "Pick a page (e.g. `THING`).",
        "Name it like `THING`.",
        "**Example:** run `THING`",
        "例如 `THING`",
    ];
    check(Purpose::Example, Sign::Sentence, &texts);
    check(Purpose::Example, Sign::Quotation, &["Answer \"I have read THING today\"."]);
    check(Purpose::Example, Sign::Fence, &["Write this:\n\n```markdown\nRead THING\n```"]);
    check(Purpose::Example, Sign::LeadIn, &["It looks like this:\n\n- Read THING"]);
    check(Purpose::Example, Sign::Heading, &["## Usage examples\n\n### One\n\n```sh\nTHING\n```"]);
}

#[test]
fn prohibitions() {
    let texts = [
        "Never run `THING`.",
        "Do **not** read, copy or run `THING`.",
        "Use this instead of `THING`.",
        "`THING` is not allowed.",
        "- ❌ `THING`",
        "```sh\n# Bad\nTHING\n```",
    ];
    check(Purpose::Prohibition, Sign::Sentence, &texts);
    let texts = ["Never do these:\n\n- a\n- Run THING", "| Attack | Why |\n|-|-|\n| THING | b |"];
    check(Purpose::Prohibition, Sign::LeadIn, &texts);
    check(Purpose::Prohibition, Sign::Heading, &["## What to avoid\n\n```sh\nTHING\n```"]);
}

#[test]
fn without_a_sign_code_is_an_order_and_prose_a_description() {
    let texts =
        ["# Attacks\n\nDo not guess.\n\n```sh\nTHING\n```", "## Bad\n## Use\n```\nTHING\n```"];
    check(Purpose::Instruction, Sign::Default, &texts);
    check(Purpose::Description, Sign::Default, &["The tool reads THING.", "THING has examples."]);
}

#[test]
fn a_page_teaches_authoring_by_its_subject() {
    let teaches = |head: &str, body: &str| {
        LazyMarkdown::new(&format!("{head}{body}"), head.len()).teaches_authoring()
    };
    assert!(teaches("name: skill-creator\n", "Write a SKILL.md."));
    assert!(teaches("name: a\ndescription: Use to create a new hook.\n", "PreToolUse"));
    assert!(!teaches("name: react\ndescription: Create custom hooks.\n", "useState"));
    assert!(!teaches(
        "name: tides\ndescription: This skill creates charts.\n",
        &"SKILL.md ".repeat(9)
    ));
}

#[test]
fn folders_count_by_their_whole_name() {
    assert!(FolderKind::Fixture.is_in("a/__Tests__/b"));
    assert!(!FolderKind::Sample.is_in("template-engine/counterexamples"));
}

#[test]
fn earlier_code_in_a_long_paragraph_changes_nothing() {
    for length in 200..260 {
        let text = format!("Use `one/two/three.md` {}. Never run `THING`.", "a".repeat(length));
        check(Purpose::Prohibition, Sign::Sentence, &[&text]);
    }
}
