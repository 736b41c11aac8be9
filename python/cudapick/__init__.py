"""Picks a CUDA toolkit, host compiler and libraries that work together, and proves it by compiling."""

import os
import sys

from ._program import output_of
from ._toolchain import Compiler, Finding, Library, Toolchain, Toolkit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Union

    Value = Union[str, int, os.PathLike[str], Iterable[Union[str, int, float]], None]

__all__ = ["Compiler", "Error", "Finding", "Library", "Toolchain", "Toolkit", "activate", "install", "pick"]


class Error(RuntimeError):
    """No toolchain works, or the request cannot be read. `code` is that of the first error among `findings`."""

    def __init__(self, message: str, findings: "Iterable[Finding]" = ()) -> None:
        super().__init__(message)
        self.findings: list[Finding] = list(findings)
        self.code: str = next((one.code for one in self.findings if one.severity == "error"), "internal-error")


def pick(
    *,
    cuda: "Value | float" = None,
    host: "Value" = None,
    with_: "Value" = None,
    arch: "Value | float" = None,
    std: "Value" = None,
    for_: "str | None" = None,
    disable: "Value" = None,
    environ: "Mapping[str, str] | None" = None,
) -> Toolchain:
    """Returns the toolchain and changes nothing. The arguments are the command line's flags. Raises Error."""
    request = {"cuda": cuda, "host": host, "with": with_, "arch": arch, "std": std, "for": for_, "disable": disable}
    return _ask(request, [], environ)


def install(
    *,
    cuda: "Value | float" = None,
    host: "Value" = None,
    with_: "Value" = None,
    arch: "Value | float" = None,
    std: "Value" = None,
    for_: "str | None" = None,
    disable: "Value" = None,
    environ: "Mapping[str, str] | None" = None,
) -> Toolchain:
    """Fetches what the request lacks, as `--install` does, and so accepts its licences. Then it is `pick`."""
    request = {"cuda": cuda, "host": host, "with": with_, "arch": arch, "std": std, "for": for_, "disable": disable}
    return _ask(request, ["--install"], environ)


def activate(
    *,
    cuda: "Value | float" = None,
    host: "Value" = None,
    with_: "Value" = None,
    arch: "Value | float" = None,
    std: "Value" = None,
    for_: "str | None" = None,
    disable: "Value" = None,
    quiet: bool = False,
) -> Toolchain:
    """Picks, and gives this process and its children the toolchain, as `cudapick run` would."""
    toolchain = pick(cuda=cuda, host=host, with_=with_, arch=arch, std=std, for_=for_, disable=disable)
    for name in os.environ.keys() - toolchain.environ.keys():
        del os.environ[name]
    os.environ.update(toolchain.environ)
    # torch reads these once, when it is imported.
    extension = sys.modules.get("torch.utils.cpp_extension")
    for name in ("CUDA_HOME", "CUDNN_HOME"):
        if extension and name in toolchain.environ:
            setattr(extension, name, toolchain.environ[name])
    if not quiet:
        print(*toolchain.findings, toolchain, sep="\n", file=sys.stderr)
    return toolchain


def _ask(request: "Mapping[str, Value | float]", flags: list[str], environ: "Mapping[str, str] | None") -> Toolchain:
    texts = {key: _as_text(value) for key, value in request.items() if value is not None}
    flags = flags + [f"--{key}={text}" for key, text in texts.items() if text]
    variables = dict(os.environ if environ is None else environ)
    # A script's own environment is the active one, whether or not a shell activated it.
    if environ is None and sys.prefix != sys.base_prefix:
        variables.setdefault("VIRTUAL_ENV", sys.prefix)
    if sys.executable:
        folders = [folder for folder in sys.path if os.path.isabs(folder) and os.path.isdir(folder)]
        flags += [f"--interpreter={sys.executable}", f"--packages={os.pathsep.join(folders)}"]

    output = os.fsdecode(output_of(["__python", *flags], variables))
    pieces = output.split("\0")
    fields = dict(zip(pieces[::2], pieces[1::2]))
    stems = [name.removesuffix(".code") for name in fields if name.startswith("finding.") and name.endswith(".code")]
    findings = [Finding(fields, stem) for stem in stems]
    if "summary" not in fields:
        raise Error("\n".join(map(str, findings)) or "cudapick gave no answer; see standard error", findings)
    for name, value in fields.items():
        action, _, variable = name.partition(".")
        if action == "set":
            variables[variable] = value
        elif action == "unset":
            del variables[variable]
    return Toolchain(fields, findings, variables)


def _as_text(value: "Value | float") -> str:
    if isinstance(value, (str, os.PathLike)):
        return os.fspath(value)
    if value is None or isinstance(value, (int, float)):
        return str(value)
    return ",".join(map(str, value))
