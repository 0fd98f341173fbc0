# Replace OWNER with the repository that you use, and pin a tag or commit in the place of main.
on: [push, pull_request]
jobs:
  bank:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/icc-report@main
        with: {bank: bank.yaml, fail-on: review, outputs: out/bank.html}
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: report, path: out}
