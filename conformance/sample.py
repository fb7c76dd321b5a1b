"""Cases from the frontmatter of real files, one for each shape that no earlier case has."""

import re
from collections.abc import Iterator
from pathlib import Path

from .mock import Json

BLOCK = re.compile(r"\ufeff?\s*---.*?\n(.*?\n)---[^\n]*\n", re.DOTALL)
LINE = re.compile(r"(?P<indent>\s*)(?P<dash>- )?(?P<key>[\w.-]+:)?\s*(?P<value>.*?)(?P<cr>\r?)$")
LEFT_OUT = re.compile(r"hook|mcp.?server|command:|shell:|install|!`|@[A-Z]+@|^paths:", re.IGNORECASE | re.MULTILINE)
"""What a host might run, a placeholder of the suite, and a skill that loads only once a file is touched."""
NAME = re.compile(r"""^(name:[ \t]*["']?)[\w:. -]*\w""", re.MULTILINE)
LONGEST_BLOCK = 2500
KINDS = {"agent": "agent", "agents": "agent", "command": "command", "commands": "command"}


def sample(corpus: Path) -> list[Json]:
    """The body is left out, and the name is replaced."""
    cases: list[Json] = []
    seen: set[object] = set()
    for kind, block in _blocks(corpus):
        shapes = {(kind, shape) for line in block[1].split("\n") for shape in _shapes(line)}
        text, names = NAME.subn(r"\1@NAME@", block[0], count=1)
        if not shapes <= seen and (names or "\nname:" not in text):
            seen |= shapes
            cases.append({"name": f"real-{len(cases)}", "observe": "loading", kind: text + "About @NAME@.\n"})
    return cases


def _blocks(corpus: Path) -> Iterator[tuple[str, re.Match[str]]]:
    for path in sorted(corpus.rglob("*.md")):
        kind = "skill" if path.name == "SKILL.md" else KINDS.get(path.parent.name)
        if kind and path.is_file() and not path.is_symlink():
            block = BLOCK.match(path.read_bytes()[:LONGEST_BLOCK].decode(errors="replace"))
            if block and not LEFT_OUT.search(block[0]):
                yield kind, block


def _shapes(line: str) -> Iterator[object]:
    """How the line is written, and what sort of value its key has."""
    if parts := LINE.match(line):
        value = parts["value"]
        first, last = (re.sub(r"\d", "0", re.sub(r"[^\W\d]|[^\x00-\x7f]", "a", end)) for end in (value[:1], value[-1:]))
        signs = tuple(sign in value for sign in (": ", " #", "\\"))
        yield parts["indent"][:1], bool(parts["dash"]), bool(parts["key"]), first, last, signs, parts["cr"]
        if not parts["indent"]:
            yield parts["key"], first
