- id: icc-report-check
  name: Check item banks
  description: Fail on a bank's mistakes, and on the flags named with --fail-on.
  entry: icc-report check --only-banks
  language: python
  files: '(?i)^(?!(.*/)?\.).*\.ya?ml$'
  require_serial: true
