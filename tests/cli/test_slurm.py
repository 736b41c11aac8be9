"""--target slurm:PARTITION, on stand-ins for Slurm's commands and on Debian's own Slurm."""

import json
import os
import platform
import subprocess

import fake_toolkits as fake
import pytest
from builder import choice_on_builder
from client_machine import LONG, TOP
from stand_in_driver import stand_in_driver

NODES = """a1|gpu:a100:4(S:0-1)|ib|64|alloc
a2|gpu:a100:4(S:0)|ib|64|idle
t1|gpu:t4:2,shard:8|(null)|32|mix
k1|gpu:k80:2|(null)|16|down*
c1|(null)|ib|64|idle"""
BOTH = ("12.4.131", ["75", "80"])


def node_snapshot(cuda, gpu):
    driver = {"cuda": cuda, "gpus": [{"name": "GPU", "architecture": gpu}]}
    return json.dumps(
        {"schema": 1, "machine": {"system": {"processor": platform.machine()}, "driver": driver}}, indent=2
    )


@pytest.fixture
def jobs(cudapick, tmp_path):
    """Puts the stand-ins on PATH, and gives the jobs that were submitted so far."""
    log = fake.write(tmp_path / "jobs", "")
    fake.write(tmp_path / "a100.json", node_snapshot("13.0", 80))
    fake.write(tmp_path / "t4.json", node_snapshot("12.2", 75))
    fake.script(tmp_path / "bin/sinfo", f"case $* in *=gpu\\ *) echo '{NODES}' ;; esac")
    fake.script(
        tmp_path / "bin/srun",
        f"""echo "$* job=$SLURM_JOB_ID account=$SLURM_ACCOUNT target=$CUDAPICK_TARGET" >>{log}
        echo "Welcome to {{the cluster}}"
        case $* in *gpu:a100:1*) cat {tmp_path}/a100.json ;; *) cat {tmp_path}/t4.json ;; esac
        echo; echo Goodbye""",
    )
    cudapick.env["PATH"] = f"{tmp_path}/bin:{cudapick.env['PATH']}"
    return lambda: sorted(log.read_text().splitlines(), key=lambda line: "t4" in line)


def test_one_job_for_each_kind_of_gpu_node(cudapick, jobs):
    inside_a_job = {"SLURM_JOB_ID": 7, "SLURM_ACCOUNT": "physics", "CUDAPICK_TARGET": "slurm:other"}
    assert choice_on_builder(cudapick, "--target", "slurm:gpu", env=inside_a_job) == BOTH
    a100, t4 = jobs()
    assert "--gres=gpu:a100:1 --exclude=t1,k1,c1 " in a100 and "--gres=gpu:t4:1 --exclude=a1,a2,k1,c1 " in t4
    assert a100.endswith("snapshot job= account=physics target=")


def test_it_says_so_and_remembers(cudapick, jobs):
    said = cudapick("list", "--target", "slurm:gpu", status=0).stderr
    assert "submitting 2 short jobs to the Slurm partition gpu" in said and "leaving out the nodes like k1" in said
    assert choice_on_builder(cudapick, "--target", "slurm:gpu") == BOTH and len(jobs()) == 2
    assert choice_on_builder(cudapick, "--target", "slurm:gpu", "--refresh") == BOTH and len(jobs()) == 4


def test_no_job_is_submitted_unasked(cudapick, jobs):
    assert choice_on_builder(cudapick) == ("13.0.88", [])
    assert choice_on_builder(cudapick, "--target", "sm_90", env={"CUDAPICK_TARGET": "slurm:gpu"})[1] == ["90"]
    assert jobs() == []


def test_failures_are_told_and_not_remembered(cudapick, jobs, tmp_path):
    assert "no such partition" in choice_on_builder(cudapick, "--target", "slurm:gpus")["message"]
    assert choice_on_builder(cudapick, "--target", "slurm:--help")["code"] == "bad-input"
    srun = tmp_path / "bin/srun"
    working = srun.read_text()
    fake.script(srun, "echo 'srun: error: Invalid account' >&2; exit 1")
    refusal = choice_on_builder(cudapick, "--target", "slurm:gpu")
    assert (refusal["code"], refusal["details"]) == ("slurm-failed", ["srun: error: Invalid account"])
    srun.write_text(working)
    assert choice_on_builder(cudapick, "--target", "slurm:gpu") == BOTH


@pytest.mark.slow
def test_a_job_that_hangs_is_cancelled(cudapick, jobs, tmp_path):
    fake.script(tmp_path / "bin/srun", f'echo "$2" >{tmp_path}/submitted; exec sleep 600')
    fake.script(tmp_path / "bin/scancel", f'echo "$1" >{tmp_path}/cancelled')
    refusal = choice_on_builder(cudapick, "--target", "slurm:gpu", env={"CUDAPICK_SLURM_WAIT": 1})
    assert "did not answer in time" in refusal["message"]
    assert (tmp_path / "cancelled").read_text() == (tmp_path / "submitted").read_text().replace("job-", "")


@pytest.mark.slow
@LONG
@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_debians_slurm(cudapick, tmp_path):
    packages = (
        "slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge libmunge2 liblua5.1-0 libjwt0 libb64-0d iproute2"
    )
    subprocess.run(["apt-get", "-qq", "download", *packages.split()], cwd=tmp_path, check=True)
    for package in tmp_path.glob("*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, tmp_path / "root"], check=True)
    for node, cuda, gpu in (("new1", "13.0", 90), ("new2", "13.0", 90), ("old1", "12.2", 75)):
        stand_in_driver(tmp_path / "drivers" / node, cuda, gpu)
    choice_on_builder(cudapick)
    script = """ask() { "$0" --from builder.json --target slurm:gpu "$@"; }
        ask --json >first.json 2>first.errors; ask --json >second.json 2>second.errors
        cp log/jobs finished
        sbatch --quiet --nodelist=old1 --exclusive --output=/dev/null --wrap 'sleep 300'
        until squeue --noheader --states=running | grep -q wrap; do sleep 0.5; done
        CUDAPICK_SLURM_WAIT=5 ask --refresh 2>busy.errors
        squeue --noheader --states=pending >pending"""
    namespaces = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = [*namespaces, TOP / "tests/support/slurm-cluster", tmp_path, "sh", "-c", script, cudapick.program]
    subprocess.run(command, cwd=tmp_path, env=cudapick.env | {"PATH": "/usr/bin:/usr/sbin"}, check=True, timeout=300)

    text = {
        name: (tmp_path / name).read_text()
        for name in ("first.json", "first.errors", "second.json", "second.errors", "finished", "busy.errors", "pending")
    }
    toolchain = json.loads(text["first.json"])["toolchain"]
    assert (toolchain["toolkit"]["version"], toolchain["architectures"]) == ("12.4.131", ["75", "90"])
    assert "submitting 2 short jobs" in text["first.errors"] and text["finished"].count("Name=cudapick-") == 2
    assert (text["second.json"], text["second.errors"]) == (text["first.json"], "")
    assert "error[slurm-failed]" in text["busy.errors"] and "busy" in text["busy.errors"] and text["pending"] == ""
