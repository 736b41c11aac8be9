import os
import platform
import shutil
import subprocess
from pathlib import Path

import parts
import pytest
from windows_parts import part
from wine_machine import HOME, PYTHON, Windows, Wine, share_files

TOP = Path(__file__).resolve().parent.parent.parent


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    if platform.machine() != "x86_64" or not shutil.which("wine"):
        pytest.skip(parts.reason_to_skip("these tests need Wine on x86-64"))
    program = os.environ.get("CUDAPICK_WINDOWS_PROGRAM")
    if not program:
        subprocess.run([TOP / "scripts/build-windows", "unoptimised"], check=True)
    running = Wine(tmp_path_factory.mktemp("wine"), program or TOP / "build/windows-unoptimised/cudapick.exe")
    yield running
    running.stop()


@pytest.fixture
def windows(wine):
    machine = Windows(wine)
    yield machine
    machine.clear()


@pytest.fixture(scope="session")
def real_tools(wine):
    """Gives the folder of Kitware's `cmake-3` or `cmake-4`, or of `ninja`."""

    def folder_of(name):
        folder = wine.prefix / "drive_c" / name
        if not folder.exists():
            share_files(part(name), folder)
        return rf"C:\{name}" + (r"\bin" if name == "ninja" else r"\cmake\data\bin")

    return folder_of


@pytest.fixture
def conda_part():
    if reason := parts.why_no_parts():
        pytest.skip(reason)
    return part


@pytest.fixture
def real_toolkit(windows):
    """NVIDIA's wheels in an active environment, and a Visual Studio for them. Gives the toolkit's root."""
    # Wine's cmd cannot start a cl in "Program Files (x86)" in the way that nvcc asks it to.
    windows.studio(2022, "Community", ["14.44.35207"])
    windows.variables["VIRTUAL_ENV"] = HOME + r"\venv"
    return windows.link_tree(HOME + r"\venv\Lib\site-packages", part("cuda")) + r"\nvidia\cu13"


@pytest.fixture
def python(windows, conda_part):
    """The real one, on PATH. Gives its folder as Linux sees it."""
    windows.link_tree(PYTHON, conda_part("python"))
    windows.link_tree(PYTHON + r"\Lib\site-packages", part("setuptools"))
    # `platform` would ask Wine's WMI, which sometimes never answers.
    windows.path(PYTHON + r"\DLLs\_wmi.pyd").unlink()
    windows.variables["Path"] += rf";{PYTHON};{PYTHON}\Scripts"
    return windows.path(PYTHON)
