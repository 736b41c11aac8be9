# Copy action.yml to .github/actions/cudapick, and this file to .github/workflows.
name: build
on: [push, pull_request]
permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/cudapick
        with:
          package: ${{ vars.WHEEL_ADDRESS }}
          cuda: "13.0"
          target: sm_80 sm_90 driver=13.0
      - run: cudapick run -- make
