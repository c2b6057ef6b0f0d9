"""A model with no data, whose variables must be told from its parameters by their names."""

import re
from collections.abc import Sequence

from symreg.core.errors import InputError
from symreg.core.expressions import Call, Expression, Name, added, names_in, walk
from symreg.core.symbolic import multiplied
from symreg.reading.models import EquationModel, FormulaModel, read_model
from symreg.reading.tokens import FUNCTION_NAMES

_WORD = re.compile(r"`([^`]+)`|[\d.]+(?:[eE][-+]?\d+)?|([^\W\d⁰¹²³⁴-⁹][^\W⁰¹²³⁴-⁹]*)")
# x, x2, the x of bx, or the x and z of cxz
_LATE_LETTERS = re.compile(r"(?:[^\W\dx-zX-Z]_?\d*)??((?:[x-zX-Z]_?\d*)+|[t-wT-W]_?\d*)")
_LETTER = re.compile(r"[^\W\d]_?\d*")
_PARAMETER = re.compile(r"[^\W\d]{1,2}_?\d*|.?exp|(?:alpha|beta|gamma|delta|theta|lambda|tau)_?\d*")
_GUESSED = 'Letters from t to z and whole words are read as columns; --variables "x" says which they are.'


def _variables_in(source: str) -> list[str]:
    left, _, right = source.replace("~", "=").partition("=")
    found: list[str] = []
    for side, guessing in ((left, False), (right, "~" not in source)):
        for quoted, word in _WORD.findall(side):
            if not word or word in (*FUNCTION_NAMES, "I", "C", "pi", "π"):
                found += filter(None, [quoted])
            elif guessing and (late := _LATE_LETTERS.fullmatch(word)):
                found += _LETTER.findall(late[1])
            elif not (guessing and _PARAMETER.fullmatch(word)):
                found.append(word)
    # In xy = ax + b or pv = a + bv, the left side is a product.
    if "~" not in source and re.fullmatch(r"[a-z]{2}", pair := left.strip()) and set(pair) & set(found):
        found[:1] = pair
    return list(dict.fromkeys(found))


def _as_equation(model: FormulaModel) -> EquationModel:
    """y ~ x + z is y = b0 + b1·x + b2·z."""
    factors = [factor for term in model.terms for factor in term]
    if any(isinstance(part, Call) and part.function == "category" for f in factors for part in walk(f)):
        raise InputError("A category's terms depend on its levels. Use regress --derive with the data.")
    if model.responses[1:]:
        raise InputError("Each response has the same derivation, so give only one.")
    taken = {name for part in (*model.responses, *factors) for name in names_in(part)}
    letter = "β" if any(re.fullmatch(r"b\d+", name) for name in taken) else "b"
    terms = dict(enumerate([(), *model.terms]))
    if not model.intercept:
        del terms[0]
    products: list[Expression] = [
        multiplied([Name(f"{letter}{place}"), *term]) for place, term in terms.items()
    ]
    return EquationModel(model.responses[0], added(products), tuple(f"{letter}{place}" for place in terms))


def equation_of(source: str, variables: Sequence[str] | None = None) -> EquationModel:
    if re.search(r"[~+]\s*\.(?!\d)", source):
        raise InputError("With no data, '.' stands for nothing. Name the predictors, as in y ~ x1 + x2.")
    left = re.split("[=~]", source)[0]
    columns = _variables_in(source) if variables is None else [*_variables_in(left), *variables]
    try:
        model = read_model(source, columns)
    except InputError as error:
        if "~" in source or variables is not None or "parameters" not in str(error):
            raise
        raise InputError(f"{error} {_GUESSED}") from None
    model = _as_equation(model) if isinstance(model, FormulaModel) else model
    if not names_in(model.response):
        raise InputError("The left side of the model must hold the response, as in y = a + b*x.")
    if set(names_in(model.response)) <= set(names_in(model.curve)):
        raise InputError(
            "The response is on both sides of the model. Keep it on the left, as in y = a + b*x."
        )
    if not model.parameters:
        raise InputError("The model has no terms. Give at least one, as in y ~ x.")
    return model
