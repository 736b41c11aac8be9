import subprocess
from pathlib import Path

import fake_toolkits as fake

TOP = Path(__file__).resolve().parents[2]


def test_an_include_may_lead_down_and_never_up(tmp_path):
    layers = "cudapick_layer(low)\ncudapick_layer(middle USES low)\ncudapick_layer(high USES middle LIBRARIES z)\n"
    fake.write(tmp_path / "CMakeLists.txt", layers)
    fake.write(tmp_path / "high/a.cpp", '#include "low/a.hpp"\n')
    fake.write(tmp_path / "low/a.hpp", '#include "high/b.hpp"\n')
    done = subprocess.run([TOP / "scripts/check-layers", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"{tmp_path}/low/a.hpp: the layer low may not include high/b.hpp\n")
