"""The example Dockerfile and GitHub Action, with their commands run in bare Debian roots."""

import os
import re
import shlex
import shutil
import ssl
import subprocess
import zipfile
from pathlib import Path

import parts
import pytest
from client_machine import LONG, TOP, conda_program

pytestmark = [pytest.mark.slow, LONG, pytest.mark.skipif(os.geteuid() != 0, reason="needs root")]
yaml = pytest.importorskip("yaml")
PROJECT = TOP / "examples/container"
ACTION = TOP / "examples/github-action"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    parts.run("debootstrap", "--variant=minbase", "bookworm", root, parts.debian_mirror())
    # Packages come the way that they come to this machine.
    for file in ("/etc/hosts", "/etc/pip.conf"):
        if os.path.exists(file):
            shutil.copy(file, root / "etc")
    shutil.copy(ssl.get_default_verify_paths().cafile, root / "etc/outer-certificates.crt")
    return root


class Stage:
    def __init__(self, base, root):
        subprocess.run(["cp", "-a", "--reflink=auto", base, root], check=True)
        self.root = root
        self.folder = "/"
        self.env = {
            name: value for name, value in os.environ.items() if re.fullmatch(r"(?i)PIP_INDEX_URL|\w+_proxy", name)
        }
        self.env |= {"PATH": PATH, "HOME": "/root", "PIP_CERT": "/etc/outer-certificates.crt"}

    def path(self, name):
        return self.root / Path(self.folder, name).relative_to("/")

    def run(self, *command, env=None, status=0):
        namespaces = [
            "/usr/bin/unshare",
            "--mount",
            "--pid",
            "--fork",
            f"--root={self.root}",
            f"--wd={self.folder}",
            "--mount-proc",
        ]
        done = subprocess.run([*namespaces, *command], env=self.env | (env or {}), capture_output=True, text=True)
        assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout + done.stderr


def build_image(context, base, scratch):
    """Follows the instructions that the example uses, and returns the stages by name."""
    stages = {}
    for line in (context / "Dockerfile").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        instruction, rest = line.split(" ", 1)
        words = shlex.split(rest)
        if instruction == "FROM":
            name = words[2] if len(words) > 1 else "final"
            stage = stages[name] = Stage(base, scratch / name)
        elif instruction == "RUN":
            stage.run("sh", "-c", rest)
        elif instruction in ("ARG", "ENV"):
            for name, value in (word.split("=", 1) for word in words):
                stage.env[name] = stage.env[value[1:]] if value.startswith("$") else value
        elif instruction == "WORKDIR":
            stage.folder = rest
            stage.path(".").mkdir()
        elif instruction == "COPY":
            source = stages[words.pop(0).removeprefix("--from=")].root if words[0].startswith("--") else context
            for name in words[:-1]:
                shutil.copy(source / name.lstrip("/"), stage.path(words[-1]))
        else:
            assert instruction == "CMD"
    return stages


@pytest.fixture(scope="module")
def image(program, debian, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("image")
    shutil.copy(program, shutil.copytree(PROJECT, scratch / "context") / "cudapick")
    return build_image(scratch / "context", debian, scratch)


def test_the_dockerfile(image, cudapick):
    final = image["final"]
    assert re.match(r"CUDA 130\d0: CUDA driver version is insufficient", final.run("sum", status=1))
    assert cudapick.json("audit", final.path("/usr/local/bin/sum"))["binaries"][0]["sass"] == ["sm_80", "sm_90"]


def wheel_of(program, folder):
    file = folder / "cudapick-0-py3-none-any.whl"
    with zipfile.ZipFile(file, "w") as wheel:
        wheel.write(program, "cudapick-0.data/scripts/cudapick")
        wheel.writestr("cudapick-0.dist-info/METADATA", "Metadata-Version: 2.1\nName: cudapick\nVersion: 0\n")
        wheel.writestr("cudapick-0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("cudapick-0.dist-info/RECORD", "")
    return file.name


def run_action(runner, inputs, cache):
    """Does what a runner does for the action's steps, and returns their output and the later steps' variables."""
    temp = runner.path("/runner")
    shutil.rmtree(temp, ignore_errors=True)
    temp.mkdir()
    env = {"RUNNER_TEMP": "/runner"} | {f"GITHUB_{name}": f"/runner/{name}" for name in ("ENV", "PATH", "OUTPUT")}
    output = ""
    for step in yaml.safe_load((ACTION / "action.yml").read_text())["runs"]["steps"]:
        if "uses" in step:
            cached = temp / step["with"]["path"].removeprefix("${{ runner.temp }}/")
            if cache.exists():
                shutil.copytree(cache, cached, symlinks=True)
            continue
        own = {
            name: inputs.get(re.search(r"inputs\.(\w+)", value)[1], "") for name, value in step.get("env", {}).items()
        }
        output += runner.run("bash", "-eo", "pipefail", "-c", step["run"], env=env | own)
        env |= dict(line.split("=", 1) for line in (temp / "ENV").read_text().splitlines())
        env["PATH"] = ":".join([*reversed((temp / "PATH").read_text().splitlines()), PATH])
    if not cache.exists():
        shutil.copytree(cached, cache, symlinks=True)
    return output, env


def test_the_action(image, program, cudapick, tmp_path):
    runner = Stage(image["build"].root, tmp_path / "runner")
    runner.folder = "/src"
    runner.run("rm", "-r", "sum", "/usr/local/bin/cudapick", "/opt/cudapick", "/root/.cache")
    inputs = {"package": wheel_of(program, runner.path(".")), "cuda": "13.0", "target": "sm_89\nsm_75 driver=580\n"}
    assert "nvidia-cuda-nvcc" in run_action(runner, inputs, tmp_path / "cache")[0]
    output, env = run_action(runner, inputs, tmp_path / "cache")
    assert "nvidia-cuda-nvcc" not in output
    for command in (["make", "-B"], ["cudapick", "run", "--", "make", "-B"]):
        runner.run(*command, env=env)
        assert cudapick.json("audit", runner.path("sum"))["binaries"][0]["sass"] == ["sm_75", "sm_89"]


def test_actionlint(tmp_path):
    (tmp_path / ".git").mkdir()
    workflows = tmp_path / ".github/workflows"
    workflows.mkdir(parents=True)
    shutil.copytree(ACTION, tmp_path / ".github/actions/cudapick")
    shutil.copy(ACTION / "workflow.yml", workflows)
    # actionlint looks into the steps of workflows only, so the action's are made one.
    action = yaml.safe_load((ACTION / "action.yml").read_text())
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-24.04", "steps": action["runs"]["steps"]}
    (workflows / "steps.yml").write_text(
        yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}})
    )
    subprocess.run([conda_program("actionlint", "actionlint")], cwd=tmp_path, check=True)
