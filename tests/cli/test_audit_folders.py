"""What `audit` must find in archives, hidden folders and loaded libraries, and what it must not blame."""

import os
import shutil
import subprocess
import zipfile

import fake_toolkits as fake
import parts
import pytest

REAL = [pytest.mark.slow, pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())]
MAIN = "#include <cuda_runtime_api.h>\nint main(void) { return CUDART_VERSION < 0; }\n"


def real(test):
    return REAL[0](REAL[1](test))


def verdicts(report):
    return [(finding["code"], finding["severity"]) for finding in report["findings"]]


def sh(script, folder):
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True, capture_output=True)


def library(file, *flags):
    """An empty shared object that needs whatever it is linked with."""
    file.parent.mkdir(parents=True, exist_ok=True)
    command = ["gcc", "-shared", f"-Wl,-soname,{file.name},--no-as-needed", "-o", file, *flags, "-xc", "/dev/null"]
    subprocess.run(command, check=True)
    return file


def program(file, *flags):
    command = ["gcc", "-Wl,--no-as-needed", "-o", file, *flags, "-xc", "-"]
    subprocess.run(command, input=b"int main(void) { return 0; }", check=True)
    return file


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """old.o of CUDA 12.4 and new.o of 13.1."""
    folder = tmp_path_factory.mktemp("objects")
    (folder / "kernel.cu").write_text("static __global__ void kernel() {}\nvoid* NAME = (void*)kernel;\n")
    for name, release in {"old": "12.4", "new": "13.1"}.items():
        sh(
            f"{parts.part(f'nvidia-{release}')}/bin/nvcc -DNAME={name}_one -Xcompiler -fPIC -c kernel.cu -o {name}.o",
            folder,
        )
    return folder


def test_two_majors_of_one_library_in_a_process(cudapick, tmp_path):
    old, new = (library(tmp_path / f"lib/libcublasLt.so.{major}") for major in (12, 13))
    for own, expected in [(new, []), (old, [("toolkits-mixed", "error")])]:
        tensor = library(tmp_path / "lib/libtensor.so", own, "-Wl,-rpath,$ORIGIN")
        app = program(tmp_path / "app", tensor, new, "-Wl,-rpath,$ORIGIN/lib")
        assert verdicts(cudapick.json("audit", app, status=len(expected))) == expected


def test_a_run_path_into_a_home_is_named(cudapick, tmp_path):
    nccl = library(cudapick.home / "nccl/lib/libnccl.so.2")
    outside, inside = (program(place / "app", nccl, f"-Wl,-rpath,{nccl.parent}") for place in (tmp_path, cudapick.home))
    [finding] = cudapick.json("audit", outside, status=0)["findings"]
    assert (finding["code"], finding["severity"]) == ("private-dependency", "warning")
    assert f"libnccl.so.2 would be loaded from {nccl.parent}" in finding["message"] and "/opt" in finding["remedy"]
    assert verdicts(cudapick.json("audit", inside)) == [("private-dependency", "note")]
    assert verdicts(cudapick.json("audit", program(inside, nccl, "-Wl,-rpath,$ORIGIN/nccl/lib"))) == []


@pytest.mark.parametrize("is_bundled", [False, True])
def test_a_wheel_that_leads_into_its_builders_home(cudapick, tmp_path, is_bundled):
    nccl = library(tmp_path / "libnccl.so.2")
    with zipfile.ZipFile(tmp_path / "app.whl", "w") as wheel:
        wheel.write(library(tmp_path / "ops.so", nccl, "-Wl,-rpath,/home/no-such-builder/nccl/lib"), "app/ops.so")
        if is_bundled:
            wheel.write(nccl, "app.libs/libnccl.so.2")
    found = ("private-dependency", "warning") in verdicts(cudapick.json("audit", "app.whl"))
    assert found != is_bundled


@real
@pytest.mark.parametrize("script", ["mkdir .libs; cp {}/new.o .libs", "ar rc libkernel.a {}/new.o"])
def test_hidden_objects_and_archives_count(cudapick, tmp_path, objects, script):
    (tmp_path / "out").mkdir()
    sh(script.format(objects), tmp_path / "out")
    assert verdicts(cudapick.json("audit", "--cuda", "13", "out", status=0)) == []
    assert verdicts(cudapick.json("audit", "--cuda", "12", "out", status=1)) == [("pin-not-followed", "error")]


