"""Text as it comes from books, programs and other locales."""

import re
from fractions import Fraction

import pandas as pd
import pytest

import symreg
from symreg import InputError
from symreg.reading.frames import read_frame
from symreg.reading.lists import read_counts, read_numbers
from symreg.reading.sources import Content
from symreg.reading.tables import read_count_table
from tests.reading.outcomes import columns, notes


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Рост;Вес", "cp1251"),
        ("Ύψος;Βάρος", "cp1253"),
        ("Věk;Příjem", "cp1250"),
        ("Wzrost;Masa ciała", "cp1250"),
        ("Yaş;Ağırlık", "cp1254"),
        ("גובה;משקל", "cp1255"),
        ("الطول;الوزن", "cp1256"),
        ("年份;销售额", "gbk"),
        ("身長;体重", "cp932"),
        ("키;몸무게", "cp949"),
        ("Età;Quantità", "cp1252"),
        ("Höhe;Fläche (m²)", "cp1252"),
        ("Dose (µg);Price (£)", "cp1252"),
        ("Dünger;Höhe", "utf-16-le"),
    ],
)
def test_names_survive_their_code_page(names, encoding):
    data = Content(f"{names}\r\n1,5;2\r\n3;4\r\n5;9\r\n".encode(encoding))
    assert list(columns(data)) == names.split(";")


def test_only_a_guessed_encoding_is_mentioned():
    assert "1251" in notes(Content("Рост;Вес\n1;2\n3;4".encode("cp1251")))
    assert not notes("Рост;Вес\n1;2\n3;4")


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Hours studied Exam score\n1 3\n2 7\n4 5", "Hours studied", "Exam score"),
        ("Hours, x 1 2 4\nScore, y 3 7 5", "Hours, x", "Score, y"),
        ("Judge 1 1 2 4\nJudge 2 3 7 5", "Judge 1", "Judge 2"),
        ("           mpg wt\nFiat 128     1  3\nMerc 230     2  7\nDatsun 710   4  5", "mpg", "wt"),
        (
            "# A tibble: 3 × 2\n      a     b\n  <dbl> <dbl>\n1     1     3\n2     2     7\n3     4     5",
            "a",
            "b",
        ),
        ("x <- c(1, 2, 4)\ny <- c(3, 7, 5)", "x", "y"),
        ("Year Sales\n1 $ 3\n2 $ 7\n4 $ 5", "Year", "Sales"),
        ("x,y,\n1,3,\n2,7,\n4,5,\n7,15,Total\n2.33,5,Mean", "x", "y"),
    ],
)
def test_two_variables_as_printed(text, first, second):
    assert columns(text) == {first: [1, 2, 4], second: [3, 7, 5]}


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nAnn,1,3\nBob,5,6\nMin,2,5\nMax,4,9",
        "x,y,state\n1,3,NA\n5,6,TX\n2,5,CA\n4,9,SD",
        "x,y,method\n1,3,mode\n5,6,mode\n2,5,mean\n4,9,median",
        "cereal,x,y\nKix,1,3\nTrix,5,6\nTotal,2,5\nWheaties,2,5",
    ],
)
def test_a_case_is_not_taken_for_a_summary(text):
    assert len(read_frame(text).select(["x", "y"]).rows) == 4


def test_a_name_can_say_which_is_y():
    assert read_frame("Sales (y) 3 7 5\nAdverts (x) 1 2 4").pair()[:2] == ("Adverts (x)", "Sales (y)")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x,y\n1,2\n2,4\n3,6\n4,8\n2.5,5", "equal the means"),
        ("Ann,1,2\nBob,2,5\nCy,4,6", "read as the names of the columns"),
        ("x – 2 0 1\ny – 3 7 5", "not as a minus sign"),
        ("bp,y\n120/80,3\n130/85,4", "read as fractions"),
    ],
)
def test_a_doubtful_reading_is_mentioned(text, said):
    assert said in notes(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("year,y\n2018/19,3\n2019/20,4\n2020/21,9", "looks like a period"),
        ("x;y\n950;2\n2.500;3\n3.000;4", "could be 2.500 or 2500"),
        ("    a  b\n0   1  2\n1   3  5\n..  .. ..\n99  9  1", "rows that are not shown"),
        ("x\ty\n$ 1,200.00\t5\n$ -\t6\n$ (300.00)\t9", "'$ -' is not a number"),
        ("Month,Sales\nJan,5\nFeb,7\nMar,9", "holds labels such as 'Jan'"),
    ],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        symreg.regress(data=text)


@pytest.mark.parametrize(
    "typed", ["x = 12, 15, 19", "12, 15 and 19", "12 | 15 | 19", "12，15，19", "$12,$15,$19"]
)
def test_lists_from_a_book(typed):
    assert read_numbers(typed, "x") == [12, 15, 19]


@pytest.mark.parametrize(
    "typed", ["1 000 2 000", "1,200,2,000", "120,135,140\n150,160,175", "100,200, 300,400"]
)
def test_a_list_that_reads_in_two_ways_is_refused(typed):
    with pytest.raises(InputError, match="one number or several"):
        read_counts(typed, "--observed")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Yes No\nGroup 1 20 30\nGroup 2 15 12", ("Group 1", "Group 2")),
        ("Age Yes No\nUnder 30 20 30\nOver 30 15 12", ("Under 30", "Over 30")),
        ("Above 20 30\nBelow 15 12", ("Above", "Below")),
        ("     3  5\n  4 20 30\n  8 15 12", ("4", "8")),
        ("   gear\ncyl  3  5\n  4 20 30\n  8 15 12", ("4", "8")),
        ("smoker  No  Yes\nsex\nF       20   30\nM       15   12", ("F", "M")),
        (
            '"","a","b","Freq"\n"1","F","No",20\n"2","M","No",15\n"3","F","Yes",30\n"4","M","Yes",12',
            ("F", "M"),
        ),
        ("\t\tNo\tYes\t\nSex\tF\t20\t30\t50\n\tM\t15\t12\t27\nTotal\t\t35\t42\t77", ("F", "M")),
        ("\tYes\tNo\nF\t20 (40%)\t30 (60%)\nM\t15 (56%)\t12 (44%)", ("F", "M")),
        ("F 20 (40%) 30 (60%)\nM 15 (56%) 12 (44%)", ("F", "M")),
        ("F: 20, 30; M: 15, 12", ("F", "M")),
        ("((20,30),(15,12))", None),
        (r"20 30\n15 12", None),
    ],
)
def test_tables_as_printed(text, rows):
    table = read_count_table(Content(text.encode()) if "\n" in text else text)
    assert (table.counts, table.rows) == (((20, 30), (15, 12)), rows)


def test_headings_of_two_words():
    assert read_count_table("Not cured Cured\nDrug 10 20\nPlacebo 15 12").columns == ("Not cured", "Cured")


def test_all_is_a_category_when_nothing_adds_up():
    table = read_count_table(",None,Some,All\nNone,10,20,31\nSome,5,10,18\nAll,7,8,9")
    assert table.counts == ((10, 20, 31), (5, 10, 18), (7, 8, 9))


def test_dicts_are_paired_by_key_and_series_by_position():
    assert symreg.regress(x={"a": 1, "b": 2, "c": 4}, y={"c": 9, "a": 1, "b": 3})["b1"] == Fraction(19, 7)
    series = pd.Series([1, 2, 4])
    assert "paired by position" in notes({"x": series, "y": series[::-1]})
