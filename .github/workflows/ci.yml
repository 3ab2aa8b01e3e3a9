name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.head_ref || github.run_id }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Lint the workflows
        run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 .github/workflows/ci.yml docs/regress-workflow.yml
      - run: make test

  regress:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # A pull request is checked out merged into its target, so HEAD~1 is the target as it is now.
      # A push may hold many commits, so it is compared with where the branch was.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/curvebench
          key: curvebench-${{ github.sha }}
          restore-keys: curvebench-
      - run: make system-packages
      - name: Compare
        shell: bash
        env:
          BASE: ${{ github.event_name == 'push' && !github.event.created && !github.event.forced && github.event.before || 'HEAD~1' }}
        run: make --silent regress REGRESS='--format markdown' | tee "$GITHUB_STEP_SUMMARY"
