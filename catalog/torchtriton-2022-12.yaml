id: torchtriton-2022-12
title: Dependency confusion on torchtriton steals keys
date: "2022-12-25"
severity: critical
summary: >-
  A malicious torchtriton on PyPI was installed in place of the one from PyTorch's own index, and stole keys
  and environment variables. Clean installs share its version number, so no version is listed.
remediation:
  - >-
    Check whether a PyTorch nightly installed in late December 2022 took torchtriton from PyPI. If so, delete
    that environment and the installer's cache.
  - >-
    If it did, rotate the keys on that machine and the secrets in its environment, working from a clean
    machine.
aliases: {}
references:
  - https://www.securebydezign.com/articles/ml-framework-dependency-attacks-pytorch-tensorflow.html
  - https://github.com/tstromberg/supplychain-attack-data
indicators: []
packages: {}
