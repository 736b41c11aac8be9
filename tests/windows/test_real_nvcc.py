"""NVIDIA's own nvcc.exe, cicc, ptxas and libraries, with real CMake, Ninja and Python. cl is still a stand-in."""

import os
import subprocess
from pathlib import Path

import pytest
from windows_parts import part
from wine_machine import HOME, PYTHON, SHOW, shown

pytestmark = pytest.mark.slow
long = pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")

TOP = Path(__file__).resolve().parents[2]
FAT_BINARY = bytes.fromhex("50ed55ba")
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(probe LANGUAGES NONE)
find_library(curand curand REQUIRED)
configure_file("${curand}" curand.lib COPYONLY)
add_custom_target(kernel ALL "${CMAKE_CUDA_COMPILER}" -fatbin ../kernel.cu -o kernel.fatbin VERBATIM)
"""
SETUPTOOLS = """
import os
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

class WithKernel(build_ext):
    def run(self):
        self.spawn(["nvcc", "-c", "kernel.cu", "-o", "kernel.obj"])
        super().run()

root = os.environ["CUDA_PATH"]
module = Extension("probe", ["module.cpp"], include_dirs=[root + "/include"], library_dirs=[root + "/lib/x64"],
                   libraries=["cudart", "curand"], extra_objects=[os.path.abspath("kernel.obj")])
setup(name="probe", ext_modules=[module], cmdclass={"build_ext": WithKernel}, py_modules=[])
"""
TORCH = """
import torch
from setuptools import setup
from torch.utils import cpp_extension

