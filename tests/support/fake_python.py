"""Python environments with tiny real libraries. Their CUDA majors do not exist, so no machine's own get in the way."""

import functools
import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

DRIVER = """
#include <stdlib.h>
#include <string.h>
static int status(void) { const char* v = getenv("CUDA_VISIBLE_DEVICES"); return v && !*v ? 100 : STATUS; }
int cuDriverGetVersion(int* release) { *release = RELEASE; return 0; }
int cuInit(unsigned flags) { return status(); }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int index) { *device = index; return 0; }
int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "Test GPU"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int device) { *value = which == 75 ? SM / 10 : SM % 10; return 0; }
"""


@functools.cache
def compiled(source, soname="", links=(), flags=("-shared",)):
    """`links` holds the bytes of the libraries that it needs."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = [Path(folder, f"{index}.so") for index in range(len(links))]
        for file, content in zip(inputs, links, strict=True):
            file.write_bytes(content)
        named = [f"-Wl,-soname,{soname}"] if soname else []
        command = ["cc", "-fPIC", "-Wl,--no-as-needed", *flags, *named, *inputs, "-xc", "-", "-o", f"{folder}/out"]
        subprocess.run(command, input=source, text=True, check=True)
        return Path(folder, "out").read_bytes()


def library(soname, *functions):
    return compiled("".join(f"void {name}(void) {{}}" for name in functions), soname)


def user_of(links, *functions, run_path="", program=False):
    declared = "".join(f"void {name}(void);" for name in functions)
    calls = "".join(f"{name}();" for name in functions)
    flags = (*(() if program else ("-shared",)), *([f"-Wl,--enable-new-dtags,-rpath,{run_path}"] if run_path else ()))
    return compiled(f"{declared} int main(void) {{ {calls} return 0; }}", "", tuple(links), flags)


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    path.chmod(0o755)
    return path


def driver(folder, release=19000, sm=86, status=0):
    flags = ("-shared", f"-DRELEASE={release}", f"-DSM={sm}", f"-DSTATUS={status}")
    return put(folder / "libcuda.so.1", compiled(DRIVER, "libcuda.so.1", (), flags)).parent


class Venv:
    def __init__(self, folder, made_by=""):
        self.folder = folder
        base = Path(sys.executable).resolve()
        self.packages = folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
        self.packages.mkdir(parents=True)
        put(folder / "pyvenv.cfg", f"home = {base.parent}\n{made_by}\n")
        (folder / "bin").mkdir()
        self.python = folder / "bin/python"
        self.python.symlink_to(base)
        self.active = {"VIRTUAL_ENV": folder, "PATH": f"{folder}/bin{os.pathsep}/usr/bin:/bin"}

    def install(self, name, version, files, requires=(), tag="manylinux_2_28_x86_64"):
        info = self.packages / f"{name.replace('-', '_')}-{version}.dist-info"
        rows = []
        for path, content in files.items():
            data = put(self.packages / path, content).read_bytes()
            rows.append(f"{path},sha256={hashlib.sha256(data).hexdigest()},{len(data)}\r\n")
        put(info / "RECORD", "".join(rows))
        put(info / "METADATA", "".join([f"Name: {name}\n", *(f"Requires-Dist: {one}\n" for one in requires)]))
        put(info / "WHEEL", f"Tag: py3-none-{tag}\n")
        return info
