name: hermes doctor
description: Fails the build on a known-malicious package or a dangerous MCP server
branding:
  icon: shield
  color: purple

inputs:
  paths:
    description: Files and folders to scan, one a line
    default: .
  online:
    description: Ask OSV's API too. An outage then fails the step
    default: "true"
  feed:
    description: Refresh the local copy of OSV's malware records first, and cache it. An outage only warns
    default: "true"
  max-age:
    description: Fail if the advisories are older than this, such as 48h. Without it, the settings decide
    default: ""
  policy-from:
    description: The revision whose .hermes.yaml applies, so that a pull request cannot excuse its own malware
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  baseline:
    description: A revision, such as the pull request's base. What it already has is shown, and only new findings fail
    default: ""
  exclude:
    description: Globs for files and folders to leave out, one a line
    default: ""
  strict:
    description: Fail on warnings too
    default: "false"
  report-only:
    description: Report findings and gaps, but let the step pass
    default: "false"
  sarif-file:
    description: Write SARIF to this file too
    default: ""
  binary:
    description: A hermes binary to run. Without one, the action builds its own revision
    default: ""

outputs:
  exit-code:
    description: 0 clean, 1 findings, 2 misuse, 3 incomplete
    value: ${{ steps.scan.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-prepare"'
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_FEED: ${{ inputs.feed }}
    - id: restore
      if: steps.prepare.outputs.key != ''
      continue-on-error: true
      uses: actions/cache/restore@0057852bfaa89a56745cba8c7296529d2fc39830 # v4.3.0
      with:
        path: ${{ steps.prepare.outputs.feed }}
        key: ${{ steps.prepare.outputs.key }}
        restore-keys: ${{ steps.prepare.outputs.key-prefix }}
    - id: refresh
      if: steps.prepare.outputs.feed != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-refresh"'
      env:
        INPUT_BINARY: ${{ steps.prepare.outputs.binary }}
        FEED: ${{ steps.prepare.outputs.feed }}
    # Saved here, not when the job ends: a finding would skip that, and the project's own code has run by then.
    - id: save
      if: steps.prepare.outputs.key != '' && steps.refresh.outputs.changed == 'true' && steps.restore.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@0057852bfaa89a56745cba8c7296529d2fc39830 # v4.3.0
      with:
        path: ${{ steps.prepare.outputs.feed }}
        key: ${{ steps.prepare.outputs.key }}
    - id: scan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-scan"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_POLICY_FROM: ${{ inputs.policy-from }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        INPUT_MAX_AGE: ${{ inputs.max-age }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BINARY: ${{ steps.prepare.outputs.binary }}
