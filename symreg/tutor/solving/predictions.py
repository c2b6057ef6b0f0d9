"""--at: a value of x to predict y at, a value of y to predict x at, or a value for each of several predictors."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Name, added
from symreg.core.sheets import Sheet, define
from symreg.reading.lists import read_assignments, read_numbers
from symreg.reading.numbers import read_number
from symreg.regression.coding import Code
from symreg.tutor.solving.givens import MOST_PREDICTORS
from symreg.tutor.solving.questions import Source
from symreg.tutor.solving.routes import Stated


def read_point(at: object, codes: Mapping[str, Code], letters: Sequence[str] = ()) -> Source:
    if isinstance(at, Mapping) or "=" in str(at):
        point = {name: read_number(value, f"--at {name}") for name, value in read_assignments(at, "--at")}
    else:
        values = read_numbers(at, "--at")
        first = codes["x"].original if "x" in codes else "x"
        point = {first: values[0]} if len(values) == 1 else {f"x{j}": v for j, v in enumerate(values, 1)}
    if len(point) > 1 and all(re.fullmatch(r"[xX]\d+", name) for name in point):
        return _several({name.lower(): value for name, value in point.items()})
    keys = {"x": "x0", "x1": "x0", "x0": "x0", "y": "y0", "y0": "y0"}
    keys |= {letter.casefold(): key for letter, key in zip(letters, ("x0", "y0"), strict=False)}
    keys |= {code.original.casefold(): f"{coded}0_decoded" for coded, code in codes.items()}
    if unknown := [name for name in point or [""] if name.casefold() not in keys]:
        names = " or ".join(dict.fromkeys(["x", "y", *(code.original for code in codes.values())]))
        raise InputError(
            f"--at: cannot tell what {unknown[0]!r} is. "
            f'Give a value of {names}, as in --at "x=20", or of each predictor, as in --at "x1=3, x2=5".'
        )
    given = {keys[name.casefold()]: Stated(value) for name, value in point.items()}
    sought = tuple("y_hat" if key[0] == "x" else "x_hat" for key in given)
    return Source(given, predictors=1, sought=sought)


def _several(point: Mapping[str, Fraction]) -> Source:
    indices = range(1, len(point) + 1)
    if point.keys() != {f"x{j}" for j in indices} or len(point) > MOST_PREDICTORS:
        raise InputError(
            f"--at needs a value for each of x1, x2 and so on, up to {MOST_PREDICTORS} predictors."
        )
    terms = [Binary("*", Name(f"b{j}"), Name(f"x{j}_0")) for j in indices]
    sheet = Sheet(
        *(define(f"x{j}_0", f"x_{{{j}}}", f"value of x{j} to predict at", reported=False) for j in indices),
        define("y_hat", "ŷ", "predicted value", added([Name("b0"), *terms])),
    )
    given = {f"x{j}_0": Stated(point[f"x{j}"]) for j in indices}
    return Source(given, sheet, predictors=len(point), sought=("y_hat",))
