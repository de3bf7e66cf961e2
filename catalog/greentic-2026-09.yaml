id: greentic-2026-09
title: greentic-setup releases run PolinRider malware in VS Code
date: "2026-09-06"
severity: critical
summary: >-
  One development release each of greentic-setup and greentic-setup-dev carries PolinRider malware. It starts
  when a project that depends on the crate is opened in VS Code.
remediation:
  - >-
    Do not open the project in an editor until Cargo.lock has a version that is not listed, and this one is gone
    from ~/.cargo/registry and vendor.
  - >-
    If it was opened in VS Code, take the machine off the network and plan to rebuild it.
  - >-
    In that case rotate, from a clean machine, every password, token and key that it held, and check your
    repositories for commits that you did not make.
aliases:
  RUSTSEC-2026-0280: ["greentic-setup-dev"]
  RUSTSEC-2026-0281: ["greentic-setup"]
references:
  - https://rustsec.org/advisories/RUSTSEC-2026-0280.html
  - https://rustsec.org/advisories/RUSTSEC-2026-0281.html
indicators: []
packages:
  crates.io:
    "greentic-setup": ["1.3.1-dev.34027618345"]
    "greentic-setup-dev": ["1.3.34027618345"]
