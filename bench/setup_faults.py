#!/usr/bin/env python3
"""Inject known faults into copies of real hooks, settings and MCP files, and count those reported.

Each trial copies one file with the scripts that it may name, makes one change and checks the copy.
A fault is *reported* if it adds a warning or an error, and *solved* if that finding also names what
was meant. A fault with no one right answer is solved when it is reported.
"""

import argparse
import json
import os
import random
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from faults import complaints, typo

SETUP = re.compile(
    r"(^|/)(\.claude/settings(\.local)?\.json|\.mcp\.json|hooks/hooks\.json|\.(codex|cursor)/hooks\.json"
    r"|\.(cursor|vscode)/mcp\.json|\.gemini/settings\.json|\.github/hooks/[^/]+\.json|opencode\.jsonc?)$"
)
MANIFESTS = (".claude-plugin", ".codex-plugin", ".cursor-plugin", "gemini-extension.json", ".gitignore")
EVENTS = (
    ("PreToolUse", "BeforeTool", "preToolUse"),
    ("PostToolUse", "AfterTool", "postToolUse"),
    ("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt", "userPromptSubmitted"),
    ("Stop", "AfterAgent", "stop", "agentStop"),
)
EVENT = "|".join(name for names in EVENTS for name in names) + "|[Ss]ession(?:Start|End)"
KEYS = "hooks|matcher|command|timeout|permissions|allow|deny|mcpServers|args|env|url|headers|statusLine|enabledPlugins"
SCRIPT = re.compile(r"[\w.-]+(?:/[\w.-]+)+\.(?:sh|py|[cm]?js|ts)\b")


@dataclass(frozen=True)
class Fault:
    change: str
    #: Text that the right suggestion holds.
    meant: str
    #: Takes the copy of the file, and the root of the copy of its repository.
    inject: Callable[[Path, Path], object]


@dataclass(frozen=True)
class Sample:
    path: Path
    repository: Path
    text: str

    def scripts(self) -> list[Path]:
        """The files that the text names, from a folder above it."""
        above = [folder for folder in self.path.parents if folder.is_relative_to(self.repository)]
        names = {name.split("/", cut)[-1] for name in SCRIPT.findall(self.text) for cut in (0, 1)}
        files = {Path(os.path.normpath(folder / name)) for folder in above for name in names}
        return sorted(file for file in files if file.is_relative_to(self.repository) and file.is_file())


Maker = Callable[[Sample, random.Random], Fault | None]


def replacing(pattern: str, wrong: Callable[[str, random.Random], str], *, has_answer: bool = True) -> Maker:
    """Replaces the first group of one match."""

    def make(sample: Sample, rng: random.Random) -> Fault | None:
        matches = list(re.finditer(pattern, sample.text, re.MULTILINE))
        if not matches:
            return None
        match = rng.choice(matches)
        new = wrong(match[1], rng)
        changed = (sample.text[: match.start(1)] + new + sample.text[match.end(1) :]).encode()
        meant = match[1] if has_answer else ""
        return Fault(f"{match[1]!r} -> {new!r}", meant, lambda copy, _: copy.write_bytes(changed))

    return make


def on_script(kind: str) -> Maker:
    def make(sample: Sample, rng: random.Random) -> Fault | None:
        scripts = sample.scripts()
        if kind == "mode":
            # Only a script that is the first word of its command needs the bit.
            first = r'"(?:command|bash)": *"(?:\\")?[^\s"]*(?:\\")?[^\s"]*/'
            scripts = [
                it for it in scripts if os.access(it, os.X_OK) and re.search(first + re.escape(it.name), sample.text)
            ]
        if not scripts:
            return None
        script = rng.choice(scripts).relative_to(sample.repository)
        renamed = script.with_stem(typo(script.stem, rng))
        return {
            "deleted": Fault(f"rm {script}", "", lambda _, root: (root / script).unlink()),
            "renamed": Fault(
                f"mv {script} {renamed}", renamed.name, lambda _, root: (root / script).rename(root / renamed)
            ),
            "mode": Fault(f"chmod -x {script}", "chmod +x", lambda _, root: (root / script).chmod(0o644)),
        }[kind]

    return make


def other_event(name: str, rng: random.Random) -> str:
    # Copilot takes two spellings, so only Gemini CLI's is wrong for every other host.
    names = next(names for names in EVENTS if name in names)
    return rng.choice([names[0], names[2]]) if name == names[1] else names[1]


def other_variable(written: str, _: random.Random) -> str:
    name = written.strip("${}").removeprefix("env:")
    return f"${{{name}}}" if "env:" in written else f"${{env:{name}}}"


