"""What a cell's text says it is: missing, a number, a date, a total's label, or a word."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from symreg.reading.numbers import is_dash, is_number

_MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "#NULL!", "NaN", "nan", "NaT", "<NA>", "NULL", "null"])
_MISSING_NUMBER = frozenset(["na", "n/a", "n.a.", "nan", "null", ".", "..", "...", "…", "?", "*"])
_ISO_DATE = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)([T ]\d\d:\d\d.{0,24})?", re.ASCII)
_OTHER_DATE = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?: .*)?|\d\d?[- ][A-Za-z]{3,9},?[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d\d?, \d{4}"
)
# l0, 1O5, 1..5, <0.5, 12*, $ (3.1), 12[a], 2 ± 0.1, $ -, #DIV/0!
_MISTYPED = re.compile(
    r"(?=.*\d)[-+<>≤≥~≈('=\"$£€₹ ]*[\dOolI.,' ]+[-*†?)\"]*(?:\[\w+\]|± ?[\d.,]+)?"
    r"|[$£€₹] *-|[-+]?(?i:inf(?:inity)?)|#[A-Z/0]+[!?]"
)
_TOTAL = re.compile(
    r"(?:(?:(?:grand|sub|row|col(?:umn)?)[ ._-]*)?totals?|sums?|summe|(?:ins)?gesamt(?:ergebnis)?|totaal|totale"
    r"|suma|somme|toplam|razem|celkem|σύνολο|итого|всего|कुल|योग|કુલ|合计|合計)(?: ?\(.{0,20}\))?|[Σ∑][\w²^]{0,6}",
    re.IGNORECASE,
)
_MAYBE_TOTAL = re.compile(r"|all|overall|combined|totals?\b.{1,40}|.{1,40}\btotals?", re.IGNORECASE)
_SUMMARY = re.compile(
    r"means?|avg|mittelwert|promedio|median|st(?:d|andard)?\.? ?dev\w*\.?|variance", re.IGNORECASE
)
# Average is also a grade, SD is "strongly disagree", and Max is a name.
_MAYBE_SUMMARY = re.compile(
    r"averages?|moyenne|m[eé]dia|среднее|s\.?d\.?|std|m(?:in|ax)(?:imum|\.)?|count|n", re.IGNORECASE
)


def is_missing(cell: str, among_numbers: bool = True) -> bool:
    """A dash, a full stop or Na can be a category, so they are missing only among numbers."""
    return cell in _MISSING or (among_numbers and (cell.casefold() in _MISSING_NUMBER or is_dash(cell)))


def date_of(cell: str) -> datetime | None:
    """Written year first, so that the day cannot be taken for the month."""
    if not (parts := _ISO_DATE.fullmatch(cell)):
        return None
    try:
        moment = datetime.fromisoformat(f"{parts[1]}-{parts[3]:0>2}-{parts[4]:0>2}{parts[5] or ''}")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def resembles_date(cell: str) -> bool:
    return bool(_OTHER_DATE.fullmatch(cell) or _ISO_DATE.fullmatch(cell))


@lru_cache(maxsize=4096)
def is_figure(cell: str) -> bool:
    """A number or a date, or something that was surely meant for one."""
    return is_number(cell) or (len(cell) < 50 and (resembles_date(cell) or bool(_MISTYPED.fullmatch(cell))))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_figure(cell)


def is_value(cell: str) -> bool:
    """What may stand among numbers."""
    return is_number(cell) or is_missing(cell)


def is_total(cell: str) -> bool:
    """Total, Σ, or a label and its figure together: Σx = 15."""
    return len(cell) < 80 and bool(_TOTAL.fullmatch(cell.partition("=")[0].strip(" :*")))


@lru_cache(maxsize=4096)
def may_be_total(cell: str) -> bool:
    """Also All, "Total sales" or no label, which are totals only if the figures add up."""
    return is_total(cell) or bool(_MAYBE_TOTAL.fullmatch(cell))


def is_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell.strip(" :*")))


def may_be_summary(cell: str) -> bool:
    return is_summary(cell) or bool(_MAYBE_SUMMARY.fullmatch(cell.strip(" :*")))


def counts_up(cells: list[str], from_anywhere: bool = False) -> bool:
    """0 1 2, 1 2 3 and 2019 2020 2021 are labels, not measurements."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 8 for cell in cells):
        return False
    first, *rest = map(int, cells)
    usual_start = from_anywhere or first <= 1 or 1900 <= first <= 2100
    return usual_start and rest == list(range(first + 1, first + len(cells)))
