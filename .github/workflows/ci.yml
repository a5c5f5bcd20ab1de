name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # For Debian's Chromium.
    timeout-minutes: 90
    env:
      UV_TORCH_BACKEND: cpu # The default build brings gigabytes of CUDA, and fills the disk.
      NIGHTLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory '*' # The container's user is not the owner.
      - run: .ci/run
      - if: ${{ !cancelled() && env.NIGHTLY == 'true' }}
        run: .nox/runner/bin/nox -s all-targets -- --strict
      - if: ${{ !cancelled() && env.NIGHTLY == 'true' }}
        run: .nox/runner/bin/nox -s tests -- -m nightly
      - if: ${{ !cancelled() && env.NIGHTLY == 'true' }}
        run: .nox/runner/bin/nox -s catalogue
      - name: Show the report
        if: ${{ !cancelled() && hashFiles('onehot-results/conformance/report.md') != '' }}
        run: cat onehot-results/conformance/report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: onehot-results
