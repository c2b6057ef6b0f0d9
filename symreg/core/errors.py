"""The two ways that a calculation can have no answer."""

from dataclasses import dataclass


class InputError(ValueError):
    """The question cannot be read or cannot be true. The message says what, where, and what to do."""


class UndefinedError(ArithmeticError):
    """Raised inside a calculation; `Work` turns it into an `Undefined` value."""


@dataclass(frozen=True)
class Undefined:
    """A quantity that has no value for these data. The reason reads on from "undefined: "."""

    reason: str
