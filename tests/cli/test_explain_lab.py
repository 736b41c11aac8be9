"""Real builds fail on the lab's machines, `explain` reads their output there, and its command is run as printed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import machine
import pytest

LAB = Path(__file__).resolve().parents[1] / "lab/run"
LONG = pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")
SCRIPT = """
export PATH="$PATH:{tools}"
! sh -e build.sh > {out}/log 2>&1 || exit
cudapick explain --json {source} > {out}/answer
cure=$(cudapick explain {out}/log | tail -n 1 | sed 's/YOUR_BUILD_COMMAND/sh -e build.sh/')
rm -rf build
eval "$cure" > {out}/cured 2>&1 && build/app > {out}/printed
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "source", "code", "observation", "printed"),
    [
        ("gcc-too-new/meson", "log", "gcc-too-new", "admits GCC 11", "host=gcc-12"),
        ("linked-nvcc/nvcc", "log", "cuda-headers-not-found", "/usr/local/bin/nvcc is only a link", "nvcc=12.6"),
        ("old-gpu/cmake-native", "build", "gpu-arch-unsupported", "CUDA 13.1 compiles for sm_75", "arch=610"),
        *(
            pytest.param(*row, marks=LONG)
            for row in [
                ("wheels-only/make", "log", "cudart-not-linkable", "has no lib64", "nvcc=13.0"),
                ("dangling-variable/make", "log", "nvcc-path-dangling", "CUDA_HOME", "nvcc=12.9"),
                ("new-glibc/cmake-native", "build", "glibc-cospi", "glibc 2.41", "nvcc=12.9"),
                ("debian-beside-nvidia/cmake-legacy", "log", "gcc-too-new", "hides CUDA 12.9", "nvcc=12.9"),
            ]
        ),
    ],
)
def test_a_failed_build_is_explained_and_cured(program, tmp_path, case, source, code, observation, printed):
    if reason := machine.why_unavailable():
        pytest.skip(reason)
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/cudapick").symlink_to(program)
    script = SCRIPT.format(
        tools=tmp_path / "tools", out=tmp_path, source=tmp_path / "log" if source == "log" else source
    )
    subprocess.run([sys.executable, LAB, "--stock", case, "--enter", script], check=True)
    answer = json.loads((tmp_path / "answer").read_text())
    assert answer["findings"][0]["code"] == code
    assert observation in "\n".join(answer["findings"][0]["details"])
    assert (tmp_path / "printed").exists(), (tmp_path / "cured").read_text()
    assert printed in (tmp_path / "printed").read_text()
