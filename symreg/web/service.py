"""All that the page can ask, as one function from JSON to JSON. It needs no server and opens no file."""

import base64
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from symreg.api import COMMANDS, function_of
from symreg.api.asking import Box, boxes, formula_hint
from symreg.api.options import Option, options_of
from symreg.api.practising import Paper, Problem
from symreg.api.printable import Printable
from symreg.api.solution import Solution
from symreg.core.blocks import Block, Document, Prose, Section
from symreg.core.errors import InputError
from symreg.core.maths import Text
from symreg.reading.pages import raw_rows
from symreg.reading.sources import Content, without_files
from symreg.render.formats import SUFFIXES, with_notation
from symreg.render.html import body_html, text_html
from symreg.tutor.checking import DECISION, Marked
from symreg.tutor.practice.questions import letter
from symreg.web.catalogue import catalogue, field_of, in_plain_names
from symreg.web.pasting import MOST_GRID_CELLS, placed

Json: TypeAlias = dict[str, Any]
T = TypeVar("T")

_TERMINAL_ONLY = ("quiz", "check")
_DECISION_BOX = {
    "key": DECISION,
    "symbol": "Decision",
    "choices": [["yes", "Reject H₀"], ["no", "Do not reject H₀"]],
}


def respond(request: object) -> Json:
    """`action` is catalogue, cells, paste, solve, check, practice or download. A refusal has only `error`."""
    try:
        if not isinstance(request, dict) or (action := _ACTIONS.get(str(request.get("action")))) is None:
            raise InputError(f"A request needs an action: {', '.join(_ACTIONS)}.")
        with without_files():
            return action(request)
    except InputError as error:
        return _placed(str(error), request)


def refusal(message: str, **where: str | None) -> Json:
    return {"error": {"message": message, **where}}


def _placed(message: str, request: object) -> Json:
    """The refusal, with the field that it is about, and the page's names for the options in it."""
    if not isinstance(request, dict) or (command := str(request.get("command"))) not in COMMANDS:
        return refusal(message)
    if (given := request.get("options")) == {}:
        return refusal("Type the question here first, or pick an example.")
    field = field_of(message, command, given if isinstance(given, dict) else {})
    return refusal(in_plain_names(message, command), field=field)


def _entry(record: Json, name: str, kind: type[T]) -> T:
    value = record.get(name, kind())
    if not isinstance(value, kind):
        raise InputError(f"In a request, {name} must be a {kind.__name__}.")
    return value


def _content(value: object) -> Content:
    if isinstance(value, str):
        return Content(value.encode(errors="replace"), "the data")
    try:
        assert isinstance(value, dict)
        return Content(base64.b64decode(value["base64"], validate=True), str(value.get("name", "the file")))
    except (AssertionError, KeyError, TypeError, ValueError):
        raise InputError("Data must be text, or a file's name and base64.") from None


def _option(name: str, option: Option, given: Json) -> object:
    if option.file:
        return _content(given[name])
    if option.kind == "flag":
        return bool(given[name])
    typed = _entry(given, name, str)
    return [line for line in typed.splitlines() if line.strip()] if option.kind == "repeated" else typed


def _result(request: Json, kind: type[T]) -> T:
    command, given = _entry(request, "command", str), _entry(request, "options", dict)
    if command not in COMMANDS:
        raise InputError(f"There is no command {command!r}.")
    options = options_of(function_of(command))
    if unknown := [name for name in given if name not in options or name in _TERMINAL_ONLY]:
        raise InputError(f"{command} has no option {unknown[0]!r} here.")
    result = function_of(command)(**{name: _option(name, options[name][0], given) for name in given})
    if not isinstance(result, kind):
        raise InputError(f"That cannot be done with {command}.")
    return result


def _document(blocks: Sequence[Block], request: Json) -> Document:
    notation = _entry(request, "options", dict).get("notation", "b")
    return with_notation(Document("", (Section((), tuple(blocks)),)), notation.casefold())


def _inline(words: Text, request: Json) -> str:
    (prose,) = _document([Prose(words)], request).sections[0].blocks
    assert isinstance(prose, Prose)
    return text_html(prose.text)


