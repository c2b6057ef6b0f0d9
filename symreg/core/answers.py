"""What a procedure hands back: its values, and a way to write the working if anyone asks."""

from collections.abc import Callable, Mapping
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

    @property
    def works(self) -> Mapping[str, Work]:
        return self.parts or {"": self.work}

    @cached_property
    def places(self) -> dict[str, tuple[Work, str]]:
        """Where each key's value is held."""
        return {
            key + suffix: (work, key)
            for suffix, work in self.works.items()
            for key in work.sheet
            if key in work
        }
