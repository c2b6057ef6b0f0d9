"""The residual analysis as it is written out, arranged by the assumption that each part checks."""

from dataclasses import replace
from fractions import Fraction

from symreg.core.blocks import Table
from symreg.core.equations import stated
from symreg.core.markup import Hole, listed, maths, text
from symreg.core.maths import Script
from symreg.core.numbers import sqrt
from symreg.core.page import Page
from symreg.core.plots import NormalPlot, ResidualPlot
from symreg.core.sheets import Sheet
from symreg.core.significance import rejects, write_decision, write_look_up
from symreg.core.work import Work
from symreg.regression.formulas import LACK_OF_FIT_TEST, inflation
from symreg.regression.inference import cell
from symreg.regression.linear.design import Design
from symreg.regression.linear.diagnostics import BREUSCH_PAGAN, JARQUE_BERA, Diagnostics
from symreg.regression.linear.influence import write_influence
from symreg.regression.linear.naming import Naming
from symreg.regression.pieces import Piece

# The fewest rows at which each check is worth trusting.
_ENOUGH_FOR_SPREAD, _ENOUGH_FOR_ORDER, _ENOUGH_FOR_SHAPE = 20, 15, 30
_SERIOUS_INFLATION, _NOTABLE_INFLATION = 10, 5
_ONE_SIDED_POINT = Fraction("1.645")  # of z; beyond it, a table of d_L at 5% may reject


def diagnostics_piece(design: Design, fit: Work) -> Piece:
    if not fit.defined("SSE") or not design.fit.rank:
        return Piece(lambda page: page.say("With no fitted line there are no residuals to analyse."))
    found = Diagnostics(design, fit)
    sheet, given = found.sheet, found.given
    if "b_xy" in fit:  # a line has no other predictor
        sheet, given = Sheet(sheet, inflation("b1", "1")), {**given, "r2_b1": 0}
    return Piece(lambda page: _write(page, found), sheet, given, found.known, derivations=("residuals",))


def _write(page: Page, found: Diagnostics) -> None:
    design = found.design
    if not page.work.number("SSE"):
        page.section("Residual analysis")
        page.say("Every residual is 0, so there is nothing to analyse.")
        return
    page.section("Residual analysis: is the mean of the errors 0?")
    _write_mean(page, design)
    _write_lack_of_fit(page)
    _write_spread(page, design)
    _write_order(page, design)
    _write_shape(page, design)
    if page.wants("max_leverage max_cooks_d leverage"):
        write_influence(page, design, found.examined)
    _write_inflation(page, design)


def _too_few(page: Page, rows: int, enough: int, about: str) -> None:
    if rows < enough:
        page.say(
            "With only {n} observations this check is unreliable: it needs about {enough}.",
            about,
            n=rows,
            enough=enough,
        )


def _write_mean(page: Page, design: Design) -> None:
    page.say(
        "The checks use the residuals $e = {e}$"
        + ("." if design.weights is None else ", which should have constant variance."),
        e=page.symbol("residual" if design.weights is None else "sqrt(w)*residual"),
    )
    page.work_out("sum_e")
    page.say(
        (
            "Least squares with an intercept always makes this 0, so it proves nothing. "
            if design.centred
            else "With no intercept, least squares need not make this 0. "
            if page.work.number("sum_e")
            else ""
        )
        + "Look at the plot of residuals against fitted values: "
        "a bend means that the model has the wrong shape."
    )


def _write_lack_of_fit(page: Page) -> None:
    work = page.work
    if not work.defined("SSPE"):
        page.say("No setting of the predictors is repeated, so there is no test for lack of fit.", "SSPE")
        return
    if not work.number("df_lof") and not page.find:
        page.say(
            "The model passes through the mean at each setting of the predictors, so it has no lack of fit to test."
        )
        return
    page.say(
        "The predictors take {levels} distinct settings, so the repeats give a test for lack of fit. "
        "$H_0$: the model has the right shape, against $H_1$: it has not.",
        "SSPE levels",
        levels=page.equals("levels"),
    )
    pure = stated(page.symbol("SSPE"), work.number("SSPE"), page.style, "SSPE")
    letters = {"y": page.symbol("y"), "mean": Script(page.symbol("mean_y"), maths("j"))}
    about_means = maths("Σw ({y} - {mean})^2" if "w" in work else "Σ({y} - {mean})^2", **letters)
    note = text("{mean} is the " + "weighted " * ("w" in work) + "mean at the same setting", **letters)
    page.add(replace(pure, links=(("=", about_means), *pure.links), note=note), "SSPE")
    page.work_out("SSLF", "df_pe", "df_lof", "MSPE", "MSLF", "F_lof")
    if work.defined("F_lof"):
        write_look_up(page, LACK_OF_FIT_TEST)
        write_decision(page, LACK_OF_FIT_TEST, "the model has the wrong shape")


