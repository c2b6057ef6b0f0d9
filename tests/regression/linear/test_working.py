"""Matrices and elimination, read back from the page and redone with SymPy."""

import random
import re
from decimal import Decimal

import pytest
import sympy

import symreg
from tests.readback import assert_true_as_printed, calculate


def blocks(solution, kind):
    sections = solution.to_dict()["sections"]
    return [block for section in sections for block in section["blocks"] if block["kind"] == kind]


def exact(written):
    return sympy.Rational(str(calculate(written)[0])).limit_denominator(10**60)


def printed_matrices(solution):
    found = {}
    for block in blocks(solution, "matrix"):
        name, relation, *factor, grid = block["parts"]
        scale = sympy.Rational(factor[0]) if factor else 1
        found[name] = sympy.Matrix([list(map(exact, row)) for row in grid]) * scale, grid, relation
    return found


def assert_rounds_to(found, shown):
    values, grid, _ = shown
    for value, wanted, written in zip(found, values, (entry for row in grid for entry in row), strict=True):
        digits = Decimal(written.split(" ×")[0].replace("−", "-")).as_tuple()
        assert not wanted or abs(value / wanted - 1) <= 0.5 / int("".join(map(str, digits.digits))), written


def random_problem(seed):
    chance = random.Random(seed)
    rows, places = chance.randint(6, 14), chance.choice((0, 0, 1, 2))
    return {name: [round(chance.uniform(1, 40), places) for _ in range(rows)] for name in "tuvy"}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "model", ["y ~ t + u", "y ~ 0 + t + u", "y ~ t + I(t^2)", "y ~ t + u + v", "log(y) ~ log(t) + I(1/u)"]
)
def test_each_matrix_follows_from_those_printed_before_it(model, seed):
    solution = symreg.regress(model, random_problem(seed), places=2 if seed == 4 else None)
    square, cross, inverse, b = list(printed_matrices(solution).values())[:4]
    assert_rounds_to(square[0].inv(), inverse)
    assert_rounds_to(inverse[0] * cross[0], b)
    assert_true_as_printed(solution)


def row_of(equation):
    left, right = equation.replace("−", "-").replace(" ", "").split("=")
    row = dict.fromkeys("₀₁₂₃", 0)
    for sign, size, index in re.findall(r"([-+]?)([\d.]*)b(.)", left):
        row[index] = sympy.Rational(sign + (size or "1"))
    return sympy.Matrix([*row.values(), sympy.Rational(right)])


@pytest.mark.parametrize("seed", range(12))
def test_each_step_of_an_elimination_is_the_combination_that_it_says(seed):
    chance = random.Random(seed)
    data = {name: [chance.randint(-4, 9) for _ in range(7)] for name in "tuy"}
    rows, steps = {}, 0
    for block in blocks(symreg.regress("y ~ t + u", data), "equation"):
        if note := re.fullmatch(r"equation (\d)(?:, from (.*))?", block["note"]):
            rows[note[1]] = row_of(block["text"])
            parts = re.findall(r"([−+]?) ?(?:([\d.]+) × )?\((\d)\)", note[2] or "")
            terms = [
                rows[row] * sympy.Rational(size or 1) * (-1 if sign == "−" else 1)
                for sign, size, row in parts
            ]
            assert not terms or terms[0] + terms[1] == rows[note[1]]
            steps += bool(terms)
    assert steps


@pytest.mark.parametrize("method", [None, "deviations", "sums", "matrix"])
@pytest.mark.parametrize("model", ["y ~ t", "y ~ t + u", "y = p + q*t + c/u"])
def test_every_formula_and_route_gives_the_value_that_was_found_directly(model, method):
    solution = symreg.regress(
        model, random_problem(1), method=method, at={"t": 3, "u": 4} if "u" in model else 3
    )
    work = solution.answer.work
    for key, quantity in work.sheet.items():
        for written in filter(None, (quantity.formula, *quantity.routes.values())):
            found, known = work.evaluate(written), work[key]
            assert list(found) == list(known) if hasattr(known, "total") else found == known, key
    assert_true_as_printed(solution)


def test_a_printed_trend_reproduces_its_fitted_values():
    years, sales = range(2015, 2023), [12, 15, 14, 19, 25, 24, 33, 45]
    solution = symreg.regress(x=years, y=sales, degree=3)
    (line,) = (block["text"] for block in blocks(solution, "equation") if block["text"].startswith("ŷ ≈"))
    for year, fitted in zip(years, solution["fitted"], strict=True):
        assert calculate(line[4:].replace("x", f"({year})"))[0] == pytest.approx(float(fitted), abs=0.1)


def test_sums_thousands_of_digits_long_are_solved_by_formula():
    solution = symreg.regress("y = a + b*x*9^(1000*x)", x=[1, 2, 3, 4, 5], y=[3, 7, 5, 11, 14])
    assert "sums about the means" in " ".join(str(solution).split())
