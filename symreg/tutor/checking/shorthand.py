"""Ways of writing that hold more than one name and one figure, turned into plain statements."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.numbers import Number
from symreg.reading.claims import Statement, read_figure
from symreg.reading.keys import find_key

STATISTICS = ("z", "t", "chi2", "F")

_DECIMAL = r"\d*\.?\d+"
_WITH_BRACKET = re.compile(r"(\S+?)\s*\(([^()]+)\)")
_WITH_LEVEL = re.compile(r"(\S+?)_?\{?0?\.\d+(,\s*\d+)*\}?")
_ABOUT_MEAN = rf"([xy])\s*([-−+])\s*({_DECIMAL})"
_POINT_SLOPE = re.compile(rf"([-−]?\s*{_DECIMAL})\s*[×*]?\s*\(\s*{_ABOUT_MEAN}\s*\)")
_CELL = re.compile(r"(E|term|e)\s*_?[({\[]?(\d+)(?:\s*,\s*(\d+))?[)}\]]?")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def spelled_out(answer: Answer, statement: Statement) -> Iterator[Statement]:
    statement = _signed(answer, statement)
    name = statement.name.translate(_LOWERED)
    if not statement.bound and not find_key(statement.name, answer.places):
        for form in (_test, _prediction, _point_and_slope, _cell):
            if statements := form(answer, name, statement):
                yield from statements
                break
        else:
            yield statement
    else:
        yield statement
    is_statistic = find_key(name.partition("(")[0], STATISTICS)
    if is_statistic and re.fullmatch(rf"[-−]?{_DECIMAL}", statement.against) and statement.against != "0":
        yield Statement(_critical(answer, is_statistic), statement.against)


def _signed(answer: Answer, statement: Statement) -> Statement:
    """|t| = 3.2 says nothing of the sign, so it is t with the right one."""
    found = re.fullmatch(r"\|(.+)\|", statement.name)
    place = find_key(found[1], answer.places) if found and not statement.bound else None
    if not found or not place:
        return statement
    work, key = answer.places[place]
    value, said = work[key], statement.said
    if read_figure(said, statement.name).value < 0:
        raise InputError(f"{statement.name} is never negative. Give the figure as {found[1]}, with its sign.")
    if isinstance(value, Number) and value < 0:
        said = "-" + said.removeprefix("+")
    return replace(statement, name=found[1], said=said)


def _critical(answer: Answer, statistic: str) -> str:
    return f"{statistic}_critical" if f"{statistic}_critical" in answer.places else "critical"


def _test(answer: Answer, name: str, statement: Statement) -> list[Statement]:
    """χ²(4) is the statistic with its df; χ²(0.05, 4) and t₀.₀₂₅ are critical values."""
    found = _WITH_BRACKET.fullmatch(name) or _WITH_LEVEL.fullmatch(name)
    statistic = find_key(found[1], STATISTICS) if found else None
    if not found or not statistic:
        return []
    if re.search(r"\.|α|alpha|%", name):
        return [replace(statement, name=_critical(answer, statistic))]
    df = re.fullmatch(r"(?:df\s*=\s*)?(?:(\d+)\s*,\s*)?(\d+)(?:\s*,\s*[nN]\s*=\s*(\d+))?", found[2].strip())
    if not df:
        return []
    names = ("df1", "df2" if df[1] else "df", "n")
    counts = [Statement(key, count) for key, count in zip(names, df.groups(), strict=True) if count]
    return [*counts, replace(statement, name=found[1])]


def _prediction(answer: Answer, name: str, statement: Statement) -> list[Statement]:
    """ŷ(10), where 10 is the point of the question."""
    found = re.fullmatch(rf"(.+?)\s*\(\s*(?:x\s*=\s*)?([-−]?{_DECIMAL})\s*\)", name)
    if not found or not find_key(found[1], ["y", "y_hat"]):
        return []
    points = (answer.work[key] for key in ("x0", "x0_decoded") if key in answer.work)
    if read_figure(found[2], "x").value not in points:
        raise InputError(f"To have {name} marked, ask for that prediction with --at {found[2]}.")
    return [replace(statement, name="y_hat")]


def _point_and_slope(answer: Answer, name: str, statement: Statement) -> list[Statement]:
    """y − 130 = 5(x − 14), or the line of x on y in that form."""
    left, right = (
        re.fullmatch(_ABOUT_MEAN, name.casefold()),
        _POINT_SLOPE.fullmatch(statement.said.casefold()),
    )
    if not left or not right or left[1] == right[2]:
        return []
    means = (left.groups(), right.groups()[1:])
    return [
        *(Statement(f"mean_{letter}", "-" * (sign == "+") + size) for letter, sign, size in means),
        Statement("b1" if left[1] == "y" else "b_xy", right[1].replace(" ", "")),
    ]


def _cell(answer: Answer, name: str, statement: Statement) -> list[Statement]:
    """E₂ of a column, or E₁₂ of a table, is that column with the other cells left blank."""
    found, work = _CELL.fullmatch(name), answer.work
    key = find_key(found[1], answer.places) if found else None
    key = f"{key}_unpooled" if f"{key}_unpooled" in work else key
    column = work[key] if key and key in work else None
    if not found or not key or not isinstance(column, Column):
        return []
    at = int(found[2][:9])
    if work.defined("rows", "columns"):
        row, place = (at, int(found[3][:9])) if found[3] else divmod(at, 10)
        width = round(float(work.number("columns")))
        at = (row - 1) * width + place if 1 <= place <= width else 0
    elif found[3]:
        return []
    if not 1 <= at <= len(column):
        raise InputError(f"There is no cell {name[:60]}. Rows and columns are counted from 1.")
    return [
        Statement(key, " ".join(statement.said if each == at else "_" for each in range(1, len(column) + 1)))
    ]
