"""The `practice` command."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from textwrap import dedent
from typing import Annotated, Any, Unpack

from symreg.api import function_of
from symreg.api.commands import refuse_unknown, with_choices_checked
from symreg.api.options import Option, Rounding, command_line, flag, options_of
from symreg.api.printable import Printable
from symreg.api.solution import Solution
from symreg.core.answers import Answer
from symreg.core.blocks import Document, Prose, Section
from symreg.core.columns import Column
from symreg.core.errors import Undefined
from symreg.core.markup import listed, text
from symreg.core.maths import Text
from symreg.core.page import Page
from symreg.core.worksheets import column_numerals
from symreg.reading.numbers import read_whole
from symreg.render.formats import render, with_notation
from symreg.tutor.practice import MIXED, TOPICS, questions
from symreg.tutor.practice.questions import DECISION, Question, letter

MOST_QUESTIONS = 100


class Problem:
    """A question, and the steps of the ordinary solver's solution that its parts ask for."""

    def __init__(self, question: Question, answer: Answer, rounding: Rounding) -> None:
        self.question = question
        wanted = [answer.based_on if key == DECISION else key for key in question.keys]
        if DECISION in question.keys and "critical" in answer.work:
            wanted.append("critical")  # Spearman's is not asked for, since tables differ
        self.options = {**question.options, "find": " ".join(dict.fromkeys(filter(None, wanted)))}
        self.solution: Solution = function_of(question.command)(**self.options, **rounding)

    @property
    def args(self) -> list[str]:
        return command_line(self.question.command, self.question.options)

    def figures(self, key: str) -> str:
        """An answer as the key prints it, in the form in which it would be typed."""
        if key == DECISION:
            return "yes" if (self.solution.decision or {}).get("reject") else "no"
        value, style = self.solution.value(key), self.solution.style
        assert not isinstance(value, Undefined)
        numerals = (
            column_numerals(list(value), style) if isinstance(value, Column) else [style.numeral(value)]
        )
        return " ".join(str(numeral.decimal) for numeral in numerals)

    def short_answer(self, key: str) -> Text:
        page = Page(self.solution.answer.work, self.solution.style)
        if key == DECISION:
            return text("reject $H_0$" if self.figures(key) == "yes" else "do not reject $H_0$")
        if isinstance(self.solution.value(key), Column):
            return (page.symbol(key), ": " + self.figures(key).replace(" ", ", "))
        return (page.equals(key),)

    def short_answers(self) -> Section:
        lines = (
            Prose((f"({letter(i)}) ", *listed([self.short_answer(key) for key in part.keys])), strong=True)
            for i, part in enumerate(self.question.parts)
        )
        return Section((), tuple(lines))


class Paper(Printable):
    """A sheet of questions, with the answer key if it was asked for."""

    def __init__(
        self, topic: str, seed: int, level: str, problems: Sequence[Problem], answers: bool, notation: str
    ) -> None:
        self.topic, self.seed, self.level, self.problems = topic, seed, level, problems
        self._answers, self.notation = answers, notation

    @property
    def particulars(self) -> str:
        return f"Level: {self.level}. Seed: {self.seed}. The same seed gives the same questions."

    @cached_property
    def document(self) -> Document:
        sections = [Section((), (Prose((self.particulars,)),))]
        for number, problem in enumerate(self.problems, 1):
            setting, parts = problem.question.sections
            sections += [replace(setting, title=(f"Question {number}",), part=True), parts]
        for number, problem in enumerate(self.problems if self._answers else (), 1):
            heading = replace(problem.short_answers(), title=(f"Answer {number}",), part=True, new_page=True)
            sections += [heading, *problem.solution.document.sections]
        return with_notation(Document(f"Practice: {self.topic}", tuple(sections)), self.notation)

    def to_dict(self) -> dict[str, Any]:
        def record(problem: Problem) -> dict[str, Any]:
            alone = Document("", problem.question.sections)
            return {
                "question": dedent(render(with_notation(alone, self.notation), "text")).strip("\n"),
                "args": problem.args,
                "answers": {key: problem.figures(key) for key in problem.question.keys if key != DECISION},
                "decision": problem.solution.decision if DECISION in problem.question.keys else None,
            }

        return {"version": 1, "seed": self.seed, "problems": list(map(record, self.problems))}


def _solved(question: Question) -> Answer:
    solution: Solution = function_of(question.command)(**question.options)
    return solution.answer


def practice(
    topic: Annotated[
        str, Option("Topic", "What to practise.", "TOPIC", (*TOPICS, MIXED), "argument")
    ] = MIXED,
    *,
    level: Annotated[
        str, Option("Level", "Round numbers, or realistic ones.", choices=("easy", "hard"))
    ] = "easy",
    count: Annotated[
        object, Option("Questions", "How many questions: 1, or one of each topic if mixed.", "N")
    ] = None,
    seed: Annotated[object, Option("Seed", "The same seed gives the same questions.", "N")] = None,
    answers: Annotated[bool, flag("Answer key", "Add the worked solutions, on pages of their own.")] = False,
    quiz: Annotated[bool, flag("Quiz", "Ask part by part in the terminal, and mark each answer.")] = False,
    **rounding: Unpack[Rounding],
) -> Printable:
    """Write fresh exam-style questions.

    Example: symreg practice regression --seed 7 --answers
    """
    given = {"topic": topic, "level": level, "answers": answers, "quiz": quiz, **rounding}
    refuse_unknown("practice", given, options := options_of(practice))
    chosen = with_choices_checked(given, options)
    topic, level = chosen["topic"] or MIXED, chosen["level"] or "easy"
    start = secrets.randbelow(10**6) if seed is None else read_whole(seed, "--seed")
    usual = len(TOPICS) if topic == MIXED else 1
    wanted = usual if count is None else read_whole(count, "--count", 1, MOST_QUESTIONS)
    supply = questions(topic, start, level == "hard", _solved)
    problems = [Problem(question, answer, rounding) for question, answer in islice(supply, wanted)]
    paper = Paper(topic, start, level, problems, answers, chosen.get("notation") or "b")
    if quiz:
        from symreg.api.quiz import run_quiz

        return run_quiz(paper)
    return paper
