"""The verdict on each figure. The right method is tried first, and blame comes last."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from symreg.chisquare.mistakes import WHOLE_EXPECTED
from symreg.core.blocks import Mark
from symreg.core.columns import Column
from symreg.core.errors import Undefined
from symreg.core.expressions import Name
from symreg.core.numbers import Number, is_whole
from symreg.core.numerals import Style
from symreg.core.sheets import Domain
from symreg.core.work import Work
from symreg.reading.claims import Figure
from symreg.tutor.checking.calculator import Calculator, Held, Own, Step, is_coarse
from symreg.tutor.checking.claims import Claim, is_p_value
from symreg.tutor.checking.findings import Cause, Finding, Manner
from symreg.tutor.checking.habits import Habit, Rounding
from symreg.tutor.checking.methods import Methods, Variant
from symreg.tutor.checking.search import Search
from symreg.tutor.checking.tracing import Trace

_WORST_FIRST: tuple[Mark, ...] = ("wrong", "follow_through", "convention", "rounding", "correct")
_MOST_SET_ASIDE = 2
_WIDEST_RATIO = 10**9


class Judge:
    """Marks the claims on one piece of work, each in the light of those that it may rest on."""

    def __init__(self, work: Work, claims: Iterable[Claim], style: Style) -> None:
        self._style = style
        self.methods = Methods(work)
        self.calculator = Calculator(self.methods)
        self.findings: dict[str, Finding] = {}  # of each key's first claim
        self.own: dict[str, Own] = {}
        self._claims = list(claims)

    def marked(self) -> Iterator[Finding]:
        waiting = list(self._claims)
        sources = {claim.key: set(self.methods.sources(claim.key)) for claim in waiting}
        while waiting:
            keys = {claim.key for claim in waiting}
            # Two figures that can each be worked from the other are taken in the student's order,
            # unless one is a function of the other alone, as s is of MSE.
            ready = (
                claim
                for claim in waiting
                if all(claim.key in sources[key] for key in sources[claim.key] & keys)
                and not any(claim.work.sheet[claim.key].inputs == (key,) for key in keys)
            )
            claim = next(ready, waiting[0])
            waiting.remove(claim)
            finding = self._judged(claim)
            self._remember(finding)
            yield finding

    def _trace(self, claim: Claim, convention: str | None = None, without: str = "") -> Trace:
        """Figures from another convention are used only under that convention."""
        own = {
            key: figure
            for key, figure in self.own.items()
            if key not in (claim.key, without) and self._convention_of(key) in (None, convention)
        }
        shown = [each.value for each in self._claims if each is not claim and isinstance(each.value, Figure)]
        return Trace(self.calculator, claim, own, shown)

    def _convention_of(self, key: str) -> str | None:
        causes = self.findings[key].causes if key in self.findings else ()
        return next(
            (cause.alternative.id for cause in causes if cause.alternative.kind == "convention"), None
        )

    def errors_in(self, step: Step) -> tuple[str, ...]:
        keys = (each.key for each in step.story() if each.own and each.key in self.findings)
        return tuple(key for key in keys if self.findings[key].in_error)

    def _judged(self, claim: Claim) -> Finding:
        right = claim.work[claim.key]
        if isinstance(right, Undefined):
            return Finding(claim, "wrong", manner="undefined")
        if isinstance(right, Column):
            return self._column(claim, right)
        assert not isinstance(claim.value, tuple | bool)
        if claim.value.fits(right):
            figure = claim.value.value if isinstance(claim.value, Figure) else None
            # A figure that is rounded as --digits or --places asks is not too rough.
            coarse = (
                figure is not None and is_coarse(figure, right) and figure != self._style.numeral(right).value
            )
            return Finding(claim, "wrong", manner="coarse") if coarse else Finding(claim, "correct")
        finding = self._traced(claim)
        earlier = self.findings.get(claim.key)
        if earlier and finding.verdict == earlier.verdict == "wrong" and claim.key in self.own:
            written = self.own[claim.key].written
            if isinstance(written, Fraction) and claim.value.fits(written):
                return Finding(claim, "follow_through", errors=(claim.key,), manner="repeated")
        for key, earlier in self.findings.items():
            if finding.verdict == earlier.verdict == "wrong" and finding.shares_error_with(earlier):
                cause = tuple(each for each in finding.causes if each.alternative in earlier.named)[:1]
                step = cause[0].step if cause else None
                return Finding(claim, "follow_through", step, cause, (key,), "" if cause else "margin")
        return finding

    def _traced(self, claim: Claim) -> Finding:
        trace = self._trace(claim)
        right = claim.work[claim.key]
        manner = _shortened(claim, right) if isinstance(right, Number) else ""
        if step := trace.unrounded() or (None if manner else trace.by_likely_rounding()):
            return self._accepted(claim, trace.plainest(step))
        if manner:
            return Finding(claim, "rounding", manner=manner)
        if finding := self._by_earlier_mistake(claim, trace) or self._by_convention(claim, trace):
            return finding
        if step := self._without_an_error(claim, trace):
            return self._accepted(claim, step)
        if step := trace.by_unlikely_rounding():
            # Rounding that no course allows is less likely than a listed mistake that needs no rounding at all.
            rough = any(rounding.is_rough for rounding in _roundings(step))
            if not rough or not any(cause.step and not _roundings(cause.step) for cause in trace.mistakes):
                return self._accepted(claim, trace.plainest(step))
        unexplained = (key for key, each in self.findings.items() if each.in_error and key in trace.sources)
        for key in unexplained:
            figure = self.findings[key].claim.value
            if isinstance(figure, Figure) and trace.by_finer_figure(key, figure):
                return Finding(claim, "follow_through", errors=(key,), manner="finer")
        return self._blamed(claim, trace)

    def _without_an_error(self, claim: Claim, trace: Trace) -> Step | None:
        """A wrong figure need not be used wherever it could be: a wrong df may reach the table and not the MSE."""
        wrong = [key for key in trace.sources if key in self.own and key in self.findings]
        for key in [key for key in wrong if self.findings[key].verdict == "wrong"][:_MOST_SET_ASIDE]:
            other = self._trace(claim, without=key)
            if step := other.unrounded() or other.by_plain_rounding():
                return other.plainest(step)
        return None

    def _blamed(self, claim: Claim, trace: Trace) -> Finding:
        meant = trace.meant()
        errors = self.errors_in(meant) if meant else ()
        return Finding(claim, "wrong", meant, tuple(trace.mistakes), errors)

    def _accepted(self, claim: Claim, step: Step) -> Finding:
        errors = self.errors_in(step)
        domain = claim.work.sheet[claim.key].domain
        if not errors and isinstance(claim.value, Figure) and not domain.holds(claim.value.value):
            return Finding(claim, "wrong", step, manner="drifted")
        if not errors and _uses_whole_expected(step, claim.work):
            return Finding(claim, "wrong", causes=(Cause(WHOLE_EXPECTED, None, step),))
        cut = (
            isinstance(claim.value, Figure)
            and isinstance(step.value, Fraction)
            and not claim.value.fits(step.value)
        )
        return Finding(
            claim, "follow_through" if errors else "rounding", step, (), errors, "cut" if cut else ""
        )

    def _by_earlier_mistake(self, claim: Claim, trace: Trace) -> Finding | None:
        """A mistake in a step that was not written down shows in each figure that rests on it."""
        for key, earlier in self.findings.items():
            variants = [
                cause.variant for cause in earlier.causes if cause.variant and earlier.verdict == "wrong"
            ]
            unwritten = (each for each in variants if not trace.unwritten.isdisjoint(each.methods))
            for cause in trace.under(unwritten):
                return Finding(claim, "follow_through", cause.step, (cause,), (key,))
        return None

    def _by_convention(self, claim: Claim, trace: Trace) -> Finding | None:
        claimed = {each.key for each in self._claims}
        variants = [
            variant
            for variant in self.methods.variants("convention", trace.sources)
            if variant.alternative.carried
            or (claim.key in variant.methods and _other_name(variant) not in claimed)
        ]
        causes: list[Cause] = []
        for name in dict.fromkeys(filter(None, map(self._convention_of, self.own))):
            borrowed = [key for key in self.own if self._convention_of(key) == name]
            alike = [variant for variant in variants if variant.alternative.id == name]
            causes += self._trace(claim, name).under(alike, borrowed)
        for cause in causes or trace.under(variants):
            errors = self.errors_in(cause.step) if cause.step else ()
            if cause.variant and self._is_at_odds(cause.variant, claim) and trace.mistakes:
                return self._blamed(claim, trace)
            # So few whole numbers are plausible that a mistake often gives the same one.
            rivals = trace.mistakes if claim.work.sheet[claim.key].domain is Domain.COUNT else []
            rivals = [each for each in rivals if not causes and each.alternative.kind == "mistake"]
            verdict: Mark = "follow_through" if errors else "convention"
            return Finding(claim, verdict, cause.step, (cause, *rivals), errors)
        return None

    def _is_at_odds(self, convention: Variant, claim: Claim) -> bool:
        """Whether another figure on the page shows that the student does not follow the convention."""
        for other in self._claims if convention.alternative.carried else ():
            if other.key != claim.key and not self.methods.reach(other.key).isdisjoint(convention.methods):
                search = Search(self.calculator, {}, Habit(any_route=False), convention.methods)
                theirs = next((step.value for step in search.to(other.key)), None)
                said, ours = other.value, self.calculator.exact(other.key)
                if _favours(said, ours, theirs):
                    return True
        return False

    def _column(self, claim: Claim, right: Column) -> Finding:
        """Each cell is marked, against the right value and against the working that explains most of them."""
        assert isinstance(claim.value, tuple)

        def marks(step: Step | None, verdict: Mark) -> tuple[Mark | None, ...]:
            assert isinstance(claim.value, tuple)
            worked = step.value if step and isinstance(step.value, Column) else right
            return tuple(map(_cell_mark, claim.value, right, worked, [verdict] * len(right)))

        finding = Finding(claim, "correct")
        if "wrong" in marks(None, "correct"):
            finding = self._traced(claim)
        step, verdict = finding.step, finding.verdict
        if verdict == "wrong":
            verdict = "follow_through" if finding.errors else "rounding"
        cells = marks(step, verdict)
        worst = next(each for each in _WORST_FIRST if each in cells)
        return replace(
            finding, verdict=worst, cells=cells, causes=finding.causes if worst == finding.verdict else ()
        )

    def _remember(self, finding: Finding) -> None:
        claim = finding.claim
        if claim.key in self.findings:
            return
        cause = finding.causes[0] if finding.causes else None
        step = (cause.step if cause else None) if finding.verdict == "wrong" else finding.step
        known = finding.verdict != "wrong" or finding.manner == "coarse"
        behind = (
            step.value if step else self.calculator.exact(claim.key) if known and not finding.errors else None
        )
        written: Number | Column | None = claim.value.value if isinstance(claim.value, Figure) else None
        if isinstance(claim.value, tuple) and not self.methods.is_long:
            worked = behind or (finding.step.value if finding.step else self.calculator.exact(claim.key))
            if isinstance(worked, Column):
                written = Column(
                    cell.value if cell else value for cell, value in zip(claim.value, worked, strict=True)
                )
        held = None if written is None else self.calculator.hold(written)
        if cause and cause.variant and not cause.alternative.carried:
            if held is not None and (other := _other_name(cause.variant)):
                self.own[other] = Own(held, behind)
            return
        self.findings[claim.key] = finding
        if isinstance(held, Fraction) and _is_absurd(claim, held):
            return
        if held is not None and (
            claim.key not in claim.work.given or self.methods.role(claim.key) != "fixed" or finding.in_error
        ):
            self.own[claim.key] = Own(held, behind)


def _is_absurd(claim: Claim, figure: Fraction) -> bool:
    """Nothing is followed through from it: no table has a row for it."""
    right = claim.work[claim.key]
    if claim.work.sheet[claim.key].domain is Domain.COUNT and not is_whole(figure):
        return True
    if not isinstance(right, Number) or not right or not figure or is_p_value(claim.work, claim.key):
        return False
    sizes = abs(figure), abs(right)
    return max(sizes) > _WIDEST_RATIO * min(sizes) or (claim.key.startswith("df") and figure < min(right, 1))


def _favours(said: object, ours: Held | None, theirs: Held | None) -> bool:
    if isinstance(said, Figure) and isinstance(ours, Fraction) and isinstance(theirs, Fraction):
        return not said.fits(theirs) and 4 * abs(said.value - ours) < abs(said.value - theirs)
    return isinstance(said, tuple) and isinstance(theirs, Column) and len(theirs) != len(said)


def _uses_whole_expected(step: Step, work: Work) -> bool:
    """Expected counts may be shown as whole numbers, but to work from those is a listed mistake."""
    columns = ((each.key, each.written) for each in step.story() if each.own)
    whole = [key for key, cells in columns if isinstance(cells, Column) and all(map(is_whole, cells))]
    return any(WHOLE_EXPECTED.swaps(work, whole))


def _roundings(step: Step) -> list[Rounding]:
    return [each.rounding for each in step.story() if each.rounding]


def _other_name(variant: Variant) -> str | None:
    """The key that is meant, where a convention only names a quantity differently."""
    trees = (method.tree for method in chain.from_iterable(variant.methods.values()))
    return next((tree.key for tree in trees if isinstance(tree, Name)), None)


def _shortened(claim: Claim, right: Number) -> Manner:
    """How the right value was shortened to the figure, if not by rounding to its places."""
    figure = claim.value
    if not isinstance(figure, Figure) or claim.work.sheet[claim.key].domain is Domain.COUNT:
        return ""
    if figure.is_cut_from(right):
        return "cut"
    kept = str(abs(figure.value)).rstrip("0")
    zeros = figure.digits - len(kept)
    if figure.places == 0 and len(kept) >= 3 and zeros > is_whole(right):
        return "figures" if replace(figure, places=-zeros).fits(right) else ""
    return ""


def _cell_mark(cell: Figure | None, right: Number, worked: Number, verdict: Mark) -> Mark | None:
    if cell is None:
        return None
    if cell.fits(right):
        return "correct"
    return verdict if cell.fits(worked) else "rounding" if cell.is_cut_from(right) else "wrong"
