# Copy this to .github/workflows/. It takes opconform to be a submodule, and the kernels to be
# attached by kernels.py, with their accepted findings in known.json.
name: kernels

on: [push, pull_request]

permissions:
  contents: read

env:
  OPCONFORM: third_party/opconform

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes git
      - uses: actions/checkout@v4
        with: {submodules: true}
      - name: Build opconform
        run: |
          "$OPCONFORM/scripts/packages" install
          "$OPCONFORM/scripts/build" -DOPCONFORM_TESTS=OFF -DOPCONFORM_COMPILED_BACKENDS=OFF
          cpack --config "$OPCONFORM/build/CPackConfig.cmake" -G DEB
      - uses: actions/upload-artifact@v4
        with: {name: opconform, path: "opconform_*.deb"}

  shard:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: opconform}
      - run: apt-get update && apt-get install --yes ./opconform_*.deb python3-numpy
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Findings, which exit with 1, are left for the merge to judge.
        run: |
          opconform run --backend kernels.py --known known.json --fail-on-stale \
            --min-cases 1000 --shard "$SHARD" --out shard || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with: {name: "shard-${{ matrix.shard }}", path: shard/report.json}

  verdict:
    needs: shard
    # A job that is skipped counts as passed, so this runs after a broken shard too, and fails.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/download-artifact@v4
        with: {name: opconform}
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: shards}
      - run: apt-get update && apt-get install --yes ./opconform_*.deb
      - name: Merge the shards
        run: |
          status=0
          opconform merge shards/* --out out || status=$?
          cat out/summary.md >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: report, path: out}
