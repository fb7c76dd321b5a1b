"""Claude Code."""

import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from itertools import takewhile

from ..mock import Json, strings
from ..sandbox import HostError, Ran, Session
from .base import DUMMY_KEY, Entry, Host


def prepare(session: Session) -> None:
    session.environment |= {
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": session.mock.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "DISABLE_TELEMETRY": "1",
    }
    session.add_settings("~/.claude.json", {"projects": {str(session.project): {"hasTrustDialogAccepted": True}}})


def ask(session: Session, prompt: str = "hi", *more: str) -> Ran:
    """One turn. Each folder in the project's `plugins` is loaded as a plugin."""
    messages = [
        {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}},
        {"type": "user", "message": {"role": "user", "content": prompt}},
    ]
    return session.run(*_options(session), *more, stdin="".join(json.dumps(it) + "\n" for it in messages))


def converse(session: Session, prompts: Iterable[str], *more: str) -> Iterator[list[Json]]:
    """The events of each prompt, in one process. Each starts afresh, and `mock.requests` holds its requests alone."""
    with session.start(*_options(session), *more, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        lines = (json.loads(line) for line in process.stdout if line.startswith(b"{"))
        for prompt in prompts:
            for content in ("/clear", prompt):
                session.mock.requests.clear()
                message = {"type": "user", "message": {"role": "user", "content": content}}
                process.stdin.write(json.dumps(message).encode() + b"\n")
                process.stdin.flush()
                events = list(takewhile(lambda one: one["type"] != "result", lines))
            yield events


def _options(session: Session) -> list[str]:
    folders = [folder for base in (session.project, session.home) for folder in sorted(base.glob("plugins/*"))]
    plugins = [f"--plugin-dir={folder}" for folder in folders]
    return ["-p", "--input-format=stream-json", "--output-format=stream-json", "--verbose", *plugins]


def event(ran: Ran, kind: str) -> Json:
    """The first event of this type or subtype. `init` has the tools, the plugins and their errors."""
    for one in ran.events():
        if kind in (one["type"], one.get("subtype")):
            return one
    raise HostError(f"no `{kind}` event: {ran.stderr[-2000:]}")


def skill_listing(request: Json) -> str:
    """The part of a request that lists skills for the model."""
    parts = (text.partition("with the Skill tool:")[2] for text in strings(request["messages"]))
    return next(filter(None, parts), "")


def loaded(session: Session) -> list[Entry]:
    session.environment["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "9000000"
    ran = ask(session)
    menu = event(ran, "control_response")["response"]["response"]
    listing = skill_listing(session.last_request(ran))
    listed = dict(re.findall(r"^- (\S+?)(?: \(.*?\))?: (.*)", listing, re.MULTILINE))
    entries = [Entry("agent", agent["name"], agent["description"]) for agent in menu["agents"]]
    # The menu does not tell a skill from a command.
    for command in menu["commands"]:
        names = [command["name"], *command.get("aliases", [])]
        description = re.sub(r" \((project|user)\)\Z", "", command["description"])
        if ":" in names[0]:
            description = description.removeprefix(f"({names[0].partition(':')[0]}) ")
        is_listed = any([listed.pop(name, None) is not None for name in names])
        alias = next(iter(names[1:]), None)
        entries.append(Entry("skill", names[0], description, alias=alias, manual=not is_listed))
    return entries + [Entry("skill", name, None, manual=False) for name in listed]


HOST = Host(
    id="claude-code",
    package="@anthropic-ai/claude-code",
    command="claude",
    program="@anthropic-ai/claude-code-linux-*/claude",
    prepare=prepare,
    loaded=loaded,
    places={
        "@SKILLS@": ".claude/skills",
        "@AGENTS@": ".claude/agents",
        "@AGENT_END@": ".md",
        "@COMMANDS@": ".claude/commands",
    },
)
