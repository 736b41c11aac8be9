"""Plans, refusals and clean-up, with a stand-in for micromamba. test_install_real.py uses the real package managers."""

import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

STAND_IN = Path(__file__).resolve().parent.parent / "support/stand-in-micromamba"
REQUEST = ["--cuda", "12.77"]


@pytest.fixture
def store(cudapick):
    (cudapick.folder / "bin").mkdir()
    (cudapick.folder / "bin/micromamba").symlink_to(STAND_IN)
    (cudapick.folder / "calls").touch()
    cudapick.env |= {"PATH": str(cudapick.folder / "bin"), "CALLS": str(cudapick.folder / "calls")}
    return cudapick.home / ".local/share/cudapick/installed"


def contents(store):
    return sorted(path.name for path in store.glob("[!.]*"))


def calls(cudapick):
    return (cudapick.folder / "calls").read_text().splitlines()


def fetches(cudapick):
    return [call for call in calls(cudapick) if call.startswith("create") and "--dry-run" not in call]


def add_part(store, name):
    (store / name).mkdir(parents=True)
    (store / f"{name}.receipt").write_text(f"{name}\n")


def start_hanging_install(cudapick, store):
    child = subprocess.Popen(
        [cudapick.program, "install", "-qy", *REQUEST], env=cudapick.env | {"BEHAVIOUR": "hang"}, cwd=cudapick.folder
    )
    pid_file = store / "cuda-12.77.5/bin/pid"
    while not (pid_file.exists() and pid_file.read_text()):
        assert child.poll() is None
        time.sleep(0.01)
    return child, int(pid_file.read_text())


@pytest.mark.parametrize("command", [["install", "--dry-run", "--yes"], ["run", "--dry-run", "--install"]])
def test_a_dry_run_shows_packages_size_and_licence_and_fetches_nothing(cudapick, store, command):
    done = cudapick(*command, *REQUEST, env={"MIRROR": "file:///mirror/conda-forge"})
    for text in ("cuda-nvcc-impl 12.77.5", "62 MB", "NVIDIA's CUDA licence"):
        assert text in done.stdout + done.stderr
    assert not fetches(cudapick) and not store.exists()
    assert "--override-channels --channel file:///mirror/conda-forge" in calls(cudapick)[-1]


@pytest.mark.parametrize(("cuda", "status", "listings"), [("12.77", 0, 0), (">=12.77,<13", 0, 1), ("12.78", 1, 1)])
def test_toolkits_are_listed_only_when_the_request_does_not_name_one_that_is_there(
    cudapick, store, cuda, status, listings
):
    done = cudapick("install", "--dry-run", "--cuda", cuda, status=status)
    assert "12.77.5" in done.stdout + done.stderr
    assert sum(call.startswith("search") for call in calls(cudapick)) == listings


def test_no_package_manager_is_called_unasked(cudapick, store):
    assert "cudapick install --cuda 12.77" in cudapick(*REQUEST, env={"CUDAPICK_INSTALL": 1}, status=1).stderr
    assert not calls(cudapick)


def test_it_asks_first(cudapick, store):
    assert "--yes" in cudapick("install", *REQUEST, stdin=subprocess.DEVNULL, status=2).stderr
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"n\n")
    assert "licence  " in cudapick("install", "--quiet", *REQUEST, stdin=terminal, status=1).stderr
    assert not fetches(cudapick)


def test_without_a_package_manager_it_says_how_to_get_one(cudapick):
    finding = cudapick.json("install", *REQUEST, env={"PATH": "/nowhere"}, status=1)["findings"][-1]
    assert finding["code"] == "package-manager-not-found" and "micromamba" in finding["remedy"]


def test_a_missing_package_is_told_from_a_missing_network(cudapick, store):
    errors = cudapick("--install", "--with", "nccl>=77", *REQUEST, status=1).stderr
    assert "package-not-found" in errors and "NCCL >=77 for CUDA 12" in errors
    errors = cudapick("--install", *REQUEST, env={"BEHAVIOUR": "offline"}, status=1).stderr
    assert "install-failed" in errors and "Could not resolve host" in errors


@pytest.mark.parametrize(("behaviour", "said"), [("full", "free some space"), ("useless", "removed again")])
def test_a_failed_install_leaves_nothing_and_starts_no_build(cudapick, store, behaviour, said):
    if behaviour == "useless" and not Path("/usr/bin/g++").exists():
        pytest.skip("needs the system's g++, so that only a toolkit is fetched")
    done = cudapick("run", "--install", *REQUEST, "/bin/echo", "built", env={"BEHAVIOUR": behaviour}, status=1)
    assert said in done.stderr and not done.stdout
    assert len(fetches(cudapick)) == 1 and not contents(store)
    assert bool(list(cudapick.home.rglob("package.conda"))) == (behaviour == "full"), "kept only to go on fetching"


def test_an_interrupt_ends_the_package_manager_and_leaves_nothing(cudapick, store):
    child, manager = start_hanging_install(cudapick, store)
    child.terminate()
    assert child.wait() == -signal.SIGTERM
    assert not contents(store) and not Path(f"/proc/{manager}").exists()


def test_what_a_killed_install_left_is_never_offered_and_is_swept(cudapick, store):
    child, manager = start_hanging_install(cudapick, store)
    child.kill()
    child.wait()
    deadline = time.monotonic() + 10
    while Path(f"/proc/{manager}/exe").exists():
        assert time.monotonic() < deadline, "the package manager outlives cudapick"
        time.sleep(0.01)
    assert contents(store) and cudapick.json("uninstall", "--dry-run")["plan"] == []
    cudapick("uninstall", status=0)
    assert not contents(store)


def test_uninstall_warns_and_removes_only_what_was_named_and_is_ours(cudapick, store):
    for name in ("gcc-12.4.0", "gcc-13.3.0", "cuda-12.4.131", "cudnn-9.10.2-cuda12"):
        add_part(store, name)
    (store / "mine").mkdir()
    for stranger in ("mine", "/usr", "..", "gcc-1", ""):
        cudapick("uninstall", "--yes", "cuda", stranger, status=2)
    cudapick("uninstall", stdin=subprocess.DEVNULL, status=2)
    assert len(contents(store)) == 9

    assert "may need them" in cudapick("uninstall", "--yes", "GCC-12", "cuda", status=0).stderr
    assert [path.name for path in sorted(store.glob("*/")) if path.is_dir()] == [
        "cudnn-9.10.2-cuda12",
        "gcc-13.3.0",
        "mine",
    ]
    cudapick("uninstall", "--yes", status=0)
    assert contents(store) == ["mine"]
