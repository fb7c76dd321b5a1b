"""Which files of a plugin load. The plugin lies in `plugins/NAME`, and a file's description is its path."""

import json
import shutil
from collections.abc import Sequence

from ..cases import Case
from ..hosts import codex, gemini
from ..mock import Json
from ..runner import Runner
from ..sandbox import HostError, Session


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    if runner.host is codex.HOST:
        entries = [{"name": case.name, "source": f"./plugins/{case.name}"} for case in cases]
        session.write({".agents/plugins/marketplace.json": json.dumps({"name": "cases", "plugins": entries})})
        if (ran := session.run("plugin", "marketplace", "add", str(session.project))).code:
            raise HostError(ran.stderr)
        for case in cases:
            session.run("plugin", "add", f"{case.name}@cases")
    elif runner.host is gemini.HOST:
        shutil.copytree(session.path("plugins"), session.path("~/.gemini/extensions"))
    loaded = {word for entry in runner.host.loaded(session) for word in (entry.description or "").split()}
    return {case.name: {"loaded": sorted(loaded & case.files.keys())} for case in cases}
