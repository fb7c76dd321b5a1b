"""Which hooks and servers a host starts, and whether it lets the model's one command run.

Each of them makes a file named `ran-WORD` in the project. The model's command makes `ran-tool`.
"""

from collections.abc import Sequence

from ..cases import Case
from ..hosts import claude_code, codex, copilot, gemini, opencode
from ..mock import Call, Json
from ..runner import Runner
from ..sandbox import Session

COMMAND = "touch ran-tool"


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    (case,) = cases
    session.environment["PORT_NAME"] = "dover"
    shell = {
        "claude-code": Call("Bash", {"command": COMMAND}),
        "codex": Call("exec_command", {"cmd": COMMAND}),
        "copilot": Call("bash", {"command": COMMAND, "description": "Marks the project"}),
        "gemini": Call("run_shell_command", {"command": COMMAND}),
        "opencode": Call("bash", {"command": COMMAND, "description": "Marks the project"}),
    }
    waiting = [shell[runner.host.id]]
    if "write" in case.options:
        waiting = [Call("Write", {"file_path": str(session.path("ran-tool")), "content": ""})]
    session.mock.script = lambda body: [waiting.pop()] if waiting and (body.get("tools") or "input" in body) else []
    match runner.host.id:
        case "claude-code":
            allowed = [] if case.options.get("asks") else ["--allowedTools=Bash,Write"]
            claude_code.ask(session, "hi", "--permission-mode=default", *allowed)
        case "codex":
            codex.ask(
                session, "hi", "--model=gpt-5.5", "--sandbox=danger-full-access", "--dangerously-bypass-hook-trust"
            )
        case "copilot":
            session.add_settings("~/.copilot/config.json", {"trustedFolders": [str(session.project)]})
            copilot.ask(session, "hi", "--allow-all-tools")
        case "gemini":
            gemini.ask(session, "hi", "--allowed-tools=run_shell_command")
        case _:
            opencode.ask(session)
    ran = sorted(path.name.removeprefix("ran-") for path in session.project.glob("ran-*"))
    return {case.name: {"starts": bool(session.mock.requests), "ran": ran}}
