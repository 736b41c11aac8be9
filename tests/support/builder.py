"""The snapshot of a machine without a GPU that has CUDA 13.0 on PATH and 12.4 beside it, to choose from."""

import json
import platform

GCC = {"version": "12.2.0", "family": "gcc", "cxx": "/usr/bin/g++"}


def toolkit(version, rank, architectures):
    root = f"/opt/cuda-{version}"
    origins = [{"rank": rank, "source": "PATH"}]
    return {
        "version": version,
        "root": root,
        "nvcc": f"{root}/bin/nvcc",
        "origins": origins,
        "architectures": architectures,
    }


def choice_on_builder(cudapick, *arguments, **options):
    """The toolkit's version and the architectures, or the refusal."""
    machine = {
        "system": {"id": "debian", "processor": platform.machine()},
        "toolkits": [
            toolkit("13.0.88", "search-path", [75, 80, 86, 89, 90]),
            toolkit("12.4.131", "other", [70, 75, 80, 86, 89, 90]),
        ],
        "compilers": [GCC],
        "project_compiler": GCC,
    }
    file = cudapick.folder / "builder.json"
    file.write_text(json.dumps({"schema": 1, "machine": machine}))
    answer = cudapick.json("--from", file, *arguments, **options)
    if not answer.get("toolchain"):
        return answer["findings"][0]
    return answer["toolchain"]["toolkit"]["version"], answer["toolchain"]["architectures"]
