"""Full disks, odd homes and passing faults must never give a wrong answer, nor block a later run."""

import json
import os
import shlex
import shutil
import subprocess

import fake_toolkits as fake
import machine
import parts
import pytest
from client_machine import started

TWO_TOOLKITS = {
    "mount": {"/usr/local/cuda-12.4": "nvidia-12.4", "/usr/local/cuda-12.9": "nvidia-12.9"},
    "path": ["/usr/local/cuda-12.4/bin"],
}
FOUND = "Found CUDA Toolkit v12.4"


@pytest.fixture(scope="module")
def lab(program, tmp_path_factory):
    with started(TWO_TOOLKITS, tmp_path_factory.mktemp("machine")) as running:
        running.sh(
            f"mkdir /usr/local/bin; ln -s '{program}' /usr/local/bin/cudapick; mount -t tmpfs tmpfs /var/tmp", "/"
        )
        yield running


def small_disk(folder, options="size=8m"):
    return f"mkdir -p {folder}; mount -t tmpfs -o {options} tmpfs {folder}"


@pytest.mark.slow
def test_a_full_home_gives_a_right_answer_or_a_clear_error_and_then_recovers(lab, program, tmp_path):
    env = {"HOME": "/opt/full"}
    # The data folder holds a copy of the program.
    disk = small_disk("/opt/full", f"size={program.stat().st_size + 8_000_000}")
    lab.sh(f"{disk}; cat /dev/zero >/opt/full/filler || true", tmp_path)
    assert "No space left" in lab.sh("cudapick", tmp_path, env, status=1)
    # Room for a part of the view.
    lab.sh("truncate -s -12k /opt/full/filler; cudapick || true; rm /opt/full/filler", tmp_path, env)
    script = "echo '__global__ void k() {} int main() {}' >k.cu; cudapick run -- nvcc k.cu; ./a.out"
    assert FOUND in lab.sh(script, tmp_path, env)


@pytest.mark.slow
def test_a_full_cache_only_costs_time(lab, tmp_path):
    lab.sh(f"{small_disk('/opt/cache')}; cat /dev/zero >/opt/cache/filler || true", tmp_path)
    assert FOUND in lab.sh("cudapick", tmp_path, {"CUDAPICK_CACHE_DIR": "/opt/cache"})


@pytest.mark.slow
@pytest.mark.parametrize("home", ["read-only", "missing", "unset"])
def test_a_home_that_cannot_be_used_with_a_temporary_folder_that_cannot_run_programs(lab, tmp_path, home):
    lab.sh(f"{small_disk('/opt/read-only', 'ro')}; {small_disk('/opt/noexec', 'noexec')}", tmp_path)
    script = f"{'unset HOME' if home == 'unset' else f'HOME=/opt/{home}'}; TMPDIR=/opt/noexec cudapick run -- nvcc -V"
    assert "release 12.4" in lab.sh(script, tmp_path)
    assert lab.sh("ls /opt", tmp_path).split().count("missing") == 0


@pytest.mark.slow
def test_containers_that_share_a_home_and_a_name_each_get_their_own_answer(lab, tmp_path):
    def version_with(release):
        inner = f"mount --bind /usr/local/cuda-{release} /opt/cuda; cudapick run -q -- nvcc -V"
        return lab.sh(
            f"mkdir -p /opt/cuda; unshare --mount sh -ec {shlex.quote(inner)}", "/", {"PATH": "/usr/local/bin:/usr/bin"}
        )

    for release in ("12.9", "12.4", "12.9"):
        assert f"release {release}" in version_with(release)


@pytest.mark.slow
@pytest.mark.skipif(bool(machine.why_unavailable()), reason=machine.why_unavailable())
@pytest.mark.parametrize("fault", ["sleep 60", "echo 'Cannot allocate memory' >&2; exit 127", "kill -9 $$"])
def test_a_toolkit_that_fails_for_a_moment_is_passed_over_aloud_and_only_then(lab, tmp_path, fault):
    root = tmp_path / "home/opt/cuda-13.1"
    root.parent.mkdir(parents=True)
    subprocess.run(["cp", "-a", "--reflink=auto", parts.part("nvidia-13.1"), root], check=True)
    (root / "bin/nvcc").rename(root / "bin/nvcc-itself")
    fake.script(root / "bin/nvcc", f'if [ -e {tmp_path}/busy ]; then {fault}; fi\nexec {root}/bin/nvcc-itself "$@"')
    env = {"HOME": tmp_path / "home", "PATH": "/usr/local/bin:/usr/bin", "CUDAPICK_TIME_LIMIT": 3}

    (tmp_path / "busy").touch()
    answer = json.loads(lab.sh("cudapick --json 2>/dev/null", "/", env))
    assert answer["toolchain"]["toolkit"]["version"].startswith("12.9")
    assert [(one["code"], one["severity"]) for one in answer["findings"]] == [("probe-failed", "warning")]
    (tmp_path / "busy").unlink()
    assert "Found CUDA Toolkit v13.1" in lab.sh("cudapick", "/", env)


@pytest.mark.parametrize("name", ["a$(touch ran)", "a`touch ran`", 'a"b', "a;b", "a\\b", "a\nb"])
def test_a_host_compiler_whose_path_builds_would_misread_is_refused(cudapick, tmp_path, name):
    (tmp_path / name).mkdir()
    os.symlink(shutil.which("g++", path=cudapick.env["PATH"]), tmp_path / name / "g++")
    toolkit = fake.nvidia(tmp_path / "kit", gcc=99)
    [finding] = cudapick.json("--cuda", toolkit, "--host", tmp_path / name / "g++", status=1)["findings"]
    assert finding["code"] == "path-unusable"
    assert f"holds {'a line break' if name[1] == chr(10) else f'`{name[1]}`'}" in finding["details"][0]
