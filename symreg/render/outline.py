"""The skeleton that every format gives a document: numbered headings, and blocks that are set together."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TypeAlias

from symreg.core.blocks import (
    Caution,
    Document,
    Equation,
    Figure,
    Mark,
    Matrix,
    Prose,
    Section,
    Table,
    Verdict,
)
from symreg.core.maths import Text
from symreg.render.breaking import chains

MARKS: dict[Mark, str] = {
    "correct": "✓",
    "rounding": "≈",
    "convention": "≡",
    "follow_through": "→",
    "wrong": "✗",
}
MEANINGS: dict[Mark, str] = {
    "correct": "Right",
    "rounding": "Right, given rounding",
    "convention": "Right under another convention",
    "follow_through": "Follows from an earlier error",
    "wrong": "Wrong",
}


@dataclass(frozen=True)
class Chain:
    """An equation and the steps that continue it."""

    equations: tuple[Equation, ...]


@dataclass(frozen=True)
class Verdicts:
    """Neighbouring verdicts. Their explanations line up with those beside all the section's `claims`."""

    verdicts: tuple[Verdict, ...]
    claims: tuple[Text, ...]


Unit: TypeAlias = Prose | Caution | Chain | Table | Matrix | Figure | Verdicts


def headed(document: Document) -> Iterator[tuple[Text, Section]]:
    """Each section with its heading, which is numbered unless it is a part's, or the only one in its part."""
    number = 0
    for index, section in enumerate(document.sections):
        if section.part:
            number = 0
        if section.part or not section.title:
            yield section.title, section
            continue
        number += 1
        following = next((each for each in document.sections[index + 1 :] if each.title or each.part), None)
        alone = number == 1 and (following is None or following.part)
        yield section.title if alone else (f"{number}. ", *section.title), section


def units(section: Section) -> Iterator[Unit]:
    claims = tuple(block.claim for block in section.blocks if isinstance(block, Verdict))
    for _, group in groupby(section.blocks, type):
        run = list(group)
        if equations := [block for block in run if isinstance(block, Equation)]:
            yield from (Chain(tuple(chain)) for chain in chains(equations))
        elif verdicts := [block for block in run if isinstance(block, Verdict)]:
            yield Verdicts(tuple(verdicts), claims)
        else:
            yield from (block for block in run if not isinstance(block, Equation | Verdict))


def figures_in(document: Document) -> list[Figure]:
    return [block for section in document.sections for block in section.blocks if isinstance(block, Figure)]
