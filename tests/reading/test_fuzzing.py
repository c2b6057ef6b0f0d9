"""Whatever is typed, the end is a result or an InputError."""

import random
import re
from collections import Counter
from fractions import Fraction

import pytest

import symreg
from symreg import InputError
from symreg.reading.lists import read_assignments, read_counts, read_numbers
from symreg.reading.models import read_model
from symreg.reading.numbers import read_count, read_number
from symreg.reading.sources import Content
from symreg.reading.tables import read_count_table, read_matrix
from tests.command import ROOT
from tests.reading.outcomes import selected

DIGITS = [
    *"0112359",
    "12",
    "000",
    ".",
    ",",
    "-",
    "−",
    "/",
    "%",
    "e",
    " ",
    "$",
    "·",
    "½",
    "²",
    "×10^",
    "٣",
    "'",
]
LISTS = [*DIGITS, ", ", " 4 ", " 7", ";", "\n", "\t", ":", "(", ")", "[", "]", '"', "NA", "a=", "=", "\r"]
CELLS = re.split(
    "_",
    '1_2_3_4_5_0_7.5_1,5_4,853_1.000_5%_-_NA_x_y_a_b_Total_All_Mean_Max_Average_Σx=6_#_kg_2024-01-05___"'
    "_# note_---_a b_1 2_(1, 2)_1/0_1e9999_\xa0_x:_0001-01-01T00:00+05",
)
MODELS = re.split(
    "_",
    "x_x_y_z_a_b_b1_e_pi_2_0_1_.5_+_+_-_*_/_^_**_(_)_(_)_~_=_:_._,_`_log_exp_sqrt_I(_C(_²_⁻ˣ_√_lambda_β₁"
    "_ _ _unit price_9^9_1/0_\u0302",
)
COLUMNS = ["x", "y", "z", "lambda", "unit price"]


def ends(read, inputs):
    found = Counter()
    for each in inputs:
        try:
            read(each)
            found["result"] += 1
        except InputError:
            found["refusal"] += 1
        except Exception as error:
            error.add_note(f"The input was {each!r}")
            raise
    return found


def strings(pieces, count, seed=0, longest=8):
    draw = random.Random(seed)
    return ["".join(draw.choices(pieces, k=draw.randint(0, longest))) for _ in range(count)]


def tables(count, seed=0):
    draw = random.Random(seed)
    for _ in range(count):
        delimiter, width, odd = draw.choice([*",;\t| ", "  ", ", "]), draw.randint(1, 4), draw.random() ** 2

        def line(size, odd, delimiter=delimiter):
            cells = (draw.choice(CELLS if draw.random() < odd else CELLS[:6]) for _ in range(size))
            return delimiter.join(cells)

        lines = [line(width + draw.choice([0] * 12 + [-1, 1]), odd) for _ in range(draw.randint(0, 7))]
        header = draw.choice([[], [delimiter.join("xyab"[:width])], [line(width, 1)]])
        yield "\n".join([*header, *lines])


def damaged(data, count, seed=0):
    draw = random.Random(seed)
    for _ in range(count):
        changed = bytearray(data)
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(changed))
            changed[start : start + draw.randint(0, 3)] = draw.randbytes(draw.randint(0, 2))
        yield bytes(changed)


@pytest.mark.parametrize("read", [read_number, read_count])
def test_numbers(read):
    found = ends(lambda text: read(text, "it"), strings(DIGITS, 5000, longest=5))
    assert found["result"] > 200 and found["refusal"] > 200


@pytest.mark.parametrize("read", [read_numbers, read_counts, read_assignments, read_matrix])
def test_lists(read):
    assert len(ends(lambda text: read(text, "it"), strings(LISTS, 2000))) == 2


@pytest.mark.parametrize(
    "read",
    [selected, read_count_table, lambda text: read_count_table(Content(text.encode()))],
    ids=["columns", "typed counts", "file of counts"],
)
def test_tables(read):
    assert ends(read, tables(1200))["result"] > 300


@pytest.mark.parametrize("command", ["regress", "correlate", "gof", "independence"])
def test_commands_on_tables(command):
    solve = getattr(symreg, command)
    assert ends(lambda text: solve(data=Content(text.encode())).to_dict(), tables(150, seed=1))["result"] > 5


@pytest.mark.parametrize("start", ["y ~ ", "y = a + ", "log(y) ~ x + "])
def test_models(start):
    found = ends(lambda text: read_model(start + text, COLUMNS), strings(MODELS, 2500, longest=6))
    assert found["result"] > 50 and found["refusal"] > 100


def test_claims():
    fit = symreg.regress(x="1 2 3 4 5", y="3 7 5 11 14")
    pieces = [*DIGITS, "b0 = ", "r²=", "p<", "\n", ", ", "reject", "y = ", "x", "+"]
    assert len(ends(lambda text: fit.check(f"b1={text}"), strings(pieces, 150, longest=4))) == 2


def test_damaged_text_files():
    data = (ROOT / "examples" / "deliveries.csv").read_bytes()
    assert len(ends(lambda each: selected(Content(each)), damaged(data, 500))) == 2


def test_any_number_reads_back_from_each_spelling():
    draw = random.Random(0)
    for _ in range(1000):
        whole, places = draw.randrange(10 ** draw.randint(1, 12)), str(draw.randrange(10**4))
        value = Fraction(f"{whole}.{places}")
        grouped = f"{whole:,}"
        for typed, mark in [
            (f"{grouped}.{places}", "point"),
            (f"${grouped}.{places}", "point"),
            (f"{whole}·{places}", None),
            (f"{grouped.replace(',', '.')},{places}", "comma"),
            (f"{grouped.replace(',', ' ')},{places} €", "comma"),
            (f"{whole}{places}e-{len(places)}", None),
        ]:
            assert read_number(typed, "it", mark) == value
            assert read_number(draw.choice("-−–") + typed, "it", mark) == -value
