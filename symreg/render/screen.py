"""What a terminal can show: its width, its colours and its alphabet."""

import os
import re
import shutil
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, TextIO, TypeAlias

from symreg.core.maths import Math, Text
from symreg.render.breaking import pieces
from symreg.render.linear import harmless, linear, linear_text
from symreg.render.spelling import encodable, spelled_out

Ink: TypeAlias = Literal["bold", "faint", "heading", "red", "green", "yellow", "cyan"]

_CODES: dict[Ink, str] = {
    "bold": "1", "faint": "2", "heading": "1;36", "red": "1;31", "green": "32", "yellow": "33", "cyan": "36"
}  # fmt: skip
_NARROWEST, _WIDEST = 40, 100
# Latin, Greek and mathematics need no table of widths, and importing one takes a tenth of a run.
_OTHER_SCRIPTS = re.compile(r"[^\0 -~¡-¬®-\u03ffᴀ-ỿ‐-‧′⁰-ₜ←-⋿⎡-⎦─-●ⱼ✓✗]")
_GLUE = "\0"  # a space at which a line may not end; `harmless` keeps it out of users' text


@lru_cache(maxsize=4096)
def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    if not _OTHER_SCRIPTS.search(text):
        return sum(not unicodedata.combining(character) for character in text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text.replace(_GLUE, " "))))


def padded(text: str, width: float, flush_left: bool = True) -> str:
    fill = " " * (int(width) - display_width(text))
    return text + fill if flush_left else fill + text


def encoding_of(stream: TextIO) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


@dataclass(frozen=True)
class Screen:
    width: int = 80
    colour: bool = False
    encoding: str = "utf-8"

    @classmethod
    def of(cls, stream: TextIO) -> "Screen":
        """A pipe gets 80 plain columns, so that its text does not depend on the window."""
        terminal = stream.isatty()
        coloured = terminal and os.environ.get("TERM") != "dumb" and not os.environ.get("NO_COLOR")
        width = shutil.get_terminal_size().columns if terminal else 80
        return cls(min(max(width, _NARROWEST), _WIDEST), coloured, encoding_of(stream))

    @cached_property
    def _has_mathematics(self) -> bool:
        return encodable("χ²≈x̄₁⎡✓", self.encoding)

    def spell(self, text: str) -> str:
        return text if self._has_mathematics else spelled_out(text, self.encoding)

    def write(self, text: Text) -> str:
        return self.spell(linear_text(text))

    def measure(self, math: Math) -> float:
        return display_width(self.spell(linear(math)))

    def paint(self, text: str, ink: Ink | None) -> str:
        return f"\x1b[{_CODES[ink]}m{text}\x1b[0m" if self.colour and ink and text.strip() else text

    def wrap(self, text: Text, width: float) -> list[str]:
        """Lines that end between words, and within a formula only if it is long."""
        written = ""
        for piece in text:
            if isinstance(piece, str):
                written += harmless(piece)
                continue
            for part in map(linear, pieces(piece, min(width, 40), self.measure, width)):
                written += re.sub(r"(?<=.) (?=.)", _GLUE, part)
        lines = [""]
        for word in self.spell(written).split(" "):
            if lines[-1] and display_width(lines[-1]) + 1 + display_width(word) <= width:
                lines[-1] += " " + word
            elif word:
                lines[-1:] = [*filter(None, lines[-1:]), *_chopped(word, width)]
        return [line.replace(_GLUE, " ").rstrip() for line in lines]


def _chopped(word: str, width: float) -> list[str]:
    if display_width(word) <= width:
        return [word]
    parts = [""]
    for character in word:
        if display_width(parts[-1] + character) > width and unicodedata.category(character)[0] != "M":
            parts.append("")
        parts[-1] += character
    return parts
