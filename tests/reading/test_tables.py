import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

from symreg import InputError
from symreg.reading.sources import Content
from symreg.reading.tables import read_count_table, read_matrix

COUNTS = ((30, 20), (0, 35))
FRAME = {"sex": ["m", "f"], "yes": [30, 0], "no": [20, 35]}


def from_file(text, **options):
    return read_count_table(Content(text.encode()), **options)


@pytest.mark.parametrize(
    "table",
    [
        "30 20; 0 35",
        "30, 20\n–, 35",
        "[[30, 20], [0, 35]]",
        "yes no; m 30 20; f - 35",
        "30 20 50; 0 35 35; 30 55 85",
        [[30, 20], [0, 35]],
        np.array(COUNTS, float),
        {"m": {"yes": 30, "no": 20}, "f": {"no": 35}},
        pd.DataFrame(FRAME),
        pd.DataFrame(FRAME, index=[7, 3]),
        pd.DataFrame(FRAME).set_index("sex"),
        pl.DataFrame(FRAME),
    ],
)
def test_forms(table):
    assert read_count_table(table).counts == COUNTS


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("yes,no,sex\n30,20,m\n0,35,f", ""),
        (",yes,no\nm,30,20\nf,,35", "Empty cells are read as 0"),
        ("Dose,10,50\nm,30,20\nf,0,35", "first row are read as labels"),
        ("sex,vote,n\nm,1,30\nm,2,20\nf,2,35", "Each line is read as one cell"),
        (",yes,no\nm,30,20\nf,0,35\n,30,55", "The row of totals is left out"),
        (",yes,no\nm,30,20\nf,0,35\nTotal,30,56", "column no is given as 56, but its counts add up to 55"),
        (",yes,no,Total\nm,30,20,51\nf,0,35,35", "row m is given as 51, but its counts add up to 50"),
        (",yes,no,All\nm,30,20,50\nf,0,35,35\nAll,30,55,86", "The grand total is given as 86"),
    ],
)
def test_files(text, note):
    table = from_file(text)
    assert (table.counts, table.rows) == (COUNTS, ("m", "f"))
    assert note in " ".join(table.notes)


def test_sums_on_one_side_only_stay_counts():
    table = read_count_table("10 20 30; 5 7 12")
    assert table.counts == ((10, 20, 30), (5, 7, 12))
    assert "The last column equals the sum of the others" in table.notes[0]


def test_thousands():
    assert from_file("a;b\n4,853;1,20,000\n1;2").counts[0] == (4853, 120_000)
    assert from_file("a;b\n1.000;20\n1;2", decimal="comma").counts[0] == (1000, 20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1.000;20\n300;400", "could be 1.000 or 1000"),
        (",yes,no\nm,30%,70%\nf,1,2", "Row m, column yes of the table: '30%' is a percentage"),
        (",yes,no\nm,3,-1\nf,1,2", "a count must be from 0"),
        ("1 2 3\n4 5\n6 7 8", "differ in length"),
        ("sex,smokes\nm,yes\nf,no\nf,yes", "--rows and --cols"),
        ("sex,smokes\nm,1\nf,0\nf,1", "More than one row of the table is labelled 'f'"),
        ("sex,smokes\n0,1\n1,1\n0,0\n1,0\n1,1\n0,0", "look like codes, not counts"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_file(text)


def test_matrix():
    assert read_matrix("20 −9.5; 1/2 527", "--xtx") == [[20, -9.5], [0.5, 527]]
    with pytest.raises(InputError, match="--xtx, row 2, item 1: 'q' is not a number"):
        read_matrix("1 2; q 3", "--xtx")


@pytest.mark.parametrize(("top", "doubtful"), [("10 20 40", True), ("4 5 6", True), ("9 14 22", False)])
def test_a_first_row_that_may_be_a_heading_is_pointed_out(top, doubtful):
    notes = read_count_table(f"Treatment {top}; A 5 9 12; B 8 7 3").notes
    assert any("The row Treatment is read as counts" in note for note in notes) == doubtful
