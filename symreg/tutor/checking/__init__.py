"""Marking a hand calculation.

`claims` ties what was typed to keys. `judging` gives each figure its verdict, from what `tracing` finds
by running `search` over the routes of `methods`, the roundings of `habits`, and the listed mistakes.
`explaining` and `working` write it up. Nothing here knows any one procedure's formulas.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from symreg.core.answers import Answer
from symreg.core.blocks import Block, Document, Equation, Mark, Prose, Section, Verdict
from symreg.core.equations import inline
from symreg.core.markup import text
from symreg.core.maths import SPACE, Atom, Math, Row, Text
from symreg.core.mistakes import Alternative
from symreg.core.numerals import Numeral, Style
from symreg.core.page import Page
from symreg.reading.claims import Bound
from symreg.render.linear import linear, linear_text
from symreg.tutor.checking.claims import DECISION, Claim, read_claims
from symreg.tutor.checking.decisions import as_decided, judge_decision
from symreg.tutor.checking.explaining import Explanation
from symreg.tutor.checking.findings import Finding
from symreg.tutor.checking.judging import Judge
from symreg.tutor.checking.methods import Methods
from symreg.tutor.checking.working import label, named, own_symbol

__all__ = ["DECISION", "Marked", "Marking", "Step", "mark", "steps"]

_SLOPES = {"b1", "b_xy"}  # of two given lines, which the student must still tell apart
# Students write these down, though a solution may have no line for them.
_USUAL = ("sum_x2", "sum_y2", "sum_xy", "fitted", "residual", "r2")


@dataclass(frozen=True)
class Marked:
    name: str
    given: str
    verdict: Mark
    mistakes: tuple[Alternative, ...]
    cells: tuple[Mark | None, ...]
    symbol: Text
    claim: Text
    explanation: Text
    working: tuple[Block, ...]

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (Verdict(self.verdict, self.claim, self.explanation, self.name), *self.working)

    def to_dict(self) -> dict[str, Any]:
        lines = [linear_text(self.explanation)]
        for block in self.working:
            if isinstance(block, Equation):
                lines.append(linear(inline(block)) + (f" ({linear_text(block.note)})" if block.note else ""))
            elif isinstance(block, Prose):
                lines.append(linear_text(block.text))
        return {
            "given": self.given,
            "verdict": self.verdict,
            "mistakes": [mistake.id for mistake in self.mistakes],
            "explanation": "\n".join(lines),
            **({"cells": list(self.cells)} if self.cells else {}),
        }


@dataclass(frozen=True)
class Marking:
    title: str
    marks: tuple[Marked, ...]  # in the student's order
    first_error: str | None
    hint: bool

    @cached_property
    def document(self) -> Document:
        blocks = [block for each in self.marks for block in each.blocks]
        blocks.append(Prose(self._closing(), strong=True))
        return Document(f"{self.title}: your work, marked", (Section((), tuple(blocks)),))

    @property
    def summary(self) -> str:
        return linear_text(self._closing())

    def _closing(self) -> Text:
        verdicts = [each.verdict for each in self.marks]
        errors, followed = verdicts.count("wrong"), verdicts.count("follow_through")
        if not errors:
            return ("No errors.",)
        first = next(each.symbol for each in self.marks if each.name == self.first_error)
        found = "One error, in " if errors == 1 else f"{errors} errors; the first is in "
        later = "One later step has" if followed == 1 else f"{followed} later steps have"
        return (found, *first, f". {later} the right method." if followed else ".")

    def to_dict(self) -> dict[str, Any]:
        return {"first_error": self.first_error, "claims": {each.name: each.to_dict() for each in self.marks}}


def mark(answer: Answer, claims: object, style: Style, hint: bool = False) -> Marking:
    """`claims` is "b1=4.83, b0=-173.5", "@FILE", or a dict of strings, numbers or lists."""
    said = read_claims(answer, claims)
    judged: dict[str, tuple[Finding, Judge]] = {}
    for work in dict.fromkeys(claim.work for claim in said):
        here = [claim for claim in said if claim.work is work]
        judge = Judge(work, (claim for claim in here if claim.key != DECISION), style)
        judged |= {each.claim.name: (as_decided(each, answer.based_on), judge) for each in judge.marked()}
        for claim in here:
            if claim.key == DECISION and answer.based_on:
                judged[claim.name] = judge_decision(claim, answer.based_on, judge, style), judge
    in_order = [judged[claim.name] for claim in said]
    first = next(_first_errors(in_order), None)
    marks = (_marked(finding, judge, style, finding.claim.name == first, hint) for finding, judge in in_order)
    return Marking(answer.title, tuple(marks), first, hint)


def _first_errors(judged: list[tuple[Finding, Judge]]) -> Iterator[str]:
    """The wrong claims that come after no other wrong one in the working, in the student's order."""
    wrong = [finding.claim for finding, _ in judged if finding.verdict == "wrong"]
    for claim in wrong:
        work = claim.work
        before = work.sheet if claim.key == DECISION else work.sheet.leading_to([claim.key], work.given)
        if not any(other.work is work and other.key != claim.key and other.key in before for other in wrong):
            yield claim.name
    yield from (claim.name for claim in wrong)


