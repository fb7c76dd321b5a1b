"""The command line: `python3 -m conformance`."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from . import records
from .cases import BOOKS, Case, expand, read_book
from .generate import generate
from .hosts import HOSTS, Host
from .install import PINNED, Install
from .records import RECORDS, Record
from .runner import Runner
from .sample import sample
from .sandbox import HostError, isolate

TARGET = Path(__file__).parent.parent / "target"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python3 -m conformance", description="Run real hosts and record what they do.")
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, installs: str) -> argparse.ArgumentParser:
        one = commands.add_parser(name, help=purpose, description=purpose)
        one.add_argument("--host", action="append", choices=HOSTS, help="only this host (repeatable)")
        one.add_argument("--installs", type=Path, default=TARGET / installs, help="the folder for the hosts' packages")
        one.add_argument("--log", type=Path, help="append the hosts' raw output and requests to this file")
        one.add_argument("--installed", action="store_true", help=argparse.SUPPRESS)
        return one

    command("install", "Install the pinned versions, unless they are there.", "hosts")
    record = command("record", "Install, run the cases that are new or changed, and write the records.", "hosts")
    record.add_argument("--all", action="store_true", help="run unchanged cases too")
    newest = command("newest", "Run the newest versions, print what changed, and fail if anything did.", "newest-hosts")
    verify = command("verify", "Fail if a case has no current record. Runs no host.", "hosts")
    for one in (record, newest, verify):
        one.add_argument("books", nargs="*", metavar="BOOK", help="a file of conformance/cases, without its ending")
    fresh = command("generate", "Install, and record cases made at random in a folder of their own.", "hosts")
    fresh.add_argument("--seed", type=int, required=True)
    fresh.add_argument("--count", type=int, default=1000, help="cases for each host")
    real = command("sample", "Install, and record the frontmatter of real files in a folder of its own.", "hosts")
    real.add_argument("corpus", type=Path, help="a folder of repositories")
    for one in (fresh, real):
        one.add_argument("--into", type=Path, default=TARGET / "generated", help="the folder for the records")
    return top


def books(names: Sequence[str], host: Host) -> dict[Path, list[Case]]:
    """Each record file, with the cases that belong in it."""
    paths = [BOOKS / f"{name}.toml" for name in names] or sorted(BOOKS.glob("*.toml"))
    return {RECORDS / path.stem / f"{host.id}.jsonl": read_book(path, host.id, host.places) for path in paths}


def current(path: Path, host: Host, cases: Sequence[Case]) -> dict[str, Record]:
    """The records that are still those of `cases`, at the pinned version."""
    old = records.read(path, PINNED[host.id])
    return {case.name: old[case.name] for case in cases if case.name in old and old[case.name].case == case}


def record(runner: Runner, path: Path, cases: Sequence[Case], kept: dict[str, Record]) -> None:
    seen = runner.observe([case for case in cases if case.name not in kept])
    records.write(path, PINNED[runner.host.id], (kept.get(it.name) or Record(it, seen[it.name]) for it in cases))
    if seen:
        print(f"{path}: ran {len(seen)} of {len(cases)} cases", flush=True)


def changes(runner: Runner, path: Path, cases: Sequence[Case]) -> list[str]:
    old, version = records.read(path), runner.install.version(runner.host)
    return [
        f"{runner.host.id} {version}: {path.parent.name}/{name}\n  was {json.dumps(was)}\n  now {json.dumps(now)}"
        for name, now in runner.observe(cases).items()
        if now != (was := old[name].seen if name in old else None)
    ]


def stale(host: Host, path: Path, cases: Sequence[Case]) -> list[str]:
    if len(current(path, host, cases)) == len(records.read(path)) == len(cases):
        return []
    return [f"{path} is out of date: run `python3 -m conformance record {path.parent.name} --host {host.id}`"]


def run(arguments: argparse.Namespace, runner: Runner) -> list[str]:
    """Does the command for one host, and returns its complaints."""
    host, complaints = runner.host, []
    if arguments.command in ("generate", "sample"):
        tables: Iterable[dict[str, Any]]
        if arguments.command == "sample":
            book, tables = "real", sample(arguments.corpus)
        else:
            book, tables = f"seed-{arguments.seed}", generate(arguments.seed, arguments.count, host.places)
        made = (expand(table, host.places) for table in tables)
        record(runner, arguments.into / book / f"{host.id}.jsonl", list(filter(None, made)), {})
        return []
    for path, cases in books(arguments.books, host).items():
        if arguments.command == "record":
            record(runner, path, cases, {} if arguments.all else current(path, host, cases))
        elif arguments.command == "newest":
            complaints += changes(runner, path, cases)
        else:
            complaints += stale(host, path, cases)
    return complaints


def main() -> int:
    arguments = parser().parse_args()
    hosts = [HOSTS[name] for name in arguments.host or HOSTS]
    install = Install(arguments.installs.resolve())
    if arguments.command != "verify" and not arguments.installed:
        for host in hosts:
            install.ensure(host, "latest" if arguments.command == "newest" else PINNED[host.id])
            print(f"{host.id} {install.version(host)}")
        if arguments.command == "install":
            return 0
        isolate("--installed")
    code = 0
    for host in hosts:
        try:
            for complaint in run(arguments, Runner(host, install, arguments.log)):
                print(complaint, flush=True)
                code = max(code, 1)
        except HostError as error:
            print(f"error: {host.id}: {error}", file=sys.stderr)
            code = 2
    return code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (HostError, OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
