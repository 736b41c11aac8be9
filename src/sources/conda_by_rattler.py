"""Answers the few questions that cudapick asks of micromamba, with py-rattler, whose folder is the first argument."""

import argparse
import asyncio
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, sys.argv.pop(1))
import rattler
from rattler.exceptions import SolverError

sys.tracebacklimit = 0
DOWNLOADS = Path(os.environ["CUDAPICK_DOWNLOADS"])


async def answer(options: argparse.Namespace) -> Any:
    if options.job == "config":
        return {"channels": os.environ.get("CONDA_CHANNELS", "").replace(",", " ").split()}
    gateway = rattler.Gateway(cache_dir=DOWNLOADS / "cache" / "rattler")
    if options.job == "search":
        lists = await gateway.query([options.channel], [options.subdir], options.packages, recursive=False)
        return {"result": {"pkgs": [{"version": str(record.version)} for records in lists for record in records]}}
    machine = [package.into_generic() for package in rattler.VirtualPackage.detect()]
    # The driver must not veto a toolkit: the build may be for another machine.
    machine = [package for package in machine if package.name.normalized != "__cuda"]
    # It does not take micromamba's `NAME==VERSION=BUILD`.
    wanted = [re.sub(r"^(\S+)==(\S+)=", r"\1 ==\2 ", package) for package in options.packages]
    try:
        records = await rattler.solve([options.channel], wanted, gateway=gateway, virtual_packages=machine)
    except SolverError as error:
        return {"solver_problems": [str(error)]}
    if not options.dry_run:
        await rattler.install(records, options.prefix, cache_dir=DOWNLOADS / "rattler", show_progress=False)
    packages = [
        {"name": p.name.normalized, "version": str(p.version), "build_string": str(p.build), "size": p.size or 0}
        for p in records
    ]
    return {"actions": {"LINK": packages, "FETCH": packages}}


parser = argparse.ArgumentParser()
parser.add_argument("job")
parser.add_argument("packages", nargs="*")
for name in ("--channel", "--prefix", "--subdir"):
    parser.add_argument(name)
for name in ("--json", "--yes", "--dry-run", "--override-channels"):
    parser.add_argument(name, action="store_true")
reply = asyncio.run(answer(parser.parse_intermixed_args()))
print(json.dumps(reply), flush=True)
# The library's threads can crash an interpreter that is shutting down.
os._exit(1 if "solver_problems" in reply else 0)
