import hashlib
import json
from fractions import Fraction

import pytest

import symreg
from symreg.tutor.practice import TOPICS
from tests.command import run

EVERY_KIND = [(topic, level) for topic in TOPICS for level in ("easy", "hard")]


def columns(data):
    return [
        list(map(Fraction, column))
        for column in zip(*(row.split(",") for row in data.splitlines()[1:]), strict=True)
    ]


@pytest.mark.parametrize(("topic", "level"), EVERY_KIND)
def test_every_key_passes_the_checker_and_no_test_is_borderline(topic, level):
    decisions = set()
    for seed in range(8):
        for problem in symreg.practice(topic, seed=seed, level=level, count=3).problems:
            question = problem.question
            solution = getattr(symreg, question.command)(**question.options)
            claims = {key: problem.figures(key) for key in question.keys}
            marks = solution.check(claims).to_dict()["check"]["claims"]
            assert {key: mark["verdict"] for key, mark in marks.items()} == dict.fromkeys(claims, "correct")
            if "reject" in claims:
                decisions.add(claims["reject"])
                ratio = float(solution.value(solution.decision["based_on"])) / float(solution.value("alpha"))
                assert not 1 / 3 < ratio < 3
    assert decisions == (set() if topic == "curve" else {"yes", "no"})


def test_easy_numbers_suit_hand_work():
    for problem in symreg.practice("regression", seed=1, count=20).problems:
        x, y = columns(problem.question.options["data"])
        assert sum(x) % len(x) == sum(y) % len(y) == 0
        assert problem.solution["b1"].q <= 10
    for topic in ("gof", "independence"):
        for problem in symreg.practice(topic, seed=1, count=10).problems:
            assert all(count.q == 1 for count in problem.solution["expected"])


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_the_command_line_of_each_problem_gives_its_answers(level):
    paper = json.loads(run("practice", "mixed", "--seed", 4, "--level", level, "--format", "json").stdout)
    assert len(paper["problems"]) == len(TOPICS)
    for problem in paper["problems"]:
        claims = "\n".join(f"{key} = {figure}" for key, figure in problem["answers"].items())
        assert run(*problem["args"], "--check", claims).returncode == 0, problem["args"]


def test_the_numbers_printed_are_the_numbers_solved():
    for problem in symreg.practice("regression", seed=2, level="hard", count=5).to_dict()["problems"]:
        rows = {
            line.split()[0]: line.split()[1:]
            for line in problem["question"].partition("(a)")[0].splitlines()
            if line.strip()
        }
        assert [list(map(Fraction, rows[name])) for name in "xy"] == columns(problem["args"][1])


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_a_question_states_what_its_key_assumes(level):
    paper = symreg.practice("mixed", seed=5, level=level, count=96)
    for problem, record in zip(paper.problems, paper.to_dict()["problems"], strict=True):
        words, options = " ".join(record["question"].split()), problem.question.options
        if "alpha" in options:
            assert f"at the {Fraction(options['alpha']) * 100}% level" in words
        if {"t_critical", "rho"} & {*problem.question.keys}:
            assert (
                "two-tailed" if options.get("alternative", "two-sided") == "two-sided" else "one-tailed"
            ) in words
        if "chi2" in problem.question.keys:
            assert (problem.solution["df"] == 1) == ("Yates" in words)
            assert min(problem.solution["expected"]) >= 5


def test_the_key_concludes_in_the_words_of_the_question():
    (problem,) = symreg.practice("regression", seed=1).problems
    x, y = problem.question.options["data"].partition("\n")[0].split(",")
    assert f"{y} is linearly related to {x}" in " ".join(problem.solution.render().split())


def test_a_seed_gives_the_same_numbers_on_any_machine():
    """Teachers share seeds, so a change to this digest needs a line in the changelog."""
    papers = [symreg.practice("mixed", seed=11, count=24, level=level) for level in ("easy", "hard")]
    numbers = json.dumps([problem.args for paper in papers for problem in paper.problems])
    assert hashlib.sha256(numbers.encode()).hexdigest()[:16] == "d377203f66db2eaa"


def test_without_a_seed_one_is_picked_and_printed():
    paper = symreg.practice("gof")
    assert f"Seed: {paper.seed}." in paper.render()
    assert symreg.practice("gof", seed=paper.seed).render() == paper.render()


def test_answers_come_only_on_request_and_start_a_new_page():
    assert "Answer" not in symreg.practice("mixed", seed=1).render()
    sections = symreg.practice("gof", seed=1, count=2, answers=True).document.sections
    assert [section.title for section in sections if section.new_page] == [("Answer 1",), ("Answer 2",)]


@pytest.mark.parametrize(
    "options",
    [{"topic": "algebra"}, {"count": 0}, {"count": 10**6}, {"seed": "x"}, {"digits": 0}, {"level": "mean"}],
)
def test_refusals(options):
    with pytest.raises(symreg.InputError):
        symreg.practice(**options)


def quiz(*typed):
    done = run("practice", "gof", "--seed", 3, "--quiz", stdin="".join(f"{line}\n" for line in typed))
    assert (done.returncode, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


def test_quiz_hints_before_it_answers_and_ends_with_the_mistakes():
    (problem,) = symreg.practice("gof", seed=3).problems
    right = {key: problem.figures(key) for key in problem.question.keys}
    classes = str(int(right["df"]) + 1)
    said = quiz(right["expected"], "", "", classes, right["df"], "words", right["critical"], right["reject"])
    assert said.index("Hint: use Σ (O − E)²/E.") < said.index("Answer: χ² = ") < said.index(right["chi2"])
    assert "3 right, 1 passed over, 1 right after a hint." in said
    assert "number of classes" in said.partition("The kinds of mistake")[2]
    hint = said.partition(f"df = {classes}")[2].partition("✓")[0]
    assert f"= {right['df']}" not in hint


def test_quiz_ends_when_asked_or_when_input_does():
    assert "Nothing was answered." in quiz("q")
    assert "1 passed over." in quiz("", "")
