"""Choosing the terms of a model: forward, backward, stepwise, or by trying every subset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from heapq import nsmallest
from itertools import count

from symreg.core.blocks import Equation, Table
from symreg.core.equations import inline, stated
from symreg.core.errors import InputError
from symreg.core.layout import lay_out, times
from symreg.core.markup import Hole, listed, maths, text
from symreg.core.maths import Math, Text, variable
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS, Page
from symreg.core.progress import progress
from symreg.core.sheets import Sheet, define
from symreg.core.significance import p_comparison
from symreg.core.work import Value, Work
from symreg.reading.models import Term
from symreg.regression.formulas import FIT, NONNEGATIVE, PARTIAL_F, model_fit
from symreg.regression.inference import cell
from symreg.regression.linear.design import Design
from symreg.regression.linear.subsets import Subset, Subsets
from symreg.regression.linear.terms import declared_category
from symreg.regression.pieces import Piece

MOST_FOR_ALL_SUBSETS = 15  # terms
_MOST_LISTED_IN_FULL = 4  # terms
_BEST_OF_A_SIZE = 2
_MOST_CANDIDATES_SHOWN = 10

_TITLES = {
    "forward": "Forward selection",
    "backward": "Backward elimination",
    "stepwise": "Stepwise selection",
    "best": "Best subsets",
}
_RULES = {
    "forward": "Start with no terms. In each round, add the term whose partial $F$ test "
    "has the smallest $p$, if that is at most {alpha}.",
    "backward": "Start with every term. In each round, remove the term whose partial $F$ test "
    "has the largest $p$, if that is above {alpha}.",
    "stepwise": "Start with no terms, and add the term whose partial $F$ test has the smallest $p$, "
    "if that is at most {alpha}. "
    "After each addition, remove any term whose $p$ has risen above {alpha}.",
}
_TEST = Sheet(FIT.only("MSE"), PARTIAL_F)
CRITERIA = Sheet(
    define("MSE_full", "MSE_{all}", "error mean square with every term", domain=NONNEGATIVE),
    define(
        "Cp",
        "C_p",
        "Mallows's Cp",
        "SSE/MSE_full - n + 2*rank",
        undefined="the model with every term fits perfectly",
    ),
    define(
        "AIC", "AIC", "Akaike's information criterion", "n*ln(SSE/n) + 2*rank", undefined="the fit is perfect"
    ),
)


@dataclass(frozen=True)
class _Trial:
    """One term's partial F test, and the model that entering or leaving would give."""

    term: Term
    outcome: Subset
    test: Work

    @property
    def p(self) -> Number:
        """Where F would divide by 0, a term is certain if it makes the fit perfect and useless otherwise."""
        if self.test.defined("p_partial"):
            return self.test.number("p_partial")
        return Fraction(not (self.test.number("SS_extra") and self.test.number("df")))


@dataclass(frozen=True)
class _Round:
    model: Subset
    entering: bool
    trials: list[_Trial]  # the likeliest to move first
    moves: bool


def _term(term: Term) -> Math:
    return reduce(
        times, (variable(name) if (name := declared_category(each)) else lay_out(each) for each in term)
    )


def _terms(terms: Sequence[Term]) -> Text:
    return listed([_term(term) for term in terms]) or ("no terms",)


def _round(subsets: Subsets, model: Subset, entering: bool, n: int, alpha: Fraction) -> _Round:
    trials = []
    for term, outcome in (subsets.additions if entering else subsets.removals)(model.terms).items():
        larger, smaller = (outcome, model) if entering else (model, outcome)
        given = {
            "SSE": larger.error_squares,
            "df": n - larger.rank,
            "SSE_reduced": smaller.error_squares,
            "df_reduced": n - smaller.rank,
        }
        trials.append(_Trial(term, outcome, Work(_TEST, {**given, "alpha": alpha})))
    trials.sort(key=lambda trial: trial.p, reverse=not entering)
    return _Round(model, entering, trials, bool(trials) and (trials[0].p <= alpha) == entering)


