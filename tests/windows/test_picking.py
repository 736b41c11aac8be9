import pytest
from wine_machine import HOME, INSTALLER, MACHINE_VARIABLES, SHOW, SYSTEM_PATH, codes, shown

pytestmark = pytest.mark.slow


def parts(answer):
    toolchain = answer["toolchain"]
    assert toolchain["verdict"] == "works"
    return toolchain["toolkit"]["root"], toolchain["host"]["version"]


def test_build_tools_on_another_drive(windows):
    toolkit = windows.toolkit("12.4", r"G:\Outils (é)\工具😀")
    root, _ = windows.studio(2022, "BuildTools", ["14.40.33807"], root=r"G:\VS_BuildTools")
    answer = windows.json()
    assert parts(answer) == (toolkit, "14.40.33807")
    assert answer["toolchain"]["host"]["cxx"] == root + r"\VC\Tools\MSVC\14.40.33807\bin\Hostx64\x64\cl.exe"
    assert codes(answer) == []

    windows.path(INSTALLER + r"\vswhere.exe").unlink()
    assert parts(windows.json()) == (toolkit, "14.40.33807")


def test_shell_without_the_users_variables(windows):
    windows.toolkit("13.0")
    older = windows.toolkit("12.4", r"G:\cuda")
    windows.studio(2022, "Community", ["14.40.33807"])
    bare = {"CUDA_PATH": None, "CUDA_PATH_V12_4": None, "CUDA_PATH_V13_0": None, "Path": SYSTEM_PATH}
    answer = windows.json(env=bare)
    assert parts(answer)[0] == older
    assert [(finding["code"], finding["severity"]) for finding in answer["findings"]] == [("stale-shell", "note")]

    # The remembered answer rests on the registry too.
    newer = windows.variables["CUDA_PATH_V13_0"]
    windows.save((MACHINE_VARIABLES, "CUDA_PATH", newer))
    assert parts(windows.json(env=bare))[0] == newer
    assert parts(windows.json("--cuda", "12.4", env=bare))[0] == older


def test_older_toolset_beside_one_that_the_toolkit_refuses(windows):
    toolkit = windows.toolkit("12.1")
    windows.studio(2022, "Community", ["14.40.33807", "14.39.33519"])
    answer = windows.json()
    assert parts(answer) == (toolkit, "14.39.33519")
    assert [rejected["code"] for rejected in answer["rejected"]] == ["msvc-unsupported"]

    refusal = windows.json("--host", "msvc-14.40", status=1)["findings"][0]
    assert refusal["code"] == "msvc-unsupported"
    assert "14.39.33519" in refusal["remedy"]


@pytest.mark.parametrize(
    ("release", "year", "toolsets", "added"),
    [
        ("12.1", 2022, ["14.44.35207"], ["Component.VC.14.39.17.9.x86.x64"]),
        ("12.1", 2026, ["14.50.35717"], ["ComponentGroup.VC.Tools.142.x86.x64"]),
        (
            "13.0",
            2026,
            [],
            ["ComponentGroup.VC.Tools.143.x86.x64", "Component.VC.Tools.x86.x64", "Component.Windows11SDK.22621"],
        ),
    ],
)
def test_refusal_gives_the_command_that_adds_a_toolset(windows, release, year, toolsets, added):
    windows.toolkit(release)
    root, _ = windows.studio(year, "Community", toolsets)
    flags = " ".join(f"--add Microsoft.VisualStudio.{name}" for name in added)
    assert f"""setup.exe" modify --installPath '{root}' {flags}`""" in windows.json(status=1)["findings"][0]["remedy"]


def test_refusal_without_any_visual_studio(windows):
    windows.toolkit("11.8")
    remedy = windows.json(status=1)["findings"][0]["remedy"]
    assert "`winget install --id Microsoft.VisualStudio.2022.BuildTools" in remedy
    assert "--add Microsoft.VisualStudio.Component.VC.14.39.17.9.x86.x64" in remedy


def test_standard_library_gate(windows):
    windows.toolkit("12.4")
    root, _ = windows.studio(2022, "Community", ["14.44.35207", "14.40.33807"])
    header = windows.path(root + r"\VC\Tools\MSVC\14.44.35207\include\yvals_core.h")
    header.write_text(header.read_text().replace("< 4", "< 6"))
    answer = windows.json()
    assert parts(answer)[1] == "14.40.33807"
    assert answer["rejected"][0]["code"] == "msvc-stl-rejects-cuda"
    assert "12.6" in answer["rejected"][0]["reason"]


def test_toolset_that_passes_both_gates_and_fails_the_trial(windows):
    windows.toolkit("11.8")
    toolsets = ["14.29.30037", "14.28.29910", "14.27.29110"]
    root, _ = windows.studio(2019, "Community", toolsets, broken=toolsets[:1])
    include = windows.path(root + r"\VC\Tools\MSVC\14.28.29910\include")
    include.rename(include.with_name("gone"))
    answer = windows.json()
    assert parts(answer)[1] == "14.27.29110"
    reasons = [rejected["reason"] for rejected in answer["rejected"]]
    assert "xutility" in reasons[0]
    assert "Toolset directory for version" in reasons[1]


