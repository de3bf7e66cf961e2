id: miasma-gyp-2026-06
title: Miasma worm starts from binding.gyp
date: "2026-06-03"
severity: critical
summary: >-
  These releases start a credential-stealing worm through binding.gyp, so package.json shows no install
  script. It plants files that restart it from AI tools and editors, and can wipe the home directory when its
  stolen token is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the
    gh-token-monitor systemd unit or LaunchAgent, ~/.local/bin/gh-token-monitor.sh,
    ~/.local/share/updater/update.py and its service, .claude/setup.mjs and .cursor/rules/setup.mdc. Revoking
    first can make the malware wipe your files.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Look at .vscode/tasks.json and .github/setup.js too.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://www.stepsecurity.io/blog/binding-gyp-npm-supply-chain-attack-spreads-like-worm
  - https://snyk.io/blog/node-gyp-supply-chain-compromise-self-propagating-npm-worm-binding-gyp/
  - https://security.snyk.io/node-gyp-supply-chain-compromise-june-2026
indicators:
  - '.claude/setup.mjs'
  - '.cursor/rules/setup.mdc'
ambiguous:
  - '.claude/setup.mjs'
  - '.cursor/rules/setup.mdc'
packages:
  npm:
    "@ethlete/cdk": ["4.71.2"]
    "@ethlete/cli": ["2.0.1"]
    "@ethlete/components": ["3.3.1"]
    "@ethlete/contentful": ["3.9.1"]
    "@ethlete/core": ["4.31.1"]
    "@ethlete/dsp": ["0.3.1"]
    "@ethlete/query": ["5.43.2"]
    "@ethlete/theming": ["2.7.1"]
    "@ethlete/types": ["1.11.4"]
    "@jagreehal/workflow": ["1.16.1"]
    "@vapi-ai/server-sdk": ["0.11.1", "0.11.2", "1.2.1", "1.2.2"]
    "ai-sdk-ollama": ["0.13.1", "1.1.1", "2.2.1", "3.8.5"]
    "autotel": ["2.26.4", "3.4.3"]
    "autotel-adapters": ["0.3.5"]
    "autotel-audit": ["0.1.15"]
    "autotel-aws": ["0.13.10"]
    "autotel-backends": ["2.12.26"]
    "autotel-cli": ["0.8.14"]
    "autotel-cloudflare": ["2.18.16"]
    "autotel-devtools": ["0.1.1", "1.0.4", "2.1.1", "3.0.2", "4.0.1", "5.1.1", "6.1.2"]
    "autotel-drizzle": ["0.0.27"]
    "autotel-edge": ["3.16.13"]
    "autotel-eventcatalog": ["1.0.1", "2.0.1", "3.0.1", "4.0.2", "5.0.1"]
    "autotel-hono": ["0.4.26"]
    "autotel-mcp": ["0.1.14", "2.0.1", "3.0.1", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.0.1", "10.0.1", "11.0.1", "13.0.1", "14.0.1", "15.0.2", "16.0.1", "17.0.2", "18.0.1", "19.0.1", "20.0.1", "21.1.1", "22.0.1", "23.0.1", "24.0.1", "25.0.1", "26.0.2", "27.0.1", "28.0.3", "29.0.1"]
    "autotel-mcp-instrumentation": ["29.0.2", "30.0.5", "31.0.1", "32.0.1", "33.0.2", "34.0.1"]
    "autotel-mongoose": ["0.0.3", "1.0.2", "2.0.5", "3.0.1", "4.0.1", "5.0.2", "6.0.1"]
    "autotel-pact": ["0.2.2", "1.0.3"]
    "autotel-playwright": ["0.4.32"]
    "autotel-plugins": ["0.19.26"]
    "autotel-sentry": ["0.5.13"]
    "autotel-subscribers": ["4.1.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.0.1", "10.0.1", "11.0.1", "12.0.1", "13.0.1", "14.1.1", "15.0.1", "16.0.2", "17.0.1", "18.0.3", "19.0.1", "20.0.1", "21.0.1", "22.0.2", "23.0.2", "24.0.1", "25.0.1", "26.0.1", "27.0.2", "28.0.2", "29.0.6", "30.0.4", "31.1.4"]
    "autotel-tanstack": ["1.13.27"]
    "autotel-terminal": ["2.1.1", "3.0.1", "4.0.2", "5.0.1", "6.0.3", "7.0.1", "8.0.1", "9.0.1", "10.0.2", "11.0.1", "12.0.1", "13.0.1", "14.0.1", "15.0.2", "16.0.2", "17.0.10", "18.0.4", "19.0.8", "20.0.2", "21.0.1", "22.0.2", "23.0.3"]
    "autotel-vitest": ["0.4.26"]
    "autotel-web": ["1.12.2"]
    "awaitly": ["1.33.3"]
    "awaitly-analyze": ["0.24.2", "1.1.1", "2.0.1", "3.0.1", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1"]
    "awaitly-libsql": ["0.1.1", "1.0.1", "2.0.1", "3.0.1", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.0.1", "10.0.1", "11.0.1", "12.0.1", "13.0.1", "14.0.1", "15.0.1", "16.0.1", "17.0.1", "18.1.1", "19.0.1", "20.0.1", "21.0.1", "22.0.1"]
    "awaitly-mongo": ["0.1.1", "1.0.1", "2.0.1", "3.0.1", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.1.1", "10.0.1", "11.0.1", "12.0.1", "13.0.1", "14.0.1", "15.0.1", "16.0.1", "17.0.1", "18.0.1", "19.1.1", "20.0.1", "21.0.1", "22.0.1", "23.0.1"]
    "awaitly-postgres": ["0.1.1", "1.0.1", "2.0.1", "3.0.2", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.0.1", "10.0.1", "11.0.1", "12.0.1", "13.0.1", "14.0.1", "15.0.1", "16.0.1", "17.0.1", "18.0.1", "19.1.1", "20.0.1", "21.0.1", "22.0.1", "23.0.1"]
    "awaitly-visualizer": ["1.0.1", "2.0.2", "3.0.1", "4.0.1", "5.0.1", "6.0.1", "7.0.1", "8.0.1", "9.0.1", "10.0.1", "11.0.1", "12.0.1", "13.0.1", "14.0.1", "15.0.1", "16.0.1", "17.0.1", "18.1.1", "19.0.1", "20.0.2", "21.0.1", "22.0.2"]
    "creditcard.js": ["2.1.8", "3.0.60"]
    "effect-analyzer": ["0.3.1"]
    "eslint-plugin-awaitly": ["0.17.1", "1.0.1"]
    "eslint-plugin-executable-stories-jest": ["1.2.1", "2.1.8"]
    "eslint-plugin-executable-stories-playwright": ["1.2.1", "2.1.8"]
    "eslint-plugin-executable-stories-vitest": ["1.2.1", "2.1.8"]
    "executable-stories-cypress": ["3.1.1", "4.0.1", "5.0.1", "6.1.1", "7.0.3", "8.3.2"]
    "executable-stories-demo": ["0.1.11"]
    "executable-stories-formatters": ["0.11.2"]
    "executable-stories-init": ["0.1.2"]
    "executable-stories-jest": ["3.1.1", "4.0.1", "5.0.1", "6.1.1", "7.0.3", "8.3.2"]
    "executable-stories-mcp": ["0.3.3"]
    "executable-stories-playwright": ["3.1.1", "4.0.1", "5.0.1", "6.1.1", "7.0.3", "8.4.3"]
    "executable-stories-react": ["0.1.7"]
    "executable-stories-vitest": ["2.0.1", "3.1.1", "4.0.1", "5.0.1", "6.1.1", "7.0.3", "8.3.3"]
    "mountly": ["0.2.2"]
    "mountly-tailwind": ["0.1.3"]
    "node-env-resolver": ["6.5.1"]
    "node-env-resolver-aws": ["9.1.2", "10.0.1", "11.0.1", "12.0.1"]
    "node-env-resolver-dotenvx": ["1.0.1", "2.0.1"]
    "node-env-resolver-nextjs": ["7.4.2"]
    "node-env-resolver-vite": ["2.4.2"]
    "wrangler-deploy": ["1.5.5"]
