# Copy this to .github/workflows/reastudy.yml, and the rest of this folder to eval/. docs/gate.md
# says what to set. A push to main runs the set-up `main` and keeps its runs. A pull request starts
# from those, so it pays only for the candidate.
name: reastudy
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    # A fork's pull request gets no secrets, so it has no model to ask.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha || github.sha }}
          path: base
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.REASTUDY_REPOSITORY }}
          ref: ${{ vars.REASTUDY_COMMIT }}
          path: .reastudy
          persist-credentials: false
      - name: Install
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          make -C .reastudy deps
          make -C .reastudy -j4
          sudo make -C .reastudy install
          npm install --global @anthropic-ai/claude-code@2.1.295
      - uses: actions/cache/restore@v4
        with:
          path: eval/runs
          key: reastudy-${{ github.event.pull_request.base.sha || github.sha }}
          restore-keys: reastudy-
      - name: Run main
        if: github.event_name == 'push'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          reastudy --study eval sweep --setup main --repeats 3 --jobs 2 --start-over
      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: eval/runs
          key: reastudy-${{ github.sha }}
      - name: Run the candidate
        if: github.event_name == 'pull_request'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          reastudy --study eval sweep --repeats 3 --jobs 2 --start-over
      - name: Gate
        if: github.event_name == 'pull_request'
        run: |
          reastudy --study eval gate --setup candidate --against main >summary.md
      - name: Post the summary
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          test -s summary.md || echo 'The gate could not judge this commit; see the log.' >summary.md
          cat summary.md >>"$GITHUB_STEP_SUMMARY"
          gh pr comment "$NUMBER" --body-file summary.md --edit-last --create-if-none
