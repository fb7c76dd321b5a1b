"""What comes of a hook or a permission rule when the model runs `options.command`, which makes `ran`.

A hook that has something to tell prints `TOLD`. Its case spells that `TO""LD`, since the host may quote the command.
"""

from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code
from ..mock import Call, Json, strings
from ..runner import Runner
from ..sandbox import Session


def observe(_: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    (case,) = cases
    waiting = [Call("Bash", {"command": case.options.get("command", "touch ran")})]
    session.mock.script = lambda request: [waiting.pop()] if waiting and request.get("tools") else []
    claude_code.ask(session, "hi", "--permission-mode=default", "--allowedTools=Bash")
    told = any("TOLD" in text for text in strings(session.mock.requests))
    return {case.name: {"ran": session.path("ran").exists(), "told": told}}
