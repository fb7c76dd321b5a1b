"""Whether the model is told of every skill, and with its description. The option `model` names the model."""

import re
from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code, codex
from ..mock import Json, strings
from ..runner import Runner
from ..sandbox import Session

ASK = {"claude-code": claude_code.ask, "codex": codex.ask}


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    (case,) = cases
    model = [f"--model={case.options['model']}"] if "model" in case.options else []
    sent = "\n".join(strings(session.last_request(ASK[runner.host.id](session, "hi", *model))))
    entries = re.findall(rf"^- {case.name}-\d+(.*)", sent, re.MULTILINE)
    described = sum("Prices freight" in entry for entry in entries)
    return {case.name: {"listed": len(entries), "described": described}}
