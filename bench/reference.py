"""Compares `--host agent-skills` with the specification's reference validator, skill by skill.

    pip install skills-ref
    python bench/reference.py target/release/skillsift FOLDER

A skill is invalid for skillsift if it has an error about loading or frontmatter.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from skills_ref import validate  # type: ignore[import-untyped]

CATEGORIES = "load,frontmatter"


def our_errors(program: Path, folder: Path, listed: set[Path]) -> dict[Path, list[str]]:
    """The rules that give an error, by skill folder. In a sample, every finding is a note."""
    options = ["--host", "agent-skills", "--select", CATEGORIES, "--format", "json"]
    ran = subprocess.run([program, "check", *options], cwd=folder, capture_output=True, check=False)
    if ran.returncode > 1:
        raise SystemExit(ran.stderr.decode())
    errors = defaultdict(list)
    for finding in json.loads(ran.stdout)["findings"]:
        path = folder / finding["path"]
        counts = finding["severity"] == "error" or path.parent not in listed
        if counts and path.name.lower() == "skill.md":
            errors[path.parent].append(finding["rule"])
    return errors


def listed_skills(program: Path, folder: Path) -> set[Path]:
    """The folders that skillsift takes for skills, and not for samples inside one."""
    options = ["--host", "agent-skills", "--no-user", "--format", "json"]
    listed = subprocess.check_output([program, "list", *options], cwd=folder)
    items = json.loads(listed)["hosts"][0]["items"]
    return {(folder / item["path"]).parent for item in items if item["kind"] == "skill"}


def all_skills(folder: Path) -> set[Path]:
    """Every skill's folder, whatever skillsift makes of it. A link to a skill counts once."""
    files = (path for path in folder.rglob("*.md") if path.name.lower() == "skill.md")
    real = (path.resolve() for path in files if path.exists())
    return {path.parent for path in real if path.name.lower() == "skill.md"}


def their_errors(skill: Path) -> list[str]:
    """The validator's complaints, without the text that they quote."""
    try:
        complaints = validate(skill)
    except Exception as error:  # noqa: BLE001 - it lets the errors of its libraries through
        return [f"crash: {type(error).__name__}"]
    return [re.sub(r"'.*'|[:(].*", "…", text.splitlines()[0]) for text in complaints]


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare verdicts with the reference validator.")
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--examples", type=int, default=3, help="for each kind of difference")
    arguments = parser.parse_args()
    program, folder = arguments.program.resolve(), arguments.folder.resolve()

    listed = listed_skills(program, folder)
    ours = our_errors(program, folder, listed)
    agreed: Counter[str] = Counter()
    differences = defaultdict(list)
    for skill in sorted(all_skills(folder) | listed):
        mine, theirs = sorted(set(ours[skill])), sorted(set(their_errors(skill)))
        if bool(mine) == bool(theirs):
            agreed["invalid" if mine else "valid"] += 1
        else:
            who = "only skillsift" if mine else "only the reference"
            where = "" if skill in listed else " (a sample, or ignored by Git)"
            differences[f"{who}: {'; '.join(mine or theirs)}{where}"].append(skill)

    print(f"Both say valid: {agreed['valid']}. Both say invalid: {agreed['invalid']}.")
    for kind, skills in sorted(differences.items(), key=lambda pair: -len(pair[1])):
        print(f"\n{len(skills)} {kind}")
        for skill in skills[: arguments.examples]:
            print(f"    {skill.relative_to(folder) if skill.is_relative_to(folder) else skill}")


if __name__ == "__main__":
    main()
