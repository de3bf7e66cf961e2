id: colors-2022-01
title: Sabotaged colors releases hang the program that loads them
date: "2022-01-07"
severity: moderate
summary: >-
  The maintainer added an endless loop that prints garbage as soon as colors is loaded. It stops programs from
  working, and is not known to steal anything.
remediation:
  - >-
    Pin colors to exactly 1.4.0, with an override if another package brings it in, or move to the fork
    @colors/colors.
  - >-
    Reinstall, restart whatever hung, and clear out the logs that it filled. No credentials need rotating.
aliases: {}
references:
  - https://github.com/Marak/colors.js/issues/285
  - https://github.com/cnpm/bug-versions
indicators: []
packages:
  npm:
    "colors": ["1.4.1", "1.4.2", "1.4.44-liberty-2"]
