"""Real pip and uv under `run`, on a lab machine, with packages that need no index."""

import sys
import zipfile
from pathlib import Path

import pytest
from client_machine import LONG, lab, lay_out_python_package, write  # noqa: F401

pytestmark = pytest.mark.slow
# ruff: noqa: F811

# Its wheel holds nvcc's banner, and a kernel when $KERNEL is set. Each build adds a line to $BUILDS.
BACKEND = """
import os, subprocess, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    banner = subprocess.check_output(["nvcc", "--version"], text=True)
    print("built", file=open(os.environ["BUILDS"], "a"))
    files = {"sample.txt": banner, "sample-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: sample\\nVersion: 1\\n"}
    files["sample-1.dist-info/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: false\\nTag: py3-none-linux_x86_64\\n"
    if os.environ.get("TORCH"):
        subprocess.check_call(["c++", "-c", "-xc++", os.devnull, "-o", "a.o", "-I" + os.environ["TORCH"] + "/include"])
    if os.environ.get("KERNEL"):
        subprocess.check_call(["nvcc", "-shared", "-Xcompiler=-fPIC", "kernel.cu", "-o", "kernel.so"])
        files["kernel.so"] = open("kernel.so", "rb").read()
    files["sample-1.dist-info/RECORD"] = "".join(f"{name},,\\n" for name in [*files, "sample-1.dist-info/RECORD"])
    with zipfile.ZipFile(f"{folder}/sample-1-py3-none-linux_x86_64.whl", "w") as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return "sample-1-py3-none-linux_x86_64.whl"
"""
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "sample"
version = "1"
"""
INSTALLERS = {"pip": f"{sys.executable} -m pip --python env -q", "uv": "uv -q pip"}


@pytest.fixture
def sh(lab, tmp_path):
    """Runs a script in an active environment, beside a source package in ./links."""
    write(
        tmp_path / "sample-1", {"backend.py": BACKEND, "pyproject.toml": PROJECT, "kernel.cu": "__global__ void k() {}"}
    )
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/uv").symlink_to(Path(sys.executable).with_name("uv"))
    variables = {
        "PATH": f"{tmp_path}/env/bin:{tmp_path}/bin:{lab.environment['PATH']}",
        "VIRTUAL_ENV": tmp_path / "env",
        "BUILDS": tmp_path / "builds",
        "PIP_CACHE_DIR": tmp_path / "pip-cache",
        "UV_CACHE_DIR": tmp_path / "uv-cache",
        "UV_PYTHON_DOWNLOADS": "never",
    }

    def run(script, status=0, **more):
        return lab.sh(script, tmp_path, variables | more, status)

    run("/usr/bin/python3 -m venv --without-pip env; mkdir links; tar czf links/sample-1.tar.gz sample-1")
    return run


def packages_of(folder):
    [packages] = folder.glob("lib/*/site-packages")
    return packages


def torch_files(version, cuda, header="#include <cuda_runtime_api.h>\n"):
    return {
        "torch/__init__.py": "",
        "torch/version.py": f"__version__ = '{version}'\ncuda = '{cuda}'\n",
        "torch/include/ATen/cuda/CUDAContext.h": header,
        f"torch-{version}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n",
        f"torch-{version}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"torch-{version}.dist-info/RECORD": "",
    }


@pytest.mark.parametrize("installer", [pytest.param("pip", marks=LONG), "uv"])
def test_a_built_wheel_is_reused_only_for_its_own_toolchain(sh, tmp_path, installer):
    def install(prefix):
        tool = INSTALLERS[installer]
        sh(f"{prefix} {tool} install --force-reinstall --no-index --no-build-isolation --find-links links sample")
        banner = (packages_of(tmp_path / "env") / "sample.txt").read_text()
        return banner.split("release ")[1][:4], len((tmp_path / "builds").read_text().split())

    assert install("") == ("13.1", 1)
    assert install("cudapick run --cuda 12.4 --") == ("12.4", 2)
    assert install("cudapick run --cuda 12.4 --") == ("12.4", 2)
    assert install("") == ("13.1", 2)
    if installer == "uv":
        [own] = (tmp_path / "uv-cache").glob("cudapick-*")
        assert all(folder.is_symlink() for folder in own.glob("archive-*")) and list(own.glob("archive-*"))


def test_a_package_that_was_left_alone_must_meet_the_request(sh):
    install = "uv -q pip install --no-index --find-links links sample"
    sh(f"cudapick run --cuda 12.4 -- {install}", KERNEL=1)
    output = sh(f"cudapick run --cuda 13.1 -- {install}", status=1)
    assert "sample 1 was installed already, built with CUDA 12.4" in output and "--reinstall-package sample" in output
    assert "package-built-otherwise" not in sh(f"cudapick run --cuda 12.4 -- {install}")


def test_uv_sync_follows_the_torch_that_is_only_locked(sh, tmp_path):
    with zipfile.ZipFile(tmp_path / "links/torch-2.6.0+cu124-py3-none-any.whl", "w") as wheel:
        for name, text in torch_files("2.6.0+cu124", "12.4").items():
            wheel.writestr(name, text)
    write(tmp_path, {"pyproject.toml": """
        [project]
        name = "app"
        version = "1"
        requires-python = ">=3.9"
        dependencies = ["torch", "sample"]
        [tool.uv]
        no-index = true
        find-links = ["links"]
    """})  # fmt: skip
    output = sh("unset VIRTUAL_ENV; uv -q lock; cudapick run --for torch -- uv -q sync")
    assert "release 12.4" in (packages_of(tmp_path / ".venv") / "sample.txt").read_text()
    assert "if sample must be built, that happens in isolation" in output
    output = sh("unset VIRTUAL_ENV; rm -r .venv; cudapick run --install --for torch -- uv sync")
    assert output.index("+ torch==") < output.index("Found CUDA Toolkit v12.4") < output.index("+ sample==")


def test_a_compile_against_another_torch_is_told_and_fails_the_install(sh, tmp_path):
    write(packages_of(tmp_path / "env"), torch_files("2.6.0", "12.4"))
    write(tmp_path / "isolated", torch_files("2.8.0", "12.9"))
    output = sh("cudapick run --for torch -- uv pip install ./sample-1", status=1, TORCH=tmp_path / "isolated/torch")
    assert output.index("is compiling against torch 2.8.0") < output.index("Built sample")
    assert "will not load beside torch 2.6.0" in output and "--no-build-isolation" in output


def test_torchs_headers_are_part_of_the_proof(sh, tmp_path):
    packages = packages_of(tmp_path / "env")
    for one_pass in ("defined __CUDA_ARCH__", "defined __CUDACC__ && !defined __CUDA_ARCH__", "!defined __CUDACC__"):
        write(packages, torch_files("2.6.0", "12.4", f"#if {one_pass}\n#error not for you\n#endif\n"))
        assert "fails on torch's headers" in sh("cudapick --for torch --host /usr/bin/g++-12", status=1)
    write(packages, torch_files("2.6.0", "12.4", "#include <cusparse.h>\n"))
    assert "add them with `cudapick install --for torch --arch 86`" in sh("cudapick --for torch --arch 86")


def test_an_attached_choice_lasts_until_it_is_detached_or_torch_changes(sh, tmp_path):
    packages = packages_of(tmp_path / "env")
    write(packages, torch_files("2.6.0", "12.4"))
    before = sorted(packages.rglob("*"))
    release = """env/bin/python -c 'import os; os.system("nvcc --version; echo $TORCH_CUDA_ARCH_LIST")'"""
    output = sh(f"cudapick attach --for torch --arch 86; unset VIRTUAL_ENV; {release}")
    assert "release 12.4" in output and output.endswith("8.6\n")
    assert "release 13.1" in sh(f"cudapick run --cuda 13.1 -- {release}")
    assert "release 13.1" in sh(release, CUDA_HOME="/usr/local/cuda-13.1")

    (packages / "torch-2.6.0.dist-info").rename(packages / "aside")
    output = sh(release)
    assert "release 13.1" in output and "run `cudapick attach` again" in output
    (packages / "aside").rename(packages / "torch-2.6.0.dist-info")
    assert "release 13.1" in sh(f"cudapick detach; {release}")
    assert [path for path in sorted(packages.rglob("*")) if path.name != "__pycache__"] == before


def test_a_loaders_warning_does_not_reach_the_modules_answer(sh, program, tmp_path):
    lay_out_python_package(program, packages_of(tmp_path / "env"))
    write(tmp_path, {"ask.py": """
import cudapick, os
plain = cudapick.install(cuda="12.4").environ
noisy = cudapick.pick(cuda="12.4", environ=os.environ | {"LD_PRELOAD": "/nowhere.so"}).environ
print("same variables:", set(noisy) - {"LD_PRELOAD"} == set(plain) and "CMAKE_ARGS" in noisy)
"""})  # fmt: skip
    assert "same variables: True" in sh("python ask.py")
