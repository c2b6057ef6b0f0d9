"""Reading KEY=VALUE: which quantity each name is, and how precise each figure is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symreg.core.errors import InputError, UndefinedError
from symreg.core.expressions import names_in
from symreg.core.numerals import to_digits
from symreg.core.sheets import Domain, Sheet
from symreg.reading.expressions import read_expression
from symreg.reading.keys import find_key, key_in_letters, read_key
from symreg.reading.numbers import as_typed, read_figure
from symreg.regression.correlation.formulas import SPEARMAN, THREE_VARIABLES
from symreg.regression.formulas import SPREADS, SUMS
from symreg.tutor.solving import formulas
from symreg.tutor.solving.algebra import value_of
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.terms import UNKNOWN, shadowed

SUMMARIES = Sheet(SUMS, SPREADS).without("n")
OF_A_LINE = frozenset((*SUMMARIES, "b0", "b1", "b_xy", "a_xy"))
MOST_PREDICTORS = 20
MOST_COUNTED = 10**12
MOST_DIGITS = 60  # and the largest power of ten
_FLOAT_NOISE = Fraction(1, 10**12)
_PLAINLY_WHOLE = 1000
_SHORT = 100  # units of the last place
_SIGNS = {"positive": 1, "+": 1, ">0": 1, "negative": -1, "-": -1, "−": -1, "<0": -1}
_CODED = (("u", "v"), ("dx", "dy"))
_IN_OTHER_LETTERS = re.compile(r"S_?[a-z]{2}|(Σ|∑|sum[ _])[a-z](\^?2|²|[a-z])?|[a-z](bar|\u0304)")
_EXACT = ("alpha", "x0", "y0")


@dataclass
class Givens:
    names: dict[str, str] = field(default_factory=dict)  # as typed, by key
    stated: dict[str, Stated] = field(default_factory=dict)
    signs: dict[str, int] = field(default_factory=dict)
    bounds: dict[str, str] = field(default_factory=dict)  # p-values such as 0.000, from which nothing follows
    letters: Sequence[str] = ()  # the names for x and y that the keys were written in, if not those


def coefficient_of(key: str) -> int | None:
    """2 for b2, se_b2 or ci_b2_low."""
    match = re.fullmatch(r"(?:(?:se|t|p|ci|null)_)?b(\d+)(?:_low|_high)?", key)
    return int(match[1]) if match else None


def rounded_decimal(value: Fraction) -> Stated:
    """A figure whose typing is lost: a whole number or a fraction is exact, and a decimal may be rounded."""
    numeral = to_digits(value, MOST_DIGITS)
    if value.denominator == 1 or not numeral.exact:
        return Stated(value)
    return Stated(value, Fraction(10) ** int(numeral.decimal.as_tuple().exponent) / 2)


def read_givens(question: Question) -> Givens:
    catalogue = _catalogue(question)
    names = [name for name, _ in question.figures]
    letters = question.letters or _customary_letters(
        [name for name in names if not find_key(name, catalogue)]
    )
    keys = _keys([_in_x_and_y(name, letters, catalogue) for name in names], catalogue, question)
    givens = Givens(letters=letters)
    for key, (name, value) in zip(keys, question.figures, strict=True):
        typed = as_typed(value, name).replace(" ", "").casefold()
        is_p = catalogue[key].meaning == "p-value"
        if typed in _SIGNS:
            givens.signs[key] = _SIGNS[typed]
        elif is_p and (typed.startswith(("<", ">")) or not _stated(value, name).value):
            givens.bounds[key] = typed
        else:
            stated = _stated(value, name)
            counted = catalogue[key].domain is Domain.COUNT
            if counted and stated.value > MOST_COUNTED:
                raise InputError(f"{name} is more than the limit of {MOST_COUNTED:,}.")
            exact = counted or key in _EXACT or key.startswith(UNKNOWN)
            if givens.stated.setdefault(key, Stated(stated.value) if exact else stated).value != stated.value:
                raise InputError(
                    f"{givens.names[key]} and {name} are both {key}, but their values differ. Give one."
                )
        givens.names[key] = name
    return givens


def _customary_letters(names: Sequence[str]) -> Sequence[str]:
    return next((pair for pair in _CODED if any(key_in_letters(name, *pair) for name in names)), ())


def _in_x_and_y(name: str, letters: Sequence[str], catalogue: Collection[str]) -> str:
    if name in ("x", "X"):
        return "x0"
    if letters and name not in catalogue and (key := key_in_letters(name, *letters)):
        return key
    if not letters and _IN_OTHER_LETTERS.fullmatch(name) and not find_key(name, catalogue):
        raise InputError(
            f"Cannot tell whether {name!r} is about x or y. Name the two variables, the predictor first, "
            'as in --letters "t g".'
        )
    return name


def _catalogue(question: Question) -> Sheet:
    """Every quantity that any question can give."""
    plain = replace(question, nulls={})
    every = {"x0", "y0", "e", "SSPE", "SSE_reduced", "multiple_r"}
    typed = " ".join(name for name, _ in question.figures)
    highest = max([2, *(int(digits) for digits in re.findall(r"(?<!\d)\d\d?(?!\d)", _digits(typed)))])
    sheet = Sheet(
        formulas.general_system(plain, every, min(highest, MOST_PREDICTORS), False).sheet,
        formulas.line_system(plain, every).sheet,
        SPEARMAN.only("sum_d2", "rho"),
        THREE_VARIABLES,
    )
    return sheet.without("alpha", *shadowed(sheet), *(key for key in sheet if key.startswith("null_")))


def _digits(typed: str) -> str:
    return typed.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))


def _keys(names: Sequence[str], catalogue: Collection[str], question: Question) -> list[str]:
    """A bare r, ρ, t, p or SE takes its meaning from the company that it keeps."""
    keys = [read_key(name, catalogue) for name in names]
    for place, name in enumerate(names):
        if name in ("SE", "S.E.") and place and re.fullmatch(r"b\d+", keys[place - 1]):
            keys[place] = f"se_{keys[place - 1]}"
        elif find_key(name, ["ρ"]) and "sum_d2" not in keys and not OF_A_LINE.isdisjoint(keys):
            keys[place] = "r"
    bare = [
        None if key.startswith(UNKNOWN) else find_key(name, ("r", "t", "p"))
        for key, name in zip(keys, names, strict=True)
    ]
    plain = {key for key, letter in zip(keys, bare, strict=True) if letter not in ("t", "p")}
    single_figures = any(len(row) == 1 for row in (*question.removed, *question.added))
    meanings = {"r": "rho"} if "sum_d2" in plain or (single_figures and plain <= {"r", "n"}) else {}
    if any(coefficient_of(key) is not None for key in plain) or ("t" in bare and "r" not in plain):
        meanings |= {"p": "p_b1"}
    else:
        meanings |= {"t": "t_r"} if "r" in plain else {"p": "p_F"}
    return [meanings.get(letter or "", key) for key, letter in zip(keys, bare, strict=True)]


def _stated(value: object, name: str) -> Stated:
    typed = as_typed(value, name)
    if "√" in typed or "sqrt" in typed:
        return _surd(typed, name)
    figure = read_figure(value, name)
    top, bottom = abs(figure.value.numerator), figure.value.denominator
    if max(top, bottom) > 10 ** (2 * MOST_DIGITS):
        raise InputError(
            f"{name} is too long, too large or too small: the limit is {2 * MOST_DIGITS} digits."
        )
    if figure.last_place is None or isinstance(value, Fraction):
        return Stated(figure.value)
    size, slack = abs(figure.value), figure.last_place / 2
    short = size < _SHORT * figure.last_place
    if figure.last_place >= 1:  # nobody means anything from 1.5 to 2.5 by a 2
        return Stated(figure.value, min(slack, size / 20), size < _PLAINLY_WHOLE, short)
    return Stated(figure.value, max(slack, size * _FLOAT_NOISE), short=short)


def _surd(typed: str, name: str) -> Stated:
    expression = read_expression(typed, what=name)
    try:
        if not names_in(expression) and abs(value := value_of(expression, {})) < 10**MOST_DIGITS:
            return Stated(value)
    except (UndefinedError, ZeroDivisionError):
        pass
    raise InputError(f"{name}: {typed!r} is not a number. Write one such as 0.75, 3/4 or sqrt(2)/2.")
