"""Writes a book of cases that combine bodies, `!` commands, tool lists and plugin manifests at random.

python3 -m conformance.combine [--seed N] [--count N]
"""

import argparse
import json
from collections.abc import Iterator
from random import Random

from .cases import BOOKS
from .mock import Json

BEFORE = ["", "", " ", "a", "US", "R", "USD", "-A", "=", "\\", "\\\\", "$", "(", "é", '"', "1"]
PLACEHOLDERS = ["$0", "$1", "$2", "$3", "$9", "$10", "$01", "$ARGUMENTS", "$ARGUMENTS[1]", "$ARGUMENTS[7]", "$port"]
AFTER = ["", "", " each", ".", ".5", ".50", ".md", ",5", ",000", ",0000", "k", "_x", "/day", "-$2", "+", "[0]", "é"]
AWK = [
    ["awk", "gawk", "ls | awk", "xawk"],
    [" ", " -F: ", " -F ',' ", " -v a=1 "],
    ["'{print $1}'", "'{ print $1, $2 }'", "'NR>1 {print $2}'", "'{print $1 \"x\"}'", '"{print $1}"'],
]
AROUND_COMMANDS = ["@", "x @", "x@", "(@)", "`x` @", "``x @ x``", "```\n@\n```", "<!-- @ -->", "> @"]
TYPED = ["", "a", "a b", "a b c d", "a b c d e f g h i j k"]

READING = ["ls", "pwd", "date +%F", "git status -s", "git log -1", "git branch", "git tag -l", "cat n.md", "echo 'a b'"]
ACTING = ["sh s.sh", "sh s.sh a", "git branch new", "git config user.name", "mkdir -p d", "env", "sed 1d n.md"]
WORDS = [
    "$(pwd)",
    '"a $(pwd)"',
    "$FOO",
    '"a $PWD"',
    "${FOO}",
    "../x",
    "~/x",
    "$ARGUMENTS",
    '"$0"',
    "${CLAUDE_SKILL_DIR}",
]
SHAPES = ["@", "@", "@ 2>/dev/null", "@ | head -5", "@ || true", "@ && @", "@; @", "(@)", "@ > o", "FOO=1 @"]
SHAPES += ["timeout 5 @", "LANG=C @", "if true; then @; fi", "@ | sort | uniq -c", "@ | awk 1", "@ 2>&1 | wc -l"]
RULES = ["Bash(sh *)", "Bash(sh s.sh)", "Bash(sh:*)", "Bash(git *)", "Bash(git branch:*)", "Bash(awk *)", "Read"]
RULES += ["Bash(mkdir *)", "Bash(cat *)", "Bash(sed *)", "Read(~/**)", "Bash(echo *)"]

TOOLS = {
    "claude-code": "Read Write Edit Bash Grep Glob WebFetch Task Foo read Web* LS AskUserQuestion Bash(ls) '*'",
    "copilot": "read edit search execute Read Bash Grep Write codebase editFiles runCommands Foo search/codebase",
    "gemini": "read_file write_file replace run_shell_command grep_search glob search_file_content ask_user Read",
    "opencode": "read write edit bash grep glob webfetch Bash foo",
}

PARTS = {"skills/s/SKILL.md": "s", "more/m/SKILL.md": "m", "agents/a.md": "a", "commands/c.md": "c", "more/x.md": "x"}
VALUES: list[object] = ["x", 1, True, None, ["x"], {"a": "b"}]
PLAIN_KEYS = ["version", "description", "author", "keywords", "repository", "category", "defaultEnabled", "userConfig"]
PATHS = {
    "skills": ["./more", "./more/m", "./more/m/SKILL.md", "./skills/", "more", "./none", "./../x", "./more/*"],
    "agents": ["./agents", "./agents/a.md", "./more/x.md", "more/x.md", "./none.md"],
    "commands": ["./commands", "./commands/c.md", "./more/x.md", "commands", "./none"],
}


