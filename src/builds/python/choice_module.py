"""Written by `cudapick attach`, and removed by `cudapick detach`. Gives CUDA builds in this Python their toolchain."""

import os
import sys


def choose(needed: "list[bytes]", variables: "dict[str, bytes]", defaults: "dict[str, bytes]", earlier: bytes) -> None:
    values = {name: os.fsdecode(value) for name, value in variables.items()}
    # `cudapick run`, and a CUDA_HOME that was set since, are choices of their own.
    home = os.environ.get("CUDA_HOME", "")
    if "CUDAPICK_STATE" in os.environ or home not in ("", os.fsdecode(earlier), values["CUDA_HOME"]):
        return
    for path in map(os.fsdecode, needed):
        if not os.path.exists(path):
            print(f"cudapick: {path} is gone; run `cudapick attach` again, or `cudapick detach`", file=sys.stderr)
            return
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    values["PATH"] = os.pathsep.join([values["PATH"], *(folder for folder in folders if folder != values["PATH"])])
    os.environ.update(values)
    for name, value in defaults.items():
        os.environ.setdefault(name, os.fsdecode(value))
