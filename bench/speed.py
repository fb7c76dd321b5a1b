#!/usr/bin/env python3
"""Time skillsift beside agnix on any corpus: a folder with one repository in each subfolder.

The two programs take turns, after one run of each to warm the page cache, and each figure is the
median. Memory is the peak resident size. The tables are Markdown, as in docs/performance.md.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import setups

Command = Sequence[str | Path]
BENCH = Path(__file__).parent
PARTS = ("check", "commands", "setup", "scan", "server")
TURNS_SECONDS = 3


@dataclass
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        shown = f"{self.seconds:.2f} s" if self.seconds >= 1 else f"{self.seconds * 1000:.1f} ms"
        # A child starts out with this script's own pages, which hides anything smaller.
        return shown + (f", {self.mebibytes:.0f} MiB" if self.mebibytes > 24 else "")


def run(command: Command, folder: Path, stdin: Path | str = os.devnull) -> Cost:
    with open(stdin) as given:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, stdin=given, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{command} ended with {child.returncode} in {folder}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def race(
    commands: Sequence[Command], folder: Path, before: Callable[[], object] = tuple, stdin: Path | str = os.devnull
) -> list[Cost]:
    """Each command's median cost, over as many turns as fit in about three seconds: 3 to 100."""

    def turn() -> list[Cost]:
        before()
        return [run(command, folder, stdin) for command in commands]

    start = time.perf_counter()
    turn()
    turns = [turn() for _ in range(min(100, max(3, int(TURNS_SECONDS / (time.perf_counter() - start)))))]
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.mebibytes for c in costs))
        for costs in zip(*turns, strict=True)
    ]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|---" * len(headings) + "|")


