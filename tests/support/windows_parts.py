"""Real Windows programs and libraries for the Wine tests, installed on first use beside the lab's parts."""

import shutil
import sys
from pathlib import Path

import parts

WHEELS = {
    "cuda": [
        *(f"nvidia-{name}==13.2.86" for name in ("cuda-nvcc", "cuda-crt", "nvvm", "cuda-runtime", "cuda-cccl")),
        "nvidia-curand==10.4.0.35",
    ],
    "cudnn": ["nvidia-cudnn-cu13==9.19.0.56"],
    "cmake-3": ["cmake==3.31.6"],
    "cmake-4": ["cmake==4.5.2"],
    "ninja": ["ninja==1.13.0"],
    "setuptools": ["setuptools==80.9.0", "pip==25.2"],
    "torch": ["torch==2.9.1", "typing-extensions==4.15.0"],
}
CONDA = {
    "python": ["--platform=win-64", "python=3.12"],
    "activation": ["--platform=win-64", "--no-deps", "vs2022_win-64=19.44"],
    "powershell": ["powershell=7"],
}


def install(name: str, prefix: Path) -> None:
    if name in WHEELS:
        for_windows = ["--platform=win_amd64", "--python-version=3.12", "--only-binary=:all:", "--no-compile"]
        parts.run(sys.executable, "-m", "pip", "install", "--no-deps", *for_windows, "--target", prefix, *WHEELS[name])
        return
    parts.conda(prefix, *CONDA[name])
    if name == "python":
        # Packages for any system land where Linux has them, and Wine would take `lib` for `Lib`.
        shutil.rmtree(prefix / "lib", ignore_errors=True)


def part(name: str) -> Path:
    prefix, stamp = parts.ROOT / f"windows-{name}", parts.ROOT / f".windows-{name}.done"
    with parts.one_at_a_time(prefix.name):
        if not stamp.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            install(name, prefix)
            stamp.touch()
    return prefix
