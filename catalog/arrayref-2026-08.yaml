id: arrayref-2026-08
title: Hijacked arrayref and other crates pull in a malicious build script
date: "2026-08-20"
severity: critical
summary: >-
  Releases of arrayref, internment and append-only-vec added a dependency on proc-macro1, an imitation of
  proc-macro2. Its build script downloads a program and starts it in the background. The other crates listed
  were removed along with it.
remediation:
  - >-
    If append-only-vec 0.1.9 is the only finding and Cargo.lock has no proc-macro1, you have the clean release
    that its author later published under that number. Move to 0.1.10 and skip the other steps.
  - >-
    Take any machine that built a project with one off the network and plan to rebuild it. Signs of infection
    are /tmp/rust-setup, and rust-setup.ps1 or rust-setup-launch.vbs in %TEMP%.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to versions that are not listed, and confirm that proc-macro1 is gone from Cargo.lock. Delete the
    crates from ~/.cargo/registry, vendor and CI caches, then build again whatever was built with them.
aliases:
  RUSTSEC-2026-0260: ["arrayref"]
  RUSTSEC-2026-0262: ["append-only-vec"]
  RUSTSEC-2026-0266: ["internment"]
  GHSA-4v73-396v-6ph9: ["proc-macro-en"]
  GHSA-7h2v-6jmm-f43m: ["arone"]
  GHSA-jpmw-jcm2-3wcq: ["tinymember"]
  GHSA-jwh4-228v-r358: ["arrayref"]
  GHSA-m83q-4x86-96wh: ["proc-macro1"]
  GHSA-m9v3-f7h2-72cp: ["append-only-vec"]
  GHSA-mxq3-8c5w-crcm: ["internment"]
  GHSA-r47g-vj55-h745: ["aovine"]
  GHSA-vqfg-g9r4-x39f: ["aronenao"]
  MAL-2026-14332: ["aovine"]
  MAL-2026-14333: ["append-only-vec"]
  MAL-2026-14334: ["arone"]
  MAL-2026-14335: ["aronenao"]
  MAL-2026-14336: ["arrayref"]
  MAL-2026-14337: ["internment"]
  MAL-2026-14338: ["proc-macro-en"]
  MAL-2026-14339: ["proc-macro1"]
  MAL-2026-14340: ["tinymember"]
references:
  - https://blog.rust-lang.org/2026/08/20/supply-chain-attack-on-arrayref
  - https://rustsec.org/advisories/RUSTSEC-2026-0260.html
indicators:
  - '/tmp/rust-setup'
  - '%TEMP%\rust-setup.ps1'
  - '%TEMP%\rust-setup-launch.vbs'
ambiguous:
  - '/tmp/rust-setup'
  - '%TEMP%\rust-setup.ps1'
packages:
  crates.io:
    "aovine": all
    "append-only-vec": ["0.1.9"]
    "arone": all
    "aronenao": all
    "arrayref": ["0.3.10"]
    "internment": ["0.8.7"]
    "proc-macro-en": all
    "proc-macro1": all
    "tinymember": all
