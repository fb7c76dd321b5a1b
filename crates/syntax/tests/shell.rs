//! The shell reader, on what shells accept and on what documents hold.

use skillsift_syntax::Span;
use skillsift_syntax::shell::{self, Fence, Quoting, RedirectKind};

/// Each simple command, with `·` between its words.
fn commands(text: &str) -> Vec<String> {
    let script = shell::parse(text);
    let words = |command: &&shell::Command| {
        command.words.iter().map(|word| word.value(text)).collect::<Vec<_>>().join("·")
    };
    script.commands().iter().map(words).filter(|it| !it.is_empty()).collect()
}

#[test]
fn finds_every_command() {
    let cases: &[(&str, &[&str])] = &[
        (
            "a 'b c' \"d $e\" f\\ g | h && i || j & k; l",
            &["a·b c·d $e·f g", "h", "i", "j", "k", "l"],
        ),
        ("X=$(a b) c \"$(d \"e\")\" `f` <(g)", &["c·$(d \"e\")·`f`·<(g)", "a·b", "d·e", "f", "g"]),
        ("if a; then b; elif c; then d; else e; fi | f", &["a", "b", "c", "d", "e", "f"]),
        ("for x in $(a); do b $x; done; while c; do d; done < e", &["a", "b·$x", "c", "d"]),
        ("case $1 in\n a|b) c ;;\n (*) d ;;\nesac\ne", &["c", "d", "e"]),
        ("f() { a; }\nfunction g {\n b\n}\n(c; d)", &["a", "b", "c", "d"]),
        (
            "[[ a < b && ( c ) ]] && d; ((i > 2)); e $((1 << 2))",
            &["[[·a·b·c·]]", "d", "e·$((1 << 2))"],
        ),
        ("a \\\n  b \\\r\n  c # d\r\ne#f", &["a·b·c", "e#f"]),
        ("a <<EOF | b\nc $(d)\nEOF\ne <<'X'\n$(f)\nX\ng", &["a", "d", "b", "e", "g"]),
        (
            "a \"$(cat <<'EOF'\nit's )\nEOF\n)\"; b",
            &["a·$(cat <<'EOF'\nit's )\nEOF\n)", "cat", "b"],
        ),
        ("a ${b:-$(c)} 2>&1 >d", &["a·${b:-$(c)}", "c"]),
        ("A=(b\n $(c)) d", &["d", "c"]),
        ("$ a <your file> --to=<name>\n> b c", &["a·<your file>·--to=<name>", "b·c"]),
        ("echo it's\nls 'x'", &["echo·it's", "ls·x"]),
        ("then a; fi; done; b) c ;;", &["a", "b", "c"]),
    ];
    for (text, expected) in cases {
        assert_eq!(commands(text), *expected, "{text}");
    }
}

#[test]
fn looks_through_wrappers() {
    for (text, expected) in [
        ("timeout -s KILL 5 git status", "git"),
        ("xargs -I {} cat {}", "cat"),
        ("A=1 sudo -Eu root env B=2 nice -n 5 /bin/ls", "/bin/ls"),
        ("command -v jq", "command"),
        ("env", "env"),
    ] {
        let script = shell::parse(text);
        assert_eq!(&text[script.commands()[0].unwrapped(text)[0].span], expected);
    }
}

#[test]
fn finds_the_script_that_runs() {
    for (text, expected) in [
        ("python3 -W ignore -u 'a b.py' c", Some("a b.py")),
        ("uv run --with rich python x.py", Some("x.py")),
        ("sudo bash -euo pipefail x.sh", Some("x.sh")),
        ("npx -y tsx x.ts", Some("x.ts")),
        (". ./env.sh", Some("./env.sh")),
        ("npx prettier x.ts", None),
        ("python -m pytest x.py", None),
        ("bash -lc 'x.sh'", None),
        ("cat x.py", None),
    ] {
        let script = shell::parse(text);
        let found = script.commands()[0].script(text).map(|word| word.value(text));
        assert_eq!(found.as_deref(), expected, "{text}");
    }
}

#[test]
fn tells_quoting_assignments_and_redirections() {
    let text = "A=1 awk '{print $1}' \"$2\" 2>>log | rm $3";
    let script = shell::parse(text);
    let place = |it: &str| {
        let at = text.find(it).unwrap();
        let command = script.command_at(at).unwrap();
        (&text[command.words[0].span], command.word_at(at).unwrap().quoting_at(at))
    };
    assert_eq!(place("$1"), ("awk", Quoting::Single));
    assert_eq!(place("$2"), ("awk", Quoting::Double));
    assert_eq!(place("$3"), ("rm", Quoting::Bare));
    let awk = script.commands()[0];
    assert_eq!(&text[awk.assignments[0].name], "A");
    let redirect = &awk.redirects[0];
    assert_eq!((redirect.descriptor, redirect.kind), (Some(2), RedirectKind::Append));
    assert_eq!(&text[redirect.target.span], "log");
}

#[test]
fn cuts_logical_lines() {
    let lines = ["if a; then\n", "b |\n c \\\n d\n", "e <<X\nf\nX\n", "g=$(h\ni)\n", "fi"];
    let text = &*lines.concat();
    let found = shell::logical_lines(text, Span::new(0, text.len()));
    assert_eq!(found.iter().map(|line| &text[line.span]).collect::<Vec<_>>(), lines);
    assert!(text[found[2].here_document..].starts_with("f\n"));
}

#[test]
fn leaves_a_pattern_out_of_its_line_unless_it_runs() {
    let text = "case $1 in\n  a | b*) c ;;\n  $(d)) e ;;\n  f g) h ;;\nesac";
    let found = shell::logical_lines(text, Span::new(0, text.len()));
    let found: Vec<_> = found.iter().map(|line| text[line.span].trim()).collect();
    assert_eq!(found, ["case $1 in", "c ;;", "$(d)) e ;;", "f g) h ;;", "esac"]);
}

#[test]
fn knows_fence_labels() {
    assert_eq!(
        ["Bash", "console", "pwsh", "", "json"].map(Fence::of),
        [Some(Fence::Shell), Some(Fence::Session), Some(Fence::Windows), Some(Fence::Plain), None]
    );
}

#[test]
fn reads_any_mix_of_syntax_to_its_end() {
    let pieces = [
        "a",
        "é",
        " ",
        "\n",
        "\\",
        "'",
        "\"",
        "`",
        "$",
        "$(",
        "${",
        "(",
        ")",
        "{ ",
        "}",
        "<",
        ">",
        "<<a",
        "|",
        "&",
        ";",
        "#",
        "if ",
        "case ",
        "for ",
        "in ",
        "function ",
        "[[ ",
        "a=",
        "\u{a0}",
    ];
    for first in pieces {
        for second in pieces {
            for third in pieces {
                let text = [first, second, third].concat().repeat(2);
                commands(&text);
                shell::logical_lines(&text, Span::new(0, text.len()));
            }
        }
        commands(&first.repeat(5_000));
    }
    assert!(shell::parse(&"$(".repeat(100)).is_too_deep);
}
