//! Each host's limits, at the boundary and one past it. The numbers here come from the hosts'
//! sources, not from `crates/hosts/data`, so that a slip in either place shows.

use std::fs;

use crate::sandbox::{Sandbox, skill};

const MIB: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
enum Unit {
    CodePoints,
    Utf16,
    Bytes,
    /// The value can only be ASCII, or the host does not say what it counts.
    Ascii,
}

use Unit::{Ascii, Bytes, CodePoints, Utf16};

/// Text of `size` units, whose size in the other units differs. Its letter, U+10428, is lower case
/// and takes two UTF-16 units or four bytes.
fn text(size: usize, unit: Unit) -> String {
    let (letters, weight) = match unit {
        CodePoints => (8, 1),
        Utf16 => (8, 2),
        Bytes => (8, 4),
        Ascii => (0, 0),
    };
    "\u{10428}".repeat(letters) + &"a".repeat(size - letters * weight)
}

/// `lay_out` makes a project of a given size. At `limit` no finding names that number, and one past
/// it a finding does.
#[track_caller]
fn holds(host: &str, limit: usize, lay_out: impl Fn(&Sandbox, usize)) {
    let messages = |size| {
        let sandbox = Sandbox::new();
        lay_out(&sandbox, size);
        let ran = sandbox.run(&[
            "check",
            "--user",
            "--host",
            host,
            "--format",
            "json",
            "--ignore",
            "screening",
        ]);
        let findings = ran.json()["findings"].take();
        let messages =
            findings.as_array().unwrap().iter().map(|one| one["message"].as_str().unwrap());
        messages.map(|message| message.replace(',', "")).collect::<Vec<_>>()
    };
    let names_limit = |messages: &[String]| {
        messages.iter().any(|message| {
            let numbers = message.split([' ', ':', ';']).filter_map(|word| word.parse().ok());
            // The first number is the size that was found.
            numbers.skip(1).any(|number: usize| number == limit)
        })
    };
    let (at, past) = (messages(limit), messages(limit + 1));
    assert!(!names_limit(&at), "{host} at {limit}: {at:?}");
    assert!(names_limit(&past), "{host} past {limit}: {past:?}");
}

#[test]
fn lengths_of_values() {
    for (host, key, limit, unit) in [
        ("agent-skills", "name", 64, CodePoints),
        ("agent-skills", "description", 1024, CodePoints),
        ("agent-skills", "compatibility", 500, CodePoints),
        ("claude-code", "description", 1536, Ascii),
        ("codex", "name", 64, CodePoints),
        ("codex", "description", 1024, CodePoints),
        ("copilot", "name", 64, Ascii),
        ("copilot", "description", 1024, Utf16),
        ("cursor", "name", 64, Ascii),
        ("cursor", "description", 1024, Ascii),
        ("agentty", "name", 64, Ascii),
        ("agentty", "description", 300, Bytes),
        ("agentty", "description", 1024, Bytes),
        ("agentty", "compatibility", 500, Bytes),
        ("wire", "name", 64, Ascii),
        ("wire", "description", 1024, CodePoints),
        ("wire", "license", 500, CodePoints),
        ("wire", "compatibility", 500, CodePoints),
        ("a13n", "name", 256, CodePoints),
        ("a13n", "description", 16_384, CodePoints),
        ("claude-api", "name", 64, Ascii),
        ("claude-api", "description", 1024, Ascii),
        ("claude-api", "compatibility", 500, CodePoints),
    ] {
        holds(host, limit, |sandbox, size| {
            let usual = skill("rates", "", "Go.");
            let others = usual.lines().skip(1).filter(|line| !line.starts_with(key));
            let others = others.collect::<Vec<_>>().join("\n");
            sandbox
                .write("rates/SKILL.md", format!("---\n{key}: {}\n{others}\n", text(size, unit)));
        });
    }
}

#[test]
fn limits_of_a_claude_code_agent() {
    let agent = |keys: String| format!("---\ndescription: Use to plan.\n{keys}\n---\nPlan.\n");
    let path = ".claude/agents/planner.md";
    holds("claude-code", 256, |sandbox, size| {
        sandbox.write(path, agent(format!("name: {}", text(size, Ascii))));
    });
    holds("claude-code", 32, |sandbox, size| {
        let names: Vec<_> = (0..size).map(|index| format!("s{index}")).collect();
        sandbox.write(path, agent(format!("name: planner\nskills: [{}]", names.join(", "))));
    });
    holds("claude-code", 1_000_000, |sandbox, size| {
        sandbox.write(path, agent(format!("name: planner\nautoCompactWindow: {size}")));
    });
}

#[test]
fn sizes_of_files() {
    for (host, path, limit) in [
        ("agentty", ".agentty/skills/rates/SKILL.md", 65_536),
        ("agentty", ".agentty/agents/rates.md", 32_768),
        ("openclaw", "skills/rates/SKILL.md", 256_000),
    ] {
        holds(host, limit, |sandbox, size| {
            let rest = size - skill("rates", "", "").len();
            sandbox.write(path, skill("rates", "", &text(rest, Bytes)));
        });
    }
}

