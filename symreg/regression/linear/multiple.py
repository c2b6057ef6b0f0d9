"""Any linear model but the plain straight line: the fit, its tests and intervals, and prediction."""

from symreg.core.blocks import Table
from symreg.core.layout import lay_out
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Text
from symreg.core.numerals import percent
from symreg.core.page import Page
from symreg.core.significance import rejects, write_density
from symreg.regression import inference
from symreg.regression.formulas import F_TEST, multiplier
from symreg.regression.linear.design import Design
from symreg.regression.linear.estimation import write_coefficients, write_model, write_worksheet
from symreg.regression.linear.fitted_model import write_fitted_model
from symreg.regression.linear.matrix_working import write_matrix
from symreg.regression.linear.model_sheet import ModelSheet
from symreg.regression.linear.naming import Coefficient
from symreg.regression.linear.problem import LinearProblem
from symreg.regression.linear.terms import ONE, Dummy, Regressor
from symreg.regression.pieces import Piece

_MOST_TESTED_IN_FULL = 3  # slopes; more are tested in one table


def title_of(design: Design) -> str:
    powers = [power for each in design.regressors for _, power in each.powers]
    if design.weights is not None:
        return "Weighted least squares"
    if design.curve is not None or not powers:
        return "Least squares fit"
    if len(design.variables) == 1 and min(powers) > 0 and max(powers) > 1:
        return "Polynomial regression"
    if len(design.regressors) == 1:
        return "Regression through the origin"
    return "Multiple regression" if len(design.regressors) > 2 else "Linear regression"


def _topics(design: Design) -> tuple[str, ...]:
    powers = [[power for _, power in each.powers] for each in design.regressors]
    if design.weights is not None:
        return ("weighted",) if powers == [[], [1]] else ("weighted-matrix",)
    if powers == [[1]]:
        return ("origin",)
    if powers == [[], [1]]:
        return ("simple", "variances", "anova")
    if powers == [[], [1], [2]] and len(design.variables) == 1:
        return ("parabola", "matrix")
    return ("two-predictors", "matrix") if powers == [[], [1], [1]] else ("matrix",)


def model_piece(problem: LinearProblem) -> Piece:
    made = ModelSheet(problem)
    tested = list(problem.nulls) or [each.key for each in problem.coefficients if each.regressor.powers]
    tested = tested or [problem.coefficients[0].key]
    based_on = f"p_{tested[0]}" if len(tested) == 1 else "p_F"
    return Piece(
        lambda page: _write(page, problem),
        made.sheet,
        made.given,
        made.known,
        based_on,
        _topics(problem.design),
    )


def _write(page: Page, problem: LinearProblem) -> None:
    write_model(page, problem)
    write_worksheet(page, problem)
    write_coefficients(page, problem)
    write_fitted_model(page, problem)
    squares = ["residual^2"] if problem.design.weights is None else ["w", "w*residual^2"]
    inference.write_residuals(page, ["y", "fitted", "residual", *squares])
    _write_fit(page, problem)
    if inference.has_inference(page):
        _write_f_test(page, problem)
        _write_standard_errors(page, problem)
        _write_t_tests(page, problem)
    elif not problem.in_matrices:
        page.add(_table(page, problem, {"{}": text("Estimate")}))


def _write_fit(page: Page, problem: LinearProblem) -> None:
    design = problem.design
    page.section("Goodness of fit")
    if not problem.in_matrices:
        page.work_out("n", *(problem.naming.total(y=power)[0] for power in (1, 2)))
    page.work_out(*["bXy"] * bool(problem.coefficients[1:]), "SST", "SSR", "SSE", "r2")
    if design.centred and design.variables:
        inference.write_explained(page, "model", (lay_out(design.target),), design.weights is not None)
    elif not design.centred:
        page.caution(
            "With no intercept, SST is measured about 0 and not about the mean. This uncentred $R^2$ "
            "cannot be compared with that of a model that has an intercept.",
            "r2",
        )
    page.section("Standard error of the estimate")
    counted = (
        "independent " * bool(design.fit.dependencies)
        + "coefficients"
        + " besides the intercept" * design.centred
    )
    page.work_out("k", note=f"the number of {counted}")
    page.work_out("df", "MSE", "s", "df_total", "r2_adj")


def _write_f_test(page: Page, problem: LinearProblem) -> None:
    design = problem.design
    slopes = [each for each in problem.coefficients if not each.regressor.is_constant]
    if not page.work.number("k"):
        return
    page.section("Analysis of variance")
    page.say(
        inference.ASSUMPTIONS
        if design.weights is None
        else "The errors are assumed to be independent and normal, with mean 0 and variance $frac(σ^2)(w)$."
    )
    hypotheses = inference.hypotheses_of_zero([each.parameter for each in slopes])
    if design.fit.dependencies:
        hypotheses = text("$H_0$: the terms together explain nothing, against $H_1$: they explain something.")
    what = text("at least one term") if slopes[1:] else (slopes[0].term or "",)
    inference.write_anova(
        page, hypotheses, text("{what} helps to predict {y}", what=what, y=lay_out(design.target))
    )
    write_density(page, F_TEST)


def _write_standard_errors(page: Page, problem: LinearProblem) -> None:
    if not problem.in_matrices:
        return
    fit, work = problem.design.fit, page.work
    square, _ = problem.product_names
    page.section("Standard errors of the coefficients")
    if not problem.coefficients[1:] and not fit.dependencies:
        page.work_out(problem.inverse_key(0, 0))
    elif work.defined("MSE") and not fit.dependencies:
        page.say(
            "The variances and covariances of the coefficients are estimated by $s^2 = MSE$ times the inverse, "
            "whose entries are $C_{ij}$."
        )
        covariances = [[entry * work.number("MSE") for entry in row] for row in fit.inverse]
        write_matrix(page, maths("s^2 ({square})^{-1}", square=square), covariances, "")
    page.work_out(*(f"se_{each.key}" for each in problem.coefficients))


