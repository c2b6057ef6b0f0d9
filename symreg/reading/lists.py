"""Lists, typed as one string or passed as any sequence."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice, pairwise
from typing import NoReturn

from symreg.core.errors import InputError
from symreg.reading.numbers import (
    Figure,
    as_typed,
    decimal_mark,
    is_dash,
    is_number,
    quoted,
    read_count,
    read_figure,
)

MOST_ITEMS = 20_000_000

_ENCLOSED = re.compile(r"(?:c?\(|\[|\{)([^][(){}]*)[])}]")
# Quoted labels and intervals such as [0, 10) are kept whole.
_WHOLE = r""""[^"]{0,200}"|“[^”]{0,200}”|(?<!\w)'[^']{0,200}'(?!\w)|[(\[][^][()]{0,200}[])]"""
_BESIDE_SIGN = r"(?<=\d)\s(?=[%€](?:\s|$))|\s(?=%(?:\s|$))|(?<!\S)(?:[$£₹]|Rs\.?) (?=\d)"  # 5 %, 200 €, $ 200
WORD = re.compile(rf"(?:{_WHOLE}|(?<=\d)[\u2009\u202f](?=\d{{3}})|{_BESIDE_SIGN}|\S)+")
_BREAK = r"[;,]\s*\n|\n\s*|[;\t|、]"
_NAME = re.compile(r"[^\W\d]\w{0,20} ?(?:=|<-) ?(?=[-+−–.\d\[({]|c\()(?!.*=)")
_LOOSE_COMMA = r"(?<!\d),|,(?!\d)|，(?!\d{3}(?!\d))"
_DECIMAL_OR_TWO = re.compile(r"[-+]?\d+,(?:\d\d?|\d{4,})")
_THREES = re.compile(r"[1-9]\d\d(?:,[1-9]\d\d)+")
_THOUSANDS = re.compile(r"[1-9]\d? 0\d\d|[1-9]\d\d 000")
_MIXED = re.compile(r"(?<![\d./])[1-9]\d{0,9} (\d{1,9})/(\d{1,9})")
_NAME_AHEAD = r"(?=[^=,;\n]{1,80}=)(?!\d+(?:\.\d+)?\s)"


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”") else text


def _split(text: str, separator: str) -> list[str]:
    """Splits, but not inside quotes or brackets."""
    pieces, start = [], 0
    for match in re.finditer(f"{_WHOLE}|({separator})", text):
        if match[1] is not None:
            pieces.append(text[start : match.start()].strip())
            start = match.end()
    return [*pieces, text[start:].strip()]


def words_of(text: str) -> list[str]:
    """Splits at spaces, but not inside quotes or brackets, or between a number and its sign."""
    return WORD.findall(text)


def _is_value(word: str) -> bool:
    return is_number(word) or is_dash(word) or word in ("NA", "?")


def _split_list(text: str) -> list[str]:
    text = re.sub(r"\r\n?", "\n", text).strip()
    if name := _NAME.match(text):  # x = 1, 2, 3
        text = text[name.end() :]
    text = (
        re.sub(r"(?<=\d),? and (?=[-+.\d]+$)", ", ", text) if "," in text and text[:1].isdecimal() else text
    )
    if enclosed := _ENCLOSED.fullmatch(text):
        text = enclosed[1].strip()
    text = text.rstrip(",;")
    if ":" in text and all(map(is_number, ratio := [part.strip() for part in text.split(":")])):
        return ratio
    pieces = _split(text, f"{_BREAK}|{_LOOSE_COMMA}")
    words = [word for piece in pieces for word in words_of(piece)]
    # A comma between digits belongs to its number, unless nothing else separates the items or it cannot.
    glued = [word for word in words if "," in word and re.fullmatch(r"[-+.,\d]+", word)]
    unbroken = not re.search(r"[;\s]", text) and not (is_number(text) and "." in text)
    unbroken = unbroken and not re.search(r",[$£€₹]", text)
    if unbroken or not all(map(is_number, glued)):
        pieces = _split(text, f"{_BREAK}|[,，]")
    if len(pieces) == 1:
        return words_of(text)
    if all(map(_is_value, pieces)):
        return pieces
    items = []
    for piece in pieces:
        words = words_of(piece)
        items += words if words and all(map(_is_value, words)) else [piece]
    return items


