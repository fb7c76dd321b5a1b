"""What a host did with each case of a book: `records/BOOK/HOST.jsonl`.

A line holds the case as it was run, so that the comparison in `tests/e2e/conformance` needs nothing else.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .cases import Case
from .mock import Json

RECORDS = Path(__file__).parent / "records"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Record:
    case: Case
    seen: Json


def read(path: Path, host_version: str | None = None) -> dict[str, Record]:
    """By the case's name. With `host_version`, records of another version count as missing."""
    if not path.exists():
        return {}
    with path.open() as file:
        header, *lines = map(json.loads, file)
    if header["version"] != FORMAT_VERSION or host_version not in (None, header["host_version"]):
        return {}
    return {line["name"]: Record(seen=line.pop("seen"), case=Case(**line)) for line in lines}


def write(path: Path, host_version: str, records: Iterable[Record]) -> None:
    lines = [{key: value for key, value in vars(it.case).items() if value} | {"seen": it.seen} for it in records]
    if not lines:
        return path.unlink(missing_ok=True)
    header = {"version": FORMAT_VERSION, "host": path.stem, "host_version": host_version}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in [header, *lines]))
