# A gate for any repository in the eBACS layout. Copy this file to .github/workflows/, and set the
# repository variable CURVEBENCH_SOURCE to what pip should install: git+URL@COMMIT, or a wheel's address.
name: Speed

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # A pull request is checked out merged into its target, so HEAD~1 is the target as it is now.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/curvebench
          key: curvebench-${{ github.sha }}
          restore-keys: curvebench-
      - name: Install
        env:
          SOURCE: ${{ vars.CURVEBENCH_SOURCE }}
        run: |
          sudo apt-get update
          sudo apt-get install --yes valgrind
          pipx install "${SOURCE:?Set the repository variable CURVEBENCH_SOURCE}"
      - name: Compare
        shell: bash # which sets pipefail, so that tee does not hide the exit status
        run: curvebench compare --base HEAD~1 --format markdown | tee "$GITHUB_STEP_SUMMARY"
