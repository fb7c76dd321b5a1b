"""Made-up projects with a whole set-up, for bench/speed.py."""

import json
from pathlib import Path

PARAGRAPH = "Check the depth of each berth against the last survey, and note who measured it.\n\n"


def make(folder: Path, scale: int) -> Path:
    """A project with `scale` times 10 skills, hooks and rule files, 5 servers, 50 permission rules and
    8 KB of instructions, beside a home with `scale` times 50 installed plugins."""
    project, home = folder / "project", folder / "home"
    (project / ".git").mkdir(parents=True)
    for number in range(10 * scale):
        _skill(project / f".claude/skills/skill-{number}")
        _write(project / f"src/part{number}/main.py", "DEPTH = 4.5\n")
        _write(project / f".claude/rules/rule-{number}.md", f"---\npaths: src/part{number}/**\n---\n{PARAGRAPH}")
        _write(project / f".claude/hooks/hook-{number}.sh", "#!/bin/sh\ngit status --short\n")
    commands = [f'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/hook-{number}.sh"' for number in range(10 * scale)]
    allowed = [f"Bash(make target-{number} *)" for number in range(50 * scale)]
    _write(project / ".claude/settings.json", json.dumps(_hooks(commands) | {"permissions": {"allow": allowed}}))
    servers = {f"server-{number}": {"command": "charts", "args": ["--quiet"]} for number in range(5 * scale)}
    _write(project / ".mcp.json", json.dumps({"mcpServers": servers}))
    _write(project / "CLAUDE.md", PARAGRAPH * 100 * scale)

    installed = {}
    for number in range(50 * scale):
        root = home / f".claude/plugins/cache/market/plugin-{number}/1.0.0"
        _write(root / ".claude-plugin/plugin.json", json.dumps({"name": f"plugin-{number}"}))
        _write(root / "hooks/hooks.json", json.dumps(_hooks(["git status"])))
        for skill in range(3):
            _skill(root / f"skills/guide-{number}-{skill}")
        installed[f"plugin-{number}@market"] = [{"scope": "user", "installPath": str(root)}]
    _write(home / ".claude/plugins/installed_plugins.json", json.dumps({"version": 2, "plugins": installed}))
    _write(home / ".claude/settings.json", json.dumps({"enabledPlugins": dict.fromkeys(installed, True)}))
    return project


def forget_init(project: Path) -> None:
    for name in ("skillsift.toml", "skillsift-baseline.json"):
        (project / name).unlink(missing_ok=True)


def _hooks(commands: list[str]) -> dict[str, object]:
    groups = [{"matcher": "Edit", "hooks": [{"type": "command", "command": command}]} for command in commands]
    return {"hooks": {"PostToolUse": groups}}


def _skill(folder: Path) -> None:
    head = f"---\nname: {folder.name}\ndescription: Checks berths. Use when the plan changes.\n---\n"
    _write(folder / "SKILL.md", head + PARAGRAPH * 80)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
