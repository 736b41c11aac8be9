"""Builds that must run on a real GPU. NEWER_TOOLKIT may name a toolkit of a newer minor release than the driver."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="needs an NVIDIA GPU")]

BUILDS = {"cmake": "cmake . && cmake --build .", "make": "make", "nvcc": "nvcc sum.cu -o sum"}
NEWER = os.environ.get("NEWER_TOOLKIT")
needs_newer = pytest.mark.skipif(not NEWER, reason="NEWER_TOOLKIT names no toolkit that is newer than the driver")


@pytest.fixture
def build(cudapick, tmp_path):
    """Builds under cudapick, and returns what the program prints without it."""
    shutil.copytree(Path(__file__).parent / "projects", tmp_path, dirs_exist_ok=True)
    kept = ("PATH", "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CUDA_HOME", "CUDA_VISIBLE_DEVICES", "TORCH_CUDA_ARCH_LIST")
    cudapick.env |= {name: os.environ[name] for name in kept if name in os.environ}

    def run(command, *request):
        cudapick("run", *request, "--", "sh", "-c", command, status=0)
        return subprocess.run(tmp_path / "sum", env=cudapick.env, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize("tool", BUILDS)
def test_a_kernel_gives_the_right_value(build, tool):
    assert build(BUILDS[tool]).startswith("32896 by CUDA")


@needs_newer
@pytest.mark.parametrize("tool", BUILDS)
def test_also_from_a_toolkit_newer_than_the_driver(build, cudapick, tool):
    printed = build(BUILDS[tool], "--cuda", NEWER)
    version = cudapick.json("--cuda", NEWER)["toolchain"]["toolkit"]["version"]
    assert printed == f"32896 by CUDA {version.rsplit('.', 1)[0]}\n"


@needs_newer
def test_that_toolkits_default_output_does_not_run(build):
    assert build(f"{NEWER}/bin/nvcc sum.cu -o sum") == "cudaErrorUnsupportedPtxVersion\n"


def test_cudnn_and_nccl_calls_run(build):
    printed = build("nvcc -DWITH_LIBRARIES sum.cu -lcudnn -lnccl -o sum", "--with", "cudnn,nccl", "--arch", "native")
    assert "65792 by CUDA" in printed


def test_a_cudnn_convolution_runs_from_a_view(build):
    command = 'test "${CUDA_HOME#*/views/}" != "$CUDA_HOME" && nvcc convolution.cu -lcudnn -o sum'
    assert build(command, "--with", "cudnn", "--arch", "native") == f"{64 * 3 * 3}\n"