fn add_skills(sandbox: &Sandbox, root: &str, indices: std::ops::Range<usize>) {
    for name in indices.map(|index| format!("s{index}")) {
        sandbox.write(&format!("{root}/{name}/SKILL.md"), skill(&name, "", "Go."));
    }
}

#[test]
fn numbers_of_skills_and_agents() {
    holds("agentty", 64, |sandbox, size| {
        // A second copy of a name takes no place.
        add_skills(sandbox, ".agentty/skills", 0..40);
        add_skills(sandbox, ".agents/skills", 30..size);
    });
    holds("agentty", 32, |sandbox, size| {
        for index in 0..size {
            sandbox.write(
                &format!(".agentty/agents/a{index}.md"),
                "---\ndescription: Hm.\n---\nGo.\n",
            );
        }
    });
    holds("a13n", 512, |sandbox, size| {
        add_skills(sandbox, ".agents/skills", 0..256);
        add_skills(sandbox, "../home/.agents/skills", 256..size);
    });
    holds("openclaw", 150, |sandbox, size| {
        add_skills(sandbox, "skills", 0..size);
        sandbox.write("skills/a/SKILL.md", skill("a", "disable-model-invocation: true\n", "Go."));
    });
    holds("openclaw", 200, |sandbox, size| {
        add_skills(sandbox, "skills", 0..size);
        add_skills(sandbox, ".agents/skills", 1000..1010);
    });
}

#[test]
fn a_plugin_is_not_held_to_the_caps_of_a_root_that_it_happens_to_fill() {
    let sandbox = Sandbox::new();
    add_skills(sandbox.write("SOUL.md", ""), "skills", 0..201);
    let code = || sandbox.run(&["check", "--select", "catalog-overflow"]).code;
    assert_eq!(code(), 1);
    sandbox.write(".claude-plugin/plugin.json", r#"{ "name": "freight" }"#);
    assert_eq!(code(), 0);
}

#[test]
fn contents_of_a_root() {
    let root = ".agents/skills";
    let fill = |sandbox: &Sandbox, folder: &str, count: usize, with_folders: bool| {
        add_skills(sandbox, root, 0..1);
        fs::create_dir_all(sandbox.path(&format!("{root}/.hidden/a"))).unwrap();
        for index in 0..count {
            let path = sandbox.path(&format!("{root}/{folder}/x{index}"));
            if with_folders { fs::create_dir_all(path) } else { fs::write(path, "") }.unwrap();
        }
    };
    holds("a13n", 256, |sandbox, size| fill(sandbox, ".", size - 1, false));
    holds("openclaw", 300, |sandbox, size| fill(sandbox, ".", size - 1, true));
    // The root and the skill's folder count; then the skill, the hidden folder and `SKILL.md`.
    holds("codex", 2000, |sandbox, size| fill(sandbox, "s0", size - 2, true));
    holds("codex", 20_000, |sandbox, size| fill(sandbox, "s0", size - 3, false));
}

#[test]
fn contents_of_a_bundle() {
    let main = skill("rates", "", "Go.");
    let with_files = |sandbox: &Sandbox, folder: &str, sizes: &[usize]| {
        sandbox.write("rates/SKILL.md", &main);
        for (index, &size) in sizes.iter().enumerate() {
            let path = format!("rates/{folder}/{index}.dat");
            let file = fs::File::create(sandbox.write(&path, "").path(&path)).unwrap();
            file.set_len(size as u64).unwrap();
        }
    };
    holds("agentty", 128, |sandbox, size| with_files(sandbox, ".git", &vec![0; size - 1]));
    holds("agentty", 32, |sandbox, size| {
        with_files(sandbox, "a/b", &vec![0; size]);
        with_files(sandbox, "a/b/too-deep", &[0]);
        with_files(sandbox, ".hidden", &[0]);
    });
    for (host, limit) in [("agentty", 2 * MIB), ("clawhub", 10 * MIB)] {
        holds(host, limit, |sandbox, size| with_files(sandbox, "assets", &[size]));
    }
    for (host, limit) in [("agentty", 8 * MIB), ("claude-api", 30 * MIB), ("clawhub", 50 * MIB)] {
        holds(host, limit, |sandbox, size| {
            let (half, rest) = (limit / 2, size - limit / 2 - main.len());
            with_files(sandbox, "assets", &[half, rest]);
        });
    }
}

#[test]
fn depths_below_a_root() {
    for (host, root, limit) in [
        ("claude-code", ".claude/skills", 1),
        ("codex", ".codex/skills", 6),
        ("copilot", ".github/skills", 1),
        ("gemini", ".gemini/skills", 1),
        ("openclaw", ".agents/skills", 6),
        ("wamp", ".agents/skills", 1),
        ("agentty", ".agentty/skills", 4),
        ("a13n", ".agents/skills", 1),
    ] {
        let is_too_deep = |depth: usize| {
            let sandbox = Sandbox::new();
            let path = format!("{root}/{}rates/SKILL.md", "group/".repeat(depth - 1));
            sandbox.write(&path, skill("rates", "", "Go."));
            let ran =
                sandbox.run(&["check", "--host", host, "--format", "json", "--select", "load"]);
            ran.json()["findings"][0].is_object()
        };
        assert_eq!((is_too_deep(limit), is_too_deep(limit + 1)), (false, true), "{host}");
    }
}
