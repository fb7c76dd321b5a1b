"""By which names Claude Code starts an agent. `options.names` are tried, and the agent holds `mark-started`."""

from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code
from ..mock import Call, Json, strings
from ..runner import Runner
from ..sandbox import Session


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    return {case.name: {"starts": [it for it in case.options["names"] if _starts(session, it)]} for case in cases}


def _starts(session: Session, name: str) -> bool:
    call = Call("Agent", {"subagent_type": name, "description": "Go", "prompt": "Go", "run_in_background": False})
    session.mock.requests.clear()
    session.mock.script = lambda _: [call] if len(session.mock.requests) == 1 else []
    claude_code.ask(session)
    return any("mark-started" in text for text in strings([it.get("system") for it in session.mock.requests]))
