#!/usr/bin/env python3
"""Times a first `doctor` and a repeated `start` in a Python environment with torch, against the tools people use."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import in_turns, show

MOST_OF_OTHERS_TIME = 0.25
MOST_MB_OF_MEMORY = 100
MOST_ADDED_SECONDS = 0.010


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("environment", type=Path, help="a virtual environment with torch")
    parser.add_argument("--env-doctor", default="env-doctor")
    parser.add_argument("--tool", type=Path, default=Path(__file__).resolve().parents[1] / "build/cudapick")
    options = parser.parse_args()
    folder = options.environment.resolve()
    variables = os.environ | {"VIRTUAL_ENV": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}
    peaks: dict[str, float] = {}

    def seconds(cache: str, *command: str | Path) -> float:
        """Processor time, with the children's, which other work on the machine disturbs least."""
        quiet = subprocess.DEVNULL
        child = subprocess.Popen(command, env=variables | {"CUDAPICK_CACHE_DIR": cache}, stdout=quiet, stderr=quiet)
        usage = os.wait4(child.pid, 0)[2]
        child.returncode = 0
        peaks[str(command[1])] = usage.ru_maxrss / 1024
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as cache:
        first = in_turns(
            {
                "first doctor": lambda: seconds(tempfile.mkdtemp(dir=cache), options.tool, "doctor"),
                "env-doctor check": lambda: seconds(cache, options.env_doctor, "check"),
                "collect_env": lambda: seconds(cache, "python", "-m", "torch.utils.collect_env"),
            },
            rounds=3,
        )
        again = in_turns(
            {
                "plain": lambda: seconds(cache, "python", "--version"),
                "repeated start": lambda: seconds(cache, options.tool, "start", "--", "python", "--version"),
            },
            rounds=21,
        )
    quickest_other = min(first["env-doctor check"], first["collect_env"])
    show(first, quickest_other)
    show(again, again["plain"])
    print(f"doctor's memory: {peaks['doctor']:.0f} MB")
    is_quick = first["first doctor"] <= MOST_OF_OTHERS_TIME * quickest_other
    adds_little = again["repeated start"] - again["plain"] <= MOST_ADDED_SECONDS
    return 0 if is_quick and adds_little and peaks["doctor"] < MOST_MB_OF_MEMORY else 1


if __name__ == "__main__":
    sys.exit(main())
