"""Real package managers on lab machines."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

LAB = Path(__file__).resolve().parent.parent / "lab"
sys.path.insert(0, str(LAB))
import machine  # noqa: E402
import parts  # noqa: E402

pytestmark = pytest.mark.slow
long = pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")

GCC_TOO_NEW = {"default_gcc": "15.2", "compilers": [], "mount": {"/usr/local/cuda": "nvidia-12.4"}}
HEALTHY = {"mount": {"/usr/local/cuda": "nvidia-12.4"}}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


@pytest.fixture
def lab(program, tmp_path):
    """Runs a machine's build, or a script on it, with this machine's ways of reaching the packages."""
    if reason := machine.why_unavailable():
        pytest.skip(reason)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/cudapick").symlink_to(program)
    (tmp_path / "conda").mkdir()
    shutil.copy(shutil.which("micromamba"), tmp_path / "conda")
    telling = ("PROXY", "CERT", "CA_BUNDLE", "PIP_INDEX", "CONDA_CHANNEL", "CONDARC")
    network = {name: value for name, value in os.environ.items() if any(word in name.upper() for word in telling)}

    def run(case, script=None, manager="conda"):
        environment = network | {"CONDA_PKGS_DIRS": str(parts.ROOT / ".mamba/pkgs")} | case.get("env", {})
        case = {"projects": ["make"], **case, "env": environment, "path": [f"{tmp_path}/bin", f"{tmp_path}/{manager}"]}
        (tmp_path / "case.toml").write_text(f"machine = {toml(case)}")
        command = [sys.executable, LAB / "run", "--tool", program, "--cases", tmp_path / "case.toml", "-v"]
        command += ["--enter", f"set -e; {script}\necho finished"] if script else []
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert done.returncode == 0 and ("finished" if script else " 0 failed") in done.stdout, done.stdout
        return done.stdout

    return run


def test_a_machine_without_a_toolkit_builds(lab):
    output = lab({"request": ["--install", "--cuda", "12.9"], "expect": {"cuda": "12.9", "host": "gcc-12"}})
    assert output.count("To install") == 1


def test_a_machine_whose_only_gcc_is_too_new_gets_only_a_compiler(lab):
    output = lab(GCC_TOO_NEW | {"request": ["--install"], "expect": {"cuda": "12.4", "host": "gcc-12"}})
    assert output.count("To install") == 1 and "To install: GCC 12" in output


def test_a_lock_gives_the_same_versions_on_another_machine(lab, tmp_path):
    lab(HEALTHY, f"cd {tmp_path}; cudapick lock --arch 86")
    lock = (tmp_path / "cudapick.lock").read_text()
    assert 'cuda = "12.4.131"' in lock and "/" not in lock
    other = {"mount": {"/usr/local/cuda": "nvidia-12.9"}}
    script = f"""cd {tmp_path}
        if cudapick --locked; then exit 1; fi
        cudapick install --locked -y & first=$!
        cudapick install --locked -y; wait $first
        cudapick --locked --json >answer.json
        cudapick list
        cudapick uninstall -y
        if cudapick --locked; then exit 1; fi"""
    output = lab(other, script)
    toolchain = json.loads((tmp_path / "answer.json").read_text())["toolchain"]
    assert toolchain["toolkit"]["version"] == "12.4.131" and f"gcc-{toolchain['host']['version']}" in lock
    assert toolchain["architectures"] == ["86"]
    assert output.count("Installing CUDA") == 1
    assert any(line.split()[:1] == ["12.4.131"] and "cudapick install" in line for line in output.splitlines())


def test_a_build_that_leaves_the_project_keeps_its_requirements(lab, tmp_path):
    for folder, version in (("project", "12.4"), ("vendored", "12.9")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "cudapick.toml").write_text(f"cuda = {version}\n")
    shutil.copytree(LAB / "projects/src", tmp_path / "src")
    shutil.copytree(LAB / "projects/cmake-native", tmp_path / "vendored", dirs_exist_ok=True)
    two = {"mount": {"/usr/local/cuda": "nvidia-12.9", "/opt/cuda-12.4": "nvidia-12.4"}}
    build = f"cd / && cudapick && cd {tmp_path}/vendored && cmake -B build"
    output = lab(two, f"cd {tmp_path}/project; cudapick run -- sh -c '{build}'")
    assert output.count("Found CUDA Toolkit v12.4") == 2 and "NVIDIA 12.4" in output and "12.9" not in output


@long
def test_a_fetched_gcc_works_beside_a_newer_system_compiler(lab):
    case = HEALTHY | {
        "system": "trixie",
        "compilers": [],
        "projects": ["cmake-native", "make"],
        "request": ["--install"],
    }
    bundle = Path("/etc/ssl/certs/ca-certificates.crt")
    output = lab(case | {"write": {str(bundle): bundle.read_text()}, "expect": {"cuda": "12.4", "host": "gcc-12"}})
    assert "To install: GCC 12" in output and "host-link-mismatch" not in output


@long
@pytest.mark.parametrize(("release", "manager"), [("13.0", "pip"), ("12.9", "py-rattler")])
def test_pip_alone_is_enough_for_a_toolkit(lab, release, manager):
    if subprocess.run(["/usr/bin/python3", "-c", "import pip"], capture_output=True).returncode:
        pytest.skip("the system's Python has no pip")
    output = lab({"request": ["--install", "--cuda", release], "expect": {"cuda": release}}, manager="none")
    assert f"with {manager}" in output


@long
@pytest.mark.parametrize(
    ("case", "flags"),
    [
        pytest.param(HEALTHY | {"remove": ["/usr/local/cuda/bin/ptxas"]}, "", id="broken"),
        pytest.param(HEALTHY, "--with nvrtc", id="lacks-component"),
        pytest.param(HEALTHY, "--with nccl", id="lacks-nccl"),
        pytest.param(HEALTHY, "--arch 120", id="too-old-for-gpu"),
        pytest.param(HEALTHY, "--host clang", id="no-clang"),
        pytest.param(HEALTHY | {"default_gcc": "13.3", "compilers": []}, "", id="limited"),
        pytest.param({"compilers": [], "remove": ["/usr/include/stdio.h"]}, "", id="bare"),
    ],
)
def test_the_suggested_command_works(lab, tmp_path, case, flags):
    script = f"""suggested=$(cudapick {flags} 2>&1 | grep -o 'cudapick install[^`]*')
        eval "$suggested --yes"
        cudapick {flags} --json >{tmp_path}/answer.json"""
    lab(case, script)
    assert json.loads((tmp_path / "answer.json").read_text())["toolchain"]["verdict"] == "works"


@long
def test_a_variable_that_names_a_broken_toolkit_is_not_overruled(lab):
    case = HEALTHY | {"remove": ["/usr/local/cuda/bin/ptxas"], "link": {"/opt/mine": "/usr/local/cuda"}}
    script = """export CUDA_HOME=/opt/mine CUDAHOSTCXX=/usr/bin/g++-12
        if cudapick --install; then exit 1; fi
        cudapick uninstall --dry-run
        cudapick install --yes --cuda 12.4
        if cudapick; then exit 1; fi
        unset CUDA_HOME; cudapick"""
    output = lab(case, script)
    assert "has installed nothing" in output and "while CUDA_HOME is set" in output


@long
def test_debians_toolkit_gets_a_compiler(lab):
    case = {"debian": "bookworm", "projects": ["cmake-native"], "request": ["--install"]}
    assert "To install: GCC 11" in lab(case | {"expect": {"cuda": "11.8", "host": "gcc-11"}})
