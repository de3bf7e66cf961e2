id: alibaba-rat-2026-07
title: Look-alike packages aimed at Alibaba developers deliver a trojan
date: "2026-07-28"
severity: critical
summary: >-
  This group of look-alike npm packages targets Alibaba developers and delivers a cross-platform remote-access
  trojan.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Remove the package from the project and its lockfile, delete node_modules and clear the package manager's
    cache.
  - >-
    If you meant to install an internal package, make sure that its name resolves only to your private
    registry.
aliases:
  MAL-2026-11162: ["aone-kit"]
  MAL-2026-11163: ["aone-kit-cli"]
  MAL-2026-11164: ["aone-sandbox"]
  MAL-2026-11165: ["cloud-config-fetcher"]
  MAL-2026-11166: ["lib-mtop"]
  MAL-2026-11167: ["local-config-parser"]
  MAL-2026-11169: ["smart-config-manager"]
  MAL-2026-11180: ["aone-cloud-cli"]
  MAL-2026-11182: ["colder-cli"]
  MAL-2026-11183: ["def-open-client"]
  MAL-2026-11184: ["feedback-ai-sdk"]
  MAL-2026-11185: ["flight-compare-analyzer"]
  MAL-2026-11186: ["lwp-web-client"]
  MAL-2026-11187: ["lzd-unified-station-sdk"]
  MAL-2026-11188: ["open-worker-cli"]
  MAL-2026-11189: ["test-skill-zip"]
  MAL-2026-11190: ["uniapi-bridge"]
references:
  - https://socket.dev/blog/npm-rat-targets-alibaba
indicators: []
packages:
  npm:
    "aone-cloud-cli": all
    "aone-kit": all
    "aone-kit-cli": all
    "aone-sandbox": all
    "cloud-config-fetcher": all
    "colder-cli": all
    "def-open-client": all
    "fast-transform-pipeline": ["1.0.1"]
    "feedback-ai-sdk": all
    "flight-compare-analyzer": all
    "lib-mtop": all
    "local-config-parser": all
    "lwp-web-client": all
    "lzd-unified-station-sdk": all
    "open-worker-cli": all
    "smart-config-manager": all
    "test-skill-zip": all
    "uniapi-bridge": all
