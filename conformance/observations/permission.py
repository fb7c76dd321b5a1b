"""Whether Claude Code lets a skill's `!` command run, in the permission mode `options.mode`.

A command that is let through and then fails counts as run. The skill is invoked with ten words. A plugin is moved
out of the project first, as installing it would.
"""

from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code
from ..mock import Json, strings
from ..runner import Runner
from ..sandbox import Session


def observe(_: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    modes = [case.options.get("mode", "default") for case in cases]
    alike = [case for case, mode in zip(cases, modes, strict=True) if mode == modes[0]]
    prompts = [f"/{case.options.get('command', case.name)} a b c d e f g h i j" for case in alike]
    if session.path("plugins").exists():
        session.path("plugins").rename(session.path("~/plugins"))
    turns = claude_code.converse(session, prompts, f"--permission-mode={modes[0]}")
    return {case.name: {"command": _outcome(session, events)} for events, case in zip(turns, alike, strict=True)}


def _outcome(session: Session, events: list[Json]) -> str:
    if not session.mock.requests and any("permission check failed" in text for text in strings(events)):
        return "refused"
    if any("[run this first" in text for text in strings(session.mock.requests)):
        return "left to the model"
    return "run"
