"""What cudapick says of a missing DLL is compared with what Wine's loader and the real Python do."""

import random
import subprocess
from pathlib import Path

import pytest
from wine_machine import HOME, PYTHON, codes

pytestmark = pytest.mark.slow

STAND_INS = Path(__file__).parent / "stand_ins"
PACKAGES = PYTHON + r"\Lib\site-packages"
CUDNN = r"C:\Program Files\NVIDIA\CUDNN\v9.4"
PROGRAM_TEXT = "import fast; print(fast._kernels.cudnn)"


def linked(windows, windows_path, *flags):
    compiler = ["x86_64-w64-mingw32-gcc-posix", "-s"]
    dll = windows.wine.folder / "cudnn64_9.dll"
    if not dll.exists():
        subprocess.run([*compiler, "-shared", "-DCUDART_VERSION=0", STAND_INS / "cudnn.c", "-o", dll], check=True)
    subprocess.run(
        [*compiler, STAND_INS / "needs_cudnn.c", dll, *flags, "-o", windows.new_file(windows_path)], check=True
    )


def install_cudnn(windows):
    windows.cudnn(CUDNN, ["12.6"])
    for part in ("graph", "ops", "cnn"):
        windows.place(rf"{CUDNN}\bin\12.6\cudnn_{part}64_9.dll", windows.wine.folder / "cudnn12.dll")
    return CUDNN + r"\bin\12.6"


@pytest.fixture
def package(windows, python):
    flags = ["-shared", "-DPYTHON", "-DMS_WIN64", f"-I{python}/include", python / "python312.dll"]
    linked(windows, PACKAGES + r"\fast\_kernels.pyd", *flags)
    windows.write(PACKAGES + r"\fast\__init__.py", "from . import _kernels\n")
    windows.write(PACKAGES + r"\fast-1.0.dist-info\METADATA", "Name: fast\nVersion: 1.0\n")
    windows.write(PACKAGES + r"\fast-1.0.dist-info\INSTALLER", "pip\n")
    windows.write(PACKAGES + r"\fast-1.0.dist-info\RECORD", "fast/__init__.py,,\r\nfast/_kernels.pyd,,\r\n")


def missing(windows):
    findings = windows.json("doctor", status=None)["findings"]
    return [finding for finding in findings if finding["code"] == "runtime-lib-not-found"]


def test_dll_load_failed_names_the_dll_and_its_package(windows, package):
    failure = windows.shell(rf'{PYTHON}\python.exe -c "{PROGRAM_TEXT}"', status=1).stderr
    assert "DLL load failed" in failure
    assert "cudnn" not in failure.replace(PROGRAM_TEXT, "")
    windows.write(HOME + r"\failure.log", failure)
    finding = windows.json("explain", "failure.log", status=None)["findings"][0]
    assert "cudnn64_9.dll" in finding["message"]
    assert "nvidia-cudnn-cu" in finding["remedy"]


def test_python_ignores_path_until_start_adds_the_folder(windows, package):
    windows.variables["Path"] += ";" + install_cudnn(windows)
    windows.write(PACKAGES + r"\sitecustomize.py", "print('customised')\n")
    windows.shell(rf'{PYTHON}\python.exe -c "{PROGRAM_TEXT}"', status=1)
    assert "cudapick start" in missing(windows)[0]["remedy"]
    assert windows("start", "--", "python", "-c", PROGRAM_TEXT).stdout.split() == ["customised", "90400"]


def test_a_package_that_adds_the_folder_itself_is_healthy(windows, package):
    for part in ("", "_graph", "_ops", "_cnn"):
        windows.place(rf"{PACKAGES}\fast.libs\cudnn{part}64_9.dll", windows.wine.folder / "cudnn12.dll")
    adding = "import os\nos.add_dll_directory(os.path.dirname(__file__) + '.libs')\n"
    windows.write(PACKAGES + r"\fast\__init__.py", adding + "from . import _kernels\n")
    assert windows.shell(rf'{PYTHON}\python.exe -c "{PROGRAM_TEXT}"').stdout.strip() == "90400"
    assert missing(windows) == []


def test_a_program_is_audited_and_started(windows):
    linked(windows, HOME + r"\app.exe")
    folder = install_cudnn(windows)
    assert windows.shell(rf'"{HOME}\app.exe"', status=None).returncode != 0
    audit = windows.json("audit", "app.exe", status=1)
    assert codes(audit) == ["runtime-lib-not-found"]
    assert "cudnn64_9.dll" in audit["findings"][0]["message"]
    assert folder in audit["findings"][0]["remedy"]
    assert windows("start", "--", r".\app.exe").stdout.strip() == "90400"

    audit = windows.json("audit", "app.exe", env={"Path": f"{windows.variables['Path']};{folder}"})
    assert audit["binaries"][0]["loads"] == [{"name": "cudnn64_9.dll", "file": folder + r"\cudnn64_9.dll"}]


def test_gpu_code_is_read_from_a_real_dll(windows, real_toolkit):
    (binary,) = windows.json("audit", real_toolkit + r"\bin\x86_64\curand64_10.dll")["binaries"]
    assert {"sm_75", "sm_90"} <= set(binary["sass"])


def test_damaged_programs_are_read_without_a_crash(windows):
    linked(windows, HOME + r"\damaged\whole.exe")
    whole = windows.path(HOME + r"\damaged\whole.exe").read_bytes()
    chance = random.Random(1)
    for number in range(300):
        damaged = bytearray(whole[: chance.choice([len(whole), chance.randrange(64, len(whole))])])
        for _ in range(20):
            reach = chance.choice([min(1024, len(damaged)), len(damaged)])
            damaged[chance.randrange(2, reach)] = chance.choice([0, 0x7F, 0x80, 0xFF])
        windows.new_file(rf"{HOME}\damaged\{number}.exe").write_bytes(damaged)
    binaries = windows.json("audit", "damaged", status=1)["binaries"]
    assert 1 < len(binaries) < 300
