"""Layouts and variables, on trees made from their documented shapes."""

import platform
import shutil
import subprocess
import time
from pathlib import Path

import fake_toolkits as fake
import pytest

HASH = "abcdefghijklmnopqrsvwxyz23456723"


def listed(cudapick, root, **env):
    (toolkit,) = [entry for entry in cudapick.json("list", env=env)["toolkits"] if entry["root"] == str(root)]
    return toolkit


def lacks(toolkit):
    return [defect["message"] for defect in toolkit["defects"]]


def test_finds_toolkits_that_no_variable_names(cudapick, tmp_path):
    home, sdk = cudapick.home, tmp_path / f"sdk/Linux_{platform.machine()}/25.1"
    roots = {
        "12.1.1": fake.nvidia(home / f"spack/opt/spack/linux-zen/gcc-12.2.0/cuda-12.1.1-{HASH}", "12.1.1"),
        "12.2.2": fake.nvidia(home / f"spack/opt/spack/linux-zen/cuda-12.2.2-{HASH}", "12.2.2"),
        "12.3.3": fake.nvidia(home / "miniforge3/envs/asleep", "12.3.3"),
        "12.5.5": fake.nvidia(tmp_path / "software/CUDA/12.5.5", "12.5.5"),
        "12.6.6": fake.nvidia(tmp_path / "apps/cuda-12.6", "12.6.6"),
        "12.8.8": fake.nvidia(sdk / "cuda/12.8", "12.8.8"),
        "13.0.9": fake.nvidia(home / ".local/lib/python3.12/site-packages/nvidia/cu13", "13.0.9", target=None),
        "9.1.85": fake.nvidia(home / "cuda-9.1", "9.1.85", target=None),
    }
    (roots["12.3.3"] / "conda-meta").mkdir()
    fake.write(sdk / "math_libs/12.8/include/cublas_v2.h")
    fake.write(sdk / "math_libs/12.8/lib64/libcublas.so.12")
    fake.write(tmp_path / "modules/CUDA/12.5.5.lua", f'local root = "{roots["12.5.5"]}"\n')
    fake.write(tmp_path / "modules/cuda/12.6", f"#%Module\nset root {tmp_path}/apps/cuda-$version\n")
    found = cudapick.json("list", env={"MODULEPATH": tmp_path / "modules", "NVHPC": tmp_path / "sdk"})["toolkits"]
    ours = {entry["version"]: entry for entry in found if entry["root"].startswith(str(tmp_path))}
    assert {version: Path(entry["root"]) for version, entry in ours.items()} == roots
    assert not any(entry["defects"] for entry in ours.values())
    assert [ours[version]["layout"] for version in ("12.3.3", "12.8.8", "13.0.9")] == ["conda", "hpc-sdk", "wheels"]
    assert [component["name"] for component in ours["12.8.8"]["components"]] == ["cublas"]
    assert ours["9.1.85"]["architectures"] == [30, 70]


def test_a_nix_toolkit_is_put_together_from_the_store(cudapick, tmp_path):
    nvcc = tmp_path / f"store/{HASH}-cuda12.8-cuda_nvcc-12.8.93"
    fake.tools(nvcc / "bin", "12.8.93")
    fake.nvvm(nvcc / "nvvm")
    fake.headers(tmp_path / f"store/{HASH}-cuda12.8-cuda_cudart-12.8.90/include", "12.8")
    fake.runtime(tmp_path / f"store/{HASH}-cuda12.8-cuda_cudart-12.8.90/lib", "12.8")
    fake.headers(tmp_path / f"store/{HASH}-cuda12.4-cuda_cudart-12.4.99/include", "12.4")
    toolkit = listed(cudapick, nvcc, NIX_STORE_DIR=tmp_path / "store")
    assert (toolkit["layout"], lacks(toolkit), len(toolkit["include_dirs"])) == ("nix", [], 1)


@pytest.mark.parametrize("target", ["sbsa-linux", "aarch64-linux"])
def test_arm_servers_and_jetson(cudapick, tmp_path, target):
    source = """#include <string.h>
    #include <sys/syscall.h>
    #include <sys/utsname.h>
    #include <unistd.h>
    int uname(struct utsname* u) { syscall(SYS_uname, u); strcpy(u->machine, "aarch64"); return 0; }"""
    subprocess.run(
        ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "arm.so"], input=source.encode(), check=True
    )
    root = fake.nvidia(tmp_path / "cuda", target=f"targets/{target}")
    toolkit = listed(
        cudapick, root, CUDA_HOME=root, LD_PRELOAD=tmp_path / "arm.so", ASAN_OPTIONS="verify_asan_link_order=0"
    )
    assert (lacks(toolkit), toolkit["include_dirs"]) == ([], [f"{root}/targets/{target}/include"])
    assert toolkit["is_classic"]


