"""Each format goes to its real consumer, in a shell that cudapick has not touched."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from client_machine import LONG, TOP, conda_program, lab, write  # noqa: F401

pytestmark = pytest.mark.slow
# ruff: noqa: F811

EMIT = "cudapick emit --cuda 12.4 --with nccl --arch 86"
BUILT = "nvcc=12.4 cu_headers=12.4 arch=860 host=gcc-12 cpp_headers=12.4 runtime=12.4 nccl_header=22605 nccl=22605"
BUILD = "nvcc -c kernel.cu; c++ -DWITH_NCCL main.cpp kernel.o $LDFLAGS $CUDA_LDFLAGS -lnccl -lcudart -o app"


@pytest.fixture(scope="module", params=["plain", "odd"])
def emit(request, lab):
    """The command, for parts in ordinary folders or in oddly named ones."""
    if request.param == "plain":
        return EMIT
    parts, host = shlex.quote('/opt/.odd/it\'s "$(exit 1)";#\\,\nü'), shlex.quote("/opt/.odd/it's #1, (ü)")
    script = f"""mkdir -p {parts}/cuda {parts}/nccl {host}; ln -s /usr/bin/g++-12 {host}/g++
        mount --bind /usr/local/cuda-12.4 {parts}/cuda; mount --bind /opt/nccl {parts}/nccl"""
    lab.sh(script, "/")
    return f"NCCL_ROOT={parts}/nccl cudapick emit --cuda {parts}/cuda --host {host}/g++ --with nccl --arch 86"


@pytest.fixture
def folder(tmp_path):
    for name in ("main.cpp", "kernel.cu"):
        shutil.copy(TOP / "tests/lab/projects/src" / name, tmp_path)
    write(tmp_path, {"CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.18)
        project(app CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        find_library(NCCL nccl REQUIRED)
        add_executable(app main.cpp kernel.cu)
        target_compile_definitions(app PRIVATE WITH_NCCL)
        target_link_libraries(app CUDA::cudart ${NCCL})
    """})  # fmt: skip
    return tmp_path


@pytest.mark.parametrize("use", ["-C", "--toolchain"])
def test_cmake(lab, emit, folder, use):
    assert BUILT in lab.sh(f"{emit} cmake -o .; cmake -B build {use} cuda.cmake; ninja -C build; build/app", folder)


def test_cmake_preset(lab, emit, folder):
    script = f"{emit} cmake-preset -o .; cmake --preset cudapick; cmake --build --preset cudapick; build/cudapick/app"
    assert BUILT in lab.sh(script, folder)


def test_meson(lab, emit, folder):
    write(folder, {"meson.build": """
        project('app', 'cpp', 'cuda')
        nccl = meson.get_compiler('cpp').find_library('nccl')
        executable('app', 'main.cpp', 'kernel.cu', cpp_args: '-DWITH_NCCL', dependencies: [dependency('cuda'), nccl])
    """})  # fmt: skip
    script = f"{emit} meson -o .; meson setup build --native-file cuda.ini; ninja -C build; build/app"
    assert BUILT in lab.sh(script, folder)


def test_make(lab, emit, folder):
    link = "$(CXX) -DWITH_NCCL $(CUDA_CPPFLAGS) main.cpp kernel.o $(CUDA_LDFLAGS) $(CUDA_LDLIBS) -o $@"
    write(folder, {"Makefile": f"include cuda.mk\napp:\n\tnvcc $(CUDA_NVCCFLAGS) -c kernel.cu\n\t{link}\n"})
    assert BUILT in lab.sh(f"{emit} make -o .; make; ./app", folder)


def test_pkg_config(lab, emit, folder):
    script = f"""{emit} pkg-config -o .; pkg-config --exact-version=12.4.131 cuda
        $(pkg-config --variable=nvcc cuda) -c kernel.cu
        c++ -DWITH_NCCL main.cpp kernel.o $(pkg-config --cflags --libs cuda) -o app; ./app"""
    assert BUILT in lab.sh(script, folder, {"PKG_CONFIG_PATH": folder})


def test_modulefile(lab, emit, folder):
    script = f"""{emit} modulefile -o modules/picked/12.4; . /usr/share/modules/init/bash; module use modules
        module load picked; {BUILD}; module unload picked; ./app; echo "left=$CUDA_HOME$CPATH."; which nvcc"""
    assert BUILT + "\nleft=.\n/usr/local/cuda/bin/nvcc" in lab.sh(script, folder)


def test_github_files(lab, emit, folder):
    write(folder, {"env": "EARLIER=kept"})
    lab.sh(f"{emit} github-env -o env; {emit} github-path -o path", folder)
    next_step = dict(line.split("=", 1) for line in (folder / "env").read_text().splitlines())
    assert next_step["EARLIER"] == "kept"
    next_step["PATH"] = (folder / "path").read_text().strip() + ":" + lab.environment["PATH"]
    assert BUILT in lab.sh(f"{BUILD}; ./app", folder, next_step)


