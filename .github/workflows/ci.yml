name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { image: "debian:12", command: .ci/run }
          # A newer compiler, the checks that Ubuntu and Fedora turn on, and a GLFW with Wayland.
          - { image: "debian:13", command: CFLAGS=-D_FORTIFY_SOURCE=3 PENDULA_WERROR=ON make test }
    container:
      image: ${{ matrix.image }}
      # Reaps orphans, which the tests of helper processes count.
      options: --init
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}
