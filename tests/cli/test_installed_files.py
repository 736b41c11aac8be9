"""What a build installs names real folders, also where the build itself saw a view."""

import subprocess

import fake_toolkits as fake
import parts
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())]

LISTS = """cmake_minimum_required(VERSION 3.20)
project(kernel CXX)
find_package(CUDAToolkit REQUIRED)
add_subdirectory(part)
"""
PART = """find_library(NCCL nccl REQUIRED)
add_library(kernel INTERFACE)
target_include_directories(kernel INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(kernel INTERFACE ${CUDA_cudart_LIBRARY} ${NCCL})
file(CONFIGURE OUTPUT kernel.pc CONTENT "Cflags: -I${CUDAToolkit_INCLUDE_DIRS}\\nLibs: -L${CUDAToolkit_LIBRARY_DIR}\\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernel.pc DESTINATION .)
install(TARGETS kernel EXPORT kernel)
install(EXPORT kernel DESTINATION .)
"""


def installed(cudapick, folder, *request):
    """What the configure said, the export and the .pc file."""
    fake.write(folder / "project/CMakeLists.txt", LISTS)
    fake.write(folder / "project/part/CMakeLists.txt", PART)
    said = cudapick("run", *request, "--with", "nccl", "--", "cmake", "-Sproject", "-Bbuild", status=0).stderr
    subprocess.run(["cmake", "--install", "build", "--prefix", "site"], cwd=folder, env=cudapick.env, check=True)
    return said, (folder / "site/kernel.cmake").read_text(), (folder / "site/kernel.pc").read_text()


def test_a_split_toolkit_and_its_nccl_are_named_by_their_own_folders(cudapick, tmp_path):
    toolkit, nccl = parts.part("conda-12.4"), parts.part("nccl-cu12")
    cudapick.env["NCCL_ROOT"] = str(nccl)
    said, export, flags = installed(cudapick, tmp_path, "--cuda", toolkit)
    target = toolkit / "targets/x86_64-linux"
    assert "warning" not in said and "/views/" not in export
    assert f'"{nccl}/include;{target}/include"' in export and f'"{target}/lib/libcudart.so;' in export
    assert flags == f"Cflags: -I{nccl}/include -I{target}/include\nLibs: -L{nccl}/lib -L{target}/lib\n"


def test_wheels_have_no_folder_for_a_bare_link_and_run_says_so(cudapick, tmp_path):
    cudapick.env["PYTHONPATH"] = str(parts.part("wheels"))
    said, export, flags = installed(cudapick, tmp_path, "--cuda", parts.part("wheels") / "nvidia/cu13")
    assert "/views/" not in export and "/lib/libnccl.so.2" in export
    assert "/views/" in flags and "once installed, kernel.pc would name cudapick's view" in said