def prompt(random: Random, host: str) -> Json:
    def line() -> str:
        if (kind := random.random()) < 0.15:
            return "".join(map(random.choice, AWK))
        if kind < 0.3:
            return random.choice(AROUND_COMMANDS).replace("@", "!`printf R`")
        return "".join(map(random.choice, (BEFORE, PLACEHOLDERS, AFTER)))

    body = "\n\n".join(line() for _ in range(random.randint(1, 6)))
    names = random.choice(["", "arguments: port day\n", "arguments: port, day\n", "arguments: [day, port]\n"])
    text = f"---\ndescription: The case @NAME@\n{names}---\nBEGIN @NAME@\n{body}\nEND @NAME@\n"
    kind = random.choice(["skill", "command"]) if host == "claude-code" else "command"
    return {"observe": "prompt", kind: text, "options": {"typed": random.choice(TYPED)}}


def permission(random: Random, _: str) -> Json:
    def simple() -> str:
        if random.random() < 0.3:
            return f"{random.choice(['echo', 'ls', 'cat', 'sh s.sh'])} {random.choice(WORDS)}"
        return random.choice(random.choice([READING, READING, ACTING]))

    first, *rest = random.choice(SHAPES).split("@")
    command = first + "".join(simple() + part for part in rest)
    rules = ", ".join(random.sample(RULES, random.randint(1, 4)))
    return {"observe": "permission", "skill": f"---\nallowed-tools: {rules}\n---\n!`{command}`\n"}


def tools(random: Random, host: str) -> Json:
    def listed() -> str:
        names = random.sample(TOOLS[host].split(), random.randint(1, 4))
        if host == "opencode":
            switches = ['"*": false'] * random.randint(0, 1) + [
                f"{it}: {random.choice(['true', 'false'])}" for it in names
            ]
            return "".join(f"\n  {it}" for it in switches)
        bare = [name.strip("'") for name in names]
        lists = [f" [{', '.join(names)}]", "".join(f"\n  - {name}" for name in names)]
        return random.choice(lists if host == "gemini" else [*lists, f' "{", ".join(bare)}"', f' "{" ".join(bare)}"'])

    keys = ["tools", "disallowedTools"][: random.randint(1, 2) if host == "claude-code" else 1]
    head = "".join(f"{key}:{listed()}\n" for key in keys)
    return {"observe": "tools", "agent": f"---\nname: @NAME@\ndescription: The case @NAME@\n{head}---\nAGENT @NAME@.\n"}


def plugin(random: Random, host: str) -> Json:
    manifest: Json = {"name": "@NAME@"}
    if random.random() < 0.6:
        manifest[random.choice(PLAIN_KEYS)] = random.choice(VALUES)
    for key in random.sample(sorted(PATHS), random.randint(0, 2)):
        paths = random.sample(PATHS[key], random.randint(1, 2))
        manifest[key] = random.choice([paths, paths[0]])
    folder, parts = {"claude-code": (".claude-plugin", PARTS), "codex": (".codex-plugin", [*PARTS][:2])}[host]
    files = {
        f"plugins/@NAME@/{it}": f"---\nname: {PARTS[it]}\ndescription: plugins/@NAME@/{it}\n---\nGo.\n" for it in parts
    }
    return {"observe": "plugins", "files": files | {f"plugins/@NAME@/{folder}/plugin.json": json.dumps(manifest)}}


# Each with its share of `--count`: a slow host, or a small space of cases, gets fewer.
KINDS = [
    (prompt, "claude-code", 1.0),
    (prompt, "opencode", 0.15),
    (permission, "claude-code", 1.0),
    (tools, "claude-code", 0.5),
    (tools, "copilot", 0.25),
    (tools, "gemini", 0.25),
    (tools, "opencode", 0.25),
    (plugin, "claude-code", 0.5),
    (plugin, "codex", 0.25),
]


def cases(seed: int, count: int) -> Iterator[Json]:
    random = Random(seed)
    for make, host, share in KINDS:
        for number in range(round(count * share)):
            yield {"name": f"{make.__name__}-{host}-{number}", "hosts": [host], **make(random, host)}


def inline(value: object) -> str:
    """`value` in TOML, on one line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {inline(member)}" for key, member in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the book `combined`, to be recorded like any other.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100, help="the number of cases of the commonest kinds")
    arguments = parser.parse_args()
    lines = "".join(f"  {inline(case)},\n" for case in cases(arguments.seed, arguments.count))
    command = f"python3 -m conformance.combine --seed {arguments.seed} --count {arguments.count}"
    (BOOKS / "combined.toml").write_text(f"# Written by `{command}`.\n\ncase = [\n{lines}]\n")


if __name__ == "__main__":
    main()
