#!/usr/bin/env python3
"""Make any number of distinct skills by varying those of a corpus, to measure `scan` on.

Skills are drawn in a seeded order, again and again. Each copy gets its own name and a line of its
own in SKILL.md, so no two have the same digest. Bundled files are hard links where the file system
allows it, which saves disk space and changes nothing that a reader sees.
"""

import argparse
import os
import random
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

NAME_LINE = re.compile(rb"^name:[^\r\n]*", re.MULTILINE)
LONGEST_STEM = 48


@dataclass
class Skill:
    folder: Path
    text: bytes
    bundle: list[Path]


def read_skills(corpus: Path) -> list[Skill]:
    """The skills that hold no other skill, so that one copy makes exactly one skill."""
    skills = []
    for main in sorted(corpus.rglob("SKILL.md")):
        if main.is_symlink() or not main.is_file():
            continue
        files = [path for path in main.parent.rglob("*") if path.is_file()]
        bundle = sorted(path for path in files if path != main and not path.is_symlink())
        if not any(path.name.lower() == "skill.md" for path in bundle):
            skills.append(Skill(main.parent, main.read_bytes(), bundle))
    return skills


def write_copy(skill: Skill, number: int, parent: Path, with_bundle: bool) -> None:
    stem = re.sub(r"[^a-z0-9]+", "-", skill.folder.name.lower())[:LONGEST_STEM].strip("-")
    name = f"{stem or 'skill'}-{number}"
    folder = parent / name
    folder.mkdir(parents=True)
    text = NAME_LINE.sub(f"name: {name}".encode(), skill.text, count=1)
    (folder / "SKILL.md").write_bytes(text + f"\nThis is edition {number}.\n".encode())
    for source in skill.bundle if with_bundle else []:
        target = folder / source.relative_to(skill.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(source, target)
        except OSError:
            shutil.copy(source, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with skills at any depth")
    parser.add_argument("output", type=Path, help="a folder to create")
    parser.add_argument("--count", type=int, default=100_000, help="how many skills to make")
    parser.add_argument("--publishers", type=int, default=1000, help="subfolders to spread them over; 0 for none")
    parser.add_argument("--no-bundles", action="store_true", help="copy SKILL.md alone")
    args = parser.parse_args()

    if args.output.exists():
        parser.error(f"{args.output} exists")
    skills = read_skills(args.corpus)
    if not skills:
        parser.error(f"{args.corpus} holds no SKILL.md")
    chance = random.Random(0)
    chance.shuffle(skills)
    for number in range(args.count):
        publisher = f"publisher-{chance.randrange(args.publishers)}" if args.publishers else ""
        skill = skills[number % len(skills)]
        write_copy(skill, number, args.output / publisher, not args.no_bundles)
    print(f"made {args.count:,} skills in {args.output} from {len(skills):,}")


if __name__ == "__main__":
    main()
