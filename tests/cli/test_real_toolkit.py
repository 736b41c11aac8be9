"""`run`, `env` and the cache, on a private copy of a real toolkit."""

import json
import os
import shutil
import signal
import subprocess
import time

import fake_toolkits as fake
import parts
import pytest
from runner import Cudapick

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())]


def copy_of_toolkit(folder):
    subprocess.run(["cp", "-a", "--reflink=auto", parts.part("nvidia-12.4"), folder], check=True)
    return folder


@pytest.fixture(scope="module")
def warm(program, tmp_path_factory):
    """One machine for the tests that change nothing on it, so that they share a proof."""
    cudapick = Cudapick(program, tmp_path_factory.mktemp("warm"))
    cudapick.root = copy_of_toolkit(cudapick.folder / "kit")
    cudapick.env["CUDAPICK_CUDA"] = str(cudapick.root)
    cudapick(status=0)
    return cudapick


def counting_compiler(folder):
    """A g++ that logs each trial that it is used in."""
    log = fake.write(folder / "trials", "")
    choice = fake.write(folder / "choice", "/usr/bin/g++")
    body = f'case "$*" in *main.cpp*) echo >>{log} ;; esac\n[ -e {folder}/fault ] && . {folder}/fault\nexec $(cat {choice}) "$@"'
    return fake.script(folder / "bin/g++", body), lambda: len(log.read_text())


def environment_of(done):
    return dict(entry.split("=", 1) for entry in done.stdout.split("\0") if entry)


def test_streams_and_status_are_the_commands_own(warm):
    done = warm("run", "sh", "-c", "cat; echo said >&2; exit 42", input="given")
    assert (done.returncode, done.stdout) == (42, "given")
    assert done.stderr.startswith("Found CUDA Toolkit v12.4.131 (using GCC ")
    assert done.stderr.endswith("\nsaid\ncudapick saw no compile or link\n")
    assert warm("run", "--", "sh", "-c", "kill -USR1 $$").returncode == -signal.SIGUSR1
    assert "no such program" in warm("run", "--", "no-such-program", status=127).stderr


def test_a_signal_reaches_the_command(warm):
    script = "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done"
    process = subprocess.Popen([warm.program, "run", "-q", "sh", "-c", script], env=warm.env, stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"ready\n"
    process.terminate()
    assert process.wait() == 7


def test_run_inside_run_changes_nothing(warm):
    env = {"CUDAPICK_CUDA": "", "CUDA_HOME": "/gone"}
    outer = ["run", "--cuda", warm.root, "--"]
    once = environment_of(warm(*outer, "env", "-0", env=env, status=0))
    twice = environment_of(warm(*outer, warm.program, "run", "env", "-0", env=env, status=0))
    # Each has a watcher of its own.
    assert once.pop("CUDAPICK_WATCH") != twice.pop("CUDAPICK_WATCH")
    assert once == twice
    assert "LD_LIBRARY_PATH" not in once
    assert "CMAKE_TOOLCHAIN_FILE" not in once


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_env_sets_and_undoes_in_real_shells(warm, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    use = "{} env -q --shell fish {} | source" if shell == "fish" else 'eval "$({} env -q --shell bash {})"'
    show = "printenv PATH LDFLAGS CUDA_HOME; echo ---"
    steps = [use.format(warm.program, flag) for flag in ("", "", "--undo")]
    script = "; ".join([show, steps[0], "nvcc --version | grep -o V12.4", show, steps[1], show, steps[2], show])
    env = warm.env | {"LDFLAGS": "-L'/it is' $HOME;#\n\\ ü"}
    before, first, second, after, _ = subprocess.check_output([shell, "-c", script], env=env, text=True).split("---\n")
    assert first == "V12.4\n" + second
    assert env["LDFLAGS"] in first
    assert after == before != second


def test_dry_run_gives_reasons_and_runs_nothing(warm):
    text = warm("run", "--dry-run", "touch", "ran", status=0).stdout
    assert "because the loader would" in text
    assert not (warm.folder / "ran").exists()


def test_mechanisms_can_be_turned_off(warm):
    handover = warm.json("--disable", "view,run-paths,shims")["toolchain"]["handover"]
    assert handover["root"] == str(warm.root)
    assert not {"LD_RUN_PATH", "CMAKE_ARGS"} & handover["environment"].keys()
    assert "rpath" not in str(handover["environment"])


def test_damage_to_the_cache_or_the_view_is_mended(warm):
    view = warm.json()["toolchain"]["handover"]["root"]
    os.unlink(f"{view}/include/cuda.h")
    for entry in (warm.home / ".cache/cudapick").glob("*/[acd]*-*"):
        entry.write_bytes(entry.read_bytes()[:100])
    assert warm.json()["toolchain"]["handover"]["root"] == view
    assert os.path.exists(f"{view}/include/cuda.h")


def test_many_at_once_share_one_trial_and_every_change_is_noticed(cudapick, tmp_path):
    root = copy_of_toolkit(tmp_path / "kit")
    compiler, trials = counting_compiler(tmp_path)
    cudapick.env |= {"CUDA_HOME": str(root), "CXX": str(compiler)}
    crowd = [
        subprocess.Popen([cudapick.program, "--json"], env=cudapick.env, stdout=subprocess.PIPE) for _ in range(64)
    ]
    assert len({process.communicate()[0] for process in crowd}) == 1
    assert ({process.returncode for process in crowd}, trials()) == ({0}, 1)

    assert "nvcc fatal" in cudapick(env={"NVCC_APPEND_FLAGS": "--no-such-flag"}, status=1).stderr
    if shutil.which("g++-11"):
        fake.write(tmp_path / "choice", shutil.which("g++-11"))
        assert cudapick.json()["toolchain"]["host"]["version"].startswith("11.")

    # In place, with the size and the time of modification kept.
    header = root / "include/vector_types.h"
    times = header.stat()
    header.write_bytes(b"#error changed\n" + header.read_bytes()[15:])
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "changed" in cudapick("--host", compiler, status=1).stderr


def test_a_passing_fault_is_no_verdict_and_a_kill_blocks_nothing(warm, cudapick, tmp_path):
    compiler, _ = counting_compiler(tmp_path)
    cudapick.env |= {"CUDA_HOME": str(warm.root), "CXX": str(compiler), "TMPDIR": str(tmp_path)}
    fake.write(tmp_path / "fault", 'case "$*" in *.cu*) echo "No space left on device" >&2; exit 1 ;; esac')
    answer = json.loads(cudapick("--json", status=1).stdout)
    assert [finding["code"] for finding in answer["findings"]] == ["trial-interrupted"]

    fake.write(tmp_path / "fault", f'case "$*" in *.cu*) touch {tmp_path}/started; sleep 1; exit 1 ;; esac')
    victim = subprocess.Popen([cudapick.program], env=cudapick.env)
    while not (tmp_path / "started").exists() and victim.poll() is None:
        time.sleep(0.01)
    victim.kill()
    victim.wait()
    (tmp_path / "fault").unlink()
    assert cudapick.json()["toolchain"]["host"]["cxx"] == str(compiler)
