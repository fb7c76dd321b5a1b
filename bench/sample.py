#!/usr/bin/env python3
"""Draw errors and warnings at random and print each with its lines, ready to label.

Each repository is checked by itself, as its maintainer would check it. A rule's findings are drawn
from the repositories in turn, so that one habit of one large repository does not fill the sample.
"""

import argparse
import json
import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

WIDTH = 240


@dataclass(frozen=True)
class Finding:
    repository: Path
    path: str
    line: int
    column: int
    rule: str
    severity: str
    message: str
    help: str | None


def complaints(binary: Path, repository: Path) -> list[Finding]:
    """The errors and warnings of one repository."""
    command = [str(binary), "check", "--format", "json"]
    run = subprocess.run(command, cwd=repository, capture_output=True, check=False)
    if not run.stdout:
        print(f"skipped {repository.name}: {run.stderr.decode().strip()}")
        return []
    fields = ("path", "line", "column", "rule", "severity", "message", "help")
    findings = json.loads(run.stdout)["findings"]
    loud = [finding for finding in findings if finding["severity"] != "note"]
    return [Finding(repository, *map(finding.get, fields)) for finding in loud]


def draw(findings: list[Finding], size: int, rng: random.Random) -> list[Finding]:
    """Up to `size` findings, one from each repository in turn."""
    piles = defaultdict(list)
    for finding in rng.sample(findings, len(findings)):
        piles[finding.repository].append(finding)
    rounds = zip_longest(*rng.sample(list(piles.values()), len(piles)))
    return [finding for row in rounds for finding in row if finding][:size]


def excerpt(finding: Finding, context: int) -> list[str]:
    """The lines around a finding. A long line is cut to the part that was reported."""
    try:
        lines = (finding.repository / finding.path).read_bytes().split(b"\n")
    except OSError:
        return []
    shown = []
    for number in range(max(1, finding.line - context), min(len(lines), finding.line + context) + 1):
        is_reported = number == finding.line
        start = max(0, finding.column - WIDTH // 2) if is_reported else 0
        text = lines[number - 1].decode(errors="replace").rstrip()[start : start + WIDTH]
        if text:
            visible = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
            shown.append(f"{'>' if is_reported else ' '}{number:>4} {visible}")
    return shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds one folder a repository")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=20, help="findings for each rule")
    parser.add_argument("--context", type=int, default=2, help="lines on each side of a finding")
    args = parser.parse_args()
    by_rule = defaultdict(list)
    for repository in sorted(path for path in args.corpus.iterdir() if path.is_dir()):
        for finding in complaints(args.binary.resolve(), repository):
            by_rule[finding.rule].append(finding)
    for rule, findings in sorted(by_rule.items()):
        drawn = draw(findings, args.size, random.Random(f"{args.seed} {rule}"))
        repositories = len({finding.repository for finding in findings})
        print(f"\n## {rule}: {len(drawn)} of {len(findings)} in {repositories} repositories")
        for number, finding in enumerate(drawn, 1):
            place = f"{finding.repository.name}/{finding.path}:{finding.line}"
            print(f"\n{number}. {finding.severity} {place}")
            print(finding.message + (f" ({finding.help})" if finding.help else ""))
            print(*excerpt(finding, args.context), sep="\n")


if __name__ == "__main__":
    main()
