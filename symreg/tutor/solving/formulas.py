"""The systems that `solve` works in: the sheets of `regress` and `correlate`, and a few relations between
their quantities that only a question without data calls for.
"""

from collections.abc import Collection
from dataclasses import replace

from symreg.core.expressions import formula
from symreg.core.markup import maths
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import LEVEL
from symreg.regression import formulas as regression
from symreg.regression.coding import decoding
from symreg.regression.correlation import formulas as correlation
from symreg.regression.formulas import COUNT, NONNEGATIVE
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.systems import Rank, Relation, System, link

OTHER, ROUNDABOUT = Rank.OTHER, Rank.ROUNDABOUT

PARTIAL_F = Sheet(
    define("k_reduced", "k_R", "number of predictors in the smaller model", domain=COUNT),
    define("SSR_reduced", "SSR_R", "regression sum of squares of the smaller model", domain=NONNEGATIVE),
    define(
        "r2_reduced", "R_{reduced}^2", "coefficient of determination of the smaller model", domain=Domain.UNIT
    ),
    regression.PARTIAL_F,
)

RESIDUAL = Sheet(
    define("y_observed", "y", "observed value of y"),
    define("e", "e", "residual", "y_observed - y_hat"),
)

# A spreadsheet prints this even for one predictor, so it says nothing about the sign of r.
MULTIPLE_R = Sheet(define("multiple_r", '"multiple" ~ R', "size of the correlation", "sqrt(r2)", Domain.UNIT))

AT_A_POINT = Sheet(
    regression.LINE_PREDICTION,
    regression.prediction_intervals().without("t_critical"),
    regression.OTHER_PREDICTION,
)

_ANY_MODEL = (
    link("r2", "r^2", Rank.USUAL),
    link("df_total", "k + df", OTHER),
    link("r2", "k*F/(k*F + df)", ROUNDABOUT, reversible=False, note="as $SSR : SSE = k F : df$"),
    link("r2_adj", "1 - MSE*df_total/SST"),
    link("SST", "SSE/(1 - r2)", OTHER, reversible=False),
    link("MSE", "s^2"),
    link("var_y", "sd_y^2"),
    link("df_reduced", "n - k_reduced - 1", OTHER),
    link("df_extra", "k - k_reduced", OTHER),
    link("SSE_reduced", "SST - SSR_reduced", OTHER),
    link("SS_extra", "SSR - SSR_reduced", OTHER),
    link("r2_reduced", "1 - SSE_reduced/SST"),
    link("F_partial", "((r2 - r2_reduced)/df_extra)/((1 - r2)/df)"),
    link("df_lof", "levels - k - 1", OTHER),
    link("y_hat", "(mean_low + mean_high)/2", reversible=False),
    link("y_hat", "(pred_low + pred_high)/2", reversible=False),
)


def _r2_from(t: str) -> Relation:
    return link("r2", f"{t}^2/({t}^2 + df)", ROUNDABOUT, reversible=False)


_A_LINE = (
    link("r2", "b1*b_xy", OTHER),
    link("r2", "Sxy^2/(Sxx*Syy)", OTHER, reversible=False),
    _r2_from("t_r"),
    link("b_xy", "cov_xy/var_y", OTHER),
    link("b1", "r*sqrt(Syy/Sxx)"),
    link("b_xy", "r*sqrt(Sxx/Syy)"),
    link("var_x", "sd_x^2"),
    link("b1", "b_xy*var_y/var_x"),
    link(
        "mean_x", "(a_xy + b_xy*b0)/(1 - b1*b_xy)", OTHER, reversible=False,
        note="$ȳ = b_0 + b_1 x̄$ put into $x̄ = a_{xy} + b_{xy} ~ ȳ$",
    ),
    link("t_r", "b1/se_b1"),
    link("F", "(b1/se_b1)^2", ROUNDABOUT),
    link("F", "t_r^2"),
    link("se_b0", "se_b1*sqrt(sum_x2/n)"),
    link("MSE", "se_b1^2*Sxx"),
)  # fmt: skip

_SIGNED_AS_THE_SLOPE = ("b1", "r", "b_xy", "Sxy", "cov_xy", "t_r")


def _spreads(divisor: str) -> Sheet:
    sheet = regression.SPREADS
    if divisor == "n":
        sheet = sheet.using({"var_x": "Sxx/n", "var_y": "Syy/n", "cov_xy": "Sxy/n"})
        return Sheet(*(replace(each, symbol=str(each.symbol).replace("s_", "σ_")) for each in sheet.values()))
    return sheet


def _named_apart(sheet: Sheet, line: bool) -> Sheet:
    """Here one t may be found from another, so they cannot all be called t. Nor can two things be called k."""
    symbols = {
        key: f"t_{{{key[3:]}}}" for key in sheet if key.startswith("t_b") and not (line and key == "t_b1")
    }
    symbols |= {"h0": "h_0", "F_lof": "F_{LF}", "F_partial": "F_{partial}"}
    symbols |= {"k": "df_{reg}"} if "unknown_k" in sheet else {}
    symbols |= {key: '"p-value"' for key in sheet if "unknown_p" in sheet and sheet[key].symbol == "p"}
    return Sheet(
        sheet, *(replace(sheet[key], symbol=symbol) for key, symbol in symbols.items() if key in sheet)
    )


def _coefficient_links(count: int) -> list[Relation]:
    return [link(f"b{j}", f"(ci_b{j}_low + ci_b{j}_high)/2", reversible=False) for j in range(count + 1)]


