"""The NIST reference data sets for linear least squares."""

import json
from decimal import Decimal

import pytest

import symreg

SETS = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius", *(f"Wampler{i}" for i in range(1, 6))]


@pytest.mark.parametrize("name", SETS)
def test_every_certified_digit(shared, name):
    folder = shared / "nist" / "linear"
    certified = json.loads((folder / "certified.json").read_text())[name]
    values = symreg.regress(folder / certified["file"], certified["model"]).to_dict()["values"]
    expected = {"s": certified["residual_sd"], "r2": certified["r_squared"]}
    pairs = zip(certified["estimates"], certified["std_errors"], strict=True)
    for place, (estimate, error) in enumerate(pairs, int(not certified["intercept"])):
        expected |= {f"b{place}": estimate, f"se_b{place}": error}
    for key, figure in expected.items():
        wanted, found = Decimal(figure), Decimal(values[key]["decimal"])
        half_unit = Decimal(5).scaleb(wanted.adjusted() - 15) if wanted else 0
        assert abs(found - wanted) <= half_unit, key