def _marked(finding: Finding, judge: Judge, style: Style, first: bool, hint: bool) -> Marked:
    claim = finding.claim
    explanation = Explanation(finding, judge, style, first, hint)
    # Naming a lost sign or a misplaced point would give the answer away.
    kinds = ("mistake",) if hint else ("mistake", "slip")
    found = finding.named if finding.verdict == "wrong" else []
    if claim.key == DECISION:
        symbol, heading = text("the decision"), text("Reject $H_0$" if claim.value else "Do not reject $H_0$")
    else:
        symbol = (
            (_label(claim, judge.methods),) if "[" in claim.name else named(judge.methods, claim.key, "the ")
        )
        heading = _heading(claim, judge.methods)
    return Marked(
        claim.name,
        claim.given,
        finding.verdict,
        tuple(each for each in found if each.kind in kinds),
        finding.cells,
        symbol,
        heading,
        explanation.text,
        tuple(explanation.blocks),
    )


def _label(claim: Claim, methods: Methods) -> Math:
    """With several responses, the name tells which one is meant."""
    name = label(methods, claim.key)
    response = re.search(r"\[.*\]", claim.name)
    return Row((name, SPACE, Atom(response[0], "label"))) if response else name


def _heading(claim: Claim, methods: Methods) -> Text:
    name, given = _label(claim, methods), claim.given
    if isinstance(claim.value, tuple):
        return (name,) if "[" in claim.name else named(methods, claim.key)
    if isinstance(claim.value, Bound) and re.search("[<>≤≥]", given):
        return (given,)
    if re.fullmatch(r"[-−]?[0-9]+(\.[0-9]+)?", given):
        return (inline(Equation(name, (("=", Numeral(Decimal(given.replace("−", "-")), True).math),))),)
    return (name, f" = {given}")


@dataclass(frozen=True)
class Step:
    """Something that a student may write down. `key` is the name to give its figure under."""

    key: str
    symbol: Math | None  # None where it has none of its own
    meaning: str
    column: bool


def steps(answer: Answer, style: Style) -> list[Step]:
    """What the ordinary solution works out, in the sheet's order: its lines, what they rest on, and its columns."""
    page = Page(answer.work, style)
    answer.write(page)
    blocks = (block for section in page.sections for block in section.blocks)
    shown = {block.key for block in blocks if isinstance(block, Equation) and block.key}
    shown |= {*_USUAL, answer.based_on or ""}
    found = []
    for suffix, work in answer.works.items():
        methods = Methods(work)
        used = work.sheet.leading_to(shown, work.given)
        found_out = {answer.based_on, *(_SLOPES if work.given.keys() >= _SLOPES else ())}
        for key, quantity in work.sheet.items():
            if key in used and key in work and (quantity.reported or key in shown) and work.defined(key):
                stated = key in work.given and key not in found_out and methods.role(key) == "fixed"
                if not stated and not (methods.is_long and methods.is_column(key)):
                    found.append(
                        Step(key + suffix, own_symbol(methods, key), quantity.meaning, methods.is_column(key))
                    )
    return found
