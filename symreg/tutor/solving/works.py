"""A finished route as an ordinary sheet and work, which is all that pages and the checker need."""

from dataclasses import replace
from functools import partial

from symreg.core.errors import Undefined
from symreg.core.expressions import names_in
from symreg.core.markup import maths
from symreg.core.sheets import Quantity, Sheet
from symreg.core.work import Given, Work
from symreg.tutor.solving.formulas import AT_A_POINT
from symreg.tutor.solving.reach import Reach, needs_a_point
from symreg.tutor.solving.routes import Route
from symreg.tutor.solving.sequels import Sequel
from symreg.tutor.solving.systems import is_scalar


def work_of(route: Route, reach: Reach, sequel: Sequel | None = None) -> Work:
    """What is out of reach stays on the sheet, unreported, so that asking for it gets the reason."""
    sheet = route.sheet
    quantities: dict[str, Quantity] = {}
    for key in route.values:
        quantity = sheet[key]
        others = {"usual": quantity.formula, **quantity.routes}
        written = None if quantity.symbol else quantity.formula
        if step := route.steps.get(key):
            written = None if step.together else step.formula
        routes = {
            name: other
            for name, other in others.items()
            if key in route.steps and other and other != written and set(names_in(other)) <= quantities.keys()
        }
        quantities[key] = replace(quantity, formula=written, routes=routes)
    known: dict[str, Given] = dict(route.values)
    while undefined := [key for key in sheet if _is_undefined(route, sheet[key], quantities)]:
        quantities |= {key: replace(sheet[key], routes={}) for key in undefined}
    for key, quantity in sheet.items():
        if key in quantities:
            continue
        if not quantity.reported:
            if quantity.symbol:  # for equations that are solved together
                quantities[key] = replace(quantity, formula=None, routes={})
            continue
        values = [[branch.values.get(key) for branch in fork.branches] for fork in route.forks]
        same = next(
            (each[0] for each in values if each[0] is not None and each.count(each[0]) == len(each)), None
        )
        known[key] = partial(lambda key: Undefined(reach.reason(key)), key) if same is None else same
        symbol = quantity.symbol or maths("{meaning}", meaning=quantity.meaning)
        forked = any(value is not None for each in values for value in each)
        quantities[key] = replace(quantity, symbol=symbol, formula=None, routes={}, reported=forked)
    for key, quantity in AT_A_POINT.items() if "SST" in sheet else ():
        if key not in sheet and quantity.reported:
            quantities[key] = replace(quantity, formula=None, routes={}, reported=False)
            known[key] = Undefined(needs_a_point(key))
    given: dict[str, Given] = {key: stated.value for key, stated in route.given.items()}
    if sequel:
        lacking = Sheet(*quantities.values(), sequel.sheet).following_from(sheet.keys() - route.values.keys())
        for key, quantity in sequel.sheet.items():
            quantities[key] = replace(quantity, reported=quantity.reported and key not in lacking)
        given |= sequel.given
    return Work(Sheet(*quantities.values()), given, known)


def _is_undefined(route: Route, quantity: Quantity, placed: dict[str, Quantity]) -> bool:
    """Its formula has all that it needs, and yet has no value, as F has none for a perfect fit."""
    if quantity.key in placed or quantity.key in route.too_rounded or not is_scalar(quantity.formula):
        return False
    return set(quantity.inputs) <= placed.keys()
