"""Small problems for the checker's tests, and a short way to read a marking."""

import symreg

X, Y = "2 6 8 8 12 16 20 20 22 26", "58 105 88 118 117 137 157 169 149 202"
GROWTH = {"x": "1 2 3 4 5", "y": "2.1 4.4 8.9 18.2 35.1"}
SUMS = {"n": 10, "sum_x": 140, "sum_y": 1300, "sum_x2": 2528, "sum_y2": 184730, "sum_xy": 21040}
PLANE = {"u": [1, 2, 3, 4, 5, 7, 8], "v": [3, 1, 4, 1, 5, 9, 2], "y": [8, 6, 14, 11, 20, 29, 19]}

PROBLEMS = {
    # Sxx = 568, Syy = 15730, Sxy = 2840, ŷ = 60 + 5x, SSE = 1530
    "pizza": lambda: symreg.regress(x=X, y=Y, at=10),
    "exam": lambda: symreg.regress(
        x="65 67 71 71 66 75 67 70 71 69 69", y="175 133 185 163 126 198 153 163 159 151 159", at=73
    ),
    "plane": lambda: symreg.regress("y ~ u + v", data=PLANE),
    "origin": lambda: symreg.regress("y ~ 0 + x", **GROWTH),
    "growth": lambda: symreg.regress("y = a*exp(b*x)", **GROWTH, linearize=True),
    "direct": lambda: symreg.regress("y = a*exp(b*x)", **GROWTH),
    "power": lambda: symreg.regress("y = a*x^b", **GROWTH, linearize=True),
    "logs": lambda: symreg.regress("log(y) ~ x", **GROWTH, at=6),
    "trend": lambda: symreg.regress(
        x="2001 2002 2003 2004 2005 2006", y="10 12 15 16 20 25", code="x = (year - 2003.5)/0.5", at=2008
    ),
    "pearson": lambda: symreg.correlate(x=X, y=Y),
    # Σd² = 10
    "ranks": lambda: symreg.correlate(x="1 2 3 4 5 6 7", y="2 1 4 3 7 5 6", rank=True),
    # Σd² = 41, and the ties add 3
    "ties": lambda: symreg.correlate(
        x="48 33 40 9 16 16 65 24 16 57", y="13 13 24 6 15 4 20 9 6 19", rank=True
    ),
    "sums": lambda: symreg.solve(**SUMS),
    "spreads": lambda: symreg.solve(n=10, sd_y=4, r=0.8),
    "lines": lambda: symreg.solve(line=["8x - 10y + 66 = 0", "40x - 18y = 214"], at="y=20"),
    # E = 30 45 15 15 45, χ² = 485/18
    "colours": lambda: symreg.gof("35 50 30 10 25", expected="20% 30% 10% 10% 30%"),
    "widths": lambda: symreg.gof("12 18 30", classes="0-10 10-20 20-40", fit="uniform"),
    # λ = 0.65, E = 41.76 27.15 8.82 2.27, and the last two are pooled
    "poisson": lambda: symreg.gof("38 32 10 0", classes="0 1 2 3+", fit="poisson"),
    # E = 47.5 52.5 47.5 52.5
    "two by two": lambda: symreg.independence("40 60; 55 45"),
    "close": lambda: symreg.independence("20 21; 21 21"),
    "tea": lambda: symreg.independence("3 1; 1 3"),
    "table": lambda: symreg.independence("20 30 25; 30 20 45"),
    "binomial": lambda: symreg.binomial(successes=7, trials=20, p=0.2),
    "greater": lambda: symreg.binomial(successes=7, trials=20, p=0.2, alternative="greater"),
    "variance": lambda: symreg.variance(n=20, sd=3.2, sigma=2.5),
    "divisor n": lambda: symreg.variance(n=20, sd=3.2, sigma=2.5, divisor="n"),
    "spread only": lambda: symreg.variance(n=20, sd=3.2),
    # E = 10 in each class, χ² = 5
    "die": lambda: symreg.gof("8 12 9 15 6 10"),
    # Yates's correction decides: χ² = 3.683 with it, and 5.013 without
    "small": lambda: symreg.independence("12 8; 5 15"),
    "letters": lambda: symreg.regress("y = k*x^n", **GROWTH, linearize=True),
    "t area": lambda: symreg.pvalue("t", 2.1, df=10),
    "z area": lambda: symreg.pvalue("z", 2.1),
    "F point": lambda: symreg.critical("F", df="3 20"),
    "chi2 point": lambda: symreg.critical("chi2", df=4),
}


def marks(problem, claims, hint=False):
    return PROBLEMS[problem]().check(claims, hint).marking.to_dict()["claims"]


def verdicts(problem, claims):
    return " ".join(claim["verdict"] for claim in marks(problem, claims).values())


def report(problem, claims, hint=False):
    """The text, with its line breaks taken out."""
    return " ".join(PROBLEMS[problem]().check(claims, hint).render().split())
