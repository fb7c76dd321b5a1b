# There is no `files` pattern, because a file of any name can be part of a skill. `always_run` is
# for a commit that only deletes, whose files pre-commit does not pass on.
- id: skillsift
  name: skillsift
  description: Check the skills and agents that a commit touches
  entry: skillsift check --changed
  language: rust
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillsift-fix
  name: skillsift --fix
  description: Apply safe fixes to the skills and agents that a commit touches, and report the rest
  entry: skillsift check --changed --fix
  language: rust
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
