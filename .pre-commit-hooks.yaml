# Hermes Agent's launcher is called hermes too, so these go through a script that tells the two apart.
- id: hermes
  name: hermes doctor
  description: Stops a commit that adds a known-malicious package or a dangerous MCP server
  entry: scripts/run-hermes doctor --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: hermes-new
  name: hermes doctor (new findings)
  description: Like hermes, but what the last commit already has stops nothing
  entry: scripts/run-hermes doctor --staged --baseline HEAD
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: hermes-all
  name: hermes doctor (whole tree)
  description: Scans the whole tree; for pre-commit run --all-files, where nothing is staged
  entry: scripts/run-hermes doctor .
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
