"""The point at which to predict, as the question states it: in years, say, where the fit is in a code."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from symreg.core.columns import Column
from symreg.core.expressions import Expression, Name, substitute
from symreg.core.markup import listed, text
from symreg.core.maths import Math, variable
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Given, Work
from symreg.regression.coding import Code
from symreg.regression.inference import write_extrapolation
from symreg.regression.linear.design import Point, value_at


@dataclass(frozen=True)
class Setting:
    symbol: Math
    value: Number | str
    column: Column | None = None  # None for a category
    code: Code | None = None  # which takes the value to the model's own variable


@dataclass(frozen=True)
class NewPoint:
    settings: Mapping[str, Setting]  # by the model's names

    @property
    def values(self) -> Point:
        return {
            name: value_at(each.code.written, {each.code.original: each.value}) if each.code else each.value
            for name, each in self.settings.items()
        }

    @property
    def uncoded(self) -> "NewPoint":
        """The same point, by the names of the data's own columns."""
        return NewPoint(
            {
                each.code.original if each.code else name: replace(each, code=None)
                for name, each in self.settings.items()
            }
        )

    @property
    def within_ranges(self) -> bool:
        ranges = ((each.value, each.column.extremes()) for each in self.settings.values() if each.column)
        return all(isinstance(value, str) or low <= value <= high for value, (low, high) in ranges)

    def worked(self, key: str, symbol: str | Math, term: Expression) -> tuple[Sheet, dict[str, Given]]:
        """`key` as the value of `term` here: given if the question states it, else by a formula."""
        sheet, given, swaps = Sheet(), dict[str, Given](), dict[str, Expression]()
        for place, (name, each) in enumerate(self.settings.items(), 1):
            if isinstance(each.value, str):
                continue
            if term == Name(name) and not each.code:
                return Sheet(define(key, symbol, "value to predict at", reported=False)), {key: each.value}
            stated = f"x{place}_0_decoded" if len(self.settings) > 1 else "x0_decoded"
            sheet = Sheet(sheet, define(stated, each.symbol, "original value to predict at", reported=False))
            given[stated] = each.value
            swaps[name] = each.code.of(stated) if each.code else Name(stated)
        wanted = define(key, symbol, "value to predict at", substitute(term, swaps), reported=False)
        return Sheet(sheet, wanted), given

    def write_coded(self, page: Page) -> None:
        """Each coded value, for a solution whose own sheet starts from those."""
        for name, each in self.settings.items():
            if each.code:
                coding = page.on(Work(*self.worked("coded", variable(name), Name(name))))
                page.add(
                    replace(coding.line("coded", variable(name)), note=("the point to predict at",)), "y_hat"
                )

    def write_prediction(self, page: Page, *keys: str) -> None:
        """Starts the section: those of `keys` that need working out, then ŷ and any caution."""
        stated = [
            text(
                "{a} = {b}",
                a=each.symbol,
                b=each.value if isinstance(each.value, str) else constant(each.value),
            )
            for each in self.settings.values()
        ]
        page.section("Prediction at {point}" if stated else "Prediction", point=listed([*stated]))
        page.work_out(*(key for key in keys if key not in page.work.given), "y_hat")
        for each in self.settings.values() if page.work.defined("y_hat") else ():
            if each.column is not None and not isinstance(each.value, str):
                write_extrapolation(page, (each.symbol,), each.value, each.column.extremes())
