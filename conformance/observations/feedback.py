"""What a host gives `skillsift hook` after an edit, and whether the answer reaches the model.

The program is `target/debug/skillsift`, so build it first.
"""

import json
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..cases import Case
from ..hosts import claude_code, codex, copilot, gemini
from ..mock import Call, Json, strings
from ..runner import Runner
from ..sandbox import HostError, Ran, Session

REPOSITORY = Path(__file__).parents[2]
PROGRAM = REPOSITORY / "target/debug/skillsift"
# The rest of an event is identifiers and times, which differ from run to run.
STABLE_KEYS = (
    "hook_event_name",
    "cwd",
    "tool_name",
    "tool_input",
    "tool_response",
    "tool_result",
    "toolName",
    "toolArgs",
)


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    (case,) = cases
    host, options = runner.host.id, case.options
    events, answers = _watch_program(session)
    set_up = {} if options.get("plugin") else _init(session, options.get("set-up-for", host))

    file = session.path(options["file"])
    file.parent.mkdir(parents=True, exist_ok=True)
    waiting = _calls(host, file, options)
    # Side requests, such as one for a title, come with no tools.
    session.mock.script = lambda request: [waiting.pop(0)] if waiting and _has_tools(request) else []
    ran = _ask(host, session, options)
    if not events.exists():
        raise HostError(f"the hook did not run: {ran.stdout[-2000:]} {ran.stderr[-2000:]}")

    event = json.loads(events.read_text())
    text = "\n".join(text for request in session.mock.requests for text in strings(request))
    facts = {
        "set_up": set_up,
        "after": file.read_text(),
        "event": {key: event[key] for key in STABLE_KEYS if key in event},
        "answer": json.loads(answers.read_text() or "null"),
        "model_was_told": sorted(set(re.findall(r"(?:warning|error)\[([a-z-]+)\]", text))),
    }
    return {case.name: json.loads(session.portable(json.dumps(facts)))}


def _watch_program(session: Session) -> tuple[Path, Path]:
    """Puts a `skillsift` on the host's path that keeps its last input and output."""
    events, answers = session.path("~/event.json"), session.path("~/answer.json")
    event, program, answer = (shlex.quote(str(path)) for path in (events, PROGRAM, answers))
    script = f'#!/bin/sh\ntee {event} | {program} "$@" | tee {answer}\n'
    session.write({"~/bin/skillsift": {"text": script, "executable": True}})
    session.environment["PATH"] = f"{session.path('~/bin')}:{session.environment['PATH']}"
    # A login shell sets its path anew.
    session.write({"~/.profile": f"PATH={shlex.quote(session.environment['PATH'])}\n"})
    return events, answers


def _init(session: Session, host: str) -> Json:
    """The hook files that `skillsift init` writes, by their paths."""
    command = [str(PROGRAM), "init", "--with", "agent-hook", "--host", host]
    subprocess.run(command, cwd=session.project, env=session.environment, capture_output=True, check=False)
    files = (file for file in session.project.glob(".*/**/*.json") if ".git" not in file.parts)
    return {str(file): json.loads(file.read_text()) for file in sorted(files)}


def _has_tools(request: Json) -> bool:
    return bool(request.get("tools")) or "input" in request


def _calls(host: str, file: Path, options: Json) -> list[Call]:
    path, text, old, new = str(file), options.get("text"), options.get("old"), options.get("new")
    if host == "codex":
        added = "".join(f"+{line}\n" for line in (text or "").splitlines())
        change = f"Add File: {path}\n{added}" if text else f"Update File: {path}\n@@\n-{old}\n+{new}\n"
        return [Call("apply_patch", f"*** Begin Patch\n*** {change}*** End Patch\n")]
    if host == "copilot":
        edit = Call("edit", {"path": path, "old_str": old, "new_str": new})
        return [Call("create", {"path": path, "file_text": text}) if text else edit]
    replacement = {"file_path": path, "old_string": old, "new_string": new}
    if text:
        return [Call("write_file" if host == "gemini" else "Write", {"file_path": path, "content": text})]
    if host == "gemini":
        return [Call("replace", {**replacement, "instruction": "Replace it."})]
    return [Call("Read", {"file_path": path}), Call("Edit", replacement)]


def _ask(host: str, session: Session, options: Json) -> Ran:
    """One turn, with the approvals that a user would give: of edits, and of the project's hook."""
    if host == "codex":
        for hook in codex.call(session, "hooks/list", {"cwds": [str(session.project)]})["data"][0]["hooks"]:
            with session.path("~/.codex/config.toml").open("a") as config:
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')
        return codex.ask(session, "hi", "--sandbox=workspace-write")
    if host == "gemini":
        return gemini.ask(session, "hi", "--approval-mode=auto_edit")
    if host == "copilot":
        session.add_settings("~/.copilot/config.json", {"trustedFolders": [str(session.project)]})
        return copilot.ask(session, "hi", "--allow-tool=write")
    plugin = [f"--plugin-dir={REPOSITORY / 'integrations/claude-code'}"] if options.get("plugin") else []
    return claude_code.ask(session, "hi", "--permission-mode=acceptEdits", *plugin)