def _group_comparison(design: Design, regressor: Regressor) -> Text | None:
    """What a dummy's coefficient measures, where that can be said simply."""
    if design.category_names[1:] and any(each.dummies and each.powers[1:] for each in design.regressors):
        return None
    (dummy,), part = regressor.dummies, regressor.numeric_part
    base = design.data.categories[dummy.name].levels[0]
    crossed = any(each.dummies and each.numeric_part != ONE for each in design.regressors)
    lines = len({each.numeric_part for each in design.regressors} - {ONE}) == 1
    if Dummy(dummy.name, base) in design.variables or (crossed and not lines):
        return None
    if part != ONE:
        what = text("the slope on {x}", x=lay_out(part))
    else:
        what = text("the intercept" if crossed else "the mean of {y}", y=lay_out(design.target))
    held = ", with the other predictors held fixed" * bool(design.terms[1:] and not crossed)
    return text(
        "{what} differs between {name} = {level} and {name} = {base}{held}",
        what=what, name=dummy.name, level=dummy.level, base=base, held=held,
    )  # fmt: skip


def _finding(problem: LinearProblem, coefficient: Coefficient) -> Text | None:
    if coefficient.regressor.is_constant or coefficient.term is None or problem.tail != "two":
        return None
    if coefficient.regressor.dummies:
        return _group_comparison(problem.design, coefficient.regressor)
    own = set(coefficient.regressor.powers)
    if any(own < set(each.powers) for each in problem.design.regressors):
        return None  # within an interaction it is the slope at one setting only, not the term's whole effect
    others = sum(not each.regressor.is_constant for each in problem.coefficients) > 1
    return text(
        "{term} helps to predict {y}" + ", given the other terms" * others,
        term=coefficient.term,
        y=lay_out(problem.design.target),
    )


def _write_t_tests(page: Page, problem: LinearProblem) -> None:
    """In full for a few slopes, and for any coefficient that the question singles out; then all in a table."""
    estimable = [each for each in problem.coefficients if page.work.defined(each.key)]
    slopes = [each for each in estimable if each.term] or estimable
    few = len(slopes) <= _MOST_TESTED_IN_FULL
    in_full = [
        each for each in estimable if page.find or each.key in problem.nulls or (few and each in slopes)
    ]
    for each in in_full:
        if not page.wants(f"t_{each.key} ci_{each.key}_low ci_{each.key}_high") and problem.in_matrices:
            continue
        page.section(inference.inference_title(page, each.key) + " for {beta}", beta=each.parameter)
        finding = _finding(problem, each)
        inference.write_t_test(page, each.key, each.parameter, problem.tail, finding, not problem.in_matrices)
        inference.write_interval(page, f"ci_{each.key}", problem.tail, (each.parameter,))
    if page.find or len(estimable) < 2:
        return
    page.section("Summary of the coefficients")
    if not few:
        inference.write_once(page, "t_critical", "critical value")
        inference.write_once(page, multiplier(problem.tail), "for the intervals")
    page.add(_tests_table(page, problem))
    if not few:
        _write_significant(page, [each for each in slopes if each.key not in problem.nulls], problem)
        page.add(_intervals_table(page, problem))


def _table(page: Page, problem: LinearProblem, columns: dict[str, Text], caption: Text = ()) -> Table:
    """A row for each coefficient. Each column is a pattern for its keys, and a heading."""
    rows = tuple(
        (
            (each.symbol,),
            (each.term or "intercept",),
            *(inference.cell(page, key.format(each.key)) for key in columns),
        )
        for each in problem.coefficients
        if page.work.defined(each.key)
    )
    return Table(((), ("Term",), *columns.values()), rows, labels=2, caption=caption)


def _tests_table(page: Page, problem: LinearProblem) -> Table:
    columns = {"{}": text("Estimate"), "se_{}": text("$se$"), "t_{}": text("$t$"), "p_{}": text("$p$")}
    caption = text(
        "{each} $t$ is the estimate over its standard error, and tests $H_0$: the true value is 0, against $H_1$: "
        "it is {other} 0.",
        other={"two": "not", "lower": "below", "upper": "above"}[problem.tail],
        each="Except where another value is tested above, each" if any(problem.nulls.values()) else "Each",
    )
    return _table(page, problem, columns, caption)


def _intervals_table(page: Page, problem: LinearProblem) -> Table:
    caption = text(
        "The {level} confidence intervals: each is the estimate $± {t} × se$.",
        level=inference.confidence(page),
        t=page.symbol(multiplier(problem.tail)),
    )
    return _table(page, problem, {"ci_{}_low": ("Lower limit",), "ci_{}_high": ("Upper limit",)}, caption)


def _write_significant(page: Page, slopes: list[Coefficient], problem: LinearProblem) -> None:
    outcomes = {
        True: "At the {level} level, with the other terms in the model, reject $H_0$ for {terms}.",
        False: "There is not enough evidence, at the {level} level, to reject $H_0$ for {terms}.",
    }
    for rejected, sentence in outcomes.items():
        if terms := [each.term or "" for each in slopes if rejects(page.work, f"p_{each.key}") == rejected]:
            page.conclude(
                sentence, level=percent(problem.alpha), terms=listed([*terms], "and" if rejected else "or")
            )
