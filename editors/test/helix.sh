#!/usr/bin/env bash
# Drives Helix in a tmux of its own. Run in the test project, with skillsift on PATH.
set -euo pipefail
scratch=$(mktemp -d)
terminal() { tmux -S "$scratch/tmux" "$@"; }
trap 'terminal kill-server; rm -rf "$scratch"' EXIT

eventually() {
  for _ in $(seq 300); do
    if grep -q "$1" <<<"$(terminal capture-pane -p)"; then
      echo "ok: Helix shows $1"
      return
    fi
    sleep 0.1
  done
  terminal capture-pane -p
  echo "Helix never showed $1" >&2
  return 1
}

cp -R "$(dirname "$0")/../helix" "$scratch"
XDG_CONFIG_HOME=$scratch terminal new-session -d -x 160 -y 30 hx .claude/agents/reviewer.md:4:15
eventually 'no tool .Grpe'
terminal send-keys Space a
eventually 'Write .Grep'
terminal send-keys Enter
eventually 'tools: Read, Grep'
terminal send-keys 6 G g l g d
eventually '# Release notes'
echo '{ "hooks": { "PreToolUze": [] } }' >.claude/settings.json
terminal send-keys ':open .claude/settings.json:1:16' Enter
eventually 'PreToolUse'
