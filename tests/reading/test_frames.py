import re
from fractions import Fraction

import pytest

from symreg import InputError
from symreg.reading.frames import read_frame
from tests.reading.outcomes import columns, notes

XY = {"x": [1, 2, 4], "y": [3, 7, 5]}
NAMED = "name,x,y\nAl,1,3\nBo,2,7\nCy,4,5\n"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1,3\n2,7\n4,5", "so they are called x and y"),
        ("x 1 2 4\ny 3 7 5", "Each row is read as one variable"),
        ("x: 1, 2, 4\ny: 3, 7, 5", ""),
        ("1 2 4\n3 7 5", "Each row is read as one variable"),
        ("(1, 3), (2, 7) and (4, 5).", "called x and y"),
        ("(1,3)\n(2,7)\n(4,5)\n", "called x and y"),
        (",x,y\n0,1,3\n1,2,7\n2,4,5", ""),
        ("x y\na 1 3\nb 2 7\nc 4 5", ""),
        ("x y\n1 1 3\n2 2 7\n3 4 5", "read as names of the rows"),
        ("x,y\n(cm),(kg)\n1,3\n2,7\n4,5", "Line 2 is not read as data"),
        ("x,y\n-,-\n1,3\n2,7\n4,5", "Line 2 is not read as data"),
        ("x,y\n1,3\n# second day\n2,7\n4,5", "Line 3 is not read as data"),
        ("Year, 2024\n\nx,y\n1,3\n2,7\n4,5", "Line 1 is not read as data"),
        ("x,y\n1,3\n9,\n2,7\nNA,9\n4,5", "Rows 2 and 4 are dropped"),
        ("x 1 2 4 Total\ny 3 7 5 15", "The column labelled Total is not data"),
        ("x y\n1 3\n2 7\n4 5\nΣx=7 Σy=15", "is left out"),
        ("x,y\n1,3\n2,7\n4,5\nTotal,16", "The total of y is given as 16, but the values add up to 15"),
        (NAMED + "Total,7,15\nAverage,2.33,5\nSD,1.5,2", "labelled Total, Average and SD are not data"),
        (NAMED + "All,7,15", "labelled All is not data"),
        (NAMED + "Total marks,7,15", "labelled Total marks is not data"),
        (NAMED + ",7,15", "The last row holds the totals"),
        (NAMED + "Mean,2.3,5", "labelled Mean"),
        (NAMED + "Average,2.3,5", "labelled Average"),
        (NAMED + "Min,1,3\nMax,4,7", "labelled Min and Max"),
        (NAMED + "Di,,", "Row 4 is dropped"),
        ("name,x,y\nAl,1,3\nBo,2,7\nSubtotal,3,10\nCy,4,5\nTotal,7,15", "Subtotal and Total are not data"),
    ],
)
def test_layouts(text, note):
    assert {name: columns(text)[name] for name in "xy"} == XY
    assert note in notes(text)
    assert ("add up" in notes(text)) == ("add up" in note)


@pytest.mark.parametrize(
    "text",
    [
        NAMED + "Max,4,7",
        NAMED + "All,8,1",
        NAMED + "SD,3,1",
        "grade,y\nGood,10\nPoor,30\nFair,20\nAverage,20",
        "grade,y\nGood,10\nPoor,30\nFair,25\nAverage,20\nTotal,85",
        "cut,x,y\nPartial,1,2\nPartial,2,3\nTotal,3,3\nNone,4,1",
        "cut,x,y\nTotal,1,2\nPartial,2,3\nNone,3,3\nTotal,4,1",
    ],
)
def test_a_category_is_not_taken_for_a_total(text):
    assert len(columns(text)["y"]) == 4


def test_an_unlabelled_total_is_used_but_pointed_out():
    assert "The last values equal the sums of the others" in notes("x,y\n1,3\n2,7\n4,5\n7,15")


def test_a_last_case_with_one_value_is_kept():
    frame = read_frame("colour,size\nred,1\nblue,2\nred,3\nblue,")
    assert list(frame.select(categories=["colour"]).rows) == [1, 2, 3, 4]


