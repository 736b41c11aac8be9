"""Kitware's own cmake.exe with its Visual Studio generators, as far as they go without a real MSBuild."""

import subprocess
from pathlib import Path, PureWindowsPath

import pytest
from wine_machine import HOME, PROGRAM, SHOW, codes, shown

pytestmark = pytest.mark.slow

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(probe LANGUAGES NONE)
foreach(name GENERATOR GENERATOR_INSTANCE VS_PLATFORM_TOOLSET VS_PLATFORM_TOOLSET_VERSION VS_PLATFORM_TOOLSET_CUDA
        VS_PLATFORM_TOOLSET_CUDA_CUSTOM_DIR VS_PLATFORM_TOOLSET_HOST_ARCHITECTURE TOOLCHAIN_FILE OWN_FILES)
  file(APPEND "${CMAKE_BINARY_DIR}/seen.txt" "${name}=${CMAKE_${name}}\\n")
endforeach()
if(WITH_CUDA)
  enable_language(CUDA)
endif()
"""


@pytest.fixture
def cmake_folder(real_tools):
    return real_tools("cmake-3")


@pytest.fixture
def project(windows, cmake_folder):
    windows.variables["Path"] += ";" + cmake_folder
    windows.write(HOME + r"\CMakeLists.txt", PROJECT)


def seen(windows, folder):
    lines = windows.path(rf"{HOME}\{folder}\seen.txt").read_text().splitlines()
    return {name.removeprefix("VS_PLATFORM_"): value for name, _, value in (line.partition("=") for line in lines)}


def forward(path):
    return path.replace("\\", "/")


def cuda_folder(facts):
    return forward(facts["TOOLSET_CUDA_CUSTOM_DIR"]).rstrip("/")


def test_community_2019_without_integration(windows, project):
    toolkit = windows.toolkit("11.8")
    root, customizations = windows.studio(2019, "Community", ["14.29.30133"])
    assert "No CUDA toolset found" in windows.shell("cmd /c cmake -B plain -DWITH_CUDA=ON", status=1).stderr

    windows("run", "--", "cmake", "-B", "steered")
    facts = seen(windows, "steered")
    assert (facts["GENERATOR_INSTANCE"], facts["TOOLSET"], facts["TOOLSET_CUDA"]) == (forward(root), "v142", "11.8")
    assert cuda_folder(facts) == forward(toolkit)
    assert facts["TOOLCHAIN_FILE"] == ""
    assert list(windows.files(customizations)) == ["masm.props"]

    windows("doctor", "--fix", "--yes")
    windows.shell("cmd /c cmake -B repaired")
    assert seen(windows, "repaired")["TOOLSET_CUDA"] == "11.8"


@pytest.mark.parametrize("way", ["directly", "through the shim", "by its path"])
def test_older_toolkit_and_toolset_with_the_builds_own_flags(windows, project, cmake_folder, way):
    older = windows.toolkit("11.8", r"C:\Outils (é)\CUDA 11.8")
    windows.toolkit("13.0")
    _, customizations = windows.studio(2022, "Community", ["14.44.35207", "14.39.33519"])
    windows.integrate("13.0", customizations)
    for name in ("toolchain", "before"):
        windows.write(rf"{HOME}\{name}.cmake", f"list(APPEND CMAKE_OWN_FILES {name})\n")
    flags = ["-B", "out", "-G", "Visual Studio 17 2022", "-Thost=x86", "-DCMAKE_PROJECT_INCLUDE_BEFORE=before.cmake"]
    program = cmake_folder + r"\cmake.exe" if way == "by its path" else "cmake"
    windows.write(HOME + r"\build.cmd", "@" + subprocess.list2cmdline([program, *flags]) + "\r\n")
    command = ["cmake", *flags] if way == "directly" else [r".\build.cmd"]

    done = windows("run", "--cuda", "11.8", "--", *command, env={"CMAKE_TOOLCHAIN_FILE": HOME + r"\toolchain.cmake"})
    assert "Warning" not in done.stderr
    facts = seen(windows, "out")
    assert (facts["TOOLSET"], facts["TOOLSET_CUDA"], facts["TOOLSET_HOST_ARCHITECTURE"]) == ("v143", "11.8", "x86")
    assert facts["TOOLSET_VERSION"].startswith("14.39")
    assert cuda_folder(facts) == forward(older)
    assert set(facts["OWN_FILES"].split(";")) == {"toolchain", "before"}

    windows.path(HOME + r"\out\seen.txt").unlink()
    windows.shell("cmd /c cmake out")
    assert seen(windows, "out") == facts | {"OWN_FILES": seen(windows, "out")["OWN_FILES"]}


def test_the_builds_generator_and_toolset_are_pins(windows, project):
    older = windows.toolkit("11.8")
    windows.toolkit("13.0")
    root, _ = windows.studio(2019, "Community", ["14.29.30133"])
    windows.studio(2022, "Community", ["14.44.35207"])
    windows("run", "--", "cmake", "-B", "one", "-G", "Visual Studio 16 2019")
    assert (seen(windows, "one")["GENERATOR_INSTANCE"], seen(windows, "one")["TOOLSET_CUDA"]) == (forward(root), "13.0")

    windows("run", "--", "cmake", "-B", "two", "-T", "cuda=11.8")
    facts = seen(windows, "two")
    assert (facts["GENERATOR"], cuda_folder(facts)) == ("Visual Studio 16 2019", forward(older))

    done = windows("run", "--cuda", "11.8", "--", "cmake", "-B", "three", "-T", "v143", status=1)
    assert "msvc-unsupported" in done.stderr
    assert "-T v143" in done.stderr


def test_the_cmake_package_steers_the_generator_too(windows, project):
    older = windows.toolkit("11.8")
    windows.toolkit("13.0")
    windows.studio(2022, "Community", ["14.44.35207", "14.39.33519"])
    for file in (Path(__file__).parent.parent.parent / "cmake/package").iterdir():
        text = file.read_text().replace("@program_from_package@", "../cudapick.exe")
        windows.write(rf"{PureWindowsPath(PROGRAM).parent}\package\{file.name.removesuffix('.in')}", text)
    command = subprocess.list2cmdline(
        ["cmake", "-DCUDAPICK_CUDA=11.8", rf"-DCudaPick_DIR={PureWindowsPath(PROGRAM).parent}\package"]
    )
    call = "find_package(CudaPick REQUIRED)\n"

    windows.write(HOME + r"\CMakeLists.txt", PROJECT.replace("project(", call + "project("))
    windows.shell(f"cmd /c {command} -B early")
    facts = seen(windows, "early")
    assert (cuda_folder(facts), facts["TOOLSET_VERSION"][:5]) == (forward(older), "14.39")

    windows.write(HOME + r"\CMakeLists.txt", PROJECT + call)
    errors = windows.shell(f"cmd /c {command} -B late", status=1).stderr
    assert "before the first project()" in " ".join(errors.split())


def test_repair_fills_the_folder_of_the_toolset_that_fits(windows, project, real_tools):
    windows.toolkit("13.0")
    root, newest = windows.studio(2026, "Community", ["14.50.35717", "14.44.35207"])
    windows("doctor", "--fix", "--yes")
    assert "CUDA 13.0.props" in windows.files(root + r"\MSBuild\Microsoft\VC\v170\BuildCustomizations")
    assert list(windows.files(newest)) == ["masm.props"]
    (warning,) = windows.json("doctor")["findings"]
    assert "`-T v143,version=14.44.35207`" in warning["remedy"]

    windows.shell(rf"{real_tools('cmake-4')}\cmake.exe -B out -T v143,version=14.44.35207")
    assert seen(windows, "out")["TOOLSET_CUDA"] == "13.0"


def test_a_cmake_that_does_not_know_the_newest_visual_studio(windows, project, real_tools):
    windows.toolkit("13.2")
    windows.studio(2026, "Community", ["14.50.35717"])
    windows.studio(2022, "Community", ["14.44.35207"])
    windows("run", "--", "cmake", "-B", "older")
    assert seen(windows, "older")["GENERATOR"] == "Visual Studio 17 2022"

    windows.variables["Path"] += ";" + real_tools("ninja")
    windows("run", "--host", "vs2026", "--", "cmake", "-B", "named")
    assert seen(windows, "named")["GENERATOR"] == "Ninja"


def test_a_build_for_visual_studio_with_a_toolkit_that_has_no_msbuild_files(windows, project, cmake_folder, real_tools):
    windows.toolkit("13.0", integration=False)
    windows.studio(2022, "Community", ["14.44.35207"])
    assert shown(windows("run", "--", SHOW))[1]["CMAKE_GENERATOR"] == "NMake Makefiles"

    windows.variables["Path"] += ";" + real_tools("ninja")
    windows("run", "--", "cmake", "-B", "out", "-A", "x64", "-T", "host=x64")
    assert seen(windows, "out")["GENERATOR"] == "Ninja Multi-Config"
    windows("run", "--", "cmd", "/c", cmake_folder + r"\cmake.exe -B by-path -A x64")
    assert seen(windows, "by-path")["GENERATOR"] == "Ninja"


def test_condas_activation_for_a_visual_studio_that_is_absent(windows, project, conda_part):
    windows.toolkit("12.4")
    windows.studio(2019, "Community", ["14.29.30133"])
    (script,) = conda_part("activation").glob("etc/conda/activate.d/*.bat")
    windows.place(HOME + r"\activate.bat", script)
    done = windows.script("call activate.bat >nul 2>&1", "@echo off", "set CMAKE_GEN", '"%TOOL%" run -- cmake -B out')
    assert "CMAKE_GENERATOR=Visual Studio 17 2022" in done.stdout
    facts = seen(windows, "out")
    assert (facts["GENERATOR"], facts["TOOLSET"]) == ("Visual Studio 16 2019", "v142")
    assert "Warning" not in done.stderr


def test_the_default_of_the_platform_toolset_outranks_the_general_one(windows, project):
    windows.toolkit("12.4")
    root, _ = windows.studio(2022, "Community", ["14.44.35207", "14.38.33130"])
    windows.write(root + r"\VC\Auxiliary\Build\Microsoft.VCToolsVersion.v143.default.txt", "14.38.33130\r\n")
    assert windows.json()["toolchain"]["host"]["version"] == "14.38.33130"

    windows.write(HOME + r"\CMakeLists.txt", PROJECT + "add_custom_target(app)\n")
    windows("run", "--host", "msvc-14.44", "--", "cmake", "-B", "out")
    assert "<VCToolsVersion>14.44.35207<" in windows.path(HOME + r"\out\app.vcxproj").read_text()


def write_tracking_logs(windows, toolkit_of):
    """As MSBuild leaves them for a target with one CUDA source and two of C++."""
    folder, program = HOME + r"\out\app.dir\Release", HOME + r"\out\Release\app.exe"
    objects = [rf"{folder}\{name}.obj" for name in ("kernel", "main", "plain")]
    kernel, main, plain = (rf"{HOME}\{name}" for name in ("kernel.cu", "main.cpp", "plain.cpp"))
    logs = {
        "CudaCompile.read.1u": ["^" + kernel, toolkit_of["kernel"] + r"\include\cuda_runtime_api.h"],
        "CudaCompile.write.1u": ["^" + kernel, objects[0]],
        "CL.read.1": ["^" + main, toolkit_of["main"] + r"\include\cuda_runtime_api.h", "^" + plain, r"C:\stdio.h"],
        "CL.write.1": [f"^{main}|{plain}", *objects[1:], folder + r"\vc143.pdb"],
        "link.read.1": ["^" + "|".join(objects), toolkit_of["link"] + r"\lib\x64\cudart_static.lib", *objects],
        "link.write.1": ["^" + "|".join(objects), program],
    }
    for name, lines in logs.items():
        windows.write(rf"{folder}\app.tlog\{name}.tlog", "\r\n".join(lines).upper() + "\r\n", "utf-16")
    for file in [*objects, program]:
        windows.write(file, "built")


def test_what_msbuild_used_is_read_from_its_tracking_logs(windows, project):
    older, newer = windows.toolkit("12.4"), windows.toolkit("13.0")
    windows.studio(2022, "Community", ["14.44.35207"])
    windows("run", "--", "cmake", "-B", "out")
    alike = dict.fromkeys(["kernel", "main", "link"], newer)
    write_tracking_logs(windows, alike)
    assert codes(windows.json("audit", "out")) == []

    for step, named in {"main": "main.obj", "link": "cudart_static.lib"}.items():
        write_tracking_logs(windows, alike | {step: older})
        done = windows("audit", "out", status=1)
        assert "toolkits-mixed" in done.stdout + done.stderr
        assert named in done.stdout + done.stderr
        assert "plain.obj" not in done.stdout + done.stderr


def test_a_mixed_visual_studio_build_fails_until_it_is_mended(windows, project):
    older, newer = windows.toolkit("12.4"), windows.toolkit("13.0")
    windows.studio(2022, "Community", ["14.44.35207"])
    windows("run", "--", "cmake", "-B", "out")
    write_tracking_logs(windows, {"kernel": newer, "main": older, "link": newer})
    build = windows.path(HOME + r"\out\msbuild.cmd")
    build.write_text("@echo built> out\\Release\\app.exe\r\n")
    command = ["run", "--", r"out\msbuild.cmd", r"out\probe.sln"]
    assert "toolkits-mixed" in windows(*command, status=1).stderr
    build.write_text("@echo up to date\r\n")
    assert "toolkits-mixed" in windows(*command, status=1).stderr

    write_tracking_logs(windows, dict.fromkeys(["kernel", "main", "link"], newer))
    windows(*command)
