"""From the data to the coefficients: the model, the worksheet, the normal equations and their solution."""

from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement

from symreg.core.blocks import Equation, Table
from symreg.core.expressions import Call, Expression, Name
from symreg.core.layout import lay_out, plus, times
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import is_exact
from symreg.core.page import ALWAYS, Page
from symreg.regression.inference import combination, linear_equation, write_normal_equations_as_sums
from symreg.regression.linear.elimination import write_elimination
from symreg.regression.linear.matrix_working import (
    upright,
    write_matrix,
    write_matrix_solution,
)
from symreg.regression.linear.problem import MOST_ON_REQUEST, LinearProblem
from symreg.regression.linear.terms import Dummy

_MOST_AS_SUMS = 4  # unknowns
_MOST_WORKSHEET_COLUMNS = 11
_MOST_CODED_LEVELS = 8


def write_model(page: Page, problem: LinearProblem) -> None:
    design, naming = problem.design, problem.naming
    page.section("The model")
    if design.curve is not None:
        response, right = lay_out(design.response), lay_out(design.curve)
    else:
        terms = [
            times(each.parameter, naming.laid_out(naming.product(each.regressor.powers)))
            if each.term
            else each.parameter
            for each in problem.coefficients
        ]
        response, right = naming.symbols["y"], reduce(plus, terms)
    page.add(Equation(response, (("=", plus(right, maths("ε"))),)))
    if legend := [text("{a} stands for {b}", a=symbol, b=meaning) for symbol, meaning in naming.legend]:
        page.say("Here {legend}.", ALWAYS, legend=listed([*legend]))
    for name in design.category_names:
        _write_dummies(page, problem, name)
    if design.weights is not None:
        page.say(
            "Weighted least squares minimises $Σw e^2$, which suits errors whose variance is $frac(σ^2)(w)$. "
            "$W$ is the diagonal matrix of the weights."
        )
    if not all(is_exact(row[place]) for place, row in enumerate(design.products)):
        page.say(
            "The transformed values are not exact decimals. They are shown rounded, but carried to many more digits."
        )


def _write_dummies(page: Page, problem: LinearProblem, name: str) -> None:
    naming, levels = problem.naming, problem.design.data.categories[name].levels
    dummies = {
        level: naming.symbols[naming.keys[d]] for level in levels if (d := Dummy(name, level)) in naming.keys
    }
    baseline = text(", with {level} as the baseline", level=levels[0]) if levels[0] not in dummies else ()
    opening = text(
        "{name} is a category, so it is coded by dummy variables{baseline}", name=name, baseline=baseline
    )
    if len(levels) > _MOST_CODED_LEVELS:
        coded = [text("{d} for {level}", d=symbol, level=level) for level, symbol in dummies.items()]
        page.say(
            "{opening}. Each is 1 at its own level and 0 at the others: {all}.",
            ALWAYS,
            opening=opening,
            all=listed([*coded]),
        )
        return
    page.say("{opening}:", ALWAYS, opening=opening)
    rows = tuple(
        ((level,), *(text("$1$" if level == each else "$0$") for each in dummies)) for level in levels
    )
    page.add(Table(((name,), *((symbol,) for symbol in dummies.values())), rows, labels=1), ALWAYS)


def write_worksheet(page: Page, problem: LinearProblem) -> None:
    """Every column whose total is needed; or, where those are too many, just the data."""
    if not problem.in_matrices:
        return
    sheet, size = page.work.sheet, len(problem.coefficients)
    pairs = sorted(combinations_with_replacement(range(size + 1), 2), key=lambda pair: pair[1] == size)
    wanted = [problem.naming.total(y=1)[0]] * problem.design.centred + [
        problem.entry(*pair) for pair in pairs
    ]
    inverted = page.wants(_inverse_keys(problem)) and not problem.by_hand  # which takes every sum in X'X
    summed = {
        key: total.arguments[0]
        for key in wanted
        if (page.wants(key) or (inverted and key != problem.entry(size, size)))
        and isinstance(total := sheet[key].formula, Call)
    }
    data: list[Expression] = [Name(key) for key in (*problem.naming.keys.values(), "y", "w") if key in sheet]
    columns = list(dict.fromkeys([*data, *summed.values()]))
    complete = len(columns) <= _MOST_WORKSHEET_COLUMNS
    page.section("Worksheet, with {n}" if complete else "The data, with {n}", n=page.equals("n"))
    untotalled = [column for column in data if column not in summed.values()]
    page.worksheet(columns if complete else data, " ".join(summed), untotalled=untotalled)