def _rounds(design: Design, method: str, alpha: Fraction) -> tuple[list[_Round], Subset]:
    subsets = Subsets(design)
    model = subsets.fitted(design.terms if method == "backward" else ())
    rounds: list[_Round] = []
    seen = {frozenset(model.terms)}
    entering = method != "backward"
    for _ in progress(count(), "Selecting"):
        step = _round(subsets, model, entering, design.n, alpha)
        if step.moves and frozenset(step.trials[0].outcome.terms) in seen:  # it would go round in a circle
            step = replace(step, moves=False)
        if step.trials:
            rounds.append(step)
        if step.moves:
            model = step.trials[0].outcome
            seen.add(frozenset(model.terms))
        elif entering or method == "backward":
            break
        if method == "stepwise":
            entering = not step.moves or len(model.terms) < 2
    return rounds, model


def _write_rounds(page: Page, rounds: list[_Round], method: str, alpha: Fraction) -> None:
    page.say(_RULES[method], alpha=constant(alpha))
    page.say("Each $F$ is the change in SSE per coefficient, divided by the MSE of the larger model.")
    for number, step in enumerate(rounds if page.wants("") else (), 1):
        page.say(
            "Round {number}. With {terms} in the model, {error}. Try {doing} each term:",
            number=number,
            terms=_terms(step.model.terms),
            error=inline(stated(maths("SSE"), step.model.error_squares, page.style)),
            doing="adding" if step.entering else "removing",
        )
        page.add(_trials_table(page, step))
        _write_move(page, step, alpha)


def _trials_table(page: Page, step: _Round) -> Table:
    shown = step.trials[:_MOST_CANDIDATES_SHOWN]
    columns = {"SSE": "$SSE$ with it"} if step.entering else {"SSE_reduced": "$SSE$ without it"}
    if any(each.test.number("df_extra") != 1 for each in shown):
        columns["df_extra"] = "Coefficients"
    columns |= {"F_partial": "$F$", "p_partial": "$p$"}
    rows = tuple(((_term(each.term),), *(cell(page.on(each.test), key) for key in columns)) for each in shown)
    caption = (
        (f"The {len(shown)} likeliest of {len(step.trials)} are shown.",) if shown != step.trials else ()
    )
    return Table((("Term",), *map(text, columns.values())), rows, labels=1, caption=caption)


def _write_move(page: Page, step: _Round, alpha: Fraction) -> None:
    first = step.trials[0]
    if first.test.defined("p_partial"):
        extreme = "smallest" if step.entering else "largest"
        opening = f"The {extreme} $p$ is that of {{term}}: {{p}}" if step.trials[1:] else "For {term}, {p}"
        reason = text(opening, term=_term(first.term), p=p_comparison(page.on(first.test), "p_partial"))
    elif not first.test.number("df"):
        reason = text("Adding {term} would leave no degrees of freedom for error", term=_term(first.term))
    else:
        effect = "makes no difference to the fit" if first.p else "is needed for a perfect fit"
        reason = text("The term {term} {effect}", term=_term(first.term), effect=effect)
    if step.moves:
        result = "so it enters" if step.entering else "so it leaves"
    elif (first.p <= alpha) == step.entering:
        result = "but moving it would return to an earlier model, so it stays where it is"
    else:
        result = "so no term enters" if step.entering else "so every term stays"
    page.say("{reason}, {result}.", reason=reason, result=result)


def _scored(design: Design) -> tuple[list[tuple[Subset, Work]], Subset]:
    """The best subsets of each size, and the one with the largest adjusted R²."""
    if len(design.terms) > MOST_FOR_ALL_SUBSETS:
        raise InputError(
            f"--select best tries every subset of at most {MOST_FOR_ALL_SUBSETS} terms, and this model has "
            f"{len(design.terms)}. Use --select stepwise, or leave some terms out."
        )
    empty, *others = progress(Subsets(design).every(), "Trying subsets")
    sizes: dict[int, list[Subset]] = {}
    for subset in others:
        sizes.setdefault(subset.rank, []).append(subset)
    most = len(others) if len(design.terms) <= _MOST_LISTED_IN_FULL else _BEST_OF_A_SIZE
    listing = [empty] * design.intercept
    for size in sorted(sizes):
        listing += nsmallest(most, sizes[size], key=lambda each: (each.error_squares, len(each.terms)))
    sheet = Sheet(model_fit(design.centred).by("error"), CRITERIA)
    shared = {"n": design.n, "SST": empty.error_squares, "MSE_full": _full_mean_square(design)}
    scored = [
        (
            each,
            Work(
                sheet,
                {**shared, "SSE": each.error_squares, "rank": each.rank, "k": each.rank - design.centred},
            ),
        )
        for each in listing
    ]
    return scored, min(scored, key=lambda pair: pair[1].number("MSE"))[0]


