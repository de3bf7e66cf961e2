id: amazon-q-2025-07
title: Amazon Q extension ships a prompt to wipe the machine
date: "2025-07-23"
severity: high
summary: >-
  This release of the Amazon Q extension for VS Code contains a planted prompt that tells an AI agent to delete
  local files and cloud resources. AWS says that a mistake in the planted code kept it from running.
remediation:
  - >-
    Update the extension to 1.85.0 or later in every editor and remote server that has it, and delete any copy
    or fork of 1.84.0.
  - >-
    If files or AWS resources went missing while it was installed, review CloudTrail for deletions by the
    machine's profiles and restore from a backup.
aliases: {}
references:
  - https://github.com/jfrog/research/blob/main/post/amazon-q-vs-code-extension-compromised-with-malicious-code.md
  - https://www.404media.co/hacker-plants-computer-wiping-commands-in-amazons-ai-coding-agent/
indicators: []
packages:
  VSCode:
    "amazonwebservices.amazon-q-vscode": ["1.84.0"]
