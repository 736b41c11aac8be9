"""Everything about a library follows from its row in the catalogue."""

import subprocess

import fake_toolkits as fake


def test_cutensor_is_found_in_its_wheel_and_known_to_every_command(cudapick, tmp_path):
    prefix = tmp_path / "venv/lib/python3.11/site-packages/cutensor"
    macros = "#define CUTENSOR_MAJOR 2\n#define CUTENSOR_MINOR 2\n#define CUTENSOR_PATCH 0\n"
    fake.write(prefix / "include/cutensor.h", macros)
    source = fake.write(prefix / "lib/built.c", 'const char* banner = "Cuda compilation tools, release 12.8, V12.8";')
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", prefix / "lib/libcutensor.so.2"], check=True)

    found = cudapick.json("list", env={"VIRTUAL_ENV": tmp_path / "venv"})["libraries"]
    (copy,) = [library for library in found if library["name"] == "cutensor"]
    assert (copy["version"], copy["cuda"], copy["defects"]) == ("2.2.0", "12.8", [])

    newer = fake.nvidia(tmp_path / "cuda", "13.0.88")
    refusal = cudapick.json("--cuda", newer, "--with", "cutensor", env={"CUTENSOR_ROOT": prefix})["findings"][0]
    assert refusal["code"] == "cutensor-mismatch"
    assert "cudapick install --cuda 13.0 --with cutensor" in refusal["remedy"]

    log = "a.cu:1:10: fatal error: cutensor.h: No such file or directory"
    (finding,) = cudapick.json("explain", "--log-only", log)["findings"]
    assert finding["code"] == "cutensor-not-found"
    assert "--with cutensor" in finding["remedy"]
