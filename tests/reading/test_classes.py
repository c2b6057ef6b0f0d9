import pytest

from symreg.core.errors import InputError
from symreg.reading.classes import are_classes, boundaries, midpoints, read_classes, read_labels


@pytest.mark.parametrize(
    ("typed", "middles", "edges"),
    [
        ("0 1 2 >2", [0, 1, 2, 3], [-0.5, 0.5, 1.5, 2.5, 3.5]),
        ("0,1,2,3+", [0, 1, 2, 3], [-0.5, 0.5, 1.5, 2.5, 3.5]),
        ("1 or fewer 2 3 or more", [1, 2, 3], [0.5, 1.5, 2.5, 3.5]),
        ("<302 302-303 304-305 >305", [300.5, 302.5, 304.5, 306.5], [299.5, 301.5, 303.5, 305.5, 307.5]),
        ("under 10, 10 - 20, 20–50, 50 and over", [5, 15, 35, 65], [0, 10, 20, 50, 80]),
        ("0- 10- 20-", [5, 15, 25], [0, 10, 20, 30]),
        ("-10--5 -5-0 0 to 5", [-7.5, -2.5, 2.5], [-10, -5, 0, 5]),
        ("[0,10) [10,20) [20,inf)", [5, 15, 25], [0, 10, 20, 30]),
        ("0≤x<10, 10<=x<30", [5, 20], [0, 10, 30]),
        ("0 and under 10; 10-<20", [5, 15], [0, 10, 20]),
        ("1,000-2,000 2,000-3,000", [1500, 2500], [1000, 2000, 3000]),
        ("1.0-1.4 1.5-1.9", [1.2, 1.7], [0.95, 1.45, 1.95]),
        (["0-10", "10 or more"], [5, 15], [0, 10, 20]),
        ([-1, 0, 1], [-1, 0, 1], [-1.5, -0.5, 0.5, 1.5]),
    ],
)
def test_classes_as_books_print_them(typed, middles, edges):
    classes = read_classes(typed, "--classes")
    assert list(map(float, midpoints(classes))) == middles
    assert list(map(float, boundaries(classes))) == edges


def test_falling_classes_keep_their_order():
    assert midpoints(read_classes("30-40 20-30 under 20", "--rows")) == [35, 25, 15]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("0 1 many", "cannot read 'many'"),
        ("20-10 20-30", "backwards"),
        ("0-10 5-15", "overlap"),
        ("0 1 1", "overlap"),
        ("0-1 4-5 2-3 6-7", "out of order"),
        ("<10 <20 <30", "cumulative"),
        ("0-10 10-20 30-40", "gap between 10–20 and 30–40"),
        ("", "empty"),
    ],
)
def test_refusals(typed, message):
    with pytest.raises(InputError, match=message):
        boundaries(read_classes(typed, "--classes"))


def test_names_are_not_classes_but_both_are_labels():
    assert not are_classes("Red Green", "--classes")
    assert read_labels("Dark red, Green", "--classes") == ["Dark red", "Green"]
    assert read_labels("0 1 2 or more", "--classes") == ["0", "1", "2 or more"]
