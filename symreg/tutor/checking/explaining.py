"""What the teacher writes beside a figure."""

from collections.abc import Iterator
from fractions import Fraction

from symreg.core.blocks import Block, Equation, Prose
from symreg.core.equations import inline
from symreg.core.errors import Undefined
from symreg.core.markup import listed, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import Number
from symreg.core.numerals import Style, constant, to_places
from symreg.core.page import Page
from symreg.reading.claims import Bound, Figure
from symreg.tutor.checking import working
from symreg.tutor.checking.cells import cell_name, cell_table
from symreg.tutor.checking.findings import Cause, Finding
from symreg.tutor.checking.judging import Judge
from symreg.tutor.checking.slips import SIGN

_MOST_EXTRA = 12  # digits
_SURE_GAP = 30  # in the last place; nearer than this, one of the many earlier mistakes may fit by chance
_FAR = Fraction(1, 200)  # of the right value


def sentences(parts: Iterator[Text] | list[Text]) -> Text:
    return tuple(piece for part in parts if part for piece in (" ", *part))[1:]


class Explanation:
    """`text` stands beside the verdict, and `blocks` go under it. A `hint` holds none of the right figures."""

    def __init__(self, finding: Finding, judge: Judge, style: Style, first: bool, hint: bool) -> None:
        self._finding, self._judge, self._methods = finding, judge, judge.methods
        self._claim, self._style, self._hint = finding.claim, style, hint
        said = finding.claim.value
        self._figure = said if isinstance(said, Figure) else None
        self.blocks: list[Block] = []
        opening = text("First error." if first else "")
        self.text = sentences([opening, self._impossible(), *self._verdict()])
        if finding.cells and finding.verdict not in ("correct", "convention"):
            self.blocks.append(cell_table(finding, style, hint))

    def _verdict(self) -> Iterator[Text]:
        finding, said = self._finding, self._claim.value
        if isinstance(said, Bound) and said.high and not said.high.typed:
            yield text("Read as $p < {limit}$, since a p-value is never 0.", limit=constant(said.high.value))
        if finding.manner == "undefined":
            value = None if isinstance(said, bool) else self._claim.work[self._claim.key]
            reason = f": {value.reason}" if isinstance(value, Undefined) and not self._hint else ""
            yield (f"This cannot be worked out for these data{reason}.",)
        elif isinstance(said, bool):
            yield from self._decision(said)
        elif finding.verdict == "wrong":
            yield from self._wrong()
        elif finding.verdict == "correct":
            yield text("Right.")
        else:
            yield from self._accepted()

    def _errors(self) -> Text:
        names = [working.named(self._methods, key) for key in self._finding.errors]
        return text("your {names}", names=listed([*names]))

    def _convention(self) -> Text:
        causes = [
            cause.alternative for cause in self._finding.causes if cause.alternative.kind == "convention"
        ]
        opening = "It uses" if self._finding.errors else "Right under"
        return text(f"{opening} another convention: {{name}}.", name=text(causes[0].advice)) if causes else ()

    def _decision(self, rejected: bool) -> Iterator[Text]:
        finding = self._finding
        reason = text(" ({reason})", reason=finding.reason) if finding.reason and not self._hint else ()
        right = "do not reject" if rejected else "reject"
        if finding.verdict == "correct":
            against = "The decision is right, but your own figures point the other way{reason}."
            yield text(against if finding.reason else "Right.", reason=reason)
        elif finding.verdict == "wrong":
            yield text(finding.causes[0].alternative.advice)
            yield (
                ()
                if self._hint
                else text("Here {reason}, so {right} $H_0$.", reason=finding.reason, right=right)
            )
        else:
            source = self._errors() if finding.errors else text("your figures as rounded")
            yield self._convention() or text("Follows from {source}{reason}.", source=source, reason=reason)
            figures = (
                "By the convention used here" if finding.verdict == "convention" else "With the right figures"
            )
            yield () if self._hint else text("{figures}, {right} $H_0$.", figures=figures, right=right)

    def _right(self) -> Math:
        return self._fine().numeral(self._claim.work.number(self._claim.key)).math

    def _fine(self) -> Style:
        """To the student's places at least, so that their figure and the right one can be compared."""
        value, places = self._claim.work[self._claim.key], self._figure.places if self._figure else None
        if places is None or not isinstance(value, Number) or (numeral := self._style.numeral(value)).exact:
            return self._style
        more = places + int(numeral.decimal.as_tuple().exponent)
        return Style(digits=numeral.digits + more) if 0 < more <= _MOST_EXTRA else self._style

    def _accepted(self) -> Iterator[Text]:
        finding, step = self._finding, self._finding.step
        scalar = not finding.cells and not self._hint
        if finding.verdict == "follow_through":
            again = finding.causes and finding.causes[0].alternative.kind != "convention"
            finer = ", carried to more places than you wrote" if finding.manner == "finer" else ""
            opening = "Follows from the same mistake as" if again else "Follows from"
            opening = "Has the same margin as" if finding.manner == "margin" else opening
            yield text(f"{opening} {{errors}}{finer}.", errors=self._errors())
            yield self._convention()
            if scalar:
                figures = (
                    text("the right figures")
                    if finding.causes or finding.manner == "margin"
                    else self._put_right()
                )
                yield text("With {figures} it is {right}.", figures=figures, right=self._right())
        elif finding.verdict == "convention" and finding.manner == "deciding":
            yield text("Right, with {name}.", name=text(finding.causes[0].alternative.advice))
        elif finding.verdict == "convention":
            yield self._convention()
            used, *rivals = finding.named
            yield text("{lead} {right}.", lead=used.otherwise, right=self._right()) if scalar else ()
            yield text("If your course does not do that, it is a mistake." if rivals else "")
            yield from (text(rival.advice) for rival in rivals)
        elif step and (how := working.roundings(self._methods, step)):
            yield text("Right, given rounding: {how}.", how=how)
            yield text("The last figure is cut off, not rounded." if finding.manner == "cut" else "")
            yield from self._drift() if scalar else ()
        else:
            how = text(
                "to fewer significant figures" if finding.manner == "figures" else "but cut off, not rounded"
            )
            yield text("Right, {how}.", how=how)
            yield text("To more places it is {right}.", right=self._finer()) if scalar else ()
        if step and not self._hint and (finding.verdict != "follow_through" or not finding.cells):
            self.blocks += working.lines(self._methods, step, self._figure, finding.manner == "cut")

    def _put_right(self) -> Text:
        """df = 4, where that is the only error that the figure rests on."""
        key, *others = self._finding.errors
        value = self._claim.work[key]
        if others or key == self._claim.key or not isinstance(value, Number):
            return text("the right figures")
        numeral = self._style.numeral(value)
        return (inline(Equation(working.label(self._methods, key), ((numeral.relation, numeral.math),))),)

    def _finer(self) -> Math:
        places = self._figure.places if self._figure and self._figure.places is not None else 0
        return to_places(self._claim.work.number(self._claim.key), max(places, 0) + 2).math

    def _drift(self) -> Iterator[Text]:
        yield text("Unrounded it is {right}.", right=self._right())
        figure, step, right = self._figure, self._finding.step, self._claim.work.number(self._claim.key)
        if (
            figure
            and step
            and abs(figure.value - right) > max(abs(right) * _FAR, figure.unit * Fraction(3, 2))
        ):
            places = working.places_to_keep(self._judge.calculator, step, figure)
            keep = f"at least {places} decimal place{'s' * (places != 1)}" if places else "all the digits"
            yield (f"Rounding early has moved your answer a long way: keep {keep} until the last step.",)

    def _wrong(self) -> Iterator[Text]:
        finding = self._finding
        if finding.manner == "coarse":
            yield text("Rounded too far to be of use: give more places.")
        if finding.manner == "drifted":
            yield text("It comes of rounding too early: keep more places until the last step.")
        if finding.cells:
            cells = [cell_name(finding, row) for row, mark in enumerate(finding.cells) if mark == "wrong"]
            some = listed([*cells]) if len(cells) <= 6 else (f"{len(cells)} of the {len(finding.cells)}",)
            plural = "Cell {some} is wrong." if len(cells) == 1 else "Cells {some} are wrong."
            yield text(plural if len(cells) <= 6 else "{some} cells are wrong.", some=some)
        causes = [cause for cause in finding.causes if not self._hint or cause.alternative.kind != "slip"]
        if any(cause.alternative.kind == "mistake" for cause in causes):  # it says why the sign is wrong
            causes = [cause for cause in causes if cause.alternative is not SIGN]
        if len(causes) > 1:
            yield text("More than one mistake gives this.")
        for number, cause in enumerate(causes, 1):
            yield text(
                "{number}{where}{advice}", number=f"({number}) " * (len(causes) > 1), **self._advice(cause)
            )
        if finding.causes and not causes:
            yield text(
                "It looks like a slip of the pen, here or in a step before: go over it digit by digit."
            )
        if not finding.causes and finding.manner not in ("coarse", "drifted"):
            yield text("The cause is not known: no rounding or common mistake gives this.")
        if not self._hint:
            yield from self._correction(causes)

    def _advice(self, cause: Cause) -> dict[str, Text]:
        story = cause.step.story() if cause.step else []
        keys = [step.key for step in story if step.method and step.method.alternative]
        where: Text = ()
        if keys and self._claim.key not in keys:
            name = working.named(self._methods, keys[0], "the ")
            where = text("{how} earlier, in {name}. ", how=self._how_sure(), name=name)
        return {"where": where, "advice": text(cause.alternative.advice)}

    def _how_sure(self) -> str:
        figure, meant = self._figure, self._finding.step.value if self._finding.step else None
        near = figure and isinstance(meant, Fraction) and abs(figure.value - meant) < _SURE_GAP * figure.unit
        return "Possibly" if near else "Probably"

    def _correction(self, causes: list[Cause]) -> Iterator[Text]:
        """What the step should have been, and how the likeliest mistake gives the student's figure."""
        finding, key = self._finding, self._claim.key
        page = Page(self._claim.work, self._fine())
        tree = self._claim.work.sheet[key].formula
        if finding.cells:
            if tree and key not in self._claim.work.given:
                yield text("Each should be {formula}.", formula=page.symbol(tree))
        elif tree is None or key in self._claim.work.given:
            yield text("It should be {right}.", right=self._right())
        else:
            left = None if self._claim.work.sheet[key].symbol is None else page.symbol(key)
            yield text("It should be {line}.", line=inline(page.line(key, left, spell_sums=True)))
        meant = finding.step.value if finding.step and finding.errors else None
        if isinstance(meant, Fraction) and self._claim.work.sheet[key].domain.holds(meant):
            value = self._style.numeral(meant).math
            yield text("With {errors} it would be {value}.", errors=self._errors(), value=value)
        if step := next((cause.step for cause in causes if cause.step), None):
            shown = list(working.lines(self._methods, step, self._figure))
            self.blocks += [Prose(text("This gives your figure:")), *shown] if shown else []

    def _impossible(self) -> Text:
        figure = self._figure
        if (
            figure is None
            or self._finding.verdict in ("correct", "convention")
            or self._finding.manner == "undefined"
        ):
            return ()
        quantity = self._claim.work.sheet[self._claim.key]
        if quantity.domain.holds(figure.value):
            return ()
        return (f"This figure is impossible: the {quantity.meaning} must be {quantity.domain.value}.",)