def test_clangd_keeps_the_users_fragments(lab, folder):
    write(folder, {".clangd": "# mine\nDiagnostics: {}\n"})
    lab.sh(f"cudapick emit --cuda 12.4 clangd -o .; echo 'Index: {{}}' >>.clangd; {EMIT} clangd -o .", folder)
    text = (folder / ".clangd").read_text()
    assert text.endswith("---\n# mine\nDiagnostics: {}\nIndex: {}\n")
    assert re.findall(r"--cuda-gpu-arch=(\w+)", text) == ["sm_86"]


@LONG
def test_clangd(lab, emit, folder):
    own = "# mine\nCompileFlags:\n  Add: [-DMINE=1]\n"
    command = "nvcc -forward-unknown-to-host-compiler -ccbin=/usr/bin/g++-12"
    command += " -gencode arch=compute_86,code=sm_86 -Xcompiler -fPIC -rdc=true -x cu -c a.cu"
    write(folder, {
        ".clangd": own,
        "a.cu": "static_assert(CUDART_VERSION == 12040 && MINE);\n__global__ void f(int* x) { x[threadIdx.x] = 1; }\n",
        "b.cpp": "#include <nccl.h>\nstatic_assert(CUDART_VERSION == 12040 && NCCL_MINOR == 26 && MINE, \"\");\n",
        "compile_commands.json": json.dumps([
            {"directory": str(folder), "file": "a.cu", "command": command},
            {"directory": str(folder), "file": "b.cpp", "command": "g++-12 -c b.cpp"},
        ]),
    })  # fmt: skip
    lab.sh(f"{emit} clangd -o .", folder)
    clangd = conda_program("clangd", "clang-tools=18.1", "clang=18.1")
    for name in ("a.cu", "b.cpp"):
        output = lab.sh(f"{clangd} --check={name} --check-lines=1", folder)
        assert "All checks completed, 0 errors" in output and "config error" not in output