def test_a_missing_value_drops_a_row_only_where_it_is_used():
    frame = read_frame("x,y,z\n1,3,NA\n2,,1\n4,5,1\n5,6,oops")
    chosen = frame.select(["x", "y"])
    assert list(chosen.rows) == [1, 3, 4]
    assert chosen.notes == ("Row 2 is dropped, as it has no value for y.",)


def test_categories():
    text = "g,x\nNone,1\ncaf\xe9 noir,2\ncafe\u0301\xa0noir,3\nNA,4\n-,5"
    assert columns(text)["g"] == ["None", "café noir", "café noir", "-"]
    assert "'Tea' and 'tea.' are counted as different categories" in notes("g,x\nTea,1\ntea.,2\nmilk,3")
    assert notes("g,x\nAA,1\nAa,2\naa,3") == ""
    doses = read_frame("dose;y\n10;1\n2,5;2\n2,50;3\n0,5;4").select(categories=["dose"])
    assert doses.categories["dose"].levels == ("0,5", "2,5", "10")


def test_dates_are_days_from_the_first():
    assert columns("t,y\n2024-03-01,1\n2024/2/28,2\n2024-03-01T12:00,3")["t"] == [2, 0, Fraction(5, 2)]


def test_the_decimal_mark_is_settled_by_the_column_or_the_option():
    doubtful = "x\ty\n1\t4,853\n2\t5,100\n3\t"
    assert columns(doubtful + "6,2")["y"][0] == Fraction("4.853")
    assert columns(doubtful + "1,006,200")["y"][0] == 4853
    assert columns(doubtful + "7", decimal="comma")["y"][0] == Fraction("4.853")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n1\t4,853\n2\t5,100", "'4,853' could be 4853 or 4.853. Give --decimal point"),
        ("x;y\n1;1,5\n2;2.5", "written for a decimal comma, but '2.5' for a decimal point"),
        ("x,y\n1,3\n2,l0\n4,5", "Column y, row 2 (line 3): 'l0' is not a number"),
        ("x,y\n1,5\n2,5\n3,five\n4,six\n5,5", "row 3 (line 4): 'five' is not a number"),
        ("name,x,y\nAl,absent,absent\nBo,2,7\nCy,4,5\nDi,5,5", "row 1 (line 2): 'absent' is not a number"),
        ('x,y\n="1",3\n="2",7\n="4",5', "is not a number"),
        ("x,y\n1,3 kg\n2,7 kg\n4,5 kg", "Put the unit in the column's name"),
        ("x,y\n1,3%\n2,7\n4,5%", "'7' has no % sign"),
        ("x,y\n01/02/2024,3\n01/03/2024,7", "written year first"),
        ("x,y\n1,3\n2,7,5\n4,5", "Line 3 should have 2 cells, but has 3"),
        ('x,y\n1,3\n"2,7\n4,5', "Line 3 cannot be read"),
        ("x: 1 2 4 5\ny: 3 7 5", "x has 4 values and y has 3"),
        ("x,x\n1,3\n2,7", "More than one variable is called x"),
        ("x,y\n1,\n2,\n3,", "Every row has a missing value in y."),
        ("x,y\n", "names but no values"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        columns(text)


def test_which_columns_are_x_and_y():
    assert read_frame("Y,X\n1,2\n3,5").pair() == ("X", "Y", "")
    assert read_frame("age,mass\n1,2\n3,5").pair() == (
        "age",
        "mass",
        "The column age is taken as x, and mass as y.",
    )
    assert read_frame("id,age,mass\n1,9,2\n2,3,5\n3,4,4").pair()[:2] == ("age", "mass")
    with pytest.raises(InputError, match="Say which columns to use"):
        read_frame("a,b,c\n5,9,2\n2,3,5").pair()
    with pytest.raises(InputError, match="could be names or data"):
        read_frame("1,2x\n2,5\n3,6\n4,7").pair()
