"""What a procedure hands back: its values, and a way to write the working if anyone asks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from symreg.core.page import Page
from symreg.core.work import Work


@dataclass(frozen=True)
class Answer:
    title: str
    work: Work
    write: Callable[[Page], None]
    based_on: str | None = None  # the key of the p-value that decides
    derivations: tuple[str, ...] = ()  # the topics that --derive puts in
    notes: tuple[str, ...] = ()  # how the input was read: totals left out, rows dropped
    # With several responses: each one's work, by the ending of its keys, such as "[Height]".
    parts: Mapping[str, Work] = field(default_factory=dict)
    # Where the givens leave a sign or a root open: the answer for each choice, with a note that says so.
    possibilities: Callable[[], Iterable["Answer"]] = tuple

    @property
    def works(self) -> Mapping[str, Work]:
        return self.parts or {"": self.work}

    def place_printed_as(self, name: str) -> str | None:
        """The key of what is printed as `name`: beside a and b, A is the line's own; a parameter k is param_k."""
        quantities = {place: work.sheet[key] for place, (work, key) in self.places.items()}
        printed = [place for place, each in quantities.items() if each.symbol == name and each.reported]
        candidates = (name, f"param_{name}", *(printed if len(printed) == 1 and name.isupper() else ()))
        return next((place for place in candidates if place in self.places), None)

    @cached_property
    def places(self) -> dict[str, tuple[Work, str]]:
        """Where each key's value is held."""
        return {
            key + suffix: (work, key)
            for suffix, work in self.works.items()
            for key in work.sheet
            if key in work
        }
