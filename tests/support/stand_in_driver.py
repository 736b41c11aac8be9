"""A libcuda.so.1 that tells of a driver and one GPU, and the snapshot of a machine that has it."""

import subprocess

SOURCE = """#include <string.h>
int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int* release) { *release = RELEASE; return 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int index) { *device = index; return 0; }
int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "Test GPU"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int device) { *value = which == 75 ? GPU / 10 : GPU % 10; return 0; }
"""


def stand_in_driver(folder, cuda, gpu):
    major, minor = map(int, cuda.split("."))
    folder.mkdir(parents=True)
    definitions = [f"-DRELEASE={major * 1000 + minor * 10}", f"-DGPU={gpu}"]
    command = ["gcc", "-shared", "-fPIC", *definitions, "-xc", "-", "-o", folder / "libcuda.so.1"]
    subprocess.run(command, input=SOURCE.encode(), check=True)
    return folder


def snapshot_of(cudapick, file, cuda, gpu):
    driver = stand_in_driver(cudapick.folder / f"driver-{cuda}-{gpu}", cuda, gpu)
    cudapick("snapshot", "-o", file, env={"LD_LIBRARY_PATH": driver}, status=0)
    return cudapick.folder / file
