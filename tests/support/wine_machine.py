"""A Windows machine under Wine, with installations laid out as the real ones are and stand-ins for their programs."""

import json
import os
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

CUDA = r"C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA"
INSTALLER = r"C:\Program Files (x86)\Microsoft Visual Studio\Installer"
RECORDS = r"C:\ProgramData\Microsoft\VisualStudio\Packages\_Instances"
SDK = r"C:\Program Files (x86)\Windows Kits\10"
HOME = r"C:\users\Zoë Müller"
PROGRAM = r"C:\Tools (ü)\cudapick.exe"
PYTHON = r"C:\Python"
SHOW = r"C:\Tools (ü)\show.exe"
MACHINE_VARIABLES = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\Session Manager\Environment"
TOOLKITS_KEY = r"HKEY_LOCAL_MACHINE\SOFTWARE\NVIDIA Corporation"
SYSTEM_PATH = r"C:\windows\system32;C:\windows"
MSVC_BOUNDS = {"11.8": (1910, 1939), "12.1": (1910, 1939), "12.4": (1910, 1949), "13.0": (1920, 1949)}
MSVC_BOUNDS["13.2"] = (1920, 1959)
TARGET_FOLDERS = {"v141": "v150", "v142": "v160", "v143": "v170", "v145": "v180"}
STUDIOS = {2017: "15.9.28307.2094", 2019: "16.11.34931.43", 2022: "17.10.35013.160", 2026: "18.0.11205.157"}

VCVARSALL = r"""@echo off
set "wanted=%~2"
if "%wanted%"=="-vcvars_ver" set "wanted=%~3"
if "%wanted%"=="" set "wanted={default}"
set "wanted=%wanted:-vcvars_ver=%"
if "%wanted:~0,1%"=="=" set "wanted=%wanted:~1%"
pushd "%~dp0..\..\.."
set "VSINSTALLDIR=%CD%\"
popd
if not exist "%VSINSTALLDIR%VC\Tools\MSVC\%wanted%\include" goto missing
set "VCToolsVersion=%wanted%"
set wanted=
set "VCToolsInstallDir=%VSINSTALLDIR%VC\Tools\MSVC\%VCToolsVersion%\"
set "VSCMD_ARG_TGT_ARCH=%1"
set "VSCMD_VER={version}"
set "VS{major}0COMNTOOLS=%VSINSTALLDIR%Common7\Tools\"
set "VisualStudioVersion={major}.0"
set "VCINSTALLDIR=%VSINSTALLDIR%VC\"
set "WindowsSdkDir={sdk}\"
set "WindowsSDKVersion=10.0.26100.0\"
set "Platform=%1"
set "VCPKG_ROOT=%VSINSTALLDIR%VC\vcpkg"
set "__VSCMD_PREINIT_PATH=%PATH%"
set "PATH=%VSINSTALLDIR%MSBuild\Current\Bin;%VSINSTALLDIR%Common7\IDE;{sdk}\bin\x64;%PATH%"
set "PATH=%VCToolsInstallDir%bin\HostX64\x64;%PATH%;%VSINSTALLDIR%Common7\IDE\CMake\bin"
set "INCLUDE=%VCToolsInstallDir%include;%INCLUDE%"
set "LIB=%VCToolsInstallDir%lib\x64;%LIB%"
exit /b 0
:missing
echo [ERROR:vcvars.bat] Toolset directory for version '%wanted%' was not found.
exit /b 0
"""


def lowest_cuda(toolset_minor):
    steps = [(51, (13, 2)), (41, (12, 4)), (34, (11, 6)), (29, (10, 1))]
    return next((floor for since, floor in steps if toolset_minor >= since), (0, 0))


def platform_toolset(toolset):
    return f"v14{toolset[3].replace('4', '3')}"


def library_gate(major, minor):
    refusal = f"Unexpected compiler version, expected CUDA {major}.{minor} or newer."
    return (
        "#if defined(__CUDACC__) && defined(__CUDACC_VER_MAJOR__)\r\n"
        f"#if __CUDACC_VER_MAJOR__ < {major} \\\r\n"
        f"    || (__CUDACC_VER_MAJOR__ == {major} && __CUDACC_VER_MINOR__ < {minor})\r\n"
        + (f"#error STL1002: {refusal}" if major == 10 else f'_EMIT_STL_ERROR(STL1002, "{refusal}");')
        + "\r\n#endif\r\n#endif\r\n"
    )


