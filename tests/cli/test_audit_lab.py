"""`audit` must fail on just those of the lab's stock builds whose program reports the wrong parts."""

import os
import re
import runpy
import shlex
import subprocess
import tomllib
from pathlib import Path

import machine
import pytest

LAB = Path(__file__).resolve().parent.parent / "lab"
BOOK = tomllib.loads((LAB / "cases/reported.toml").read_text())
CASES = [(name, project) for name, case in BOOK.items() for project in case["projects"] if "refuse" not in case]


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("CUDAPICK_LONG_TESTS"), reason="set CUDAPICK_LONG_TESTS=1")
@pytest.mark.parametrize(("name", "project"), CASES)
def test_stock_build(program, name, project):
    if reason := machine.why_unavailable():
        pytest.skip(reason)
    case = BOOK[name]
    # A case that must stop expects nothing. Its stock build is right only if it is all of the release that was asked for.
    expected = case.get("expect") or {"cuda": case.get("request", [""])[-1]}
    exports = "".join(f"export {key}={shlex.quote(value)}; " for key, value in case.get("stock_env", {}).items())
    audit = shlex.join([str(program), "audit", *case.get("request", []), "build"])
    script = (
        "for step in before.sh build.sh after.sh; do [ ! -e $step ] || sh -e $step >/dev/null 2>&1 || exit; done; "
        f"build/app; echo @@; {audit}; echo @@ $?; {audit} --cuda '{expected['cuda']}' >/dev/null; echo @@ $?"
    )
    command = [LAB / "run", f"{name}/{project}", "--enter", exports + script]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "@@" not in output:
        pytest.skip("the stock build fails")
    printed, report, status, status_with_pin = output.split("@@")
    wrong = runpy.run_path(str(LAB / "run"))["wrong_facts"](printed, expected)
    print(wrong, report)
    releases = set(re.findall(r"(?:nvcc|cu_headers|cpp_headers|runtime)=([1-9]\S+)", printed))
    is_consistent = "expect" in case and len(releases) == 1 and expected["cuda"] not in releases
    # A build that is all of one other release is wrong only for someone who says what they wanted.
    assert int(status_with_pin if is_consistent else status) == bool(wrong)
