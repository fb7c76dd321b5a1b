"""Gemini CLI."""

import hashlib
import re

from ..mock import strings
from ..sandbox import Ran, Session
from .base import DUMMY_KEY, Entry, Host


def prepare(session: Session) -> None:
    session.environment |= {
        "GEMINI_API_KEY": DUMMY_KEY,
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "GEMINI_TELEMETRY_ENABLED": "false",
        "GOOGLE_GEMINI_BASE_URL": session.mock.url,
    }
    settings = {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "telemetry": {"enabled": False},
    }
    session.add_settings("~/.gemini/settings.json", settings)
    session.add_settings("~/.gemini/trustedFolders.json", {str(session.project): "TRUST_FOLDER"})
    if not session.path("~/.gemini/acknowledgments/agents.json").exists():
        session.add_settings("~/.gemini/acknowledgments/agents.json", {str(session.project): _approvals(session)})


def _approvals(session: Session) -> dict[str, str]:
    """A project's agent loads once the user has approved its text, under its name."""
    approvals = {}
    for path in sorted(session.path(".gemini/agents").rglob("*"), reverse=True):
        if path.is_file():
            text = path.read_bytes().decode(errors="replace")
            for name in [path.stem, *re.findall(r"\bname\W+([\w-]+)", text[:4000])]:
                approvals[name] = hashlib.sha256(text.encode()).hexdigest()
    return approvals


def ask(session: Session, prompt: str = "hi", *more: str) -> Ran:
    return session.run("--model=gemini-2.5-flash", *more, "--prompt", prompt)


def loaded(session: Session) -> list[Entry]:
    system = "\n".join(strings(session.last_request(ask(session))["systemInstruction"]))
    skill = r"<skill>\s*<name>(.*?)</name>\s*<description>(.*?)</description>\s*<location>(.*?)</location>"
    entries = [Entry("skill", *facts) for facts in re.findall(skill, system, re.DOTALL)]
    agents = re.findall(r"^- (\S+) -> ?(.*)", system, re.MULTILINE)
    return entries + [Entry("agent", name, description, first_line=True) for name, description in agents]


HOST = Host(
    id="gemini",
    package="@google/gemini-cli",
    command="gemini",
    program=".bin/gemini",
    prepare=prepare,
    loaded=loaded,
    places={"@SKILLS@": ".gemini/skills", "@AGENTS@": ".gemini/agents", "@AGENT_END@": ".md"},
)
