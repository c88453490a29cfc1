name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test-and-package:
    name: ${{ matrix.machine }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { machine: x86_64, runner: ubuntu-24.04 }
          - { machine: aarch64, runner: ubuntu-24.04-arm }
    # .ci/run is written for Debian 12, whose Slurm the tests compare with. They make cgroups, mounts and
    # namespaces, and need an init that reaps orphans. Docker's own root is an overlay, which cannot hold another's
    # changes, so /tmp is a volume.
    container:
      image: debian:12
      options: --privileged --init --cgroupns=host --volume /tmp
    steps:
      - name: Install what the actions need
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          post-cleanup: none
      - run: .ci/run
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: berth-${{ matrix.machine }}
          path: target/packages/berth*
          compression-level: 0
          if-no-files-found: error
