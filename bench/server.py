#!/usr/bin/env python3
"""Measures the language server through its standard input and output, beside agnix-lsp.

usage: bench/server.py target/release/skillsift CORPUS [--project FOLDER] [--agnix-lsp PROGRAM]

Nothing is written to the corpus: every edit stays in the server's buffer. Memory is read from /proc.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SKILL_BYTES = 17_000
WARM_UP_EDITS = 20
CAPABILITIES = {
    "textDocument": {"publishDiagnostics": {"versionSupport": True, "relatedInformation": True}},
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
}


class Server:
    """One server process with one open skill."""

    def __init__(self, command: list[str], workspace: Path, skill: Path, times: int = 1) -> None:
        """The skill's body is repeated so many `times`."""
        self.document = {"uri": skill.as_uri()}
        head, fence, body = skill.read_text(encoding="utf-8").partition("\n---\n")
        self.text = head + fence + body * times
        self.version = 0
        self.last_id = 0
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=workspace, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        folder = {"uri": workspace.as_uri(), "name": workspace.name}
        answer = self.request(
            "initialize", {"rootUri": folder["uri"], "workspaceFolders": [folder], "capabilities": CAPABILITIES}
        )
        self.initialize_ms = since(self.started)
        sync = answer["capabilities"]["textDocumentSync"]
        self.incremental = (sync["change"] if isinstance(sync, dict) else sync) == 2
        self.send({"method": "initialized", "params": {}})
        item = {**self.document, "languageId": "markdown", "version": 0, "text": self.text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        self.diagnostics()
        self.first_diagnostics_ms = since(self.started)

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        length = 0
        while line := self.process.stdout.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                message: Json = json.loads(self.process.stdout.read(length))
                if "method" in message and "id" in message:
                    self.send({"id": message["id"], "result": None})
                elif wanted(message):
                    return message
        raise SystemExit(f"{self.process.args!r} stopped")

    def request(self, method: str, params: Json) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        answer = self.wait_for(lambda message: message.get("id") == self.last_id)
        if "error" in answer:
            raise SystemExit(f"{method} failed: {answer['error']['message']}")
        return answer["result"]

    def diagnostics(self) -> Json:
        return self.wait_for(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == self.document["uri"]
                and message["params"].get("version") in (None, self.version)
            )
        )

    def edit(self) -> float:
        """Types a letter in the middle of the body or deletes it again, and returns the time to diagnostics."""
        self.version += 1
        lines = self.text.split("\n")
        line, typing = len(lines) // 2, self.version % 2
        span = {"start": position(line, 0), "end": position(line, 1 - typing)}
        lines[line] = "x" * typing + lines[line]
        change = {"range": span, "text": "x" * typing} if self.incremental else {"text": "\n".join(lines)}
        params = {"textDocument": {**self.document, "version": self.version}, "contentChanges": [change]}
        started = time.perf_counter()
        self.send({"method": "textDocument/didChange", "params": params})
        self.diagnostics()
        return since(started)

    def await_index(self) -> None:
        # This request is answered only when the index is complete.
        self.request("workspace/symbol", {"query": "no such name"})

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


def since(started: float) -> float:
    return (time.perf_counter() - started) * 1000


def position(line: int, character: int) -> Json:
    return {"line": line, "character": character}


