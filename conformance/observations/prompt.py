"""What the model receives when the user invokes a skill or a command, with `options.typed` after its name.

A case's body stands between the lines `BEGIN name` and `END name`.
"""

import re
import shlex
from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code, gemini, opencode
from ..mock import Json, strings
from ..runner import Runner
from ..sandbox import Session


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    prompts = [f"/{case.name} {case.options.get('typed', '')}".strip() for case in cases]
    if runner.host is claude_code.HOST:
        turns = claude_code.converse(session, prompts, "--permission-mode=default")
        return {case.name: _facts(session, case) for _, case in zip(turns, cases, strict=True)}
    seen = {}
    for case, prompt in zip(cases, prompts, strict=True):
        if runner.host is opencode.HOST:
            session.run("run", "--title=case", f"--command={case.name}", *shlex.split(prompt)[1:])
        else:
            gemini.ask(session, prompt)
        seen[case.name] = _facts(session, case)
    return seen


def _facts(session: Session, case: Case) -> Json:
    name, typed = re.escape(case.name), case.options.get("typed")
    for text in strings(session.mock.requests):
        if found := re.search(rf"BEGIN {name}\n(.*?)\nEND {name}\b(.*)", text, re.DOTALL):
            body = found[1].replace(str(session.project), "/project")
            return {"body": body, "appended": bool(typed) and typed in found[2]}
    return {"aborted": True}
