"""Writes docs/formulas.md from the sheets that real solutions are worked from.

python -m tests.render.formula_reference
"""

import re

import symreg
from symreg.core.equations import symbolic
from symreg.core.expressions import names_in
from symreg.core.markup import maths
from symreg.render.markdown import guarded, markdown_text
from symreg.render.tex import tex
from tests.command import ROOT

PAGE = ROOT / "docs" / "formulas.md"
OPENING = """# Formulas

These are the formulas that solutions are worked from. A key is the name that `--find`, `--check`, `solve`, the JSON
output and `solution["key"]` use. Where a quantity has several formulas, they all give the same value. A formula
appears once, under the first procedure that uses it. A quantity with no formula is given by the question, or is
counted or solved for in the working.

t(α, df), χ²(α, df) and F(α, k, df) are the points with area α to their right. Tests are shown two-sided.

This page is generated. After changing a formula, run `python -m tests.render.formula_reference`.
"""
X, Y = [1, 2, 2, 4, 5, 7, 8, 9], [3, 4, 6, 7, 11, 12, 17, 16]
DATA = {"y": Y, "x1": X, "x2": [5, 3, 8, 1, 9, 2, 7, 4]}
PROCEDURES = {
    "A straight line": lambda: symreg.regress(x=X, y=Y, at=3, method="sums"),
    "Residual analysis": lambda: symreg.regress(x=X, y=Y, method="sums", diagnostics=True),
    "Multiple regression": lambda: symreg.regress("y ~ x1 + x2", data=DATA, versus="y ~ x1"),
    "No intercept": lambda: symreg.regress("y ~ 0 + x", x=X, y=Y),
    "Errors in both variables": lambda: symreg.regress(x=X, y=Y, deming=1),
    "A curve, for y = a·exp(bx)": lambda: symreg.regress("y = a*exp(b*x)", x=X, y=Y),
    "Correlation": lambda: symreg.correlate(x=X, y=Y),
    "Partial and multiple correlation": lambda: symreg.correlate(data=DATA),
    "Rank correlation": lambda: symreg.correlate(x=DATA["x2"], y=Y, rank=True),
    "Rank correlation with ties": lambda: symreg.correlate(x=X, y=Y, rank=True),
    "Goodness of fit": lambda: symreg.gof([28, 41], expected="2:3"),
    "Fitting a Poisson distribution": lambda: symreg.gof("30 36 22 9 3", fit="poisson", classes="0 1 2 3 4"),
    "Fitting a binomial distribution": lambda: symreg.gof("8 24 38 23 7", fit="binomial(n=4)", classes="0 1 2 3 4"),
    "Fitting a normal distribution": lambda: symreg.gof("8 22 35 24 11", fit="normal", classes="0-2 2-4 4-6 6-8 8-10"),
    "Independence": lambda: symreg.independence("21 14; 12 19"),
    "The binomial test": lambda: symreg.binomial(successes=7, trials=20, p="0.5"),
    "The test of one variance": lambda: symreg.variance(n=12, sd=3, sigma=2),
}  # fmt: skip


def forms_of(sheet, quantity):
    """The quantity's formulas in TeX. A route that needs another procedure's quantities is left to that one."""
    trees = [tree for tree in (quantity.formula, *quantity.routes.values()) if tree]
    sides = [
        tex(symbolic(sheet, tree), True) for tree in trees if all(key in sheet for key in names_in(tree))
    ]
    if quantity.symbol is not None:
        left = tex(maths(quantity.symbol), True)
        sides = [f"{left} = {side}" for side in sides if side != left] or [left]
    # An exact test writes the observed count into its symbols.
    return [re.sub(r"(?<=P\(X \\[lg]eq )\d+", "x", side) for side in dict.fromkeys(sides)]


def reference():
    parts, seen = [OPENING], set()
    for title, solve in PROCEDURES.items():
        lines = []
        sheet = solve().answer.work.sheet
        for key, quantity in sheet.items():
            if not quantity.reported and (quantity.symbol is None or not quantity.formula):
                continue
            forms = forms_of(sheet, quantity)
            known = not quantity.formula and (key, quantity.meaning) in seen
            new = [rf"$\displaystyle {guarded(form)}$" for form in forms if (key, form) not in seen]
            seen.update((key, each) for each in (*forms, quantity.meaning))
            if new and not known:
                lines.append(f"| `{key}` | {markdown_text((quantity.meaning,))} | {'<br>'.join(new)} |\n")
        parts.append(f"## {title}\n\n| Key | Meaning | Formula |\n| --- | --- | --- |\n{''.join(lines)}")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
