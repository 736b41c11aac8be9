from pathlib import Path

TOP = Path(__file__).resolve().parents[2]


def test_every_code_has_one_entry(cudapick):
    listed = [entry["code"] for entry in cudapick.json("explain", "--list")["entries"]]
    assert len(listed) == len(set(listed))
    # The layers below the catalogue spell these out.
    assert {"bad-input", "cannot-write", "cannot-load", "trial-interrupted"} <= set(listed)


def test_the_troubleshooting_page_is_current(cudapick):
    page = (TOP / "docs/troubleshooting.md").read_text()
    assert cudapick("explain", "--markdown").stdout == page, (
        "run `cudapick explain --markdown > docs/troubleshooting.md`"
    )


def test_a_code_is_taken_as_people_paste_it(cudapick):
    entry = cudapick("explain", "gcc-too-new", status=0).stdout
    assert "CUDAHOSTCXX" in entry
    for typed in ("GCC_TOO_NEW", "error[gcc-too-new]:", " 'gcc-too-new' "):
        assert cudapick("explain", typed, status=0).stdout == entry


def test_a_slip_gets_the_nearest_code(cudapick):
    assert "did you mean `gcc-too-new`" in cudapick("explain", "gcc-to-new", status=2).stderr