def _box(box: Box, request: Json) -> Json:
    advice = f"{box.values} values in order, with spaces" if box.values > 1 else ""
    return {"key": box.key, "symbol": _inline(box.symbol, request), "meaning": box.meaning, "advice": advice}


def _groups(solution: Solution, request: Json) -> list[Json]:
    groups: dict[tuple[int, Text], list[Json]] = {}
    for box in sorted(boxes(solution).values(), key=lambda box: box.section[0]):
        groups.setdefault(box.section, []).append(_box(box, request))
    found = [{"html": _inline(title, request), "steps": steps} for (_, title), steps in groups.items()]
    return [*found, {"html": "Conclusion", "steps": [_DECISION_BOX]}] if solution.decision else found


def _solve(request: Json) -> Json:
    result = _result(request, Printable)  # type: ignore[type-abstract]
    return {
        "title": result.document.title,
        "html": in_plain_names(body_html(result.document), request["command"]),
        "groups": _groups(result, request) if isinstance(result, Solution) else [],
    }


def _check(request: Json) -> Json:
    solution, given = _result(request, Solution), _entry(request, "claims", dict)
    claims = {key: _entry(given, key, str) for key in given}
    if not claims:
        raise InputError("Fill in at least one box.")
    try:
        marking = solution.check(claims, hint=bool(request.get("hint"))).marking
    except InputError as error:
        return refusal(
            str(error), claim=next((key for key in claims if _refused(solution, key, claims[key])), None)
        )
    assert marking

    def record(each: Marked) -> Json:
        first = each.name == marking.first_error
        unhelped = marking.hint and first and not each.mistakes and each.name in solution
        blocks = [*each.blocks, *([formula_hint(solution, each.name)] if unhelped else [])]
        html = in_plain_names(body_html(_document(blocks, request)), request["command"])
        return {"verdict": each.verdict, "first": first, "html": html}

    marks = {each.name: record(each) for each in marking.marks}
    return {"marks": marks, "html": _inline((marking.summary,), request)}


def _refused(solution: Solution, key: str, figure: str) -> bool:
    try:
        solution.check({key: figure})
    except InputError:
        return True
    return False


def _practice(request: Json) -> Json:
    paper = _result(request, Paper)
    shared = {
        name: value
        for name, value in request.get("options", {}).items()
        if name in ("digits", "places", "notation")
    }

    def record(problem: Problem) -> Json:
        question, asked = problem.question, boxes(problem.solution)
        options = {name: "\n".join(v) if isinstance(v, tuple) else v for name, v in problem.options.items()}
        parts = [
            {
                "html": _inline((f"({letter(i)}) ", *part.prompt), request),
                "steps": [
                    _DECISION_BOX if key == DECISION else _box(asked[key], request) for key in part.keys
                ],
            }
            for i, part in enumerate(question.parts)
        ]
        return {
            "html": body_html(_document(question.setting, request)),
            "parts": parts,
            "problem": {"command": question.command, "options": options | shared},
        }

    return {"seed": str(paper.seed), "problems": list(map(record, paper.problems))}


def _download(request: Json) -> Json:
    format = _entry(request, "format", str)
    saved = _result(request, Printable).to_bytes(format)  # type: ignore[type-abstract]
    return {"name": request["command"] + SUFFIXES[format], "base64": base64.b64encode(saved).decode()}


def _paste(request: Json) -> Json:
    grid = [line.split("\t") for line in _entry(request, "grid", str).split("\n")]
    top, left = (_entry(request, name, int) for name in ("top", "left"))
    return vars(placed(_entry(request, "text", str), grid, top, left, bool(request.get("variables"))))


_ACTIONS: dict[str, Callable[[Json], Json]] = {
    "catalogue": lambda _: {"commands": catalogue()},
    "cells": lambda request: {"rows": raw_rows(_content(request.get("data")), MOST_GRID_CELLS)},
    "paste": _paste,
    "solve": _solve,
    "check": _check,
    "practice": _practice,
    "download": _download,
}