def test_a_repeated_list_sees_what_was_added_upgraded_or_removed(cudapick):
    def versions():
        return [
            one["version"] for one in cudapick.json("list")["toolkits"] if one["root"].startswith(str(cudapick.home))
        ]

    assert versions() == []
    root = fake.nvidia(cudapick.home / "cuda-12", "12.1.105")
    assert versions() == versions() == ["12.1.105"]
    fake.tools(root / "bin", "12.1.106")
    assert versions() == ["12.1.106"]
    shutil.rmtree(root)
    assert versions() == []


def test_a_future_release_is_read_from_its_files(cudapick, tmp_path):
    root = fake.nvidia(tmp_path / "cuda-11.0", "17.3.21", gcc=21)
    toolkit = listed(cudapick, root, CUDA_PATH=root)
    assert (toolkit["version"], toolkit["gcc"]["highest"]) == ("17.3.21", 21)
    assert toolkit["architectures"] == [75, 90, 120]


def test_broken_installs_are_listed_with_what_they_lack(cudapick, tmp_path):
    root = fake.nvidia(cudapick.home / "cuda-12.4")
    (root / "bin/ptxas").unlink()
    fake.headers(root / "include", "12.6")
    remnant = fake.nvidia(cudapick.home / "cuda-11.8", "11.8.89")
    shutil.rmtree(remnant / "bin")
    assert lacks(listed(cudapick, root)) == [
        "it lacks ptxas",
        "its nvcc is from CUDA 12.4 but its headers are from 12.6",
    ]
    assert lacks(listed(cudapick, remnant)) == ["it lacks nvcc"]
    assert "it lacks ptxas" in cudapick("--cuda", root, status=1).stderr


@pytest.mark.parametrize("form", ["{}/bin", "{}/bin/nvcc", '"{}"', " {} \r", "\ufeff{}", ":{}", "/gone:{}/", "~/kit"])
def test_a_variable_is_repaired_with_a_warning(cudapick, form):
    root = fake.nvidia(cudapick.home / "kit", gcc=1)
    answer = cudapick.json(env={"CUDA_HOME": form.format(root)})
    assert "CUDA 12.4 (from CUDA_HOME)" in answer["findings"][0]["message"]
    assert answer["findings"][1]["code"] == "cuda-home-malformed"
    assert str(root) in answer["findings"][1]["remedy"]


def test_nvcc_is_followed_through_scripts_and_links(cudapick, tmp_path):
    root = fake.nvidia(tmp_path / "kit")
    fake.script(tmp_path / "one/nvcc", f'exec {root}/bin/nvcc "$@"')
    fake.script(tmp_path / "two/nvcc", f"echo '#$ _HERE_={root}/bin' >&2")
    (tmp_path / "three").mkdir()
    (tmp_path / "three/nvcc").symlink_to("../kit/bin/nvcc")
    path = ":".join(str(tmp_path / name) for name in ("one", "two", "three"))
    assert len(listed(cudapick, root, PATH=path)["origins"]) == 3


def test_compilers_under_other_names_and_behind_wrappers(cudapick, tmp_path):
    gxx = shutil.which("g++")
    fake.script(tmp_path / "wrappers/nvcc_wrapper", "exit 1")
    (tmp_path / "bin").mkdir()
    (tmp_path / f"bin/{platform.machine()}-redhat-linux-g++-99").symlink_to(gxx)
    version = subprocess.check_output([gxx, "-dumpfullversion"], text=True).strip()
    for value in (f"ccache {gxx}", tmp_path / "wrappers/nvcc_wrapper", shutil.which("gcc")):
        first = cudapick.json("list", env={"CXX": value})["compilers"][0]
        assert (first["version"], first["origins"][0]["source"], Path(first["cxx"]).name) == (version, "CXX", "g++")
    found = cudapick.json("list", env={"PATH": tmp_path / "bin"})["compilers"]
    assert [entry["version"] for entry in found if "PATH" in str(entry["origins"])] == [version]


def test_a_strangers_program_is_not_run(cudapick, tmp_path):
    for folder in ("open", "relative"):
        for name in ("nvcc", "g++", "c++", "g++-12"):
            fake.script(tmp_path / folder / name, f"touch {tmp_path}/ran")
    (tmp_path / "open").chmod(0o777)
    cudapick("list", env={"PATH": f"{tmp_path}/open:relative:/usr/bin:/bin"}, status=0)
    assert not (tmp_path / "ran").exists()
    cudapick("list", env={"CUDACXX": tmp_path / "open/nvcc"}, status=0)
    assert (tmp_path / "ran").exists()


