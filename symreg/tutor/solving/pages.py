"""A page that writes a route: each step once, after the steps that it needs."""

from collections.abc import Iterable
from dataclasses import replace

from symreg.core.blocks import Equation
from symreg.core.equations import stated
from symreg.core.expressions import Call, Expression, Name, walk
from symreg.core.layout import lay_out, raised
from symreg.core.markup import maths, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import common_denominator
from symreg.core.page import ALWAYS, Page
from symreg.regression.inference import combination
from symreg.tutor.solving.routes import Route, Step

_EXTRA_DIGITS = 3
_SHORT_DIVISOR_BITS = 10


class RoutePage(Page):
    """The procedures' own writers can be handed one, and then write a route in their own order."""

    def __init__(self, page: Page, route: Route, shown: Iterable[str] = ()) -> None:
        vars(self).update(vars(page))
        self.route = route
        self.shown = {*route.given, *shown}

    def work_out(self, *keys: str, spell_sums: bool = False, note: str | Text = ()) -> None:
        for key in filter(self.wants, keys):
            if key in self.route.steps:
                self.show(key, text(note))
            elif key not in self.shown and self._is_plain(key):
                self.shown.add(key)
                super().work_out(key, note=note)

    def _is_plain(self, key: str) -> bool:
        """Worked as on any page: it follows the route, or its formula has no value."""
        return key in self.work.sheet and bool(self.work.sheet[key].formula or key not in self.route.sheet)

    def show(self, key: str, note: Text = ()) -> None:
        """This step and any before it that are not yet on the page, whether or not they were asked for."""
        if key in self.shown or key not in self.route.steps:
            return
        step = self.route.steps[key]
        for needed in step.inputs:
            self.show(needed, ("critical value",) if needed.endswith("critical") else ())
        self.explain(step)
        self.write_line(step, note)

    def state(self, key: str) -> None:
        """A step's result alone, where its working has been shown in another way."""
        if key in self.route.steps and self.wants(key):
            self.shown.add(key)
            self.add(stated(self.symbol(key), self.route.values[key], self.style, key), ALWAYS)

    def write_line(self, step: Step, note: Text = ()) -> None:
        self.shown.add(key := step.key)
        if step.together:
            line = stated(self.symbol(key), self.route.values[key], self.style)
            rounded = isinstance(step.formula, Call) and step.formula.function == "round"
            note = ("to the nearest whole number",) if rounded else note
        else:
            line = self.line(Name(key), self.symbol(key))
        self.add(replace(line, key=key, note=step.note or note or line.note), ALWAYS)

    def explain(self, step: Step) -> None:
        """The equations that were solved together, if the step took any."""
        if (together := step.together) is None:
            return
        unknown = self.symbol(together.unknown)
        relations = list(together.path)
        if together.closing:
            relations.append((together.closing.key, together.closing.expression))
        if len(relations) > 1:
            self.say(
                "No formula has only one unknown, so use these together, in terms of {u}.", ALWAYS, u=unknown
            )
        for key, expression in relations:
            self.add(self._with_numbers(step, key, expression), ALWAYS)
        if not together.closing:
            self.say("On substituting, {u} cancels, which leaves:", ALWAYS, u=unknown)
            return
        coefficients = together.polynomial(self.route.values)
        if len(coefficients) == 2:
            self.say("Substitute, and solve:" if together.path else "Solve this:", ALWAYS)
            return
        scale = common_denominator(coefficients, _SHORT_DIVISOR_BITS) or 1
        terms = zip(coefficients, (None, unknown, raised(unknown, maths("2"))), strict=True)
        left, exact = combination([(c * scale, term) for c, term in terms][::-1], self.style, _EXTRA_DIGITS)
        self.add(Equation(left, (("=" if exact else "≈", maths("0")),), ("multiplied out",)), ALWAYS)

    def _with_numbers(self, step: Step, key: str, expression: Expression) -> Equation:
        """SSR = SST − SSE ⇒ SSR = 1200 − SSE"""
        known = {name: self.style.numeral(self.route.values[name], _EXTRA_DIGITS) for name in step.inputs}
        used = [
            known[part.key]
            for part in (Name(key), *walk(expression))
            if isinstance(part, Name) and part.key in known
        ]

        def leaf(part: Expression) -> Math | None:
            if not isinstance(part, Name):
                return None
            return known[part.key].math if part.key in known else self.symbol(part)

        relation = "=" if all(each.exact for each in used) else "≈"
        numbers = maths(f"{{a}} {relation} {{b}}", a=lay_out(Name(key), leaf), b=lay_out(expression, leaf))
        return Equation(
            self.symbol(key), (("=", self.symbol(expression)), *([("⇒", numbers)] if used else []))
        )
