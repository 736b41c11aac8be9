"""`audit`, and `run`'s audit, on builds by real tools."""

import json
import shutil
import subprocess
import zipfile

import fake_toolkits as fake
import parts
import pytest

KERNEL = "__global__ void kernel(float* x) { *x = 1; }\nvoid launch() { kernel<<<1, 1>>>(nullptr); }\n"
MAIN = "#include <cuda_runtime_api.h>\nint main() { int version; return cudaRuntimeGetVersion(&version); }\n"
# `app` is right. `mixed` links a static library that was compiled with another toolkit's headers.
CMAKE = """
cmake_minimum_required(VERSION 3.20)
project(app CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(app main.cpp kernel.cu)
target_link_libraries(app CUDA::cudart)
add_library(other STATIC EXCLUDE_FROM_ALL main.cpp)
target_include_directories(other PRIVATE "{other}/include")
add_executable(mixed EXCLUDE_FROM_ALL kernel.cu)
target_link_libraries(mixed other)
"""
MESON = """
project('app', 'cpp', 'cuda')
executable('app', 'main.cpp', 'kernel.cu', dependencies: dependency('cuda'))
other = static_library('other', 'main.cpp', cpp_args: '-I{other}/include', build_by_default: false)
executable('mixed', 'kernel.cu', link_with: other, build_by_default: false)
"""


def with_real_toolkits(test):
    return pytest.mark.slow(pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())(test))


def codes(report):
    return [finding["code"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("missing", None, "does not exist"),
        ("notes.txt", b"text", "is not a program"),
        ("cut", b"\x7fELF\x02\x01\x01", "cut short"),
        ("cut.whl", b"PK\x03\x04 and no more", "not a whole zip archive"),
        (".", None, "not a CMake or Meson build folder"),
    ],
)
def test_bad_input_is_named(cudapick, tmp_path, name, contents, cause):
    if contents:
        (tmp_path / name).write_bytes(contents)
    assert cause in cudapick("audit", name, status=2).stderr


def test_a_cache_that_names_a_removed_toolkit_fails_and_its_nvcc_is_not_run(cudapick, tmp_path):
    (tmp_path / "nvcc").write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    (tmp_path / "nvcc").chmod(0o755)
    cache = f"CMAKE_CUDA_COMPILER:FILEPATH={tmp_path}/nvcc\r\nCUDA_cudart_LIBRARY:FILEPATH=/gone/libcudart.so\r\n"
    (tmp_path / "CMakeCache.txt").write_text(cache)
    [finding] = cudapick.json("audit", ".", status=1)["findings"]
    assert (finding["code"], finding["details"]) == ("stale-cuda-path", ["CUDA_cudart_LIBRARY is /gone/libcudart.so"])
    assert not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    (folder / "app.cu").write_text(KERNEL + MAIN)
    for name, toolkit, flags in [
        ("old", "nvidia-12.4", "-gencode=arch=compute_80,code=[sm_80,compute_80] -cudart=shared"),
        ("new", "nvidia-13.1", "-gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_100f,code=sm_100f"),
    ]:
        command = [parts.part(toolkit) / "bin/nvcc", *flags.split(), "-Xfatbin=-compress-all", "app.cu", "-o", name]
        subprocess.run(command, cwd=folder, check=True)
    return folder


def snapshot(folder, cuda, architecture):
    machine = {"driver": {"cuda": cuda, "gpus": [{"name": "GPU", "architecture": architecture}]}}
    (folder / "there.json").write_text(json.dumps({"schema": 1, "machine": machine}))
    return folder / "there.json"


@with_real_toolkits
@pytest.mark.parametrize(
    ("name", "facts"), [("old", [["12.4"], ["sm_80"], ["compute_80"]]), ("new", [["13.1"], ["sm_90a", "sm_100f"], []])]
)
def test_compressed_gpu_code_is_read(cudapick, programs, name, facts):
    [binary] = cudapick.json("audit", programs / name)["binaries"]
    assert [binary["toolkits"], binary["sass"], binary["ptx"]] == facts


