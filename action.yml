name: icc-report
description: Check an item bank, annotate its lines, and build its reports.
inputs:
  bank:
    description: The bank's file. The parts that it includes are checked with it, and annotated in their own files.
    required: true
  outputs:
    description: The reports to write, one a line. With none, the bank is only checked.
    default: ""
  fail-on:
    description: Flags that fail the job, as review, note or codes, separated by commas.
    default: ""
  decisions:
    description: Reviewers' files of decisions, one a line.
    default: ""
  redact:
    description: Set to true to leave the items' content out of the reports.
    default: "false"
  plugins:
    description: Plugin packages to install, as pip names them, one a line.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh"'
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BANK: ${{ inputs.bank }}
        OUTPUTS: ${{ inputs.outputs }}
        FAIL_ON: ${{ inputs.fail-on }}
        DECISIONS: ${{ inputs.decisions }}
        REDACT: ${{ inputs.redact }}
        PLUGINS: ${{ inputs.plugins }}
