import os
import platform
import shutil
import subprocess
from pathlib import Path

import parts
import pytest
from wine_machine import Windows, Wine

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