def slow(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def table(title: str, samples: dict[str, list[float]]) -> None:
    print(f"\n| {title} | Median, ms | 95th percentile, ms |\n|---|---|---|")
    for name, times in samples.items():
        print(f"| {name} | {statistics.median(times):.2f} | {slow(times):.2f} |")


def compare(commands: dict[str, list[str]], project: Path, skill: Path, edits: int) -> None:
    servers = {name: Server(command, project, skill) for name, command in commands.items()}
    # Both check the workspace at start; neither should be timed while that runs.
    time.sleep(3)
    samples: dict[str, list[float]] = {name: [] for name in servers}
    for _ in range(WARM_UP_EDITS + edits):
        for name, server in servers.items():
            samples[name].append(server.edit())
    samples = {name: times[WARM_UP_EDITS:] for name, times in samples.items()}
    table(f"Edit to diagnostics in {project.name}", samples)
    if "agnix-lsp" in samples:
        ratio = statistics.median(samples["agnix-lsp"]) / statistics.median(samples["skillsift"])
        print(f"\nskillsift is {ratio:.1f} times as fast.")
    for server in servers.values():
        server.stop()


def requests(server: Server) -> dict[str, Json]:
    line = next(number for number, text in enumerate(server.text.split("\n")) if text.startswith("name:"))
    file = {"textDocument": server.document}
    on_key, on_name = ({**file, "position": position(line, column)} for column in (2, 8))
    whole = {"start": position(0, 0), "end": position(server.text.count("\n"), 0)}
    moved = {"oldUri": server.document["uri"], "newUri": server.document["uri"] + ".old"}
    return {
        "textDocument/completion": on_key,
        "textDocument/hover": on_key,
        "textDocument/definition": on_name,
        "textDocument/references": {**on_name, "context": {"includeDeclaration": True}},
        "textDocument/prepareRename": on_name,
        "textDocument/rename": {**on_name, "newName": "renamed-by-the-benchmark"},
        "textDocument/documentLink": file,
        "textDocument/codeAction": {**file, "range": whole, "context": {"diagnostics": []}},
        "textDocument/codeLens": file,
        "textDocument/diagnostic": file,
        "textDocument/documentSymbol": file,
        "textDocument/foldingRange": file,
        "textDocument/selectionRange": {**file, "positions": [position(line, 8)]},
        "skillsift/preview": {**file, "arguments": "one two"},
        "workspace/symbol": {"query": "review"},
        "workspace/willRenameFiles": {"files": [moved]},
    }


def time_requests(server: Server) -> dict[str, list[float]]:
    server.await_index()
    samples = {"edit to diagnostics": [server.edit() for _ in range(200)]}
    for method, params in requests(server).items():
        for _ in range(50):
            # An edit first, so that no answer comes from a cache.
            server.edit()
            started = time.perf_counter()
            server.request(method, params)
            samples.setdefault(f"`{method}`", []).append(since(started))
    server.stop()
    return samples


def each_request(command: list[str], corpus: Path, skill: Path) -> None:
    settings = [(skill.parent, 1), (corpus, 1), (corpus, 10)]
    columns = [time_requests(Server(command, workspace, skill, times)) for workspace, times in settings]
    print("\n| Median (95th percentile), ms | Only its folder open | Whole corpus open | The same, ten times as long |")
    print("|---|---|---|---|")
    for name in columns[0]:
        cells = (f"{statistics.median(column[name]):.2f} ({slow(column[name]):.2f})" for column in columns)
        print(f"| {name} | {' | '.join(cells)} |")


def whole_corpus(command: list[str], corpus: Path, skill: Path, edits: int) -> None:
    server = Server(command, corpus, skill)
    server.await_index()
    print(
        f"\nWith all of {corpus.name} open: `initialize` answered {server.initialize_ms:.0f} ms after the start, "
        f"first diagnostics after {server.first_diagnostics_ms:.0f} ms, index after {since(server.started):.0f} ms."
    )
    memory = []
    for count in range(edits + 1):
        server.edit()
        if count % max(edits // 5, 1) == 0:
            memory.append(f"{server.resident_mib():.1f} MiB after {count:,}")
    print(f"\nResident memory: {', '.join(memory)} edits.")
    server.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skillsift", type=Path)
    parser.add_argument("corpus", type=Path, help="any folder of skills")
    parser.add_argument("--project", type=Path, help="the workspace for the comparison (default: the corpus)")
    parser.add_argument("--skill", type=Path, help="the file to edit (default: the project's nearest to 17 KB)")
    parser.add_argument("--agnix-lsp", type=Path, help="the program to compare with")
    parser.add_argument("--edits", type=int, default=10_000, help="how many edits to watch memory over")
    options = parser.parse_args()

    project = (options.project or options.corpus).resolve()
    skills = [options.skill.resolve()] if options.skill else sorted(filter(Path.is_file, project.rglob("SKILL.md")))
    if not skills:
        parser.error(f"no SKILL.md under {project}")
    skill = min(skills, key=lambda path: abs(path.stat().st_size - SKILL_BYTES))
    print(f"Editing {skill} ({skill.stat().st_size:,} bytes).")
    commands = {"skillsift": [str(options.skillsift.resolve()), "server"]}
    if options.agnix_lsp:
        commands["agnix-lsp"] = [str(options.agnix_lsp.resolve())]
    compare(commands, project, skill, min(options.edits, 500))
    whole_corpus(commands["skillsift"], options.corpus.resolve(), skill, options.edits)
    each_request(commands["skillsift"], options.corpus.resolve(), skill)


if __name__ == "__main__":
    main()
