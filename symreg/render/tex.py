"""Mathematics and users' text in TeX: the part of it that pdflatex, MathJax and pandoc all read."""

import re
import unicodedata

from symreg.core.maths import SIGMA, Accent, Atom, Fence, Math, Ratio, Root, Row, Script
from symreg.render.linear import harmless
from symreg.render.spelling import greek_name, transliterated
from symreg.render.typesetting import drawn, is_tall

# Names, where TeX also has punctuation, since Markdown reads [ ] | * < > before the mathematics is set.
SYMBOLS = {
    **{letter: "\\" + greek_name(letter) for letter in "αβγδζηθικλμνξπρστυχψωΓΔΘΛΞΠΣΥΦΨΩ"},
    **{"ε": r"\varepsilon", "φ": r"\varphi", "ϕ": r"\phi", "ς": r"\varsigma", "ο": "o", "µ": r"\mu"},
    **{"−": "-", "×": r"\times", "·": r"\cdot", "±": r"\pm", "∓": r"\mp", "÷": r"\div", "∩": r"\cap"},
    **{"≈": r"\approx", "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "∼": r"\sim", "≡": r"\equiv"},
    **{"⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "→": r"\rightarrow", "∝": r"\propto", "∈": r"\in"},
    **{"∂": r"\partial", "∞": r"\infty", "…": r"\ldots", "⋯": r"\cdots", "⋮": r"\vdots", "√": r"\surd"},
    **{"′": "{}'", "'": "{}'", "*": r"\ast", "|": r"\vert", "[": r"\lbrack", "]": r"\rbrack", "∑": r"\Sigma"},
    **{"{": r"\lbrace", "}": r"\rbrace", "✓": r"\checkmark", "✗": r"\times", "∏": r"\prod", "ℓ": r"\ell"},
}
_ESCAPES = {
    **{special: "\\" + special for special in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"},
    **{'"': r"\textquotedbl{}", "[": "{[}", "]": "{]}", "*": "{*}", "\u00a0": "~", "…": r"\ldots{}"},
    "ȳ": r"\={y}",
}
# What the T1 encoding has. Ħ, Ŀ, Ŧ and a few others of that range it lacks.
_T1 = re.compile("[ -~¡-¬®-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”€]")
_RUN = re.compile(
    "[A-Za-zα-ω][\u0302\u0304]|[⁰¹²³⁴-⁹⁻ᵀ]+|[₀-₉ᵢⱼₖₙ]+|[\u0400-\u1cff\u2e80-\U0010ffff][\u0400-\u1cff\u200c\u200d\u2e80-\U0010ffff]*|."
)


def tex_text(text: str) -> str:
    """Plain text for pdflatex. A script that it has no font for goes in `\\symregname{as typed}{in Latin}`."""
    written = "".join(map(_run, _RUN.findall(unicodedata.normalize("NFC", harmless(text)))))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", written)  # TeX would join -- into a dash


def _run(run: str) -> str:
    plain = unicodedata.normalize("NFKC", run).replace("−", "-")
    if run in _ESCAPES:
        return _ESCAPES[run]
    if run[0] in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ":
        return rf"\textsuperscript{{{plain}}}"
    if run[0] in "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ":
        return rf"\textsubscript{{{plain}}}"
    if _T1.fullmatch(run):
        return run
    if run[-1] in "\u0302\u0304" and len(run) == 2:
        return rf"\ensuremath{{{tex(Accent(Atom(run[0], 'variable'), 'hat' if run[1] == chr(0x302) else 'bar'))}}}"
    if symbol := SYMBOLS.get(run) or SYMBOLS.get(unicodedata.normalize("NFD", run)[0] * ("Ά" <= run <= "ώ")):
        return rf"\ensuremath{{{{{symbol}}}}}"
    latin = tex_text(transliterated(run))
    return latin if run < "\u0400" else rf"\symregname{{{run}}}{{{latin}}}"


def tex(math: Math, display: bool = False) -> str:
    """Without the dollar signs."""
    return _tex(drawn(math, display)).strip()


def _joined(*parts: str) -> str:
    written = ""
    for part in parts:
        ends_in_command = re.search(r"\\[A-Za-z]+$", written[-20:])
        written += " " + part if ends_in_command and part[:1].isalnum() else part
    return written


def _tex(math: Math) -> str:
    match math:
        case Atom():
            return _atom(math)
        case Row(items):
            return _joined(*map(_tex, items))
        case Ratio(top, bottom):
            return rf"\frac{{{_tex(top)}}}{{{_tex(bottom)}}}"
        case Root(body):
            return rf"\sqrt{{{_tex(body)}}}"
        case Fence(body, left, right):
            ends = (
                (r"\lvert", r"\rvert")
                if left == "|"
                else (SYMBOLS.get(left, left), SYMBOLS.get(right, right))
            )
            sizes = (r"\left", r"\right") if is_tall(body) else ("", "")
            return _joined(sizes[0] + ends[0], _tex(body), sizes[1] + ends[1])
        case Accent(body, accent):
            letter = isinstance(body, Atom) and len(body.text) == 1
            return rf"\{accent if letter else 'widehat' if accent == 'hat' else 'overline'}{{{_tex(body)}}}"
        case Script(base, sub, sup):
            written = _tex(base) if isinstance(base, Atom | Accent | Fence) else f"{{{_tex(base)}}}"
            return written + (f"_{{{_tex(sub)}}}" if sub else "") + (f"^{{{_tex(sup)}}}" if sup else "")
    return _tex(math.body)


def _atom(atom: Atom) -> str:
    text = atom.text
    if atom == SIGMA:
        return r"\sum"
    if atom.kind == "space":
        return r"\,"
    known = all(letter in SYMBOLS or re.match(r"[A-Za-z0-9=<>+\-.,:;!/()]", letter) for letter in text)
    if atom.kind in ("word", "label") or not known:
        return rf"\text{{{tex_text(text)}}}"
    written = _joined(*(SYMBOLS.get(letter, letter) for letter in text))
    if atom.kind in ("operator", "relation"):
        return f" {written} "
    return {":": r"\colon ", ",": ", "}.get(text, written)
