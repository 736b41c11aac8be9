"""Everything about a library follows from its row in the catalogue."""

import subprocess

import fake_toolkits as fake
import pytest


def test_cutensor_is_found_in_its_wheel_and_known_to_every_command(cudapick, tmp_path):
    prefix = tmp_path / "venv/lib/python3.11/site-packages/cutensor"
    macros = "#define CUTENSOR_MAJOR 2\n#define CUTENSOR_MINOR 2\n#define CUTENSOR_PATCH 0\n"
    fake.write(prefix / "include/cutensor.h", macros)
    source = fake.write(prefix / "lib/built.c", 'const char* banner = "Cuda compilation tools, release 12.8, V12.8";')
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", prefix / "lib/libcutensor.so.2"], check=True)

    found = cudapick.json("list", env={"VIRTUAL_ENV": tmp_path / "venv"})["libraries"]
    (copy,) = [library for library in found if library["name"] == "cutensor"]
    assert (copy["version"], copy["cuda"], copy["defects"]) == ("2.2.0", "12.8", [])

    newer = fake.nvidia(tmp_path / "cuda", "13.0.88")
    refusal = cudapick.json("--cuda", newer, "--with", "cutensor", env={"CUTENSOR_ROOT": prefix})["findings"][0]
    assert refusal["code"] == "cutensor-mismatch"
    assert "cudapick install --cuda 13.0 --with cutensor" in refusal["remedy"]

    log = "a.cu:1:10: fatal error: cutensor.h: No such file or directory"
    (finding,) = cudapick.json("explain", "--log-only", log)["findings"]
    assert finding["code"] == "cutensor-not-found"
    assert "--with cutensor" in finding["remedy"]


def shared_library(file, source, *flags):
    file.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-xnone", "-o", file, f"-Wl,-soname,{file.name}", *flags]
    subprocess.run(command, input=source.encode(), check=True)
    return file


def built_by(release):
    return f'const char* banner = "Cuda compilation tools, release {release}, V{release}";'


def defines(stem, **numbers):
    return "".join(f"#define {stem}{name} {number}\n" for name, number in numbers.items())


def copies_of(cudapick, name, under, **env):
    found = cudapick.json("list", env=env)["libraries"]
    return [copy for copy in found if copy["name"] == name and copy["prefix"].startswith(str(under))]


def test_tensorrts_version_is_read_through_its_aliases_and_held_against_the_file(cudapick, tmp_path):
    prefix = cudapick.home / "TensorRT-10.14.1.48"
    fake.write(prefix / "include/NvInfer.h")
    aliases = defines("NV_TENSORRT_", MAJOR="TRT_A //!< major", MINOR="TRT_B", PATCH="TRT_C")
    fake.write(prefix / "include/NvInferVersion.h", defines("TRT_", A=10, B=14, C=1) + aliases)
    file = shared_library(prefix / "lib/libnvinfer.so.10.14.1", built_by("12.9"))
    (copy,) = copies_of(cudapick, "tensorrt", tmp_path)
    assert (copy["version"], copy["cuda"], copy["defects"]) == ("10.14.1", "12.9", [])

    file.rename(prefix / "lib/libnvinfer.so.10.3.0")
    (copy,) = copies_of(cudapick, "tensorrt", tmp_path)
    assert [defect["code"] for defect in copy["defects"]] == ["tensorrt-mismatch"]


def test_tensorrt_is_not_said_to_be_fetchable(cudapick, tmp_path):
    toolkit = fake.nvidia(tmp_path / "cuda")
    refusal = cudapick.json("--cuda", toolkit, "--with", "tensorrt", env={"TENSORRT_ROOT": tmp_path})["findings"][0]
    assert refusal["code"] == "tensorrt-not-found" and "cudapick install" not in refusal["remedy"]
    assert "cudapick install" not in cudapick("explain", "tensorrt-not-found").stdout


def test_each_cuda_major_has_its_own_folders_in_nvidias_packages(cudapick, tmp_path):
    for major, patch in ((12, 0), (13, 1)):
        version = defines("CUDSS_VERSION_", MAJOR=0, MINOR=7, PATCH=patch)
        fake.write(tmp_path / f"usr/include/libcudss/{major}/cudss.h", version)
        # Without GPU code, what it links against tells its CUDA.
        cublas = shared_library(tmp_path / f"libcublas.so.{major}", "")
        shared_library(tmp_path / f"usr/lib/libcudss/{major}/libcudss.so.0", "", "-Wl,--no-as-needed", cublas)
    found = copies_of(cudapick, "cudss", tmp_path, CUDSS_ROOT=tmp_path / "usr")
    assert sorted((copy["cuda"], copy["version"], copy["defects"]) for copy in found) == [
        ("12", "0.7.0", []),
        ("13", "0.7.1", []),
    ]


def test_an_hpc_sdks_libraries_are_found_without_math_libs(cudapick, tmp_path):
    sdk = tmp_path / "25.7"
    fake.nvidia(sdk / "cuda/12.9", "12.9.86")
    prefix = sdk / "comm_libs/12.9"
    fake.write(prefix / "nccl/include/nccl.h", defines("NCCL_", MAJOR=2, MINOR=26, PATCH=5))
    shared_library(prefix / "nccl/lib/libnccl.so.2", 'const char* text = "NCCL version 2.26.5+cuda12.9";')
    fake.write(prefix / "nvshmem/include/nvshmem.h")
    version = defines("NVSHMEM_VENDOR_", MAJOR_VERSION=3, MINOR_VERSION=4, PATCH_VERSION=5)
    fake.write(prefix / "nvshmem/include/non_abi/nvshmem_version.h", version)
    shared_library(
        prefix / "nvshmem/lib/libnvshmem_host.so.3", built_by("12.9") + 'const char* text = "NVSHMEM v3.4.5";'
    )
    for name, version in (("nccl", "2.26.5"), ("nvshmem", "3.4.5")):
        (copy,) = copies_of(cudapick, name, sdk, NVHPC_ROOT=sdk)
        assert (copy["version"], copy["cuda"], copy["defects"]) == (version, "12.9", [])


@pytest.mark.parametrize(
    ("log", "code"),
    [
        ("a.cpp:1:10: fatal error: NvInfer.h: No such file or directory", "tensorrt-not-found"),
        ("/usr/bin/ld: cannot find -lnvinfer_plugin: No such file or directory", "tensorrt-not-found"),
        ("/usr/bin/ld: cannot find -lnvshmem_host", "nvshmem-not-found"),
        ("/usr/bin/ld: cannot find -lcusparseLt", "cusparselt-not-found"),
        ("/usr/bin/ld: cannot find -lcusparse", "math-libs-not-found"),
        ("a.cu:2:10: fatal error: cudss.h: No such file or directory", "cudss-not-found"),
    ],
)
def test_a_missing_library_is_explained(cudapick, log, code):
    assert [finding["code"] for finding in cudapick.json("explain", "--log-only", log)["findings"]] == [code]
