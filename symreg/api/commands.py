"""What turns a function that answers a question into a command: the options that all of them share."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ParamSpec

from symreg.api.options import Option, Presentation, options_of, spelled
from symreg.api.solution import Solution
from symreg.core.answers import Answer
from symreg.core.errors import InputError
from symreg.core.numerals import Style
from symreg.core.precision import bits_for, working_bits
from symreg.reading.lists import read_items
from symreg.reading.numbers import read_whole

MOST_DIGITS = 1000

P = ParamSpec("P")


def read_style(shared: Mapping[str, Any]) -> Style:
    digits, places = shared.get("digits"), shared.get("places")
    if digits is not None and places is not None:
        raise InputError("Give --digits or --places, not both.")
    return Style(
        None if digits is None else read_whole(digits, "--digits", 1, MOST_DIGITS),
        None if places is None else read_whole(places, "--places", 0, MOST_DIGITS),
    )


def with_choices_checked(
    given: Mapping[str, Any], options: Mapping[str, tuple[Option, object]]
) -> dict[str, Any]:
    """Each choice as the function spells it, whatever its letter case."""
    checked = dict(given)
    for name, value in given.items():
        is_flag = name in options and options[name][0].kind == "flag"
        if is_flag and (isinstance(value, str) or str(value) not in ("True", "False", "None", "1", "0")):
            raise InputError(f"{name} must be True or False, not {value!r}.")  # "no" would count as true
        if name in options and (choices := options[name][0].choices) and value is not None:
            spelling = {choice.casefold(): choice for choice in choices}.get(str(value).casefold())
            if spelling is None:
                raise InputError(f"{spelled(name)} must be one of {', '.join(choices)}, not {value!r}.")
            checked[name] = spelling
    return checked


def refuse_unknown(name: str, given: Mapping[str, Any], options: Mapping[str, object]) -> None:
    if unknown := given.keys() - options.keys():
        raise InputError(f"{name} has no option {min(unknown)!r}. It has {', '.join(options)}.")


def command(answer: Callable[P, Answer]) -> Callable[P, Solution]:
    """The docstring is the command's help, and ends with an example."""
    options = options_of(answer)
    *_, rest = inspect.signature(answer).parameters.values()
    own_keys = not hasattr(rest.annotation, "__args__")

    @wraps(answer)
    def solved(*args: Any, **given: Any) -> Solution:
        if not own_keys:
            refuse_unknown(answer.__name__, given, options)
        if given.get("sheet") is not None and "data" in options and not args and given.get("data") is None:
            raise InputError("--sheet chooses a sheet of a workbook, but no file is given.")
        given = with_choices_checked(given, options)
        shared = {
            name: given.pop(name) for name in Presentation.__annotations__ if given.get(name) is not None
        }
        if shared.get("hint") and "check" not in shared:
            raise InputError('--hint needs your own figures to look at, as in --check "b1=4.83".')
        style = read_style(shared)
        find = read_items(shared["find"], "--find") if "find" in shared else None
        if find is not None and not find:
            raise InputError('--find needs at least one key, as in --find "df p".')
        with working_bits(bits_for((style.digits or style.places or 0) + 10 * bool(style.places))):
            solution = Solution(
                answer(*args, **{name: value for name, value in given.items() if value is not None}),
                style,
                find,
                bool(shared.get("derive")),
                shared.get("notation", "b"),
            )
        return (
            solution.check(shared["check"], hint=bool(shared.get("hint"))) if "check" in shared else solution
        )

    return solved
