#!/usr/bin/env bash
# Writes the small project that every editor test opens into the folder $1.
set -euo pipefail
cd "$1"
mkdir -p .git .claude/agents .claude/skills/draft-notes/references

cat >.claude/agents/reviewer.md <<'END'
---
name: reviewer
description: Reviews a draft 📝 of the release notes. Use before publishing a release.
tools: Read, Grpe
skills:
  - draft-notes
---

Compare the draft with the merged changes, and list what is missing.
END

cat >.claude/skills/draft-notes/SKILL.md <<'END'
---
name: draft-notes
description: Drafts release notes from merged changes. Use when preparing a release.
argument-hnt: "[version]"
allowed-tools: Bash(git log *), Read
---

# Release notes

Recent changes: !`git log --oneline -20`

1. Group the changes as [the style guide](references/style.md) says.
2. Read [the template](references/template.md) and fill it in for $ARGUMENTS.
END

printf '# Style\n\nPut breaking changes first.\n' >.claude/skills/draft-notes/references/style.md
