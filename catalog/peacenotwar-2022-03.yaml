id: peacenotwar-2022-03
title: node-ipc pulls in the peacenotwar protestware
date: "2022-03-16"
severity: low
summary: >-
  These node-ipc releases depend on peacenotwar, which writes a protest message to the user's desktop. They do
  not contain the file wiper of other March 2022 releases, and they are not stealers.
remediation:
  - >-
    Pin node-ipc to a version that does not depend on peacenotwar, using an override if another package pulls
    it in. Other node-ipc releases are malicious, so check the one you choose.
  - >-
    Delete WITH-LOVE-FROM-AMERICA.txt from the desktop and OneDrive folders. No credentials need rotating.
aliases: {}
references:
  - https://github.com/RIAEvangelist/node-ipc/issues/233
  - https://snyk.io/blog/peacenotwar-protestware-node-ipc-package-vulnerability/
indicators: []
packages:
  npm:
    "node-ipc": ["9.2.2", "11.0.0", "11.1.0"]
