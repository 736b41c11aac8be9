"""--target with snapshots and descriptions, as a flag, a variable and in a project file."""

import json
import os
import shutil

import fake_toolkits as fake
import parts
import pytest
from builder import choice_on_builder
from runner import Cudapick
from stand_in_driver import snapshot_of

real = pytest.mark.skipif(bool(parts.why_no_parts()), reason=parts.why_no_parts())


@pytest.fixture(scope="module")
def old_server(program, tmp_path_factory):
    return snapshot_of(Cudapick(program, tmp_path_factory.mktemp("server")), "old.json", "12.2", 75)


def edited(snapshot, file, **system):
    document = json.loads(snapshot.read_text())
    document["machine"]["system"] |= system
    file.write_text(json.dumps(document))
    return file


def test_a_snapshot_tells_the_c_libraries(old_server):
    system = json.loads(old_server.read_text())["machine"]["system"]
    assert f"glibc {system['glibc']}" == os.confstr("CS_GNU_LIBC_VERSION")
    assert system["runtime"]["glibcxx"].startswith("3.4.")


def test_targets_add_up_and_the_older_driver_decides(cudapick, old_server):
    assert choice_on_builder(cudapick) == ("13.0.88", [])
    assert choice_on_builder(cudapick, "--target", "sm_90 driver=580.95.05") == ("13.0.88", ["90"])
    assert choice_on_builder(cudapick, "--target", "sm_90", "--target", old_server) == ("12.4.131", ["75", "90"])


def test_a_snapshot_is_taken_as_people_save_and_name_it(cudapick, old_server, tmp_path):
    (tmp_path / "gpu node, old.json").write_bytes(old_server.read_text().replace("\n", "\r\n").encode("utf-16"))
    shutil.copy(old_server, cudapick.home / "sm_75.json")
    for name in ("gpu node, old.json", "~/sm_75.json", f"'{old_server}'"):
        assert choice_on_builder(cudapick, "--target", name) == ("12.4.131", ["75"])
    assert choice_on_builder(cudapick, "--target", "-", input=old_server.read_text()) == ("12.4.131", ["75"])


@pytest.mark.parametrize(
    "text",
    [
        'target = "sm_70 sm_80 driver=12.2"',
        "target = {arch = [70, 8.0], driver = 535}",
        '[target]\narch = "70,80"\ndriver = 12.2',
        '[[target]]\narch = 70\n[[target]]\narch = 80\ndriver = "13.0"',
    ],
)
def test_a_project_file_describes_its_machines(cudapick, tmp_path, text):
    fake.write(tmp_path / "cudapick.toml", text)
    assert choice_on_builder(cudapick) == ("12.4.131", ["70", "80"])
    assert choice_on_builder(cudapick, "--target", "sm_90") == ("13.0.88", ["90"])


@pytest.mark.parametrize("value", ["server.json", "/etc/passwd", "slurm:gpu"])
def test_a_project_file_names_no_file_or_partition(cudapick, tmp_path, value):
    fake.write(tmp_path / "cudapick.toml", f'target = "{value}"')
    assert "cudapick.toml:1: target" in cudapick(status=2).stderr


def test_bad_targets_are_refused_with_the_way_out(cudapick, old_server, tmp_path):
    fake.write(tmp_path / "notes.txt")
    document = json.loads(old_server.read_text())
    document["machine"]["driver"] = None
    fake.write(tmp_path / "login.json", json.dumps(document))
    other = "x86_64" if os.uname().machine == "aarch64" else "aarch64"
    for target, said in {
        "missing.json": "there is no file",
        "notes.txt": "is not a snapshot",
        "login.json": "shows no GPU",
        "sm_80 12.2": "`12.2` describes no GPU",
        "driver=new": "`driver=new` describes no GPU",
        f"{old_server},{other}": "two processors",
        edited(old_server, tmp_path / "pc.json", id="windows"): "another operating system",
    }.items():
        errors = cudapick("--target", target, status=2).stderr
        assert said in errors and "help:" in errors
    assert choice_on_builder(cudapick, "--target", "login.json", "--arch", "80") == ("13.0.88", ["80"])


@pytest.mark.slow
@real
def test_a_build_gets_the_targets_code_wherever_it_goes_and_is_checked(cudapick, old_server, tmp_path):
    cudapick.env["CUDAPICK_CUDA"] = str(parts.part("nvidia-12.4"))
    shutil.copy(old_server, tmp_path)
    fake.write(tmp_path / "inner/app.cu", "__global__ void kernel() {}\nint main() {}\n")
    script = f"cd inner && {cudapick.program} --json >answer.json && nvcc app.cu -o app"
    cudapick("run", "--", "sh", "-c", script, env={"CUDAPICK_TARGET": "old.json"}, status=0)
    assert json.loads((tmp_path / "inner/answer.json").read_text())["toolchain"]["architectures"] == ["75"]
    assert cudapick.json("audit", "inner/app")["binaries"][0]["sass"] == ["sm_75"]

    assert "runs on  GPU of old.json (sm_75)" in cudapick("audit", "--target", "old.json", "inner/app", status=0).stdout
    refusals = cudapick.json("audit", "--target", "sm_90,sm_75 driver=11.8", "inner/app")["findings"]
    assert [finding["code"] for finding in refusals] == ["no-kernel-image", "driver-too-old"]

    build = ["nvcc", "-gencode=arch=compute_60,code=sm_60", "inner/app.cu", "-o", "app"]
    assert "error[no-kernel-image]" in cudapick("run", "--target", "old.json", "--", *build, status=1).stderr
    cudapick("run", "--target", "old.json", "--arch", "native", "--", *build, status=0)
    assert cudapick.json("audit", "app")["binaries"][0]["sass"] == ["sm_75"]

    edited(old_server, tmp_path / "ancient.json", glibc="2.12")
    done = cudapick("run", "--target", "ancient.json", "--", "nvcc", "inner/app.cu", "-o", "app", status=1)
    assert "error[target-glibc-too-old]" in done.stderr
