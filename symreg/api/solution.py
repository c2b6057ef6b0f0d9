"""A solution as Python users hold it."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from symreg.api.printable import Printable
from symreg.core.answers import Answer
from symreg.core.blocks import Caution, Document
from symreg.core.columns import Column
from symreg.core.errors import Undefined
from symreg.core.numerals import Style
from symreg.core.page import ALWAYS, Page
from symreg.core.precision import REPORTED_DIGITS, current_bits, working_bits
from symreg.core.significance import rejects
from symreg.core.work import Value
from symreg.reading.keys import read_key
from symreg.render.formats import with_notation
from symreg.render.linear import linear_text
from symreg.render.records import section_records, value_record

if TYPE_CHECKING:
    from symreg.tutor.checking import Marking


def _errors(marking: "Marking") -> int:
    return sum(each.verdict == "wrong" for each in marking.marks)


def _noted(marking: "Marking", before: "Marking", notes: Sequence[str]) -> "Marking":
    """With the notes on the first figure that the choice has put right."""
    marks = list(marking.marks)
    for place, (now, then) in enumerate(zip(marks, before.marks, strict=True)):
        if now.verdict != then.verdict:
            marks[place] = replace(now, explanation=(*now.explanation, *(f" {note}" for note in notes)))
            break
    return replace(marking, marks=tuple(marks))


class Solution(Printable):
    """Values are worked out when they are read, and the working is written when it is shown."""

    def __init__(
        self,
        answer: Answer,
        style: Style,
        find: Sequence[str] | None = None,
        derive: bool = False,
        notation: str = "b",
    ) -> None:
        self.answer = answer
        self.style = style
        self.marking: Marking | None = None
        self._derive = derive
        self._notation = notation
        self._bits = current_bits()
        self._digits = max(REPORTED_DIGITS, style.digits or style.places or 0)
        self._find = None if find is None else [each for key in find for each in self._keys(key)]

    def _key(self, key: str) -> str:
        if key in self.answer.places:
            return key
        return self.answer.place_printed_as(key) or read_key(key, self.answer.places)

    def _keys(self, key: str) -> list[str]:
        """For --find. With several responses, a key that names none of them stands for all."""
        if f"param_{key}" in self.answer.places:  # in y = kx^n, n is the power
            return [f"param_{key}"]
        return [self._key(key + suffix) for suffix in ([""] if "[" in key else self.answer.works)]

    def value(self, key: str) -> Value:
        """The engine's own number, which costs no import of SymPy; `float()` works on it."""
        work, own_key = self.answer.places[self._key(str(key))]
        return work[own_key]

    def __getitem__(self, key: str) -> Any:
        """A SymPy number, a list of them for a column, or `Undefined` with its reason."""
        from symreg.core.symbolic import sympy_number

        value = self.value(key)
        if isinstance(value, Undefined):
            return value
        with working_bits(self._bits):
            if isinstance(value, Column):
                return [sympy_number(cell, self._digits) for cell in value]
            return sympy_number(value, self._digits)

    def __contains__(self, key: object) -> bool:
        return key in self.answer.places

    def __iter__(self) -> Iterator[str]:
        return (key for key, (work, own_key) in self.answer.places.items() if work.sheet[own_key].reported)

    def __repr__(self) -> str:
        return f"<Solution: {self.answer.title}>"

    @property
    def decision(self) -> dict[str, Any] | None:
        p = self.answer.based_on
        if p is None or not self.answer.work.defined(p):
            return None
        with working_bits(self._bits):
            return {"reject": rejects(self.answer.work, p), "based_on": p}

    @property
    def cautions(self) -> list[str]:
        blocks = (block for section in self._working.sections for block in section.blocks)
        return [linear_text(block.text) for block in blocks if isinstance(block, Caution)]

    def check(self, claims: object, hint: bool = False) -> "Solution":
        """This solution with a student's figures marked: {"b1": "4.83"}, "b1=4.83, b0=-173.5" or "@FILE"."""
        from symreg.tutor.checking import mark

        marked = copy(self)
        with working_bits(self._bits):
            marked.marking = marking = mark(self.answer, claims, self.style, hint)
            for other in self.answer.possibilities() if marking.first_error else ():
                chosen = _noted(mark(other, claims, self.style, hint), marking, other.notes)
                # On a tie, the choice that puts the first error right is the one that the student took.
                marked.marking = min(
                    marked.marking,
                    chosen,
                    key=lambda each: (_errors(each), each.first_error == marking.first_error),
                )
        return marked

    @property
    def has_error(self) -> bool:
        return self.marking is not None and self.marking.first_error is not None

    @cached_property
    def _working(self) -> Document:
        with working_bits(self._bits):
            page = Page(self.answer.work, self.style, self._find)
            for note in self.answer.notes:
                page.say((note,), ALWAYS)
            self.answer.write(page)
            page.supply_missing(self.answer.works)
            sections = page.sections
            if self._derive:
                from symreg.derivations import sections_of

                sections += sections_of(self.answer.derivations)
        return with_notation(Document(self.answer.title, sections), self._notation)

    @property
    def document(self) -> Document:
        return with_notation(self.marking.document, self._notation) if self.marking else self._working

    def to_dict(self) -> dict[str, Any]:
        with working_bits(self._bits):
            hinting = self.marking is not None and self.marking.hint
            values = {} if hinting else {key: self.value(key) for key in (*self, *(self._find or ()))}
            return {
                "version": 1,
                "values": {
                    key: value_record(value, self._digits)
                    for key, value in values.items()
                    if not isinstance(value, Column)
                },
                "decision": None if hinting else self.decision,
                "cautions": [] if hinting else self.cautions,
                "sections": section_records(self.document),
                "check": self.marking.to_dict() if self.marking else None,
            }