def test_every_visual_studio_is_listed_and_can_be_named(windows):
    windows.toolkit("13.2")
    older = windows.toolkit("11.8", HOME + r"\miniconda3\envs\old\Library", by_installer=False, integration=False)
    windows.write(HOME + r"\miniconda3\envs\old\conda-meta\history", "")
    windows.toolkit("13.0", HOME + r"\venv\Lib\site-packages\nvidia\cu13", by_installer=False, integration=False)
    toolsets = {2017: "14.16.27023", 2019: "14.29.30133", 2022: "14.44.35207", 2026: "14.51.36014"}
    for year, toolset in toolsets.items():
        windows.studio(year, "BuildTools" if year % 2 else "Professional", [toolset])
    listing = windows.json("list", env={"VIRTUAL_ENV": HOME + r"\venv"})
    assert {toolkit["layout"]: len(toolkit["admits"]) for toolkit in listing["toolkits"]} == {
        "wheels": 2,
        "nvidia": 3,
        "conda": 2,
    }
    assert sorted(compiler["version"] for compiler in listing["compilers"]) == list(toolsets.values())
    assert parts(windows.json())[1] == toolsets[2026]
    assert parts(windows.json("--host", "vs2017")) == (older, toolsets[2017])

    _, variables = shown(windows("run", "--cuda", "11.8", "--", SHOW))
    assert variables["CMAKE_GENERATOR"] == "NMake Makefiles"
    assert "Müller" not in windows("snapshot").stdout


def test_variable_as_people_type_it(windows):
    older = windows.toolkit("11.8")
    windows.toolkit("12.4")
    windows.studio(2019, "Community", ["14.29.30133"])
    answer = windows.json(env={"CUDA_PATH": None, "cuda_path": f'"{older}\\bin\\" '})
    assert parts(answer)[0] == older
    assert codes(answer) == ["cuda-home-malformed"]
    answer = windows.json("--cuda", older.lower().replace("\\", "/"))
    assert parts(answer)[0].lower() == older.lower()
    assert len(windows.json("list", env={"CUDA_HOME": older.upper()})["toolkits"]) == 2


def test_cudnn_in_versioned_folders(windows):
    windows.toolkit("12.4")
    windows.studio(2022, "Community", ["14.40.33807"])
    cudnn = r"C:\Program Files\NVIDIA\CUDNN\v9.4"
    windows.cudnn(cudnn, ["11.8", "12.6"])
    other_first = {"Path": rf"{cudnn}\bin\11.8;{windows.variables['Path']}"}
    library = windows.json("--with", "cudnn", env=other_first)["toolchain"]["libraries"]["cudnn"]
    assert (library["version"], library["cuda"]) == ("9.4.0", "12")
    assert (library["include_dir"], library["library"]) == (
        cudnn + r"\include\12.6",
        cudnn + r"\lib\12.6\x64\cudnn.lib",
    )

    _, variables = shown(windows("run", "--with", "cudnn", "--", SHOW, env=other_first))
    path = variables["PATH"].split(";")
    assert path.index(cudnn + r"\bin\12.6") < path.index(cudnn + r"\bin\11.8")
    assert windows.files(variables["CUDNN_ROOT"])["include/cudnn.h"] == b"// for 12.6"

    windows.path(cudnn + r"\bin\12.6\cudnn64_9.dll").unlink()
    assert windows.json("--with", "cudnn", status=1)["toolchain"] is None


def test_a_foreign_header_is_seen_through_an_italian_cl(windows):
    older = windows.toolkit("12.4", r"G:\copy", by_installer=False)
    windows.path(older + r"\bin\nvcc.exe").unlink()
    windows.toolkit("12.4")
    root, _ = windows.studio(2022, "Community", ["14.40.33807"])
    windows.write(root + r"\VC\Tools\MSVC\14.40.33807\prefix.txt", "Nota: file incluso  ")
    refusal = windows.json(env={"CL": rf"/I{older}\include"}, status=1)["findings"][0]
    assert refusal["code"] == "toolkits-mixed"
    assert older in refusal["message"]


def test_gpus_are_asked_for_again_after_a_restart(windows):
    driver = r"C:\windows\system32\nvcuda.dll"
    key = MACHINE_VARIABLES.replace("Environment", r"Memory Management\PrefetchParameters")
    windows.place(driver, windows.wine.folder / "nvcuda.dll")
    try:
        for boot, architecture in enumerate([75, 86]):
            windows.write(r"C:\gpu\architecture.txt", str(architecture))
            windows.save((key, "BootId", boot))
            assert f"sm_{architecture}" in windows("list").stdout
    finally:
        windows.path(driver).unlink()
