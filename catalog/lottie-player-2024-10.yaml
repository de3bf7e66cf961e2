id: lottie-player-2024-10
title: Hijacked lottie-player asks site visitors to connect a wallet
date: "2024-10-30"
severity: high
summary: >-
  Unauthorised releases of @lottiefiles/lottie-player show visitors a prompt to connect a cryptocurrency
  wallet. The target is the people who use your site.
remediation:
  - >-
    Move to a version that is not listed, in the lockfile and in any script tag that loads the player from a
    CDN.
  - >-
    Rebuild and redeploy every browser bundle made with it, then purge CDN and service worker caches.
  - >-
    Tell visitors who accepted the prompt to review their wallet's transactions and revoke its approvals.
aliases:
  MAL-2024-10301: ["@lottiefiles/lottie-player"]
references:
  - https://github.com/LottieFiles/lottie-player/issues/254
  - https://thehackernews.com/2024/10/lottiefiles-issues-warning-about.html
indicators: []
packages:
  npm:
    "@lottiefiles/lottie-player": ["2.0.5", "2.0.6", "2.0.7"]
