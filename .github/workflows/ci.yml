name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # For Debian's Chromium.
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' # The container's user is not the owner.
      - run: .ci/run
      - name: Show the report
        if: ${{ !cancelled() && hashFiles('onehot-results/all-targets/report.md') != '' }}
        run: cat onehot-results/all-targets/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            onehot-results/conformance
            onehot-results/all-targets
