"""The benchmark runs, and its answers agree with the peers'. Times are not judged here."""

import pytest

from symreg.api import COMMANDS, function_of
from symreg.benchmark.accuracy import correct_digits
from symreg.benchmark.workloads import CLASSROOM, WORKLOADS
from tests.command import run


def rows(*words):
    done = run("benchmark", *words, "--scale", 0.002, "--rounds", 1)
    assert done.returncode == 0, done.stderr
    return [line.strip("| ").split(" | ") for line in done.stdout.strip().splitlines()[2:]]


def test_each_peer_is_timed_on_work_where_the_answers_agree():
    ratios = [row[-1] for row in rows("peers")]
    assert len(ratios) >= 12
    assert all(ratio.endswith("×") for ratio in ratios)


def test_breadth_goes_through_each_interface():
    ((name, *times),) = rows("breadth", "--only", "check")
    assert name == "check"
    assert [time.endswith("s") for time in times] == [True] * 9


def test_every_command_has_a_workload():
    assert {work.command for work in WORKLOADS} == COMMANDS.keys()
    for work in WORKLOADS:
        assert function_of(work.command)(**work.options(CLASSROOM)).document.sections, work.name


def test_correct_digits_are_those_of_the_worst_estimate():
    assert correct_digits([1.001, 2], ["1", "2"], 15) == pytest.approx(3)
    assert correct_digits([1, "NA"], ["1", "2"], 15) == 0
    assert correct_digits([1], ["1"], 15) == 15
