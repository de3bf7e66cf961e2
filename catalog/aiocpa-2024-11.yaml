id: aiocpa-2024-11
title: aiocpa releases send Crypto Pay credentials to Telegram
date: "2024-11-25"
severity: high
summary: >-
  These releases of a Crypto Pay client send the credentials that it is given to a Telegram bot.
remediation:
  - >-
    Remove aiocpa, and recreate the Python environment with an empty cache, so that a new token is not sent as
    well.
  - >-
    Revoke every Crypto Pay API token that was used with it, and issue new ones.
  - >-
    Review the transfers and balances of those Crypto Pay apps.
aliases:
  PYSEC-2024-152: ["aiocpa"]
  MAL-2024-11518: ["aiocpa"]
references:
  - https://blog.pypi.org/posts/2024-11-25-aiocpa-attack-analysis/
  - https://osv.dev/vulnerability/MAL-2024-11518
indicators: []
packages:
  PyPI:
    "aiocpa": ["0.1.13", "0.1.14"]
