"""Options are declared once, in a function's signature. The command line and the web page read them there."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any, Literal, TypeAlias, TypedDict, get_type_hints

from symreg.api import function_of
from symreg.core.errors import InputError
from symreg.reading.numbers import read_probability
from symreg.render.formats import NOTATIONS


@dataclass(frozen=True)
class Option:
    label: str  # a plain name, for the web page
    help: str
    metavar: str = "VALUE"  # LIST and TABLE also choose the kind of box on the web page
    choices: tuple[str, ...] = ()
    kind: Literal["value", "flag", "repeated", "argument", "arguments"] = "value"
    file: bool = False  # on the command line it names a file, or - for standard input


def flag(label: str, help: str) -> Option:
    return Option(label, help, kind="flag")


Alpha: TypeAlias = Annotated[
    object, Option("Significance level", "Significance level, such as 0.05 or 5%.", "LEVEL")
]


def read_level(alpha: object) -> Fraction:
    """Refuses a confidence level typed for α, which would turn every conclusion and interval."""
    level = read_probability(alpha, "--alpha")
    if level > Fraction(1, 2):
        raise InputError(
            "--alpha is the significance level, not the confidence level: "
            f"for {float(level):.4g} confidence, give {float(1 - level):.4g}."
        )
    return level


Alternative: TypeAlias = Annotated[
    str,
    Option("Alternative hypothesis", "The direction of H₁.", choices=("two-sided", "less", "greater")),
]
Data: TypeAlias = Annotated[
    object, Option("Data", "A file of data, or - for standard input.", "FILE", kind="argument", file=True)
]
SheetName: TypeAlias = Annotated[
    str | None, Option("Sheet", "The sheet of a workbook, by name or number.", "NAME")
]
DecimalMark: TypeAlias = Annotated[
    str | None,
    Option("Decimal mark", "Settles whether 4,853 has a decimal comma.", choices=("point", "comma")),
]


class Rounding(TypedDict, total=False):
    """The options of every command."""

    digits: Annotated[object, Option("Significant digits", "Significant digits; 4 by default.", "N")]
    places: Annotated[object, Option("Decimal places", "Decimal places, instead of digits.", "N")]
    notation: Annotated[str, Option("Notation", "How coefficients are written.", choices=NOTATIONS)]


class Presentation(Rounding, total=False):
    """The options of every command that solves a problem."""

    find: Annotated[object, Option("Find only", "Show only the steps that lead to these keys.", "KEYS")]
    derive: Annotated[bool, flag("Include derivations", "Put in the derivations of the formulas used.")]
    check: Annotated[
        object,
        Option("My answers", 'Mark your own figures: "b1=4.83, b0=-173.5", or @FILE.', "CLAIMS"),
    ]
    hint: Annotated[
        bool, flag("Hint only", "With --check: say where the first error is, but not the answer.")
    ]


def options_of(function: Callable[..., Any]) -> dict[str, tuple[Option, object]]:
    """Each option and its default, by the name of its parameter."""
    found: dict[str, tuple[Option, object]] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            # A function that takes keys of its own, as `solve` does, has the options of `Presentation`.
            (shared,) = getattr(parameter.annotation, "__args__", (Presentation,))
            hints = get_type_hints(shared, include_extras=True)
            found |= {key: (hint.__metadata__[0], None) for key, hint in hints.items()}
        else:
            default = None if parameter.default is parameter.empty else parameter.default
            found[name] = (parameter.annotation.__metadata__[0], default)
    return found


def spelled(name: str) -> str:
    """A parameter as the command line spells it."""
    return "--" + name.replace("_", "-")


def command_line(command: str, given: Mapping[str, Any]) -> list[str]:
    """The words after `symreg` that make the same call."""
    options = options_of(function_of(command))
    words = [command]
    for name, value in given.items():
        kind, values = options[name][0].kind, [value] if isinstance(value, str | bool) else value
        for each in values:
            words += [] if kind.startswith("argument") else [spelled(name)]
            words += [] if kind == "flag" else [str(each)]
    return words
