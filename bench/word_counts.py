#!/usr/bin/env python3
"""Counts the words of screening's phrases in ordinary skills.

Usage: bench/word_counts.py FILE... > crates/screen/build/common.txt
"""

import math
import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

SCREEN = Path(__file__).parent.parent / "crates/screen/src"
PHRASES = SCREEN / "prose/phrases.txt"
LITERALS = (SCREEN / "triggers/table.rs", SCREEN / "known.rs")
HEAD = """\
# About how often a million bytes of ordinary skills have each word of screening's literals and
# phrases, and each pair in a phrase. The build searches for the rarest, so this affects only speed.
# bench/word_counts.py writes it."""
PLACES = {"URL": "://", "TEXTURL": "://", "DOTENV": ".env", "MEMORY": "claude.md"}


def main() -> None:
    text = "\n".join(Path(name).read_text(errors="replace") for name in sys.argv[1:]).lower()
    lines = [line for line in PHRASES.read_text().splitlines() if not line.startswith("#")]
    known = set(re.findall(r"[^\W_]+\*?", "\n".join(lines)))
    words = Counter(re.findall(r"[a-z]+", text.replace("'", "")))
    counts = {word: words[word] for word in known}
    others = " ".join(re.findall(r"[^\x00-\x7f]+", text))
    for source in LITERALS:
        counts |= {word: words[word] for word in re.findall(r"[a-z]+", source.read_text())}
    for word in known:
        if word in PLACES:
            counts[word] = text.count(PLACES[word])
        elif not word.isascii():
            counts[word] = others.count(word.rstrip("*"))
        elif word.endswith("*"):
            counts[word] = sum(n for other, n in words.items() if other.startswith(word[:-1]))
    for run in re.findall(r"[a-z ]+", text.replace("'", "")):
        for pair in pairwise(run.split()):
            if known.issuperset(pair):
                counts[" ".join(pair)] = counts.get(" ".join(pair), 0) + 1
    megabytes = len(text.encode()) / 1e6
    groups = defaultdict(list)
    for entry, count in sorted(counts.items()):
        if (rate := count / megabytes) >= 2:
            groups[2 ** round(math.log2(rate))].append(entry)
    print(HEAD)
    for rate, entries in sorted(groups.items(), reverse=True):
        for start in range(0, len(entries), 14):
            print(f"{rate}: {', '.join(entries[start : start + 14])}")


if __name__ == "__main__":
    main()
