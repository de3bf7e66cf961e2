id: gluestack-2025-06
title: Hijacked gluestack and React Native Aria releases carry a trojan
date: "2025-06-10"
severity: critical
summary: >-
  Releases of @gluestack-ui/utils and sixteen @react-native-aria packages hide a remote-access trojan. Projects
  usually get them through a UI library rather than directly.
remediation:
  - >-
    Take any machine that ran code from these releases off the network and plan to rebuild it. Removing the
    package does not end the attacker's access.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall. Check every @react-native-aria entry in the lockfile, not only your direct dependencies.
aliases:
  MAL-2025-4776: ["@gluestack-ui/utils"]
  MAL-2025-4777: ["@react-native-aria/button"]
  MAL-2025-4778: ["@react-native-aria/checkbox"]
  MAL-2025-4779: ["@react-native-aria/combobox"]
  MAL-2025-4780: ["@react-native-aria/disclosure"]
  MAL-2025-4781: ["@react-native-aria/focus"]
  MAL-2025-4782: ["@react-native-aria/interactions"]
  MAL-2025-4783: ["@react-native-aria/listbox"]
  MAL-2025-4784: ["@react-native-aria/menu"]
  MAL-2025-4785: ["@react-native-aria/overlays"]
  MAL-2025-4786: ["@react-native-aria/radio"]
  MAL-2025-4787: ["@react-native-aria/separator"]
  MAL-2025-4788: ["@react-native-aria/slider"]
  MAL-2025-4789: ["@react-native-aria/switch"]
  MAL-2025-4790: ["@react-native-aria/tabs"]
  MAL-2025-4791: ["@react-native-aria/toggle"]
  MAL-2025-4792: ["@react-native-aria/utils"]
references:
  - https://github.com/gluestack/gluestack-ui/issues/2894
  - https://www.aikido.dev/blog/supply-chain-attack-on-react-native-aria-ecosystem
indicators: []
packages:
  npm:
    "@gluestack-ui/utils": ["0.1.16", "0.1.17"]
    "@react-native-aria/button": ["0.2.11"]
    "@react-native-aria/checkbox": ["0.2.11"]
    "@react-native-aria/combobox": ["0.2.8"]
    "@react-native-aria/disclosure": ["0.2.9"]
    "@react-native-aria/focus": ["0.2.10"]
    "@react-native-aria/interactions": ["0.2.17"]
    "@react-native-aria/listbox": ["0.2.10"]
    "@react-native-aria/menu": ["0.2.16"]
    "@react-native-aria/overlays": ["0.3.16"]
    "@react-native-aria/radio": ["0.2.14"]
    "@react-native-aria/separator": ["0.2.7"]
    "@react-native-aria/slider": ["0.2.13"]
    "@react-native-aria/switch": ["0.2.5"]
    "@react-native-aria/tabs": ["0.2.14"]
    "@react-native-aria/toggle": ["0.2.12"]
    "@react-native-aria/utils": ["0.2.13"]
