"""Each library's row, on NVIDIA's own wheels."""

import json
import subprocess
import sys

import fake_toolkits as fake
import parts
import pytest
from client_machine import LONG
from stand_in_driver import stand_in_driver

pytestmark = [pytest.mark.slow, LONG, pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())]

# The header, a call that needs no GPU and leaves a number in `value`, and that number.
SEPARATE = {
    "nvshmem": ("nvshmem.h", "int other; nvshmemx_vendor_get_version_info(&other, &value, &other)", 9),
    "cusparselt": ("cusparseLt.h", "cusparseLtGetProperty(MINOR_VERSION, &value)", 10),
    "cudss": ("cudss.h", "cudssGetProperty(MAJOR_VERSION, &value)", 1),
}
COMPONENTS = {
    "npp": ("npp.h", "value = nppGetLibVersion()->major; void* volatile used = (void*)&nppiAdd_8u_C1RSfs_Ctx", 13),
    "nvjpeg": ("nvjpeg.h", "nvjpegGetProperty(MAJOR_VERSION, &value)", 13),
    "nvjitlink": ("nvJitLink.h", "unsigned major, minor; nvJitLinkVersion(&major, &minor); value = major", 13),
    "cufile": ("cufile.h", "cuFileGetVersion(&value)", 1150),
    "nvml": ("nvml.h", "value = nvmlInit() + NVML_API_VERSION", 13),
    "profiler": ("cuda_profiler_api.h", "value = cudaProfilerStart() != cudaSuccess", 1),
}


def wheels(name, *requirements):
    folder = parts.ROOT / f"wheels-{name}"
    if not folder.exists():
        parts.run(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", f"{folder}.new", *requirements)
        folder.with_name(f"{folder.name}.new").rename(folder)
    return folder


@pytest.fixture
def python_path(cudapick):
    """A toolkit of wheels with the components, and the separate libraries for CUDA 13 in a folder of their own."""
    toolkit = parts.ROOT / "wheels-components-13.0"
    if not toolkit.exists():
        extras = ",".join(["nvcc", "cccl", "cublas", *COMPONENTS])
        parts.run(sys.executable, "-m", "pip", "install", "-q", "--target", toolkit, f"cuda-toolkit[{extras}]==13.0.*")
    cudapick.env["CUDAPICK_CUDA"] = str(toolkit / "nvidia/cu13")
    libraries = ["nvidia-nvshmem-cu13==3.9.1", "nvidia-cusparselt-cu13==0.10.0", "nvidia-cudss-cu13==1.0.0.35"]
    cudapick.env["PYTHONPATH"] = str(wheels("separate-13", *libraries))


@pytest.mark.usefixtures("python_path")
def test_all_are_proved_locked_linked_as_cmake_targets_and_audited(cudapick, tmp_path):
    rows = SEPARATE | COMPONENTS
    includes = "".join(f"#include <{header}>\n" for header, _, _ in rows.values())
    calls = "".join(
        f'{{ int value = 0; {call}; printf("{name}=%d\\n", value); }}\n' for name, (_, call, _) in rows.items()
    )
    kernel = "__global__ void rank(int* out) { *out = nvshmem_my_pe(); }\n"
    fake.write(tmp_path / "app.cu", f"#include <stdio.h>\n{includes}{kernel}int main() {{\n{calls}}}\n")
    fake.write(
        tmp_path / "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.20)
        find_package(CudaPick REQUIRED COMPONENTS {" ".join(rows)})
        project(app CXX CUDA)
        add_executable(app app.cu)
        set_target_properties(app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES 80-real)
        target_link_libraries(app {" ".join(f"CudaPick::{name}" for name in rows)})""",
    )
    install = ["cmake", "--install", cudapick.program.parent, "--component", "program", "--prefix", tmp_path / "prefix"]
    subprocess.run(install, check=True, capture_output=True)
    env = cudapick.env | {"PATH": f"{tmp_path}/prefix/bin:{cudapick.env['PATH']}"}
    subprocess.run("cmake -B build && cmake --build build", shell=True, cwd=tmp_path, env=env, check=True)
    driver = tmp_path / "driver/libnvidia-ml.so.1"
    subprocess.run(
        ["cc", "-shared", fake.write(driver.with_name("nvml.c"), "int nvmlInit_v2() { return 0; }"), "-o", driver],
        check=True,
    )
    env = {"LD_LIBRARY_PATH": driver.parent}
    printed = subprocess.run(["build/app"], cwd=tmp_path, env=env, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [f"{name}={value}" for name, (_, _, value) in rows.items()]

    audit = cudapick.json("audit", "build", env=env)
    assert audit["findings"] == [] and all(f'"{name}"' in json.dumps(audit) for name in SEPARATE)
    cudapick("lock", "--with", ",".join(rows), status=0)
    assert '"cudss==1.0.0", "cufile==13.0", "cusparselt==0.10.0"' in (tmp_path / "cudapick.lock").read_text()
    cudapick("--locked", status=0)


@pytest.mark.usefixtures("python_path")
def test_nvshmem_for_cuda_12_is_refused_under_13(cudapick):
    folder = wheels("nvshmem-12", "nvidia-nvshmem-cu12==3.4.5")
    refusal = cudapick.json("--with", "nvshmem", env={"PYTHONPATH": folder})["findings"][0]
    assert refusal["code"] == "nvshmem-mismatch" and "it was built for CUDA 12, not 13" in refusal["details"][0]


def test_the_cudnn_that_has_code_for_volta_is_chosen(cudapick, tmp_path):
    cudapick.env |= {
        "CUDAPICK_CUDA": str(parts.part("nvidia-12.4")),
        "CUDNN_HOME": str(wheels("cudnn-9.14", "nvidia-cudnn-cu12==9.14.0.64") / "nvidia/cudnn"),
        "CUDNN_PATH": str(parts.part("cudnn9-cu12")),
    }
    volta = {"LD_LIBRARY_PATH": stand_in_driver(tmp_path / "driver", "12.8", 70)}
    for flags, env, version in (([], {}, "9.14.0"), ([], volta, "9.10.2"), (["--target", "sm_70"], {}, "9.10.2")):
        answer = cudapick.json("--with", "cudnn", *flags, env=env)
        assert f'"{version}"' in json.dumps(answer["toolchain"]["libraries"])