@with_real_toolkits
@pytest.mark.parametrize(
    ("name", "driver", "gpu", "expected"),
    [
        ("old", "12.2", 86, []),
        ("old", "12.4", 90, []),
        ("old", "12.2", 90, ["ptx-too-new-for-driver"]),
        ("old", "12.4", 75, ["no-kernel-image"]),
        ("new", "13.0", 103, []),
        ("new", "12.9", 90, ["driver-too-old"]),
    ],
)
def test_whether_it_runs_on_a_snapshots_gpu(cudapick, tmp_path, programs, name, driver, gpu, expected):
    report = cudapick.json("audit", programs / name, "--from", snapshot(tmp_path, driver, gpu), status=len(expected))
    assert codes(report) == expected


@with_real_toolkits
def test_the_loaders_choice_is_compared(cudapick, programs):
    own, other = parts.part("nvidia-12.4"), parts.part("nvidia-12.9")
    env = {"CUDA_HOME": own}
    assert codes(cudapick.json("audit", programs / "old", env=env | {"LD_LIBRARY_PATH": own / "lib64"})) == []
    report = cudapick.json("audit", programs / "old", env=env | {"LD_LIBRARY_PATH": other / "lib64"}, status=1)
    assert codes(report) == ["toolkits-mixed"]


@with_real_toolkits
@pytest.mark.parametrize("flags", [["--cuda", "12.4"], ["--arch", "86"], ["--host", "/usr/bin/g++-11"]])
def test_what_was_asked_for_is_compared(cudapick, programs, flags):
    if flags[0] == "--host" and not shutil.which(flags[1]):
        pytest.skip("g++-11 is not installed")
    assert codes(cudapick.json("audit", *flags, programs / "new", status=1)) == ["pin-not-followed"]


@with_real_toolkits
@pytest.mark.parametrize(("copy", "expected"), [("nccl-cu12", []), ("nccl-cu13", ["nccl-mismatch"])])
def test_a_static_library_is_judged_with_the_nccl_that_its_users_will_link(cudapick, tmp_path, copy, expected):
    (tmp_path / "one.cpp").write_text("#include <nccl.h>\n")
    project = "find_library(NCCL nccl HINTS ${HINT}/lib)\ninclude_directories(${HINT}/include ${KIT}/include)"
    (tmp_path / "CMakeLists.txt").write_text(f"project(a CXX)\n{project}\nadd_library(one STATIC one.cpp)")
    configure = f"cmake -B out -DHINT={parts.part(copy)} -DKIT={parts.part('nvidia-12.4')}"
    subprocess.run(f"{configure} && make -C out", shell=True, cwd=tmp_path, env=cudapick.env, check=True)
    assert codes(cudapick.json("audit", "out")) == expected