@LONG
@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_clangd_with_cmakes_own_commands(lab, folder, generator):
    kernel = '#include "own.h"\n#include <system.h>\n__global__ void f(int* x) { *x = SYSTEM; }\n'
    write(folder, {
        "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.24)
            project(app CUDA)
            add_compile_options(-G --default-stream per-thread -Werror all-warnings --restrict -t 2)
            include_directories(SYSTEM system)
            add_library(one one/k.cu)
            add_library(two two/k.cu two/also.cpp)
            set_source_files_properties(two/also.cpp PROPERTIES LANGUAGE CUDA)
            target_include_directories(one PRIVATE one/include)
            target_include_directories(two PRIVATE two/include)
        """,
        "system/system.h": "#define SYSTEM 1\n",
        "one/include/own.h": "#define OWN 1\n",
        "two/include/own.h": "#define OWN 2\n",
        "one/k.cu": kernel + "static_assert(OWN == 1);\n",
        "two/k.cu": kernel + "static_assert(OWN == 2);\n",
        "two/also.cpp": kernel + "static_assert(OWN == 2);\n",
    })  # fmt: skip
    configure = f"cmake -G '{generator}' -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=1 -DCMAKE_CUDA_STANDARD=17"
    lab.sh(f"cudapick run --cuda 12.4 -- {configure}; cudapick emit --cuda 12.4 clangd -o .", folder)
    clangd = conda_program("clangd", "clang-tools=18.1", "clang=18.1")
    for name in ("one/k.cu", "two/k.cu", "two/also.cpp"):
        output = lab.sh(f"{clangd} --check={name} --check-lines=1", folder)
        assert "All checks completed, 0 errors" in output and "config error" not in output


@LONG
def test_bazel(lab, emit, folder):
    write(folder, {
        ".bazelrc": "common --color=no\n",
        "BUILD": "",
        "WORKSPACE": 'load("//:probe.bzl", "probe")\nprobe(name = "probe")\n',
        "probe.bzl": """def _probe(ctx):
    nvcc = ctx.os.environ["CUDA_PATH"] + "/bin/nvcc"
    done = ctx.execute([nvcc, "-ccbin", ctx.os.environ["CC"], "-c", ctx.path(Label("//:kernel.cu"))])
    print("status=%d" % done.return_code, ctx.execute([nvcc, "--version"]).stdout)
    ctx.file("BUILD", "filegroup(name = 'all_files')")
probe = repository_rule(_probe, environ = ["CUDA_PATH", "CC"])
""",
    })  # fmt: skip
    bazel = conda_program("bazel", "bazel=7").parent
    offline = "--noenable_bzlmod --experimental_repository_disable_download"
    script = f"""{emit} bazel -o .; PATH=$PATH:{bazel}
        bazel --batch query {offline} @probe//:all; bazel --batch info {offline} release"""
    output = lab.sh(script, folder, {"CONDA_PREFIX": bazel.parent, "JAVA_HOME": bazel.parent / "lib/jvm"})
    assert "status=0" in output and "release 12.4" in output
    assert (folder / ".bazelrc").read_text().endswith("common --color=no\n")


@pytest.mark.parametrize(
    "shell, take",
    [
        ("bash", 'eval "$(cudapick env {})"'),
        ("zsh", 'eval "$(cudapick env {})"'),
        ("fish", "cudapick env --shell fish {} | source"),
    ],
)
def test_env(lab, folder, shell, take):
    steps = [
        "env >before",
        take.format("--cuda 12.4 --with nccl --arch 86"),
        "nvcc --dryrun -c kernel.cu",
        take.format("--undo"),
        "env >after",
    ]
    write(folder, {"steps": "\n".join(steps) + "\n"})
    output = lab.sh(f"{shell} steps", folder, {"LDFLAGS": "-L'/it is' $odd \\"})
    assert re.search(r"g\+\+-12.*__CUDA_ARCH__=860.*__CUDACC_VER_MINOR__=4", output)
    before, after = (sorted((folder / name).read_text().splitlines()) for name in ("before", "after"))
    assert before == after


def test_no_format_holds_this_shell(lab, folder):
    formats = re.search(r"emit \[OPTIONS\] (\S+)", lab.sh("cudapick emit --help", folder))[1].split("|")
    assert len(formats) == 10
    for name in formats:
        text = lab.sh(f"PATH=$PATH:/only/today; {EMIT} -q {name}", folder)
        assert "/cuda-12.4" in text and "/only/today" not in text and "shims" not in text, name


@pytest.mark.parametrize("name", ["modulefile", "clangd"])
def test_real_folders_are_named_where_the_layout_allows(lab, folder, name):
    text = lab.sh(f"cudapick emit -q --cuda 12.4 --with nccl {name}", folder)
    assert "/usr/local/cuda-12.4" in text and "/opt/nccl" in text
    # The default compiler's libstdc++ has no folder to itself.
    assert {Path(path).name for path in re.findall(r"/views/[\w./-]+", text)} <= {"cxx-runtime"}


def test_a_modulefile_needs_no_folder_of_cudapicks(lab, folder):
    script = f"""CUDAPICK_DATA_DIR=$PWD/data cudapick emit --cuda 12.4 --with nccl modulefile -o modules/picked/12.4
        rm -r data; . /usr/share/modules/init/bash; module use modules; module load picked; {BUILD}; ./app"""
    assert BUILT.replace("860", "520") in lab.sh(script, folder)


def test_bazels_local_paths_have_what_xla_reads(lab, folder):
    roots = dict(re.findall(r"LOCAL_(\w+)_PATH=(\S+)", lab.sh(f"{EMIT} bazel", folder)))
    files = [f"{roots['CUDA']}/{name}" for name in ("bin/nvcc", "nvvm/bin/cicc", "include/cuda.h", "lib/libcudart.so")]
    lab.sh(f"ls -L {' '.join(files)} {roots['NCCL']}/include/nccl.h {roots['NCCL']}/lib/libnccl.so.2", folder)


def test_presets_lose_nothing(lab, folder):
    mine = {"name": "mine", "generator": "Ninja", "binaryDir": "b", "displayName": "é"}
    ours = {"name": "cudapick", "inherits": "mine", "cacheVariables": {"MINE": "1"}}
    before = {"version": 4, "vendor": {"z": 1, "a": [1.5]}, "configurePresets": [mine, ours]}
    file = folder / "shared.json"
    file.write_bytes(("\ufeff" + json.dumps(before, indent=4)).replace("\n", "\r\n").encode())
    file.chmod(0o600)
    os.symlink(file.name, folder / "CMakeUserPresets.json")
    lab.sh(f"{EMIT} cmake-preset -o .; cudapick emit --cuda 12.4 cmake-preset -o .; cmake --list-presets", folder)
    after = json.loads(file.read_text("utf-8-sig"))
    assert (after["version"], list(after["vendor"].items())) == (4, [("z", 1), ("a", [1.5])])
    kept, updated = after["configurePresets"]
    assert kept == mine and updated["inherits"] == "mine" and updated["cacheVariables"]["MINE"] == "1"
    assert "CMAKE_CUDA_COMPILER" in updated["cacheVariables"] and "NCCL_ROOT" not in updated["cacheVariables"]
    assert file.read_bytes().startswith(b'\xef\xbb\xbf{\r\n    "version"') and file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "format, text",
    [
        ("cmake-preset", '{"version": 3, // mine\n}'),
        ("cmake-preset", "[]"),
        ("cmake-preset", '{"configurePresets": {"a": 1}}'),
        ("cmake-preset", '{"vendor":' + "[" * 100_000),
        ("clangd", "# cudapick: begin\nDiagnostics: {}\n"),
        ("make", "all:\n\techo mine\n"),
    ],
    ids=["comment", "list", "presets", "deep", "open-block", "makefile"],
)
def test_a_file_that_cannot_be_merged_is_left(lab, folder, format, text):
    write(folder, {"mine": text})
    assert "mine was left as it is" in lab.sh(f"{EMIT} {format} -o mine", folder, status=2)
    assert (folder / "mine").read_text() == text
