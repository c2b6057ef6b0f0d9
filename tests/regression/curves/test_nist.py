import json
from fractions import Fraction

import pytest

import symreg


def test_every_nonlinear_set_from_both_starts(shared):
    folder = shared / "nist" / "nonlinear"
    sets = json.loads((folder / "certified.json").read_text())
    assert len(sets) == 27
    for name, certified in sets.items():
        parameters = certified["parameters"]
        keys = [*parameters, *(f"se_{key}" for key in parameters), "SSE"]
        expected = [
            float(each) for each in (*certified["estimates"], *certified["std_errors"], certified["rss"])
        ]
        for start in ("start1", "start2"):
            values = dict(zip(parameters, certified[start], strict=True))
            solution = symreg.regress(certified["model"], data=folder / certified["file"], start=values)
            assert [solution.value(f"start_{key}") for key in parameters] == list(
                map(Fraction, certified[start])
            )
            found = [float(solution.value(key)) for key in keys]
            assert found == pytest.approx(expected, rel=1e-10, abs=0), f"{name} from {start}"


def test_a_rejected_step_always_shrinks_the_radius(shared):
    # The search for a start on this set meets steps whose promised gain is negative through rounding.
    folder = shared / "nist" / "nonlinear"
    certified = json.loads((folder / "certified.json").read_text())["Gauss3"]
    solution = symreg.regress(certified["model"], data=folder / certified["file"])
    assert float(solution.value("SSE")) == pytest.approx(float(certified["rss"]), rel=1e-10)
