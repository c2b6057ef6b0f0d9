"""Starting values for a curve that comes without them.

The parameters that enter linearly need no guess: for any values of the others, least squares gives them.
So only the others are searched for, at the sizes that the data suggest.
"""

from collections.abc import Collection, Mapping

import numpy as np

from symreg.regression.curves.calculus import Array
from symreg.regression.curves.iteration import IN_LOGS, PLAIN, SAME_FIT, Objective, Run, iterate

_START_DIGITS = 4
_SAMPLE_ROWS = 250
_POPULATION = 400
_GENERATIONS_PER_PARAMETER = 3
_PLACES_TRIED = [0, 2, 25]
_TRIAL_ITERATIONS = 80
_ITERATIONS_TO_CATCH_UP = 5  # for each parameter


def sample_rows(length: int) -> list[int]:
    """All the rows of short data, and a fixed sample of long data."""
    if length <= _SAMPLE_ROWS:
        return list(range(length))
    return sorted(np.random.default_rng(0).choice(length, _SAMPLE_ROWS, replace=False).tolist())


def rounded(theta: Array, digits: int = _START_DIGITS, fixed: Collection[int] = ()) -> Array:
    return np.array([value if j in fixed else float(f"{value:.{digits}g}") for j, value in enumerate(theta)])


def search(objective: Objective, fixed: Mapping[int, float], favourite: Array | None = None) -> Run | None:
    """The trial run, on a sample of the rows, that ends lowest. None if the curve never had a value.

    `favourite` is a start that wins any tie, and `fixed` holds the starting values that the user gave.
    """
    sample = objective.on_rows(sample_rows(len(objective.y)))
    starts = [*([] if favourite is None else [favourite]), *_promising(sample, fixed)]
    runs: list[Run] = []
    for start in sorted(starts, key=lambda start: (start is not favourite, sample.sum_of_squares(start))):
        to_beat = min((run.end.sse for run in runs if run.outcome == "converged"), default=np.inf)
        runs.append(_trial(sample, start, to_beat))
    if not (runs := [run for run in runs if np.isfinite(run.end.sse)]):
        return None
    lowest = min(run.end.sse for run in runs) * SAME_FIT + 1e4 * sample.noise

    def plainness(run: Run) -> tuple[bool, bool, bool, int, float, int]:
        """One curve may have several descriptions: a·sin(bx) is also −a·sin(−bx), and has aliases."""
        theta = run.end.theta
        size = float(f"{np.abs(theta).sum():.3g}")
        return (
            run.outcome != "converged",
            run.strategy.in_logs,
            run.steps[0].theta is not favourite,
            sum(theta < 0),
            size,
            len(run.steps),
        )

    best = min((run for run in runs if run.end.sse <= lowest), key=plainness)
    if best.steps[0].theta is favourite:
        return best
    # Two digits make a start that is easy to follow by hand, if they lead to the same place.
    plain = _trial(sample, rounded(best.steps[0].theta, 2, fixed))
    same = (plain.outcome, plain.strategy) == ("converged", best.strategy) and np.allclose(
        plain.end.theta, best.end.theta, rtol=1e-3, atol=0
    )
    return plain if same else best


def _trial(sample: Objective, start: Array, to_beat: float = np.inf) -> Run:
    """A run that is still behind a known minimum after a few steps is given up."""
    if np.isfinite(to_beat):
        early = iterate(sample, start, _ITERATIONS_TO_CATCH_UP * len(start), PLAIN)
        if early.outcome == "converged" or early.end.sse >= to_beat:
            return early
    if (plain := iterate(sample, start, _TRIAL_ITERATIONS, PLAIN)).outcome == "converged":
        return plain
    return min(plain, iterate(sample, start, _TRIAL_ITERATIONS, IN_LOGS), key=lambda run: run.end.sse)


@np.errstate(all="ignore")
def _promising(sample: Objective, fixed: Mapping[int, float]) -> list[Array]:
    """The best few of each generation, each of which is bred from the better half of the last."""
    random, size = np.random.default_rng(0), sample.calculus.size
    solved = [j for j in sample.calculus.linear if j not in fixed]
    points, sums = np.empty((size, 0)), np.empty(0)
    found: dict[bytes, Array] = {}
    for generation in range(_GENERATIONS_PER_PARAMETER * min(size - len(solved) + 1, 6)):
        fresh = _guesses(sample, random, (size, _POPULATION * (1 if generation else 4)))
        if generation:
            parents = points[:, random.integers(points.shape[1], size=_POPULATION)]
            varied = parents * np.exp(random.normal(size=parents.shape) * random.uniform(0, 0.4, _POPULATION))
            fresh = np.where(random.random(parents.shape) < 0.3, fresh, varied)
        for j, value in fixed.items():
            fresh[j] = value
        fresh, reached = _completed(sample, fresh, solved)
        # The very best tend to be alike, so one from further down the order is tried as well.
        for best in np.argsort(reached)[_PLACES_TRIED]:
            start = rounded(fresh[:, best], fixed=fixed)
            found[start.tobytes()] = start
        points, sums = np.hstack([points, fresh]), np.concatenate([sums, reached])
        kept = np.argsort(sums)[: _POPULATION // 8]
        points, sums = points[:, kept], sums[kept]
    return list(found.values())


@np.errstate(all="ignore")
def _guesses(sample: Objective, random: np.random.Generator, shape: tuple[int, int]) -> Array:
    """A parameter may be a pure number, a rate, a width, a height or a position along x."""
    spans = [
        float(size) for column in sample.columns for size in (np.ptp(column), np.abs(column).max()) if size
    ]
    height = float(np.abs(sample.y).max()) or 1.0
    units = np.array([1.0, 1.0, height, 1 / height, *spans, *(5 / span for span in spans)])
    sizes = random.choice(units, shape) * 10 ** random.normal(-0.2, 0.7, shape)
    column = sample.columns[0]
    places = random.uniform(column.min(), column.max(), shape)
    return np.where(random.random(shape) < 0.15, places, sizes * random.choice([1, 1, -1], shape))


@np.errstate(all="ignore")
def _completed(sample: Objective, points: Array, solved: list[int]) -> tuple[Array, Array]:
    """The points with their linear parameters filled in by least squares, and their sums of squares."""
    points[solved] = 0
    residuals = sample.residuals(points[..., None])
    if solved:
        basis = sample.jacobian(points[..., None])[..., solved]
        lengths = np.abs(basis).max(axis=1)
        basis = np.nan_to_num(basis / lengths[:, None, :], nan=0.0, posinf=0.0, neginf=0.0)
        across = basis.transpose(0, 2, 1)
        shares = np.linalg.solve(across @ basis + 1e-11 * np.eye(len(solved)), across @ residuals[..., None])
        residuals = residuals - (basis @ shares)[..., 0]
        points[solved] = np.nan_to_num(shares[..., 0] / lengths).T
    return points, np.nan_to_num(np.sum(residuals**2, axis=-1), nan=np.inf, posinf=np.inf)
