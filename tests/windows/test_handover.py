import json
import subprocess

import pytest
from wine_machine import HOME, PROGRAM, SHOW, shown

pytestmark = pytest.mark.slow


@pytest.fixture
def two_toolkits(windows):
    older = windows.toolkit("11.8", r"C:\Outils (é)\CUDA 11.8")
    windows.toolkit("13.0")
    root, _ = windows.studio(2022, "Community", ["14.44.35207", "14.39.33519"])
    return older, root + r"\VC\Tools\MSVC"


def test_older_toolkit_from_the_default_developer_shell(windows, two_toolkits):
    older, toolsets = two_toolkits
    _, developer = shown(windows("run", "--", SHOW))
    assert developer["VCTOOLSVERSION"] == "14.44.35207"
    names = ["VSINSTALLDIR", "VCTOOLSINSTALLDIR", "VCTOOLSVERSION", "VSCMD_VER", "VSCMD_ARG_TGT_ARCH", "INCLUDE", "LIB"]
    shell = {name: developer[name] for name in names} | {"Path": developer["PATH"], "http_proxy": "kept"}
    shell["INCLUDE"] += rf";{windows.variables['CUDA_PATH']}\include;C:\zlib"

    done = windows("run", "--cuda", "11.8", "--", SHOW, env=shell)
    _, variables = shown(done)
    assert "Found CUDA Toolkit v11.8.89 (using MSVC 14.39.33519)" in done.stderr
    assert {variables[name] for name in ("CUDA_PATH", "CUDA_HOME", "CUDA_PATH_V11_8")} == {older}
    assert variables["INCLUDE"].split(";") == [toolsets + r"\14.39.33519\include", older + r"\include", r"C:\zlib"]
    assert variables["PATH"].startswith(older + r"\bin;")
    assert "14.44" not in variables["PATH"] + variables["LIB"]
    assert (variables["VCTOOLSVERSION"], variables["DISTUTILS_USE_SDK"]) == ("14.39.33519", "1")
    assert "variable http_proxy=kept" in done.stdout


def test_arguments_and_status_reach_programs_and_batch_files(windows, two_toolkits):
    words = ["two words", "", "C:\\dir (x86)\\", "a&b|c", "é工", "%PATH%", "-DA=b", "fail"]
    assert shown(windows("run", "--", SHOW, *words, 'a"b\\"', status=42))[0] == [*words, 'a"b\\"']

    folder = HOME + r"\my scripts (1)"
    windows.place(folder + r"\show.exe")
    for name in ("build.bat", "make.cmd"):
        windows.write(rf"{folder}\{name}", '@"%~dp0show.exe" %*\r\n')
    words.remove("%PATH%")  # Wine's cmd expands what %* gives again, and Windows' does not.
    assert shown(windows("run", "--", folder + r"\build.bat", *words, status=42))[0] == words
    on_path = {"Path": f'{windows.variables["Path"]};"{folder}"'}
    assert shown(windows("run", "--", "MAKE", "all", env=on_path))[0] == ["all"]
    assert "line break" in windows("run", "--", "make", "a\nb", env=on_path, status=2).stderr
    errors = windows("run", "--", "make all && make test", status=127).stderr
    assert "no such program" in errors
    assert "cudapick run -- cmd /c" in errors


def test_env_for_cmd_and_its_undoing(windows, two_toolkits):
    older, _ = two_toolkits
    windows.variables["Path"] += ";C:\\R&D (new)" + ";C:\\long" * 300
    windows.place(HOME + r"\show.exe")
    windows.write(
        HOME + r"\session.cmd",
        '@echo off\r\n"%TOOL%" env --shell cmd --cuda 11.8 > on.cmd\r\ncall on.cmd\r\nshow\r\necho ===\r\n'
        '"%TOOL%" env --shell cmd --undo > off.cmd\r\ncall off.cmd\r\nshow\r\n',
    )
    done = windows.shell("cmd /c session.cmd", env={"TOOL": PROGRAM})
    during, done.stdout = done.stdout.split("===")
    after = shown(done)[1]
    done.stdout = during
    during = shown(done)[1]
    assert (during["CUDA_PATH"], during["VCTOOLSVERSION"]) == (older, "14.39.33519")
    assert windows.variables["Path"] in during["PATH"]
    assert during["PATH"].endswith(r"\CMake\bin")
    assert (after["PATH"], after["CUDA_PATH"]) == (windows.variables["Path"], windows.variables["CUDA_PATH"])
    assert not {"VCTOOLSVERSION", "CUDAPICK_STATE", "CUDAPICK_STATE_2", "INCLUDE"} & after.keys()


def test_real_powershell_reads_env(windows, two_toolkits, conda_part):
    older, _ = two_toolkits
    windows.variables["Path"] += r";C:\it's $here `(1)’"
    script = windows("env", "--cuda", "11.8").stdout
    assert script.isascii()
    command = "$input | Invoke-Expression; ConvertTo-Json @($env:CUDA_PATH, $env:PATH) -EscapeHandling EscapeNonAscii"
    quiet = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    prefix = conda_part("powershell")
    variables = {"HOME": str(windows.wine.folder), "DOTNET_ROOT": str(prefix / "lib/dotnet"), **quiet}
    powershell = [prefix / "bin/pwsh", "-NoProfile", "-Command", command]
    variables["PATH"] = f"{prefix}/lib/dotnet:/usr/bin:/bin"
    root, path = json.loads(subprocess.check_output(powershell, input=script, text=True, env=variables))
    assert root == older
    assert windows.variables["Path"] in path
    assert "cudapick run" in windows("env", "--shell", "bash", status=2).stderr


def test_vcvarsall_leaves_other_tools_variables_alone(windows, two_toolkits):
    _, variables = shown(windows("run", "--", SHOW, env={"VCPKG_ROOT": r"C:\vcpkg"}))
    assert variables["VCPKG_ROOT"] == r"C:\vcpkg"
    assert "PLATFORM" not in variables


def test_condas_folders_reach_the_build(windows):
    windows.studio(2022, "Community", ["14.44.35207"])
    root = windows.toolkit("12.4", HOME + r"\env\Library", by_installer=False, integration=False)
    windows.write(HOME + r"\env\conda-meta\history", "")
    windows.write(root + r"\include\targets\x64\thrust\version.h", "")
    for name in ("cudart.lib", "cudart_static.lib"):
        windows.path(rf"{root}\lib\x64\{name}").rename(windows.path(rf"{root}\lib\{name}"))
    _, variables = shown(windows("run", "--", SHOW, env={"CONDA_PREFIX": HOME + r"\env"}))
    assert root + r"\lib" in variables["LIB"].split(";")
    assert root + r"\include\targets\x64" in variables["INCLUDE"].split(";")