def write_coefficients(page: Page, problem: LinearProblem) -> None:
    design, fit = problem.design, problem.design.fit
    keys = " ".join(each.key for each in problem.coefficients)
    by_hand = problem.by_hand and problem.method != "matrix"
    if len(problem.coefficients) <= _MOST_AS_SUMS and (by_hand or not page.find):
        _write_normal_equations(page, problem, keys)
    if by_hand:
        page.section("Solving them" if problem.coefficients[1:] else "Solving it")
        write_elimination(page, problem)
    if fit.dependencies:
        _write_dependencies(page, problem, keys)
        return
    if by_hand and not problem.coefficients[1:]:
        return
    page.section("In matrix form")
    square, cross = problem.product_names
    page.say(
        "The normal equations are ${a} {b} = {c}$, where {order}.",
        _inverse_keys(problem) if problem.in_matrices else keys,
        a=square,
        b=problem.letters[2],
        c=cross,
        order=_order(problem),
    )
    if problem.in_matrices:
        write_matrix_solution(
            page,
            fit.xtx,
            fit.xty,
            fit.inverse,
            fit.solution,
            _inverse_keys(problem),
            design.weights is not None,
            problem.letters,
        )
    else:
        page.say(
            "With {size} unknowns the matrices are too large to print{hint}. The solution follows.",
            keys,
            size=len(problem.coefficients),
            hint=" unasked (--method matrix prints them)" * (len(problem.coefficients) <= MOST_ON_REQUEST),
        )


def _inverse_keys(problem: LinearProblem) -> str:
    places = range(len(problem.coefficients))
    return " ".join(problem.inverse_key(i, j) for i in places for j in places)


def _order(problem: LinearProblem) -> Text:
    naming = problem.naming
    columns = [naming.laid_out(naming.product(each.regressor.powers)) for each in problem.coefficients]
    symbols = [each.symbol for each in problem.coefficients]
    return text(
        "the columns of $X$ are {columns}, and {vector} holds {b}",
        vector=problem.letters[2],
        columns=listed([*columns]),
        b=listed([*symbols]),
    )


def _write_normal_equations(page: Page, problem: LinearProblem, about: str) -> None:
    design, size = problem.design, len(problem.coefficients)
    page.section("Normal equations" if size > 1 else "Normal equation")
    line = (
        design.intercept and size == 2 and design.offset is None
    )  # known by heart, so not worth SymPy's import
    if (
        design.curve is not None
        and design.weights is None
        and design.variables
        and not line
        and page.wants("")
    ):
        from symreg.regression.derived_equations import write_normal_equations

        parameters = [each.parameter for each in design.regressors if each.parameter]
        write_normal_equations(page, design.response, design.curve, parameters)
    else:
        rows = [[problem.entry(i, j) for j in range(size + 1)] for i in range(size)]
        write_normal_equations_as_sums(page, rows, [each.key for each in problem.coefficients])
    page.say("With the totals put in:")
    unknowns = [each.symbol for each in problem.coefficients]
    for number, row in enumerate(design.products[:-1], 1):
        note = text("equation {number}", number=number) if size > 1 else ()
        page.add(replace(linear_equation(row, unknowns, page.style), note=note), about)


def _write_dependencies(page: Page, problem: LinearProblem, about: str) -> None:
    design, fit, size = problem.design, problem.design.fit, len(problem.coefficients)
    square, cross = problem.product_names
    page.section("The coefficients cannot all be estimated")
    if problem.in_matrices:
        page.say("Here {order}.", order=_order(problem))
        write_matrix(page, square, fit.xtx, "", sums=True)
    relations: list[Math] = []
    for column, parts in fit.dependencies.items():
        terms = [(part, each.term) for part, each in zip(parts, problem.coefficients, strict=True)]
        right, exact = combination(terms, page.style)
        relations.append(
            maths(f"{{a}} {'=' if exact else '≈'} {{b}}", a=problem.coefficients[column].term or 1, b=right)
        )
    page.caution(
        "{few}In every row, {relations}. So $X$ has rank {rank}, not {size}, and {square} has no inverse.",
        few=f"There are fewer rows ({design.n}) than coefficients ({size}). " * (design.n < size),
        relations=listed([*relations]),
        rank=fit.rank,
        size=size,
        square=square,
    )
    free = [problem.coefficients[column].symbol for column in fit.dependencies]
    page.say(
        "The normal equations have infinitely many solutions. Setting {free} to 0 and solving for the rest gives "
        "one of them, through a generalized inverse $C$. Another is the shortest (Moore–Penrose) solution.",
        free=listed([*free]),
    )
    if problem.in_matrices:
        weighted = design.weights is not None
        write_matrix_solution(
            page, None, fit.xty, fit.inverse, fit.solution, "", weighted, problem.letters, maths("C")
        )
    else:
        write_matrix(
            page, maths("{b} = C {cross}", b=problem.letters[2], cross=cross), upright(fit.solution), ""
        )
    write_matrix(page, maths('"shortest" ~ {b}', b=problem.letters[2]), upright(fit.shortest_solution), "")
    page.say("Every solution gives the same fitted values, and so the same SSE and $R^2$.")
    page.work_out(*sorted(about.split(), key=page.work.defined))
