import math
from fractions import Fraction

import pytest

from symreg import InputError
from symreg.core.numerals import Style
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.work import Work
from symreg.regression import formulas
from symreg.regression.coding import decoding, read_codes, write_decoding
from symreg.render.linear import linear


def decoded(codes, b0, b1, at):
    sheet = Sheet(formulas.LINE, formulas.LINE_PREDICTION, decoding(read_codes(codes), predicting=True))
    return Work(sheet, {"b0": Fraction(b0), "b1": Fraction(b1), "x0_decoded": Fraction(at)})


@pytest.mark.parametrize(
    ("codes", "intercept", "slope"),
    [
        (["x = s - 20", "y = h - 100"], 43, 3),  # h − 100 = 3 + 3(s − 20)
        ("x = (t - 10)/5; y = 2w + 1", -2, Fraction(3, 10)),  # 2w + 1 = 3 + 3(t − 10)/5
        ("x = 4 - t", 15, -3),
        ("v = y/10", 30, 30),
    ],
)
def test_a_line_is_decoded(codes, intercept, slope):
    work = decoded(codes, 3, 3, 7)
    assert (work["b0_decoded"], work["b1_decoded"]) == (intercept, slope)
    assert work["y_hat_decoded"] == intercept + 7 * slope


def test_a_line_in_logs_is_a_power_law():
    codes = ["x = log10(t)", "y = log10(w)"]
    work = decoded(codes, 2, "1.5", 3)
    assert float(work["y_hat_decoded"]) == pytest.approx(100 * math.sqrt(27))
    page = Page(work, Style())
    write_decoding(page, read_codes(codes))
    curve = page.sections[0].blocks[-2]
    assert (linear(curve.left), linear(curve.links[0][1])) == ("ŵ", "100t^1.5")


@pytest.mark.parametrize("codes", ["x = 3", "z = t - 1", "x = s + t", "x = 0*t", "x = t; x = 2t"])
def test_bad_codes_are_refused(codes):
    with pytest.raises(InputError, match="--code"):
        read_codes(codes)
