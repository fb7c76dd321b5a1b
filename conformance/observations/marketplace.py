"""Whether Claude Code adds the project as a marketplace."""

from collections.abc import Sequence

from ..cases import Case
from ..mock import Json
from ..runner import Runner
from ..sandbox import Session


def observe(_: Runner, session: Session, cases: Sequence[Case]) -> dict[str, Json]:
    (case,) = cases
    return {case.name: {"added": session.run("plugin", "marketplace", "add", str(session.project)).code == 0}}
