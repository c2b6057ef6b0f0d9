"""A solution put together from pieces: the fit, then perhaps a prediction, diagnostics or a comparison."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from symreg.core.answers import Answer
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work


@dataclass(frozen=True)
class Piece:
    """`given` and `known` are as in `Work`. A piece's formulas may use the keys of any other piece."""

    write: Callable[[Page], None]
    sheet: Sheet = field(default_factory=Sheet)
    given: Mapping[str, Given] = field(default_factory=dict)
    known: Mapping[str, Given] = field(default_factory=dict)
    based_on: str | None = None  # the last piece to name a p-value decides
    derivations: tuple[str, ...] = ()


def as_piece(answer: Answer) -> Piece:
    """A finished answer, so that more can be put after it."""
    work = answer.work
    known = {key: partial(work.__getitem__, key) for key in work.sheet if key in work}
    return Piece(answer.write, work.sheet, work.given, known, answer.based_on, answer.derivations)


def assembled(title: str, pieces: Sequence[Piece]) -> Answer:
    def write(page: Page) -> None:
        for piece in pieces:
            piece.write(page)

    work = Work(
        Sheet(*(piece.sheet for piece in pieces)),
        {key: value for piece in pieces for key, value in piece.given.items()},
        {key: value for piece in pieces for key, value in piece.known.items()},
    )
    based_on = next((piece.based_on for piece in reversed(pieces) if piece.based_on), None)
    topics = dict.fromkeys(topic for piece in pieces for topic in piece.derivations)
    return Answer(title, work, write, based_on, tuple(topics))
