"""Shows how a change alters the findings on a list of repositories.

    python3 bench/compare.py OLD_PROGRAM NEW_PROGRAM REPOSITORY... [-- CHECK_OPTION...]

Prints a count for each rule, then the findings that are new (+), gone (-) or changed (~). A finding
is the same one if its file, line and rule are. Exits with 1 if anything differs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path


@dataclass(frozen=True, order=True)
class Finding:
    rule: str
    path: str
    line: int
    severity: str
    words: str
    fix: str


@dataclass(frozen=True)
class Difference:
    repository: str
    old: Finding | None
    new: Finding | None

    @property
    def finding(self) -> Finding:
        finding = self.new or self.old
        assert finding
        return finding

    @property
    def kind(self) -> str:
        if not self.old or not self.new:
            return "new" if self.new else "gone"
        if self.old.severity != self.new.severity:
            return "severity"
        return "fix" if self.old.fix != self.new.fix else "wording"


KINDS = ("new", "gone", "severity", "fix", "wording")


def check(program: Path, repository: Path, options: list[str]) -> list[Finding]:
    with tempfile.TemporaryDirectory() as home:
        command = [str(program.resolve()), "check", "--no-config", "--format", "json", *options]
        ran = subprocess.run(command, cwd=repository, env={"HOME": home}, capture_output=True, check=False)
    if ran.returncode not in (0, 1):
        print(f"{program} on {repository}: {ran.stderr.decode(errors='replace').strip()}", file=sys.stderr)
    findings = []
    for one in json.loads(ran.stdout)["findings"] if ran.stdout else []:
        words = one["message"] + (f" ({one['help']})" if one["help"] else "")
        fix = one.get("fix")
        shown = f"{'safe' if fix['safe'] else 'unsafe'} fix: {[edit['text'] for edit in fix['edits']]}" if fix else ""
        findings.append(Finding(one["rule"], one["path"], one["line"], one["severity"], words, shown))
    return findings


def differences(repository: str, old: list[Finding], new: list[Finding]) -> Iterator[Difference]:
    places: dict[tuple[str, str, int], tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for side, (these, those) in enumerate([(old, new), (new, old)]):
        for finding in sorted((Counter(these) - Counter(those)).elements()):
            places[finding.rule, finding.path, finding.line][side].append(finding)
    for _, sides in sorted(places.items()):
        yield from (Difference(repository, before, after) for before, after in zip_longest(*sides))


def show(difference: Difference) -> str:
    finding = difference.finding
    sign = {"new": "+", "gone": "-"}.get(difference.kind, "~")
    lines = [f"{sign} {difference.repository}/{finding.path}:{finding.line}"]
    for label, side in (("was", difference.old), ("now", difference.new)):
        if side:
            lines.append(f"    {label} {side.severity}: {side.words} {side.fix}".rstrip())
    # The text comes from strangers' files, and must not act on the terminal.
    return "\n".join("".join(it if it.isprintable() else ascii(it)[1:-1] for it in line) for line in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=10, help="findings to print for each rule and kind (10)")
    parser.add_argument("--wording", action="store_true", help="also print findings whose words alone changed")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    arguments, options = parser.parse_args(words[:end]), words[end + 1 :]

    by_rule: dict[str, dict[str, list[Difference]]] = defaultdict(lambda: defaultdict(list))
    totals = [0, 0]
    for repository in filter(Path.is_dir, arguments.repositories):
        old, new = (check(program, repository, options) for program in (arguments.old, arguments.new))
        totals = [totals[0] + len(old), totals[1] + len(new)]
        for difference in differences(str(repository), old, new):
            by_rule[difference.finding.rule][difference.kind].append(difference)

    print(f"{totals[0]} findings before, {totals[1]} after\n\n{'':28}" + "".join(f"{kind:>10}" for kind in KINDS))
    for rule, kinds in sorted(by_rule.items()):
        print(f"{rule:28}" + "".join(f"{len(kinds[kind]) or '':>10}" for kind in KINDS))
    for rule, kinds in sorted(by_rule.items()):
        for kind in KINDS:
            if (found := kinds[kind]) and (kind != "wording" or arguments.wording):
                print(f"\n## {rule}: {len(found)} {kind}")
                # Evenly spread, so that one large repository does not fill the sample.
                step = -(-len(found) // max(arguments.each, 1))
                print(*map(show, found[::step][: arguments.each]), sep="\n")
    return int(bool(by_rule))


if __name__ == "__main__":
    sys.exit(main())
