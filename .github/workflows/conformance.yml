# Runs the newest version of each host on the recorded cases, and fails with what has changed.
name: Conformance

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest:
    strategy:
      fail-fast: false
      matrix:
        host: [claude-code, codex, copilot, gemini, openclaw, opencode]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      # On this image only root may make a network namespace.
      - run: sudo env "PATH=$PATH" python3 -m conformance newest --host "$HOST"
        env:
          HOST: ${{ matrix.host }}