def _extras(question: Question, keys: Collection[str], *optional: Sheet) -> Sheet:
    """The parts that the question mentions, and those that its other givens bring."""
    parts = (*optional, regression.LACK_OF_FIT, PARTIAL_F, MULTIPLE_R)
    mentioned = (part for part in parts if any(key in keys and key not in LEVEL for key in part))
    return Sheet(*mentioned, *(source.sheet for source in question.sources))


def _system(
    title: str, question: Question, sheet: Sheet, links: list[Relation], signs: tuple[str, ...]
) -> System:
    sources = question.sources
    links += [each for source in sources for each in source.links]
    simultaneous = all(source.simultaneous for source in sources)
    return System(title, _named_apart(sheet, bool(signs)), (*_ANY_MODEL, *links), signs, simultaneous)


def _prediction(question: Question, keys: Collection[str], point: Sheet) -> Sheet:
    sheet = Sheet(point, regression.prediction_intervals(question.tail))
    own = [key for key in (*sheet, *RESIDUAL) if key != "alpha" and not key.startswith("t_")]
    wanted = any(key in keys for key in (*own, "x0_decoded", "x1_0"))
    return sheet if wanted else Sheet()


def _decoding(question: Question, predicting: bool, backwards: bool) -> Sheet:
    codes = question.codes
    if not codes:
        return Sheet()
    sheet = decoding(codes, predicting)
    parts = [sheet if "x" in codes else sheet.without("x0", "x0_decoded")]
    if backwards and "y" in codes:
        parts += [
            Sheet(
                define(
                    "y0_decoded",
                    maths("{y}", y=codes["y"].original),
                    "original y to predict at",
                    reported=False,
                )
            ),
            regression.OTHER_PREDICTION.only("y0").using({"y0": codes["y"].of("y0_decoded")}),
        ]
    if backwards and "x" in codes:
        symbol = maths('"predicted" ~ {x}', x=codes["x"].original)
        parts.append(
            Sheet(define("x_hat_decoded", symbol, "predicted original x", codes["x"].undone("x_hat")))
        )
    return Sheet(*parts)


def line_system(question: Question, keys: Collection[str]) -> System:
    """`keys` are those given. They decide only which optional parts are included."""
    prediction = _prediction(question, keys, regression.LINE_PREDICTION)
    backwards = any(key in keys for key in ("y0", "y0_decoded", "x_hat"))
    r_test = correlation.r_inference(question.tail)
    sheet = Sheet(
        regression.SUMS,
        _spreads(question.divisor),
        regression.CORRELATION,  # first, so that sums which cannot be true are refused for their r
        regression.LINE,
        regression.OTHER_LINE,
        regression.FIT.using({"df": "n - 2"}),
        regression.line_inference(question.tail, frozenset(question.nulls)),
        replace(r_test["t_r"], symbol="t_r"),
        Sheet() if question.null_r else r_test.only("p", "r_critical"),
        correlation.PROBABLE_ERROR,
        prediction,
        regression.OTHER_PREDICTION if backwards else Sheet(),
        _decoding(question, bool(prediction), backwards),
        _extras(question, keys, RESIDUAL),
    )
    links, signs = [*_A_LINE, *_coefficient_links(1)], _SIGNED_AS_THE_SLOPE
    if "b1" not in question.nulls:
        links += [link("t_b1", "t_r", OTHER), link("F", "t_b1^2"), _r2_from("t_b1")]
        return _system("Simple linear regression", question, sheet, links, (*signs, "t_b1"))
    return _system("Simple linear regression", question, sheet, links, signs)


def general_system(question: Question, keys: Collection[str], coefficients: int, several: bool) -> System:
    """For any number of predictors. `several` says that there is known to be more than one."""
    parts = []
    for j in range(coefficients + 1):
        key, symbol = f"b{j}", f"b_{{{j}}}"
        parts += [
            Sheet(define(key, symbol, f"coefficient of x{j}" if j else "intercept")),
            regression.inference(key, symbol, None, question.tail, key in question.nulls),
        ]
    r = define("r", "R", "multiple correlation coefficient", "sqrt(r2)", Domain.UNIT)
    point = Sheet(
        define("y_hat", "ŷ", "predicted value"), replace(regression.LINE_PREDICTION["h0"], formula=None)
    )
    sheet = Sheet(
        regression.SUMS.only("n", "sum_y", "sum_y2", "mean_y", "Syy"),
        _spreads(question.divisor).only("var_y", "sd_y"),
        regression.LINE["SST"],
        replace(regression.LINE["SSR"], formula=None, routes={}),
        replace(regression.LINE["SSE"], routes={}),
        regression.model_fit(centred=True) if several else regression.FIT,
        r if several else replace(regression.CORRELATION, formula=None, routes={}),
        *parts,
        _prediction(question, keys, point),
        _extras(question, keys, RESIDUAL),
    )
    title = "Multiple regression" if several else "Regression"
    return _system(title, question, sheet, _coefficient_links(coefficients), ())


def rank_system(question: Question) -> System:
    pairs = Relation(
        "n", formula("round((6*sum_d2/(1 - rho))^(1/3))"), reversible=False,
        note="$n^3 − n = frac(6 Σd^2)(1 − r_s)$, and $n$ is a whole number",
    )  # fmt: skip
    # With no ranks to add up, Σd² needs a symbol of its own.
    sheet = Sheet(correlation.SPEARMAN, replace(correlation.SPEARMAN["sum_d2"], symbol="Σd^2"))
    return System("Spearman's rank correlation", sheet, (pairs,), simultaneous=False)


def three_variable_system() -> System:
    """Each formula is also turned round for a missing correlation of order 0."""
    sheet = Sheet(regression.SUMS["n"], correlation.THREE_VARIABLES)
    return System("Partial and multiple correlation", sheet)
