import sys

import parts
import pytest
from client_machine import (  # noqa: F401
    copy_example,
    fake_torch,
    lab,
    lay_out_python_package,
    own_finder_project,
    write,
)

pytestmark = pytest.mark.slow
# ruff: noqa: F811


@pytest.fixture(scope="module")
def python(lab, program, tmp_path_factory):
    packages = tmp_path_factory.mktemp("packages")
    lay_out_python_package(program, packages)

    def run(code, folder):
        write(folder, {"script.py": code})
        return lab.sh("python3 -S script.py", folder, {"PYTHONPATH": f"{packages}:{folder}"})

    return run


def test_pick(python, tmp_path):
    python("""
import os, sys
loaded, variables = set(sys.modules), dict(os.environ)
import cudapick
toolchain = cudapick.pick(cuda=12.4, with_=["nccl"], arch=[86])
assert all(name.startswith("cudapick") for name in set(sys.modules) - loaded), set(sys.modules) - loaded
assert (toolchain.toolkit.version, toolchain.host.family, toolchain.host.version) == ("12.4.131", "gcc", "12.2.0")
assert toolchain.libraries["nccl"].version == "2.26.5" and toolchain.architectures == ["86"]
assert os.environ == variables and toolchain.environ["HOME"] == variables["HOME"]
import subprocess
assert b"release 12.4" in subprocess.check_output("nvcc --version", shell=True, env=toolchain.environ)
for request, code in (({"cuda": 9}, "nvcc-not-found"), ({"with_": "ncll"}, "bad-input")):
    try:
        raise SystemExit(cudapick.pick(**request))
    except cudapick.Error as error:
        assert error.code == code and "help: " in str(error), error
""", tmp_path)  # fmt: skip


def test_activate_twice(python, tmp_path):
    output = python("""
import cudapick, os
cudapick.activate(cuda="12.4", with_="nccl", arch="86")
os.system("nvcc --version")
cudapick.activate(cuda="12.4", with_=(), arch="80", quiet=True)
assert os.environ["CUDAARCHS"] == "80-real" and os.environ["PATH"].count("/views/") == 1, os.environ
""", tmp_path)  # fmt: skip
    assert output.count("Found CUDA Toolkit v12.4.131") == 1 and "release 12.4" in output


def test_a_setup_py_that_spells_out_the_default_folder(lab, tmp_path):
    folders = "include_dirs=['/usr/local/cuda/include'], library_dirs=['/usr/local/cuda/lib64'], libraries=['cudart']"
    write(tmp_path, {
        "setup.py": f"from setuptools import *\nsetup(name='a', ext_modules=[Extension('a', ['a.c'], {folders})])",
        "a.c": "#include <cuda_runtime_api.h>\nint both() { int v; cudaRuntimeGetVersion(&v); return v + CUDART_VERSION; }",
    })  # fmt: skip
    script = """cudapick run --cuda 12.4 -- python3 setup.py build_ext --inplace
        python3 -c 'import ctypes, glob; print("sum", ctypes.CDLL(glob.glob("./a.*so")[0]).both())'"""
    assert f"sum {12040 * 2}" in lab.sh(script, tmp_path)


def test_for_torch(lab, python, tmp_path):
    fake_torch(tmp_path, "12.4")
    (tmp_path / "nvidia").mkdir()
    (tmp_path / "nvidia/cudnn").symlink_to(parts.part("cudnn8-cu12"))
    env = {"PYTHONPATH": tmp_path, "CUDA_HOME": "/usr/local/cuda-13.1"}
    output = lab.sh("cudapick --for torch --with cudnn", tmp_path, env)
    assert "v12.4.131" in output and "cuDNN 8.9.7" in output and "CUDA_HOME names another toolkit" in output
    output = lab.sh("cudapick run --for Torch -- sh -c 'echo $CC $CXX $TORCH_CUDA_ARCH_LIST'", tmp_path, env)
    assert "/usr/bin/gcc-12 /usr/bin/g++-12 7.5;8.0;9.0+PTX" in output
    assert "12.4.131" in python("import cudapick; print(cudapick.pick(for_='torch').toolkit)", tmp_path)

    fake_torch(tmp_path, "12.6")
    output = lab.sh("cudapick --for torch", tmp_path, env)
    assert "v12.4.131" in output and "warning[torch-cuda-mismatch]" in output
    fake_torch(tmp_path, "11.8")
    assert "was built with CUDA 11.8" in lab.sh("cudapick --for torch", tmp_path, env, status=1)
    fake_torch(tmp_path, None)
    assert "built without CUDA" in lab.sh("cudapick --for torch", tmp_path, env, status=1)
    assert "no torch is installed" in lab.sh("cudapick --for torch", tmp_path, status=1)
    assert "no framework named" in lab.sh("cudapick --for mxnet", tmp_path, status=2)


def test_the_scikit_build_core_example(lab, program, tmp_path):
    copy_example("scikit-build-core", tmp_path / "project")
    lay_out_python_package(program, tmp_path / "packages")
    write(tmp_path / "packages/cudapick-0.1.0.dist-info", {
        "METADATA": "Metadata-Version: 2.1\nName: cudapick\nVersion: 0.1.0\n",
        "entry_points.txt": "[cmake.prefix]\ncudapick = cudapick\n",
    })  # fmt: skip
    output = lab.sh(
        f"""{sys.executable} -m pip install -v --no-build-isolation --no-index --target out ./project
        PYTHONPATH=out python3 -c 'import cuda_versions; print("built", cuda_versions.nvcc_release())'""",
        tmp_path,
        {
            "PYTHONPATH": tmp_path / "packages",
            "CUDAPICK_CUDA": "12.4",
            "CMAKE_ARGS": "-DCMAKE_IGNORE_PREFIX_PATH=/usr/local",
        },
    )
    assert "built 12.4" in output


def test_run_reaches_a_projects_own_finder(lab, tmp_path):
    own_finder_project(tmp_path)
    script = f"""cudapick run --cuda 12.4 -- {sys.executable} -m build --wheel --no-isolation project
        python3 -m zipfile -e project/dist/*.whl out; chmod +x out/app; out/app"""
    assert "cpp_headers=12.4" in lab.sh(script, tmp_path)
