"""A model's text cut into numbers, names and signs. The names of columns come first, whatever is in them."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple, NoReturn

from symreg.core.errors import InputError
from symreg.reading.names import folded, meant
from symreg.reading.numbers import DASHES, SUPERSCRIPTS, quoted

LONGEST_MODEL = 5000  # characters

# log is the natural logarithm, as in R and Python.
FUNCTION_NAMES = {
    name: name for name in ("sqrt", "exp", "ln", "log10", "log2", "abs", "sin", "cos", "tan", "atan")
}
FUNCTION_NAMES |= {"log": "ln", "arctan": "atan"}
_SPELLED = {name: name for name in FUNCTION_NAMES} | {"log_10": "log10", "log_2": "log2", "log_e": "ln"}
_WRAPPERS = {"I": "I", "Q": "I", "C": "C", "factor": "C", "as.factor": "C"}

_SIGNS = str.maketrans("×·⋅∗÷∼[]{}" + DASHES, "****/~()()" + "-" * len(DASHES))
_RAISED = SUPERSCRIPTS + "ᵃᵇᶜᵈᵏᵐⁿᵗˣʸ"
_QUOTES = {"`": "`", '"': '"', "'": "'", "“": "”"}
_NUMBER = re.compile(r"(?:\d+(?:,\d+)*(?:·\d+|\.\d*)?|\.\d+)(?:[eE][-+−]?\d+)?")
_COEFFICIENT = re.compile(r"(?:alpha|beta|gamma|theta|[^\W\d_])\u0302?(?:_?[\d₀-₉]+)?")
_DOTTED = re.compile(r"([^\W\d]\d?)\.([^\W\d]\w*)")
_USUAL_COEFFICIENTS = frozenset("abcdkmαβγθ")
_DECORATION = re.compile(r"\u0302|_?hat$|(?:(?<=^[^p])i|(?<=\d)i|_[it]|[ᵢₜ])$")  # ŷ and yᵢ are y


class Token(NamedTuple):
    kind: str  # number, name, function, end, or the sign itself
    text: str
    position: int
    joined: bool = False  # written hard against the one before, as x is in 2x and in bx


Found = list[tuple[str, str]]


def _in_word(character: str) -> bool:
    """Vowel signs and accents belong to a word, though to a regular expression they are not letters."""
    marks = character in "_\u200c\u200d" or unicodedata.category(character)[0] == "M"
    return character not in _RAISED and (character.isalnum() or marks)


def _word_at(text: str) -> str:
    """A full stop between letters is part of a name, as in R."""
    end = 0
    while end < len(text) and (
        _in_word(text[end]) or (end and text[end] == "." and text[end + 1 : end + 2].isalnum())
    ):
        end += 1
    return text[:end]


class Lexer:
    def __init__(self, source: str, known: Collection[str], what: str) -> None:
        if len(source) > LONGEST_MODEL:
            raise InputError(f"{what} is longer than the limit of {LONGEST_MODEL:,} characters. Shorten it.")
        self.source, self.known, self.what = source, set(known), what
        # A column named 2019 or * must be put in backticks.
        spelled = (name for name in known if not _NUMBER.fullmatch(name) and name.strip("+-*/^()=~:.` "))
        lowered = source.lower()
        self._present = sorted((name for name in spelled if name.lower() in lowered), key=len, reverse=True)
        self._exact: set[str] = set()
        self._settled: dict[str, str | None] = {}

    def refuse(self, problem: str, position: int) -> NoReturn:
        raise InputError(
            f"Cannot read {self.what} {quoted(self.source)} at character {position + 1}: {problem}."
        )

    def tokens(self) -> list[Token]:
        """Twice, since T is another thing than the column t if t is also written."""
        self._exact = set(self.known)
        written = {token.text for token in self._split(self.source) if token.kind == "name"}
        self._exact, self._settled = written & self.known, {}
        return self._split(self.source)

    def _split(self, text: str, offset: int = 0) -> list[Token]:
        tokens: list[Token] = []
        at = 0
        while at < len(text):
            found, length = ([], 1) if text[at].isspace() else self._next(text[at:], offset + at)
            joined = at > 0 and not text[at - 1].isspace()
            tokens += [
                Token(kind, each, offset + at, joined or i > 0) for i, (kind, each) in enumerate(found)
            ]
            at += length
        return tokens

    def _next(self, rest: str, at: int) -> tuple[Found, int]:
        word = _word_at(rest)
        after = rest[len(word) :].lstrip()
        called = after[:1].translate(_SIGNS) == "("
        function = _WRAPPERS.get(word) if called else None
        function = function or _SPELLED.get(unicodedata.normalize("NFKC", word).lower().removeprefix("np."))
        for name in self._present:
            if self._starts(rest, name) and not (name == word and function and called):
                return [("name", name)], len(name)
        if function and (called or not self._column(word, at)):
            return [("function", function)], len(word)
        if rest[0] in _QUOTES and (end := rest.find(_QUOTES[rest[0]], 1)) > 0:
            return [("name", meant(rest[1:end], self.known) or rest[1:end])], end + 1
        if match := _NUMBER.match(rest):
            return [("number", match[0])], match.end()
        if raised := rest[: len(rest) - len(rest.lstrip(_RAISED))]:
            inner = [token[:2] for token in self._split(unicodedata.normalize("NFKC", raised), at)]
            return [("^", "^"), ("(", "("), *inner, (")", ")")], len(raised)
        if word:
            return self._word(word, after, at), len(word)
        if rest.startswith("**"):
            return [("^", "^")], 2
        if (symbol := rest[0].translate(_SIGNS)) == "√":
            return [("function", "sqrt")], 1
        if symbol not in "+-*/^()=~:.,":
            self.refuse(f"{symbol!r} has no meaning here. Put an unusual name in `backticks`", at)
        return [(symbol, symbol)], 1

    def _starts(self, rest: str, name: str) -> bool:
        start = rest[: len(name)]
        alike = start == name or (
            start.lower() == name.lower() and _word_at(name) != name and meant(start, self.known) == name
        )
        return alike and (not _in_word(name[-1]) or len(_word_at(rest[len(name) - 1 :])) == 1)

    def _column(self, word: str, at: int) -> str | None:
        """The column that a word means. In an equation, a and b stay parameters beside columns A and B."""
        if word in self.known:
            return word
        equals = self.source.find("=")
        if 0 <= equals < at and word.lower() in _USUAL_COEFFICIENTS | {"e"}:
            return None
        if word not in self._settled:
            bare = _DECORATION.sub("", unicodedata.normalize("NFD", word))
            self._settled[word] = meant(word, self.known) or (meant(bare, self.known) if bare else None)
        found = self._settled[word]
        distinct = (
            equals >= 0 and found in self._exact and len(word) == 1 and folded(word) == folded(found or "")
        )
        return None if distinct else found

    def _word(self, word: str, after: str, at: int) -> Found:
        if column := self._column(word, at):
            return [("name", column)]
        raised = after.startswith(("^", "**", *_RAISED))
        product = _DOTTED.fullmatch(word)
        if product and (len(product[2]) < 3 or self._column(product[2], at)):  # a.b^x
            return [*self._word(product[1], ".", at), ("*", "*"), *self._word(product[2], after, at)]
        if raised and re.fullmatch(r"[^\W\d]10", word):  # a10^x
            return [("name", word[0]), ("*", "*"), ("number", "10")]
        # A plain word such as rate is not three columns side by side.
        factors = 2 if word.isalpha() and len(word) > 3 else 3
        if (whole := self._product(word, after, at, factors)) and (
            len(whole) > 1 or whole[0][0] == "function"
        ):
            return whole
        heads = [
            match[0]
            for end in range(min(len(word), 10), 0, -1)
            if (match := _COEFFICIENT.fullmatch(word[:end]))
        ]
        for head in heads:
            # bhours is b × hours, but hhours is a slip.
            usual = len(head) > 1 or head.lower() in _USUAL_COEFFICIENTS
            if (tail := self._product(word[len(head) :], after, at, factors)) and (
                usual or len(tail[0][1]) < 4
            ):
                return [("name", _parameter(head)), *tail]
        if (
            raised
            and len(word) == 2
            and word.isalpha()
            and word != "pi"
            and word[0].lower() in _USUAL_COEFFICIENTS
        ):
            return [("name", word[0]), ("name", word[1])]  # ab^x
        called = after.startswith("(") and len(word) > 2 and not _COEFFICIENT.fullmatch(word)
        return [("function", word) if called else ("name", _parameter(word))]

    def _product(self, text: str, after: str, at: int, factors: int) -> Found:
        """Columns and functions written with nothing between them, as in xy, lnx and the e of ae^x."""
        if not text or not factors or len(text) > 80:
            return []
        if column := self._column(text, at):
            return [("name", column)]
        if text in _SPELLED and (after[:1].isalnum() or after.startswith("(")):
            return [("function", _SPELLED[text])]
        if text in ("π", "e") and (text == "π" or after.startswith(("^", "**", *_RAISED))):
            return [("name", text)]
        for end in range(len(text) - 1, 0, -1):
            head = text[:end]
            if head in _SPELLED:
                first = "function", _SPELLED[head]
            elif head == "π" or (len(head) < 4 and (column := self._column(head, at))):
                first = "name", column or head
            else:
                continue
            if tail := self._product(text[end:], after, at, factors - 1):
                return [first, *tail]
        return []


def _parameter(word: str) -> str:
    """b₁ is b1."""
    return unicodedata.normalize("NFKC", word.replace("\u0302", "")) or word
