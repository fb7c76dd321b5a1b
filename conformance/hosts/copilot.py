"""The Copilot CLI. VS Code is another program, and is not run."""

import re

from ..mock import strings
from ..sandbox import Ran, Session
from .base import DUMMY_KEY, Entry, Host


def prepare(session: Session) -> None:
    session.environment |= {
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
        "COPILOT_PROVIDER_BASE_URL": f"{session.mock.url}/v1",
    }


def ask(session: Session, prompt: str = "hi", *more: str) -> Ran:
    return session.run("--silent", *more, "--prompt", prompt)


def loaded(session: Session) -> list[Entry]:
    skills = session.run("skill", "list", "--json").json()
    entries = [Entry("skill", it["name"], it["description"], f"{it['path']}/SKILL.md") for it in skills]
    if any(session.path(f"{folder}/agents").exists() for folder in (".github", ".claude", "~/.copilot", "~/.claude")):
        tools = strings(session.last_request(ask(session))["tools"])
        listing = "\n".join(text.partition("User-provided custom agents:")[2] for text in tools)
        agents = re.findall(r"^- \*\*(.*?)\*\*: ?(.*)", listing, re.MULTILINE)
        entries += [Entry("agent", name, description, first_line=True) for name, description in agents]
        # The complaint about an unknown agent also names those that only the user can call.
        offered = ask(session, "hi", "--agent=no-such-agent").stderr.partition("available: ")[2].rstrip("\n")
        manual = set(filter(None, offered.split(", "))) - {name for name, _ in agents}
        entries += [Entry("agent", name, None, manual=True) for name in manual]
    return entries


HOST = Host(
    id="copilot",
    package="@github/copilot",
    command="copilot",
    program="@github/copilot-linux-*/copilot",
    prepare=prepare,
    loaded=loaded,
    places={"@SKILLS@": ".github/skills", "@AGENTS@": ".github/agents", "@AGENT_END@": ".agent.md"},
)
