"""What the harness knows of every host."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ..sandbox import Session

DUMMY_KEY = "dummy"


@dataclass(frozen=True)
class Entry:
    """Something that a host has loaded. `None` is a fact that the host does not show."""

    kind: Literal["skill", "agent", "command"]
    name: str
    description: str | None
    path: str | None = None
    alias: str | None = None
    manual: bool | None = None
    """Only the user can call it."""
    first_line: bool | None = None
    """Only the first line of the description can be told from the text around it."""


class RefusedToStart(Exception):
    """The host loads nothing at all. The argument is its complaint, which names the file."""


@dataclass(frozen=True, eq=False)
class Host:
    id: str
    package: str
    """On npm."""
    command: str
    program: str
    """A glob below `node_modules`. Install scripts are not run, so a native program is in its platform's package."""
    prepare: Callable[[Session], None]
    """Points the host at the mock, turns telemetry and updates off, and trusts the project."""
    loaded: Callable[[Session], list[Entry]]
    places: dict[str, str] = field(default_factory=dict)
    """What a case's placeholders stand for."""
    cases_in_a_project: int = 1000
