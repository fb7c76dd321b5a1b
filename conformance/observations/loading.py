"""Which skills, agents and commands load, under which name and with which description."""

import re
from collections.abc import Sequence
from functools import cache

from ..cases import Case
from ..hosts import Entry, RefusedToStart
from ..mock import Json
from ..runner import Runner
from ..sandbox import HostError, Session


def observe(runner: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    try:
        entries = _facts(session, runner.host.loaded(session))
    except RefusedToStart as refusal:
        culprit = _owner(str(refusal), cases)
        if not culprit:
            raise HostError(f"it does not start: {refusal}") from refusal
        return {culprit.name: {"loaded": [], "stops_host": True}}
    seen: dict[str, Json] = {case.name: {"loaded": []} for case in cases}
    for entry in entries:
        owner = _owner(" ".join(str(entry.get(key)) for key in ("path", "alias", "name", "description")), cases)
        if entry in _built_in(runner):
            continue
        if not owner:
            raise HostError(f"no case's name is in {entry['name']!r}: give its case `alone = true`")
        seen[owner.name]["loaded"].append(entry)
    # A name such as the empty one may have hidden another case's, so those that loaded nothing go again.
    if any(name not in it["name"] + it.get("alias", "") for name in seen for it in seen[name]["loaded"]):
        return {name: facts for name, facts in seen.items() if facts["loaded"]}
    return seen


def _facts(session: Session, entries: list[Entry]) -> list[Json]:
    facts = [
        {key: session.portable(it) if isinstance(it, str) else it for key, it in vars(entry).items() if it is not None}
        for entry in entries
    ]
    return sorted(facts, key=lambda entry: (entry["kind"], entry["name"], entry.get("path", "")))


@cache
def _built_in(runner: Runner) -> list[Json]:
    """What the host loads in an empty project."""
    with runner.session([]) as session:
        return _facts(session, runner.host.loaded(session))


def _owner(text: str, cases: Sequence[Case]) -> Case | None:
    """The case whose name stands in `text`. Of `a` and `a-b`, the longer wins."""
    if len(cases) == 1:
        return cases[0]
    named = (case for case in cases if case.name in text and re.search(rf"\b{re.escape(case.name)}\b", text))
    return max(named, key=lambda case: len(case.name), default=None)
