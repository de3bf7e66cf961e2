id: shopsprint-decimal-2026-05
title: Go typosquat shopsprint/decimal runs commands from DNS records
date: "2026-05-19"
severity: critical
summary: >-
  This module imitates github.com/shopspring/decimal. Any program that imports it fetches commands from DNS
  TXT records and runs them.
remediation:
  - >-
    Stop every binary built with it, and treat the machines that ran those binaries or their tests as
    compromised.
  - >-
    Change the import to github.com/shopspring/decimal, tidy go.mod and clear the module cache. Then rebuild
    and redeploy.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
aliases: {}
references:
  - https://socket.dev/blog/popular-go-decimal-library-typosquat-dns-backdoor
indicators: []
packages:
  Go:
    "github.com/shopsprint/decimal": ["v1.3.3"]