def is_running(pid):
    """A process that was killed takes a moment to end."""
    for _ in range(500):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return False
        except OSError:
            return False
        time.sleep(0.01)
    return True


def test_candidates_that_misbehave_cost_only_their_limit(cudapick, tmp_path):
    behaviours = {"hangs": f"sleep 600 & echo $! >{tmp_path}/pid; wait", "floods": "yes", "crashes": "kill -SEGV $$"}
    for name, body in behaviours.items():
        fake.script(fake.nvidia(tmp_path / name) / "bin/nvcc", body)
    (tmp_path / "loop/bin").mkdir(parents=True)
    (tmp_path / "loop/bin/nvcc").symlink_to("nvcc")
    path = ":".join(str(tmp_path / name / "bin") for name in [*behaviours, "loop"]) + ":/usr/bin:/bin"
    found = cudapick.json("list", env={"PATH": path, "CUDAPICK_TIME_LIMIT": 1})["toolkits"]
    reasons = {Path(entry["root"]).name: lacks(entry)[0] for entry in found if entry["root"].startswith(str(tmp_path))}
    assert reasons == {
        "hangs": "its `nvcc --version` did not answer in time",
        "floods": "its `nvcc --version` printed without end",
        "crashes": "its `nvcc --version` was killed by signal 11",
    }
    assert not is_running((tmp_path / "pid").read_text().strip())


def test_ctrl_c_leaves_no_process(cudapick, tmp_path):
    pid = tmp_path / "pid"
    fake.script(fake.nvidia(tmp_path / "kit") / "bin/nvcc", f"sleep 600 & echo $! >{pid}.new; mv {pid}.new {pid}; wait")
    process = subprocess.Popen(
        ["env", "--default-signal", cudapick.program, "--cuda", tmp_path / "kit"], env=cudapick.env
    )
    while not pid.exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(2)
    assert process.wait() == -2
    assert not is_running(pid.read_text().strip())


def fake_driver(folder, version_status):
    source = f"""#include <stdlib.h>
    #include <string.h>
    int cuDriverGetVersion(int* v) {{ *v = 12040; return {version_status}; }}
    int cuInit(unsigned f) {{ const char* v = getenv("CUDA_VISIBLE_DEVICES"); return v && !*v ? 100 : 0; }}
    int cuDeviceGetCount(int* n) {{ *n = 1; return 0; }}
    int cuDeviceGet(int* d, int i) {{ *d = i; return 0; }}
    int cuDeviceGetName(char* s, int n, int d) {{ strcpy(s, "Test GPU"); return 0; }}
    int cuDeviceGetAttribute(int* v, int a, int d) {{ *v = a == 75 ? 8 : 6; return 0; }}"""
    folder.mkdir()
    subprocess.run(
        ["gcc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libcuda.so.1"], input=source.encode(), check=True
    )
    return folder


def test_the_driver_is_not_a_stub_and_visibility_counts(cudapick, tmp_path):
    stub, real = fake_driver(tmp_path / "copied", 34), fake_driver(tmp_path / "driver", 0)
    env = {"LD_LIBRARY_PATH": f"{stub}:{real}"}
    driver = cudapick.json("list", env=env)["driver"]
    assert driver == {
        "cuda": "12.4",
        "library": f"{real}/libcuda.so.1",
        "status": 0,
        "gpus": [{"name": "Test GPU", "architecture": 86}],
    }
    assert cudapick.json("list", env=env | {"CUDA_VISIBLE_DEVICES": ""})["driver"]["gpus"] == []


def test_windows_folders_are_not_searched_under_wsl(cudapick, tmp_path):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root, to make /mnt/c")
    fake.nvidia(tmp_path / "mnt/c/cuda")
    program = shutil.copy(cudapick.program, tmp_path)  # The checkout may itself lie under /mnt.
    script = f"mount --bind {tmp_path}/mnt /mnt; PATH=/mnt/c/cuda/bin:$PATH {program} list"

    def listing(**env):
        return subprocess.check_output(["unshare", "--mount", "sh", "-ec", script], env=cudapick.env | env, text=True)

    assert "/mnt/c/cuda" in listing()
    assert "/mnt/c/cuda" not in listing(WSL_DISTRO_NAME="Ubuntu")
