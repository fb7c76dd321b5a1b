"""Cases, as they are written in `cases/*.toml`. docs/conformance.md has the format."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .mock import Json

BOOKS = Path(__file__).parent / "cases"

File = str | Json
"""Text, or a table: `link`, or `text` or `latin1` with `executable` and `size`, to which line feeds pad it."""

SHORTHANDS = {
    "skill": "@SKILLS@/@NAME@/SKILL.md",
    "agent": "@AGENTS@/@NAME@@AGENT_END@",
    "command": "@COMMANDS@/@NAME@.md",
}
PLACES = ("@SKILLS@", "@AGENTS@", "@COMMANDS@")


@dataclass(frozen=True)
class Case:
    """A case for one host."""

    name: str
    observe: str
    """The module in `observations` that says what to look at."""
    files: dict[str, File] = field(default_factory=dict)
    options: Json = field(default_factory=dict)
    """Whatever the observation needs besides."""
    alone: bool = False
    """It would disturb other cases, so it gets a project of its own."""


def read_book(path: Path, host: str, places: Mapping[str, str]) -> list[Case]:
    """The cases for `host`. A key at the top of the book holds for each case that does not have it."""
    book = tomllib.loads(path.read_text())
    tables = book.pop("case")
    names = [table["name"] for table in tables]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"{path}: more than one case is named {', '.join(sorted(repeated))}")
    chosen = (table for table in (book | table for table in tables) if host in table.get("hosts", [host]))
    return [case for table in chosen if (case := expand(table, places))]


def expand(table: Json, places: Mapping[str, str]) -> Case | None:
    """Fills in the name and the host's folders. A host that has no such folder does not get the case."""
    if unknown := table.keys() - {"name", "hosts", "observe", "files", "options", "alone", *SHORTHANDS}:
        raise ValueError(f"case {table['name']}: unknown key {', '.join(sorted(unknown))}")
    files = {path: table[key] for key, path in SHORTHANDS.items() if key in table} | table.get("files", {})
    text = json.dumps([files, table.get("options", {})])
    for placeholder, value in {"@NAME@": table["name"], **places}.items():
        text = text.replace(placeholder, value)
    if any(place in text for place in PLACES):
        return None
    files, options = json.loads(text)
    return Case(table["name"], table["observe"], files, options, table.get("alone", False))
