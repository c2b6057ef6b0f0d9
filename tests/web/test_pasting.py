import pytest

from symreg import InputError
from symreg.web.pasting import MOST_GRID_CELLS, Placing, placed

NAMES = [["x", "y"]]


def cells(written):
    return [row.split("|") for row in written.split("/")]


@pytest.mark.parametrize(
    ("text", "at", "rows", "lands"),
    [
        ("3\r\n\r\n5\r\n", (1, 1), "3//5", (1, 1)),
        ("\n3\n5", (1, 1), "/3/5", (1, 1)),
        ("1,5\n2,5\n3", (1, 0), "1,5/2,5/3", (1, 0)),
        ("1,200\n980", (0, 1), "1,200/980", (1, 1)),
        ("Größe\n1,5\n2,5", (1, 0), "Größe/1,5/2,5", (0, 0)),
        ("New York\n\nSan José", (2, 0), "New York//San José", (2, 0)),
        ("a,b\n1,5\n2,7", (1, 0), "a|b/1|5/2|7", (0, 0)),
        ("1\t\n\t\n3\t4", (1, 0), "1|/|/3|4", (1, 0)),
        ("1, 2, 3, 4", (1, 1), "1/2/3/4", (1, 1)),
        ("1,2,3,4", (0, 0), "1/2/3/4", (1, 0)),
        ("1,5; 2,5; 3", (1, 0), "1,5/2,5/3", (1, 0)),
        ("Test mark: 41 50 58", (1, 1), "Test mark/41/50/58", (0, 1)),
        ("10 200\n12 300\n15 410", (1, 0), "10|200/12|300/15|410", (1, 0)),
        ("100 200 300", (1, 0), "100/200/300", (1, 0)),
        ("6\t20", (4, 0), "6|20", (4, 0)),
        ("1 2 3 4\n3 7 5 11", (1, 0), "1|3/2|7/3|5/4|11", (1, 0)),
        ("Age (years) 1 2 3\nPrice 3 7 5", (0, 0), "Age (years)|Price/1|3/2|7/3|5", (0, 0)),
        ("(1, 2), (2, 5), (3, 6)", (1, 0), "1|2/2|5/3|6", (1, 0)),
        ("1\t2\t3\n2\t1\t5\n3\t5\t4\n4\t3\t9", (1, 0), "1|2|3/2|1|5/3|5|4/4|3|9", (0, 0)),
    ],
)
def test_variables_go_down_their_columns(text, at, rows, lands):
    placing = placed(text, NAMES, *at, variables=True)
    assert (placing.rows, (placing.top, placing.left)) == (cells(rows), lands)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("\tA\tB\nM\t20\t30\nF\t25\t15", "|A|B/M|20|30/F|25|15"),
        ("Yes No\nMen 20 30\nWomen 25 15", "|Yes|No/Men|20|30/Women|25|15"),
        ("20 30 40 50; 25 15 5 10", "20|30|40|50/25|15|5|10"),
        ("Night shift 30 28 22 9 4", "Night shift|30|28|22|9|4"),
    ],
)
def test_a_table_of_counts_is_never_turned(text, rows):
    assert placed(text, [[""]], 0, 0, variables=False).rows == cells(rows)


def test_a_new_column_replaces_the_whole_of_the_old_one():
    assert [placed("1\n2", NAMES, top, 1, variables=True).clears for top in (1, 5)] == ["columns", "nothing"]


def test_long_text_is_used_as_a_file_but_never_at_the_cost_of_the_grid():
    long = "1\t2\n" * MOST_GRID_CELLS
    assert placed(long, NAMES, 1, 0, variables=True) == Placing(None)
    with pytest.raises(InputError, match="cannot be joined"):
        placed(long, [*NAMES, ["4", ""]], 1, 1, variables=True)