@real
@pytest.mark.parametrize(
    ("name", "newer", "expected"),
    [("libown.a", 1, ["error"]), ("libown.a", 30, ["warning"]), ("libcublas_static.a", 1, [])],
)
def test_kernels_of_an_earlier_major_in_one_file(cudapick, tmp_path, objects, name, newer, expected):
    sh(f"ar qcS {name} {objects}/old.o" + f" {objects}/new.o" * newer, tmp_path)
    report = cudapick.json("audit", name)
    assert report["binaries"][0]["toolkits"] == ["12.4", "13.1"]
    assert verdicts(report) == [("toolkits-mixed", severity) for severity in expected]


@real
def test_only_the_objects_in_a_binary_count_for_it(cudapick, tmp_path, objects):
    out = fake.write(tmp_path / "out/main.c", MAIN).parent
    compile_main = "gcc -fPIC -MD -I{}/include -c main.c -o {}/main.o".format
    old, new = parts.part("nvidia-12.4"), parts.part("nvidia-13.1")
    link = "gcc -shared main.o old.o -o libone.so"
    sh(f"mkdir copies; cp {objects}/new.o copies; {compile_main(new, 'copies')}", out)
    sh(f"cp {objects}/old.o .; {compile_main(old, '.')}; {link}", out)
    report = cudapick.json("audit", "out", status=0)
    assert (verdicts(report), report["not_checked"]) == ([], ["the release of the static runtime"])
    sh(f"{compile_main(new, '.')}; {link}; cp libone.so libtwo.so", out)
    assert verdicts(cudapick.json("audit", "out", status=1)) == [("toolkits-mixed", "error")]
    assert "Not checked: the headers" in cudapick("audit", "out/libone.so", status=0).stdout


@real
def test_a_copy_of_the_headers_outside_the_project_is_its_own_affair(cudapick, tmp_path, objects):
    fake.write(tmp_path / "third_party/include/cuda_runtime_api.h", "#define CUDART_VERSION 11080\n")
    out = fake.write(tmp_path / "out/main.c", MAIN).parent
    sh(f"cp {objects}/old.o .; gcc -fPIC -MD -I../third_party/include -c main.c; gcc -shared *.o -o libone.so", out)
    assert verdicts(cudapick.json("audit", "out", status=0)) == []
    fake.write(tmp_path / "third_party/lib/libcudart_static.a")
    assert verdicts(cudapick.json("audit", "out", status=1)) == [("toolkits-mixed", "error")]


@real
@pytest.mark.parametrize(
    ("entries", "noted", "code"),
    [
        ("", "", "pin-overruled"),
        ("//Chosen by cudapick\n", "", "pin-not-followed"),
        ("//Chosen by cudapick\n", "-DCMAKE_CUDA_ARCHITECTURES=80", "pin-not-followed"),
        ("//Chosen by cudapick\n", "-DCUDAToolkit_ROOT=/opt/cuda", "pin-overruled"),
    ],
    ids=["own-compiler", "handed-over", "own-architectures", "own-root"],
)
def test_only_a_flag_that_names_the_toolkit_outranks_its_variable(cudapick, tmp_path, entries, noted, code):
    toolkit = parts.part("nvidia-12.4")
    cache = f"{entries}CMAKE_CUDA_COMPILER:STRING={toolkit}/bin/nvcc\nCUDAToolkit_BIN_DIR:PATH={toolkit}/bin\n"
    fake.write(tmp_path / "out/CMakeCache.txt", cache)
    fake.write(tmp_path / "out/CMakeFiles/cudapick-pins", noted)
    report = cudapick.json("audit", "out", env={"CUDAPICK_CUDA": "13", "CUDA_ROOT": toolkit})
    assert [one for one, _ in verdicts(report)] == ["nothing-built", code]


@pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")
@real
def test_concatenated_code_of_a_real_nvcc(cudapick, tmp_path):
    names = ("cuda-nvcc", "nvvm", "cuda-crt", "cuda-runtime")
    parts.wheels(tmp_path / "kit", [f"nvidia-{name}==13.5.*" for name in names])
    (tmp_path / "k.cu").write_text("__global__ void k(float* x) { *x = 1; }\n")
    codes = "-gencode=arch=compute_80,code=[sm_80,compute_80] -gencode=arch=compute_90a,code=sm_90a"
    sh(f"kit/nvidia/cu13/bin/nvcc --concat -c k.cu {codes}", tmp_path)
    shutil.rmtree(tmp_path / "kit")
    [binary] = cudapick.json("audit", "k.o")["binaries"]
    assert [binary["toolkits"], binary["sass"], binary["ptx"]] == [["13.5"], ["sm_80", "sm_90a"], ["compute_80"]]
