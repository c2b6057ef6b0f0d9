"""What the page offers: each command's fields, read from its signature, and some examples."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from symreg.api import function_of
from symreg.api.options import options_of, spelled
from symreg.derivations import TOPICS

# The page has controls of its own for these.
HIDDEN = ("check", "hint", "quiz", "answers")

_TITLES = {
    "regress": "Regression",
    "correlate": "Correlation",
    "solve": "From sums or a printout",
    "gof": "Goodness of fit",
    "independence": "Contingency table",
    "binomial": "Binomial test",
    "variance": "One variance",
    "practice": "Practice",
    "derive": "Derivations",
    "table": "Table of critical values",
    "critical": "One critical value",
    "pvalue": "A p-value",
}
# The fields in view, in order. The rest are folded away.
_IN_VIEW = {
    "regress": "data model at alpha",
    "correlate": "data rank alpha",
    "solve": "givens line at alpha",
    "gof": "observed classes expected fit alpha",
    "independence": "data alpha",
    "binomial": "successes trials p alternative alpha",
    "variance": "n sd sigma alternative alpha",
    "practice": "topic level count",
    "derive": "topic",
    "table": "distribution",
    "critical": "distribution df alpha tail",
    "pvalue": "distribution statistic df tail",
}
_OPTION = re.compile(r"(?<![\w-])--([a-z]+\d?(?:-[a-z]+)*)")
_EMPTY_GRID = {"regress": "x\ty", "correlate": "x\ty"}
# Where the command line's help would not suit the page.
_HELP = {
    "data": "A column for each variable, under its name. Type, paste, or drop a file.",
    "independence data": "The counts, with names above and to the left. Type, paste, or drop a file.",
    "gof data": "Instead of the lists above: type or paste a table, or drop a file.",
    "regress model": 'Leave it empty for a straight line. Or "y ~ x1 + x2", or "y = a e^(bx)".',
    "solve givens": 'What the question gives, one to a line: "n = 10", "Sxy = 84", "sum x^2 = 1272".',
    "solve line": "If the question gives them, one to a line.",
    "derive topic": 'Pick a topic below, or type a model such as "y = a*x + b/x".',
    "alpha": 'Such as "0.01" or "1%".',
    "table alpha": "The upper-tail areas to list (for F, one).",
    "distribution": "",
    "rank": "",
    "topic": "",
    "level": "",
}
_CHOICES = {
    "chi2": "Chi-square",
    "z": "Normal (z)",
    "t": "t",
    "g": "G (likelihood ratio)",
    "b": "b₀ + b₁x",
    "beta": "β̂₀ + β̂₁x",
    "ab": "a + bx",
    "n": "n",
    "n-1": "n − 1",
    "less": "Less than",
    "greater": "Greater than",
    "two": "Both",
    "sums": "Raw sums",
    "best": "Best subset",
    "easy": "Easy: round numbers",
    "hard": "Hard: realistic data",
    "regression": "A regression line",
    "multiple": "Multiple regression",
    "curve": "Fitting a curve",
    "solve": _TITLES["solve"],
    "gof": _TITLES["gof"],
    "fit": "Fitting a distribution",
    "independence": _TITLES["independence"],
    "mixed": "A whole paper",
}


def _grid(rows: str) -> str:
    return "\n".join("\t".join(cell.strip("_") for cell in row.split()) for row in rows.split(";"))


_REVISION = _grid("hours mark; 2 41; 4 50; 5 58; 7 61; 8 72; 10 78")
_EXAMPLES: dict[str, dict[str, dict[str, Any]]] = {
    "regress": {
        "A straight line": {"data": _REVISION, "at": "9"},
        "Two predictors": {
            "data": _grid("size age rent; 4 9 52; 5 3 71; 6 8 70; 7 2 90; 8 7 88; 9 4 104; 10 9 101"),
            "model": "rent ~ size + age",
        },
        "A parabola": {"data": _grid("x y; 0 51; 1 58; 2 61; 3 58; 4 52"), "model": "y = a + bx + cx^2"},
        "Exponential growth": {
            "data": _grid("x y; 0 12; 1 19; 2 26; 3 42; 4 60"),
            "model": "y = a e^(bx)",
            "linearize": True,
        },
    },
    "correlate": {
        "Pearson's r": {"data": _REVISION},
        "Spearman, with a tie": {
            "data": _grid("x y; 61 70; 48 52; 75 70; 55 61; 82 88; 67 64; 50 47"),
            "rank": True,
        },
    },
    "solve": {
        "Five sums": {"givens": "n = 8\nΣx = 96\nΣy = 320\nΣx² = 1272\nΣy² = 13600\nΣxy = 4110", "at": "15"},
        "Two regression lines": {"givens": "var x = 16", "line": "4x - 5y = -30\n20x - 9y = 106"},
        "Part of an ANOVA table": {"givens": "SSR = 360\nSST = 600\nn = 19\nk = 3"},
    },
    "gof": {
        "Stated shares": {
            "observed": "58 31 19 12",
            "classes": "Car Bus Train Bicycle",
            "expected": "40% 30% 20% 10%",
        },
        "A Poisson fit": {"observed": "24 31 26 12 5 2", "classes": "0 1 2 3 4 5+", "fit": "poisson"},
    },
    "independence": {
        "Three shifts": {
            "data": _grid("_ Good Fair Faulty; Morning 52 21 7; Afternoon 44 25 11; Night 30 28 22")
        },
        "A small 2×2 table": {"data": _grid("_ Better Same; Treated 7 2; Untreated 2 6")},
    },
    "binomial": {"A biased die?": {"successes": "9", "trials": "24", "p": "1/6"}},
    "variance": {"A filling machine": {"n": "20", "sd": "3.1", "sigma": "2.4", "alternative": "greater"}},
    "critical": {"t at 5%": {"distribution": "t", "df": "8"}},
    "pvalue": {"Chi-square": {"distribution": "chi2", "statistic": "11.2", "df": "4"}},
}


def field_of(message: str, command: str, given: Mapping[str, object]) -> str | None:
    """The field that a refusal is about. One that it only suggests using is the last choice."""
    options = options_of(function_of(command))
    named = [name for word in _OPTION.findall(message) if (name := word.replace("-", "_")) in options]
    filled = [name for name, value in given.items() if name in options and value]
    if re.match(r"(?:Column|Line|Row) ", message) and "data" in filled:
        return "data"
    if re.search(r"\bmodel\b|no column", message, re.IGNORECASE) and "model" in options:
        named.append("model")
    typed = {name: value for name in filled if isinstance(value := given[name], str)}
    quoted = [name for word in re.findall(r"'([^']+)'", message) for name in typed if word in typed[name]]
    likely = [
        *(name for name in named if name in filled),
        *(name for name in named if name in _IN_VIEW[command].split()),
        *(name for name in filled if re.search(rf"\b{name}\b", message) and len(name) > 4),
        *sorted(quoted, key=lambda name: name == "data"),
        *(name for name in named if re.search(rf"(?:needs|[Gg]ive) {spelled(name)}\b", message)),
    ]
    return next(iter(likely), None)


def in_plain_names(message: str, command: str) -> str:
    """The page's label in place of each --option."""
    options = options_of(function_of(command))

    def label(match: re.Match[str]) -> str:
        name = match[1].replace("-", "_")
        return f"“{options[name][0].label}”" if name in options else match[0]

    return _OPTION.sub(label, re.sub(r"(--\w+), such as \1 ", r"\1, such as ", message))


def _form(command: str) -> dict[str, Any]:
    function = function_of(command)
    options, in_view = options_of(function), _IN_VIEW[command].split()
    fields = [
        {
            "name": name,
            "default": default,
            "folded": name not in in_view,
            **vars(option),
            "help": _HELP.get(f"{command} {name}", _HELP.get(name, in_plain_names(option.help, command))),
            "choices": [[choice, _CHOICES.get(choice, choice.capitalize())] for choice in option.choices],
        }
        for name in dict.fromkeys([*in_view, *options])
        if name not in HIDDEN
        for option, default in [options[name]]
    ]
    topics = {topic.title: {"topic": name} for name, topic in TOPICS.items()} if command == "derive" else {}
    return {
        "title": _TITLES[command],
        "about": (inspect.getdoc(function) or "").partition("\n")[0],
        "fields": fields,
        "grid": _EMPTY_GRID.get(command, ""),
        "examples": _EXAMPLES.get(command, {}),
        "contents": topics,
    }


def catalogue() -> dict[str, Any]:
    return {command: _form(command) for command in _TITLES}
