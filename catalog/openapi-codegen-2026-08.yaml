id: openapi-codegen-2026-08
title: openapi-react-query-codegen releases carry a credential-stealing worm
date: "2026-08-28"
severity: critical
summary: >-
  These releases start a worm during installation, most of them through binding.gyp. It steals cloud, registry
  and CI credentials, and leaves a service that runs a stored command when the stolen GitHub token is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the
    sysvinit-detect-fash systemd unit or LaunchAgent, ~/.local/bin/sysvinit-detect-fash.sh and 3FWCvzduYZg.js.
    Revoking first sets off the attacker's command.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Review AI tool and MCP settings too.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2026-15494: ["@7nohe/openapi-react-query-codegen"]
  GHSA-rg27-qr39-ch6w: ["@7nohe/openapi-react-query-codegen"]
references:
  - https://socket.dev/blog/openapi-react-query-codegen-npm-compromise
  - https://github.com/advisories/GHSA-rg27-qr39-ch6w
indicators:
  - '3FWCvzduYZg.js'
packages:
  npm:
    "@7nohe/openapi-react-query-codegen": ["0.0.0-365d4eb738d3146583431948d3ba6e27a32556be", "0.0.0-ec7876d6c917dad516ba69bbfafc948b834bf0ab", "0.5.4", "0.5.5", "1.6.3", "1.6.4", "2.2.1", "2.2.2", "3.0.3", "3.0.4"]
