id: onering-2026-06
title: onering release sends out the code of projects that use it
date: "2026-06-10"
severity: high
summary: >-
  This release of the onering crate sends the metadata and source code of the project that depends on it to an
  outside server.
remediation:
  - >-
    Before you build again, move Cargo.lock to a version that is not listed, and delete this one from
    ~/.cargo/registry, vendor and target.
  - >-
    Treat the code of every project that was built with it as disclosed, and rotate any secret that is in those
    repositories.
aliases:
  RUSTSEC-2026-0175: ["onering"]
references:
  - https://rustsec.org/advisories/RUSTSEC-2026-0175.html
indicators: []
packages:
  crates.io:
    "onering": ["1.4.1"]
