//! The endings by which a word is known for the name of a file.

pub(super) fn starts_with_ending(after_dot: &[u8]) -> bool {
    let length = after_dot.iter().take(11).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    is_file_ending(&after_dot[..length]) && !matches!(after_dot.get(length), Some(b'(' | b'_'))
}

pub(super) fn has_ending(written: &str) -> bool {
    let dot = written.bytes().rposition(|byte| byte == b'.').filter(|&dot| dot > 0);
    dot.is_some_and(|dot| is_file_ending(&written.as_bytes()[dot + 1..]))
}

/// Whether a name with this ending is a file even without a folder before it.
fn is_file_ending(ending: &[u8]) -> bool {
    matches!(
        ending,
        b"md"
            | b"mdx"
            | b"mdc"
            | b"markdown"
            | b"txt"
            | b"rst"
            | b"tex"
            | b"pdf"
            | b"docx"
            | b"xlsx"
            | b"pptx"
            | b"json"
            | b"jsonc"
            | b"jsonl"
            | b"yaml"
            | b"yml"
            | b"toml"
            | b"xml"
            | b"xsd"
            | b"csv"
            | b"tsv"
            | b"ini"
            | b"sh"
            | b"bash"
            | b"zsh"
            | b"ps1"
            | b"psm1"
            | b"bat"
            | b"py"
            | b"ipynb"
            | b"rb"
            | b"pl"
            | b"php"
            | b"lua"
            | b"js"
            | b"mjs"
            | b"cjs"
            | b"jsx"
            | b"ts"
            | b"mts"
            | b"tsx"
            | b"vue"
            | b"html"
            | b"css"
            | b"scss"
            | b"rs"
            | b"go"
            | b"java"
            | b"kt"
            | b"cs"
            | b"swift"
            | b"dart"
            | b"cpp"
            | b"R"
            | b"sql"
            | b"graphql"
            | b"tf"
            | b"bicep"
            | b"proto"
            | b"dot"
            | b"mmd"
            | b"drawio"
            | b"excalidraw"
            | b"j2"
            | b"tmpl"
            | b"template"
            | b"png"
            | b"jpg"
            | b"jpeg"
            | b"gif"
            | b"svg"
            | b"webp"
            | b"ttf"
            | b"zip"
            | b"gz"
    )
}
