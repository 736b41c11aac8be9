name: Set up a CUDA toolchain
description: Installs cudapick, fetches and caches what the runner lacks, and hands the toolchain to the later steps.

inputs:
  package:
    description: What pip installs cudapick from, such as a wheel's path or address
    required: true
  cuda:
    description: As --cuda takes it
  with:
    description: As --with takes it
  target:
    description: As --target takes it, with commas or new lines between machines

runs:
  using: composite
  steps:
    - name: Install cudapick
      id: request
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        CUDAPICK_CUDA: ${{ inputs.cuda }}
        CUDAPICK_WITH: ${{ inputs.with }}
        CUDAPICK_TARGET: ${{ inputs.target }}
      run: |
        python3 -m pip install --quiet --upgrade --target "$RUNNER_TEMP/cudapick" "$PACKAGE"
        echo "$RUNNER_TEMP/cudapick/bin" >>"$GITHUB_PATH"
        request=$(for name in CUDAPICK_CUDA CUDAPICK_WITH CUDAPICK_TARGET; do echo "$name=$(paste -sd, <<<"${!name}")"; done)
        echo "$request" >>"$GITHUB_ENV"
        echo "CUDAPICK_DATA_DIR=$RUNNER_TEMP/cudapick-data" >>"$GITHUB_ENV"
        key=$({ echo "$request"; "$RUNNER_TEMP/cudapick/bin/cudapick" --version; cat /etc/os-release; } | sha256sum)
        echo "key=${key%% *}" >>"$GITHUB_OUTPUT"

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cudapick-data/installed
        key: cudapick-${{ runner.arch }}-${{ steps.request.outputs.key }}-${{ hashFiles('cudapick.toml', 'cudapick.lock', 'pyproject.toml') }}

    - name: Fetch what is missing, and hand the toolchain over
      shell: bash
      run: |
        cudapick install --yes
        cudapick emit github-env -o "$GITHUB_ENV"
        cudapick emit github-path -o "$GITHUB_PATH"
