"""Cases, as they are written in `cases/*.toml`. docs/conformance.md has the format."""

import json
import posixpath
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .generate import generate
from .mock import Json

BOOKS = Path(__file__).parent / "cases"

File = str | Json
"""Text, or a table: `link`, or `text` or `latin1` with `executable` and `size`, to which line feeds pad it."""

SHORTHANDS = {
    "skill": "@SKILLS@/@NAME@/SKILL.md",
    "agent": "@AGENTS@/@NAME@@AGENT_END@",
    "command": "@COMMANDS@/@NAME@.md",
}
FRAGMENTS = {"@FILE@": r"---\n@KEYS@\n---\nBody.\n", "@KEYS@": r"name: @NAME@\ndescription: Prices @NAME@."}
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
    tables = book.pop("case", [])
    if "generate" in book:
        tables += generate(**book.pop("generate"), places=places)
    tables = [variant for table in tables for variant in _variants(table)]
    names = [table["name"] for table in tables]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"{path}: more than one case is named {', '.join(sorted(repeated))}")
    chosen = (table for table in (book | table for table in tables) if host in table.get("hosts", [host]))
    return [case for table in chosen if (case := expand(table, places))]


def _variants(table: Json) -> list[Json]:
    """`each = TEXT` stands for three cases: a skill, an agent and a command with that text."""
    if "each" not in table:
        return [table]
    rest = {key: value for key, value in table.items() if key != "each"}
    return [rest | {"name": f"{table['name']}-{kind}", kind: table["each"]} for kind in SHORTHANDS]


def expand(table: Json, places: Mapping[str, str]) -> Case | None:
    """Fills in the name and the host's folders. A host that has no such folder does not get the case."""
    if unknown := table.keys() - {"name", "hosts", "observe", "files", "options", "alone", "copies", *SHORTHANDS}:
        raise ValueError(f"case {table['name']}: unknown key {', '.join(sorted(unknown))}")
    files = {path: table[key] for key, path in SHORTHANDS.items() if key in table} | table.get("files", {})
    if "copies" in table:
        copies = (json.dumps(files).replace("@N@", str(number)) for number in range(table["copies"]))
        files = {path: file for copy in copies for path, file in json.loads(copy).items()}
    text = json.dumps([files, table.get("options", {})])
    for placeholder, value in {**FRAGMENTS, "@NAME@": table["name"], **places}.items():
        text = text.replace(placeholder, value)
    if any(place in text for place in PLACES):
        return None
    files, options = json.loads(text)
    files = {posixpath.normpath(path): file for path, file in files.items()}
    return Case(table["name"], table["observe"], files, options, table.get("alone", False))
