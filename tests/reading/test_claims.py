from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from symreg import InputError
from symreg.reading.claims import read_cells, read_decision, read_figure, read_interval, read_statements


@pytest.mark.parametrize(
    ("typed", "value", "places"),
    [
        ("4.830", "4.83", 3),
        ("−173.5", "-173.5", 1),
        (".5", "0.5", 1),
        ("44%", "0.44", 2),
        ("2.04e-5", "0.0000204", 7),
        ("2.04 × 10⁻⁵", "0.0000204", 7),
        ("2e3", "2000", -3),
        ("15,730", "15730", 0),
        ("4,83", "4.83", 2),
        ("485/18", "485/18", None),
        ("√16", "4", None),
    ],
)
def test_a_figure_keeps_its_places(typed, value, places):
    figure = read_figure(typed, "b1")
    assert (figure.value, figure.places) == (Fraction(value), places)


def test_claims_are_divided_but_lists_are_not():
    found = read_statements("b1 = 2840/568 = 5; E = 1, 2; 3, 4\n# a remark\nci=(3.66, 6.34), p ≈ 0.03 < 0.05")
    said = [(each.name, each.said) for each in found]
    assert said == [("b1", "5"), ("E", "1, 2; 3, 4"), ("ci", "(3.66, 6.34)"), ("p", "0.03")]


@pytest.mark.parametrize("typed", ["0.01 < p < 0.025", "0.025 > p >= 0.01", {"p": "0.01 < p < 0.025"}])
def test_a_bound_reads_either_way(typed):
    (statement,) = read_statements(typed)
    assert (statement.bound.low.typed, statement.bound.high.typed) == ("0.01", "0.025")


@pytest.mark.parametrize("typed", ["(3.66, 6.34)", "3.66 to 6.34", "5 ± 1.34"])
def test_an_interval(typed):
    assert [each.value for each in read_interval(typed, "ci")] == [Fraction("3.66"), Fraction("6.34")]


def test_cells_may_be_left_blank():
    assert [cell and cell.typed for cell in read_cells("1.5, _; ? 4", "E")] == ["1.5", None, None, "4"]


@pytest.mark.parametrize(
    ("typed", "rejected"), [("yes", True), ("Reject H₀.", True), ("fail to reject", False)]
)
def test_a_decision(typed, rejected):
    assert read_decision(typed) is rejected


@pytest.mark.parametrize(
    "typed", ["", "b1", "=5", "0.05 < p < 0.01", "1 < p > 2", "b1=1," * 501, "@no such file"]
)
def test_what_cannot_be_read_is_refused(typed):
    with pytest.raises(InputError):
        read_statements(typed)


def test_any_text_gives_figures_or_an_input_error():
    pieces = [
        *"=<>≥±,;()[]_?-−+*/^%.·√×xe \n#@\0²⁻٣½",
        "0",
        "10",
        "4.83",
        "999",
        "p",
        "sqrt",
        "ln",
        "!",
        "9" * 30,
    ]
    rng, read = Random(6), 0
    for _ in range(4000):
        typed = rng.choice(["b1=", "b1=", "p<", ""]) + "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        for reader in (read_figure, read_cells, read_interval):
            with suppress(InputError):
                read += len([reader(each.said, each.name) for each in read_statements(typed)])
    assert read > 100