# The torch that can be had is built for the processor alone, and would look for no toolkit.
torch.version.cuda = "13.2"
cpp_extension.CUDA_HOME = cpp_extension._find_cuda_home()
module = cpp_extension.CUDAExtension("probe", ["module.cpp", "kernel.cu"])
module.libraries = [name for name in module.libraries if name == "cudart"]
setup(name="probe", ext_modules=[module], cmdclass={"build_ext": cpp_extension.BuildExtension}, py_modules=[])
"""


@pytest.fixture(autouse=True)
def sources(windows):
    windows.write(HOME + r"\kernel.cu", "#include <thrust/sort.h>\n__global__ void kernel() {}\n")
    windows.write(HOME + r"\module.cpp", "")
    windows.variables["TOOL_LOG"] = HOME + r"\tools.log"


def command_lines(windows):
    lines = windows.path(HOME + r"\tools.log").read_bytes().decode("utf-16-le").splitlines()
    return [line.split("\t") for line in lines]


def test_cmake_and_ninja_with_the_wheels_for_a_user_with_a_space(windows, real_toolkit, real_tools):
    windows.variables["Path"] += f";{real_tools('cmake-3')};{real_tools('ninja')}"
    windows.write(HOME + r"\CMakeLists.txt", PROJECT)
    done = windows("run", "--with", "curand", "--", "cmd", "/c", "cmake -B out -A x64 && cmake --build out")
    assert "Found CUDA Toolkit v13.2.86 (using MSVC 14.44.35207)" in done.stderr
    built = windows.files(HOME + r"\out")
    assert built["kernel.fatbin"].startswith(FAT_BINARY)
    exports = built["curand.lib"].decode().split()
    assert exports[:3] == ["LIBRARY", '"curand64_10.dll"', "EXPORTS"]
    assert "curandCreateGenerator" in exports


def test_what_stops_nvcc_by_itself(windows, real_toolkit):
    """Each is put back into a shell that `env` has prepared."""
    compile_kernel = "nvcc -fatbin kernel.cu -o kernel.fatbin"
    done = windows.script(
        'set "OWN_TMP=%TMP%"',
        '"%TOOL%" env --shell cmd > on.cmd',
        "call on.cmd",
        "set NVCC_PREPEND_FLAGS=",
        compile_kernel + " > thrust.log 2>&1",
        "echo __global__ void kernel() {} > kernel.cu",
        compile_kernel + " && echo works",
        'set "TMP=%OWN_TMP%"',
        'set "TEMP=%OWN_TMP%"',
        compile_kernel,
        "if errorlevel 1 echo stops",
        status=None,
    )
    assert {"works", "stops"} <= set(done.stdout.split())
    assert "msvc-traditional-preprocessor" in windows("explain", "thrust.log", status=None).stdout


def test_a_long_path_and_a_toolkit_outside_the_code_page(windows):
    windows.studio(2022, "Community", ["14.44.35207"])
    toolkit = windows.link_tree(r"G:\工具\cuda", part("cuda") / "nvidia/cu13")
    folders = [rf"G:\programs\{'a rather long name ' * 4}{number}" for number in range(84)]
    for folder in folders:
        windows.write(folder + r"\tool.txt", "")
    windows.place(folders[-1] + r"\last.exe")
    windows.variables["Path"] += ";" + ";".join(folders + folders[:4])
    assert 7700 < len(windows.variables["Path"]) < 8191
    done = windows("run", "--cuda", toolkit, "--", "cmd", "/c", "nvcc -fatbin kernel.cu -o kernel.fatbin && last")
    assert windows.path(HOME + r"\kernel.fatbin").read_bytes().startswith(FAT_BINARY)
    assert len(shown(done)[1]["PATH"]) < 8000


def test_a_setuptools_extension(windows, real_toolkit, python):
    windows.write(HOME + r"\setup.py", SETUPTOOLS)
    windows("run", "--", "python", "setup.py", "build_ext")
    lines = command_lines(windows)
    assert all(r"\14.44.35207\bin" in line[0] for line in lines)
    assert any("/Tpmodule.cpp" in line and f"-I{real_toolkit}/include" in line for line in lines)
    assert lines[-1][0].endswith("link.exe")
    assert "curand.lib" in lines[-1]


@long
def test_the_cudnn_wheel(windows, real_toolkit):
    packages = windows.link_tree(HOME + r"\venv\Lib\site-packages", part("cudnn"))
    library = windows.json("--with", "cudnn")["toolchain"]["libraries"]["cudnn"]
    assert (library["version"], library["cuda"]) == ("9.19.0", "13")
    _, variables = shown(windows("run", "--with", "cudnn", "--", SHOW))
    assert packages + r"\nvidia\cudnn\bin" in variables["PATH"].split(";")
    assert b"cudnnCreate\r\n" in windows.files(variables["CUDNN_ROOT"])["lib/x64/cudnn.lib"]


@long
def test_a_torch_extension_with_cudapick_from_its_wheel(windows, real_toolkit, python, real_tools):
    subprocess.run([TOP / "scripts/package-windows", "unoptimised", windows.path(HOME)], check=True)
    (wheel,) = windows.path(HOME).glob("*.whl")
    windows.script(f"python -m pip install --no-index {wheel.name}")
    asked = windows.script('python -c "import cudapick; print(cudapick.pick().toolkit.version)"')
    assert asked.stdout.strip() == "13.2.86"

    windows.link_tree(PYTHON + r"\Lib\site-packages", part("torch"))
    windows.variables["Path"] += ";" + real_tools("ninja")
    windows.write(HOME + r"\setup.py", TORCH)
    windows.variables["KMP_AFFINITY"] = "disabled"  # Wine lacks what OpenMP asks about processors.
    windows.variables["PYTHONUTF8"] = "1"  # Ninja reads as UTF-8 what torch writes in the code page.
    windows.script("cudapick run --arch 86 -- python setup.py build_ext")
    lines = command_lines(windows)
    assert all(r"\14.44.35207\bin" in line[0] for line in lines)
    assert any("-D__CUDA_ARCH__=860" in line and "-DTORCH_EXTENSION_NAME=probe" in "".join(line) for line in lines)
    assert lines[-1][0].endswith("link.exe")
