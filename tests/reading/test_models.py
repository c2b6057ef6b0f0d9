import re

import pytest

import symreg
from symreg import InputError
from symreg.reading.models import read_model

COLUMNS = ["x", "y", "z", "hours", "miles", "unit price"]


@pytest.mark.parametrize(
    ("paper", "code"),
    [
        ("y = a + bx + cx²", "y = a + b*x + c*x^2"),
        ("y = a e^(bx)", "y = a*exp(b*x)"),
        ("y = ae^bx", "y = a*exp(b*x)"),
        ("y(x) = a + bx.", "y = a + b*x"),
        ("E(y|x) = a + b.x", "y = a + b*x"),
        ("Y_i = a + bX_i + u_i", "y = a + b*x"),
        ("y = a + bx + e", "y = a + b*x"),
        ("y = a.b^x", "y = a*b^x"),
        ("y = a10^bx", "y = a*10^(b*x)"),
        ("hours on miles", "hours ~ miles"),
        ("y = ab^x", "y = a*b**x"),
        ("ŷ = b₀ + b₁x − b₂√z + ε", "y = b0 + b1*x - b2*sqrt(z)"),
        ("log y = a + b ln x", "ln(y) = a + b*ln(x)"),
        ("HOURS ~ Miles + Unit_Price", "hours ~ miles + `unit price`"),
        ("y ~ x*z", "y ~ x + z + x:z"),
        ("y ~ (x + z)^2 - 1", "y ~ 0 + x + z + x:z"),
        ("y ~ . - hours - miles - unit price", "y ~ x + z"),
        ("y ~ x + x^2", "y ~ x + I(x**2)"),
    ],
)
def test_two_spellings_are_one_model(paper, code):
    assert read_model(paper, COLUMNS) == read_model(code, COLUMNS)


@pytest.mark.parametrize(
    "name",
    [
        "lambda",
        "E",
        "I",
        "sqrt",
        "pi",
        "unit price",
        "Sepal.Length",
        "Höhe (cm)",
        "ऊंचाई",
        "身長",
        "a-b",
        "% fat",
    ],
)
@pytest.mark.parametrize(("model", "key"), [("y ~ {}", "b1"), ("y = c + m*{}", "m")])
def test_any_name_works(name, model, key):
    data = {name: [1, 2, 3, 4, 5], "y": [3, 7, 5, 11, 14]}
    assert symreg.regress(model.format(name), data=data)[key] * 10 == 26


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("hours ~ mils", "no column 'mils' (character 9 of the model). Did you mean miles?"),
        ("hours = a + b*mils", "at character 15: there is no column 'mils'. Did you mean miles?"),
        ("y = a + bx + cx2", "Did you mean c*x^2?"),
        ("y = a/bx", "not clear where the divisor ends"),
        ("y = a + (bx", "at character 12: ')' was expected"),
        ("y ~ x/z", "put a quotient inside I( )"),
        ("y = a + eval(x)", "eval is not a function here"),
        ("y ~ x; import os", "';' has no meaning here"),
        ("y + x", "has no ~ or ="),
    ],
)
def test_refusals(model, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_model(model, COLUMNS)


def test_letter_case_is_not_guessed():
    with pytest.raises(InputError, match="Did you mean Ab or aB"):
        read_model("y ~ AB", ["y", "Ab", "aB"])


def test_a_parameter_on_the_left_is_sent_to_the_right():
    with pytest.raises(InputError, match="belongs on the right"):
        read_model("y*x^g = k", COLUMNS)


def test_a_last_e_is_the_constant_if_there_is_no_other():
    assert read_model("y = ax + e", COLUMNS).parameters == ("a", "e")


@pytest.mark.parametrize(
    ("model", "message"), [("y = aebx", "uses no column"), ("y = ax^1/2", "in brackets")]
)
def test_a_lost_power_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        read_model(model, COLUMNS)
