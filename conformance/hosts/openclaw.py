"""OpenClaw."""

from ..sandbox import Session
from .base import DUMMY_KEY, Entry, Host


def prepare(session: Session) -> None:
    session.environment |= {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_NO_RESPAWN": "1"}
    provider = {
        "api": "openai-completions",
        "apiKey": DUMMY_KEY,
        "baseUrl": f"{session.mock.url}/v1",
        "models": [{"id": "m", "name": "m"}],
    }
    settings = {
        "agents": {"defaults": {"workspace": str(session.project)}},
        "models": {"providers": {"mock": provider}},
        "update": {"checkOnStart": False},
    }
    session.add_settings("~/.openclaw/openclaw.json", settings)


def loaded(session: Session) -> list[Entry]:
    skills = session.run("skills", "list", "--json").json()["skills"]
    own = ("openclaw-bundled", "openclaw-custodian", "openclaw-extra")
    return [Entry("skill", it["name"], it["description"]) for it in skills if it["source"] not in own]


HOST = Host(
    id="openclaw",
    package="openclaw",
    command="openclaw",
    program=".bin/openclaw",
    prepare=prepare,
    loaded=loaded,
    places={"@SKILLS@": "skills"},
    # It loads at most 200 skills from one folder.
    cases_in_a_project=190,
)
