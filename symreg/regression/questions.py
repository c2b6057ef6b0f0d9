"""A regression question: the model that the user wrote, bound to the rows of the data that it can use."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Constant, Expression, Name, names_in, substitute
from symreg.core.maths import variable
from symreg.reading.frames import Frame, Selection
from symreg.reading.lists import read_assignments, read_items
from symreg.reading.models import EquationModel, FormulaModel, read_model
from symreg.reading.names import find_name, listed, meant
from symreg.regression.coding import Code, read_codes
from symreg.regression.linear.design import Design, transformed
from symreg.regression.linear.terms import (
    declared_category,
    equation_regressors,
    formula_regressors,
    multipliers,
)
from symreg.regression.points import NewPoint, Setting
from symreg.regression.trends import centring
from symreg.regression.weights import weighted, with_weights

Model: TypeAlias = FormulaModel | EquationModel


@dataclass(frozen=True)
class Question:
    """With a code, the model and the data are in the coded variables, whose letters are the keys of `codes`."""

    model: Model
    data: Selection
    weights: Column | None = None
    codes: Mapping[str, Code] = field(default_factory=dict)
    originals: Mapping[str, Column] = field(default_factory=dict)  # each coded variable before coding
    weighting: Expression | None = None  # the weights, in the data's columns

    def designs(self, model: Model | None = None) -> list[Design]:
        """One for each response; none for an equation that is not linear in its parameters."""
        model = model or self.model
        if isinstance(model, FormulaModel):
            if not (regressors := tuple(formula_regressors(model, self.data.categories))):
                raise InputError('The model has no terms and no intercept. Give one, as in "y ~ 0 + x".')
            return [Design(response, regressors, self.data, self.weights) for response in model.responses]
        if not model.parameters:
            raise InputError('The equation has no parameter to estimate. Write one such as "y = a + b*x".')
        if (parts := multipliers(model.curve, model.parameters)) is None:
            return []
        regressors = tuple(equation_regressors(parts, model.parameters))
        return [Design(model.response, regressors, self.data, self.weights, model.curve, parts.get(None))]

    def smaller_design(self, typed: object, full: Design) -> Design:
        """The model of --versus, whose response may be left out."""
        source = str(typed).strip()
        names = [*self.data.numbers, *self.data.categories, *(code.original for code in self.codes.values())]
        response_left_out = source.startswith("~") or not set(source) & set("~=")
        if response_left_out:
            source = f"`{names_in(full.response)[0]}` ~ {source.removeprefix('~')}"
        try:
            model = _in_codes(read_model(source, list(dict.fromkeys(names))), self.codes)
        except InputError as error:
            raise InputError(f"--versus may use only the main model's columns. {error}") from None
        if response_left_out and isinstance(model, FormulaModel):
            model = replace(model, responses=(full.response,))
        numbers, categories = _columns_of(model, self.data.categories.keys() - self.data.numbers.keys())
        if unlike := [
            *(set(numbers) - self.data.numbers.keys()),
            *(set(categories) - self.data.categories.keys()),
        ]:
            raise InputError(f"--versus: {min(unlike)} must be a category in both models, or in neither.")
        same = [design for design in self.designs(model) if design.response == full.response]
        if not same:
            raise InputError(
                "--versus needs a model that is linear in its coefficients, with the same response. "
                'The response may be left out, as in "~ x".'
            )
        return same[0]

    def point(self, typed: object, names: Sequence[str]) -> NewPoint:
        """--at, as a value for each of `names`. A coded variable is given in its original units, or by its own name."""
        asked = [self.codes[name].label if name in self.codes else name for name in names]
        if isinstance(typed, Mapping) or (isinstance(typed, str) and "=" in typed):
            known = [*asked, *self.data.numbers, *self.data.categories, *["x"] * (len(names) == 1)]
            given = read_assignments(typed, "--at")
            values = {find_name(name, list(dict.fromkeys(known))): value for name, value in given}
            if len(values) < len(given):
                raise InputError(
                    "--at gives one variable two values. For this model, give one point at a time."
                )
            if len(names) == 1 and "x" in values and "x" not in self.data.numbers:
                values[asked[0]] = values.pop("x")
            originals = [code.original for name, code in self.codes.items() if name in names]
            if idle := values.keys() - {*asked, *names, *originals, *self.codes, *self.predictors}:
                raise InputError(
                    f"--at gives {min(idle)}, which is not a predictor in this model. Leave it out."
                )
        else:
            one_level = len(names) == len(self.predictors) == 1 and names[0] in self.data.categories
            items = [str(typed)] if one_level else read_items(typed, "--at")
            fitting = [each for each in (asked, self.predictors) if len(each) == len(items)]
            values = dict(zip(fitting[0], items, strict=True)) if fitting else {}
        settings = {}
        for name, label in zip(names, asked, strict=True):
            if (code := self.codes.get(name)) and label in values:
                value = self.data.read_value(code.original, values[label], f"--at {label}")
                settings[name] = Setting(code.symbol, value, self.originals[name], code)
            elif name in values:
                settings[name] = self._setting(name, values[name])
            else:
                example = ", ".join(f"{name}=…" for name in asked)
                raise InputError(
                    f'--at needs one value for {"each of " * bool(asked[1:])}{listed(asked)}, as in "{example}".'
                )
        return NewPoint(settings)

    @cached_property
    def predictors(self) -> list[str]:
        """Those of the model as typed, which has more than the one that --select chose."""
        names = [name for design in self.designs()[:1] for name in design.predictor_names]
        return [self.codes[name].label if name in self.codes else name for name in names]

    def _setting(self, name: str, typed: str) -> Setting:
        if name not in self.data.categories:
            value = self.data.read_value(name, typed, f"--at {name}")
            return Setting(variable(name), value, self.data.numbers[name])
        levels = self.data.categories[name].levels
        if (level := meant(typed, levels)) is None:
            raise InputError(f"--at: {name} has no level {typed!r}. Its levels are {listed(levels)}.")
        return Setting(variable(name), level)


def _parts(model: Model) -> Iterator[Expression]:
    if isinstance(model, EquationModel):
        yield from (model.response, model.curve)
    else:
        yield from model.responses
        yield from (factor for term in model.terms for factor in term)


def _columns_of(model: Model, words: Collection[str]) -> tuple[list[str], list[str]]:
    """The columns that the model uses as numbers, and as categories. `words` are those that hold no numbers."""
    numbers: list[str] = []
    categories: list[str] = []
    factors = [factor for term in model.terms for factor in term] if isinstance(model, FormulaModel) else []
    for part in _parts(model):
        if name := declared_category(part):
            categories.append(name)
        elif isinstance(part, Name) and part.key in words and part in factors:
            categories.append(part.key)
        else:
            numbers += [name for name in names_in(part) if name not in getattr(model, "parameters", ())]
    if both := set(numbers) & set(categories):
        raise InputError(f"The model uses {min(both)} both as a number and as a category. Choose one.")
    return list(dict.fromkeys(numbers)), list(dict.fromkeys(categories))


def _in_codes(model: Model, codes: Mapping[str, Code]) -> Model:
    swaps = {code.original: Name(coded) for coded, code in codes.items()}
    if isinstance(model, EquationModel):
        if clash := set(codes) & set(model.parameters):
            raise InputError(f"--code needs the letter {min(clash)}, so give that parameter another name.")
        return replace(
            model, response=substitute(model.response, swaps), curve=substitute(model.curve, swaps)
        )
    responses = tuple(substitute(response, swaps) for response in model.responses)
    terms = dict.fromkeys(tuple(substitute(factor, swaps) for factor in term) for term in model.terms)
    return replace(model, responses=tuple(dict.fromkeys(responses)), terms=tuple(terms))


def _of_degree(model: Model, degree: int) -> Model:
    if isinstance(model, EquationModel) or list(map(len, model.terms)) != [1]:
        raise InputError(
            '--degree needs a formula with one predictor, such as "y ~ x". Otherwise write the powers in.'
        )
    (base,) = model.terms[0]
    if declared_category(base):
        raise InputError("--degree needs a predictor that is a number, not a category.")
    powers = ((Binary("^", base, Constant(Fraction(power))),) for power in range(2, degree + 1))
    return replace(model, terms=((base,), *powers))


def _codes_of(frame: Frame, typed: object) -> dict[str, Code]:
    """With --x and --y there is no column called year, so there a code's variable means that list."""
    codes = read_codes(typed, frame.names, own_letters=True)
    for coded, code in codes.items():
        if code.original not in frame.names:
            column = coded if set(frame.names) == {"x", "y"} else frame.find(code.original)
            swaps = {code.original: Name(column)}
            codes[coded] = replace(
                code,
                original=column,
                written=substitute(code.written, swaps),
                inner=substitute(code.inner, swaps),
            )
    if len({code.letter for code in codes.values()}) < len(codes):
        raise InputError("--code gives both variables the same letter. Use x and y, or u and v.")
    return {code.letter: code for code in codes.values()}


