#!/usr/bin/env bash
# The steps of action.yml. Inputs arrive as variables and are never evaluated.
set -euo pipefail

identify() {
  cd "$GITHUB_ACTION_PATH"
  local digest
  digest=$(find Cargo.toml Cargo.lock crates -type f | LC_ALL=C sort |
    git hash-object --no-filters --stdin-paths | git hash-object --stdin)
  echo "key=skillsift-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-own}-$digest" >>"$GITHUB_OUTPUT"
}

build() {
  # From here, the checked repository's toolchain file and Cargo configuration have no say.
  cd "$GITHUB_ACTION_PATH"
  local rust
  rust=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
  rustup toolchain install "$rust" --profile minimal --no-self-update
  cargo "+$rust" install --locked --path . --root "$RUNNER_TEMP/skillsift"
}

check() {
  local program=${INPUT_BINARY:-$RUNNER_TEMP/skillsift/bin/skillsift} arguments path
  # Without a delimiter to find, `read` takes every line and then reports the end of its input.
  read -r -d '' -a arguments <<<"$INPUT_ARGS" || true
  arguments+=(--)
  while read -r path; do
    if [[ -n $path ]]; then arguments+=("$path"); fi
  done <<<"$INPUT_PATHS"

  if [[ -n $INPUT_SARIF_FILE ]]; then
    # Findings decide the step's result below, once they have been shown.
    "$program" check --format sarif "${arguments[@]}" >"$INPUT_SARIF_FILE" || (($? == 1)) || exit 2
  fi
  "$program" check --format github "${arguments[@]}"
}

case $1 in
  identify) identify ;;
  build) build ;;
  check) check ;;
  *) exit 2 ;;
esac
