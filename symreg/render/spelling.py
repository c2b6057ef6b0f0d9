"""Our alphabet in ASCII, for output whose encoding lacks it: χ² ≈ 26.94 becomes chi^2 ~= 26.94."""

import re
import unicodedata

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—─", "-"),
        **dict.fromkeys("′’‘", "'"),
        **dict.fromkeys("┤└┬", "+"),
        **dict.fromkeys("×·", "*"),
        **{"÷": "/", "═": "=", "│": "|", "⋮": ":", "∼": "~", "●": "o", "∙": "."},
        **dict.fromkeys("⎡⎢⎣", "["),
        **dict.fromkeys("⎤⎥⎦", "]"),
        **{"≈": "~=", "≠": "!=", "≤": "<=", "≥": ">=", "≡": "==", "±": "+/-", "∓": "-/+", "…": "..."},
        **{"⋯": "...", "⇒": "=>", "⇔": "<=>", "→": "->", "✓": "ok", "✗": "X", "∂": "d", "∞": "infinity"},
        **{"∩": "and", "∈": "in", "∝": "proportional to", "√": "sqrt", "ᵀ": "'"},
    }
)
_NAMED = r"[α-ωΑ-Ω]"
_GREEK_WORD = re.compile(r"[Ά-ώ]{3,}")
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")
_LOWERED = re.compile("([₀-₉ᵢⱼₖₙ]+)(?=([^\\W⁰¹²³⁴⁵⁶⁷⁸⁹])?)")


def transliterated(text: str) -> str:
    """Any script in Latin letters."""
    from anyascii import anyascii

    return anyascii(text) or "?"


def encodable(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True


def greek_name(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return name.capitalize() if letter.isupper() else name.lower()


def spelled_out(text: str, encoding: str) -> str:
    """Mathematics in ASCII. Letters in users' names are kept if the encoding has them."""
    if text.isascii():
        return text
    text = (
        text.replace("ŷ", "y\u0302").replace("ȳ", "y\u0304").replace("Ȳ", "Y\u0304").replace("ē", "e\u0304")
    )
    text = re.sub(r"(?<=[^\W_])(?=[A-Za-z][\u0302\u0304])|(?<=[a-z])(?=[A-Za-z][₀-₉]|Sx|Sy)", _apart, text)
    text = re.sub(r"√([\w.\u0302\u0304]+)", r"√(\1)", text)
    text = _GREEK_WORD.sub(lambda word: word[0] if "Σ" in word[0][1:] else transliterated(word[0]), text)
    text = re.sub(r"(?<=[\w)])(?=[Σ√])|(?<=Σ)(?=\w)", " ", text).replace("Σ", "Sum")
    text = re.sub(rf"(?<=[^\W\d_])(?={_NAMED})|(?<=[α-ω\u0302\u0304²³])(?=[A-Za-z])", " ", text)
    text = re.sub(_NAMED, lambda letter: greek_name(letter[0]), text)
    text = _RAISED.sub(lambda run: "^" + unicodedata.normalize("NFKC", run[0]), text)
    text = _LOWERED.sub(_lowered, text)
    text = text.replace("\u0302", "hat").replace("\u0304", "bar").translate(_SIGNS)
    return re.sub(
        r"[^\0-~]+", lambda run: run[0] if encodable(run[0], encoding) else transliterated(run[0]), text
    )


def _apart(place: re.Match[str]) -> str:
    """nx̄ is n xbar, and nb₀ is n b0; the letters of a longer word stay together."""
    return "" if re.search(r"[A-Za-z]{2}$", place.string[: place.start()]) else " "


def _lowered(run: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", run[1])
    return (plain if plain.isdigit() else f"_{plain}") + (" " if run[2] else "")
