"""One number, as typed or as passed from Python."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from symreg.core.errors import InputError

MOST_DIGITS = 1000
LARGEST_EXPONENT = 1000
DASHES = "-−–—‐‑‒－"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789-+")

_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys(DASHES, "-")
    | dict.fromkeys("\xa0\u2009\u202f", " ")
    | dict(zip("’⁄％．，＋", "'/%.,+", strict=True))
)
_CURRENCY = r"(?:(?:US|[ACR])?\$|[£€₹¥₩₽₺₦₱]|Rs\.?|USD|EUR|GBP|INR|CHF)"
_SIGN = rf"(?:(?P<sign>[-+]) ?)?(?:(?P<currency>{_CURRENCY}) ?(?(sign)|(?P<late_sign>-)?))?"
_POWER = rf"(?:(?:[eE]| ?[×x*] ?10(?:\^|\*\*|(?=[{SUPERSCRIPTS}])))(?P<power>[-+]?\d+|[⁻⁺]?[⁰¹²³⁴-⁹]+))?"
_UNIT = rf"(?: ?(?:(?P<percent>%)|{_CURRENCY}))?"
_SPACED = r"[1-9]\d{0,2}(?:[ ']\d{3})+"
_DECIMALS = {
    "point": re.compile(
        rf"{_SIGN}(?=[.·⋅]?\d)(?P<whole>\d*|[1-9]\d{{0,2}}(?:,\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|{_SPACED})"
        rf"(?:[.·⋅](?P<places>\d*))?{_POWER}{_UNIT}"
    ),
    "comma": re.compile(
        rf"{_SIGN}(?P<whole>\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+|{_SPACED})(?:,(?P<places>\d+))?{_POWER}{_UNIT}"
    ),
}
_FRACTION = re.compile(
    rf"{_SIGN}(?:(?P<whole>\d+) (?=\d+/)|(?P<before>\d+) ?(?=[¼-¾⅐-⅞]))?"
    rf"(?:(?P<top>\d+(?:\.\d+)?) ?/ ?(?P<bottom>\d+(?:\.\d+)?)|(?P<vulgar>[¼-¾⅐-⅞])){_UNIT}"
)
_THREE_AFTER_MARK = re.compile(r"[.,．，]\d{3}(?![\d.,])")


class Figure(NamedTuple):
    """A number with what its spelling says: 4.830 is 4.83 to the nearest 0.001."""

    value: Fraction
    last_place: Fraction | None  # 1/1000 for 4.830 and for 70.5%; None for a fraction, which is exact
    percent: bool
    typed: str


def quoted(text: str) -> str:
    """Users' text for a message, cut short if it is long."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def as_typed(value: object, what: str) -> str:
    """A Python value as it would be typed. None is an empty cell."""
    try:
        return "" if value is None else str(value).strip()
    except ValueError:  # Python will not write out an enormous int
        raise InputError(f"{what}: a number has more than the limit of {MOST_DIGITS:,} digits.") from None


def _with_plain_signs(typed: str) -> str:
    return typed if typed.isascii() else typed.translate(_PLAIN_SIGNS)


def marks_of(typed: str) -> list[str]:
    """The decimal marks with which this is a number: "point", "comma", both or neither."""
    plain = _with_plain_signs(typed)
    marks = [mark for mark, pattern in _DECIMALS.items() if pattern.fullmatch(plain)]
    if "," in plain and plain[-4:-3] == "," and len(marks) == 2 and re.search("[$£₹¥]|Rs", plain):
        return ["point"]  # these currencies are not written with three places after a comma
    return marks or (list(_DECIMALS) if _FRACTION.fullmatch(plain) else [])


def is_number(typed: str) -> bool:
    plain = _with_plain_signs(typed)
    return bool(
        _DECIMALS["point"].fullmatch(plain)
        or _DECIMALS["comma"].fullmatch(plain)
        or _FRACTION.fullmatch(plain)
    )


def reads_two_ways(typed: str) -> bool:
    """4,853 and 4.853 are each nearly 5 or nearly 5,000, according to the decimal mark."""
    return bool(_THREE_AFTER_MARK.search(typed)) and "/" not in typed and len(marks_of(typed)) == 2


def decimal_mark(
    cells: Iterable[str], where: Callable[[str], str], stated: str | None = None, likely: str | None = None
) -> str:
    """The one mark that all the numbers among `cells` use. `where` names a cell's place for a refusal.

    `stated` is the user's --decimal. `likely` comes from the context, and serves only if no cell decides.
    """
    deciding: dict[str, str] = {}
    doubtful: dict[bool, str] = {}  # by whether it has a comma
    for cell in cells:
        if len(marks := marks_of(cell)) == 1:
            deciding.setdefault(marks[0], cell)
        elif marks and reads_two_ways(cell):
            doubtful.setdefault("," in cell, cell)
    if len(deciding) == 2:
        point, comma = deciding["point"], deciding["comma"]
        raise InputError(
            f"{where(comma)}: {quoted(comma)} is written for a decimal comma, but {quoted(point)} for a decimal"
            " point. Write all the numbers in one way."
        )
    for mark, cell in deciding.items():
        if doubtful and stated not in (None, mark):
            raise InputError(f"{where(cell)}: {quoted(cell)} is not a number with --decimal {stated}.")
        return mark
    if stated or not doubtful:
        return stated or "point"
    if True not in doubtful and likely != "comma":
        return "point"
    if likely and list(doubtful) == [True]:
        return likely
    cell = doubtful.get(True) or doubtful[False]
    point, comma = cell.replace(",", ""), cell.replace(".", "").replace(",", ".")
    raise InputError(
        f"{where(cell)}: {quoted(cell)} could be {point} or {comma}."
        f" Give --decimal point for {point}, or --decimal comma for {comma}."
    )


