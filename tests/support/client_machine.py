"""A lab machine that stays up for many commands, with cudapick installed on it as a user would have it."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import machine
import parts
import pytest

TOP = Path(__file__).resolve().parents[2]
LONG = pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")

# The default toolkit is 13.1, and CUDA 12.4, which the libraries are for, refuses the default compiler.
TROUBLED = {
    "default_gcc": "15.2",
    "mount": {
        "/usr/local/cuda-12.4": "nvidia-12.4",
        "/usr/local/cuda-13.1": "nvidia-13.1",
        "/opt/nccl": "nccl-cu12",
        "/opt/cudnn": "cudnn9-cu12",
    },
    "link": {"/usr/local/cuda": "cuda-13.1"},
    "path": ["/usr/local/cuda/bin"],
    "env": {"CMAKE_GENERATOR": "Ninja"},
}


class Machine:
    def __init__(self, process, environment):
        self.process = process
        self.environment = environment

    def sh(self, script, cwd, env=None, status=0):
        """Both streams of a bash script, which must end with `status`; None takes any but 0."""
        done = subprocess.run(
            ["nsenter", f"--target={self.process}", "--mount", f"--wdns={cwd}", "bash", "-ec", script],
            env=self.environment | {name: str(value) for name, value in (env or {}).items()},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=3600,
        )
        assert done.returncode != 0 if status is None else done.returncode == status, done.stdout
        return done.stdout


@contextlib.contextmanager
def started(case, scratch):
    if reason := machine.why_unavailable():
        pytest.skip(reason)
    for name in machine.parts_of(case):
        parts.part(name)
    command = ["unshare", "--mount", sys.executable, __file__, json.dumps(case), scratch]
    environment = os.environ | {"PYTHONPATH": str(TOP / "tests/lab")}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        yield Machine(holder.pid, json.loads(holder.stdout.readline()))


def conda_program(name, package, *more):
    prefix = parts.ROOT / package.replace("=", "-")
    if not (prefix / "bin" / name).exists():
        parts.conda(prefix, package, *more)
    return prefix / "bin" / name


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def copy_example(name, folder):
    shutil.copytree(TOP / "examples" / name, folder, dirs_exist_ok=True)


def own_finder_project(folder):
    """A scikit-build-core project in folder/project, whose finder reads no variable."""
    shutil.copytree(TOP / "tests/lab/projects/cmake-own-finder", folder / "project")
    shutil.copytree(TOP / "tests/lab/projects/src", folder / "src")
    with open(folder / "project/CMakeLists.txt", "a") as lists:
        lists.write("install(TARGETS app DESTINATION .)\n")
    backend = '[build-system]\nrequires = ["scikit-build-core"]\nbuild-backend = "scikit_build_core.build"\n'
    write(folder, {"project/pyproject.toml": backend + '[project]\nname = "app"\nversion = "1"\n'})


def lay_out_python_package(program, packages):
    """What the wheel puts into site-packages, without building the program again."""
    shutil.copytree(TOP / "python/cudapick", packages / "cudapick")
    install = ["cmake", "--install", program.parent, "--component", "program", "--prefix", packages / "cudapick"]
    subprocess.run(install, check=True, capture_output=True)


def fake_torch(packages, cuda):
    """The files that tell a torch's release. Importing it fails."""
    version = f"from typing import Optional\n__version__ = '2.6.0'\ncuda: Optional[str] = {cuda!r}\n"
    write(packages, {"torch/__init__.py": "raise SystemExit('imported')\n", "torch/version.py": version})


@pytest.fixture(scope="module")
def lab(program, tmp_path_factory):
    """The troubled machine after `cmake --install`."""
    with started(TROUBLED, tmp_path_factory.mktemp("machine")) as running:
        running.sh(f"cmake --install '{program.parent}' --prefix /usr/local", "/")
        yield running


if __name__ == "__main__":
    print(json.dumps(machine.become(json.loads(sys.argv[1]), Path(sys.argv[2]))), flush=True)
    sys.stdin.read()