def _default_model(frame: Frame, codes: Mapping[str, Code], apart: Collection[str]) -> Model:
    """y on x; the working says which columns those are. Those `apart` hold the weights."""
    chosen = {code.coded: code.original for code in codes.values()}
    others = [name for name in frame.variables if name not in apart and name not in chosen.values()]
    missing = [key for key in "xy" if key not in chosen]
    if len(others) == len(missing) and (chosen or (apart and not {"x", "y"} <= set(others))):
        chosen |= dict(zip(missing, others, strict=True))
    elif missing:
        x, y, _ = frame.pair()
        chosen = {"x": x, "y": y} | chosen
    return FormulaModel((Name(chosen["y"]),), ((Name(chosen["x"]),),), True)


def _unused_note(frame: Frame, data: Selection) -> list[str]:
    used = {*data.numbers, *data.categories}
    idle = [name for name in frame.variables if name not in used and frame.is_numeric(name)]
    return [
        f"No model was given, so the fit leaves out {listed(idle)}. To use more columns, give a model."
    ] * bool(idle)


def read_question(
    frame: Frame, typed: str | None, degree: int | None, weights: object, code: object
) -> Question:
    automatic = code in ("auto", ["auto"], ("auto",))
    codes = {} if code is None or automatic else _codes_of(frame, code)
    names = frame.names
    with_list, weighting = (frame, None) if weights is None else with_weights(frame, weights)
    apart = [weighting.key] if isinstance(weighting, Name) and weighting.key in names else []
    if typed is None:
        model = _default_model(frame, codes, apart)
    else:
        variables = [name for name in frame.variables if name not in apart]
        model = read_model(typed, list(dict.fromkeys([*names, *codes])), variables)
    used = {name for part in _parts(model) for name in names_in(part)}
    for letter, each in codes.items():
        if (
            letter in names
            and letter not in (c.original for c in codes.values())
            and {letter, each.original} <= used
        ):
            raise InputError(
                f"--code: the model already uses a column called {letter}. Choose another letter."
            )
    model = _in_codes(model, codes)
    model = model if degree is None else _of_degree(model, degree)
    used = {name for part in _parts(model) for name in names_in(part)}
    if idle := codes.keys() - used:
        raise InputError(
            f"--code gives {min(idle)}, but the model uses neither that nor {codes[min(idle)].original}."
        )
    words = [name for name in names if name in used and name not in codes and not frame.is_numeric(name)]
    numbers, categories = _columns_of(model, words)
    raw = [codes[name].original if name in codes else name for name in numbers]
    data = with_list.select(
        list(dict.fromkeys([*raw, *(names_in(weighting) if weighting else ())])), categories
    )
    data, weight = weighted(data, weighting) if weighting else (data, None)
    if typed is None:
        data = replace(data, notes=(*data.notes, *_unused_note(frame, data)))
    if automatic:
        centred = _automatic_code(model, numbers, data)
        codes = {centred.letter: centred}
        model = _in_codes(model, codes)
    coded = {name: transformed(code.written, data) for name, code in codes.items()}
    originals = {name: data.numbers[code.original] for name, code in codes.items()}
    return Question(
        model, replace(data, numbers={**data.numbers, **coded}), weight, codes, originals, weighting
    )


def _automatic_code(model: Model, numbers: Sequence[str], data: Selection) -> Code:
    responses = model.responses if isinstance(model, FormulaModel) else (model.response,)
    predictors = [name for name in numbers if not any(name in names_in(each) for each in responses)]
    if not predictors and data.categories:
        name, category = next(iter(data.categories.items()))
        raise InputError(
            f"--code auto needs numbers, but {name} holds labels such as {category.levels[0]!r}. "
            "Put the first year of each period in their place, or 1, 2, 3 and so on."
        )
    if len(predictors) == 1:
        code = centring(predictors[0], data.numbers[predictors[0]])
        if code.letter not in {*numbers, *data.categories}:
            return code
    raise InputError(
        "--code auto centres the one numeric predictor and calls it x, or u if it is x already. "
        'For this model write the code out, as in "x = year - 2007".'
    )
