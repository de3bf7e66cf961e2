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
  policy-from:
    description: The revision whose .hermes.yaml applies, so that a pull request cannot excuse its own malware
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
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
    - id: scan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action-scan"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ONLINE: ${{ inputs.online }}
        INPUT_POLICY_FROM: ${{ inputs.policy-from }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REPORT_ONLY: ${{ inputs.report-only }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BINARY: ${{ inputs.binary }}
