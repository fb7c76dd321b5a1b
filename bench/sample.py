#!/usr/bin/env python3
"""Draw findings as users meet them, ready to label, and score the labels.

Each repository is checked by itself, as its maintainer would check it. Findings are drawn from the
repositories in turn, so that one habit of one large repository does not fill the sample.
"""

import argparse
import json
import random
import subprocess
from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any

Finding = dict[str, Any]
WIDTH = 300
CONTEXT = 4
LABELS = ("defect", "harmless", "wrong")
FIELDS = ("path", "line", "column", "rule", "category", "severity", "message", "help")


def check(binary: Path, repository: Path) -> Finding:
    """The output of `check`, which is empty for a repository with nothing to check."""
    command = [str(binary), "check", "--format", "json"]
    run = subprocess.run(command, cwd=repository, capture_output=True, check=False)
    output: Finding = json.loads(run.stdout or '{"findings": [], "summary": {"skills": 0}}')
    output["findings"] = [
        {"repository": str(repository)} | {field: finding.get(field) for field in FIELDS}
        for finding in output["findings"]
    ]
    return output


def in_turn(piles: Iterable[list[Finding]], size: int, rng: random.Random) -> list[Finding]:
    """Up to `size` findings, one from each pile in turn."""
    shuffled = [rng.sample(pile, len(pile)) for pile in piles]
    rng.shuffle(shuffled)
    return [finding for row in zip_longest(*shuffled) for finding in row if finding][:size]


def excerpt(finding: Finding) -> list[str]:
    """The lines around a finding. A long line is cut to the part that was reported."""
    try:
        lines = Path(finding["repository"], finding["path"]).read_bytes().split(b"\n")
    except OSError:
        return []
    line, shown = finding["line"], []
    for number in range(max(1, line - CONTEXT), min(len(lines), line + CONTEXT) + 1):
        start = max(0, finding["column"] - WIDTH // 2) if number == line else 0
        text = lines[number - 1].decode(errors="replace").rstrip()[start : start + WIDTH]
        visible = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
        shown.append(f"{'>' if number == line else ' '}{number:>4} {visible}")
    return shown


def draw(args: argparse.Namespace) -> None:
    repositories = sorted(path.resolve() for path in args.corpus.iterdir() if path.is_dir())
    outputs = [check(args.binary.resolve(), repository) for repository in repositories]
    piles = [output["findings"] for output in outputs]
    rng = random.Random(args.seed)
    loud = [[one for one in pile if one["severity"] != "note"] for pile in piles]
    notes = [[one for one in pile if one["severity"] == "note"] for pile in piles]
    drawn = in_turn(loud, args.size, rng) + in_turn(notes, args.notes, rng)
    with args.sample.open("w") as out:
        for number, finding in enumerate(drawn, 1):
            print(json.dumps({"id": number} | finding | {"lines": excerpt(finding)}), file=out)
    skills = sum(output["summary"]["skills"] for output in outputs)
    print(f"{len(repositories)} repositories, {skills} skills")
    print(f"{sum(map(len, loud))} errors and warnings, {sum(map(len, notes))} notes")
    for one in (one for pile in loud for one in pile):
        if (one["category"], one["severity"]) == ("screening", "error"):
            print(f"screening error: {one['repository']}/{one['path']}:{one['line']}")


def score(args: argparse.Namespace) -> None:
    sample = [json.loads(line) for line in args.sample.read_text().splitlines()]
    rows = (json.loads(line) for path in args.labels for line in path.read_text().splitlines())
    labels = {row["id"]: row["label"] for row in rows}
    loud = [one for one in sample if one["severity"] != "note"]
    groups = {"Errors and warnings": loud}
    for severity in ("error", "warning", "note"):
        groups[f"{severity.title()}s"] = [one for one in sample if one["severity"] == severity]
    for rule in sorted({one["rule"] for one in loud}):
        groups[f"`{rule}`"] = [one for one in loud if one["rule"] == rule]
    print("| Findings | Labelled | Defects | Harmless | Wrong |\n|---|--:|--:|--:|--:|")
    for name, group in groups.items():
        counts = Counter(labels[one["id"]] for one in group)
        shares = (f"{counts[label]} ({counts[label] / (len(group) or 1):.0%})" for label in LABELS)
        print(f"| {name} | {len(group)} | {' | '.join(shares)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    drawing = commands.add_parser("draw", help="write a sample, one finding a line")
    drawing.add_argument("corpus", type=Path, help="a folder that holds one folder a repository")
    drawing.add_argument("binary", type=Path)
    drawing.add_argument("sample", type=Path)
    drawing.add_argument("--seed", type=int, default=1)
    drawing.add_argument("--size", type=int, default=160, help="errors and warnings to draw")
    drawing.add_argument("--notes", type=int, default=100, help="notes to draw")
    drawing.set_defaults(run=draw)
    scoring = commands.add_parser("score", help="count the labels of a sample")
    scoring.add_argument("sample", type=Path)
    scoring.add_argument("labels", type=Path, nargs="+", help="JSON lines with `id` and `label`")
    scoring.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
