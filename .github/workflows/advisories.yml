name: Advisories

on:
  schedule:
    - cron: "41 */6 * * *"
  workflow_dispatch:

permissions: {}

# Two runs could otherwise leave one's snapshot beside the other's signature.
concurrency: advisories

jobs:
  export:
    # The branch is part of the signer's identity, so a snapshot from any other would be rejected everywhere.
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - run: npm run build
      - uses: actions/cache@0057852bfaa89a56745cba8c7296529d2fc39830 # v4.3.0
        with:
          path: ~/.hermes/osv/feed.db
          key: advisories-feed-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: advisories-feed-
      - run: dist/hermes advisories update
      - run: dist/hermes advisories export -o advisories.snapshot
      - name: Check that a new machine can read it
        run: HERMES_HOME="$RUNNER_TEMP/new-home" dist/hermes advisories update --from advisories.snapshot
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: snapshot
          path: advisories.snapshot
          if-no-files-found: error
          retention-days: 1

  # A job of its own, so that npm and hermes never run where they could sign or publish.
  publish:
    needs: export
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          name: snapshot
      - uses: sigstore/cosign-installer@faadad0cce49287aee09b3a48701e75088a2c6ad # v4.0.0
      - name: Sign
        run: |
          cosign sign-blob --yes --bundle advisories.snapshot.sigstore.json advisories.snapshot
          cosign verify-blob --bundle advisories.snapshot.sigstore.json \
            --certificate-identity "$GITHUB_SERVER_URL/$GITHUB_WORKFLOW_REF" \
            --certificate-oidc-issuer https://token.actions.githubusercontent.com advisories.snapshot
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view advisories >/dev/null ||
            gh release create advisories --target "$GITHUB_SHA" --prerelease --latest=false --title Advisories \
              --notes "A signed snapshot of OSV's malware records, replaced every six hours. See docs/snapshots.md."
          gh release upload advisories --clobber advisories.snapshot advisories.snapshot.sigstore.json
