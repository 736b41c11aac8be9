# The real thing, which the Wine tests cannot show: MSVC, MSBuild and NVIDIA's installer. No GPU is needed.
name: windows
on: [push, pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  cross-build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: ./dev build windows
      - uses: actions/upload-artifact@v4
        with:
          name: cudapick-exe
          path: build/windows/cudapick.exe

  msvc-build:
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build
      - run: cmake --build build --config Release --parallel --target cudapick
      - run: build\Release\cudapick.exe list

  real-toolkit:
    needs: cross-build
    runs-on: ${{ matrix.image }}
    strategy:
      fail-fast: false
      matrix:
        # Where the image's default MSVC is too new for the toolkit, an older toolset must be found and repaired.
        include:
          - {image: windows-2022, cuda: 11.8.0, toolset: v142}
          - {image: windows-2022, cuda: 12.6.3, toolset: v143}
          - {image: windows-2022, cuda: 13.0.0, toolset: v143}
          - {image: windows-2025-vs2026, cuda: 13.0.0, toolset: v143}
    defaults:
      run:
        shell: pwsh
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: cudapick-exe
          path: ${{ runner.temp }}\bin
      - uses: Jimver/cuda-toolkit@v0.2.28
        with:
          cuda: ${{ matrix.cuda }}
          method: network
          sub-packages: >-
            ${{ startsWith(matrix.cuda, '13')
              && '["nvcc", "cudart", "thrust", "crt", "nvvm", "visual_studio_integration"]'
              || '["nvcc", "cudart", "thrust", "visual_studio_integration"]' }}
      - run: tests\windows\real_machine.ps1 -Program "$env:RUNNER_TEMP\bin\cudapick.exe" -Toolset ${{ matrix.toolset }}
