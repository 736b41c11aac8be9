"""What the benchmarks share: a real toolkit, a clean environment, and a fresh CMake configure to compare with."""

import contextlib
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(TOP / "tests/lab"), str(TOP / "tests/support")]
import parts  # noqa: E402

__all__ = ["PROGRAM", "TOP", "Bench", "Words", "in_turns", "parts", "show"]

PROGRAM = TOP / "build/cudapick"
PROJECT = """cmake_minimum_required(VERSION 3.18)
if(PICK)
  find_package(CudaPick REQUIRED)
endif()
project(app CXX CUDA)
find_package(CUDAToolkit REQUIRED)
"""
FAILED_BUILD = "nvcc fatal   : Unsupported gpu architecture 'compute_30'\n"
Words = Sequence[object]


class Bench:
    def __init__(self, folder: Path, toolkit: str = "nvidia-12.9") -> None:
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir()
        self.env = {"PATH": f"{parts.part(toolkit)}/bin:/usr/bin:/bin", "HOME": str(self.home), "LANG": "C.UTF-8"}
        (folder / "CMakeLists.txt").write_text(PROJECT)
        self.configure: Words = ["cmake", "-S", ".", "-B", "out", "-G", "Ninja"]

    def forget(self) -> None:
        for name in (".cache/cudapick", ".local/share/cudapick"):
            shutil.rmtree(self.home / name, ignore_errors=True)

    def run(self, command: Words, status: int = 0) -> float:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        words = [shutil.which(str(command[0]), path=self.env["PATH"]) or "", *map(str, command[1:])]
        started = time.perf_counter()
        done = subprocess.run(words, env=self.env, cwd=self.folder, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if done.returncode != status:
            sys.exit(f"bench: {words} gave status {done.returncode}:\n{done.stdout}{done.stderr}")
        return seconds

    def cold(self, command: Words, status: int = 0) -> float:
        self.forget()
        return self.run(command, status)

    def warm(self, command: Words, times: int = 40) -> float:
        self.run(command)
        return statistics.median(self.run(command) for _ in range(times))

    def other_commands(self, times: int) -> dict[str, float]:
        """Every command that needs no network, with a warm cache."""
        (self.folder / "log").write_text(FAILED_BUILD)
        (self.folder / "app.cu").write_text("__global__ void kernel() {}\nint main() {}\n")
        self.run(["nvcc", "app.cu", "-o", "app"])
        commands = ["env", "emit cmake", "lock", "install --dry-run", "list", "snapshot -o snapshot.json"]
        commands += ["--from snapshot.json", "doctor", "explain log", "audit app", "cache", "completions bash"]
        return {command: self.warm([PROGRAM, *command.split()], times) for command in commands}

    def peak_megabytes(self, command: Words) -> float:
        """Of the command's own process, without the compilers that it starts. It is read every half millisecond."""
        kilobytes = 0
        words = list(map(str, command))
        with subprocess.Popen(words, env=self.env, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                with contextlib.suppress(OSError, IndexError):
                    kilobytes = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])
                time.sleep(0.0005)
        return kilobytes / 1024

    def file_system_calls(self, command: Words) -> int:
        self.run(["strace", "-f", "-c", "-U", "calls", "-e", "trace=%file,getdents64", "-o", "calls", *command])
        return int((self.folder / "calls").read_text().split()[-2])


def in_turns(jobs: Mapping[str, Callable[[], float]], rounds: int = 15) -> dict[str, float]:
    """The first job's median time, and for each other that time by the median of its ratios within a round.

    A shared machine's speed drifts by more than the margins measured here, so only neighbours in time are compared.
    """
    order = random.Random(0)
    samples = [{name: jobs[name]() for name in order.sample(list(jobs), len(jobs))} for _ in range(rounds)]
    first = next(iter(jobs))
    baseline = statistics.median(sample[first] for sample in samples)
    return {name: baseline * statistics.median(sample[name] / sample[first] for sample in samples) for name in jobs}


def show(times: dict[str, float], baseline: float) -> None:
    for name, seconds in times.items():
        print(f"{name:58} {seconds * 1000:9.1f} ms {seconds / baseline:8.4f}x", flush=True)
