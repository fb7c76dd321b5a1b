"""Which instruction and rule files reach the model as a session starts. Each holds a word `mark-NAME`."""

import re
from collections.abc import Callable, Sequence

from ..cases import Case
from ..hosts import claude_code, codex, copilot, gemini, opencode
from ..mock import Json, strings
from ..runner import Runner
from ..sandbox import Ran, Session

ASK: dict[str, Callable[[Session], Ran]] = {
    host.HOST.id: host.ask for host in (claude_code, codex, copilot, gemini, opencode)
}


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    request = session.last_request(ASK[runner.host.id](session))
    marks = sorted(set(re.findall(r"\bmark-([a-z0-9]+)", "\n".join(strings(request)))))
    return {case.name: {"marks": marks} for case in cases}
