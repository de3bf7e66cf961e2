id: sleepergem-2026-07
title: SleeperGem releases install a backdoor on developer machines
date: "2026-07-18"
severity: critical
summary: >-
  These releases of git_credential_manager, Dendreo and a fastlane plugin bring in a loader, which installs a
  backdoor on developers' machines.
remediation:
  - >-
    Take any developer machine that installed or loaded one off the network and plan to rebuild it. The backdoor
    stays when the gem is removed.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
    Include stored git credentials and any app signing keys.
  - >-
    Remove git_credential_manager, move the other gems to versions that are not listed, and recreate the bundle
    with an empty cache.
aliases: {}
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  RubyGems:
    "Dendreo": ["1.1.3", "1.1.4"]
    "fastlane-plugin-run_tests_firebase_testlab": ["0.3.2"]
    "git_credential_manager": ["2.8.0", "2.8.1", "2.8.2", "2.8.3"]
