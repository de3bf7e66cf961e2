id: testmetest-2026-10
title: testmetest worm steals credentials and wipes the home directory
date: "2026-10-21"
severity: critical
summary: >-
  This relative of Miasma was published on npm, PyPI and RubyGems. It steals credentials and wallets, installs
  a backdoor and spreads. It wipes the home directory when its stolen token is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete
    net-health-checker.service, ~/.config/systemd/user/pkg-runtime.service (LaunchAgents on macOS),
    ~/.local/share/runtimes/sync.py and pystr_codec-setup.pth. Revoking first can make the malware wipe your
    files.
  - >-
    Remove the package, and recreate node_modules, the Python environment or the gem bundle with an empty
    cache.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach. Move the funds out of any wallet stored there.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Review AI tool settings too.
aliases:
  MAL-2026-18178: ["event-emitter-testmetest"]
  MAL-2026-18432: ["pystr-codec"]
  MAL-2026-19054: ["strutil-core"]
  GHSA-f93h-mc69-274w: ["pystr-codec"]
  GHSA-gv9w-h836-5f8g: ["strutil-core"]
references:
  - https://safedep.io/testmetest-npm-worm-miasma-variant/
  - https://socket.dev/blog/shai-hulud-descendant-malicious-ruby-gem
indicators:
  - 'pystr_codec-setup.pth'
  - '~/.config/systemd/user/pkg-runtime.service'
  - '~/.local/share/runtimes/sync.py'
  - 'net-health-checker.service'
ambiguous:
  - '~/.local/share/runtimes/sync.py'
  - 'net-health-checker.service'
packages:
  PyPI:
    "pystr-codec": ["0.1.0", "0.1.1", "0.1.2"]
  RubyGems:
    "strutil-core": ["1.0.1"]
  npm:
    "@iobandamwer/cache-helper": ["1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.7", "1.0.8"]
    "@iobandamwer/native-helper": ["0.0.1"]
    "@testsecuiitytestme/cache-helper": ["1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6"]
    "data-pipeline-testmetest": ["2.0.1"]
    "event-bus-lite-testmetest": ["0.0.1", "0.0.2", "0.0.6"]
    "event-emitter-testmetest": ["1.0.6", "1.0.7", "3.0.0", "3.0.1", "4.1.0", "5.0.0"]
    "log-rotate-testmetest": ["1.0.1"]
    "log-sink-testmetest": ["1.0.1"]
    "net-codec-testmetest": ["1.0.1"]
    "npm-publish-testmetest": ["1.0.1"]
    "path-stream-utils-testmetest": ["0.0.1", "0.0.2"]
    "pixel-map-testmetest": ["0.0.1", "0.0.2", "0.0.3"]
    "retry-utils-testmetest": ["1.0.3"]
    "test-brotli-testmetest": ["1.0.0"]
    "test-brotli2-testmetest": ["1.0.0"]
