id: sandworm-mode-2026-02
title: SANDWORM_MODE typosquats poison AI tools and workflows
date: "2026-02-17"
severity: critical
summary: >-
  These packages imitate well-known names and carry a worm. It steals credentials and AI provider keys, adds
  its own MCP server to AI assistants and tampers with CI workflows.
remediation:
  - >-
    Take the machine off the network, and remove MCP servers that you did not add from your AI tools'
    settings.
  - >-
    From a clean machine, rotate your AI provider keys and the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
  - >-
    Remove the package from the project and its lockfile, delete node_modules and clear the package manager's
    cache. Check the spelling of the package that you meant to install.
aliases: {}
references:
  - https://socket.dev/blog/sandworm-mode-npm-worm-ai-toolchain-poisoning
indicators: []
packages:
  npm:
    "claud-code": ["0.2.1"]
    "cloude": ["0.3.0"]
    "cloude-code": ["0.2.1"]
    "crypto-locale": ["1.0.0"]
    "crypto-reader-info": ["1.0.0"]
    "detect-cache": ["1.0.0"]
    "format-defaults": ["1.0.0"]
    "hardhta": ["1.0.0"]
    "locale-loader-pro": ["1.0.0"]
    "naniod": ["1.0.0"]
    "node-native-bridge": ["1.0.0"]
    "opencraw": ["2026.2.17"]
    "parse-compat": ["1.0.0"]
    "rimarf": ["1.0.0"]
    "scan-store": ["1.0.0"]
    "secp256": ["1.0.0"]
    "suport-color": ["1.0.1"]
    "veim": ["2.46.2"]
    "yarsg": ["18.0.1"]
