"""Correct digits on NIST's reference datasets, beside statsmodels, scipy and R."""

import json
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
import sympy
from scipy.optimize import curve_fit

import symreg
from symreg.benchmark.timing import print_table, process
from symreg.core.symbolic import to_sympy
from symreg.reading.models import EquationModel, read_model

_CERTIFIED = {"linear": 15, "nonlinear": 11}  # digits that NIST prints
_R = 'a <- commandArgs(TRUE); cat(sprintf("%.17g", coef(lm(as.formula(a[2]), read.csv(a[1])))))'


def correct_digits(found: Iterable[object], certified: Sequence[str], most: int) -> float:
    """The log relative error of the worst estimate. One that is missing has no correct digits."""

    def digits(value: object, wanted: Decimal) -> float:
        got = Decimal(str(value).replace("NA", "NaN"))
        error = abs(got - wanted) / (abs(wanted) or 1) if got.is_finite() else Decimal(1)
        return min(most, max(0, -float(error.log10()))) if error else most

    return min(digits(value, Decimal(wanted)) for value, wanted in zip(found, certified, strict=True))


def _sets(folder: Path, kind: str) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    for name, facts in json.loads((folder / kind / "certified.json").read_text(encoding="utf-8")).items():
        yield name, folder / kind / facts["file"], facts


def _linear(folder: Path) -> Iterator[list[str]]:
    rscript = shutil.which("Rscript")
    for name, path, facts in _sets(folder, "linear"):
        solution = symreg.regress(facts["model"], data=path)
        ours = [sympy.N(solution[key.lower()], 25) for key in facts["parameters"]]
        theirs = smf.ols(facts["model"].replace("^", "**"), pd.read_csv(path).astype(float)).fit().params
        found = [
            ours,
            theirs,
            *([process(rscript, "-e", _R, str(path), facts["model"]).result.split()] if rscript else []),
        ]
        scores = [f"{correct_digits(each, facts['estimates'], _CERTIFIED['linear']):.1f}" for each in found]
        yield [name, *scores, *([] if rscript else ["not installed"])]


def _curve_fit(path: Path, facts: dict[str, Any], start: Sequence[str]) -> Any:
    frame = pd.read_csv(path)
    model = read_model(facts["model"], list(frame))
    assert isinstance(model, EquationModel)
    symbols = {name: sympy.Dummy() for name in (*frame, *facts["parameters"])}
    response, curve = (
        sympy.lambdify(list(symbols.values()), to_sympy(side, symbols.__getitem__))
        for side in (model.response, model.curve)
    )
    columns, guess = frame.to_numpy(float).T, np.array(start, float)
    try:
        return curve_fit(lambda _, *b: curve(*columns, *b), columns[1], response(*columns, *guess), guess)[0]
    except RuntimeError:  # it did not converge
        return guess * np.nan


def _nonlinear(folder: Path) -> Iterator[list[str]]:
    scores: dict[str, list[float]] = {"symreg": [], "scipy's `curve_fit`": []}
    for _, path, facts in _sets(folder, "nonlinear"):
        for start in (facts["start1"], facts["start2"]):
            solution = symreg.regress(
                facts["model"], data=path, start=dict(zip(facts["parameters"], start, strict=True))
            )
            ours = [solution[key] for key in facts["parameters"]]
            for score, found in zip(scores.values(), (ours, _curve_fit(path, facts, start)), strict=True):
                score.append(correct_digits(found, facts["estimates"], _CERTIFIED["nonlinear"]))
    for tool, score in scores.items():
        good = sum(digits >= 10 for digits in score)
        yield [tool, f"{good} of {len(score)}", f"{np.median(score):.1f}", f"{min(score):.1f}"]


def compare(folder: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        print_table(("linear set", "symreg", "statsmodels", "R's `lm`"), _linear(folder))
        print_table(("nonlinear sets", "runs with 10 digits", "median digits", "fewest"), _nonlinear(folder))