def values_of(values: object, what: str) -> list[object]:
    """The items of a list: pieces of text if it was typed, else whatever Python values it holds."""
    if isinstance(values, str):
        return [unquoted(item) for item in _split_list(values)]
    if values is None:
        raise InputError(f'{what} is needed: give a list such as "2 6 8".')
    if isinstance(values, bytes | set | frozenset):
        raise InputError(f"{what}: give a list, not {type(values).__name__}.")
    if isinstance(values, Mapping):
        return list(values.values())
    if not isinstance(values, Iterable) or getattr(values, "shape", None) == ():
        return [values]
    if len(getattr(values, "shape", ())) > 1:
        raise InputError(f"{what}: give one list of values, not a table.")
    items = list(islice(values, MOST_ITEMS + 1))
    if len(items) > MOST_ITEMS:
        raise InputError(f"{what} has more than the limit of {MOST_ITEMS:,} items.")
    return items


def read_items(values: object, what: str) -> list[str]:
    """Each item as it was typed: labels, or figures whose trailing zeros and % signs matter.

    Commas, semicolons, tabs or line breaks separate items; failing those, spaces do, or the colons of 9:3:3:1.
    """
    return [as_typed(item, what) for item in values_of(values, what)]


def refuse_doubtful_commas(values: object, what: str, decimal: str | None) -> None:
    """Where a comma or a space could as well be inside a number as between two."""
    if not isinstance(values, str) or not re.search(r"\d,\d|\d 0\d\d|\d \d+/", values):
        return
    items = read_items(values, what)

    def refuse(text: str, advice: str) -> NoReturn:
        raise InputError(f"{what}: {quoted(text)} could be one number or several. {advice}")

    for mixed in _MIXED.finditer(values):
        if int(mixed[1]) < int(mixed[2]):
            refuse(mixed[0], "Write a mixed number as 2.5 or 2½, and two numbers with a comma between.")
    if decimal != "comma" and re.search(r"\d,\s+[-+\d]", values):
        for item in filter(_DECIMAL_OR_TWO.fullmatch, items):
            refuse(item, "Put a space after each comma that separates, or give --decimal comma.")
    # 120,135,140 over 150,160,175
    wrapped = decimal is None and items and all(map(_THREES.fullmatch, items))
    if wrapped and (", " in values or items[0].count(",") > 1):
        refuse(items[0], "Put a space after each comma that separates, or give --decimal point.")
    # 1 000 2 050, unless every number is padded with zeros
    for first, second in pairwise(items):
        if _THOUSANDS.fullmatch(f"{first} {second}") and (cut := re.search(f"{first}[ ,]{second}", values)):
            refuse(cut[0], "Write each number without a gap or comma in it, and without a leading zero.")


def read_figures(values: object, what: str, decimal: str | None = None) -> list[Figure]:
    refuse_doubtful_commas(values, what, decimal)
    items = values_of(values, what)
    typed = [item.strip() for item in items if isinstance(item, str)]
    mark = decimal_mark(typed, lambda _: what, decimal)
    return [read_figure(item, f"{what}, item {place}", mark) for place, item in enumerate(items, 1)]


def read_numbers(values: object, what: str, decimal: str | None = None) -> list[Fraction]:
    return [figure.value for figure in read_figures(values, what, decimal)]


def read_counts(values: object, what: str, decimal: str | None = None) -> list[int]:
    """Frequencies: percentages are refused, and a dash is 0."""
    refuse_doubtful_commas(values, what, decimal)
    return [
        read_count(item, f"{what}, item {place}", decimal)
        for place, item in enumerate(values_of(values, what), 1)
    ]


def read_assignments(values: object, what: str) -> list[tuple[str, str]]:
    """The names and values, as typed, of "a=500, b=1e-4", of several such strings, or of a dict.

    A comma separates only where another name= follows, so a value may be 2,426.5 or a list.
    """
    if isinstance(values, Mapping):
        return [(as_typed(name, what), as_typed(value, what)) for name, value in values.items()]
    if isinstance(values, list | tuple):
        return [pair for part in values for pair in read_assignments(as_typed(part, what), what)]
    pairs = []
    for item in filter(None, _split(as_typed(values, what), rf"[\r\n]|[,;]{_NAME_AHEAD}")):
        # "a=1 b=2" needs no commas.
        for part in (
            _split(item, r"(?<=[\d%.])\s+(?=[^\W\d][\w.]{0,80}\s?=)") if item.count("=") > 1 else [item]
        ):
            name, equals, value = (side.strip() for side in part.rstrip(",;").partition("="))
            if not (name and equals and value):
                raise InputError(f"{what}: cannot read {quoted(part)}. Write each as name=value.")
            pairs.append((unquoted(name).strip("`"), unquoted(value)))
    return pairs
