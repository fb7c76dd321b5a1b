"""OpenCode."""

import json

from ..sandbox import Ran, Session
from .base import DUMMY_KEY, Entry, Host, RefusedToStart


def prepare(session: Session) -> None:
    options = {"baseURL": f"{session.mock.url}/v1", "apiKey": DUMMY_KEY}
    settings = {
        "autoupdate": False,
        "enabled_providers": ["mock"],
        "model": "mock/m",
        "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"m": {}}, "options": options}},
        "share": "disabled",
        "small_model": "mock/m",
        "snapshot": False,
    }
    session.environment |= {
        "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_PURE": "1",
        "npm_config_offline": "true",
        "npm_config_registry": session.mock.url,
    }


def ask(session: Session, prompt: str = "hi", *more: str) -> Ran:
    return session.run("run", *more, prompt)


def loaded(session: Session) -> list[Entry]:
    ran = session.run("debug", "config")
    if ran.code:
        raise RefusedToStart(ran.stderr)
    settings, skills = ran.json(), session.run("debug", "skill").json()
    return [
        *(Entry("skill", it["name"], it.get("description", ""), it["location"]) for it in skills),
        *(Entry("agent", name, it.get("description", "")) for name, it in settings.get("agent", {}).items()),
        *(Entry("command", name, it.get("description", "")) for name, it in settings.get("command", {}).items()),
    ]


HOST = Host(
    id="opencode",
    package="opencode-ai",
    command="opencode",
    program="opencode-linux-*/bin/opencode",
    prepare=prepare,
    loaded=loaded,
    places={
        "@SKILLS@": ".opencode/skills",
        "@AGENTS@": ".opencode/agents",
        "@AGENT_END@": ".md",
        "@COMMANDS@": ".opencode/commands",
    },
)
