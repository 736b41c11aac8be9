"""Picking on an ordinary machine, beside a fresh CMake configure and Meson's setup."""

import tempfile
from pathlib import Path

from timing import PROGRAM, Bench, in_turns, parts, show


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        (bench.folder / "meson.build").write_text("project('app', 'cpp', 'cuda')\ndependency('cuda')\n")
        bench.env["CUDA_PATH"] = str(parts.part("nvidia-12.9"))
        too_new = parts.part("gcc-15.2") / "bin/x86_64-conda-linux-gnu-g++"
        times = in_turns(
            {
                "fresh CMake configure": lambda: bench.run(bench.configure),
                "Meson setup": lambda: bench.run(["meson", "setup", "out"]),
                "refusal by the version bounds": lambda: bench.cold([PROGRAM, "--host", too_new], status=1),
                "first, proved answer": lambda: bench.cold([PROGRAM]),
                "fresh configure under run": lambda: bench.warm([PROGRAM, "run", "--", *bench.configure], 1),
            }
        )
        times["repeated answer"] = bench.warm([PROGRAM])
        times["run's overhead"] = bench.warm([PROGRAM, "run", "--", "true"]) - bench.warm(["true"])
        times |= bench.other_commands(20)
        repeated_memory = bench.peak_megabytes([PROGRAM])

        bench.env |= {"NCCL_ROOT": str(parts.part("nccl-cu12")), "CUDNN_ROOT": str(parts.part("cudnn9-cu12"))}
        times["repeated answer with cuDNN and NCCL"] = bench.warm([PROGRAM, "--with", "cudnn,nccl"])
        show(times, times["fresh CMake configure"])
        print(f"memory of a repeated answer: {repeated_memory:.1f} MB")
        # The trial stays remembered, so that no compiler runs and only the libraries are examined again.
        for entry in (bench.home / ".cache/cudapick").glob("*/*"):
            if entry.name.startswith(("answer", "library")):
                entry.unlink()
        memory = bench.peak_megabytes([PROGRAM, "--with", "cudnn,nccl"])
        print(f"memory to identify a 386 MB NCCL and cuDNN 9: {memory:.1f} MB ")


if __name__ == "__main__":
    main()