def _write_spread(page: Page, design: Design) -> None:
    page.section("Residual analysis: is the variance constant?")
    if page.work.defined("r2_aux"):
        page.say(
            "The Breusch–Pagan test regresses $e^2$ on the predictors, which gives {share}. "
            "$H_0$: the variance is constant, against $H_1$: it changes with them.",
            "r2_aux",
            share=page.equals("r2_aux"),
        )
    page.work_out("breusch_pagan")
    if page.work.defined("breusch_pagan"):
        write_look_up(page, BREUSCH_PAGAN)
        write_decision(page, BREUSCH_PAGAN, "the variance changes with the predictors")
        if rejects(page.work, BREUSCH_PAGAN.p):
            page.say(
                "The standard errors may then mislead. Try weights, or a transformation such as $ln(y)$."
            )
        _too_few(page, design.n, _ENOUGH_FOR_SPREAD, BREUSCH_PAGAN.p)


def _write_order(page: Page, design: Design) -> None:
    work = page.work
    page.section("Residual analysis: are the errors independent?")
    page.work_out("durbin_watson")
    lag = 1 - work.number("durbin_watson") / 2
    if lag * lag * design.n <= _ONE_SIDED_POINT**2:
        verdict = "within {margin} of 2, so there is no clear sign of autocorrelation"
    elif lag * lag * design.n <= 4:
        kind = "positive" if lag > 0 else "negative"
        verdict = f"only just within {{margin}} of 2, which is a weak sign of {kind} autocorrelation"
    elif lag > 0:
        verdict = "more than {margin} below 2, which suggests positive autocorrelation (runs)"
    else:
        verdict = "more than {margin} above 2, which suggests negative autocorrelation (zigzags)"
    margin = page.style.numeral(4 / sqrt(work.number("n")))
    page.say(
        "The Durbin–Watson $d$ has meaning only if the rows are in the order of collection. It lies between "
        f"0 and 4, and is near 2 for independent errors. Here it is {verdict}. That is a rough guide: "
        "for a test, compare $d$ with $d_L$ and $d_U$ from a table.",
        "durbin_watson",
        margin=maths(f"frac(4)(√n) {margin.relation} {{value}}", value=margin.math),
    )
    _too_few(page, design.n, _ENOUGH_FOR_ORDER, "durbin_watson")
    page.figure(
        lambda: ResidualPlot("row", design.data.rows, work.column("residual_e"), joined=True),
        "Residuals in the order of the rows.",
    )


def _write_shape(page: Page, design: Design) -> None:
    work = page.work
    page.section("Residual analysis: are the errors normal?")
    page.say(
        "Normal errors have skewness $S = 0$ and kurtosis $K = 3$. The Jarque–Bera test has "
        "$H_0$: the errors are normal, against $H_1$: they are not.",
        "jarque_bera",
    )
    if not page.work.defined("skewness"):
        page.work_out("jarque_bera")
        return
    page.work_out("m2", "m3", "m4", "skewness", "kurtosis", "jarque_bera")
    write_look_up(page, JARQUE_BERA)
    write_decision(page, JARQUE_BERA, "the errors are not normal")
    _too_few(page, design.n, _ENOUGH_FOR_SHAPE, JARQUE_BERA.p)
    caption = "Normal probability plot of the residuals. Normal errors lie near a straight line."
    page.figure(lambda: NormalPlot(work.column("residual_e")), caption)


def _write_inflation(page: Page, design: Design) -> None:
    slopes = [each for each in Naming(design).coefficients if not each.regressor.is_constant]
    if len(slopes) < 2:
        return
    about = " ".join(f"vif_{each.key}" for each in slopes)
    page.section("Multicollinearity")
    page.say(
        "$VIF_j = frac(1)(1 - R_j^2)$, where $R_j^2$ comes from regressing term $j$ on the others"
        + ("." if design.intercept else ", uncentred since there is no intercept."),
        about,
    )
    rows = tuple(
        ((each.term or "",), cell(page, f"r2_{each.key}"), cell(page, f"vif_{each.key}") or ("infinite",))
        for each in slopes
    )
    page.add(Table((("Term",), text("$R_j^2$"), text("$VIF_j$")), rows, labels=1), about)

    def above(limit: int) -> list[Hole]:
        keys = ((each.term or "", f"vif_{each.key}") for each in slopes)
        return [term for term, key in keys if not page.work.defined(key) or page.work.number(key) > limit]

    for limit, degree in ((_SERIOUS_INFLATION, "serious"), (_NOTABLE_INFLATION, "moderate")):
        if terms := above(limit):
            page.say(
                "The VIF is above {limit} for {terms}: the overlap with the other terms is {degree}, and makes "
                "single coefficients imprecise. Predictions within the data do not suffer.",
                limit=limit, terms=listed(terms), degree=degree,
            )  # fmt: skip
            return
    page.say(
        "No VIF is above {limit}, so overlap among the terms is not a concern.", limit=_NOTABLE_INFLATION
    )
