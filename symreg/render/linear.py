"""Mathematics on one line of Unicode text."""

import re
import unicodedata

from symreg.core.maths import Accent, Atom, Fence, Group, Math, Ratio, Root, Row, Script, Text

_SUBSCRIPTS = str.maketrans("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ")
_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_CLOSING = {*map(chr, (*_SUBSCRIPTS.values(), *_SUPERSCRIPTS.values())), *")]|"}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304"}
# Control characters, line separators, reversals of direction, and what UTF-8 or XML cannot hold.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def harmless(label: str) -> str:
    """Users' text with control characters shown, not obeyed."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], label)


def linear_text(text: Text) -> str:
    return "".join(harmless(piece) if isinstance(piece, str) else linear(piece) for piece in text)


def linear(math: Math) -> str:
    match math:
        case Atom(text, "operator" | "relation"):
            return f" {text} "
        case Atom("," | ":" as text, "mark"):
            return f"{text} "
        case Atom(text, _):
            return harmless(text)
        case Row((Atom("Σ", "mark"), Ratio() as terms)):
            return f"Σ {linear(terms)}"
        case Row(items):
            return _side_by_side(items)
        case Ratio(top, bottom):
            return f"{linear(top)}/{linear(bottom)}"
        case Root(body):
            return f"√{linear(body)}"
        case Fence(body, left, right):
            return f"{left}{linear(body)}{right}"
        case Group(body):
            return f"({linear(body)})"
        case Accent(Atom(name, "label"), accent) if len(name) > 1:
            return f"{'predicted' if accent == 'hat' else 'mean'} {harmless(name)}"
        case Accent(Script(base, sub, sup), accent):
            return linear(Script(Accent(base, accent), sub, sup))
        case Accent(body, accent):
            return unicodedata.normalize("NFC", linear(body) + _ACCENTS[accent])
        case Script(base, sub, sup):
            return linear(base) + _subscript(linear(base), sub) + _superscript(sup)


def _side_by_side(items: tuple[Math, ...]) -> str:
    """A gap ends a script that has no end of its own: b^c x, where b^cx would be another power."""
    written, before = "", None
    for item in items:
        if piece := linear(item):
            if before and (piece[0].isalnum() or piece[0] in "(√∂") and _ends_open(before, piece[0]):
                written += " "
            written, before = written + piece, item
    return written


def _ends_open(math: Math, following: str) -> bool:
    match math:
        case Row((*_, last)) | Ratio(_, last) | Root(last) | Accent(Script() as last):
            return _ends_open(last, following)
        case Script(_, _, sup) if sup is not None:
            return _is_open(_superscript(sup))
        case Script(base, sub):
            return following != "(" and _is_open(_subscript(linear(base), sub))
    return False


def _is_open(script: str) -> bool:
    return bool(script) and script[-1] not in _CLOSING


def _subscript(base: str, script: Math | None) -> str:
    if script is None:
        return ""
    written = linear(script).replace(", ", ",")
    if all(ord(c) in _SUBSCRIPTS for c in written.replace(".", "")):
        return written.translate(_SUBSCRIPTS)
    if base == "S" and written.isalnum():
        return re.sub(r"\d", lambda digit: digit[0].translate(_SUBSCRIPTS), written)
    return f"_{written}" if isinstance(script, Atom | Accent | Fence) else f"_({written})"


def _superscript(script: Math | None) -> str:
    if script is None:
        return ""
    written = linear(script)
    if all(ord(c) in _SUPERSCRIPTS for c in written):
        return written.translate(_SUPERSCRIPTS)
    return f"^{written}" if isinstance(script, Atom | Fence) else f"^({written})"
