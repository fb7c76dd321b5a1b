//! Any text through every parser.

#![no_main]

use libfuzzer_sys::fuzz_target;
use skillsift_fuzz::assert_within;
use skillsift_syntax::{
    Frontmatter, Markdown, Parsed, Span, StringMap, WrittenIn, context_commands, graphql, json,
    toml, yaml,
};

fuzz_target!(|text: &str| {
    if let Some(frontmatter) = Frontmatter::parse(text) {
        assert_within(text, frontmatter.open);
        assert_within(text, frontmatter.yaml);
        assert_within(text, Span::empty(frontmatter.body_start));
        check_tree(text, &frontmatter.data);
    }
    check_tree(text, &yaml::parse(text, Span::at(0, text.len())));
    check_tree(text, &graphql::parse(text));
    for (parsed, language) in
        [(json::parse(text), WrittenIn::Other), (toml::parse(text), WrittenIn::Toml)]
    {
        check_tree(text, &parsed);
        check_strings(text, &parsed, language);
    }
    check_markdown(text);
});

fn check_tree(text: &str, parsed: &Parsed<'_>) {
    parsed.root.walk(&mut |node| {
        assert_within(text, node.span);
        assert_within(text, node.inner_span());
        for entry in node.entries() {
            assert_within(text, entry.key_span);
            assert_within(text, entry.span());
        }
    });
    let problems = parsed.problems.iter().flat_map(|it| [Some(it.span), it.key, it.value]);
    problems.flatten().for_each(|span| assert_within(text, span));
    parsed.anchors.iter().for_each(|span| assert_within(text, *span));
}

/// Each character of a string's value leads back to its spelling.
fn check_strings(text: &str, parsed: &Parsed<'_>, language: WrittenIn) {
    parsed.root.walk(&mut |node| {
        let Some(value) = node.string() else { return };
        let map = StringMap::new(text, node, language);
        for (offset, character) in value.char_indices() {
            assert_within(text, map.span(Span::at(offset, character.len_utf8())));
        }
    });
}

fn check_markdown(text: &str) {
    let markdown = Markdown::parse(text, 0);
    let blocks = markdown.blocks.iter().map(|block| block.span);
    let links = markdown.links.iter().flat_map(|link| [link.span, link.destination]);
    let commands = context_commands(text, 0).into_iter().flat_map(|it| [it.span, it.command]);
    let spans = blocks.chain(links).chain(commands).chain(markdown.code_spans.iter().copied());
    spans.chain(markdown.inline_html.iter().copied()).for_each(|span| assert_within(text, span));
}
