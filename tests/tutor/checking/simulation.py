"""How well simulated students are marked.

python -m tests.tutor.checking.simulation --trials 960 --seed 7411
"""

import argparse
import time
from collections import Counter
from decimal import ROUND_DOWN, Decimal, DecimalException
from random import Random

import symreg
from tests.tutor.checking import counts, fits
from tests.tutor.checking.students import SpoiltPageError, Student

KINDS = (
    *(fits.line, fits.given_sums, fits.plane, fits.growth, fits.trend, fits.correlation, fits.ranks),
    *(counts.goodness_of_fit, counts.table, counts.poisson, counts.normal, counts.one_variance),
)

NEEDED = {
    "honest page: accepted": 0.99,
    "honest, last figure only: accepted": 0.97,
    "one error: located": 0.99,
    "one error: followed through": 0.99,
    "listed mistake, whole page: named": 0.95,
    "listed mistake, last figure only: named": 0.95,
    "0.4% to 0.9% off: caught": 0.97,
    "3% to 30% off: caught": 0.97,
    "3% to 30% off: no cause made up": 0.90,
}


def worked(problem, *arguments, **fault):
    student = Student(*arguments, **fault)
    try:
        problem.work(student)
    except (DecimalException, ZeroDivisionError):
        raise SpoiltPageError from None
    return student


def typed(figure):
    if isinstance(figure, list):
        return [typed(cell) for cell in figure]
    return figure if isinstance(figure, bool) else f"{figure:f}"


def differs(first, second):
    """By more than one in the last place, so that it is neither the other figure nor that figure cut off."""
    if isinstance(first, list):
        return any(map(differs, first, second))
    if isinstance(first, bool):
        return first != second
    return abs(first - second) > Decimal(10) ** first.as_tuple().exponent


def honest_page(problem, rng):
    page = worked(problem, rng.choice([2, 3, 4]), rng.random()).page
    return page, lambda check: {"honest page: accepted": check["first_error"] is None}


def last_figure(problem, rng):
    page, key = worked(problem, rng.choice([2, 3, 4]), rng.random()).page, rng.choice(problem.answers.split())
    if key not in page:
        raise SpoiltPageError
    return {key: page[key]}, lambda check: {
        "honest, last figure only: accepted": check["first_error"] is None
    }


def with_fault(problem, rng, slip):
    """A page with one fault that shows in the figure where it is made, and the same student's page without it."""
    habits = rng.choice([2, 3, 4]), rng.random()
    honest = worked(problem, *habits)
    if slip:
        factor = Decimal(1 + rng.choice([-1, 1]) * rng.uniform(0.03, 0.3))
        change = rng.choice(
            [lambda value: value * factor] * 3 + [lambda value: -value, lambda value: value * 10]
        )
        student = worked(problem, *habits, slip=(rng.choice([*honest.page]), change))
    else:
        student = worked(problem, *habits, mistake=rng.choice(problem.mistakes.split()))
    key = student.faulty_key
    if key not in student.page or key not in honest.page or not differs(student.page[key], honest.page[key]):
        raise SpoiltPageError
    if key == "t_critical" and student.page[key] == -honest.page[key]:  # the other tail's, so no error
        raise SpoiltPageError
    if any(figure != figure for figure in student.page.values()):  # scipy's answer to impossible df
        raise SpoiltPageError
    return student, honest


def one_error(problem, rng):
    student, _ = with_fault(problem, rng, rng.random() < 0.5)

    def outcome(check):
        wrong = {key for key, claim in check["claims"].items() if claim["verdict"] == "wrong"}
        located = check["first_error"] == student.faulty_key
        return {"one error: located": located, "one error: followed through": wrong <= {student.faulty_key}}

    return student.page, outcome


def mistake_on_page(problem, rng):
    student, _ = with_fault(problem, rng, False)
    return student.page, lambda check: {
        "listed mistake, whole page: named": student.mistake
        in check["claims"][student.faulty_key]["mistakes"]
    }


def mistake_behind_last_figure(problem, rng):
    student, honest = with_fault(problem, rng, False)
    keys = [
        key
        for key in (*problem.answers.split(), student.faulty_key)
        if key in student.page and key in honest.page
    ]
    key = rng.choice([key for key in keys if differs(student.page[key], honest.page[key])])
    return {key: student.page[key]}, lambda check: {
        "listed mistake, last figure only: named": student.mistake in check["claims"][key]["mistakes"]
    }


def slightly_off(problem, rng):
    page, key = worked(problem, None, 0).page, rng.choice(problem.answers.split())
    right, unit = page.get(key, Decimal(0)), Decimal("0.0001")
    figure = (right * Decimal(1 + rng.choice([-1, 1]) * rng.uniform(0.004, 0.009))).quantize(unit)
    if (
        figure in (right.quantize(unit), right.quantize(unit, ROUND_DOWN))
        or not 0.004 <= abs(figure / right - 1) <= 0.009
    ):
        raise SpoiltPageError
    return {key: figure}, lambda check: {"0.4% to 0.9% off: caught": check["first_error"] == key}


def far_off(problem, rng):
    """Only the last figure is given, and no method at all lies behind it."""
    student, key = worked(problem, rng.choice([2, 3, 4]), rng.random()), rng.choice(problem.answers.split())
    right = worked(problem, None, 0).page.get(key, Decimal(0))
    figure = student.rounded(right * Decimal(1 + rng.choice([-1, 1]) * rng.uniform(0.03, 0.3)))
    if not differs(figure, right):
        raise SpoiltPageError
    return {key: figure}, lambda check: {
        "3% to 30% off: caught": check["first_error"] == key,
        "3% to 30% off: no cause made up": not check["claims"][key]["mistakes"],
    }


EXPERIMENTS = (
    honest_page, last_figure, one_error, mistake_on_page, mistake_behind_last_figure, slightly_off, far_off,
)  # fmt: skip


def trial(experiment, seed, number):
    """The problem, the claims, the marking, what came of it, and the seconds that the marking took."""
    rng = Random(f"{seed} {experiment.__name__} {number}")
    kind = KINDS[number % len(KINDS)]
    while True:
        problem = kind(rng)
        try:
            page, outcome = experiment(problem, rng)
            break
        except SpoiltPageError:
            continue
    claims = {key: typed(figure) for key, figure in page.items()}
    solution = getattr(symreg, problem.command)(**problem.arguments)
    start = time.process_time()
    marked = solution.check(claims)
    seconds = time.process_time() - start
    return problem, claims, marked, outcome(marked.marking.to_dict()), seconds


def simulate(trials, seed):
    """The share of successes in each row of `NEEDED`, and the sorted times."""
    successes, times = Counter(), []
    for experiment in EXPERIMENTS:
        for number in range(trials):
            *_, outcome, seconds = trial(experiment, seed, number)
            successes.update(row for row, success in outcome.items() if success)
            times.append(seconds)
    return {row: successes[row] / trials for row in NEEDED}, sorted(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=960, help="for each row")
    parser.add_argument("--seed", type=int, default=7411)
    options = parser.parse_args()
    shares, times = simulate(options.trials, options.seed)
    for row, share in shares.items():
        print(f"{row:42}{share:7.1%}   needed {NEEDED[row]:.0%}")
    median, slow = (times[int(len(times) * share)] * 1000 for share in (0.5, 0.99))
    print(f"processor time to mark: median {median:.0f} ms, 99th percentile {slow:.0f} ms")
    return int(any(share < NEEDED[row] for row, share in shares.items()))


if __name__ == "__main__":
    raise SystemExit(main())
