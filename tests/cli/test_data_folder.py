"""`cudapick cache` on the data folder, and the folder that stands in for an unusable home."""

import os
import subprocess

import fake_toolkits as fake
import machine
import pytest
from client_machine import started


@pytest.fixture
def data(cudapick):
    """View a's toolkit is gone, b's NCCL is gone, and c is whole. Program 3 is b's and c's, and 2 is a CMake folder's."""
    data = cudapick.home / ".local/share/cudapick"
    nvcc = fake.script(cudapick.folder / "nvcc", "")
    for name, target, program in [("a", "/gone/nvcc", "1"), ("b", nvcc, "3"), ("c", nvcc, "3")]:
        view = data / f"views/cuda-12.4-{name * 12}"
        fake.script(view / "bin/nvcc", f"exec {data}/programs/{program * 12}/cudapick")
        for link, place in {"libexec/nvcc": target, "include/nccl.h": "/gone" if name == "b" else nvcc}.items():
            (view / link).parent.mkdir()
            (view / link).symlink_to(place)
        (view / "libcudart.so.12.4.99").symlink_to("/gone")
    fake.write(data / f"settings/{'a' * 16}.steering", f"{data}/views/cuda-12.4-{'a' * 12}/bin")
    fake.write(data / f"settings/{'b' * 16}.cmake", f"{data}/programs/{'1' * 12} {data}/settings/{'a' * 16}.steering")
    fake.write(data / f"settings/{'c' * 16}.cmake", f"{data}/programs/{'2' * 12}/cudapick")
    for name in "12345":
        program = fake.write(data / "programs" / (name * 12) / "cudapick", "x" * 1000)
        if name != "5":
            os.utime(program.parent, (0, 0))
    return data


def initials(folder):
    return (
        "".join(sorted(path.stem[-1] for path in folder.iterdir() if path.suffix != ".lock")) if folder.exists() else ""
    )


def test_the_data_folder_is_shown(cudapick, data):
    shown = cudapick.json("cache")
    assert (shown["views"], len(shown["broken_views"])) == (3, 2)
    assert shown["data"]["programs"] == {"entries": 5, "bytes": 5000}
    assert "2 without their parts" in cudapick("cache", status=0).stdout


def test_pruning_asks_and_keeps_whatever_is_named_or_new(cudapick, data):
    assert "--yes" in cudapick("cache", "prune", stdin=subprocess.DEVNULL, status=2).stderr
    cudapick("cache", "clean", status=0)
    assert len(list((data / "views").iterdir())) == 3
    cudapick("cache", "prune", "--yes", status=0)
    assert [view.name[-1] for view in (data / "views").iterdir()] == ["c"]
    assert (initials(data / "settings"), initials(data / "programs")) == ("c", "235")
    assert (cudapick.folder / "nvcc").exists()


@pytest.fixture
def lab(program, tmp_path):
    if machine.why_unavailable():
        pytest.skip(machine.why_unavailable())
    (tmp_path / "machine").mkdir()
    with started({}, tmp_path / "machine") as running:
        running.sh(f"mkdir -p /usr/local/bin; ln -s '{program}' /usr/local/bin/cudapick", "/")
        running.sh("mount -t tmpfs -o mode=1777 tmpfs /var/tmp", "/")
        yield running


@pytest.mark.slow
def test_a_name_that_another_account_has_taken_is_not_used(lab):
    lab.sh("mkdir /var/tmp/cudapick-0; chmod 777 /var/tmp/cudapick-0", "/")
    first, second = (lab.sh("cudapick cache dir", "/", {"HOME": "/missing"}) for _ in range(2))
    assert first == second and first.startswith("/var/tmp/cudapick-0-")


@pytest.mark.slow
def test_installs_never_lie_in_a_temporary_folder(lab, tmp_path):
    stand_in = os.path.join(os.path.dirname(fake.__file__), "stand-in-micromamba")
    lab.sh(f"ln -s {stand_in} /usr/local/bin/micromamba; mkdir 'first last'", tmp_path)
    install, env = "cudapick install --yes --cuda 12.77", {"CALLS": tmp_path / "calls"}
    assert "name a lasting folder" in lab.sh(install, "/", env | {"HOME": "/missing"}, status=1)
    lab.sh("rm -r /var/tmp/*", "/")
    odd = env | {"HOME": tmp_path / "first last", "BEHAVIOUR": "useless"}
    assert "removed again" in lab.sh(install, "/", odd, status=1)
    assert "/first last/.local/share/cudapick/installed" in lab.sh("realpath /var/tmp/*/data/installed", "/")
