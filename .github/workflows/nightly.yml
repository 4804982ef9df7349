# An example to copy. It was never run on GitHub.
# Uncomment the schedule, and put the compiler under test in place of gcc and clang.
name: nightly

on:
  # schedule:
  #   - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  fprepro:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      - name: Build fprepro
        run: |
          ./dev setup develop languages
          ./dev build
          echo "$PWD/build/run/bin" >>"$GITHUB_PATH"

      - name: Fetch the earlier nights
        uses: actions/cache/restore@v4
        with:
          path: history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-

      - name: Run, compare and report
        run: examples/nightly.sh history --cc gcc --cc clang

      - name: Keep tonight's results, whatever they are
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Publish the page
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            history/index.html
            history/latest.xml
