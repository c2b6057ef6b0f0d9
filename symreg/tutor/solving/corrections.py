"""Wrongly copied, dropped or added observations: get back to the sums, correct each, and start again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Constant, Expression, Name, formula
from symreg.core.markup import maths
from symreg.core.sheets import Sheet
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.routes import Route, Step, Together
from symreg.tutor.solving.systems import Relation

BEFORE = "_before"
_PAIR_TERMS = {"sum_x": "x", "sum_y": "y", "sum_x2": "x^2", "sum_y2": "y^2", "sum_xy": "x*y"}
CORRECTED = ("n", *_PAIR_TERMS, "sum_d2")


def corrected(old: Route, question: Question, lasting: Collection[str]) -> Route:
    """The start of a route from the corrected sums. `lasting` are the givens that are not about the data."""
    rows = [*question.removed, *question.added]
    terms = _terms(old, rows)
    change = len(question.added) - len(question.removed)
    totals = [key for key in terms if key in old.values]
    if not totals:
        first = next(iter(terms))
        raise InputError(
            f"The sums cannot be corrected, as {first} is not known: {Reach(old).reason(first)}."
        )
    counted = ["n"] * ("n" in old.values)
    kept = {*lasting, *(counted if not change else ())}
    behind = old.behind([*totals, *counted])
    ways = (way for key in behind if key in old.steps and (way := old.steps[key].together))
    passed = [key for way in ways for key in (way.unknown, *dict(way.path))]
    renamed = {key: key + BEFORE for key in (*old.given, *behind, *passed) if key not in kept}
    sheet = old.sheet
    earlier = [
        replace(
            sheet[key],
            key=new,
            symbol=maths('"old" ~ {a}', a=maths(sheet[key].symbol or key)),
            formula=None,
            routes={},
        )
        for key, new in renamed.items()
    ]
    given = {renamed.get(key, key): stated for key, stated in old.given.items()}
    start = Route(old.system, given, earlier=Sheet(*earlier))
    for key in behind:
        if key in old.steps:
            start.take(_renamed(old.steps[key], renamed))
    if change and counted:
        start.take(
            Step("n", Binary("+" if change > 0 else "-", Name(renamed["n"]), Constant(Fraction(abs(change)))))
        )
    for key in totals:
        total: Expression = Name(renamed[key])
        for position, row in enumerate(rows):
            term = formula(
                terms[key], **{name: Constant(value) for name, value in zip("xy", row, strict=False)}
            )
            total = Binary("-" if position < len(question.removed) else "+", total, term)
        start.take(Step(key, total))
    return start


def _renamed(step: Step, names: Mapping[str, str]) -> Step:
    def new(key: str) -> str:
        return names.get(key, key)

    if not (way := step.together):
        return Step(new(step.key), formula(step.formula, **names))
    path = tuple((new(key), formula(each, **names)) for key, each in way.path)
    closing = way.closing and Relation(new(way.closing.key), formula(way.closing.expression, **names))
    return Step(new(step.key), step.formula, together=Together(new(way.unknown), path, closing))


def _terms(old: Route, rows: Sequence[Sequence[Fraction]]) -> dict[str, str]:
    """What one observation puts into each sum."""
    widths = {len(row) for row in rows}
    if "sum_d2" in old.sheet and widths in ({1}, {2}):
        return {"sum_d2": "x^2" if widths == {1} else "(x - y)^2"}
    if "sum_xy" in old.sheet and widths == {2}:
        return _PAIR_TERMS
    if "sum_xy" in old.sheet and widths == {1} and not old.values.keys() & {"sum_y", "Syy", "Sxy", "r"}:
        return {key: _PAIR_TERMS[key] for key in ("sum_x", "sum_x2")}
    raise InputError(
        '--remove and --add each take a pair, as in --remove "6 14", for a straight line, '
        "or one rank difference for Spearman's coefficient."
    )
