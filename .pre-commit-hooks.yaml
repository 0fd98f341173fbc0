- id: icc-report-check
  name: Check item banks
  description: Fail on a bank's mistakes, and on the flags named with --fail-on.
  entry: icc-report check
  language: python
  files: '(?i)^(?!(.*/)?\.)(.*[/_-])?(items|banks?)([/_-].*)?\.ya?ml$'
  require_serial: true
