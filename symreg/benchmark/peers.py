"""symreg beside statsmodels, scipy, numpy and R. Every row also checks that the answers agree."""

import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

import symreg
from symreg.benchmark.timing import SYMREG, Timed, best_of, call, duration, print_table, process
from symreg.core.errors import InputError

Row: TypeAlias = tuple[str, str, str, str, str]

_STATSMODELS = """
import sys, pandas as pd, statsmodels.api as sm
data = pd.read_csv(sys.argv[1])
fit = sm.OLS(data["y"], sm.add_constant(data.drop(columns="y"))).fit()
print(fit.summary())
print(fit.params.iloc[1])
"""
_R = 'fit <- lm(y ~ ., read.csv(commandArgs(TRUE)[1])); print(summary(fit)); cat(sprintf("%.15g", coef(fit)[2]))'


def sample(rows: int, predictors: int, places: int | None, seed: int = 0) -> Any:
    random = np.random.default_rng(seed)
    x = random.normal(50, 15, (predictors, rows))
    y = random.normal(0, 1, predictors) @ x + random.normal(0, 40, rows)
    frame = pd.DataFrame({**{f"x{i}": column for i, column in enumerate(x, 1)}, "y": y})
    return frame if places is None else frame.round(places)


def _row(work: str, peer: str, ours: Timed[Any], theirs: Timed[Any]) -> Row:
    if not np.allclose(ours.result, theirs.result, rtol=1e-6, atol=1e-12):
        raise InputError(f"The answers differ on {work}: {ours.result} against {theirs.result}.")
    return (
        work,
        peer,
        duration(ours.seconds),
        duration(theirs.seconds),
        f"{theirs.seconds / ours.seconds:.1f}×",
    )


def _whole_process(work: str, frame: Any, rounds: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "data.csv"))
        frame.to_csv(path, index=False)
        command = (*SYMREG, "regress", path, "y ~ .")
        peers: dict[str, tuple[str, ...]] = {
            "pandas and statsmodels": (sys.executable, "-W", "ignore", "-c", _STATSMODELS, path)
        }
        if rscript := shutil.which("Rscript"):
            peers["R's `lm`"] = (rscript, "-e", _R, path)
        slope = float(json.loads(process(*command, "--format", "json").result)["values"]["b1"]["decimal"])
        ours, *others = best_of(rounds, *(partial(process, *words) for words in (command, *peers.values())))
    for peer, theirs in zip(peers, others, strict=True):
        yield _row(
            work, peer, Timed(ours.seconds, slope), Timed(theirs.seconds, float(theirs.result.split()[-1]))
        )
        peaks = (f"{timed.peak / 1e6:.0f} MB" for timed in (ours, theirs))
        yield "its peak memory", peer, next(peaks), next(peaks), f"{theirs.peak / ours.peak:.1f}×"


def _race(work: str, peer: str, ours: Callable[[], Any], theirs: Callable[[], Any], rounds: int) -> Row:
    def settled(run: Callable[[], Any]) -> Timed[Any]:
        time.sleep(0.15)  # the other's BLAS threads spin for a moment after their work
        return call(run)

    return _row(work, peer, *best_of(rounds, partial(settled, ours), partial(settled, theirs)))


def _read(solution: symreg.Solution, patterns: tuple[str, ...], size: int) -> list[list[float]]:
    return [[float(solution[pattern.format(f"b{i}")]) for i in range(size)] for pattern in patterns]


def _in_memory(work: str, frame: Any, rounds: int) -> Row:
    # The peer is handed its design matrix ready made.
    x, y = sm.add_constant(frame.drop(columns="y").to_numpy()), frame["y"].to_numpy()

    def theirs() -> list[Any]:
        fit = sm.OLS(y, x).fit()
        return [fit.params, fit.bse, fit.pvalues]

    def ours() -> list[list[float]]:
        return _read(symreg.regress("y ~ .", data=frame), ("{}", "se_{}", "p_{}"), x.shape[1])

    return _race(work, "`OLS.fit`", ours, theirs, rounds)


def _classroom(rounds: int) -> Row:
    """Each problem is solved once, so that no cache of ours has seen it."""

    def theirs(x: Any, y: Any) -> list[Any]:
        fit = sm.OLS(y, sm.add_constant(x)).fit()
        fit.summary()
        return [fit.params, fit.bse, fit.pvalues, *fit.conf_int().T]

    def ours(x: Any, y: Any) -> list[Any]:
        return _read(symreg.regress(x=x, y=y), ("{}", "se_{}", "p_{}", "ci_{}_low", "ci_{}_high"), 2)

    problems = [sample(12, 1, 1, seed).to_numpy().T for seed in range(40 * rounds)]
    runs = [[call(partial(solve, x, y)) for solve in (ours, theirs)] for x, y in problems]
    medians = (
        Timed(median(run.seconds for run in own), [run.result for run in own])
        for own in zip(*runs, strict=True)
    )
    return _row("12 rows, warm process (median)", "`OLS.fit` and summary", *medians)


def _stacks(scale: float, rounds: int) -> Iterator[Row]:
    random, size = np.random.default_rng(0), int(10**5 * scale)
    x, y = random.normal(size=(2, size // 5, 15))
    observed, shares = random.integers(5, 60, (size, 5)), np.array([0.2, 0.3, 0.1, 0.1, 0.3])
    tables = random.integers(5, 60, (size, 3, 4))

    def pearson(counts: Any, expected: Any, axis: Any) -> Any:
        return ((counts - expected) ** 2 / expected).sum(axis=axis)

    def from_margins() -> Any:
        rows, columns = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
        return pearson(tables, rows * columns / rows.sum(axis=1, keepdims=True), (1, 2))

    yield _race(
        f"`batch.regress`, {len(x):,} × 15",
        "`linregress(axis=1)`, which also gives p-values",
        lambda: symreg.batch.regress(x, y)["se_b1"],
        lambda: stats.linregress(x, y, axis=1).stderr,
        rounds,
    )
    yield _race(
        f"`batch.gof`, {size:,} × 5",
        "numpy by hand",
        lambda: symreg.batch.gof(observed, shares)["chi2"],
        lambda: pearson(observed, observed.sum(axis=1, keepdims=True) * shares, 1),
        3 * rounds,
    )
    yield _race(
        f"`batch.independence`, {size:,} × 3 × 4",
        "numpy by hand",
        lambda: symreg.batch.independence(tables)["chi2"],
        from_margins,
        3 * rounds,
    )


def compare(scale: float = 1, rounds: int = 5) -> None:
    long = int(10**6 * scale)

    def rows() -> Iterator[Row]:
        yield from _whole_process("12 rows, whole process", sample(12, 1, 1), rounds)
        yield from _whole_process(f"CSV of {long:,} × 10, whole process", sample(long, 10, 3), min(rounds, 3))
        yield _in_memory(f"{long:,} × 10 in memory, full doubles", sample(long, 10, None), rounds)
        for places in (2, 3):
            yield _in_memory(f"{long:,} × 10 in memory, {places} decimals", sample(long, 10, places), rounds)
        yield _in_memory(f"{long // 10:,} × 40 in memory, 3 decimals", sample(long // 10, 40, 3), rounds)
        yield _classroom(rounds)
        yield from _stacks(scale, rounds)

    print_table(("work", "peer", "symreg", "peer's", "ratio"), rows())
