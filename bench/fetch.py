"""`install --for torch` from an empty home beside `micromamba create cuda-toolkit`, on a lab machine with no toolkit."""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from timing import PROGRAM, Bench, Words, in_turns, parts

# isort: split
import machine

# The CUDA release of each torch on PyPI.
TORCHES = {"2.9.1": "12.8", "2.16.0": "13.2"}
NETWORK_VARIABLE = re.compile(r"PROXY|CERT|CA_BUNDLE|INDEX|CONDA_CHANNEL", re.I)
BASELINE = "micromamba create cuda-toolkit"


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prepare(folder: Path) -> None:
    """The package managers, each in a folder of its own, and an environment with pip for each torch."""
    uv = Path(sys.executable).with_name("uv")
    for name, program in {"uv": str(uv), "micromamba": shutil.which("micromamba") or ""}.items():
        (folder / name).mkdir()
        shutil.copy(program, folder / name)
    (folder / "pip").mkdir()
    for torch in TORCHES:
        cached = ["--system-certs", "--cache-dir", parts.ROOT / "uv-cache"]
        parts.run(uv, "venv", *cached, "--seed", "--python", "/usr/bin/python3", folder / torch)
        parts.run(uv, "pip", "install", *cached, "--python", folder / torch, f"torch=={torch}")


def compare(bench: Bench, torch: str, rounds: int) -> None:
    processor: dict[str, list[float]] = defaultdict(list)
    disk: dict[str, int] = {}

    def from_empty_home(name: str, manager: str, command: Words, kept: str) -> float:
        bench.env["PATH"] = f"{bench.folder / manager}:/usr/bin:/bin"
        before = processor_seconds()
        seconds = bench.run(command)
        processor[name].append(processor_seconds() - before)
        disk[name] = int(subprocess.check_output(["du", "-sb", bench.home / kept]).split()[0])
        shutil.rmtree(bench.home)
        bench.home.mkdir()
        return seconds

    create: Words = ["micromamba", "create", "-qy", "-p", bench.home / "toolkit", "-c", "conda-forge"]
    whole = [*create, f"cuda-toolkit={TORCHES[torch]}"]
    install: Words = [PROGRAM, "install", "--yes", "--for", "torch", "--arch", "86", "--python", bench.folder / torch]
    jobs = {BASELINE: partial(from_empty_home, BASELINE, "micromamba", whole, "toolkit")}
    for manager in ("pip", "uv", "micromamba"):
        name = f"cudapick install, with {manager}"
        jobs[name] = partial(from_empty_home, name, manager, install, ".local/share/cudapick")
    wall = in_turns(jobs, rounds)
    busy = {name: statistics.median(samples) for name, samples in processor.items()}
    print(f"\n{f'torch {torch}, CUDA {TORCHES[torch]}':36} {'wall':>15} {'processor':>15} {'disk':>16}")
    for name in jobs:
        times = " ".join(f"{kind[name]:7.1f} s {kind[name] / kind[BASELINE]:4.2f}x" for kind in (wall, busy))
        print(f"{name:36} {times} {disk[name] / 1e6:7.0f} MB {disk[name] / disk[BASELINE]:4.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        bench = Bench(options.inside)
        bench.env |= {name: value for name, value in os.environ.items() if NETWORK_VARIABLE.search(name)}
        bench.env["UV_SYSTEM_CERTS"] = "1"
        (options.inside / "machine").mkdir()
        machine.become({}, options.inside / "machine")
        for torch in TORCHES:
            compare(bench, torch, options.rounds)
    elif reason := machine.why_unavailable():
        print(f"bench: skipped, since {reason}")
    else:
        with tempfile.TemporaryDirectory(dir=parts.ROOT) as folder:
            prepare(Path(folder))
            subprocess.run(["unshare", "--mount", sys.executable, *sys.argv, "--inside", folder], check=True)


if __name__ == "__main__":
    main()