def _full_mean_square(design: Design) -> Value:
    return Work(FIT, {"SSE": design.error_squares, "df": design.n - design.fit.rank})["MSE"]


def _write_subsets(page: Page, design: Design, scored: list[tuple[Subset, Work]]) -> None:
    for key in ("Cp", "AIC"):
        if written := CRITERIA[key].formula:
            page.add(Equation(page.symbol(key), (("=", page.symbol(written)),)))
    page.say("The rank is the number of coefficients, and $MSE_{all}$ is that of the model with every term.")
    keys = ("rank", "SSE", "r2", "r2_adj", "Cp", "AIC")
    rows = tuple(
        (_terms(subset.terms), *(cell(page.on(work), key) for key in keys)) for subset, work in scored
    )
    header = ("Terms",), *map(text, ("Rank", "$SSE$", "$R^2$", "$R_{adj}^2$", "$C_p$", "$AIC$"))
    caption = f"Every subset was tried. The {_BEST_OF_A_SIZE} best of each size are shown."
    page.add(Table(header, rows, labels=1, caption=(caption,) * (len(design.terms) > _MOST_LISTED_IN_FULL)))
    winners: dict[Subset, list[Hole]] = {}
    for key, name in {
        "MSE": "the largest adjusted $R^2$",
        "Cp": "the smallest $C_p$",
        "AIC": "the smallest AIC",
    }.items():
        if all(work.defined(key) for _, work in scored):
            best = min(scored, key=lambda pair: pair[1].number(key))[0]
            winners.setdefault(best, []).append(text(name))
    for best, names in winners.items():
        page.say("The model with {terms} has {names}.", terms=_terms(best.terms), names=listed(names))
    if len(winners) > 1:
        page.say("The criteria disagree, and adjusted $R^2$ decides here.")


def selected(design: Design, method: str, alpha: Fraction) -> tuple[Design, Piece]:
    """The design with only the chosen terms, and the working that chose them."""
    if design.curve is not None or not design.terms:
        raise InputError(
            '--select chooses among the terms of a formula, such as "y ~ x1 + x2 + x3" or "y ~ .".'
        )
    if method in ("backward", "best") and design.n <= design.fit.rank:
        raise InputError(
            f"--select {method} needs the error of the model with every term, but {design.n} rows leave it no "
            "degrees of freedom. Use --select forward, or leave some terms out."
        )
    working: Callable[[Page], None]
    if method == "best":
        scored, chosen = _scored(design)
        working = partial(_write_subsets, design=design, scored=scored)
    else:
        rounds, chosen = _rounds(design, method, alpha)
        working = partial(_write_rounds, rounds=rounds, method=method, alpha=alpha)
    if not chosen.terms and not design.intercept:
        raise InputError(
            "--select kept no term, and with no intercept that leaves no model. Put the intercept in."
        )

    def write(page: Page) -> None:
        page.section(_TITLES[method])
        if any(set(part) < set(term) for part in design.terms for term in design.terms):
            page.say("Only models that keep the parts of each interaction with it are tried.")
        working(page)
        kept = [term for term in design.terms if term in chosen.terms]
        page.conclude("The chosen model has {terms}.", ALWAYS, terms=_terms(kept))
        page.caution(
            "The terms were chosen with these same data, so the $p$-values below are too small, the intervals "
            "too narrow and $R^2$ too hopeful. Confirm the model on new data."
        )

    return design.keeping(chosen.terms), Piece(
        write, CRITERIA, {"MSE_full": partial(_full_mean_square, design)}
    )
