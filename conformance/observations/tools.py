"""The tools that an agent is offered when the model hands it a task. Its prompt is `AGENT name.`"""

import re
from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code, copilot, gemini, opencode
from ..mock import Call, Json, strings
from ..runner import Runner
from ..sandbox import Session

AGENTS_AT_ONCE = 12
MARK = re.compile(r"AGENT (\S+)\.")


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    seen: dict[str, Json] = {}
    for start in range(0, len(cases), AGENTS_AT_ONCE):
        names = [case.name for case in cases[start : start + AGENTS_AT_ONCE]]
        _delegate(runner, session, names)
        offered = {name: request for request in reversed(session.mock.requests) if (name := _agent(request))}
        seen |= {name: {"tools": _tools(offered[name])} if name in offered else {"refused": True} for name in names}
    return seen


def _delegate(runner: Runner, session: Session, names: Sequence[str]) -> None:
    task = {"description": "A task", "prompt": "Go"}
    calls = {
        "claude-code": [Call("Agent", task | {"subagent_type": it, "run_in_background": False}) for it in names],
        "copilot": [Call("task", task | {"agent_type": it, "name": it, "mode": "sync"}) for it in names],
        "gemini": [Call("invoke_agent", {"agent_name": it, "prompt": "Go"}) for it in names],
        "opencode": [Call("task", task | {"subagent_type": it}) for it in names],
    }
    waiting = [calls[runner.host.id]]

    def script(request: Json) -> Sequence[Call]:
        if _agent(request):
            return [Call("complete_task", {"result": "ok"})] if runner.host is gemini.HOST else []
        return waiting.pop() if waiting and request.get("tools") else []

    session.mock.script = script
    if runner.host is claude_code.HOST:
        claude_code.ask(session, "hi", "--permission-mode=default")
    elif runner.host is gemini.HOST:
        # Without a user to ask, it otherwise offers no tool that needs approval. The mock calls none.
        gemini.ask(session, "hi", "--approval-mode=yolo")
    else:
        (copilot if runner.host is copilot.HOST else opencode).ask(session)


def _agent(request: Json) -> str | None:
    prompt = [request.get("system"), request.get("systemInstruction"), request.get("messages", [])[:2]]
    found = MARK.search("\n".join(strings(prompt)))
    return found[1] if found else None


def _tools(request: Json) -> list[str]:
    groups = (tool.get("functionDeclarations", [tool.get("function", tool)]) for tool in request.get("tools", []))
    names = {tool["name"] for group in groups for tool in group}
    for text in strings(request.get("messages")):
        if deferred := re.search(r"deferred tools are now available.*?:\n((?:\w+\n?)+)", text, re.DOTALL):
            names |= set(deferred[1].split())
    return sorted(names)
