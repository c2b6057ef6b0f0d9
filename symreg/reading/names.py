"""Which name a user means."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from symreg.core.errors import InputError
from symreg.reading.numbers import quoted

_MOST_LISTED = 20
_UNIT = re.compile(r" [(\[][^(\[]*[)\]]$")


@lru_cache(maxsize=1 << 15)
def folded(name: str) -> str:
    """A name without its letter case, and with one spelling of accents, subscripts and spaces."""
    return re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", name).casefold().strip())


def meant(name: str, known: Collection[str]) -> str | None:
    """`name` itself, or the only known name that differs from it just in letter case, spacing or a (unit)."""
    if name in known:
        return name
    wanted = folded(name)
    alike = [other for other in known if folded(other) == wanted]
    alike = alike or [other for other in known if _UNIT.sub("", folded(other)) == wanted]
    return alike[0] if len(alike) == 1 else None


def resembling(name: str, known: Collection[str], cutoff: float = 0.6) -> list[str]:
    """Known names that `name` may be a misspelling or the beginning of."""
    wanted = folded(name)[:100]
    spellings = {other: folded(other)[:100] for other in known}
    close = get_close_matches(wanted, set(spellings.values()), 3, cutoff)
    near = [other for spelling in close for other in known if spellings[other] == spelling]
    near += [other for other, spelling in spellings.items() if sorted(spelling) == sorted(wanted)]
    begun = [other for other, spelling in spellings.items() if re.split(r"[ .(]", spelling)[0] == wanted]
    return list(dict.fromkeys(near + begun))[:3]


def listed(items: Collection[object], last: str = "and") -> str:
    """ "a, b and c", cut short if there are many."""
    shown = [str(item) for item, _ in zip(items, range(_MOST_LISTED), strict=False)]
    if len(items) > len(shown):
        shown.append(f"{len(items) - len(shown):,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def find_name(name: str, known: Collection[str], kind: str = "column", place: str = "") -> str:
    """The known name that is meant, or a refusal that suggests one."""
    if (found := meant(name, known)) is not None:
        return found
    near = resembling(name, known)
    advice = f"Did you mean {listed(near, 'or')}?" if near else f"The {kind}s are {listed(known)}."
    raise InputError(f"There is no {kind} {quoted(name)}{place}. {advice}")
