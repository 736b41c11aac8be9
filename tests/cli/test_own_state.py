"""What cudapick does to the user's files, to its own folders and to the command's signals and streams."""

import contextlib
import fcntl
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import fake_toolkits as fake
import parts
import pytest
from runner import Cudapick

pytestmark = [pytest.mark.slow, pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())]
AS_ROOT = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another account's files")
# Each signal is handled by itself, so that two cannot merge.
COUNTER = """import signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGUSR1])
print("ready", flush=True)
while signal.sigwait([signal.SIGTERM, signal.SIGUSR1]) == signal.SIGUSR1:
    print("signal", flush=True)
"""


@pytest.fixture(scope="module")
def warm(program, tmp_path_factory):
    cudapick = Cudapick(program, tmp_path_factory.mktemp("warm"))
    cudapick.env["CUDAPICK_CUDA"] = str(parts.part("nvidia-12.4"))
    cudapick(status=0)
    return cudapick


def children_of(parent):
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if f"\nPPid:\t{parent}\n" in status.read_text():
                yield int(status.parent.name)


def entries(cudapick):
    return cudapick.home / ".cache/cudapick/entries-1"


@pytest.mark.parametrize("path", ["missing/../cuda.mk", "link/../../cuda.mk", "missing/.."])
def test_emit_reads_the_file_that_it_would_replace(warm, tmp_path, path):
    (tmp_path / "deep/inner").mkdir(parents=True)
    (tmp_path / "link").symlink_to("deep/inner")
    fake.write(tmp_path / "cuda.mk", "# mine\n")
    assert "left as it is" in warm("emit", "make", "-o", path, cwd=tmp_path, status=2).stderr
    assert (tmp_path / "cuda.mk").read_text() == "# mine\n"


@pytest.mark.parametrize(
    ("name", "command"),
    [("cudapick.lock", ["lock"]), ("cuda.mk", ["emit", "make", "-o", "."]), ("s.json", ["snapshot", "-o", "s.json"])],
)
def test_links_owner_and_mode_are_kept(warm, tmp_path, name, command):
    (tmp_path / name).symlink_to("real")
    warm(*command, cwd=tmp_path, status=0)
    written = (tmp_path / "real").read_text()
    (tmp_path / "real").write_text("")
    os.link(tmp_path / "real", tmp_path / "twin")
    owner = os.geteuid() or 4321
    os.chown(tmp_path / "real", owner, -1)
    (tmp_path / "real").chmod(0o640)
    warm(*command, cwd=tmp_path, status=0)
    status = (tmp_path / name).stat()
    assert (tmp_path / name).is_symlink() and (tmp_path / "twin").read_text() == written
    assert (status.st_uid, status.st_mode & 0o777) == (owner, 0o640)


@pytest.mark.parametrize("name", ["cmake", "meson", "make", "pkg-config", "modulefile"])
@pytest.mark.parametrize("is_marked", [True, False], ids=["marked", "first-release"])
def test_lines_added_to_an_emitted_file_stay(warm, tmp_path, name, is_marked):
    own = warm("emit", name, status=0).stdout
    earlier = own if is_marked else own[: own.index("# cudapick: end")]
    fake.write(tmp_path / "file", earlier.replace("12.4", "11.0") + "setenv MINE 1\n")
    warm("emit", name, "-o", "file", cwd=tmp_path, status=0)
    assert (tmp_path / "file").read_text() == own + "setenv MINE 1\n"


def test_a_file_keeps_its_mark_and_each_line_its_end(warm, tmp_path):
    mine = b"build --a\r\nbuild --b\nbuild --c\r\n"
    (tmp_path / ".bazelrc").write_bytes(b"\xef\xbb\xbf" + mine)
    warm("emit", "bazel", "-o", ".", cwd=tmp_path, status=0)
    after = (tmp_path / ".bazelrc").read_bytes()
    assert after.startswith(b"\xef\xbb\xbf# cudapick: begin") and after.endswith(b"# cudapick: end\r\n" + mine)


def test_presets_with_a_repeated_key_are_left(warm, tmp_path):
    fake.write(tmp_path / "CMakeUserPresets.json", '{"vendor": {"a": 1}, "vendor": {"b": 2}}')
    assert '"vendor" twice' in warm("emit", "cmake-preset", "-o", ".", cwd=tmp_path, status=2).stderr


def test_a_file_that_cannot_grow_keeps_its_text(warm, tmp_path):
    def little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))

    fake.write(tmp_path / "env", "MINE=1\n")
    done = warm("emit", "github-env", "-o", "env", cwd=tmp_path, preexec_fn=little_room, status=1)
    assert "cannot write" in done.stderr and (tmp_path / "env").read_text() == "MINE=1\n"


def test_locking_again_keeps_comments_and_what_was_asked_for(warm, tmp_path):
    lock = fake.write(tmp_path / "cudapick.lock", '# For the cluster.\ncuda = "12.1.1"  # See the wiki.\nstd = 17\n')
    assert "Keeping `--std 17`" in warm("lock", cwd=tmp_path, status=0).stderr
    assert '# For the cluster.\ncuda = "12.4.131"  # See the wiki.\nstd = 17\nhost = "gcc-' in lock.read_text()
    assert "up to date" in warm("lock", cwd=tmp_path, status=0).stderr