def skills_in(folder: Path) -> list[Path]:
    return sorted(path.parent for path in folder.rglob("SKILL.md") if not path.is_symlink())


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        # How a program got into the page cache moves its start-up by a fifth, so both are copied alike.
        self.ours = Path(shutil.copy(args.skillsift, scratch))
        agnix = shutil.copy(shutil.which(args.agnix) or args.agnix, scratch)
        self.agnix: Command = [agnix, "--max-files", "0", "--format", "json", "."]
        self.corpus: Path = args.corpus.resolve()
        self.scratch = scratch
        self.count: int = args.count
        self.agnix_lsp: Path | None = args.agnix_lsp
        self.repositories = {path: skills_in(path) for path in sorted(self.corpus.iterdir()) if path.is_dir()}
        self.named: list[Path] = [self.corpus / path for path in args.also]

    def check(self) -> None:
        table("`check` on", "skillsift", "agnix", "Times as fast")
        for folder in [self.corpus, *self.named]:
            ours, theirs = race([[self.ours, "check", "--format", "json"], self.agnix], folder)
            name = "The whole corpus" if folder == self.corpus else f"`{folder.relative_to(self.corpus)}`"
            row(name, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}")
        skills = [skill for found in self.repositories.values() for skill in found]
        self.spread("Each repository", [path for path, found in self.repositories.items() if found])
        self.spread("One skill", skills[:: max(1, len(skills) // 100)])

    def spread(self, name: str, folders: Sequence[Path]) -> None:
        """The best of three turns in each folder; then the median over the folders."""
        commands: list[Command] = [[self.ours, "check", "--format", "json"], self.agnix]
        best = []
        for folder in folders:
            turns = [[run(command, folder).seconds for command in commands] for _ in range(3)]
            best.append([min(times) for times in zip(*turns, strict=True)])
        ours, theirs = (Cost(statistics.median(times), 0) for times in zip(*best, strict=True))
        ratios = sorted(agnix / skillsift for skillsift, agnix in best)
        ratio = f"{statistics.median(ratios):.1f} (lowest {ratios[0]:.1f})"
        row(f"{name}, median of {len(folders)}", ours, theirs, ratio)

    def commands(self) -> None:
        by_size = sorted((found for found in self.repositories.items() if found[1]), key=lambda r: len(r[1]))
        (usual, _), (largest, _) = by_size[len(by_size) // 2], by_size[-1]
        table("Command", *(f"{len(self.repositories[path])} skills" for path in (usual, largest)))
        formats = ("full", "concise", "json", "sarif", "github", "gitlab")
        lines = [f"check --format {name}" for name in formats]
        for line in [*lines, "check --host all", "list", "list --matrix", "review ."]:
            row(f"`{line}`", *(race([[self.ours, *line.split()]], path)[0] for path in (usual, largest)))
        row("`check --fix --unsafe-fixes`", *(self.fix(path) for path in (usual, largest)))
        records = [self.scratch / f"{path.name}.jsonl" for path in (usual, largest)]
        scans = [
            race([[self.ours, "scan", ".", "--force", "--output", file]], path)[0]
            for path, file in zip((usual, largest), records, strict=True)
        ]
        row("`scan .`", *scans)
        for name in ("text", "json", "csv", "html"):
            reports = (race([[self.ours, "report", file, "--format", name]], usual)[0] for file in records)
            row(f"`report --format {name}`", *reports)
        table("One named file in a repository of 100,000 other files", "Time")
        row("`check FILE`", self.needle(self.repositories[usual][0]))

    def setup(self) -> None:
        """What reads a project's set-up, on made-up projects of a usual size and of ten times that."""
        projects = [setups.make(self.scratch / f"setup{scale}", scale) for scale in (1, 10)]
        table("Command", "Usual size", "Ten times that")

        def time_each(name: str, line: str, event: str | None = None) -> None:
            costs = []
            for project in projects:
                os.environ["HOME"] = str(project.with_name("home"))
                stdin = project.with_name("event.json")
                edit = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": event, "content": ""}}
                stdin.write_text(json.dumps(edit))
                forget = partial(setups.forget_init, project)
                costs.append(race([[self.ours, *line.split()]], project, forget, stdin)[0])
            row(name, *costs)

        time_each("`check`", "check")
        time_each("`list`", "list")
        time_each("`list NAME`", "list skill-0")
        time_each("`hook` on a skill", "hook", ".claude/skills/skill-0/SKILL.md")
        time_each("`hook` on an unrelated file", "hook", "src/part0/main.py")
        time_each("`init`", "init")
        time_each("`scan`, plugins included", "scan ../home --force --output ../records.jsonl")
        time_each("`report --accept`", "report ../records.jsonl --decisions ../decisions.json --accept ../home")
        time_each("`report --decisions`", "report ../records.jsonl --decisions ../decisions.json")

    def fix(self, repository: Path) -> Cost:
        copy = self.scratch / "fix"

        def refresh() -> None:
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(repository, copy, symlinks=True)

        return race([[self.ours, "check", "--fix", "--unsafe-fixes"]], copy, refresh)[0]

    def needle(self, skill: Path) -> Cost:
        haystack = self.scratch / "haystack"
        (haystack / ".git").mkdir(parents=True)
        for number in range(100_000):
            folder = haystack / "src" / f"part{number // 100}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"file{number}.ts").touch()
        copy = shutil.copytree(skill, haystack / ".claude/skills" / skill.name, symlinks=True)
        return race([[self.ours, "check", copy / "SKILL.md"]], haystack)[0]

    def scan(self) -> None:
        table("Skills", "`scan`", "Skills a second", "agnix", "Times as fast", "`report` as text", "as HTML")
        records = self.scratch / "records.jsonl"
        for count in (self.count // 10, self.count):
            varied = self.scratch / f"varied{count}"
            vary: Command = [sys.executable, BENCH / "vary.py", self.corpus, varied, "--count", str(count)]
            subprocess.run(vary, check=True, stdout=subprocess.DEVNULL)
            scan: Command = [self.ours, "scan", ".", "--force", "--output", records]
            ours, theirs = race([scan, self.agnix], varied)
            reports = [run([self.ours, "report", records, "--format", name], varied) for name in ("text", "html")]
            rate, ratio = f"{count / ours.seconds:,.0f}", f"{theirs.seconds / ours.seconds:.1f}"
            row(f"{count:,}", ours, rate, theirs, ratio, *reports)

    def server(self) -> None:
        rival: Command = ["--agnix-lsp", self.agnix_lsp] if self.agnix_lsp else []
        project: Command = ["--project", self.named[0]] if self.named else []
        print(flush=True)
        subprocess.run([sys.executable, BENCH / "server.py", self.ours, self.corpus, *project, *rival], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillsift", type=Path, help="a release build")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--agnix", default="agnix", help="the program to compare with")
    parser.add_argument("--agnix-lsp", type=Path, help="the language server to compare with")
    parser.add_argument(
        "--also",
        type=Path,
        nargs="*",
        default=[],
        help="folders of the corpus to time alone; the first is the servers' workspace",
    )
    parser.add_argument("--count", type=int, default=100_000, help="how many skills to make for `scan`")
    parser.add_argument("--parts", choices=PARTS, nargs="*", default=PARTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for part in args.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
