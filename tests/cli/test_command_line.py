import json
import shutil
import subprocess
from pathlib import Path

import fake_toolkits as fake
import pytest

H100 = Path(__file__).parent.parent / "data/snapshots/h100-driver-13.0.json"


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["lsit"], "did you mean `list`?"),
        (["--cdua", "12"], "did you mean `--cuda`?"),
        (["make"], "cudapick run -- make"),
        (["run"], "cudapick run -- COMMAND"),
        (["--cuda", "twelve"], "12.4"),
        (["--std", "18"], "17"),
        (["--arch", "ampere"], "sm_86"),
        (["--with", "cudnn:static"], "shared"),
        (["--disable", "veiw"], "did you mean `view`?"),
        (["env", "--shell", "bsh"], "did you mean"),
        (["--from", "missing.json"], "No such file"),
    ],
)
def test_bad_usage_names_the_way_out(cudapick, arguments, hint):
    done = cudapick(*arguments, status=2)
    assert hint in done.stderr
    assert done.stdout == ""


def test_json_is_printed_on_failure_too(cudapick):
    for arguments, status in ((["--cuda", "1.0"], 1), (["--nonsense"], 2)):
        answer = json.loads(cudapick("--json", *arguments, status=status).stdout)
        assert (answer["schema"], answer["toolchain"], answer["findings"][0]["severity"]) == (1, None, "error")


def test_a_bad_variable_is_named(cudapick):
    assert "CUDAPICK_STD=new" in cudapick(env={"CUDAPICK_STD": "new"}, status=2).stderr


def test_colour_is_asked_for_or_absent(cudapick):
    assert "\033[" not in cudapick("--help").stdout
    assert "\033[" in cudapick("--help", env={"FORCE_COLOR": 1}).stdout
    assert "\033[" not in cudapick("--help", env={"FORCE_COLOR": 1, "NO_COLOR": 1}).stdout


def test_bash_completes_commands_options_and_values(cudapick):
    script = cudapick("completions", "bash").stdout

    def complete(*words):
        call = f"COMP_WORDS=(cudapick {' '.join(words)}); COMP_CWORD={len(words)}; _cudapick cudapick {words[-1]} {('cudapick', *words)[-2]}"
        return subprocess.check_output(["bash", "-c", f'{script}\n{call}; echo "${{COMPREPLY[@]}}"'], text=True).split()

    assert complete("sn") == ["snapshot"]
    assert complete("run", "--dr") == ["--dry-run"]
    assert complete("run", "--with", "nc") == ["nccl"]


@pytest.mark.skipif(not (shutil.which("fish") and shutil.which("zsh")), reason="needs fish and zsh")
def test_fish_and_zsh_take_their_completions(cudapick):
    asked = f"{cudapick.program} completions fish | source; complete -C 'cudapick env --shell p'"
    assert subprocess.check_output(["fish", "--no-config", "-c", asked], text=True).startswith("powershell\t")
    subprocess.run(["zsh", "-n"], input=cudapick("completions", "zsh").stdout, text=True, check=True)


def test_a_snapshot_holds_no_name_and_no_other_variable(cudapick):
    root = fake.nvidia(cudapick.home / "kits/zelda/cuda", gcc=99)
    env = {"CUDA_HOME": root, "USER": "zelda", "API_TOKEN": "hunter2"}
    text = cudapick("snapshot", env=env, status=0).stdout
    assert not any(secret in text for secret in ("zelda", "hunter2", str(cudapick.home)))
    toolchain = cudapick.json("--from", "-", input=text)["toolchain"]
    assert (toolchain["toolkit"]["root"], toolchain["verdict"]) == ("/home/user/kits/user/cuda", "unproved")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_real_gpu_machine_replays_however_it_was_saved(cudapick, tmp_path, encoding):
    (tmp_path / "saved.json").write_text(H100.read_text().replace("\n", "\r\n"), encoding=encoding)
    toolchain = cudapick.json("--from", "saved.json", "--arch", "native", "--with", "cudnn,nccl")["toolchain"]
    assert toolchain["toolkit"]["version"].startswith("13.0.")
    assert toolchain["architectures"] == ["90"]
    assert {name: library["cuda"] for name, library in toolchain["libraries"].items()} == {"cudnn": "13", "nccl": "13"}


def test_a_snapshot_may_keep_the_fence_of_a_bug_report(cudapick):
    assert "v13.0." in cudapick("--from", "-", input=f"```json\n{H100.read_text()}```\n", status=0).stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "nested"),
        ("[" + "0," * 1_100_000, "million"),
        ('{"schema": 1, "machine": {"toolkits": 3}}', "not a snapshot"),
        ('{"schema": 99, "machine": {}}', "newer cudapick"),
        ("", "not a snapshot"),
    ],
    ids=["deep", "long", "wrong-type", "future", "empty"],
)
def test_a_bad_snapshot_is_refused_with_the_cause(cudapick, text, cause):
    assert cause in cudapick("--from", "-", input=text, status=2).stderr


def test_the_debug_log_says_why_the_cache_missed(cudapick, tmp_path):
    root = fake.nvidia(tmp_path / "cuda")
    settings = {"CUDAPICK_LOG": "debug", "CUDA_HOME": root}
    assert "is not in the cache" in cudapick("list", env=settings).stderr
    fake.write(root / "bin/nvcc.profile", fake.NVIDIA_PROFILE + "\n")
    assert f"is stale: {root}/bin/nvcc.profile has changed" in cudapick("list", env=settings).stderr
    assert "debug:" not in cudapick("list", env={"CUDA_HOME": root}).stderr