@pytest.mark.parametrize("receivers", ["cudapick", "group", "each process"])
def test_a_signal_reaches_the_command_once(warm, receivers):
    command = [warm.program, "run", "-q", sys.executable, "-c", COUNTER]
    with subprocess.Popen(command, env=warm.env, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert process.stdout.readline() == "ready\n"
        for _ in range(2):
            # Held, as on a busy machine, until the command has handled its own copy.
            process.send_signal(signal.SIGSTOP)
            (os.killpg if receivers == "group" else os.kill)(process.pid, signal.SIGUSR1)
            if receivers == "each process":
                for child in children_of(process.pid):
                    os.kill(child, signal.SIGUSR1)
            first = process.stdout.readline() if receivers != "cudapick" else ""
            process.send_signal(signal.SIGCONT)
            assert (first or process.stdout.readline()) == "signal\n"
            time.sleep(0.3)
        process.terminate()
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_cudapick_leaves_no_core_file_of_its_own(warm, tmp_path):
    def allow_cores():
        resource.setrlimit(resource.RLIMIT_CORE, (resource.getrlimit(resource.RLIMIT_CORE)[1],) * 2)

    command = [warm.program, "run", "-q", "sh", "-c", "ulimit -c 0; kill -QUIT $$"]
    process = subprocess.Popen(
        ["env", "--default-signal", *command], env=warm.env, cwd=tmp_path, preexec_fn=allow_cores
    )
    _, status = os.waitpid(process.pid, 0)
    assert os.WTERMSIG(status) == signal.SIGQUIT and not os.WCOREDUMP(status)


def test_probes_end_while_sigchld_is_blocked(cudapick, tmp_path):
    toolkit = fake.nvidia(tmp_path / "kit")
    listing = cudapick(
        "list",
        env={"CUDA_HOME": toolkit, "CUDAPICK_TIME_LIMIT": 5},
        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD]),
    )
    assert "12.4.131" in listing.stdout and "in time" not in listing.stdout + listing.stderr


def test_a_background_child_outlives_explain(warm, tmp_path):
    script = "(while [ -e /proc/$PPID/exe ]; do sleep 0.02; done; echo late; echo later >&2; touch lived) &"
    done = warm("run", "-q", "--explain", "sh", "-c", script, cwd=tmp_path, status=0)
    assert done.stdout == "late\n" and done.stderr.endswith("later\n") and (tmp_path / "lived").exists()


@pytest.mark.parametrize("flags", [[], ["--explain"]])
@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1, 2]])
def test_closed_streams_stay_closed_for_the_command(warm, flags, closed):
    tests = " && ".join(f"[ {'!' * (stream in closed)} -e /proc/self/fd/{stream} ]" for stream in range(3))
    script = f"{tests} && exit 7"
    warm("run", *flags, "sh", "-c", script, input="", preexec_fn=lambda: [os.close(one) for one in closed], status=7)


@pytest.mark.parametrize("is_working", [False, True], ids=["stopped", "working"])
def test_a_lock_is_waited_for_aloud_and_only_while_its_holder_works(warm, is_working):
    locks = [file.open() for file in entries(warm).glob("answer-*.lock")]
    for lock in locks:
        fcntl.flock(lock, fcntl.LOCK_EX)
    for answer in entries(warm).glob("answer-*"):
        if not answer.suffix:
            answer.unlink()
    with subprocess.Popen([warm.program], env=warm.env, cwd=warm.folder, stderr=subprocess.PIPE, text=True) as process:
        assert "Waiting for another cudapick" in process.stderr.readline()
        if is_working:
            for _ in range(30):
                for lock in locks:
                    os.utime(lock.name)
                time.sleep(0.1)
            assert process.poll() is None
            for lock in locks:
                lock.close()
        assert process.wait(60) == 0


def test_the_cache_is_evicted_when_something_is_added(warm):
    stale = fake.write(entries(warm) / "answer-stale")
    os.utime(stale, (0, 0))
    warm(status=0)
    assert stale.exists()
    warm(env={"PATH": warm.env["PATH"] + ":/new"}, status=0)
    assert not stale.exists()


@AS_ROOT
def test_what_root_makes_in_a_users_home_is_the_users(cudapick, tmp_path):
    os.chown(cudapick.home, 4321, 4321)
    cudapick("list", env={"CUDA_HOME": fake.nvidia(tmp_path / "kit")})
    made = list(Path(cudapick.home).rglob("*"))
    assert len(made) > 3 and {path.lstat().st_uid for path in made} == {4321}


def test_a_variable_without_bearing_adds_nothing_to_the_cache(warm):
    warm(status=0)
    before = sorted(entries(warm).iterdir())
    warm(env={"GITHUB_PATH": "/run/step-1", "CURSOR_TRACE_ID": "1"}, status=0)
    assert sorted(entries(warm).iterdir()) == before


@pytest.mark.parametrize(("last_line", "status"), [("# cudapick is not used", 0), ("[tool.cudapick]", 2)])
def test_a_huge_pyproject_matters_only_if_it_has_settings(warm, tmp_path, last_line, status):
    fake.write(tmp_path / "pyproject.toml", "# a comment\n" * 100_000 + last_line)
    warm(cwd=tmp_path, status=status)


def test_an_unreadable_pyproject_stops_nothing(warm, tmp_path):
    fake.write(tmp_path / "pyproject.toml", '[tool.cudapick]\ncuda = "1"\n').chmod(0)
    bound = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    subprocess.run([*bound, warm.program, "list"], env=warm.env, cwd=tmp_path, capture_output=True, check=True)


def test_an_old_pip_is_told_from_a_missing_network(cudapick, tmp_path):
    fake.script(tmp_path / "bin/pip", "echo 'ERROR: unknown command \"index\"' >&2; exit 1")
    said = cudapick("install", "--dry-run", "--cuda", "13.77", env={"PATH": tmp_path / "bin"}, status=1).stderr
    assert "this pip is too old" in said and "network" not in said
