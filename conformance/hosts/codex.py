"""Codex."""

import json
import re
import subprocess
from typing import Any

from ..mock import Json, strings
from ..sandbox import HostError, Ran, Session
from .base import DUMMY_KEY, Entry, Host


def prepare(session: Session) -> None:
    session.environment |= {"CODEX_HOME": str(session.home / ".codex"), "MOCK_KEY": DUMMY_KEY}
    provider = f'name = "mock", base_url = "{session.mock.url}/v1", env_key = "MOCK_KEY", wire_api = "responses"'
    settings = [
        'model_provider = "mock"',
        f"model_providers.mock = {{ {provider} }}",
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "feedback.enabled = false",
        'otel.metrics_exporter = "none"',
        f'projects."{session.project}".trust_level = "trusted"',
    ]
    path = session.path("~/.codex/config.toml")
    session.write({"~/.codex/config.toml": "\n".join([*settings, path.read_text() if path.exists() else ""])})


def ask(session: Session, prompt: str = "hi", *more: str) -> Ran:
    return session.run("exec", "--json", *more, prompt)


def call(session: Session, method: str, parameters: Json) -> Any:
    """One request to the app server, which needs no model."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "conformance", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": method, "params": parameters},
    ]
    with session.start("app-server", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdin and server.stdout
        server.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
        server.stdin.flush()
        answer: Json = next((it for it in map(json.loads, server.stdout) if it.get("id") == 2), {})
    if "result" not in answer:
        raise HostError(f"{method}: {answer.get('error', 'no answer')}")
    return answer["result"]


def loaded(session: Session) -> list[Entry]:
    skills = call(session, "skills/list", {"cwds": [str(session.project)], "forceReload": True})["data"][0]["skills"]
    entries = [Entry("skill", it["name"], it["description"], it["path"]) for it in skills if it["enabled"]]
    files = [file for base in (session.project, session.home) for file in base.glob(".codex/agents/**/*.*")]
    if written := "".join(file.read_text(errors="replace") for file in files):
        request = session.last_request(ask(session))
        roles = "\n".join(text.partition("Available roles:")[2] for text in strings(request))
        for name, description in re.findall(r"^([^\n]+): \{\n(.*?)\n\}", roles, re.MULTILINE | re.DOTALL):
            # Codex's own roles are listed as soon as there is another.
            if f'"{name}"' in written:
                entries.append(Entry("agent", name, description.partition("\n")[0], first_line=True))
    return entries


HOST = Host(
    id="codex",
    package="@openai/codex",
    command="codex",
    program="@openai/codex-linux-*/vendor/*/bin/codex",
    prepare=prepare,
    loaded=loaded,
    places={"@SKILLS@": ".agents/skills"},
)