def figure_of(typed: str, mark: str, what: str) -> Figure:
    """Reads text whose decimal mark is settled."""
    plain = _with_plain_signs(typed)
    match = _DECIMALS[mark].fullmatch(plain) or _FRACTION.fullmatch(plain)
    if match is None:
        problem = f"{quoted(typed)} is not a number" if typed else "a number is missing"
        raise InputError(f"{what}: {problem}. Write one such as 12, -0.5, 1/3 or 5%.")
    if len(plain) > MOST_DIGITS and sum(map(str.isdecimal, plain)) > MOST_DIGITS:
        raise InputError(
            f"{what}: {quoted(typed)} has more than the limit of {MOST_DIGITS:,} digits. Round it."
        )
    value, place = _fraction(match, what) if match.re is _FRACTION else _decimal(match, what)
    if "-" in (match["sign"], match["late_sign"]):
        value = -value
    if match["percent"]:
        return Figure(value / 100, place and place / 100, True, typed)
    return Figure(value, place, False, typed)


def _decimal(match: re.Match[str], what: str) -> tuple[Fraction, Fraction]:
    power = int((match["power"] or "0").translate(LOWERED))
    if abs(power) > LARGEST_EXPONENT:
        raise InputError(
            f"{what}: the exponent of {quoted(match.string)} is past the limit of ±{LARGEST_EXPONENT:,}."
            " Use other units."
        )
    places = match["places"] or ""
    digits = int(re.sub(r"\D", "", match["whole"]) + places)
    power -= len(places)
    above, below = (10**power, 1) if power >= 0 else (1, 10**-power)
    return Fraction(digits * above, below), Fraction(above, below)


def _fraction(match: re.Match[str], what: str) -> tuple[Fraction, None]:
    if match["vulgar"]:
        top, bottom = unicodedata.normalize("NFKC", match["vulgar"]).split("⁄")
    else:
        top, bottom = match["top"], match["bottom"]
    if not Fraction(bottom):
        raise InputError(f"{what}: {quoted(match.string)} divides by zero. Correct the fraction.")
    return int(match["whole"] or match["before"] or 0) + Fraction(top) / Fraction(bottom), None


def read_figure(value: object, what: str, decimal: str | None = None) -> Figure:
    """`what` names the value in a refusal, such as "--alpha". 5% is 1/20, and the float 0.1 is 1/10."""
    typed = as_typed(value, what)
    if not isinstance(value, str):
        return figure_of({"True": "1", "False": "0"}.get(typed, typed), "point", what)
    if decimal is None and "," in typed and reads_two_ways(typed):
        raise InputError(
            f"{what}: the comma in {quoted(typed)} could mark thousands or decimals."
            f" Write {typed.replace(',', '')} or {typed.replace(',', '.')}."
        )
    return figure_of(typed, decimal_mark([typed], lambda _: what, decimal), what)


def read_number(value: object, what: str, decimal: str | None = None) -> Fraction:
    return read_figure(value, what, decimal).value


def read_whole(value: object, what: str, least: int = 0, most: int = 10**18) -> int:
    """Here 4,853 can only be 4853."""
    figure = read_figure(value, what, "point")
    if figure.percent or figure.value.denominator != 1 or not least <= figure.value <= most:
        raise InputError(
            f"{what} must be a whole number from {least} to {most:,}, not {quoted(figure.typed)}."
        )
    return figure.value.numerator


def is_dash(typed: str) -> bool:
    return 0 < len(typed) <= 3 and not typed.strip(DASHES)


def read_count(value: object, what: str, decimal: str | None = None) -> int:
    """A frequency. A dash is 0, and 4,853 is 4853."""
    if isinstance(value, str) and is_dash(value.strip()):
        return 0
    figure = read_figure(value, what, decimal or "point")
    if figure.percent or figure.value.denominator != 1:
        kind = "a percentage" if figure.percent else "not a whole number"
        advice = "Multiply each share by the number of cases."
        if reads_two_ways(figure.typed):
            advice += f" If it marks thousands, give --decimal {'point' if decimal == 'comma' else 'comma'}."
        raise InputError(f"{what}: {quoted(figure.typed)} is {kind}, and the test needs counts. {advice}")
    if decimal is None and isinstance(value, str) and "." in figure.typed and reads_two_ways(figure.typed):
        decimal_mark([figure.typed], lambda _: what, likely="comma")  # asks whether 1.000 is 1 or 1000
    if not 0 <= figure.value <= 10**18:
        raise InputError(f"{what}: a count must be from 0 to 10^18, not {quoted(figure.typed)}.")
    return figure.value.numerator


def read_probability(value: object, what: str) -> Fraction:
    """Strictly between 0 and 1."""
    figure = read_figure(value, what)
    if not 0 < figure.value < 1:
        raise InputError(f"{what} must be between 0 and 1, such as 0.05 or 5%, not {quoted(figure.typed)}.")
    return figure.value