MAKERS: dict[str, Maker] = {
    "missing comma": replacing(r'"(,)\r?$(?=\n\s*")', lambda *_: "", has_answer=False),
    "missing brace": replacing(r"^ +(\}),?\r?$", lambda *_: "", has_answer=False),
    "key typo": replacing(rf'"({KEYS})" *:', typo),
    "event typo": replacing(rf'"({EVENT})" *:', typo),
    "other host's event": replacing(rf'"({"|".join(name for names in EVENTS for name in names)})" *:', other_event),
    "type typo": replacing(r'"type": *"(command|http|stdio|local|remote)"', typo),
    "matcher typo": replacing(r'"matcher": *"(?:\w+\|)*(Bash|Edit|Write|Read|startup|run_shell_command)[|"]', typo),
    "matcher case": replacing(r'"matcher": *"(?:\w+\|)*(Bash|Edit|Write|Read)[|"]', lambda it, _: it.lower()),
    "matcher as rule": replacing(r'"matcher": *"(Bash)"', lambda *_: "Bash(git commit*)", has_answer=False),
    "time unit": replacing(r'"timeout": *([5-9]|[1-9]\d)\b(?=[^{]*\}\s*[,\]]\s*[]}{])', lambda it, _: it + "000"),
    "rule's tool": replacing(r'^\s*"(Bash|Read|Edit|WebFetch)\(.*\)",?\r?$', typo),
    "rule unclosed": replacing(r'^\s*"(?:Bash|Read|Edit)\([^()]*(\))",?\r?$', lambda *_: "", has_answer=False),
    "rule on Write": replacing(r'^\s*"(Edit)\([^*].*\)",?\r?$', lambda *_: "NotebookEdit"),
    "servers' key": replacing(
        r'"(mcpServers|servers)" *:', lambda it, _: "servers" if it != "servers" else "mcpServers"
    ),
    "variable": replacing(r'^\s*"[\w-]+": *"(?:Bearer )?(\$\{(?:env:)?[A-Z_]*(?:KEY|TOKEN|URL|ID)\})"', other_variable),
    "script deleted": on_script("deleted"),
    "script renamed": on_script("renamed"),
    "script's mode": on_script("mode"),
}


def copy_sample(sample: Sample, scratch: Path) -> Path:
    """Copies the file and its scripts, with the manifests above it, which tell its host."""
    above = [folder for folder in sample.path.parents if folder.is_relative_to(sample.repository)]
    for path in [sample.path, *sample.scripts(), *(folder / name for folder in above for name in MANIFESTS)]:
        copy = scratch / path.relative_to(sample.repository)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, copy, symlinks=True, dirs_exist_ok=True)
        elif path.is_file():
            shutil.copy(path, copy)
    (scratch / ".git").mkdir(exist_ok=True)
    return scratch / sample.path.relative_to(sample.repository)


def trial(binary: Path, sample: Sample, fault: Fault) -> tuple[bool, bool]:
    """Whether the fault is reported, and whether it is solved."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        copy = copy_sample(sample, scratch)
        before = complaints(binary, copy, scratch)
        fault.inject(copy, scratch)
        added = complaints(binary, copy, scratch) - before
    return bool(added), any(fault.meant in advice for _, advice in added)


def samples(repository: Path) -> Iterator[Sample]:
    """Files that a host reads where they lie: at the top of the repository, or in a plugin."""
    for folder, folders, names in os.walk(repository):
        folders[:] = sorted(set(folders) - {".git", "node_modules"})
        for path in sorted(Path(folder, name) for name in names):
            written = path.relative_to(repository).as_posix()
            if not (match := SETUP.search(written)) or path.is_symlink():
                continue
            root = repository / written[: match.start()]
            is_plugin = any((root / name).exists() for name in MANIFESTS[:-1])
            if is_plugin if match[2] == "hooks/hooks.json" else (root == repository or is_plugin):
                yield Sample(path, repository, path.read_bytes().decode(errors="replace"))


def is_json(sample: Sample) -> bool:
    try:
        json.loads(sample.text)
    except ValueError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="a folder that holds one folder a repository")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--trials", type=int, default=20, help="for each kind of fault, each in another repository")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="list each fault that is not solved")
    args = parser.parse_args()
    repositories = sorted(path for corpus in args.corpus for path in corpus.resolve().iterdir() if path.is_dir())
    piles = [pile for repository in repositories if (pile := list(filter(is_json, samples(repository))))]
    results: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for kind, make in MAKERS.items():
        rng = random.Random(f"{args.seed} {kind}")
        for pile in rng.sample(piles, len(piles)):
            faults = [(sample, fault) for sample in pile if (fault := make(sample, rng))]
            if faults and len(results[kind]) < args.trials:
                sample, fault = rng.choice(faults)
                reported, solved = trial(args.binary.resolve(), sample, fault)
                results[kind].append((reported, solved))
                if args.misses and not solved:
                    print("unsolved" if reported else "missed", kind, sample.path, fault.change)
    results["all"] = [outcome for outcomes in results.values() for outcome in outcomes]
    print(f"{'fault':<20}{'trials':>8}{'reported':>10}{'solved':>9}")
    for kind, outcomes in results.items():
        rates = [sum(column) / len(outcomes) for column in zip(*outcomes, strict=True)]
        print(f"{kind:<20}{len(outcomes):>8}{rates[0]:>10.1%}{rates[1]:>9.1%}")


if __name__ == "__main__":
    main()
