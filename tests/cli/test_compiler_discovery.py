"""Which compilers and toolkits the variables and modules lead to, on made-up trees."""

import shutil

import fake_toolkits as fake
import pytest


def origins_by_root(cudapick, **env):
    toolkits = cudapick.json("list", env=env)["toolkits"]
    return {entry["root"]: [origin["source"] for origin in entry["origins"]] for entry in toolkits}


def test_modules_inside_classes_and_under_other_names(cudapick, tmp_path):
    names = ["system/CUDA/12.4.lua", "cuda-toolkit/12.4", "cuda12.4/toolkit/12.4.1", "sitewide/nvidia/cuda/12.4"]
    roots = [fake.nvidia(tmp_path / f"software/{index}") for index in range(len(names))]
    for name, root in zip(names, roots, strict=True):
        fake.write(tmp_path / "modules" / name, f"#%Module\nprepend-path PATH {root}/bin\n")
    stray = fake.nvidia(tmp_path / "software/stray")
    fake.write(tmp_path / "modules/bio/barracuda/1.0", f"#%Module\nprepend-path PATH {stray}/bin\n")
    found = origins_by_root(cudapick, MODULEPATH=tmp_path / "modules")
    assert [found.get(str(root)) for root in roots] == [["module " + name.removesuffix(".lua")] for name in names]
    assert str(stray) not in found


@pytest.mark.parametrize("ending", ["", " -ccbin clang++"])
def test_a_toolkit_under_a_folder_named_after_clang(cudapick, tmp_path, ending):
    root = fake.nvidia(tmp_path / "clang17/cuda")
    assert origins_by_root(cudapick, CUDACXX=f"{root}/bin/nvcc{ending}")[str(root)] == ["CUDACXX"]


@pytest.mark.parametrize(("command", "is_seen_through"), [("${MPICH_CXX:-g++}", True), ("g++", False)])
def test_only_an_mpi_wrapper_that_can_be_steered_is_seen_through(cudapick, tmp_path, command, is_seen_through):
    body = f'[ "$1" = -show ] && exec echo {command} -lmpi\nexec {command} "$@"'
    wrapper = fake.script(tmp_path / "mpi/mpicxx", body)
    compilers = cudapick.json("list", env={"CUDAHOSTCXX": wrapper})["compilers"]
    (named,) = [entry for entry in compilers if "CUDAHOSTCXX" in [origin["source"] for origin in entry["origins"]]]
    assert (named["cxx"] != str(wrapper)) == is_seen_through


def test_a_project_file_names_no_program_as_the_compiler(cudapick, tmp_path):
    fake.write(tmp_path / "cudapick.toml", 'compiler = "./clang++"\n')
    assert "never programs" in cudapick(status=2).stderr


@pytest.mark.skipif(not shutil.which("clang++-14"), reason="there is no Clang")
def test_probing_clang_leaves_no_temporary_file(cudapick, tmp_path):
    (tmp_path / "temporary").mkdir()
    compilers = cudapick.json("list", env={"TMPDIR": tmp_path / "temporary"})["compilers"]
    assert [entry for entry in compilers if entry["family"] == "clang" and entry["default_architecture"] > 0]
    assert list((tmp_path / "temporary").iterdir()) == []
