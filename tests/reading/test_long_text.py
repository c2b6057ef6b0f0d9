"""Long files are cut up and read by numpy. They must give what reading each cell in Python gives."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

import symreg
from symreg import InputError
from symreg.reading import fields, frames, long_text, pages, totals
from symreg.reading.digits import COMMA, NEGATIVE, read_digits
from symreg.reading.numbers import figure_of
from tests.reading.outcomes import columns, columns_of, notes, selected

ROWS = 700
KINDS = {
    "whole": lambda draw: str(draw.randint(-500, 500)),
    "places": lambda draw: f"{draw.uniform(-99, 99):.2f}",
    "three places": lambda draw: f"{draw.uniform(1, 99):.3f}",
    "double": lambda draw: repr(draw.gauss(0, 1) * 10 ** draw.randint(-6, 6)),
    "exponent": lambda draw: f"{draw.gauss(0, 1e5):.4E}",
    "thousands": lambda draw: f"{draw.uniform(0, 5e4):,.1f}",
    "percent": lambda draw: f"{draw.randint(0, 999) / 10}%",
    "date": lambda draw: f"2024-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
    "word": lambda draw: draw.choice(["red", "Łódź", "None", "voilà"]),
    "phrase": lambda draw: draw.choice(["New York, NY", 'a 5" nail', "so " * 20 + "long", "a;b"]),
}
ODD_CELLS = [
    *["", "", "NA", "NA", "-", "1/3", "−2", "+7", "1e400", "0", "007", "1" * 30, "$5"],
    *["abc", "1.2.3", "two\nlines", "\xa05", "5 ", "1,234", "1.234", "Total", "#1"],
]


def untidy_file(seed):
    draw = random.Random(seed)
    delimiter = draw.choice(",,;\t| ")
    kinds = ["places", *draw.choices(list(KINDS), k=draw.randint(1, 3))]
    draw.shuffle(kinds)
    rows = [[KINDS[kind](draw) for kind in kinds] for _ in range(ROWS)]
    if delimiter == ";":
        rows = [[cell.translate(str.maketrans(".,", ",.")) for cell in row] for row in rows]
    for _ in range(draw.choice([0, 1, 1, 2, 4])):
        rows[draw.randrange(250, 450)][draw.randrange(len(kinds))] = draw.choice(ODD_CELLS)
    always, gap = draw.random() < 0.2, draw.choice(["", "", " "])

    def written(cell):
        if delimiter in " |":
            cell = re.sub(r'["\n]', "", cell) or "NA"
        needs_quotes = always or delimiter in cell or re.search('["\n]', cell)
        return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell

    lines = [(delimiter + gap).join(map(written, row)) for row in [list("abcd")[: len(kinds)], *rows]]
    place = draw.randrange(320, 380)
    blank = delimiter * (len(kinds) - 1)
    extra = ["", "  ", blank, "# a comment on the data", "-----", "5", lines[0], lines[1] + delimiter + "9"]
    if draw.random() < 0.5:
        lines.insert(place, draw.choice([*extra, lines[1] + delimiter, f'"1"2{blank}']))
    lines = ["Results of the second trial"] * (draw.random() < 0.3) + lines
    return draw.choice(["\n", "\n", "\r\n", "\r"]).join([*lines, *[""] * draw.randint(0, 2)])


def outcome(text):
    try:
        chosen = selected(text)
    except InputError as error:
        return str(error)
    return columns_of(chosen), list(chosen.rows), chosen.notes


def cell_by_cell(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pages, "_END_LINES", 10 * ROWS)
        for module in (fields, frames, totals):
            patch.setattr(module, "LONG", 10 * ROWS)
        return outcome(text)


@pytest.mark.parametrize("seed", range(60))
def test_both_paths_give_the_same_values_notes_and_refusals(seed, monkeypatch):
    monkeypatch.setattr(long_text, "_BLOCK", 900)
    monkeypatch.setattr(long_text, "_FEW_LINES", 10)
    text = untidy_file(seed)
    assert outcome(text) == cell_by_cell(text)


def test_plain_digits_are_read_as_single_cells_are():
    draw = random.Random(0)
    cells = ["".join(draw.choices("0012345789..,,-+eE", k=draw.randint(1, 8))) for _ in range(20_000)]
    cells += [str(draw.randrange(10 ** draw.randint(17, 21))) for _ in range(200)]
    found = zip(cells, *(part.tolist() for part in read_digits(np.array(cells, bytes))), strict=True)
    plain = [each for each in found if each[1]]
    assert len(plain) > 4000
    for cell, flags, digits, power in plain:
        value = (-1 if flags & NEGATIVE else 1) * digits * Fraction(10) ** power
        assert value == figure_of(cell, "comma" if flags & COMMA else "point", "").value


def test_a_long_file_gives_numpy_s_fit(tmp_path):
    random = np.random.default_rng(0)
    x = random.normal(50, 15, (5000, 2))
    y = x @ [2, -3] + random.normal(0, 9, 5000)
    np.savetxt(tmp_path / "long.csv", np.c_[x, y], delimiter=",", header="a,b,y", comments="")
    fit = symreg.regress("y ~ .", data=tmp_path / "long.csv")
    expected = np.linalg.lstsq(np.c_[np.ones(5000), x], y)[0]
    assert [float(fit[key]) for key in ("b0", "b1", "b2")] == pytest.approx(expected, rel=1e-9)


def test_subtotals_in_a_long_file_are_checked_and_left_out():
    lines = ["shop,x,y"]
    for shop in ("East", "West", "North"):
        lines += [f"{shop},{i},{2 * i}" for i in range(300)] + [f"{shop} Total,44850,89700"]
    text = "\n".join([*lines, "Grand Total,134550,269101"])
    assert columns(text)["x"] == list(range(300)) * 3
    assert "The total of y is given as 269101, but the values add up to 269100" in notes(text)
    assert outcome(text) == cell_by_cell(text)


def test_a_stray_word_far_down_is_named():
    lines = ["x,y", *(f"{i},{i % 7}" for i in range(3000))]
    lines[1500] = "1499,seven"
    with pytest.raises(InputError, match=r"Column y, row 1,500 \(line 1,501\): 'seven' is not a number"):
        columns("\n".join(lines))
