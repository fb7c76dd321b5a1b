"""Frontmatter cases made at random: fences, line ends, quoting, colons, indentation, duplicates and value types."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from .mock import Json

OPENINGS = ["--- ", "---\t", "----", " ---", "\n---", "<!-- made by a tool -->\n---", "---yaml", "--- # keys", "—", ""]
CLOSINGS = ["--- ", "---\t", "----", "  ---", "---Body", "--- # end", "...", "--", ""]
BODIES = ["Body.\n", "\n# Title\n\nBody.\n", "", "Body.\n\n---\n\nMore.\n", "Note: one\n"]
LINE_ENDS = ["\r\n", "\r\n", "\r\n", "\r"]

# A description is a start, some words and an end, in one of the styles.
STARTS = [
    *("`x` ", "@me ", "*x ", "**x** ", "[x] ", "[x ", "{x} ", "> ", "| ", "- ", "? ", "!x ", "&x ", "%x ", ", "),
    *("#x ", '"x" ', "'x' ", "<x> ", "(x) ", "-x ", "$x ", "= ", "é "),
]
WORDS = [
    *("Use when: asked", "Use when: asked", "a: b: c", "at 10:30", "https://example.com/a", "a --- b", "a -- b"),
    *("for #general", "C# code", "a # b", "it's", 'say "hi"', "C:\\dir", "\\n", "a, b", "[a]", "{a}", "a | b"),
    *(
        "a > b",
        "50%",
        "a & b",
        "*.ts",
        "`x`",
        "a\tb",
        "日本語：例",
        "🙂",
        "a\u00a0b",
        "\x1b[1m",
        "a!",
        "me@example.com",
    ),
]
ENDS = [":", ".", " ", '"', "'", " # note", "]"]
STYLES = [
    *('"{0} {1}"', "'{0} {1}'", '"{0} {1}', "'{0} {1}", '"{0}" {1}', '"{0}\n  {1}"', '"{0}\n{1}"', "'{0}\n  {1}'"),
    *("{0}\n  {1}", "{0}\n  {1}", "{0}\n{1}", "{0}\n\t{1}", "{0}\n\n  {1}", "\n  {0}\n  {1}", '"{0} {1}" # note'),
    *("|\n  {0}\n  {1}", ">\n  {0}\n  {1}", ">-\n  {0}\n\n  {1}", "|+\n    {0}\n    {1}", "|\n  {0}\n{1}"),
    *("|\n    {0}\n  {1}", ">2\n  {0} {1}", "> # note\n  {0} {1}", "|\n\t{0} {1}", "|\n  {0}\n  ---\n  {1}"),
]
NOT_TEXT = ["", '""', '" "', "~", "null", "123", "1.5", "true", "yes", "2026-01-02", "[a, b]", "{a: b}", "\n  - a"]
NAMES = ['"@NAME@"', "'@NAME@'", "@NAME@ ", "@NAME@ # note", "\n  @NAME@", ">-\n  @NAME@", "@NAME@-b", "[@NAME@]", ""]
KEY_FORMS = ["{0}:{1}", "{0} : {1}", '"{0}": {1}', "{0}:\t{1}", "{0}:   {1}", "  {0}: {1}", "{2}: {1}", "{0}： {1}"]
OTHER_LINES = [
    *("", "# note", "  # note: a", "license: MIT", "version: 1.0", "version: 1.0\nversion: 2.0", "note: a: b"),
    *("tags: [a, b]", "tags: [a, b", "tags: [a,\n  b]", "tags: [a,\nb]", "tags:\n  - a\n  - b", "tags:\n- a"),
    *("tags:\n\t- a", "tags: [a, @b]", "tags:\n  - a: b: c", "tags:\n  - `a`", "globs: *.ts", "globs: **/*.ts"),
    *("argument-hint: [a]", "argument-hint: [a] [b]", "argument-hint: <a: b>", 'argument-hint: "[a]"'),
    *("metadata:\n  a: b", "metadata:\n  note: a: b", "metadata:\n\ta: b", "metadata:\n  a: b\n   c: d"),
    *("metadata:\n    a: b\n  c: d", "metadata:\n  a: b\n  a: c", 'metadata: {"a": "b"}', "metadata:", "metadata: a"),
    *("metadata:\n  name: @NAME@-inner", "a: &x b\nc: *x", "a: *x", "a: !!str b", "loose words", "- a", "a:b"),
    *("see_also: a: b", "see-also: a: b", "note2: a: b", "summary: a: b", "home: https://example.com", "a: 'b"),
]


def generate(seed: int, count: int, places: Mapping[str, str]) -> Iterator[Json]:
    """`count` cases, as tables of a book, for a host with these folders."""
    kinds = [kind for kind in ("skill", "skill", "agent", "agent", "command") if f"@{kind.upper()}S@" in places]
    for index in range(count):
        random = Random(f"{seed}/{index}")
        text = _Writer(random).file()
        yield {"name": f"g{index:04}", "observe": "loading", random.choice(kinds): text}


class _Writer:
    def __init__(self, random: Random) -> None:
        self.random = random

    def chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def sometimes(self, percent: int, odd: Sequence[str], usual: str) -> str:
        return self.random.choice(odd) if self.chance(percent) else usual

    def file(self) -> str:
        opening, closing = self.sometimes(8, OPENINGS, "---"), self.sometimes(10, CLOSINGS, "---")
        lines = [*filter(None, [opening]), *self.keys(), *filter(None, [closing]), self.random.choice(BODIES)]
        text = self.sometimes(4, ["\ufeff"], "") + "\n".join(lines)
        return text.replace("\n", self.sometimes(16, LINE_ENDS, "\n"))

    def keys(self) -> list[str]:
        lines = [self.entry("name", self.sometimes(15, NAMES, "@NAME@")), self.entry("description", self.description())]
        if self.chance(6):
            lines.append(self.random.choice(["name: @NAME@", "description: Second of @NAME@."]))
        if self.chance(4):
            del lines[self.random.randrange(2)]
        if self.chance(20):
            self.random.shuffle(lines)
        for _ in range(self.random.choice([0, 0, 0, 1, 1, 2])):
            lines.insert(self.random.randint(0, len(lines)), self.random.choice(OTHER_LINES))
        return lines + ["disable-model-invocation: true"] * self.chance(8)

    def entry(self, key: str, value: str) -> str:
        line = self.sometimes(6, KEY_FORMS, "{0}: {1}").format(key, value, key.title())
        return line.replace(": \n", ":\n", 1) if value.startswith("\n") else line

    def description(self) -> str:
        if self.chance(4):
            return self.random.choice(NOT_TEXT)
        first = self.sometimes(15, STARTS, "") + "Prices @NAME@" + self.sometimes(35, [f" {it}" for it in WORDS], "")
        second = self.sometimes(40, WORDS, "by weight") + self.sometimes(15, ENDS, "")
        return self.sometimes(50, STYLES, "{0} {1}").format(first, second)