@with_real_toolkits
def test_a_wheels_members_are_read_and_never_written_by_their_names(cudapick, tmp_path, programs):
    with zipfile.ZipFile(tmp_path / "app.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("app/__init__.py", "")
        wheel.writestr(f"{tmp_path}/escaped", (programs / "new").read_bytes())
        wheel.write("/bin/true", "app/helper")
    report = cudapick.json("audit", "app.whl", "--from", snapshot(tmp_path, "13.0", 86), status=1)
    assert ([binary["toolkits"] for binary in report["binaries"]], codes(report)) == ([["13.1"]], ["no-kernel-image"])
    assert not (tmp_path / "escaped").exists()


@with_real_toolkits
@pytest.mark.parametrize(
    ("configure", "builder"),
    [("cmake -B out -G Ninja", "ninja"), ("cmake -B out", "make"), ("meson setup out", "ninja")],
)
def test_run_fails_only_for_a_mix_that_its_command_built_with(cudapick, tmp_path, configure, builder):
    own, other = parts.part("nvidia-12.4"), parts.part("nvidia-12.9")
    (tmp_path / "kernel.cu").write_text(KERNEL)
    (tmp_path / "main.cpp").write_text(MAIN)
    (tmp_path / "CMakeLists.txt").write_text(CMAKE.format(other=other))
    (tmp_path / "meson.build").write_text(MESON.format(other=other))
    cudapick.env["CUDA_HOME"] = str(own)

    def run(script, status, *flags):
        return cudapick("run", *flags, "--", "sh", "-c", script, status=status).stderr

    run(f"{configure} && cd out && {builder}", 0)
    report = cudapick.json("audit", "out", status=0)
    assert {(part["role"], part["cuda"]) for part in report["parts"]} >= {("compiler", "12.4"), ("headers", "12.4")}

    assert "mixes CUDA 12.4 with parts of CUDA 12.9" in run(f"cd out && {builder} mixed", 1)
    assert "toolkits-mixed" in codes(cudapick.json("audit", "out", status=1))
    # The mixed objects are still there, but these commands do not build with them.
    run(f"touch main.cpp && {builder} -C out", 0)
    run(f"{builder} -C out", 0)
    # Only the link is made anew, from objects of an earlier command.
    subprocess.run([builder, "-C", tmp_path / "out", "mixed"], env=cudapick.env, check=True, capture_output=True)
    (tmp_path / "out/mixed").unlink()
    assert "toolkits-mixed" in cudapick("run", "--", builder, "-C", "out", "mixed", status=1).stderr
    run(f"touch main.cpp && {builder} -C out mixed", 0, "--no-audit")
    assert "pin-not-followed" in run(f"touch main.cpp && {builder} -C out", 1, "--cuda", other)


@with_real_toolkits
def test_run_fails_for_a_makefile_that_names_another_nvcc_but_not_for_a_copied_binary(cudapick, tmp_path, programs):
    fake.write(tmp_path / "project/src/own.cu", KERNEL + MAIN)
    rules = f"own:\n\t$(NVCC) src/own.cu -o $@\ncopied:\n\tcp {programs}/new $@\n"
    fake.write(tmp_path / "project/Makefile", f"NVCC = {parts.part('nvidia-12.9')}/bin/nvcc\n{rules}")
    make = ["run", "--cuda", parts.part("nvidia-12.4"), "--", "sh", "-c"]
    assert "the build used CUDA 12.9, but" in cudapick(*make, "make -C project", status=1).stderr

    cudapick(*make, "make -B -C project NVCC=$CUDA_HOME/bin/nvcc own copied", status=0)
    # Both meet the request; and the command outranks the variable.
    cudapick.env["CUDA_HOME"] = str(parts.part("nvidia-12.4"))
    warned = "warning[pin-overruled]"
    assert (
        warned
        in cudapick("run", "make", "-B", "-C", "project", f"NVCC={parts.part('nvidia-12.9')}/bin/nvcc", status=0).stderr
    )
    cudapick.env["PATH"] += ":" + cudapick.env.pop("CUDA_HOME") + "/bin"
    assert "with CUDA 12.9" in cudapick("run", "--cuda", ">=12.4,<13", "make", "-C", "project", "-B", status=0).stderr


@with_real_toolkits
def test_run_explains_a_failure_and_leaves_the_streams_alone(cudapick):
    message = "nvcc fatal   : Unsupported gpu architecture 'compute_30'"
    script = f'seq 100000; echo "{message}" >&2; exit 7'
    env = {"CUDA_HOME": parts.part("nvidia-12.4")}
    done = cudapick("run", "--explain", "--", "sh", "-c", script, env=env, status=7)
    assert done.stdout.split() == [str(number) for number in range(1, 100001)]
    assert done.stderr.index(message) < done.stderr.index("[gpu-arch-unsupported]")
    passed = cudapick("run", "--explain", "--", "echo", message, env=env, status=0)
    assert "gpu-arch-unsupported" not in passed.stderr
