"""Times a project's build with its own list of architectures, and under `cudapick run --arch native`.

Each build gets a fresh copy of the project's folder, and this shell's variables.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import PROGRAM, Words, in_turns, show


def timed_build(project: Path, command: Words) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, project.name), symlinks=True)
        # A compiler cache would answer from an earlier round.
        env = os.environ | {"CCACHE_DISABLE": "1", "SCCACHE_RECACHE": "1"}
        started = time.perf_counter()
        done = subprocess.run(list(map(str, command)), cwd=copy, env=env, capture_output=True, text=True)
        seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"bench: {command} gave status {done.returncode}:\n{done.stdout}{done.stderr}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=PROGRAM, help="the cudapick program")
    parser.add_argument("--arch", default="native", help="an architecture, on a machine without a GPU")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("project", type=Path, help="its folder, with nothing built")
    parser.add_argument("command", nargs="+", help="its build command, after --")
    options = parser.parse_args()
    project = options.project.resolve()
    run = [options.tool.resolve(), "run", "--arch", options.arch, "--"]
    # The first proof is no part of a build's time.
    timed_build(project, [*run, "true"])
    jobs = {
        project.name: lambda: timed_build(project, options.command),
        f"  under run --arch {options.arch}": lambda: timed_build(project, [*run, *options.command]),
    }
    times = in_turns(jobs, options.rounds)
    show(times, times[project.name])


if __name__ == "__main__":
    main()
