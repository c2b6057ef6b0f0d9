import numpy as np
import pytest
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed


@pytest.mark.parametrize("seed", range(5))
def test_equals_the_correlation_of_the_midpoints(seed):
    counts = np.random.default_rng(seed).integers(0, 9, (3, 4))
    solution = symreg.correlate(table=counts.tolist(), rows="30-39 20-29 10-19", cols="0-5 5-10 10-20 20-45")
    x = np.repeat(np.tile([2.5, 7.5, 15, 32.5], 3), counts.ravel())
    y = np.repeat(np.repeat([34.5, 24.5, 14.5], 4), counts.ravel())
    line, other = stats.linregress(x, y), stats.linregress(y, x)
    found = [float(solution[key]) for key in ("n", "r", "p", "b1", "b0", "b_xy", "sd_x")]
    expected = [len(x), line.rvalue, line.pvalue, line.slope, line.intercept, other.slope, x.std(ddof=1)]
    assert found == pytest.approx(expected)
    assert_true_as_printed(solution)


def test_step_deviations_by_hand():
    solution = symreg.correlate(table="3 1 -; 1 4 2", rows="0-10 10-20", cols="1 2 3")
    assert [solution[key] for key in ("sum_fu", "sum_fu2", "sum_fv", "sum_fv2", "sum_fuv")] == [
        -2,
        6,
        7,
        7,
        1,
    ]


def test_an_open_class_is_mentioned():
    solution = symreg.correlate(table="3 1 1; 1 4 2", rows="0-10 10-20", cols="0-4 4-8 8+")
    assert solution["x"][-1] == 10
    assert "open class" in solution.cautions[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs its classes"),
        ({"rows": "1 2 3", "cols": "1 2"}, "3 classes, but the table has 2 rows"),
        ({"rows": "1 2", "cols": "1 2", "rank": True}, "--rank does not apply"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.correlate(table="3 1; 1 4", **options)
