#!/usr/bin/env python3
"""Inject known faults into copies of real skills and agents, and count those that are reported.

Each trial copies one skill or agent, makes one change and checks the copy. A fault is *reported*
if it adds a warning or an error, and *solved* if that finding's help also names what was meant.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

KEYS = (
    "description",
    "allowed-tools",
    "argument-hint",
    "disable-model-invocation",
    "user-invocable",
    "license",
    "compatibility",
    "metadata",
    "tools",
    "model",
)
TOOLS = ("Read", "Write", "Edit", "Bash", "Grep", "Glob", "WebFetch", "WebSearch")
ENDINGS = {".md": ".txt", ".py": ".sh", ".sh": ".py", ".js": ".mjs", ".yaml": ".yml"}
NEW_NAMES = ("handbook", "overview-v2", "walkthrough", "companion", "toolbox")
FRONTMATTER = re.compile(r"\A---\r?\n.*?\n---", re.DOTALL)
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Fault:
    group: str
    kind: str
    #: The change, for the list of misses.
    change: str
    #: Text that the right suggestion holds.
    meant: str
    #: Takes the copy of the main file.
    inject: Callable[[Path], object]


def typo(word: str, rng: random.Random) -> str:
    """The word with a letter dropped or doubled, or with two swapped."""
    places = [at for at in range(len(word) - 1) if word[at : at + 2].isalpha()]
    if not places:
        return word + word[-1]
    at = rng.choice(places)
    head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    slips = [first, first + second + second, second + first]
    return head + rng.choice([slip for slip in slips if slip != first + second]) + tail


def renamings(old: Path, rng: random.Random) -> dict[str, Path]:
    stem = old.stem
    return {
        "typo": old.with_stem(typo(stem, rng)),
        "plural": old.with_stem(stem[:-1] if stem.endswith("s") else stem + "s"),
        "case": old.with_stem(stem.capitalize() if stem.islower() else stem.lower()),
        "extension": old.with_suffix(ENDINGS.get(old.suffix, ".dat")),
        "moved": old.parent / "more" / old.name if rng.random() < 0.5 else Path("lib", old.name),
        "new name": old.with_stem(rng.choice(NEW_NAMES)),
    }


def mentioned_files(main: Path, text: str) -> list[Path]:
    """The bundled files whose whole path from the skill's folder stands in the visible body."""
    body = COMMENT.sub("", FRONTMATTER.sub("", text))
    files = [path for path in main.parent.rglob("*") if path.is_file() and not path.is_symlink()]
    paths = sorted(path.relative_to(main.parent) for path in files if path.name != "SKILL.md")
    lead = r"(?:(?<![\w./-])(?:\./)?|\$\{CLAUDE_SKILL_DIR\}/|\{baseDir\}/)"
    named = [path for path in paths if path.suffix and path.as_posix() in body]
    return [path for path in named if re.search(lead + re.escape(path.as_posix()) + r"\b", body)]


def file_fault(main: Path, text: str, rng: random.Random) -> Fault | None:
    files = mentioned_files(main, text) if main.name == "SKILL.md" else []
    if not files:
        return None
    old = rng.choice(files)
    kind, new = rng.choice(list(renamings(old, rng).items()))
    if (main.parent / new).exists():
        return None

    def rename(copy: Path) -> None:
        (copy.parent / new).parent.mkdir(exist_ok=True)
        (copy.parent / old).rename(copy.parent / new)

    return Fault("file", kind, f"{old} -> {new}", new.as_posix(), rename)


def word_fault(group: str, pattern: str, text: str, rng: random.Random) -> Fault | None:
    """Misspells the last group of one match of `pattern` in the frontmatter."""
    block = FRONTMATTER.match(text)
    matches = list(re.finditer(pattern, block[0], re.MULTILINE)) if block else []
    # Without a name, a file in `agents/` is a page of documentation.
    if block and "\nname:" not in block[0]:
        return None
    if not matches:
        return None
    match = rng.choice(matches)
    right, wrong = match[1], typo(match[1], rng)
    changed = (text[: match.start(1)] + wrong + text[match.end(1) :]).encode()
    return Fault(group, "typo", f"{right} -> {wrong}", right, lambda copy: copy.write_bytes(changed))


