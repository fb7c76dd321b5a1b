//! Each limit on a manifest holds at its boundary and one past it, in the unit that its host counts.

use skillsift_hosts::Severity;

use crate::project::{Content, Project};

/// Two UTF-16 units, and one code point.
const EMOJI: &str = "😀";
const APP: &str = r#""manifest":1,"app":{"id":"depot","name":"Depot","version":"1"}"#;
const HEADER: &str = "---\nname: stock\ndescription: Counts stock. Use before ordering.\n";
const AGENT: &str = "schema_version: \"1\"\nkind: agent\nid: agent-a\nname: A\n";
const PLUGIN: &str = "schema_version: \"1\"\nkind: content_plugin\nid: plugin-a\nname: A\nversion: v\ndescription: D\nskills: ./skills\n";

type Files = Vec<(String, String)>;

fn file(path: &str, text: String) -> Files {
    vec![(path.to_owned(), text)]
}

#[track_caller]
fn holds(host: &str, limit: usize, build: impl Fn(usize) -> Files) {
    holds_as(Severity::Error, host, limit, build);
}

/// The files that `build` makes for a size give no such finding at `limit`, and one just past it.
#[track_caller]
fn holds_as(severity: Severity, host: &str, limit: usize, build: impl Fn(usize) -> Files) {
    let errors = |size| {
        let mut project = Project::default();
        project.set_hosts(host);
        let files = build(size).into_iter();
        project
            .files
            .extend(files.map(|(path, text)| (path, Content::Text { text, executable: false })));
        let errors = project.check().into_iter().filter(|finding| finding.severity == severity);
        errors.map(|finding| finding.message).collect::<Vec<_>>()
    };
    assert_eq!(errors(limit), [""; 0], "at {limit}");
    let past = errors(limit + 1);
    assert_eq!(past.len(), 1, "past {limit}: {past:?}");
}

fn in_utf16(units: usize) -> String {
    EMOJI.repeat(units / 2) + &"a".repeat(units % 2)
}

