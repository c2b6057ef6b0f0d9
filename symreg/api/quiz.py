"""`practice --quiz`: the questions asked part by part in the terminal, and marked by the checker."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from symreg.api.asking import Box, boxes, formula_hint
from symreg.api.practising import Paper, Problem
from symreg.api.printable import Printable
from symreg.core.blocks import Block, Document, Equation, Prose, Section
from symreg.core.equations import inline
from symreg.core.errors import InputError
from symreg.core.markup import text
from symreg.render.formats import with_notation
from symreg.render.linear import linear_text
from symreg.tutor.checking import Marked
from symreg.tutor.practice.questions import letter

_HELP = "Type each answer and press Enter. An empty line gives a hint, a second one the answer, and q ends the quiz."
_UNKNOWN = "A slip whose cause is not known: check the arithmetic line by line."


@dataclass
class _Lines(Printable):
    title: str
    blocks: list[Block]
    notation: str

    @property
    def document(self) -> Document:
        return with_notation(Document(self.title, (Section((), tuple(self.blocks)),)), self.notation)

    def to_dict(self) -> dict[str, Any]:
        return {"version": 1, "text": self.render()}


def _prompt(box: Box | None) -> Prose:
    if box is None:
        return Prose(text("reject $H_0$? (yes or no)"))
    if box.values > 1:
        return Prose((f"{box.values} {box.meaning}, with spaces between:",))
    return Prose((*box.symbol, f" ({box.meaning}) =") if box.symbol else (f"{box.meaning} =",))


def _answer(problem: Problem, key: str) -> Prose:
    blocks = (block for section in problem.solution.document.sections for block in section.blocks)
    line = next((block for block in blocks if isinstance(block, Equation) and block.key == key), None)
    return Prose(("Answer: ", *((inline(line),) if line else problem.short_answer(key))))


@dataclass
class _Quiz:
    notation: str
    outcomes: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)  # by their advice

    def tell(self, *blocks: Block, title: str = "") -> None:
        print()
        self.reply(*blocks, title=title)

    def reply(self, *blocks: Block, title: str = "") -> None:
        _Lines(title, list(blocks), self.notation).show("text")

    def put(self, number: int, problem: Problem) -> None:
        self.tell(*problem.question.setting, title=f"Question {number}")
        asked, claims = boxes(problem.solution), dict[str, str]()
        for index, part in enumerate(problem.question.parts):
            self.tell(Prose((f"({letter(index)}) ", *part.prompt)))
            for key in part.keys:
                self.ask(
                    problem,
                    key,
                    _Lines("", [_prompt(asked.get(key))], self.notation).render().strip(),
                    claims,
                )

    def ask(self, problem: Problem, key: str, prompt: str, claims: dict[str, str]) -> None:
        """A wrong or empty first try gets a hint, and a second the answer. Accepted figures carry forward."""
        hint = True
        while True:
            typed = input(f"   {prompt} ").strip()
            if typed.casefold() in ("q", "quit"):
                raise EOFError
            if typed in ("", "?"):
                self.reply(formula_hint(problem.solution, key) if hint else _answer(problem, key))
                outcome = "passed over"
            else:
                try:
                    marked = self.marked(problem, {**claims, key: typed}, hint=False)
                except InputError as error:
                    self.reply(Prose((str(error),)))
                    continue
                if marked.verdict != "wrong":
                    self.reply(*marked.blocks)
                    self.outcomes["right" if hint else "right after a hint"] += 1
                    claims[key] = typed
                    return
                self.reply(*self.marked(problem, {**claims, key: typed}, hint).blocks)
                if hint and not marked.mistakes:
                    self.reply(formula_hint(problem.solution, key))
                self.mistakes.update(
                    [linear_text(text(each.advice)) for each in marked.mistakes] or [_UNKNOWN]
                )
                outcome = "wrong"
            if not hint:
                self.outcomes[outcome] += 1
                return
            hint = False

    @staticmethod
    def marked(problem: Problem, claims: dict[str, str], hint: bool) -> Marked:
        marking = problem.solution.check(claims, hint).marking
        assert marking
        return marking.marks[-1]

    def report(self) -> Printable:
        tally = ", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.items())
        blocks: list[Block] = [Prose((f"{tally}." if tally else "Nothing was answered.",), strong=True)]
        if self.mistakes:
            blocks.append(Prose(("The kinds of mistake that you made:",)))
        blocks += [Prose((f"{count} × {advice}",)) for advice, count in self.mistakes.most_common()]
        return _Lines("How you did", blocks, self.notation)


def run_quiz(paper: Paper) -> Printable:
    quiz = _Quiz(paper.notation)
    quiz.tell(Prose((f"{paper.particulars} {_HELP}",)))
    try:
        for number, problem in enumerate(paper.problems, 1):
            quiz.put(number, problem)
    except (EOFError, KeyboardInterrupt):
        print()
    print()
    return quiz.report()