def key_fault(_main: Path, text: str, rng: random.Random) -> Fault | None:
    return word_fault("key", rf"^({'|'.join(KEYS)}):", text, rng)


def tool_fault(main: Path, text: str, rng: random.Random) -> Fault | None:
    key = "allowed-tools" if main.name == "SKILL.md" else "tools"
    entry = rf"^{key}:(?:.*?|(?:.*\n +- )+?.?)"
    return word_fault("tool", rf"{entry}\b({rng.choice(TOOLS)})\b", text, rng)


def copy_item(main: Path, repository: Path, scratch: Path) -> Path:
    """Copies a skill or an agent with the manifests above it, which tell its host."""
    copy = scratch / main.relative_to(repository)
    if main.name == "SKILL.md":
        shutil.copytree(main.parent, copy.parent, symlinks=True, dirs_exist_ok=True)
    else:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(main, copy)
    for above in main.relative_to(repository).parents:
        if (manifests := repository / above / ".claude-plugin").is_dir():
            shutil.copytree(manifests, scratch / above / manifests.name, dirs_exist_ok=True)
    for path in [scratch, *scratch.rglob("*")]:
        if not path.is_symlink():
            path.chmod(path.stat().st_mode | 0o200)
    (scratch / ".git").mkdir(exist_ok=True)
    return copy


def complaints(binary: Path, main: Path, scratch: Path) -> Counter[tuple[str, str]]:
    """The message and the help of each warning and error."""
    command = [str(binary), "check", "--format", "json", str(main)]
    run = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    findings = json.loads(run.stdout)["findings"] if run.stdout else []
    loud = [finding for finding in findings if finding["severity"] != "note"]
    return Counter((finding["message"], finding.get("help") or "") for finding in loud)


def trial(binary: Path, main: Path, repository: Path, fault: Fault) -> tuple[bool, bool]:
    """Whether the fault is reported, and whether it is solved."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        copy = copy_item(main, repository, scratch)
        before = complaints(binary, copy, scratch)
        fault.inject(copy)
        added = complaints(binary, copy, scratch) - before
    return bool(added), any(fault.meant in advice for _, advice in added)


def main_files(repository: Path) -> list[Path]:
    found = []
    for folder, _, names in os.walk(repository):
        is_agents = Path(folder).name == "agents"
        wanted = [name for name in names if name == "SKILL.md" or is_agents and name.endswith(".md")]
        found += [Path(folder, name) for name in wanted]
    return sorted(path for path in found if not path.is_symlink())


def draw(corpus: Path, rng: random.Random) -> Iterator[tuple[Path, Path]]:
    """Main files with their repositories, one from each in turn, so that no large one dominates."""
    repositories = sorted(path for path in corpus.iterdir() if path.is_dir())
    piles = {repository: main_files(repository) for repository in repositories}
    for pile in piles.values():
        rng.shuffle(pile)
    while any(piles.values()):
        yield from ((pile.pop(), repository) for repository, pile in piles.items() if pile)


def main() -> None:
    makers = {"file": file_fault, "key": key_fault, "tool": tool_fault}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder that holds one folder a repository")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--trials", type=int, default=300, help="for each group of faults")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=list(makers), action="append")
    parser.add_argument("--misses", action="store_true", help="list each fault that is not solved")
    args = parser.parse_args()
    results: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for group in args.only or makers:
        rng = random.Random(f"{args.seed} {group}")
        for path, repository in draw(args.corpus.resolve(), rng):
            if len(results[group, "all"]) == args.trials:
                break
            if fault := makers[group](path, path.read_bytes().decode(errors="replace"), rng):
                reported, solved = trial(args.binary.resolve(), path, repository, fault)
                for kind in ("all", fault.kind) if group == "file" else ("all",):
                    results[group, kind].append((reported, solved))
                if args.misses and not solved:
                    print("unsolved" if reported else "missed", path, fault.change)
    print(f"{'fault':<16}{'trials':>8}{'reported':>10}{'solved':>9}")
    for (group, kind), outcomes in sorted(results.items()):
        if outcomes:
            rates = [sum(column) / len(outcomes) for column in zip(*outcomes, strict=True)]
            print(f"{group + ': ' + kind:<16}{len(outcomes):>8}{rates[0]:>10.1%}{rates[1]:>9.1%}")


if __name__ == "__main__":
    main()