def share_files(folder, target):
    """Real parts are large, so a test gets hard links, and must not write to them."""
    if subprocess.run(["cp", "-alfT", folder, target], capture_output=True).returncode:
        shutil.copytree(folder, target, dirs_exist_ok=True)  # It is on another disk.


class Wine:
    """One prefix for all the tests, since making one takes seconds."""

    def __init__(self, folder, program):
        self.folder, self.program = folder, program
        self.prefix = folder / "prefix"
        self.pending_keys = []
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }
        # Root may write anywhere, and would never be denied.
        self.unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)
        sources = Path(__file__).parent.parent / "windows/stand_ins"
        compiler = ["x86_64-w64-mingw32-gcc-posix", "-s"]
        subprocess.run([*compiler, "-municode", sources / "program.c", "-o", folder / "shell.exe"], check=True)
        for release in (11080, 12060):
            arguments = ["-shared", f"-DCUDART_VERSION={release}", "-o", folder / f"cudnn{release // 1000}.dll"]
            subprocess.run([*compiler, sources / "cudnn.c", *arguments], check=True)
        subprocess.run([*compiler, "-shared", sources / "nvcuda.c", "-o", folder / "nvcuda.dll"], check=True)
        (self.prefix / "dosdevices").mkdir(parents=True)
        for letter in "cg":
            (self.prefix / f"drive_{letter}").mkdir()
            (self.prefix / f"dosdevices/{letter}:").symlink_to(f"../drive_{letter}")
        (self.prefix / "dosdevices/z:").symlink_to("/")
        self.quietly("wineserver", "--persistent=120")
        self.quietly("wine", "wineboot", "--init")

    def quietly(self, *command):
        nowhere = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL}
        subprocess.run([*self.unprivileged, *command], env=self.env, check=True, timeout=300, **nowhere)

    def start(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
        return subprocess.Popen([*self.unprivileged, "wine", *command], env=self.env, **pipes, **options)

    def stop(self):
        self.quietly("wineserver", "--kill")
        shutil.rmtree(self.prefix, ignore_errors=True)


class Windows:
    def __init__(self, wine):
        self.wine = wine
        self.studios, self.made, self.saved = [], set(), []
        self.variables = {
            "SystemRoot": r"C:\windows",
            "SystemDrive": "C:",
            "ComSpec": r"C:\windows\system32\cmd.exe",
            "PATHEXT": ".COM;.EXE;.BAT;.CMD",
            "ProgramFiles": r"C:\Program Files",
            "ProgramFiles(x86)": r"C:\Program Files (x86)",
            "ProgramData": r"C:\ProgramData",
            "USERNAME": "Zoë Müller",
            "USERPROFILE": HOME,
            "LOCALAPPDATA": HOME + r"\AppData\Local",
            "TEMP": HOME + r"\AppData\Local\Temp",
            "TMP": HOME + r"\AppData\Local\Temp",
            "Path": SYSTEM_PATH,
            "CUDAPICK_TIME_LIMIT": "60",
        }
        self.write(HOME + r"\AppData\Local\Temp\empty", "")
        self.place(PROGRAM, wine.program)
        self.place(SHOW)

    def clear(self):
        for top in self.made:
            subprocess.run(["chmod", "-R", "u+w", top], check=True)
            shutil.rmtree(top)
        if self.saved:
            self.wine.pending_keys.extend([f"[-{TOOLKITS_KEY}]", *(f'[{key}]\n"{name}"=-' for key, name in self.saved)])

    def path(self, windows_path):
        drive, *parts = PureWindowsPath(windows_path).parts
        root = self.wine.prefix / f"drive_{drive[0].lower()}"
        return root.joinpath(*parts)

    def new_file(self, windows_path):
        path = self.path(windows_path)
        missing = [folder for folder in path.parents if not folder.exists()]
        if missing and not any(top in missing[-1].parents for top in self.made):
            self.made.add(missing[-1])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return path

    def write(self, windows_path, text, encoding="utf-8"):
        self.new_file(windows_path).write_bytes(text.encode(encoding))

    def place(self, windows_path, program=None):
        shutil.copy(program or self.wine.folder / "shell.exe", self.new_file(windows_path))

    def link_tree(self, windows_path, folder):
        share_files(folder, self.new_file(windows_path + r"\placeholder").parent)
        return windows_path

    def files(self, windows_path):
        folder = self.path(windows_path)
        return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    def import_keys(self):
        """All at once, since starting a program takes most of these tests' time."""
        entries, self.wine.pending_keys = self.wine.pending_keys, []
        file = self.wine.folder / "keys.reg"
        file.write_text("\n\n".join(["Windows Registry Editor Version 5.00", *entries, ""]), "utf-16")
        self.wine.quietly("wine", "reg", "import", f"Z:{file}")

    def save(self, *values):
        self.saved += [(key, name) for key, name, _ in values if not key.startswith(TOOLKITS_KEY)]
        for key, name, value in values:
            spelled = f"dword:{value:08x}" if isinstance(value, int) else json.dumps(value, ensure_ascii=False)
            self.wine.pending_keys.append(f'[{key}]\n"{name}"={spelled}')

    def toolkit(self, release, root=None, by_installer=True, integration=True):
        root = root or rf"{CUDA}\v{release}"
        major, minor = map(int, release.split("."))
        lowest, highest = MSVC_BOUNDS[release]
        self.place(root + r"\bin\nvcc.exe")
        self.write(root + r"\facts.txt", f"{major} {minor} {lowest} {highest}")
        names = (
            r"bin\nvcc.profile bin\ptxas.exe bin\cudafe++.exe bin\fatbinary.exe bin\nvlink.exe nvvm\bin\cicc.exe "
            r"nvvm\libdevice\libdevice.10.bc include\cuda_runtime.h include\nv\target lib\x64\cudart.lib "
            r"lib\x64\cudart_static.lib"
        ).split()
        for name in [*names, rf"bin\x64\cudart64_{major}.dll" if major >= 13 else rf"bin\cudart64_{major}.dll"]:
            self.write(rf"{root}\{name}", name)
        self.write(root + r"\include\cuda_runtime_api.h", f"#define CUDART_VERSION {major * 1000 + minor * 10}\r\n")
        self.write(
            root + r"\include\crt\host_config.h",
            f"#if _MSC_VER < {lowest} || _MSC_VER >= {highest + 1}\r\n\r\n"
            "#error -- unsupported Microsoft Visual Studio version! Only 2017 to 2022 are supported!\r\n#endif\r\n",
        )
        if integration:
            self.integrate(release, root + r"\extras\visual_studio_integration\MSBuildExtensions")
        if by_installer:
            key = rf"{TOOLKITS_KEY}\GPU Computing Toolkit\CUDA\v{release}"
            self.save((key, "InstallDir", root), (MACHINE_VARIABLES, "CUDA_PATH", root))
            self.variables |= {"CUDA_PATH": root, f"CUDA_PATH_V{major}_{minor}": root}
            self.variables["Path"] = rf"{root}\bin;{self.variables['Path']}"
        return root

    def integrate(self, release, folder):
        names = [f"CUDA {release}.{kind}" for kind in ("props", "targets", "xml")]
        names += [f"Nvda.Build.CudaTasks.v{release}.dll"] + [f"CUDA {release}.Version.props"] * (release >= "13")
        for name in names:
            self.write(rf"{folder}\{name}", f"NVIDIA's {name}\r\n\x1a\0")

    def toolset(self, root, version, is_broken):
        folder, minor = rf"{root}\VC\Tools\MSVC\{version}", int(version.split(".")[1])
        floor = lowest_cuda(minor)
        for program in ("cl", "link", "lib"):
            self.place(rf"{folder}\bin\Hostx64\x64\{program}.exe")
        self.write(folder + r"\include\yvals_core.h", library_gate(*floor) if floor[0] else "")
        self.write(folder + r"\facts.txt", f"{1900 + minor} {floor[0] * 1000 + floor[1] * 10} {+is_broken}")
        self.write(folder + r"\prefix.txt", "Hinweis: Einlesen der Datei: ")

    def msbuild_targets(self, root, year, toolset):
        """Returns the toolset's BuildCustomizations."""
        platform = platform_toolset(toolset)
        below = r"Common7\IDE\VC\VCTargets" if year == 2017 else rf"MSBuild\Microsoft\VC\{TARGET_FOLDERS[platform]}"
        self.write(rf"{root}\{below}\BuildCustomizations\masm.props", "Microsoft's")
        self.write(rf"{root}\MSBuild\Current\Bin\{platform}", f"{root}\\{below}\\", "utf-16-le")
        return rf"{root}\{below}\BuildCustomizations"

    def studio(self, year, edition, toolsets, root=None, broken=()):
        """Returns the root and the BuildCustomizations of the first toolset, which is the default."""
        version = STUDIOS[year]
        major = int(version[:2])
        programs = "Program Files" if year >= 2022 and edition != "BuildTools" else "Program Files (x86)"
        root = root or rf"C:\{programs}\Microsoft Visual Studio\{18 if year == 2026 else year}\{edition}"
        build = root + r"\VC\Auxiliary\Build"
        self.place(root + r"\MSBuild\Current\Bin\MSBuild.exe")
        for default in toolsets[:1]:
            script = VCVARSALL.format(version=version, major=major, sdk=SDK, default=default)
            self.write(build + r"\vcvarsall.bat", script.replace("\n", "\r\n"))
            self.write(build + r"\vcvars64.bat", '@call "%~dp0vcvarsall.bat" x64 %*\r\n')
            self.write(build + r"\Microsoft.VCToolsVersion.default.txt", default + "\r\n")
        for toolset in toolsets:
            self.toolset(root, toolset, toolset in broken)
            side = f"{toolset[:5]}.{major}.{toolset[4]}"
            for kind in ("txt", "props") * (toolset != toolsets[0]):
                self.write(rf"{build}\{side}\Microsoft.VCToolsVersion.{side}.{kind}", toolset + "\r\n")
        customizations = [self.msbuild_targets(root, year, toolset) for toolset in toolsets]

        record = {"installationPath": root, "installationVersion": version, "installationName": "VisualStudio"}
        product = f"Microsoft.VisualStudio.Product.{edition}"
        self.write(rf"{RECORDS}\{len(self.studios):08x}\state.json", json.dumps(record | {"product": {"id": product}}))
        self.studios.append(record | {"displayName": f"Visual Studio {edition} {year}", "productId": product})
        self.place(INSTALLER + r"\vswhere.exe")
        ides = [studio for studio in self.studios if "BuildTools" not in studio["displayName"]]
        for name, listed in {"all": self.studios, "ides": ides}.items():
            self.write(rf"{INSTALLER}\{name}.json", json.dumps(listed, ensure_ascii=False))
        return root, next(iter(customizations), None)

    def cudnn(self, root, releases):
        for release in releases:
            self.write(rf"{root}\include\{release}\cudnn.h", f"// for {release}")
            header = "#define CUDNN_MAJOR 9\r\n#define CUDNN_MINOR 4\r\n#define CUDNN_PATCHLEVEL 0\r\n"
            self.write(rf"{root}\include\{release}\cudnn_version.h", header)
            self.write(rf"{root}\lib\{release}\x64\cudnn.lib", f"for {release}")
            self.place(rf"{root}\bin\{release}\cudnn64_9.dll", self.wine.folder / f"cudnn{release[:2]}.dll")

    def shell(self, line, env=None, status=0, kill_when=None):
        if self.wine.pending_keys:
            self.import_keys()
        variables = {name: value for name, value in (self.variables | (env or {})).items() if value is not None}
        fields = [line, HOME, *(f"{name}={value}" for name, value in variables.items()), "", ""]
        order = self.wine.folder / "order"
        order.write_bytes("\0".join(fields).encode("utf-16-le"))
        child = self.wine.start(self.wine.folder / "shell.exe", f"Z:{order}", *[kill_when] * bool(kill_when))
        output, errors = (
            text.decode(errors="replace").replace("\r\n", "\n") for text in child.communicate(timeout=300)
        )
        assert status is None or child.returncode == status, output + errors
        return subprocess.CompletedProcess(line, child.returncode, output, errors)

    def script(self, *lines, **options):
        """Runs them as a batch file, in which %TOOL% is cudapick."""
        self.write(HOME + r"\script.cmd", "\r\n".join(["@echo off", *lines, ""]))
        return self.shell("cmd /c script.cmd", env={"TOOL": PROGRAM, **options.pop("env", {})}, **options)

    def __call__(self, *arguments, **options):
        return self.shell(subprocess.list2cmdline([PROGRAM, *arguments]), **options)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


def shown(done):
    """The arguments and variables that show.exe was given."""
    lines = done.stdout.splitlines()
    pairs = (line.removeprefix("variable ").partition("=") for line in lines if line.startswith("variable "))
    arguments = [line.removeprefix("argument ") for line in lines if line.startswith("argument ")]
    return arguments, {name.upper(): value for name, _, value in pairs}


def codes(answer):
    return [finding["code"] for finding in answer["findings"]]
