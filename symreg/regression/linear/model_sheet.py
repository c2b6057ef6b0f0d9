"""The sheet of a linear model: sums, coefficients, the inverse, sums of squares and inference."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement

from symreg.core.columns import LONG
from symreg.core.errors import Undefined
from symreg.core.expressions import Binary, Call, Expression, Name, added, formula
from symreg.core.markup import maths
from symreg.core.maths import Accent, Math, Script
from symreg.core.numbers import Number, approximate, common_denominator
from symreg.core.sheets import Domain, Quantity, Sheet, define
from symreg.core.work import Given, Value
from symreg.regression import formulas
from symreg.regression.formulas import NONNEGATIVE
from symreg.regression.linear.problem import LinearProblem

_EXACT_FITTED_BITS = 2400  # row by row, longer fractions are slow and of no use to anyone

NOT_ESTIMABLE = "the columns of X are dependent, so different values fit the data equally well"
_NO_PREDICTOR = "the model has no predictor"


def _times(left: str, right: str) -> Expression:
    return formula("a^2", a=left) if left == right else formula("a*b", a=left, b=right)


def _cross(a: str, b: str, c: str, d: str) -> Expression:
    """ab − cd"""
    return Binary("-", _times(a, b), _times(c, d))


def _barred(symbol: Math) -> Math:
    return (
        replace(symbol, base=Accent(symbol.base, "bar"))
        if isinstance(symbol, Script)
        else Accent(symbol, "bar")
    )


class ModelSheet:
    """Fills `sheet`, `given` and `known`. No value is worked out until it is read."""

    def __init__(self, problem: LinearProblem) -> None:
        self._problem, self._design, self._fit = problem, problem.design, problem.design.fit
        self._size = len(problem.coefficients)
        self._parts: list[Quantity | Sheet] = []
        self.given: dict[str, Given] = {"n": self._design.n, "alpha": problem.alpha}
        self.given |= {f"null_{key}": value for key, value in problem.nulls.items()}
        self.known: dict[str, Given] = {}
        self._sums()
        self._inverse()
        self._coefficients()
        self._squares()
        self._inference()
        sheet = Sheet(*self._parts)
        self.sheet = sheet.by("matrix") if problem.method == "matrix" else sheet

    def _add(self, quantity: Quantity, value: Given) -> None:
        self._parts.append(quantity)
        (self.known if quantity.formula else self.given)[quantity.key] = value

    def _sums(self) -> None:
        design, naming = self._design, self._problem.naming
        for variable, key in naming.keys.items():
            self._add(define(key, naming.symbols[key], "predictor"), partial(design.column, variable))
        self._add(define("y", naming.symbols["y"], "response"), design.y)
        if design.weights is not None:
            self._add(define("w", "w", "weights"), design.weights)
        self._parts.append(formulas.SUMS["n"])
        totals = {naming.total(): design.total_weight, naming.total(y=1): design.totals[-1]}
        if self._problem.in_matrices:
            powers = [each.powers for each in design.regressors]
            for i, j in combinations_with_replacement(range(self._size), 2):
                totals[naming.total(powers[i], powers[j])] = design.products[i][j]
            totals |= {naming.total(each, y=1): design.products[i][-1] for i, each in enumerate(powers)}
        totals[naming.total(y=2)] = design.products[-1][-1]
        for (key, summed), value in totals.items():
            if key != "n":
                self._add(
                    define(key, naming.total_symbol(summed), "column total", Call("sum", (summed,))), value
                )
        for variable, key in naming.keys.items():
            total, count = naming.total(((variable, 1),))[0], naming.total()[0]
            if any(total == name for name, _ in totals):
                mean = formula("a/b", a=total, b=count)
                self._parts.append(define(f"mean_{key}", _barred(naming.symbols[key]), "mean", mean))

    def _inverse(self) -> None:
        problem, places = self._problem, range(self._size)

        def minor(i: int, j: int) -> Expression:
            """The cofactor: taking rows and columns in cyclic order gives it its sign."""
            if self._size < 3:
                return formula("a" if i == j else "-a", a=problem.entry(1 - i, 1 - j))
            (a, b), (c, d) = (((p + 1) % 3, (p + 2) % 3) for p in (i, j))
            return _cross(*(problem.entry(*pair) for pair in ((a, c), (b, d), (a, d), (b, c))))

        if problem.by_hand and self._size > 1:
            expansion = added([Binary("*", Name(problem.entry(0, j)), minor(0, j)) for j in places])
            square = problem.product_names[0]
            self._parts.append(
                define("determinant", maths("|{a}|", a=square), "determinant of X'X", expansion)
            )
        pairs = combinations_with_replacement(places, 2) if problem.in_matrices else ((i, i) for i in places)
        for i, j in pairs:
            written = None
            if problem.by_hand:
                single = formula("1/a", a=problem.entry(0, 0))
                written = Binary("/", minor(i, j), Name("determinant")) if self._size > 1 else single
            first, second = problem.coefficients[i].index, problem.coefficients[j].index
            symbol = f"C_{{{first}{',' * (len(second) > 1)}{second}}}"
            entry = define(
                problem.inverse_key(i, j), symbol, "entry of the inverse of X'X", written, reported=False
            )
            self._add(entry, partial(lambda i, j: self._fit.inverse[i][j], i, j))

    def _by_elimination(self) -> list[Expression]:
        """Takes the first unknown out of the other equations, solves those, and goes back for the first."""
        problem, size = self._problem, self._size
        plain = [each.powers for each in self._design.regressors][1:] == [
            ((v, 1),) for v in self._design.variables
        ]
        if size == 2 and not self._design.intercept:  # Cramer's rule: there are no means to take away
            entry = problem.entry
            divisor = _cross(entry(0, 0), entry(1, 1), entry(0, 1), entry(0, 1))
            pairs = ((0, 1), (1, 0))
            return [
                Binary("/", _cross(entry(j, j), entry(i, 2), entry(0, 1), entry(j, 2)), divisor)
                for i, j in pairs
            ]
        labels = [*("x" if plain and size == 2 else each.index for each in problem.coefficients), "y"]
        letter = "S" if self._design.intercept else "A"

        def reduced(i: int, j: int) -> str:
            return f"{letter}{labels[i]}{labels[j]}"

        for i in range(1, size):
            for j in range(i, size + 1):
                taken = Binary(
                    "/", _times(problem.entry(0, i), problem.entry(0, j)), Name(problem.entry(0, 0))
                )
                meaning = (
                    "sum of products about the means" if letter == "S" else "coefficient after elimination"
                )
                written = Binary("-", Name(problem.entry(i, j)), taken)
                self._parts.append(
                    define(reduced(i, j), f"{letter}_{{{labels[i]}{labels[j]}}}", meaning, written)
                )
        later: list[Expression] = []
        if size == 2:
            later = [formula("a/b", a=reduced(1, 2), b=reduced(1, 1))]
        elif size == 3:
            divisor = _cross(reduced(1, 1), reduced(2, 2), reduced(1, 2), reduced(1, 2))
            tops = (
                _cross(reduced(j, j), reduced(i, 3), reduced(1, 2), reduced(j, 3))
                for i, j in ((1, 2), (2, 1))
            )
            later = [Binary("/", top, divisor) for top in tops]
        left: Expression = Name(problem.entry(0, size))
        for place in range(1, size):
            left = Binary("-", left, _times(problem.coefficients[place].key, problem.entry(0, place)))
        return [Binary("/", left, Name(problem.entry(0, 0))), *later]

    def _coefficients(self) -> None:
        problem, fit, places = self._problem, self._fit, range(self._size)
        by_hand = self._by_elimination() if problem.by_hand else None
        for i in [*places[1:], 0] if by_hand and problem.method != "matrix" else places:
            each, routes = problem.coefficients[i], {}
            if problem.in_matrices and not fit.dependencies:
                terms = [_times(problem.inverse_key(i, j), problem.entry(j, self._size)) for j in places]
                routes["matrix"] = added(terms)
            written = by_hand[i] if by_hand else routes.pop("matrix", None)
            meaning = "coefficient" if each.regressor.powers else "intercept"
            value = fit.solution[i] if fit.determines(i) else Undefined(NOT_ESTIMABLE)
            self._add(Quantity(each.key, each.symbol, meaning, written, routes=routes), value)
            if not fit.determines(i):
                chosen = define(
                    problem.solution_key(i), each.symbol, "coefficient in one solution", reported=False
                )
                self._add(chosen, fit.solution[i])
        hat = Accent(problem.naming.symbols["y"], "hat")
        fitted = added(problem.combination())
        self._add(define("fitted", hat, "fitted values", fitted), self._fitted)
        self._parts.append(define("residual", None, "residuals", "y - fitted"))

    def _fitted(self) -> Value:
        solution = self._fit.solution
        if self._design.n <= LONG and not common_denominator(solution, _EXACT_FITTED_BITS):
            solution = list(map(approximate, solution))
        columns = zip(self._design.columns, solution, strict=True)
        first, *rest = (column * b for column, b in columns)
        return sum(rest, first)

    def _squares(self) -> None:
        problem, design = self._problem, self._design
        count, total, squares = (problem.naming.total(y=power)[0] for power in range(3))
        correction = formula("total^2/count", total=total, count=count)
        terms = (_times(problem.solution_key(i), problem.entry(i, self._size)) for i in range(self._size))
        symbol = maths("{b} ′ {cross}", b=problem.letters[2], cross=problem.product_names[1])
        written = added(list(terms)) if problem.in_matrices else None
        named = symbol if self._size > 1 else None  # with one unknown, no matrices have been shown
        self._add(
            define("bXy", named, "sum of squares of ŷ", written, NONNEGATIVE), lambda: self._fit.explained
        )
        self._add(formulas.RANK, self._fit.rank)
        self.given["k"] = self._fit.rank - design.centred

        def about_mean(key: str) -> Expression:
            return Binary("-", Name(key), correction) if design.centred else Name(key)

        residuals = "sum(residual^2)" if design.weights is None else "sum(w*residual^2)"
        several = self.given["k"] != 1
        self._parts += [
            define("mean_y", _barred(problem.naming.symbols["y"]), "mean of y", formula("a/b", a=total, b=count)),
            define("SST", "SST", "total sum of squares", about_mean(squares), NONNEGATIVE),
            define("SSR", "SSR", "regression sum of squares", about_mean("bXy"), NONNEGATIVE),
            define(
                "SSE", "SSE", "error sum of squares", "SST - SSR", NONNEGATIVE,
                residuals=residuals, raw=formula("a - bXy", a=squares),
            ),
            formulas.model_fit(design.centred),
        ]  # fmt: skip
        if not self.given["k"]:
            self.given |= dict.fromkeys(("MSR", "F"), Undefined(_NO_PREDICTOR))
        elif design.centred and (several or self._size != 2):
            self._parts.append(define("r", "R", "multiple correlation coefficient", "sqrt(r2)", Domain.UNIT))
        elif design.intercept:
            signed = formula("sign(b)*sqrt(r2)", b=problem.coefficients[1].key)
            self._parts.append(define("r", "r", "correlation coefficient", signed, Domain.CORRELATION))

    def _inference(self) -> None:
        problem = self._problem
        for place, each in enumerate(problem.coefficients):
            error = formula("sqrt(MSE*entry)", entry=problem.inverse_key(place, place))
            self._parts.append(
                formulas.inference(each.key, each.symbol, error, problem.tail, each.key in problem.nulls)
            )
            if not self._fit.determines(place):
                self.given[f"se_{each.key}"] = Undefined(NOT_ESTIMABLE)
            if each.regressor.powers:
                self._parts.append(formulas.inflation(each.key, each.index))
                self.given[f"r2_{each.key}"] = partial(self._explained_by_others, place)

    def _explained_by_others(self, place: int) -> Number:
        """R² of one column of X on the rest."""
        design = self._design
        if not self._fit.determines(place):
            return Fraction(1)
        spread = design.products[place][place]
        if design.intercept:
            spread -= design.totals[place] * design.totals[place] / design.total_weight
        return 1 - 1 / (self._fit.inverse[place][place] * spread)
