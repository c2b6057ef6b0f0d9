"""The partial F test of a model against a smaller one within it."""

from symreg.core.blocks import Table
from symreg.core.columns import cross_products
from symreg.core.errors import InputError
from symreg.core.markup import listed, text
from symreg.core.matrices import rank
from symreg.core.page import Page
from symreg.core.significance import write_decision, write_density, write_look_up
from symreg.regression.formulas import PARTIAL_F, PARTIAL_TEST
from symreg.regression.inference import cell, hypotheses_of_zero
from symreg.regression.linear.design import Design
from symreg.regression.linear.fitted_model import model_equation
from symreg.regression.linear.naming import Naming
from symreg.regression.pieces import Piece


def comparison_piece(full: Design, smaller: Design) -> Piece:
    """Nesting is decided by rank, so y ~ I(a + b) lies within y ~ a + b."""
    moved = [smaller.y - full.y] if smaller.offset != full.offset else []
    if rank(cross_products([*full.columns, *smaller.columns, *moved], full.weights)) > full.fit.rank:
        raise InputError(
            "--versus: the smaller model must be a special case of the main one, but it has a term that the "
            "main model lacks. Put the larger model first."
        )
    if smaller.fit.rank == full.fit.rank:
        raise InputError("--versus: the two models always give the same fit. Leave a term out of the second.")
    given = {"SSE_reduced": smaller.error_squares, "df_reduced": smaller.n - smaller.fit.rank}
    return Piece(lambda page: _write(page, full, smaller), PARTIAL_F, given, based_on=PARTIAL_TEST.p)


def _write(page: Page, full: Design, smaller: Design) -> None:
    if not page.work.defined("df_extra"):
        page.say("With no fitted line there is nothing to compare the smaller model with.")
        return
    kept = {frozenset(each.powers) for each in smaller.regressors}
    dropped = [each for each in Naming(full).coefficients if frozenset(each.regressor.powers) not in kept]
    plain = len(dropped) == page.work.number("df_extra") and smaller.offset == full.offset
    plain &= len(dropped) + len(kept) == len(full.regressors)
    page.section("Partial F test against the smaller model")
    if plain:
        page.say(hypotheses_of_zero([each.parameter for each in dropped]), "F_partial")
    else:
        page.say("$H_0$: the smaller model is enough, against $H_1$: it is not.", "F_partial")
    page.say("Fitted to the same rows in the same way, the smaller model is:")
    page.add(model_equation(smaller, page.style))
    rows = (
        (("Smaller",), cell(page, "SSE_reduced"), cell(page, "df_reduced")),
        (("Full",), cell(page, "SSE"), cell(page, "df")),
    )
    page.add(Table((("Model",), text("$SSE$"), text("$df$")), rows, labels=1), "SSE_reduced df_reduced")
    page.work_out("SS_extra", "df_extra", "F_partial")
    if page.work.defined("F_partial"):
        write_look_up(page, PARTIAL_TEST)
        terms = listed([each.term or "the intercept" for each in dropped])
        finding = (
            text("adding {terms} improves the model", terms=terms) if plain else "the full model is better"
        )
        write_decision(page, PARTIAL_TEST, finding)
        write_density(page, PARTIAL_TEST)