fn each(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn wire(keys: String) -> Files {
    file("wire.json", format!("{{{APP},{keys}}}"))
}

fn wire_skill(text: String) -> Files {
    wire(format!("\"skill\":{}", serde_json::Value::String(text)))
}

#[test]
fn wire_manifest() {
    let app = |id: &str, name: &str, version: &str| {
        file(
            "wire.json",
            format!(
                r#"{{"manifest":1,"app":{{"id":"{id}","name":"{name}","version":"{version}"}}}}"#
            ),
        )
    };
    holds("wire", 32, |size| app(&"a".repeat(size), "A", "1"));
    holds("wire", 200, |size| app("a", &in_utf16(size), "1"));
    holds("wire", 64, |size| app("a", "A", &"1".repeat(size)));
    // Blanks at the ends count too.
    holds("wire", 16_000, |size| wire(format!(r#""instructions":"{}\n""#, in_utf16(size - 1))));
    holds("wire", 64_000, |size| {
        wire_skill(format!("{HEADER}---\n{}\n", in_utf16(size - HEADER.len() - 5)))
    });
    holds("wire", 64, |size| {
        wire(format!(r#""tools":[{{"name":"{}"}}]"#, "a".repeat(size - "depot_".len())))
    });
    for (key, limit) in [("tools", 100), ("objects", 50), ("actions", 32), ("ui", 8)] {
        holds("wire", limit, |size| {
            wire(format!(r#""{key}":[{}]"#, each(size, ",", |n| format!(r#"{{"name":"t{n}"}}"#))))
        });
    }
    holds("wire", 32, |size| {
        wire(format!(r#""base_tools":[{}]"#, each(size, ",", |n| format!("\"t{n}\""))))
    });
    for (limit, shape) in
        [(1 << 20, r#""objects":[{"a":"@"}]"#), (2 << 20, r#""ui":[{"html":"@"}]"#)]
    {
        let frame = wire(shape.replace('@', ""))[0].1.len();
        holds("wire", limit, |size| {
            wire(format!("\n  {}", shape.replace('@', &"a".repeat(size - frame))))
        });
    }
}

#[test]
fn wire_frontmatter() {
    let with = |lines: String| wire_skill(format!("{HEADER}{lines}\n---\n"));
    holds("wire", 64, |size| {
        wire_skill(HEADER.replace("name: stock", &format!("name: {}", "a".repeat(size))) + "---\n")
    });
    holds("wire", 1024, |size| {
        wire_skill(format!("---\nname: a\ndescription: {}\n---\n", EMOJI.repeat(size)))
    });
    for (key, limit) in [("license:", 500), ("compatibility:", 500), ("metadata:\n  a:", 1024)] {
        holds("wire", limit, |size| with(format!("{key} {}", EMOJI.repeat(size))));
    }
    holds("wire", 64, |size| {
        with(format!("metadata:{}", each(size, "", |n| format!("\n  k{n}: v"))))
    });
    holds("wire", 16_000, |size| with(format!("#{}", in_utf16(size - (HEADER.len() - 4) - 1))));
}

#[test]
fn twisp() {
    let action = |fields: String| {
        file(
            "a.graphql",
            format!(
                "mutation {{ actions {{ createAction(input: {{ name: \"a\" {fields} }}) {{ actionId }} }} }}"
            ),
        )
    };
    let example = |_| r#"{ situation: "A", resolution: "B" }"#.to_owned();
    holds("twisp", 20, |size| {
        action(format!("kind: \"skill\" skill: {{ examples: [{}] }}", each(size, " ", example)))
    });
    let preload = |n| format!("{{ name: \"s{n}\", preload: true }}");
    holds("twisp", 8, |size| {
        action(format!(
            "kind: \"agent\" skills: [{{ name: \"z\", preload: false }} {}]",
            each(size, " ", preload)
        ))
    });
}

/// `text` with another value for `key`.
fn set(text: &str, key: &str, value: &str) -> String {
    let others = text.lines().filter(|line| !line.starts_with(&format!("{key}:")));
    others.map(|line| format!("{line}\n")).collect::<String>() + &format!("{key}: {value}\n")
}

fn padded(start: &str, size: usize) -> String {
    start.to_owned() + &"a".repeat(size - start.len())
}

#[test]
fn a13n_skills_and_roles() {
    let skill = |keys: String| file(".agents/skills/a/SKILL.md", format!("---\n{keys}---\n"));
    let keys = "name: a\ndescription: D\n";
    holds("a13n", 256, |size| skill(set(keys, "name", &EMOJI.repeat(size))));
    holds("a13n", 16_384, |size| {
        skill(set(keys, "description", &format!("a\n  {}", EMOJI.repeat(size - 2))))
    });
    holds("a13n", 16_384, |size| skill(format!("{keys}#{}\n", EMOJI.repeat(size - 1))));
    holds("a13n", 256, |size| skill(keys.to_owned() + &"#\n".repeat(size - 4)));

    let role = |keys: String| {
        [
            file("a13n-harness-ui.yaml", String::new()),
            file("subagents/a.md", format!("---\n{keys}---\n")),
        ]
        .concat()
    };
    for (key, start, limit) in [("name", "a", 63), ("id", "subagent-", 128), ("tools", "t", 128)] {
        holds("a13n", limit, |size| role(set(keys, key, &padded(start, size))));
    }
    for (key, limit) in [("description", 4096), ("instruction", 16_384)] {
        holds("a13n", limit, |size| role(set(keys, key, &EMOJI.repeat(size))));
    }
}

#[test]
fn a13n_agents() {
    let agent = |key: &str, value: String| file("agents/a.yaml", set(AGENT, key, &value));
    let list =
        |size, item: &str| format!("[{}]", each(size, ",", |n| item.replace('@', &n.to_string())));
    holds("a13n", 128, |size| agent("id", padded("agent-", size)));
    holds("a13n", 256, |size| agent("name", EMOJI.repeat(size)));
    holds("a13n", 128, |size| agent("capabilities", list(size, "{capability: c@}")));
    holds("a13n", 256, |size| agent("subagents", list(size, "{markdown: subagent-r@}")));
    holds("a13n", 128, |size| {
        agent(
            "capabilities",
            format!("[{{capability: skills, configuration: {{roots: {}}}}}]", list(size, "/r@")),
        )
    });
    holds("a13n", 64, |size| agent("tool_search", "[".repeat(size - 1) + &"]".repeat(size - 1)));
    // The root, and five keys with their values, make eleven nodes.
    holds("a13n", 100_000, |size| agent("tool_search", list(size - 11, "1")));
    holds("a13n", 1 << 20, |size| {
        file("agents/a.yaml", format!("{AGENT}{}", padded("#", size - AGENT.len())))
    });
}

#[test]
fn a13n_plugins() {
    let plugin = |text: String| {
        [file("a/.a13n-plugin/plugin.yaml", text), file("a/skills/keep", String::new())].concat()
    };
    holds("a13n", 128, |size| plugin(set(PLUGIN, "id", &padded("plugin-", size))));
    for (key, limit) in [("name", 256), ("version", 128), ("description", 4096)] {
        holds("a13n", limit, |size| plugin(set(PLUGIN, key, &EMOJI.repeat(size))));
    }
    let with = |sizes: Vec<usize>| {
        let files = sizes
            .into_iter()
            .enumerate()
            .map(|(n, size)| (format!("a/data/{n}"), "a".repeat(size)));
        plugin(PLUGIN.to_owned()).into_iter().chain(files).collect()
    };
    holds("a13n", 4096, |size| with(vec![0; size - 2]));
    holds("a13n", 16 << 20, |size| with(vec![size]));
    holds("a13n", 64 << 20, |size| {
        with(vec![16 << 20, 16 << 20, 16 << 20, size - (48 << 20) - PLUGIN.len()])
    });

    let marketplace = |name: &str, count: usize| {
        let entries = each(count, "", |n| format!("\n  - path: ./p{n}"));
        let own = |n| {
            let manifest = set(PLUGIN, "id", &format!("plugin-{n}"));
            [
                (format!("p{n}/.a13n-plugin/plugin.yaml"), manifest),
                (format!("p{n}/skills/keep"), String::new()),
            ]
        };
        let text = format!("schema_version: \"1\"\nname: {name}\nplugins:{entries}\n");
        (0..count).flat_map(own).chain(file(".agents/plugins/marketplace.yaml", text)).collect()
    };
    holds("a13n", 256, |size| marketplace(&EMOJI.repeat(size), 1));
    holds("a13n", 256, |size| marketplace("A", size));
}

#[test]
fn clawhub_slugs() {
    holds("clawhub", 96, |size| {
        file(&format!("{}/SKILL.md", "a".repeat(size)), format!("{HEADER}---\n"))
    });
    // The lower limit of three, counted downwards.
    holds("clawhub", 0, |short| {
        file(&format!("{}/SKILL.md", "a".repeat(3 - short)), format!("{HEADER}---\n"))
    });
}

#[test]
fn clawhub_bodies() {
    let skill = |body: String| file("stock/SKILL.md", format!("{HEADER}---\n{body}"));
    holds_as(Severity::Warning, "clawhub", 0, |short| skill("invoices ".repeat(28 - short)));
    holds_as(Severity::Warning, "clawhub", 0, |short| {
        skill("a ".repeat(40) + &"a".repeat(100 - short))
    });
}

#[test]
fn codex_skill_metadata() {
    let metadata = |text: String| file("a/agents/openai.yaml", text);
    let tool = |keys: String| metadata(format!("dependencies:\n  tools:\n    - {{ {keys} }}"));
    for (key, limit) in
        [("display_name", 64), ("short_description", 1024), ("default_prompt", 1024)]
    {
        holds_as(Severity::Warning, "codex", limit, |size| {
            metadata(format!("interface:\n  {key}: {}", EMOJI.repeat(size)))
        });
    }
    for (keys, limit) in [
        ("value: a, type", 64),
        ("type: a, value", 1024),
        ("type: a, value: a, transport", 64),
        ("type: a, value: a, url", 1024),
    ] {
        holds_as(Severity::Warning, "codex", limit, |size| {
            tool(format!("{keys}: {}", EMOJI.repeat(size)))
        });
    }
    holds("codex", 65_535, |port| {
        tool(format!("type: a, value: a, oauth: {{ callbackPort: {port} }}"))
    });
}
